//! `.symver NAME, OTHER@VERSION` in assembly at file scope, which the attribute `symver` also stands for.
//!
//! If C defines the name, it gets an alias with the version in it. Otherwise C's uses of the name ask for that version.

use super::*;
use crate::c::attributes::Marks;
use crate::c::globals::{Global, GlobalFlags, State};

pub struct Directive {
    name: String,
    versioned: String,
    /// The definition keeps only its new name.
    renames: bool,
    span: Span,
}

impl Directive {
    /// `None` for any other statement, and for a faulty one, which the assembler will report.
    pub fn read(statement: &str, span: Span) -> Option<Directive> {
        let operands = statement.trim().strip_prefix(".symver")?.split('#').next()?;
        let operands: Vec<&str> = operands.split(',').map(|operand| operand.trim().trim_matches('"')).collect();
        let ([name, versioned] | [name, versioned, "remove"]) = operands[..] else { return None };
        let renames = operands.len() == 3 || versioned.contains("@@@");
        versioned.contains('@').then(|| Directive { name: name.into(), versioned: versioned.into(), renames, span })
    }
}

impl Checker<'_> {
    /// Notes the argument of an attribute, until it is known what is being declared.
    pub fn note_version(&mut self, versioned: String, span: Span) {
        self.file_assembly.waiting_versions.push((versioned, span));
    }

    #[cold]
    pub fn declare_versions(&mut self, id: GlobalId) {
        let global = &self.globals[id];
        let name = global.attributes.symbol_name.or(global.name).map_or("", |name| self.text(name)).to_owned();
        for (versioned, span) in std::mem::take(&mut self.file_assembly.waiting_versions) {
            self.file_assembly(&format!(".symver {name}, {versioned}"), span);
        }
    }

    /// Obeys a directive if it concerns a definition in C, and tells whether it did.
    pub(super) fn version_definition(&mut self, directive: &Directive, globals: &FxHashMap<String, GlobalId>) -> bool {
        let Some(&id) = globals.get(&directive.name) else { return false };
        let Global { name, ty, state, flags, attributes, .. } = self.globals[id];
        if state == State::Declared && attributes.alias.is_none() {
            return false;
        }
        let versioned = self.input.intern(&directive.versioned.replace("@@@", "@@"));
        self.globals[id].flags |= GlobalFlags::MENTIONED;
        if directive.renames {
            self.globals[id].attributes.symbol_name = Some(versioned);
            return true;
        }
        let flags = flags & (GlobalFlags::STATIC | GlobalFlags::THREAD_LOCAL) | GlobalFlags::MENTIONED;
        let mut alias = Global::new(Some(versioned), ty, directive.span, flags);
        (alias.attributes.alias, alias.attributes.visibility) = (name, attributes.visibility);
        alias.attributes.marks = attributes.marks & Marks::WEAK;
        self.globals.all.push(alias);
        true
    }

    /// Makes C's uses of a name that the file does not define ask for the version.
    pub(super) fn version_reference(&mut self, directive: &Directive, globals: &FxHashMap<String, GlobalId>) {
        let Some(&id) = globals.get(&directive.name).filter(|&&id| self.globals[id].state == State::Declared) else {
            return;
        };
        if self.globals[id].runtime_symbol.is_some() {
            let message = format!("klc calls `{}` itself, and so asks for its default version", directive.name);
            return self.warn(directive.span, message);
        }
        self.globals[id].attributes.symbol_name = Some(self.input.intern(&directive.versioned.replace("@@@", "@")));
    }
}
