//! The pages of the library's reference.

use super::{Page, Visibility};
use crate::kl::program::STD_MODULES;
use crate::source::{LibrarySources, Sources};

/// What needs no import: the name and title of each page, and its files. Those in `lib/doc` declare what the compiler
/// itself provides.
const ALWAYS_IN_SCOPE: [(&str, &str, &[&str]); 7] = [
    ("prelude", "Always in scope", &["builtins", "kl/prelude"]),
    ("option", "Option, Result and Error", &["kl/option"]),
    ("numbers", "Numbers", &["kl/int", "kl/float"]),
    ("str", "Strings", &["kl/str"]),
    ("list", "Lists", &["kl/list", "arrays", "ranges"]),
    ("map", "Maps", &["kl/map"]),
    ("set", "Sets", &["kl/set"]),
];

pub fn library_pages(library: LibrarySources) -> Vec<Page> {
    let sources = Sources::default();
    let read = |page: &mut Page, path: &str| {
        let name = format!("doc/{path}.kl");
        let text = library(&name).unwrap_or_else(|| panic!("the library has no {name}"));
        let file = sources.library_file(&name, text).expect("the library is text");
        page.add_file(file, Visibility::Public).expect("the library has no syntax errors");
    };
    let mut pages = Vec::new();
    for (name, title, paths) in ALWAYS_IN_SCOPE {
        let mut page = Page { name: name.into(), title: title.into(), ..Page::default() };
        for path in paths {
            read(&mut page, path);
        }
        pages.push(page);
    }
    for module in STD_MODULES {
        let name = format!("std.{module}");
        let mut page = Page { title: name.clone(), name, is_imported: true, ..Page::default() };
        read(&mut page, &format!("kl/std/{module}"));
        if module == "collections" {
            // It passes on the sorted types, which are described where they are defined.
            page.entries.retain(|entry| !entry.signature.starts_with("type "));
            read(&mut page, "kl/ordered");
        }
        pages.push(page);
    }
    pages
}
