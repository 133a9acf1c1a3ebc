//! The end of a unit, when every declaration of every global has been seen.

use super::*;
use crate::c::attributes::Marks;
use crate::c::globals::{Global, GlobalFlags, State};
use crate::c::preprocess::SymbolPragma;
use crate::ir::{DebugName, Detail, Hook, Linkage, Visibility};
use crate::outline::{Compiled, ForbiddenCall};

impl Checker<'_> {
    pub fn finish(mut self) -> Compiled {
        for pragma in self.input.take_symbol_pragmas() {
            self.obey_symbol_pragma(pragma);
        }
        self.define_indirect_functions();
        self.assemble_file();
        for (name, error) in std::mem::take(&mut self.disputed) {
            let global = &self.globals[self.linked[&name]];
            if global.state == State::Declared && self.types.is_function(global.ty) {
                self.report(error);
            }
        }
        self.name_alias_targets();
        for id in self.globals.all.indices() {
            self.resolve_alias(id);
        }
        if !self.input.has_errors() {
            self.emit_remaining();
        }
        for id in self.globals.all.indices() {
            self.define_tentative(id);
            self.check_use(id);
            self.describe_symbol(id);
        }
        if !self.input.has_errors() {
            self.late_warnings.drain(..).for_each(|warning| self.input.report(warning));
        }
        let outline = self.finish_outline();
        let forbidden_calls = self.judged_forbidden_calls();
        let mut unit = self.globals.unit;
        unit.debug_types = self.globals.debug_types.finish(&self.types, self.input.names());
        let mut finished = self.input.finish();
        // Some faults come to light only at the end of a function or of the unit.
        let file = |diagnostic: &Diagnostic| self.sources.file_of(diagnostic.span.start).map(|file| file.pos(0));
        for run in finished.diagnostics.chunk_by_mut(|a, b| file(a) == file(b)) {
            run.sort_by_key(|diagnostic| diagnostic.span.start);
        }
        Compiled {
            unit,
            diagnostics: finished.diagnostics,
            outline,
            dependencies: finished.dependencies,
            forbidden_calls,
            ..Compiled::default()
        }
    }

    fn judged_forbidden_calls(&mut self) -> Vec<ForbiddenCall> {
        let mut calls = Vec::new();
        for (pos, id, complaint) in std::mem::take(&mut self.forbidden_calls) {
            let Global { name, attributes, .. } = self.globals[id];
            if let Some(name) = attributes.symbol_name.or(name)
                && let Some(complaint) = self.input.judge(complaint)
            {
                calls.push(ForbiddenCall { pos, callee: self.text(name).to_owned(), complaint });
            }
        }
        calls
    }

    fn obey_symbol_pragma(&mut self, pragma: SymbolPragma) {
        match pragma {
            SymbolPragma::Weak(name) => {
                if let Some(&id) = self.linked.get(&name) {
                    self.globals[id].attributes.marks |= Marks::WEAK;
                }
            }
            SymbolPragma::Rename { name, symbol } => {
                if let Some(&id) = self.linked.get(&name) {
                    self.globals[id].attributes.symbol_name.get_or_insert(symbol);
                }
            }
            SymbolPragma::WeakAlias { name, target, span } => {
                let ty = self.linked.get(&target).map_or(Ty::INT, |&target| self.globals[target].ty);
                let undeclared = || self.globals.all.push(Global::new(Some(name), ty, span, GlobalFlags::empty()));
                let id = *self.linked.entry(name).or_insert_with(undeclared);
                self.globals[id].attributes.marks |= Marks::WEAK;
                self.globals[id].attributes.alias = Some(target);
            }
        }
    }

    /// An alias names a symbol, and `asm("name")` may have given that to something that C calls otherwise.
    fn name_alias_targets(&mut self) {
        if self.globals.all.iter().any(|global| global.attributes.alias.is_some()) {
            for (id, global) in self.globals.all.iter_enumerated() {
                if let Some(symbol) = global.attributes.symbol_name
                    && global.state != State::Declared
                {
                    self.linked.entry(symbol).or_insert(id);
                }
            }
        }
    }

    fn resolve_alias(&mut self, id: GlobalId) {
        let Some(name) = self.globals[id].attributes.alias else { return };
        let is_defined_here =
            self.linked.get(&name).is_some_and(|&target| self.globals[target].state != State::Declared);
        if self.globals[id].attributes.has(Marks::WEAK_REFERENCE) && !is_defined_here {
            let global = &mut self.globals[id];
            (global.state, global.attributes.symbol_name) = (State::Declared, Some(name));
            global.flags -= GlobalFlags::STATIC;
            global.attributes.marks |= Marks::WEAK;
            return;
        }
        let target_of = |id: &GlobalId| self.linked.get(&self.globals[*id].attributes.alias?).copied();
        let chain = std::iter::successors(Some(id), target_of).take(self.globals.all.len());
        let Some(target) = chain.last().filter(|&target| self.globals[target].state != State::Declared && target != id)
        else {
            self.error(
                self.globals[id].span,
                format!("this is an alias for `{}`, which this file does not define", self.text(name)),
            );
            return;
        };
        // An alias for this one need not follow the chain again.
        self.globals[id].attributes.alias = self.globals[target].name;
        let pair = [id, target].map(|id| self.globals.symbol(id, Pos::NONE));
        self.globals.unit.aliases.push(pair.into());
        self.globals[id].state = State::Defined;
    }

    /// Emits each inline function that other units may call, or whose own symbol this one has used.
    fn emit_remaining(&mut self) {
        let mut waiting: Vec<_> = self.globals.all.indices().filter(|&id| self.globals[id].waiting.is_some()).collect();
        waiting.retain(|&id| !self.globals[id].has(GlobalFlags::STATIC));
        loop {
            self.emit_needed();
            self.bind_assembly_names();
            let is_due = |&mut id: &mut GlobalId| {
                let global = &self.globals[id];
                global.has(GlobalFlags::EXPORTED)
                    || (global.symbol.is_some() && !self.has_gnu_inline(id, &global.attributes))
            };
            let due: Vec<_> = waiting.extract_if(.., is_due).collect();
            if due.is_empty() {
                return;
            }
            for id in due {
                let symbol = self.globals.symbol(id, Pos::NONE);
                self.globals.needed.push_back((id, symbol));
            }
        }
    }

    /// C17 6.9.2.
    fn define_tentative(&mut self, id: GlobalId) {
        let global = &self.globals[id];
        let Global { name, mut ty, span, state: State::Tentative, .. } = *global else { return };
        let is_wanted = global.symbol.is_some() || !global.has(GlobalFlags::STATIC) || self.is_kept(global);
        if self.types.is_unsized_array(ty) && !global.has(GlobalFlags::IN_BLOCK) {
            self.warn(span, "this array has no length, so it gets one element");
            ty = self.types.array_of(self.types.element(ty), Length::Fixed(1));
            self.globals[id].ty = ty;
        }
        if self.can_exist(ty, name, span) && (is_wanted || self.outliner.is_some()) {
            self.define_zeroed(id);
            self.globals[id].state = State::Tentative;
        }
    }

    fn check_use(&mut self, id: GlobalId) {
        let global = &self.globals[id];
        let Some(name) = global.name.filter(|_| global.has(GlobalFlags::STATIC)) else { return };
        let is_excused = global.has(GlobalFlags::MENTIONED | GlobalFlags::INLINE)
            || global.attributes.has(Marks::USED | Marks::MAYBE_UNUSED | Marks::CONSTRUCTOR | Marks::DESTRUCTOR)
            || global.ty.has(Qualifiers::CONST);
        let warning = if self.types.is_function(global.ty) { Warning::UnusedFunction } else { Warning::UnusedVariable };
        if global.state == State::Declared && global.symbol.is_some() {
            self.error(global.span, format!("the `static` function `{}` is used, but never defined", self.text(name)));
        } else if self.input.may_warn(warning)
            && !is_excused
            && global.attributes.alias.is_none()
            && !self.input.has_errors()
        {
            self.warn_of(warning, global.span, format!("`{}` is `static`, and never used", self.text(name)));
        }
    }

    /// Whether a definition stays even if nothing refers to it.
    fn is_kept(&self, global: &Global) -> bool {
        let dialect = self.options.dialect();
        let is_inline = global.has(GlobalFlags::INLINE);
        let is_asked_for = if is_inline { dialect.keeps_inline_functions } else { dialect.keeps_statics };
        global.attributes.has(Marks::USED) || (is_asked_for && global.has(GlobalFlags::STATIC))
    }

    pub(super) fn linkage(&self, global: &Global) -> Linkage {
        let may_be_common = global.attributes.has(Marks::COMMON)
            || (self.options.dialect().common_symbols && !global.attributes.has(Marks::NO_COMMON));
        // Any unit may have to supply an inline definition, and all of them mean the same (C17 6.7.4).
        let is_inline_definition =
            global.state == State::Defined && global.has(GlobalFlags::INLINE) && !global.has(GlobalFlags::EXPORTED);
        let is_supplied =
            global.waiting.is_none() || !(global.attributes.has(Marks::GNU_INLINE) || self.options.has_gnu89_inline());
        match global.state {
            _ if global.has(GlobalFlags::STATIC) => Linkage::Local,
            _ if global.attributes.has(Marks::WEAK) || (is_inline_definition && is_supplied) => Linkage::Weak,
            State::Tentative
                if may_be_common && !global.has(GlobalFlags::THREAD_LOCAL) && global.attributes.section.is_none() =>
            {
                Linkage::Common
            }
            _ => Linkage::Global,
        }
    }

    fn describe_symbol(&mut self, id: GlobalId) {
        let (linkage, is_kept) = (self.linkage(&self.globals[id]), self.is_kept(&self.globals[id]));
        let (global, unit) = (&self.globals.all[id], &mut self.globals.unit);
        let text = |name: Option<Name>| Box::from(name.map_or("", |name| self.input.names().text(name)));
        if let Some(copy) = global.inline_copy {
            unit.symbols[copy].name = text(global.name);
        }
        let is_defined = global.state != State::Declared;
        let Some(symbol) = global.symbol.filter(|symbol| is_defined || !symbol.is_runtime()) else { return };
        let entry = &mut unit.symbols[symbol];
        (entry.name, entry.linkage) = (text(global.attributes.symbol_name.or(global.name)), linkage);
        entry.is_thread_local = global.has(GlobalFlags::THREAD_LOCAL);
        entry.has_fixed_offset = global.attributes.has(Marks::FIXED_THREAD_OFFSET);
        if linkage != Linkage::Local {
            // An inline body that was never emitted only stood in for another module's definition.
            let is_stand_in =
                global.waiting.is_some() && !global.has(GlobalFlags::EXPORTED) && linkage == Linkage::Global;
            let unless_stated =
                if is_defined && !is_stand_in { self.options.dialect().visibility } else { Visibility::Default };
            entry.visibility = global.attributes.visibility.unwrap_or(unless_stated);
        }
        if !is_defined {
            return;
        }
        entry.section = global.attributes.section.map(|name| text(Some(name)));
        (entry.pos, entry.keep) = (self.input.file_pos(global.span.start), is_kept);
        let hook = Hook { function: symbol, priority: global.attributes.priority.unwrap_or(u16::MAX) };
        unit.constructors.extend(global.attributes.has(Marks::CONSTRUCTOR).then_some(hook));
        unit.destructors.extend(global.attributes.has(Marks::DESTRUCTOR).then_some(hook));
        if let Some(data) = global.data.map(|index| &mut unit.data[index]) {
            data.is_read_only &= linkage != Linkage::Common && !global.has(GlobalFlags::THREAD_LOCAL);
            // A later declaration may ask for more than the definition did.
            data.align = data.align.max(global.attributes.align);
            if self.options.detail >= Detail::Names && global.name.is_some() {
                let ty = (self.options.detail >= Detail::Debug).then(|| self.globals.debug_types.id(global.ty));
                data.debug = Some(DebugName::new(text(global.name), ty.flatten()));
            }
        }
    }
}
