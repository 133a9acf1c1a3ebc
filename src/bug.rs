//! Remembers which function was being compiled when the compiler panicked, so that the report can name it.

use std::sync::atomic::{AtomicU32, Ordering};

use crate::source::Pos;

static CULPRIT: AtomicU32 = AtomicU32::new(Pos::NONE.0);

/// Hold one while working on the function whose name is at this place. It costs nothing unless there is a panic.
pub struct Suspect(pub Pos);

impl Drop for Suspect {
    #[inline]
    fn drop(&mut self) {
        if std::thread::panicking() {
            // The innermost is dropped first, and is the one to keep.
            let _ = CULPRIT.compare_exchange(Pos::NONE.0, self.0.0, Ordering::Relaxed, Ordering::Relaxed);
        }
    }
}

/// The place of the [`Suspect`] that the last panic dropped, if any.
pub fn take_culprit() -> Pos {
    Pos(CULPRIT.swap(Pos::NONE.0, Ordering::Relaxed))
}
