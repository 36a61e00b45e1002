//! The items of a file: claims, values and declarations, each under its headline.

use super::book::decimals::is_legible;
use super::kernels::declaration::declaration_headline;
use super::parameters::cases::{claim_by_cases, item_by_cases};
use super::parameters::declare_or_present;
use super::parameters::powers::present_eventually;
use super::prelude::*;
use super::results::{headline, rounded, titled, transient_block};
use super::working::statement::claim_headline;
use crate::derivation::{Derivation, Step};
use crate::solve::Decision;

pub fn claim(page: &mut Page, node: Node, written: &Term, decision: &Decision) -> Derivation {
    let headline = claim_headline(&page.names, node, written, decision);
    Derivation { headline, steps: reasons(page, node, decision, false) }
}

/// Why a claim has its verdict.
pub fn reasons(page: &mut Page, node: Node, decision: &Decision, brief: bool) -> Vec<Step> {
    claim_by_cases(page, node, decision, brief).unwrap_or_else(|| argument(page, node, brief))
}

pub fn show(page: &mut Page, node: Node, name: Option<&str>, written: &Term) -> Derivation {
    let title = titled(name, written);
    let in_case = |inner: &mut Page| show(inner, node, name, written);
    if let Some(derivation) = item_by_cases(page, node, title.clone(), in_case) {
        return derivation;
    }
    if page.log.fact(node).is_err() {
        let steps = page.item(|page| page.attempt(|page| derive(page, node)).map(drop));
        return Derivation { headline: title.into(), steps };
    }
    let headline = headline(page, node, name, written, FEW + 1);
    let steps = page.item(|page| {
        let body = adopt_name(page, node, name);
        if let Some(letter) = page.focus.letter.take() {
            page.names.set_alias(body, letter);
        }
        page.or_leave_out(|page| derive(page, body))?;
        page.note_seen(Topic::Node(page.log.subject(node)), node);
        if ends_with_value(page.log, body) {
            page.retract_value();
        }
        let is_stated = fits_inline(page, node) || page.log.value_of(node)?.is_bounded();
        if is_stated || page.attempt(|page| present_eventually(page, body))? {
            return Ok(());
        }
        let block = transient_block(page, node).filter(|_| name.is_none());
        let value = block.unwrap_or_else(|| printed_value(page, node));
        let is_small = page.log.space().len() <= DOZEN && is_legible(&page.names, &value);
        if let (Term::Matrix { rows, .. }, true) = (&value, is_small) {
            // The headline has the matrix itself.
            let is_long = |x: &Term| matches!(x, Term::Number(n) if decimal_beside(n).is_some());
            let is_wanted = page.names.in_decimals || rows.iter().flatten().any(is_long);
            if let Some(rough) = rounded(&value).filter(|_| is_wanted) {
                page.say("The result in rounded decimals is");
                page.display(rough);
            }
            return Ok(());
        }
        // The headline has each entry as a decimal, so a table would add nothing.
        if is_small && page.names.in_decimals && matches!(value, Term::Tuple(_)) {
            return Ok(());
        }
        present_as(page, body, true)
    });
    Derivation { headline, steps }
}

pub fn declaration(page: &mut Page, node: Node, written: Option<&Term>) -> Derivation {
    let in_case = |inner: &mut Page| declaration(inner, node, written);
    if let Some(derivation) = item_by_cases(page, node, page.names.of(node), in_case) {
        return derivation;
    }
    let headline = declaration_headline(page, node, written);
    Derivation { headline, steps: page.item(|page| declare_or_present(page, node, written)) }
}

/// The steps of one item that derives a value. If `brief`, its operands are only named.
pub fn argument(page: &mut Page, node: Node, brief: bool) -> Vec<Step> {
    page.focus.brief = brief;
    page.item(|page| derive(page, node))
}
