//! Asks the second checker, `chaincheck-audit`, about certificates that `verify` has accepted.

use crate::certificate::Goal;
use crate::chain::Value;
use crate::limits::Budget;
use crate::proof::Fault::{Limit, Undecided};
use crate::proof::parameters::Point;
use crate::proof::{Log, Node, Op, Verdict};
use crate::solve::Solver;
use crate::tests::hostile::specs::Spec;
use chaincheck_audit::{Fault, Report};
use itertools::Itertools;
use serde_json::Value as Json;
use std::collections::BTreeMap;

/// Enough for classroom chains. A mutant that asks for more is not covered.
const WORK: u64 = 3_000_000;

pub fn run(certificate: &Json, work: u64) -> Result<Report, Fault> {
    chaincheck_audit::audit(certificate.to_string().as_bytes(), work)
}

pub fn establishes_all(certificate: &Json) -> bool {
    run(certificate, WORK).is_ok_and(|report| report.uncovered.is_empty())
}

/// The number of statements that the audit establishes, or the fault that it finds.
///
/// The audit takes no parameters, so it is given each verdict at a point that they may take.
pub fn goals(certificate: &Json, log: &Log, goals: &[Goal], name: &str) -> Result<usize, String> {
    let established = |json: &[u8]| match chaincheck_audit::audit(json, WORK) {
        Ok(report) => Ok(report.lines.iter().filter(|line| line.starts_with('✓')).count()),
        Err(Fault::Uncovered(_)) => Ok(0),
        Err(Fault::Wrong(why)) => Err(format!("{name}: the audit rejects {why}")),
    };
    if log.domain().parameters().is_empty() {
        return established(certificate.to_string().as_bytes());
    }
    let decided = goals.iter().filter(|goal| goal.verdict != Some(Verdict::Undecided));
    let pinned = decided.filter(|_| !certificate["states"].is_null()).filter_map(|goal| {
        let own = log.counterexample(goal.node).map_or(&[][..], |found| &found.point[..]);
        let point = own.iter().chain(log.admissible_point()).unique_by(|(x, _)| x.clone());
        at_point(log, goal, &point.cloned().collect(), name)
    });
    pinned.map(|spec| established(&spec.certificate())).sum()
}

/// One goal, with the steps that it needs proved afresh for these values of the parameters.
/// Each step must come to the value that its formulas have there.
fn at_point(general: &Log, goal: &Goal, point: &Point, name: &str) -> Option<Spec> {
    let budget = &Budget::default();
    let pin = |value: &Value| value.map_formulas(&mut |x| Ok(x.substitute(point, budget)?)).ok();
    let mut needed = BTreeMap::from([(goal.node, None)]);
    for node in (0..=goal.node.0).rev().map(Node) {
        if needed.contains_key(&node) {
            needed.extend(general.step(node).arguments.iter().map(|&argument| (argument, None)));
        }
    }
    let mut log = Log::default();
    log.declare(general.space().clone());
    for node in needed.keys().copied().collect_vec() {
        let step = general.step(node);
        let op = match &step.op {
            Op::Literal(Value::Countable(_)) => return None,
            Op::Literal(value) => pin(value).map(Op::Literal),
            op => Some(op.clone()),
        };
        let arguments = step.arguments.iter().map(|node| needed[node].unwrap()).collect();
        let pushed = op.map(|op| log.push(op, arguments, step.bits, &mut Solver, budget));
        let pinned = match (pushed, general.fact(node)) {
            (Some(Ok(pinned)), Ok(fact)) => {
                let (stated, found) = (pin(&fact.value())?, log.fact(pinned).unwrap().value());
                let is_rational =
                    !matches!(found, Value::Bounded(..)) && found.variables().is_empty();
                assert!(
                    !is_rational || stated.to_string() == found.to_string(),
                    "{name}: {node:?}"
                );
                pinned
            }
            (Some(Ok(pinned)), Err(_)) => pinned,
            // An open step may have no value at the point, as under a false guard. It then
            // becomes a name, which arithmetic refuses.
            (_, Err(_)) => {
                let undefined = Op::Literal(Value::Name("undefined".into()));
                log.push(undefined, vec![], None, &mut Solver, budget).unwrap()
            }
            (Some(Err(Limit(_) | Undecided(_))), _) => return None,
            (failed, _) => panic!("{name}: {node:?} fails at the point: {failed:?}"),
        };
        needed.insert(node, Some(pinned));
    }
    let goals = vec![Goal { node: needed[&goal.node]?, ..*goal }];
    Some(Spec { name: name.into(), log, goals })
}
