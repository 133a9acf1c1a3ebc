//! Finds doc comments. The lexer drops them like any other, so they are read from the lines above a declaration.

use crate::source::{LibrarySources, Pos, SourceFile};

/// What may stand before the name in a declaration.
const INTRODUCTIONS: [&str; 12] =
    ["pub", "extern", "export", "fn", "struct", "enum", "interface", "type", "const", "static", "let", "var"];

/// The text of `file` as it was written. A build reads the library without its comments, on the same lines.
pub fn commented_text(library: LibrarySources, file: &SourceFile) -> &[u8] {
    let original = if file.is_library { library(&format!("doc/{}", file.name)) } else { None };
    original.unwrap_or(file.text())
}

/// The doc comment of the item, method, field or variant whose name is at `name`.
pub fn comment(library: LibrarySources, file: &SourceFile, name: Pos) -> Option<String> {
    let (text, mut offset) = (commented_text(library, file), file.offset(name));
    if text.len() != file.text().len() {
        // It is at the same line and column.
        let line = file.line_of(name) as usize - 1;
        let line_start: usize = text.split_inclusive(|&byte| byte == b'\n').take(line).map(<[u8]>::len).sum();
        offset += line_start - file.line_starts()[line] as usize;
    }
    let comment = above(text, offset);
    (!comment.is_empty()).then_some(comment)
}

/// The same for the name at `offset` in `text`. It is empty if there is none.
pub(super) fn above(text: &[u8], offset: usize) -> String {
    // A comment belongs to the first declaration on the next line.
    let is_introduction = |word: &[u8]| {
        word.is_empty() || word.starts_with(b"#[") || INTRODUCTIONS.iter().any(|known| known.as_bytes() == word)
    };
    let mut start = offset;
    for word in text[..offset].rsplit(u8::is_ascii_whitespace) {
        if !is_introduction(word) {
            return String::new();
        }
        start -= word.len();
        if start == 0 || text[start - 1] == b'\n' {
            break;
        }
        start -= 1;
    }
    let lines = text[..start].rsplit(|&byte| byte == b'\n').skip(1);
    let mut comment = Vec::new();
    for line in lines.map(<[u8]>::trim_ascii) {
        let is_mark = line.starts_with(b"#[") && line.ends_with(b"]");
        if let Some(words) = words_of(line, b"///") {
            comment.push(words);
        } else if !line.starts_with(b"//") && !is_mark {
            break;
        }
    }
    comment.reverse();
    joined(&comment)
}

/// The comment of a module: the `///` lines at its top, if no declaration takes them, or else `//!` lines there.
pub fn module_comment(text: &[u8]) -> String {
    let lines = text.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii);
    let is_other = |line: &[u8]| line.is_empty() || line.starts_with(b"#!") || line.starts_with(b"//");
    let (mut comment, mut is_own) = (Vec::new(), false);
    for line in lines {
        if let Some(words) = words_of(line, b"//!") {
            comment.push(words);
            is_own = true;
        } else if let Some(words) = words_of(line, b"///").filter(|_| !is_own) {
            comment.push(words);
        } else if !comment.is_empty() || !is_other(line) {
            let is_declaration = !is_other(line) && !line.starts_with(b"import ");
            return if is_declaration && !is_own { String::new() } else { joined(&comment) };
        }
    }
    joined(&comment)
}

/// What follows `mark` and a space. A longer row of slashes is only a rule.
fn words_of<'a>(line: &'a [u8], mark: &[u8]) -> Option<&'a [u8]> {
    let words = line.strip_prefix(mark).filter(|words| !words.starts_with(b"/"))?;
    Some(words.strip_prefix(b" ").unwrap_or(words))
}

fn joined(lines: &[&[u8]]) -> String {
    String::from_utf8_lossy(&lines.join(&b'\n')).trim_matches('\n').to_owned()
}
