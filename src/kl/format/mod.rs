//! `klc fmt`: lays a file out in KL's one style, which docs/tools.md describes.
//!
//! ```text
//! text ─ parse ─ syntax tree ─ Formatter ─ Layout ─ Page ─ text
//! ```
//!
//! The [`Formatter`] walks the tree with a cursor in the source, and copies each token and comment that it passes. The
//! tree says only where spaces go and where a line may end. The [`Layout`] measures that, and the page ends the lines.
//!
//! Invariants:
//! - Tokens and comments keep their text and their order. Only commas at the ends of lists, and empty statements, come
//!   and go.
//! - Formatting the result changes nothing. A line break in the source matters only where it keeps open a group that
//!   would otherwise be joined, and a group that was broken for its width has all the groups around it broken too.

mod comments;
mod cursor;
mod expressions;
mod items;
mod layout;
mod lists;
mod page;
mod statements;
mod types;

use std::mem::discriminant;

use self::layout::Layout;
use super::syntax::{self, ast::Ast};
use crate::diagnostic::Diagnostic;
use crate::source::{SourceFile, Sources, Span};

/// The text of `file` in KL's style, or its syntax errors. Like the parser, this needs a large stack.
pub fn format(file: &SourceFile) -> Result<String, Vec<Diagnostic>> {
    let ast = syntax::parse_alone(file)?;
    let mut formatter = Formatter::new(file, &ast);
    formatter.file();
    let text = formatter.layout.finish();
    if text.as_bytes() != file.text() && !parses_alike(&text, file, &ast) {
        let error = Diagnostic::error(Span::new(file.pos(0), 0), "formatting would change what this file means");
        return Err(vec![error.help("this is a bug in klc; please report it, with the file")]);
    }
    Ok(text)
}

/// The result is about to replace someone's source, so it is read again first.
fn parses_alike(text: &str, file: &SourceFile, before: &Ast) -> bool {
    let sources = Sources::default();
    let Ok(file) = sources.add(String::new(), text.as_bytes().to_vec(), file.is_library) else { return false };
    let Ok(after) = syntax::parse_alone(file) else { return false };
    let kinds = [before, &after].map(|ast| ast.exprs.iter().map(|expr| discriminant(&expr.kind)));
    let [kinds_before, kinds_after] = kinds;
    kinds_before.eq(kinds_after)
        && before.items.len() == after.items.len()
        && before.types.len() == after.types.len()
        && before.patterns.len() == after.patterns.len()
}

pub(super) struct Formatter<'a> {
    file: &'a SourceFile,
    source: &'a [u8],
    ast: &'a Ast,
    /// The offset in `source` up to which all has been copied or passed.
    at: usize,
    layout: Layout,
}

impl<'a> Formatter<'a> {
    /// `ast` is the tree of `file`, which has no syntax errors.
    pub(super) fn new(file: &'a SourceFile, ast: &'a Ast) -> Formatter<'a> {
        Formatter { file, source: file.text(), ast, at: 0, layout: Layout::default() }
    }
}
