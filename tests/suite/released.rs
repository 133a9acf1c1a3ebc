//! What users saved with a release must work in every later one.
//!
//! `tests/released/N` holds files that format version `N` wrote, and the entry points that they could name. Its files
//! are never changed, and names are only added.

use std::collections::BTreeSet;

use pretty_assertions::assert_eq;

use crate::support::{self, KLC, Scratch};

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

/// Each part has its own meaning of a name, unless the program defines that name.
#[test]
fn parts_of_format_1_mix_with_new_code() {
    let main = r#"
        #include <stdio.h>
        long count_with_threads(void);
        char *old_basename(char *), *basename(const char *);
        int main(void) {
            char path[] = "/usr/lib/";
            printf("'%s' ", basename(path));
            printf("'%s' %ld\n", old_basename(path), count_with_threads());
        }"#;
    let scratch =
        Scratch::with(&[("main.c", main), ("own.c", r#"char *basename(const char *path) { return "own"; }"#)]);
    for name in ["workers.o", "workers.quads"] {
        scratch.write(name, std::fs::read(support::repository("tests/released/1/parts").join(name)).unwrap());
    }
    let steps = [
        "ar rc old.a workers.o",
        "strip -g workers.o -o stripped.o",
        "klc -c workers.quads -o again.o",
        "klc -c own.c",
        "ar rc own.a own.o",
    ];
    for step in steps {
        scratch.run(step).success();
    }
    for part in ["workers.o", "workers.quads", "old.a", "stripped.o", "again.o"] {
        for level in ["-O0", "-O2"] {
            assert_eq!(scratch.run(&format!("klc run {level} main.c {part}")).success(), "'' 'lib' 80000\n");
            for own in ["own.c", "own.o", "own.a"] {
                assert_eq!(
                    scratch.run(&format!("klc run {level} main.c {part} {own}")).success(),
                    "'own' 'own' 80000\n"
                );
            }
        }
    }
}

#[test]
fn each_changed_name_has_its_old_meaning_in_the_library() {
    for name in klc::driver::LIBRARY.entry_points() {
        assert!(klc_elf::format_1::original_name(name).is_none_or(klc_elf::format_1::has_changed), "{name}");
    }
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
