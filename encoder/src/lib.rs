//! x86-64 instructions and labels in, bytes and relocations out.
