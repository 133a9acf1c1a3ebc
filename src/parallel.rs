//! Spreads work over the cores, with results in the order of their inputs.
//!
//! Threads are scoped rather than pooled: a small program is built before a pool would have started, and the
//! front ends' recursion needs larger stacks than a pool's.

use std::sync::Mutex;
use std::thread::{self, Scope, ScopedJoinHandle};

use crate::host;
pub use crate::host::with_large_stack;

/// Starts a thread that can run any phase.
pub fn spawn<'scope, R: Send + 'scope>(
    scope: &'scope Scope<'scope, '_>,
    work: impl FnOnce() -> R + Send + 'scope,
) -> ScopedJoinHandle<'scope, R> {
    host::spawn(scope, || crate::heap::with_spare_cache(work))
}

/// The thread's result; its panic, if any, continues here.
fn join<R>(thread: ScopedJoinHandle<'_, R>) -> R {
    thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

/// Maps `items` on up to `threads` threads, this one included, which take them in order. Each thread has its own state,
/// made by `start`.
pub fn map<T: Send, State, R: Send>(
    threads: usize,
    items: impl ExactSizeIterator<Item = T> + Send,
    start: impl Fn() -> State + Sync,
    work: impl Fn(&mut State, T) -> R + Sync,
) -> Vec<R> {
    let helpers = threads.min(items.len()).saturating_sub(1);
    if helpers == 0 {
        let mut state = start();
        return items.map(|item| work(&mut state, item)).collect();
    }
    let queue = Mutex::new(items.enumerate());
    let next = || queue.lock().ok()?.next();
    let drain = || {
        let mut state = start();
        std::iter::from_fn(next).map(|(index, item)| (index, work(&mut state, item))).collect::<Vec<_>>()
    };
    let mut results = thread::scope(|scope| {
        let helpers: Vec<_> = (0..helpers).map(|_| spawn(scope, drain)).collect();
        let mut results = drain();
        results.extend(helpers.into_iter().flat_map(join));
        results
    });
    results.sort_by_key(|&(index, _)| index);
    results.into_iter().map(|(_, result)| result).collect()
}

/// Like [`map`], for work that needs a large stack on every thread.
pub fn map_on_large_stacks<T: Send, State, R: Send>(
    threads: usize,
    items: impl ExactSizeIterator<Item = T> + Send,
    start: impl Fn() -> State + Sync,
    work: impl Fn(&mut State, T) -> R + Sync,
) -> Vec<R> {
    with_large_stack(|| map(threads, items, &start, &work))
}
