//! The extensions of x86-64 that code may use.

use serde::{Deserialize, Serialize};

/// Declares each feature: its bit, its name in `-mNAME` and `target("NAME")`, and the feature that it builds on.
macro_rules! features {
    ($($feature:ident $bit:literal $name:literal $($implied:ident)?;)*) => {
        bitflags::bitflags! {
            /// What may be used beyond the baseline, which has SSE2. Each feature includes those that it builds on,
            /// so whatever contains `AVX2` contains `SSE4_1` too.
            #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
            pub struct Features: u32 {
                $(const $feature = 1 << $bit $(| Self::$implied.bits())?;)*
            }
        }

        const NAMES: &[(&str, Features)] = &[$(($name, Features::$feature),)*];
    };
}

features! {
    SSE3 0 "sse3";
    SSSE3 1 "ssse3" SSE3;
    SSE4_1 2 "sse4.1" SSSE3;
    SSE4_2 3 "sse4.2" SSE4_1;
    AVX 4 "avx" SSE4_2;
    AVX2 5 "avx2" AVX;
    FMA 6 "fma" AVX;
    F16C 7 "f16c" AVX;
    POPCNT 8 "popcnt";
    LZCNT 9 "lzcnt";
    BMI1 10 "bmi";
    BMI2 11 "bmi2";
    MOVBE 12 "movbe";
    CMPXCHG16B 13 "cx16";
    XSAVE 14 "xsave";
    ADX 15 "adx";
    AES 16 "aes";
    PCLMUL 17 "pclmul";
    SHA 18 "sha";
    RDRAND 19 "rdrnd";
    RDSEED 20 "rdseed";
}

impl Features {
    /// The levels of the x86-64 psABI (table 3.1).
    pub const V2: Features = Features::SSE4_2.union(Features::POPCNT).union(Features::CMPXCHG16B);
    pub const V3: Features = Features::V2
        .union(Features::AVX2.union(Features::FMA).union(Features::F16C).union(Features::XSAVE))
        .union(Features::BMI1.union(Features::BMI2).union(Features::LZCNT).union(Features::MOVBE));

    /// What `-mNAME` turns on. The baseline's own features have names too, and add nothing.
    pub fn named(name: &str) -> Option<Features> {
        let features = match name {
            "mmx" | "sse" | "sse2" | "fxsr" => Features::empty(),
            "sse4" => Features::SSE4_2,
            _ => NAMES.iter().find(|row| row.0 == name)?.1,
        };
        Some(features)
    }

    /// The name of every feature that is here.
    pub fn names(self) -> impl Iterator<Item = &'static str> {
        NAMES.iter().filter(move |row| self.contains(row.1)).map(|row| row.0)
    }

    /// The macros by which a C program sees these features.
    pub fn macros(self) -> Vec<String> {
        let mut macros = Vec::new();
        for name in self.names() {
            macros.push(match name {
                "cx16" => "__GCC_HAVE_SYNC_COMPARE_AND_SWAP_16".to_owned(),
                _ => format!("__{}__", name.to_uppercase().replace('.', "_")),
            });
        }
        // No processor has AVX without XSAVE, or SSE4.2 without its `crc32`.
        if self.contains(Features::AVX) && !self.contains(Features::XSAVE) {
            macros.push("__XSAVE__".to_owned());
        }
        if self.contains(Features::SSE4_2) {
            macros.push("__CRC32__".to_owned());
        }
        macros
    }

    /// What `-mno-NAME` leaves: neither that feature nor any that builds on it.
    pub fn without(self, unwanted: Features) -> Features {
        let mut left = Features::empty();
        for &(_, feature) in NAMES {
            if self.contains(feature) && (unwanted.is_empty() || !feature.contains(unwanted)) {
                left |= feature;
            }
        }
        left
    }

    /// The features that `-march=name` stands for.
    pub fn from_architecture(name: &str) -> Option<Features> {
        let haswell = Features::V3 | Features::PCLMUL | Features::RDRAND;
        let broadwell = haswell | Features::ADX | Features::RDSEED;
        Some(match name {
            "x86-64" | "k8" | "opteron" | "athlon64" => Features::empty(),
            "nocona" | "amdfam10" | "barcelona" => Features::SSE3 | Features::CMPXCHG16B,
            "core2" | "atom" | "bonnell" | "btver1" => Features::SSSE3 | Features::CMPXCHG16B,
            "x86-64-v2" | "nehalem" | "corei7" => Features::V2,
            "westmere" | "silvermont" | "goldmont" | "tremont" => Features::V2 | Features::PCLMUL,
            "sandybridge" | "ivybridge" | "corei7-avx" | "btver2" => {
                Features::V2 | Features::PCLMUL | Features::AVX | Features::XSAVE
            }
            "x86-64-v3" | "x86-64-v4" => Features::V3,
            "haswell" | "core-avx2" => haswell,
            "broadwell" => broadwell,
            _ if name.contains("lake") || name.ends_with("rapids") => broadwell | Features::AES,
            _ if name.starts_with("znver") => broadwell | Features::AES | Features::SHA,
            #[cfg(target_arch = "x86_64")]
            "native" => Features::native(),
            _ => return None,
        })
    }

    /// What the processor that runs the compiler has.
    #[cfg(target_arch = "x86_64")]
    pub fn native() -> Features {
        macro_rules! detect {
            ($($name:tt $feature:ident),*) => {
                Features::empty() $(| if is_x86_feature_detected!($name) { Features::$feature } else { Features::empty() })*
            };
        }
        detect!(
            "sse3" SSE3, "ssse3" SSSE3, "sse4.1" SSE4_1, "sse4.2" SSE4_2, "avx" AVX, "avx2" AVX2, "fma" FMA,
            "f16c" F16C, "popcnt" POPCNT, "lzcnt" LZCNT, "bmi1" BMI1, "bmi2" BMI2, "movbe" MOVBE,
            "cmpxchg16b" CMPXCHG16B, "xsave" XSAVE, "adx" ADX, "aes" AES, "pclmulqdq" PCLMUL, "sha" SHA,
            "rdrand" RDRAND, "rdseed" RDSEED
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_feature_brings_those_below_it_and_takes_away_those_above() {
        let avx2 = Features::named("avx2").unwrap() | Features::BMI2;
        assert_eq!(avx2.names().collect::<Vec<_>>(), ["sse3", "ssse3", "sse4.1", "sse4.2", "avx", "avx2", "bmi2"]);
        assert_eq!(avx2.without(Features::SSE4_1), Features::SSSE3 | Features::BMI2);
    }
}
