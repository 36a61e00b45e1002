//! Hands operations to the core, and turns values into steps and back.

use super::Machine;
use crate::chain::Value;
use crate::eval::code::Code;
use crate::eval::halt::{Attempt, Cause, Halt, Outcome};
use crate::eval::values::{Datum, Held};
use crate::proof::parameters::Region;
use crate::proof::{Checker, Fact, Fault, Log, Node, Op, Role};
use crate::solve::{Prover, Solver};
use rustc_hash::FxHashSet;
use smallvec::SmallVec;
use std::sync::Arc;

/// Work units and bytes for one item of a sequence or set that is written out.
pub(super) const ITEM_COST: u64 = 60;
pub(super) const ITEM_BYTES: u64 = 64;
/// Work units for handing one operation to the core.
const HANDOVER_COST: u64 = 600;

impl Machine<'_> {
    pub fn prover(&mut self) -> Outcome<&mut Prover> {
        self.prover.as_deref_mut().ok_or_else(|| Cause::NeedsProver.into())
    }

    pub(super) fn steps(&self) -> Outcome<&Log> {
        self.prover.as_deref().map(Prover::log).ok_or_else(|| Cause::NeedsProver.into())
    }

    /// Does some work with a checker that logs nothing. Only formulas need a region.
    #[inline]
    pub(super) fn checking<T>(
        &self,
        region: Option<&Arc<Region>>,
        work: impl FnOnce(&mut Checker) -> T,
    ) -> T {
        let mut solver = Solver;
        let mut checker = Checker::new(&self.space.states, &mut solver, self.budget);
        if let Some(region) = region {
            checker = checker.within(region);
        }
        work(&mut checker)
    }

    /// The core's result for an operation. `places` are the arguments as written, for errors.
    pub fn apply(&mut self, op: Op, arguments: &[Datum], places: &[Code]) -> Outcome<Datum> {
        self.pay(HANDOVER_COST)?;
        let refused = |fault, op, unfit| -> Box<Halt> {
            let arguments = places.iter().map(|code| code.span).collect();
            Cause::Fault(fault, Some(Attempt { op, arguments, unfit })).into()
        };
        if self.frontier.is_some()
            && let Some(result) = self.apply_on_tail(&op, arguments)?
        {
            return Ok(result);
        }
        if !self.logging && is_elementary(&op, arguments) {
            let values = arguments.iter().map(|argument| self.export(argument).map(Fact::from));
            let facts = values.collect::<Outcome<SmallVec<[_; 2]>>>()?;
            let facts: SmallVec<[_; 2]> = facts.iter().collect();
            let symbolic = facts.iter().any(|fact| fact.value().is_symbolic());
            let region = if symbolic { Some(self.region()?) } else { None };
            let result = self.checking(region.as_ref(), |cx| cx.apply(&op, &facts));
            let fact = result.map_err(|fault| refused(fault, op, None))?;
            return Ok(self.space.import(&fact.value()));
        }
        self.use_allowance()?;
        let nodes = arguments.iter().map(|argument| self.node(argument));
        let nodes = nodes.collect::<Outcome<SmallVec<[_; 3]>>>()?;
        let prover = self.prover()?;
        match prover.apply(op.clone(), &nodes) {
            Ok(node) => {
                if prover.log().fact(node).is_err() {
                    self.note_needed(&op, arguments);
                    let arguments = places.iter().map(|code| code.span).collect();
                    self.trail.open.insert(node, Attempt { op, arguments, unfit: None });
                }
                self.adopt(node)
            }
            Err(fault) => {
                let unfit = unfit_argument(prover, &op, &nodes, &fault);
                Err(refused(fault, op, unfit))
            }
        }
    }

    /// A step as the result of an expression: itself when logging, or else its value.
    pub(super) fn adopt(&mut self, node: Node) -> Outcome<Datum> {
        if !self.logging {
            return self.read(node);
        }
        if self.is_unsettled(&Datum::Step(node)) {
            self.unused.insert(node);
        }
        Ok(Datum::Step(node))
    }

    /// Whether this is a step whose result depends on the parameters.
    fn is_unsettled(&self, datum: &Datum) -> bool {
        matches!(datum, Datum::Step(node) if self.steps().is_ok_and(|log| log.fact(*node).is_err()))
    }

    /// Notes the arguments that an open step looks at in every case.
    fn note_needed(&mut self, op: &Op, arguments: &[Datum]) {
        match op {
            _ if !self.logging => {}
            Op::And | Op::Or | Op::If => {
                if let Some(first) = arguments.iter().find(|datum| self.is_unsettled(datum)) {
                    self.unused.remove(first);
                }
            }
            _ => arguments.iter().for_each(|datum| self.unused.remove(datum)),
        }
    }

    /// Ends the guards beyond a depth.
    #[inline]
    pub(super) fn leave_guards(&mut self, depth: usize) -> Outcome<()> {
        match &mut self.prover {
            Some(prover) if self.unused.depth() > depth => Ok(self.unused.leave(depth, prover)?),
            _ => Ok(()),
        }
    }

    /// The step that stands for a value.
    pub fn node(&mut self, datum: &Datum) -> Outcome<Node> {
        match datum {
            Datum::Step(node) => Ok(*node),
            Datum::Held(held) if let Some(node) = held.node => Ok(node),
            Datum::List(list) if list.extent.logged => {
                let items = list.items.iter().map(|item| self.node(item));
                let items = items.collect::<Outcome<Vec<_>>>()?;
                Ok(self.prover()?.apply(Op::Sequence, &items)?)
            }
            _ => {
                let value = self.export(datum)?;
                Ok(self.prover()?.literal(value)?)
            }
        }
    }

    /// What a step established, unless that depends on the parameters.
    pub fn peek(&self, node: Node) -> Option<Value> {
        self.steps().ok()?.fact(node).ok().map(Fact::value)
    }

    /// A value of the same kind as a step's, even if that depends on the parameters.
    pub(super) fn specimen(&self, node: Node) -> Option<Value> {
        Some(self.prover.as_deref()?.specimen(node).ok()?.value())
    }

    /// A value that a step can have and that passes a test. Only the branches of an `if` can give
    /// an open step values of several kinds, so each is tried.
    pub(super) fn possible(&self, datum: &Datum, test: impl Fn(&Value) -> bool) -> Option<Datum> {
        let (&Datum::Step(node), Ok(log)) = (datum, self.steps()) else { return None };
        let (mut pending, mut seen) = (vec![node], FxHashSet::default());
        while let Some(node) = pending.pop() {
            let values = match (&log.step(node).op, log.fact(node), log.cover(node)) {
                _ if !seen.insert(node) => continue,
                (_, Err(_), Some(cover)) => {
                    cover.cases.iter().map(|case| case.fact.value()).collect()
                }
                (Op::If, Err(_), None) => {
                    pending.extend(&log.step(node).arguments[1..]);
                    continue;
                }
                _ => Vec::from_iter(self.specimen(node)),
            };
            if let Some(value) = values.iter().find(|value| test(value)) {
                return Some(self.space.import(value));
            }
        }
        None
    }

    fn read(&mut self, node: Node) -> Outcome<Datum> {
        let value = match self.prover()?.value(node) {
            Err(fault) if fault.is_open() && !self.logging => {
                self.value_in_case(node)?.ok_or(fault)?
            }
            value => value?,
        };
        match value {
            value @ (Value::Vector(_)
            | Value::Matrix(_)
            | Value::Table(_)
            | Value::Countable(_)) => Ok(Datum::Held(Arc::new(Held { value, node: Some(node) }))),
            value => {
                let datum = self.space.import(&value);
                self.pay(datum.extent().size * ITEM_COST)?;
                Ok(datum)
            }
        }
    }

    /// The same value with no step in it, where control flow needs one.
    #[inline]
    pub fn concrete(&mut self, datum: Datum) -> Outcome<Datum> {
        match datum {
            Datum::Step(node) => self.read(node),
            Datum::List(list) if list.extent.logged => self.concrete_items(&list.items),
            _ => Ok(datum),
        }
    }

    fn concrete_items(&mut self, items: &[Datum]) -> Outcome<Datum> {
        let items = items.iter().map(|item| self.concrete(item.clone())).collect::<Outcome<_>>()?;
        self.sequence(items)
    }

    /// A value as the core takes it, with every set written out.
    pub fn export(&mut self, datum: &Datum) -> Outcome<Value> {
        if let Datum::Integer(integer) = datum {
            return Ok((*integer).into());
        }
        let size = self.written_size(datum);
        self.afford(size)?;
        self.write_out(datum)
    }

    /// How many items a value has, at every depth, once its sets are written out.
    pub fn written_size(&self, datum: &Datum) -> u64 {
        let count = self.space.count(datum).unwrap_or(0);
        match datum {
            Datum::List(list) => {
                list.items.iter().map(|item| self.written_size(item)).fold(1, u64::saturating_add)
            }
            Datum::Set(set) if !set.listed.is_empty() => set.extent.size,
            _ if datum.is_set() && count > 0 => {
                count.saturating_mul(self.space.item(datum, 0).extent().size)
            }
            _ => datum.extent().size,
        }
    }

    pub(super) fn write_out(&self, datum: &Datum) -> Outcome<Value> {
        if let Some(value) = self.space.export(datum) {
            return Ok(value);
        }
        if let Datum::Step(node) = datum {
            return Ok(self.steps()?.fact(*node)?.value());
        }
        let places = 0..self.space.count(datum).unwrap_or(0);
        let items = places.map(|place| self.write_out(&self.space.item(datum, place)));
        let items = items.collect::<Outcome<_>>()?;
        Ok(if datum.is_set() { Value::Set(items) } else { Value::Sequence(items) })
    }

    /// Pays for this many items before they are built.
    pub(super) fn afford(&mut self, items: u64) -> Outcome<()> {
        self.budget.allow_items(items)?;
        self.budget.allow_bytes(items.saturating_mul(ITEM_BYTES))?;
        self.pay(items * ITEM_COST)
    }
}

/// Whether an operation needs nothing that the log has established, and is not worth sharing.
pub(super) fn is_elementary(op: &Op, arguments: &[Datum]) -> bool {
    let number =
        |datum: &Datum| matches!(datum, Datum::Integer(_) | Datum::Number(_) | Datum::Infinity);
    let plain = |datum: &Datum| !matches!(datum, Datum::Held(_)) && !datum.extent().logged;
    match op {
        Op::Compare(_) | Op::In | Op::Set | Op::Len => arguments.iter().all(plain),
        Op::Identity | Op::Uniform | Op::Point => false,
        _ => op.roles().is_empty() && arguments.iter().all(number),
    }
}

/// Which argument a fault is about, if it came from proving one fit for its role.
fn unfit_argument(prover: &mut Prover, op: &Op, nodes: &[Node], fault: &Fault) -> Option<usize> {
    if let Fault::Limit(_) | Fault::Undecided(_) = fault {
        return None;
    }
    op.roles().iter().zip(nodes).position(|(role, &node)| {
        let proof = match role {
            Role::Any => return false,
            Role::Vector => Op::AsVector,
            Role::Matrix => Op::AsMatrix,
            Role::Distribution => Op::Distribution,
            Role::Kernel | Role::Classes | Role::LongRun => Op::Kernel,
        };
        prover.apply(proof, &[node]).is_err_and(|found| found == *fault)
    })
}
