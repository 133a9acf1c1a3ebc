//! `--system`, and the options whose meaning depends on it.

use std::path::PathBuf;

use klc_elf::OutputKind;

use super::{Parser, Query};
use crate::c::dialect::Refusal;
use crate::driver::system::{LinkMode, Machine};

/// They may come in any order, so nothing is decided until all have been read.
#[derive(Debug, Default)]
pub struct Wishes {
    system: bool,
    shared: bool,
    no_pie: bool,
    static_link: bool,
    /// `-fPIC` or one of its family has been given.
    pub has_code_model: bool,
    /// `-m elf_x86_64`, which only a caller that takes klc for `ld` passes without `-Wl,`.
    pub is_called_as_linker: bool,
    /// The value of an `--unresolved-symbols` that lets the program's own names stay undefined.
    pub ignored_symbols: Option<String>,
    /// `-rpath-link`
    pub dependency_directories: Vec<PathBuf>,
    mode: LinkMode,
    /// `--push-state`
    saved_modes: Vec<LinkMode>,
}

impl Parser {
    /// Obeys an option of `cc`, and tells whether it was one of these.
    pub(super) fn system_flag(&mut self, word: &str) -> bool {
        let wishes = &mut self.wishes;
        match word {
            "--system" => wishes.system = true,
            "-shared" | "--shared" => wishes.shared = true,
            "-pie" | "-no-pie" => wishes.no_pie = word == "-no-pie",
            "-static" | "--static" | "-static-pie" => wishes.static_link = true,
            "-rdynamic" | "-export-dynamic" => self.cc.options.link.dynamic.exports_everything = true,
            _ => return false,
        }
        true
    }

    /// The same for one of the linker's, without its dashes.
    pub(super) fn system_linker_flag(&mut self, name: &str) -> bool {
        let Wishes { shared, no_pie, mode, saved_modes, .. } = &mut self.wishes;
        let before = *mode;
        match name {
            "shared" | "Bshareable" => *shared = true,
            "pie" | "pic-executable" | "no-pie" => *no_pie = name == "no-pie",
            "whole-archive" | "no-whole-archive" => mode.set(LinkMode::WHOLE, name == "whole-archive"),
            "as-needed" | "no-as-needed" => mode.set(LinkMode::ALWAYS_NEEDED, name == "no-as-needed"),
            "Bstatic" | "static" | "dn" | "non_shared" => *mode |= LinkMode::STATIC,
            "Bdynamic" | "dy" | "call_shared" => *mode -= LinkMode::STATIC,
            "push-state" => saved_modes.push(*mode),
            "pop-state" => *mode = saved_modes.pop().unwrap_or_default(),
            _ => return false,
        }
        if *mode != before {
            self.own.push(format!("--link-mode={}", mode.bits()).into());
        }
        true
    }

    /// Settles what kind of output the command line asks for.
    pub(super) fn grant_wishes(&mut self) -> Result<(), String> {
        let (wishes, options) = (&self.wishes, &mut self.cc.options);
        if !wishes.system {
            if let Some(value) = &wishes.ignored_symbols {
                let why = "only with `--system` is there a dynamic loader to leave them to";
                return Err(Refusal::Unsupported(why).message(&format!("-unresolved-symbols={value}")));
            }
            let needs_system =
                Refusal::Unsupported("add `--system` to link shared libraries against the machine's C library");
            return if wishes.shared { Err(needs_system.message("-shared")) } else { Ok(()) };
        }
        if wishes.static_link && !wishes.shared {
            let why = "`--system` links dynamically, and without it every executable is static";
            return Err(Refusal::Unsupported(why).message("-static"));
        }
        let machine = Machine {
            root: self.cc.root.take().unwrap_or("/".into()),
            dependency_directories: wishes.dependency_directories.clone(),
            ..Machine::default()
        };
        options.preprocessor.is_for_system = true;
        if options.preprocessor.has_built_in_headers {
            options.preprocessor.machine_directories = machine.header_directories();
        }
        options.system = Some(machine);
        // The C library unwinds the stack to cancel a thread.
        options.unwind_tables = true;
        options.link.kind = match (wishes.shared, wishes.no_pie) {
            (true, _) => OutputKind::Shared,
            (_, true) => OutputKind::Dynamic,
            _ => OutputKind::Pie,
        };
        if options.link.dynamic.run_paths.is_empty() {
            options.link.dynamic.run_paths.extend(std::env::var("LD_RUN_PATH").ok().filter(|path| !path.is_empty()));
        }
        if !wishes.has_code_model {
            (options.dialect.pic_level, options.dialect.is_pie) = (2, !wishes.shared);
        }
        let is_question = |word: &std::ffi::OsString| word == "-v" || word == "-V" || word == "--help";
        if wishes.is_called_as_linker && self.own.len() == 2 && is_question(&self.own[1]) {
            self.cc.query = Some(Query::LinkerVersion);
        }
        Ok(())
    }
}
