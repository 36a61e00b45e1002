//! How the language writes each operation.

use crate::derivation::{Relation, Term};
use crate::number::Scalar;
use crate::proof::Op;

/// An operation as the language writes it, on operands that already have the brackets they need.
pub fn spelled(op: &Op, parts: Vec<Term>) -> Term {
    let joined = |word: &str, parts| {
        Term::Spaced(itertools::intersperse::<Vec<_>>(parts, Term::word(word)).collect())
    };
    match (op, parts.as_slice()) {
        (Op::Add, _) => Term::sum(parts),
        (Op::Multiply, _) => Term::product(parts),
        (Op::Subtract, [x, y]) => x.clone().minus(y.clone()),
        (Op::Divide, [x, y]) => quotient(x, y),
        (Op::Negate, [x]) => x.clone().negative(),
        (Op::Power, [x, n]) => x.clone().power(n.clone()),
        (Op::Evolve, [mu, k, n]) => mu.clone().times(k.clone().power(n.clone())),
        (Op::Mod, [_, _]) => joined("mod", parts),
        (Op::Exp, [x]) => x.clone().exp(),
        (Op::Transition, [rates, time]) if *time == 1.into() => rates.clone().exp(),
        (Op::Transition, [rates, time]) => time.clone().times(rates.clone()).exp(),
        (Op::Sqrt, [x]) => x.clone().sqrt(),
        (Op::Abs, [x]) => x.clone().abs(),
        (Op::Compare(signs), [x, y]) => x.clone().related((*signs).into(), y.clone()),
        (Op::In, [x, set]) => x.clone().related(Relation::In, set.clone()),
        (Op::AllStates, [set]) => set.clone().equals(Term::word("states")),
        (Op::PowerEntry, [k, n, states @ ..]) => k.clone().power(n.clone()).call(states.to_vec()),
        (Op::TransitionEntry, [rates, time, states @ ..]) => {
            spelled(&Op::Transition, vec![rates.clone(), time.clone()]).call(states.to_vec())
        }
        (Op::Not, [p]) => Term::Spaced(vec![Term::word("not"), p.clone()]),
        (Op::And, []) => Term::word("true"),
        (Op::Or, []) => Term::word("false"),
        (Op::And | Op::Or, [p]) => p.clone(),
        (Op::And, _) => joined("and", parts),
        (Op::Or, _) => joined("or", parts),
        (Op::If, [branches @ .., otherwise]) => {
            let words = branches.chunks_exact(2).flat_map(|branch| {
                let [first, second, third] = ["if", "then", "else"].map(Term::word);
                [first, branch[0].clone(), second, branch[1].clone(), third]
            });
            Term::Spaced(words.chain([otherwise.clone()]).collect())
        }
        (Op::Sequence, _) => Term::Tuple(parts),
        (Op::Set, _) => Term::Set(parts),
        (Op::Item, [list, place]) => list.clone().subscript(place.clone()),
        (Op::Entry | Op::StartingAt, [f, Term::Tuple(state)]) => f.clone().call(state.clone()),
        (Op::Entry | Op::StartingAt, [f, states @ ..]) => f.clone().call(states.to_vec()),
        (Op::LimitEntry, [k, states @ ..]) => {
            Term::word(Op::Limit.name()).call([k.clone()]).call(states.to_vec())
        }
        (Op::InvariantWithin, _) => Term::word(Op::Invariant.name()).call(parts),
        (Op::DetailedBalanceWithin, _) => Term::word(Op::DetailedBalance.name()).call(parts),
        (Op::Probability | Op::PathMean | Op::PathVariance, [value, condition @ ..]) => {
            let name = match op {
                Op::PathMean => Op::Expect.name(),
                Op::PathVariance => Op::Variance.name(),
                _ => op.name(),
            };
            Term::word(name).call([value.clone().given(condition.first().cloned())])
        }
        (Op::Identity | Op::Uniform, []) => Term::word(op.name()),
        _ => Term::word(op.name()).call(parts),
    }
}

/// [`spelled`] for operands from the log, which keeps no brackets.
pub fn applied(op: &Op, parts: Vec<Term>) -> Term {
    let is_alone = parts.len() == 1;
    let bracketed = |term: Term| match (op, &term) {
        // A Σ would seem to reach over what follows it.
        (Op::Add | Op::Subtract | Op::Multiply, Term::BigOperator { .. }) => term.group(),
        (Op::Add | Op::Subtract | Op::Multiply | Op::Divide, _) => as_matrix(term),
        (Op::Mod, _) => term.atom(),
        (Op::And | Op::Or, _) if is_alone => term,
        (Op::Compare(_) | Op::In | Op::Not, Term::Related(..)) => term.group(),
        (Op::Compare(_) | Op::In | Op::Not, Term::Spaced(words))
            if words.get(1) == Some(&Term::word("mod")) =>
        {
            term
        }
        (Op::Compare(_) | Op::In | Op::Not | Op::And | Op::Or | Op::If, _)
            if matches!(term.shown(), Term::Spaced(_)) =>
        {
            term.group()
        }
        _ => term,
    };
    let term = spelled(op, parts.into_iter().map(bracketed).collect());
    if *op == Op::If { term.group() } else { term }
}

/// In arithmetic, a list of lists is a matrix.
pub fn as_matrix(term: Term) -> Term {
    let Term::Tuple(items) = &term else { return term };
    let row = |item: &Term| if let Term::Tuple(row) = item { Some(row.clone()) } else { None };
    match items.iter().map(row).collect::<Option<Vec<_>>>() {
        Some(rows) if rows.len() > 1 && rows.iter().all(|row| row.len() == rows.len()) => {
            Term::Matrix { labels: Vec::new(), rows }
        }
        _ => term,
    }
}

/// `3/4` is a number to the reader, though it is a division in the log.
fn quotient(top: &Term, bottom: &Term) -> Term {
    let fraction = top.clone().over(bottom.clone());
    let (Term::Number(_), Term::Number(divisor)) = (top, bottom) else { return fraction };
    let is_lowest =
        |value: &Scalar| value.to_ratio().map(|ratio| ratio.into_raw().1) == divisor.to_integer();
    match fraction.value().filter(is_lowest) {
        Some(value) if top.is_atom() => value.into(),
        _ => fraction,
    }
}
