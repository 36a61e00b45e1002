//! Brings the operands of an argument before the reader: a letter for each, and how it was found.

use super::statement::assertion;
use crate::explain::hitting::arrival::is_solved;
use crate::explain::prelude::*;
use crate::explain::values::arithmetic::leaves_of;
use crate::proof::{Classes, LongRun};
use std::sync::Arc;

/// A matrix operand, under a short name. It is derived first, unless the reader has seen it.
pub fn matrix_operand<'a>(page: &mut Page<'a>, node: Node) -> Outcome<NamedMatrix<'a>> {
    introduce(page, node)?;
    named_matrix(&page.names, node)
}

/// A vector operand; see [`matrix_operand`].
pub fn vector_operand<'a>(page: &mut Page<'a>, node: Node) -> Outcome<NamedVector<'a>> {
    introduce(page, node)?;
    named_vector(&page.names, node)
}

/// The first two operands of a step: a kernel and a distribution.
pub fn kernel_and_law<'a>(
    page: &mut Page<'a>,
    node: Node,
) -> Outcome<(NamedMatrix<'a>, NamedVector<'a>)> {
    Ok((kernel_of(page, node)?, vector_operand(page, page.log.operand(node, 1)?)?))
}

/// The first operand of a step, which is a matrix.
pub fn kernel_of<'a>(page: &mut Page<'a>, node: Node) -> Outcome<NamedMatrix<'a>> {
    matrix_operand(page, page.log.operand(node, 0)?)
}

/// The kernel of a step that is about its classes.
pub fn classified<'a>(page: &mut Page<'a>, node: Node) -> Outcome<(NamedMatrix<'a>, &'a Classes)> {
    Ok((kernel_of(page, node)?, page.log.classes_of(page.log.operand(node, 0)?)?))
}

/// The kernel of a step, with its invariant distributions.
pub fn in_the_long_run<'a>(
    page: &mut Page<'a>,
    node: Node,
) -> Outcome<(NamedMatrix<'a>, &'a LongRun)> {
    Ok((kernel_of(page, node)?, page.log.long_run_of(page.log.operand(node, 0)?)?))
}

pub fn named_value<'a, T>(names: &Names<'a>, node: Node, value: impl Into<Arc<T>>) -> Named<'a, T> {
    let (name, value) = (names.of(node), value.into());
    let (node, is_rates) = (names.log.subject(node), names.log.is_rates(node));
    Named { name, value, node, is_rates, notation: names.notation }
}

/// A matrix under whatever name it has now.
pub fn named_matrix<'a>(names: &Names<'a>, node: Node) -> Outcome<NamedMatrix<'a>> {
    let Value::Matrix(value) = names.log.value_of(node)? else { return Err(Gap::fault()) };
    Ok(named_value(names, node, value))
}

pub fn named_vector<'a>(names: &Names<'a>, node: Node) -> Outcome<NamedVector<'a>> {
    let Value::Vector(value) = names.log.value_of(node)? else { return Err(Gap::fault()) };
    Ok(named_value(names, node, value))
}

/// Lets the step under a name go by that name, and returns it.
pub fn adopt_name(page: &mut Page, node: Node, name: Option<&str>) -> Node {
    let node = page.log.subject(node);
    let Some(name) = name else { return node };
    let body = match (page.log.op(node), page.log.operands(node)) {
        (Op::Define(defined), &[body]) if **defined == *name => page.log.subject(body),
        _ => node,
    };
    if !matches!(page.log.op(body), Op::Define(_)) {
        page.names.set_alias(body, Term::symbol(name));
    }
    body
}

/// The first name that the reader has seen declared for a step that fits.
pub fn declared(page: &Page, fits: impl Fn(Node) -> bool) -> Option<Term> {
    let names = page.seen_steps().filter(|&node| matches!(page.log.op(node), Op::Define(_)));
    names.filter(|&node| fits(page.log.definition(node))).min().map(|node| page.names.of(node))
}

/// Gives a step that is being derived a letter, if its expression is too long to index.
pub fn abbreviate(page: &mut Page, node: Node) -> Outcome {
    let expression = page.names.of(node);
    if let Some(letter) = new_alias(page, node)?.filter(|letter| *letter != expression) {
        write_for(page, letter, expression);
    }
    Ok(())
}

pub fn write_for(page: &mut Page, letter: impl Into<Sentence>, meaning: impl Into<Sentence>) {
    page.say(sentence!["Write ", letter, " for ", meaning, "."]);
}

/// Gives a vector or matrix a short name, and derives it unless the reader has seen it.
pub fn introduce(page: &mut Page, node: Node) -> Outcome {
    let (subject, expression) = (page.log.subject(node), page.names.of(node));
    let Some(letter) = new_alias(page, node)? else { return operand_lemma(page, node) };
    let has_sign = letter == expression;
    let definition =
        if has_sign { letter.clone() } else { letter.clone().equals(expression.clone()) };
    match page.log.op(subject) {
        Op::Literal(_) | Op::Sequence => present(page, node)?,
        _ if has_sign && is_settled(page, subject) => {}
        _ if is_settled(page, subject) => {
            write_for(page, letter, sentence![expression, ", found above"]);
        }
        op @ (Op::Gibbs | Op::Metropolis | Op::Barker)
            if page.focus.samplers.contains(op) && !page.detail.is_full() =>
        {
            if !has_sign {
                page.say(sentence!["Likewise for ", definition, "."]);
            } else if page.focus.samplers.iter().filter(|&seen| seen == op).count() == 1 {
                page.say("Each other update is found in the same way.");
                page.focus.samplers.push(op.clone());
            }
            page.note_seen(Topic::Node(subject), subject);
        }
        op => {
            page.focus.samplers.push(op.clone());
            if !page.lemma(definition, |page| derive_and_present(page, node))? && !has_sign {
                write_for(page, letter, expression);
            }
        }
    }
    Ok(())
}

/// Chooses a letter for a vector or matrix whose name is not already short.
fn new_alias(page: &mut Page, node: Node) -> Outcome<Option<Term>> {
    let subject = page.log.subject(node);
    let is_plain = |term: &Term| matches!(term, Term::Symbol(_));
    let is_short = match page.names.of(node) {
        Term::Power(base, _) | Term::Subscript(base, _) | Term::Star(base) => is_plain(&base),
        name => is_plain(&name),
    };
    if is_short {
        return Ok(None);
    }
    let first = page.log.operands(subject).first().map(|&first| page.names.of(first));
    let letter = match (page.log.op(subject), first) {
        (Op::Reverse, Some(kernel)) if is_plain(&kernel) => kernel.star(),
        // These have signs of their own in the book's notation.
        (Op::Identity | Op::Uniform | Op::Point | Op::Gibbs, _) => page.names.of(node),
        (Op::JumpChain, _) => page.names.letter(&["J", "M"]),
        (Op::Flow, _) => page.names.letter(&["F", "G"]),
        (Op::Fundamental, _) => page.names.letter(&["Z", "Y"]),
        (Op::Limit | Op::Lazy, _) => page.names.letter(&["L", "M"]),
        (Op::Stationary, _) => page.names.law_letter(),
        _ => match (page.log.value_of(node)?, page.log.op(node)) {
            (Value::Matrix(_), _) => page.names.letter(&["M", "N", "U", "W", "B", "C"]),
            (_, Op::AsVector | Op::Literal(_)) => page.names.letter(&["f", "g", "v"]),
            _ => page.names.letter(&["μ", "ν", "ρ", "σ"]),
        },
    };
    page.names.set_alias(subject, letter.clone());
    Ok(Some(letter))
}

/// Whether a value needs no working: it is given, or the reader has seen it found.
pub fn is_settled(page: &Page, node: Node) -> bool {
    let node = page.log.subject(node);
    let has_seen = |node| page.has_seen(&Topic::Node(page.log.subject(node)));
    match (page.log.op(node), page.log.operands(node)) {
        (Op::Literal(_) | Op::Identity | Op::Uniform | Op::Point, _) => true,
        (Op::Define(_), _) => has_seen(node) || page.focus.brief || page.log.number(node).is_ok(),
        (Op::Entry | Op::StartingAt, &[of, start, ..]) if page.log.state_of(start).is_ok() => {
            has_seen(node)
                || has_seen(of)
                || is_solved(page, of)
                || matches!(page.log.op(page.log.subject(of)), Op::Define(_))
        }
        (Op::Stationary, &[kernel]) => page.has_seen(&Topic::Stationary(page.log.subject(kernel))),
        _ => has_seen(node),
    }
}

/// Whether it is a list of entries over a common denominator, which leaves nothing to work out.
fn is_written_out(page: &Page, node: Node) -> bool {
    let node = page.log.subject(node);
    let (Op::Divide, &[top, bottom]) = (page.log.op(node), page.log.operands(node)) else {
        return false;
    };
    matches!(page.names.of(top), Term::Tuple(_) | Term::Matrix { .. })
        && page.log.number(bottom).is_ok()
}

/// Derives an operand as a lemma, unless it is settled.
pub fn operand_lemma(page: &mut Page, node: Node) -> Outcome {
    if is_settled(page, node) || is_written_out(page, node) {
        return Ok(());
    }
    match page.log.value_of(node)? {
        Value::Truth(holds) => {
            page.lemma(assertion(&page.names, node, holds), |page| derive(page, node))
        }
        // A function of the state has only its values to show.
        Value::Vector(_) if matches!(page.log.op(page.log.definition(node)), Op::Literal(_)) => {
            return derive_and_present(page, node);
        }
        Value::Vector(_) | Value::Matrix(_) | Value::Table(_) => {
            page.lemma(page.names.of(node), |page| derive_and_present(page, node))
        }
        _ => {
            let is_short = page.log.number(node).is_ok()
                && is_readable(page.detail, &printed_value(page, node));
            let name = page.names.of(node);
            let headline = if is_short { with_value(page, name, node) } else { name };
            page.lemma(headline, |page| derive(page, node))
        }
    }
    .map(drop)
}

/// The lemmas for a step that needs no argument of its own, such as a list.
pub fn operand_lemmas(page: &mut Page, node: Node) -> Outcome {
    let operands = page.log.operands(node).iter().take(page.detail.at_most(DOZEN));
    operands.into_iter().try_for_each(|&operand| leaf_lemmas(page, operand))
}

pub fn derive_and_present(page: &mut Page, node: Node) -> Outcome {
    derive(page, node)?;
    page.note_seen(Topic::Node(page.log.subject(node)), node);
    let is_large = matches!(page.log.value_of(node)?, Value::Matrix(_))
        && page.log.space().len() > page.detail.at_most(DOZEN);
    if is_large || ends_with_value(page.log, node) { Ok(()) } else { present(page, node) }
}

/// Whether the derivation of a vector closes by stating it.
pub fn ends_with_value(log: LogView, node: Node) -> bool {
    let op = log.op(log.subject(node));
    matches!(op, Op::Stationary | Op::HittingProbability | Op::HittingTime)
}

/// Derives whatever the formula of a number rests on.
pub fn leaf_lemmas(page: &mut Page, node: Node) -> Outcome {
    leaves_of(page, node).into_iter().try_for_each(|leaf| operand_lemma(page, leaf))
}
