//! Splits the domain until a step has one outcome in each case.

use super::{find_point, next_split, prove_empty, shortened};
use crate::limits::{Budget, Exceeded, MAX_NESTING};
use crate::number::symbolic::Variable;
use crate::number::{Scalar, Signs};
use crate::proof::parameters::{Branch, Condition, Point, Region};
use crate::proof::sizes::size_range;
use crate::proof::{Fact, Failure, Fault, Log, Node};
use crate::solve::Solver;
use itertools::Itertools;
use std::sync::Arc;

/// How many cases one statement may split into.
pub(super) const MAX_CASES: usize = 4096;

/// Past a counterexample, more cases only tell where the claim does hold.
const CASES_AFTER_COUNTEREXAMPLE: usize = 64;

/// How many points are tried in a case that no proof settles.
const SAMPLES: u64 = 24;

/// One statement may spend this share of the file's work on its cases.
const WORK_SHARE: u64 = 10;

/// Why there is neither a proof nor a counterexample, and what may bring one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Undecided {
    pub reason: String,
    pub help: String,
}

/// What the search found. None of it is checked yet.
#[derive(Debug, Default)]
pub(in crate::solve) struct Findings {
    pub tree: Vec<Branch>,
    /// Whether the tree is whole.
    pub covered: bool,
    pub counterexample: Option<Point>,
    pub undecided: Option<Undecided>,
}

/// Looks at every case of a step; of a claim, also for a point where it is false.
pub(in crate::solve) fn explore(
    log: &Log,
    node: Node,
    claim: bool,
    size: Option<&Variable>,
    budget: &Budget,
) -> Result<Findings, Fault> {
    let stop = budget.spent() + budget.limits().work.saturating_mul(1_000_000) / WORK_SHARE;
    let mut explorer = Explorer {
        log,
        node,
        claim,
        size,
        budget,
        stop,
        room: MAX_CASES,
        findings: Findings::default(),
    };
    explorer.findings.covered = true;
    explorer.visit(Region::clone(log.domain()), &[])?;
    Ok(explorer.findings)
}

/// What an open step comes to at some admissible point, which tells what kind of value it is.
pub(in crate::solve) fn specimen(log: &Log, node: Node, budget: &Budget) -> Result<Fact, Fault> {
    let mut failure = None;
    for seed in 0..SAMPLES {
        let Some(point) = find_point(log.domain(), seed, budget)? else { break };
        match log.replay(node, Arc::new(log.domain().at(&point, budget)?), &mut Solver, budget) {
            Ok(case) => return Ok(case.fact),
            Err((at, fault)) => {
                failure = failure.or(Some(located(log, at, fault, &[], point, budget)))
            }
        }
    }
    failure.map_or_else(|| log.fact(node).cloned(), Err)
}

fn located(
    log: &Log,
    node: Node,
    fault: Fault,
    conditions: &[Condition],
    point: Point,
    budget: &Budget,
) -> Fault {
    at_values(log.domain(), Some(node), fault, conditions, log.restrict(node, point), budget)
}

/// A fault, with the part of a region and the point at which it arose.
pub fn at_values(
    region: &Region,
    node: Option<Node>,
    fault: Fault,
    conditions: &[Condition],
    point: Point,
    budget: &Budget,
) -> Fault {
    if matches!(fault, Fault::Limit(_)) {
        return fault;
    }
    let conditions = shortened(region, conditions, budget);
    let remedy = match &conditions[..] {
        [only] => shortened(region, &[only.complement()], budget).pop(),
        _ => None,
    };
    Fault::At(Box::new(Failure { node, fault, conditions, remedy, point }))
}

struct Explorer<'a> {
    log: &'a Log,
    node: Node,
    claim: bool,
    /// The parameter that is the size of the chain, whose least values are looked at first.
    size: Option<&'a Variable>,
    budget: &'a Budget,
    stop: u64,
    room: usize,
    findings: Findings,
}

impl Explorer<'_> {
    fn visit(&mut self, region: Region, conditions: &[Condition]) -> Result<(), Fault> {
        if self.room == 0 || self.budget.spent() > self.stop || conditions.len() >= MAX_NESTING / 2
        {
            if self.findings.covered {
                let reason = "it splits into more cases than the limit on work allows".into();
                self.give_up(self.log.domain(), reason, NARROW)?;
            }
            return Ok(());
        }
        self.room -= 1;
        let point = least_point(&region, self.size, self.budget)?;
        if point.is_none()
            && let Some(proof) = prove_empty(&region, self.budget)?
        {
            self.findings.tree.push(Branch::Empty(proof));
            return Ok(());
        }
        let region = Arc::new(region);
        let (log, budget) = (self.log, self.budget);
        let place = || shortened(log.domain(), conditions, budget).iter().join(" and ");
        match (self.log.replay(self.node, region.clone(), &mut Solver, self.budget), point) {
            (Ok(case), None) if self.claim && case.fact.truth() == Some(false) => {
                self.findings.tree.push(Branch::Replay(case.witnesses));
                self.findings.undecided.get_or_insert(pointless("it would be false", place()));
            }
            (Ok(case), point) => {
                self.findings.tree.push(Branch::Replay(case.witnesses));
                self.note(&case.fact, point);
            }
            (Err((_, Fault::Split { value, signs })), _) => {
                let Some(condition) = next_split(&region, &value, signs, self.budget)? else {
                    let reason = Fault::Split { value, signs }.to_string();
                    return self.give_up(&region, reason, NARROW);
                };
                let condition = self.smaller_side(&region, condition)?;
                self.findings.tree.push(Branch::Split(condition.clone()));
                for side in [condition.clone(), condition.complement()] {
                    self.visit(region.split(&side, self.budget)?, &[conditions, &[side]].concat())?;
                }
            }
            (Err((_, Fault::Undecided(reason))), _) => self.give_up(&region, reason, PIN)?,
            (Err((_, Fault::Limit(Exceeded::Bits(_)))), _) => {
                let reason = "its formulas grow beyond the limit on bits".into();
                self.give_up(&region, reason, PIN)?;
            }
            (Err((_, fault @ Fault::Limit(_))), _) => return Err(fault),
            (Err((at, fault)), Some(point)) => {
                return Err(located(self.log, at, fault, conditions, point, self.budget));
            }
            (Err((_, fault)), None) => {
                self.findings.covered = false;
                let what = format!("it would have no value ({fault})");
                self.findings.undecided.get_or_insert(pointless(&what, place()));
            }
        }
        Ok(())
    }

    /// The condition or its complement, whichever holds the region's least size.
    fn smaller_side(&self, region: &Region, condition: Condition) -> Result<Condition, Fault> {
        let Some(size) = self.size else { return Ok(condition) };
        let least = [(size.clone(), size_range(region, size).0.into())];
        let sign = condition.value().substitute(&least, self.budget).ok().and_then(|x| x.sign());
        let is_larger = sign.is_some_and(|sign| !condition.signs.contains(sign));
        Ok(if is_larger { condition.complement() } else { condition })
    }

    fn note(&mut self, fact: &Fact, point: Option<Point>) {
        let size_at = |point: &Point| point.iter().find(|x| Some(&x.0) == self.size)?.1.as_i64();
        let is_better = |known: &Point| point.as_ref().is_some_and(|x| size_at(x) < size_at(known));
        let is_new = self.findings.counterexample.as_ref().is_none_or(is_better);
        if self.claim && fact.truth() == Some(false) && is_new {
            self.findings.counterexample = point;
            self.room = self.room.min(CASES_AFTER_COUNTEREXAMPLE);
        }
    }

    /// Records why a case stays open, and tries points of it for a counterexample or a fault.
    fn give_up(&mut self, region: &Region, reason: String, help: &str) -> Result<(), Fault> {
        self.findings.covered = false;
        let help = if region.parameters().is_empty() { FINITE } else { help };
        let help = self.size.map_or(help.into(), one_size);
        self.findings.undecided.get_or_insert(Undecided { reason, help });
        for seed in 0..SAMPLES {
            let done = self.findings.counterexample.is_some();
            let point = match self.size {
                Some(size) => point_at_size(region, size, seed, self.budget)?,
                None => find_point(region, seed, self.budget)?,
            };
            let Some(point) = point.filter(|_| !done) else {
                break;
            };
            let pinned = Arc::new(self.log.domain().at(&point, self.budget)?);
            match self.log.replay(self.node, pinned, &mut Solver, self.budget) {
                Ok(case) => self.note(&case.fact, Some(point)),
                Err((_, Fault::Limit(_) | Fault::Undecided(_))) => break,
                Err((at, fault)) => {
                    return Err(located(self.log, at, fault, &[], point, self.budget));
                }
            }
        }
        Ok(())
    }
}

/// The help for what is not decided for every size.
pub fn one_size(size: &Variable) -> String {
    format!("check one size with `--set {size:?}=…`")
}

/// A point with the least size that is found, if there is a size.
pub fn least_point(
    region: &Region,
    size: Option<&Variable>,
    budget: &Budget,
) -> Result<Option<Point>, Fault> {
    size.map_or_else(
        || find_point(region, 0, budget),
        |size| point_at_size(region, size, 0, budget),
    )
}

/// A point whose size is a little more than `skipped` above the least; failing that, any.
fn point_at_size(
    region: &Region,
    size: &Variable,
    skipped: u64,
    budget: &Budget,
) -> Result<Option<Point>, Fault> {
    for value in (size_range(region, size).0 + skipped as i64..).take(SAMPLES as usize) {
        let part =
            region.narrowed(&(&Scalar::from(size.clone()) - &value.into()), Signs::Zero, budget)?;
        if let Some(point) = find_point(&part, 0, budget)? {
            return Ok(Some(point));
        }
    }
    find_point(region, skipped, budget)
}

const FINITE: &str =
    "a finite version of the chain, such as `states k in 0..100`, is always decided";
const PIN: &str = "give a parameter a value, with `--set NAME=VALUE` or `let`, and check again";
const NARROW: &str = "add what you know with `assume`, use open intervals, or give a parameter a value with `--set NAME=VALUE`";

fn pointless(what: &str, place: String) -> Undecided {
    Undecided {
        reason: format!(
            "{what} where {place}, but no rational values of that kind were found, nor a proof that there are no values"
        ),
        help: "if that case cannot arise, or does not matter, rule it out with `assume`".into(),
    }
}
