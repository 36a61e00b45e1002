//! Joins the values that a computation has in different cases into one, by choices.

use super::explore::MAX_CASES;
use super::splits::is_empty;
use super::{next_split, shortened};
use crate::chain::{Matrix, Value, Vector};
use crate::limits::{Budget, MAX_NESTING};
use crate::number::Scalar;
use crate::proof::Fault;
use crate::proof::parameters::{Branch, Condition, Cover, Region};
use itertools::Itertools;
use std::sync::Arc;

/// Runs a computation on a region. If `fault` finds in its error that a sign is open, it runs on
/// each side of a split, and the values are joined. Any other error comes with its case.
pub fn piecewise<E: From<Fault>>(
    region: &Arc<Region>,
    budget: &Budget,
    fault: fn(&E) -> Option<&Fault>,
    compute: &mut dyn FnMut(&Arc<Region>) -> Result<Value, E>,
) -> Result<Value, (E, Arc<Region>, Vec<Condition>)> {
    Rerun { budget, fault, compute, room: MAX_CASES }
        .on(region.clone(), Vec::new())
        .and_then(|value| value.ok_or_else(|| (too_many().into(), region.clone(), Vec::new())))
}

struct Rerun<'a, E> {
    budget: &'a Budget,
    fault: fn(&E) -> Option<&Fault>,
    compute: &'a mut dyn FnMut(&Arc<Region>) -> Result<Value, E>,
    room: usize,
}

impl<E: From<Fault>> Rerun<'_, E> {
    /// `None` on an empty region.
    fn on(
        &mut self,
        region: Arc<Region>,
        conditions: Vec<Condition>,
    ) -> Result<Option<Value>, (E, Arc<Region>, Vec<Condition>)> {
        let here = |error: E| (error, region.clone(), conditions.clone());
        let (budget, failed) = (self.budget, |fault: Fault| here(fault.into()));
        if !conditions.is_empty() && is_empty(&region, budget).map_err(failed)? {
            return Ok(None);
        }
        let error = match (self.compute)(&region) {
            Ok(value) => return Ok(Some(value)),
            Err(error) => error,
        };
        let Some(Fault::Split { value, signs }) = (self.fault)(&error) else {
            return Err(here(error));
        };
        let Some(condition) = next_split(&region, value, *signs, budget).map_err(failed)? else {
            return Err(here(error));
        };
        self.room = self.room.saturating_sub(1);
        if self.room == 0 || conditions.len() >= MAX_NESTING / 8 {
            return Err(failed(too_many()));
        }
        let mut side = |side: Condition| {
            let part = region.split(&side, budget).map_err(failed)?;
            self.on(Arc::new(part), [&conditions[..], &[side]].concat())
        };
        let (then, otherwise) = (side(condition.clone())?, side(condition.complement())?);
        let condition =
            shortened(&region, std::slice::from_ref(&condition), budget).pop().unwrap_or(condition);
        Merge { condition: &condition, budget }.options(then, otherwise).map_err(failed)
    }
}

fn too_many() -> Fault {
    Fault::Undecided("this splits into too many cases".into())
}

/// The one value that a covered step has on the whole domain.
pub fn merged(cover: &Cover, budget: &Budget) -> Result<Value, Fault> {
    let (mut cases, mut values) = (cover.cases.iter().rev(), Vec::new());
    for branch in cover.tree.iter().rev() {
        let value = match branch {
            Branch::Empty(_) => None,
            Branch::Replay(_) => cases.next().map(|case| case.fact.value()),
            Branch::Split(condition) => {
                let (then, otherwise) = (values.pop().flatten(), values.pop().flatten());
                Merge { condition, budget }.options(then, otherwise)?
            }
        };
        values.push(value);
    }
    values.pop().flatten().ok_or_else(too_many)
}

struct Merge<'a> {
    condition: &'a Condition,
    budget: &'a Budget,
}

impl Merge<'_> {
    fn options(
        &self,
        then: Option<Value>,
        otherwise: Option<Value>,
    ) -> Result<Option<Value>, Fault> {
        match (then, otherwise) {
            (Some(then), Some(otherwise)) => self.values(&then, &otherwise).map(Some),
            (then, otherwise) => Ok(then.or(otherwise)),
        }
    }

    fn number(&self, then: &Scalar, otherwise: &Scalar) -> Result<Scalar, Fault> {
        self.budget.allow_bits(then.bits() + otherwise.bits())?;
        self.budget.spend(then.bits() + otherwise.bits())?;
        Ok(Scalar::choice(&self.condition.value(), self.condition.signs, then, otherwise))
    }

    fn values(&self, then: &Value, otherwise: &Value) -> Result<Value, Fault> {
        Ok(match (then, otherwise) {
            _ if then == otherwise => then.clone(),
            (Value::Number(a), Value::Number(b)) => self.number(a, b)?.into(),
            (Value::Sequence(a), Value::Sequence(b)) if a.len() == b.len() => {
                let items = a.iter().zip(b.iter()).map(|(a, b)| self.values(a, b));
                Value::Sequence(items.collect::<Result<_, _>>()?)
            }
            (Value::Vector(a), Value::Vector(b)) => {
                let entries = a.states().map(|i| self.number(&a.get(i), &b.get(i)));
                entries.collect::<Result<Vector, _>>()?.into()
            }
            (Value::Matrix(a), Value::Matrix(b)) => {
                Matrix::from_rows(a.size(), self.budget, |i, row| -> Result<(), Fault> {
                    for j in a.successors(i).merge(b.successors(i)).dedup() {
                        row.push(j, self.number(a.get(i, j), b.get(i, j))?);
                    }
                    Ok(())
                })?
                .into()
            }
            _ => {
                let (kind, condition) = (then.kind(), self.condition);
                return Err(Fault::Undecided(format!(
                    "one formula is needed here, but this is {kind} that depends on whether {condition}"
                )));
            }
        })
    }
}
