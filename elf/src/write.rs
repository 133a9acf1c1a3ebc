//! Writes relocatable objects.

use crate::Object;

/// The bytes of a `.o` file that any ELF linker accepts. The object has no [`Target::Member`](crate::Target).
pub fn write_object(_object: &Object<'_>) -> Vec<u8> {
    todo!()
}
