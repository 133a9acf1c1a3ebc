//! Programs from csmith (Yang and others, "Finding and Understanding Bugs in C Compilers", 2011), with gcc's output.
//!
//! csmith's choices are its own, so a failing program is reduced as text, and checked for undefined behaviour anew.

use std::fs;
use std::io;
use std::ops::Range;
use std::path::Path;

use crate::{Failure, Language, Mode, Outcome, Program, Runner};

/// Where Debian puts csmith's headers.
pub const INCLUDE_OPTION: &str = "-I/usr/include/csmith";

/// csmith's program for `seed`, or `None` if it runs too long. csmith and gcc take far longer than klc, so their
/// results are kept in `cache`.
pub fn program(runner: &Runner, seed: u64, cache: &Path) -> io::Result<Option<Program>> {
    let [source_path, output_path] = ["c", "out"].map(|extension| cache.join(format!("{seed}.{extension}")));
    if !output_path.exists() {
        let (seed, functions) = (seed.to_string(), (1 + seed % 6).to_string());
        let generated = runner.run(["csmith", "--seed", &seed, "--max-funcs", &functions, "--concise"])?;
        if generated.status != 0 {
            return Err(io::Error::other(format!("csmith failed: {}", generated.errors)));
        }
        let outcome = runner.run_with_peer(&generated.output, &["gcc", "-w", "-ftoplevel-reorder"])?;
        if outcome.status == 1 || outcome.status == 127 {
            return Err(io::Error::other(format!("gcc failed: {}", outcome.errors)));
        }
        fs::create_dir_all(cache)?;
        fs::write(&source_path, generated.output)?;
        fs::write(&output_path, outcome.output)?;
    }
    let (source, output) = (fs::read_to_string(source_path)?, fs::read_to_string(output_path)?);
    let expected = Some(Outcome { output, ..Outcome::default() }).filter(|outcome| !outcome.output.is_empty());
    Ok(expected.is_some().then_some(Program { language: Language::C, source, expected }))
}

/// A small C program that fails as `program` does.
pub fn reduce(runner: &Runner, program: &Program, failure: &Failure) -> Program {
    let with_source = |source: &str| Program { language: Language::C, source: source.to_owned(), expected: None };
    let source = reduce_text(program.source.as_bytes(), |text| {
        str::from_utf8(text).is_ok_and(|text| still_fails(runner, &with_source(text), failure).unwrap_or(false))
    });
    with_source(&String::from_utf8_lossy(&source))
}

/// The cheap tests come first, since most candidates do not even compile.
fn still_fails(runner: &Runner, program: &Program, failure: &Failure) -> io::Result<bool> {
    const STRICT_GCC: [&str; 10] = [
        "gcc",
        "-ftoplevel-reorder",
        "-fsanitize=undefined",
        "-fsanitize-undefined-trap-on-error",
        "-ftrivial-auto-var-init=pattern",
        "-Werror=uninitialized",
        "-Werror=return-type",
        "-Werror=implicit",
        "-Werror=int-conversion",
        "-Werror=return-local-addr",
    ];
    let actual = match runner.execute(program, failure.mode)? {
        Err(build) if Failure::of_build(failure.mode, build.clone()).symptom != failure.symptom => return Ok(false),
        // A crash is a bug whatever the input, but a refusal only if the input is right.
        Err(build) => return Ok(build.status != 1 || runner.run_with_peer(&program.source, &STRICT_GCC)?.status == 0),
        Ok(actual) => actual,
    };
    let is_wrong = |expected: &Outcome| {
        let found = Failure::of_run(failure.mode, expected, &actual);
        expected.status == 0 && found.is_some_and(|found| found.symptom == failure.symptom)
    };
    if failure.mode != Mode::Unoptimised
        && failure.mode != Mode::Interpreted
        && !runner.execute(program, Mode::Unoptimised)?.is_ok_and(|plain| is_wrong(&plain))
    {
        return Ok(false);
    }
    Ok(is_wrong(&runner.run_with_peer(&program.source, &STRICT_GCC)?))
}

/// Cuts down the text of a program in any of the three languages while it `fails`: first by whole statements, the
/// largest first, then by C's initialisers, and then by what stands in parentheses.
pub fn reduce_text(text: &[u8], mut fails: impl FnMut(&[u8]) -> bool) -> Vec<u8> {
    let mut text = text.to_vec();
    loop {
        let before = text.len();
        let mut attempt = |text: &mut Vec<u8>, range: Range<usize>, with: &[u8]| {
            let candidate = [&text[..range.start], with, &text[range.end..]].concat();
            (candidate.len() < text.len() && fails(&candidate)).then(|| *text = candidate).is_some()
        };
        for count in [64, 16, 4, 1] {
            let mut start = 0;
            while start < text.len() {
                let end = (0..count).fold(start, |end, _| statement_end(&text, end));
                if !attempt(&mut text, start..end, b"") {
                    start = if count > 1 && end > start { end } else { line_end(&text, start) };
                }
            }
        }
        let mut open = 0;
        while let Some(distance) = text[open..].iter().position(|&byte| byte == b'{') {
            open += distance;
            if matches!(text[..open].trim_ascii_end().last(), Some(b'=' | b'{' | b',')) {
                let initialiser = open..group_end(&text, open);
                attempt(&mut text, initialiser, b"{0}");
            }
            open += 1;
        }
        let mut open = 0;
        while let Some(distance) = text[open..].iter().position(|&byte| byte == b'(') {
            open += distance;
            let group = open..group_end(&text, open);
            let call = text[..open].iter().rposition(|&byte| !byte.is_ascii_alphanumeric() && byte != b'_');
            let whole = call.map_or(0, |before| before + 1)..group.end;
            let mut simpler = vec![b"0".to_vec(), b"1".to_vec()];
            simpler.extend(inner_groups(&text, &group).map(|inner| text[inner].to_vec()));
            let is_changed = simpler.iter().any(|with| attempt(&mut text, whole.clone(), with));
            open = if is_changed { whole.start } else { open + 1 };
        }
        if text.len() == before {
            return text;
        }
    }
}

fn line_end(text: &[u8], start: usize) -> usize {
    text[start..].iter().position(|&byte| byte == b'\n').map_or(text.len(), |length| start + length + 1)
}

/// The end of the bracket that opens at `open`.
fn group_end(text: &[u8], open: usize) -> usize {
    let mut depth = 0;
    let closes = |byte: &u8| {
        depth += i32::from(b"({[".contains(byte)) - i32::from(b")}]".contains(byte));
        depth == 0
    };
    text[open..].iter().position(closes).map_or(text.len(), |length| open + length + 1)
}

/// The parentheses directly inside `group`.
fn inner_groups(text: &[u8], group: &Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let next = |from: usize| {
        let open = from + text.get(from..group.end)?.iter().position(|&byte| byte == b'(')?;
        Some(open..group_end(text, open))
    };
    std::iter::successors(next(group.start + 1), move |previous| next(previous.end))
}

/// The end of the line at `start`, and of any braces that open on it or right after it. A closing brace stops it.
fn statement_end(text: &[u8], start: usize) -> usize {
    let mut at = start;
    while let Some(&byte) = text.get(at) {
        at = match byte {
            b'{' => group_end(text, at),
            b'}' if text[start..at].trim_ascii().is_empty() => return start,
            b'\n' if !text[at..].trim_ascii_start().starts_with(b"{") => return at + 1,
            _ => at + 1,
        };
    }
    at
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reduction_drops_statements_and_operands() {
        let text = b"int a;\nint f()\n{\n  a = 1;\n  a = (g(2) + ((bad) * 3));\n}\nint h() {\n  return 0;\n}\n";
        // As with a real failure, a candidate must keep both the fault and the function around it.
        let fails = |text: &[u8]| [b"bad", b"f()"].iter().all(|needed| text.windows(3).any(|word| word == *needed));
        let reduced = reduce_text(text, fails);
        assert_eq!(String::from_utf8(reduced).unwrap(), "int f()\n{\n  a = (bad);\n}\n");
    }

    #[test]
    fn reduction_empties_initialisers() {
        let reduced = reduce_text(b"int a[2][2] = {{1, 2}, {3, 7}};\n", |text| text.contains(&b'7'));
        assert_eq!(String::from_utf8(reduced).unwrap(), "int a[2][2] = {{0}, {3, 7}};\n");
    }
}
