//! How a program starts: `_start`, or C's `main` if there is C beside it.

use super::*;
use crate::ir::Hook;
use crate::kl::program::{Item, Purpose};
use crate::kl::syntax::ast::Body;
use crate::kl::{Goal, Platform, check, names};
use crate::source::Span;

const EXIT_GROUP: u64 = 231;

/// A `main` whose frame is no larger cannot overflow the stack by itself.
const SMALL_FRAME: u64 = 4096;

/// Before any constructor of the program's own.
const START_PRIORITY: u16 = 100;

impl Emitter<'_> {
    /// Defines the program's entry and all that the goal asks for.
    pub fn emit_program(&mut self, program: &mut Program) {
        self.emit_from_entry(program);
        self.define_start_of_statics(program);
    }

    fn emit_from_entry(&mut self, program: &mut Program) {
        let (mut tree, mut family) = (Tree::default(), Family::default());
        self.main = find_main(program);
        let start = self.main.map(|main| check::start(program, main, &mut tree));
        if self.goal == Goal::Check || program.error_count > 0 {
            return;
        }
        // `-fPIC` does not make a library of an object that starts a program.
        if self.platform == Platform::SharedLibrary && self.goal == Goal::Object && self.main.is_some() {
            self.platform = Platform::System;
        }
        let is_guest = self.platform == Platform::SharedLibrary;
        if is_guest && program.is_threaded {
            let error = Diagnostic::error(Span::NONE, "a shared library cannot import `std.thread`");
            return program.report(error.note("the threads of the program that loads it may call it, one at a time"));
        }
        let own = || program.functions.iter().filter(|function| !program.is_library(function.module));
        let is_hosted = program.is_threaded
            || self.platform != Platform::Static
            || own().any(|function| function.syntax.is_foreign)
            || program.globals.iter().any(|global| global.is_extern() && !program.is_library(global.module));
        let exports = own().any(|function| function.syntax.is_foreign && !matches!(function.syntax.body, Body::Extern));
        if is_hosted {
            let function = self.entry_point(program, if is_guest { "__klc_start_guest" } else { "__klc_start_hosted" });
            self.unit.constructors.push(Hook { function, priority: START_PRIORITY });
        }
        self.add_roots(program, matches!(self.goal, Goal::Listing | Goal::Object));
        let filter = if let Goal::Tests { filter } = &self.goal { Some(filter.clone()) } else { None };
        if let Some(main) = self.main.filter(|_| filter.is_none()) {
            self.symbol(program, Work::Function(main));
        }
        self.drain(program);
        if program.error_count > 0
            || start.is_none() && filter.is_none() && (exports || is_guest || self.goal == Goal::Object)
        {
            return;
        }

        // Without a runtime to start or output to flush, the program is `main` and one system call.
        let prints_errors = self.main.is_some_and(|main| program.instances[main].signature.result > Ty::UNIT);
        let is_bare = (self.is_main_alone || start.is_none()) && !prints_errors && !is_hosted && filter.is_none();
        let mut attributes = if is_hosted { Attributes::empty() } else { Attributes::ENTRY | Attributes::NO_RETURN };
        attributes.set(Attributes::LIBRARY, !is_bare);
        let symbol = self.global(if is_hosted { "main" } else { "_start" });
        self.unit.symbols[symbol].pos = start.as_ref().filter(|_| is_bare).map_or(Pos::NONE, |start| start.span.start);
        family.reset(&tree, None);
        let mut lowerer = Lowerer::new(program, self, (&tree, &mut family), symbol, attributes);
        if !is_bare && !is_hosted {
            let stack = lowerer.builder.define(
                Quad::new(Op::EntryStack, Type::Void, Operand::NONE, Operand::NONE, Operand::NONE),
                Type::POINTER,
            );
            lowerer.runtime("__klc_start", &[stack], Type::Void);
        }
        let status = match filter {
            Some(filter) => lowerer.run_tests(&filter),
            None => start.map_or(Operand::ZERO, |start| lowerer.scalar(start.body)),
        };
        lowerer.exit_with(status, is_bare);
        self.drain(program);
    }
}

/// The root file's `main`, or its top-level statements.
pub fn find_main(program: &mut Program) -> Option<InstanceId> {
    let script = program.functions.position(|function| matches!(function.purpose, Purpose::Script));
    let main = match program.modules[Program::ROOT].scope.get(&names::MAIN).map(|declared| declared.item) {
        Some(Item::Function(main)) => main,
        _ => script?,
    };
    let (signature, span) = (program.signature(main), program.functions[main].item.ident.span);
    if !signature.parameters.is_empty() || signature.generic_count > 0 {
        let error = Diagnostic::error(span, "`main` takes no parameters");
        program.report(error.help("for the program's arguments, `import std.os;` and call `os.args()`"));
        return None;
    }
    program.plain_instance(main)
}

impl Lowerer<'_, '_, '_> {
    /// Called when `main` has been lowered. Unless it is all there is, it stays a function that can be seen and named.
    pub(super) fn note_main(&mut self) {
        let calls = self.builder.function.quads.iter().any(|quad| quad.op == Op::Call);
        self.emitter.is_main_alone = !calls && self.frame_size <= SMALL_FRAME;
        self.builder.function.attributes.set(Attributes::NEVER_INLINE, !self.emitter.is_main_alone);
    }

    fn run_tests(&mut self, filter: &str) -> Operand {
        for function in self.program.functions.indices() {
            let title = self.program.functions[function].item.ident.name;
            if matches!(self.program.functions[function].purpose, Purpose::Test)
                && memchr::memmem::find(self.program.names.bytes(title), filter.as_bytes()).is_some()
                && let Some(test) = self.program.plain_instance(function)
            {
                let ([text, length, ..], code) =
                    (self.string(title), self.emitter.symbol(self.program, Work::Adapter(test)));
                self.runtime("__klc_run_test", &[text, length, code.into(), Operand::ZERO], Type::Void);
            }
        }
        self.runtime("__klc_finish_tests", &[], Type::I64)
    }

    fn exit_with(mut self, status: Operand, is_bare: bool) {
        if is_bare {
            self.builder.arg(Type::I64, status);
            let number = self.word(EXIT_GROUP);
            self.builder.unary(Op::Syscall, Type::I64, number);
        } else {
            self.runtime("__klc_exit", &[status], Type::Void);
        }
        self.finish();
    }
}
