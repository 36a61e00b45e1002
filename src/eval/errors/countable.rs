//! What is wrong with a chain on a countable space, or cannot be asked of one.

use super::{clip, codes};
use crate::diagnostic::Diagnostic;
use crate::eval::builtins::Builtin;
use crate::eval::halt::Attempt;
use crate::proof::Op;
use crate::proof::countable::Defect;

pub fn countable(defect: &Defect, attempt: Option<&Attempt>) -> Diagnostic {
    let (code, help) = match defect {
        Defect::RowSum { .. } => {
            (&codes::ROW_SUM, "`rest` takes what a row leaves, as in `k -> k: rest`")
        }
        Defect::NegativeEntry { .. } | Defect::NegativeMass { .. } => (
            &codes::NEGATIVE,
            "bound the formula with `min` or `max`, or keep these states away with `if`",
        ),
        Defect::Diverges => (
            &codes::DIVERGES,
            "no multiple of these weights sums to 1; they must fall faster than 1/k",
        ),
        Defect::NoInvariant => (&codes::DIVERGES, "`show stationary(K)` prints the proof"),
        Defect::NoMean => {
            (&codes::DIVERGES, "ask for the mean of one part, such as that of `max(f(k), 0)`")
        }
        Defect::Reducible => (&codes::REDUCIBLE, "`period(K, s)` is the period of one state"),
        Defect::NoReturn(_) => (&codes::UNDEFINED, "ask about a state that can return"),
        Defect::Absorbing(_) => (&codes::UNDEFINED, "ask about a state that can be left"),
        Defect::SlowClock { .. } => (
            &codes::NEGATIVE,
            "the clock must be at least as fast as every state; for unbounded rates, use `jump_chain`",
        ),
        Defect::NeedsStart => (
            &codes::ARGUMENTS,
            "give both, as in `hitting_time(K, 3, 0)` or `hitting_time(K, 3, {0, 9})`",
        ),
        Defect::NeedsFinite => {
            let what = attempt.map_or_else(|| "this".to_owned(), |attempt| operation(&attempt.op));
            return super::needs_finite(&what).help(
                "a countable chain has `invariant`, `detailed_balance`, `metropolis`, `barker`, entries such as `(K^5)(0, 1)` and questions at fixed times; birth–death chains and success runs also have `irreducible`, `period`, `stationary`, `recurrent`, `hitting_time` and the like",
            );
        }
    };
    Diagnostic::error(code, clip(defect)).help(help)
}

/// What an operation on a kernel or distribution is called.
fn operation(op: &Op) -> String {
    match op {
        _ if let Some(builtin) = Builtin::of(op) => return format!("`{}`", builtin.name),
        Op::Power | Op::Evolve => "a power of a kernel",
        Op::Add | Op::Subtract | Op::Negate | Op::Multiply | Op::Divide => {
            "arithmetic on whole kernels or distributions"
        }
        Op::Compare(_) | Op::In => "a comparison of whole kernels or distributions",
        Op::Set => "a set of kernels or distributions",
        _ => "this",
    }
    .to_owned()
}
