//! First-step equations on the derived chain, for the moments of what the tallies have yet to gain.

use super::memory::{Meeting, Memories};
use super::{Derived, Law, Payment, Plan, Tally};
use crate::chain::{Matrix, MatrixBuilder, Search, State, Vector, product};
use crate::number::Scalar;
use crate::proof::bounds::moments::{self, Solution};
use crate::proof::rules::{Outcome, hitting, potentials, vectors};
use crate::proof::{Checker, Op};
use itertools::Itertools;

/// From each node, the mean of a weight of the path's end times a power of each tally.
#[derive(Debug)]
pub struct System {
    /// By node; 0 outside the closed classes.
    pub weight: Vector,
    pub powers: Vec<usize>,
    pub solution: Solution,
}

/// A part of each power, what is left of it, and the binomial coefficient.
type Split = (Vec<usize>, Vec<usize>, Scalar);

/// The systems of one question. Each is solved once, after those of lower powers.
pub(super) struct Systems<'a> {
    pub plan: &'a Plan,
    pub memories: &'a Memories,
    pub derived: &'a Derived,
    /// How many nodes the law at the horizon has.
    pub starts: usize,
    /// The highest powers. No system rests on theirs, so it is solved only for those nodes.
    pub highest: Vec<usize>,
    /// If the systems are to be estimated, to how many bits.
    pub bits: Option<u64>,
    pub solved: Vec<System>,
}

impl<'a> Systems<'a> {
    /// Those for the moments up to an order, to be solved exactly.
    pub fn new(
        plan: &'a Plan,
        memories: &'a Memories,
        derived: &'a Derived,
        law: &Law,
        order: u32,
    ) -> Self {
        let highest = plan.degrees.iter().map(|&degree| degree as usize * order as usize).collect();
        let (starts, solved) = (law.moments.len(), Vec::new());
        Self { plan, memories, derived, starts, highest, bits: None, solved }
    }

    /// The ways to take a part of each power of a sum, by rising powers. The power of a `z^T` stays
    /// whole on both sides, and a sum of terms has gained everything by the horizon.
    pub fn splits(&self, cx: &mut Checker, powers: &[usize]) -> Outcome<Vec<Split>> {
        let kinds = || powers.iter().zip(&self.plan.tallies);
        let parts = kinds().map(|(&power, tally)| match tally {
            Tally::Terms => 0..=0,
            Tally::Payments(_) => 0..=power,
            Tally::Power { .. } => power..=power,
        });
        let split = |part: Vec<usize>| {
            let (mut rest, mut ways) = (part.clone(), Scalar::ONE);
            for ((&power, _), rest) in kinds().zip(&mut rest).filter(|(x, _)| !x.1.is_power()) {
                let choices =
                    cx.apply(&Op::Binomial, &[&(power as i64).into(), &(*rest as i64).into()])?;
                (*rest, ways) = (power - *rest, cx.multiply(&ways, &choices.number()?)?);
            }
            Ok((part, rest, ways))
        };
        parts.multi_cartesian_product().map(split).collect()
    }

    pub fn solution(
        &mut self,
        cx: &mut Checker,
        weight: &Vector,
        powers: &[usize],
    ) -> Outcome<Solution> {
        cx.budget.spend(10 * (self.solved.len() + weight.len()) as u64)?;
        let known =
            self.solved.iter().find(|system| system.powers == powers && system.weight == *weight);
        if let Some(system) = known {
            return Ok(system.solution.clone());
        }
        let solution = self.solve(cx, weight, powers)?;
        cx.budget.store(weight.bytes() + solution.0.bytes())?;
        self.solved.push(System {
            weight: weight.clone(),
            powers: powers.into(),
            solution: solution.clone(),
        });
        Ok(solution)
    }

    /// With c the cost of the first move and g the discount, a sum is `c + g·rest`. The binomial
    /// theorem then gives each moment from the lower ones.
    fn solve(&mut self, cx: &mut Checker, weight: &Vector, powers: &[usize]) -> Outcome<Solution> {
        let kernel = &*self.derived.kernel;
        let goal: Vec<_> = weight.states().map(|node| !weight.weight(node).is_zero()).collect();
        let is_wanted = |node| node < self.starts || powers != self.highest;
        let wanted: Vec<_> = (0..goal.len()).map(is_wanted).collect();
        if powers.iter().all(|&power| power == 0)
            && weight.pool().iter().all(|x| x.is_zero() || x.is_one())
        {
            return match self.bits {
                Some(bits) => moments::probabilities(cx, kernel, &goal, bits),
                None => Ok((hitting::probabilities_for(cx, kernel, &goal, &wanted)?, Scalar::ZERO)),
            };
        }
        let mut lower = self.splits(cx, powers)?;
        let (_, none, _) = lower.pop().expect("the whole is the last part");
        // With no sum in the moment, it is the weight itself on the closed classes.
        let (own, mut source) =
            (self.moves(cx, &none)?, Vector::constant(goal.len(), Scalar::ZERO));
        let settled = if lower.is_empty() { weight.clone() } else { source.clone() };
        if lower.is_empty() {
            source = product::matrix_vector(&own, weight, cx.budget)?;
        }
        let mut source = (source, Scalar::ZERO);
        if let Some(step) = &self.derived.step {
            // In continuous time, −Q·m = Σ k·c·m′ over the tallies, where m′ has the power k − 1 of one.
            for tally in powers.iter().positions(|&power| power > 0) {
                let mut later = powers.to_vec();
                later[tally] -= 1;
                let factor = cx.multiply(step, &(powers[tally] as i64).into())?;
                let later = self.solution(cx, weight, &later)?;
                source = plus_product(cx, source, &factor, &self.derived.costs[tally], &later)?;
            }
            lower.clear();
        }
        for (later, now, ways) in lower {
            let (moves, rest) = (self.moves(cx, &now)?, self.solution(cx, weight, &later)?);
            let discount = self.discount(cx, &later, |_| 1)?;
            source = plus_product(cx, source, &cx.multiply(&ways, &discount)?, &moves, &rest)?;
        }
        // A discount makes the solution unique everywhere. Without one, every unknown is transient,
        // and nothing is paid in a closed class of any weight.
        let discount = self.discount(cx, powers, |_| 1)?;
        cx.budget.spend(30 * (kernel.stored() + kernel.size()) as u64)?;
        let reversed = kernel.transpose();
        let mut unknown =
            Search::new(goal.len(), potentials::marked(&goal), |to| reversed.successors(to))
                .marks();
        let fades =
            |(tally, payment): (usize, &Payment)| powers[tally] > 0 && !payment.discount.is_one();
        if !self.plan.payments().any(fades) {
            unknown.iter_mut().zip(&goal).for_each(|(unknown, goal)| *unknown &= !goal);
        }
        let own = vectors::matrix_scaled(cx, &own, &discount)?;
        source.0 = vectors::masked(&source.0, &unknown);
        let (solved, error) = match self.bits {
            Some(bits) => moments::potential(cx, &own, &unknown, &source, bits)?,
            None => (potentials::solve_for(cx, &own, &unknown, source.0, &wanted)?, Scalar::ZERO),
        };
        Ok((vectors::sum(cx, &settled, &solved)?, error))
    }

    /// What discounts do to a moment with these powers, in a number of steps for each sum.
    pub fn discount(
        &self,
        cx: &mut Checker,
        powers: &[usize],
        steps: impl Fn(&Payment) -> u64,
    ) -> Outcome<Scalar> {
        self.plan.payments().try_fold(Scalar::ONE, |all, (tally, payment)| {
            let own = payment.faded(cx, steps(payment).saturating_mul(powers[tally] as u64))?;
            cx.multiply(&all, &own)
        })
    }

    /// The chance of each move, times these powers of what it does to each tally.
    fn moves(&self, cx: &Checker, powers: &[usize]) -> Outcome<Matrix> {
        let Derived { kernel, nodes, costs, .. } = self.derived;
        if powers.iter().all(|&power| power == 0) {
            return Ok(Matrix::clone(kernel));
        }
        let mut moves = MatrixBuilder::default();
        for (from, node) in (0..).zip(nodes) {
            let waits = |hit: usize| {
                node.is_some_and(|node| self.memories.get(node.0).met[hit] == Meeting::Pending)
            };
            for (to, chance) in kernel.row(from as State) {
                let mut entry = chance.clone();
                for ((tally, costs), &power) in self.plan.tallies.iter().zip(costs).zip(powers) {
                    let factor = match tally {
                        Tally::Power { base, hit } if waits(*hit) => base,
                        Tally::Power { .. } => continue,
                        _ => costs.get(from, to),
                    };
                    entry = (0..power).try_fold(entry, |entry, _| cx.multiply(&entry, factor))?;
                }
                moves.push(to, entry);
            }
            moves.end_row();
            cx.budget.spend(20 * (1 + kernel.cells(from).len() * powers.len()) as u64)?;
            cx.budget.allow_bytes(moves.bytes())?;
        }
        Ok(moves.finish())
    }
}

/// `sum + factor · matrix · x`
fn plus_product(
    cx: &Checker,
    (sum, doubt): Solution,
    factor: &Scalar,
    matrix: &Matrix,
    (x, error): &Solution,
) -> Outcome<Solution> {
    let stepped = vectors::times(cx, &product::matrix_vector(matrix, x, cx.budget)?, factor)?;
    Ok((vectors::sum(cx, &sum, &stepped)?, &doubt + &moments::carried(cx, matrix, factor, error)?))
}
