//! Runs code. In claims it logs each operation; in rules it only computes.
//!
//! [`Machine`] walks the code. What needs no walking is done by parts that see only their own
//! state: [`Frames`], [`Meter`], [`FastPath`], [`Inspector`], [`Unused`] and [`Frontier`].

mod arithmetic;
mod branches;
mod calls;
mod cases;
mod coins;
mod entries;
mod every_state;
mod fast_path;
mod fold;
mod frames;
mod gather;
mod handover;
mod inspect;
mod logic;
mod loops;
mod members;
mod meter;
mod random;
mod sequences;
mod sets;
mod spread;
mod tabulate;
mod tail;
mod unused;

pub use cases::asks_for_cases;
pub use loops::Flow;
pub use meter::{least_loop_work, least_work, pass_cost};
pub use tail::{Frontier, beyond_method};

use super::builtins::Gather;
use super::code::{Body, Code, Form, Kind};
use super::halt::{At, Attempt, Cause, Outcome};
use super::values::{Datum, Items, Roll, Space};
use crate::diagnostic::Span;
use crate::limits::Budget;
use crate::proof::parameters::Region;
use crate::proof::{Node, Op};
use crate::solve::Prover;
use fast_path::FastPath;
use frames::Frames;
use inspect::Inspector;
use meter::Meter;
use rustc_hash::FxHashMap;
use std::sync::Arc;
use unused::Unused;

/// A set or sequence of more items is too large to be given a step.
pub const LARGEST_STEP: u64 = 1 << 16;

pub struct Machine<'a> {
    pub space: &'a Space,
    pub budget: &'a Budget,
    pub frames: Frames,
    pub meter: Meter<'a>,
    pub trail: Trail,
    pub coins: coins::Coins,
    /// Those of the member of a family that is being made.
    pub arguments: Vec<Datum>,
    /// While the states are being found, those that the space does not have yet.
    pub met: Option<Roll>,
    /// Whether a program is run. A sign that is open then splits its whole row into cases.
    is_branching: bool,
    /// Workers on other threads have none.
    prover: Option<&'a mut Prover>,
    mode: Mode<'a>,
    /// Where the parameters lie, while code that needs a sign is run again case by case.
    case: Option<Arc<Region>>,
    unused: Unused,
    /// The clauses around the code being run that the path of a chain decides, outermost first.
    provisos: Vec<random::Proviso>,
}

/// What becomes of an operation.
enum Mode<'a> {
    /// It gives a value, as in a rule.
    Compute,
    /// It gives a step of the log. Within a loop, only `allowance` more may be logged.
    Log { allowance: Option<u64> },
    /// It gives a formula in the state, for all the states of a countable space that lie far out.
    Tail(Box<Frontier<'a>>),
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
        Self { prover: Some(prover), meter: Meter::of_file(budget), ..Self::worker(space, budget) }
    }

    /// A machine for another thread.
    pub fn worker(space: &'a Space, budget: &'a Budget) -> Self {
        let (trail, prover, case, frames, unused, provisos) = Default::default();
        let (mode, meter) = (Mode::Compute, Meter::new(budget));
        let (coins, arguments, met, is_branching) = Default::default();
        Self {
            space,
            budget,
            trail,
            coins,
            arguments,
            met,
            is_branching,
            prover,
            mode,
            case,
            frames,
            meter,
            unused,
            provisos,
        }
    }

    /// Runs a body and logs its operations. The result may be a step, which the caller must settle
    /// or decide; every other value is proved defined here.
    pub fn log(&mut self, body: &Body) -> Outcome<Datum> {
        self.frames.reserve(body.slots);
        self.logging(|this| this.value(&body.code))
    }

    fn logging(&mut self, work: impl FnOnce(&mut Self) -> Outcome<Datum>) -> Outcome<Datum> {
        let outer = std::mem::take(&mut self.unused);
        let result = self.in_mode(Mode::Log { allowance: None }, work);
        let (mut unused, result) = (std::mem::replace(&mut self.unused, outer), result?);
        if result.has_step() && self.space.written_size(&result) <= LARGEST_STEP {
            unused.remove(&result);
        }
        unused.prove_defined(self.prover()?)?;
        Ok(result)
    }

    /// Runs a body as rules are run.
    pub fn compute(&mut self, body: &Body) -> Outcome<Datum> {
        self.frames.reserve(body.slots);
        let code = self.fold(&body.code);
        self.value(&code)
    }

    fn in_mode<T>(&mut self, mode: Mode<'a>, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.mode, mode);
        let result = work(self);
        self.mode = outer;
        result
    }

    #[inline(always)]
    fn is_logging(&self) -> bool {
        matches!(self.mode, Mode::Log { .. })
    }

    #[inline]
    pub fn inspect(&self) -> Inspector<'_> {
        let frontier = if let Mode::Tail(frontier) = &self.mode { Some(&**frontier) } else { None };
        Inspector { space: self.space, prover: self.prover.as_deref(), frontier }
    }

    #[inline(always)]
    pub fn value(&mut self, code: &Code) -> Outcome<Datum> {
        let fast = FastPath { slots: self.frames.innermost(), alphabet: &self.space.alphabet };
        match (fast.leaf(code), code.form) {
            (Some(Datum::Integer(integer)), _) => Ok(Datum::Integer(*integer)),
            (Some(Datum::Packed(packed)), _) => Ok(Datum::Packed(*packed)),
            (None, Form::Integer) if let Some(x) = fast.integer(code) => Ok(Datum::Integer(x)),
            (None, Form::Packed) if let Some(x) = fast.packed(code) => Ok(Datum::Packed(x)),
            (None, Form::Truth) if let Some(x) = fast.truth(code) => Ok(Datum::Truth(x)),
            _ => self.compound(code),
        }
    }

    fn compound(&mut self, code: &Code) -> Outcome<Datum> {
        self.dispatch(code).or_else(|halt| self.retry_by_cases(code, halt).at(code.span))
    }

    #[inline(always)]
    fn dispatch(&mut self, code: &Code) -> Outcome<Datum> {
        match &code.kind {
            Kind::Constant(datum) => Ok(datum.clone()),
            Kind::Variable(slot) => Ok(self.frames[*slot].clone()),
            Kind::Arithmetic(operators) => self.arithmetic(code, operators),
            Kind::Comparison(tests) => self.comparison(code, tests),
            Kind::Not => self.value(&code.parts[0]).and_then(|x| self.not(x, &code.parts[0])),
            Kind::Power => self.power(code),
            Kind::Range => self.range(code),
            Kind::SizedStates => Err(self.unlisted_states()),
            Kind::Index => self.index(code),
            Kind::Permutations => self.permutations(code),
            Kind::If => self.conditional(&code.parts),
            Kind::Listed(Gather::Sequence) => self.tuple(&code.parts),
            Kind::Listed(gather) | Kind::Items(gather) | Kind::Loop(gather, _) => {
                self.gather(*gather, code)
            }
            Kind::Call(function) => self.call(function, code),
            Kind::Tabulate(function) => self.vector_of(function),
            Kind::Labels(function) => self.labels_of(function),
            Kind::Question(op) => self.question(op, code),
            Kind::Entry => self.entry(code),
            Kind::Tabular => self.tabular(code),
            Kind::Edit(edit) => self.edit(*edit, code),
            Kind::Union | Kind::Without => self.set_operation(code),
            Kind::Chance { is_nested } => self.toss(code, *is_nested),
            Kind::IfSet(name) => self.if_set(name, code),
            Kind::Member(family) => self.member_of(family, code),
            Kind::Argument(place) => Ok(self.arguments[*place].clone()),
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
        if let Some(datum) = self.builtin_of_sizes(op, code)? {
            return Ok(datum);
        }
        let arguments = self.values(&code.parts)?;
        let quick = match (op, &arguments[..]) {
            (Op::Len, [x]) => Datum::integer(self.space.count(x).and_then(|n| n.try_into().ok())),
            (Op::Negate, [Datum::Integer(x)]) => Some(Datum::Integer(-x)),
            (Op::Negate, [Datum::Number(x)]) if x.as_words().is_some() => Some((-x).into()),
            _ if self.is_logging() => None,
            (Op::Abs, [Datum::Integer(x)]) => Some(Datum::Integer(x.abs())),
            (Op::StartingAt, [Datum::Held(vector), from]) => {
                self.space.state(from).and_then(|from| entries::of_vector(&vector.value, from))
            }
            _ => None,
        };
        quick.map_or_else(|| self.apply(op.clone(), &arguments, &code.parts), Ok)
    }
}
