//! Lower bounds on the masses of a Poisson law, with no exponential: each is a share of their total.

use super::grid::{Grid, Rounded};
use crate::limits::{Budget, Exceeded};
use crate::number::{Scalar, UBig};
use num_integer::Integer;

/// Places beyond the grid's, which take up the rounding of the terms.
const GUARD: usize = 64;

/// The masses of `first`, `first + 1`, and so on. Those before and after are taken as 0.
pub struct Weights<F> {
    pub first: u64,
    pub masses: Vec<F>,
}

/// The terms mᵏ/k! are found relative to the greatest, in both directions, until they are negligible.
/// Their ratios only fall from there on, so a geometric series bounds each tail.
pub fn weights<F: Rounded>(
    grid: Grid,
    mean: &Scalar,
    budget: &Budget,
) -> Result<Weights<F>, Exceeded> {
    let (above, below) = mean.to_ratio().expect("the mean is a number").into_raw();
    let [above, below] = [above, below].map(|x| UBig::try_from(x).expect("it is not negative"));
    let mode = u64::try_from(&above / &below).ok().filter(|&mode| mode < 1 << 48);
    let mode = mode.ok_or(Exceeded::Work(budget.limits().work))?;
    let peak = grid.one() << GUARD;
    let (mut total, mut sides) = (peak.clone(), [Vec::new(), Vec::new()]);
    for (rising, terms) in [false, true].into_iter().zip(&mut sides) {
        let (mut lo, mut hi) = (peak.clone(), peak.clone());
        while rising || (terms.len() as u64) < mode {
            budget.spend(grid.cost(100) + mean.cost())?;
            budget.allow_bytes(grid.bytes(8 * terms.len() as u64))?;
            let (times, over) = match rising {
                true => (above.clone(), &below * (mode + terms.len() as u64 + 1)),
                false => (&below * (mode - terms.len() as u64), above.clone()),
            };
            if times < over && hi < UBig::ONE << (GUARD - 8) {
                total += (&hi * &times).div_ceil(&(over - times));
                break;
            }
            (lo, hi) = (lo * &times / &over, (hi * times).div_ceil(&over));
            total += &hi;
            terms.push(lo.clone());
        }
    }
    let [earlier, later] = sides;
    let first = mode - earlier.len() as u64;
    let terms = earlier.into_iter().rev().chain([peak]).chain(later);
    Ok(Weights { first, masses: terms.map(|term| F::new(term * grid.one() / &total)).collect() })
}
