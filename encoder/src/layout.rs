//! Branch relaxation: every jump starts short, and grows if its target is out of reach (Szymanski, 1978).

use iced_x86::ConditionCode;

use crate::Label;

/// Bytes whose number depends on the layout.
#[derive(Clone, Copy)]
pub struct Gap {
    /// Where it stands among the fixed bytes.
    offset: u32,
    /// The size of this gap and all before it.
    growth: u32,
    pub kind: GapKind,
}

#[derive(Clone, Copy)]
pub enum GapKind {
    Jump {
        condition: ConditionCode,
        target: Label,
        is_short: bool,
    },
    /// Up to a multiple of 2 to the `power`, unless that takes more than `limit` bytes.
    Padding {
        power: u8,
        limit: u32,
    },
    /// Zeros, for the caller to fill.
    Reserved {
        size: u32,
    },
}

impl GapKind {
    pub fn max_size(self) -> u32 {
        match self {
            GapKind::Jump { .. } => 6,
            GapKind::Padding { power, limit } => limit.min(1 << power),
            GapKind::Reserved { size } => size,
        }
    }
}

impl Gap {
    #[inline]
    pub fn new(offset: u32, kind: GapKind) -> Gap {
        Gap { offset, growth: 0, kind }
    }

    fn end(&self) -> u32 {
        self.offset + self.growth
    }
}

/// A place in the code, as the fixed bytes and the gaps before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Point {
    pub offset: u32,
    pub gaps: u32,
}

impl Point {
    pub const UNBOUND: Point = Point { offset: 0, gaps: u32::MAX };

    #[inline]
    pub fn resolve(self, gaps: &[Gap]) -> u32 {
        let before = gaps.get(..self.gaps as usize).expect("a label in use is bound");
        self.offset.wrapping_add(before.last().map_or(0, |gap| gap.growth))
    }
}

/// One jump that grows can push the next out of reach, and so on. After this many rounds all jumps are made long,
/// which keeps the time linear.
const MAX_ROUNDS: u32 = 24;

pub fn relax(gaps: &mut [Gap], labels: &[Point]) {
    for round in 0.. {
        measure(gaps);
        let mut has_grown = false;
        for index in 0..gaps.len() {
            if let GapKind::Jump { condition, target, is_short: true } = gaps[index].kind {
                let distance = labels[target.index()].resolve(gaps).wrapping_sub(gaps[index].end()) as i32;
                if i8::try_from(distance).is_err() || round == MAX_ROUNDS {
                    gaps[index].kind = GapKind::Jump { condition, target, is_short: false };
                    has_grown = true;
                }
            }
        }
        if !has_grown {
            return;
        }
    }
}

fn measure(gaps: &mut [Gap]) {
    let mut growth = 0;
    for gap in gaps {
        growth += match gap.kind {
            GapKind::Jump { is_short: true, .. } => 2,
            GapKind::Jump { condition: ConditionCode::None, .. } => 5,
            GapKind::Jump { .. } => 6,
            GapKind::Padding { power, limit } => {
                let size = (gap.offset + growth).wrapping_neg() % (1 << power);
                if size <= limit { size } else { 0 }
            }
            GapKind::Reserved { size } => size,
        };
        gap.growth = growth;
    }
}

/// The fixed bytes with the gaps filled in.
pub fn fill(fixed: &[u8], gaps: &[Gap], labels: &[Point]) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(fixed.len() + gaps.last().map_or(0, |gap| gap.growth as usize));
    let mut copied = 0;
    for gap in gaps {
        bytes.extend_from_slice(&fixed[copied..gap.offset as usize]);
        copied = gap.offset as usize;
        match gap.kind {
            GapKind::Jump { condition, target, is_short } => {
                write_jump(
                    &mut bytes,
                    condition,
                    is_short,
                    labels[target.index()].resolve(gaps).wrapping_sub(gap.end()),
                );
            }
            GapKind::Padding { .. } => fill_with_nops(&mut bytes, gap.end() as usize),
            GapKind::Reserved { .. } => bytes.resize(gap.end() as usize, 0),
        }
    }
    bytes.extend_from_slice(&fixed[copied..]);
    bytes
}

pub fn fill_with_nops(bytes: &mut Vec<u8>, length: usize) {
    while bytes.len() < length {
        bytes.extend_from_slice(NOPS[(length - bytes.len()).min(NOPS.len()) - 1]);
    }
}

pub fn write_jump(bytes: &mut Vec<u8>, condition: ConditionCode, is_short: bool, distance: u32) {
    let [a, b, c, d] = distance.to_le_bytes();
    // iced lists the conditions in the processor's order, after `None`.
    match ((condition as u8).checked_sub(1), is_short) {
        (None, true) => bytes.extend_from_slice(&[0xeb, a]),
        (None, false) => bytes.extend_from_slice(&[0xe9, a, b, c, d]),
        (Some(number), true) => bytes.extend_from_slice(&[0x70 + number, a]),
        (Some(number), false) => bytes.extend_from_slice(&[0x0f, 0x80 + number, a, b, c, d]),
    }
}

/// One instruction that does nothing, of each length.
const NOPS: [&[u8]; 10] = [
    &[0x90],
    &[0x66, 0x90],
    &[0x0f, 0x1f, 0],
    &[0x0f, 0x1f, 0x40, 0],
    &[0x0f, 0x1f, 0x44, 0, 0],
    &[0x66, 0x0f, 0x1f, 0x44, 0, 0],
    &[0x0f, 0x1f, 0x80, 0, 0, 0, 0],
    &[0x0f, 0x1f, 0x84, 0, 0, 0, 0, 0],
    &[0x66, 0x0f, 0x1f, 0x84, 0, 0, 0, 0, 0],
    &[0x66, 0x2e, 0x0f, 0x1f, 0x84, 0, 0, 0, 0, 0],
];
