//! Cuts a template into text and references to operands (GCC's manual, "Assembler Template").

use super::Dialect;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Piece<'a> {
    Text(&'a str),
    /// `%0`, `%k1` or `%[sum]`.
    Operand {
        modifier: Option<char>,
        which: Which<'a>,
    },
    /// `%=`: a number that no other copy of any statement has, for making labels.
    Unique,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Which<'a> {
    Number(usize),
    Name(&'a str),
}

/// Of the alternatives in `{att|intel}`, it keeps that for `dialect`. An error is a whole message.
pub fn pieces(template: &str, dialect: Dialect) -> Result<Vec<Piece<'_>>, String> {
    let wanted = if dialect == Dialect::Att { 0 } else { 1 };
    let (mut pieces, mut rest) = (Vec::new(), template);
    // Between braces, the number of `|` so far.
    let mut alternative: Option<usize> = None;
    while let Some(first) = rest.chars().next() {
        let (piece, length) = match (first, alternative) {
            ('%', _) => escape(&rest[1..]).map(|(piece, length)| (piece, length + 1))?,
            ('{', Some(_)) => return Err("alternatives in braces cannot lie inside others".into()),
            ('{', None) | ('|' | '}', Some(_)) => {
                alternative = if first == '}' { None } else { Some(alternative.map_or(0, |number| number + 1)) };
                (Piece::Text(""), 1)
            }
            _ => {
                let after = &rest[first.len_utf8()..];
                let length = first.len_utf8() + after.find(['%', '{', '|', '}']).unwrap_or(after.len());
                (Piece::Text(&rest[..length]), length)
            }
        };
        if piece != Piece::Text("") && alternative.is_none_or(|number| number == wanted) {
            pieces.push(piece);
        }
        rest = &rest[length..];
    }
    if alternative.is_some() { Err("this template has a `{` without a `}`".into()) } else { Ok(pieces) }
}

/// What follows a `%`, and its length.
fn escape(text: &str) -> Result<(Piece<'_>, usize), String> {
    let modifier = match text.chars().next() {
        Some('%' | '{' | '|' | '}') => return Ok((Piece::Text(&text[..1]), 1)),
        Some('=') => return Ok((Piece::Unique, 1)),
        // These stand for a separator that GNU `as` does not need, and a prefix that is not used.
        Some(';' | '!') => return Ok((Piece::Text(""), 1)),
        Some(letter) if letter.is_ascii_alphabetic() => Some(letter),
        _ => None,
    };
    let start = usize::from(modifier.is_some());
    let rest = &text[start..];
    if let Some((name, _)) = rest.strip_prefix('[').and_then(|rest| rest.split_once(']')) {
        return Ok((Piece::Operand { modifier, which: Which::Name(name) }, start + name.len() + 2));
    }
    let digits = rest.find(|next: char| !next.is_ascii_digit()).unwrap_or(rest.len());
    match rest[..digits].parse() {
        Ok(number) => Ok((Piece::Operand { modifier, which: Which::Number(number) }, start + digits)),
        Err(_) => {
            let word = text.split(|next: char| !next.is_ascii_alphanumeric()).next().unwrap_or_default();
            Err(format!("`%{word}` names no operand; where an `asm` has operands, a register is written `%%{word}`"))
        }
    }
}

/// The template that stands for just this text.
pub fn escaped(text: &str) -> String {
    let mut template = String::with_capacity(text.len());
    for character in text.chars() {
        if matches!(character, '%' | '{' | '}') {
            template.push('%');
        }
        template.push(character);
    }
    template
}

/// The words of a template that may be symbols from outside it. One too many does no harm.
pub fn names(template: &str) -> Vec<&str> {
    let is_in_word = |character: char| character.is_alphanumeric() || matches!(character, '_' | '.' | '$');
    let (mut names, mut labels) = (Vec::new(), Vec::new());
    for statement in template.split(['\n', ';']) {
        let (mut rest, mut has_mnemonic) = (statement, false);
        while let Some(start) = rest.find(|character| is_in_word(character) && character != '$') {
            let (before, from_word) = rest.split_at(start);
            let (word, after) = from_word.split_at(from_word.find(|next| !is_in_word(next)).unwrap_or(from_word.len()));
            rest = after;
            // A register, an operand, or a kind of relocation.
            let is_marked = before.ends_with(['%', '@']);
            if !has_mnemonic && after.starts_with(':') {
                labels.push(word);
            } else if !has_mnemonic && !after.trim_start().starts_with('=') {
                has_mnemonic = !matches!(word, "lock" | "rep" | "repe" | "repz" | "repne" | "repnz");
            } else if !is_marked && !word.starts_with(|first: char| first == '.' || first.is_ascii_digit()) {
                has_mnemonic = true;
                names.push(word);
            }
        }
    }
    names.retain(|name| !labels.contains(name));
    names.sort_unstable();
    names.dedup();
    names
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_what_is_neither_instruction_nor_register_nor_label() {
        let template = "again: lock incl count(%%rip); mov $table+8, %k0\n jz again; call add@PLT; jmp 1f";
        assert_eq!(names(template), ["add", "count", "table"]);
    }

    #[test]
    fn a_template_is_cut_for_its_dialect() {
        let operand = |modifier, which| Piece::Operand { modifier, which };
        let (first, sum) = (operand(Some('k'), Which::Number(1)), operand(None, Which::Name("sum")));
        let template = "add{l %k1,%[sum]| %[sum],%k1}";
        let [add, comma] = ["add", ","].map(Piece::Text);
        assert_eq!(pieces(template, Dialect::Att).unwrap(), [add, Piece::Text("l "), first, comma, sum]);
        assert_eq!(pieces(template, Dialect::Intel).unwrap(), [add, Piece::Text(" "), sum, comma, first]);
    }
}
