//! Declarations that are not proved: those that are printed as data, and those that are hidden.

use super::book::Hidden;
use super::kernels::declaration::is_formula;
use super::long_run::fundamental::convention;
use super::prelude::*;
use super::working::statement::{chain_in_words, matrix_noun};
use crate::derivation::{Derivation, Instruction, Step};
use rustc_hash::FxHashSet;

/// A declaration, as its file gives it.
#[derive(Clone, Copy, Debug)]
pub struct Declared<'d> {
    pub name: &'d str,
    /// Its [`Op::Define`] step. A function has none.
    pub node: Option<Node>,
    pub written: Option<&'d Term>,
    /// A kernel's rules, if any has a variable.
    pub rules: &'d [Sentence],
    /// Its lines, if it is a program.
    pub program: &'d [Instruction],
}

impl Declared<'_> {
    /// Its rules or its program.
    pub(super) fn moves(&self) -> Vec<Step> {
        let program = (!self.program.is_empty()).then(|| Step::Algorithm(self.program.to_vec()));
        self.rules.iter().cloned().map(Step::Say).chain(program).collect()
    }

    /// A function, or a family of kernels. Neither has a step.
    pub(super) fn unlogged(&self) -> Option<Derivation> {
        let (written, steps) = (self.written?, self.moves());
        let headline = if steps.is_empty() { written.into() } else { self.defined(written, false) };
        Some(Derivation { headline, steps })
    }

    fn defined(&self, name: &Term, is_rates: bool) -> Sentence {
        let how = if self.program.is_empty() {
            " with the following moves"
        } else {
            " of the following algorithm"
        };
        sentence![name, " is the ", matrix_noun(is_rates), how]
    }
}

pub fn given(page: &mut Page, declared: Declared) -> Option<Derivation> {
    let stated = |headline: Sentence| Some(Derivation { headline, steps: Vec::new() });
    let Some(node) = declared.node else { return declared.unlogged() };
    page.note_seen(Topic::Node(node), node);
    let (name, log) = (Term::symbol(declared.name), page.log);
    if let Some(chain) = chain_in_words(&page.names, node) {
        return stated(chain);
    }
    let body = log.definition(node);
    let has_weights = *log.op(body) == Op::Normalize;
    let mut steps = declared.moves();
    if !steps.is_empty() {
        let headline = declared.defined(&name, log.is_rates(node));
        let scaled = "Each move is made with probability proportional to its weight.";
        steps.extend(has_weights.then(|| Step::Say(scaled.into())));
        return Some(Derivation { headline, steps });
    }
    let is_array = matches!(log.value_of(node), Ok(Value::Vector(_) | Value::Matrix(_)));
    if let Some(written) = declared.written.filter(|it| is_formula(it) || !is_array || has_weights)
    {
        let is_plain = matches!(log.op(body), Op::Uniform | Op::Point | Op::Identity);
        if is_array && !is_plain && log.space().len() <= DOZEN {
            page.unprinted.push(node);
        }
        let mut steps = Vec::new();
        if let (Op::Fundamental, &[kernel, ..]) = (log.op(body), log.operands(body)) {
            let (kernel, law) = (page.names.of(kernel), "the stationary distribution");
            let meaning = convention(&page.names, &name, &kernel, law);
            steps.push(Step::Say(sentence!["That is, ", meaning, "."]));
        }
        return Some(Derivation { headline: written.into(), steps });
    }
    if log.space().len() <= DOZEN {
        return stated(name.equals(printed_value(page, node)).into());
    }
    let steps = page.item(|page| present(page, node));
    Some(Derivation { headline: sentence![name, " has these entries"], steps })
}

/// The entries of the data that the working of these steps is the first to use.
pub fn first_used(page: &mut Page, steps: &[Node]) -> Vec<Step> {
    if page.unprinted.is_empty() {
        return Vec::new();
    }
    let (mut open, mut reached) = (steps.to_vec(), FxHashSet::default());
    while let Some(node) = open.pop() {
        if reached.insert(node) && !matches!(page.log.op(node), Op::Define(_)) {
            open.extend(page.log.operands(node));
        }
    }
    let used: Vec<_> = page.unprinted.extract_if(.., |node| reached.contains(node)).collect();
    page.item(|page| used.iter().try_for_each(|&node| present(page, node)))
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
        (Ok(fact), _) if fact.is_rates() => is(" is the rate matrix"),
        (Ok(fact), _) if fact.is_distribution() => is(" is the given distribution"),
        _ => written(),
    }
}
