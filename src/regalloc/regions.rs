//! Finds the loops, as runs of blocks that end in a backward jump.
//!
//! This is only an estimate of the real loops. It decides where live intervals are split, never what is correct.

use std::ops::Range;

use super::Code;

/// The whole function, or a loop.
#[derive(Clone, Debug)]
pub struct Region {
    pub blocks: Range<u32>,
    /// How often control comes in from outside.
    pub entries: f32,
    /// How many levels of loops it contains.
    height: u32,
}

/// Loops around this many levels of others are left to the region outside them, so that the work is linear.
const MAX_HEIGHT: u32 = 5;

/// Fills `regions` with the function and its loops. They nest properly, and each comes before those inside it.
pub fn find(code: &Code, regions: &mut Vec<Region>) {
    regions.clear();
    regions.push(Region { blocks: 0..code.blocks.len() as u32, entries: 1.0, height: 0 });
    let mut open: Vec<Region> = Vec::new();
    for (number, block) in (0..).zip(&code.blocks) {
        let latches = code.edges_into(block).filter(|edge| !code.blocks[edge.from as usize].is_cold);
        if let Some(end) = latches.map(|edge| edge.from + 1).max().filter(|&end| end > number) {
            // Runs that overlap without nesting are one loop with several ways round.
            let mut region = Region { blocks: number..end, entries: 0.0, height: 0 };
            while let Some(outer) = open.pop_if(|outer| outer.blocks.end <= end) {
                region.blocks.start = outer.blocks.start;
                region.height = region.height.max(outer.height);
            }
            open.push(region);
        }
        if let Some(mut region) = open.pop_if(|region| region.blocks.end == number + 1) {
            if let Some(outer) = open.last_mut() {
                outer.height = outer.height.max(region.height + 1);
            }
            if region.height < MAX_HEIGHT && measure(code, &mut region) {
                regions.push(region);
            }
        }
    }
    regions[1..].sort_unstable_by_key(|region| (region.blocks.start, !region.blocks.end));
}

/// Counts the entries to a region, and tells whether control goes round in it.
fn measure(code: &Code, region: &mut Region) -> bool {
    let blocks = super::span(&code.blocks, &region.blocks);
    let edges = blocks.iter().flat_map(|block| code.edges_into(block));
    region.entries = edges.filter(|edge| !region.blocks.contains(&edge.from)).map(|edge| edge.frequency).sum();
    blocks.iter().any(|block| block.frequency > 1.25 * region.entries)
}
