//! A simulated address space. A page takes room only once it is written.

use std::collections::BTreeMap;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::{SEGMENTATION_FAULT, Stop};
use crate::ir::fold::Bits;

pub const PAGE: u64 = 4096;

#[derive(Default)]
pub struct Memory {
    /// The end of each mapping, by its start. Mappings are whole pages and do not overlap.
    mappings: BTreeMap<u64, u64>,
    /// By address.
    pages: FxHashMap<u64, Box<[u8; PAGE as usize]>>,
    pub(super) read_only: Range<u64>,
    /// The address of the last access that failed.
    pub(super) fault_address: u64,
}

impl Memory {
    /// Fills `bytes` from `address`.
    #[inline]
    pub fn read(&mut self, address: u64, bytes: &mut [u8]) -> Result<(), Stop> {
        for (page, within, part) in pieces(address, bytes.len()) {
            match self.pages.get(&page) {
                Some(contents) => bytes[part].copy_from_slice(&contents[within]),
                None => self.check_mapped(page + within.start as u64).map(|()| bytes[part].fill(0))?,
            }
        }
        Ok(())
    }

    #[inline]
    pub fn write(&mut self, address: u64, bytes: &[u8]) -> Result<(), Stop> {
        if self.read_only.contains(&address) && !bytes.is_empty() {
            return Err(self.fault(address));
        }
        for (page, within, part) in pieces(address, bytes.len()) {
            let contents = match self.pages.get_mut(&page) {
                Some(contents) => contents,
                None => {
                    self.check_mapped(page + within.start as u64)?;
                    self.pages.entry(page).or_insert_with(|| Box::new([0; PAGE as usize]))
                }
            };
            contents[within].copy_from_slice(&bytes[part]);
        }
        Ok(())
    }

    #[inline]
    pub fn load(&mut self, address: u64, size: u32) -> Result<Bits, Stop> {
        let mut bytes = [0; 16];
        self.read(address, &mut bytes[..size as usize])?;
        Ok(Bits::from_le_bytes(bytes))
    }

    #[inline]
    pub fn store(&mut self, address: u64, size: u32, value: Bits) -> Result<(), Stop> {
        self.write(address, &value.to_le_bytes()[..size as usize])
    }

    pub fn word(&mut self, address: u64) -> Result<u64, Stop> {
        Ok(self.load(address, 8)? as u64)
    }

    /// The bytes are read a page at a time, so a wild length faults before it costs memory.
    pub fn bytes(&mut self, address: u64, length: u64) -> Result<Vec<u8>, Stop> {
        let mut bytes = Vec::new();
        for (page, within, part) in pieces(address, saturated(length)) {
            bytes.resize(part.end, 0);
            self.read(page + within.start as u64, &mut bytes[part])?;
        }
        Ok(bytes)
    }

    /// The string at `address`, with its zero byte.
    pub fn string(&mut self, address: u64) -> Result<Vec<u8>, Stop> {
        let mut bytes = Vec::new();
        while bytes.last() != Some(&0) {
            bytes.push(self.load(address + bytes.len() as u64, 1)? as u8);
        }
        Ok(bytes)
    }

    pub(super) fn copy(&mut self, from: u64, length: u64, to: u64) -> Result<(), Stop> {
        let bytes = self.bytes(from, length)?;
        self.write(to, &bytes)
    }

    pub(super) fn fill(&mut self, byte: u8, length: u64, to: u64) -> Result<(), Stop> {
        let filled = [byte; PAGE as usize];
        pieces(to, saturated(length))
            .try_for_each(|(page, within, _)| self.write(page + within.start as u64, &filled[within]))
    }

    /// Maps zeros over whole pages, in place of whatever was there.
    pub(super) fn map(&mut self, range: Range<u64>) {
        self.unmap(range.clone());
        self.mappings.insert(range.start, range.end);
    }

    pub(super) fn unmap(&mut self, range: Range<u64>) {
        self.clear(range.clone());
        while let Some(old) = self.last_overlap(&range) {
            self.mappings.remove(&old.start);
            let rests = [(old.start, range.start), (range.end, old.end)];
            self.mappings.extend(rests.into_iter().filter(|(start, end)| start < end));
        }
    }

    /// Gives whole pages back their zeros.
    pub(super) fn clear(&mut self, range: Range<u64>) {
        if (range.end - range.start) / PAGE > self.pages.len() as u64 {
            self.pages.retain(|page, _| !range.contains(page));
        } else {
            range.step_by(PAGE as usize).for_each(|page| drop(self.pages.remove(&page)));
        }
    }

    pub(super) fn last_overlap(&self, range: &Range<u64>) -> Option<Range<u64>> {
        self.mappings
            .range(..range.end)
            .next_back()
            .map(|(&start, &end)| start..end)
            .filter(|old| old.end > range.start)
    }

    pub(super) fn check_mapped(&mut self, address: u64) -> Result<(), Stop> {
        self.last_overlap(&(address..address.saturating_add(1))).map(drop).ok_or_else(|| self.fault(address))
    }

    pub(super) fn fault(&mut self, address: u64) -> Stop {
        self.fault_address = address;
        SEGMENTATION_FAULT
    }
}

/// A wild length must stay wild on a 32-bit host.
fn saturated(length: u64) -> usize {
    usize::try_from(length).unwrap_or(usize::MAX)
}

/// Cuts an access at page boundaries: each page, the range within it, and the range within the access.
#[inline]
fn pieces(address: u64, length: usize) -> impl Iterator<Item = (u64, Range<usize>, Range<usize>)> {
    let mut done = 0;
    std::iter::from_fn(move || {
        let at = address.wrapping_add(done as u64);
        let offset = (at % PAGE) as usize;
        let size = (length - done).min(PAGE as usize - offset);
        done += size;
        (size > 0).then(|| (at - offset as u64, offset..offset + size, done - size..done))
    })
}
