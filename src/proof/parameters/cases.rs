//! Replays steps on a part of the domain, and checks that such parts cover all of it.

use super::{Condition, Region, SignStep, check_signs, require, wrong};
use crate::limits::{Budget, Exceeded, MAX_NESTING};
use crate::number::symbolic::{SignSet, Variable};
use crate::number::{Scalar, Signs};
use crate::proof::{Checker, Fact, Fault, Log, Node, Op, Oracle, Tape, Witness};
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// A number for each parameter, in the order of their declarations.
pub type Point = Vec<(Variable, Scalar)>;

/// One node of a tree of cases, which is stored parent first.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Branch {
    /// Followed by the tree where this holds, then the tree where it does not.
    Split(Condition),
    /// There are no points here: a proof that leaves the number 1 no sign.
    Empty(Vec<SignStep>),
    /// The witnesses for replaying the step here.
    Replay(Vec<Witness>),
}

/// What a step, and those that it needs, come to on one region.
#[derive(Clone, Debug)]
pub struct Case {
    /// What sets this region apart within the domain.
    pub conditions: Vec<Condition>,
    pub region: Arc<Region>,
    pub fact: Fact,
    pub witnesses: Vec<Witness>,
    pub(in crate::proof) facts: FxHashMap<Node, Fact>,
    /// The memory that the facts and witnesses take.
    pub(super) bytes: u64,
}

/// Cases that have been checked to cover the domain.
#[derive(Clone, Debug)]
pub struct Cover {
    pub tree: Vec<Branch>,
    pub cases: Vec<Case>,
}

impl Region {
    /// The one point, if it lies in this region.
    pub fn at(&self, point: &[(Variable, Scalar)], budget: &Budget) -> Result<Self, Fault> {
        let names = self.parameters().iter().map(|parameter| &parameter.variable);
        let whole = names.eq(point.iter().map(|(variable, _)| variable));
        require(whole && !point.iter().any(|x| x.1.is_symbolic()), "this is not a point")?;
        let mut region = self.clone();
        for (variable, value) in point {
            let gap = &Scalar::from(variable.clone()) - value;
            region = region.narrowed(&gap, Signs::Zero, budget)?;
        }
        let met = region.conditions().is_empty() && !region.is_contradictory();
        require(met, "the point is not admissible")?;
        Ok(region)
    }
}

impl Log {
    /// Runs a step again where some conditions hold, with only the steps that it needs there.
    /// A failure comes with the step that failed.
    pub fn replay(
        &self,
        node: Node,
        region: Arc<Region>,
        oracle: &mut dyn Oracle,
        budget: &Budget,
    ) -> Result<Case, (Node, Fault)> {
        let mut checker = Checker::new(self.space(), oracle, budget).within(&region);
        let mut facts = FxHashMap::<Node, Fact>::default();
        let (mut pending, mut bytes) = (vec![(node, Vec::new())], 0);
        let fact = loop {
            let (current, arguments) = pending.pop().expect("the last step ends the loop");
            let step = self.step(current);
            let mut known = facts.get(&current);
            if known.is_none() && arguments.is_empty() {
                // Whether a fact carries over depends on all of its formulas.
                let formulas = self.fact(current).ok().filter(|_| self.is_symbolic(current));
                let paid = budget.spend(formulas.map_or(0, |fact| fact.value().bytes()));
                paid.map_err(|exceeded| (current, exceeded.into()))?;
                known = self.fact_on(current, &region);
            }
            let is_new = known.is_none();
            let fact = match (known, step.op.next_argument(&step.arguments, &arguments)) {
                (Some(fact), _) => Ok(fact.clone()),
                (None, Some(next)) => {
                    pending.extend([(current, arguments), (next, Vec::new())]);
                    continue;
                }
                (None, None) => match (&step.op, self.fact(current)) {
                    // It is defined on the whole domain, so here too.
                    (Op::Literal(_), Ok(fact)) => {
                        fact.value().map_formulas(&mut |x| checker.simplify(x)).map(Fact::from)
                    }
                    (op, fact) => {
                        let bits =
                            step.bits.filter(|_| fact.is_ok_and(|own| own.composition().is_some()));
                        checker.apply_within(op, &arguments.iter().collect::<Vec<_>>(), bits)
                    }
                },
            };
            let fact = fact.map_err(|fault| (current, fault))?;
            let own = if is_new { fact.bytes_beyond(&step.op, arguments.first()) } else { 0 };
            bytes += 64 + own;
            let paid = budget.spend(own / 8).and(budget.allow_bytes(bytes));
            paid.map_err(|exceeded| (current, exceeded.into()))?;
            facts.insert(current, fact.clone());
            match pending.last_mut() {
                Some((_, arguments)) => arguments.push(fact),
                None => break fact,
            }
        };
        let witnesses = checker.into_witnesses();
        bytes += witnesses.iter().map(Witness::bytes).sum::<u64>() + region.bytes();
        Ok(Case { conditions: Vec::new(), region, fact, witnesses, facts, bytes })
    }

    /// A fact about the whole domain holds on a part. It is worked out afresh only where that
    /// puts in solved parameters, so that a point takes the path of numbers, or may settle a choice.
    pub(in crate::proof) fn fact_on(&self, node: Node, region: &Region) -> Option<&Fact> {
        let (fact, domain) = (self.fact(node).ok()?, self.domain());
        // The formulas inside a random value are not to be seen.
        let plain = || {
            fact.random().is_none()
                && fact.value().variables().iter().all(|x| x.as_choice().is_none())
        };
        let same = || {
            region.solved() == domain.solved()
                && (region.conditions() == domain.conditions() || plain())
        };
        (!self.is_symbolic(node) || same()).then_some(fact)
    }

    pub(in crate::proof) fn check_cover(
        &self,
        node: Node,
        tree: Vec<Branch>,
        budget: &Budget,
    ) -> Result<Cover, Fault> {
        let mut pending = vec![(Region::clone(self.domain()), Vec::new())];
        let mut cases = Vec::new();
        for branch in &tree {
            let (region, conditions) =
                pending.pop().ok_or_else(|| wrong("there is a case too many"))?;
            match branch {
                Branch::Split(_) if conditions.len() >= MAX_NESTING => {
                    return Err(Exceeded::Nesting.into());
                }
                Branch::Split(condition) => {
                    for side in [condition.complement(), condition.clone()] {
                        let part = region.split(&side, budget)?;
                        pending.push((part, [&conditions[..], &[side]].concat()));
                    }
                }
                Branch::Empty(proof) => {
                    let signs = check_signs(&region, &Scalar::ONE, proof, budget)?;
                    require(signs == SignSet::NONE, "a case is not shown to be empty")?;
                }
                Branch::Replay(witnesses) => {
                    let mut tape = Tape::new(witnesses.clone());
                    let case = self.replay(node, Arc::new(region), &mut tape, budget);
                    let case = case.map_err(|(_, fault)| fault)?;
                    tape.finish()?;
                    budget.store(case.bytes + conditions.len() as u64 * Condition::BYTES)?;
                    cases.push(Case { conditions, ..case });
                }
            }
        }
        require(pending.is_empty(), "a case is missing")?;
        Ok(Cover { tree, cases })
    }
}
