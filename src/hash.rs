//! Hashes that the output depends on, and so must be the same on every host and in every release.
//!
//! A hash map's hasher is neither: it works in words of the host's width, and may change with its crate. These are
//! the values of Fx on a 64-bit host, which saved quads hold in their alias classes.

/// Digits of pi.
const SEEDS: [u64; 3] = [0x243f_6a88_85a3_08d3, 0x1319_8a2e_0370_7344, 0xa409_3822_299f_31d0];
const MULTIPLIER: u64 = 0xf135_7aea_2e62_a9c5;

/// Folding a wide product mixes every bit into both ends of the hash.
#[inline]
fn fold(a: u64, b: u64) -> u64 {
    let product = u128::from(a) * u128::from(b);
    product as u64 ^ (product >> 64) as u64
}

#[inline]
pub fn of_pair(first: u64, second: u64) -> u64 {
    fold(first ^ SEEDS[0], second ^ SEEDS[1])
}

pub fn of_bytes(bytes: &[u8]) -> u64 {
    let length = bytes.len();
    let number = |at: usize, size: usize| bytes[at..at + size].iter().rfold(0, |sum, &byte| sum << 8 | u64::from(byte));
    let (mut older, mut newer) = (SEEDS[0], SEEDS[1]);
    // The last 16 bytes or fewer are left for the end.
    for at in (0..length.saturating_sub(16)).step_by(16) {
        (older, newer) = (newer, fold(older ^ number(at, 8), SEEDS[2] ^ number(at + 8, 8)));
    }
    let (first, last) = match length {
        0 => (0, 0),
        1..4 => (number(0, 1), number(length - 1, 1) << 8 | number(length / 2, 1)),
        4..8 => (number(0, 4), number(length - 4, 4)),
        _ => (number(length.saturating_sub(16), 8), number(length - 8, 8)),
    };
    let mixed = fold(older ^ first, newer ^ last) ^ length as u64;
    (length as u64).wrapping_mul(MULTIPLIER).wrapping_add(mixed).wrapping_mul(MULTIPLIER).rotate_left(26)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_values_never_change() {
        let text = b"TheQuickBrownFoxJumpsOverTheLazyDog_0123456789";
        let sum = (0..=text.len()).map(|length| of_bytes(&text[..length])).fold(0, u64::wrapping_add);
        assert_eq!(sum, 11_110_336_701_500_553_597);
    }
}
