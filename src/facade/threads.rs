//! Threads whose stacks have room for the deepest nesting that the limits allow.

use super::Error;
use crate::limits::STACK_BYTES;
use rayon::{ThreadBuilder, ThreadPoolBuilder};
use std::cell::Cell;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

/// Work that ends sooner than this starts only one thread.
const SOLO: Duration = Duration::from_millis(3);
const TICK: Duration = Duration::from_millis(20);

thread_local! {
    static IS_WORKER: Cell<bool> = const { Cell::new(false) };
}

/// Runs `work` on a new pool of threads, which all its calls of the library share. Otherwise each
/// call starts its own. The calling thread waits, and calls `meanwhile` about 50 times a second.
///
/// Inside such a pool, and on WebAssembly, it just calls `work`.
pub fn with_threads<T: Send>(
    work: impl FnOnce() -> T + Send,
    mut meanwhile: impl FnMut(),
) -> Result<T, Error> {
    if cfg!(target_family = "wasm") || IS_WORKER.get() {
        return Ok(work());
    }
    let mut unstarted = Vec::new();
    let keep = |thread| {
        unstarted.push(thread);
        Ok(())
    };
    let pool = ThreadPoolBuilder::new().spawn_handler(keep).build().map_err(Error::new)?;
    start(unstarted.remove(0))?;
    let (done, outcome) = channel();
    let outcome = pool.in_place_scope(|scope| {
        scope.spawn(move |_| drop(done.send(work())));
        loop {
            match outcome.recv_timeout(if unstarted.is_empty() { TICK } else { SOLO }) {
                Err(RecvTimeoutError::Timeout) => meanwhile(),
                outcome => break outcome,
            }
            // The threads that did start take the share of any that the system refuses.
            unstarted.drain(..).for_each(|thread| drop(start(thread)));
        }
    });
    Ok(outcome.expect("the scope passes on any panic"))
}

/// Panics, as [`std::thread::spawn`] does, if the system gives no thread at all.
pub fn on_worker<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    let run = || with_threads(work, || ()).expect("the system can start a thread");
    if cfg!(target_family = "wasm") || IS_WORKER.get() || rayon::current_thread_index().is_none() {
        return run();
    }
    // A thread of the caller's own pool would take more jobs while it waits, until its stack ends.
    let outcome = std::thread::scope(|scope| scope.spawn(run).join());
    outcome.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

fn start(thread: ThreadBuilder) -> Result<(), Error> {
    let run = || {
        IS_WORKER.set(true);
        thread.run();
    };
    std::thread::Builder::new().stack_size(STACK_BYTES).spawn(run).map(drop).map_err(|cause| {
        Error::new(format!("cannot start a thread: {cause}"))
            .help("raise the system's limits on memory and processes")
    })
}
