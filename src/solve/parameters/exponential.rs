//! The closed form of `start · exp(t·M)`, where the eigenvalues are rational.

use super::spectrum::{Rows, Spectrum};
use super::{irrational, linear};
use crate::chain::{Matrix, MatrixBuilder, Shape, State, StateSpace, Vector, product};
use crate::limits::Budget;
use crate::number::Scalar;
use crate::proof::parameters::Region;
use crate::proof::{CLOSED_FORM_STATES, Checker, Fault, Time, characteristic_polynomial};
use crate::solve::{Solver, components};
use indexmap::IndexMap;
use itertools::Itertools;
use std::sync::Arc;

/// Formulas are sought with at most so many states in one class.
const LARGEST_CLASS: usize = 32;
/// Without parameters, digits are better than formulas of more terms than this in all.
const MOST_TERMS: usize = 5000;

/// Each eigenvalue, with a bound on the power of t that it brings.
type Roots = IndexMap<Scalar, usize>;

/// For each start, the formula in the variable of the induction.
pub fn flows(
    region: &Arc<Region>,
    starts: &[Vector],
    matrix: &Matrix,
    budget: &Budget,
) -> Result<Vec<Vector>, Fault> {
    let plain = |value: &Scalar| linear::without_choices(region, value, budget);
    let is_fixed = |start: &Vector| {
        let moved = product::vector_matrix(start, matrix, budget);
        moved.is_ok_and(|moved| moved.states().all(|state| moved.weight(state).is_zero()))
    };
    if starts.iter().all(is_fixed) {
        return Ok(starts.to_vec());
    } else if matrix.size() > CLOSED_FORM_STATES {
        return Err(irrational());
    }
    let matrix = &matrix.map(plain)?;
    let roots = rational_roots(matrix, budget)?.into_iter().collect_vec();
    let terms = starts.len() * matrix.size() * roots.iter().map(|root| root.1).sum::<usize>();
    if terms > MOST_TERMS && region.parameters().len() == 1 {
        return Err(irrational());
    }
    let rows = Rows { matrix, time: Time::Continuous, budget };
    let formula = |start: &Vector| rows.closed_form(&start.map_formulas(plain)?.entries(), &roots);
    starts.iter().map(formula).collect()
}

/// The matrix is triangular by classes, so its eigenvalues are theirs. Multiplicities add up only
/// along a path.
fn rational_roots(matrix: &Matrix, budget: &Budget) -> Result<Roots, Fault> {
    let labels = components::labels(matrix);
    let label = |&state: &State| labels[state as usize];
    let states = matrix.states().sorted_by_key(label).collect_vec();
    let (mut onward, mut all) = (IndexMap::<u32, Roots>::new(), Roots::new());
    for class in states.chunk_by(|a, b| label(a) == label(b)).rev() {
        let mut roots = Roots::new();
        let next = class.iter().flat_map(|&from| matrix.successors(from)).map(|to| label(&to));
        next.unique().filter_map(|to| onward.get(&to)).for_each(|more| raise(&mut roots, more));
        for (root, times) in roots_within(matrix, class, budget)? {
            *roots.entry(root).or_default() += times;
        }
        raise(&mut all, &roots);
        onward.insert(label(&class[0]), roots);
    }
    Ok(all)
}

fn raise(roots: &mut Roots, others: &Roots) {
    for (root, &times) in others {
        let known = roots.entry(root.clone()).or_default();
        *known = times.max(*known);
    }
}

fn roots_within(
    matrix: &Matrix,
    class: &[State],
    budget: &Budget,
) -> Result<Vec<(Scalar, usize)>, Fault> {
    match *class {
        [state] => return Ok(vec![(matrix.get(state, state).clone(), 1)]),
        _ if class.len() > LARGEST_CLASS => return Err(irrational()),
        _ => {}
    }
    let mut block = MatrixBuilder::default();
    for &from in class {
        (0..).zip(class).for_each(|(place, &to)| block.push(place, matrix.get(from, to).clone()));
        block.end_row();
    }
    let space = StateSpace::new(Shape::Range { first: 0, len: class.len() as u64 }, budget)?;
    let mut solver = Solver;
    let cx = Checker::new(&space, &mut solver, budget);
    Ok(Spectrum::of(&characteristic_polynomial(&cx, &block.finish())?).roots)
}
