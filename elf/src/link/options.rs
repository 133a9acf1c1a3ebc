//! What may be asked of a link.

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct LinkOptions {
    pub strip: Strip,
    /// Fill in [`Executable::map`](super::Executable::map).
    pub map: bool,
    /// Where the program starts, if not at `_start`.
    pub entry: Option<String>,
    /// Names to take from archives and to keep, whether or not anything refers to them.
    pub wanted: Vec<String>,
    /// The same, but it is an error if nothing defines one.
    pub required: Vec<String>,
    /// An object that refers to the first name of a pair, and does not define it, means the second.
    pub redirections: Vec<(String, String)>,
    pub assignments: Vec<Assignment>,
    /// Of two strong definitions, the first counts.
    pub allows_duplicates: bool,
    /// Keep the objects' sections that nothing reaches.
    pub keeps_everything: bool,
}

/// What is left out of an executable. Each leaves out the ones before it too.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Strip {
    #[default]
    Nothing,
    Debug,
    /// The symbol table and the unwind tables.
    Symbols,
    /// The section headers.
    Sections,
}

/// `--defsym`: `name` stands for the address of `base`, or for 0, plus `offset`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Assignment {
    pub name: String,
    pub base: Option<String>,
    pub offset: u64,
}

impl LinkOptions {
    /// `--wrap`: `__wrap_name` takes the place of `name`, which it can reach as `__real_name`.
    pub fn wrap(&mut self, name: &str) {
        self.redirections.push((name.to_owned(), format!("__wrap_{name}")));
        self.redirections.push((format!("__real_{name}"), name.to_owned()));
    }

    /// The names that the options refer to, and that a compiler must so leave for the linker to find.
    pub fn roots(&self) -> impl Iterator<Item = &str> {
        self.entry.iter().chain(&self.wanted).chain(&self.required).map(String::as_str)
    }

    /// Whether a name may mean something else than its one definition, or a definition stay without being used.
    pub fn redirects_names(&self) -> bool {
        !self.redirections.is_empty() || !self.assignments.is_empty() || self.allows_duplicates || self.keeps_everything
    }
}
