//! Searches and tests on source bytes, which the lexer is built from.

use crate::intern::padded;

/// The offset of the first byte from `at` on for which `stops` holds, which it must for a newline. It tests sixteen
/// bytes at a time with no branch between them, so it compiles to vector instructions.
#[inline(always)]
pub(super) fn scan(text: &[u8], at: usize, stops: impl Fn(u8) -> bool) -> usize {
    scan_padded(text, at, b'\n', stops)
}

/// The same for a text that seems to end with `padding`, for which `stops` must hold.
#[inline(always)]
pub(super) fn scan_padded(text: &[u8], mut at: usize, padding: u8, stops: impl Fn(u8) -> bool) -> usize {
    loop {
        let mut chunk = padded(&text[at..], padding);
        for byte in &mut chunk {
            *byte = if stops(*byte) { 0xff } else { 0 };
        }
        let found = top_bits(chunk);
        if found != 0 {
            return at + found.trailing_zeros() as usize;
        }
        at += chunk.len();
    }
}

/// The top bit of each byte, the first byte's lowest.
#[inline(always)]
fn top_bits(chunk: [u8; 16]) -> i32 {
    cfg_select! {
        target_arch = "x86_64" => {
            use std::arch::x86_64::{_mm_loadu_si128, _mm_movemask_epi8};
            // SAFETY: every x86-64 processor has SSE2, and the load reads exactly `chunk`.
            unsafe { _mm_movemask_epi8(_mm_loadu_si128(chunk.as_ptr().cast())) }
        }
        _ => chunk.iter().rev().fold(0, |bits, byte| bits << 1 | i32::from(byte >> 7)),
    }
}

#[inline(always)]
pub(super) fn is_word_byte(byte: u8) -> bool {
    ((byte | 0x20).wrapping_sub(b'a') < 26) | (byte.wrapping_sub(b'0') < 10) | (byte == b'_') | (byte == b'$')
}

/// White space within a line.
#[inline(always)]
pub(super) fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\r' | b'\x0b' | b'\x0c')
}

/// The character at the start of `text`, if it is valid UTF-8.
pub(super) fn first_character(text: &[u8]) -> Option<char> {
    text[..text.len().min(4)].utf8_chunks().next()?.valid().chars().next()
}

/// The length of the backslash and line ending at the start of `text`. As in gcc, spaces may lie between them.
pub(super) fn splice_length(text: &[u8]) -> Option<usize> {
    let rest = text.strip_prefix(b"\\")?;
    let gap = rest.iter().position(|byte| !matches!(byte, b' ' | b'\t' | b'\r'))?;
    (rest[gap] == b'\n').then_some(gap + 2)
}

/// `text` without the splice at its end, if it has one.
pub(super) fn strip_splice(text: &[u8]) -> Option<&[u8]> {
    let line = text.strip_suffix(b"\n")?;
    let last = line.iter().rposition(|byte| !matches!(byte, b' ' | b'\t' | b'\r'))?;
    (line[last] == b'\\').then(|| &line[..last])
}

pub(super) fn without_splices(mut text: &[u8]) -> Vec<u8> {
    let mut joined = Vec::with_capacity(text.len());
    while let Some(&byte) = text.first() {
        let splice = splice_length(text);
        joined.extend(splice.is_none().then_some(byte));
        text = &text[splice.unwrap_or(1)..];
    }
    joined
}
