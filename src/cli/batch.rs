//! Many small jobs on all cores, with their results in order.

use std::cell::Cell;
use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// How many results may wait in memory.
const ROUND: usize = 128;

thread_local! {
    static IS_BUSY: Cell<bool> = const { Cell::new(false) };
}

/// What `job` gives for each place below `count`. No job runs while the caller handles a result.
pub fn map<T: Send + Sync>(
    count: usize,
    job: impl Fn(usize) -> T + Sync,
) -> impl Iterator<Item = T> {
    (0..count).step_by(ROUND).flat_map(move |first| round(first..count.min(first + ROUND), &job))
}

fn round<T: Send + Sync>(places: Range<usize>, job: &(impl Fn(usize) -> T + Sync)) -> Vec<T> {
    let results: Vec<_> = places.clone().map(|_| OnceLock::new()).collect();
    let next = AtomicUsize::new(0);
    let work = || {
        // A thread that waits inside one job has no stack to spare for a second.
        if !IS_BUSY.replace(true) {
            let turns = std::iter::repeat_with(|| next.fetch_add(1, Relaxed));
            for turn in turns.take_while(|&turn| turn < results.len()) {
                results[turn].get_or_init(|| job(places.start + turn));
            }
            IS_BUSY.set(false);
        }
    };
    let threads = rayon::current_num_threads().min(results.len());
    rayon::scope(|scope| (0..threads).for_each(|_| scope.spawn(|_| work())));
    results.into_iter().map(|result| result.into_inner().expect("each turn is taken")).collect()
}
