//! Errors about random values and the questions that use them.

use super::codes;
use crate::diagnostic::Diagnostic;
use crate::proof::questions::{Flaw, Form, Hit, Uncovered};
use crate::proof::{Log, Node, Op};

/// A random value stands where an ordinary one is needed.
pub fn unasked(log: &Log, node: Node) -> Diagnostic {
    let random = log.fact(node).ok().and_then(|fact| fact.random());
    let (message, help) = match random.map(|random| (&random.form, &random.process)) {
        Some((Form::Path, _)) => (
            "a chain has no value of its own",
            "ask about its state at some time, as in `probability(X[2] == s)` or `expect(f(X[2]))`",
        ),
        Some((Form::Integral, None)) => (
            "an integral is taken along the path of a chain, inside `expect` or `variance`",
            "write `expect(integral(f(X[t]) for t in 0..T))`",
        ),
        Some((_, None)) => (
            "a sum over all times has a value only inside `expect` or `variance`",
            "write `expect(sum(…))`, or give the range an end",
        ),
        Some((Form::Apply(Op::Compare(_) | Op::In | Op::And | Op::Or | Op::Not), _)) => (
            "this is an event, so whether it holds depends on the path of the chain",
            "ask for its chance with `probability(…)`; `probability(…) == 1` says that it is certain",
        ),
        _ => (
            "this is random, so it has a value only inside `probability`, `expect` or `variance`",
            "ask for its mean with `expect(…)`, or for a chance with `probability(… == …)`",
        ),
    };
    Diagnostic::error(&codes::RANDOM, message).help(help)
}

/// Rewords [`unasked`] for a value that is already inside a question.
pub fn within_a_question(error: &mut Diagnostic) {
    if error.code == &codes::RANDOM {
        error.message =
            "this cannot depend on the path of the chain, even inside a question".into();
        error.help = Some("run over a fixed range or set, and put the random part in an `if` or a comparison, as in `0 <= k <= X[1]`".into());
    }
}

pub fn random_loop() -> Diagnostic {
    Diagnostic::error(&codes::NOT_COVERED, "the path of the chain cannot decide the terms of this loop").help(
        "`sum` and `count` can run up to a hitting time; they, `product`, `all` and `any` can have a random `if`",
    )
}

pub fn range_of_real_times() -> Diagnostic {
    Diagnostic::error(&codes::RATES, "this range holds only whole times, and the chain also moves between them").help(
        "that it stays out of a set A up to time 2 is `hit(X, A) > 2`; for whole times alone, list them: `for t in [0, 1, 2]`",
    )
}

pub fn real_time_in_range() -> Diagnostic {
    Diagnostic::error(&codes::RATES, "this range holds only whole numbers, and in continuous time the value also falls between them")
        .help("for an interval, write `0 <= T <= 2`; for whole numbers alone, list them: `T in {0, 1, 2}`")
}

pub fn nested_sums() -> Diagnostic {
    Diagnostic::error(
        &codes::NOT_COVERED,
        "a sum with a random or endless range cannot stand within another",
    )
    .help("name the inner question's answer with `let`, as a number or as a function of the state")
}

pub fn random_argument(function: &str) -> Diagnostic {
    let message =
        format!("`{function}` asks a question of its own, so it cannot take this random argument");
    Diagnostic::error(&codes::NOT_COVERED, message).help(format!(
        "`{function}(X[t])` works if `{function}` has a number at every state, which an `if` can give it; to ask about the argument itself, write the question out"
    ))
}

/// What the file calls a hitting time.
fn name_of<'a>(log: &'a Log, hit: &Hit) -> Option<&'a str> {
    (0..).zip(log.steps()).find_map(|(place, step)| match &step.op {
        Op::Define(name) if log.fact(Node(place)).ok()?.random()?.hit()? == hit => Some(&**name),
        _ => None,
    })
}

pub(super) fn flaw(flaw: &Flaw, log: &Log) -> Diagnostic {
    let (code, help) = match flaw {
        Flaw::TwoChains(..) => (
            &codes::NOT_COVERED,
            "a question concerns one chain; for independent chains multiply the answers, or declare one chain on pairs".into(),
        ),
        Flaw::NoStart { chain, time } => (
            &codes::RANDOM,
            format!("add `given {chain}[{time}] == …`, or give the chain a start: `chain {chain} = … from START`"),
        ),
        Flaw::Impossible => (
            &codes::UNDEFINED,
            "nothing can be asked given an impossible event; times count from 0, and `show probability(…)` gives the chance of each part".into(),
        ),
        Flaw::Never(hit) => {
            let name = name_of(log, hit);
            let subject = name.map_or("the hitting time".into(), |name| format!("`{name}`"));
            let message = format!("{subject} may be infinite, and then the chain has no state at that time");
            let help = format!("add the condition `given {} < infinity`", name.unwrap_or("hit(…)"));
            return Diagnostic::error(&codes::UNDEFINED, message).help(help);
        }
        Flaw::BothSigns => (
            &codes::UNDEFINED,
            "the costs that can recur for ever have both signs; sum up to a hitting time or a fixed time, or discount by `g^t`".into(),
        ),
        Flaw::NoMean => (
            &codes::UNDEFINED,
            "keep to the paths on which it is finite, as in `variance(T given T < infinity)`".into(),
        ),
        Flaw::SumOfRates => (
            &codes::RATES,
            "write `integral(c(X[t]) for t in 0..T)`; the steps are those of `jump_chain(Q)`".into(),
        ),
        Flaw::IntegralOfSteps => (
            &codes::RATES,
            "for a chain that moves in steps, write `sum(c(X[t]) for t in 0..T - 1)`".into(),
        ),
        Flaw::UncoveredForRates(Uncovered::HittingTime) => (
            &codes::NOT_COVERED,
            "a hitting time T may be compared with a number, `infinity` or another one; a value may be a polynomial in T or in `min(T, 10)`".into(),
        ),
        Flaw::UncoveredForRates(Uncovered::Time) => (
            &codes::NOT_COVERED,
            "a time is a number, a parameter or a hitting time, as in `X[T]`".into(),
        ),
        Flaw::Uncovered(uncovered) | Flaw::UncoveredForRates(uncovered) => (&codes::NOT_COVERED, nearest_form(*uncovered).to_owned()),
    };
    Diagnostic::error(code, flaw.to_string()).help(help)
}

fn nearest_form(uncovered: Uncovered) -> &'static str {
    match uncovered {
        Uncovered::HittingTime => {
            "a hitting time T may be compared with a number, `infinity` or another one; a value may be a polynomial in T, `z^T` or `min(T, 10)`. The earlier of two is `hit(X, A)` for the union A of their sets"
        }
        Uncovered::Time => {
            "a time is a whole number, a natural parameter or a hitting time, as in `X[T]`"
        }
        Uncovered::SymbolicTime => {
            "give the parameter a value with `--set`; or use `chain Y = stopped(K, A) from …`, for which `Y[n] in A` says that A is reached by time n"
        }
        Uncovered::Total => {
            "ask for the mean or variance of a polynomial in the sum, or give the sum a fixed end"
        }
        Uncovered::Range => {
            "write `for t in 0..T - 1`, with either end moved by one, or `for t in naturals`"
        }
        Uncovered::Term => {
            "a term is a function of `X[t]` and `X[t + 1]`, perhaps times `g^t`; the sum of t itself is a polynomial in T"
        }
        Uncovered::Integral => {
            "the term is a function of `X[t]` alone; the times run from a number that is not negative up to a later one, a hitting time T, `min(T, 10)` or `infinity`"
        }
        Uncovered::Base => {
            "write `z^T` or `g^t` with a number between -1 and 1, or declare `param z in (-1, 1)`"
        }
        Uncovered::Infinities => {
            "ask about each part alone, or add a condition such as `given T < infinity`"
        }
    }
}
