//! Symbol versions (Linux Standard Base 5.0, 10.7), by which a library can change a function and keep the old one.
//!
//! A file lists the versions that it defines, and those that it needs of each library, in one numbering. A third table
//! gives each dynamic symbol one of the numbers.

use object::elf::{self, VersionFlags, VersionIndex, VersymIndex};
use object::write::elf::{Verdef, Vernaux, Verneed};

use crate::link::part::VersionCounts;
use crate::link::program::*;
use crate::tables::{Strings, encoder};
use crate::{LinkOptions, SharedLibrary};

/// 0 means local, and 1 the file itself, or no version.
const FIRST_NUMBER: usize = 2;

#[derive(Default)]
pub struct Versions {
    pub of_symbols: Vec<u8>,
    pub defined: Vec<u8>,
    pub needed: Vec<u8>,
    pub counts: VersionCounts,
}

/// A version, and the position in [`Program::needed`] of the library that has it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Need<'a> {
    library: usize,
    version: &'a str,
}

impl Versions {
    pub fn new<'a>(
        program: &Program<'a>,
        libraries: &[SharedLibrary<'_>],
        options: &LinkOptions,
        order: &[DynamicId],
        names: &mut Strings,
    ) -> Versions {
        let positions: Vec<Option<usize>> =
            libraries.iter().map(|it| program.needed.iter().position(|&name| name == it.needed_name())).collect();
        let need_of = |symbol: &DynamicSymbol<'a>| match symbol.source {
            Source::Library(index, _) => Some(Need { library: positions[index]?, version: symbol.version? }),
            _ => None,
        };
        let mut needs: Vec<Need<'_>> = program.dynamic_symbols.iter().filter_map(need_of).collect();
        needs.sort_unstable();
        needs.dedup();
        let defined = defined_versions(program, options);

        let mut versions = Versions::default();
        if needs.is_empty() && defined.is_empty() {
            return versions;
        }
        encoder().gnu_versym(&mut versions.of_symbols, elf::VER_NDX_LOCAL.into());
        for symbol in order.iter().map(|&id| &program.dynamic_symbols[id]) {
            let position = match need_of(symbol) {
                Some(need) => Some(defined.len() + needs.partition_point(|&other| other < need)),
                None if matches!(symbol.source, Source::Own) => {
                    defined.iter().position(|&it| Some(it) == symbol.version)
                }
                None => None,
            };
            let number = position.map_or(elf::VER_NDX_GLOBAL, number_at).0;
            let hidden = if symbol.is_default_version { 0 } else { elf::VERSYM_HIDDEN.0 };
            encoder().gnu_versym(&mut versions.of_symbols, VersymIndex(number | hidden));
        }
        if !defined.is_empty() {
            versions.write_defined(&defined, options, names);
        }
        versions.write_needed(&needs, defined.len(), program, names);
        versions
    }

    fn write_defined(&mut self, defined: &[&str], options: &LinkOptions, names: &mut Strings) {
        let mut write = |name: &str, flags, index, parents: &[String], has_next| {
            let definition = Verdef {
                version: elf::VER_DEF_CURRENT,
                flags,
                index,
                aux_count: 1 + parents.len() as u16,
                name: names.add(name),
                hash: elf::hash(name.as_bytes()),
            };
            encoder().gnu_verdef(&mut self.defined, has_next, &definition);
            for (position, parent) in parents.iter().enumerate() {
                encoder().gnu_verdaux(&mut self.defined, position + 1 < parents.len(), names.add(parent));
            }
        };
        let file = options.dynamic.soname.as_deref().unwrap_or("");
        write(file, elf::VER_FLG_BASE, elf::VER_NDX_GLOBAL, &[], !defined.is_empty());
        for (position, name) in defined.iter().enumerate() {
            let parents = options.dynamic.version_script.versions.get(position).map_or(&[][..], |it| &it.parents);
            write(name, VersionFlags::default(), number_at(position), parents, position + 1 < defined.len());
        }
        self.counts.defined = 1 + defined.len() as u16;
    }

    /// `first` is how many versions come before them in the numbering.
    fn write_needed(&mut self, needs: &[Need<'_>], first: usize, program: &Program<'_>, names: &mut Strings) {
        let mut written = 0;
        for of_library in needs.chunk_by(|a, b| a.library == b.library) {
            let end = written + of_library.len();
            let file = names.add(program.needed[of_library[0].library]);
            let header = Verneed { version: elf::VER_NEED_CURRENT, aux_count: of_library.len() as u16, file };
            encoder().gnu_verneed(&mut self.needed, end < needs.len(), &header);
            for need in of_library {
                let entry = Vernaux {
                    flags: VersionFlags::default(),
                    index: number_at(first + written),
                    name: names.add(need.version),
                    hash: elf::hash(need.version.as_bytes()),
                };
                written += 1;
                encoder().gnu_vernaux(&mut self.needed, written < end, &entry);
            }
            self.counts.libraries += 1;
        }
    }
}

/// Those of the version script, and then any that only the name of a symbol gives.
fn defined_versions<'a>(program: &Program<'a>, options: &'a LinkOptions) -> Vec<&'a str> {
    let mut defined: Vec<&str> = options.dynamic.version_script.versions.iter().map(|it| &*it.name).collect();
    for symbol in &program.dynamic_symbols {
        if let (Source::Own, Some(version)) = (symbol.source, symbol.version)
            && !defined.contains(&version)
        {
            defined.push(version);
        }
    }
    defined
}

fn number_at(position: usize) -> VersionIndex {
    VersionIndex((FIRST_NUMBER + position) as u16)
}
