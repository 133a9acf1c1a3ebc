//! Builds the playground, and runs its tests in `tests/browser`.

use std::path::Path;
use std::process::Command;

use crate::support::{KLC, repository};

#[test]
fn in_browsers_and_beside_native_klc() {
    let site = Path::new(env!("CARGO_TARGET_TMPDIR")).join("playground");
    // `.ci/install-wasm` may have put a Rust there.
    let path = format!("{}:{}", repository("target/wasm-rust/bin").display(), std::env::var("PATH").unwrap());
    // The library is the same for every host, so the build script need not run again.
    let library = format!("target.wasm32-unknown-unknown.klc.rustc-env.OUT_DIR='{}'", env!("OUT_DIR"));
    let mut build = Command::new(repository("playground/build"));
    succeed(build.args(["--config", &library]).env("PATH", path).env("PROFILE", "web-test").env("SITE", &site));

    let mut node = Command::new("node");
    node.current_dir(repository("tests/browser")).env("KLC", KLC).env("SITE", &site);
    succeed(node.args(["--test", "--test-concurrency=1", "playground-module.test.mjs", "playground.test.mjs"]));
}

fn succeed(command: &mut Command) {
    let output = command.output().unwrap();
    let [stdout, stderr] = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    assert!(output.status.success(), "{stdout}{stderr}");
}
