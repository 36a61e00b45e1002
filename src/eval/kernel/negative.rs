//! Negative moves. The core sees only the sum of the moves to one state, in which another may
//! cancel them, so those are looked for here.

use super::row::{Endpoint, Move};
use crate::chain::countable::Tail;
use crate::diagnostic::{Diagnostic, Span};
use crate::eval::errors::{self, codes};
use crate::eval::halt::Cause;
use crate::eval::machine::Machine;
use crate::eval::parameters;
use crate::number::{Scalar, Signs};
use crate::proof::Fault;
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
    /// Why it did not pass: for which values it is negative, or that this is not known.
    pub fault: Option<Fault>,
}

impl NegativeMove {
    pub fn is_certain(&self) -> bool {
        matches!(self.fault, Some(Fault::NegativeEntry { .. } | Fault::At(_)))
    }

    /// `noun` says what the entries are: a probability, a weight or a rate.
    pub fn error(&self, noun: &str) -> Diagnostic {
        let ([from, to], value) = (&self.ends, errors::number(&self.weight));
        let message = format!("the move {from} -> {to} has the negative {noun} {value}");
        let error = Diagnostic::error(&codes::NEGATIVE, message)
            .label(self.span, format!("this is {value}"))
            .help("correct the entry, or keep the move to the states where it applies with `if`");
        match &self.fault {
            Some(Fault::NegativeEntry { .. }) => error,
            Some(Fault::At(failure)) => parameters::at_values(error, failure),
            Some(Fault::Limit(exceeded)) => errors::limit(*exceeded).label(self.span, ""),
            _ => errors::undecided(format!("it is not known whether the {noun} {value} is ever negative"))
                .label(self.span, "no move may be negative, even if another cancels it")
                .help("write the sum of the moves to this state as one move, add what you know with `assume`, or give a parameter a value with `--set NAME=VALUE`"),
        }
    }
}

pub(super) fn may_be_negative(weight: &Scalar) -> bool {
    weight.sign().is_none_or(|sign| sign.is_lt())
}

/// Weights that may be negative and are added to others, each with the first move that has it.
pub(super) struct Suspects<E>(Mutex<FxHashMap<Scalar, (E, E, Span)>>);

impl<E: Endpoint> Suspects<E> {
    pub fn new() -> Self {
        Self(Mutex::default())
    }

    /// Adds those of one row, whose moves it sorts by destination.
    #[cold]
    pub fn note(&self, from: E, moves: &mut [Move<E>]) {
        moves.sort_by_key(|own| own.to);
        let summed = moves.chunk_by(|a, b| a.to == b.to).filter(|same| same.len() > 1).flatten();
        for own in summed.filter(|own| may_be_negative(&own.weight)) {
            let place = (from, own.to, own.at.span);
            let mut known = self.0.lock().expect("no holder of the lock panics");
            let first = known.entry(own.weight.clone()).or_insert(place);
            *first = place.min(*first);
        }
    }

    /// `None` only if each weight is proved never to be negative, at any state of `tail` if the
    /// moves leave one.
    pub fn first_negative(
        self,
        machine: &mut Machine,
        tail: Option<&Tail>,
    ) -> Option<NegativeMove> {
        let known = self.0.into_inner().expect("no holder of the lock panics").into_iter();
        known.sorted_by_key(|(_, place)| *place).find_map(|(weight, (from, to, span))| {
            let mut state = tail.map_or(0, |tail| tail.from);
            let tested = machine.in_every_case(Cause::Reported.into(), |cx| {
                let value = match tail {
                    None if cx.holds(&weight, Signs::Negative)? => weight.clone(),
                    Some(tail)
                        if let Some(at) =
                            cx.first_failure(tail, &weight, Signs::NonNegative)? =>
                    {
                        state = at;
                        tail.at(&weight, at, cx.budget)?
                    }
                    _ => return Ok(()),
                };
                Err(Fault::NegativeEntry { from: 0, to: 0, value })
            });
            let fault = tested.err()?.fault().cloned();
            let weight = match fault.as_ref().map(Fault::cause) {
                Some(Fault::NegativeEntry { value, .. }) => value.clone(),
                _ => weight,
            };
            let ends = [from, to].map(|end| errors::numbered(machine.space, end.number(state)));
            Some(NegativeMove { ends, weight, span, fault })
        })
    }
}
