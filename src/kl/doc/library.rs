//! The pages of the library's reference.

use super::{Entry, Page, Visibility};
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

/// The compiler provides these too, but KL has no way to declare them.
const NUMBER_CONSTANTS: [(&str, &str); 6] = [
    ("MAX", "The greatest finite value of a number type, for which `Number` stands here: `i64.MAX`, `f32.MAX`."),
    ("MIN", "The least finite value of a number type. For a float, that is `-MAX`."),
    ("EPSILON", "The gap between 1 and the next value of a float type."),
    ("INFINITY", "The value of a float type that is above all others."),
    ("NEG_INFINITY", "The value of a float type that is below all others."),
    ("NAN", "The value of a float type that is not a number, and is not equal to itself."),
];

fn number_constant((name, comment): (&str, &str)) -> Entry {
    let name = format!("Number.{name}");
    Entry { signature: format!("const {name}: Number"), name, comment: comment.into(), members: None }
}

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
        if name == "numbers" {
            page.entries.extend(NUMBER_CONSTANTS.map(number_constant));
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
