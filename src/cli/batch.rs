//! Light jobs side by side and heavy ones alone, with results in order.

use super::console::Result;
use std::cell::Cell;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

/// How many results may wait in memory to be delivered.
const ROUND: usize = 128;

thread_local! {
    static IN_LANE: Cell<bool> = const { Cell::new(false) };
}

/// Calls `deliver` for each place below `count`, in order, with what `attempt` gave for it on some
/// other thread. That is `None` for a job that must now be done alone, as a single job always is.
pub fn in_order<T: Send>(
    count: usize,
    attempt: impl Fn(usize) -> Option<T> + Sync,
    mut deliver: impl FnMut(usize, Option<T>) -> Result<()>,
) -> Result<()> {
    let mut next = 0;
    while next < count {
        let results = match count - next {
            1 => vec![(next, None)],
            left => round(next, next + left.min(ROUND), &attempt),
        };
        next += results.len();
        results.into_iter().try_for_each(|(place, result)| deliver(place, result))?;
    }
    Ok(())
}

/// Attempts places from `first` on, until `end` or the first heavy one.
fn round<T: Send>(
    first: usize,
    end: usize,
    attempt: &(impl Fn(usize) -> Option<T> + Sync),
) -> Vec<(usize, Option<T>)> {
    let (next, heavy) = (AtomicUsize::new(first), AtomicBool::new(false));
    let results = Mutex::new(Vec::new());
    let lane = || {
        // A thread that waits inside one job must not stack a second on top of it.
        if IN_LANE.replace(true) {
            return;
        }
        while !heavy.load(Relaxed) {
            let place = next.fetch_add(1, Relaxed);
            if place >= end {
                break;
            }
            let result = attempt(place);
            heavy.fetch_or(result.is_none(), Relaxed);
            results.lock().expect("pushing does not panic").push((place, result));
        }
        IN_LANE.set(false);
    };
    rayon::scope(|scope| {
        (0..rayon::current_num_threads()).for_each(|_| scope.spawn(|_| lane()));
    });
    let mut results = results.into_inner().expect("pushing does not panic");
    results.sort_unstable_by_key(|&(place, _)| place);
    results
}
