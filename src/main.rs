//! The `klc` command.
//!
//! It is C's `main`, because Rust's start-up reads `/proc/self/maps`, which is slow beside a small build.
#![cfg_attr(not(test), no_main)]

#[global_allocator]
static HEAP: klc::heap::Heap = klc::heap::Heap;

// SAFETY: with `no_main`, nothing else has this name.
#[cfg(not(test))]
#[unsafe(no_mangle)]
extern "C" fn main() -> std::ffi::c_int {
    klc::driver::main().into()
}
