//! Decides which steps are bounded, and how tightly.
//!
//! A heavy step starts with no bounds at all. When a later one needs them, or tighter ones, or the
//! exact value, the step is worked out again in its place, and then so are those that use it. So a log
//! states the same steps whichever way they were found, and each is checked once when it is replayed.

mod compositions;
mod one_start;
mod policy;
mod systems;

use super::{Prover, Solver};
use crate::chain::Value;
use crate::limits::{Budget, Exceeded};
use crate::number::{Interval, Scalar};
use crate::proof::bounds::Need;
use crate::proof::{Fact, Fault, Log, Node, Op};
use policy::Ladder;
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;

#[derive(Debug, Default)]
pub struct Dependents {
    /// The steps that use each bounded one.
    users: FxHashMap<Node, Vec<Node>>,
    /// The steps whose arguments have changed.
    stale: BTreeSet<Node>,
    promises: compositions::Promises,
    /// The systems whose exact solution has been tried, and whether that was for an equality.
    tried: BTreeSet<(Node, bool)>,
}

/// A step that is being worked out, for the first time or again.
struct Job<'a> {
    old: Option<Node>,
    op: &'a Op,
    arguments: &'a [Node],
}

impl Prover {
    pub fn is_bounded(&self, node: Node) -> bool {
        self.log.fact(node).is_ok_and(|fact| fact.bounded().is_some())
    }

    /// Logs a new step, which is bounded if it must be or, where that is allowed, if it is heavy.
    pub(super) fn push(
        &mut self,
        op: &Op,
        arguments: &[Node],
        lazily: bool,
    ) -> Result<Node, Fault> {
        // Cases of the parameters are replayed by the ordinary rules.
        let is_open = arguments.iter().any(|&argument| self.log.fact(argument).is_err());
        let job = Job { old: None, op, arguments };
        self.solve_light_systems(op, arguments)?;
        self.up_to_date(|this| {
            if is_open {
                this.force_all(arguments).map_err(without_digits)?;
            }
            if !policy::takes_compositions(op) {
                let wholes = arguments.iter().copied().filter(|&node| this.is_composition(node));
                this.force_all(&wholes.collect::<Vec<_>>())?;
            }
            let is_heavy = lazily && !is_open && policy::is_heavy(&this.log, op, arguments);
            this.work_out(&job, is_heavy.then_some(0), 0)
        })
    }

    /// Replaces bounds by the exact value. It fails with [`Need::Digits`] if that has no closed form.
    pub fn make_exact(&mut self, node: Node) -> Result<(), Fault> {
        self.up_to_date(|this| this.force(node))
    }

    /// Finds the exact value of a step or, if it has no closed form, bounds that give its first digits.
    pub(super) fn reveal(&mut self, node: Node) -> Result<(), Fault> {
        match self.make_exact(node) {
            Err(fault) if fault.needs(Need::Digits) => {}
            done => return done,
        }
        for bits in policy::SHOWN_BITS {
            self.up_to_date(|this| this.enclose(node, bits))?;
            if has_figures(&self.log.fact(node)?.value()) {
                break;
            }
        }
        Ok(())
    }

    /// The fact of a step of a finished log, with its exact value if that was never needed.
    pub fn revealed(log: &Log, node: Node) -> Result<Fact, Fault> {
        if log.fact(node)?.bounded().is_none() {
            return log.fact(node).cloned();
        }
        let mut prover = Self::new(Budget::default());
        prover.log = log.clone();
        (0..).zip(log.steps()).for_each(|(index, _)| prover.note_uses(Node(index)));
        prover.reveal(node).and_then(|()| prover.log.fact(node).cloned())
    }

    fn note_uses(&mut self, node: Node) {
        for &argument in &self.log.step(node).arguments {
            if self.log.fact(argument).is_ok_and(|fact| fact.bounded().is_some()) {
                self.dependents.users.entry(argument).or_default().push(node);
            }
        }
    }

    /// Does some work, and then works out again whatever it has made stale, even if it fails.
    fn up_to_date<T>(
        &mut self,
        work: impl FnOnce(&mut Self) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        let result = work(self);
        while let Some(node) = self.dependents.stale.pop_first() {
            let step = self.log.step(node);
            let is_heavy = policy::is_heavy(&self.log, &step.op, &step.arguments);
            self.rework(node, step.bits.filter(|_| is_heavy), step.bits.unwrap_or(0))?;
        }
        self.keep_promises().and(result)
    }

    fn rework(&mut self, node: Node, bits: Option<u32>, floor: u32) -> Result<(), Fault> {
        let (op, arguments) =
            (self.log.step(node).op.clone(), self.log.step(node).arguments.clone());
        self.work_out(&Job { old: Some(node), op: &op, arguments: &arguments }, bits, floor)
            .map(drop)
    }

    /// Runs a rule until it has what it needs. If it turns out to need bounds, it gets `floor` bits.
    fn work_out(&mut self, job: &Job, mut bits: Option<u32>, floor: u32) -> Result<Node, Fault> {
        let mut ladder: Option<Ladder> = None;
        loop {
            let fault = match self.attempt(job, bits) {
                Ok(node) => return Ok(node),
                Err(fault) => fault,
            };
            let Fault::Bounds(need) = fault else {
                return if bits.is_some() { self.exactly(job, fault) } else { Err(fault) };
            };
            let ladder =
                ladder.get_or_insert_with(|| Ladder::new(&self.log, job.op, job.arguments, bits));
            let supplied = match need {
                Need::Digits if bits.is_none() => {
                    bits = Some(floor);
                    Ok(())
                }
                Need::Digits | Need::Exact => return self.exactly(job, fault),
                Need::Argument(place) => self.enclose(job.arguments[place], ladder.bits),
                Need::Tighter => {
                    if ladder.suggests_tie() {
                        match self.exactly(job, fault.clone()) {
                            Err(Fault::Undecided(_)) => {}
                            Err(Fault::Limit(limit)) if limit != Exceeded::Cancelled => {}
                            done => return done,
                        }
                    }
                    let wanted = ladder.climb().ok_or_else(too_close)?;
                    bits = bits.map(|_| wanted);
                    job.arguments.iter().try_for_each(|&argument| self.tighten(argument, wanted))
                }
            };
            if let Err(cause) = supplied {
                return self.exactly(job, cause);
            }
        }
    }

    /// Runs the ordinary rule on exact arguments, since bounds met this fault.
    fn exactly(&mut self, job: &Job, fault: Fault) -> Result<Node, Fault> {
        if fault == Exceeded::Cancelled.into() {
            return Err(fault);
        }
        match (self.force_all(job.arguments).and_then(|()| self.attempt(job, None)), fault) {
            (Err(Fault::Bounds(_)), Fault::Bounds(_)) => Err(needs_closed_form()),
            (Err(Fault::Bounds(_)), fault) => Err(fault),
            (result, _) => result,
        }
    }

    fn attempt(&mut self, job: &Job, bits: Option<u32>) -> Result<Node, Fault> {
        let Some(node) = job.old else {
            let (op, arguments) = (job.op.clone(), job.arguments.to_vec());
            let node = self.log.push(op, arguments, bits, &mut Solver, &self.budget)?;
            self.note_uses(node);
            return Ok(node);
        };
        let (was_bounded, was_composition) = (self.is_bounded(node), self.is_composition(node));
        self.log.replace(node, bits, &mut Solver, &self.budget)?;
        if was_composition && !self.is_composition(node) {
            self.dependents.promises.multiplied.insert(node);
        }
        let Dependents { users, stale, .. } = &mut self.dependents;
        stale.remove(&node);
        stale.extend(users.get(&node).filter(|_| was_bounded).into_iter().flatten());
        Ok(node)
    }

    fn force_all(&mut self, nodes: &[Node]) -> Result<(), Fault> {
        nodes.iter().try_for_each(|&node| self.force(node))
    }

    fn force(&mut self, node: Node) -> Result<(), Fault> {
        if !self.is_bounded(node) {
            return Ok(());
        }
        let (op, arguments) =
            (self.log.step(node).op.clone(), self.log.step(node).arguments.clone());
        if !self.is_solved_alone(&op, &arguments) {
            self.force_all(&arguments)?;
        }
        self.attempt(&Job { old: Some(node), op: &op, arguments: &arguments }, None).map(drop)
    }

    /// Gives a bounded step at least so many bits. A name or a list has those of its arguments.
    fn enclose(&mut self, node: Node, bits: u32) -> Result<(), Fault> {
        let (own, arguments) = (self.log.step(node).bits, self.log.step(node).arguments.clone());
        match own {
            _ if !self.is_bounded(node) => Ok(()),
            Some(own) if own >= bits && !self.dependents.stale.contains(&node) => Ok(()),
            // Doubling keeps down how often a step is solved for, as more and more digits are asked.
            Some(own) => {
                let bits = if own >= bits { own } else { bits.max(2 * own) };
                arguments.iter().try_for_each(|&argument| self.tighten(argument, bits))?;
                if let Some(shared) = self.much_read(&arguments) {
                    self.enclose(shared, bits)?;
                }
                self.rework(node, Some(bits), bits)
            }
            None => {
                arguments.iter().try_for_each(|&argument| self.enclose(argument, bits))?;
                match self.dependents.stale.contains(&node) {
                    true => self.rework(node, None, 0),
                    false => Ok(()),
                }
            }
        }
    }

    /// [`Prover::enclose`], for a step that has bounds already.
    fn tighten(&mut self, node: Node, bits: u32) -> Result<(), Fault> {
        fn has_bounds(value: &Value) -> bool {
            matches!(value, Value::Sequence(items) if items.iter().any(has_bounds))
                || value.as_bounds().is_some()
        }
        let fact = self.log.fact(node).ok().filter(|fact| fact.bounded().is_some());
        if fact.map(Fact::value).is_some_and(|x| has_bounds(&x)) {
            self.enclose(node, bits)
        } else {
            Ok(())
        }
    }

    /// A vector or matrix that so many steps read that it is better bounded whole than piece by piece.
    fn much_read(&self, arguments: &[Node]) -> Option<Node> {
        let &first = arguments.first()?;
        let is_bounded = |user: &&Node| self.log.step(**user).bits.is_some_and(|bits| bits > 0);
        let readers = self.dependents.users.get(&first)?.iter().filter(is_bounded);
        let dimensions = self.log.fact(first).ok()?.bounded()?.kind.dimensions()?;
        let most = policy::most_pieces(dimensions, self.log.space().len());
        (dimensions > 0 && readers.take(most).count() == most).then_some(first)
    }
}

/// Whether each number in a value is known to a few figures more than are printed.
fn has_figures(value: &Value) -> bool {
    let is_narrow = |interval: Interval| {
        let allowed = interval.abs().lo() * &Scalar::ratio(1, 10_000_000_000u64);
        interval.width().compare(&allowed).is_some_and(|order| order.is_le())
    };
    match value {
        Value::Sequence(items) => items.iter().all(has_figures),
        _ => value.as_bounds().is_none_or(|x| x.places().filter_map(|at| x.at(&at)).all(is_narrow)),
    }
}

fn too_close() -> Fault {
    Fault::Undecided(
        "the value has no exact form within reach, and hundreds of its digits do not settle this"
            .into(),
    )
}

/// The fault of something that can do nothing with digits.
pub(super) fn without_digits(fault: Fault) -> Fault {
    if fault.needs(Need::Digits) { needs_closed_form() } else { fault }
}

fn needs_closed_form() -> Fault {
    Fault::Undecided(
        "this needs an exact value, and one of those that it uses is known only by its digits"
            .into(),
    )
}
