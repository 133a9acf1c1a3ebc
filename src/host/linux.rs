//! Linux as the host.

use std::ffi::OsStr;
use std::hint::black_box;
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread::{self, Scope, ScopedJoinHandle};

use corosensei::stack::DefaultStack;

use super::{File, FileIdentity};

/// Room for the deepest nesting that the front ends accept. Only the pages that are touched cost anything.
const STACK_BYTES: usize = 256 << 20;

const HEAP_STEP: i32 = 32 << 20;
const HUGE_PAGE: usize = 2 << 20;

/// Where the part of `malloc`'s heap that has been [`advised`] ends.
static ADVISED_END: AtomicUsize = AtomicUsize::new(usize::MAX);

/// The file at `path`, or `None` if there is none.
pub fn open(path: &Path) -> io::Result<Option<File<'static>>> {
    let file = match std::fs::File::open(path) {
        Err(error) if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => {
            return Ok(None);
        }
        file => file?,
    };
    let metadata = file.metadata()?;
    if metadata.is_dir() {
        return Ok(None);
    }
    Ok(Some(File { contents: Box::new(file), size: metadata.len(), identity: identity_in(&metadata) }))
}

pub fn identity(path: &Path) -> Option<FileIdentity> {
    path.metadata().ok().as_ref().map(identity_in)
}

fn identity_in(metadata: &std::fs::Metadata) -> FileIdentity {
    FileIdentity::Stored { device: metadata.dev(), inode: metadata.ino() }
}

/// The bytes of a large file of which few will be looked at. They stay until the process ends.
pub fn map_file(path: &Path) -> io::Result<&'static [u8]> {
    // SAFETY: the mapping is only read, and as in any linker, nothing may change an input while it is being linked.
    let mapping = unsafe { memmap2::Mmap::map(&std::fs::File::open(path)?)? };
    Ok(&Box::leak(Box::new(mapping))[..])
}

/// The path that these bytes of a source file spell.
pub fn path_of(bytes: &[u8]) -> PathBuf {
    OsStr::from_bytes(bytes).into()
}

/// How many cores this process may use. The standard library's answer would read files under `/proc` and `/sys`.
pub fn cores() -> usize {
    // SAFETY: a set of cores is plain data, and the pointer is to a live local of the size given.
    let count = unsafe {
        let mut set: libc::cpu_set_t = std::mem::zeroed();
        libc::sched_getaffinity(0, size_of_val(&set), &mut set);
        libc::CPU_COUNT(&set)
    };
    count.max(1) as usize
}

/// Starts a thread with a stack large enough for any phase.
pub fn spawn<'scope, R: Send + 'scope>(
    scope: &'scope Scope<'scope, '_>,
    work: impl FnOnce() -> R + Send + 'scope,
) -> ScopedJoinHandle<'scope, R> {
    thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work).expect("the system can start a thread")
}

/// Runs `work` in this thread, on a stack large enough for any phase.
pub fn with_large_stack<R>(work: impl FnOnce() -> R) -> R {
    corosensei::on_stack(DefaultStack::new(STACK_BYTES).expect("the system has room for a stack"), work)
}

/// Gives `malloc` one heap, which starts on a huge page, grows in large steps and never shrinks.
///
/// Clearing a huge page takes as long as some forty faults on small ones, and the smallest build would have 140.
pub fn tune_heap_for_one_build() {
    let settings =
        [(libc::M_ARENA_MAX, 1), (libc::M_MMAP_MAX, 0), (libc::M_TOP_PAD, HEAP_STEP), (libc::M_TRIM_THRESHOLD, -1)];
    for (parameter, value) in settings {
        // SAFETY: these parameters change only how the allocator asks the kernel for memory.
        unsafe { libc::mallopt(parameter, value) };
    }
    // The heap starts at a random address, so skip to just short of a boundary. Touching the page beyond it before
    // it has been advised would leave it small.
    // The margin is larger than any block that `malloc` has to reuse.
    const MARGIN: usize = 16 << 10;
    // SAFETY: neither block is ever used.
    let start = black_box(unsafe { libc::malloc(MARGIN) }) as usize;
    let first_huge_page = (heap_end() + 2 * MARGIN).next_multiple_of(HUGE_PAGE);
    let skipped = black_box(unsafe { libc::malloc(first_huge_page - start - 2 * MARGIN) });
    ADVISED_END.store(first_huge_page, Ordering::Relaxed);
    advised(skipped.cast());
}

fn heap_end() -> usize {
    // SAFETY: growing the heap by nothing only reports its end.
    unsafe { libc::sbrk(0) as usize }
}

/// Passes on a block from `malloc`, and asks for huge pages under whatever the heap has grown by.
pub fn advised(block: *mut u8) -> *mut u8 {
    let (start, end) = (ADVISED_END.load(Ordering::Relaxed), heap_end() & !(HUGE_PAGE - 1));
    if start < end {
        ADVISED_END.store(end, Ordering::Relaxed);
        // SAFETY: the advice changes no contents.
        unsafe { libc::madvise(start as *mut libc::c_void, end - start, libc::MADV_HUGEPAGE) };
    }
    block
}

/// Grows the heap ahead of `realloc`, which would fill a huge block before it could be [`advised`].
pub fn make_room(size: usize) {
    if size >= HUGE_PAGE {
        // SAFETY: `free` takes what `malloc` gave, even if that is null.
        unsafe { libc::free(black_box(advised(libc::malloc(size).cast())).cast()) };
    }
}

/// The most memory that the process has had so far.
pub fn peak_kilobytes() -> i64 {
    // SAFETY: `rusage` is plain data, and the pointer is to a live local.
    unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        libc::getrusage(libc::RUSAGE_SELF, &mut usage);
        usage.ru_maxrss
    }
}
