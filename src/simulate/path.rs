//! One path in the order of time, from a seed.

use super::{Place, Simulation, Stepper};
use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

/// The past is drawn backwards and written forwards, this many steps at a time.
const BLOCK: u64 = 1 << 20;
/// Steps are visited in batches, so that the visitor's waits for memory overlap.
const BATCH: usize = 1024;

/// A position on a path, with the generator that continues it.
#[derive(Clone)]
pub(super) struct Walker {
    pub state: Place,
    pub generator: Xoshiro256PlusPlus,
}

impl Walker {
    #[inline]
    pub fn advance(&mut self, stepper: &mut Stepper) -> Place {
        self.state = stepper.step(self.state, || self.generator.next_u64());
        self.state
    }
}

impl Simulation {
    pub(super) fn origin(&self) -> Walker {
        let mut generator = Xoshiro256PlusPlus::seed_from_u64(self.request.seed);
        Walker { state: self.first_state(&mut || generator.next_u64()), generator }
    }

    /// Visits each time and state from `-past` to `steps`. A shorter path is part of a longer.
    pub(super) fn walk<E>(
        &self,
        (past, steps): (u64, u64),
        mut visit: impl FnMut(i64, Place) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut walker = self.origin();
        if past > 0 {
            self.walk_past(walker.clone(), past, &mut visit)?;
        }
        visit(0, walker.state)?;
        let rows = self.forwards();
        let (mut stepper, mut batch) = (Stepper::new(&*rows), Vec::new());
        for done in (0..steps).step_by(BATCH) {
            batch.extend((done..steps).take(BATCH).map(|_| walker.advance(&mut stepper)));
            (done as i64 + 1..).zip(batch.drain(..)).try_for_each(|(t, s)| visit(t, s))?;
        }
        Ok(())
    }

    /// Keeps only where each block starts, and draws the block again when its turn comes.
    fn walk_past<E>(
        &self,
        mut walker: Walker,
        past: u64,
        visit: &mut impl FnMut(i64, Place) -> Result<(), E>,
    ) -> Result<(), E> {
        // The past has its own stream, so asking for it does not change the future.
        walker.generator.jump();
        let reversal = self.backwards();
        let mut stepper = Stepper::new(&*reversal);
        let mut starts = vec![walker.clone()];
        for _ in 1..past.div_ceil(BLOCK) {
            (0..BLOCK).for_each(|_| _ = walker.advance(&mut stepper));
            starts.push(walker.clone());
        }
        let mut left = past;
        while let Some(mut walker) = starts.pop() {
            let length = left - starts.len() as u64 * BLOCK;
            let block: Vec<_> = (0..length).map(|_| walker.advance(&mut stepper)).collect();
            (-(left as i64)..).zip(block.into_iter().rev()).try_for_each(|(t, s)| visit(t, s))?;
            left -= length;
        }
        Ok(())
    }

    /// The whole path's span of time.
    pub(super) fn span(&self) -> (u64, u64) {
        (self.request.past, self.request.steps)
    }

    /// At most `length` steps of the path around time 0, with their times.
    pub(super) fn excerpt(&self, length: u64) -> Vec<(i64, Place)> {
        let past = self.request.past.min(length - self.request.steps.min(length / 2));
        let mut path = Vec::new();
        let Ok(()) = self.walk((past, self.request.steps.min(length - past)), |time, state| {
            path.push((time, state));
            Ok::<_, std::convert::Infallible>(())
        });
        path
    }
}
