//! Titles tell functions of one name apart, and let the page find a function again in the other build.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Level;
use crate::ir::Function;

pub struct Titles<'a> {
    /// The names that the source gives to more than one function.
    shared: FxHashSet<&'a str>,
}

impl<'a> Titles<'a> {
    /// `plain` is the build at `-O0`, which has every function.
    pub fn new(plain: &Level<'a>) -> Titles<'a> {
        let mut seen = FxHashSet::default();
        let names = plain.functions.iter().filter_map(|function| source_name(function.quads));
        Titles { shared: names.filter(|&name| !seen.insert(name)).collect() }
    }

    pub fn of_functions(&self, level: &Level<'_>) -> Vec<String> {
        distinct(level.functions.iter().map(|function| self.title(level, function.quads, function.name())))
    }

    pub fn of_histories(&self, level: &Level<'_>) -> Vec<String> {
        distinct(level.histories.iter().map(|history| self.title(level, history.first(), &history.name)))
    }

    /// The name that the listings show or, if that is not enough, as in `helper (b.c:3)`.
    fn title(&self, level: &Level<'_>, function: &Function, listed_name: &str) -> String {
        let shared_name = source_name(function).filter(|name| self.shared.contains(name));
        match shared_name.zip(level.observed.sources.file_of(function.pos)) {
            Some((name, file)) => format!("{name} ({}:{})", file.name, file.line_of(function.pos)),
            None => listed_name.to_owned(),
        }
    }
}

fn source_name(function: &Function) -> Option<&str> {
    function.debug.as_ref().map(|debug| &*debug.name)
}

/// Numbers the repeats, such as the copies of a static function in a header.
fn distinct(titles: impl Iterator<Item = String>) -> Vec<String> {
    let mut counts: FxHashMap<String, u32> = FxHashMap::default();
    let numbered = |title: String| {
        let count = counts.entry(title.clone()).or_default();
        *count += 1;
        if *count == 1 { title } else { format!("{title} #{count}") }
    };
    titles.map(numbered).collect()
}
