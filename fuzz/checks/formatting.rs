//! The promises of `klc fmt`.

use klc::kl::format::format;
use klc::kl::parse_alone;
use klc::parallel::with_large_stack;
use klc::source::{SourceFile, Sources};
use klc_generators::{Choices, kl, mutate};

/// A file with a syntax error is refused. Any other keeps its tree and its comments, and is then left as it is. Says
/// whether it was formatted.
pub fn keeps_its_promises(bytes: &[u8]) -> bool {
    let sources = Sources::default();
    let Ok(file) = sources.add("input".into(), bytes.to_vec(), true) else { return false };
    // Moving a zero byte nearer to the start makes a file count as binary.
    !bytes.contains(&0) && with_large_stack(|| check(file, &sources))
}

/// The same for a generated program, laid out as the bytes say.
pub fn keeps_them_for_a_program(bytes: &[u8]) {
    let mut choices = Choices::from_bytes(bytes);
    if let Some(program) = kl::generate(&mut choices) {
        assert!(keeps_its_promises(program.source.as_bytes()));
        keeps_its_promises(mutate::respace(&program.source, &mut choices).as_bytes());
    }
}

fn check(file: &SourceFile, sources: &Sources) -> bool {
    let Some(before) = tree(file) else {
        assert!(format(file).is_err());
        return false;
    };
    let text = String::from_utf8_lossy(file.text());
    let once = format(file).unwrap_or_else(|errors| panic!("{errors:?} in\n{text}"));
    let formatted = sources.add("once".into(), once.clone().into_bytes(), true).unwrap();
    assert!(tree(formatted) == Some(before), "the tree has changed:\n{text}\n{once}");
    assert!(ink(&once) == ink(&text), "a token or a comment has changed:\n{text}\n{once}");
    let twice = format(formatted).unwrap();
    let difference = once.lines().zip(twice.lines()).find(|(once, twice)| once != twice);
    assert!(once == twice, "formatting again changes {difference:#?} in\n{once}");
    true
}

/// All of the syntax tree but the places in it.
pub fn tree(file: &SourceFile) -> Option<String> {
    let tree = format!("{:?}", parse_alone(file).ok()?);
    Some(tree.split("Pos(").map(|part| part.trim_start_matches(|it: char| it.is_ascii_digit())).collect())
}

/// The tokens and comments, in order, without the separators that may come and go.
fn ink(text: &str) -> String {
    text.replace(|it: char| it.is_ascii_whitespace() || it == ',' || it == ';', "")
}
