//! `klc doc`: decides whether a name is the library's or a file's, and what to show of it.

use std::path::{Path, PathBuf};

use clap::{Args, ValueHint};

use super::fmt::has_kl_name;
use super::{Input, InputKind, Language, library_file};
use crate::diagnostic::Diagnostic;
use crate::kl::doc::{self, Page, Style, Visibility};
use crate::source::{Sources, Span};

#[derive(Debug, Args)]
pub struct Arguments {
    /// A module, type, function or method, or a .kl file; without one, the library's modules are listed
    #[arg(value_name = "NAME", value_hint = ValueHint::FilePath)]
    name: Option<PathBuf>,
    /// After a file, one of its items
    #[arg(value_name = "ITEM")]
    item: Option<String>,
    /// Show a file's private items too
    #[arg(long)]
    all: bool,
    /// Write Markdown; without a NAME, the whole reference of the library
    #[arg(long)]
    markdown: bool,
}

type Shown = Result<String, Vec<Diagnostic>>;

pub fn text(arguments: &Arguments, sources: &Sources) -> Shown {
    let style = if arguments.markdown { Style::Markdown } else { Style::Text };
    let show_file = |path: &Path, item: Option<&str>| {
        let visibility = if arguments.all || item.is_some() { Visibility::All } else { Visibility::Public };
        let page = page_of(path, visibility, sources)?;
        match item {
            Some(item) => doc::look_up(&[page], item, style).map_err(|error| vec![error]),
            None => Ok(page.show(style)),
        }
    };
    let path = match &arguments.name {
        Some(name) if name != "std" || arguments.item.is_some() => name,
        _ => return Ok(overview(style)),
    };
    if has_kl_name(path) || path == "-" {
        return show_file(path, arguments.item.as_deref());
    }
    let name = [&*path.to_string_lossy()].into_iter().chain(arguments.item.as_deref()).collect::<Vec<_>>().join(".");
    doc::look_up(&doc::library_pages(library_file), &name, style).or_else(|error| match own_module(&name) {
        Some((file, item)) => show_file(&file, item),
        None if path.is_file() => Err(vec![not_kl(path)]),
        None => Err(vec![error]),
    })
}

fn not_kl(path: &Path) -> Diagnostic {
    let message =
        format!("cannot document `{}`: `klc doc` is for KL, and the name does not end in .kl", path.display());
    Diagnostic::error(Span::NONE, message).help("if it is KL, give it as standard input: `klc doc - < FILE`")
}

/// The file that an `import` of the start of `name` would find from here, and the rest of the name.
fn own_module(name: &str) -> Option<(PathBuf, Option<&str>)> {
    let splits = name.rmatch_indices('.').map(|(dot, _)| (&name[..dot], Some(&name[dot + 1..])));
    let candidates = [(name, None)].into_iter().chain(splits);
    candidates.map(|(module, item)| (PathBuf::from(module.replace('.', "/") + ".kl"), item)).find(|it| it.0.is_file())
}

fn page_of(path: &Path, visibility: Visibility, sources: &Sources) -> Result<Page, Vec<Diagnostic>> {
    let input = Input::read_as(path, InputKind::Source(Language::Kl)).map_err(|error| vec![error])?;
    let module = Path::new(&input.name).file_stem().unwrap_or_default().to_string_lossy().into_owned();
    // The library's own files can be shown too, so its marks are allowed.
    let file = sources.add(input.name, input.bytes, true);
    Page::of(&module, file.map_err(|why| vec![Diagnostic::error(Span::NONE, why.to_string())])?, visibility)
}

fn overview(style: Style) -> String {
    let pages = doc::library_pages(library_file);
    if style == Style::Markdown {
        return pages.iter().map(|page| page.show(style)).collect::<Vec<_>>().join("\n");
    }
    let mut text = String::from("The library of KL. A module whose name starts with `std` needs an `import`.\n\n");
    for page in &pages {
        text += &format!("    {:<18}{}\n", page.name, page.summary());
    }
    text + "\nTry `klc doc std.fs`, `klc doc Map`, `klc doc str.split` or `klc doc FILE.kl`.\n"
}
