//! The moves out of one state, and the `rest` that completes them.

use crate::chain::State;
use crate::diagnostic::Span;
use crate::eval::errors;
use crate::eval::halt::{At, Outcome};
use crate::eval::machine::Machine;
use crate::eval::values::Datum;
use crate::limits::Budget;
use crate::number::Scalar;
use crate::syntax::Operator;
use num_integer::Integer;

/// One move out of a state. Its span is that of its probability.
#[derive(Clone, Debug)]
pub struct Move {
    pub to: State,
    pub weight: Scalar,
    pub span: Span,
    /// Where its rule starts in the file, which tells rules apart.
    pub rule: u32,
    /// Whether it is written out with no variables, so that no other rule may give its pair.
    pub written: bool,
}

/// A `rest`. Its destination may be wrong, which matters only if it does not come to 0.
#[derive(Clone, Debug)]
pub struct Rest {
    pub to: Outcome<State>,
    pub span: Span,
}

/// The moves out of one state.
#[derive(Debug, Default)]
pub struct Row {
    pub moves: Vec<Move>,
    pub(super) rest: Option<Rest>,
    /// Where its `rest` is written and what that came to, once the row is complete.
    pub remainder: Option<(Span, Scalar)>,
    /// The memory that its long numbers and formulas take.
    pub(super) large_bytes: u64,
}

impl Row {
    #[inline]
    pub fn add(&mut self, step: Move, budget: &Budget) -> Outcome<()> {
        if step.weight.as_words().is_none() || self.moves.len() == self.moves.capacity() {
            self.large_bytes += step.weight.bytes();
            let room = 2 * (self.moves.capacity() * size_of::<Move>()) as u64;
            budget.allow_transitions(self.moves.len() as u64)?;
            budget.allow_bytes(self.large_bytes + room)?;
        }
        self.moves.push(step);
        Ok(())
    }

    pub fn add_rest(&mut self, rest: Rest) -> Outcome<()> {
        match &self.rest {
            None => {
                self.rest = Some(rest);
                Ok(())
            }
            Some(first) => Err(errors::rest_twice(first.span, rest.span).into()),
        }
    }

    #[inline]
    pub(super) fn clear(&mut self) {
        self.moves.clear();
        (self.rest, self.remainder, self.large_bytes) = (None, None, 0);
    }

    /// Turns the `rest`, if there is one, into a move.
    #[inline]
    pub fn complete(&mut self, machine: &mut Machine) -> Outcome<()> {
        let Some(Rest { to, span }) = self.rest.take() else { return Ok(()) };
        let weight = match word_remainder(&self.moves) {
            Some(weight) => weight,
            None => {
                let less = |left, step: &Move| {
                    machine.combine(Operator::Subtract, &left, &step.weight.clone().into(), &[])
                };
                let left = self.moves.iter().try_fold(Datum::Integer(1), less).at(span)?;
                left.scalar().expect("a difference of numbers is a number")
            }
        };
        if !weight.is_zero() {
            self.moves.push(Move {
                to: to?,
                weight: weight.clone(),
                span,
                rule: 0,
                written: false,
            });
        }
        self.remainder = Some((span, weight));
        Ok(())
    }

    /// A written-out move, and a move of another rule to the same state.
    pub(super) fn repeated(&mut self) -> Option<[&Move; 2]> {
        let first = self.moves.first()?.rule;
        let shared = self.moves.iter().any(|step| step.rule != first);
        if !shared || !self.moves.iter().any(|step| step.written) {
            return None;
        }
        self.moves.sort_by_key(|step| step.to);
        self.moves.chunk_by(|a, b| a.to == b.to).find_map(|same| {
            let written = same.iter().find(|step| step.written)?;
            Some([written, same.iter().find(|step| step.rule != written.rule)?])
        })
    }
}

/// 1 minus the weights, over a common denominator, unless that outgrows a machine word.
#[inline]
fn word_remainder(moves: &[Move]) -> Option<Scalar> {
    let (mut left, mut whole) = (1_i64, 1_i64);
    for step in moves {
        let (mut top, bottom) = step.weight.as_words()?;
        if bottom != whole {
            if whole % bottom != 0 {
                let factor = bottom / whole.gcd(&bottom);
                (left, whole) = (left.checked_mul(factor)?, whole.checked_mul(factor)?);
            }
            top = top.checked_mul(whole / bottom)?;
        }
        left = left.checked_sub(top)?;
    }
    Scalar::from(left).over(&whole.into())
}
