//! The names that `__builtin_cpu_supports` and `__builtin_cpu_is` take.
//!
//! The library's `__klc_cpu_word(n)` gives word `n` of what `cpuid` says, less the features whose registers the kernel
//! does not save. Saved objects hold these numbers, so they never change.

use std::ops::RangeInclusive;

/// For each word, the names of its bits, each with its number (Intel SDM volume 2, CPUID).
const FEATURES: &str = "\
    0:sse3 1:pclmul 9:ssse3 12:fma 13:cmpxchg16b 19:sse4.1 20:sse4.2 22:movbe 23:popcnt 25:aes 26:xsave 27:osxsave \
    28:avx 29:f16c 30:rdrnd
    8:cmpxchg8b 15:cmov 23:mmx 24:fxsave 25:sse 26:sse2
    0:fsgsbase 2:sgx 3:bmi 4:hle 5:avx2 8:bmi2 11:rtm 16:avx512f 17:avx512dq 18:rdseed 19:adx 21:avx512ifma \
    23:clflushopt 24:clwb 26:avx512pf 27:avx512er 28:avx512cd 29:sha 30:avx512bw 31:avx512vl
    0:prefetchwt1 1:avx512vbmi 4:pku 5:waitpkg 6:avx512vbmi2 7:shstk 8:gfni 9:vaes 10:vpclmulqdq 11:avx512vnni \
    12:avx512bitalg 14:avx512vpopcntdq 22:rdpid 25:cldemote 27:movdiri 28:movdir64b
    2:avx5124vnniw 3:avx5124fmaps 8:avx512vp2intersect 14:serialize 23:avx512fp16
    4:avxvnni 5:avx512bf16
    0:lahf_lm 5:abm 5:lzcnt 6:sse4a 8:prfchw 11:xop 16:fma4 21:tbm";

/// The levels of the psABI, each of which includes the one before.
const LEVELS: &str = "\
    x86-64 sse2
    x86-64-v2 cmpxchg16b lahf_lm popcnt sse3 ssse3 sse4.1 sse4.2
    x86-64-v3 avx avx2 bmi bmi2 f16c fma lzcnt movbe
    x86-64-v4 avx512f avx512bw avx512cd avx512dq avx512vl";

/// The word that holds `vendor << 16 | family << 8 | model`, where Intel is vendor 1 and AMD 2.
pub const IDENTITY: u32 = 7;

/// Each kind of processor, with the identities that it has.
const KINDS: &str = "\
    intel 10000-1ffff
    amd 20000-2ffff
    atom 1061c 10626
    core2 1060f 10617 1061d
    nehalem 1061a 1061e-1061f 1062e
    westmere 10625 1062c 1062f
    sandybridge 1062a 1062d
    ivybridge 1063a 1063e
    haswell 1063c 1063f 10645-10646
    broadwell 1063d 10647 1064f 10656
    skylake 1064e 1065e 1068e 1069e 106a5-106a6
    amdfam10h 21000-210ff
    amdfam15h 21500-215ff
    amdfam17h 21700-217ff
    amdfam19h 21900-219ff
    znver1 21700-2172f
    znver2 21730-217ff
    znver3 21900-2190f 21920-2195f";

/// The word and the bit of each feature that a name stands for.
pub fn feature_bits(name: &str) -> Option<Vec<(u32, u32)>> {
    let mut bits = Vec::new();
    for level in LEVELS.lines() {
        let (level, features) = level.trim().split_once(' ')?;
        bits.extend(features.split(' ').filter_map(feature_bit));
        if level == name {
            return Some(bits);
        }
    }
    Some(vec![feature_bit(name)?])
}

fn feature_bit(name: &str) -> Option<(u32, u32)> {
    for (word, line) in (0..).zip(FEATURES.lines()) {
        for (bit, feature) in line.split_whitespace().filter_map(|entry| entry.split_once(':')) {
            if feature == name {
                return Some((word, bit.parse().ok()?));
            }
        }
    }
    None
}

pub fn identities(name: &str) -> Option<Vec<RangeInclusive<u32>>> {
    let line = KINDS.lines().find(|line| line.split_whitespace().next() == Some(name))?;
    let mut ranges = Vec::new();
    for range in line.split_whitespace().skip(1) {
        let (first, last) = range.split_once('-').unwrap_or((range, range));
        ranges.push(u32::from_str_radix(first, 16).ok()?..=u32::from_str_radix(last, 16).ok()?);
    }
    Some(ranges)
}
