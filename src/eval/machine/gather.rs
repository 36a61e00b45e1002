//! Makes one value of many terms: `sum`, `all`, `[… for …]` and the like.

use super::operations::ITEM_BYTES;
use super::{Flow, Machine};
use crate::diagnostic::Diagnostic;
use crate::eval::builtins::Gather;
use crate::eval::code::{Clause, Clauses, Code};
use crate::eval::errors::codes;
use crate::eval::halt::{Cause, Outcome};
use crate::eval::values::{Datum, Items};
use crate::proof::Op;
use crate::syntax::Operator;
use std::slice;

/// How many operations one loop may log, with those within it. A longer one is only computed.
const MOST_LOGGED: u64 = 200_000;
/// Once the log holds this many steps, a loop may add only a twentieth as many.
const LONG_LOG: usize = 600_000;

/// The terms so far. Unless they are logged or listed, they are combined as they come.
pub(super) struct Total {
    gather: Gather,
    running: Option<Datum>,
    terms: Items,
    size: u64,
    /// Whether a term has settled an `all` or `any`.
    stopped: bool,
    /// How many guards there were before the first term.
    depth: usize,
}

impl Machine<'_> {
    pub(super) fn total(&self, gather: Gather) -> Total {
        let depth = self.unused.depth();
        Total { gather, running: None, terms: Items::new(), size: 0, stopped: false, depth }
    }

    pub(super) fn gather_listed(&mut self, gather: Gather, code: &Code) -> Outcome<Datum> {
        if gather == Gather::Sequence {
            self.tuple(&code.parts)
        } else {
            self.gather_parts(gather, code)
        }
    }

    #[inline(never)]
    fn gather_parts(&mut self, gather: Gather, code: &Code) -> Outcome<Datum> {
        let mut total = self.total(gather);
        for part in &code.parts {
            let term = self.value(part)?;
            if self.include(&mut total, term, part)? == Flow::Stop {
                break;
            }
        }
        self.finish(total, code, &code.parts)
    }

    #[inline(never)]
    pub(super) fn gather_items(&mut self, gather: Gather, code: &Code) -> Outcome<Datum> {
        self.within_allowance(code, |machine, code| {
            let source = machine.collection(&code.parts[0])?;
            let (count, cost) =
                (machine.space.count(&source).unwrap_or(0), machine.pass_cost(&source, 0));
            let deadline = machine.admit_loop(count, cost, gather.searches())?;
            let mut total = machine.total(gather);
            for place in 0..count {
                machine.pay_for_pass(cost, deadline)?;
                let term = machine.space.item(&source, place);
                if machine.include(&mut total, term, &code.parts[0])? == Flow::Stop {
                    break;
                }
            }
            machine.finish(total, code, &[])
        })
    }

    #[inline(never)]
    pub(super) fn gather_loop(
        &mut self,
        gather: Gather,
        clauses: &Clauses,
        code: &Code,
    ) -> Outcome<Datum> {
        self.within_allowance(code, |machine, running| {
            let total = machine.run_loop(gather, clauses, running)?;
            let stopped = total.stopped;
            let mut result = machine.finish(total, running, &[])?;
            if stopped && machine.open_loops > 0 && !machine.logging && !std::ptr::eq(running, code)
            {
                result = machine.log_deciding_term(gather, code, result)?;
            }
            if let (Datum::Step(node), true) = (&result, stopped) {
                let bindings = clauses.roles.iter().flat_map(|role| match role {
                    Clause::In(pattern) | Clause::Equals(pattern) => machine.bindings(pattern),
                    _ => Vec::new(),
                });
                let bindings = bindings.collect();
                machine.trail.stops.insert(*node, bindings);
            }
            Ok(result)
        })
    }

    /// Logs the one term that settled a long `all` or `any`, whose variables are still bound.
    fn log_deciding_term(
        &mut self,
        gather: Gather,
        code: &Code,
        computed: Datum,
    ) -> Outcome<Datum> {
        self.allowance = MOST_LOGGED;
        let term = code.parts.last().expect("a loop has a term");
        let depth = self.unused.depth();
        let logged = self.in_mode(true, |machine| {
            let term = machine.value(term)?;
            machine.apply(if gather == Gather::All { Op::And } else { Op::Or }, &[term], &[])
        });
        match logged {
            Err(halt) if matches!(halt.cause, Cause::TooLong) => {
                self.unused.abandon(depth);
                Ok(computed)
            }
            logged => logged,
        }
    }

    /// Runs a loop. If it is the outermost and is too long to log, runs it again without logging.
    #[inline(always)]
    fn within_allowance(
        &mut self,
        code: &Code,
        run: impl Fn(&mut Self, &Code) -> Outcome<Datum>,
    ) -> Outcome<Datum> {
        if self.logging && self.open_loops == 0 {
            self.outermost_loop(code, &run)
        } else {
            run(self, code)
        }
    }

    fn outermost_loop(
        &mut self,
        code: &Code,
        run: &dyn Fn(&mut Self, &Code) -> Outcome<Datum>,
    ) -> Outcome<Datum> {
        let long_log = self.steps()?.steps().len() > LONG_LOG;
        self.allowance = if long_log { MOST_LOGGED / 20 } else { MOST_LOGGED };
        self.open_loops = 1;
        let depth = self.unused.depth();
        let result = match run(self, code) {
            Err(halt) if matches!(halt.cause, Cause::TooLong) => {
                self.unused.abandon(depth);
                self.unlogged(code, run)
            }
            result => result,
        };
        self.open_loops = 0;
        result
    }

    fn unlogged(
        &mut self,
        code: &Code,
        run: &dyn Fn(&mut Self, &Code) -> Outcome<Datum>,
    ) -> Outcome<Datum> {
        let outer = self.stack[self.base..self.base + code.scope].to_vec();
        for (slot, datum) in outer.iter().enumerate() {
            let datum = self.concrete(datum.clone())?;
            self.assign(slot, datum);
        }
        let result = self.in_mode(false, |machine| {
            let folded = machine.fold_parts(code);
            run(machine, &folded)
        })?;
        outer.into_iter().enumerate().for_each(|(slot, datum)| self.assign(slot, datum));
        if !matches!(result, Datum::Step(_)) {
            self.trail.unlogged.push(code.span);
        }
        Ok(result)
    }

    /// Counts one operation or term against the loop that is being logged.
    pub(super) fn use_allowance(&mut self) -> Outcome<()> {
        if self.logging && self.open_loops > 0 {
            self.allowance = self.allowance.checked_sub(1).ok_or(Cause::TooLong)?;
        }
        Ok(())
    }

    #[inline(always)]
    pub(super) fn include(&mut self, total: &mut Total, term: Datum, code: &Code) -> Outcome<Flow> {
        if !self.logging {
            match (total.gather, &mut total.running, &term) {
                (Gather::Count, Some(Datum::Integer(count)), Datum::Truth(truth)) => {
                    *count += i64::from(*truth);
                    return Ok(Flow::Continue);
                }
                (Gather::Sum, Some(Datum::Integer(sum)), Datum::Integer(x))
                    if let Some(next) = sum.checked_add(*x).filter(|&next| next != i64::MIN) =>
                {
                    *sum = next;
                    return Ok(Flow::Continue);
                }
                (Gather::All, _, Datum::Truth(true)) | (Gather::Any, _, Datum::Truth(false)) => {
                    return Ok(Flow::Continue);
                }
                _ => {}
            }
        }
        self.include_any(total, term, code)
    }

    fn include_any(&mut self, total: &mut Total, mut term: Datum, code: &Code) -> Outcome<Flow> {
        let gather = total.gather;
        if let Gather::All | Gather::Any | Gather::Count = gather {
            term = self.logged_or_known(term)?;
            let truth = self.truth(&term, code)?;
            total.stopped = gather.searches() && truth == Some(gather == Gather::Any);
            if gather.searches() && truth.is_none() {
                self.unused.guard(&term, gather == Gather::All);
            }
        }
        if self.logging || matches!(gather, Gather::Sequence | Gather::Set) {
            self.use_allowance()?;
            total.size = total.size.saturating_add(term.extent().size);
            self.budget.allow_items(total.size)?;
            self.budget.allow_bytes(total.size.saturating_mul(ITEM_BYTES))?;
            total.terms.push(term);
        } else {
            total.running = Some(self.accumulate(gather, total.running.take(), term, code)?);
        }
        Ok(if total.stopped { Flow::Stop } else { Flow::Continue })
    }

    fn accumulate(
        &mut self,
        gather: Gather,
        so_far: Option<Datum>,
        term: Datum,
        code: &Code,
    ) -> Outcome<Datum> {
        let place = slice::from_ref(code);
        match (gather, so_far, term) {
            (Gather::All | Gather::Any, _, term) => Ok(term),
            (Gather::Count, so_far, term) => {
                let holds = Datum::Integer(matches!(term, Datum::Truth(true)).into());
                self.combine(Operator::Add, &so_far.unwrap_or(Datum::ZERO), &holds, place)
            }
            (_, None, term @ (Datum::Integer(_) | Datum::Number(_))) => Ok(term),
            (_, None, term) => self.apply(operation(gather), &[term], place),
            (Gather::Sum, Some(sum), term) => self.combine(Operator::Add, &sum, &term, &[]),
            (Gather::Product, Some(product), term) => {
                self.combine(Operator::Multiply, &product, &term, &[])
            }
            (_, Some(best), term) => match best.words().and(term.words()) {
                Some(_) => {
                    let order = term.scalar().zip(best.scalar()).and_then(|(x, y)| x.compare(&y));
                    let better =
                        order.is_some_and(|order| order.is_lt() == (gather == Gather::Min));
                    Ok(if better { term } else { best })
                }
                None => self.apply(operation(gather), &[best, term], &[]),
            },
        }
    }

    fn finish(&mut self, total: Total, code: &Code, places: &[Code]) -> Outcome<Datum> {
        self.leave_guards(total.depth)?;
        match (total.gather, total.running) {
            (_, Some(running)) => Ok(running),
            (Gather::Sequence, _) => self.sequence(total.terms),
            (Gather::Set, _) => self.set(&total.terms, places),
            (gather, _) if !total.terms.is_empty() => {
                self.apply(operation(gather), &total.terms, places)
            }
            (Gather::Sum | Gather::Count, _) => Ok(Datum::ZERO),
            (Gather::Product, _) => Ok(Datum::Integer(1)),
            (gather @ (Gather::All | Gather::Any), _) => Ok(Datum::Truth(gather == Gather::All)),
            (Gather::Min | Gather::Max, _) => {
                let message = "there is no least or greatest of no numbers";
                let error = Diagnostic::error(&codes::UNDEFINED, message);
                Err(error.label(code.span, "this has no terms").into())
            }
        }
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
