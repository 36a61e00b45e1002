//! The admissible values of a log's parameters, and what the log has proved about all of them.

use super::{Branch, Case, Condition, Cover, Parameter, Point, Region, require};
use crate::limits::Budget;
use crate::number::Scalar;
use crate::number::symbolic::Variable;
use crate::proof::{Fault, Log, Node, Op, Oracle, Verdict};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeSet;
use std::sync::Arc;

/// The part of a log that is about parameters.
#[derive(Clone, Debug, Default)]
pub(in crate::proof) struct Domain {
    pub region: Arc<Region>,
    assumptions: Vec<Condition>,
    /// Shows that the region is not empty, so that no claim holds for want of values.
    point: Point,
    covers: FxHashMap<Node, Arc<Cover>>,
    counterexamples: FxHashMap<Node, Arc<Pinned>>,
}

/// A step replayed at one admissible point.
#[derive(Clone, Debug)]
pub struct Pinned {
    /// The values of the parameters that bear on the step.
    pub point: Point,
    pub case: Case,
}

impl Log {
    /// The admissible values.
    pub fn domain(&self) -> &Arc<Region> {
        &self.domain.region
    }

    /// The ranges of the parameters and the assumptions, as they were given.
    pub fn assumptions(&self) -> &[Condition] {
        &self.domain.assumptions
    }

    pub fn admissible_point(&self) -> &Point {
        &self.domain.point
    }

    /// The cases in which an open step has been checked.
    pub fn cover(&self, node: Node) -> Option<&Cover> {
        self.domain.covers.get(&node).map(Arc::as_ref)
    }

    /// The point at which a claim about parameters has been checked to be false.
    pub fn counterexample(&self, claim: Node) -> Option<&Pinned> {
        self.domain.counterexamples.get(&claim).map(Arc::as_ref)
    }

    /// What has been checked about a true-or-false step, for all admissible values.
    pub fn verdict(&self, claim: Node) -> Verdict {
        let cases = self.cover(claim).map(|cover| &cover.cases[..]);
        let all = |truth| match self.fact(claim) {
            Ok(fact) => fact.truth() == Some(truth),
            Err(_) => {
                cases.is_some_and(|all| all.iter().all(|case| case.fact.truth() == Some(truth)))
            }
        };
        if self.counterexample(claim).is_some() || all(false) {
            Verdict::Refuted
        } else if all(true) {
            Verdict::Proved
        } else {
            Verdict::Undecided
        }
    }

    /// Declares a parameter, which may take any value of its kind until some are assumed away.
    pub fn add_parameter(&mut self, parameter: Parameter) -> Result<(), Fault> {
        let variable = parameter.variable.clone();
        self.domain.region = Arc::new(self.domain().with_parameter(parameter)?);
        self.domain.point.push((variable, Scalar::ZERO));
        Ok(())
    }

    /// Narrows the domain to conditions that the point meets. Facts stay true, but those from a
    /// step on are worked out again, so that they are what a replay of the log would find.
    pub fn assume(
        &mut self,
        conditions: &[Condition],
        point: Point,
        since: Node,
        oracle: &mut dyn Oracle,
        budget: &Budget,
    ) -> Result<(), Fault> {
        let narrow = |region: Region, condition| region.split(condition, budget);
        let region = conditions.iter().try_fold(Region::clone(self.domain()), narrow)?;
        region.at(&point, budget)?;
        for pinned in self.domain.counterexamples.values() {
            region.at(&completed(&pinned.point, &point), budget)?;
        }
        (self.domain.region, self.domain.point) = (Arc::new(region), point);
        self.domain.assumptions.extend_from_slice(conditions);
        (since.0..self.steps().len() as u32)
            .try_for_each(|index| self.rework(Node(index), oracle, budget))
    }

    /// Checks that a tree of cases covers the domain, and that a step has a result in each.
    pub fn add_cover(
        &mut self,
        node: Node,
        tree: Vec<Branch>,
        budget: &Budget,
    ) -> Result<(), Fault> {
        let cover = self.check_cover(node, tree, budget)?;
        self.domain.covers.insert(node, Arc::new(cover));
        Ok(())
    }

    /// Checks that a claim is false at a point. Any value left out is that of the admissible point.
    pub fn add_counterexample(
        &mut self,
        claim: Node,
        point: Point,
        oracle: &mut dyn Oracle,
        budget: &Budget,
    ) -> Result<(), Fault> {
        // Finding the parameters that bear on the claim may take every step and assumption.
        let ties = self.assumptions().len() * self.admissible_point().len().pow(2);
        budget.spend(self.symbolic_bytes().saturating_add(ties as u64))?;
        let whole = completed(&point, self.admissible_point());
        require(
            point == self.restrict(claim, whole.clone()),
            "the point names the wrong parameters",
        )?;
        let region = Arc::new(self.domain().at(&whole, budget)?);
        let case = self.replay(claim, region, oracle, budget).map_err(|(_, fault)| fault)?;
        require(case.fact.truth() == Some(false), "the claim is not false at the point")?;
        budget.store(case.bytes)?;
        self.domain.counterexamples.insert(claim, Arc::new(Pinned { point, case }));
        Ok(())
    }

    /// The parameters in a step or those before it, and any that assumptions tie to them.
    pub fn parameters_of(&self, node: Node) -> BTreeSet<Variable> {
        let (mut found, mut seen, mut pending) =
            (BTreeSet::new(), FxHashSet::default(), vec![node]);
        while let Some(node) = pending.pop() {
            if self.is_symbolic(node) && seen.insert(node) {
                pending.extend(&self.step(node).arguments);
                if let Op::Literal(value) = &self.step(node).op {
                    let used = value.map_formulas(&mut |formula| Ok(formula.clone()));
                    let variables = used.as_ref().unwrap_or(value).variables();
                    found.extend(variables.iter().flat_map(Variable::parameters).cloned());
                }
            }
        }
        let ties: Vec<_> = self.assumptions().iter().map(|tie| tie.value().parameters()).collect();
        while let Some(tie) =
            ties.iter().find(|tie| !tie.is_disjoint(&found) && !tie.is_subset(&found))
        {
            found.extend(tie.iter().cloned());
        }
        found
    }

    /// The part of a point that bears on a step.
    pub fn restrict(&self, node: Node, mut point: Point) -> Point {
        let relevant = self.parameters_of(node);
        point.retain(|(variable, _)| relevant.contains(variable));
        point
    }
}

impl Domain {
    pub fn of_region(region: &Arc<Region>) -> Self {
        Self { region: region.clone(), ..Self::default() }
    }
}

fn completed(part: &Point, whole: &Point) -> Point {
    let value =
        |own: &'_ (Variable, Scalar)| part.iter().find(|x| x.0 == own.0).unwrap_or(own).clone();
    whole.iter().map(value).collect()
}
