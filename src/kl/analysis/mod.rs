//! The front end as an editor uses it: errors, what each name stands for, and what could be typed next.
//!
//! Nothing is kept from one question to the next. The front end is fast enough to read the whole program again, so no
//! answer can be stale. It checks function by function, so a question about one place checks only the code around it.
//!
//! Errors come from the parser and the checker just as a build runs them. For all else the files are parsed as drafts,
//! and the checker takes [notes](super::program::Notes).

mod builtins;
mod completion;
mod declarations;
mod description;
mod occurrences;
mod summary;
pub mod words;

use std::path::PathBuf;

pub use self::completion::Completions;
pub use self::description::{Description, Kind};
pub use self::occurrences::{Occurrence, Survey};
pub use self::summary::{Entry, Start, Summary, entries, summary};
use super::program::{Function, FunctionId, Mention, ModuleId, Notes, Program, StandIns};
pub use super::program::{STD_MODULES, module_files};
use super::tree::Tree;
use super::types::Ty;
use super::{Goal, check, lower};
use crate::diagnostic::Diagnostic;
use crate::source::{LibrarySources, Pos, SourceFile, Sources, Span};

/// The program that a question is about.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub sources: &'a Sources,
    pub library: LibrarySources,
    /// What `klc` would be given, or a module of the library.
    pub root: &'a SourceFile,
    /// `-I`
    pub directories: &'a [PathBuf],
}

impl<'a> Subject<'a> {
    /// What `klc check` reports, and the same for `test` blocks.
    pub fn diagnostics(self) -> Vec<Diagnostic> {
        let mut program = self.load(None);
        check_everything(&mut program);
        program.take_diagnostics()
    }

    /// What the name at `pos` stands for, and where that name is.
    pub fn describe(self, pos: Pos) -> Option<(Span, Description)> {
        let (mut analysis, mentions) = self.mentions_at(pos)?;
        let mention = *mentions.iter().find(|mention| mention.ty != Ty::ERROR).unwrap_or(mentions.first()?);
        Some((mention.ident.span, analysis.describe(mention)))
    }

    /// The same for every meaning that the name has. In a generic function, each instance may give it another.
    pub fn occurrences_at(self, pos: Pos) -> Vec<Occurrence> {
        let Some((analysis, mentions)) = self.mentions_at(pos) else { return Vec::new() };
        analysis.occurrences(&mentions)
    }

    /// The names in the file that holds `pos`.
    pub fn occurrences_in_file(self, pos: Pos) -> Vec<Occurrence> {
        let mut analysis = Analysis::new(self, Pos::NONE);
        let Some(module) = analysis.module_at(pos) else { return Vec::new() };
        analysis.program.check_items(module);
        analysis.check_functions(|function| function.module == module);
        let mentions = analysis.mentions_in(&[module]);
        analysis.occurrences(&mentions)
    }

    /// Every name in the program's own files.
    pub fn survey(self) -> Survey {
        let mut analysis = Analysis::new(self, Pos::NONE);
        let modules: Vec<ModuleId> = analysis.program.modules.indices().collect();
        let own: Vec<ModuleId> = modules.into_iter().filter(|&module| !analysis.program.is_library(module)).collect();
        check_everything(&mut analysis.program);
        let errors = analysis.program.take_diagnostics().into_iter().filter(Diagnostic::is_error).collect();
        analysis.check_functions(|function| own.binary_search(&function.module).is_ok());
        let mentions = analysis.mentions_in(&own);
        Survey {
            files: own.iter().map(|&module| analysis.program.modules[module].file.pos(0)).collect(),
            occurrences: analysis.occurrences(&mentions),
            implementations: analysis.implementations(),
            errors,
        }
    }

    /// What could stand in place of the name at `cursor`, of which `typed` has been typed. No item may have that name.
    pub fn completions(self, cursor: Pos, typed: &str, site: &words::Site) -> Completions {
        let mut analysis = Analysis::new(self, cursor);
        let Some(module) = analysis.check_around(cursor) else { return Completions::default() };
        let mut candidates = analysis.candidates(module, site);
        if candidates.is_empty() && analysis.is_in_generic_code {
            check_everything(&mut analysis.program);
            candidates = analysis.candidates(module, site);
        }
        analysis.completions(candidates, typed)
    }

    fn mentions_at(self, pos: Pos) -> Option<(Analysis<'a>, Vec<Mention>)> {
        let mut analysis = Analysis::new(self, Pos::NONE);
        let module = analysis.check_around(pos)?;
        let mut mentions = analysis.mentions_at(module, pos);
        // Without a bound, only its instances tell what a type parameter can do.
        if analysis.is_in_generic_code && mentions.iter().all(|mention| mention.ty == Ty::ERROR) {
            check_everything(&mut analysis.program);
            mentions = analysis.mentions_at(module, pos);
        }
        Some((analysis, mentions))
    }

    fn load(self, notes: Option<Notes>) -> Program<'a> {
        let mut program = Program::new(self.sources, self.library);
        (program.search_directories, program.notes) = (self.directories, notes.map(Box::new));
        if self.root.is_library {
            program.library_module(self.root.name.trim_start_matches("kl/").trim_end_matches(".kl"));
        } else {
            program.load_program(self.root);
        }
        program
    }
}

fn check_everything(program: &mut Program) {
    super::check_declarations(program);
    if let Some(main) = lower::find_main(program) {
        check::start(program, main, &mut Tree::default());
    }
    super::check_the_rest(program, &Goal::Tests { filter: String::new() });
}

/// A program that is being checked with notes.
struct Analysis<'a> {
    program: Program<'a>,
    library: LibrarySources,
    /// One of the program's own generic functions has been checked.
    is_in_generic_code: bool,
}

impl<'a> Analysis<'a> {
    fn new(subject: Subject<'a>, cursor: Pos) -> Analysis<'a> {
        let program = subject.load(Some(Notes { cursor, ..Notes::default() }));
        Analysis { program, library: subject.library, is_in_generic_code: false }
    }

    fn notes(&self) -> &Notes {
        self.program.notes.as_ref().expect("an analysis takes notes")
    }

    fn module_at(&self, pos: Pos) -> Option<ModuleId> {
        let file = self.program.sources.file_of(pos)?;
        self.program.modules.position(|module| std::ptr::eq(module.file, file))
    }

    /// Checks the code that holds `pos`, and gives its module.
    fn check_around(&mut self, pos: Pos) -> Option<ModuleId> {
        let module = self.module_at(pos)?;
        self.program.check_items(module);
        self.check_functions(|function| touches(function.item.span, pos));
        Some(module)
    }

    /// Checks a generic function with its type parameters as they are written.
    fn check_functions(&mut self, is_wanted: impl Fn(&Function) -> bool) {
        let (program, mut tree) = (&mut self.program, Tree::default());
        // Checking a function may declare more.
        let mut next = FunctionId::new(0);
        while let Some(function) = program.functions.get(next) {
            if is_wanted(function) {
                let (span, module) = (function.item.ident.span, function.module);
                let stand_ins = program.stand_ins(next, StandIns::Named);
                self.is_in_generic_code |= !stand_ins.is_empty() && !program.is_library(module);
                if let Some(instance) = program.instantiate(next, &stand_ins, span)
                    && !program.instances[instance].is_checked
                {
                    check::function(program, instance, &mut tree);
                }
            }
            next += 1;
        }
    }

    /// A name that stands for both a variable and a field, as in `Point { x }`, gives the variable first.
    fn mentions_at(&mut self, module: ModuleId, pos: Pos) -> Vec<Mention> {
        let mut mentions = self.mentions_in(&[module]);
        mentions.retain(|mention| touches(mention.ident.span, pos));
        mentions.sort_by_key(Mention::is_field);
        mentions
    }

    fn text(&self, span: Span) -> &'a str {
        str::from_utf8(self.program.sources.text(span)).unwrap_or_default()
    }
}

/// A cursor stands between characters, so it is at a name when it is just after it too.
fn touches(span: Span, pos: Pos) -> bool {
    span.start <= pos && pos <= span.end
}
