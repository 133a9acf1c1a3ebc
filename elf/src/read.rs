//! Reads `.o` and `.a` files.

use std::fmt;

use crate::Object;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ReadError {
    /// What is wrong with the file.
    Corrupt(String),
    /// What the file is or uses, such as `thread-local storage`.
    Unsupported(String),
}

impl fmt::Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            ReadError::Corrupt(why) => write!(f, "the file is damaged ({why})"),
            ReadError::Unsupported(what) => write!(f, "{what} is not supported"),
        }
    }
}

impl std::error::Error for ReadError {}

/// Reads a relocatable object. Messages call it `name`.
pub fn read_object<'a>(_name: &str, _bytes: &'a [u8]) -> Result<Object<'a>, ReadError> {
    todo!()
}

/// A static library. The linker reads a member when it needs a name that the member defines.
#[derive(Clone, Debug)]
pub struct Archive<'a> {
    pub bytes: &'a [u8],
}

/// Reads the index of an archive. Messages call it `name`.
pub fn read_archive<'a>(_name: &str, _bytes: &'a [u8]) -> Result<Archive<'a>, ReadError> {
    todo!()
}
