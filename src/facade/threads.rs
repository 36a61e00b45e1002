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
    let (mut work, mut outcome) = (Some(work), None);
    run(&mut || outcome = work.take().map(|work| work()), &mut meanwhile)?;
    Ok(outcome.expect("the work has run"))
}

/// Not generic, so that it is compiled once.
fn run(work: &mut (dyn FnMut() + Send), meanwhile: &mut dyn FnMut()) -> Result<(), Error> {
    if cfg!(target_family = "wasm") || IS_WORKER.get() {
        work();
        return Ok(());
    }
    let mut unstarted = Vec::new();
    let keep = |thread| {
        unstarted.push(thread);
        Ok(())
    };
    let pool = ThreadPoolBuilder::new().spawn_handler(keep).build().map_err(Error::new)?;
    start(unstarted.remove(0))?;
    let (running, ended) = channel::<()>();
    let is_running = |wait| ended.recv_timeout(wait) == Err(RecvTimeoutError::Timeout);
    pool.in_place_scope(|scope| {
        scope.spawn(move |_| {
            work();
            drop(running);
        });
        while is_running(if unstarted.is_empty() { TICK } else { SOLO }) {
            meanwhile();
            // The threads that did start take the share of any that the system refuses.
            unstarted.drain(..).for_each(|thread| drop(start(thread)));
        }
    });
    Ok(())
}

/// Panics, as [`std::thread::spawn`] does, if the system gives no thread at all.
pub fn on_worker<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    let (mut work, mut outcome) = (Some(work), None);
    run_apart(&mut || outcome = work.take().map(|work| work()));
    outcome.expect("the work has run")
}

/// A thread of the caller's own pool would take more jobs while it waits, until its stack ends.
fn run_apart(work: &mut (dyn FnMut() + Send)) {
    let mut wait = || run(work, &mut || ()).expect("the system can start a thread");
    if cfg!(target_family = "wasm") || IS_WORKER.get() || rayon::current_thread_index().is_none() {
        wait();
    } else if let Err(panic) = std::thread::scope(|scope| scope.spawn(wait).join()) {
        std::panic::resume_unwind(panic);
    }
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
