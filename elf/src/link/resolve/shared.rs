//! The names that cross between the output and shared libraries: imports, exports, and the libraries that they need.

use object::elf;

use super::Resolver;
use crate::link::names::Fault;
use crate::link::program::*;
use crate::script::Scope;
use crate::*;

impl<'a> Resolver<'a, '_> {
    /// Loads the members of later archives that the shared libraries want, and of earlier ones if the link would fail otherwise.
    pub(super) fn extract_for_libraries(&mut self) {
        for library in self.inputs.shared {
            let first = if self.must_satisfy(library) { 0 } else { library.archives_before };
            for wanted in library.wanted.iter().filter(|wanted| wanted.is_left_to_others) {
                if !self.program.globals.contains_key(wanted.name) {
                    let is_shared = self.inputs.shared.iter().any(|other| other.defines(wanted.name));
                    self.extract_from(if is_shared { library.archives_before } else { first }, wanted.name);
                }
            }
        }
    }

    /// Lets a common variable, such as an old program's `int optind;`, give way to a library's definition.
    pub(super) fn prefer_shared_variables(&mut self) {
        let (libraries, visibilities) = (self.inputs.shared, &self.program.visibilities);
        self.program.globals.retain(|name, global| {
            let is_common = matches!(global.strength, Strength::Common { .. }) && !visibilities.contains_key(name);
            let found = || libraries.iter().find_map(|library| library.find(name, None));
            !(is_common && found().is_some_and(|found| found.kind == elf::STT_OBJECT && !found.is_weak))
        });
    }

    /// Refers to the first shared library that defines `name`, which may be `name@VERSION`.
    pub(super) fn import(&mut self, name: &'a str, reference: Binding) -> Option<Value> {
        if self.inputs.shared.is_empty() {
            return None;
        }
        // Libraries export names such as `_end` and `__start_NAME`, which are meant to be each file's own.
        let is_own = name.starts_with('_') && (Boundary::named(name).is_some() || self.section_bound(name).is_some());
        if is_own || self.visibility(name) != Visibility::Default {
            return None;
        }
        if let Some(known) = self.look_up_dynamic(name, reference) {
            return Some(known);
        }
        let VersionedName { base, version, .. } = VersionedName::of(name);
        let mut libraries = self.inputs.shared.iter().enumerate();
        let (library, found) = libraries.find_map(|(index, library)| Some((index, library.find(base, version)?)))?;
        if self.inputs.shared[library].is_last_resort && self.inputs.library.is_some_and(|own| own.find(name).is_some())
        {
            return None;
        }
        Some(self.program.bind_at_load(name, DynamicSymbol::imported(library, found, reference)))
    }

    /// Leaves a name that nothing defines to the dynamic linker, if that is allowed.
    pub(super) fn import_blindly(&mut self, name: &'a str, reference: Binding) -> Option<Value> {
        let is_allowed = reference == Binding::Weak
            || self.options.dynamic.allows_undefined.unwrap_or(self.options.kind == OutputKind::Shared);
        // A version can be asked only of a library that is known to have it.
        let is_possible = self.visibility(name) == Visibility::Default && VersionedName::of(name).version.is_none();
        if !(self.options.kind.is_dynamic() && is_allowed && is_possible) {
            return None;
        }
        Some(self.program.bind_at_load(name, DynamicSymbol::new(name, reference, Source::Unknown)))
    }

    /// A name that is already left to the dynamic linker.
    pub(super) fn look_up_dynamic(&mut self, name: &str, reference: Binding) -> Option<Value> {
        let id = *self.program.dynamic_names.get(name)?;
        let symbol = &mut self.program.dynamic_symbols[id];
        match symbol.source {
            Source::Own => {}
            // One reference that is not weak is enough to make a definition necessary.
            Source::Library(..) if reference == Binding::Global => symbol.binding = Binding::Global,
            Source::Unknown if reference == Binding::Global && symbol.binding == Binding::Weak => return None,
            _ => {}
        }
        Some(Value::Dynamic(id))
    }

    /// The narrowest that any file has declared.
    fn visibility(&self, name: &str) -> Visibility {
        self.program.visibilities.get(name).copied().unwrap_or_default()
    }

    /// Gives a dynamic symbol to each definition that other files may use, and keeps it.
    pub(super) fn export_definitions(&mut self) {
        for file in self.program.files.indices() {
            let object = self.program.files[file].object;
            if self.options.dynamic.excludes(&object.name) {
                continue;
            }
            for (id, symbol) in object.symbols.iter_enumerated() {
                if symbol.binding == Binding::Local || symbol.definition == Definition::Undefined {
                    continue;
                }
                let name = without_default_version(&symbol.name);
                let has_won = |global: &Global| (global.file, global.symbol) == (file, id);
                if self.is_exported(&symbol.name) && self.program.globals.get(name).is_some_and(has_won) {
                    self.export(name, symbol);
                }
            }
        }
        self.export_linker_names();
    }

    fn is_exported(&self, name: &str) -> bool {
        let base = VersionedName::of(name).base;
        let is_wanted = self.options.exports(name)
            || !self.options.dynamic.hides(name) && self.inputs.shared.iter().any(|library| library.mentions(base));
        is_wanted && self.visibility(without_default_version(name)) <= Visibility::Protected
    }

    fn export(&mut self, name: &'a str, symbol: &'a Symbol<'a>) {
        let Global { file, symbol: id, strength } = self.program.globals[name];
        if name == symbol.name && self.has_versioned_twin(name, file, symbol) {
            return;
        }
        let (size, section_kind) = match (symbol.definition, strength) {
            (_, Strength::Common { size, .. }) => (size, Some(SectionKind::Zeroed)),
            (Definition::InSection { section, size, .. }, _) => {
                (size, Some(self.program.files[file].object.sections[section].kind))
            }
            _ => (0, None),
        };
        let is_function = section_kind == Some(SectionKind::Text);
        let visibility = self.visibility(name);
        let is_interposable = visibility == Visibility::Default && self.options.is_interposable(name, is_function);
        let (kind, place, size) = match section_kind {
            _ if symbol.is_indirect && is_interposable => {
                (elf::STT_GNU_IFUNC, self.program.files[file].own_value(id), size)
            }
            // This file takes a stub for the function's address, so the others must too.
            _ if symbol.is_indirect => (elf::STT_FUNC, self.settle(name), 0),
            Some(SectionKind::Text) => (elf::STT_FUNC, self.settle(name), size),
            Some(kind) => (tables::symbol_type(kind, size), self.settle(name), size),
            None => (elf::STT_NOTYPE, self.settle(name), size),
        };
        let Some(place) = place else { return };
        self.keep_value(place);
        let exported =
            DynamicSymbol { binding: symbol.binding, visibility, kind, size, ..self.own(&symbol.name, place) };
        if is_interposable && section_kind.is_some() {
            self.program.bind_at_load(name, exported);
        } else {
            self.program.dynamic_symbols.push(exported);
        }
    }

    /// Whether `.symver name, name@VERSION` has made this definition an old version of itself.
    fn has_versioned_twin(&self, name: &str, file: FileId, symbol: &Symbol<'_>) -> bool {
        self.old_versions.get(name).into_iter().flatten().any(|&(other_file, other)| {
            other_file == file && self.program.files[file].object.symbols[other].definition == symbol.definition
        })
    }

    /// Those of `--defsym`, and any such as `_end` that a library wants of the program.
    fn export_linker_names(&mut self) {
        let mut names: Vec<&'a str> = self.options.assignments.iter().map(|assignment| &*assignment.name).collect();
        for wanted in self.inputs.shared.iter().flat_map(|library| &library.wanted) {
            if Boundary::named(wanted.name).is_some() && !self.program.globals.contains_key(wanted.name) {
                names.push(wanted.name);
            }
        }
        names.sort_unstable();
        names.dedup();
        for name in names {
            if self.is_exported(name)
                && let Some(place) = self.look_up(name, Binding::Weak)
                && !matches!(place, Value::Dynamic(_))
            {
                self.keep_value(place);
                self.program.dynamic_symbols.push(self.own(name, place));
            }
        }
    }

    /// A definition of the output's, with the version that its name or the version script gives it.
    fn own(&self, name: &'a str, place: Value) -> DynamicSymbol<'a> {
        let VersionedName { base, version, is_default } = VersionedName::of(name);
        let options = &self.options.dynamic;
        let version = version.or_else(|| match options.version_script.scope_of(base) {
            // `name@` asks for no version.
            _ if !is_default => None,
            Some(Scope::Global(Some(index))) => Some(&options.version_script.versions[index].name),
            _ if options.has_default_version => options.soname.as_deref(),
            _ => None,
        });
        let plain = DynamicSymbol::new(base, Binding::Global, Source::Own);
        DynamicSymbol { version, is_default_version: is_default, place: Some(place), ..plain }
    }

    /// Decides which libraries the dynamic linker must load, and that they will have all that they want.
    pub(super) fn choose_libraries(&mut self) {
        let libraries = self.inputs.shared;
        let mut is_needed: Vec<bool> = libraries.iter().map(|library| !library.is_as_needed).collect();
        for symbol in self.program.dynamic_symbols.iter().filter(|symbol| symbol.binding == Binding::Global) {
            if let Source::Library(library, _) = symbol.source {
                is_needed[library] = true;
            }
        }
        let mut unvisited: Vec<usize> = (0..libraries.len()).rev().filter(|&index| is_needed[index]).collect();
        while let Some(index) = unvisited.pop() {
            let library = &libraries[index];
            for wanted in library.wanted.iter().filter(|wanted| wanted.is_left_to_others) {
                if self.defines_for_libraries(wanted.name) {
                    continue;
                }
                match libraries.iter().position(|other| other.defines(wanted.name)) {
                    // A library may fail to name one that it depends on.
                    Some(other) if !is_needed[other] && !library.needed.contains(&libraries[other].needed_name()) => {
                        is_needed[other] = true;
                        unvisited.push(other);
                    }
                    None if self.must_satisfy(library) => {
                        self.faults.push(Fault::WantedByLibrary { name: wanted.name, library: &library.path });
                    }
                    _ => {}
                }
            }
        }
        // What only weak references want of a library that is left out is missing, unless another file loads it.
        for symbol in &mut self.program.dynamic_symbols {
            if matches!(symbol.source, Source::Library(library, _) if !is_needed[library]) {
                (symbol.source, symbol.version) = (Source::Unknown, None);
            }
        }
        for (library, _) in libraries.iter().zip(is_needed).filter(|(_, is_needed)| *is_needed) {
            if !self.program.needed.contains(&library.needed_name()) {
                self.program.needed.push(library.needed_name());
            }
        }
    }

    fn defines_for_libraries(&self, name: &str) -> bool {
        let is_in_program = |global: &Global| self.program.files[global.file].origin != Origin::Library;
        let is_defined = self.program.globals.get(name).is_some_and(is_in_program)
            || self.is_assigned(name)
            || Boundary::named(name).is_some();
        is_defined && self.is_exported(name)
    }

    /// Whether a name that a library wants, and no input defines, is sure to be missing when the program runs.
    fn must_satisfy(&self, library: &SharedLibrary<'_>) -> bool {
        let is_input = |name: &&str| self.inputs.shared.iter().any(|other| other.needed_name() == *name);
        !self.options.dynamic.allows_undefined_in_libraries.unwrap_or(self.options.kind == OutputKind::Shared)
            && library.needed.iter().all(is_input)
    }
}
