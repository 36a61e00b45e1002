//! The parts of a value that grow along the path: times, sums, and powers such as `z^T`.
//!
//! A tally can take endlessly many values, so the derived chain does not remember it. Only its
//! moments are followed.

use super::random::{self, Form, Random};
use super::{Hit, Meeting, Uncovered};
use crate::chain::{State, Value};
use crate::number::{Scalar, Signs};
use crate::proof::rules::Outcome;
use crate::proof::{Checker, Fact, Fault, Op};
use itertools::Itertools;

#[derive(Clone, Debug)]
pub enum Tally {
    /// A sum of values at fixed times, each added once it is known.
    Terms,
    /// A sum that gains a payment on each move.
    Payments(Payment),
    /// `base^T`, for the hitting time at this place of the plan.
    Power { base: Scalar, hit: usize },
}

/// The move from time u pays `discount^(u − first)` times its cost, if `first ≤ u ≤ T + lag`.
#[derive(Clone, Debug)]
pub struct Payment {
    /// In the clock, and the states at the two ends of the move.
    pub term: Fact,
    /// The clock at the first payment.
    clock: i64,
    pub first: u64,
    /// The place of T in the plan, and the lag: −2, −1 or 0.
    pub until: Option<(usize, i64)>,
    /// 1, or strictly between −1 and 1.
    pub discount: Scalar,
    /// Whether the cost depends on where the move goes.
    pub per_move: bool,
    /// In continuous time the cost is paid in each unit of time, from this time until any other.
    pub window: (Scalar, Option<Scalar>),
}

const ALWAYS: (Scalar, Option<Scalar>) = (Scalar::ZERO, None);

impl Tally {
    pub fn is_power(&self) -> bool {
        matches!(self, Self::Power { .. })
    }
}

impl Payment {
    /// One for each move before a hitting time, which adds up to that time.
    pub(super) fn waiting(hit: usize) -> Self {
        let (term, until, discount) = (1.into(), Some((hit, -1)), Scalar::ONE);
        Self { term, clock: 0, first: 0, until, discount, per_move: false, window: ALWAYS }
    }

    /// The integral of a term in the present state. `watch` gives a hitting time its place in the
    /// plan, given whether it matters after the horizon.
    pub(super) fn integral(
        cx: &mut Checker,
        [term, first, last]: [&Fact; 3],
        watch: impl FnOnce(&mut Checker, &Hit, bool) -> Outcome<usize>,
    ) -> Outcome<Self> {
        let mut shifts = Vec::new();
        let is_steady = match discount(cx, term, &mut shifts) {
            Err(Fault::Question(_)) => false,
            discount => discount?.is_one() && shifts.iter().all(|&shift| shift == 0),
        };
        let opens = first.number().ok().filter(|_| is_steady).ok_or(Uncovered::Integral)?;
        let (hit, closes) = match last.random() {
            Some(end) if let Some(hit) = end.hit() => (Some(hit), None),
            Some(end) => Some(end.capped_hit().ok_or(Uncovered::Integral)?).unzip(),
            None if last.value() == Value::Infinity => (None, None),
            None => (None, Some(last.number()?)),
        };
        if !cx.holds(&opens, Signs::NonNegative)?
            || !cx.compare(closes.as_ref().unwrap_or(&opens), Signs::NonNegative, &opens)?
        {
            return Err(Uncovered::Integral.into());
        }
        let hit = hit.map(|hit| watch(cx, hit, closes.is_none())).transpose()?;
        let (term, until) = (term.clone(), hit.map(|hit| (hit, -1)));
        Ok(Self { term, until, window: (opens, closes), ..Self::waiting(0) })
    }

    /// `place` gives a hitting time its place in the plan.
    pub(super) fn of(
        cx: &mut Checker,
        term: &Fact,
        first: &Fact,
        last: &Fact,
        place: impl FnOnce(&mut Checker, &Hit) -> Outcome<usize>,
    ) -> Outcome<Self> {
        let mut shifts = Vec::new();
        let discount = discount(cx, term, &mut shifts)?;
        let discount =
            if cx.equal(&discount, &Scalar::ONE)? { Scalar::ONE } else { fading(cx, discount)? };
        let clock = random::short_number(first).and_then(|first| first.as_i64());
        let clock = clock.filter(|clock| (0..1 << 40).contains(clock)).ok_or(Uncovered::Range)?;
        let end = match last.random().and_then(Random::linear) {
            Some(end) => Some(end.time.hit().zip(end.shift()).ok_or(Uncovered::Range)?),
            None if last.value() == Value::Infinity => None,
            None => return Err(Uncovered::Range.into()),
        };
        let (low, high) = shifts.into_iter().minmax().into_option().unwrap_or((0, 0));
        if high - low > 1 {
            return Err(Uncovered::Term.into());
        }
        // A term in one state may be paid on leaving it or on entering it.
        let fits = |&from: &i64| {
            clock + from >= 0 && end.is_none_or(|(_, shift)| (-2..=0).contains(&(shift + from)))
        };
        let from = [low, high - 1].into_iter().find(fits).ok_or(Uncovered::Range)?;
        let until =
            end.map(|(hit, shift)| place(cx, hit).map(|hit| (hit, shift + from))).transpose()?;
        let (term, first, per_move) = (term.clone(), (clock + from) as u64, high > from);
        Ok(Self { term, clock, first, until, discount, per_move, window: ALWAYS })
    }

    /// Whether a move is paid for, given how the sets have been met before it.
    pub fn is_due(&self, hits: &[Hit], met: &[Meeting], to: State) -> bool {
        self.until.is_none_or(|(hit, lag)| match met[hit] {
            Meeting::Pending => lag > -2 || !hits[hit].goal[to as usize],
            Meeting::Now => lag == 0,
            Meeting::Past => false,
        })
    }

    /// The discount after this many steps.
    pub fn faded(&self, cx: &mut Checker, steps: u64) -> Outcome<Scalar> {
        let steps = Scalar::from_wide(steps.into());
        cx.apply(&Op::Power, &[&self.discount.clone().into(), &steps.into()])?.number()
    }

    /// What a move costs, if it is the first that is paid for.
    pub fn cost(&self, cx: &mut Checker, from: State, to: State) -> Outcome<Scalar> {
        let space = cx.space;
        let known = |random: &Random| match random.form {
            Form::Clock => Some(Ok(self.clock.into())),
            Form::State => {
                let time = self.clock + clock_shift(&random.parts[0])?;
                Some(Ok(space.value(if time == self.first as i64 { from } else { to }).into()))
            }
            _ => None,
        };
        random::evaluate(cx, &self.term, &known)?.number()
    }
}

/// A number whose powers die out.
pub(super) fn fading(cx: &mut Checker, base: Scalar) -> Outcome<Scalar> {
    let inside = cx.compare(&base, Signs::Negative, &Scalar::ONE)?
        && cx.compare(&base, Signs::Positive, &Scalar::from(-1))?;
    if inside { Ok(base) } else { Err(Uncovered::Base.into()) }
}

fn clock_shift(time: &Fact) -> Option<i64> {
    time.random()?.linear().filter(|time| matches!(time.time.form, Form::Clock))?.shift()
}

/// The factor by which a term changes when the clock advances and its states stay the same.
/// `shifts` gains the distance from the clock of each state that the term reads.
fn discount(cx: &mut Checker, term: &Fact, shifts: &mut Vec<i64>) -> Outcome<Scalar> {
    let Some(random) = term.random() else { return Ok(Scalar::ONE) };
    let op = match (&random.form, &random.parts[..]) {
        (Form::State, [time]) => {
            shifts.push(clock_shift(time).ok_or(Uncovered::Term)?);
            return Ok(Scalar::ONE);
        }
        (Form::Apply(Op::Power), [base, exponent]) if clock_shift(exponent).is_some() => {
            return Ok(base.value().as_number().cloned().ok_or(Uncovered::Term)?);
        }
        (Form::Apply(op), _) => op,
        _ => return Err(Uncovered::Term.into()),
    };
    let each = random.parts.iter().map(|part| discount(cx, part, shifts));
    let each = each.collect::<Outcome<Vec<_>>>()?;
    let (steady, alike) = match op {
        Op::Multiply => {
            return each.iter().try_fold(Scalar::ONE, |all, one| cx.multiply(&all, one));
        }
        Op::Divide => return cx.divide(&each[0], &each[1]),
        Op::Add | Op::Subtract | Op::Negate => each.split_at(0),
        Op::If => each.split_at(1),
        _ => each.split_at(each.len()),
    };
    // A zero goes with any discount.
    let is_zero = |part: &Fact| random::short_number(part).is_some_and(|x| x.is_zero());
    let alike = alike.iter().zip(&random.parts[steady.len()..]).filter(|(_, part)| !is_zero(part));
    let mut alike = alike.map(|(discount, _)| discount).dedup();
    match (steady.iter().all(Scalar::is_one), alike.next(), alike.next()) {
        (true, only, None) => Ok(only.cloned().unwrap_or(Scalar::ONE)),
        _ => Err(Uncovered::Term.into()),
    }
}
