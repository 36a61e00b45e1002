//! Estimates of the solutions of a chain's linear systems, to any precision, by way of floats.
//!
//! A system is factored if its factors stay sparse, and iterated otherwise. Either is then refined
//! on the residual that the core will work out.

mod convert;
mod factors;
mod fronts;
mod iteration;
mod refine;
mod substitution;
mod sweeps;
mod system;

use crate::chain::{Matrix, State, Vector};
use crate::limits::{Budget, Exceeded};
use crate::number::{Fixed, IBig, Scalar};
use crate::proof::Fault;
use crate::proof::bounds::row_slack;
use factors::Factors;
use fronts::Fronts;
use iteration::Iteration;
use refine::{Method, Refiner, Stop};
use sweeps::largest;
use system::System;
pub use system::seems_reversible;

/// No wider system can be factored in the usual memory, unless it is nearly a tree.
const WIDEST: usize = 6000;
/// About what iteration costs for each move, in work units, when it is not quick.
const ITERATION_COST: u64 = 1500;

/// x̃ with x ≈ b + K·x on the unknown states, and y with y − K·y near 2 there.
pub fn potential(
    kernel: &Matrix,
    unknowns: &[State],
    source: &Vector,
    bits: u64,
    budget: &Budget,
) -> Result<Vec<Fixed>, Fault> {
    let job = Job::new(kernel, unknowns, budget)?;
    job.run(|plan| {
        let both = |refiner: Refiner| {
            let times = job.times(&refiner)?;
            let shift = job.shift(bits, 2 + whole_bits(&times) + job.guard)?;
            let is_time =
                source.scale().is_one() && unknowns.iter().all(|&i| source.weight(i).is_one());
            let start = match shift.checked_sub(times.shift + 1).filter(|_| is_time) {
                Some(more) => {
                    Fixed { shift, units: times.units.iter().map(|x| x << more as usize).collect() }
                }
                None => Fixed::zeros(kernel.size(), shift),
            };
            Ok(vec![refiner.potential(source, false, start)?, times])
        };
        let Some(plan) = plan else {
            let iteration = Iteration::new(&job.system, &job.system);
            return both(job.refiner(Method::Iterate(&iteration), None));
        };
        let factors = Factors::new(plan, &job.system, budget)?;
        both(job.refiner(Method::Eliminate(&factors, &[]), None))
    })
}

/// h with f + K·h − h nearly constant on a closed class.
pub fn poisson(
    kernel: &Matrix,
    class: &[State],
    f: &Vector,
    bits: u64,
    budget: &Budget,
) -> Result<Vec<Fixed>, Fault> {
    let job = Job::new(kernel, class, budget)?;
    let shift = job.shift(bits, 1 + job.guard)?;
    let start = || Fixed::zeros(kernel.size(), shift);
    if class.len() == 1 {
        return Ok(vec![start()]);
    }
    job.run(|plan| {
        let solve = |refiner: Refiner| Ok(vec![refiner.potential(f, true, start())?]);
        let Some(plan) = plan else {
            let iteration = Iteration::new(&job.system, &job.system);
            return solve(job.refiner(Method::Iterate(&iteration), None));
        };
        let (factors, ground, masses) = job.grounded(plan)?;
        solve(job.refiner(Method::Eliminate(&factors, &masses), Some(ground)))
    })
}

/// ṽ with v ≈ v·K on a closed class of two or more states, and y with y − K·y near 2 on all of them
/// but one.
pub fn balance(
    kernel: &Matrix,
    class: &[State],
    bits: u64,
    budget: &Budget,
) -> Result<Vec<Fixed>, Fault> {
    let job = Job::new(kernel, class, budget)?;
    let size_bits = class.len().ilog2() + 1;
    let both = |forwards: Refiner, backwards: Refiner, masses: &[f64]| {
        let times = job.times(&forwards)?;
        // A state with many moves into it gathers the rounding of them all, and a rounded flow out of
        // a deep well moves its whole mass. The bits that allow for this are dropped at the end.
        let spare = size_bits + (whole_bits(&times) + job.guard).saturating_sub(40);
        let guard = job.guard + spare;
        let shift = job.shift(bits, 3 + whole_bits(&times) + size_bits + guard)?;
        let mut start = Fixed::zeros(kernel.size(), shift);
        for (&state, &mass) in class.iter().zip(masses) {
            start.units[state as usize] = convert::to_integer(mass, shift.into());
        }
        let mut weights = Refiner { guard, ..backwards }.measure(start)?;
        weights.shift -= spare;
        for units in &mut weights.units {
            *units = (&*units >> spare as usize).max(IBig::ZERO);
        }
        Ok(vec![weights, times])
    };
    job.run(|plan| {
        let Some(plan) = plan else {
            let ground = job.system.likely_state();
            let grounded = job.system.grounded(ground);
            let forwards = Iteration::new(&grounded, &grounded);
            drop(grounded);
            let backwards = Iteration::new(&job.system.reversed(), &job.system);
            return both(
                job.refiner(Method::Iterate(&forwards), Some(ground)),
                job.refiner(Method::Iterate(&backwards), None),
                &vec![(class.len() as f64).recip(); class.len()],
            );
        };
        let (factors, ground, masses) = job.grounded(plan)?;
        let refiner = || job.refiner(Method::Eliminate(&factors, &[]), Some(ground));
        both(refiner(), refiner(), &masses)
    })
}

/// The bits before the point of the largest entry.
fn whole_bits(x: &Fixed) -> u32 {
    x.bits().saturating_sub(x.shift.into()) as u32
}

struct Job<'a> {
    kernel: &'a Matrix,
    states: &'a [State],
    system: System,
    /// Rounding alone leaves a residual of well under this many bits.
    guard: u32,
    budget: &'a Budget,
}

impl<'a> Job<'a> {
    fn new(kernel: &'a Matrix, states: &'a [State], budget: &'a Budget) -> Result<Self, Fault> {
        budget.allow_bytes(2 * kernel.bytes() + 80 * kernel.size() as u64)?;
        budget.spend(10 * (kernel.stored() + kernel.size() + kernel.pool().len()) as u64)?;
        let system = System::new(kernel, states, budget)?;
        let fastest = largest(&system.weights).max(largest(&system.leaks)).clamp(1.0, f64::MAX);
        let guard = 9 + row_slack(kernel).ilog2() + fastest.log2() as u32;
        Ok(Self { kernel, states, system, guard, budget })
    }

    /// Tries the more promising of elimination by a plan and iteration, and then the other.
    fn run<T>(&self, solve: impl Fn(Option<Fronts>) -> Result<T, Stop>) -> Result<T, Fault> {
        let (size, moves) = (self.system.len(), self.system.ends.len());
        let width = self.system.width(None, WIDEST);
        // A chain that spreads like one in the plane, forwards and backwards, has sparse factors.
        let flat = size.saturating_mul(20).isqrt().max(200);
        let is_flat = (width <= flat
            && self.system.width(Some(&self.system.reversed()), flat) <= flat)
            || self.is_nearly_a_tree();
        let plan = is_flat.then(|| Fronts::new(&self.system, self.budget));
        let is_cheap = |plan: &Fronts| plan.cost() <= ITERATION_COST * (moves as u64 + 20_000);
        let outcome = match plan {
            Some(Ok(plan)) if is_cheap(&plan) => solve(Some(plan)),
            plan => match solve(None) {
                Err(Stop::Stalled) if is_flat || width <= WIDEST => {
                    solve(Some(plan.unwrap_or_else(|| Fronts::new(&self.system, self.budget))?))
                }
                outcome => outcome,
            },
        };
        outcome.map_err(|stop| match stop {
            Stop::Fault(fault) => fault,
            Stop::Stalled => Fault::Undecided("no close estimate of the solution was found".into()),
        })
    }

    fn is_nearly_a_tree(&self) -> bool {
        let system = &self.system;
        let returns = |from: usize, to| system.ends[system.span(to)].binary_search(&(from as u32));
        let edges =
            |from| system.moves(from).filter(move |x| x.0 > from || returns(from, x.0).is_err());
        let most = system.len() + system.len() / 4;
        system.ends.len() <= 2 * most && (0..system.len()).flat_map(edges).count() <= most
    }

    /// The places of an estimate, if there is room for it.
    fn shift(&self, bits: u64, more: u32) -> Result<u32, Exceeded> {
        let shift = bits.saturating_add(more.into());
        self.budget.allow_bits(shift)?;
        self.budget.allow_bytes(shift.saturating_mul(self.kernel.size() as u64) / 4)?;
        shift.try_into().map_err(|_| Exceeded::Bits(u32::MAX.into()))
    }

    fn refiner(&'a self, method: Method<'a>, ground: Option<usize>) -> Refiner<'a> {
        let Self { kernel, states, guard, budget, .. } = *self;
        Refiner { kernel, states, method, ground, guard, budget }
    }

    /// Twice the mean times to leave the states or to reach the ground, with a residual below 1/2.
    fn times(&self, refiner: &Refiner) -> Result<Fixed, Stop> {
        let twos = Vector::constant(self.kernel.size(), Scalar::from(2));
        refiner.potential(&twos, false, Fixed::zeros(twos.len(), 1 + self.guard))
    }

    /// The factors of a closed class with one state of fair mass grounded, its place, and the masses.
    fn grounded(&self, mut plan: Fronts) -> Result<(Factors, usize, Vec<f64>), Stop> {
        let mut ground = self.system.likely_state();
        for _ in 0..4 {
            let factors = Factors::new(plan, &self.system.grounded(ground), self.budget)?;
            let mut first_step = vec![0.0; self.system.len()];
            self.system.moves(ground).for_each(|(to, weight)| first_step[to] = weight);
            let mut masses = factors.spread(&first_step);
            masses[ground] = 1.0;
            let (total, most) = (masses.iter().sum::<f64>(), largest(&masses));
            if total.is_finite() && most < 1e6 {
                masses.iter_mut().for_each(|mass| *mass /= total);
                return Ok((factors, ground, masses));
            }
            ground = masses.iter().position(|&mass| mass == most).ok_or(Stop::Stalled)?;
            plan = factors.plan;
        }
        Err(Stop::Stalled)
    }
}
