//! Refinement: floats solve for the residual, and the correction is added in integers.

use super::convert::{to_float, to_integer, two_to};
use super::factors::Factors;
use super::iteration::Iteration;
use super::substitution::dot;
use crate::chain::{Matrix, State, Vector};
use crate::limits::{Budget, Exceeded};
use crate::number::{Fixed, IBig};
use crate::proof::Fault;
use crate::proof::bounds::{imbalances, residuals};
use dashu_int::ops::BitTest;
use std::borrow::Cow;

/// The most bits that one solution in floats is asked for.
const MOST_GAIN: u64 = 46;
/// A round that gains fewer bits has failed.
pub const LEAST_GAIN: u64 = 8;

/// Why there is no estimate.
pub enum Stop {
    /// Floats overflow, or their corrections do not help.
    Stalled,
    Fault(Fault),
}

impl<T: Into<Fault>> From<T> for Stop {
    fn from(fault: T) -> Self {
        Self::Fault(fault.into())
    }
}

/// A way to solve a system roughly.
#[derive(Clone, Copy)]
pub enum Method<'a> {
    Iterate(&'a Iteration),
    /// For Poisson's equation, the invariant distribution too.
    Eliminate(&'a Factors, &'a [f64]),
}

pub struct Refiner<'a> {
    pub kernel: &'a Matrix,
    pub states: &'a [State],
    pub method: Method<'a>,
    /// The place of a state that the method's system only leaks from. Its value is left alone.
    pub ground: Option<usize>,
    /// The bits of the least residual that is asked for, in units.
    pub guard: u32,
    pub budget: &'a Budget,
}

/// Integers, as floats below 1 in size that are to be multiplied by 2^`bits`.
struct Scaled {
    floats: Vec<f64>,
    bits: u64,
}

impl Scaled {
    fn new(integers: &[IBig]) -> Self {
        let bits = integers.iter().map(BitTest::bit_len).max().unwrap_or(0) as u64;
        Self { floats: integers.iter().map(|x| to_float(x, -(bits as i64))).collect(), bits }
    }

    fn joined(parts: &[Self]) -> Self {
        let bits = parts.iter().map(|part| part.bits).max().unwrap_or(0);
        let mut floats = Vec::with_capacity(parts.iter().map(|part| part.floats.len()).sum());
        for part in parts {
            let factor = two_to(part.bits as i64 - bits as i64);
            floats.extend(part.floats.iter().map(|float| float * factor));
        }
        Self { floats, bits }
    }
}

/// How the residual has fallen so far.
#[derive(Default)]
struct Progress {
    latest: Option<u64>,
    setbacks: u32,
}

impl Refiner<'_> {
    /// Improves an estimate of the x with b + K·x − x = 0, or on a closed class with that constant,
    /// until no residual has more than `guard` bits.
    pub fn potential(&self, source: &Vector, is_closed: bool, mut x: Fixed) -> Result<Fixed, Stop> {
        let (mut constant, mut progress) = (IBig::ZERO, Progress::default());
        let (kernel, skipped) = (self.kernel, self.ground.filter(|_| !is_closed));
        let mut states = Cow::from(self.states);
        skipped.inspect(|&ground| _ = states.to_mut().remove(ground));
        loop {
            let scaled = |block: &[IBig]| match constant.is_zero() {
                true => Scaled::new(block),
                false => Scaled::new(&block.iter().map(|x| x - &constant).collect::<Vec<_>>()),
            };
            let Scaled { mut floats, bits } =
                Scaled::joined(&residuals(kernel, &states, source, &x, self.budget, scaled)?);
            let Some(gain) = self.wanted(bits, &mut progress)? else { return Ok(x) };
            let (exponent, closely) = (bits as i64, progress.setbacks > 0);
            skipped.inspect(|&ground| floats.insert(ground, 0.0));
            if closely {
                // Mending mere rounding within a well would move the whole well.
                let noise = two_to(i64::from(self.guard) - 2 - exponent);
                floats.iter_mut().filter(|float| float.abs() < noise).for_each(|x| *x = 0.0);
            }
            match self.method {
                Method::Iterate(iteration) => {
                    let change = iteration.solve(&floats, gain, self.budget)?;
                    let mean = iteration.constant(&change);
                    self.add(&mut x, change, exponent)?;
                    constant += to_integer(mean, exponent);
                }
                Method::Eliminate(factors, masses) => {
                    if is_closed {
                        let mean = dot(masses, &floats);
                        floats.iter_mut().for_each(|float| *float -= mean);
                        constant += to_integer(mean, exponent);
                    }
                    self.ground.inspect(|&ground| floats[ground] = 0.0);
                    self.pay(factors, closely, &x)?;
                    if closely {
                        let change = factors.solve_closely(&floats, exponent);
                        self.add_whole(&mut x, change.ok_or(Stop::Stalled)?);
                    } else {
                        self.add(&mut x, factors.solve(&floats), exponent)?;
                    }
                }
            }
        }
    }

    /// Improves an estimate of a v with v = v·K, until no imbalance has more than `guard` bits.
    pub fn measure(&self, mut v: Fixed) -> Result<Fixed, Stop> {
        let mut progress = Progress::default();
        loop {
            let mut all = imbalances(self.kernel, &v, self.budget)?;
            let own = |&state: &State| std::mem::take(&mut all[state as usize]);
            let mut gains: Vec<_> = self.states.iter().map(own).collect();
            self.ground.inspect(|&ground| gains[ground] = IBig::ZERO);
            let Scaled { floats, bits } = Scaled::new(&gains);
            let Some(gain) = self.wanted(bits, &mut progress)? else { return Ok(v) };
            let (exponent, closely) = (bits as i64, progress.setbacks > 0);
            let change = match self.method {
                Method::Iterate(iteration) => iteration.solve(&floats, gain, self.budget)?,
                Method::Eliminate(factors, _) => {
                    self.pay(factors, closely, &v)?;
                    if closely {
                        factors.spread_closely(&gains, exponent)
                    } else {
                        factors.spread(&floats)
                    }
                }
            };
            self.add(&mut v, change, exponent)?;
        }
    }

    /// How many bits the next round should take from a residual of this size, if any.
    fn wanted(&self, bits: u64, progress: &mut Progress) -> Result<Option<u64>, Stop> {
        let excess = bits.saturating_sub(self.guard.into());
        let is_slow = progress.latest.replace(bits).is_some_and(|last| bits + LEAST_GAIN > last);
        progress.setbacks += u32::from(is_slow);
        // Where a state is seldom visited, the residual may grow for a round without harm.
        let allowed = if matches!(self.method, Method::Iterate(_)) { 1 } else { 6 };
        match excess {
            0 => Ok(None),
            _ if progress.setbacks > allowed => Err(Stop::Stalled),
            _ => Ok(Some((excess + 3).clamp(2 * LEAST_GAIN, MOST_GAIN))),
        }
    }

    fn pay(&self, factors: &Factors, closely: bool, x: &Fixed) -> Result<(), Exceeded> {
        let each = if closely { 20 + x.bits() / 32 } else { 1 };
        self.budget.spend(each * factors.plan.stored() + 40 * self.states.len() as u64)
    }

    fn add(&self, x: &mut Fixed, mut change: Vec<f64>, exponent: i64) -> Result<(), Stop> {
        self.ground.inspect(|&ground| change[ground] = 0.0);
        if !change.iter().all(|float| float.is_finite()) {
            return Err(Stop::Stalled);
        }
        self.add_whole(x, change.into_iter().map(|float| to_integer(float, exponent)));
        Ok(())
    }

    fn add_whole(&self, x: &mut Fixed, change: impl IntoIterator<Item = IBig>) {
        self.states.iter().zip(change).for_each(|(&state, more)| x.units[state as usize] += more);
    }
}
