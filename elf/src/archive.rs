//! Reads `.a` files.

use std::io;

use object::read::archive::ArchiveFile;
use rustc_hash::FxHashMap;

use crate::read::{corrupt, unsupported};
use crate::{Binding, Definition, Object, ReadError, read_object};

/// A static library. The linker reads a member when it needs a name that the member defines.
#[derive(Clone, Debug, Default)]
pub struct Archive<'a> {
    name: String,
    members: Vec<Member<'a>>,
    /// The first member that defines each name.
    index: FxHashMap<Box<[u8]>, usize>,
    /// The later ones.
    repeats: FxHashMap<Box<[u8]>, Vec<usize>>,
}

#[derive(Clone, Debug)]
struct Member<'a> {
    name: &'a [u8],
    bytes: &'a [u8],
}

/// Reads the index of an archive. Messages call it `name`.
pub fn read_archive<'a>(name: &str, bytes: &'a [u8]) -> Result<Archive<'a>, ReadError> {
    let file = ArchiveFile::parse(bytes)?;
    if file.is_thin() {
        return unsupported("a thin archive");
    }
    let mut archive = Archive { name: name.to_owned(), ..Archive::default() };
    let mut starts = Vec::new();
    for member in file.members() {
        let member = member?;
        starts.push(member.file_range().0);
        archive.members.push(Member { name: member.name(), bytes: member.data(bytes)? });
    }
    let Some(symbols) = file.symbols()? else {
        archive.make_index();
        return Ok(archive);
    };
    for symbol in symbols {
        let symbol = symbol?;
        let Ok(member) = starts.binary_search(&file.member(symbol.offset())?.file_range().0) else {
            return corrupt("its index names a member that is not there");
        };
        archive.list(symbol.name(), member);
    }
    Ok(archive)
}

/// Makes an ordinary archive of a thin one, whose members `read` fetches by their names. Any other stays as it is.
pub fn with_members_inside(bytes: Vec<u8>, read: impl Fn(&str) -> io::Result<Vec<u8>>) -> io::Result<Vec<u8>> {
    if !bytes.starts_with(&object::archive::THIN_MAGIC) {
        return Ok(bytes);
    }
    let mut whole = object::archive::MAGIC.to_vec();
    for member in ArchiveFile::parse(&*bytes).map_err(io::Error::other)?.members() {
        let name = member.map_err(io::Error::other)?.name();
        let contents = read(&String::from_utf8_lossy(name))?;
        // In BSD's form of a header, a name of any length comes before the contents.
        let (name_field, size) = (format!("#1/{}", name.len()), name.len() + contents.len());
        whole.extend(format!("{name_field:<16}{:<12}{:<6}{:<6}{:<8}{size:<10}`\n", 0, 0, 0, 644).bytes());
        whole.extend(name.iter().chain(&contents));
        whole.resize(whole.len().next_multiple_of(2), b'\n');
    }
    Ok(whole)
}

impl<'a> Archive<'a> {
    /// Does the work of `ranlib`, which passes over members that are not objects.
    fn make_index(&mut self) {
        for member in 0..self.members.len() {
            for symbol in self.read(member).iter().flat_map(|object| &object.symbols) {
                if symbol.binding != Binding::Local && symbol.definition != Definition::Undefined {
                    self.list(symbol.name.as_bytes(), member);
                }
            }
        }
    }

    fn list(&mut self, name: &[u8], member: usize) {
        // `name@@VERSION` is what plain `name` means.
        let name = match name.iter().position(|&byte| byte == b'@') {
            Some(at) if name[at..].starts_with(b"@@") => &name[..at],
            _ => name,
        };
        if *self.index.entry(name.into()).or_insert(member) != member {
            self.repeats.entry(name.into()).or_default().push(member);
        }
    }

    /// Every member, wanted or not.
    pub fn objects(&self) -> Result<Vec<Object<'a>>, ReadError> {
        (0..self.members.len()).map(|member| self.read(member)).collect()
    }

    pub fn defines(&self, name: &str) -> bool {
        self.find(name).is_some()
    }

    pub(crate) fn find(&self, name: &str) -> Option<usize> {
        self.index.get(name.as_bytes()).copied()
    }

    /// Every member that defines `name`, in order.
    pub(crate) fn find_all(&self, name: &str) -> impl Iterator<Item = usize> {
        self.find(name).into_iter().chain(self.repeats.get(name.as_bytes()).into_iter().flatten().copied())
    }

    pub(crate) fn member_name(&self, member: usize) -> String {
        format!("{}({})", self.name, String::from_utf8_lossy(self.members[member].name))
    }

    pub(crate) fn read(&self, member: usize) -> Result<Object<'a>, ReadError> {
        read_object(&self.member_name(member), self.members[member].bytes)
    }
}
