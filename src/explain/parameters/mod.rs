//! Arguments about parameters: cases, counterexamples at a point, signs and inductions.
//!
//! Within one case or at one point the log is an ordinary one, which gets a page of its own.

pub mod cases;
pub mod choices;
pub mod closed_form;
pub mod combination;
pub mod eigenvalues;
pub mod modes;
pub mod powers;
pub mod signs;
pub mod spectral;
pub mod surd;
pub mod transition;

pub use eigenvalues::polynomial;

use super::countable::is_countable;
use super::kernels::declaration::declare;
use super::prelude::*;
use super::sizes::is_sized;
use crate::chain::{Matrix, MatrixBuilder};
use crate::number::Signs;
use crate::number::symbolic::Variable;
use crate::proof::parameters::Condition;
use crate::proof::{Checker, Fault};
use crate::solve::Solver;
use crate::solve::parameters::shortened;
use choices::{balance_by_choices, balances_by_choices};
use powers::{
    closed_form, compared_power, entry_of_power, equation_by_induction, is_symbolic_power,
};
use signs::{inequality, needs_sign};

/// Millions of work units for finding again what a proof has shown, in order to write it out.
const WORK: u64 = 500;

pub fn budget() -> Budget {
    allowance(WORK)
}

/// Writes a step that needs an argument of its own because of parameters; `None` for any other.
pub fn derive_with_parameters(page: &mut Page, node: Node) -> Option<Outcome> {
    if !page.log.is_symbolic(node) || is_countable(page.log, node) || is_sized(page.log, node) {
        return None;
    }
    let written = match page.log.op(node) {
        _ if is_symbolic_power(page.log, node) => closed_form(page, node),
        Op::Entry => match page.attempt(|page| entry_of_power(page, node)) {
            Ok(false) => return None,
            written => written.map(drop),
        },
        Op::Compare(_) if let Some(power) = compared_power(page.log, node) => {
            equation_by_induction(page, power)
        }
        Op::Compare(signs) if needs_sign(page.log, node) => inequality(page, node, *signs),
        Op::DetailedBalance | Op::Invariant if balances_by_choices(page.log, node) => {
            balance_by_choices(page, node)
        }
        _ => return None,
    };
    page.note_seen(Topic::Node(node), node);
    Some(written)
}

/// An equation compares formulas as they are written. The core also knows the region, and what
/// choices and powers mean, so here an equation may fail that is no mistake.
pub fn excuse(log: LogView, node: Node, written: Outcome) -> Outcome {
    let is_equation = |known: &Condition| known.signs == Signs::Zero;
    let excused = || {
        log.domain().conditions().iter().any(is_equation)
            || involves_more_than_parameters(log, node)
    };
    match written {
        Err(Gap::Unconfirmed(_)) if log.is_symbolic(node) && excused() => Err(Gap::Parameters),
        written => written,
    }
}

/// A declaration's working; or only its value, where choices keep that from being written.
pub fn declare_or_present(page: &mut Page, node: Node, written: Option<&Term>) -> Outcome {
    if !page.log.is_symbolic(node) {
        return declare(page, node, written);
    }
    let declared = page.or_leave_out(|page| {
        let declared = declare(page, node, written);
        excuse(page.log, node, declared)
    })?;
    page.note_seen(Topic::Node(node), node);
    if declared || fits_inline(page, node) { Ok(()) } else { present(page, node) }
}

fn involves_more_than_parameters(log: LogView, node: Node) -> bool {
    let steps = (0..=node.0).map(Node).filter(|&step| log.is_symbolic(step));
    let values = steps.filter_map(|step| log.value_of(step).ok());
    values.flat_map(|value| value.variables()).any(|variable| !variable.is_parameter())
}

/// The kernel without any formula on its diagonal that is not proved positive.
pub fn sure_moves(log: LogView, named: &NamedMatrix) -> Outcome<Matrix> {
    let kernel = match named.is_numeric() {
        true => return Ok(Matrix::clone(&named.value)),
        false => &named.value,
    };
    ask_core(log, |cx| {
        let mut builder = MatrixBuilder::default();
        for from in kernel.states() {
            for (to, entry) in kernel.row(from) {
                if to != from || cx.decide(entry, Signs::Zero)? == Some(false) {
                    builder.push(to, entry.clone());
                }
            }
            builder.end_row();
        }
        Ok(builder.finish())
    })
}

/// The conditions of a case, without those that follow from the others.
fn case_name(log: LogView, conditions: &[Condition]) -> Term {
    alternatives(&[shortened(log.domain(), conditions, &budget())])
}

/// Asks the core a side question on this log's region.
pub fn ask_core<T>(log: LogView, ask: impl FnOnce(&mut Checker) -> Result<T, Fault>) -> Outcome<T> {
    let (mut solver, budget) = (Solver, budget());
    let checker = Checker::new(log.space(), &mut solver, &budget);
    Ok(ask(&mut checker.within(log.domain()))?)
}

/// Whether a value is proved to have one of these signs, whatever the parameters.
pub fn is_surely(log: LogView, value: &Scalar, signs: Signs) -> Outcome<bool> {
    match value.sign() {
        Some(sign) => Ok(signs.contains(sign)),
        None => Ok(ask_core(log, |cx| cx.decide(value, signs))? == Some(true)),
    }
}

/// Letters for the constants of a general solution, all of one alphabet.
pub fn constant_letters(names: &Names, count: usize) -> Vec<Term> {
    let free = |letter: char| {
        Some(names.letter(&[&letter.to_string()])).filter(|it| *it == Term::symbol(letter))
    };
    let spelt = |alphabet: &str| alphabet.chars().take(count).map(free).collect::<Option<Vec<_>>>();
    let letters = ["ABCDEF", "αβγδεζ"].into_iter().filter_map(spelt).find(|all| all.len() == count);
    let numbered = |number: usize| names.letter(&["C", "c"]).subscript((number as i64).into());
    letters.unwrap_or_else(|| (1..=count).map(numbered).collect())
}

fn condition(condition: &Condition) -> Term {
    Term::condition(&condition.value(), condition.signs)
}

/// `a = 0 and b > 0, or a = 1`
fn alternatives(lists: &[Vec<Condition>]) -> Term {
    let joined = |word, terms: Vec<Term>| match <[Term; 1]>::try_from(terms) {
        Ok([only]) => only,
        Err(terms) => Term::Spaced(itertools::intersperse(terms, Term::word(word)).collect()),
    };
    let list = |list: &Vec<Condition>| match joined("and", list.iter().map(condition).collect()) {
        all if list.len() > 1 && lists.len() > 1 => all.group(),
        all => all,
    };
    joined("or", lists.iter().map(list).collect())
}

/// `a = 0 and b = 1/2`
fn values(point: &[(Variable, Scalar)]) -> Sentence {
    Sentence::list(
        point
            .iter()
            .map(|(name, value)| Term::from(Scalar::from(name.clone())).equals(value.into())),
    )
}
