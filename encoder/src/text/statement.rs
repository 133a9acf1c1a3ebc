//! The loop over statements, and the reporting of their errors.

use super::Reader;
use super::cursor::{self, Cursor, Lower};
use super::message::{Fault, Result, fail, fault, quoted};
use super::symbol::Definition;

/// Past this many, the text is not assembly at all.
const MAX_ERRORS: usize = 100;
const MAX_WARNINGS: usize = 1000;
const MAX_DEPTH: u32 = 100;

/// Where a text came from.
#[derive(Clone, Copy)]
pub enum Origin {
    /// It is part of a file, and starts at this position.
    File(u32),
    /// Substitution made it, for the statement at this position.
    Expansion(u32),
}

impl Origin {
    /// The origin of the text that starts `offset` bytes in.
    #[inline]
    pub fn plus(self, offset: usize) -> Origin {
        match self {
            Origin::File(start) => Origin::File(start + offset as u32),
            expansion => expansion,
        }
    }

    #[inline]
    fn position(self) -> u32 {
        let (Origin::File(position) | Origin::Expansion(position)) = self;
        position
    }
}

/// Why no more statements are read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stop {
    ExitMacro,
    End,
}

impl Reader<'_> {
    pub(super) fn read(&mut self, text: &[u8], origin: Origin) {
        let mut cursor = Cursor::new(text);
        while cursor.at < text.len() && self.stop.is_none() {
            let start = cursor.start();
            self.position = origin.plus(start).position();
            if let Err(error) = self.statement(&mut cursor, origin) {
                self.report_in_statement(error, Cursor { text, at: start }, origin);
                cursor.rest();
                // What follows a `;` here is more likely a comment of another syntax than a statement.
                if matches!(origin, Origin::File(_)) {
                    cursor.skip_line();
                }
                cursor.next_statement();
            }
        }
    }

    /// Reads a macro's expansion, a repetition or an included file.
    pub(super) fn read_nested(&mut self, text: &[u8], origin: Origin) -> Result {
        if self.depth == MAX_DEPTH {
            self.stop = Some(Stop::End);
            return fail(format!("macros, repetitions and included files nest at most {MAX_DEPTH} deep"));
        }
        self.spend(text.len() as u64 + 1)?;
        let position = self.position;
        self.depth += 1;
        self.read(text, origin);
        self.depth -= 1;
        self.position = position;
        Ok(())
    }

    /// Draws on the budget.
    pub(super) fn spend(&mut self, bytes: u64) -> Result {
        let Some(left) = self.budget.checked_sub(bytes) else {
            self.stop = Some(Stop::End);
            return fail(format!("macros, repetitions and fills may make at most {} bytes", self.options.budget));
        };
        self.budget = left;
        Ok(())
    }

    /// Reads a label, or else a statement and what ends it.
    fn statement(&mut self, cursor: &mut Cursor, origin: Origin) -> Result {
        if cursor.is_at_end() || cursor.ahead(0) == b'/' && cursor.ahead(1) != b'*' {
            cursor.next_statement();
            return Ok(());
        }
        let start = cursor.at;
        let word = if cursor.ahead(0) == b'"' && self.is_assembling() { cursor.name()? } else { cursor.word() };
        if !word.is_empty() && cursor.take(b':') {
            return if self.is_assembling() { self.label(word) } else { Ok(()) };
        }
        let lower = Lower::new(word);
        if !self.is_assembling() {
            self.skip_statement(lower.get(), cursor)?;
        } else if !word.is_empty() && cursor.peek() == b'=' {
            cursor.at += 1;
            cursor.take(b'=');
            self.assign(word, cursor)?;
        } else if let Some(definition) = self.macros.find(word) {
            self.expand(&definition, cursor)?;
        } else if word.starts_with(b".") {
            let unknown = || fault(format!("the directive {} is not supported", quoted(word)));
            let end = start + word.len();
            self.directive(lower.get(), cursor, origin).unwrap_or_else(|| Err(unknown().at(start..end)))?;
        } else {
            self.instruction(word, cursor, start)?;
        }
        if !cursor.is_at_end() {
            return Err(cursor.expected("the end of the statement"));
        }
        cursor.next_statement();
        Ok(())
    }

    fn label(&mut self, name: &[u8]) -> Result {
        let place = self.sections.place();
        if name[0].is_ascii_digit() {
            self.symbols.define_numbered(cursor::number(name)? as u64, place);
            return Ok(());
        }
        self.symbols.define(name, Definition::Label(place)).map(drop)
    }

    #[cold]
    fn report_in_statement(&mut self, mut error: Fault, mut statement: Cursor, origin: Origin) {
        let start = statement.at;
        if statement.text[..start].trim_ascii_end().ends_with(b";") && !statement.text[..start].ends_with(b"\n") {
            let line = statement.text[..start].rsplit(|&byte| byte == b'\n').next().unwrap_or_default();
            if line.contains(&b';') {
                error = error.note("`;` starts another statement; a comment starts with `#`");
            }
        }
        let text = statement.rest();
        let span = match origin {
            Origin::File(first) => {
                let within = error.within().unwrap_or(start..start + text.len());
                first + within.start as u32..first + within.end as u32
            }
            Origin::Expansion(position) => {
                error = error.note(format!("this expands to {}", quoted(text)));
                position..position
            }
        };
        self.add_message(error, span);
    }

    /// Reports a fault of the whole statement at `position`.
    #[cold]
    pub(super) fn report(&mut self, fault: Fault, position: u32) {
        self.add_message(fault, position..position);
    }

    pub(super) fn warn(&mut self, fault: Fault) {
        self.report(fault.into_warning(), self.position);
    }

    fn add_message(&mut self, fault: Fault, span: std::ops::Range<u32>) {
        let message = fault.into_message(span);
        self.errors += usize::from(message.is_error);
        if self.errors >= MAX_ERRORS {
            self.stop = Some(Stop::End);
        }
        // A repetition makes the same mistake each time round.
        let has_room = if message.is_error { self.errors <= MAX_ERRORS } else { self.messages.len() < MAX_WARNINGS };
        if has_room && !self.messages.contains(&message) {
            self.messages.push(message);
        }
    }

    pub(super) fn check_all_is_closed(&mut self) {
        if self.errors > 0 {
            return;
        }
        if let Some(open) = self.conditionals.last().filter(|_| self.stop.is_none()) {
            self.report(fault("this condition has no `.endif`"), open.position);
        }
        if let Some(position) = self.frames.unclosed() {
            self.report(fault("`.cfi_startproc` has no `.cfi_endproc`"), position);
        }
        for (position, number) in self.symbols.missing_numbered() {
            self.report(
                fault(format!("`{number}f` means the label `{number}:` after it, and there is none")),
                position,
            );
        }
    }
}
