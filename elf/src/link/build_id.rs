//! `--build-id`: a note by which debuggers and profilers match a stripped file with its debug information.

use object::elf;

use super::layout::Layout;
use super::part::Part;

/// The sizes of the owner's name and of the ID, the type of note, and the owner's name.
const HEADER_SIZE: usize = 16;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum BuildId {
    /// A hash of the file, so that the same inputs give the same ID.
    Hash,
    Given(Vec<u8>),
}

impl BuildId {
    fn length(&self) -> usize {
        match self {
            BuildId::Hash => size_of::<u128>(),
            BuildId::Given(bytes) => bytes.len(),
        }
    }

    pub(super) fn note_size(&self) -> u64 {
        (HEADER_SIZE + self.length().next_multiple_of(4)) as u64
    }

    /// Fills in the note of a file that is otherwise finished.
    pub(super) fn write(&self, layout: &Layout, file: &mut [u8]) {
        let mut note = [4, self.length() as u32, elf::NT_GNU_BUILD_ID.0].map(u32::to_le_bytes).concat();
        note.extend(b"GNU\0");
        match self {
            BuildId::Hash => note.extend(xxhash_rust::xxh3::xxh3_128(file).to_le_bytes()),
            BuildId::Given(bytes) => note.extend(bytes),
        }
        file[layout.section(Part::BuildId).offset as usize..][..note.len()].copy_from_slice(&note);
    }
}
