//! The linear systems of a chain with parameters, as systems of polynomials.

use super::elimination::{Row, Solution, singular, solve, without_common_factor};
use super::{find_point, signs};
use crate::chain::{Matrix, State, StateSpace, Vector};
use crate::limits::Budget;
use crate::number::symbolic::Polynomial;
use crate::number::{Scalar, Signs};
use crate::proof::parameters::{Point, Region};
use crate::proof::{Checker, Classes, Fault, Witness, coprime};
use crate::solve::Solver;
use crate::solve::linear::balanced_weights;
use std::collections::BTreeMap;
use std::sync::Arc;

/// The sign of a total with more terms, or longer ones, is not sought if it can be done without.
const MOST_TERMS: usize = 128;
const MOST_HEIGHT: u64 = 128;

pub fn potentials(
    region: &Arc<Region>,
    kernel: &Matrix,
    unknowns: &[State],
    sources: &[Vector],
    budget: &Budget,
) -> Result<Witness, Fault> {
    let equations = unknowns.iter().map(|&state| equation(region, kernel, state, unknowns, budget));
    let (mut rows, multiples): (Vec<_>, Vec<_>) = equations.collect::<Result<_, _>>()?;
    // A source's denominator is kept out of the matrix, whose degrees it would multiply.
    let mut divisors = Vec::new();
    for (column, source) in (unknowns.len()..).zip(sources) {
        let right = |(&state, multiple): (&State, &Polynomial)| {
            budget.spend(source.weight(state).cost_with(source.scale()))?;
            Ok(&without_choices(region, &source.get(state), budget)? * &multiple.clone().into())
        };
        let right =
            unknowns.iter().zip(&multiples).map(right).collect::<Result<Vec<_>, Fault>>()?;
        let (whole, divisor) = cleared(right.iter(), budget)?;
        for (row, entry) in rows.iter_mut().zip(whole).filter(|pair| !pair.1.is_zero()) {
            row.insert(column, entry);
        }
        divisors.push(divisor);
    }
    let solutions = solve(&rows, sources.len(), budget)?.into_iter().zip(divisors);
    let spread = |((numerators, determinant), divisor): (Solution, Polynomial)| {
        let parts = [vec![&determinant * &divisor], numerators].concat();
        let parts = without_common_factor(&parts, budget)?;
        let mut weights = vec![Scalar::ZERO; kernel.size()];
        for (&state, numerator) in unknowns.iter().zip(&parts[1..]) {
            weights[state as usize] = numerator.clone().into();
        }
        let scale = Scalar::from(parts[0].clone()).reciprocal().ok_or_else(singular)?;
        Ok(Vector::from_iter(weights).scaled(&scale))
    };
    let vectors = solutions.map(spread).collect::<Result<Vec<_>, Fault>>()?;
    let given = sources.iter().flat_map(coprime::parts).chain(kernel.pool());
    let mut is_coprime = coprime::are_free(region, given);
    for vector in &vectors {
        is_coprime = is_coprime && coprime::is_in_lowest_terms(vector, budget)?;
    }
    Ok(if is_coprime { Witness::Coprime(vectors) } else { Witness::Vectors(vectors) })
}

/// Polynomial weights, if their totals are seen to have one sign or they share no factor. Failing
/// both, weights that sum to 1.
pub fn invariant_measure(
    region: &Arc<Region>,
    classes: &Classes,
    budget: &Budget,
) -> Result<Witness, Fault> {
    let kernel = &*classes.kernel;
    let mut weights = vec![Scalar::ZERO; kernel.size()];
    let mut is_coprime = coprime::are_free(region, kernel.pool());
    for (_, class) in classes.closed() {
        let masses = match balanced(region, kernel, &class.states, budget)? {
            Some(masses) => masses,
            None => class_measure(region, kernel, &class.states, budget)?,
        };
        is_coprime = is_coprime && coprime::share_no_factor(masses.iter(), budget)?;
        class.states.iter().zip(masses).for_each(|(&state, x)| weights[state as usize] = x);
    }
    for (_, class) in classes.closed() {
        let total: Scalar = class.states.iter().map(|&state| &weights[state as usize]).sum();
        let (above, _) = total.fraction();
        let is_short = above.height() <= MOST_HEIGHT && above.terms().len() <= MOST_TERMS;
        let sign = match is_short || !is_coprime {
            true => signs::prove(region, &total, Signs::Positive, budget)?.signs.as_signs(),
            false => None,
        };
        let scale = match sign {
            Some(Signs::Positive) => continue,
            Some(Signs::Negative) => -&Scalar::ONE,
            _ if is_coprime => return Ok(Witness::Coprime(vec![weights.into_iter().collect()])),
            _ => total.reciprocal().ok_or_else(singular)?,
        };
        for &state in &class.states {
            weights[state as usize] = &weights[state as usize] * &scale;
        }
    }
    Ok(Witness::Vectors(vec![weights.into_iter().collect()]))
}

/// With A = D·(I − K) made of polynomials, the measure is y·D where y·A = 0.
fn class_measure(
    region: &Arc<Region>,
    kernel: &Matrix,
    class: &[State],
    budget: &Budget,
) -> Result<Vec<Scalar>, Fault> {
    // The first state's y is taken as given, and its equation follows from the others.
    let others = class.len() - 1;
    let (mut rows, mut multiples) = (vec![Row::new(); others], Vec::new());
    for (place, &state) in class.iter().enumerate() {
        let (own, multiple) = equation(region, kernel, state, class, budget)?;
        for (column, entry) in own.range(1..) {
            let (unknown, entry) =
                if place == 0 { (others, -entry) } else { (place - 1, entry.clone()) };
            rows[column - 1].insert(unknown, entry);
        }
        multiples.push(multiple);
    }
    let (numerators, denominator) = solve(&rows, 1, budget)?.remove(0);
    let parts = [denominator].into_iter().chain(numerators).zip(&multiples);
    let masses: Vec<_> = parts.map(|(y, multiple)| &y * multiple).collect();
    Ok(without_common_factor(&masses, budget)?.into_iter().map(Scalar::from).collect())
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

/// `x(state) − Σ K(state, j)·x(j)`, over the unknown states j, and what it was multiplied by
/// to clear its denominators.
fn equation(
    region: &Arc<Region>,
    kernel: &Matrix,
    state: State,
    unknowns: &[State],
    budget: &Budget,
) -> Result<(Row, Polynomial), Fault> {
    let column = |state| unknowns.binary_search(&state).ok();
    let mut row: BTreeMap<_, _> =
        kernel.row(state).filter_map(|(j, x)| Some((column(j)?, -x))).collect();
    row.extend(column(state).map(|own| (own, &Scalar::ONE - kernel.get(state, state))));
    for entry in row.values_mut() {
        *entry = without_choices(region, entry, budget)?;
    }
    row.retain(|_, entry| !entry.is_zero());
    let (whole, multiple) = cleared(row.values(), budget)?;
    Ok((row.into_keys().zip(whole).collect(), multiple))
}

/// Formulas as polynomials, and the least denominator that they are then over.
fn cleared<'a>(
    values: impl Iterator<Item = &'a Scalar>,
    budget: &Budget,
) -> Result<(Vec<Polynomial>, Polynomial), Fault> {
    let (fractions, mut multiple) =
        (values.map(Scalar::fraction).collect::<Vec<_>>(), Polynomial::ONE);
    for (_, below) in &fractions {
        multiple = common_multiple(&multiple, below, budget)?;
    }
    let whole = fractions.iter().map(|(above, below)| above * &multiple.without(below));
    Ok((whole.collect(), multiple))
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
