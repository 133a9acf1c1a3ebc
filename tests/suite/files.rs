//! When writing the output goes wrong, klc says why, and nothing is lost or left behind.

use std::fs;
use std::io::Write;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, Stdio};

use pretty_assertions::assert_eq;

use crate::support::{self, KLC, Scratch};

/// A directory with `big.c`, whose executable is over 400 kB, and an older output `big`.
fn with_old_output() -> Scratch {
    let source = format!("int t[] = {{ {} }};\nint main(int n, char **v) {{ return t[n]; }}", "7,".repeat(100_000));
    Scratch::with(&[("big.c", &source), ("big", "old")])
}

#[track_caller]
fn assert_untouched(scratch: &Scratch) {
    assert_eq!(fs::read(scratch.path("big")).unwrap(), b"old");
    assert_eq!(support::entries(&scratch.path("")), ["big", "big.c"].map(|name| scratch.path(name)));
}

#[test]
fn a_full_disk() {
    let scratch = with_old_output();
    let errors = support::run(scratch.command("prlimit").args(["--fsize=10000", KLC, "big.c"])).failure(1);
    assert!(errors.contains("cannot write `big`") && errors.contains("too large"), "{errors}");
    assert_untouched(&scratch);

    for line in ["klc big.c -o /dev/full", "klc -E big.c -o /dev/full", "klc -c big.c -MD -MF /dev/full -o /dev/null"] {
        assert!(scratch.run(line).failure(1).to_lowercase().contains("no space left"), "{line}");
    }
    let listing = support::run(scratch.command("sh").args(["-c", "\"$0\" --emit quads big.c > /dev/full", KLC]));
    assert!(listing.failure(1).to_lowercase().contains("no space left"));
    assert_untouched(&scratch);
}

#[test]
fn an_unwritable_directory() {
    let scratch = with_old_output();
    let errors = scratch.run("klc big.c -o missing/big").failure(1);
    assert!(errors.contains("cannot write `missing/big`"), "{errors}");

    // The superuser writes anywhere unless it gives up that power.
    let is_superuser = fs::metadata(scratch.path("")).unwrap().uid() == 0;
    let mut command = scratch.command("setpriv");
    command.args(is_superuser.then_some("--bounding-set=-dac_override")).args([KLC, "big.c"]);
    fs::set_permissions(scratch.path(""), fs::Permissions::from_mode(0o555)).unwrap();
    let outcome = support::run(&mut command);
    fs::set_permissions(scratch.path(""), fs::Permissions::from_mode(0o755)).unwrap();
    assert!(outcome.failure(1).to_lowercase().contains("permission denied"));
    assert_untouched(&scratch);
}

#[test]
fn an_interrupt_while_compiling() {
    let scratch = with_old_output();
    let mut command = Command::new(KLC);
    command.current_dir(scratch.path("")).args(["-x", "c", "-", "-o", "big"]).stdin(Stdio::piped());
    let mut build = command.spawn().unwrap();
    // More than a pipe holds, so the build has begun once this returns, and cannot end while the pipe is open.
    let mut input = build.stdin.take().unwrap();
    input.write_all(&[b' '; 200_000]).unwrap();
    scratch.run(&format!("sh -c 'kill -TERM {}'", build.id())).success();
    assert_eq!(build.wait().unwrap().signal(), Some(15));
    assert_untouched(&scratch);
}

#[test]
fn an_interrupt_while_writing() {
    for signal in ["INT", "TERM", "HUP"] {
        let scratch = with_old_output();
        let inject = format!("inject=write:signal={signal}");
        support::run(scratch.command("strace").args([
            "-f",
            "-o",
            "/dev/null",
            "-e",
            "trace=write",
            "-e",
            &inject,
            KLC,
            "big.c",
        ]));
        // The output may be either one, but it is whole.
        if fs::read(scratch.path("big")).unwrap() != b"old" {
            scratch.run("./big").failure(7);
            scratch.write("big", "old");
        }
        assert_untouched(&scratch);
    }
}

#[test]
fn a_closed_pipe() {
    let scratch = with_old_output();
    for stage in ["-E", "--emit=tokens", "--emit=quads"] {
        let outcome = support::run(scratch.command("sh").args(["-c", "\"$0\" $1 big.c | head -c 1", KLC, stage]));
        assert_eq!((outcome.stdout.len(), &*outcome.stderr), (1, ""), "{stage}");
    }
}

#[test]
fn two_builds_of_one_output_at_once() {
    let scratch = with_old_output();
    scratch.write("small.c", "int main(void) { return 7; }");
    std::thread::scope(|scope| {
        for source in ["big.c", "small.c", "big.c", "small.c"] {
            let scratch = &scratch;
            scope.spawn(move || {
                for _ in 0..5 {
                    scratch.run(&format!("klc -O0 {source} -o big")).success();
                    scratch.run("./big").failure(7);
                }
            });
        }
    });
    assert_eq!(support::entries(&scratch.path("")), ["big", "big.c", "small.c"].map(|name| scratch.path(name)));
}
