//! Recognises how C, Rust, Go and Python say things, to answer with how KL says them.

use super::TokenKind::*;
use super::{ExprId, ExprKind, Ident, Item, ItemKind, Parsed, Parser, PatternKind, Reported};
use crate::diagnostic::Diagnostic;
use crate::kl::pool::Run;
use crate::source::{SourceFile, Span};

/// One error for a whole file that is written in another language.
pub(super) fn other_language(file: &SourceFile) -> Option<Diagnostic> {
    let mut lines = file.text().split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii);
    let is_comment =
        |line: &[u8]| line.is_empty() || [&b"//"[..], b"/*", b"*"].iter().any(|mark| line.starts_with(mark));
    let first = lines.find(|line| !is_comment(line))?;
    let starts = |words: &[&str]| words.iter().any(|word| first.starts_with(word.as_bytes()));
    let hello = "in KL, `println(\"Hello, world!\");` is a whole program";
    let (language, help) = if starts(&["#include", "#define", "#ifndef", "#pragma", "int main(", "void main("]) {
        ("C", "give the file a name that ends in `.c`, or pass `-x c`, and klc compiles it as C")
    } else if starts(&["package main"]) {
        ("Go", hello)
    } else if starts(&["public class "]) {
        ("Java", hello)
    } else {
        return None;
    };
    let offset = first.as_ptr().addr() - file.text().as_ptr().addr();
    let span = Span::new(file.pos(offset), first.len() as u32);
    Some(Diagnostic::error(span, format!("this file is {language}, not KL")).help(help))
}

/// The KL type for one of C's.
fn c_type(word: &str) -> Option<&'static str> {
    Some(match word {
        "int" | "long" | "short" | "size_t" | "signed" | "auto" => "i64",
        "unsigned" => "u64",
        "char" => "u8",
        "double" | "float" => "f64",
        "string" | "String" => "str",
        "void" => "()",
        _ => return None,
    })
}

impl Parser<'_> {
    /// The explanation for an unexpected token that another language would accept here.
    pub(super) fn habit(&self) -> Option<Diagnostic> {
        let (token, previous) = (self.token(), self.previous());
        let explain = |message: &str, help: &str| Some(self.error(message).help(help));
        let replace = |message: &str, help: &str, text: &str| Some(self.error(message).help(help).fix(text));
        match (token.kind, self.text(token.span)) {
            (ColonColon, _) => replace("KL has no `::`", "paths use `.`, as in `Map.new()` and `Shape.Circle(r)`", "."),
            (Identifier, "and") => replace("`and` is not an operator in KL", "write `&&`", "&&"),
            (Identifier, "or") => replace("`or` is not an operator in KL", "write `||`", "||"),
            (Arrow, _) if previous.span.end == token.span.start && previous.kind == Identifier => {
                replace("KL has no `->` for fields", "`.` sees through references", ".")
            }
            (Equal, _) if matches!(previous.kind, EqualEqual | BangEqual) => {
                let operator = self.text(previous.span);
                let error = Diagnostic::error(previous.span.to(token.span), format!("KL has no `{operator}=`"));
                Some(error.write(operator))
            }
            (Equal, _) if !self.allows_struct_literal => {
                replace("assignment is a statement, not a condition", "write `==` to compare", "==")
            }
            (Equal, _) if previous.kind != Equal && self.is_in_assignment() => {
                explain("assignment is a statement, so it has no value", "assign to each place separately")
            }
            (In, _) if !self.allows_struct_literal => {
                explain("`in` belongs to `for` alone", "write `items.contains(x)`")
            }
            (Colon, _) if self.line_ends_here() => {
                explain("blocks go in braces in KL", "write `{`, and `}` at the end")
            }
            (Ellipsis, _) => replace("KL has no `...`", "write `..=` for a range that includes its end", "..="),
            _ if self.starts_line() || self.at == 0 => None,
            _ if previous.kind == Identifier && self.text(previous.span) == "not" => {
                Some(Diagnostic::error(previous.span, "`not` is not an operator in KL").write("!"))
            }
            (Identifier | Integer | Float | String | Character | True | False, _) if previous.kind == Question => Some(
                Diagnostic::error(previous.span, "KL has no `?:` operator")
                    .help("`if` is an expression: `if condition { a } else { b }`"),
            ),
            _ => None,
        }
    }

    fn line_ends_here(&self) -> bool {
        let rest = &self.file.text()[self.file.offset(self.token().span.end)..];
        rest.iter().take_while(|&&byte| byte != b'\n').all(u8::is_ascii_whitespace)
    }

    fn is_in_assignment(&self) -> bool {
        let before = self.tokens[..self.at].iter().rev().map(|token| token.kind);
        before.take(64).take_while(|kind| !matches!(kind, Semicolon | OpenBrace | CloseBrace)).any(|kind| kind == Equal)
    }

    /// Whether the statement here starts as none in KL can: with two words on one line, or with `name :=`.
    #[inline]
    pub(super) fn at_foreign_statement(&self) -> bool {
        let (first, second) = (self.token(), self.ahead(1));
        match second.kind {
            _ if first.kind != Identifier => false,
            Identifier | Fn | Struct | Static => !self.text(first.span.to(second.span)).contains('\n'),
            ColonEqual => true,
            Star | OpenBracket => self.ahead(2).kind != Integer && self.is_c_declaration(),
            OpenBrace => matches!(self.text(first.span), "do" | "try") && self.ahead(3).kind != Colon,
            String | FormatStart => matches!(self.text(first.span), "print" | "println"),
            OpenParen => self.text(first.span) == "switch" && self.has_brace_after_parentheses(),
            _ => false,
        }
    }

    fn has_brace_after_parentheses(&self) -> bool {
        let mut line = self.tokens[self.at..].windows(2).take(64).take_while(|pair| pair[0].kind != Semicolon);
        line.any(|pair| pair[0].kind == CloseParen && pair[1].kind == OpenBrace)
    }

    /// `char *s = …` and `int[] xs`.
    fn is_c_declaration(&self) -> bool {
        let is_declarator = matches!([self.ahead(2).kind, self.ahead(3).kind], [Identifier, Equal] | [CloseBracket, _]);
        is_declarator && c_type(self.text(self.token().span)).is_some()
    }

    /// Explains what [`Self::at_foreign_statement`] found, and declares what it meant to.
    #[cold]
    pub(super) fn foreign_statement(&mut self) -> Parsed<ExprId> {
        let (start, first) = (self.at, self.token());
        let word = self.text(first.span);
        // The declared name is the last of the words.
        let words = self.tokens[start..].iter().take_while(|token| {
            matches!(token.kind, Identifier | Star | Fn | Struct | Static)
                || self.text(token.span).starts_with(['[', ']'])
        });
        let (distance, last) = words.enumerate().filter(|word| word.1.kind == Identifier).last().unwrap_or((0, &first));
        let ident = Ident { name: last.name(), span: last.span };
        let (name, next) = (self.text(ident.span), self.ahead(distance + 1).kind);
        let ty = if word == "char" && self.ahead(1).kind == Star { "str" } else { c_type(word).unwrap_or(word) };
        let foreign = |help: &str| self.error(format!("KL has no `{word}`")).help(help);
        let (error, is_variable) = match word {
            _ if self.ahead(1).kind == ColonEqual => {
                let error = Diagnostic::error(self.ahead(1).span, "KL has no `:=`");
                (error.help(format!("write `let {word} = …;`, or `var` if it changes")), true)
            }
            "def" | "func" | "function" | "fun" => {
                (foreign(&format!("write `fn {name}(x: i64) -> i64 {{ … }}`")), false)
            }
            "class" => (foreign(&format!("write `struct {name} {{ … }}`, and its methods in `impl {name}`")), false),
            "trait" | "protocol" => (foreign(&format!("write `interface {name} {{ fn method(self); }}`")), false),
            "use" | "from" | "using" | "mod" | "include" => {
                (foreign("write `import std.io;`, or `import name;` for the file `name.kl`"), false)
            }
            "typedef" => (foreign("write `type Name = …;` or `struct Name { … }`"), false),
            "public" | "private" => (foreign("items are private to their file unless marked `pub`"), false),
            "switch" => (foreign("write `match value { pattern => …, _ => … }`"), false),
            "do" => (foreign("write `loop { …; if !condition { break; } }`"), false),
            "try" | "throw" | "raise" => (foreign("return a `Result`, and pass its errors on with `?`"), false),
            "elif" => (foreign("write `else if`"), false),
            "print" | "println" | "assert" => {
                (self.error(format!("`{word}` is a function")).help(format!("write `{word}(…);`")), false)
            }
            _ if next == OpenParen && c_type(word).is_some() => {
                let error = self.error("a function starts with `fn`, and its result type comes last");
                let result = if ty == "()" { "".to_owned() } else { format!(" -> {ty}") };
                (error.help(format!("write `fn {name}(x: i64){result} {{ … }}`")), false)
            }
            _ => match crate::diagnostic::nearest(word, super::super::KEYWORDS.iter().map(|keyword| keyword.0)) {
                Some(keyword) if c_type(word).is_none() && !crate::kl::names::is_primitive(first.name()) => {
                    let error = self.error(format!("`{word}` is not a keyword"));
                    (error.did_you_mean(keyword), matches!(keyword, "let" | "var"))
                }
                _ if matches!(next, Equal | Semicolon | Comma | OpenBracket) => {
                    let error = self.error("a variable starts with `let` or `var`, and its type follows its name");
                    (error.help(format!("write `var {name}: {ty} = …;`")), true)
                }
                _ => {
                    self.advance();
                    return Err(self.expected("`;`"));
                }
            },
        };
        self.report(error);
        self.skip_statement(start);
        if matches!((word, self.text(self.token().span)), ("do", "while") | ("try", "catch" | "except")) {
            self.skip_statement(self.at);
        }
        let broken = self.add(ExprKind::Error, first.span);
        if is_variable {
            let pattern = self.add_pattern(PatternKind::Name(ident.name), ident.span);
            return Ok(self.add(ExprKind::Let { is_mutable: true, pattern, ty: None, value: broken }, first.span));
        }
        match word {
            "use" | "from" | "using" | "mod" | "include" | "typedef" => self.ast.is_incomplete = true,
            "switch" | "elif" | "print" | "println" | "assert" | "throw" | "raise" | "do" | "try" => {}
            _ => self.ast.items.push(Item::broken(ident)),
        }
        Ok(broken)
    }

    /// Reports `x++` or `--x`, if that is what stands here.
    #[inline]
    pub(super) fn refuse_increment(&mut self) -> Parsed<()> {
        let (first, second) = (self.token(), self.ahead(1));
        if first.kind != second.kind || first.span.end != second.span.start || !matches!(first.kind, Plus | Minus) {
            return Ok(());
        }
        // `a--b` subtracts a negation.
        let is_alone = matches!(self.previous().kind, Semicolon | OpenBrace | CloseBrace)
            || matches!(self.ahead(2).kind, Semicolon | CloseParen | CloseBracket | CloseBrace);
        if first.kind == Minus && !is_alone {
            return Ok(());
        }
        let sign = self.text(first.span);
        let error = Diagnostic::error(first.span.to(second.span), format!("KL has no `{sign}{sign}`"));
        let mut error = error.help(format!("write `{sign}= 1`"));
        if self.ahead(2).kind == Semicolon {
            error = error.fix(format!(" {sign}= 1"));
        }
        Err(self.report(error))
    }

    /// At the `!` of `println!(…)`.
    #[cold]
    pub(super) fn macro_call(&mut self) -> Reported {
        let name = self.previous().span;
        let help = match self.text(name) {
            "vec" => "a list is `[1, 2, 3]` or `[value; n]`".to_owned(),
            "format" => "write `f\"x = {x}\"`".to_owned(),
            "assert" => "write `assert(condition)`".to_owned(),
            "assert_eq" => "write `assert_eq(a, b)`".to_owned(),
            "todo" | "unreachable" | "unimplemented" => "write `panic(\"message\")`".to_owned(),
            "matches" => "write `if let pattern = value`".to_owned(),
            function => format!("call the function, with values in a format string: `{function}(f\"x = {{x}}\")`"),
        };
        self.report(Diagnostic::error(name.to(self.token().span), "KL has no macros").help(help))
    }

    /// At the `<` after a name: reports `Map<str, i64>.new()` and `parse<i64>(s)`, if it cannot be a comparison.
    pub(super) fn refuse_type_arguments(&mut self) -> Parsed<()> {
        let (mut depth, mut has_comma) = (0, false);
        for distance in 0..32 {
            match self.ahead(distance).kind {
                Less => depth += 1,
                Greater => depth -= 1,
                ShiftRight => depth -= 2,
                Comma => has_comma = true,
                Identifier | OpenBracket | CloseBracket | Ampersand => {}
                _ => break,
            }
            let next = self.ahead(distance + 1).kind;
            let is_empty_call = next == OpenParen && self.ahead(distance + 2).kind == CloseParen;
            let is_misplaced = matches!(next, Dot | ColonColon | OpenBrace) || next == OpenParen && !has_comma;
            if depth == 0 && (is_misplaced || is_empty_call) {
                let span = self.token().span.to(self.ahead(distance).span);
                let error = Diagnostic::error(span, "type arguments in expressions are always inferred");
                return Err(self.report(error.help("give the variable a type: `let m: Map<str, i64> = Map.new();`")));
            }
            if depth <= 0 {
                break;
            }
        }
        Ok(())
    }

    #[cold]
    pub(super) fn method_in_struct(&mut self) -> Reported {
        self.report(self.error("methods are declared apart from their type").help("put them in `impl Name { … }`"))
    }
}

impl Item {
    pub(super) fn broken(ident: Ident) -> Item {
        Item { kind: ItemKind::Error, ident, generics: Run::EMPTY, is_public: true, span: ident.span }
    }
}
