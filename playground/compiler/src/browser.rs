//! The functions that the browser gives the module.

use std::time::Duration;

#[link(wasm_import_module = "browser")]
unsafe extern "C" {
    fn receive_bytes(channel: u32, start: *const u8, length: usize);
    fn fill_with_input(start: *mut u8, room: usize) -> isize;
    fn fill_at_random(start: *mut u8, length: usize);
    safe fn milliseconds_since_1970() -> f64;
}

/// What some bytes are. `module.js` has the same numbers.
#[derive(Clone, Copy)]
pub enum Channel {
    /// The explorer's data, or an executable.
    Product = 0,
    /// What a running program writes.
    Output = 1,
    Errors = 2,
    /// Errors and warnings, as JSON.
    Problems = 3,
    /// Why a run has paused or ended, as JSON.
    Status = 4,
    Panic = 5,
}

pub fn send(channel: Channel, bytes: &[u8]) {
    // SAFETY: the browser only copies these bytes.
    unsafe { receive_bytes(channel as u32, bytes.as_ptr(), bytes.len()) }
}

/// How many bytes of the program's input were read: 0 at its end, and `None` if the user has yet to type them.
pub fn read_input(bytes: &mut [u8]) -> Option<usize> {
    // SAFETY: the browser writes only within `bytes`.
    unsafe { fill_with_input(bytes.as_mut_ptr(), bytes.len()) }.try_into().ok()
}

/// Takes at most 65,536 bytes.
pub fn randomise(bytes: &mut [u8]) {
    // SAFETY: the browser writes only within `bytes`.
    unsafe { fill_at_random(bytes.as_mut_ptr(), bytes.len()) }
}

/// Since 1970. It never goes back.
pub fn time() -> Duration {
    Duration::from_secs_f64(milliseconds_since_1970().max(0.0) / 1e3)
}
