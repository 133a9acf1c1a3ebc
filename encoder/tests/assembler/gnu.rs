//! Runs GNU's tools.

use std::process::Command;

/// The object that `as` makes, and what it says.
pub fn assemble(text: &str) -> (Option<Vec<u8>>, String) {
    let directory = tempfile::tempdir().unwrap();
    std::fs::write(directory.path().join("t.s"), text).unwrap();
    let output = Command::new("as").args(["t.s", "-o", "t.o"]).current_dir(&directory).output().unwrap();
    (std::fs::read(directory.path().join("t.o")).ok(), String::from_utf8_lossy(&output.stderr).into_owned())
}

/// What a tool prints about a file with these bytes.
pub fn inspect(tool: &str, arguments: &[&str], bytes: &[u8]) -> String {
    let directory = tempfile::tempdir().unwrap();
    std::fs::write(directory.path().join("t.o"), bytes).unwrap();
    let output = Command::new(tool).args(arguments).arg("t.o").current_dir(&directory).output().unwrap();
    let complaints = String::from_utf8_lossy(&output.stderr);
    // readelf does not know the relocations for thread-local variables in debug information.
    assert!(complaints.lines().all(|line| line.contains("unsupported reloc type")), "{tool}: {complaints}");
    String::from_utf8(output.stdout).unwrap()
}
