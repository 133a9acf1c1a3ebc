//! Assembly at file scope, and the names by which assembly and C refer to each other.

use std::sync::Arc;

use klc_elf::{Binding, Definition};

use super::versions::Directive;
use super::*;
use crate::c::attributes::Marks;
use crate::c::globals::{GlobalFlags, State};
use crate::ir::assembly::{FileAssembly, Named, assemble};
use crate::ir::{Linkage, SymbolId, Visibility};

/// All of a unit's `asm` at file scope. It is assembled as one text, so each part sees the labels of the others.
#[derive(Debug, Default)]
pub struct FileText {
    text: String,
    /// Where each part starts in the text, and where it is in the program.
    parts: Vec<(usize, Span)>,
    /// Those of the statements too.
    pub(super) macros: super::macros::Macros,
    /// The arguments of the `symver` attributes of the declaration that is being read.
    pub(super) waiting_versions: Vec<(String, Span)>,
}

impl FileText {
    fn span_at(&self, offset: usize) -> Span {
        self.parts[self.parts.partition_point(|part| part.0 <= offset).max(1) - 1].1
    }
}

impl Checker<'_> {
    pub fn file_assembly(&mut self, text: &str, span: Span) {
        let file = &mut self.file_assembly;
        file.parts.push((file.text.len(), span));
        file.macros.learn(text);
        file.text += text;
        file.text.push('\n');
    }

    pub fn assemble_file(&mut self) {
        let mut file = std::mem::take(&mut self.file_assembly);
        let versions = self.take_versions(&mut file);
        if file.text.trim().is_empty() {
            return;
        }
        let (dialect, span) = (self.assembly_dialect(), file.span_at(0));
        let assembled = assemble(&file.text, dialect, |offset| file.span_at(offset));
        for diagnostic in assembled.diagnostics {
            self.report(diagnostic);
        }
        let Some(object) = assembled.object else { return };
        let (pos, globals) = (self.input.file_pos(span.start), self.globals_by_symbol_name());
        let (mut definitions, mut references) = (Vec::new(), Vec::new());
        for symbol in object.symbols.iter().filter(|symbol| !symbol.name.is_empty()) {
            let name = Box::from(&*symbol.name);
            if symbol.definition == Definition::Undefined {
                references.push(Named { symbol: self.globals.assembly_symbol(&name, pos), name });
            } else if let Some(&id) = globals.get(&*name) {
                definitions.push(Named { symbol: self.define_by_assembly(id, symbol, span), name });
            } else {
                let id = self.globals.assembly_symbol(&name, pos);
                let own = &mut self.globals.unit.symbols[id];
                own.visibility = symbol.visibility;
                own.linkage = match symbol.binding {
                    Binding::Local => Linkage::Local,
                    Binding::Global => Linkage::Global,
                    Binding::Weak => Linkage::Weak,
                };
                definitions.push(Named { symbol: id, name });
            }
        }
        for directive in &versions {
            self.version_reference(directive, &globals);
        }
        let (text, object) = (file.text, Arc::new(object));
        self.globals.unit.assemblies.push(FileAssembly { text, dialect, pos, object, definitions, references });
    }

    /// Obeys and blanks out each `.symver` for a definition in C, and returns the others.
    fn take_versions(&mut self, file: &mut FileText) -> Vec<Directive> {
        let mut others = Vec::new();
        if !file.text.contains(".symver") {
            return others;
        }
        let (globals, mut text) = (self.globals_by_symbol_name(), String::new());
        for statement in file.text.split_inclusive(['\n', ';']) {
            match Directive::read(statement.trim_end_matches(';'), file.span_at(text.len())) {
                Some(directive) if self.version_definition(&directive, &globals) => {
                    text.extend([&" ".repeat(statement.len() - 1), "\n"]);
                }
                other => {
                    others.extend(other);
                    text += statement;
                }
            }
        }
        file.text = text;
        others
    }

    /// Makes a symbol of the assembly the definition of what C has declared.
    fn define_by_assembly(&mut self, id: GlobalId, symbol: &klc_elf::Symbol, span: Span) -> SymbolId {
        if self.globals[id].state != State::Declared {
            let error = Diagnostic::error(span, format!("`{}` is defined both in assembly and in C", symbol.name));
            self.report(error.related(self.globals[id].span, "the definition in C is here"));
        }
        let global = &mut self.globals[id];
        global.state = State::Defined;
        global.flags |= GlobalFlags::MENTIONED | GlobalFlags::EXPORTED;
        global.flags.set(GlobalFlags::STATIC, symbol.binding == Binding::Local);
        if symbol.binding == Binding::Weak {
            global.attributes.marks |= Marks::WEAK;
        }
        global.attributes.visibility = global.attributes.visibility.max(Some(symbol.visibility));
        self.globals.symbol(id, Pos::NONE)
    }

    /// Gives each name that assembly has used so far the meaning that C has for it, and lowers what that needs.
    ///
    /// Assembly may name what C defines only later, so each name has a symbol of its own, an external one. If C turns
    /// out to define that name, the symbol becomes an alias for the definition.
    pub fn bind_assembly_names(&mut self) {
        if self.globals.unbound_names.is_empty() {
            return;
        }
        let globals = self.globals_by_symbol_name();
        while let Some(symbol) = self.globals.unbound_names.pop() {
            let Some(&id) = globals.get(&*self.globals.unit.symbols[symbol].name) else { continue };
            self.globals[id].flags |= GlobalFlags::MENTIONED;
            let global = &self.globals.all[id];
            let (is_defined, linkage) = (global.state != State::Declared, self.linkage(global));
            let is_only_inline = global.waiting.is_some() && !global.has(GlobalFlags::STATIC | GlobalFlags::EXPORTED);
            // Another unit's definition may take the place of a weak or common one, and another module's that of any
            // that a shared library exports.
            let dialect = self.options.dialect();
            let is_exported = global.attributes.visibility.unwrap_or(dialect.visibility) == Visibility::Default;
            let is_interposable = is_exported && dialect.pic_level > 0 && !dialect.is_pie;
            let is_final = is_defined
                && !is_only_inline
                && (linkage == Linkage::Local || linkage == Linkage::Global && !is_interposable);
            let own = &mut self.globals.unit.symbols[symbol];
            own.is_thread_local = global.has(GlobalFlags::THREAD_LOCAL);
            if is_final {
                (own.name, own.linkage) = ("".into(), Linkage::Local);
            } else if linkage == Linkage::Weak {
                own.linkage = Linkage::Weak;
            }
            if is_defined {
                let original = self.globals.symbol(id, Pos::NONE);
                if is_final {
                    self.globals.unit.aliases.push((symbol, original));
                }
                self.emit_needed();
            }
        }
    }

    fn globals_by_symbol_name(&self) -> FxHashMap<String, GlobalId> {
        let mut globals = FxHashMap::default();
        for (id, global) in self.globals.all.iter_enumerated() {
            let own_name = if global.has(GlobalFlags::IN_BLOCK) { None } else { global.name };
            if let Some(name) = global.attributes.symbol_name.or(own_name) {
                // Of several declarations with one `asm` name, the definition counts.
                let known = globals.entry(self.text(name).to_owned()).or_insert(id);
                if global.state != State::Declared {
                    *known = id;
                }
            }
        }
        globals
    }
}
