//! How far an estimate is from solving a chain's equations, in the estimate's own units.
//!
//! Only moves between different states count, so probabilities and rates are treated alike. Each
//! product is cut to whole units, which is an error of less than one unit. An irrational factor is
//! first replaced by a fraction so near that this adds at most one more.

use crate::chain::{Matrix, State, Vector};
use crate::limits::{Budget, Exceeded};
use crate::number::{Fixed, IBig, Interval, Scalar, Sum, parallel};
use crate::proof::Fault;
use itertools::Itertools;

const BLOCK: usize = 1024;

/// For each state i given, b(i) + Σ K(i, j)·(x(j) − x(i)), to within [`row_slack`]. They are handed
/// to `gather` a block at a time.
pub fn residuals<T: Send>(
    kernel: &Matrix,
    states: &[State],
    source: &Vector,
    x: &Fixed,
    budget: &Budget,
    gather: impl Fn(&[IBig]) -> T + Sync,
) -> Result<Vec<T>, Fault> {
    let bits = x.bits();
    let kernel = &rational_moves(kernel, bits + 1, budget)?;
    let source = &match source.is_symbolic() {
        true => {
            let near = |weight| rational(&(weight * source.scale()), x.shift.into(), budget);
            source.unscaled().with_pool(source.pool().iter().map(near).try_collect()?)
        }
        false => source.clone(),
    };
    let entry_bits = longest(kernel.pool()).max(longest(source.pool()) + source.scale().bits());
    let cost = pay(kernel, entry_bits, bits.max(x.shift.into()), budget)?;
    let (above, below) = source.scale().to_ratio().expect("it is a number").into_raw();
    let above = above << x.shift as usize;
    let scale = i128::try_from(&above).ok().zip(i64::try_from(&below).ok());
    // A compact copy stays in the cache, where moves lead far apart.
    let compact: Option<Vec<i64>> = x.units.iter().map(|units| units.try_into().ok()).collect();
    let word = |state: State| match &compact {
        Some(words) => Some(words[state as usize].into()),
        None => i128::try_from(&x.units[state as usize]).ok(),
    };
    let in_words = |from: State| {
        let ((n, d), (above, below)) = (source.weight(from).as_words()?, scale?);
        let (own, mut sum) = (word(from)?, cut_words((n, d.checked_mul(below)?), above)?);
        for (to, entry) in kernel.row(from).filter(|_| bits > 0) {
            sum = sum.checked_add(cut_words(entry.as_words()?, word(to)?.checked_sub(own)?)?)?;
        }
        Some(IBig::from(sum))
    };
    let in_full = |from: State| {
        let own = &x.units[from as usize];
        let moves = kernel.row(from).map(|(to, entry)| cut(entry, &(&x.units[to as usize] - own)));
        moves.fold(cut(source.weight(from), &above) / &below, |sum, term| sum + term)
    };
    let residual = |&state: &State| in_words(state).unwrap_or_else(|| in_full(state));
    let block = |states: &[State]| {
        // Where moves lead far apart, a quick first reading lets the waits for memory overlap.
        if let Some(words) = compact.as_ref().filter(|_| bits > 0) {
            let ends = states.iter().flat_map(|&from| kernel.successors(from));
            std::hint::black_box(ends.fold(0, |all, to| all ^ words[to as usize]));
        }
        gather(&states.iter().map(residual).collect::<Vec<_>>())
    };
    Ok(parallel::map(states.chunks(BLOCK).collect(), cost, block))
}

/// A bound on the error of each of the [`residuals`]: two units for each move, and three for the source.
pub fn row_slack(kernel: &Matrix) -> usize {
    2 * kernel.states().map(|state| kernel.cells(state).len()).max().unwrap_or(0) + 3
}

/// For each state, the flow into it less the flow out of it, when `v` gives the masses. Each flow is
/// wrong by less than two units, and so by that much at both of its ends.
pub fn imbalances(kernel: &Matrix, v: &Fixed, budget: &Budget) -> Result<Vec<IBig>, Fault> {
    let kernel = &rational_moves(kernel, v.bits(), budget)?;
    pay(kernel, longest(kernel.pool()), v.bits(), budget)?;
    let mut gains = vec![IBig::ZERO; kernel.size()];
    for (from, mass) in (0..).zip(&v.units).filter(|(_, mass)| !mass.is_zero()) {
        for (to, entry) in kernel.row(from).filter(|&(to, _)| to != from) {
            let flow = cut(entry, mass);
            gains[from as usize] -= &flow;
            gains[to as usize] += flow;
        }
    }
    Ok(gains)
}

/// A fraction within 2^−`places` of a constant.
fn rational(number: &Scalar, places: u64, budget: &Budget) -> Result<Scalar, Fault> {
    if !number.is_symbolic() {
        return Ok(number.clone());
    }
    let unit = Scalar::ratio(1, IBig::ONE << places as usize);
    let is_narrow = |bounds: &Interval| bounds.width().compare(&unit).is_some_and(|x| x.is_le());
    let near = number.by_bounds(places, budget, |x| is_narrow(x).then(|| x.lo().clone()))?;
    near.ok_or_else(|| Fault::Undecided(format!("no bounds on {number} were found")))
}

fn rational_moves(kernel: &Matrix, places: u64, budget: &Budget) -> Result<Matrix, Fault> {
    match kernel.pool().iter().any(Scalar::is_symbolic) {
        true => kernel.map(|entry| rational(entry, places, budget)),
        false => Ok(kernel.clone()),
    }
}

/// A number times some units, rounded towards 0.
#[inline]
fn cut(factor: &Scalar, units: &IBig) -> IBig {
    let in_words = || cut_words(factor.as_words()?, units.try_into().ok()?);
    in_words().map(IBig::from).unwrap_or_else(|| {
        let (numerator, denominator) = factor.as_parts().expect("it is a number");
        &*numerator * units / &*denominator
    })
}

#[inline]
fn cut_words((numerator, denominator): (i64, i64), units: i128) -> Option<i128> {
    let product = units.checked_mul(numerator.into())?;
    // A division of single words is several times quicker.
    Some(match i64::try_from(product) {
        Ok(product) => (product / denominator).into(),
        Err(_) => product / i128::from(denominator),
    })
}

fn longest(numbers: &[Scalar]) -> u64 {
    numbers.iter().map(Scalar::bits).max().unwrap_or(0)
}

/// Pays for one product for each move and state, and for a result for each state.
fn pay(kernel: &Matrix, left: u64, right: u64, budget: &Budget) -> Result<u64, Exceeded> {
    let each = if left + right < 127 { 12 } else { 3 * Sum::term_cost(left, right) + right / 16 };
    let cost = each.saturating_mul((kernel.stored() + kernel.size()) as u64);
    budget.allow_bytes((kernel.size() as u64).saturating_mul(24 + (left + right) / 8))?;
    budget.spend(cost).map(|()| cost)
}
