//! The evaluator's diagnostics, and the pieces of text that they are made of.

pub mod codes;
mod countable;
mod faults;
pub mod questions;
pub mod rates;
pub mod rounding;
pub mod sums;
mod text;

pub use faults::Describer;
pub use text::{clip, count, exact, gap, nearest, number, numbered, state, value};

use super::halt::Outcome;
use crate::diagnostic::{Code, Diagnostic, Severity, Span};
use crate::limits::Exceeded;
use crate::number::Scalar;
use std::fmt::Display;

/// Checking stops after this many errors, as later ones are rarely read.
const MOST_ERRORS: usize = 100;

/// The diagnostics of a file.
#[derive(Debug, Default)]
pub struct Errors {
    found: Vec<Diagnostic>,
    errors: usize,
}

impl Errors {
    /// An error is kept once, however many uses of a function or rule lead to it.
    pub fn push(&mut self, diagnostic: Diagnostic) {
        if diagnostic.severity == Severity::Error {
            let same = |other: &Diagnostic| {
                (&other.message, other.labels.first())
                    == (&diagnostic.message, diagnostic.labels.first())
            };
            if self.is_full() || self.found.iter().any(same) {
                return;
            }
            self.errors += 1;
        }
        self.found.push(diagnostic);
    }

    pub fn has_error(&self) -> bool {
        self.errors > 0
    }

    pub fn is_full(&self) -> bool {
        self.errors >= MOST_ERRORS
    }

    /// For a chain that has no text to point at.
    pub fn drop_labels(&mut self) {
        self.found.iter_mut().for_each(|diagnostic| diagnostic.labels.clear());
    }

    pub fn into_sorted(mut self) -> Vec<Diagnostic> {
        self.found.sort_by_key(|diagnostic| diagnostic.labels.first().map(|label| label.0.start));
        if self.is_full() {
            let message = format!("checking stopped after {MOST_ERRORS} errors");
            self.found.push(Diagnostic::new(&codes::LIMIT, Severity::Note, message));
        }
        self.found
    }
}

/// Stops at an error whose one label has no text.
pub fn refuse<T>(
    code: &'static Code,
    message: impl Into<String>,
    span: Span,
    help: &str,
) -> Outcome<T> {
    Err(Diagnostic::error(code, message).label(span, "").help(help).into())
}

/// Labels something that is "given" or "listed" in two places.
pub fn twice(error: Diagnostic, verb: &str, first: Span, second: Span) -> Diagnostic {
    error.label(second, format!("{verb} again")).label(first, format!("first {verb} here"))
}

/// The error for a statement that a file may have only once.
pub fn second_statement(message: &str, first: Span, second: Span) -> Diagnostic {
    let error = Diagnostic::error(&codes::DECLARED_TWICE, message);
    error.label(second, "this is the second").label(first, "the first is here")
}

pub fn limit(exceeded: Exceeded) -> Diagnostic {
    let error = Diagnostic::error(&codes::LIMIT, exceeded.to_string());
    match exceeded.option() {
        Some(option) => {
            error.help(format!("make the problem smaller, or raise the limit with `{option}`"))
        }
        None if exceeded == Exceeded::Cancelled => error,
        None => error.help("this limit is fixed, so make the problem smaller"),
    }
}

/// A declaration or `show` that is not known to have a value. The file may well be right.
pub fn undecided(reason: impl Display) -> Diagnostic {
    Diagnostic::new(&codes::UNDECIDED, Severity::Failure, format!("undecided: {reason}"))
}

/// What is outside the method for every size, with the way to check some.
pub fn not_for_every_size(
    reason: impl Display,
    segment: &crate::chain::sizes::Segment,
) -> Diagnostic {
    undecided(reason).help(crate::solve::parameters::one_size(&segment.size))
}

pub fn needs_finite(what: &str) -> Diagnostic {
    Diagnostic::error(&codes::NEEDS_FINITE, format!("{what} needs a finite state space"))
}

pub fn unlogged(span: Span) -> Diagnostic {
    Diagnostic::new(&codes::LONG_LOOP, Severity::Note, "this loop is too long to record term by term")
        .label(span, "computed exactly, as rules are")
        .help("its value enters the proof and the certificate as given; `verify --spec` computes it again")
}

/// Offers a name in place of the text at `span`.
pub fn suggest(error: Diagnostic, span: Span, meant: &str) -> Diagnostic {
    let shown = clip(&meant);
    error
        .help(format!("did you mean `{shown}`?"))
        .fix(format!("Write `{shown}`"), vec![(span, meant.to_owned())])
}

pub fn rest_twice(first: Span, second: Span) -> Diagnostic {
    let error = Diagnostic::error(&codes::REST, "`rest` is used twice in one row or distribution");
    if first == second {
        let help = "a loop repeats it; give `rest` a rule of its own, with no `for`";
        return error.label(second, "this applies more than once").help(help);
    }
    error
        .label(first.max(second), "the second `rest`")
        .label(first.min(second), "the first")
        .help("only one entry can be 1 minus all the others; write the other out")
}

pub fn rest_of_weights(rest: Span, weights: Span) -> Diagnostic {
    Diagnostic::error(&codes::REST, "`rest` has no meaning among weights")
        .label(rest, "1 minus the other entries")
        .label(weights, "but weights need not sum to 1")
        .help("write this weight out, or drop the `~` and give probabilities")
}

/// A written-out matrix without one row for each state. `flat` if it lists numbers, not rows.
pub fn matrix_shape(span: Span, rows: usize, states: usize, flat: bool) -> Diagnostic {
    let message = match flat {
        true => "a kernel is a list of rows, but this is a list of numbers".to_owned(),
        false => format!("this matrix has {}, but {}", count(rows, "row"), there_are(states)),
    };
    let help = "write one row for each state, in their order, as in `[[3/4, 1/4], [1/2, 1/2]]`; a range such as `0..2` includes both ends";
    Diagnostic::error(&codes::LENGTH, message).label(span, "").help(help)
}

fn there_are(states: usize) -> String {
    format!("there {} {}", if states == 1 { "is" } else { "are" }, count(states, "state"))
}

/// The edit that makes a declaration one of weights. Its `=` or `{` is the first from `start` on.
pub fn weights_edit(source: &str, start: u32) -> (Span, String) {
    let start = start as usize;
    let place = start + source[start..].find(['=', '{']).unwrap_or(0);
    match source[place..].starts_with('=') {
        true => (Span::new(place, place + 1), "~".into()),
        false => (Span::new(place, place), "~ ".into()),
    }
}

/// The error for a `<->` rule that gives some `pairs` from both ends.
pub fn both_orders(pairs: &str, weight: Span) -> Diagnostic {
    Diagnostic::error(&codes::GIVEN_TWICE, format!("this rule gives {pairs} twice, once from each end"))
        .label(weight, "this would count double")
        .help("`<->` already gives both moves: write `->`, or keep one order with a condition such as `if i < j`")
}

/// The error for an explicit move that another rule gives too. Each is a place and a weight.
pub fn move_twice([from, to]: [String; 2], mut moves: [(Span, &Scalar); 2]) -> Diagnostic {
    moves.sort_by_key(|(span, _)| *span);
    let [first, second] = moves;
    Diagnostic::error(&codes::GIVEN_TWICE, format!("the move {from} -> {to} is given twice"))
        .label(second.0, format!("given again, as {}", number(second.1)))
        .label(first.0, format!("first given as {}", number(first.1)))
        .help("if one replaces the other, remove it or keep it away with `if`; if they add up, write their sum once")
}

/// Something that needs the states, between `states … reachable from` and the end of its kernel.
pub fn not_yet_reached(message: &str, span: Span) -> Diagnostic {
    Diagnostic::error(&codes::NO_STATES, message).label(span, "the states are not known yet").help(
        "the first kernel finds the states, so only `let`, `param` and `assume` come before it, and it cannot use `states` or a target; give it a weight as a function: `let weight(s) = …`",
    )
}
