//! Spoils good programs in the ways that editing does, to reach the errors that lie behind the parser.

use crate::Choices;

/// Text that is known to lead somewhere unusual.
const ODDITIES: [&[u8]; 30] = [
    b"0",
    b"-1",
    b"2147483648",
    b"9223372036854775807",
    b"18446744073709551616",
    b"1e999",
    b"1.5",
    b"\"\"",
    b"\"",
    b"'",
    b"\\\n",
    b"/*",
    b"\n#",
    b"##",
    b"...",
    b"()",
    b"[]",
    b"{}",
    b"[0]",
    b"*",
    b"&",
    b"void",
    b"_",
    b"\xff",
    b"\xe2\x80\x9c",
    b"\xe7\x8e\x8b",
    b"\r\n",
    b";",
    b",",
    b"=",
];

fn is_word(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || *byte == b'_'
}

/// `text` with a few words or runs of words deleted, copied, exchanged or replaced.
pub fn mutate(text: &[u8], choices: &mut Choices) -> Vec<u8> {
    let joins = |left: &u8, right: &u8| (is_word(left) && is_word(right)) || *right == b' ';
    let mut words: Vec<&[u8]> = text.chunk_by(joins).collect();
    for _ in 0..choices.pick(&[1, 1, 2, 3, 6]) {
        if words.is_empty() {
            break;
        }
        let (at, other) = (choices.below(words.len()), choices.below(words.len()));
        let length = choices.pick(&[1, 1, 2, 4, 12]);
        let run = |start: usize| start..words.len().min(start + length);
        match choices.below(12) {
            0 => _ = words.drain(run(at)),
            1 => _ = words.splice(at..at, words[run(other)].to_vec()),
            2 => words.swap(at, other),
            3 => words.insert(at, choices.pick(&ODDITIES)),
            4 | 5 => words[at] = choices.pick(&ODDITIES),
            6 if choices.percent(30) => words.truncate(at),
            6 | 7 => {
                let line = |start: usize| (start..words.len()).find(|&index| words[index].starts_with(b"\n"));
                if let (Some(to), Some(start)) = (line(at), line(other))
                    && let Some(end) = line(start + 1)
                {
                    words.splice(to..to, words[start..end].to_vec());
                }
            }
            // One name for another still parses, and so tests the checker.
            _ => {
                let name = |start: usize| (start..words.len()).find(|&index| is_word(&words[index][0]));
                if let (Some(to), Some(from)) = (name(at), name(other)) {
                    words.splice(to..=to, [words[from], b" "]);
                }
            }
        }
    }
    words.concat()
}

/// What [`respace`] puts between tokens.
const GAPS: [&str; 14] = [
    " ",
    "\n",
    "\n",
    "\n\n\n",
    "\r\n\t",
    "/* a */",
    " /* b, c; */ ",
    " // d\n",
    "// é  \n\n",
    "\n// e\n",
    "\n\n/// f\n// g\n\n",
    "\n/* h */ ",
    " /* i\n /* j */ */\n",
    " /* k */ // l\n",
];

/// KL with line ends and comments in odd places, and sometimes with longer names, so that fewer lines fit. It nearly
/// always still parses.
pub fn respace(text: &str, choices: &mut Choices) -> String {
    let (chance, suffix) = (choices.pick(&[0, 1, 3, 10, 40]), "_".repeat(choices.pick(&[0, 0, 3, 9, 30])));
    let joins_lines = !text.contains("//") && choices.percent(30);
    let (mut result, mut is_quoted, mut is_comment) = (String::new(), false, false);
    let characters: Vec<char> = text.chars().chain([' ']).collect();
    for pair in characters.windows(2) {
        let [character, next] = [pair[0], pair[1]];
        is_quoted ^= character == '"' && !is_comment && !result.ends_with(['\\', '\'']);
        is_comment = character != '\n' && (is_comment || !is_quoted && [character, next] == ['/', '/']);
        result.push(if character == '\n' && joins_lines && !is_quoted { ' ' } else { character });
        if is_quoted || is_comment || character == '\'' || next == '\'' {
            continue;
        }
        // No keyword is one letter, or has a digit.
        let word = &result[result.trim_end_matches(|it: char| it.is_ascii_alphanumeric()).len()..];
        let is_name = word.starts_with(char::is_alphabetic) && (word.len() == 1 || character.is_ascii_digit());
        if is_name && !next.is_alphanumeric() && next != '"' && next != '#' {
            result += &suffix;
        }
        let is_between_tokens =
            [character, next].iter().any(|&it| " \n()[]{},;".contains(it)) || next == '.' && character.is_alphabetic();
        if is_between_tokens && character != '#' && choices.percent(chance) {
            result += choices.pick(&GAPS);
        }
    }
    result
}
