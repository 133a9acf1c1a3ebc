//! The unoptimised build's schedule: functions are compiled on other cores while their front end reads on.
//!
//! Each thread runs front ends until no file is left, then compiles what the others queue. The queue is short, and a
//! front end that finds it full compiles the batch itself, so no core waits while there is work.

use std::sync::mpsc::{Receiver, Sender, SyncSender, TrySendError, channel, sync_channel};
use std::sync::{Mutex, MutexGuard, Once};
use std::thread::Scope;

use crate::ir::{Function, FunctionSink};
use crate::parallel;

/// Enough work to be worth handing to another thread, and little enough to stay in the cache.
const BATCH_QUADS: usize = 4096;
const QUEUED_BATCHES_PER_HELPER: usize = 8;

struct Batch {
    /// The number of its file, then its number within the file.
    key: (usize, usize),
    functions: Vec<Function>,
    /// Takes the functions back to be freed, since memory is reused by the thread that frees it.
    home: Sender<Vec<Function>>,
}

/// Runs `read` on each of `files`, and `compile` on each function that it gives to its sink.
///
/// Each thread has a state of its own, made by `start`. The results are in order, whatever the timing.
pub fn run<File: Sync, Read: Send, State, Code: Send>(
    threads: usize,
    files: &[File],
    read: impl Fn(&File, FunctionSink) -> Read + Sync,
    start: impl Fn() -> State + Sync,
    compile: impl Fn(&mut State, &Function) -> Code + Sync,
) -> Vec<(Read, Vec<Code>)> {
    let (sender, receiver) = sync_channel((threads - 1) * QUEUED_BATCHES_PER_HELPER);
    let crew = Crew {
        threads,
        helpers: Once::new(),
        files: Mutex::new(0..files.len()),
        queue: Mutex::new(receiver),
        read: &|number, sink| read(&files[number], sink),
        start: &start,
        compile: &compile,
        reads: Mutex::default(),
        batches: Mutex::default(),
    };
    std::thread::scope(|scope| {
        if files.len() > 1 {
            crew.start_helpers(scope, &sender);
        }
        crew.work(scope, sender);
    });
    let (mut reads, mut batches) = (std::mem::take(&mut *lock(&crew.reads)), std::mem::take(&mut *lock(&crew.batches)));
    reads.sort_by_key(|read| read.0);
    batches.sort_by_key(|batch| batch.0);
    let mut results: Vec<(Read, Vec<Code>)> = reads.into_iter().map(|(_, read)| (read, Vec::new())).collect();
    batches.into_iter().for_each(|((file, _), code)| results[file].1.extend(code));
    results
}

type Done<Key, T> = Mutex<Vec<(Key, T)>>;

struct Crew<'a, Read, State, Code> {
    threads: usize,
    /// They start once there is work for them, which a small program never has.
    helpers: Once,
    files: Mutex<std::ops::Range<usize>>,
    queue: Mutex<Receiver<Batch>>,
    read: &'a (dyn Fn(usize, FunctionSink) -> Read + Sync),
    start: &'a (dyn Fn() -> State + Sync),
    compile: &'a (dyn Fn(&mut State, &Function) -> Code + Sync),
    reads: Done<usize, Read>,
    batches: Done<(usize, usize), Vec<Code>>,
}

impl<Read: Send, State, Code: Send> Crew<'_, Read, State, Code> {
    fn start_helpers<'scope>(&'scope self, scope: &'scope Scope<'scope, '_>, sender: &SyncSender<Batch>) {
        self.helpers.call_once(|| {
            for sender in std::iter::repeat_n(sender, self.threads - 1).cloned() {
                parallel::spawn(scope, move || self.work(scope, sender));
            }
        });
    }

    fn work<'scope>(&'scope self, scope: &'scope Scope<'scope, '_>, sender: SyncSender<Batch>) {
        let (mut state, (home, spent)) = ((self.start)(), channel());
        for file in std::iter::from_fn(|| lock(&self.files).next()) {
            let new_batch = |number| Batch { key: (file, number), functions: Vec::new(), home: home.clone() };
            let (mut batch, mut quads) = (new_batch(0), 0);
            let read = (self.read)(file, &mut |function| {
                quads += function.quads.len();
                batch.functions.push(function);
                if quads >= BATCH_QUADS {
                    quads = 0;
                    let next = new_batch(batch.key.1 + 1);
                    spent.try_iter().for_each(drop);
                    self.start_helpers(scope, &sender);
                    if let Err(TrySendError::Full(full) | TrySendError::Disconnected(full)) =
                        sender.try_send(std::mem::replace(&mut batch, next))
                    {
                        self.compile(&mut state, full);
                    }
                }
            });
            lock(&self.reads).push((file, read));
            self.compile(&mut state, batch);
        }
        // The queue closes when the last front end is done.
        drop((sender, spent));
        for batch in std::iter::from_fn(|| lock(&self.queue).recv().ok()) {
            self.compile(&mut state, batch);
        }
    }

    fn compile(&self, state: &mut State, batch: Batch) {
        let code = batch.functions.iter().map(|function| (self.compile)(state, function)).collect();
        lock(&self.batches).push((batch.key, code));
        // If their thread has stopped reading, they are freed here.
        drop(batch.home.send(batch.functions));
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().expect("nothing that holds one of these locks can panic")
}
