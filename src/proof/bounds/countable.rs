//! Bounds on a question at fixed times about a countable chain with rates.
//!
//! The chain moves as that of a window does until it meets a stop. If that has the chance ε, the two
//! means of a value V differ by at most 2ε·max|V|, or by Cauchy–Schwarz 2·√ε·√(mean of V²).

use super::operands::{self, SPARE_BITS};
use super::{Bounded, Need, moments};
use crate::chain::Value;
use crate::chain::bounds::{Bounds, Kind};
use crate::limits::Exceeded;
use crate::number::{IBig, Interval, Scalar, Signs};
use crate::proof::countable::Window;
use crate::proof::questions::{self, Reading, Subject};
use crate::proof::rules::{Argument, Outcome};
use crate::proof::{Checker, Fact, Fault, Op};

/// The moves that the first window allows; each later one allows twice as many.
const FIRST_MOVES: u64 = 16;
/// The bits with which a condition is looked at in turn, until it is seen to be possible.
const CONDITION_BITS: [u64; 3] = [16, 100, 400];
/// More bits than this are asked for to settle a tie, which more work would not do.
const TIE_BITS: u64 = 400;

struct Timed {
    subject: Subject,
    horizon: Scalar,
}

pub fn question(cx: &mut Checker, op: &Op, x: &[Argument], bits: u64) -> Outcome {
    match bounded(cx, op, x, bits) {
        Err(Fault::Limit(Exceeded::Work(_))) if bits > TIE_BITS => Err(Need::Tighter.into()),
        found => found,
    }
}

fn bounded(cx: &mut Checker, op: &Op, x: &[Argument], bits: u64) -> Outcome {
    let (asked, operands) = match op {
        Op::TransitionEntry => (&Op::Probability, vec![questions::arrival_event(cx, x)?]),
        _ => (op, x.iter().map(|x| x.fact.clone()).collect()),
    };
    let Reading::Timed(subject, horizon) = Reading::of(cx, asked, &operands)? else {
        return Err(Need::Exact.into());
    };
    let timed = Timed { subject: *subject, horizon };
    let condition = operands.get(1).map(|given| cx.apply(&Op::Count, &[given])).transpose()?;
    let rarity = condition.as_ref().map_or(Ok(0), |condition| timed.rarity(cx, condition))?;
    if bits == 0 {
        return Bounded::fact(Kind::Number, op, x, None);
    }
    let value = match asked {
        Op::Probability => cx.apply(&Op::Count, &[&operands[0]])?,
        _ => operands[0].clone(),
    };
    let size = timed.subject.magnitude(cx, &value, &timed.horizon)?.factor;
    let fine = bits + 2 * (rarity + whole_bits(&size)) + 4;
    let chance =
        condition.map_or(Ok(Interval::point(Scalar::ONE)), |it| timed.mean(cx, &it, fine))?;
    let share = chance.reciprocal().ok_or(Need::Tighter)?;
    let given = |cx: &mut Checker, value: &Fact| -> Outcome<Interval> {
        let value = match operands.get(1) {
            Some(given) => cx.apply(&Op::If, &[given, value, &0.into()])?,
            None => value.clone(),
        };
        let sum = timed.mean(cx, &value, fine)?;
        cx.budget.spend(8 * (sum.cost() + share.cost()))?;
        Ok((&sum * &share).shortened(2 * fine + SPARE_BITS))
    };
    let mut found = given(cx, &value)?;
    if *asked == Op::PathVariance {
        let square = cx.apply(&Op::Multiply, &[&value, &value])?;
        found = &given(cx, &square)? - &found.pow(2, 2 * fine + SPARE_BITS);
    }
    if *asked == Op::Probability {
        found = found.meet(&Interval::between(Scalar::ZERO, Scalar::ONE)).unwrap_or(found);
    }
    Bounded::fact(Kind::Number, op, x, Some(Bounds::Number(found)))
}

/// About the bits of a positive number before the point.
fn whole_bits(number: &Scalar) -> u64 {
    (number.bits() + 1).saturating_sub(number.denominator_bits())
}

impl Timed {
    /// Proves that a condition has a positive probability, and gives the bits of its reciprocal.
    fn rarity(&self, cx: &mut Checker, condition: &Fact) -> Outcome<u64> {
        for bits in CONDITION_BITS {
            let chance = self.mean(cx, condition, bits)?;
            if let Some(rare) =
                chance.reciprocal().filter(|_| chance.has_signs(Signs::Positive) == Some(true))
            {
                return Ok(whole_bits(rare.hi()));
            }
        }
        Err(Fault::Undecided(
            "the condition has probability 0, or one too small to tell from 0".into(),
        ))
    }

    fn mean(&self, cx: &mut Checker, value: &Fact, bits: u64) -> Outcome<Interval> {
        let size = self.subject.magnitude(cx, value, &self.horizon)?;
        let fine = bits + whole_bits(&size.factor) + 2;
        let window = self.window(cx, if size.degree == 0 { fine } else { 2 * fine })?;
        let error = cx.multiply(&cx.add(&size.factor, &size.factor)?, &tiny(cx, fine)?)?;
        Ok(&window_mean(cx, &window, value, bits + 2)? + &Interval::around(&Scalar::ZERO, &error))
    }

    /// One whose stops are met by the horizon with a chance of at most 2^-bits.
    fn window(&self, cx: &mut Checker, bits: u64) -> Outcome<Window> {
        let last = cx.apply(&Op::Item, &[&self.subject.chain, &self.horizon.clone().into()])?;
        let (allowed, mut moves) = (tiny(cx, bits)?, FIRST_MOVES);
        loop {
            let window = self.subject.window(cx, moves)?;
            let stops = Value::Set(window.stops.iter().map(|&state| state.into()).collect());
            let is_stopped = cx.apply(&Op::In, &[&last, &stops.into()])?;
            let stopped = cx.apply(&Op::Count, &[&is_stopped])?;
            let lost = window_mean(cx, &window, &stopped, bits + 4)?;
            if cx.compare(lost.hi(), Signs::NonPositive, &allowed)? {
                return Ok(window);
            }
            moves = moves.saturating_mul(2);
        }
    }
}

/// 2^-bits
fn tiny(cx: &Checker, bits: u64) -> Outcome<Scalar> {
    cx.budget.allow_bits(bits)?;
    Ok(Scalar::ratio(1, IBig::ONE << bits as usize))
}

fn window_mean(cx: &mut Checker, window: &Window, value: &Fact, bits: u64) -> Outcome<Interval> {
    questions::in_window(cx, window, std::slice::from_ref(value), |cx, value| {
        let x = [Argument { place: 0, fact: &value[0] }];
        let mean = match moments::question(cx, &Op::PathMean, &x, bits) {
            Err(Fault::Bounds(Need::Exact)) => cx.apply(&Op::PathMean, &[&value[0]])?,
            mean => mean?,
        };
        operands::number(cx, &Argument { place: 0, fact: &mean }, bits)
    })
}
