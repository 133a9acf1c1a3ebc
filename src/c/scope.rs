//! What names mean (C17 6.2.1).
//!
//! Each name has one entry, its innermost meaning, so a look-up is an array access. A declaration logs the entry that
//! it hides, and leaving a scope plays the log back.

use super::check::Builtin;
use super::globals::GlobalId;
use super::tree::LocalId;
use super::types::Ty;
use crate::intern::Name;
use crate::source::Span;

index_vec::define_index_type! {
    pub struct DeclaredId = u32;
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Meaning {
    #[default]
    None,
    Local(LocalId),
    Global(GlobalId),
    Typedef(DeclaredId),
    Enumerator(DeclaredId),
    Builtin(Builtin),
    /// A struct, union or enumeration: the only meaning that a tag has.
    Tag(Ty),
    /// Reported as undeclared, which need not be said again.
    Unknown,
}

/// A typedef or an enumerator.
#[derive(Clone, Copy, Debug)]
pub struct Declared {
    pub ty: Ty,
    pub value: i64,
    pub span: Span,
}

/// The name spaces that scopes govern (C17 6.2.3).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Space {
    Ordinary,
    Tag,
}

#[derive(Clone, Copy, Debug, Default)]
struct Entry {
    meaning: Meaning,
    depth: u32,
}

/// A name's meaning, set aside.
#[derive(Clone, Copy, Debug)]
pub struct Binding {
    space: Space,
    name: Name,
    entry: Entry,
}

#[derive(Debug, Default)]
pub struct Scopes {
    entries: [Vec<Entry>; 2],
    hidden: Vec<Binding>,
    /// For each open scope but the file's, the length of `hidden` when it opened.
    starts: Vec<usize>,
}

impl Scopes {
    #[inline]
    fn entry(&self, space: Space, name: Name) -> Entry {
        self.entries[space as usize].get(name.index()).copied().unwrap_or_default()
    }

    #[inline]
    pub fn meaning(&self, space: Space, name: Name) -> Meaning {
        self.entry(space, name).meaning
    }

    /// What the innermost scope itself says of a name.
    #[inline]
    pub fn meaning_here(&self, space: Space, name: Name) -> Meaning {
        let entry = self.entry(space, name);
        if entry.depth as usize == self.starts.len() { entry.meaning } else { Meaning::None }
    }

    #[inline]
    pub fn is_file_scope(&self) -> bool {
        self.starts.is_empty()
    }

    #[inline]
    pub fn bind(&mut self, space: Space, name: Name, meaning: Meaning) {
        let entry = self.replace(space, name, Entry { meaning, depth: self.starts.len() as u32 });
        if !self.is_file_scope() {
            self.hidden.push(Binding { space, name, entry });
        }
    }

    /// Gives a name that has no meaning one that lasts to the end of the file.
    pub fn bind_outermost(&mut self, name: Name, meaning: Meaning) {
        self.replace(Space::Ordinary, name, Entry { meaning, depth: 0 });
    }

    #[inline]
    fn replace(&mut self, space: Space, name: Name, entry: Entry) -> Entry {
        let entries = &mut self.entries[space as usize];
        if name.index() >= entries.len() {
            entries.resize(name.index() + 256, Entry::default());
        }
        std::mem::replace(&mut entries[name.index()], entry)
    }

    #[inline]
    pub fn enter(&mut self) {
        self.starts.push(self.hidden.len());
    }

    /// Leaves the innermost scope, and shows `visit` each binding that ends.
    #[inline]
    pub fn leave(&mut self, mut visit: impl FnMut(Binding)) {
        let start = self.starts.pop().expect("a scope is open");
        while self.hidden.len() > start
            && let Some(Binding { space, name, entry }) = self.hidden.pop()
        {
            let entry = std::mem::replace(&mut self.entries[space as usize][name.index()], entry);
            visit(Binding { space, name, entry });
        }
    }

    /// Brings back a binding that [`Self::leave`] ended, as the body of a function does with its parameters.
    pub fn restore(&mut self, binding: Binding) {
        self.bind(binding.space, binding.name, binding.entry.meaning);
    }

    /// Each name that has a meaning here.
    pub fn visible(&self, space: Space) -> impl Iterator<Item = (Name, Meaning)> {
        let entries = self.entries[space as usize].iter().enumerate();
        let meanings = entries.map(|(index, entry)| (Name::new(index), entry.meaning));
        meanings.filter(|(_, meaning)| !matches!(meaning, Meaning::None | Meaning::Unknown))
    }
}

impl Binding {
    pub fn meaning(&self) -> Meaning {
        self.entry.meaning
    }
}
