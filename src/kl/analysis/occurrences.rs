//! Names and their declarations as mere places, which mean the same in every program that shares its [`Sources`].
//!
//! [`Sources`]: crate::source::Sources

use rustc_hash::FxHashSet;

use super::{Analysis, Kind};
use crate::diagnostic::Diagnostic;
use crate::kl::program::{Item, Mention, Symbol};
use crate::source::{Pos, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Occurrence {
    pub span: Span,
    /// The name that declares it, the empty start of a module's file, or [`Span::NONE`] if it is built in.
    pub declaration: Span,
    pub kind: Kind,
    /// It is `extern` or `export`, so that other code knows it by its name.
    pub is_foreign: bool,
}

pub struct Survey {
    /// Where each of the program's own files starts.
    pub files: Vec<Pos>,
    /// In the order of the source.
    pub occurrences: Vec<Occurrence>,
    /// The declarations of the methods that interfaces ask for, each with that of a method that meets it.
    pub implementations: Vec<[Span; 2]>,
    pub errors: Vec<Diagnostic>,
}

impl Mention {
    pub(super) fn is_field(&self) -> bool {
        matches!(self.symbol, Symbol::Field { .. })
    }
}

impl Analysis<'_> {
    /// In the order of the source, which for `Point { x }` is that of `Point { x: x }`.
    pub(super) fn occurrences(&self, mentions: &[Mention]) -> Vec<Occurrence> {
        let (mut occurrences, mut seen) = (Vec::new(), FxHashSet::default());
        for &Mention { ident, symbol, .. } in mentions {
            let declaration = self.declaration(symbol);
            if seen.insert((ident.span, declaration)) {
                let (kind, is_foreign) = (self.kind(symbol), self.is_foreign(symbol));
                occurrences.push(Occurrence { span: ident.span, declaration, kind, is_foreign });
            }
        }
        occurrences.sort_by_key(|occurrence| (occurrence.span.start, occurrence.kind != Kind::Field));
        occurrences
    }

    pub(super) fn implementations(&self) -> Vec<[Span; 2]> {
        let name = |function| self.declaration(Symbol::Method(function));
        self.notes().implementations.iter().map(|&(required, found)| [name(required), name(found)]).collect()
    }

    pub(super) fn declaration(&self, symbol: Symbol) -> Span {
        let program = &self.program;
        match symbol {
            Symbol::Variable(span, _) | Symbol::TypeParameter(span) | Symbol::Label(span) => span,
            Symbol::Item(Item::Function(id)) | Symbol::Method(id) => program.functions[id].item.ident.span,
            Symbol::Item(Item::Definition(id)) => program.definitions[id].item.ident.span,
            Symbol::Item(Item::Interface(id)) => program.interfaces[id].item.ident.span,
            Symbol::Item(Item::Alias(id)) => program.aliases[id].item.ident.span,
            Symbol::Item(Item::Global(id)) => program.globals[id].ident.span,
            Symbol::Item(Item::Variant(id, variant)) => program.members(id)[variant as usize].ident.span,
            Symbol::Item(Item::Module(id)) => Span::new(program.modules[id].file.pos(0), 0),
            Symbol::Field { definition, variant, number } if program.definitions[definition].is_enum => {
                let names = program.members(definition)[variant as usize].field_names;
                program.modules[program.definitions[definition].module].ast[names][number as usize].span
            }
            Symbol::Field { definition, number, .. } => program.members(definition)[number as usize].ident.span,
            Symbol::Item(Item::Type(_) | Item::LibraryModule(_) | Item::Import(_) | Item::Error) | Symbol::Builtin => {
                Span::NONE
            }
        }
    }

    fn is_foreign(&self, symbol: Symbol) -> bool {
        match symbol {
            Symbol::Item(Item::Function(id)) => self.program.functions[id].syntax.is_foreign,
            Symbol::Item(Item::Global(id)) => self.program.globals[id].is_extern(),
            _ => false,
        }
    }
}
