//! Other cores, for jobs long enough to repay them. A short job never starts the thread pool.

use rayon::prelude::*;

/// In work units.
const WORTH_SHARING: u64 = 400_000;

/// `cost` is that of the whole job.
pub fn map<T: Send, U: Send>(items: Vec<T>, cost: u64, job: impl Fn(T) -> U + Sync) -> Vec<U> {
    if cost < WORTH_SHARING || items.len() < 2 {
        return items.into_iter().map(job).collect();
    }
    items.into_par_iter().map(&job).collect()
}

/// Like [`map`]; the error is that of the first item that fails.
pub fn try_map<T: Send, U: Send, E: Send>(
    items: Vec<T>,
    cost: u64,
    job: impl Fn(T) -> Result<U, E> + Sync,
) -> Result<Vec<U>, E> {
    if cost < WORTH_SHARING {
        return items.into_iter().map(job).collect();
    }
    map(items, cost, job).into_iter().collect()
}

/// Runs two jobs that cost this much together.
pub fn join<A: Send, B: Send>(
    cost: u64,
    first: impl FnOnce() -> A + Send,
    second: impl FnOnce() -> B + Send,
) -> (A, B) {
    if cost < WORTH_SHARING { (first(), second()) } else { rayon::join(first, second) }
}
