//! Hitting probabilities and mean hitting times, as steps of the log.

use super::first_step::read_off;
use super::passage::{Found, Passage, derive_passage, evident_start};
use crate::explain::prelude::*;

/// What is asked about reaching a set of states.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Hit {
    Probability,
    Time,
}

impl Hit {
    fn of(op: &Op) -> Option<Self> {
        match op {
            Op::HittingProbability => Some(Self::Probability),
            Op::HittingTime => Some(Self::Time),
            _ => None,
        }
    }

    pub fn op(self) -> Op {
        if self == Self::Time { Op::HittingTime } else { Op::HittingProbability }
    }

    pub fn letter(self, names: &Names) -> Term {
        if self == Self::Time { names.mean_time_letter() } else { names.chance_letter() }
    }
}

/// `hitting_probability` or `hitting_time`: the whole vector, or what a given start needs.
pub fn hitting(page: &mut Page, node: Node, start: Option<State>) -> Outcome {
    let (kernel, target) =
        (kernel_of(page, node)?, page.log.target_of(page.log.operand(node, 1)?)?);
    let hit = Hit::of(page.log.op(node)).or_fault()?;
    let letter = page.names.alias(node).unwrap_or_else(|| hit.letter(&page.names));
    let found = Found { letter, values: page.log.value_of(node)? };
    let passage = Passage { hit, goal: &target, barred: &[] };
    if let Some(start) = start
        && let Some(reason) = evident_start(page, &kernel, passage, &found, start)?
    {
        return page.close_with(reason);
    }
    let is_stated = derive_passage(page, &kernel, passage, &found, start)?;
    page.note_seen(Topic::Node(node), node);
    match start {
        Some(_) if is_stated => {}
        Some(start) => read_off(page, &found.letter, &found.values, start)?,
        None => {
            present_vector(page, Some(found.letter.clone()), &found.values, false);
            page.names.set_alias(node, found.letter);
        }
    }
    Ok(())
}

/// Whether the equations behind a vector of hitting times or chances have been solved.
pub fn is_solved(page: &Page, node: Node) -> bool {
    let node = page.log.subject(node);
    let (Some(hit), Ok([kernel, target])) = (Hit::of(page.log.op(node)), page.log.arguments(node))
    else {
        return false;
    };
    page.log
        .target_of(target)
        .is_ok_and(|target| page.has_seen(&Topic::Hitting(hit, page.log.subject(kernel), target)))
}

/// Derives the chances or mean times of reaching a set, unless the reader has seen them.
pub fn hitting_values(
    page: &mut Page,
    hit: Hit,
    kernel: &NamedMatrix,
    target: &[State],
    values: &Value,
    letter: &Term,
    wanted: Option<State>,
) -> Outcome {
    let found = Found { letter: letter.clone(), values: values.clone() };
    derive_passage(page, kernel, Passage { hit, goal: target, barred: &[] }, &found, wanted)
        .map(drop)
}
