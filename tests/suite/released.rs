//! What users saved with a release must work in every later one.
//!
//! `tests/released/N` holds files that format version `N` wrote, and the entry points that they could name. Its files
//! are never changed, and names are only added.

use std::collections::BTreeSet;

use pretty_assertions::assert_eq;

use crate::support::{self, KLC};

#[test]
fn saved_quads_and_objects_still_run() {
    let versions = support::entries(&support::repository("tests/released"));
    let mut saved: Vec<_> = versions.iter().flat_map(|version| support::entries(version)).collect();
    saved.retain(|path| path.extension().is_some_and(|extension| extension == "quads" || extension == "o"));
    assert!(!saved.is_empty());
    support::check_all(&saved, |path| {
        for level in ["-O0", "-O2"] {
            let output = support::run(support::command(KLC).args(["run", level]).arg(path)).success();
            assert_eq!(output, std::fs::read_to_string(path.with_extension("out")).unwrap());
        }
    });
}

#[test]
fn entry_points_are_all_listed_and_none_is_lost() {
    let path = support::repository("tests/released/1/entry-points.txt");
    let list = std::fs::read_to_string(&path).unwrap();
    let listed: BTreeSet<&str> = list.lines().collect();
    let present: BTreeSet<&str> = klc::driver::LIBRARY.entry_points().collect();
    assert_eq!(listed.difference(&present).collect::<Vec<_>>(), [&""; 0], "saved files may need these");
    if std::env::var_os("KLC_BLESS").is_some() {
        return std::fs::write(path, present.iter().flat_map(|name| [name, "\n"]).collect::<String>()).unwrap();
    }
    assert_eq!(present.difference(&listed).collect::<Vec<_>>(), [&""; 0], "if these can last, KLC_BLESS=1 lists them");
}
