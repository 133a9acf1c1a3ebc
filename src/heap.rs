//! The memory of a process that lives for one build.
//!
//! Passes make and drop small tables by the million, on whichever thread has the function, and a large build touches
//! much fresh memory. So each thread keeps small blocks for reuse, and the host sets `malloc`, which serves the rest,
//! to grow by huge pages and never shrink.
//!
//! It has been raced on builds of Lua and SQLite, optimised and not. `dlmalloc`, which is pure Rust, takes 11 to 14%
//! more CPU time, and `malloc` with these settings but no cache 3 to 7% more. `mimalloc` is within 3%, but takes a
//! third to a half more memory, and needs a C compiler where klc must build with cargo alone.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::ptr::null_mut;
use std::sync::Mutex;

use crate::host::{advised, make_room};

/// The alignment of every small block, and the size of the smallest.
const GRAIN: usize = 16;
const LARGEST_SMALL: usize = 32 << 10;
const CLASSES: usize = size_class(LARGEST_SMALL).0 + 1;
/// Small blocks are cut from slabs of this size.
const SLAB: usize = 128 << 10;

/// The allocator of the `klc` command. As a library, klc leaves its host's heap alone.
pub struct Heap;

/// What one thread can allocate without a lock. Addresses are kept as numbers, so that it may change threads.
struct Cache {
    /// For each size class, the first of a list of free blocks. Each holds the address of the next.
    free: [Cell<usize>; CLASSES],
    /// The start and end of what is left of the latest slab.
    unused: Cell<(usize, usize)>,
}

thread_local! {
    static CACHE: Cache = const { Cache::new() };
}

/// The caches of the threads that have finished.
static SPARE_CACHES: Mutex<Vec<Cache>> = Mutex::new(Vec::new());

/// Runs all the work of a new thread, with the free blocks that an earlier thread left.
pub fn with_spare_cache<R>(work: impl FnOnce() -> R) -> R {
    let spares = || SPARE_CACHES.lock().expect("nothing that holds the spare caches can panic");
    let spare = spares().pop().unwrap_or_else(Cache::new);
    CACHE.with(|own| own.swap(&spare));
    let result = work();
    CACHE.with(|own| own.swap(&spare));
    spares().push(spare);
    result
}

/// The number and the block size of the class for `size` bytes. There are four classes to each doubling.
#[inline]
const fn size_class(size: usize) -> (usize, usize) {
    let last = size - 1;
    let step = (last | (4 * GRAIN)).ilog2() - 2;
    (4 * (step - GRAIN.ilog2()) as usize + (last >> step), ((last >> step) + 1) << step)
}

#[inline]
fn is_small(size: usize, align: usize) -> bool {
    size <= LARGEST_SMALL && align <= GRAIN
}

impl Cache {
    const fn new() -> Cache {
        Cache { free: [const { Cell::new(0) }; CLASSES], unused: Cell::new((0, 0)) }
    }

    fn swap(&self, other: &Cache) {
        self.free.iter().zip(&other.free).for_each(|(own, other)| own.swap(other));
        self.unused.swap(&other.unused);
    }

    #[inline]
    fn take(&self, size: usize) -> *mut u8 {
        let (class, size) = size_class(size);
        let block = self.free[class].get() as *mut usize;
        if block.is_null() {
            return self.cut(size);
        }
        // SAFETY: `give` put the block on the list and wrote its first word, and nothing has used it since.
        self.free[class].set(unsafe { block.read() });
        block.cast()
    }

    #[inline(never)]
    fn cut(&self, size: usize) -> *mut u8 {
        let (mut start, mut end) = self.unused.get();
        if end - start < size {
            // SAFETY: the layout is not empty.
            start = advised(unsafe { System.alloc(Layout::new::<[u128; SLAB / GRAIN]>()) }) as usize;
            if start == 0 {
                return null_mut();
            }
            end = start + SLAB;
        }
        self.unused.set((start + size, end));
        start as *mut u8
    }

    /// # Safety
    /// Some cache gave `block` for a size of the same class, and it is no longer in use.
    #[inline]
    unsafe fn give(&self, block: *mut u8, size: usize) {
        // SAFETY: every block is aligned to a grain, and at least that large.
        unsafe { block.cast::<usize>().write(self.free[size_class(size).0].replace(block as usize)) };
    }
}

// SAFETY: a layout alone decides whether its block is a cache's or `malloc`'s, so each goes back where it came from.
// A small block is in use or on one thread's list, never both, and slabs are never freed.
unsafe impl GlobalAlloc for Heap {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        match is_small(layout.size(), layout.align()) {
            true => CACHE.with(|cache| cache.take(layout.size())),
            false => advised(unsafe { System.alloc(layout) }),
        }
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        match is_small(layout.size(), layout.align()) {
            true => CACHE.with(|cache| unsafe { cache.give(block, layout.size()) }),
            false => unsafe { System.dealloc(block, layout) },
        }
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        if !is_small(layout.size(), layout.align()) {
            return advised(unsafe { System.alloc_zeroed(layout) });
        }
        let block = unsafe { self.alloc(layout) };
        if !block.is_null() {
            unsafe { block.write_bytes(0, layout.size()) };
        }
        block
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        match [layout.size(), size].map(|size| is_small(size, layout.align())) {
            [true, true] if size_class(size) == size_class(layout.size()) => block,
            [false, false] => {
                make_room(size);
                advised(unsafe { System.realloc(block, layout, size) })
            }
            _ => unsafe {
                let moved = self.alloc(Layout::from_size_align_unchecked(size, layout.align()));
                if !moved.is_null() {
                    moved.copy_from_nonoverlapping(block, size.min(layout.size()));
                    self.dealloc(block, layout);
                }
                moved
            },
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_size_has_the_smallest_class_that_holds_it() {
        let mut previous = size_class(1);
        assert_eq!(previous, (0, GRAIN));
        for size in 2..=LARGEST_SMALL {
            let (class, block) = size_class(size);
            assert!(block >= size && block % GRAIN == 0);
            assert!(if size <= previous.1 { (class, block) == previous } else { class == previous.0 + 1 });
            previous = (class, block);
        }
    }

    #[test]
    fn blocks_keep_their_contents_as_they_grow_side_by_side() {
        let layout = |size| Layout::from_size_align(size, 8).unwrap();
        let mut blocks = [1, 2].map(|_| unsafe { Heap.alloc_zeroed(layout(1)) });
        let mut size = 1;
        while size < 4 * SLAB {
            let larger = size + size / 8 + 1;
            for (fill, block) in blocks.iter_mut().enumerate() {
                unsafe {
                    block.write_bytes(fill as u8 + 1, size);
                    *block = Heap.realloc(*block, layout(size), larger);
                }
            }
            for (fill, &block) in blocks.iter().enumerate() {
                assert!(unsafe { std::slice::from_raw_parts(block, size) }.iter().all(|&byte| byte == fill as u8 + 1));
            }
            size = larger;
        }
    }
}
