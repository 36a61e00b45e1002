//! Solves linear systems over rational functions, without fractions until the end.

use super::{find_point, signs};
use crate::chain::{Matrix, State, StateSpace, Vector};
use crate::limits::Budget;
use crate::number::symbolic::Polynomial;
use crate::number::{Scalar, Signs};
use crate::proof::parameters::{Point, Region};
use crate::proof::{Checker, Classes, Fault};
use crate::solve::Solver;
use crate::solve::linear::balanced_weights;
use std::collections::BTreeMap;
use std::sync::Arc;

/// An equation, by column. The columns of the right sides follow those of the unknowns.
type Row<T> = BTreeMap<usize, T>;

pub fn potentials(
    region: &Arc<Region>,
    kernel: &Matrix,
    unknowns: &[State],
    sources: &[Vector],
    budget: &Budget,
) -> Result<Vec<Vector>, Fault> {
    let right = |state| sources.iter().map(move |source| source.get(state));
    let rows = unknowns
        .iter()
        .map(|&state| equation(region, kernel, state, unknowns, right(state), budget));
    let solutions = solve(rows.collect::<Result<_, _>>()?, sources.len(), budget)?;
    let spread = |(numerators, denominator): (Vec<Polynomial>, Polynomial)| {
        let mut weights = vec![Scalar::ZERO; kernel.size()];
        unknowns.iter().zip(numerators).for_each(|(&state, x)| weights[state as usize] = x.into());
        let scale = Scalar::from(denominator).reciprocal().ok_or_else(singular)?;
        Ok(Vector::from_iter(weights).scaled(&scale))
    };
    solutions.into_iter().map(spread).collect()
}

/// Polynomial weights where their total has one sign, and else weights that sum to 1.
pub fn invariant_measure(
    region: &Arc<Region>,
    classes: &Classes,
    budget: &Budget,
) -> Result<Vector, Fault> {
    let arrivals = classes.kernel.transpose();
    let mut weights = vec![Scalar::ZERO; arrivals.size()];
    for (_, class) in classes.closed() {
        let (first, others) = (class.states[0], &class.states[1..]);
        let masses = match balanced(region, &classes.kernel, &class.states, budget)? {
            Some(masses) => masses,
            None => {
                let right = |state| [arrivals.get(state, first).clone()].into_iter();
                let rows = others
                    .iter()
                    .map(|&state| equation(region, &arrivals, state, others, right(state), budget));
                let (numerators, denominator) =
                    solve(rows.collect::<Result<_, _>>()?, 1, budget)?.remove(0);
                [denominator].into_iter().chain(numerators).map(Scalar::from).collect()
            }
        };
        let total: Scalar = masses.iter().sum();
        let scale = match signs::prove(region, &total, Signs::Positive, budget)?.signs.as_signs() {
            Some(Signs::Positive) => Scalar::ONE,
            Some(Signs::Negative) => -&Scalar::ONE,
            _ => total.reciprocal().ok_or_else(singular)?,
        };
        class
            .states
            .iter()
            .zip(masses)
            .for_each(|(&state, x)| weights[state as usize] = &x * &scale);
    }
    Ok(weights.into_iter().collect())
}

/// Polynomial weights in detailed balance. Choices are settled as at one point, which gives the
/// weights of a sampler for every case at once, if they then prove to be balanced in all.
fn balanced(
    region: &Arc<Region>,
    kernel: &Matrix,
    class: &[State],
    budget: &Budget,
) -> Result<Option<Vec<Scalar>>, Fault> {
    let has_choice = |entry: &Scalar| entry.variables().iter().any(|x| x.as_choice().is_some());
    let point = kernel
        .pool()
        .iter()
        .any(has_choice)
        .then(|| find_point(region, 0, budget))
        .transpose()?
        .flatten();
    let plain = kernel.map(|entry| {
        point.as_ref().map_or(Ok(entry.clone()), |point| as_at(entry, point, budget))
    })?;
    let Some(weights) = balanced_weights(&plain, class, budget)? else { return Ok(None) };
    let (space, mut solver) = (StateSpace::default(), Solver);
    let mut checker = Checker::new(&space, &mut solver, budget).within(region);
    for (&from, weight) in class.iter().zip(&weights).filter(|_| point.is_some()) {
        for (to, entry) in kernel.row(from) {
            let Ok(place) = class.binary_search(&to) else { continue };
            let gap = &(weight * entry) - &(&weights[place] * kernel.get(to, from));
            if checker.decide(&gap, Signs::Zero)? != Some(true) {
                return Ok(None);
            }
        }
    }
    let mut multiple = Polynomial::ONE;
    for weight in &weights {
        multiple = common_multiple(&multiple, &weight.fraction().1, budget)?;
    }
    let multiple = Scalar::from(multiple);
    weights
        .iter()
        .map(|weight| checker.multiply(weight, &multiple))
        .collect::<Result<_, _>>()
        .map(Some)
}

/// The formula, with each choice in it made as it is at a point.
fn as_at(value: &Scalar, point: &Point, budget: &Budget) -> Result<Scalar, Fault> {
    let mut chosen = Vec::new();
    for variable in value.variables() {
        if let Some(choice) = variable.as_choice()
            && let Some(sign) = choice.test.substitute(point, budget)?.sign()
            && let Some(branch) = choice.branch(sign.into())
        {
            chosen.push((variable.clone(), as_at(branch, point, budget)?));
        }
    }
    Ok(value.substitute(&chosen, budget)?)
}

fn common_multiple(a: &Polynomial, b: &Polynomial, budget: &Budget) -> Result<Polynomial, Fault> {
    budget.allow_bits(a.bits())?;
    budget.spend((a.bits() / 64 + 4) * (b.bits() / 64 + 4))?;
    Ok(a * &b.without(&b.gcd(a)))
}

/// `x(state) − Σ K(state, j)·x(j) = right`, over the unknown states j.
fn equation(
    region: &Arc<Region>,
    kernel: &Matrix,
    state: State,
    unknowns: &[State],
    right: impl Iterator<Item = Scalar>,
    budget: &Budget,
) -> Result<Row<Polynomial>, Fault> {
    let column = |state| unknowns.binary_search(&state).ok();
    let mut row: Row<Scalar> =
        kernel.row(state).filter_map(|(j, x)| Some((column(j)?, -x))).collect();
    row.extend(column(state).map(|own| (own, &Scalar::ONE - kernel.get(state, state))));
    row.extend((unknowns.len()..).zip(right));
    let mut multiple = Polynomial::ONE;
    for entry in row.values_mut() {
        *entry = without_choices(region, entry, budget)?;
        multiple = common_multiple(&multiple, &entry.fraction().1, budget)?;
    }
    let cleared = |(above, below): (Polynomial, Polynomial)| &above * &multiple.without(&below);
    row.retain(|_, entry| !entry.is_zero());
    Ok(row.into_iter().map(|(column, entry)| (column, cleared(entry.fraction()))).collect())
}

/// A solution in terms of choices would be far longer than one for each case, so this asks for those.
pub(super) fn without_choices(
    region: &Arc<Region>,
    value: &Scalar,
    budget: &Budget,
) -> Result<Scalar, Fault> {
    let (space, mut solver) = (StateSpace::default(), Solver);
    let value = Checker::new(&space, &mut solver, budget).within(region).simplify(value)?;
    match value.variables().iter().find_map(|x| x.as_choice()) {
        Some(choice) => Err(Fault::Split { value: choice.test.clone(), signs: choice.signs }),
        None => Ok(value),
    }
}

fn singular() -> Fault {
    Fault::Undecided("the equations have no single solution as formulas".into())
}

/// For each right side, numerators over one denominator, by Bareiss's elimination. The matrix is
/// I − Q for a substochastic Q or its transpose, so the pivots can be taken down the diagonal.
fn solve(
    rows: Vec<Row<Polynomial>>,
    sides: usize,
    budget: &Budget,
) -> Result<Vec<(Vec<Polynomial>, Polynomial)>, Fault> {
    let times = |a: &Polynomial, b: &Polynomial| {
        budget.allow_bits(a.bits().max(b.bits()))?;
        budget.spend((a.bits() / 64 + 4) * (b.bits() / 64 + 4) * 3)?;
        Ok::<_, Fault>(a * b)
    };
    // A row that a step leaves alone is only scaled, so that waits: it keeps its last divisor.
    let mut rows: Vec<_> = rows.into_iter().map(|row| (row, Polynomial::ONE)).collect();
    let (size, mut determinant) = (rows.len(), Polynomial::ONE);
    for k in 0..size {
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
        budget.spend((determinant.bits() / 64).pow(2) * size as u64)?;
        let common = x.iter().fold(determinant.clone(), |common, part| common.gcd(part));
        Ok((x.iter().map(|part| part.without(&common)).collect(), determinant.without(&common)))
    };
    (0..sides).map(substitute).collect()
}
