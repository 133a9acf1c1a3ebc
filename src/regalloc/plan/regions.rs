//! Finds the loops, as runs of blocks that end in a backward jump.
//!
//! ```text
//! block 0
//! block 1  <-----.        region 0: blocks 0..5, the function
//! block 2  <-.   |        region 1: blocks 1..4
//!          --'   |        region 2: blocks 2..3
//! block 3  ------'
//! block 4
//! ```
//!
//! This is only an estimate of the real loops. It decides where live intervals are split, never what is correct.

use std::cmp::Reverse;

use super::*;

/// The whole function, or a loop.
#[derive(Clone, Debug)]
pub struct Region {
    pub blocks: Range<BlockNumber>,
    pub is_loop: bool,
    /// How often control comes in from outside.
    pub entries: f32,
    /// How many levels of loops it contains.
    height: u32,
}

/// A block as one region around it sees it.
#[derive(Clone, Copy, Default)]
pub struct BlockWeight {
    /// Its frequency, except that a loop inside the region counts once for each entry. That loop gets a plan of its
    /// own, so the outer plan decides only what happens on the way in and out.
    pub weight: f32,
    /// It is in no loop inside the region.
    pub is_own: bool,
}

/// Fills `regions` with the function and its loops. They nest properly, and each comes before those inside it.
pub fn find(code: &Code, regions: &mut Vec<Region>) {
    regions.clear();
    regions.push(Region { blocks: code.block_numbers(), is_loop: false, entries: 1.0, height: 0 });
    // The loops around the current block, the innermost last.
    let mut open: Vec<Region> = Vec::new();
    for number in code.block_numbers() {
        if let Some(end) = end_of_loop(code, number) {
            let mut region = Region { blocks: number..end, is_loop: true, entries: 0.0, height: 0 };
            // Runs that overlap without nesting are one loop with several ways round.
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
            if region.height < tuning::MAX_REGION_HEIGHT {
                region.entries = count_entries(code, &region.blocks);
                if goes_round(code, &region) {
                    regions.push(region);
                }
            }
        }
    }
    regions[1..].sort_unstable_by_key(|region| (region.blocks.start, Reverse(region.blocks.end)));
}

/// The block after the last one that jumps back to `head`, if any does.
fn end_of_loop(code: &Code, head: BlockNumber) -> Option<BlockNumber> {
    let mut end = None;
    for edge in code.edges_into(code.block(head)) {
        // Cold blocks lie at the end of the function, so a jump back from one would take in all that is between.
        if !edge.is_forward() && !code.block(edge.from).is_cold {
            end = end.max(Some(edge.from + 1));
        }
    }
    end
}

fn count_entries(code: &Code, blocks: &Range<BlockNumber>) -> f32 {
    let mut entries = 0.0;
    for block in span(&code.blocks, blocks) {
        for edge in code.edges_into(block) {
            if !blocks.contains(&edge.from) {
                entries += edge.frequency;
            }
        }
    }
    entries
}

fn goes_round(code: &Code, region: &Region) -> bool {
    let least = tuning::LEAST_TURNS_OF_A_LOOP * region.entries;
    span(&code.blocks, &region.blocks).iter().any(|block| block.frequency > least)
}

/// Sets the weight of each block of `region`. The regions that follow it, `later`, start with those inside it.
pub fn weigh_blocks(code: &Code, region: &Region, later: &[Region], weights: &mut [BlockWeight]) {
    for block in region.blocks.clone() {
        weights[block as usize] = BlockWeight { weight: code.block(block).frequency, is_own: true };
    }
    for inner in later {
        if inner.blocks.start >= region.blocks.end {
            break;
        }
        // A loop inside an inner loop has been dealt with as a part of that.
        if !weights[inner.blocks.start as usize].is_own {
            continue;
        }
        for block in inner.blocks.clone() {
            let weight = inner.entries.min(code.block(block).frequency);
            weights[block as usize] = BlockWeight { weight, is_own: false };
        }
    }
}
