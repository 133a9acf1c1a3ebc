//! Finds what a name stands for. It may leave out any first parts of its path: `read`, `fs.read` or `std.fs.read`.

use super::{Entry, Page};
use crate::diagnostic::{Diagnostic, nearest};
use crate::source::Span;

const INTEGERS: [&str; 10] = ["i8", "i16", "i32", "i64", "i128", "u8", "u16", "u32", "u64", "u128"];

/// A page, or an entry on one.
pub struct Target<'a> {
    pub path: String,
    pub page: &'a Page,
    pub entry: Option<&'a Entry>,
}

pub struct Found<'a> {
    /// The one whose whole path is the name, or else all whose paths end with it.
    pub best: Vec<Target<'a>>,
    /// The paths that it was preferred to.
    pub others: Vec<String>,
}

pub fn find<'a>(pages: &'a [Page], name: &str) -> Result<Found<'a>, Diagnostic> {
    let wanted = normalised(name);
    let (matching, rest): (Vec<_>, Vec<_>) = targets(pages).into_iter().partition(|it| ends_with(&it.path, &wanted));
    if matching.is_empty() {
        return Err(unknown(name, &wanted, &rest));
    }
    let (mut best, others): (Vec<_>, Vec<_>) = matching.into_iter().partition(|target| target.path == wanted);
    if best.is_empty() {
        return Ok(Found { best: others, others: Vec::new() });
    }
    // A page such as `str` includes the entries of that name.
    if best[0].entry.is_none() {
        best.truncate(1);
    }
    Ok(Found { best, others: others.into_iter().map(|target| target.path).collect() })
}

fn targets(pages: &[Page]) -> Vec<Target<'_>> {
    let mut targets = Vec::new();
    for page in pages {
        targets.push(Target { path: page.name.clone(), page, entry: None });
        for entry in &page.entries {
            let path = if page.is_imported { format!("{}.{}", page.name, entry.name) } else { entry.name.clone() };
            targets.push(Target { path: path.clone(), page, entry: Some(entry) });
            for member in entry.members.iter().flatten() {
                targets.push(Target { path: format!("{path}.{}", member.name), page, entry: Some(member) });
            }
        }
    }
    targets
}

/// Takes a type as a program would write it: `[]i64.push`, `u8.pow` and `Map<str, i64>.get()`.
fn normalised(name: &str) -> String {
    let name = name.trim_end_matches("()").replace("::", ".");
    let (first, rest) = name.split_at(name.find('.').unwrap_or(name.len()));
    let is_constant = rest.contains(char::is_uppercase);
    let first = match first {
        _ if first.starts_with("[]") || first == "List" => "list",
        _ if first.starts_with('[') => "array",
        "Range" => "range",
        "f32" | "f64" if is_constant => "Number",
        _ if INTEGERS.contains(&first) && is_constant => "Number",
        _ if INTEGERS.contains(&first) => "int",
        _ => first.split('<').next().unwrap_or(first),
    };
    format!("{first}{rest}")
}

fn ends_with(path: &str, ending: &str) -> bool {
    path.strip_suffix(ending).is_some_and(|start| start.is_empty() || start.ends_with('.'))
}

fn split_last(path: &str) -> (&str, &str) {
    path.rsplit_once('.').unwrap_or(("", path))
}

fn unknown(name: &str, wanted: &str, targets: &[Target]) -> Diagnostic {
    let error = Diagnostic::error(Span::NONE, format!("there is no documentation for `{name}`"));
    let paths = || targets.iter().map(|target| target.path.as_str());
    let (owner, last) = split_last(wanted);
    let is_member = |path: &&str| owner.is_empty() || ends_with(split_last(path).0, owner);
    let with_last = |last: &str| paths().filter(|path| split_last(path).1 == last).collect::<Vec<_>>();

    // First a slip in the last part, then one before it.
    let mut meant = Vec::new();
    if let Some(near) = nearest(last, paths().filter(is_member).map(|path| split_last(path).1)) {
        meant.extend(with_last(near).into_iter().filter(is_member));
    } else {
        meant = with_last(last);
        let owner_of = |path| split_last(split_last(path).0).1;
        if let Some(near) = nearest(split_last(owner).1, meant.iter().map(|&path| owner_of(path))) {
            meant.retain(|&path| owner_of(path) == near);
        }
    }
    meant.dedup();
    meant.truncate(5);
    let error = if meant.is_empty() { error } else { error.help(format!("did you mean `{}`?", meant.join("` or `"))) };
    match paths().find(|path| ends_with(path, owner)) {
        Some(path) if !owner.is_empty() => error.note(format!("`klc doc {path}` shows all that it has")),
        _ => error.note("`klc doc` lists the library's modules"),
    }
}
