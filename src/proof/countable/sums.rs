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
type TailSum = (Scalar, Option<Scalar>);

fn tail_sum(cx: &mut Checker, masses: &Masses, sign: i64) -> Outcome<Option<TailSum>> {
    let (tail, ratio) = masses.tail(sign);
    let test = match cx.first_failure(&tail, ratio, Signs::NonNegative)? {
        Some(state) => Convergence::Ends(state),
        None => convergence(cx, masses, sign)?,
    };
    if let Convergence::Ends(end) = test {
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
    let Some(tails) = tail_sums(cx, masses)? else { return Ok(None) };
    let parts = masses.listed.iter().cloned().chain(tails.into_iter().map(|(sum, _)| sum));
    cx.total(parts.map(Ok)).map(Some)
}
