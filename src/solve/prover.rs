//! Builds a log: shares equal steps, and proves each argument to be what its operation needs.

use super::Solver;
use super::bounding::{Dependents, without_digits};
use super::parameters::{self, Findings, Undecided};
use crate::chain::{StateSpace, Value};
use crate::limits::Budget;
use crate::number::symbolic::Variable;
use crate::proof::bounds::Need;
use crate::proof::{Fact, Fault, Log, Node, Op, Role, Verdict};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use std::hash::BuildHasher;
use std::sync::Arc;

#[derive(Debug)]
pub struct Prover {
    pub(super) log: Log,
    pub(super) budget: Budget,
    /// Steps by the hash of their operation and arguments.
    known: FxHashMap<u64, Node>,
    /// The steps whose values depend on the path of a chain, whether or not they are open.
    random: FxHashSet<Node>,
    /// Whether any step is an [`Op::Rates`].
    has_rates: bool,
    /// The parameters that may still be narrowed, each with the first step after its declaration.
    pub(super) unused: FxHashMap<Variable, Node>,
    pub(super) dependents: Dependents,
    /// The parameter that is the size of the chain, if one is.
    pub size: Option<Variable>,
}

/// How a claim came out.
#[derive(Clone, Debug)]
pub struct Decision {
    /// A refutation's point is [`Log::counterexample`], and any cases are [`Log::cover`].
    pub verdict: Verdict,
    pub undecided: Option<Undecided>,
}

impl From<Verdict> for Decision {
    fn from(verdict: Verdict) -> Self {
        Self { verdict, undecided: None }
    }
}

impl Prover {
    pub fn new(budget: Budget) -> Self {
        Self {
            log: Log::default(),
            budget,
            known: FxHashMap::default(),
            random: FxHashSet::default(),
            has_rates: false,
            unused: FxHashMap::default(),
            dependents: Dependents::default(),
            size: None,
        }
    }

    /// One that goes on from a log with no steps.
    pub fn of_log(log: Log, budget: Budget) -> Self {
        Self { log, ..Self::new(budget) }
    }

    pub fn declare(&mut self, space: Arc<StateSpace>) {
        self.log.declare(space);
    }

    pub fn log(&self) -> &Log {
        &self.log
    }

    pub fn into_log(self) -> Log {
        self.log
    }

    pub fn is_random(&self, node: Node) -> bool {
        self.random.contains(&node)
    }

    pub fn has_random(&self) -> bool {
        !self.random.is_empty()
    }

    /// Whether a step is proved to hold rates, in each case if it is open.
    pub fn is_rates(&self, node: Node) -> bool {
        self.has_rates && self.specimen(node).is_ok_and(|fact| fact.is_rates())
    }

    pub fn literal(&mut self, value: impl Into<Value>) -> Result<Node, Fault> {
        self.apply(Op::Literal(value.into()), &[])
    }

    /// Logs an operation, unless an equal one is logged. A list becomes a vector or matrix where
    /// one is needed, and a matrix or vector is proved to be a kernel or distribution.
    pub fn apply(&mut self, op: Op, arguments: &[Node]) -> Result<Node, Fault> {
        let node = self.log_step(op, arguments, false)?;
        self.make_exact(node)
            .or_else(|fault| if fault.needs(Need::Digits) { Ok(()) } else { Err(fault) })?;
        Ok(node)
    }

    /// [`Prover::apply`], except that a heavy value is not found until it is known how much of it is needed.
    pub fn apply_lazily(&mut self, op: Op, arguments: &[Node]) -> Result<Node, Fault> {
        self.log_step(op, arguments, true)
    }

    fn log_step(&mut self, op: Op, arguments: &[Node], lazily: bool) -> Result<Node, Fault> {
        if let (Op::Exp, &[power]) = (&op, arguments)
            && self.is_matrix(power)
        {
            let factors = self.rates_and_time(power)?;
            return self.log_step(Op::Transition, &factors, lazily);
        }
        let mut arguments = arguments.to_vec();
        for (argument, &role) in arguments.iter_mut().zip(op.roles()) {
            *argument = self.establish(role, *argument, lazily)?;
        }
        if matches!(op, Op::Entry | Op::StartingAt) && !arguments.is_empty() {
            let role = if arguments.len() == 3 { Role::Matrix } else { Role::Vector };
            arguments[0] = self.establish(role, arguments[0], lazily)?;
        }
        // Hashing a whole table would cost more than sharing it could save.
        let large =
            matches!(op, Op::Literal(Value::Matrix(_) | Value::Vector(_) | Value::Table(_)));
        let hash = (!large).then(|| FxBuildHasher.hash_one((&op, &arguments)));
        let known = hash.and_then(|hash| self.known.get(&hash)).copied();
        if let Some(node) = known
            && (&self.log.step(node).op, &self.log.step(node).arguments) == (&op, &arguments)
        {
            return Ok(node);
        }
        let is_random = match op {
            Op::Process | Op::Clock => true,
            Op::Probability | Op::PathMean | Op::PathVariance => false,
            _ => self.has_random() && arguments.iter().any(|&argument| self.is_random(argument)),
        };
        self.has_rates |= op == Op::Rates;
        let mut node = self.push(&op, &arguments, lazily)?;
        if op == Op::Invariant && self.log.fact(node).is_err() && self.is_composition(arguments[0])
        {
            let kernel = self.set_apart(arguments[0])?;
            node = self.push(&op, &[kernel, arguments[1]], lazily)?;
        }
        self.random.extend(is_random.then_some(node));
        self.known.extend(hash.map(|hash| (hash, node)));
        Ok(node)
    }

    fn is_matrix(&self, node: Node) -> bool {
        let is_matrix = |value| matches!(value, Value::Matrix(_) | Value::Sequence(_));
        self.specimen(node).is_ok_and(|fact| is_matrix(fact.value()))
    }

    /// The Q and t of a matrix that is written t·Q, Q·t, Q/c or Q.
    fn rates_and_time(&mut self, matrix: Node) -> Result<[Node; 2], Fault> {
        let (step, one) = (self.log.step(matrix).clone(), self.literal(1)?);
        let is_number = |node| self.specimen(node).is_ok_and(|fact| fact.number().is_ok());
        Ok(match (&step.op, &step.arguments[..]) {
            (Op::Multiply, &[time, rates] | &[rates, time]) if is_number(time) => [rates, time],
            (Op::Divide, &[rates, divisor]) => [rates, self.apply(Op::Divide, &[one, divisor])?],
            _ => [matrix, one],
        })
    }

    /// A step that proves a value fit for a role, so that later uses need not prove it again.
    fn establish(&mut self, role: Role, node: Node, lazily: bool) -> Result<Node, Fault> {
        let op = match (role, self.log.fact(node).ok()) {
            (Role::Vector, Some(Fact::Value(Value::Sequence(_)))) => Op::AsVector,
            (Role::Matrix, Some(Fact::Value(Value::Sequence(_)))) => Op::AsMatrix,
            (Role::Vector, Some(Fact::Bounded(list))) if list.op == Op::Sequence => Op::AsVector,
            (Role::Matrix, Some(Fact::Bounded(list))) if list.op == Op::Sequence => Op::AsMatrix,
            (Role::Any | Role::Vector | Role::Matrix, _)
            // Certificates state this step again for a countable kernel.
            | (Role::Kernel, Some(Fact::Chain(_, Value::Matrix(_))))
            | (Role::Distribution, Some(Fact::Distribution(_)))
            | (Role::Classes, Some(Fact::Classes(_)))
            | (Role::LongRun, Some(Fact::LongRun(_))) => return Ok(node),
            (Role::Kernel | Role::Rates, _) if self.is_rates(node) => return Ok(node),
            // A bounded step stands where its exact value would, and is followed by the same steps.
            (_, Some(Fact::Bounded(bounded)))
                if matches!(
                    (role, &bounded.op),
                    (Role::Kernel, Op::Kernel)
                        | (Role::Distribution, Op::Distribution | Op::Stationary)
                        | (Role::LongRun, Op::LongRun)
                ) =>
            {
                return Ok(node);
            }
            (Role::Kernel, _) => Op::Kernel,
            (Role::Rates, _) => Op::Rates,
            (Role::Distribution, _) => Op::Distribution,
            (Role::Classes, _) => Op::Classify,
            (Role::LongRun, _) => Op::LongRun,
        };
        self.log_step(op, &[node], lazily)
    }

    /// The verdict on a true-or-false step, for all values of the parameters.
    pub fn decide(&mut self, claim: Node) -> Result<Decision, Fault> {
        self.note_use(claim);
        let findings = match self.log.fact(claim) {
            Ok(fact) => {
                let refuted = !require_claim(fact)? && self.log.is_symbolic(claim);
                let least = match self.size.as_ref().filter(|_| refuted) {
                    None => None,
                    size => parameters::least_point(self.log.domain(), size, &self.budget)?,
                };
                let counterexample = least.or(refuted.then(|| self.log.admissible_point().clone()));
                Findings { counterexample, ..Findings::default() }
            }
            Err(_) => self.explore(claim, true)?,
        };
        for case in self.log.cover(claim).iter().flat_map(|cover| &cover.cases) {
            require_claim(&case.fact)?;
        }
        let point = findings.counterexample.map(|point| self.log.restrict(claim, point));
        // With no parameter to pin, a fact that is false needs no point.
        if let Some(point) =
            point.filter(|point| !point.is_empty() || self.log.fact(claim).is_err())
        {
            self.log.add_counterexample(claim, point, &mut Solver, &self.budget)?;
        }
        let verdict = self.log.verdict(claim);
        self.promise(claim, Some(verdict));
        Ok(Decision {
            verdict,
            undecided: findings.undecided.filter(|_| verdict == Verdict::Undecided),
        })
    }

    /// Makes sure that a declared or shown step has a value for all values of the parameters.
    /// An open step gets a [`Log::cover`], and a bounded one its exact value or else its digits.
    pub fn settle(&mut self, node: Node) -> Result<(), Fault> {
        self.reveal(node)?;
        self.settle_lazily(node)
    }

    /// [`Prover::settle`], except that a bounded step stays as it is.
    pub fn settle_lazily(&mut self, node: Node) -> Result<(), Fault> {
        self.note_use(node);
        self.cover(node).map(|()| self.promise(node, None))
    }

    /// [`Prover::settle`], except that a power with no closed form stays open: it has a recurrence.
    pub fn settle_shown(&mut self, node: Node) -> Result<(), Fault> {
        let step = self.log.step(node);
        let recurs = matches!(step.op, Op::Power | Op::Evolve)
            && step.arguments.iter().all(|&argument| self.log.fact(argument).is_ok())
            && self.log.fact(node).is_err_and(|fault| fault == parameters::irrational());
        self.note_use(node);
        if recurs { Ok(()) } else { self.settle(node) }
    }

    /// The value of a step as one formula, with choices where it differs from case to case.
    pub fn value(&mut self, node: Node) -> Result<Value, Fault> {
        self.make_exact(node).map_err(without_digits)?;
        self.cover(node)?;
        let Some(cover) = self.log.cover(node).filter(|_| self.log.fact(node).is_err()) else {
            return Ok(self.log.fact(node)?.value());
        };
        match &parameters::pieces(&self.log, node, &self.budget)[..] {
            [only] => Ok(only.case.fact.value()),
            _ => parameters::merged(cover, &self.budget),
        }
    }

    /// The fact of a step; for an open one, its fact at some point, which tells its kind.
    pub fn specimen(&self, node: Node) -> Result<Fact, Fault> {
        let open = |_| parameters::specimen(&self.log, node, &self.budget);
        self.log.fact(node).cloned().or_else(open)
    }

    fn cover(&mut self, node: Node) -> Result<(), Fault> {
        if self.log.fact(node).is_ok() || self.log.cover(node).is_some() {
            return Ok(());
        }
        self.explore(node, false)?.undecided.map_or(Ok(()), |why| Err(Fault::Undecided(why.reason)))
    }

    /// Searches the cases of an open step, and has them checked if they cover the domain.
    pub(super) fn explore(&mut self, node: Node, claim: bool) -> Result<Findings, Fault> {
        let mut findings =
            parameters::explore(&self.log, node, claim, self.size.as_ref(), &self.budget)?;
        if findings.covered {
            self.log.add_cover(node, std::mem::take(&mut findings.tree), &self.budget)?;
        }
        Ok(findings)
    }

    fn note_use(&mut self, node: Node) {
        if !self.unused.is_empty() {
            let used = self.log.parameters_of(node);
            self.unused.retain(|variable, _| !used.contains(variable));
        }
    }
}

fn require_claim(fact: &Fact) -> Result<bool, Fault> {
    fact.truth().ok_or_else(|| Fault::Argument {
        place: 0,
        expected: "a true-or-false claim".into(),
        found: fact.value().kind().into(),
    })
}
