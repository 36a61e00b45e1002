//! Spreads long jobs over all cores. Short ones start no thread.

use super::Machine;
use crate::eval::halt::Outcome;
use rayon::prelude::*;

/// Work units of a job that takes about as long as starting threads does.
const WORTH_SPREADING: u64 = 4_000_000;
/// The most blocks whose results are held at once.
const MOST_BLOCKS: u64 = 16;

impl Machine<'_> {
    /// Runs the first of `count` like jobs, and says whether they are worth other threads.
    pub fn probe<T>(
        &mut self,
        count: u64,
        job: impl FnOnce(&mut Self) -> Outcome<T>,
    ) -> Outcome<(T, bool)> {
        let before = self.meter.worked;
        let result = job(self)?;
        let expected = (self.meter.worked - before).saturating_mul(count);
        Ok((result, expected > WORTH_SPREADING && count > 8))
    }

    /// Runs `job` at each place below `count`, and hands the results that it gives to `take` in
    /// order. The error is that of the least place, whatever the number of cores.
    pub fn spread<T: Send>(
        &mut self,
        count: u64,
        job: &(impl Fn(&mut Machine, u64) -> Outcome<Option<T>> + Sync),
        mut take: impl FnMut(T) -> Outcome<()>,
    ) -> Outcome<()> {
        if count == 0 {
            return Ok(());
        }
        let (first, mut parallel) = self.probe(count, |machine| job(machine, 0))?;
        first.map_or(Ok(()), &mut take)?;
        let (space, budget, slots) = (self.space, self.budget, self.frames.innermost().len());
        let (size, mut next) = ((count / (4 * MOST_BLOCKS)).clamp(1, 2048), 1);
        while parallel && next < count {
            let starts: Vec<_> =
                (next..count).step_by(size as usize).take(MOST_BLOCKS as usize).collect();
            let block = |&start: &u64| {
                let mut worker = Machine::worker(space, budget);
                worker.frames.reserve(slots);
                let places = start..count.min(start + size);
                let results = places.filter_map(|place| job(&mut worker, place).transpose());
                let results = results.collect::<Outcome<Vec<_>>>()?;
                worker.meter.settle().map(|()| results)
            };
            for results in starts.par_iter().map(block).collect::<Vec<_>>() {
                if results.as_ref().is_err_and(|halt| halt.needs_prover()) {
                    parallel = false;
                    break;
                }
                results?.into_iter().try_for_each(&mut take)?;
                next += size;
            }
        }
        (next..count).try_for_each(|place| job(self, place)?.map_or(Ok(()), &mut take))
    }
}
