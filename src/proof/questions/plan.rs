//! Takes a question apart: what must be remembered along the path, and what is only tallied.

use super::random::{self, Form, Hit, Process, Random};
use super::tally::{self, Payment, Tally};
use super::{Flaw, Meeting, Memory, Uncovered};
use crate::chain::{Matrix, Value, Vector};
use crate::number::{Scalar, Signs};
use crate::proof::rules::Outcome;
use crate::proof::{Checker, Fact, Op, Time};
use itertools::Itertools;
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// The slot of the condition among the values that a memory keeps.
pub(super) const CONDITION: usize = 0;

/// A shorter sum of values at fixed times is remembered like any other value.
const FEWEST_TALLIED_TERMS: usize = 3;

/// Where a value goes, once the path has settled it.
#[derive(Clone, Copy, Debug)]
pub(super) enum Sink {
    /// To this gate, at this place among its operands.
    Gate(usize, usize),
    Tally(usize),
    Kept(usize),
}

/// An operation that waits for its random operands.
#[derive(Debug)]
pub(super) struct Gate {
    pub op: Op,
    /// The other operands, with their places.
    pub constants: Vec<(usize, Fact)>,
    pub awaited: usize,
    pub sink: Sink,
}

/// What waits for one hitting time.
#[derive(Debug, Default)]
pub(super) struct Watchers {
    pub time: Vec<Sink>,
    pub state: Vec<Sink>,
    /// Whether anything depends on what the time is beyond the horizon.
    pub endless: bool,
    /// Whether a sum pays for the move after it.
    pub lingers: bool,
}

/// A part of the value that is not worked out from its own parts at the end.
#[derive(Clone, Debug)]
pub(super) enum Leaf {
    Kept(usize),
    /// `factor · tally + offset`
    Tally {
        tally: usize,
        factor: Scalar,
        offset: Scalar,
    },
}

/// The highest power of each tally in a polynomial; missing ones are 0.
type Degrees = Vec<u32>;

/// The value is a polynomial in the tallies, whose coefficients depend on the kept values.
#[derive(Debug)]
pub struct Plan {
    pub process: Arc<Process>,
    pub value: Fact,
    pub tallies: Vec<Tally>,
    pub hits: Vec<Hit>,
    /// The fixed times, rising. The last is the horizon, after which the clock does not matter.
    pub times: Vec<Scalar>,
    /// For each of the times, what waits for the state then.
    pub(super) readers: Vec<Vec<Sink>>,
    pub(super) watchers: Vec<Watchers>,
    pub(super) gates: Vec<Gate>,
    /// By the address of the part.
    pub(super) leaves: FxHashMap<usize, Leaf>,
    pub(super) degrees: Degrees,
}

pub(super) fn address(random: &Random) -> usize {
    std::ptr::from_ref(random).addr()
}

impl Plan {
    pub(super) fn new(cx: &mut Checker, value: &Fact, condition: Option<&Fact>) -> Outcome<Self> {
        let whole = cx.apply(&Op::Sequence, &[value, condition.unwrap_or(value)])?;
        let size = whole.random().map_or(0, |whole| whole.size);
        cx.budget.spend(size.saturating_mul(300))?;
        cx.budget.allow_bytes(size.saturating_mul(100))?;
        let still = || {
            let (kernel, start) = (Matrix::identity(1).into(), Some(Vector::point(1, 0).into()));
            Arc::new(Process { name: "".into(), time: Time::Steps, kernel, start })
        };
        let process = whole.random().and_then(|whole| whole.process.clone()).unwrap_or_else(still);
        let (tallies, hits, times, readers, watchers, gates, leaves, degrees) = Default::default();
        let value = value.clone();
        let mut plan = Self {
            process,
            value,
            tallies,
            hits,
            times,
            readers,
            watchers,
            gates,
            leaves,
            degrees,
        };
        if let Some(condition) = condition.and_then(Fact::random) {
            plan.remember(cx, condition, Sink::Kept(CONDITION))?;
        }
        plan.degrees = plan.polynomial(cx, &plan.value.clone(), true)?;
        plan.degrees.resize(plan.tallies.len(), 0);
        if plan.times.is_empty() || plan.process.start.is_some() {
            plan.mention(cx, &Scalar::ZERO)?;
        }
        if !plan.is_continuous() && plan.runs() && plan.times.iter().any(Scalar::is_symbolic) {
            return Err(Uncovered::SymbolicTime.into());
        }
        Ok(plan)
    }

    pub fn is_continuous(&self) -> bool {
        self.process.time == Time::Continuous
    }

    /// Whether anything can happen between two of the times.
    pub fn runs(&self) -> bool {
        !self.hits.is_empty() || self.payments().next().is_some()
    }

    /// Whether no move can change this memory, or pay anything.
    pub fn is_over(&self, memory: &Memory) -> bool {
        memory.met.iter().all(|&met| met == Meeting::Past)
            && self.payments().all(|(_, payment)| payment.until.is_some())
    }

    /// The tallies that are paid for moves, each with its place.
    pub fn payments(&self) -> impl Iterator<Item = (usize, &Payment)> {
        self.tallies.iter().enumerate().filter_map(|(place, tally)| match tally {
            Tally::Payments(payment) => Some((place, payment)),
            _ => None,
        })
    }

    /// The place of a time among the times, which gain it if it is new.
    fn mention(&mut self, cx: &mut Checker, time: &Scalar) -> Outcome<usize> {
        let (mut place, mut end) = (0, self.times.len());
        while place < end {
            let middle = place.midpoint(end);
            match cx.compare(&self.times[middle], Signs::Positive, time)? {
                true => end = middle,
                false => place = middle + 1,
            }
        }
        if place > 0 && cx.equal(&self.times[place - 1], time)? {
            return Ok(place - 1);
        }
        cx.budget.spend((self.times.len() - place) as u64)?;
        self.times.insert(place, time.clone());
        self.readers.insert(place, Vec::new());
        Ok(place)
    }

    /// The place of a hitting time.
    fn watch(&mut self, cx: &mut Checker, hit: &Hit, endless: bool) -> Outcome<usize> {
        cx.budget.spend((hit.goal.len() * self.hits.len() / 16) as u64)?;
        let place = self.hits.iter().position(|known| known == hit).unwrap_or(self.hits.len());
        if place == self.hits.len() {
            self.hits.push(hit.clone());
            self.watchers.push(Watchers::default());
            self.mention(cx, &Scalar::ZERO)?;
        }
        self.watchers[place].endless |= endless;
        Ok(place)
    }

    /// Plans a part of the value, in which tallies may occur if it `may_grow`.
    fn polynomial(&mut self, cx: &mut Checker, part: &Fact, may_grow: bool) -> Outcome<Degrees> {
        let Some(random) = part.random() else { return Ok(Vec::new()) };
        if !self.leaves.contains_key(&address(random)) {
            let leaf = if !may_grow || !grows(random) {
                self.keep(cx, random)?
            } else if let Some(leaf) = self.tally(cx, random)? {
                leaf
            } else {
                return self.combination(cx, random);
            };
            self.leaves.insert(address(random), leaf);
        }
        match self.leaves[&address(random)] {
            Leaf::Kept(_) => Ok(Vec::new()),
            Leaf::Tally { tally, .. } if may_grow => {
                Ok((0..=tally).map(|other| u32::from(other == tally)).collect())
            }
            Leaf::Tally { .. } => Err(Uncovered::Total.into()),
        }
    }

    fn keep(&mut self, cx: &mut Checker, random: &Random) -> Outcome<Leaf> {
        let slot = CONDITION + 1 + self.leaves.len();
        self.remember(cx, random, Sink::Kept(slot)).map(|()| Leaf::Kept(slot))
    }

    /// A sum, product or choice of polynomials.
    fn combination(&mut self, cx: &mut Checker, random: &Random) -> Outcome<Degrees> {
        let Form::Apply(op) = &random.form else { return Err(Uncovered::Total.into()) };
        let mut degrees = Vec::new();
        let parts = random.parts.iter().enumerate();
        for (place, part) in parts.sorted_by_key(|(place, _)| may_grow(op, *place)) {
            if part.value().infinite_sign().is_some() {
                return Err(Uncovered::Infinities.into());
            }
            let own = self.polynomial(cx, part, may_grow(op, place))?;
            cx.budget.spend(own.len() as u64)?;
            degrees.resize(degrees.len().max(own.len()), 0);
            for (all, own) in degrees.iter_mut().zip(own) {
                *all = if *op == Op::Multiply { own.saturating_add(*all) } else { own.max(*all) };
            }
        }
        if *op == Op::Power {
            let exponent = random::short_number(&random.parts[1]).and_then(|x| x.as_i64());
            let exponent = exponent.and_then(|x| u32::try_from(x).ok());
            let exponent = exponent.ok_or(Uncovered::HittingTime)?;
            degrees.iter_mut().for_each(|degree| *degree = degree.saturating_mul(exponent));
        }
        Ok(degrees)
    }

    /// The tally that a part is, if it is one.
    fn tally(&mut self, cx: &mut Checker, random: &Random) -> Outcome<Option<Leaf>> {
        let (place, mut factor, mut offset) = (self.tallies.len(), Scalar::ONE, Scalar::ZERO);
        let tally = match (&random.form, &random.parts[..]) {
            (Form::Hit(hit), _) => Tally::Payments(Payment::waiting(self.watch(cx, hit, true)?)),
            (Form::Total, _) if self.is_continuous() => return Err(Flaw::SumOfRates.into()),
            (Form::Integral, _) if !self.is_continuous() => {
                return Err(Flaw::IntegralOfSteps.into());
            }
            (Form::Integral, [term, first, last]) => self.integral(cx, [term, first, last])?,
            (_, parts) if self.is_continuous() && random.capped_hit().is_some() => {
                let end = cx.apply(&Op::Min, &[&parts[0], &parts[1]])?;
                self.integral(cx, [&1.into(), &0.into(), &end])?
            }
            _ if self.is_continuous() && power_of_hit(random).is_some() => {
                return Err(Uncovered::HittingTime.into());
            }
            (Form::Total, [term, first, last]) => {
                let payment =
                    Payment::of(cx, term, first, last, |cx, hit| self.watch(cx, hit, true))?;
                self.mention(cx, &(payment.first as i64).into())?;
                if let Some((hit, 0)) = payment.until {
                    self.watchers[hit].lingers = true;
                }
                Tally::Payments(payment)
            }
            (_, [base, _]) if let Some((hit, shift)) = power_of_hit(random) => {
                let Value::Number(number) = base.value() else {
                    return Err(Uncovered::HittingTime.into());
                };
                let hit = self.watch(cx, hit, true)?;
                factor = cx.apply(&Op::Power, &[base, &shift.into()])?.number()?;
                Tally::Power { base: tally::fading(cx, number)?, hit }
            }
            (Form::Apply(op), terms) if is_long_sum(random) => {
                for term in terms {
                    let term = cx.apply(op, &[term])?;
                    match term.random() {
                        Some(term) => self.remember(cx, term, Sink::Tally(place))?,
                        None => offset = cx.add(&offset, &term.number()?)?,
                    }
                }
                Tally::Terms
            }
            _ => return Ok(None),
        };
        self.tallies.push(tally);
        Ok(Some(Leaf::Tally { tally: place, factor, offset }))
    }

    fn integral(&mut self, cx: &mut Checker, parts: [&Fact; 3]) -> Outcome<Tally> {
        let payment =
            Payment::integral(cx, parts, |cx, hit, endless| self.watch(cx, hit, endless))?;
        let (opens, closes) = &payment.window;
        closes.iter().chain([opens]).try_for_each(|time| self.mention(cx, time).map(drop))?;
        Ok(Tally::Payments(payment))
    }

    /// Plans a part that has finitely many values, so that a memory can hold them.
    fn remember(&mut self, cx: &mut Checker, random: &Random, sink: Sink) -> Outcome<()> {
        match (&random.form, &random.parts[..]) {
            (Form::State, [time]) if let Some(time) = time.random() => {
                let hit = self.watch(cx, time.hit().ok_or(Uncovered::Time)?, true)?;
                self.watchers[hit].state.push(sink);
            }
            (Form::State, [time]) => {
                let place = self.mention(cx, &time.number()?)?;
                self.readers[place].push(sink);
            }
            // As a sum, a count is remembered as one number.
            (Form::Apply(Op::Count), claims @ [_, _, ..]) => {
                let ones = claims.iter().map(|claim| cx.apply(&Op::Count, &[claim]));
                let ones = ones.collect::<Outcome<Vec<_>>>()?;
                self.gate(&Op::Add, &ones, sink, |plan, one, sink| plan.remember(cx, one, sink))?;
            }
            (Form::Apply(op), parts) if parts.iter().any(|part| hitting_time(part).is_some()) => {
                let endless = self.comparison(cx, op, parts)?;
                self.gate(op, parts, sink, |plan, time, sink| {
                    plan.stand_in(cx, time, sink, endless)
                })?;
            }
            (Form::Apply(op), parts) => {
                self.gate(op, parts, sink, |plan, part, sink| plan.remember(cx, part, sink))?;
            }
            (Form::Hit(_), _) => return Err(Uncovered::HittingTime.into()),
            _ => return Err(Uncovered::Total.into()),
        }
        Ok(())
    }

    fn gate(
        &mut self,
        op: &Op,
        parts: &[Fact],
        sink: Sink,
        mut feed: impl FnMut(&mut Self, &Random, Sink) -> Outcome<()>,
    ) -> Outcome<()> {
        let constants = parts.iter().cloned().enumerate().filter(|x| x.1.random().is_none());
        let (gate, constants) = (self.gates.len(), constants.collect::<Vec<_>>());
        let awaited = parts.len() - constants.len();
        self.gates.push(Gate { op: op.clone(), constants, awaited, sink });
        let random = parts.iter().enumerate().filter_map(|(place, x)| Some((place, x.random()?)));
        random.into_iter().try_for_each(|(place, part)| feed(self, part, Sink::Gate(gate, place)))
    }

    /// Past the horizon a hitting time is known only by its order among the others, and by whether
    /// it is finite. This admits just the operations that need no more, and moves the horizon past
    /// every number that they compare with. The answer is whether they look beyond it. In
    /// continuous time the same holds between any two times, so each of those numbers is one.
    fn comparison(&mut self, cx: &mut Checker, op: &Op, parts: &[Fact]) -> Outcome<bool> {
        let is_bare = |part: &Fact| part.random().and_then(Random::hit).is_some();
        let (times, others): (Vec<_>, Vec<_>) = parts.iter().partition(|x| x.random().is_some());
        let time =
            times.first().and_then(|time| hitting_time(time)).ok_or(Uncovered::HittingTime)?;
        let rises = time.slope.sign().is_some_and(|sign| sign.is_gt());
        let bounds: Vec<_> = match (op, &times[..], &others[..]) {
            (Op::Compare(_), [one, other], _) if is_bare(one) && is_bare(other) => return Ok(true),
            (Op::Compare(_), [_], [bound]) => vec![bound.value()],
            (Op::Min, [_], [bound])
                if rises && !self.is_continuous() && bound.value() != Value::Infinity =>
            {
                vec![bound.value()]
            }
            (Op::In, [_], [set])
                if let Value::Set(items) | Value::Sequence(items) = set.value() =>
            {
                items.to_vec()
            }
            _ => return Err(Uncovered::HittingTime.into()),
        };
        let mut horizon = Scalar::ZERO;
        for bound in bounds.iter().filter_map(Value::as_number) {
            let crossing = cx.divide(&cx.add(bound, &-&time.offset)?, &time.slope)?;
            if self.is_continuous() {
                if cx.holds(&crossing, Signs::NonNegative)? {
                    self.mention(cx, &crossing)?;
                }
                continue;
            } else if crossing.is_symbolic() {
                return Err(Uncovered::SymbolicTime.into());
            }
            let whole = cx.apply(&Op::Floor, &[&crossing.into()])?.number()?;
            horizon = cx.max(&horizon, &whole)?;
        }
        self.mention(cx, &horizon)?;
        Ok(bounds.iter().any(|bound| bound.as_number().is_none()))
    }

    /// Plans a linear function of a hitting time, within a comparison.
    fn stand_in(
        &mut self,
        cx: &mut Checker,
        time: &Random,
        sink: Sink,
        endless: bool,
    ) -> Outcome<()> {
        match &time.form {
            Form::Hit(hit) => {
                let hit = self.watch(cx, hit, endless)?;
                self.watchers[hit].time.push(sink);
                Ok(())
            }
            Form::Apply(op) => self.gate(op, &time.parts, sink, |plan, time, sink| {
                plan.stand_in(cx, time, sink, endless)
            }),
            _ => Err(Uncovered::HittingTime.into()),
        }
    }
}

fn hitting_time(part: &Fact) -> Option<random::Linear<'_>> {
    part.random()?.linear().filter(|linear| linear.time.hit().is_some())
}

/// The hitting time and the shift of `z^(T + shift)`.
fn power_of_hit(random: &Random) -> Option<(&Hit, i64)> {
    let Form::Apply(Op::Power) = random.form else { return None };
    let exponent = hitting_time(&random.parts[1])?;
    exponent.time.hit().zip(exponent.shift())
}

fn is_long_sum(random: &Random) -> bool {
    let terms = random.parts.iter().filter_map(Fact::random);
    matches!(random.form, Form::Apply(Op::Add | Op::Count))
        && !random.endless
        && !random.is_continuous()
        && terms.count() >= FEWEST_TALLIED_TERMS
}

/// Whether an operation is a polynomial in its operand at this place.
fn may_grow(op: &Op, place: usize) -> bool {
    match op {
        Op::Add | Op::Subtract | Op::Multiply | Op::Negate => true,
        Op::Divide | Op::Power => place == 0,
        Op::If => place > 0,
        _ => false,
    }
}

/// Whether a part is a polynomial in some tally.
fn grows(random: &Random) -> bool {
    let Form::Apply(op) = &random.form else {
        return matches!(random.form, Form::Hit(_) | Form::Total | Form::Integral);
    };
    let natural = || random::short_number(&random.parts[1]).and_then(|x| x.as_i64()) >= Some(0);
    let mut parts = random.parts.iter().enumerate();
    is_long_sum(random)
        || power_of_hit(random).is_some()
        || random.is_continuous() && random.capped_hit().is_some()
        || (*op != Op::Power || natural())
            && parts.any(|(place, part)| may_grow(op, place) && part.random().is_some_and(grows))
}
