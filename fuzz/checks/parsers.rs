//! Any bytes as input to the parsers of KL's library, with Rust's crates as oracles.
//!
//! The parsers run in a compiled KL program, so a fuzzer is guided only by what the oracles make of the bytes.

use std::io::{BufRead, BufReader, Write};
use std::process::{ChildStdin, ChildStdout, Command, Stdio};
use std::sync::{LazyLock, Mutex};

use klc::driver::{Input, Language};
use num_bigint::{BigInt, BigUint, Sign};

use super::{build, level};

const REFUSED: &str = "error";

/// The two ends of `parsers.kl`, which ends when this process does.
static PROGRAM: LazyLock<Mutex<(ChildStdin, BufReader<ChildStdout>)>> = LazyLock::new(|| {
    let source = Input::source("parsers.kl", Language::Kl, include_str!("parsers.kl"));
    let executable = build(level(true), |build| build.executable(vec![source])).unwrap();
    // Another process writes the file: a thread of this one might fork while it is open, and so keep it from running.
    let script =
        format!("f=$(mktemp); head -c {} >$f; chmod +x $f; exec 3<$f; rm $f; exec /dev/fd/3", executable.len());
    #[allow(clippy::zombie_processes, reason = "it lives as long as this process")]
    let mut child =
        Command::new("sh").args(["-c", &script]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut input, mut output) = (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()));
    input.write_all(&executable).unwrap();
    output.read_line(&mut String::new()).unwrap();
    Mutex::new((input, output))
});

fn ask(word: &str, first: &[u8], second: &[u8]) -> String {
    let (input, output) = &mut *PROGRAM.lock().unwrap();
    let heading = format!("{word} {} {}\n", first.len(), second.len());
    input.write_all(&[heading.as_bytes(), first, second].concat()).unwrap();
    let mut answer = String::new();
    output.read_line(&mut answer).unwrap();
    answer.strip_suffix('\n').expect("the program is still running").to_owned()
}

/// Raw bytes seldom get far into a parser, so each is also tried as the number of a token.
fn spell(bytes: &[u8], tokens: &[&str]) -> String {
    bytes.iter().map(|&byte| tokens[usize::from(byte) % tokens.len()]).collect()
}

/// JSON is accepted just when `serde_json` accepts it, and is written back with the same meaning.
pub fn json_agrees(bytes: &[u8]) {
    const TOKENS: [&str; 24] = [
        "[",
        "]",
        "[",
        "]",
        "{\"k\":",
        "}",
        ",",
        ",",
        ",\"j\":",
        "\"",
        "\"é\"",
        "0",
        "12",
        "-",
        ".5",
        "e3",
        "null",
        "true",
        " ",
        "\\n",
        "\\ud83d",
        "\\ude00",
        "\\u0041",
        "9223372036854775807",
    ];
    for text in [bytes, spell(bytes, &TOKENS).as_bytes()] {
        let answer = ask("json", text, b"");
        match serde_json::from_slice(text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text)) {
            Ok(expected) => assert!(are_alike(&serde_json::from_str(&answer).unwrap(), &expected), "{answer}"),
            // Its limit on nesting is the lower.
            Err(error) if error.to_string().contains("recursion") => {}
            Err(_) => assert_eq!(answer, REFUSED, "{}", text.escape_ascii()),
        }
    }
}

/// `serde_json` may misread the last bit of a float.
fn are_alike(a: &serde_json::Value, b: &serde_json::Value) -> bool {
    use serde_json::Value::{Array, Number, Object};
    match (a, b) {
        (Number(a), Number(b)) if a.is_f64() => {
            let (a, b) = (a.as_f64().unwrap(), b.as_f64().unwrap());
            (a - b).abs() <= (a.abs() * 1e-15).max(f64::MIN_POSITIVE)
        }
        (Array(a), Array(b)) => a.len() == b.len() && a.iter().zip(b).all(|(a, b)| are_alike(a, b)),
        (Object(a), Object(b)) => a.len() == b.len() && a.iter().all(|(key, a)| are_alike(a, &b[key])),
        _ => a == b,
    }
}

/// Any pattern compiles or is refused, and one that `regex_lite` also takes finds the same matches and groups.
pub fn regex_agrees(bytes: &[u8]) {
    const TOKENS: [&str; 32] = [
        "a", "a", "b", "b", "ab", "€", ".", "[ab]", "[^a]", "\\w", "\\s", "(a|b)", "(ab|a)", "(a*)", "(b+?)", "(?:",
        "(", ")", ")", "|", "*", "+", "?", "*?", "{2}", "{1,3}", "^", "$", "\\b", "(?m)", "(?i)A", "\\B",
    ];
    let (pattern, text) = bytes.split_at(bytes.first().map_or(0, |&first| usize::from(first % 12)).min(bytes.len()));
    ask("regex", pattern, text);
    ask("regex", bytes, text);
    // The repeated text is too long to be retraced by backtracking.
    let times = if bytes.len() % 16 == 15 { 400 } else { 1 };
    let letters = ["a", "a", "a", "b", "b", "ab", "c", " ", "\n", "€"];
    let (pattern, text) = (spell(pattern, &TOKENS), spell(&text[..text.len().min(40)], &letters).repeat(times));
    let answer = ask("regex", pattern.as_bytes(), text.as_bytes());
    if let Ok(oracle) = regex_lite::Regex::new(&pattern)
        && answer != REFUSED
    {
        let mut spans = Vec::new();
        for groups in oracle.captures_iter(&text) {
            spans.extend(groups.iter().map(|group| group.map(|part| (part.start(), part.end()))));
        }
        assert_eq!(answer, format!("{spans:?}"), "{pattern} in {text:?}");
    }
}

/// Any text is a number or is refused, and numbers made of long runs of alike limbs compute as `num_bigint` says.
pub fn big_integers_agree(bytes: &[u8]) {
    let digits = bytes.strip_prefix(b"-").or(bytes.strip_prefix(b"+")).unwrap_or(bytes);
    let is_number = !digits.is_empty() && digits.iter().all(u8::is_ascii_digit);
    assert_eq!(ask("big", bytes, b"0") != REFUSED, is_number);

    let (first, second) = bytes.split_at(bytes.first().map_or(0, |&first| usize::from(first) * bytes.len() / 256));
    let (a, b) = (number_from(first), number_from(second));
    let float: f64 = a.to_string().parse().unwrap();
    let mut expected = format!("{} {} {} {} {} ", &a + &b, &a - &b, &a * &b, &a * &a, a < b);
    expected += &format!("{} {} {} ", a.magnitude().sqrt(), &a << 70 >> 135, float.to_bits());
    if b.sign() != Sign::NoSign {
        expected += &format!("{} {} {}", &a / &b, &a % &b, a.modpow(&77.into(), &b.magnitude().clone().into()));
    }
    assert!(ask("big", a.to_string().as_bytes(), b.to_string().as_bytes()) == expected, "{a} and {b}");
}

fn number_from(bytes: &[u8]) -> BigInt {
    let mut digits = Vec::new();
    for &byte in bytes.iter().take(60) {
        let limb = match byte % 4 {
            0 => 0,
            1 => u64::MAX,
            _ => u64::from(byte).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (byte / 128 * (byte % 64)),
        };
        digits.extend(limb.to_le_bytes().repeat(if byte % 3 == 0 { usize::from(byte / 8) } else { 1 }));
    }
    BigInt::from_biguint(if bytes.len() % 3 == 1 { Sign::Minus } else { Sign::Plus }, BigUint::from_bytes_le(&digits))
}

/// Any text is a date or is refused. A date reads back as itself, and keeps the day that was written.
pub fn dates_read_back(bytes: &[u8]) {
    let mut damaged = *b"2024-02-29T23:59:60.5+01:30";
    for pair in bytes.chunks_exact(2).take(3) {
        damaged[usize::from(pair[0]) % damaged.len()] = b"0123456789-+:.Z\xff"[usize::from(pair[1] % 16)];
    }
    for text in [bytes, &damaged] {
        let answer = ask("date", text, b"");
        let day = answer.split(' ').next().unwrap();
        assert!(answer == REFUSED || text[..10].ends_with(day.as_bytes()), "{answer} from {}", text.escape_ascii());
    }
}
