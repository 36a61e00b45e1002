//! Declarations that are not proved: those that are printed as data, and those that are hidden.

use super::book::Hidden;
use super::kernels::declaration::is_formula;
use super::prelude::*;
use super::working::statement::chain_in_words;
use crate::derivation::{Derivation, Step};

/// A declaration, as its file gives it.
#[derive(Clone, Copy, Debug)]
pub struct Declared<'d> {
    pub name: &'d str,
    /// Its [`Op::Define`] step. A function has none.
    pub node: Option<Node>,
    pub written: Option<&'d Term>,
    /// A kernel's rules, if any has a variable.
    pub rules: &'d [Sentence],
}

pub fn given(page: &mut Page, declared: Declared) -> Option<Derivation> {
    let stated = |headline: Sentence| Some(Derivation { headline, steps: Vec::new() });
    let Some(node) = declared.node else { return stated(declared.written?.into()) };
    page.note_seen(Topic::Node(node), node);
    let (name, log) = (Term::symbol(declared.name), page.log);
    if let Some(chain) = chain_in_words(&page.names, node) {
        return stated(chain);
    }
    let body = log.definition(node);
    let has_weights = *log.op(body) == Op::Normalize;
    if !declared.rules.is_empty() {
        let headline = sentence![name, " is the transition matrix with the following moves"];
        let mut steps: Vec<_> = declared.rules.iter().cloned().map(Step::Say).collect();
        let scaled = "Each move is made with probability proportional to its weight.";
        steps.extend(has_weights.then(|| Step::Say(scaled.into())));
        return Some(Derivation { headline, steps });
    }
    let is_array = matches!(log.value_of(node), Ok(Value::Vector(_) | Value::Matrix(_)));
    if let Some(written) = declared.written.filter(|it| is_formula(it) || !is_array || has_weights)
    {
        return stated(written.into());
    }
    if log.space().len() <= DOZEN {
        return stated(name.equals(printed_value(page, node)).into());
    }
    let steps = page.item(|page| present(page, node));
    Some(Derivation { headline: sentence![name, " has these entries"], steps })
}

/// A hidden kernel or distribution may be the answer to a question, so its entries are not given.
pub fn hidden(page: &mut Page, declared: Declared) -> Option<Hidden> {
    let written = || Some(Hidden::Explained(declared.written?.into()));
    let Some(node) = declared.node else { return written() };
    page.note_seen(Topic::Node(node), node);
    let is = |what: &str| Some(Hidden::Explained(sentence![Term::symbol(declared.name), what]));
    if let Some(chain) = chain_in_words(&page.names, node) {
        return Some(Hidden::Explained(chain));
    }
    match (page.log.fact(node), page.log.number(node)) {
        (_, Ok(number)) if number != Scalar::parameter(declared.name) => {
            let typed = match declared.written {
                Some(Term::Related(_, rest)) if let [(_, typed @ Term::Decimal(_))] = &rest[..] => {
                    typed.clone()
                }
                _ => (&number).into(),
            };
            Some(Hidden::Value(number, if typed.is_loose() { typed.group() } else { typed }))
        }
        (Ok(fact), _) if fact.is_kernel() => is(" is the transition matrix"),
        (Ok(fact), _) if fact.is_distribution() => is(" is the given distribution"),
        _ => written(),
    }
}
