//! Checks a certificate, step by step.

use super::decode::Decoder;
use super::{Goal, GoalKind, Reason, Rejection, VERSION, Verified, parameters, require, wire};
use crate::limits::Budget;
use crate::proof::{Log, Node, Op, Tape, Verdict};
use rustc_hash::FxHashSet;
use std::sync::Arc;

/// Judges what a step stores for its reader, once the step is checked. No verdict rests on that.
pub type Aids = fn(&Log, Node, &[wire::Sum], Option<&wire::Value>) -> Result<(), Reason>;

/// The bytes are freed once they are parsed.
pub fn replay(json: Vec<u8>, aids: Aids, budget: &Budget) -> Result<Verified, Rejection> {
    let certificate = parse(json, budget)?;
    let mut log = Log::default();
    if let Some(states) = certificate.states {
        log.declare(Arc::new(
            Decoder { size: 0, budget }.states(states).map_err(Rejection::States)?,
        ));
    }
    if let Some(domain) = certificate.domain {
        parameters::declare(&mut log, domain, budget).map_err(Rejection::Parameters)?;
    }
    let mut names = FxHashSet::default();
    for (index, step) in certificate.steps.into_iter().enumerate() {
        let op = step.operation.name();
        check_step(&mut log, step, &mut names, aids, budget).map_err(|reason| Rejection::Step {
            index,
            op,
            reason,
        })?;
    }
    let goal = |(index, stored): (usize, wire::Goal)| {
        let step = stored.step;
        confirm(&mut log, stored, budget).map_err(|reason| Rejection::Goal { index, step, reason })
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

fn check_step(
    log: &mut Log,
    step: wire::Step,
    names: &mut FxHashSet<Arc<str>>,
    aids: Aids,
    budget: &Budget,
) -> Result<(), Reason> {
    let earlier = step.arguments.iter().all(|&argument| (argument as usize) < log.steps().len());
    require(earlier, "an argument is not an earlier step")?;
    let decoder = Decoder { size: log.space().len(), budget };
    let op = decoder.operation(step.operation)?;
    if let Op::Define(name) = &op {
        require(names.insert(name.clone()), "this name is defined twice")?;
    }
    let mut tape = Tape::new(decoder.witnesses(step.witnesses)?);
    let arguments = step.arguments.into_iter().map(Node).collect();
    let node = match step.open {
        true => require(step.bits.is_none(), "an open step has no bits")
            .map(|()| log.defer(op, arguments))?,
        false => log
            .push(op, arguments, step.bits, &mut tape, budget)
            .and_then(|node| log.fact(node).map(|_| node))?,
    };
    tape.finish()?;
    aids(log, node, &step.working, step.result.as_ref())
}

fn confirm(log: &mut Log, stored: wire::Goal, budget: &Budget) -> Result<Goal, Reason> {
    let wire::Goal { kind, step, verdict, cases, counterexample } = stored;
    require((step as usize) < log.steps().len(), "there is no such step")?;
    let node = Node(step);
    parameters::replay(log, node, (cases, counterexample), budget)?;
    match kind {
        GoalKind::Declaration | GoalKind::Show => {
            let named = matches!(log.step(node).op, Op::Define(_));
            require(named || kind == GoalKind::Show, "the step declares nothing")?;
            require(verdict.is_none(), "only a claim has a verdict")?;
            require(log.fact(node).is_ok() || log.cover(node).is_some(), "the step has no cases")?;
        }
        GoalKind::Check | GoalKind::Refute | GoalKind::Report => {
            let is_claim = log.fact(node).ok().is_none_or(|fact| fact.truth().is_some());
            require(is_claim, "the step is not a claim")?;
            budget.spend(log.cover(node).map_or(0, |cover| 10 * cover.cases.len() as u64))?;
            let found = log.verdict(node);
            let word = match found {
                Verdict::Proved => "proved",
                Verdict::Refuted => "refuted",
                Verdict::Undecided => "undecided",
            };
            require(
                verdict == Some(found),
                &format!("the stored verdict is wrong: the claim is {word}"),
            )?;
        }
    }
    Ok(Goal { node, kind, verdict })
}
