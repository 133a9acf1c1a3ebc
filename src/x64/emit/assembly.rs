//! Inline assembly: each statement is filled in, assembled on its own, and its bytes put among the function's.

use klc_elf::{Binding, Definition, Object, SectionId, SectionKind};

use super::*;
use crate::ir::assembly::{Assembled, Dialect, Named, assemble};
use crate::source::Span;

/// A statement whose bytes are in the code.
pub struct Spliced {
    start: Label,
    text: String,
    dialect: Dialect,
    object: Object<'static>,
    /// The stand-ins for its operands' symbols come first.
    names: Vec<Named>,
    stand_ins: usize,
}

/// The section of a statement's object that holds its code.
const CODE: SectionId = SectionId::from_raw_unchecked(0);

impl Emitter<'_> {
    pub fn assembly(&mut self, inst: &Inst) {
        let statement = &self.machine.assemblies[inst.immediate as usize];
        let assembly = &self.function.assemblies[statement.id];
        let span = Span::new(self.function.source_of(self.function.positions[inst.quad as usize]), 1);
        let (text, mut names) = match self.fill_template(statement, inst.immediate) {
            Ok(filled) => filled,
            Err(message) => return self.diagnostics.push(Diagnostic::error(span, message)),
        };
        let Some(object) = self.assemble(&text, assembly.dialect, span) else { return };
        let stand_ins = names.len();
        names.extend_from_slice(&assembly.names);
        for symbol in object.symbols.iter().filter(|symbol| symbol.definition == Definition::Undefined) {
            if !names.iter().any(|named| *named.name == *symbol.name) {
                let error = Diagnostic::error(span, format!("this `asm` does not define `{}`", symbol.name));
                self.diagnostics.push(error.note("each statement is assembled alone, so its labels are its own"));
            }
        }

        let (code, assembler) = (&object.sections[CODE], &mut self.buffers.assembler);
        if code.align > 1 {
            // The statement has counted its padding from its own start.
            assembler.align_exactly(code.align);
            self.align = self.align.max(code.align);
        }
        let start = assembler.here();
        assembler.emit_bytes(&code.bytes);
        self.buffers.statements.push(Spliced { start, text, dialect: assembly.dialect, object, names, stand_ins });
    }

    fn assemble(&mut self, text: &str, dialect: Dialect, span: Span) -> Option<Object<'static>> {
        // A statement may describe its effect on the function's frame. That has to be read, but cannot be used.
        let adjusts_frame = text.contains(".cfi_") && !text.contains(".cfi_startproc");
        let Assembled { mut object, diagnostics } = if adjusts_frame {
            assemble(&format!(".cfi_startproc\n{text}\n.cfi_endproc"), dialect, |_| span)
        } else {
            assemble(text, dialect, |_| span)
        };
        self.diagnostics.extend(diagnostics);
        for section in object.iter_mut().flat_map(|object| &mut object.sections) {
            if adjusts_frame && section.kind == SectionKind::Unwind {
                *section = klc_elf::Section::new(SectionKind::ReadOnly, 1, Vec::new());
            }
        }
        object
    }

    pub fn listed_assemblies(&self) -> Vec<ListedAssembly> {
        let listed = |statement: &Spliced| {
            let start = self.offset(statement.start);
            ListedAssembly {
                offsets: start..start + statement.object.sections[CODE].bytes.len() as u32,
                text: statement.text.clone(),
                dialect: statement.dialect,
                stand_ins: statement.names[..statement.stand_ins].to_vec(),
            }
        };
        self.buffers.statements.iter().map(listed).collect()
    }

    /// Makes the statements' usual relocations the function's own, and gives whatever is left of them.
    pub fn link_assembly(&mut self, text: &mut Piece) -> Vec<Attachment> {
        let mut attachments = Vec::new();
        if self.buffers.statements.is_empty() {
            return attachments;
        }
        for Spliced { start, mut object, names, .. } in std::mem::take(&mut self.buffers.statements) {
            let offset = self.offset(start);
            for relocation in std::mem::take(&mut object.sections[CODE].relocations) {
                match own_relocation(&relocation, &object, &names, offset) {
                    Some(own) => text.relocations.push(own),
                    None => object.sections[CODE].relocations.push(relocation),
                }
            }
            let has_more = !object.sections[CODE].relocations.is_empty()
                || object.sections.iter().skip(1).any(|section| section.size > 0)
                || object
                    .symbols
                    .iter()
                    .any(|it| it.binding != Binding::Local && it.definition != Definition::Undefined);
            if has_more {
                attachments.push(Attachment { object, offset, names });
            }
        }
        text.relocations.sort_by_key(|relocation| relocation.offset);
        attachments
    }
}

/// A relocation of a statement that starts at `start`, if it is like those that the back end makes itself.
fn own_relocation(
    relocation: &klc_elf::Relocation,
    object: &Object,
    names: &[Named],
    start: u32,
) -> Option<Relocation> {
    use klc_elf::RelocationKind::*;
    let kind = match relocation.kind {
        Absolute32Signed => RelocationKind::Absolute32,
        Relative32 => RelocationKind::Relative32,
        Call32 => RelocationKind::Call32,
        RelaxableRexGotRelative32 => RelocationKind::GotRelative32,
        ThreadOffset32 => RelocationKind::ThreadOffset32,
        GotThreadOffset32 => RelocationKind::GotThreadOffset32,
        _ => return None,
    };
    let klc_elf::Target::Symbol(symbol) = relocation.target else { return None };
    let symbol = &object.symbols[symbol];
    if symbol.definition != Definition::Undefined || symbol.binding == Binding::Weak {
        return None;
    }
    let target = Target::Symbol(names.iter().find(|named| *named.name == *symbol.name)?.symbol);
    Some(Relocation { offset: start + relocation.offset, kind, target, addend: relocation.addend.try_into().ok()? })
}
