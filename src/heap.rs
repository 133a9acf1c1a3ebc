//! Tunes glibc's allocator for a process that lives for one build. Untuned, a fifth of a large build is page faults.

use std::sync::atomic::{AtomicBool, Ordering};

/// The most that glibc will serve from its heap rather than map separately.
const HEAP_CHUNK: usize = 32 << 20;
/// A small build stays within this much, and so never pays for clearing a huge page.
const SMALL_BUILD: usize = 1 << 20;
const HUGE_PAGE: usize = 2 << 20;

static IS_TUNED: AtomicBool = AtomicBool::new(false);

/// Makes the heap grow in large steps and never shrink. It is for `main`: a library leaves its host's heap alone.
pub fn tune_for_one_build() {
    let chunk = HEAP_CHUNK as i32;
    for (parameter, value) in
        [(libc::M_MMAP_THRESHOLD, chunk), (libc::M_TOP_PAD, chunk), (libc::M_TRIM_THRESHOLD, i32::MAX)]
    {
        // SAFETY: these parameters change only when the allocator asks the kernel for memory.
        unsafe { libc::mallopt(parameter, value) };
    }
    IS_TUNED.store(true, Ordering::Relaxed);
    prefer_huge_pages();
}

/// Asks for huge pages under this thread's next allocations, by borrowing the memory that they will get.
pub fn prefer_huge_pages() {
    let mut block: Vec<u8> = Vec::new();
    if IS_TUNED.load(Ordering::Relaxed) && block.try_reserve_exact(HEAP_CHUNK - HUGE_PAGE).is_ok() {
        let start = block.as_mut_ptr().wrapping_add(SMALL_BUILD);
        let start = start.wrapping_add(start.align_offset(HUGE_PAGE));
        // SAFETY: the range lies within `block`, and the advice changes no contents.
        unsafe { libc::madvise(start.cast(), HEAP_CHUNK - 3 * HUGE_PAGE, libc::MADV_HUGEPAGE) };
    }
}
