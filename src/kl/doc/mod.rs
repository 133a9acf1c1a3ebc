//! `klc doc`: the declarations of a module with their `///` comments, which are Markdown.
//!
//! It needs only the parser, so it works on a file whose types are wrong or whose imports are missing.

mod comments;
mod entries;
mod library;
mod markdown;
mod search;
mod text;

pub use comments::{comment, commented_text, module_comment};
pub use entries::Visibility;
pub use library::library_pages;

use crate::diagnostic::Diagnostic;
use crate::source::SourceFile;

/// What there is to say about one module.
#[derive(Debug, Default)]
pub struct Page {
    /// What `klc doc` calls it.
    pub name: String,
    pub title: String,
    /// Whether a program puts the module's name before those of its items.
    is_imported: bool,
    comment: String,
    entries: Vec<Entry>,
}

/// An item, or a member of one.
#[derive(Debug)]
struct Entry {
    name: String,
    signature: String,
    comment: String,
    /// `None` unless it is a type. Fields or variants come first, and then methods.
    members: Option<Vec<Entry>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    Text,
    Markdown,
}

impl Page {
    /// The page of a program's own module, or its syntax errors. Like the parser, this needs a large stack.
    pub fn of(name: &str, file: &SourceFile, visibility: Visibility) -> Result<Page, Vec<Diagnostic>> {
        let mut page = Page { name: name.into(), title: name.into(), is_imported: true, ..Page::default() };
        page.add_file(file, visibility)?;
        Ok(page)
    }

    pub fn show(&self, style: Style) -> String {
        printable(&match style {
            Style::Text => text::page(self),
            Style::Markdown => markdown::page(self),
        })
    }

    /// The first sentence of its comment, or else its title.
    pub fn summary(&self) -> String {
        let paragraph = self.comment.split("\n\n").next().unwrap_or_default().replace('\n', " ");
        match paragraph.split(". ").next() {
            Some(sentence) if self.is_imported => sentence.trim_end_matches('.').to_owned(),
            _ => self.title.clone(),
        }
    }
}

/// All that `pages` say about `name`, such as `str.split` or `std.fs`.
pub fn look_up(pages: &[Page], name: &str, style: Style) -> Result<String, Diagnostic> {
    let found = search::find(pages, name)?;
    let mut parts = Vec::new();
    for target in &found.best {
        parts.push(match (target.entry, style) {
            (None, _) => target.page.show(style),
            (Some(entry), Style::Text) => text::entry(&target.path, entry),
            (Some(entry), Style::Markdown) => markdown::entry(entry),
        });
    }
    if !found.others.is_empty() && style == Style::Text {
        parts.push(format!("See also {}.\n", found.others.join(", ")));
    }
    Ok(printable(&parts.join("\n")))
}

/// A comment must not be able to command the terminal.
fn printable(text: &str) -> String {
    text.replace(|character: char| character.is_control() && !matches!(character, '\n' | '\t'), "\u{fffd}")
}
