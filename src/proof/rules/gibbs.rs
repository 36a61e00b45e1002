//! The kernel that resamples some coordinates from their conditional law.

use super::Outcome;
use super::arguments::Argument;
use crate::chain::{MatrixBuilder, Shape, State, StateSpace, Value};
use crate::number::Scalar;
use crate::proof::{Checker, Fact};
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// The states in blocks that agree outside the given places, which count from 0.
pub fn gibbs_blocks(space: &StateSpace, places: &[usize]) -> Vec<Vec<State>> {
    let mut blocks = Vec::<Vec<State>>::new();
    let mut add = |block: usize, state| match blocks.get_mut(block) {
        Some(block) => block.push(state),
        None => blocks.push(vec![state]),
    };
    if let Shape::Product(factors) = space.shape() {
        let stride = |place: usize| factors[place + 1..].iter().map(Shape::count).product::<u64>();
        let digits = (0..factors.len()).filter(|place| places.contains(place));
        let digits: Vec<_> = digits.map(|place| (stride(place), factors[place].count())).collect();
        let mut known = FxHashMap::default();
        for state in space.states() {
            let rank = space.shape_rank(state);
            let free: u64 = digits.iter().map(|(stride, base)| rank / stride % base * stride).sum();
            let next = known.len();
            add(*known.entry(rank - free).or_insert(next), state);
        }
    } else {
        let mut known = FxHashMap::default();
        for state in space.states() {
            let parts = coordinates(space.value(state));
            let masked =
                parts.iter().enumerate().map(|(i, x)| (!places.contains(&i)).then(|| x.clone()));
            let next = known.len();
            add(*known.entry(masked.collect::<Vec<_>>()).or_insert(next), state);
        }
    }
    blocks
}

fn coordinates(state: Value) -> Arc<[Value]> {
    if let Value::Sequence(items) = state { items } else { Arc::new([state]) }
}

fn places(cx: &Checker, positions: &Argument) -> Outcome<Vec<usize>> {
    let count = coordinates(cx.space.value(0)).len();
    let place = |position: &Value| match position.as_number().and_then(Scalar::as_i64) {
        Some(position) if (1..=count as i64).contains(&position) => Ok(position as usize - 1),
        _ => Err(positions.expected_part(&format!("a position from 1 to {count}"), position)),
    };
    match positions.value() {
        Value::Set(items) => items.iter().map(place).collect(),
        single => Ok(vec![place(&single)?]),
    }
}

pub fn gibbs(cx: &mut Checker, pi: &Argument, positions: &Argument) -> Outcome {
    let (pi, places) = (pi.distribution(cx)?, places(cx, positions)?);
    cx.budget.spend(200 * pi.len() as u64)?;
    cx.budget.allow_bytes(64 * pi.len() as u64)?;
    let blocks = gibbs_blocks(cx.space, &places);
    let transitions = blocks.iter().map(|block| (block.len() as u64).pow(2)).sum();
    cx.budget.allow_transitions(transitions)?;
    cx.budget.spend(10 * transitions)?;

    // For each state: its block, unless that has no mass, and its conditional probability.
    let mut builder = MatrixBuilder::default();
    let mut conditionals = vec![(None, builder.id(Scalar::ONE)); pi.len()];
    for block in &blocks {
        let total = cx.total(block.iter().map(|&state| Ok(pi.weight(state).clone())))?;
        if !cx.is_zero(&total)? {
            for &state in block {
                conditionals[state as usize] =
                    (Some(block), builder.id(cx.divide(pi.weight(state), &total)?));
            }
            cx.budget.allow_bytes(builder.bytes())?;
        }
    }
    for state in pi.states() {
        let block =
            conditionals[state as usize].0.map_or(std::slice::from_ref(&state), Vec::as_slice);
        block.iter().for_each(|&to| builder.push_id(to, conditionals[to as usize].1));
        builder.end_row();
    }
    Ok(Fact::kernel(builder.finish()))
}
