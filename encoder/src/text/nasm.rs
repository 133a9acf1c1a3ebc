//! Tells a file that was written for NASM, so that it gets one error and not one for each line.

use super::Text;
use super::cursor::{Cursor, Lower};
use super::message::{Message, fault};

/// Words that start a line only in NASM, with what to write instead.
const TRANSLATIONS: [(&str, &str); 12] = [
    ("section segment", "`.section`"),
    ("global", "`.globl`"),
    ("extern", "nothing: an undefined name is external"),
    ("bits default use64", "nothing"),
    ("db", "`.byte` or `.ascii`"),
    ("dw", "`.short`"),
    ("dd", "`.long`"),
    ("dq", "`.quad`"),
    ("resb resw resd resq", "`.zero`"),
    ("equ %define %assign", "`NAME = VALUE`"),
    ("times %rep", "`.rept` and `.endr`"),
    ("%macro", "`.macro` and `.endm`"),
];

pub fn recognise(text: Text) -> Option<Message> {
    let mut cursor = Cursor::new(text.bytes);
    while cursor.at < text.bytes.len() {
        // NASM's data follows a label, with or without a colon.
        for _ in 0..2 {
            cursor.take(b'[');
            let start = cursor.start();
            cursor.take(b'%');
            cursor.word();
            let (end, word) = (cursor.at, Lower::new(&text.bytes[start..cursor.at]));
            let is_known = |words: &str| words.split(' ').any(|known| known.as_bytes() == word.get());
            if !cursor.take(b':')
                && !cursor.is_at_end()
                && !matches!(cursor.peek(), b',' | b'=' | b'+' | b'(')
                && let Some((_, instead)) = TRANSLATIONS.iter().find(|row| is_known(row.0))
            {
                let error = fault("this file is written for NASM, and klc reads the syntax of GNU `as`")
                    .note(format!("in place of `{}`, write {instead}", String::from_utf8_lossy(word.get())))
                    .help(
                        "assemble it with `nasm -f elf64` and give klc the object; or start it with \
                         `.intel_syntax noprefix`, start comments with `#`, and write an address as `offset NAME`",
                    );
                return Some(error.into_message(text.start + start as u32..text.start + end as u32));
            }
            if text.bytes[start..].starts_with(b".") || cursor.text[start..].starts_with(b"/*") {
                break;
            }
        }
        if cursor.text[cursor.at..].starts_with(b"/*") {
            break;
        }
        cursor.skip_line();
        cursor.next_statement();
    }
    None
}
