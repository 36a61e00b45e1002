//! Checks a certificate, step by step.

use super::decode::Decoder;
use super::{Goal, GoalKind, Reason, Rejection, VERSION, Verified, require, wire, working};
use crate::limits::Budget;
use crate::proof::{Fault, Log, Node, Op, Oracle, Question, Verdict, Witness};
use rustc_hash::FxHashSet;
use std::sync::Arc;

/// The stored witnesses of one step, in the order in which its rule asks for them.
struct Tape(std::vec::IntoIter<Witness>);

impl Oracle for Tape {
    fn answer(&mut self, _: Question<'_>, _: &Budget) -> Result<Witness, Fault> {
        self.0.next().ok_or_else(|| Fault::Witness("it is missing".into()))
    }
}

/// Replays a certificate with the trusted core alone. The bytes are freed once they are parsed.
pub fn verify(json: Vec<u8>, budget: &Budget) -> Result<Verified, Rejection> {
    let certificate = parse(json, budget)?;
    let mut log = Log::default();
    if let Some(states) = certificate.states {
        log.declare(Arc::new(
            Decoder { size: 0, budget }.states(states).map_err(Rejection::States)?,
        ));
    }
    let mut names = FxHashSet::default();
    for (index, step) in certificate.steps.into_iter().enumerate() {
        let op = step.operation.name();
        replay(&mut log, step, &mut names, budget).map_err(|reason| Rejection::Step {
            index,
            op,
            reason,
        })?;
    }
    let goal = |(index, stored): (usize, wire::Goal)| {
        confirm(&log, &stored).map_err(|reason| Rejection::Goal {
            index,
            step: stored.step,
            reason,
        })
    };
    let goals = certificate.goals.into_iter().enumerate().map(goal).collect::<Result<_, _>>()?;
    Ok(Verified { log, goals })
}

fn parse(json: Vec<u8>, budget: &Budget) -> Result<wire::Certificate, Rejection> {
    // The most that parsing can allocate for each byte.
    let cost = |&byte: &u8| match byte {
        b'{' => 96,
        b'[' | b'"' => 32,
        b',' => 4,
        _ => 1,
    };
    budget.allow_bytes(json.iter().map(cost).sum())?;
    let unknown = |version| (version != VERSION).then_some(Rejection::Version(version));
    match serde_json::from_slice::<wire::Certificate>(&json) {
        Ok(certificate) => unknown(certificate.version).map_or(Ok(certificate), Err),
        Err(error) if error.is_eof() => Err(Rejection::Truncated(error.to_string())),
        Err(error) => {
            let header = serde_json::from_slice::<wire::Header>(&json).ok();
            let malformed = || Rejection::Malformed(error.to_string().chars().take(400).collect());
            Err(header.and_then(|header| unknown(header.version)).unwrap_or_else(malformed))
        }
    }
}

fn replay(
    log: &mut Log,
    step: wire::Step,
    names: &mut FxHashSet<Arc<str>>,
    budget: &Budget,
) -> Result<(), Reason> {
    let earlier = step.arguments.iter().all(|&argument| (argument as usize) < log.steps().len());
    require(earlier, "an argument is not an earlier step")?;
    let decoder = Decoder { size: log.space().len(), budget };
    let op = decoder.operation(step.operation)?;
    if let Op::Define(name) = &op {
        require(names.insert(name.clone()), "this name is defined twice")?;
    }
    let witnesses = step.witnesses.into_iter().map(|witness| decoder.witness(witness));
    let mut tape = Tape(witnesses.collect::<Result<Vec<_>, _>>()?.into_iter());
    let node = log.push(op, step.arguments.into_iter().map(Node).collect(), &mut tape, budget)?;
    require(tape.0.next().is_none(), "there is a witness too many")?;
    working::compare_lines(&step.working, &working::lines(log, node))?;
    require(
        step.result == working::result(log, node),
        "the stored result is not what the rule gives",
    )
}

fn confirm(log: &Log, stored: &wire::Goal) -> Result<Goal, Reason> {
    let &wire::Goal { kind, step, verdict } = stored;
    require((step as usize) < log.steps().len(), "there is no such step")?;
    let node = Node(step);
    let truth = log.fact(node)?.truth();
    match kind {
        GoalKind::Declaration | GoalKind::Show => {
            let named = matches!(log.step(node).op, Op::Define(_));
            require(named || kind == GoalKind::Show, "the step declares nothing")?;
            require(verdict.is_none(), "only a claim has a verdict")?;
        }
        GoalKind::Check | GoalKind::Refute | GoalKind::Report => {
            let holds = truth.ok_or_else(|| Reason::Stored("the step is not a claim".into()))?;
            let (found, word) =
                if holds { (Verdict::Proved, "proved") } else { (Verdict::Refuted, "refuted") };
            require(
                verdict == Some(found),
                &format!("the stored verdict is wrong: the claim is {word}"),
            )?;
        }
    }
    Ok(Goal { node, kind, verdict })
}
