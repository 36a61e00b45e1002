//! Whether the weights of a tail have a finite sum, and what it is.

use crate::chain::countable::{Masses, Tail};
use crate::number::{Scalar, Signs};
use crate::proof::rules::Outcome;
use crate::proof::{Checker, Fault, Question, Witness};

/// Gauss's test, which settles every rational ratio r(k) of one weight to the one before.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Convergence {
    /// All weights are 0 from this state on.
    Ends(i64),
    /// r tends to this limit, which is below 1.
    Geometric(Scalar),
    /// r tends to 1, and |k|·(1 − r) to this power, which is above 1.
    Polynomial(Scalar),
    /// The limit of r, which may be infinite; if it is 1, the power too.
    Diverges { limit: Option<Scalar>, power: Option<Scalar> },
}

/// The ratio must not be negative on the tail.
pub fn convergence(cx: &mut Checker, masses: &Masses, sign: i64) -> Outcome<Convergence> {
    let (tail, ratio) = masses.tail(sign);
    if ratio.is_zero() {
        return Ok(Convergence::Ends(tail.from));
    }
    let (limit, mut power) = (cx.limit_on(&tail, ratio)?, None);
    if let Some(limit) = &limit {
        if cx.compare(limit, Signs::Negative, &Scalar::ONE)? {
            return Ok(Convergence::Geometric(limit.clone()));
        }
        if cx.equal(limit, &Scalar::ONE)? {
            power = cx.limit_on(&tail, &cx.multiply(&tail.outwards(), &(&Scalar::ONE - ratio))?)?;
        }
    }
    if let Some(power) = &power
        && cx.compare(power, Signs::Positive, &Scalar::ONE)?
    {
        return Ok(Convergence::Polynomial(power.clone()));
    }
    if cx.is_zero(masses.edge(sign))? {
        return Ok(Convergence::Ends(tail.from));
    }
    let end = cx.first_failure(&tail, ratio, Signs::Positive)?;
    Ok(end.map_or(Convergence::Diverges { limit, power }, Convergence::Ends))
}

/// An R such that R(k)·π(k) is the sum of the weights past k, from the last listed state on.
/// That is so if it loses one weight at each step, and tends to 0.
fn remainder(cx: &mut Checker, tail: &Tail, ratio: &Scalar) -> Outcome<Option<Scalar>> {
    let Witness::Formulas(offered) = cx.ask(Question::Remainder { tail, ratio })? else {
        return Err(Fault::Witness("it is not a list of formulas".into()));
    };
    let remainder = match &offered[..] {
        [] => return Ok(None),
        [formula] => match cx.on_tail(&tail.skip(-1), |cx| cx.admit(formula)) {
            Err(Fault::Undecided(_) | Fault::DivisionByZero) => return Ok(None),
            admitted => admitted?,
        },
        _ => return Err(Fault::Witness("a tail has one remainder".into())),
    };
    let next = cx.multiply(ratio, &cx.add(&Scalar::ONE, &remainder)?)?;
    let gap = cx.add(&tail.shifted(&remainder, -1, cx.budget)?, &-&next)?;
    if cx.first_failure(tail, &gap, Signs::Zero)?.is_some() {
        return Err(Fault::Witness("the sum does not telescope".into()));
    }
    Ok(Some(remainder))
}

/// The sum of a tail's weights, with the remainder that gives it, if one does.
pub type TailSum = (Scalar, Option<Scalar>);

fn tail_sum(cx: &mut Checker, masses: &Masses, sign: i64) -> Outcome<Option<TailSum>> {
    let (tail, ratio) = masses.tail(sign);
    let test = match cx.first_failure(&tail, ratio, Signs::NonNegative)? {
        Some(state) => Convergence::Ends(state),
        None => convergence(cx, masses, sign)?,
    };
    tested_sum(cx, masses, sign, &test)
}

/// The sum of a tail whose terms pass this test, at least in size.
pub fn tested_sum(
    cx: &mut Checker,
    masses: &Masses,
    sign: i64,
    test: &Convergence,
) -> Outcome<Option<TailSum>> {
    let (tail, ratio) = masses.tail(sign);
    if let &Convergence::Ends(end) = test {
        let longer = masses.extended(end..=end, cx.budget)?;
        let weights =
            longer.states().zip(&longer.listed).filter(|(state, _)| tail.contains(*state));
        return Ok(Some((cx.total(weights.map(|(_, weight)| Ok(weight.clone())))?, None)));
    }
    let Some(remainder) = remainder(cx, &tail, ratio)? else { return Ok(None) };
    // Geometric decay beats any rational function, and a power above 1 beats a linear one.
    let vanishes = match test {
        Convergence::Geometric(_) => cx.limit_on(&tail, &remainder).map(|_| true)?,
        Convergence::Polynomial(_) => {
            let slope = remainder.over(&tail.outwards()).expect("a variable is not 0");
            cx.limit_on(&tail, &slope)?.is_some()
        }
        _ => false,
    };
    if !vanishes {
        return Err(Fault::Witness("the remainder does not tend to 0".into()));
    }
    let sum = cx.multiply(&tail.at(&remainder, tail.state(-1), cx.budget)?, masses.edge(sign))?;
    Ok(Some((sum, Some(remainder))))
}

/// For summable weights that are not negative: the sum of each tail, if all are found.
pub fn tail_sums(cx: &mut Checker, masses: &Masses) -> Outcome<Option<Vec<TailSum>>> {
    masses.line.signs().iter().map(|&sign| tail_sum(cx, masses, sign)).collect()
}

pub fn total(cx: &mut Checker, masses: &Masses) -> Outcome<Option<Scalar>> {
    tail_sums(cx, masses)?.map(|tails| with_listed(cx, masses, tails)).transpose()
}

/// The whole sum, given those of the tails.
pub fn with_listed(cx: &Checker, masses: &Masses, tails: Vec<TailSum>) -> Outcome<Scalar> {
    cx.total(masses.listed.iter().cloned().chain(tails.into_iter().map(|(sum, _)| sum)).map(Ok))
}

/// A quantity that is not negative.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Amount {
    Exact(Scalar),
    /// Finite and positive, but not found.
    Unknown,
    Infinite,
}

impl From<Scalar> for Amount {
    fn from(number: Scalar) -> Self {
        Self::Exact(number)
    }
}

impl Amount {
    pub fn plus(self, cx: &Checker, other: &Self) -> Outcome<Self> {
        Ok(match (self, other) {
            (Self::Exact(x), Self::Exact(y)) => cx.add(&x, y)?.into(),
            (Self::Infinite, _) | (_, Self::Infinite) => Self::Infinite,
            _ => Self::Unknown,
        })
    }

    /// The factor is positive.
    pub fn times(self, cx: &Checker, factor: &Scalar) -> Outcome<Self> {
        Ok(if let Self::Exact(x) = self { cx.multiply(&x, factor)?.into() } else { self })
    }
}

/// The sum of a series with no negative term, in which each tail is all 0 or all positive.
pub fn amount(cx: &mut Checker, terms: &Masses) -> Outcome<Amount> {
    for &sign in terms.line.signs() {
        if let Convergence::Diverges { .. } = convergence(cx, terms, sign)? {
            return Ok(Amount::Infinite);
        }
    }
    Ok(total(cx, terms)?.map_or(Amount::Unknown, Amount::Exact))
}

/// The part of a tail on which a formula keeps one sign, and that sign.
pub fn last_sign(cx: &mut Checker, tail: &Tail, formula: &Scalar) -> Outcome<(Tail, Signs)> {
    let mut tail = tail.clone();
    loop {
        let first = tail.at(formula, tail.from, cx.budget)?;
        let signs = match cx.holds(&first, Signs::Positive)? {
            true => Signs::Positive,
            false if cx.is_zero(&first)? => Signs::Zero,
            false => Signs::Negative,
        };
        match cx.first_failure(&tail, formula, signs)? {
            Some(state) => tail = tail.past(state - tail.sign),
            None => return Ok((tail, signs)),
        }
    }
}

/// A quotient whose divisor the caller knows not to be 0 at any state where it is used.
pub fn quotient(cx: &Checker, dividend: &Scalar, divisor: &Scalar) -> Outcome<Scalar> {
    cx.multiply(dividend, &divisor.reciprocal().ok_or(Fault::DivisionByZero)?)
}

/// The ratio of a tail's terms once each has a factor, which is 0 or else positive there and at the
/// state before.
pub fn ratio_with(cx: &Checker, tail: &Tail, ratio: &Scalar, factor: &Scalar) -> Outcome<Scalar> {
    if factor.is_zero() {
        return Ok(Scalar::ZERO);
    }
    quotient(cx, &cx.multiply(ratio, factor)?, &tail.shifted(factor, -1, cx.budget)?)
}
