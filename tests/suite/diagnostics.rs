//! Checks each file under `tests/diagnostics` and compares what `klc` says with the snapshot beside it.
//!
//! `INSTA_UPDATE=always` rewrites the snapshots. A folder is checked through its `main` file, and a file's first
//! lines may have the comment `options: ...`.

use crate::programs::Program;
use crate::support::{self, KLC};

#[test]
fn snapshots() {
    support::check_all(&support::cases("tests/diagnostics"), |path| {
        let (scratch, arguments) = Program(path.clone()).stage();
        let outcome = support::run(scratch.command(KLC).arg("check").args(arguments));
        let has_error = outcome.stderr.lines().any(|line| line.starts_with("error"));
        let said = outcome.failure(has_error.into());
        insta::with_settings!({snapshot_path => path.parent().unwrap(), prepend_module_to_snapshot => false, omit_expression => true}, {
            insta::assert_snapshot!(path.file_stem().unwrap().to_str().unwrap(), said);
        });
    });
}
