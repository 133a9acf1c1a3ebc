//! Holds the modules to the directions of dependency that `docs/architecture.md` gives.

use std::path::Path;

use crate::support;

/// Each module, and those that it must not name.
const FORBIDDEN: [(&str, &[&str]); 8] = [
    ("ir", &["kl", "c", "opt", "x64", "regalloc", "show", "driver"]),
    ("kl", &["c", "lsp", "opt", "x64", "regalloc", "show", "driver"]),
    ("c", &["kl", "opt", "x64", "regalloc", "show", "driver"]),
    ("opt", &["kl", "c", "x64", "regalloc", "show", "driver"]),
    ("x64", &["kl", "c", "opt", "show", "driver"]),
    ("regalloc", &["kl", "c", "opt", "show", "driver"]),
    ("lsp", &["c", "opt", "x64", "regalloc", "show", "driver"]),
    ("show", &["kl", "c", "driver"]),
];

fn check(path: &Path, forbidden: &[&str]) {
    if path.is_dir() {
        return support::entries(path).iter().for_each(|entry| check(entry, forbidden));
    }
    if path.extension().is_none_or(|extension| extension != "rs") {
        return;
    }
    let text = std::fs::read_to_string(path).unwrap();
    for line in text.lines().filter(|line| !line.trim_start().starts_with("//")) {
        let named = line.split("crate::").skip(1).filter_map(|rest| rest.split(|c: char| !c.is_alphanumeric()).next());
        named.for_each(|module| assert!(!forbidden.contains(&module), "{}: {line}", path.display()));
    }
}

#[test]
fn dependencies_point_one_way() {
    FORBIDDEN.iter().for_each(|(module, forbidden)| check(&support::repository("src").join(module), forbidden));
}
