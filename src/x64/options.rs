//! What the caller may ask of the back end.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Options {
    /// Spend time and bytes on faster code: planned registers, aligned loops, late prologues and no frame pointer.
    pub optimise: bool,
    pub features: Features,
    /// Use no absolute address in code, so that the object can go into a position-independent executable.
    pub position_independent: bool,
    /// Prove each register allocation right, and panic if it is not.
    pub verify: bool,
    pub record: Record,
}

/// What the back end tells about the code, beyond its bytes. It never changes them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Record {
    #[default]
    Nothing,
    /// What a debugger needs: lines, the frame and the places of slots.
    Debug,
    /// That, each instruction and the live intervals.
    Listing,
}

bitflags::bitflags! {
    /// The instructions that may be used beyond the x86-64 baseline, which has SSE2.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Features: u8 {
        /// x86-64-v2: `popcnt` and SSE up to 4.2.
        const V2 = 1;
        /// x86-64-v3: those, AVX2, BMI1, BMI2 and `lzcnt`.
        const V3 = 0b11;
    }
}

impl Features {
    /// The features that `-march=name` stands for.
    pub fn from_architecture(name: &str) -> Option<Features> {
        match name {
            "x86-64" | "k8" | "nocona" | "core2" => Some(Features::empty()),
            "x86-64-v2" | "nehalem" | "corei7" | "westmere" | "sandybridge" | "ivybridge" => Some(Features::V2),
            "x86-64-v3" | "x86-64-v4" | "haswell" | "core-avx2" | "broadwell" => Some(Features::V3),
            _ if name.starts_with("znver") || name.contains("lake") => Some(Features::V3),
            "native" => Some(Features::native()),
            _ => None,
        }
    }

    fn native() -> Features {
        use std::arch::is_x86_feature_detected as has;
        if has!("avx2") && has!("bmi1") && has!("bmi2") && has!("lzcnt") {
            Features::V3
        } else if has!("sse4.2") && has!("popcnt") {
            Features::V2
        } else {
            Features::empty()
        }
    }
}
