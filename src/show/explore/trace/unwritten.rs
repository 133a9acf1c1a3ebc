//! The bytes of variables that nothing has written yet. They hold whatever an earlier call left there.

use std::collections::BTreeMap;
use std::ops::Range;

/// The end of each stretch, by its start. No two overlap.
#[derive(Default)]
pub struct Unwritten(BTreeMap<u64, u64>);

impl Unwritten {
    pub fn add(&mut self, bytes: Range<u64>) {
        if !bytes.is_empty() {
            self.remove(bytes.clone());
            self.0.insert(bytes.start, bytes.end);
        }
    }

    pub fn remove(&mut self, bytes: Range<u64>) {
        while let Some((&start, &end)) = self.0.range(..bytes.end).next_back()
            && bytes.start < end
            && !bytes.is_empty()
        {
            self.0.remove(&start);
            for rest in [start..bytes.start, bytes.end..end] {
                if !rest.is_empty() {
                    self.0.insert(rest.start, rest.end);
                }
            }
        }
    }

    pub fn covers(&self, bytes: Range<u64>) -> bool {
        self.0.range(..=bytes.start).next_back().is_some_and(|(_, &end)| bytes.end <= end)
    }

    pub fn overlaps(&self, bytes: Range<u64>) -> bool {
        self.0.range(..bytes.end).next_back().is_some_and(|(_, &end)| bytes.start < end)
    }

    pub fn stretches(&self) -> impl Iterator<Item = Range<u64>> {
        self.0.iter().map(|(&start, &end)| start..end)
    }
}
