//! Functions of the state: their law, and whether they make a Markov chain.

use super::arguments::{Argument, require_length};
use super::{Outcome, collections};
use crate::chain::{Matrix, State, Value};
use crate::number::Scalar;
use crate::proof::{Checker, Counterexample, Fact, Fault, Time};
use indexmap::IndexSet;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;
use std::collections::BTreeMap;

/// The states, grouped by the value of a function.
#[derive(Debug)]
pub struct Lumps {
    /// Rising if they are all numbers, and otherwise in order of first appearance.
    pub values: Vec<Value>,
    /// For each state, the place of its value.
    pub lump_of: Vec<usize>,
}

impl Lumps {
    /// `f` lists a value for each state.
    pub fn of(cx: &Checker, f: &Fact) -> Outcome<Self> {
        let (f, whole) = (Argument { place: 1, fact: f }, f.value());
        if !matches!(whole, Value::Sequence(_) | Value::Vector(_)) {
            return Err(f.expected("a function of the state, or a list of its values"));
        }
        collections::afford_items(cx, &whole)?;
        cx.budget.spend(20 * whole.bytes())?;
        let items = whole.items().unwrap_or_default();
        require_length(cx, None, items.len())?;
        let keys = items.iter().map(collections::key).collect::<Outcome<Vec<_>>>()?;
        let mut values: IndexSet<_, FxBuildHasher> = keys.iter().cloned().collect();
        if values.iter().all(|value| value.as_number().is_some()) {
            values.sort_by(Value::order);
        }
        let lump_of = keys.iter().filter_map(|key| values.get_index_of(key)).collect();
        Ok(Self { values: values.into_iter().collect(), lump_of })
    }

    /// The chance of moving from a state into each lump that it has a move to.
    pub fn row(
        &self,
        cx: &Checker,
        kernel: &Matrix,
        from: State,
    ) -> Outcome<BTreeMap<usize, Scalar>> {
        let mut row = BTreeMap::new();
        for (to, chance) in kernel.row(from) {
            cx.budget.spend(40)?;
            let sum = row.entry(self.lump_of[to as usize]).or_insert(Scalar::ZERO);
            *sum = cx.add(sum, chance)?;
        }
        Ok(row)
    }

    /// The row of each lump, or else the first state that differs from the first of its lump.
    fn rows(
        &self,
        cx: &mut Checker,
        kernel: &Matrix,
        time: Time,
    ) -> Outcome<Result<Vec<BTreeMap<usize, Scalar>>, Unlumpable>> {
        let mut rows = vec![None; self.values.len()];
        for state in kernel.states() {
            let row = self.row(cx, kernel, state)?;
            let (first, shared) =
                rows[self.lump_of[state as usize]].get_or_insert_with(|| (state, row.clone()));
            // A lump's own entry is no rate, and follows from the others.
            let is_move =
                |into: &&usize| time == Time::Steps || **into != self.lump_of[state as usize];
            for into in shared.keys().merge(row.keys()).dedup().filter(is_move) {
                let chance =
                    |row: &BTreeMap<_, Scalar>| row.get(into).cloned().unwrap_or(Scalar::ZERO);
                if !cx.equal(&chance(shared), &chance(&row))? {
                    return Ok(Err(Unlumpable {
                        states: [*first, state],
                        into: self.values[*into].clone(),
                    }));
                }
            }
        }
        Ok(Ok(rows.into_iter().flatten().map(|(_, row)| row).collect()))
    }
}

/// Two states with one value of a function, and different chances of this value next.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unlumpable {
    pub states: [State; 2],
    pub into: Value,
}

pub fn lumpable(cx: &mut Checker, k: &Argument, f: &Argument) -> Outcome {
    let (kernel, lumps) = (k.transitions(cx)?, Lumps::of(cx, f.fact)?);
    Ok(Fact::unless(lumps.rows(cx, &kernel, k.time())?.err().map(Counterexample::Lumps)))
}

pub fn lump(cx: &mut Checker, k: &Argument, f: &Argument) -> Outcome {
    let (kernel, lumps) = (k.transitions(cx)?, Lumps::of(cx, f.fact)?);
    let rows = lumps.rows(cx, &kernel, k.time())?.map_err(Fault::NotLumpable)?;
    let entries = (rows.len() as u64).pow(2);
    cx.budget.allow_bytes(32 * entries)?;
    cx.budget.spend(30 * entries)?;
    let dense = |row: &BTreeMap<_, Scalar>| {
        let entry = |into| row.get(&into).cloned().unwrap_or(Scalar::ZERO).into();
        Value::Sequence((0..rows.len()).map(entry).collect())
    };
    Ok(Value::Sequence(rows.iter().map(dense).collect()).into())
}

pub fn marginal(cx: &mut Checker, mu: &Argument, f: &Argument) -> Outcome {
    let (mu, lumps) = (mu.distribution(cx)?, Lumps::of(cx, f.fact)?);
    let mut weights = vec![Scalar::ZERO; lumps.values.len()];
    for (state, &lump) in (0..).zip(&lumps.lump_of) {
        weights[lump] = cx.add(&weights[lump], mu.weight(state))?;
    }
    let mass = |weight| cx.multiply(weight, mu.scale()).map(Value::from);
    Ok(Value::Sequence(weights.iter().map(mass).collect::<Outcome<_>>()?).into())
}
