//! Arguments for every size: the two ends, the general state, and then the sizes that are too small.

mod balance;
mod birth_death;
mod declarations;
mod equalities;
mod hitting;
mod one_size;

use super::parameters::ask_core;
use super::prelude::*;
use crate::chain::sizes::{AllSizes, Entry, Large, Layout, Row, Segment, Site, Values};
use crate::derivation::sizes::{middle, site};
use crate::number::Signs;
use crate::proof::sizes::{for_large, size_range};
use crate::proof::{Checker, Fault};

/// Whether a step makes a kernel or vector of every size, or is about one.
pub fn is_sized(log: LogView, node: Node) -> bool {
    segment_of(log, node).is_some()
}

fn segment_of<'a>(log: LogView<'a>, node: Node) -> Option<&'a Segment> {
    let operands =
        log.operands(node).iter().filter(|_| !matches!(log.op(node), Op::If | Op::Sequence));
    operands.chain([&node]).find_map(|&node| Some(value(log, node).ok()?.segment()))
}

fn value<'a>(log: LogView<'a>, node: Node) -> Outcome<&'a AllSizes> {
    log.fact(node)?.all_sizes().ok_or(Gap::Unsuited)
}

fn values<'a>(log: LogView<'a>, node: Node) -> Outcome<&'a Values> {
    value(log, node)?.values().ok_or(Gap::Unsuited)
}

fn rows<'a>(log: LogView<'a>, node: Node) -> Outcome<&'a Large<Row>> {
    value(log, node)?.rows().and_then(|rows| rows.large.as_ref()).ok_or(Gap::Unsuited)
}

fn entries(values: &Values) -> Outcome<&Large<Entry>> {
    values.entries.large.as_ref().ok_or(Gap::Unsuited)
}

/// Asks the core for a part of the general argument, which a few small sizes may not have had.
fn ask<T>(log: LogView, work: impl FnOnce(&mut Checker) -> Result<T, Fault>) -> Outcome<T> {
    ask_core(log, |cx| Ok(work(cx)))?.map_err(|_| Gap::Unsuited)
}

fn ask_large<T>(
    log: LogView,
    layout: &Layout,
    work: impl FnOnce(&mut Checker) -> Result<T, Fault>,
) -> Outcome<T> {
    ask(log, |cx| for_large(cx, layout, work))
}

/// The argument for a step that [`is_sized`].
pub fn for_every_size(page: &mut Page, node: Node) -> Outcome {
    let segment = segment_of(page.log, node).or_fault()?;
    let (low, high) = size_range(page.log.domain(), &segment.size);
    let is_written = match high == Some(low) {
        true => page.attempt(|page| one_size::finite_chain(page, node, segment, low))?,
        false => page.attempt(|page| general(page, node))?,
    };
    match high {
        _ if is_written => {}
        Some(high) => small_sizes(page, segment, high + 1),
        None => page.leave_out(),
    }
    Ok(())
}

fn general(page: &mut Page, node: Node) -> Outcome {
    match page.log.op(node) {
        Op::Literal(_) | Op::Normalize if value(page.log, node)?.rows().is_some() => {
            declarations::row_sums(page, node)
        }
        Op::Literal(_) | Op::Normalize => declarations::total_mass(page, node),
        Op::Invariant | Op::DetailedBalance => balance::claim(page, node),
        Op::Irreducible => birth_death::irreducibility(page, node),
        Op::Period | Op::Aperiodic | Op::Ergodic | Op::Converges => birth_death::period(page, node),
        Op::Stationary => birth_death::stationary(page, node),
        Op::ReturnTime => birth_death::return_time(page, node),
        Op::HittingProbability | Op::HittingTime => hitting::formula(page, node),
        Op::Entry | Op::StartingAt => entry(page, node),
        Op::Compare(signs) => {
            balance::comparison(page, node, page.log.truth(node)? == (*signs == Signs::Zero))
        }
        _ => Err(Gap::Unsuited),
    }
}

fn entry(page: &mut Page, node: Node) -> Outcome {
    let whole = page.log.subject(page.log.operand(node, 0)?);
    if matches!(page.log.op(whole), Op::Define(_)) {
        page.say(sentence!["By the formula for ", page.names.of(whole), ":"]);
    } else if !page.has_seen(&Topic::Node(whole)) {
        derive(page, whole)?;
    }
    page.display(with_value(page, page.names.of(node), node));
    Ok(())
}

/// The name of an operand, or else a letter that is given to it here.
fn named(page: &mut Page, node: Node, letters: &[&str]) -> Term {
    let name = page.names.of(node);
    if matches!(name, Term::Symbol(_)) {
        return name;
    }
    let letter = page.names.letter(letters);
    let (state, meaning) = match (page.log.op(page.log.subject(node)), value(page.log, node)) {
        (Op::Literal(_), Ok(own)) => {
            (Some(site(own.segment(), Site::MIDDLE)), Term::from_all_sizes(own))
        }
        _ => (None, name),
    };
    let head = state.map_or(letter.clone(), |state| letter.clone().call([state]));
    page.say(sentence!["Write ", head.equals(meaning), "."]);
    letter
}

/// Opens the general argument, if some sizes are too small for it.
fn suppose_large(page: &mut Page, layout: &Layout) -> Outcome {
    let (low, high) = size_range(page.log.domain(), &layout.segment.size);
    if high.is_some_and(|high| high < layout.least) {
        return Err(Gap::Unsuited);
    } else if low < layout.least {
        let bound = site(&layout.segment, Site::End(0))
            .related(Relation::GreaterOrEqual, layout.least.into());
        page.say(sentence!["Let ", bound, "."]);
    }
    Ok(())
}

/// Accounts for the sizes below `least`.
fn small_sizes(page: &mut Page, segment: &Segment, least: i64) {
    let (low, size) = (size_range(page.log.domain(), &segment.size).0, site(segment, Site::End(0)));
    let at_most = Relation::LessOrEqual;
    match least - low {
        ..=0 => {}
        1 => page.say(sentence![
            "The size ",
            size.equals(low.into()),
            " is checked as a finite chain."
        ]),
        _ => {
            let sizes = Term::from(low).related(at_most, size).related(at_most, (least - 1).into());
            page.say(sentence!["Each size ", sizes, " is checked as a finite chain."]);
        }
    }
}

/// `3`, `N − 1` or `1 ≤ k ≤ N − 1`
fn place(layout: &Layout, own: Site) -> Term {
    if own.is_near() { middle(layout) } else { site(&layout.segment, own) }
}

/// `K(k, k + 1)` or `pi(N)`
fn at<const N: usize>(name: &Term, segment: &Segment, sites: [Site; N]) -> Term {
    name.clone().call(sites.map(|own| site(segment, own)))
}

/// Writes the middle's item and those nearest the two ends, and counts the rest.
fn ends_and_middle<T>(
    page: &mut Page,
    items: &[T],
    noun: &str,
    is_near: impl Fn(&T) -> bool,
    mut write: impl FnMut(&mut Page, &T) -> Outcome,
) -> Outcome {
    let each_end = page.detail.all_or(items.len(), DOZEN, FEW);
    let mut left = 0;
    for (place, item) in items.iter().enumerate() {
        match is_near(item) || place < each_end || items.len() - place <= each_end {
            true => write(page, item)?,
            false => left += 1,
        }
    }
    page.others(left, noun, "checked");
    Ok(())
}
