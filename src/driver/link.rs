//! The last phase: runs the linker, and explains what it refuses.

use klc_elf::{
    Binding, Definition, Executable, Inputs, LinkError, LinkOptions, MemberId, Object, Origin, OutputKind, Place, Strip,
};

use super::front::Source;
use super::load::Binaries;
use super::{Build, Failed, LIBRARY, Language, LibraryParts, SYSTEM_LIBRARY};
use crate::diagnostic::Diagnostic;
use crate::ir::{Linkage, SymbolId, Unit};
use crate::show::Built;
use crate::source::{Pos, Sources, Span};

/// How many of the places that want an undefined symbol are shown.
const SHOWN_USES: usize = 4;

impl Build<'_> {
    pub(super) fn link(
        &mut self,
        sources: &[Source],
        built: &[Built],
        binaries: Binaries,
        options: &LinkOptions,
    ) -> Result<Executable, Failed> {
        let own = self.pack_all(sources, built).into_iter();
        let tracer = self.tracing.map(|tracing| crate::emit::trace::tracer(self.sources, tracing));
        let objects: Vec<_> = own.chain(binaries.objects).chain(binaries.start).chain(tracer).collect();
        let library: &dyn klc_elf::Library =
            if self.options.system.is_some() { &SYSTEM_LIBRARY } else { &self.options.library };
        let inputs = Inputs {
            objects: &objects,
            archives: &binaries.archives,
            shared: &binaries.shared,
            library: Some(library),
        };
        let mut options = options.clone();
        // The installers of C projects run `strip`, which refuses a file that has no section headers.
        if options.strip == Strip::Symbols
            && !options.kind.is_dynamic()
            && sources.first().is_some_and(|first| first.language == Language::Kl)
        {
            options.strip = Strip::Sections;
        }
        // Unloading KL would leave its heap behind, and its collector's place among the heaps taken.
        if options.kind == OutputKind::Shared && sources.iter().any(|source| source.language == Language::Kl) {
            options.dynamic.set_load_flag("nodelete");
        }
        let linked = klc_elf::link(inputs, &options);
        self.timings.end_phase("link");
        linked.map_err(|errors| self.fail_to_link(&errors, built))
    }

    /// The bytes of one object that holds all these.
    pub(super) fn combine(
        &mut self,
        sources: &[Source],
        built: &[Built],
        binaries: Binaries,
    ) -> Result<Vec<u8>, Failed> {
        let own = self.pack_all(sources, built).into_iter();
        let objects: Vec<_> = own.chain(binaries.objects).collect();
        let inputs = Inputs { objects: &objects, archives: &binaries.archives, shared: &[], library: None };
        let combined = klc_elf::link_partly(inputs, &self.options.link);
        self.timings.end_phase("link");
        combined.map_err(|errors| self.fail_to_link(&errors, built))
    }

    fn fail_to_link(&mut self, errors: &[LinkError], built: &[Built]) -> Failed {
        let units: Vec<&Unit> = built.iter().map(|built| &built.unit).collect();
        let has_start = self.options.library.has_start;
        for error in errors {
            self.diagnostics.push(match error {
                LinkError::Undefined { name, .. } if name == "main" || (name == "_start" && has_start) => {
                    Diagnostic::error(Span::NONE, "undefined symbol `main`: the program has no `main` function")
                        .help("define one, or use `-c` to compile a part of a program")
                }
                LinkError::Undefined { name, .. } => {
                    let error = explain(error, &units, self.sources, self.options.system.is_some());
                    super::assembly::place_undefined(error, name, &self.assembly_uses, self.sources)
                }
                _ => explain(error, &units, self.sources, self.options.system.is_some()),
            });
        }
        Failed
    }
}

impl klc_elf::Library for LibraryParts {
    fn find(&self, name: &str) -> Option<MemberId> {
        let is_offered = match name {
            "_start" => self.has_start,
            "memcpy" | "memmove" | "memset" => true,
            _ => self.has_functions || name.starts_with("__"),
        };
        if is_offered { klc_elf::Library::find(&LIBRARY, name) } else { None }
    }

    fn member(&self, member: MemberId, with_frames: bool) -> Object<'_> {
        klc_elf::Library::member(&LIBRARY, member, with_frames)
    }
}

/// Refuses parts that would link, but not into the program that was meant. There is a unit for each source.
pub fn check_parts(sources: &[Source], units: &[&Unit], binaries: &Binaries) -> Result<(), Diagnostic> {
    check_one_runtime(units.iter().copied(), binaries)?;
    check_one_start(&sources.iter().copied().zip(units.iter().copied()).collect::<Vec<_>>(), binaries)
}

/// KL that declares nothing `extern` or `export` is a whole program, and would never call another part's `main`.
fn check_one_start(parts: &[(Source, &Unit)], binaries: &Binaries) -> Result<(), Diagnostic> {
    let has =
        |unit: &Unit, name: &str| unit.symbols.iter().any(|it| &*it.name == name && it.linkage == Linkage::Global);
    if parts.len() + binaries.objects.len() < 2 {
        return Ok(());
    }
    let mut programs = parts.iter().filter(|(source, unit)| source.language == Language::Kl && has(unit, "_start"));
    let Some(program) = programs.next().map(|part| &part.0.file.name) else { return Ok(()) };
    let clash = |other: &str| Diagnostic::error(Span::NONE, format!("`{program}` and `{other}` each start a program"));
    if let Some((other, _)) = programs.next() {
        return Err(clash(&other.file.name).help("name only the root file of a KL program: its imports find the rest"));
    }
    let defines_main = |object: &&Object| {
        let is_shared_main = |symbol: &&klc_elf::Symbol| symbol.name == "main" && symbol.binding == Binding::Global;
        object.symbols.iter().filter(is_shared_main).any(|symbol| symbol.definition != Definition::Undefined)
    };
    let in_source = parts.iter().find(|part| has(part.1, "main")).map(|part| &*part.0.file.name);
    match in_source.or_else(|| binaries.objects.iter().find(defines_main).map(|object| &*object.name)) {
        Some(other) => Err(clash(other).help("for C to call KL, give the KL `export` functions and no statements")),
        None => Ok(()),
    }
}

/// Saved KL may carry its own copy of the runtime's heap or buffers, which other KL would not share.
fn check_one_runtime<'u>(units: impl Iterator<Item = &'u Unit>, binaries: &Binaries) -> Result<(), Diagnostic> {
    let is_runtime = |name: &str| name.starts_with("__klc_") || name.starts_with("_ZN3klc");
    // For each part that has to do with the runtime: whether it defines an entry point.
    let of_unit = |unit: &Unit| {
        let is_shared = |id: SymbolId| unit.symbols[id].linkage != Linkage::Local && is_runtime(&unit.symbols[id].name);
        unit.symbols.indices().any(|id| !id.is_runtime() && is_shared(id)).then(|| unit.definitions().any(is_shared))
    };
    let of_object = |object: &Object| {
        let shared =
            object.symbols.iter().filter(|symbol| symbol.binding != Binding::Local && is_runtime(&symbol.name));
        shared.map(|symbol| symbol.definition != Definition::Undefined).max()
    };
    let parts: Vec<bool> = units.filter_map(of_unit).chain(binaries.objects.iter().filter_map(of_object)).collect();
    if parts.len() > 1 && parts.contains(&true) {
        let error = Diagnostic::error(Span::NONE, "cannot link KL that was compiled separately with other KL");
        return Err(error.help("compile all of a program's KL in one command, joined by `import`"));
    }
    Ok(())
}

/// `units` are those of the first objects that were linked.
fn explain(error: &LinkError, units: &[&Unit], sources: &Sources, is_system: bool) -> Diagnostic {
    let span = |place: &Place| match (place.origin, place.symbol) {
        (Origin::Object(number), Some(symbol)) if number < units.len() => {
            word_at(sources, units[number].symbols[symbol.index()].pos)
        }
        _ => Span::NONE,
    };
    // One object may hold many files' code, so a place in the source is the better description.
    let describe = |place: &Place| match (sources.location(span(place).start), &place.within) {
        (Some(_), Some(within)) if !within.is_empty() => format!("`{within}`"),
        (Some(location), _) => location.file.to_owned(),
        (None, _) => place.to_string(),
    };
    match error {
        LinkError::Undefined { name, wanted_by } if !wanted_by.is_empty() => {
            let first = wanted_by.iter().map(span).find(|&span| span != Span::NONE).unwrap_or(Span::NONE);
            let mut users: Vec<String> = wanted_by.iter().take(SHOWN_USES).map(describe).collect();
            users.extend((wanted_by.len() > SHOWN_USES).then(|| format!("{} more", wanted_by.len() - SHOWN_USES)));
            let defined = units.iter().flat_map(|unit| unit.definitions().map(|id| &*unit.symbols[id].name));
            let error = Diagnostic::error(first, format!("undefined symbol `{name}`, wanted by {}", users.join(", ")));
            let note = match is_system {
                true => "no input defines it, and nor does the C library: a library that does needs its `-l`",
                false => "no input defines it, and nor does the built-in library",
            };
            error.note(note).suggest(name, defined)
        }
        LinkError::Duplicate { name, first, second } => {
            let file =
                |place: &Place| sources.location(span(place).start).map_or(place.file.clone(), |at| at.file.to_owned());
            let error = Diagnostic::error(
                span(second),
                format!("`{name}` is defined twice: in {} and in {}", file(first), file(second)),
            );
            if span(first) == Span::NONE { error } else { error.related(span(first), "the first definition is here") }
        }
        _ => Diagnostic::error(Span::NONE, error.to_string()),
    }
}

/// The name that starts at `pos`.
pub fn word_at(sources: &Sources, pos: Pos) -> Span {
    sources.file_of(pos).map_or(Span::NONE, |file| {
        let is_in_name = |byte: &&u8| byte.is_ascii_alphanumeric() || !byte.is_ascii() || b"_@$".contains(byte);
        Span::new(pos, file.text().iter().skip(file.offset(pos)).take_while(is_in_name).count() as u32)
    })
}
