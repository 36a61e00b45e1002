//! Hands operations to the core, and turns values into steps and back.

use super::meter::ITEM_COST;
use super::{Machine, Mode, cases};
use crate::chain::Value;
use crate::eval::code::Code;
use crate::eval::errors::questions;
use crate::eval::halt::{Attempt, Cause, Halt, Outcome};
use crate::eval::values::{Datum, Held, Space};
use crate::limits::Budget;
use crate::proof::parameters::Region;
use crate::proof::{Checker, Fact, Fault, Node, Op, Role};
use crate::solve::{Prover, Solver};
use smallvec::SmallVec;
use std::sync::Arc;

/// Work units for handing one operation to the core.
const HANDOVER_COST: u64 = 600;

/// Does some work with a checker that logs nothing. Only formulas need a region.
#[inline]
pub fn checking<T>(
    space: &Space,
    budget: &Budget,
    region: Option<&Arc<Region>>,
    work: impl FnOnce(&mut Checker) -> T,
) -> T {
    let mut solver = Solver;
    let mut checker = Checker::new(&space.states, &mut solver, budget);
    if let Some(region) = region {
        checker = checker.within(region);
    }
    work(&mut checker)
}

/// The result of an elementary operation.
#[inline]
pub fn unlogged(
    space: &Space,
    budget: &Budget,
    region: Option<&Arc<Region>>,
    op: Op,
    facts: &[Fact],
    places: &[Code],
) -> Outcome<Value> {
    let facts: SmallVec<[_; 2]> = facts.iter().collect();
    let fact = checking(space, budget, region, |cx| cx.apply(&op, &facts));
    Ok(fact.map_err(|fault| Cause::Fault(fault, Some(Attempt::new(op, places))))?.value())
}

impl Machine<'_> {
    pub fn prover(&mut self) -> Outcome<&mut Prover> {
        self.prover.as_deref_mut().ok_or_else(|| Cause::NeedsProver.into())
    }

    /// The core's result for an operation. `places` are the arguments as written, for errors.
    pub(super) fn apply(&mut self, op: Op, arguments: &[Datum], places: &[Code]) -> Outcome<Datum> {
        self.meter.pay(HANDOVER_COST)?;
        if let Mode::Tail(frontier) = &mut self.mode
            && let Some(result) = frontier.apply(&op, arguments, &self.case)?
        {
            return Ok(result);
        }
        if !self.is_logging() && is_elementary(&op, arguments) {
            let values = arguments.iter().map(|argument| self.export(argument).map(Fact::from));
            let facts = values.collect::<Outcome<SmallVec<[_; 2]>>>()?;
            let symbolic = facts.iter().any(|fact| fact.value().is_symbolic());
            let region = symbolic.then(|| self.region()).transpose()?;
            let value = unlogged(self.space, self.budget, region, op, &facts, places)?;
            return Ok(self.space.import(&value));
        }
        self.mode.use_allowance()?;
        let nodes = arguments.iter().map(|argument| self.node(argument));
        let nodes = nodes.collect::<Outcome<SmallVec<[_; 3]>>>()?;
        let prover = self.prover.as_deref_mut().ok_or(Cause::NeedsProver)?;
        let node = prover.apply_lazily(op.clone(), &nodes).map_err(|fault| {
            let unfit = unfit_argument(prover, &op, &nodes, &fault);
            Cause::Fault(fault, Some(Attempt { unfit, ..Attempt::new(op.clone(), places) }))
        })?;
        if prover.log().fact(node).is_err() {
            if let Mode::Log { .. } = self.mode {
                self.unused.remove_operands(&op, arguments, prover.log());
            }
            self.trail.open.insert(node, Attempt::new(op, places));
        }
        self.adopt(node)
    }

    /// A step as the result of an expression: itself when logging, or else its value.
    pub(super) fn adopt(&mut self, node: Node) -> Outcome<Datum> {
        if !self.is_logging() {
            return self.read(node);
        }
        if self.inspect().log()?.fact(node).is_err() {
            self.unused.insert(node);
        }
        Ok(Datum::Step(node))
    }

    /// The step that stands for a value.
    pub fn node(&mut self, datum: &Datum) -> Outcome<Node> {
        match datum {
            Datum::Step(node) => Ok(*node),
            Datum::Held(held) if let Some(node) = held.node => Ok(node),
            Datum::List(list) if list.extent.logged => {
                let items = list.items.iter().map(|item| self.node(item));
                let items = items.collect::<Outcome<Vec<_>>>()?;
                Ok(self.prover()?.apply_lazily(Op::Sequence, &items)?)
            }
            _ => {
                let value = self.export(datum)?;
                Ok(self.prover()?.literal(value)?)
            }
        }
    }

    fn read(&mut self, node: Node) -> Outcome<Datum> {
        if self.prover()?.is_random(node) {
            return Err(questions::unasked(self.inspect().log()?, node).into());
        }
        let value = match self.prover()?.value(node) {
            Err(fault) if fault.is_open() && !self.is_logging() => {
                let cover = self.inspect().log()?.cover(node);
                let in_case = |cx: &mut Checker| cases::value_in_case(cx, cover);
                checking(self.space, self.budget, Some(self.region()?), in_case)?.ok_or(fault)?
            }
            value => value?,
        };
        match self.space.import(&value) {
            Datum::Held(_) => Ok(Datum::Held(Arc::new(Held { value, node: Some(node) }))),
            datum => self.meter.pay(datum.extent().size * ITEM_COST).map(|()| datum),
        }
    }

    /// The same value with no step in it, where control flow needs one.
    #[inline]
    pub(super) fn concrete(&mut self, datum: Datum) -> Outcome<Datum> {
        match datum {
            Datum::Step(node) => self.read(node),
            Datum::List(list) if list.extent.logged => self.concrete_items(&list.items),
            _ => Ok(datum),
        }
    }

    /// The value of code, with no step in it.
    #[inline(always)]
    pub fn known(&mut self, code: &Code) -> Outcome<Datum> {
        let datum = self.value(code)?;
        self.concrete(datum)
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
        self.meter.afford(self.space.written_size(datum))?;
        self.inspect().write_out(datum)
    }

    /// The error for a value that should have been a state.
    #[cold]
    pub fn not_a_state(&mut self, datum: &Datum, code: &Code) -> Box<Halt> {
        let fault = self.export(datum).map(Fault::NotAState);
        fault.map_or_else(|halt| halt, Into::into).at(code.span)
    }
}

/// Whether an operation needs nothing that the log has established, and is not worth sharing.
pub fn is_elementary(op: &Op, arguments: &[Datum]) -> bool {
    let plain = |datum: &Datum| !matches!(datum, Datum::Held(_)) && !datum.has_step();
    match op {
        Op::Compare(_) | Op::In | Op::Set | Op::Len => arguments.iter().all(plain),
        _ => !op.needs_states() && arguments.iter().all(Datum::is_number),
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
            Role::Rates => Op::Rates,
            Role::Kernel | Role::Classes | Role::LongRun => Op::Kernel,
        };
        prover.apply_lazily(proof, &[node]).is_err_and(|found| found == *fault)
    })
}
