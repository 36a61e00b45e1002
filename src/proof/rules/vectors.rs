//! Sums and comparisons of vectors and matrices, on weights wherever that avoids a gcd.

use super::Outcome;
use crate::chain::{Matrix, State, Vector};
use crate::number::{Scalar, Signs};
use crate::proof::Checker;
use std::borrow::Cow;

/// `(a, b, s)` such that the two scales are `a·s` and `b·s`, and s is a number that is not 0.
fn common_scale(left: &Vector, right: &Vector) -> (Scalar, Scalar, Scalar) {
    let (left, right) = (left.scale(), right.scale());
    match left.over(right).and_then(|ratio| ratio.to_ratio()).filter(|_| !right.is_symbolic()) {
        Some(ratio) => {
            let (a, b) = ratio.into_raw();
            (a.into(), b.clone().into(), right * &Scalar::ratio(1, b))
        }
        None => (left.clone(), right.clone(), Scalar::ONE),
    }
}

fn scaled_pool<'a>(cx: &Checker, vector: &'a Vector, by: &Scalar) -> Outcome<Cow<'a, [Scalar]>> {
    cx.budget.spend(10 * vector.len() as u64)?;
    if by.is_one() {
        return Ok(vector.pool().into());
    }
    cx.budget
        .allow_bytes(vector.bytes().saturating_add(by.bytes() * vector.pool().len() as u64))?;
    vector.pool().iter().map(|weight| cx.multiply(weight, by)).collect()
}

pub fn sum(cx: &Checker, left: &Vector, right: &Vector) -> Outcome<Vector> {
    let (a, b, scale) = common_scale(left, right);
    let (a, b) = (scaled_pool(cx, left, &a)?, scaled_pool(cx, right, &b)?);
    let largest = |pool: &[Scalar]| pool.iter().map(Scalar::bytes).max().unwrap_or(0);
    let distinct = left.len().min(a.len().saturating_mul(b.len())) as u64;
    cx.budget.allow_bytes(distinct.saturating_mul(largest(&a).max(largest(&b))))?;
    let entry = |(&i, &j): (&u32, &u32)| cx.add(&a[i as usize], &b[j as usize]);
    Ok(left.ids().iter().zip(right.ids()).map(entry).collect::<Outcome<Vector>>()?.scaled(&scale))
}

pub fn difference(cx: &Checker, left: &Vector, right: &Vector) -> Outcome<Vector> {
    sum(cx, left, &right.clone().scaled(&Scalar::from(-1)))
}

pub fn dot(cx: &Checker, left: &Vector, right: &Vector) -> Outcome<Scalar> {
    let terms = left.states().map(|i| cx.multiply(left.weight(i), right.weight(i)));
    cx.multiply(&cx.total(terms)?, &cx.multiply(left.scale(), right.scale())?)
}

/// Work units for putting any one of these values in a pool, which hashes all of it.
pub fn pooling_cost(values: &[Scalar]) -> u64 {
    20 + values.iter().map(Scalar::bytes).max().unwrap_or(0) / 16
}

/// 1 on the marked states, and 0 elsewhere.
pub fn indicator(marks: &[bool]) -> Vector {
    let ids = marks.iter().map(|&mark| u32::from(mark)).collect();
    Vector::from_ids(ids, vec![Scalar::ZERO, Scalar::ONE]).expect("both ids are in the pool")
}

pub fn times(cx: &Checker, vector: &Vector, factor: &Scalar) -> Outcome<Vector> {
    cx.budget.spend(vector.len() as u64)?;
    Ok(vector.unscaled().scaled(&cx.multiply(factor, vector.scale())?))
}

/// The vector on the marked states, and 0 elsewhere.
pub fn masked(vector: &Vector, marks: &[bool]) -> Vector {
    overlaid(vector, |state| !marks[state], Scalar::ZERO)
}

/// The vector with another weight on some states.
pub fn overlaid(vector: &Vector, chosen: impl Fn(usize) -> bool, weight: Scalar) -> Vector {
    let new = vector.pool().len() as u32;
    let ids = vector.ids().iter().enumerate().map(|(i, &id)| if chosen(i) { new } else { id });
    let weights = Vector::from_ids(ids.collect(), [vector.pool(), &[weight]].concat());
    weights.expect("the pool has gained a weight").scaled(vector.scale())
}

pub fn first_difference(cx: &mut Checker, left: &Vector, right: &Vector) -> Outcome<Option<State>> {
    let (a, b, _) = common_scale(left, right);
    let (a, b) = (scaled_pool(cx, left, &a)?, scaled_pool(cx, right, &b)?);
    for (state, (&i, &j)) in (0..).zip(left.ids().iter().zip(right.ids())) {
        if !cx.equal(&a[i as usize], &b[j as usize])? {
            return Ok(Some(state));
        }
    }
    Ok(None)
}

/// The first item whose value in the pool lacks these signs. Each value is proved once.
pub fn first_without<T>(
    cx: &mut Checker,
    signs: Signs,
    pool: &[Scalar],
    items: impl Iterator<Item = (T, u32)>,
) -> Outcome<Option<T>> {
    let plain = |value: &Scalar| value.sign().is_some_and(|sign| signs.contains(sign));
    let mut proved: Vec<_> = pool.iter().map(plain).collect();
    if proved.contains(&false) {
        for (item, id) in items {
            if !proved[id as usize] && !cx.holds(&pool[id as usize], signs)? {
                return Ok(Some(item));
            }
            proved[id as usize] = true;
        }
    }
    Ok(None)
}

pub fn first_weight_without(cx: &mut Checker, signs: Signs, of: &Vector) -> Outcome<Option<State>> {
    first_without(cx, signs, of.pool(), (0..).zip(of.ids().iter().copied()))
}

pub fn trace(cx: &Checker, matrix: &Matrix) -> Outcome<Scalar> {
    cx.total(matrix.states().map(|i| Ok(matrix.get(i, i).clone())))
}

pub fn matrix_sum(cx: &Checker, terms: &[&Matrix]) -> Outcome<Matrix> {
    terms.iter().try_for_each(|term| cx.budget.spend(term.cost() + term.size() as u64))?;
    Matrix::from_rows(cx.space.len(), cx.budget, |i, row| {
        terms.iter().flat_map(|term| term.row(i)).for_each(|(j, x)| row.push(j, x.clone()));
        Ok(())
    })
}

pub fn matrix_scaled(cx: &Checker, matrix: &Matrix, by: &Scalar) -> Outcome<Matrix> {
    cx.budget.spend((matrix.stored() + matrix.size()) as u64)?;
    cx.budget
        .allow_bytes(matrix.bytes().saturating_add(by.bytes() * matrix.pool().len() as u64))?;
    matrix.map(|entry| cx.multiply(entry, by))
}
