//! Writes a [`Library`](crate::library::Library) as a Rust expression and the bytes that it includes.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::path::PathBuf;

use klc_elf::Binding;

use crate::library::Member;

#[derive(Default)]
pub struct Tables {
    bytes: Vec<u8>,
    members: Vec<Range<u32>>,
    exports: BTreeMap<String, usize>,
    imports: BTreeSet<String>,
    files: BTreeMap<String, Range<u32>>,
}

impl Tables {
    pub fn add_member(&mut self, member: &Member) {
        for &(name, _) in member.names.iter().filter(|name| name.1 != Binding::Local) {
            let earlier = self.exports.insert(name.to_owned(), self.members.len());
            assert!(earlier.is_none(), "the library defines `{name}` twice");
        }
        self.imports.extend(member.wanted.iter().map(|wanted| wanted.0.to_owned()));
        let range = append(&mut self.bytes, &postcard::to_stdvec(member).expect("a member can be encoded"));
        self.members.push(range);
    }

    pub fn add_file(&mut self, path: &str, text: &[u8]) {
        self.files.insert(path.to_owned(), append(&mut self.bytes, text));
    }

    /// Writes `STEM.rs` and `STEM.bin`.
    pub fn write(self, stem: &str) -> std::io::Result<()> {
        let directory = PathBuf::from(std::env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
        let Tables { mut bytes, members, exports, imports, files } = self;
        // The names lie together, so that a search touches few pages.
        let mut name = |name: String| append(&mut bytes, name.as_bytes());
        let exports: Vec<_> = exports.into_iter().map(|(export, member)| (name(export), member)).collect();
        let imports: Vec<_> = imports.into_iter().map(|import| (name(import), ())).collect();
        let files: Vec<_> = files.into_iter().map(|(path, text)| (name(path), text)).collect();
        let expression = format!(
            "Library {{ bytes: include_bytes!(\"{stem}.bin\"), members: &{members:?}, exports: &{exports:?}, \
             imports: &{imports:?}, files: &{files:?} }}"
        );
        std::fs::write(directory.join(format!("{stem}.bin")), bytes)?;
        std::fs::write(directory.join(format!("{stem}.rs")), expression)
    }
}

fn append(bytes: &mut Vec<u8>, more: &[u8]) -> Range<u32> {
    bytes.extend_from_slice(more);
    (bytes.len() - more.len()) as u32..bytes.len() as u32
}
