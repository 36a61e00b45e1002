//! Keeps what was proved from the parts of a composition proved, once it is multiplied out. With
//! parameters, the product may need cases where its parts needed none, or others.

use super::{Prover, Solver};
use crate::proof::{Fault, Node, Op, Verdict};
use rustc_hash::FxHashSet;

#[derive(Debug, Default)]
pub struct Promises {
    /// The steps with parameters that are settled, and the claims, each with its verdict.
    made: Vec<(Node, Option<Verdict>)>,
    /// The compositions that have been multiplied out since those were last looked at.
    pub(super) multiplied: FxHashSet<Node>,
}

impl Prover {
    pub fn is_composition(&self, node: Node) -> bool {
        self.log.fact(node).is_ok_and(|fact| fact.composition().is_some())
    }

    /// A copy of a composition that nothing else uses, and so is never multiplied out. The cases
    /// of a claim about it would not fit the product.
    pub(in crate::solve) fn set_apart(&mut self, node: Node) -> Result<Node, Fault> {
        let (op, arguments) =
            (self.log.step(node).op.clone(), self.log.step(node).arguments.clone());
        match op {
            _ if !self.is_composition(node) => Ok(node),
            Op::Define(_) => self.set_apart(arguments[0]),
            _ => {
                let parts =
                    arguments.iter().map(|&part| self.set_apart(part)).collect::<Result<_, _>>()?;
                self.log.push(op, parts, Some(0), &mut Solver, &self.budget)
            }
        }
    }

    pub(in crate::solve) fn promise(&mut self, node: Node, verdict: Option<Verdict>) {
        if self.log.is_symbolic(node) && verdict != Some(Verdict::Undecided) {
            self.dependents.promises.made.push((node, verdict));
        }
    }

    /// Finds the cases of each promised step again, if it now rests on a product.
    pub(super) fn keep_promises(&mut self) -> Result<(), Fault> {
        let mut changed = std::mem::take(&mut self.dependents.promises.multiplied);
        let Some(&Node(first)) = changed.iter().min() else { return Ok(()) };
        for (index, step) in (first..).zip(&self.log.steps()[first as usize..]) {
            if step.arguments.iter().any(|argument| changed.contains(argument)) {
                changed.insert(Node(index));
            }
        }
        for (node, verdict) in self.dependents.promises.made.clone() {
            let has_cases = self.log.fact(node).is_err() && self.log.counterexample(node).is_none();
            if has_cases
                && changed.contains(&node)
                && !self.explore(node, verdict.is_some())?.covered
            {
                let why =
                    "what was proved from the parts of this product is undecided for the whole";
                return Err(Fault::Undecided(why.into()));
            }
        }
        Ok(())
    }
}
