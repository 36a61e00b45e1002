//! Runs code. In claims it logs each operation; in rules it only computes.

mod arithmetic;
mod calls;
mod cases;
mod describe;
mod entries;
mod factors;
mod fold;
mod gather;
mod logic;
mod loops;
mod operations;
mod sequences;
mod sets;
mod spread;
mod tails;
mod unused;
mod weights;
mod words;
mod work;

pub use cases::asks_for_cases;
pub use loops::Flow;
pub use tails::beyond_method;

use super::code::{Body, Code, Form, Kind, Slot};
use super::halt::{At, Attempt, Cause, Outcome};
use super::values::{Datum, Items, Space};
use crate::diagnostic::Span;
use crate::limits::Budget;
use crate::proof::parameters::Region;
use crate::proof::{Node, Op};
use crate::solve::Prover;
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// A set or sequence of more items is too large to be given a step.
pub const LARGEST_STEP: u64 = 1 << 16;

pub struct Machine<'a> {
    pub space: &'a Space,
    pub budget: &'a Budget,
    /// Workers on other threads have none.
    prover: Option<&'a mut Prover>,
    logging: bool,
    /// The case of the parameters for which a rule is being run again. Nothing is remembered then.
    case: Option<Arc<Region>>,
    /// The frames of the calls under way. The innermost starts at `base`.
    stack: Vec<Datum>,
    base: usize,
    /// Work done so far, and how much of it the budget has been paid.
    worked: u64,
    paid: u64,
    /// How many loops are being logged, one within another.
    open_loops: usize,
    /// How many more operations those loops may log.
    allowance: u64,
    pub trail: Trail,
    unused: unused::Unused,
    /// Set while a countable kernel or distribution is worked out.
    frontier: Option<Box<tails::Frontier>>,
}

/// Where logged steps came from, for diagnostics.
#[derive(Debug, Default)]
pub struct Trail {
    /// The two sides of each comparison.
    pub sides: FxHashMap<Node, [Span; 2]>,
    /// For each `all` or `any` that stopped early, the values of its variables then.
    pub stops: FxHashMap<Node, Vec<String>>,
    /// The operation behind each step whose result depends on the parameters.
    pub open: FxHashMap<Node, Attempt>,
    /// The loops that were computed without being logged.
    pub unlogged: Vec<Span>,
}

impl<'a> Machine<'a> {
    /// The machine of a file. It logs nothing until [`Machine::log`] asks it to.
    pub fn new(space: &'a Space, budget: &'a Budget, prover: &'a mut Prover) -> Self {
        Self { prover: Some(prover), ..Self::worker(space, budget) }
    }

    /// A machine for another thread.
    pub fn worker(space: &'a Space, budget: &'a Budget) -> Self {
        let (stack, trail) = Default::default();
        let (prover, logging) = (None, false);
        let (base, worked, paid, open_loops, allowance) = (0, 0, 0, 0, 0);
        Self {
            space,
            budget,
            prover,
            logging,
            case: None,
            stack,
            base,
            worked,
            paid,
            open_loops,
            allowance,
            trail,
            unused: Default::default(),
            frontier: None,
        }
    }

    /// Runs a body and logs its operations. The result may be a step, which the caller must settle
    /// or decide; every other value is proved defined here.
    pub fn log(&mut self, body: &Body) -> Outcome<Datum> {
        self.reserve(body.slots);
        let result = self.in_mode(true, |machine| machine.value(&body.code));
        let (mut unused, result) = (std::mem::take(&mut self.unused), result?);
        if result.extent().logged && self.written_size(&result) <= LARGEST_STEP {
            unused.remove(&result);
        }
        unused.prove_defined(self.prover()?)?;
        Ok(result)
    }

    /// Runs a body as rules are run.
    pub fn compute(&mut self, body: &Body) -> Outcome<Datum> {
        self.reserve(body.slots);
        let code = self.fold(&body.code);
        self.value(&code)
    }

    /// Makes the outermost frame hold at least this many variables.
    pub fn reserve(&mut self, slots: Slot) {
        if self.stack.len() < self.base + slots {
            self.stack.resize(self.base + slots, Datum::ZERO);
        }
    }

    fn in_mode<T>(&mut self, logging: bool, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.logging, logging);
        let result = work(self);
        self.logging = outer;
        result
    }

    #[inline]
    pub fn variable(&self, slot: Slot) -> &Datum {
        &self.stack[self.base + slot]
    }

    #[inline]
    pub fn assign(&mut self, slot: Slot, datum: Datum) {
        self.stack[self.base + slot] = datum;
    }

    #[inline(always)]
    pub fn value(&mut self, code: &Code) -> Outcome<Datum> {
        match (self.leaf(code), code.form) {
            (Some(Datum::Integer(integer)), _) => Ok(Datum::Integer(*integer)),
            (Some(Datum::Packed(word)), _) => Ok(Datum::Packed(*word)),
            (None, Form::Integer) if let Some(x) = self.integer(code) => Ok(Datum::Integer(x)),
            (None, Form::Word) if let Some(word) = self.word(code) => Ok(Datum::Packed(word)),
            (None, Form::Truth) if let Some(x) = self.integer_test(code) => Ok(Datum::Truth(x)),
            _ => self.compound(code),
        }
    }

    /// The value of a constant or variable, without a copy.
    #[inline(always)]
    fn leaf<'c>(&'c self, code: &'c Code) -> Option<&'c Datum> {
        match &code.kind {
            Kind::Constant(datum) => Some(datum),
            Kind::Variable(slot) => Some(self.variable(*slot)),
            _ => None,
        }
    }

    fn compound(&mut self, code: &Code) -> Outcome<Datum> {
        self.operation(code).or_else(|halt| self.retry_by_cases(code, halt).at(code.span))
    }

    #[inline(always)]
    fn operation(&mut self, code: &Code) -> Outcome<Datum> {
        match &code.kind {
            Kind::Constant(datum) => Ok(datum.clone()),
            Kind::Variable(slot) => Ok(self.variable(*slot).clone()),
            Kind::Arithmetic(operators) => self.arithmetic(code, operators),
            Kind::Comparison(tests) => self.comparison(code, tests),
            Kind::Negate => self.negate(code),
            Kind::Not => self.not(code),
            Kind::Power => self.power(code),
            Kind::Range => self.range(code),
            Kind::Index => self.index(code),
            Kind::Permutations => self.permutations(code),
            Kind::If => self.conditional(&code.parts),
            Kind::Listed(gather) => self.gather_listed(*gather, code),
            Kind::Items(gather) => self.gather_items(*gather, code),
            Kind::Loop(gather, clauses) => self.gather_loop(*gather, clauses, code),
            Kind::Call(function) => self.call(function, code),
            Kind::Tabulate(function) => self.vector_of(function),
            Kind::Entry => self.entry(code),
            Kind::Tabular => self.tabular(code),
            Kind::Edit(edit) => self.edit(*edit, code),
            Kind::Apply(op) => self.builtin(op, code),
            Kind::Invalid => Err(Cause::Reported.into()),
        }
    }

    fn values(&mut self, parts: &[Code]) -> Outcome<Items> {
        let mut values = Items::new();
        for part in parts {
            values.push(self.value(part)?);
        }
        Ok(values)
    }

    #[inline(never)]
    fn builtin(&mut self, op: &Op, code: &Code) -> Outcome<Datum> {
        let arguments = self.values(&code.parts)?;
        let quick = match (op, &arguments[..]) {
            (Op::Len, [collection]) => self.length(collection),
            _ if self.logging => None,
            (Op::Abs, [Datum::Integer(x)]) => Some(Datum::Integer(x.abs())),
            (Op::StartingAt, [Datum::Held(vector), from]) => {
                self.space.state(from).and_then(|from| entries::of_vector(&vector.value, from))
            }
            _ => None,
        };
        quick.map_or_else(|| self.apply(op.clone(), &arguments, &code.parts), Ok)
    }
}
