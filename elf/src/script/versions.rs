//! Version scripts, which say what a shared library exports, and in which of its versions each name appeared.
//!
//! ```text
//! LIB_1 { global: open_*; close_all; local: *; };
//! LIB_2 { reopen; } LIB_1;
//! ```

use glob::Pattern;
use rustc_hash::FxHashMap;

use super::words::{Word, Words};
use crate::ReadError;
use crate::read::unsupported;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct VersionScript {
    pub(crate) versions: Vec<VersionNode>,
    names: FxHashMap<String, Scope>,
    patterns: Vec<(Pattern, Scope)>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct VersionNode {
    pub name: String,
    /// The earlier versions that it builds on.
    pub parents: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    Local,
    /// With the position of its version in the script, if that has a name.
    Global(Option<usize>),
}

impl VersionScript {
    /// Adds what one file says. The file of `--dynamic-list` has the same form.
    pub fn read(&mut self, text: &str) -> Result<(), ReadError> {
        let mut words = Words::new(text, "{};:");
        loop {
            match words.next()? {
                Word::End => return Ok(()),
                Word::Mark('{') => {
                    self.read_names(&mut words, Scope::Global(None))?;
                    words.expect(';')?;
                }
                Word::Plain(name) | Word::Quoted(name) => self.read_version(&mut words, name)?,
                other => return words.unexpected(other, "a version's name or `{`"),
            }
        }
    }

    fn read_version(&mut self, words: &mut Words<'_>, name: &str) -> Result<(), ReadError> {
        if self.has_version(name) {
            return words.fault(&format!("the version `{name}` for a second time"));
        }
        words.expect('{')?;
        self.read_names(words, Scope::Global(Some(self.versions.len())))?;
        let mut parents = Vec::new();
        loop {
            match words.next()? {
                Word::Mark(';') => break,
                Word::Plain(parent) if self.has_version(parent) => parents.push(parent.to_owned()),
                other => return words.unexpected(other, "`;` or an earlier version"),
            }
        }
        self.versions.push(VersionNode { name: name.to_owned(), parents });
        Ok(())
    }

    fn has_version(&self, name: &str) -> bool {
        self.versions.iter().any(|version| version.name == name)
    }

    /// Reads up to the `}` that ends a version.
    fn read_names(&mut self, words: &mut Words<'_>, global: Scope) -> Result<(), ReadError> {
        let (mut scope, mut depth) = (global, 1);
        while depth > 0 {
            match words.next()? {
                Word::Mark('}') => depth -= 1,
                Word::Mark(';') => {}
                Word::Plain("global") if words.accept(':') => scope = global,
                Word::Plain("local") if words.accept(':') => scope = Scope::Local,
                Word::Plain("extern") if !words.accept(';') => {
                    match words.next()? {
                        Word::Quoted("C") => words.expect('{')?,
                        Word::Quoted(language) => return unsupported(format!("`extern \"{language}\"`")),
                        other => return words.unexpected(other, "`\"C\"`"),
                    }
                    depth += 1;
                }
                Word::Plain(pattern) => self.add_pattern(pattern, scope),
                Word::Quoted(name) => self.add_name(name, scope),
                other => return words.unexpected(other, "a name or `}`"),
            }
        }
        Ok(())
    }

    /// `pattern` may have the shell's `*`, `?` and `[...]`. As in the shell, one that is malformed is a plain name.
    pub fn add_pattern(&mut self, pattern: &str, scope: Scope) {
        if pattern.contains(['*', '?', '['])
            && let Ok(pattern) = Pattern::new(&pattern.replace("[^", "[!"))
        {
            self.patterns.push((pattern, scope));
        } else {
            self.add_name(pattern, scope);
        }
    }

    fn add_name(&mut self, name: &str, scope: Scope) {
        self.names.entry(name.to_owned()).or_insert(scope);
    }

    /// What the script says of a name. The name itself beats a pattern, which beats `*`; then global beats local, and
    /// the later beats the earlier.
    pub fn scope_of(&self, name: &str) -> Option<Scope> {
        if let Some(&scope) = self.names.get(name) {
            return Some(scope);
        }
        let matching = self.patterns.iter().filter(|(pattern, _)| pattern.matches(name));
        let best = matching.max_by_key(|(pattern, scope)| (pattern.as_str() != "*", *scope != Scope::Local));
        best.map(|&(_, scope)| scope)
    }

    pub(crate) fn lists(&self, name: &str) -> bool {
        matches!(self.scope_of(name), Some(Scope::Global(_)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Result<VersionScript, String> {
        let mut script = VersionScript::default();
        script.read(text).map_err(|error| error.to_string())?;
        Ok(script)
    }

    #[test]
    fn the_closest_match_decides() {
        let text = "# two versions\r\nA { global: f*; extern \"C\" { g[0-3]; \"h*\" }; local: fx/* why */; _*; *; };\nB { fy; local; } A;";
        let script = read(text).unwrap();
        let (a, b) = (Scope::Global(Some(0)), Scope::Global(Some(1)));
        let local = Scope::Local;
        for (name, scope) in
            [("fa", a), ("fx", local), ("fy", b), ("g2", a), ("g4", local), ("h*", a), ("hi", local), ("local", b)]
        {
            assert_eq!(script.scope_of(name), Some(scope), "{name}");
        }
        assert_eq!(read("{ f; };").unwrap().scope_of("g"), None);
    }

    #[test]
    fn a_fault_in_a_version_script_is_named() {
        for (text, cause) in [
            ("A { f; }", "the end of the file"),
            ("A { f; } B;", "`B` where `;` or an earlier version"),
            ("A {};\nA {};", "line 2 has the version `A` for a second time"),
            ("{ globl: f; };", "`:` where a name"),
            ("{ extern \"C++\" { a::b; }; };", "`extern \"C++\"` is not supported"),
        ] {
            assert!(read(text).unwrap_err().contains(cause), "{text}: {:?}", read(text));
        }
    }
}
