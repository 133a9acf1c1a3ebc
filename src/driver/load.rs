//! The first phase: makes source files, objects and archives of the inputs' bytes.

use klc_elf::{Archive, Binding, Definition, Object, OutputKind, SharedLibrary};
use klc_encoder::text;
use rustc_hash::FxHashSet;

use super::front::Source;
use super::system::{dependencies, inputs};
use super::{Build, Failed, Input, InputKind, Language, Scope};
use crate::diagnostic::Diagnostic;
use crate::host;
use crate::ir::Detail;
use crate::parallel;
use crate::source::Span;

impl<'a> Build<'a> {
    /// The sources that have a front end, and the other inputs, with an object in place of each assembly file.
    pub(super) fn load(&mut self, inputs: Vec<Input>) -> Result<(Vec<Source<'a>>, Vec<Input>), Failed> {
        let (mut sources, mut binaries, mut result) = (Vec::new(), Vec::new(), Ok(()));
        for input in inputs {
            if !matches!(input.kind, InputKind::Source(_)) {
                binaries.push(input);
                continue;
            }
            match self.load_source(input) {
                Ok(source) if source.language.is_assembly() => match self.assemble(source, Scope::Program) {
                    Ok(bytes) => {
                        binaries.push(Input { name: source.file.name.clone(), kind: InputKind::Object, bytes })
                    }
                    Err(failed) => result = Err(failed),
                },
                Ok(source) => sources.push(source),
                Err(failed) => result = Err(failed),
            }
        }
        self.has_all_definitions = binaries.is_empty();
        if self.options.tests.is_some()
            && result.is_ok()
            && !sources.iter().any(|source| source.language == Language::Kl)
        {
            return Err(self.fail(Diagnostic::error(Span::NONE, "only KL has `test` blocks, and no input is KL")));
        }
        result.map(|()| (sources, binaries))
    }

    /// Adds a source file to [`Self::sources`].
    pub(super) fn load_source(&mut self, input: Input) -> Result<Source<'a>, Failed> {
        let InputKind::Source(language) = input.kind else {
            let message = format!("`{}` is compiled already, so it can only be linked", input.name);
            return Err(self.fail(Diagnostic::error(Span::NONE, message)));
        };
        match self.sources.add(input.name.clone(), input.bytes, false) {
            Ok(file) => Ok(Source { file, language }),
            Err(why) => Err(self.fail(Diagnostic::error(Span::NONE, format!("cannot read `{}`: {why}", input.name)))),
        }
    }

    /// Refuses an input that has no quads.
    pub(super) fn load_only_sources(&mut self, inputs: Vec<Input>) -> Result<Vec<Source<'a>>, Failed> {
        let sources = inputs.into_iter().map(|input| self.load_source(input)).collect::<Result<Vec<_>, _>>()?;
        if let Some(assembly) = sources.iter().find(|source| source.language.is_assembly()) {
            let message = format!("`{}` is assembly, so it has no quads", assembly.file.name);
            return Err(self.fail(Diagnostic::error(Span::NONE, message)));
        }
        Ok(sources)
    }

    /// The bytes of an object file.
    pub(super) fn assemble(&mut self, source: Source, scope: Scope) -> Result<Vec<u8>, Failed> {
        let bytes = self.assemble_in_detail(source, scope, Detail::Code)?.to_elf();
        self.timings.end_phase("assemble");
        Ok(bytes)
    }

    pub(super) fn assemble_in_detail(
        &mut self,
        source: Source,
        scope: Scope,
        detail: Detail,
    ) -> Result<text::Object, Failed> {
        let front_ends = self.front_ends(scope, detail);
        let (object, compiled) = parallel::with_large_stack(|| front_ends.assemble(source));
        self.accept(vec![compiled])?;
        let object = object.ok_or(Failed)?;
        self.assembly_uses.extend(super::assembly::undefined_names(&object));
        Ok(object)
    }

    pub(super) fn read_binaries<'b>(&mut self, inputs: &'b [Input]) -> Result<Binaries<'b>, Failed> {
        let mut binaries = Binaries::default();
        inputs.iter().try_for_each(|input| binaries.add(input)).map_err(|error| self.fail(error))?;
        Ok(binaries)
    }

    /// The same for a program or a shared library, which under `--system` gets the machine's C library too.
    pub(super) fn read_all_binaries<'b>(&mut self, inputs: &'b [Input]) -> Result<Binaries<'b>, Failed> {
        let mut binaries = self.read_binaries(inputs)?;
        let Some(machine) = &self.options.system else { return Ok(binaries) };
        let (objects, archives) = (binaries.objects.len(), binaries.archives.len());
        // They are few and small, and a process makes one build.
        let standard = inputs::standard(machine, self.options).map_err(|error| self.fail(error))?.leak();
        standard.iter().try_for_each(|input| binaries.add(input)).map_err(|error| self.fail(error))?;
        // gcc's objects may want its unwinder, or a helper that klc's own code has no use for.
        if objects + archives > 0
            && self.options.library.has_functions
            && let Some(mut library) = inputs::support_library(machine)
        {
            library.archives_before = binaries.archives.len();
            binaries.shared.push(library);
        }
        if self.options.link.kind != OutputKind::Shared {
            dependencies::open(&mut binaries.shared, machine, &self.options.link.dynamic);
        }
        binaries.start = binaries.objects.split_off(objects);
        binaries.standard_archives = binaries.archives.len() - archives;
        if self.options.link.kind == OutputKind::Shared && self.options.library.has_start {
            binaries.start.push(inputs::finisher());
        }
        self.timings.end_phase("read the C library");
        Ok(binaries)
    }
}

#[derive(Default)]
pub struct Binaries<'a> {
    pub objects: Vec<Object<'a>>,
    pub archives: Vec<Archive<'a>>,
    pub shared: Vec<SharedLibrary<'a>>,
    /// The objects that begin and end a dynamic program.
    pub start: Vec<Object<'a>>,
    /// How many of the archives, the last ones, are the machine's C library's. They name nothing of the program's.
    standard_archives: usize,
}

impl<'a> Binaries<'a> {
    fn add(&mut self, input: &'a Input) -> Result<(), Diagnostic> {
        let added = match input.kind {
            InputKind::Shared { is_as_needed, is_searched } => {
                let unreadable = |cause| format!("cannot read `{}`: {}", input.name, host::describe(&cause));
                let bytes = host::map_file(input.name.as_ref())
                    .map_err(|cause| Diagnostic::error(Span::NONE, unreadable(cause)))?;
                klc_elf::read_shared_library(&input.name, bytes).map(|mut library| {
                    (library.is_as_needed, library.archives_before) = (is_as_needed, self.archives.len());
                    if is_searched {
                        library.found_by_search();
                    }
                    self.shared.push(library);
                })
            }
            // The machine has an empty `libpthread.a`, for the sake of old makefiles.
            InputKind::Archive if input.bytes == b"!<arch>\n" => Ok(()),
            InputKind::Archive => {
                klc_elf::read_archive(&input.name, &input.bytes).map(|archive| self.archives.push(archive))
            }
            InputKind::WholeArchive => klc_elf::read_archive(&input.name, &input.bytes)
                .and_then(|archive| archive.objects())
                .map(|objects| self.objects.extend(objects)),
            _ => klc_elf::read_object(&input.name, &input.bytes).map(|object| self.objects.push(object)),
        };
        added.map_err(|error| Diagnostic::error(Span::NONE, format!("cannot link `{}`: {error}", input.name)))
    }

    /// Whether there are archives whose members, which are not chosen until the link, may name anything.
    pub fn has_archives(&self) -> bool {
        self.archives.len() > self.standard_archives
    }

    /// The names that the objects share with the rest of the program: all of them, or only those that they define.
    pub fn names(&self, defined_only: bool) -> FxHashSet<&str> {
        let symbols = self
            .objects
            .iter()
            .chain(&self.start)
            .flat_map(|object| &object.symbols)
            .filter(|symbol| symbol.binding != Binding::Local);
        symbols
            .filter(|symbol| !defined_only || symbol.definition != Definition::Undefined)
            .map(|symbol| klc_elf::format_1::original_name(&symbol.name).unwrap_or(&symbol.name))
            .collect()
    }
}
