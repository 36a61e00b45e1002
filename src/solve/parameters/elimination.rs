//! Solves linear systems of polynomials, without fractions.
//!
//! The matrix is I − Q for a substochastic Q, scaled by rows and perhaps transposed, so the pivots
//! can be taken down the diagonal in any order.

use super::interpolation::Interpolation;
use crate::limits::{Budget, Exceeded, Limits, Pace};
use crate::number::symbolic::Polynomial;
use crate::proof::Fault;
use std::collections::BTreeMap;

/// An equation, by column. The columns of the right sides follow those of the unknowns.
pub type Row = BTreeMap<usize, Polynomial>;

/// Numerators over one denominator.
pub type Solution = (Vec<Polynomial>, Polynomial);

pub fn singular() -> Fault {
    Fault::Undecided("the equations have no single solution as formulas".into())
}

/// For each right side, the numerators of Cramer's rule and the determinant.
pub fn solve(rows: &[Row], sides: usize, budget: &Budget) -> Result<Vec<Solution>, Fault> {
    let Some(interpolation) = Interpolation::plan(rows, sides, budget)? else {
        return eliminate(rows, sides, budget);
    };
    // Formulas with few terms for their degrees are quicker eliminated, and only trying shows it.
    let work = (interpolation.cost().min(budget.limits().work * 100_000) / 1_000_000).max(1);
    let trial = Budget::new(Limits { work, ..budget.limits() });
    let outcome = eliminate(rows, sides, &trial);
    budget.spend(trial.spent())?;
    match outcome {
        Err(Fault::Limit(Exceeded::Work(_))) => interpolation.solve(budget),
        outcome => outcome,
    }
}

/// These over their greatest common divisor.
pub fn without_common_factor(
    parts: &[Polynomial],
    budget: &Budget,
) -> Result<Vec<Polynomial>, Exceeded> {
    let mut common = Polynomial::ZERO;
    for part in parts {
        budget.allow_bits(part.bits() / 4)?;
        budget.spend((common.bits() / 256 + 4) * (part.bits() / 64 + 4))?;
        common = common.gcd(part);
    }
    Ok(parts.iter().map(|part| part.without(&common)).collect())
}

/// Bareiss's elimination.
pub fn eliminate(rows: &[Row], sides: usize, budget: &Budget) -> Result<Vec<Solution>, Fault> {
    let times = |a: &Polynomial, b: &Polynomial| {
        budget.allow_bits(a.bits().max(b.bits()))?;
        budget.spend((a.bits() / 64 + 4) * (b.bits() / 64 + 4) * 3)?;
        Ok::<_, Fault>(a * b)
    };
    // A row that a step leaves alone is only scaled, so that waits: it keeps its last divisor.
    let mut rows: Vec<_> = rows.iter().map(|row| (row.clone(), Polynomial::ONE)).collect();
    let (size, mut determinant) = (rows.len(), Polynomial::ONE);
    let mut pace = Pace::new(size as u64, budget);
    for k in 0..size {
        pace.check(k as u64, budget)?;
        budget.spend(20 * size as u64)?;
        let ((pivot_row, divisor), later) = rows[k..].split_first_mut().expect("k is a row");
        if *divisor != determinant {
            for entry in pivot_row.values_mut() {
                *entry = times(entry, &determinant)?.without(divisor);
            }
        }
        determinant = pivot_row.get(&k).ok_or_else(singular)?.clone();
        for (row, divisor) in later {
            let Some(lead) = row.remove(&k) else { continue };
            for entry in row.values_mut() {
                *entry = times(entry, &determinant)?;
            }
            for (&column, above) in pivot_row.range(k + 1..) {
                let entry = row.entry(column).or_insert(Polynomial::ZERO);
                *entry = &*entry - &times(&lead, above)?;
            }
            row.retain(|_, entry| !entry.is_zero());
            row.values_mut().for_each(|entry| *entry = entry.without(divisor));
            *divisor = determinant.clone();
        }
    }
    let substitute = |side: usize| {
        let mut x = vec![Polynomial::ZERO; size];
        for (k, (row, _)) in rows.iter().enumerate().rev() {
            let mut sum =
                times(row.get(&(size + side)).unwrap_or(&Polynomial::ZERO), &determinant)?;
            for (&column, entry) in row.range(k + 1..size) {
                sum = &sum - &times(entry, &x[column])?;
            }
            x[k] = sum.without(&row[&k]);
        }
        Ok((x, determinant.clone()))
    };
    (0..sides).map(substitute).collect()
}
