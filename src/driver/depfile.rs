//! Dependency files, as `make` and `ninja` read them.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use crate::outline::Dependency;

/// A rule goes on to another line where gcc's would.
const LINE_WIDTH: usize = 72;

/// What the `-M` options ask for.
#[derive(Debug, Default)]
pub struct Rule {
    /// `-M` or `-MM`: the rule is the whole output.
    pub is_the_output: bool,
    /// `-MD` or `-MMD`: it is written beside the output.
    pub is_wanted: bool,
    pub has_system_headers: bool,
    /// `-MP`
    pub has_phony_headers: bool,
    /// `-MF`
    pub file: Option<PathBuf>,
    /// `-MT`
    pub targets: Vec<OsString>,
    /// `-MQ`
    pub targets_to_escape: Vec<OsString>,
}

impl Rule {
    /// The rule for a `product` that is made of `sources`, which have `read` those files.
    pub fn text(&self, product: &Path, sources: &[&Path], read: &[Dependency]) -> Result<Vec<u8>, String> {
        let headers = read.iter().filter(|header| self.has_system_headers || !header.is_system);
        let headers: Vec<&Path> = headers.map(|header| &*header.path).collect();
        let sources: Vec<&Path> = sources.iter().copied().filter(|&source| source != "-").collect();
        let mut targets: Vec<Vec<u8>> = self.targets.iter().map(|target| target.as_bytes().to_vec()).collect();
        for target in &self.targets_to_escape {
            targets.push(escaped(target)?);
        }
        if targets.is_empty() {
            targets.push(escaped(product.as_os_str())?);
        }
        rule(&targets, &sources, &headers, self.has_phony_headers)
    }
}

/// A rule that makes `targets`, which are escaped already, depend on `sources` and `headers`.
///
/// With `phony`, each header gets an empty rule, so that deleting it does not break the next build.
fn rule(targets: &[Vec<u8>], sources: &[&Path], headers: &[&Path], phony: bool) -> Result<Vec<u8>, String> {
    let mut text = targets.join(&b' ');
    text.push(b':');
    for path in sources.iter().chain(headers) {
        let name = escaped(path.as_os_str())?;
        let column = text.iter().rev().take_while(|&&byte| byte != b'\n').count();
        if column + name.len() > LINE_WIDTH {
            text.extend(b" \\\n");
        }
        text.push(b' ');
        text.extend(name);
    }
    text.push(b'\n');
    for path in headers.iter().filter(|_| phony) {
        text.extend(escaped(path.as_os_str())?.iter().chain(b":\n"));
    }
    Ok(text)
}

/// A file name that `make` will take for nothing but that name.
fn escaped(name: &OsStr) -> Result<Vec<u8>, String> {
    let mut text = Vec::new();
    for &byte in name.as_bytes() {
        match byte {
            // These would end the list of names, and have no escape.
            b'\n' | b'\r' | b';' | b'|' => {
                return Err(format!(
                    "a dependency file cannot name {name:?}: `make` would misread its {:?}",
                    char::from(byte)
                ));
            }
            b'$' => text.push(b'$'),
            b' ' | b'\t' | b'#' | b':' => {
                // Backslashes are literal except before an escaped character.
                let backslashes = text.iter().rev().take_while(|&&earlier| earlier == b'\\').count();
                text.resize(text.len() + backslashes + 1, b'\\');
            }
            _ => {}
        }
        text.push(byte);
    }
    Ok(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_stay_names() {
        let text = rule(&[b"a.o".to_vec()], &[Path::new("my a.c")], &[Path::new("$(x)#:.h")], true).unwrap();
        assert_eq!(str::from_utf8(&text).unwrap(), "a.o: my\\ a.c $$(x)\\#\\:.h\n$$(x)\\#\\:.h:\n");
        assert!(escaped(OsStr::new("a\nb")).is_err());
    }
}
