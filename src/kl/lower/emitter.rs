//! The unit being made: its symbols, and the list of what has been referred to but not yet defined.

use std::collections::VecDeque;

use klc_elf::debug_types::DebugTypeId;
use rustc_hash::FxHashMap;

use super::*;
use crate::intern::Name;
use crate::ir::{Data, Detail, FunctionSink, Linkage, Symbol, Unit};
use crate::kl::program::{Ability, GlobalId, Purpose};
use crate::kl::syntax::ast::Body;
use crate::kl::{Goal, Options, Platform, check};
use crate::outline::SymbolRow;

pub struct Emitter<'s> {
    pub unit: Unit,
    /// The parameters and variables of the program's functions, if an outline is wanted.
    pub variables: Option<Vec<SymbolRow>>,
    pub(super) sink: FunctionSink<'s>,
    pub(super) detail: Detail,
    pub(super) goal: Goal,
    pub(super) platform: Platform,
    pub(super) debug_types: FxHashMap<Ty, DebugTypeId>,
    /// The function that `_start` calls, and whether it turned out to need nothing of the runtime.
    pub(super) main: Option<InstanceId>,
    pub(super) is_main_alone: bool,
    pub(super) deep_statics: Vec<threads::DeepStatic>,
    /// The unit is the library itself, so it defines what programs only refer to.
    is_library: bool,
    symbols: FxHashMap<Work, SymbolId>,
    /// The module being worked through. Finishing one before the next keeps its tables in the cache.
    module: ModuleId,
    pending: VecDeque<(Work, SymbolId)>,
    /// Functions of other modules.
    postponed: VecDeque<(InstanceId, SymbolId)>,
    globals: FxHashMap<Box<str>, SymbolId>,
    strings: IndexVec<Name, Option<SymbolId>>,
    file_names: FxHashMap<ModuleId, SymbolId>,
}

/// Something that has a symbol.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Work {
    Function(InstanceId),
    /// A named function as a value.
    Adapter(InstanceId),
    /// The same, for C to call.
    Callback(InstanceId),
    /// The table for a type of reference and an interface, and the two kinds of code in it.
    Table(Ty, Ty),
    Method(InstanceId),
    ShowReferent(Ty),
    Derived(Ability, Ty),
    Description(Walk, Ty),
    Global(GlobalId),
}

impl<'s> Emitter<'s> {
    pub fn new(options: &Options, is_library: bool, sink: FunctionSink<'s>) -> Emitter<'s> {
        let unit = Unit::default();
        Emitter {
            globals: unit.symbols.iter_enumerated().map(|(id, symbol)| (symbol.name.clone(), id)).collect(),
            unit,
            variables: options.outline.then(Vec::new),
            sink,
            detail: options.detail,
            goal: options.goal.clone(),
            platform: options.platform,
            debug_types: FxHashMap::default(),
            main: None,
            is_main_alone: false,
            deep_statics: Vec::new(),
            is_library,
            symbols: FxHashMap::default(),
            module: Program::ROOT,
            pending: VecDeque::new(),
            postponed: VecDeque::new(),
            strings: IndexVec::new(),
            file_names: FxHashMap::default(),
        }
    }

    /// The symbol that has this name in the whole program.
    pub(super) fn global(&mut self, name: &str) -> SymbolId {
        if let Some(&symbol) = self.globals.get(name) {
            return symbol;
        }
        let symbol = self.unit.symbols.push(Symbol::new(name, Linkage::Global, Pos::NONE));
        *self.globals.entry(name.into()).or_insert(symbol)
    }

    /// The runtime's function that has this name.
    pub(super) fn entry_point(&mut self, program: &Program, name: &str) -> SymbolId {
        if program.is_threaded { self.global(&program.threaded_entry_point(name)) } else { self.global(name) }
    }

    pub(super) fn local(&mut self, name: impl Into<Box<str>>, pos: Pos) -> SymbolId {
        self.unit.symbols.push(Symbol::new(name, Linkage::Local, pos))
    }

    pub(super) fn read_only(&mut self, bytes: Vec<u8>, align: u32) -> SymbolId {
        let (symbol, size) = (self.local("", Pos::NONE), bytes.len().max(1) as u64);
        self.unit.data.push(Data {
            symbol,
            size,
            align,
            is_read_only: true,
            bytes,
            addresses: Vec::new(),
            debug: None,
        });
        symbol
    }

    pub(super) fn string(&mut self, program: &Program, text: Name) -> SymbolId {
        self.strings.resize(self.strings.len().max(text.index() + 1), None);
        let symbol = self.strings[text].unwrap_or_else(|| self.read_only(program.names.bytes(text).to_vec(), 1));
        *self.strings[text].insert(symbol)
    }

    pub(super) fn file_name(&mut self, program: &Program, module: ModuleId) -> SymbolId {
        if let Some(&symbol) = self.file_names.get(&module) {
            return symbol;
        }
        let symbol = self.read_only(format!("{}\0", program.modules[module].file.name).into_bytes(), 1);
        *self.file_names.entry(module).or_insert(symbol)
    }

    /// The symbol of `work`, if anything has referred to it.
    pub fn existing(&self, work: Work) -> Option<SymbolId> {
        self.symbols.get(&work).copied()
    }

    /// The symbol of `work`, which will be defined unless that is for another unit to do.
    #[inline]
    pub(super) fn symbol(&mut self, program: &Program, work: Work) -> SymbolId {
        self.existing(work).unwrap_or_else(|| self.declare(program, work))
    }

    fn declare(&mut self, program: &Program, work: Work) -> SymbolId {
        let (name, pos, is_global, is_defined) = match work {
            Work::Function(instance) => {
                let function = program.function_of(instance);
                let is_prebuilt =
                    program.is_library(function.module) && program.instances[instance].arguments == Ty::UNIT;
                let is_defined = !matches!(function.syntax.body, Body::Extern) && (self.is_library || !is_prebuilt);
                let is_global = is_prebuilt || function.syntax.is_foreign;
                (program.instance_symbol(instance, None), function.item.ident.span.start, is_global, is_defined)
            }
            Work::Global(id) => {
                let global = &program.globals[id];
                let is_global = program.is_library(global.module) && !global.is_constant || global.is_extern();
                // Both copies of the library use the first one's shared statics.
                let is_own = global.initialiser.is_some() && (!program.is_threaded || program.is_thread_local(id));
                let is_defined = !is_global || self.is_library && is_own;
                (program.global_symbol(id), global.ident.span.start, is_global, is_defined)
            }
            Work::Adapter(instance) => (program.instance_symbol(instance, Some("as_value")), Pos::NONE, false, true),
            Work::Description(..) => (String::new(), Pos::NONE, false, true),
            Work::Table(reference, _) => (program.derived_symbol("table", reference), Pos::NONE, false, true),
            Work::Callback(instance) => (program.instance_symbol(instance, Some("for_c")), Pos::NONE, false, true),
            Work::Method(instance) => (program.instance_symbol(instance, Some("in_table")), Pos::NONE, false, true),
            Work::ShowReferent(reference) => (program.derived_symbol("show", reference), Pos::NONE, false, true),
            Work::Derived(ability, ty) => {
                (program.derived_symbol(program.names.text(ability.method()), ty), Pos::NONE, false, true)
            }
        };
        let symbol = if is_global { self.global(&name) } else { self.local(name, pos) };
        if is_global && (is_defined || self.unit.symbols[symbol].pos == Pos::NONE) {
            self.unit.symbols[symbol].pos = pos;
        }
        if let Work::Global(id) = work {
            self.unit.symbols[symbol].is_thread_local |= program.is_thread_local(id);
        }
        self.symbols.insert(work, symbol);
        match work {
            _ if !is_defined => {}
            // Depth first, so that an instantiation without end meets its limit before it has branched much.
            Work::Function(instance) if program.instances[instance].arguments != Ty::UNIT => {
                self.pending.push_front((work, symbol))
            }
            Work::Description(..) => self.pending.push_front((work, symbol)),
            Work::Function(instance) if program.function_of(instance).module != self.module => {
                self.postponed.push_back((instance, symbol))
            }
            _ => self.pending.push_back((work, symbol)),
        }
        symbol
    }

    /// Defines the functions and statics of this unit that are `wanted`, whether or not anything reaches them.
    pub(super) fn add_roots(&mut self, program: &mut Program, wants_all: bool) {
        let is_own = |program: &Program, module: ModuleId| program.is_library(module) == self.is_library;
        let mut roots = Vec::new();
        for id in program.functions.indices() {
            let function = &program.functions[id];
            let is_skipped = matches!(function.purpose, Purpose::Test) || matches!(function.syntax.body, Body::Extern);
            if is_own(program, function.module) && !is_skipped && (wants_all || function.syntax.is_foreign) {
                roots.extend(program.plain_instance(id).map(Work::Function));
            }
        }
        let statics =
            program.globals.iter_enumerated().filter(|(_, global)| !global.is_constant && global.initialiser.is_some());
        roots.extend(
            statics.filter(|(_, global)| wants_all && is_own(program, global.module)).map(|(id, _)| Work::Global(id)),
        );
        for root in roots {
            let symbol = self.symbol(program, root);
            // With no `main` to call them, the functions are all that a listing can show.
            self.unit.symbols[symbol].keep |=
                self.goal == Goal::Object || self.goal == Goal::Listing && self.main.is_none();
        }
    }

    /// Defines all of the library that is not generic.
    pub fn emit_everything(&mut self, program: &mut Program) {
        self.add_roots(program, true);
        self.drain(program);
        assert!(self.deep_statics.is_empty(), "no static of the library's starts with a list, a map or a reference");
    }

    /// Defines what has been referred to, and what that refers to. A program's first error ends this.
    pub(super) fn drain(&mut self, program: &mut Program) {
        let (mut tree, mut family) = (Tree::default(), Family::default());
        while let Some((work, symbol)) = self.next_work(program).filter(|_| program.error_count == 0 || self.is_library)
        {
            let made_up = Attributes::LIBRARY | Attributes::MERGEABLE;
            tree.clear();
            family.instance = None;
            match work {
                Work::Function(instance) => self.function(program, instance, symbol, &mut tree, &mut family),
                Work::Adapter(instance) => {
                    Lowerer::new(program, self, (&tree, &mut family), symbol, made_up).adapter(instance)
                }
                Work::Derived(ability, ty) => {
                    Lowerer::new(program, self, (&tree, &mut family), symbol, made_up).derived(ability, ty)
                }
                Work::Description(walk, ty) => self.define_description(program, walk, ty, symbol),
                Work::Table(reference, interface) => self.define_table(program, reference, interface, symbol),
                Work::Callback(instance) => {
                    Lowerer::new(program, self, (&tree, &mut family), symbol, made_up).callback(instance)
                }
                Work::Method(instance) => {
                    Lowerer::new(program, self, (&tree, &mut family), symbol, made_up).method_adapter(instance)
                }
                Work::ShowReferent(reference) => {
                    Lowerer::new(program, self, (&tree, &mut family), symbol, made_up).show_referent(reference)
                }
                Work::Global(global) => self.define_global(program, global, symbol),
            }
        }
        if self.detail >= Detail::Debug && program.error_count == 0 {
            let table = |(&work, &symbol)| if let Work::Table(of, to) = work { Some((symbol, of, to)) } else { None };
            let mut tables: Vec<_> = self.symbols.iter().filter_map(table).collect();
            tables.sort_by_key(|table| table.0);
            self.describe_implementations(program, tables);
        }
    }

    fn next_work(&mut self, program: &Program) -> Option<(Work, SymbolId)> {
        self.pending.pop_front().or_else(|| {
            let (instance, symbol) = self.postponed.pop_front()?;
            self.module = program.function_of(instance).module;
            Some((Work::Function(instance), symbol))
        })
    }

    fn function(
        &mut self,
        program: &mut Program,
        instance: InstanceId,
        symbol: SymbolId,
        tree: &mut Tree,
        family: &mut Family,
    ) {
        let Some(routine) = check::function(program, instance, tree).filter(|_| program.error_count == 0) else {
            return;
        };
        let function = program.function_of(instance);
        let _suspect = crate::bug::Suspect(function.item.ident.span.start);
        let mut inherited = Attributes::empty();
        inherited.set(Attributes::LIBRARY, program.is_library(function.module));
        let mut attributes = function.syntax.attributes | inherited;
        attributes.set(Attributes::MERGEABLE, program.instances[instance].arguments != Ty::UNIT);
        attributes.set(Attributes::NO_RETURN, routine.result == Ty::NEVER);
        (program.blame, program.current) = (function.item.ident.span, Some(instance));
        family.reset(tree, Some(instance));
        Lowerer::new(program, self, (tree, family), symbol, attributes).function(instance, &routine);
        // A closure comes after those inside it in the list, and must be lowered before them.
        for closure in tree.closures.indices().rev() {
            if let Some(symbol) = family.closures[closure] {
                Lowerer::new(program, self, (tree, family), symbol, inherited | Attributes::MERGEABLE)
                    .closure_body(closure);
            }
        }
        program.current = None;
    }
}

impl Family {
    pub(super) fn reset(&mut self, tree: &Tree, instance: Option<InstanceId>) {
        self.instance = instance;
        self.locals.clear();
        self.locals.resize(tree.locals.len(), None);
        self.closures.clear();
        self.closures.resize(tree.closures.len(), None);
    }
}
