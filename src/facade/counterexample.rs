//! Where a claim fails, as data.

use super::{Checked, on_worker};
use crate::chain::State;
use crate::explain::Detail;
use crate::proof::{self, Fact, Log, Node, Verdict};
use crate::render;
use crate::report::ItemKind;

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Counterexample {
    /// Places among [`Checked::states`]: the state whose inflow is wrong, the pair whose flows
    /// differ, or the class that is closed or periodic. Other claims have none, nor have those
    /// with parameters or on a countable space.
    pub states: Vec<usize>,
    /// The arithmetic that shows it.
    pub working: String,
}

impl Checked {
    /// For the claim at this place among [`Checked::claims`], if it is refuted.
    pub fn counterexample(&self, place: usize) -> Option<Counterexample> {
        let mut claims = self.report.items.iter().filter_map(|item| match &item.kind {
            ItemKind::Claim(claim) => Some(claim),
            _ => None,
        });
        let claim = claims.nth(place).filter(|claim| claim.decision.verdict == Verdict::Refuted)?;
        Some(on_worker(|| {
            let mut explainer = render::explainer(&self.report, Detail::Normal);
            let steps = explainer.counterexample(claim.node, &claim.decision);
            let states = states(&self.report.log, claim.node).unwrap_or_default();
            Counterexample {
                states: states.into_iter().map(|state| state as usize).collect(),
                working: render::steps_text(&steps).trim_end().to_owned(),
            }
        }))
    }
}

fn states(log: &Log, claim: Node) -> Option<Vec<State>> {
    use proof::Counterexample::*;
    let (Ok(Fact::False(found)), arguments) = (log.fact(claim), &log.step(claim).arguments) else {
        return None;
    };
    match *found {
        Inflow(state) | Column(state) => Some(vec![state]),
        Pair { from, to, .. } => Some(vec![from, to]),
        Operand(place) => states(log, arguments[place]),
        ClosedClass(place) | Periodic(place) => match log.fact(arguments[0]).ok()? {
            Fact::Classes(classes) => Some(classes.classes[place].states.clone()),
            Fact::LongRun(long_run) => Some(long_run.classes.classes[place].states.clone()),
            _ => None,
        },
        _ => None,
    }
}
