//! All that is known of a program outside its functions' bodies: modules, items, types and instances.
//!
//! Invariants:
//! - The user's modules are all loaded before anything is checked. The library's are loaded when first named.
//! - Everything else is worked out on demand and once, so the order of items never matters and a small program pays
//!   for little. What is needed while it is being worked out is an error.

mod abilities;
mod contents;
mod describe;
mod instances;
mod interfaces;
mod items;
mod layout;
mod modules;
mod notes;
mod overloads;
mod report;
mod resolve;
mod symbols;

use std::path::PathBuf;
use std::rc::Rc;

use index_vec::IndexVec;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

pub use abilities::Ability;
pub use contents::Contents;
pub use describe::{counted, listed};
pub use instances::{Instance, Parameter, Signature};
pub use interfaces::{Bound, StandIns};
pub use items::{Definition, Function, Global, Item, Owner, Purpose, Surroundings};
pub use layout::{Layout, Piece, Tag, classes};
pub use modules::{Module, STD_MODULES, module_files};
pub use notes::{Context, Mention, Notes, Symbol};
pub use resolve::{Scope, foreign_type, with_advice};

use super::pool::{Pool, ids};
use super::syntax::Tokens;
use super::types::{Ty, Types};
use crate::diagnostic::Diagnostic;
use crate::intern::{Interner, Name};
use crate::outline::Dependency;
use crate::source::{FileIdentity, LibrarySources, Sources, Span};

ids! {
    ModuleId;
    FunctionId;
    /// A struct or an enum.
    DefinitionId;
    InterfaceId;
    AliasId;
    /// An item that a module imports from another.
    ImportId;
    /// A stand-in for a type parameter that has bounds.
    BoundedId;
    /// A constant or a static.
    GlobalId;
    /// A function at one choice of type arguments.
    InstanceId;
}

pub struct Program<'a> {
    pub sources: &'a Sources,
    library: LibrarySources,
    pub names: Interner,
    pub types: Types,
    /// It imports `std.thread`, and so uses the copy of the library whose statics are each thread's own.
    pub is_threaded: bool,

    pub modules: IndexVec<ModuleId, Module<'a>>,
    pub functions: IndexVec<FunctionId, Function>,
    pub definitions: IndexVec<DefinitionId, Definition>,
    pub interfaces: IndexVec<InterfaceId, interfaces::Interface>,
    pub aliases: IndexVec<AliasId, items::Alias>,
    pub imports: IndexVec<ImportId, modules::Import>,
    bounded: IndexVec<BoundedId, interfaces::Bounded>,
    pub globals: IndexVec<GlobalId, Global>,
    pub instances: IndexVec<InstanceId, Instance>,
    pub parameters: Pool<Parameter>,
    pub bounds: Pool<Bound>,
    pub dependencies: Vec<Dependency>,
    /// Where to look for a module that is beside neither the importing file nor the root.
    pub search_directories: &'a [PathBuf],
    /// Instances that were named and may not have been checked yet, the latest last.
    pub unchecked: Vec<InstanceId>,
    /// Only an editor asks for these. Its files are then read as drafts.
    pub notes: Option<Box<Notes>>,

    /// The instance being checked or lowered.
    pub current: Option<InstanceId>,
    /// What to point at if a type turns out to be impossible.
    pub blame: Span,
    /// How many expressions are being checked, in all functions and constants together.
    pub expression_depth: u32,
    pub error_count: usize,
    diagnostics: Vec<Diagnostic>,
    /// The places that have a diagnostic, with its message where each instance may have another.
    reported: FxHashSet<(Span, String)>,

    /// The lexer's buffer.
    tokens: Tokens,
    user_modules: FxHashMap<FileIdentity, ModuleId>,
    library_modules: FxHashMap<Name, ModuleId>,
    /// Several functions share a name if their `impl`s are for different type arguments.
    methods: FxHashMap<(Owner, Name), SmallVec<[FunctionId; 1]>>,
    /// The built-in types whose module of methods is loaded.
    loaded_owners: Vec<Owner>,
    /// An `impl` was for a type that is in error.
    has_lost_methods: bool,
    instance_ids: FxHashMap<(FunctionId, Ty), InstanceId>,
    /// The functions that went past a limit on instantiation. They get no more instances.
    endless_functions: Vec<FunctionId>,
    /// The functions in blocks, by the instance that they are in and their place.
    nested_functions: FxHashMap<(Option<InstanceId>, Span), FunctionId>,
    pub surroundings: FxHashMap<FunctionId, Surroundings>,
    lent_fields: FxHashSet<Name>,
    layouts: IndexVec<Ty, Option<Rc<Layout>>>,
    /// The types being laid out, each inside the one before.
    open_layouts: Vec<Ty>,
    /// Some type contains itself, so a walk through the fields of types may not end.
    pub has_impossible_type: bool,
    abilities: FxHashSet<(Ty, Ability)>,
    contents: FxHashMap<Ty, Contents>,
    /// The private methods that have met a bound. The generic code that asked for them may call them.
    granted: FxHashSet<FunctionId>,
    /// How many definitions are being worked out, each for the one before.
    definition_depth: u32,
}

/// Something that is worked out when it is first needed.
#[derive(Clone, Default)]
pub enum Lazy<T> {
    #[default]
    Pending,
    Started,
    Done(T),
}

impl<'a> Program<'a> {
    pub fn new(sources: &'a Sources, library: LibrarySources) -> Program<'a> {
        Program {
            sources,
            library,
            names: super::names::interner(),
            types: Types::default(),
            is_threaded: false,
            modules: IndexVec::new(),
            functions: IndexVec::new(),
            definitions: IndexVec::new(),
            interfaces: IndexVec::new(),
            aliases: IndexVec::new(),
            imports: IndexVec::new(),
            bounded: IndexVec::new(),
            globals: IndexVec::new(),
            instances: IndexVec::new(),
            parameters: Pool::default(),
            bounds: Pool::default(),
            dependencies: Vec::new(),
            search_directories: &[],
            unchecked: Vec::new(),
            notes: None,
            current: None,
            blame: Span::NONE,
            expression_depth: 0,
            error_count: 0,
            diagnostics: Vec::new(),
            reported: FxHashSet::default(),
            tokens: Tokens::default(),
            user_modules: FxHashMap::default(),
            library_modules: FxHashMap::default(),
            methods: FxHashMap::default(),
            loaded_owners: Vec::new(),
            has_lost_methods: false,
            instance_ids: FxHashMap::default(),
            endless_functions: Vec::new(),
            nested_functions: FxHashMap::default(),
            surroundings: FxHashMap::default(),
            lent_fields: FxHashSet::default(),
            layouts: IndexVec::new(),
            open_layouts: Vec::new(),
            has_impossible_type: false,
            abilities: FxHashSet::default(),
            contents: FxHashMap::default(),
            granted: FxHashSet::default(),
            definition_depth: 0,
        }
    }

    /// The value in `cell`, which `work` supplies the first time. `None` if the item `ident` needs itself.
    fn force<T: Clone>(
        &mut self,
        ident: super::syntax::ast::Ident,
        cell: impl for<'b> Fn(&'b mut Program<'a>) -> &'b mut Lazy<T>,
        work: impl FnOnce(&mut Program<'a>) -> T,
    ) -> Option<T> {
        let limit = super::limits::DEFINITION_DEPTH;
        let fault = match cell(self) {
            Lazy::Done(value) => return Some(value.clone()),
            Lazy::Started => Some("is defined in terms of itself".to_owned()),
            Lazy::Pending => (self.definition_depth == limit)
                .then(|| format!("ends a chain of {limit} definitions that each need the next, which is the limit")),
        };
        if let Some(fault) = fault {
            self.report(Diagnostic::error(ident.span, format!("`{}` {fault}", self.names.text(ident.name))));
            return None;
        }
        *cell(self) = Lazy::Started;
        // An error in an item is not the fault of the instance that happened to need it first.
        let current = self.current.take();
        self.definition_depth += 1;
        let value = work(self);
        self.definition_depth -= 1;
        self.current = current;
        *cell(self) = Lazy::Done(value.clone());
        Some(value)
    }
}
