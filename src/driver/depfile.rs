//! Dependency files, as `make` and `ninja` read them.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use super::cli::Outputs;
use crate::outline::Dependency;

/// The rule that the `-M` options ask for, for a `product` made of `sources`.
pub fn rule_for(outputs: &Outputs, product: &Path, sources: &[&Path], read: &[Dependency]) -> Result<Vec<u8>, String> {
    let with_system = outputs.dependencies || outputs.only_dependencies;
    let headers = read.iter().filter(|header| with_system || !header.is_system);
    let headers: Vec<&Path> = headers.map(|header| &*header.path).collect();
    let sources: Vec<&Path> = sources.iter().copied().filter(|&source| source != "-").collect();

    let unnamed = outputs.targets.is_empty() && outputs.targets_to_escape.is_empty();
    let to_escape =
        outputs.targets_to_escape.iter().map(|target| &**target).chain(unnamed.then_some(product.as_os_str()));
    let targets = outputs.targets.iter().map(|target| Ok(target.as_bytes().to_vec())).chain(to_escape.map(escaped));
    rule(&targets.collect::<Result<Vec<_>, String>>()?, &sources, &headers, outputs.phony_headers)
}

/// A rule that makes `targets`, which are escaped already, depend on `sources` and `headers`.
///
/// With `phony`, each header gets an empty rule, so that deleting it does not break the next build.
fn rule(targets: &[Vec<u8>], sources: &[&Path], headers: &[&Path], phony: bool) -> Result<Vec<u8>, String> {
    let mut text = targets.join(&b' ');
    text.push(b':');
    for path in sources.iter().chain(headers) {
        text.extend(b" \\\n ".iter().chain(&escaped(path.as_os_str())?));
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
        assert_eq!(str::from_utf8(&text).unwrap(), "a.o: \\\n my\\ a.c \\\n $$(x)\\#\\:.h\n$$(x)\\#\\:.h:\n");
        assert!(escaped(OsStr::new("a\nb")).is_err());
    }
}
