//! Runs the assembler on text that comes from a program, and puts what it says in terms of that program.

use klc_elf::{Group, Object, Section, SectionKind, Symbol};
use klc_encoder::text::{self, Host, Message, NoFiles, Syntax, Text};

use super::Dialect;
use crate::diagnostic::Diagnostic;
use crate::source::Span;

pub struct Assembled {
    /// `None` after an error. Its first section is `.text`, where the text starts.
    pub object: Option<Object<'static>>,
    pub diagnostics: Vec<Diagnostic>,
}

/// `span_at` gives the place in the program for an offset in the text.
pub fn assemble(source: &str, dialect: Dialect, span_at: impl Fn(usize) -> Span) -> Assembled {
    let syntax = if dialect == Dialect::Att { Syntax::Att } else { Syntax::Intel };
    let text = Text { bytes: source.as_bytes(), start: 0 };
    let assembled = text::assemble(text, &text::Options { syntax, ..text::Options::default() }, &BinaryFiles);
    let mut diagnostics = Vec::new();
    for message in assembled.messages {
        let span = span_at(message.span.start as usize);
        diagnostics.push(diagnostic(message, source, span));
    }
    let object = match assembled.object.map(linkable) {
        Some(Ok(object)) => Some(object),
        Some(Err(error)) => {
            diagnostics.push(Diagnostic::error(span_at(0), error.to_string()));
            None
        }
        None => None,
    };
    Assembled { object, diagnostics }
}

fn diagnostic(message: Message, source: &str, span: Span) -> Diagnostic {
    let new = if message.is_error { Diagnostic::error } else { Diagnostic::warning };
    let mut diagnostic = new(span, message.text);
    // The program shows only the template, so the line is shown as the assembler saw it.
    if let Some(before) = source.get(..message.span.start as usize) {
        let start = before.rfind('\n').map_or(0, |newline| newline + 1);
        let line = source[start..].lines().next().unwrap_or_default().trim().replace(char::is_control, " ");
        diagnostic = diagnostic.note(format!("the assembler was given `{line}`"));
    }
    for note in message.notes {
        diagnostic = diagnostic.note(note);
    }
    if let Some(word) = message.unknown_mnemonic {
        diagnostic = diagnostic.suggest(&word, text::mnemonics());
    }
    if let Some(help) = message.help {
        diagnostic = diagnostic.help(help);
    }
    diagnostic
}

fn linkable(mut object: text::Object) -> Result<Object<'static>, klc_elf::ReadError> {
    // Most statements are a few bytes and nothing else.
    if let [only] = &mut object.sections.raw[..]
        && only.relocations.is_empty()
        && object.symbols.is_empty()
    {
        let text = Section::new(SectionKind::Text, only.header.align.max(1) as u32, std::mem::take(&mut only.bytes));
        return Ok(Object { sections: [text].into_iter().collect(), ..Object::default() });
    }
    let bytes = object.to_elf();
    let read = klc_elf::read_object("inline assembly", &bytes)?;
    let section = |section: Section| Section {
        name: section.name.map(|name| name.into_owned().into()),
        keep: section.keep,
        size: section.size,
        relocations: section.relocations,
        ..Section::new(section.kind, section.align, section.bytes.into_owned())
    };
    let symbol = |symbol: Symbol| Symbol {
        visibility: symbol.visibility,
        ..Symbol::new(symbol.name.into_owned(), symbol.binding, symbol.definition)
    };
    let group = |group: Group| Group { signature: group.signature.into_owned().into(), sections: group.sections };
    Ok(Object {
        sections: read.sections.into_iter().map(section).collect(),
        symbols: read.symbols.into_iter().map(symbol).collect(),
        groups: read.groups.into_iter().map(group).collect(),
        ..Object::default()
    })
}

/// Programs use `.incbin` to embed files, which are found from the current directory.
struct BinaryFiles;

impl Host for BinaryFiles {
    fn include(&self, name: &[u8], position: u32) -> Result<Text<'_>, String> {
        NoFiles.include(name, position)
    }

    fn include_bytes(&self, name: &[u8], _: u32) -> Result<Vec<u8>, String> {
        let path = crate::host::path_of(name);
        crate::host::Disk::default().read(&path).map_err(|error| format!("cannot read `{}`: {error}", path.display()))
    }

    fn locate(&self, position: u32) -> (&str, u32) {
        NoFiles.locate(position)
    }
}
