//! Loading modules, and finding names in them.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::{Context, DefinitionId, InstanceId, Item, Lazy, ModuleId, Program};
use crate::diagnostic::Diagnostic;
use crate::intern::Name;
use crate::kl::names;
use crate::kl::syntax::ast::{Ast, ExprId, Ident, ItemKind};
use crate::kl::syntax::{self, Bodies, Tokens};
use crate::kl::types::Ty;
use crate::outline::Dependency;
use crate::source::{SourceFile, Span};

pub struct Module<'a> {
    pub file: &'a SourceFile,
    pub ast: Rc<Ast>,
    /// The names that symbols and messages qualify its items with; none for the root.
    pub path: Vec<Name>,
    pub scope: FxHashMap<Name, Declared>,
}

#[derive(Clone, Copy)]
pub struct Declared {
    pub item: Item,
    pub is_public: bool,
    pub span: Span,
}

/// `import source.{member};` in `module`.
pub struct Import {
    pub module: ModuleId,
    pub source: Item,
    pub member: Ident,
    pub item: Lazy<Item>,
}

/// The library's items that are always in scope, by module.
const PRELUDE: [(&str, &[&str]); 4] = [
    ("prelude", &["print_i64", "assert", "assert_eq", "min", "max", "abs"]),
    ("option", &["Option", "Result", "Error", "ErrorKind"]),
    ("map", &["Map"]),
    ("set", &["Set"]),
];

pub const STD_MODULES: [&str; 13] =
    ["big", "collections", "fs", "io", "json", "math", "net", "os", "process", "random", "regex", "thread", "time"];

/// The files that the module at `relative` may be in, the preferred first: beside `from`, beside `root`, or under `-I`.
pub fn module_files(relative: &str, from: &Path, root: &Path, directories: &[PathBuf]) -> Vec<PathBuf> {
    let beside = [from, root].map(|file| file.parent().unwrap_or(Path::new("")));
    let mut files = Vec::new();
    for directory in beside.into_iter().chain(directories.iter().map(PathBuf::as_path)) {
        let file = directory.join(format!("{relative}.kl"));
        if !files.contains(&file) {
            files.push(file);
        }
    }
    files
}

/// How much must stay at the top of a file: a `#!` line, and comments that an empty line parts from the code.
fn heading_length(text: &[u8]) -> usize {
    let (mut heading, mut end) = (0, 0);
    for line in text.split_inclusive(|&byte| byte == b'\n') {
        end += line.len();
        if line.starts_with(b"#!") || line.trim_ascii().is_empty() {
            heading = end;
        } else if !line.starts_with(b"//") {
            break;
        }
    }
    heading
}

impl<'a> Program<'a> {
    pub const ROOT: ModuleId = ModuleId::from_raw_unchecked(0);

    /// Loads the root file and all that it imports, and declares their items.
    pub fn load_program(&mut self, root: &'a SourceFile) {
        self.add_module(root, Vec::new());
        let has_imports = self.modules[Program::ROOT].ast.items.iter().any(|item| match item.kind {
            ItemKind::Import(path, _) => self.modules[Program::ROOT].ast[path][0].name != names::STD,
            _ => false,
        });
        if has_imports && let Ok(Some(on_disk)) = self.sources.read(Path::new(&root.name)) {
            self.user_modules.insert(on_disk.identity, Program::ROOT);
        }
        // Declaring a module's imports adds modules to the end of the list.
        let mut declared = 0;
        while declared < self.modules.len() {
            self.declare_items(ModuleId::new(declared));
            declared += 1;
        }
        // The buffer is as large as the largest file needed, and the library needs little of it.
        self.tokens = Tokens::default();
        (0..declared).for_each(|module| self.declare_methods(ModuleId::new(module)));
    }

    fn add_module(&mut self, file: &'a SourceFile, path: Vec<Name>) -> ModuleId {
        let ast = match if file.is_library { Ok(()) } else { syntax::check_encoding(file) } {
            Ok(()) => {
                let bodies = if file.is_library { Bodies::Skip } else { Bodies::Read };
                let mut diagnostics = self.tokenise(file, 0..file.text().len(), bodies);
                let parse = if self.notes.is_some() { syntax::parse_draft } else { syntax::parse_file };
                let ast = parse(file, &mut self.tokens, &mut diagnostics);
                self.report_syntax(diagnostics);
                ast
            }
            Err(error) => {
                self.report(error);
                Ast { is_incomplete: true, ..Ast::default() }
            }
        };
        self.lent_fields.extend(&ast.lent_fields);
        let scope = FxHashMap::with_capacity_and_hasher(ast.items.len(), Default::default());
        self.modules.push(Module { file, ast: Rc::new(ast), path, scope })
    }

    fn tokenise(&mut self, file: &SourceFile, part: Range<usize>, bodies: Bodies) -> Vec<Diagnostic> {
        syntax::tokenise(file, part, bodies, &mut self.names, &mut self.tokens)
    }

    /// Parses a body that was skipped when its module was loaded.
    pub(super) fn parse_body(&mut self, module: ModuleId, span: Span) -> (Rc<Ast>, ExprId) {
        let file = self.modules[module].file;
        let mut diagnostics = self.tokenise(file, file.offset(span.start)..file.offset(span.end), Bodies::Read);
        let (ast, body) = syntax::parse_body(file, &mut self.tokens, &mut diagnostics);
        self.report_syntax(diagnostics);
        (Rc::new(ast), body)
    }

    /// What `import path;` declares in the module `from`.
    pub(super) fn import(&mut self, from: ModuleId, path: &[Ident]) -> Item {
        let words: Vec<&str> = path.iter().map(|ident| self.names.text(ident.name)).collect();
        let (relative, span) = (words.join("/"), path[0].span.to(path[path.len() - 1].span));
        let imported = if self.modules[from].file.is_library {
            Ok(Item::LibraryModule(self.names.intern(relative.as_bytes())))
        } else if path[0].name != names::STD {
            self.import_file(from, path, &relative, span).map(Item::Module)
        } else if (self.library)(&format!("kl/{relative}.kl")).is_some() {
            self.is_threaded |= relative == "std/thread";
            Ok(Item::LibraryModule(self.names.intern(relative.as_bytes())))
        } else if let ["std", module, item] = words[..]
            && STD_MODULES.contains(&module)
        {
            let error = Diagnostic::error(span, format!("the library has no module `{}`", words.join(".")));
            Err(error.help(format!("for an item of a module, write `import std.{module}.{{{item}}};`")))
        } else {
            let error = Diagnostic::error(span, format!("the library has no module `{}`", words.join(".")));
            Err(error
                .suggest(words[words.len() - 1], STD_MODULES)
                .note(format!("`std` has {}", STD_MODULES.join(", "))))
        };
        imported.unwrap_or_else(|error| {
            self.report(error);
            Item::Error
        })
    }

    fn import_file(
        &mut self,
        from: ModuleId,
        path: &[Ident],
        relative: &str,
        span: Span,
    ) -> Result<ModuleId, Diagnostic> {
        let candidates = self.candidate_files(from, relative);
        for file_name in &candidates {
            let unreadable = |error| Diagnostic::error(span, format!("cannot read {}: {error}", file_name.display()));
            let Some(on_disk) = self.sources.read(file_name).map_err(unreadable)? else { continue };
            if let Some(&module) = self.user_modules.get(&on_disk.identity) {
                return Ok(module);
            }
            let module = self.add_module(on_disk.file, path.iter().map(|ident| ident.name).collect());
            self.user_modules.insert(on_disk.identity, module);
            self.dependencies.push(Dependency { path: file_name.clone(), is_system: false });
            return Ok(module);
        }
        let files: Vec<String> = candidates.iter().map(|file| file.display().to_string()).collect();
        let error = Diagnostic::error(span, format!("cannot find the module `{}`", relative.replace('/', ".")))
            .label(format!("there is no file {}", files.join(" or ")));
        Err(match relative.rsplit_once('/') {
            _ if STD_MODULES.contains(&relative) => {
                error.help(format!("the library's is `import std.{relative};`")).fix(format!("std.{relative}"))
            }
            Some((module, item))
                if self.candidate_files(from, module).iter().any(|file| self.sources.disk.has(file)) =>
            {
                error.help(format!("for an item of a module, write `import {}.{{{item}}};`", module.replace('/', ".")))
            }
            _ => error,
        })
    }

    fn candidate_files(&self, from: ModuleId, relative: &str) -> Vec<PathBuf> {
        let [from, root] = [from, Program::ROOT].map(|module| Path::new(&self.modules[module].file.name));
        module_files(relative, from, root, self.search_directories)
    }

    /// The library's module at `path`, such as `std/io`.
    pub fn library_module(&mut self, path: &str) -> ModuleId {
        let key = self.names.intern(path.as_bytes());
        if let Some(&module) = self.library_modules.get(&key) {
            return module;
        }
        let name = format!("kl/{path}.kl");
        let text = (self.library)(&name).unwrap_or_else(|| panic!("the library has no {name}"));
        let file = self.sources.library_file(&name, text).expect("the library is text");
        let path = ["klc"].into_iter().chain(path.split('/')).map(|word| self.names.intern(word.as_bytes())).collect();
        let module = self.add_module(file, path);
        self.library_modules.insert(key, module);
        self.declare_items(module);
        self.declare_methods(module);
        module
    }

    /// An item that the compiler relies on.
    pub fn library_item(&mut self, path: &str, name: Name) -> Item {
        let module = self.library_module(path);
        self.modules[module].scope[&name].item
    }

    /// A function that the compiler relies on, with these type arguments. `None` after an error.
    pub fn library_function(&mut self, path: &str, name: Name, types: &[Ty], span: Span) -> Option<InstanceId> {
        let Item::Function(function) = self.library_item(path, name) else { unreachable!("it is a function") };
        self.instantiate(function, types, span)
    }

    /// `Option` or `Result`.
    pub fn library_enum(&mut self, name: Name) -> DefinitionId {
        match self.library_item("option", name) {
            Item::Definition(definition) => definition,
            _ => unreachable!("the library defines `Option` and `Result`"),
        }
    }

    /// What `name` means at the top level of `module`.
    pub fn lookup(&mut self, module: ModuleId, name: Name) -> Option<Item> {
        if let Some(declared) = self.modules[module].scope.get(&name) {
            return Some(self.loaded(declared.item));
        }
        if let Some(ty) = Ty::primitive(name) {
            return Some(Item::Type(ty));
        }
        let (owner, variant) = match name {
            names::NONE => (names::OPTION, 0),
            names::SOME => (names::OPTION, 1),
            names::OK => (names::RESULT, 0),
            names::ERR => (names::RESULT, 1),
            _ => {
                let text = self.names.text(name);
                let (path, _) = PRELUDE.iter().find(|(_, items)| items.contains(&text))?;
                return Some(self.library_item(path, name));
            }
        };
        Some(Item::Variant(self.library_enum(owner), variant))
    }

    /// What `item` stands for, once any module or item that it imports has been found.
    #[inline]
    pub fn loaded(&mut self, item: Item) -> Item {
        match item {
            Item::LibraryModule(path) => self.loaded_module(path),
            Item::Import(import) => self.imported_item(import),
            _ => item,
        }
    }

    fn imported_item(&mut self, import: super::ImportId) -> Item {
        let Import { module, source, member, .. } = self.imports[import];
        let find = |program: &mut Self| match program.loaded(source) {
            Item::Module(source) => program.lookup_in(source, member, module),
            _ => Item::Error,
        };
        self.force(member, |program| &mut program.imports[import].item, find).unwrap_or(Item::Error)
    }

    fn loaded_module(&mut self, path: Name) -> Item {
        let module = self.library_modules.get(&path).copied();
        Item::Module(module.unwrap_or_else(|| {
            let path = String::from(self.names.text(path));
            self.library_module(&path)
        }))
    }

    /// The names that a misspelt one in `module` may have been meant as.
    pub fn names_in_scope(&self, module: ModuleId) -> impl Iterator<Item = &str> {
        let own = self.modules[module].scope.keys().map(|&name| self.names.text(name));
        let primitives = (names::BOOL.raw()..=names::STR.raw()).map(|name| self.names.text(Name::from_raw(name)));
        let prelude = PRELUDE.iter().flat_map(|(_, items)| items.iter().copied());
        own.chain(primitives).chain(prelude).chain(["Some", "None", "Ok", "Err"])
    }

    /// Adds to `error` the `import` that would bring the library's module `name` into scope in `from`.
    pub fn advise_import(&self, error: Diagnostic, name: &str, from: ModuleId) -> Diagnostic {
        let Module { file, ast, .. } = &self.modules[from];
        let first_import = ast.items.iter().find(|item| matches!(item.kind, ItemKind::Import(..)));
        let place = first_import.map_or(file.pos(heading_length(file.text())), |import| import.span.start);
        let import = format!("import std.{name};");
        error.help(format!("add `{import}` at the top of the file")).fix_at(Span::new(place, 0), import + "\n")
    }

    /// Whether code in `from` may use the private items of `module`.
    pub fn is_inside(&self, from: ModuleId, module: ModuleId) -> bool {
        from == module || self.modules[from].file.is_library && self.modules[module].file.is_library
    }

    /// What `module.name` means to code in `from`. Reports it if that is nothing.
    pub fn lookup_in(&mut self, module: ModuleId, ident: Ident, from: ModuleId) -> Item {
        if self.is_at_cursor(ident) {
            self.note_context(Context::Module { module, from });
        }
        let Module { scope, path, file, ast } = &self.modules[module];
        let is_inside = self.is_inside(from, module);
        let name = self.names.text(ident.name);
        let qualifier = path.last().map_or(&*file.name, |&last| self.names.text(last));
        let error = match scope.get(&ident.name) {
            Some(declared) if declared.is_public || is_inside => {
                let item = self.loaded(declared.item);
                self.mention_item(ident, item);
                return item;
            }
            Some(declared)
                if !file.is_library
                    && !matches!(declared.item, Item::Module(_) | Item::LibraryModule(_) | Item::Import(_)) =>
            {
                let error = Diagnostic::error(ident.span, format!("`{name}` is private to `{qualifier}`"))
                    .related(declared.span, "declared here, without `pub`");
                match ast.items.iter().find(|item| item.ident.span == declared.span) {
                    Some(item) => error.fix_at(Span::new(item.span.start, 0), "pub "),
                    None => error,
                }
            }
            _ if ast.may_have_lost(ident.name) => return Item::Error,
            _ => {
                let public = scope.iter().filter(|entry| entry.1.is_public).map(|entry| self.names.text(*entry.0));
                Diagnostic::error(ident.span, format!("the module `{qualifier}` has no `{name}`")).suggest(name, public)
            }
        };
        self.report(error);
        Item::Error
    }
}
