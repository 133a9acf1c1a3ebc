//! Any bytes as source.

use klc::c::preprocess::Style;
use klc::driver::{Input, Language, Options};

use super::{build, level};

/// The text could name a device or a huge file to include, and waiting for that would be no fault of klc's.
fn reaches_outside(bytes: &[u8]) -> bool {
    bytes.windows(2).any(|pair| matches!(pair, b"</" | b"\"/")) || bytes.windows(3).any(|path| path == b"../")
}

/// The result is a program or an error at both levels.
pub fn compiles_or_explains(bytes: &[u8], language: Language) {
    let input = || vec![Input::source("input", language, bytes)];
    if !reaches_outside(bytes) && build(level(false), |build| build.check(input())).is_ok() {
        // Even so it may not link, as when it lacks `main`.
        _ = build(Options { debug: true, ..level(false) }, |build| build.executable(input()));
        _ = build(level(true), |build| build.executable(input()));
    }
}

/// The result is text or an error, and preprocessing that text changes nothing but its spacing.
pub fn preprocesses_faithfully(bytes: &[u8]) {
    let preprocess = |language, text: &[u8], style| {
        let mut options = level(false);
        options.preprocessor.source_date = Some(0);
        build(options, |build| build.preprocess(Input::source("input", language, text), style))
    };
    if reaches_outside(bytes) {
        return;
    }
    let Ok(once) = preprocess(Language::C, bytes, Style { is_plain: true, ..Style::default() }) else { return };
    // Text that is no token, such as a lone quote, can swallow what is put after it.
    if once.iter().all(|byte| !b"\\'\"\0".contains(byte) && byte.is_ascii()) {
        let twice = preprocess(Language::PreprocessedC, &once, Style { is_plain: true, ..Style::default() }).unwrap();
        let words =
            |text: &[u8]| String::from_utf8_lossy(text).split_whitespace().map(str::to_owned).collect::<Vec<_>>();
        assert_eq!(words(&once), words(&twice));
    }
    _ = preprocess(Language::C, bytes, Style::default());
}
