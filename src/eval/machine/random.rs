//! Values that depend on a chain's path. Each is a step of the log, which only a question can use.

use super::Machine;
use crate::chain::Shape;
use crate::eval::builtins::Gather;
use crate::eval::code::{Clause, Code, Function, Kind, Pattern};
use crate::eval::errors::questions;
use crate::eval::halt::{At, Cause, Outcome};
use crate::eval::values::{Datum, Items};
use crate::number::Signs;
use crate::proof::{Fault, Log, Node, Op, Time};
use rustc_hash::FxHashSet;

/// A clause of a loop that the path decides, so that it becomes part of each term.
#[derive(Clone, Debug)]
pub(super) enum Proviso {
    If(Datum),
    /// The loop's variable runs from the first to the second, in a [`Op::Total`] or an
    /// [`Op::Integral`].
    Times(Op, [Datum; 2]),
}

/// What the questions within a function do with its variables.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Asking {
    Nothing,
    /// `expect(A * B)`, which is meant for random arguments.
    AboutArguments,
    /// `probability(T <= n)`. A random `n` would become a part of the question, though it may be
    /// meant as a value at which to read the answer.
    WithArguments,
}

/// Some code, and that of every function that it calls.
fn with_callees(code: &Code) -> Vec<&Code> {
    let (mut all, mut seen, mut next) = (vec![code], FxHashSet::default(), 0);
    while let Some(&code) = all.get(next) {
        all.extend(&code.parts);
        if let Kind::Call(function) = &code.kind
            && seen.insert(&function.name)
        {
            all.push(&function.body.code);
        }
        next += 1;
    }
    all
}

/// A step that is wanted, among those that a step is made from by way of operations that pass.
fn source(
    log: &Log,
    node: Node,
    passes: impl Fn(&Op) -> bool,
    is_wanted: impl Fn(&Op) -> bool,
) -> Option<Node> {
    let (mut pending, mut seen) = (vec![node], FxHashSet::default());
    while let Some(node) = pending.pop() {
        let step = log.step(node);
        if is_wanted(&step.op) {
            return Some(node);
        } else if step.op.is_transparent() || matches!(step.op, Op::Define(_)) || passes(&step.op) {
            pending.extend(step.arguments.iter().filter(|&&part| seen.insert(part)));
        }
    }
    None
}

/// Whether a random value is a hitting time or an integral in continuous time, or arithmetic on one.
fn is_real_time(log: &Log, node: Node) -> Option<bool> {
    use Op::{Abs, Add, Divide, If, Max, Min, Multiply, Negate, Power, Subtract};
    let is_arithmetic = |op: &Op| {
        matches!(op, Add | Subtract | Negate | Multiply | Divide | Power | Abs | Min | Max | If)
    };
    let is_time = |op: &Op| matches!(op, Op::Hit | Op::NextHit | Op::Integral);
    let time = source(log, node, is_arithmetic, is_time)?;
    let chain = source(log, time, |_| true, |op| *op == Op::Process)?;
    Some(log.fact(log.step(chain).arguments[0]).ok()?.time()? == Time::Continuous)
}

impl Machine<'_> {
    pub(super) fn asking(&self, function: &Function) -> Asking {
        let is_random =
            |code: &Code| code.constant().is_some_and(|datum| self.inspect().is_random(datum));
        let kind = |question: &Code| {
            let is_outer =
                |code: &Code| matches!(code.kind, Kind::Variable(slot) if slot < question.scope);
            if !matches!(question.kind, Kind::Question(_)) || !question.any(&is_outer) {
                Asking::Nothing
            } else if with_callees(question).into_iter().any(is_random) {
                Asking::WithArguments
            } else {
                Asking::AboutArguments
            }
        };
        with_callees(&function.body.code).into_iter().map(kind).max().unwrap_or(Asking::Nothing)
    }

    /// What a function makes of an argument. Of the state at an infinite time it makes no value,
    /// even by an `if`, though it may make an event.
    pub(super) fn needing(&mut self, argument: &Datum, result: Datum) -> Outcome<Datum> {
        let inspect = self.inspect();
        let is_event = matches!(result, Datum::Step(node) if inspect.unnamed(node).is_some_and(|step| {
            matches!(step.op, Op::Compare(_) | Op::In | Op::And | Op::Or | Op::Not)
        }));
        let is_value = matches!(result, Datum::Step(_)) && inspect.is_random(&result) && !is_event;
        if !(is_value
            && inspect.is_random_state(argument)
            && inspect.reads_at_random_time(argument))
        {
            return Ok(result);
        }
        let exists = self.exists_then(argument)?;
        self.apply(Op::If, &[exists, result, argument.clone()], &[])
    }

    /// The event that a value has no state at an infinite time in it.
    fn exists_then(&mut self, item: &Datum) -> Outcome<Datum> {
        self.apply(Op::Compare(Signs::Zero), &[item.clone(), item.clone()], &[])
    }

    /// `probability`, `expect` or `variance`. Its parts are logged even within a rule or function.
    #[inline(never)]
    pub(super) fn question(&mut self, op: &Op, code: &Code) -> Outcome<Datum> {
        let ask = |this: &mut Self| {
            let parts = this.values(&code.parts).map_err(|mut halt| {
                if let Cause::Error(error) = &mut halt.cause {
                    questions::within_a_question(error);
                }
                halt
            })?;
            this.apply(op.clone(), &parts, &code.parts)
        };
        if self.is_logging() {
            return ask(self);
        }
        self.prover()?;
        let answer = self.logging(ask)?;
        self.concrete(answer)
    }

    /// `all(X[t] == s for t in 0..2)` reads as a claim about an interval, but is one about three times.
    pub(super) fn refuse_range_of_real_times(&self, code: &Code) -> Outcome<()> {
        let Kind::Loop(_, clauses) = &code.kind else { return Ok(()) };
        let is_continuous = |chain: &Code| {
            let node = chain.constant().and_then(|chain| self.inspect().random_step(chain));
            let random = node.and_then(|node| self.inspect().log().ok()?.fact(node).ok()?.random());
            random.is_some_and(|random| random.is_continuous())
        };
        for (clause, source) in clauses.roles.iter().zip(&code.parts) {
            let Clause::In(Pattern::Variable(slot, _)) = clause else { continue };
            let is_time = |part: &Code| {
                matches!((&part.kind, &*part.parts), (Kind::Index, [chain, time])
                    if matches!(time.kind, Kind::Variable(own) if own == *slot) && is_continuous(chain))
            };
            if let Kind::Range | Kind::Constant(Datum::Range { .. }) = source.kind
                && code.any(&is_time)
            {
                return Err(questions::range_of_real_times()).at(source.span);
            }
        }
        Ok(())
    }

    /// `T in 0..2` reads as an event about an interval, but is one about three times.
    pub(super) fn refuse_real_time_in_range(
        &self,
        item: &Datum,
        collection: &Datum,
        code: &Code,
    ) -> Outcome<()> {
        let inspect = self.inspect();
        let is_range =
            matches!(code.kind, Kind::Range) || matches!(collection, Datum::Range { .. });
        let is_real = || is_real_time(inspect.log().ok()?, inspect.random_step(item)?);
        match is_range && is_real() == Some(true) {
            true => Err(questions::real_time_in_range()).at(code.span),
            false => Ok(()),
        }
    }

    /// Refuses a random value where an ordinary one is needed.
    pub fn require_certain(&self, datum: &Datum, code: &Code) -> Outcome<()> {
        match self.inspect().random_step(datum) {
            Some(node) => Err(questions::unasked(self.inspect().log()?, node)).at(code.span),
            None => Ok(()),
        }
    }

    /// The state at some time is read from the vector of a function's values, where it has one,
    /// so that the function keeps its name in the statement.
    pub(super) fn tabulated_call(
        &mut self,
        function: &Function,
        argument: &Datum,
    ) -> Outcome<Option<Datum>> {
        if !self.inspect().is_random_state(argument) || self.space.line.is_some() {
            return Ok(None);
        }
        // The function is given plain states, so the loops around the call cannot reach into it.
        let provisos = std::mem::take(&mut self.provisos);
        let vector = self.vector_of(function);
        self.provisos = provisos;
        match vector {
            Ok(vector) => self.apply(Op::Entry, &[vector, argument.clone()], &[]).map(Some),
            Err(halt) if matches!(halt.fault(), Some(Fault::Limit(_))) => Err(halt),
            // Its values are not numbers, or it has none at a state that may not matter.
            Err(_) => Ok(None),
        }
    }

    /// The places of a random state, if all states have the same number of them.
    pub(super) fn places_of(&mut self, state: &Datum) -> Outcome<Option<Items>> {
        let shape = self.space.states.shape();
        let lengths = match shape {
            _ if !self.inspect().is_random_state(state) => return Ok(None),
            Shape::Listed(_) => self.space.states.len(),
            _ => 1,
        };
        let length = |own| Some(self.space.datum(own as u32)).filter(Datum::is_sequence);
        let mut lengths = (0..lengths).map(|own| self.space.count(&length(own)?));
        let Some(Some(len)) = lengths.next().filter(|first| lengths.all(|other| other == *first))
        else {
            return Ok(None);
        };
        let item =
            |place| self.apply(Op::Item, &[state.clone(), Datum::Integer(place as i64)], &[]);
        (1..=len).map(item).collect::<Outcome<_>>().map(Some)
    }

    /// `x not in A`. Like any comparison, it is false of the state at an infinite time.
    pub(super) fn absent(&mut self, item: &Datum, is_absent: Datum) -> Outcome<Datum> {
        if !self.inspect().reads_at_random_time(item) {
            return Ok(is_absent);
        }
        let exists = self.exists_then(item)?;
        self.apply(Op::And, &[is_absent, exists], &[])
    }

    /// The ends of a range that runs up to a random time, or for ever.
    pub(super) fn endless_range(&mut self, source: &Code) -> Outcome<Option<[Datum; 2]>> {
        let Kind::Range = source.kind else { return Ok(None) };
        let is_endless = matches!(source.parts[1].constant(), Some(Datum::Infinity));
        if !is_endless && !self.prover()?.has_random() {
            return Ok(None);
        }
        let ends = [self.value(&source.parts[0])?, self.value(&source.parts[1])?];
        if !is_endless && !self.inspect().is_random(&ends[1]) {
            return Ok(None);
        }
        self.require_free_clock(source).map(|()| Some(ends))
    }

    /// The ends of an integral.
    pub(super) fn interval(&mut self, source: &Code) -> Outcome<[Datum; 2]> {
        self.require_free_clock(source)?;
        let ends = self.value(source)?;
        Ok([0, 1].map(|place| self.space.item(&ends, place)))
    }

    /// There is one clock, so an inner sum would take the outer one's time for its own.
    fn require_free_clock(&self, source: &Code) -> Outcome<()> {
        match self.provisos.iter().any(|proviso| matches!(proviso, Proviso::Times(..))) {
            true => Err(questions::nested_sums()).at(source.span),
            false => Ok(()),
        }
    }

    /// A term of a loop, with the provisos from a place on made part of it. A count over random
    /// times is a sum, so this also gives the way in which the term is now to be gathered.
    pub(super) fn provided(
        &mut self,
        mut gather: Gather,
        mut term: Datum,
        first: usize,
    ) -> Outcome<(Gather, Datum)> {
        for place in (first..self.provisos.len()).rev() {
            let proviso = self.provisos[place].clone();
            if let (Gather::Count, Proviso::Times(..)) = (gather, &proviso) {
                (gather, term) = (Gather::Sum, self.apply(Op::Count, &[term], &[])?);
            }
            let neutral = match gather {
                Gather::Sum => Datum::ZERO,
                Gather::Product => Datum::Integer(1),
                Gather::All | Gather::Any | Gather::Count => Datum::Truth(gather == Gather::All),
                _ => return Err(questions::random_loop().into()),
            };
            term = match proviso {
                Proviso::If(test) => self.apply(Op::If, &[test, term, neutral], &[])?,
                Proviso::Times(op, [first, last]) if gather == Gather::Sum => {
                    self.apply(op, &[term, first, last], &[])?
                }
                Proviso::Times(..) => return Err(questions::random_loop().into()),
            };
        }
        Ok((gather, term))
    }
}
