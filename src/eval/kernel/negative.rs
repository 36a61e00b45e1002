//! Negative moves. The core sees only the sum of the moves to one state, in which another may
//! cancel them, so those are looked for here.

use super::Move;
use crate::chain::State;
use crate::chain::countable::Tail;
use crate::diagnostic::{Diagnostic, Span};
use crate::eval::errors::{self, codes};
use crate::eval::machine::Machine;
use crate::eval::parameters;
use crate::limits::Exceeded;
use crate::number::{Scalar, Signs};
use crate::proof::{Failure, Fault};
use itertools::Itertools;
use rustc_hash::FxHashMap;
use std::sync::Mutex;

/// A move that is negative for some values of the parameters, or not proved to be otherwise.
#[derive(Clone, Debug)]
pub struct NegativeMove {
    /// Its two states, as a file writes them.
    pub ends: [String; 2],
    pub weight: Scalar,
    pub span: Span,
    pub when: When,
}

#[derive(Clone, Debug)]
pub enum When {
    Always,
    At(Box<Failure>),
    /// Its sign is not settled.
    Perhaps,
    /// The search for its sign ran into a limit.
    Unknown(Exceeded),
}

impl NegativeMove {
    /// `None` only if a weight is proved never to be negative, at any state of `tail` if it is the
    /// weight of a whole tail. `ends` is given the state of the tail where it is negative.
    pub(super) fn find(
        machine: &mut Machine,
        weight: &Scalar,
        span: Span,
        tail: Option<&Tail>,
        ends: impl FnOnce(Option<i64>) -> [String; 2],
    ) -> Option<Self> {
        let (mut state, mut last_case_passed) = (None, false);
        let fault = machine.fault_in_some_case(|cx| {
            last_case_passed = false;
            let value = match tail {
                None if cx.holds(weight, Signs::Negative)? => weight.clone(),
                Some(tail)
                    if let Some(at) = cx.first_failure(tail, weight, Signs::NonNegative)? =>
                {
                    state = Some(at);
                    tail.at(weight, at, cx.budget)?
                }
                _ => {
                    last_case_passed = true;
                    return Ok(());
                }
            };
            Err(Fault::NegativeEntry { from: 0, to: 0, value })
        });
        let (weight, when) = match (&fault, fault.as_ref().map(Fault::cause)) {
            (None, _) if last_case_passed => return None,
            (Some(Fault::At(failure)), Some(Fault::NegativeEntry { value, .. })) => {
                (value, When::At(failure.clone()))
            }
            (_, Some(Fault::NegativeEntry { value, .. })) => (value, When::Always),
            (_, Some(Fault::Limit(exceeded))) => (weight, When::Unknown(*exceeded)),
            _ => (weight, When::Perhaps),
        };
        Some(Self { ends: ends(state), weight: weight.clone(), span, when })
    }

    pub fn is_certain(&self) -> bool {
        matches!(self.when, When::Always | When::At(_))
    }

    /// `weights` says whether the kernel is declared with `~`.
    pub fn error(&self, weights: bool) -> Diagnostic {
        let ([from, to], value) = (&self.ends, errors::number(&self.weight));
        let noun = if weights { "weight" } else { "probability" };
        let message = format!("the move {from} -> {to} has the negative {noun} {value}");
        let error = Diagnostic::error(&codes::NEGATIVE, message)
            .label(self.span, format!("this is {value}"))
            .help("correct the entry, or keep the move to the states where it applies with `if`");
        match &self.when {
            When::Always => error,
            When::At(failure) => parameters::at_values(error, failure),
            When::Unknown(exceeded) => errors::limit(*exceeded).label(self.span, ""),
            When::Perhaps => {
                errors::undecided(format!("it is not known whether the {noun} {value} is ever negative"))
                    .label(self.span, "no move may be negative, even if another cancels it")
                    .help("write the sum of the moves to this state as one move, add what you know with `assume`, or give a parameter a value with `--set NAME=VALUE`")
            }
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
