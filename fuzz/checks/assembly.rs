//! Any bytes as assembly, and as an ELF file to show.

use klc::driver::{Input, InputKind, Scope};
use klc::show::{self, Stage, Syntax};
use klc_encoder::text::{self, NoFiles, Text};

use super::{build, level};

/// The result is an error, or an object that can be read back.
pub fn assembles_or_explains(bytes: &[u8]) {
    for syntax in [text::Syntax::Att, text::Syntax::Intel] {
        let options =
            text::Options { syntax, budget: 1 << 16, debug_directory: Some(Vec::new()), ..Default::default() };
        let assembled = text::assemble(Text { bytes, start: 0 }, &options, &NoFiles);
        assert_eq!(assembled.object.is_none(), assembled.messages.iter().any(|message| message.is_error));
        assert!(
            assembled.messages.iter().all(|it| it.span.start <= it.span.end && it.span.end as usize <= bytes.len())
        );
        if let Some(object) = assembled.object {
            show::GivenFile::new(object.to_elf()).unwrap();
        }
    }
    _ = show::explain(&String::from_utf8_lossy(bytes), Syntax::Intel);
}

/// The result is a listing or an error.
pub fn shows_or_explains(bytes: &[u8]) {
    let input = || vec![Input { name: "input".into(), kind: InputKind::Object, bytes: bytes.to_vec() }];
    for stage in [Stage::Asm, Stage::Bytes, Stage::Elf] {
        _ = build(level(false), |build| build.listing(input(), Scope::Program, stage, show::Options::default()));
    }
    _ = build(level(false), |build| build.explore(input(), Syntax::Intel, false));
}
