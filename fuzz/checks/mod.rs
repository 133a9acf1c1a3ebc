//! What must hold of klc for any bytes, checked inside this process so that a fuzzer sees the coverage.
//!
//! Each function panics if it does not hold. The fuzz targets and the seeded tests call the same ones.

pub mod assembly;
pub mod encodings;
pub mod formatting;
pub mod objects;
pub mod parsers;
pub mod programs;
pub mod text;

use klc::driver::{Build, MessageFormat, Options, render};
use klc::source::Sources;

/// Runs one build with every internal check on. If it fails, gives its diagnostics, which must include an error.
fn build<T, E>(options: Options, action: impl FnOnce(&mut Build) -> Result<T, E>) -> Result<T, String> {
    let (sources, options) = (Sources::default(), Options { verify: true, threads: 1, ..options });
    let mut build = Build::new(&sources, &options);
    let result = action(&mut build);
    assert_eq!(result.is_err(), build.diagnostics.iter().any(|diagnostic| diagnostic.is_error()));
    let formats = [MessageFormat::Human, MessageFormat::Json];
    let shown =
        build.diagnostics.iter().take(20).flat_map(|one| formats.map(|format| render(one, &sources, format, false)));
    let shown: String = shown.collect();
    result.map_err(|_| shown)
}

fn level(optimise: bool) -> Options {
    Options { optimise, ..Options::default() }
}
