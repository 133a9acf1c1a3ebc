//! The memory that whole loops write.

use index_vec::{IndexVec, index_vec};

use super::*;
use crate::ir::*;
use crate::opt::tuning::loops::*;

/// The memory that a loop writes: exact while there is little of it, and a summary beyond that.
#[derive(Clone, Debug, Default)]
pub struct Region {
    locations: Vec<Location>,
    footprint: Footprint,
    has_any_private: bool,
}

impl Region {
    pub fn add(&mut self, aliases: &Aliases, touched: &Touched) {
        match touched {
            Touched::Nothing => {}
            Touched::Within(footprint) => self.footprint.add(footprint),
            Touched::At(location) if self.locations.contains(location) => {}
            Touched::At(location) if self.locations.len() < MAX_WRITTEN_LOCATIONS => self.locations.push(*location),
            Touched::At(location) => {
                // Without its address, an access may be punning any other to the same root.
                let class = if location.root.is_none() { location.class } else { AliasClass::ANY };
                self.has_any_private |= !aliases.include(&mut self.footprint, &Location { class, ..*location });
            }
        }
    }

    pub fn add_region(&mut self, aliases: &Aliases, other: &Region) {
        for &location in &other.locations {
            self.add(aliases, &Touched::At(location));
        }
        self.footprint.add(&other.footprint);
        self.has_any_private |= other.has_any_private;
    }

    pub fn may_overlap(&self, aliases: &Aliases, location: &Location) -> bool {
        aliases.is_within(location, &self.footprint)
            || self.has_any_private && aliases.exposure(location.root) == Exposure::Private
            || self.locations.iter().any(|other| aliases.may_overlap(other, location))
    }

    /// See [`Aliases::overlap`].
    pub fn overlap(&self, aliases: &Aliases, location: &Location) -> Overlap {
        if self.may_overlap(aliases, location) {
            Overlap::Possible
        } else if *location != location.untyped() && self.may_overlap(aliases, &location.untyped()) {
            Overlap::AsOtherType
        } else {
            Overlap::Never
        }
    }

    pub fn overlaps_footprint(&self, aliases: &Aliases, footprint: &Footprint) -> bool {
        self.footprint.overlaps(footprint)
            || self.locations.iter().any(|location| aliases.is_within(location, footprint))
    }
}

/// What each loop writes, its inner loops included.
pub fn loop_writes(function: &Function, forest: &Forest, aliases: &Aliases) -> IndexVec<LoopId, Region> {
    let mut regions = index_vec![Region::default(); forest.loops.len()];
    for &block in &forest.order {
        if let Some(id) = forest.loop_of(block) {
            for quad in function.block_quads(block) {
                regions[id].add(aliases, &aliases.written(function, quad));
            }
        }
    }
    for (id, inner) in forest.loops.iter_enumerated() {
        if let Some(parent) = inner.parent {
            let (inside, outside) = regions.raw.split_at_mut(parent.index());
            outside[0].add_region(aliases, &inside[id.index()]);
        }
    }
    regions
}
