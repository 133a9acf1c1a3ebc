//! The questions that tokens alone can answer.

use crate::intern::Interner;
use crate::kl::names;
use crate::kl::syntax::TokenKind::*;
use crate::kl::syntax::{self, Bodies, Token, Tokens};
use crate::source::{Pos, SourceFile, Sources, Span};

/// What the words before a name tell of it.
#[derive(Debug, PartialEq, Eq)]
pub enum Site {
    /// It names a module. This is the part of its path before it, such as `std/`.
    Import(std::string::String),
    /// It starts a statement or an item.
    Statement,
    /// It may name a type.
    Type,
    Other,
}

/// The call whose arguments are being typed.
pub struct OpenCall {
    /// The last name before its parenthesis.
    pub callee: Pos,
    /// Counted from 0.
    pub argument: usize,
}

/// A file that is not UTF-8 has no tokens.
pub(super) fn tokenise(file: &SourceFile, bodies: Bodies) -> (Tokens, Interner) {
    let (mut tokens, mut names) = (Tokens::default(), names::interner());
    let length = str::from_utf8(file.text()).map_or(0, str::len);
    syntax::tokenise(file, 0..length, bodies, &mut names, &mut tokens);
    (tokens, names)
}

/// `None` if no name holds `pos`, as in a comment or a string.
pub fn site(file: &SourceFile, pos: Pos) -> Option<Site> {
    let (Tokens { list, .. }, names) = tokenise(file, Bodies::Read);
    let (mut before, rest) = list.split_at(list.partition_point(|token| token.span.end <= pos));
    if !rest.first().is_some_and(|token| token.kind == Identifier && token.span.start <= pos) {
        return None;
    }
    let mut path = std::string::String::new();
    while let [earlier @ .., word @ Token { kind: Identifier, .. }, Token { kind: Dot, .. }] = before {
        path.insert_str(0, &format!("{}/", names.text(word.name())));
        before = earlier;
    }
    Some(match before.last().map(|token| token.kind) {
        Some(Import) => Site::Import(path),
        _ if !path.is_empty() => Site::Other,
        None | Some(Semicolon | CloseBrace | Pub) => Site::Statement,
        Some(Colon | Arrow | Impl) => Site::Type,
        Some(_) => Site::Other,
    })
}

/// The innermost call whose parenthesis is open at `pos`, unless a block has been opened since.
pub fn open_call(file: &SourceFile, pos: Pos) -> Option<OpenCall> {
    let (Tokens { list, .. }, _) = tokenise(file, Bodies::Read);
    let before = &list[..list.partition_point(|token| token.span.start < pos)];
    let mut depth = 0;
    for (index, token) in before.iter().enumerate().rev() {
        match token.kind {
            CloseParen | CloseBracket | CloseBrace => depth += 1,
            OpenParen | OpenBracket | OpenBrace if depth > 0 => depth -= 1,
            OpenBrace | Semicolon if depth == 0 => return None,
            OpenParen => match before[..index] {
                [.., Token { kind: Fn, .. }, _] => return None,
                [.., Token { kind: Identifier | New, span, .. }] => {
                    return Some(OpenCall { callee: span.start, argument: count_commas(&before[index..]) });
                }
                _ => {}
            },
            _ => {}
        }
    }
    None
}

/// The commas between the arguments that follow the parenthesis with which `tokens` start.
fn count_commas(tokens: &[Token]) -> usize {
    let (mut commas, mut depth, mut is_in_parameters) = (0, 0, false);
    for pair in tokens.windows(2) {
        match pair[1].kind {
            OpenParen | OpenBracket | OpenBrace => depth += 1,
            CloseParen | CloseBracket | CloseBrace => depth -= 1,
            _ if depth > 0 => {}
            Bar => is_in_parameters = !is_in_parameters && matches!(pair[0].kind, OpenParen | Comma),
            Comma if !is_in_parameters => commas += 1,
            _ => {}
        }
    }
    commas
}

/// The place of every name in the code.
pub fn all(file: &SourceFile) -> Vec<Span> {
    let (Tokens { list, .. }, _) = tokenise(file, Bodies::Read);
    list.iter().filter(|token| token.kind == Identifier).map(|token| token.span).collect()
}

/// Whether a program could declare something called `text`.
pub fn is_name(text: &str) -> bool {
    let sources = Sources::default();
    let Ok(file) = sources.add(std::string::String::new(), text.as_bytes().to_vec(), false) else { return false };
    text != "_" && all(file) == [Span::new(file.pos(0), text.len() as u32)]
}

/// Whether `name` has the letters of `typed`, in order but in either case.
pub fn resembles(name: &str, typed: &str) -> bool {
    let mut letters = name.chars().flat_map(char::to_lowercase);
    typed.chars().flat_map(char::to_lowercase).all(|wanted| letters.any(|letter| letter == wanted))
}

/// The part of a name with which `text` ends.
pub fn last_word(text: &str) -> &str {
    &text[text.trim_end_matches(unicode_ident::is_xid_continue).len()..]
}
