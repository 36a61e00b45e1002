//! Makes one value of many terms: `sum`, `all`, `[… for …]` and the like.

use super::meter::pass_cost;
use super::{Flow, Machine, Mode};
use crate::diagnostic::Diagnostic;
use crate::eval::builtins::Gather;
use crate::eval::code::{Code, Kind};
use crate::eval::errors::codes;
use crate::eval::halt::{Cause, Outcome};
use crate::eval::values::{Datum, Items};
use crate::number::Signs;
use crate::proof::Op;
use crate::syntax::Operator;
use std::slice;

/// How many operations one loop may log, with those within it. A longer one is only computed.
const ALLOWANCE: u64 = 200_000;
/// Once the log holds this many steps, a loop may add only a twentieth as many.
const LONG_LOG: usize = 600_000;

/// The terms so far. Unless they are logged or listed, they are combined as they come.
struct Total {
    gather: Gather,
    running: Option<Datum>,
    terms: Items,
    size: u64,
    /// Whether a term has settled an `all` or `any`.
    stopped: bool,
}

impl Total {
    fn new(gather: Gather) -> Self {
        Self { gather, running: None, terms: Items::new(), size: 0, stopped: false }
    }

    /// Takes in a term that needs only a machine integer, and says whether it did.
    #[inline(always)]
    fn absorb(&mut self, term: &Datum) -> bool {
        match (self.gather, &mut self.running, term) {
            (Gather::Count, Some(Datum::Integer(n)), Datum::Truth(truth)) => {
                *n += i64::from(*truth)
            }
            (Gather::Sum, Some(Datum::Integer(sum)), Datum::Integer(x))
                if let Some(next) = sum.checked_add(*x).filter(|&next| next != i64::MIN) =>
            {
                *sum = next
            }
            (Gather::All, _, Datum::Truth(true)) | (Gather::Any, _, Datum::Truth(false)) => {}
            _ => return false,
        }
        true
    }
}

impl Mode<'_> {
    /// Counts one operation or term against the loop that is being logged.
    pub(super) fn use_allowance(&mut self) -> Outcome<()> {
        if let Self::Log { allowance: Some(left) } = self {
            *left = left.checked_sub(1).ok_or(Cause::TooLong)?;
        }
        Ok(())
    }
}

impl Machine<'_> {
    #[inline(never)]
    pub(super) fn gather(&mut self, gather: Gather, code: &Code) -> Outcome<Datum> {
        if self.space.segment.is_some()
            && let Some(equation) = self.for_every_state(gather, code)?
        {
            return Ok(equation);
        }
        if let (Mode::Log { allowance: None }, Kind::Items(_) | Kind::Loop(..)) =
            (&self.mode, &code.kind)
        {
            return self.outermost_loop(gather, code);
        }
        let total = self.terms(gather, code)?;
        if let Gather::All | Gather::Any | Gather::Min | Gather::Max = gather
            && self.is_logging()
        {
            self.refuse_range_of_real_times(code)?;
        }
        self.finish(total, code)
    }

    /// Logs a loop or, if it proves too long for that, computes it.
    fn outermost_loop(&mut self, gather: Gather, code: &Code) -> Outcome<Datum> {
        let long_log = self.inspect().log()?.steps().len() > LONG_LOG;
        let allowance = if long_log { ALLOWANCE / 20 } else { ALLOWANCE };
        if let Some(logged) = self.log_within(allowance, |this| this.gather(gather, code))? {
            return Ok(logged);
        }
        let outer = self.frames.innermost()[..code.scope].to_vec();
        for (slot, datum) in outer.iter().enumerate() {
            self.frames[slot] = self.concrete(datum.clone())?;
        }
        let (stopped, computed) = self.in_mode(Mode::Compute, |this| -> Outcome<_> {
            let folded = Code { kind: code.kind.clone(), ..this.fold_parts(code) };
            let total = this.terms(gather, &folded)?;
            Ok((total.stopped, this.finish(total, &folded)?))
        })?;
        // One term that settles an `all` or `any` is proof enough, and its variables are still bound.
        let deciding_term = |this: &mut Self| {
            let mut total = Total { stopped, ..Total::new(gather) };
            total.terms.push(this.value(code.parts.last().expect("a loop has a term"))?);
            this.finish(total, code)
        };
        let decided = stopped && matches!(code.kind, Kind::Loop(..));
        let logged = if decided { self.log_within(ALLOWANCE, deciding_term)? } else { None };
        outer.into_iter().enumerate().for_each(|(slot, datum)| self.frames[slot] = datum);
        self.trail.unlogged.extend(logged.is_none().then_some(code.span));
        Ok(logged.unwrap_or(computed))
    }

    /// `None` if the work would log more operations than are allowed.
    fn log_within(
        &mut self,
        allowance: u64,
        work: impl FnOnce(&mut Self) -> Outcome<Datum>,
    ) -> Outcome<Option<Datum>> {
        let depth = self.unused.depth();
        match self.in_mode(Mode::Log { allowance: Some(allowance) }, work) {
            Err(halt) if matches!(halt.cause, Cause::TooLong) => {
                self.unused.abandon(depth);
                Ok(None)
            }
            result => result.map(Some),
        }
    }

    /// Works the terms out, up to any that settles the result.
    #[inline(always)]
    fn terms(&mut self, gather: Gather, code: &Code) -> Outcome<Total> {
        let (mut total, depth) = (Total::new(gather), self.unused.depth());
        match (&code.kind, &*code.parts) {
            (Kind::Loop(_, clauses), [sources @ .., term]) => {
                let outer = self.provisos.len();
                self.each(clauses, sources, &mut |this| {
                    let mut datum = this.value(term)?;
                    if this.provisos.len() > outer || total.gather != gather {
                        datum = this.include_provisos(&mut total, gather, datum, outer)?;
                    }
                    this.include(&mut total, datum, term)
                })?;
            }
            (Kind::Items(_), [part]) => {
                let source = self.collection(part)?;
                let (count, cost) = (self.space.count(&source).unwrap_or(0), pass_cost(&source, 0));
                let mut watch = self.meter.admit_loop(count, cost, gather.searches())?;
                for (place, item) in (0..).zip(self.space.items(&source)) {
                    self.meter.pay_for_pass(cost, place, &mut watch)?;
                    if self.include(&mut total, item, part)? == Flow::Stop {
                        break;
                    }
                }
            }
            (_, parts) => {
                for part in parts {
                    let term = self.value(part)?;
                    if self.include(&mut total, term, part)? == Flow::Stop {
                        break;
                    }
                }
            }
        }
        self.unused.leave(depth, &mut self.prover)?;
        Ok(total)
    }

    #[inline(always)]
    fn include(&mut self, total: &mut Total, term: Datum, code: &Code) -> Outcome<Flow> {
        if !self.is_logging() && total.absorb(&term) {
            return Ok(Flow::Continue);
        }
        self.include_any(total, term, code)
    }

    /// Once one term of a count has become a sum, all of them are numbers.
    #[cold]
    fn include_provisos(
        &mut self,
        total: &mut Total,
        gather: Gather,
        term: Datum,
        outer: usize,
    ) -> Outcome<Datum> {
        let (own, term) = self.provided(gather, term, outer)?;
        if own == total.gather {
            return Ok(term);
        } else if own == Gather::Count {
            return self.apply(Op::Count, &[term], &[]);
        }
        if !total.terms.is_empty() {
            total.terms = Items::from_iter([self.apply(Op::Count, &total.terms, &[])?]);
        }
        total.gather = own;
        Ok(term)
    }

    fn include_any(&mut self, total: &mut Total, mut term: Datum, code: &Code) -> Outcome<Flow> {
        let gather = total.gather;
        if let Gather::All | Gather::Any | Gather::Count = gather {
            match self.decide(&mut term, code)? {
                _ if !gather.searches() => {}
                Some(truth) => total.stopped = truth == (gather == Gather::Any),
                None => self.unused.guard(&term, gather == Gather::All),
            }
        }
        if self.is_logging() || matches!(gather, Gather::Sequence | Gather::Set) {
            self.mode.use_allowance()?;
            total.size = total.size.saturating_add(term.extent().size);
            self.meter.allow(total.size)?;
            total.terms.push(term);
        } else {
            total.running = Some(self.accumulate(total, term, code)?);
        }
        Ok(if total.stopped { Flow::Stop } else { Flow::Continue })
    }

    fn accumulate(&mut self, total: &mut Total, term: Datum, code: &Code) -> Outcome<Datum> {
        let (gather, place) = (total.gather, slice::from_ref(code));
        let better = if gather == Gather::Min { Signs::Negative } else { Signs::Positive };
        match (gather, total.running.take(), term) {
            (Gather::All | Gather::Any, _, term) => Ok(term),
            (Gather::Count, count, term) => {
                let holds = Datum::Integer(matches!(term, Datum::Truth(true)).into());
                self.combine(Operator::Add, &count.unwrap_or(Datum::ZERO), &holds, place)
            }
            (_, None, term @ (Datum::Integer(_) | Datum::Number(_))) => Ok(term),
            (_, None, term) => self.apply(operation(gather), &[term], place),
            (Gather::Sum, Some(sum), term) => self.combine(Operator::Add, &sum, &term, &[]),
            (Gather::Product, Some(x), term) => self.combine(Operator::Multiply, &x, &term, &[]),
            (_, Some(best), term) => match term.compare(better, &best) {
                Some(is_better) => Ok(if is_better { term } else { best }),
                None => self.apply(operation(gather), &[best, term], &[]),
            },
        }
    }

    fn finish(&mut self, total: Total, code: &Code) -> Outcome<Datum> {
        let places = if let Kind::Listed(_) = code.kind { &*code.parts } else { &[] };
        let result = match (total.gather, total.running) {
            (_, Some(running)) => running,
            (Gather::Sum, _)
                if let [only] = &total.terms[..]
                    && self.inspect().is_random(only) =>
            {
                only.clone()
            }
            (Gather::Sequence, _) => self.sequence(total.terms)?,
            // A set of plain values is never logged as an operation.
            (Gather::Set, _) if self.is_logging() && !total.terms.iter().any(Datum::has_step) => {
                self.in_mode(Mode::Compute, |this| this.apply(Op::Set, &total.terms, places))?
            }
            (gather, _) if gather == Gather::Set || !total.terms.is_empty() => {
                self.apply(operation(gather), &total.terms, places)?
            }
            (Gather::Sum | Gather::Count, _) => Datum::ZERO,
            (Gather::Product, _) => Datum::Integer(1),
            (gather @ (Gather::All | Gather::Any), _) => Datum::Truth(gather == Gather::All),
            _ => {
                let message = "there is no least or greatest of no numbers";
                let error = Diagnostic::error(&codes::UNDEFINED, message);
                return Err(error.label(code.span, "this has no terms").into());
            }
        };
        if let (Datum::Step(node), Kind::Loop(_, clauses), true) =
            (&result, &code.kind, total.stopped)
        {
            let patterns = clauses.roles.iter().filter_map(|role| role.pattern());
            let bindings = patterns.flat_map(|pattern| self.bindings(pattern)).collect();
            self.trail.stops.insert(*node, bindings);
        }
        Ok(result)
    }
}

fn operation(gather: Gather) -> Op {
    match gather {
        Gather::Sum => Op::Add,
        Gather::Product => Op::Multiply,
        Gather::Min => Op::Min,
        Gather::Max => Op::Max,
        Gather::Count => Op::Count,
        Gather::All => Op::And,
        Gather::Any => Op::Or,
        Gather::Sequence => Op::Sequence,
        Gather::Set => Op::Set,
    }
}
