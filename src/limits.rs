//! What one file may ask for. Limits are counts, not clocks, so every machine gives one answer.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

/// How deep expressions, calls and values may nest.
pub const MAX_NESTING: usize = 256;

/// A thread's stack with room for that nesting. Only pages in use take memory.
pub const STACK_BYTES: usize = if cfg!(debug_assertions) { 64 << 20 } else { 24 << 20 };

/// The limits that a user can raise.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// States of a space, and items of a sequence or set.
    pub states: u64,
    /// Stored entries of one matrix.
    pub transitions: u64,
    /// Bits in one number.
    pub bits: u64,
    /// Megabytes of stored values, counted from their sizes.
    pub memory: u64,
    /// Millions of work units. A unit is about one multiplication of machine words.
    pub work: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self { states: 1 << 24, transitions: 1 << 25, bits: 1 << 22, memory: 600, work: 30_000 }
    }
}

/// The limit that a job ran into, with its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Exceeded {
    #[error("this has more states than the limit of {0}")]
    States(u64),
    #[error("this has more items than the limit of {0}")]
    Items(u64),
    #[error("this has more transitions than the limit of {0}")]
    Transitions(u64),
    #[error("this needs a number beyond the limit of {0} bits")]
    Bits(u64),
    #[error("this needs more memory than the limit of {0} MB")]
    Memory(u64),
    #[error("this needs more work than the limit of {0} million units")]
    Work(u64),
    #[error("this nests deeper than the limit of {MAX_NESTING}")]
    Nesting,
    #[error("the check was cancelled")]
    Cancelled,
}

impl Exceeded {
    /// The command-line option that raises this limit, if one does.
    pub fn option(self) -> Option<&'static str> {
        match self {
            Self::States(_) | Self::Items(_) => Some("--max-states"),
            Self::Transitions(_) => Some("--max-transitions"),
            Self::Bits(_) => Some("--max-bits"),
            Self::Memory(_) => Some("--max-memory"),
            Self::Work(_) => Some("--max-work"),
            Self::Nesting | Self::Cancelled => None,
        }
    }
}

/// The running account of one file. Clones share it, so another thread can watch or cancel.
#[derive(Clone, Debug, Default)]
pub struct Budget {
    limits: Limits,
    is_trial: bool,
    account: Arc<Account>,
}

#[derive(Debug, Default)]
struct Account {
    work: AtomicU64,
    bytes: AtomicU64,
    cancelled: AtomicBool,
}

const MILLION: u64 = 1_000_000;
/// The work units and bytes beyond which a job is too heavy to run beside others.
const TRIAL_WORK: u64 = 40 * MILLION;
const TRIAL_BYTES: u64 = 16 * MILLION;

impl Budget {
    pub fn new(limits: Limits) -> Self {
        Self { limits, ..Self::default() }
    }

    /// A budget that cancels itself as soon as its job proves too heavy to run beside others.
    pub fn trial(limits: Limits) -> Self {
        Self { is_trial: true, ..Self::new(limits) }
    }

    /// The same account, for a job that is given up after about so much more work.
    pub fn capped(&self, units: u64) -> Self {
        let work = self.spent().saturating_add(units).div_ceil(MILLION).min(self.limits.work);
        Self { limits: Limits { work, ..self.limits }, ..self.clone() }
    }

    pub fn limits(&self) -> Limits {
        self.limits
    }

    /// Pays for work before it is done. Hot loops should pay in batches.
    pub fn spend(&self, units: u64) -> Result<(), Exceeded> {
        self.try_out(&self.account.work, units, TRIAL_WORK)?;
        if self.is_cancelled() {
            return Err(Exceeded::Cancelled);
        }
        charge(&self.account.work, units, self.limits.work).ok_or(Exceeded::Work(self.limits.work))
    }

    /// Checks that this much work could still be paid for, before a job that pays as it goes.
    pub fn allow_work(&self, units: u64) -> Result<(), Exceeded> {
        within(
            self.spent().saturating_add(units).div_ceil(MILLION),
            self.limits.work,
            Exceeded::Work,
        )
    }

    /// Pays for a value that is kept until the file is done.
    pub fn store(&self, bytes: u64) -> Result<(), Exceeded> {
        self.try_out(&self.account.bytes, bytes, TRIAL_BYTES)?;
        charge(&self.account.bytes, bytes, self.limits.memory)
            .ok_or(Exceeded::Memory(self.limits.memory))
    }

    /// Checks that a value of this size would fit beside those stored, before it is built.
    pub fn allow_bytes(&self, bytes: u64) -> Result<(), Exceeded> {
        self.try_out(&self.account.bytes, bytes, TRIAL_BYTES)?;
        let total = self.account.bytes.load(Relaxed).saturating_add(bytes);
        within(total.div_ceil(MILLION), self.limits.memory, Exceeded::Memory)
    }

    pub fn allow_states(&self, count: u64) -> Result<(), Exceeded> {
        within(count, self.limits.states.min(u64::from(u32::MAX)), Exceeded::States)
    }

    pub fn allow_items(&self, count: u64) -> Result<(), Exceeded> {
        within(count, self.limits.states, Exceeded::Items)
    }

    pub fn allow_transitions(&self, count: u64) -> Result<(), Exceeded> {
        within(count, self.limits.transitions.min(u64::from(u32::MAX)), Exceeded::Transitions)
    }

    pub fn allow_bits(&self, bits: u64) -> Result<(), Exceeded> {
        within(bits, self.limits.bits, Exceeded::Bits)
    }

    /// Work units paid so far.
    pub fn spent(&self) -> u64 {
        self.account.work.load(Relaxed)
    }

    /// Makes every later [`Budget::spend`] fail.
    pub fn cancel(&self) {
        self.account.cancelled.store(true, Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.account.cancelled.load(Relaxed)
    }

    /// Cancels a trial that is about to take more than its share.
    fn try_out(&self, counter: &AtomicU64, more: u64, share: u64) -> Result<(), Exceeded> {
        if self.is_trial && counter.load(Relaxed).saturating_add(more) > share {
            self.cancel();
            return Err(Exceeded::Cancelled);
        }
        Ok(())
    }
}

/// Forecasts a job of many steps from its work so far, so that one that will pass the limit is
/// refused long before it gets there.
#[derive(Clone, Debug)]
pub struct Pace {
    steps: u64,
    /// The work between two looks.
    stretch: u64,
    /// The steps done and the work spent at the last look.
    mark: (u64, u64),
    /// For the last two stretches, the later first: the middle step, and the rate of work.
    rates: [Option<(u64, u64)>; 2],
}

impl Pace {
    /// How many stretches make up the limit on work.
    const STRETCHES: u64 = 128;
    /// Rates count the work of this many steps.
    const PRECISION: u64 = 256;
    /// A forecast may be wrong, so only one that is this many times too high refuses a job.
    const MARGIN: u64 = 4;

    #[inline]
    pub fn new(steps: u64, budget: &Budget) -> Self {
        Self::starting_at(budget.spent(), steps, budget)
    }

    /// For a job that keeps its own count of work, which now stands at `spent`.
    #[inline]
    pub fn starting_at(spent: u64, steps: u64, budget: &Budget) -> Self {
        let stretch = budget.limits.work.saturating_mul(MILLION / Self::STRETCHES);
        Self { steps, stretch, mark: (0, spent), rates: [None; 2] }
    }

    /// To be called between steps.
    #[inline]
    pub fn check(&mut self, done: u64, budget: &Budget) -> Result<(), Exceeded> {
        self.check_at(budget.spent(), done, budget)
    }

    #[inline]
    pub fn check_at(&mut self, spent: u64, done: u64, budget: &Budget) -> Result<(), Exceeded> {
        match spent.saturating_sub(self.mark.1) > self.stretch && done > self.mark.0 {
            true => budget.allow_work(self.forecast(spent, done)),
            false => Ok(()),
        }
    }

    /// The work to come, from the last three stretches. It errs low: steps that are getting
    /// cheaper go on so at twice the slope, and those that are getting dearer at half.
    #[cold]
    fn forecast(&mut self, spent: u64, done: u64) -> u64 {
        let (before, paid) = std::mem::replace(&mut self.mark, (done, spent));
        let rate = (spent - paid).saturating_mul(Self::PRECISION) / (done - before);
        let middle = before.midpoint(done);
        let later = [Some((middle, rate)), self.rates[0]];
        let [Some((last, second)), Some((_, first))] = std::mem::replace(&mut self.rates, later)
        else {
            return 0;
        };
        let (left, gap) = (self.steps.saturating_sub(done), (middle - last).max(1));
        let fall = first.saturating_sub(second).max(second.saturating_sub(rate));
        let (steps, mean) = match rate.saturating_mul(gap).checked_div(fall) {
            Some(until_free) => {
                let steps = left.min(until_free / 2);
                (steps, rate.saturating_sub(fall.saturating_mul(steps) / gap))
            }
            None => {
                let rise = (second - first).min(rate - second);
                (left, rate.saturating_add(rise.saturating_mul(left) / gap / 4))
            }
        };
        steps.saturating_mul(mean) / (Self::PRECISION * Self::MARGIN)
    }
}

/// A refused charge is not booked, so cheap statements after a costly one still run.
fn charge(counter: &AtomicU64, amount: u64, millions: u64) -> Option<()> {
    let limit = millions.saturating_mul(MILLION);
    let add = |total: u64| total.checked_add(amount).filter(|&total| total <= limit);
    counter.fetch_update(Relaxed, Relaxed, add).ok().map(drop)
}

fn within(count: u64, limit: u64, exceeded: fn(u64) -> Exceeded) -> Result<(), Exceeded> {
    if count <= limit { Ok(()) } else { Err(exceeded(limit)) }
}
