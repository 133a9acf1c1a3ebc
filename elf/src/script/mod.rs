//! The two small parts of GNU ld's command language that dynamic linking needs: the scripts that stand for libraries,
//! such as `libc.so`, and [version scripts](VersionScript).

mod versions;
mod words;

pub use versions::{Scope, VersionScript};
use words::{Word, Words};

use crate::ReadError;
use crate::read::unsupported;

/// A file that a script names.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ScriptInput {
    /// A path, or `-lNAME`.
    pub name: String,
    pub is_as_needed: bool,
}

/// Reads a script such as `GROUP ( libc.so.6 libc_nonshared.a AS_NEEDED ( ld-linux-x86-64.so.2 ) )`.
pub fn read_script(text: &[u8]) -> Result<Vec<ScriptInput>, ReadError> {
    let Some(text) = str::from_utf8(text).ok().filter(|text| !text.contains('\0')) else {
        return Err(ReadError::Corrupt("it is neither an ELF file, an archive nor a linker script".to_owned()));
    };
    let (mut words, mut inputs) = (Words::new(text, "(),;"), Vec::new());
    loop {
        match words.next()? {
            Word::End => return Ok(inputs),
            Word::Mark(';') => {}
            // Archives are searched until nothing more is wanted, so a group is no different.
            Word::Plain("GROUP" | "INPUT") => read_list(&mut words, &mut inputs)?,
            Word::Plain("OUTPUT_FORMAT" | "OUTPUT_ARCH") => {
                let mut formats = Vec::new();
                read_list(&mut words, &mut formats)?;
                if let Some(other) = formats.iter().find(|format| !format.name.ends_with("x86-64")) {
                    return unsupported(format!("a linker script for `{}`", other.name));
                }
            }
            Word::Plain(command) if command.bytes().all(|byte| byte.is_ascii_uppercase() || byte == b'_') => {
                return unsupported(format!("the command `{command}` in a linker script"));
            }
            other => return words.unexpected(other, "a linker script's `GROUP` or `INPUT`"),
        }
    }
}

fn read_list(words: &mut Words<'_>, inputs: &mut Vec<ScriptInput>) -> Result<(), ReadError> {
    words.expect('(')?;
    let mut depth = 1;
    while depth > 0 {
        match words.next()? {
            Word::Mark(')') => depth -= 1,
            Word::Mark(',') => {}
            Word::Plain("AS_NEEDED") => {
                words.expect('(')?;
                depth += 1;
            }
            Word::Plain(name) | Word::Quoted(name) => {
                inputs.push(ScriptInput { name: name.to_owned(), is_as_needed: depth > 1 });
            }
            other => return words.unexpected(other, "a name or `)`"),
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn inputs(text: &str) -> Result<Vec<(String, bool)>, String> {
        let inputs = read_script(text.as_bytes()).map_err(|error| error.to_string())?;
        Ok(inputs.into_iter().map(|input| (input.name, input.is_as_needed)).collect())
    }

    #[test]
    fn a_script_lists_its_files() {
        let text = "\u{feff}/* a\r\n comment */ OUTPUT_FORMAT(elf64-x86-64)\r\nGROUP ( /a.so.6 AS_NEEDED(b.so, -lc) \"d e\" );";
        let expected = [("/a.so.6", false), ("b.so", true), ("-lc", true), ("d e", false)];
        assert_eq!(inputs(text).unwrap(), expected.map(|(name, as_needed)| (name.to_owned(), as_needed)));
    }

    #[test]
    fn a_fault_in_a_script_is_named() {
        for (text, cause) in [
            ("INPUT(a.so", "line 1 has the end of the file"),
            ("\nGROUP a", "line 2 has `a` where `(` should be"),
            ("/* open", "comment"),
            ("INPUT(\"a", "quote"),
            ("SECTIONS { }", "the command `SECTIONS`"),
            ("OUTPUT_FORMAT(elf32-i386)", "elf32-i386"),
            ("\0\0", "neither"),
        ] {
            assert!(inputs(text).unwrap_err().contains(cause), "{text}: {:?}", inputs(text));
        }
    }
}
