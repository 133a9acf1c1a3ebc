//! Gives each name its definition, loads what is missing, and finds what the program can reach.
//!
//! Archive members are loaded as in every Unix linker: whenever a loaded object names something that they define.
//! Members of the built-in library are loaded only when a kept section refers to them.

mod shared;

use index_vec::index_vec;
use object::elf;
use rustc_hash::{FxHashMap, FxHashSet};

use super::names::{Fault, Names};
use super::offset_table::Entry;
use super::part::Part;
use super::program::*;
use super::{Inputs, LinkError, Origin, describe, thread_local};
use crate::*;

const ENTRY: &str = "_start";
/// The library's functions that set the thread pointer and go on to [`ENTRY`]. The second also chooses a canary.
const ENTRY_WITH_THREAD_POINTER: &str = "__klc_enter";
const ENTRY_WITH_CANARY: &str = "__klc_enter_protected";

/// Holds the objects that are made during a link.
pub type Arena<'a> = boxcar::Vec<Object<'a>>;

/// Returns the program and its entry point.
pub fn resolve<'a, 'input>(
    inputs: Inputs<'input>,
    options: &'a LinkOptions,
    arena: &'a Arena<'input>,
    with_frames: bool,
) -> Result<(Program<'a>, Value), Vec<LinkError>> {
    let mut resolver = Resolver::with_inputs(inputs, options, arena, with_frames);
    if options.kind.is_dynamic() {
        resolver.prefer_shared_variables();
        resolver.export_definitions();
    }
    for name in &options.wanted {
        resolver.keep_all_from(name);
    }
    for name in &options.required {
        resolver.require(name);
    }
    let mut entry = match options.entry.as_deref() {
        None if options.kind == OutputKind::Shared => Some(Value::Absolute(0)),
        name => resolver.require(name.unwrap_or(ENTRY)),
    };
    if options.kind.is_dynamic() {
        resolver.finish_dynamic();
    } else if entry.is_some() {
        entry = resolver.provide_thread_pointer().or(entry);
    }
    match entry {
        Some(entry) if resolver.faults.is_empty() => Ok((resolver.program, entry)),
        _ => Err(Names::new(&resolver.program).errors(resolver.faults)),
    }
}

/// Loads the objects and the members of archives that they want, and goes no further.
pub fn gather<'a, 'input>(
    inputs: Inputs<'input>,
    options: &'a LinkOptions,
    arena: &'a Arena<'input>,
) -> Result<Program<'a>, Vec<LinkError>> {
    let resolver = Resolver::with_inputs(inputs, options, arena, false);
    if resolver.faults.is_empty() {
        Ok(resolver.program)
    } else {
        Err(Names::new(&resolver.program).errors(resolver.faults))
    }
}

struct Resolver<'a, 'input> {
    inputs: Inputs<'input>,
    options: &'a LinkOptions,
    arena: &'a Arena<'input>,
    with_frames: bool,
    program: Program<'a>,
    /// Kept sections whose relocations are still to be followed.
    unvisited: Vec<PieceId>,
    /// The signatures of the COMDAT groups so far.
    groups: FxHashSet<&'a str>,
    /// Pairs of an archive and a member of it.
    extracted: FxHashSet<(usize, usize)>,
    /// For each name, the definitions that are spelt `name@VERSION`.
    old_versions: FxHashMap<&'a str, Vec<(FileId, SymbolId)>>,
    /// How many files have had their undefined names sought in the archives.
    searched_files: usize,
    faults: Vec<Fault<'a>>,
    /// The first use of a thread-local variable as an ordinary one, or the reverse.
    mismatch: Option<Fault<'a>>,
}

impl<'a, 'input> Resolver<'a, 'input> {
    fn with_inputs(
        inputs: Inputs<'input>,
        options: &'a LinkOptions,
        arena: &'a Arena<'input>,
        with_frames: bool,
    ) -> Self {
        let mut resolver = Resolver {
            inputs,
            options,
            arena,
            with_frames,
            program: Program::default(),
            unvisited: Vec::new(),
            groups: FxHashSet::default(),
            extracted: FxHashSet::default(),
            old_versions: FxHashMap::default(),
            searched_files: 0,
            faults: Vec::new(),
            mismatch: None,
        };
        resolver.reserve();
        for (index, object) in inputs.objects.iter().enumerate() {
            resolver.add(object, Origin::Object(index));
        }
        for name in options.roots() {
            if !resolver.program.globals.contains_key(name) {
                resolver.extract(name);
            }
        }
        resolver.extract_for_libraries();
        resolver.search_archives();
        resolver
    }

    /// Like [`Self::keep_all_from`], for a name that must be defined.
    fn require(&mut self, name: &'a str) -> Option<Value> {
        let value = self.keep_all_from(name);
        if value.is_none() {
            self.faults.push(Fault::Undefined { name, wanted_at: None });
        }
        value
    }

    /// What a file means by a name that it does not define. The library keeps to its own names, but for `main` and the entry point.
    fn redirected(&self, name: &'a str, origin: Origin) -> &'a str {
        match self.options.redirections.iter().find(|pair| pair.0 == name) {
            Some((_, other)) if origin != Origin::Library || name == "main" => other,
            _ if origin == Origin::Library && name == ENTRY => self.options.entry.as_deref().unwrap_or(name),
            _ => name,
        }
    }

    /// The value that `--defsym` gives to a name, if it gives one.
    fn assigned(&mut self, name: &'a str) -> Option<Value> {
        let (mut name, mut total) = (name, 0_u64);
        // Each assignment counts once, so a circle of them ends at a real definition or at none.
        let mut unused: Vec<&Assignment> = self.options.assignments.iter().collect();
        while let Some(index) = unused.iter().rposition(|assignment| assignment.name == name) {
            let assignment = unused.remove(index);
            total = total.wrapping_add(assignment.offset);
            let Some(base) = &assignment.base else { return Some(Value::Absolute(total)) };
            name = base;
        }
        match self.look_up_definition(name, Binding::Global)? {
            Value::In { piece, offset } => Some(Value::In { piece, offset: offset.wrapping_add(total) }),
            Value::Absolute(value) => Some(Value::Absolute(value.wrapping_add(total))),
            boundary => Some(boundary).filter(|_| total == 0),
        }
    }

    fn is_assigned(&self, name: &str) -> bool {
        self.options.assignments.iter().any(|assignment| assignment.name == name)
    }

    /// `__start_NAME` or `__stop_NAME`, if there is a section of that name.
    fn section_bound(&self, name: &str) -> Option<Value> {
        let section = name.strip_prefix("__start_").or(name.strip_prefix("__stop_"))?;
        let piece = self.program.pieces.position(|piece| piece.is_kept && piece.section.own_name() == Some(section))?;
        Some(Value::Boundary(if name.starts_with("__start_") {
            Boundary::NamedStart(piece)
        } else {
            Boundary::NamedEnd(piece)
        }))
    }

    fn reserve(&mut self) {
        /// Roughly what a program takes from the library.
        const SPARE: usize = 256;
        let objects = self.inputs.objects;
        self.program.pieces.reserve(objects.iter().map(|object| object.sections.len()).sum::<usize>() + SPARE);
        self.program.values.reserve(objects.iter().map(|object| object.symbols.len()).sum::<usize>() + SPARE);
    }

    /// Keeps what `name` and the sections kept so far can reach, and returns the name's value.
    fn keep_all_from(&mut self, name: &'a str) -> Option<Value> {
        let value = self.look_up(name, Binding::Global);
        if let Some(value) = value {
            self.keep_value(value);
        }
        self.keep_all_reached();
        value
    }

    fn keep_all_reached(&mut self) {
        while let Some(piece) = self.unvisited.pop() {
            self.visit(piece);
        }
    }

    /// Keeps what the dynamic linker and the unwinder may call, and chooses the libraries.
    fn finish_dynamic(&mut self) {
        let options = &self.options.dynamic;
        self.program.initialiser = self.settle(options.initialiser.as_deref().unwrap_or("_init"));
        self.program.finaliser = self.settle(options.finaliser.as_deref().unwrap_or("_fini"));
        for function in [self.program.initialiser, self.program.finaliser].into_iter().flatten() {
            self.keep_value(function);
        }
        self.keep_all_reached();
        self.keep_exception_handlers();
        self.faults.extend(self.mismatch.take());
        self.choose_libraries();
    }

    /// An entry of `.eh_frame` may name a routine that handles exceptions, and a table of what the function must clean up.
    fn keep_exception_handlers(&mut self) {
        // Each such relocation, and the function that it is needed for, or `None` for any.
        let mut waiting: Vec<(PieceId, Relocation, Option<Target>)> = Vec::new();
        for (id, piece) in
            self.program.pieces.iter_enumerated().filter(|(_, it)| it.section.kind == SectionKind::Unwind)
        {
            // A damaged section is reported when its entries are chosen.
            _ = describe::for_each_record(piece.section, |record| {
                let (function, others) = match (record.common, record.relocations) {
                    (Some(_), [address, others @ ..]) => (Some(address.target), others),
                    (_, all) => (None, all),
                };
                waiting.extend(others.iter().map(|&relocation| (id, relocation, function)));
                Ok(())
            });
        }
        loop {
            let before = waiting.len();
            waiting.retain(|&(piece, relocation, function)| {
                let file = *self.program.file_of(piece);
                let is_needed = function.is_none_or(|it| self.program.described_value(&file, it).is_some());
                if is_needed && let Some(value) = self.value_of_target(piece, &file, &relocation) {
                    self.keep_value(value);
                }
                !is_needed
            });
            self.keep_all_reached();
            if waiting.len() == before {
                return;
            }
        }
    }

    /// The entry point for a program that needs a thread pointer, whatever its own `_start` does.
    fn provide_thread_pointer(&mut self) -> Option<Value> {
        let is_protected = self.program.globals.contains_key("__stack_chk_fail");
        self.program.uses_thread_pointer |= is_protected;
        // With one thread the two kinds of variable are alike, and objects of format 1 have only the one.
        let makes_threads = Some(Value::Boundary(Boundary::ThreadAlignment));
        if self.mismatch.is_some() && self.program.values.contains(&makes_threads) {
            self.faults.extend(self.mismatch.take());
        }
        if !self.program.uses_thread_pointer {
            return None;
        }
        self.keep_all_from(if is_protected { ENTRY_WITH_CANARY } else { ENTRY_WITH_THREAD_POINTER })
    }

    fn store(&self, object: Object<'input>) -> &'a Object<'a> {
        &self.arena[self.arena.push(object)]
    }

    fn add(&mut self, object: &'a Object<'a>, origin: Origin) -> FileId {
        let id = self.program.add_file(object, origin);
        let file = self.program.files[id];
        if self.options.kind.is_dynamic() {
            self.note_visibilities(object);
        }
        let repeated = self.repeated_sections(object);
        for (section_id, section) in object.sections.iter_enumerated() {
            // A program may walk through a section that it has named, so nothing need refer to the parts.
            let is_root = section.keep || section.kind.is_hook() || section.own_name().is_some();
            if (is_root || (self.options.keeps_everything && origin != Origin::Library))
                && !repeated.contains(&section_id)
            {
                self.keep(file.piece(section_id));
            }
        }
        for (symbol_id, symbol) in object.symbols.iter_enumerated() {
            let is_final = match symbol.definition {
                Definition::Undefined => continue,
                _ if symbol.binding == Binding::Local => true,
                // The library's names count only where the program has none.
                _ if origin == Origin::Library => symbol.binding == Binding::Global,
                Definition::InSection { section, .. } if repeated.contains(&section) => continue,
                _ if self.is_assigned(&symbol.name) => continue,
                // glibc's start-up object marks the start of `.data`, which is right only if it is the first input.
                _ if self.options.kind.is_dynamic() && matches!(&*symbol.name, "__data_start" | "data_start") => {
                    continue;
                }
                // A library's own uses of a name may have to go through the dynamic linker.
                _ => self.define(id, symbol_id, symbol) && self.options.kind != OutputKind::Shared,
            };
            if is_final {
                self.program.values[file.first_value + symbol_id.index()] = self.value_of_definition(id, symbol_id);
            }
        }
        id
    }

    fn note_visibilities(&mut self, object: &'a Object<'a>) {
        for symbol in &object.symbols {
            if symbol.visibility != Visibility::Default && symbol.binding != Binding::Local {
                let known = self.program.visibilities.entry(without_default_version(&symbol.name)).or_default();
                *known = symbol.visibility.max(*known);
            }
        }
    }

    #[inline]
    fn value_of_definition(&mut self, file: FileId, symbol: SymbolId) -> Option<Value> {
        let value = self.program.files[file].own_value(symbol)?;
        if self.program.files[file].object.symbols[symbol].is_indirect {
            return Some(self.indirect_function(file, symbol, value));
        }
        Some(value)
    }

    /// A stub stands for it, and the dynamic linker asks the resolver where that should lead.
    #[cold]
    fn indirect_function(&mut self, file: FileId, symbol: SymbolId, resolver: Value) -> Value {
        if self.options.kind.is_dynamic() {
            self.keep_value(resolver);
            return self.program.stub_for(resolver);
        }
        let object = self.program.files[file].object;
        let what = format!("an indirect function (`{}`) in a static executable", object.symbols[symbol].name);
        self.faults.push(Fault::Unreadable { file: object.name.to_string(), error: ReadError::Unsupported(what) });
        resolver
    }

    /// The sections of the COMDAT groups that an earlier file has too.
    fn repeated_sections(&mut self, object: &'a Object<'a>) -> FxHashSet<SectionId> {
        let repeated = object.groups.iter().filter(|group| !self.groups.insert(&group.signature));
        repeated.flat_map(|group| group.sections.iter().copied()).collect()
    }

    /// Offers a definition of a name, and returns whether it is sure to be the one that counts.
    fn define(&mut self, file: FileId, id: SymbolId, symbol: &'a Symbol<'a>) -> bool {
        use Strength::*;
        let strength = match (symbol.definition, symbol.binding) {
            (Definition::Common { size, align }, _) => Common { size, align },
            (_, Binding::Weak) => Weak,
            _ => Strong,
        };
        let new = Global { file, symbol: id, strength };
        let VersionedName { base, version, is_default } = VersionedName::of(&symbol.name);
        if !is_default {
            self.old_versions.entry(base).or_default().push((file, id));
        }
        let old = self.program.globals.entry(if is_default { base } else { &symbol.name }).or_insert(new);
        let symbols = &self.program.files[file].object.symbols;
        match (old.strength, strength) {
            _ if (old.file, old.symbol) == (file, id) => {}
            // `.symver name, name@@VERSION` leaves both names in the object.
            _ if old.file == file && symbols[old.symbol].definition == symbol.definition => {
                if version.is_some() {
                    *old = new;
                }
            }
            (Strong, Strong) if self.options.allows_duplicates => return false,
            (Strong, Strong) => self.faults.push(Fault::Duplicate { first: *old, second: new }),
            (Common { size, align }, Common { size: new_size, align: new_align }) => {
                old.strength = Common { size: size.max(new_size), align: align.max(new_align) };
            }
            (Weak, Common { .. }) | (Weak | Common { .. }, Strong) => *old = new,
            _ => return false,
        }
        strength == Strong
    }

    fn search_archives(&mut self) {
        while !self.inputs.archives.is_empty() && self.searched_files < self.program.files.len() {
            let File { object, origin, .. } = self.program.files[self.searched_files];
            self.searched_files += 1;
            if origin == Origin::Library {
                continue;
            }
            // A compiler's own object lists every name that was declared, used or not.
            let mut is_used = index_vec![false; object.symbols.len()];
            for relocation in object.sections.iter().flat_map(|section| &section.relocations) {
                if let Target::Symbol(symbol) = relocation.target {
                    is_used[symbol] = true;
                }
            }
            for (id, symbol) in object.symbols.iter_enumerated() {
                let is_wanted =
                    is_used[id] && (symbol.definition, symbol.binding) == (Definition::Undefined, Binding::Global);
                let name = self.redirected(&symbol.name, origin);
                if is_wanted && !self.program.globals.contains_key(name) && !self.is_assigned(name) {
                    self.extract(name);
                } else if matches!(symbol.definition, Definition::Common { .. }) {
                    self.extract_initialised(&symbol.name);
                }
            }
        }
    }

    /// Loads the first archive member that defines `name`, if there is one, and no shared library comes before it.
    fn extract(&mut self, name: &str) {
        self.extract_from(0, name);
    }

    fn extract_from(&mut self, first_archive: usize, name: &str) {
        let archives = self.inputs.archives;
        let found = (first_archive..archives.len()).find_map(|index| Some((index, archives[index].find(name)?)));
        let Some((archive, member)) = found else { return };
        let is_shared = self.inputs.shared.iter().any(|it| it.archives_before <= archive && it.defines(name));
        if is_shared || !self.extracted.insert((archive, member)) {
            return;
        }
        match archives[archive].read(member) {
            Ok(object) => _ = self.add(self.store(object), Origin::Archive),
            Err(error) => self.faults.push(Fault::Unreadable { file: archives[archive].member_name(member), error }),
        }
    }

    /// Loads the first archive member that gives a common variable a definition proper, if there is one.
    fn extract_initialised(&mut self, name: &str) {
        if !self.program.globals.get(name).is_some_and(|global| matches!(global.strength, Strength::Common { .. })) {
            return;
        }
        for (index, archive) in self.inputs.archives.iter().enumerate() {
            for member in archive.find_all(name) {
                let Ok(object) = archive.read(member) else { continue };
                if defines_variable(&object, name) && self.extracted.insert((index, member)) {
                    self.add(self.store(object), Origin::Archive);
                    return;
                }
            }
        }
    }

    /// The value of a name that a reference with this binding wants.
    fn look_up(&mut self, name: &'a str, reference: Binding) -> Option<Value> {
        if self.is_assigned(name) {
            return self.assigned(name);
        }
        if let Some(value) = self.look_up_dynamic(name, reference) {
            return Some(value);
        }
        self.look_up_definition(name, reference).or_else(|| self.section_bound(name))
    }

    fn look_up_definition(&mut self, name: &'a str, reference: Binding) -> Option<Value> {
        let own = match format_1::original_name(name) {
            Some(original) => self.look_up_original(original, reference),
            None => self.look_up_in_program(name, reference),
        };
        own.or_else(|| self.look_up_default_version(name))
            .or_else(|| self.import(name, reference))
            .or_else(|| self.look_up_in_library(name))
            .or_else(|| self.boundary(name))
    }

    /// `name@VERSION`, if the program defines `name@@VERSION`.
    fn look_up_default_version(&mut self, name: &'a str) -> Option<Value> {
        let VersionedName { base, version: wanted @ Some(_), .. } = VersionedName::of(name) else { return None };
        let global = self.program.globals.get(base)?;
        let defined = &self.program.files[global.file].object.symbols[global.symbol].name;
        if VersionedName::of(defined).version == wanted { self.look_up(base, Binding::Global) } else { None }
    }

    fn boundary(&self, name: &str) -> Option<Value> {
        match Boundary::named(name)? {
            // Programs test this weak name to learn how they were linked.
            Boundary::Start(Part::Dynamic) if !self.options.kind.is_dynamic() => None,
            boundary => Some(Value::Boundary(boundary)),
        }
    }

    /// The program's own function of a name that has [changed its meaning](format_1) in the library.
    fn look_up_original(&mut self, name: &'a str, reference: Binding) -> Option<Value> {
        let value = self.look_up_in_program(name, reference)?;
        (self.program.files[self.program.globals[name].file].origin != Origin::Library).then_some(value)
    }

    fn look_up_in_program(&mut self, name: &'a str, reference: Binding) -> Option<Value> {
        if let Some(value) = self.settle(name) {
            return Some(value);
        }
        // The library wants names too, such as `main`. A weak reference extracts nothing.
        if reference != Binding::Weak && !self.inputs.archives.is_empty() {
            self.extract(name);
            self.search_archives();
        }
        self.settle(name)
    }

    /// Makes the present definition of a name its last, and returns it.
    fn settle(&mut self, name: &'a str) -> Option<Value> {
        let global = self.program.globals.get_mut(name)?;
        let Global { file, symbol, strength } = *global;
        if strength != Strength::Strong {
            global.strength = Strength::Settled;
        }
        let Strength::Common { size, align } = strength else { return self.value_of_definition(file, symbol) };

        let File { object, origin, .. } = self.program.files[file];
        let definition = Definition::InSection { section: SectionId::new(0), offset: 0, size };
        let storage = self.store(Object {
            name: object.name.to_string().into(),
            sections: index_vec![Section::zeroed(align, size)],
            symbols: index_vec![Symbol::new(name.to_owned(), Binding::Global, definition)],
            groups: Vec::new(),
        });
        let (file, symbol) = (self.add(storage, origin), SymbolId::new(0));
        self.program.globals.insert(name, Global { file, symbol, strength: Strength::Settled });
        self.program.files[file].own_value(symbol)
    }

    fn look_up_in_library(&mut self, name: &'a str) -> Option<Value> {
        let piece = self.load_member(self.inputs.library?.find(name)?);
        let file = self.program.pieces[piece].file;
        let defines_name = |symbol: &Symbol<'_>| symbol.name == name && symbol.definition != Definition::Undefined;
        let symbol = self.program.files[file].object.symbols.position(defines_name)?;
        self.program.globals.insert(name, Global { file, symbol, strength: Strength::Settled });
        self.program.files[file].own_value(symbol)
    }

    fn load_member(&mut self, member: MemberId) -> PieceId {
        if let Some(&piece) = self.program.members.get(&member) {
            return piece;
        }
        let library = self.inputs.library.expect("only the library refers to its members");
        let file = self.add(self.store(library.member(member, self.with_frames)), Origin::Library);
        let piece = self.program.files[file].first_piece;
        self.program.members.insert(member, piece);
        piece
    }

    #[inline]
    fn keep(&mut self, id: PieceId) {
        let piece = &mut self.program.pieces[id];
        if !piece.is_kept && !piece.section.kind.is_description() {
            piece.is_kept = true;
            self.unvisited.push(id);
        }
    }

    #[inline]
    fn keep_value(&mut self, value: Value) {
        if let Value::In { piece, .. } = value {
            self.keep(piece);
        }
    }

    /// Keeps everything that a kept section refers to.
    fn visit(&mut self, piece: PieceId) {
        let (section, file) = (self.program.pieces[piece].section, *self.program.file_of(piece));
        for relocation in &section.relocations {
            if thread_local::needs_relaxing(relocation.kind)
                && !self.program.pieces[piece].is_relaxed
                && self.options.kind != OutputKind::Shared
            {
                return self.relax(piece);
            }
            let Some(value) = self.value_of_target(piece, &file, relocation) else { continue };
            self.keep_value(value);
            self.note_thread_local(piece, relocation, value);
            // A dynamic link has more to decide, and looks at every relocation again.
            if let Some(entry) = Entry::wanted_by(section, relocation, value)
                && !self.options.kind.is_dynamic()
            {
                self.program.offset_table.add(entry);
            }
        }
    }

    #[inline]
    fn value_of_target(&mut self, piece: PieceId, file: &File<'a>, relocation: &Relocation) -> Option<Value> {
        self.program.value(file, relocation.target).or_else(|| self.bind(piece, relocation))
    }

    /// Gives a section the quickest code for its thread-local variables, and has it visited anew.
    #[cold]
    fn relax(&mut self, piece: PieceId) {
        let (section, file) = (self.program.pieces[piece].section, *self.program.file_of(piece));
        self.program.pieces[piece].is_relaxed = true;
        for relocation in section.relocations.iter().filter(|it| thread_local::needs_relaxing(it.kind)) {
            self.value_of_target(piece, &file, relocation);
        }
        let is_imported = |target| matches!(self.program.value(&file, target), Some(Value::Dynamic(_)));
        match thread_local::relax(section, is_imported) {
            Ok(section) => {
                let holder = self.store(Object { sections: index_vec![section], ..Object::default() });
                self.program.pieces[piece].section = &holder.sections[0];
                self.unvisited.push(piece);
            }
            Err(error) => {
                self.faults.push(Fault::Unreadable { file: self.program.file_of(piece).object.name.to_string(), error })
            }
        }
    }

    #[inline]
    fn note_thread_local(&mut self, piece: PieceId, relocation: &Relocation, value: Value) {
        let is_wanted = relocation.kind.is_thread_local();
        let is_given = match value {
            Value::In { piece, .. } => self.program.pieces[piece].section.kind.is_thread_local(),
            Value::Dynamic(id) => {
                let symbol = &mut self.program.dynamic_symbols[id];
                if is_wanted && matches!(symbol.source, Source::Unknown) {
                    symbol.kind = elf::STT_TLS;
                }
                symbol.kind == elf::STT_TLS
            }
            _ => is_wanted,
        };
        self.program.uses_thread_pointer |= is_wanted || is_given;
        if is_wanted != is_given {
            self.mismatch.get_or_insert(Fault::ThreadLocalMismatch(piece, *relocation));
        }
    }

    /// Finds the value of a relocation's target for the first time.
    fn bind(&mut self, piece: PieceId, relocation: &Relocation) -> Option<Value> {
        let file = *self.program.file_of(piece);
        let id = match relocation.target {
            Target::Symbol(id) => id,
            Target::Member(member) => return Some(Value::In { piece: self.load_member(member), offset: 0 }),
            Target::Section(_) => unreachable!("a section is always bound"),
        };
        let symbol = &file.object.symbols[id];
        let name = if symbol.definition == Definition::Undefined {
            self.redirected(&symbol.name, file.origin)
        } else {
            without_default_version(&symbol.name)
        };
        let mut value = match symbol.binding {
            Binding::Local => None,
            binding => self.look_up(name, binding).or_else(|| self.import_blindly(name, binding)),
        };
        if value.is_none() && symbol.binding == Binding::Weak {
            value = Some(Value::Absolute(0));
        }
        if value.is_none() {
            self.faults.push(Fault::Undefined { name, wanted_at: Some((piece, *relocation)) });
        }
        self.program.values[file.first_value + id.index()] = value;
        value
    }
}

fn defines_variable(object: &Object<'_>, name: &str) -> bool {
    object.symbols.iter().any(|symbol| match symbol.definition {
        Definition::InSection { section, .. } if symbol.name == name => {
            symbol.binding == Binding::Global && object.sections[section].kind != SectionKind::Text
        }
        _ => false,
    })
}
