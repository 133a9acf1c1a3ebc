//! Gives each name its definition, loads what is missing, and finds what the program can reach.
//!
//! Archive members are loaded as in every Unix linker: whenever a loaded object names something that they define.
//! Members of the built-in library are loaded only when a kept section refers to them.

use index_vec::index_vec;
use rustc_hash::FxHashSet;

use super::names::{Fault, Names};
use super::program::*;
use super::{Inputs, LinkError, Origin, relocate, thread_local};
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
    for name in &options.wanted {
        resolver.keep_all_from(name);
    }
    for name in &options.required {
        resolver.require(name);
    }
    let mut entry = resolver.require(options.entry.as_deref().unwrap_or(ENTRY));
    if entry.is_some() {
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
        while let Some(piece) = self.unvisited.pop() {
            self.visit(piece);
        }
        value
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
        let Program { files, pieces, values, .. } = &mut self.program;
        let file = File { object, origin, first_piece: pieces.next_idx(), first_value: values.len() };
        let id = files.push(file);
        pieces.extend(object.sections.iter().map(|section| Piece { section, file: id, is_kept: false }));
        values.resize(file.first_value + object.symbols.len(), None);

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
                _ => self.define(id, symbol_id, symbol),
            };
            if is_final {
                self.program.values[file.first_value + symbol_id.index()] = file.own_value(symbol_id);
            }
        }
        id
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
        let old = self.program.globals.entry(&symbol.name).or_insert(new);
        match (old.strength, strength) {
            _ if (old.file, old.symbol) == (file, id) => {}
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

    /// Loads the first archive member that defines `name`, if there is one.
    fn extract(&mut self, name: &str) {
        let archives = self.inputs.archives;
        let found = archives.iter().enumerate().find_map(|(index, archive)| Some((index, archive.find(name)?)));
        let Some((archive, member)) = found.filter(|&found| self.extracted.insert(found)) else { return };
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
        self.look_up_definition(name, reference).or_else(|| self.section_bound(name))
    }

    fn look_up_definition(&mut self, name: &'a str, reference: Binding) -> Option<Value> {
        let own = match format_1::original_name(name) {
            Some(original) => self.look_up_original(original, reference),
            None => self.look_up_in_program(name, reference),
        };
        own.or_else(|| self.look_up_in_library(name)).or_else(|| Boundary::named(name).map(Value::Boundary))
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
        let Strength::Common { size, align } = strength else { return self.program.files[file].own_value(symbol) };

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
            if thread_local::needs_relaxing(relocation.kind) {
                return self.relax(piece);
            }
            let Some(value) = self.program.value(&file, relocation.target).or_else(|| self.bind(piece, relocation))
            else {
                continue;
            };
            self.keep_value(value);
            self.note_thread_local(piece, relocation, value);
            if relocate::needs_table_entry(section, relocation, value) {
                let next = self.program.offset_table.len();
                self.program.offset_table.entry(value).or_insert(next);
            }
        }
    }

    /// Gives a section the quickest code for its thread-local variables, and has it visited anew.
    #[cold]
    fn relax(&mut self, piece: PieceId) {
        match thread_local::relax(self.program.pieces[piece].section) {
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
            &symbol.name
        };
        let value = match symbol.binding {
            Binding::Local => None,
            Binding::Global => self.look_up(name, Binding::Global),
            Binding::Weak => self.look_up(name, Binding::Weak).or(Some(Value::Absolute(0))),
        };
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
