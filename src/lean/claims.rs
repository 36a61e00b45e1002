//! Finds the parts of a claim that become theorems, and how each came out.

use super::Reason;
use crate::chain::State;
use crate::proof::parameters::Point;
use crate::proof::{Counterexample, Fact, Log, Node, Op, Verdict};
use crate::report::Claim;
use rustc_hash::FxHashSet;

/// One claim of invariance or detailed balance.
pub struct Part {
    pub node: Node,
    pub balance: bool,
    pub kernel: Node,
    pub distribution: Node,
    /// `None` if it is proved.
    pub failure: Option<Failure>,
}

/// The state or the pair at which a claim fails, and the values of the parameters there.
pub struct Failure {
    pub states: Vec<State>,
    pub point: Point,
}

/// The parts of a claim, and why they do not settle all of it, if they do not.
pub fn parts(log: &Log, claim: &Claim) -> (Vec<Part>, Option<Reason>) {
    let verdict = claim.decision.verdict;
    if verdict == Verdict::Undecided {
        return (Vec::new(), Some(Reason::Undecided));
    }
    // `not` is opened only without parameters: false for all values is more than not true for all.
    let (mut node, mut negated) = (claim.node, false);
    while log.step(node).op == Op::Not && !log.is_symbolic(node) {
        (node, negated) = (log.step(node).arguments[0], !negated);
    }
    let holds = (verdict == Verdict::Proved) != negated;
    let conjuncts = conjuncts(log, node);
    let pinned = log.counterexample(claim.node);
    let at_point = pinned.map(|pinned| log.in_case(&pinned.case));
    let mut point = log.admissible_point().clone();
    point.splice(..0, pinned.into_iter().flat_map(|pinned| pinned.point.clone()));

    let part = |&node: &Node| {
        let (step, found) = (log.step(node), at_point.as_ref().unwrap_or(log).fact(node));
        let (Op::Invariant | Op::DetailedBalance, &[kernel, distribution]) =
            (&step.op, &step.arguments[..])
        else {
            return None;
        };
        let failure = |states| Some(Failure { states, point: point.clone() });
        let failure = match found {
            _ if holds || log.verdict(node) == Verdict::Proved => None,
            Ok(&Fact::False(Counterexample::Inflow(state))) => failure(vec![state]),
            Ok(&Fact::False(Counterexample::Pair { from, to, .. })) => failure(vec![from, to]),
            _ => return None,
        };
        let (kernel, distribution) = (named(log, kernel), named(log, distribution));
        Some(Part { node, balance: step.op == Op::DetailedBalance, kernel, distribution, failure })
    };
    let parts: Vec<_> = conjuncts.iter().filter_map(part).collect();
    let settled = match holds {
        true => parts.len() == conjuncts.len() && !parts.is_empty(),
        false => parts.iter().any(|part| part.failure.is_some()),
    };
    let reason = if log.space().is_empty() { Reason::NotFinite } else { Reason::OtherClaim };
    (parts, (!settled).then_some(reason))
}

/// The operands of `and` and `all`, however they nest, each once.
fn conjuncts(log: &Log, claim: Node) -> Vec<Node> {
    let (mut found, mut seen, mut pending) = (Vec::new(), FxHashSet::default(), vec![claim]);
    while let Some(node) = pending.pop() {
        match log.step(node) {
            _ if !seen.insert(node) => {}
            step if matches!(step.op, Op::And | Op::Define(_)) => {
                pending.extend(step.arguments.iter().rev());
            }
            _ => found.push(node),
        }
    }
    found
}

/// The step that names a value or first makes it, behind those that only establish things about it.
fn named(log: &Log, mut node: Node) -> Node {
    while log.step(node).op.is_transparent() {
        node = log.step(node).arguments[0];
    }
    node
}
