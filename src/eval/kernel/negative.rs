//! Negative moves. The core sees only the sum of the moves to one state, in which another may
//! cancel them, so those are looked for here.

use super::Move;
use crate::chain::State;
use crate::chain::countable::Tail;
use crate::diagnostic::{Diagnostic, Span};
use crate::eval::errors::{self, codes};
use crate::eval::machine::Machine;
use crate::eval::parameters;
use crate::number::{Scalar, Signs};
use crate::proof::{Failure, Fault};
use itertools::Itertools;
use rustc_hash::FxHashMap;
use std::sync::Mutex;

#[derive(Clone, Debug)]
pub struct NegativeMove {
    /// Its two states, as a file writes them.
    pub ends: [String; 2],
    pub weight: Scalar,
    pub span: Span,
    /// The values of the parameters for which it is negative, unless it is for all.
    pub failure: Option<Box<Failure>>,
}

impl NegativeMove {
    /// Looks for admissible values at which a weight is negative, at some state of `tail` if it is
    /// the weight of a whole tail. `ends` is given that state. A sign that stays open is let pass,
    /// as the kernel itself is still proved.
    pub(super) fn find(
        machine: &mut Machine,
        weight: &Scalar,
        span: Span,
        tail: Option<&Tail>,
        ends: impl FnOnce(Option<i64>) -> [String; 2],
    ) -> Option<Self> {
        let mut state = None;
        let fault = machine.fault_in_some_case(|cx| {
            let value = match tail {
                None if cx.holds(weight, Signs::Negative)? => weight.clone(),
                Some(tail)
                    if let Some(at) = cx.first_failure(tail, weight, Signs::NonNegative)? =>
                {
                    state = Some(at);
                    tail.at(weight, at, cx.budget)?
                }
                _ => return Ok(()),
            };
            Err(Fault::NegativeEntry { from: 0, to: 0, value })
        })?;
        let Fault::NegativeEntry { value: weight, .. } = fault.cause().clone() else { return None };
        let failure = if let Fault::At(failure) = fault { Some(failure) } else { None };
        Some(Self { ends: ends(state), weight, span, failure })
    }

    /// `weights` says whether the kernel is declared with `~`.
    pub fn error(&self, weights: bool) -> Diagnostic {
        let ([from, to], value) = (&self.ends, errors::number(&self.weight));
        let noun = if weights { "weight" } else { "probability" };
        let message = format!("the move {from} -> {to} has the negative {noun} {value}");
        let error = Diagnostic::error(&codes::NEGATIVE, message)
            .label(self.span, format!("this is {value}"))
            .help("correct the entry, or keep the move to the states where it applies with `if`");
        match &self.failure {
            Some(failure) => parameters::at_values(error, failure),
            None => error,
        }
    }
}

pub(super) fn may_be_negative(weight: &Scalar) -> bool {
    weight.sign().is_none_or(|sign| sign.is_lt())
}

/// Weights that may be negative and are added to others, each with the first move that has it.
#[derive(Debug, Default)]
pub(super) struct Suspects(Mutex<FxHashMap<Scalar, (State, State, Span)>>);

impl Suspects {
    /// Adds those of one row, whose moves it reorders.
    #[cold]
    pub fn note(&self, from: State, moves: &mut [Move]) {
        moves.sort_by_key(|step| step.to);
        let summed = moves.chunk_by(|a, b| a.to == b.to).filter(|same| same.len() > 1).flatten();
        for step in summed.filter(|step| may_be_negative(&step.weight)) {
            let own = (from, step.to, step.span);
            let mut known = self.0.lock().expect("no holder of the lock panics");
            let first = known.entry(step.weight.clone()).or_insert(own);
            *first = own.min(*first);
        }
    }

    pub fn first_negative(self, machine: &mut Machine) -> Option<NegativeMove> {
        let (known, space) = (self.0.into_inner().ok()?, machine.space);
        known.into_iter().sorted_by_key(|(_, place)| *place).find_map(
            |(weight, (from, to, span))| {
                let ends = |_| [from, to].map(|end| errors::state(&space.states, end));
                NegativeMove::find(machine, &weight, span, None, ends)
            },
        )
    }
}
