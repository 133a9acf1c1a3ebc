//! Nearly every punctuator is settled by its first two bytes. A table of those spares the lexer a branch for each kind,
//! which the processor could not predict.

use super::token::{DIGRAPHS, PUNCTUATORS, TokenKind};

/// A punctuator of one byte or two.
#[derive(Clone, Copy)]
pub(super) struct Pair {
    pub kind: TokenKind,
    pub length: u8,
}

/// The punctuator that a text starts with, if these first bytes leave no doubt.
#[inline(always)]
pub(super) fn settled_by(first: u8, second: u8) -> Option<Pair> {
    *PAIRS.get(usize::from(first))?.get(usize::from(second))?
}

static PAIRS: [[Option<Pair>; 128]; 128] = {
    let mut table = [[None; 128]; 128];
    let mut index = 0;
    while index < PUNCTUATORS.len() {
        let (text, kind) = PUNCTUATORS[index];
        if let &[only] = text.as_bytes() {
            table[only as usize] = [Some(Pair { kind, length: 1 }); 128];
            // A splice may hide the second byte.
            table[only as usize][b'\\' as usize] = None;
        }
        index += 1;
    }
    index = 0;
    while index < PUNCTUATORS.len() {
        let (text, kind) = PUNCTUATORS[index];
        match *text.as_bytes() {
            [first, second] => table[first as usize][second as usize] = Some(Pair { kind, length: 2 }),
            // `<<=` is listed after `<<`, and so puts it in doubt.
            [first, second, _] => table[first as usize][second as usize] = None,
            _ => {}
        }
        index += 1;
    }
    index = 0;
    while index < DIGRAPHS.len() {
        let text = DIGRAPHS[index].0.as_bytes();
        table[text[0] as usize][text[1] as usize] = None;
        index += 1;
    }
    // `.5` is a number.
    let mut digit = b'0';
    while digit <= b'9' {
        table[b'.' as usize][digit as usize] = None;
        digit += 1;
    }
    table
};
