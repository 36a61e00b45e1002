//! The systems x = b + K·x, one communicating class at a time, starting with those reached last.

use super::block::Block;
use super::{Side, Solution, places};
use crate::chain::{Matrix, State, Vector};
use crate::limits::{Budget, Exceeded};
use crate::number::{Scalar, Sum, cleared, multiples};
use crate::solve::components;

/// With this many sources, a few are solved first to see whether all the solutions can fit.
const MANY_SOURCES: usize = 400;

/// For each source b, the x with x = b + K·x on `unknowns` and 0 elsewhere. The unknowns rise, and
/// each has a path out of them. Nothing has parameters.
pub fn potentials(
    kernel: &Matrix,
    unknowns: &[State],
    sources: &[Vector],
    budget: &Budget,
) -> Result<Vec<Vector>, Exceeded> {
    let mut bytes = (64 * sources.len() * kernel.size()) as u64;
    budget.allow_bytes(bytes)?;
    budget.spend(bytes)?;
    if sources.len() >= MANY_SOURCES {
        let sample = [1, 3, 5, 7].map(|eighths| sources[sources.len() * eighths / 8].clone());
        let sampled: u64 =
            potentials(kernel, unknowns, &sample, budget)?.iter().map(Vector::bytes).sum();
        // Two thirds of the forecast, so that it errs low.
        budget.allow_bytes(sampled.saturating_mul(sources.len() as u64) / 6)?;
    }
    let ordered = by_class(kernel, unknowns);
    let classes = || ordered.classes();
    let places = places(kernel.size(), classes());
    // Each solution is these values, times its source's scale, over its denominator.
    let zero =
        || Solution { numerators: vec![Scalar::ZERO; kernel.size()], denominator: Scalar::ONE };
    let mut found: Vec<_> = sources.iter().map(|_| zero()).collect();
    for states in classes() {
        let block = Block { kernel, states, places: &places };
        let (mut live, mut inflows) = (Vec::new(), Vec::new());
        for (source, known) in sources.iter().zip(&mut found) {
            let inflow = inflow(&block, source, &known.numerators, budget)?;
            if !inflow.iter().all(Scalar::is_zero) {
                live.push(known);
                inflows.push(inflow);
            }
        }
        if live.is_empty() {
            continue;
        }
        for (known, solution) in live.into_iter().zip(block.solve(Side::Column, inflows, budget)?) {
            let values = if states.len() == unknowns.len() {
                known.denominator = solution.denominator;
                solution.numerators
            } else {
                budget.spend(states.len() as u64 * solution.denominator.cost() / 4)?;
                multiples(&solution.numerators, &inverse(&solution.denominator))
            };
            bytes += values.iter().map(Scalar::bytes).sum::<u64>();
            budget.allow_bytes(bytes)?;
            states.iter().zip(values).for_each(|(&state, x)| known.numerators[state as usize] = x);
        }
    }
    let vector = |(solution, source): (Solution, &Vector)| {
        let (weights, common) = cleared(solution.numerators.iter(), 2, budget)?;
        let scale = source.scale() * &inverse(&(solution.denominator * common));
        Ok(Vector::from_iter(weights).scaled(&scale))
    };
    found.into_iter().zip(sources).map(vector).collect()
}

fn inverse(denominator: &Scalar) -> Scalar {
    denominator.reciprocal().expect("a denominator is not 0")
}

/// The source on a block, plus what its moves to solved states add.
fn inflow(
    block: &Block,
    source: &Vector,
    known: &[Scalar],
    budget: &Budget,
) -> Result<Vec<Scalar>, Exceeded> {
    let total = |&state: &State| {
        let mut sum = Sum::default();
        sum.add_product(&Scalar::ONE, source.weight(state), budget)?;
        for (to, entry) in block.kernel.row(state) {
            let value = &known[to as usize];
            if !value.is_zero() {
                budget.spend(Sum::term_cost(entry.bits(), value.bits()))?;
                sum.add_product(entry, value, budget)?;
            }
        }
        Ok(sum.take())
    };
    block.states.iter().map(total).collect()
}

/// Unknowns, grouped by the communicating classes of the moves among them.
struct ByClass {
    states: Vec<State>,
    labels: Vec<u32>,
}

impl ByClass {
    /// No move leads from a class to a later one.
    fn classes(&self) -> impl Iterator<Item = &[State]> {
        self.states.chunk_by(|&a, &b| self.labels[a as usize] == self.labels[b as usize])
    }
}

fn by_class(kernel: &Matrix, unknowns: &[State]) -> ByClass {
    let mut unknown = vec![false; kernel.size()];
    unknowns.iter().for_each(|&state| unknown[state as usize] = true);
    let labels = components::labels(&kernel.filter(|from, _, _| unknown[from as usize]));
    let mut states = unknowns.to_vec();
    states.sort_by_key(|&state| std::cmp::Reverse(labels[state as usize]));
    ByClass { states, labels }
}
