//! Files as the protocol names them.

use std::ffi::OsString;
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::{Component, Path, PathBuf};

use lsp_types::Uri;
use percent_encoding::{AsciiSet, CONTROLS, NON_ALPHANUMERIC, percent_decode_str, percent_encode};
use serde_json::Value;

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');

/// What a path in a URI must not hold, although some editors leave it as it is.
const FORBIDDEN: &AsciiSet = &CONTROLS.add(b' ').add(b'[').add(b']').add(b'^').add(b'|').add(b'{').add(b'}');

/// Escapes that in each URI of a message, so that a directory called `[draft]` is as good as any.
pub fn mend_all(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(mend_all),
        Value::Object(fields) => {
            for (key, field) in fields {
                match field {
                    Value::String(uri) if key == "uri" || key == "rootUri" => {
                        *uri = percent_encode(uri.as_bytes(), FORBIDDEN).to_string();
                    }
                    _ => mend_all(field),
                }
            }
        }
        _ => {}
    }
}

/// What is no file, such as `untitled:Untitled-1`, goes by its URI, which is no absolute path.
pub fn to_path(uri: &Uri) -> PathBuf {
    if !uri.as_str().starts_with("file:") {
        return uri.as_str().into();
    }
    OsString::from_vec(percent_decode_str(uri.path().as_str()).collect()).into()
}

/// The path that an editor would know a file by, if the compiler reaches it as `src/../include/a.h`.
pub fn plain(path: &Path) -> PathBuf {
    let goes_up = path.components().any(|part| part == Component::ParentDir);
    if goes_up && let Ok(real) = path.canonicalize() { real } else { path.to_owned() }
}

pub fn from_path(path: &Path) -> Uri {
    let path = std::path::absolute(path).unwrap_or(path.to_owned());
    let uri = format!("file://{}", percent_encode(path.as_os_str().as_bytes(), ESCAPED));
    uri.parse().expect("all that a URI cannot hold has been escaped")
}
