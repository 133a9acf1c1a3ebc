//! The macros that exist before the first line is read (C17 6.10.8): those of `predefined.h`, those that follow from
//! the options, and those that are computed at each use.

use std::time::{SystemTime, UNIX_EPOCH};

use super::bytes::is_word_byte;
use super::define::Form;
use super::lexer::Lexer;
use super::token::{Token, TokenKind};
use super::{MAX_NESTING, MacroOption, Preprocessor};
use crate::diagnostic::Diagnostic;
use crate::source::{NotSource, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Builtin {
    File,
    FileName,
    BaseFile,
    Line,
    Counter,
    IncludeLevel,
    Date,
    Time,
    Timestamp,
    Pragma,
    HasInclude,
    HasIncludeNext,
    HasEmbed,
    HasAttribute,
    HasCAttribute,
    HasBuiltinFunction,
    /// A feature that `#pragma GCC target` has turned on.
    Feature,
    /// A name that `#pragma GCC poison` forbids.
    Poisoned,
}

const BUILTINS: [(&str, Builtin); 16] = [
    ("__FILE__", Builtin::File),
    ("__FILE_NAME__", Builtin::FileName),
    ("__BASE_FILE__", Builtin::BaseFile),
    ("__LINE__", Builtin::Line),
    ("__COUNTER__", Builtin::Counter),
    ("__INCLUDE_LEVEL__", Builtin::IncludeLevel),
    ("__DATE__", Builtin::Date),
    ("__TIME__", Builtin::Time),
    ("__TIMESTAMP__", Builtin::Timestamp),
    ("_Pragma", Builtin::Pragma),
    ("__has_include", Builtin::HasInclude),
    ("__has_include_next", Builtin::HasIncludeNext),
    ("__has_embed", Builtin::HasEmbed),
    ("__has_attribute", Builtin::HasAttribute),
    ("__has_c_attribute", Builtin::HasCAttribute),
    ("__has_builtin", Builtin::HasBuiltinFunction),
];

#[derive(Debug, Default)]
pub(super) struct State {
    counter: u64,
    /// The time of translation, once something has asked for it.
    seconds: Option<u64>,
    /// How many built-in macros are reading their operands, one inside another.
    depth: u32,
}

impl Preprocessor<'_> {
    pub(super) fn predefine(&mut self) {
        for (name, builtin) in BUILTINS {
            let name = self.intern(name);
            self.add_macro(name, Span::NONE, Form::Builtin(builtin));
        }
        if let Err(cause) = self.predefine_from_text() {
            self.stop(Diagnostic::error(Span::NONE, format!("cannot read the predefined macros: {cause}")));
        }
    }

    fn predefine_from_text(&mut self) -> Result<(), NotSource> {
        // Only the names are read now, since a unit uses few of these.
        let file = self.sources.library_file("<built-in>", include_bytes!("predefined.h"))?;
        for hash in memchr::memmem::find_iter(file.text(), "\n#define ") {
            let start = hash + "\n#define ".len();
            if self.options.has_target_macros || file.text()[start..].starts_with(b"__STDC") {
                let name = Lexer::of_line(file, file.pos(start)).next(&mut self.spellings);
                self.add_macro(name.name, name.span, Form::Unread);
            }
        }
        let prelude = self.sources.add("<command-line>".to_owned(), self.options_as_directives().into_bytes(), true)?;
        self.enter_text(prelude);
        Ok(())
    }

    fn options_as_directives(&self) -> String {
        let options = self.options;
        let mut text = String::new();
        for (name, value) in options.implied_macros() {
            text += &format!("#define {name} {value}\n");
        }
        if options.has_target_macros {
            for name in options.features.macros() {
                text += &format!("#define {name} 1\n");
            }
        }
        if options.is_assembly {
            text += "#undef __STDC_VERSION__\n#define __ASSEMBLER__ 1\n";
        }
        for option in &options.macros {
            let line = match option {
                MacroOption::Define(definition) => {
                    let (name, body) = definition.split_once('=').unwrap_or((definition, "1"));
                    format!("#define {name} {body}")
                }
                MacroOption::Undefine(name) => format!("#undef {name}"),
            };
            // The blank line keeps a final backslash from joining two options.
            text += line.lines().next().unwrap_or_default();
            text += "\n\n";
        }
        text
    }

    /// Like [`Self::expand`], for a macro that is computed.
    pub(super) fn expand_builtin(&mut self, name: Token, builtin: Builtin) -> bool {
        // A pragma takes effect where it ends up, not while an argument is being prepared.
        if builtin == Builtin::Pragma && (self.expander.depth > 0 || self.lexer.in_directive) {
            return false;
        }
        if builtin == Builtin::Poisoned {
            // A macro that uses the name was defined before it was poisoned, since a later one is refused.
            if !self.is_from_macro(name.span.start) {
                self.refuse_poisoned(name);
            }
            return false;
        }
        if self.builtins.depth == MAX_NESTING {
            let message = format!("built-in macros nest deeper than the limit of {MAX_NESTING} levels");
            self.stop(Diagnostic::error(name.span, message));
            return true;
        }
        self.builtins.depth += 1;
        let text = self.builtin_text(name, builtin);
        self.builtins.depth -= 1;
        match text {
            Ok(text) if text.is_empty() => {}
            Ok(text) => {
                let kind = if text.starts_with('"') { TokenKind::String } else { TokenKind::Number };
                let token = self.make_literal(kind, text.as_bytes(), name.span);
                self.pending.push(token);
                self.inherit_space(name);
            }
            Err(error) => self.report(error),
        }
        true
    }

    /// Reports `token` if `#pragma GCC poison` has forbidden it.
    pub(super) fn refuse_poisoned(&mut self, token: Token) {
        if let Some(id) = self.macro_named(token)
            && self.macros.definitions[id].form == Form::Builtin(Builtin::Poisoned)
        {
            let error =
                Diagnostic::error(token.span, format!("{} is poisoned, and may not be used", self.describe(token)));
            self.report(error.related(self.macros.definitions[id].span, "the pragma is here"));
        }
    }

    /// The spelling of the token that a built-in macro stands for, if any.
    fn builtin_text(&mut self, name: Token, builtin: Builtin) -> Result<String, Diagnostic> {
        Ok(match builtin {
            Builtin::File => quote(&self.options.file_names.apply(self.file.name())),
            Builtin::FileName => quote(self.file.name().rsplit('/').next().unwrap_or_default()),
            Builtin::BaseFile => {
                let root = self.includes.suspended.first().map_or(&self.file, |(root, _)| root);
                quote(&self.options.file_names.apply(&root.source.name))
            }
            Builtin::Line => self.file.line(self.file_pos(name.span.start)).to_string(),
            Builtin::Counter => {
                self.builtins.counter += 1;
                (self.builtins.counter - 1).to_string()
            }
            Builtin::IncludeLevel => self.includes.suspended.len().to_string(),
            Builtin::Date | Builtin::Time | Builtin::Timestamp => {
                let now = || SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_secs();
                let seconds =
                    *self.builtins.seconds.get_or_insert_with(|| self.options.source_date.unwrap_or_else(now));
                quote(&format_time(seconds, builtin))
            }
            Builtin::Feature => "1".to_owned(),
            Builtin::Poisoned => unreachable!("it stands for nothing"),
            Builtin::Pragma => self.pragma_operator(name).map(|()| String::new())?,
            Builtin::HasEmbed => self.has_embed()?.to_string(),
            Builtin::HasInclude | Builtin::HasIncludeNext => {
                self.expect(TokenKind::LeftParen)?;
                let header = self.header_name()?;
                self.expect(TokenKind::RightParen)?;
                u8::from(!matches!(self.find_header(&header, builtin == Builtin::HasIncludeNext), Ok(None))).to_string()
            }
            Builtin::HasAttribute | Builtin::HasCAttribute | Builtin::HasBuiltinFunction => {
                self.has_feature(builtin)?.to_string()
            }
        })
    }

    /// `(` (identifier `::`)? identifier `)`
    fn has_feature(&mut self, builtin: Builtin) -> Result<u32, Diagnostic> {
        self.expect(TokenKind::LeftParen)?;
        let mut text = Vec::new();
        loop {
            let token = self.next_expanded();
            match token.kind {
                TokenKind::Identifier | TokenKind::Colon => text.extend_from_slice(self.spelling(token)),
                TokenKind::RightParen if text.last().is_some_and(|&byte| is_word_byte(byte)) => break,
                _ => return Err(self.expected("a name and `)`", token)),
            }
        }
        let text = String::from_utf8_lossy(&text);
        let bare = |name| str::strip_prefix(name, "__").and_then(|name| name.strip_suffix("__")).unwrap_or(name);
        Ok(match (builtin, text.split_once("::")) {
            (Builtin::HasBuiltinFunction, _) => (self.host.has_builtin)(&text).into(),
            (_, Some((vendor, name))) => (bare(vendor) == "gnu" && (self.host.has_attribute)(bare(name))).into(),
            (Builtin::HasCAttribute, None) => match bare(&text) {
                "deprecated" | "fallthrough" | "maybe_unused" | "nodiscard" | "noreturn" | "_Noreturn" => 202311,
                _ => 0,
            },
            (_, None) => (self.host.has_attribute)(bare(&text)).into(),
        })
    }
}

/// `text` as a C string literal.
pub(super) fn quote(text: &str) -> String {
    let mut quoted = String::from('"');
    for character in text.chars() {
        match character {
            '"' | '\\' => quoted.extend(['\\', character]),
            _ if character.is_ascii_control() => quoted += &format!("\\{:03o}", u32::from(character)),
            _ => quoted.push(character),
        }
    }
    quoted + "\""
}

/// Seconds since 1970 as `__DATE__`, `__TIME__` or `__TIMESTAMP__` shows them, in UTC.
fn format_time(seconds: u64, builtin: Builtin) -> String {
    const MONTHS: [&str; 12] = ["Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec", "Jan", "Feb"];
    const WEEKDAYS: [&str; 7] = ["Thu", "Fri", "Sat", "Sun", "Mon", "Tue", "Wed"];
    let days = seconds / 86_400;
    // Years are counted from 1 March of the year 0, so that a leap day is the last of its year.
    let quarter_days = 4 * (days + 719_468) + 3;
    let (century, in_century) = (quarter_days / 146_097, (quarter_days % 146_097) | 3);
    let fifth_days = 5 * (in_century % 1461 / 4) + 2;
    let (month, day) = (fifth_days / 153, fifth_days % 153 / 5 + 1);
    let year = 100 * century + in_century / 1461 + u64::from(month >= 10);
    let month = MONTHS[month as usize];
    let time = format!("{:02}:{:02}:{:02}", seconds / 3600 % 24, seconds / 60 % 60, seconds % 60);
    match builtin {
        Builtin::Date => format!("{month} {day:2} {year}"),
        Builtin::Time => time,
        _ => format!("{} {month} {day:2} {time} {year}", WEEKDAYS[(days % 7) as usize]),
    }
}
