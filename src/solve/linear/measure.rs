//! Invariant measures, one closed class at a time.

use super::block::Block;
use super::{Side, places};
use crate::chain::{Matrix, Pool, State, Vector};
use crate::limits::{Budget, Exceeded};
use crate::number::{Scalar, common_denominator, parallel, whole_multiples};
use crate::proof::Classes;

/// Integers x with x·K = x, positive on the closed classes and 0 elsewhere. K has no parameters.
pub fn invariant_measure(classes: &Classes, budget: &Budget) -> Result<Vector, Exceeded> {
    let kernel = &*classes.kernel;
    let closed: Vec<_> = classes.closed().map(|(_, class)| &class.states[..]).collect();
    let places = places(kernel.size(), closed.iter().copied());
    let cost = if closed.len() > 1 { kernel.cost() } else { 0 };
    let measures = parallel::try_map(closed.clone(), cost, |states| {
        class_measure(&Block { kernel, states, places: &places }, budget)
    })?;
    let (mut pool, mut ids) = (Pool::default(), vec![0; kernel.size()]);
    pool.id(Scalar::ZERO);
    for (&state, weight) in closed.into_iter().flatten().zip(measures.into_iter().flatten()) {
        ids[state as usize] = pool.id(weight);
    }
    Ok(Vector::from_ids(ids, pool.into_values()).expect("the ids come from the pool"))
}

fn class_measure(class: &Block, budget: &Budget) -> Result<Vec<Scalar>, Exceeded> {
    if let Some(weights) = balanced(class, budget)? {
        return Ok(weights);
    }
    if is_doubly_stochastic(class, budget)? {
        return Ok(vec![Scalar::ONE; class.states.len()]);
    }
    // With mass 1 on the last state, the others hold the mean visits between returns to it.
    let (&last, states) = class.states.split_last().expect("a class has a state");
    let others = Block { states, ..*class };
    let mut source = vec![Scalar::ZERO; states.len()];
    others.row(last).for_each(|(place, entry)| source[place as usize] = entry.clone());
    let mut visits = others.solve(Side::Row, vec![source], budget)?.remove(0);
    visits.numerators.push(visits.denominator);
    Ok(whole_multiples(visits.numerators.iter(), budget)?.0)
}

fn is_doubly_stochastic(class: &Block, budget: &Budget) -> Result<bool, Exceeded> {
    // Long sums are left to the general solver.
    let mut sums = vec![Scalar::ZERO; class.states.len()];
    for &state in class.states {
        budget.spend(30 * class.kernel.cells(state).len() as u64)?;
        for (place, entry) in class.row(state) {
            let sum = &mut sums[place as usize];
            *sum = &*sum + entry;
            if sum.as_words().is_none_or(|(numerator, denominator)| numerator > denominator) {
                return Ok(false);
            }
        }
    }
    // The sums average 1, and none is above it.
    Ok(true)
}

/// Weights on a closed class that are in detailed balance with the kernel, in the order of its
/// states; `None` if there are none. They are whole unless the kernel has parameters.
pub fn balanced_weights(
    kernel: &Matrix,
    class: &[State],
    budget: &Budget,
) -> Result<Option<Vec<Scalar>>, Exceeded> {
    let places = places(kernel.size(), [class]);
    balanced(&Block { kernel, states: class, places: &places }, budget)
}

/// A branch of a spanning tree: the weight at `to` is that at `from` times `ratio`.
struct Branch {
    from: usize,
    to: usize,
    ratio: Scalar,
}

/// Balance along a spanning tree fixes the weights; every other move then confirms them or not.
fn balanced(class: &Block, budget: &Budget) -> Result<Option<Vec<Scalar>>, Exceeded> {
    let Block { kernel, states, .. } = class;
    let mut weights = vec![Scalar::ZERO; states.len()];
    weights[0] = Scalar::ONE;
    let (mut tree, mut done, mut bytes) = (Vec::<Branch>::new(), vec![false; states.len()], 0);
    for visited in 0..states.len() {
        let from = visited.checked_sub(1).map_or(0, |branch| tree[branch].to);
        done[from] = true;
        let mut cost = 0;
        for (to, forward) in class.row(states[from]) {
            let to = to as usize;
            if done[to] && !kernel.get(states[to], states[from]).is_zero() {
                continue;
            }
            let Some(ratio) = forward.over(kernel.get(states[to], states[from])) else {
                return Ok(None);
            };
            cost += forward.cost() + weights[from].cost_with(&ratio);
            let weight = &weights[from] * &ratio;
            if weights[to].is_zero() {
                budget.allow_bits(weight.bits())?;
                bytes += weight.bytes();
                weights[to] = weight;
                tree.push(Branch { from, to, ratio });
            } else if weights[to] != weight {
                return Ok(None);
            }
        }
        budget.spend(cost)?;
        budget.allow_bytes(bytes)?;
    }
    if weights.iter().any(Scalar::is_symbolic) {
        return Ok(Some(weights));
    }
    // Going down the tree again multiplies only by ratios, where scaling would multiply long numbers.
    weights[0] = common_denominator(weights.iter(), budget)?;
    if !weights[0].is_one() {
        budget.allow_bytes(bytes / 2 + states.len() as u64 * weights[0].bits() / 16)?;
        for Branch { from, to, ratio } in tree {
            budget.spend(weights[from].cost_with(&ratio))?;
            weights[to] = &weights[from] * &ratio;
        }
    }
    Ok(Some(weights))
}
