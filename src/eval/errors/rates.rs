//! Faults of rates, and of taking them for a kernel or a kernel for them.

use super::{codes, number, state};
use crate::chain::StateSpace;
use crate::diagnostic::{Diagnostic, Span};
use crate::eval::builtins::Builtin;
use crate::proof::{Op, RateFault};

/// How rates are declared, for a matrix that was taken for a kernel.
pub const DECLARE_RATES: &str = "rows that sum to 0, with a negative diagonal, are the rates of a chain in continuous time: declare them with `rates Q = …`";

pub fn fault(fault: &RateFault, op: Option<&Op>, space: &StateSpace) -> Diagnostic {
    let subject = op.and_then(Builtin::of).map(|builtin| format!("`{}`", builtin.name));
    let (code, message, help) = match fault {
        RateFault::NotAKernel => (
            &codes::RATES,
            match subject {
                Some(name) => format!("{name} is about the steps of a kernel, but these are rates"),
                None => "this needs a kernel, but these are rates".to_owned(),
            },
            "rates are declared with `rates`; the kernels made from them are `jump_chain(Q)`, `uniformized(Q, c)` and `exp(t * Q)`",
        ),
        RateFault::NotRates => (
            &codes::RATES,
            format!("{} needs rates, but that is a kernel", subject.as_deref().unwrap_or("this")),
            "a kernel is declared with `kernel`; the chain that takes its steps at rate c is `rates Q = c * (K - identity)`",
        ),
        RateFault::RowSum { state: own, sum } => (
            &codes::ROW_SUM,
            format!("the row of {} sums to {}, not 0", state(space, *own), number(sum)),
            match sum.is_one() {
                true => {
                    "rows of rates sum to 0; a matrix of probabilities is declared with `kernel`"
                }
                false => {
                    "each entry on the diagonal is minus the other rates of its row; `rest` works it out"
                }
            },
        ),
        RateFault::SlowClock { state: own, rate, clock } => (
            &codes::RATES,
            format!(
                "{} is left at rate {}, which is above the clock's rate {}",
                state(space, *own),
                number(rate),
                number(clock)
            ),
            "in `uniformized(Q, c)`, c is at least the total rate of every state",
        ),
        RateFault::Absorbing(own) => (
            &codes::UNDEFINED,
            format!("{} is absorbing, so it is never left and entered again", state(space, *own)),
            "`hitting_time(Q, from, s)` is the mean time until it is reached",
        ),
    };
    Diagnostic::error(code, message).help(help)
}

pub fn with_weights(tilde: Span) -> Diagnostic {
    Diagnostic::error(&codes::RATES, "rates are not weights, so they take no `~`")
        .label(tilde, "")
        .help("write the rates as they are; `kernel J ~ …` divides each row by its sum, which gives the chain of the jumps")
}

pub fn misplaced_rest(rest: Span) -> Diagnostic {
    Diagnostic::error(&codes::REST, "among rates, `rest` stands only on the diagonal of a matrix")
        .label(rest, "")
        .help("write this rate out; rules need no move from a state to itself")
}
