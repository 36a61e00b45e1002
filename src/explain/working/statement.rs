//! What a step says, in words.

use crate::explain::balance::tolerance::tolerance_clause;
use crate::explain::book::words;
use crate::explain::parameters::cases::quantified;
use crate::explain::prelude::*;
use crate::number::Signs;
use crate::proof::Verdict;
use crate::solve::Decision;
use rustc_hash::FxHashSet;

/// What a claim was found to be, as a headline.
pub fn claim_headline(names: &Names, node: Node, written: &Term, decision: &Decision) -> Sentence {
    let (claim, holds) = (node, decision.verdict != Verdict::Refuted);
    let node = names.log.subject(node);
    let is_exact = matches!(names.log.op(node), Op::DetailedBalance | Op::Ergodic);
    let synonym = match written.as_builtin().filter(|_| is_exact) {
        Some(("reversible", [kernel, law]))
            if *law == Term::word("stationary").call([kernel.clone()]) =>
        {
            Some(sentence![kernel, if holds { " is reversible" } else { " is not reversible" }])
        }
        Some((name @ ("reversible" | "regular"), _)) => {
            let operands = names.log.operands(node).iter().map(|&operand| names.of(operand));

            words::claim(name, &operands.collect::<Vec<_>>(), holds)
        }
        _ => None,
    };
    let sentence = match (names.log.op(node), names.log.operands(node)) {
        _ if let Some(synonym) = synonym => synonym,
        (Op::And, &[first, second]) if holds => {
            match (in_words(names, first, true), in_words(names, second, true)) {
                (Some(first), Some(second)) => sentence![first, ", and ", second],
                _ => written.into(),
            }
        }
        _ => in_words(names, node, holds).unwrap_or_else(|| asserted(written.clone(), holds)),
    };
    let sentence =
        quantified(names.log, sentence.and(where_reached(names, node)), claim, decision.verdict);
    match decision.verdict {
        Verdict::Undecided => sentence!["It is undecided whether ", sentence],
        _ => sentence.capitalised(),
    }
}

/// A sampler that misses states looks sound on those that it reaches, so a claim about all the
/// states says which they are.
fn where_reached(names: &Names, claim: Node) -> Sentence {
    let (log, space) = (names.log, names.log.space());
    let (mut pending, mut seen) = (vec![claim], FxHashSet::default());
    while let Some(node) = pending.pop().filter(|_| space.is_reached()) {
        let op = log.op(node);
        if words::claim(op.name(), &[Term::Ellipsis, Term::Ellipsis], true).is_some()
            || matches!(op, Op::InvariantWithin | Op::DetailedBalanceWithin | Op::Stationary)
            || matches!(op, Op::Classes | Op::ClosedClasses | Op::Transient | Op::Recurrent)
        {
            let start = names.bounded(&space.value(0));
            return sentence![" on the ", counted(space.len(), "state"), " reachable from ", start];
        } else if seen.insert(node) && !matches!(op, Op::Define(_)) {
            pending.extend(log.operands(node));
        }
    }
    Sentence::default()
}

/// What a step establishes, read from the log alone, and bounded in size whatever the log.
/// Nothing is asserted of a step whose value depends on the parameters.
pub fn statement(page: &Page, node: Node) -> Sentence {
    let node = page.log.subject(node);
    match (page.log.fact(node).map(|fact| fact.truth()), page.log.op(node)) {
        _ if let Some(chain) = chain_in_words(&page.names, node) => chain,
        (Ok(None), Op::Define(_)) if page.log.value_of(node) == Ok(Value::Random) => {
            let body = page.names.of(page.log.operands(node)[0]);
            page.names.of(node).equals(if body.is_loose() { body.group() } else { body }).into()
        }
        // The core checks the polynomial, and not its roots.
        (Ok(_), Op::Eigenvalues) => sentence![
            page.names.of(node),
            " has the coefficients ",
            page.log.value_of(node).map_or(Term::Ellipsis, |list| page.names.bounded(&list)),
            ", from the constant term up"
        ],
        (Ok(None), _) | (Ok(_), Op::Define(_)) => {
            let value = printed_value(page, node);
            let value =
                if page.log.number(node).is_ok() { value } else { page.names.abridged(value) };
            stated_as(page.log, with_definition(&page.names, node), node, value).into()
        }
        (Ok(Some(holds)), _) => assertion(&page.names, node, holds),
        (Err(_), Op::Define(_)) => {
            sentence![
                page.names.of(node),
                " stands for ",
                page.names.expression(page.log.definition(node))
            ]
        }
        (Err(_), _) => sentence![
            "The value of ",
            page.names.expression(page.log.definition(node)),
            " is found case by case"
        ],
    }
}

/// `name = expression` for a name of something that was worked out, and else the name alone.
fn with_definition(names: &Names, node: Node) -> Term {
    let (Op::Define(_), &[body]) = (names.log.op(node), names.log.operands(node)) else {
        return names.of(node);
    };
    match names.log.op(names.log.subject(body)) {
        Op::Literal(_) | Op::Sequence | Op::Set | Op::Normalize => names.of(node),
        _ => match names.of(body) {
            loose @ (Term::Related(..) | Term::Spaced(_)) => names.of(node).equals(loose.group()),
            expression => names.of(node).equals(expression),
        },
    }
}

/// That a true-or-false step holds, or that it does not.
pub fn assertion(names: &Names, node: Node, holds: bool) -> Sentence {
    clause(names, node, holds).capitalised()
}

/// [`assertion`], for the middle of a sentence.
pub fn clause(names: &Names, node: Node, holds: bool) -> Sentence {
    in_words(names, node, holds).unwrap_or_else(|| asserted(names.of(node), holds))
}

/// The claims that have a name in the books.
pub fn in_words(names: &Names, node: Node, holds: bool) -> Option<Sentence> {
    let (mut node, mut holds) = (names.log.subject(node), holds);
    if let (Op::Not, &[inner]) = (names.log.op(node), names.log.operands(node)) {
        (node, holds) = (names.log.subject(inner), !holds);
    }
    let name = match names.log.op(node) {
        Op::InvariantWithin => Op::Invariant.name(),
        Op::DetailedBalanceWithin => Op::DetailedBalance.name(),
        op => op.name(),
    };
    words::claim(name, &[Term::Ellipsis, Term::Ellipsis], holds)?;
    let operands: Vec<_> = names.log.operands(node).iter().map(|&node| names.of(node)).collect();
    Some(words::claim(name, &operands, holds)?.and(tolerance_of(names, node)))
}

fn tolerance_of(names: &Names, node: Node) -> Sentence {
    let has_one = matches!(names.log.op(node), Op::InvariantWithin | Op::DetailedBalanceWithin);
    has_one.then(|| tolerance_clause(names, node)).flatten().unwrap_or_default()
}

/// "X is the chain with transition matrix P, started at 1", for the name of a chain.
pub fn chain_in_words(names: &Names, node: Node) -> Option<Sentence> {
    let (log, process) = (names.log, names.log.subject(*names.log.operands(node).first()?));
    let (Op::Define(_), Op::Process, [kernel, _, start @ ..]) =
        (log.op(node), log.op(process), log.operands(process))
    else {
        return None;
    };
    let start = start.first().map(|&start| {
        let is_state = log.state_of(start).is_ok() || log.number(start).is_ok();
        let lead = if is_state { ", started at " } else { ", started from " };
        sentence![lead, names.of(start)]
    });
    let kernel = sentence![
        " is the chain with ",
        matrix_noun(log.is_rates(*kernel)),
        " ",
        names.of(*kernel)
    ];
    Some(sentence![names.of(node), kernel, start.unwrap_or_default()])
}

pub fn matrix_noun(is_rates: bool) -> &'static str {
    if is_rates { "rate matrix" } else { "transition matrix" }
}

/// A formula or its denial. A single comparison is denied by its opposite.
fn asserted(formula: Term, holds: bool) -> Sentence {
    if holds {
        return formula.into();
    }
    if let Term::Related(left, rest) = &formula
        && let [(relation, right)] = rest.as_slice()
        && let Some(opposite) = opposite(*relation)
    {
        return Term::Related(left.clone(), vec![(opposite, right.clone())]).into();
    }
    // In "it is false that p and q", the denial must be seen to cover both.
    let formula = if matches!(formula, Term::Spaced(_)) { formula.group() } else { formula };
    sentence!["it is false that ", formula]
}

fn opposite(relation: Relation) -> Option<Relation> {
    let mut all = [Signs::Negative, Signs::Zero, Signs::Positive]
        .into_iter()
        .flat_map(|s| [s, s.complement()]);
    Some(all.find(|&signs| Relation::from(signs) == relation)?.complement().into())
}
