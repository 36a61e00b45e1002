//! The mean and variance of a function of the state, under a countable distribution.

use super::sums::{self, Convergence};
use super::{Defect, countable, stochastic};
use crate::chain::Value;
use crate::chain::countable::{Countable, Masses, Tail};
use crate::number::{Scalar, Signs};
use crate::proof::questions::Flaw;
use crate::proof::rules::{Argument, Outcome};
use crate::proof::{Checker, Fault, Question, Witness};

/// The series Σ f(k)·π(k).
#[derive(Clone, Debug)]
pub struct Mean {
    /// Beyond the listed terms, each ratio keeps one sign.
    pub terms: Masses,
    /// For each tail, the test of the terms' sizes.
    pub tests: Vec<Convergence>,
    /// Whether the series is positive, if it is infinite.
    pub infinite: Option<bool>,
}

/// On a tail, `remainder`·π at a state is the sum of (f − `centre`)·π past it.
#[derive(Clone, Debug)]
pub struct Centred {
    pub centre: Scalar,
    pub remainder: Scalar,
}

/// The two, with the same states listed.
pub fn aligned(cx: &Checker, left: &Masses, right: &Masses) -> Outcome<[Masses; 2]> {
    Ok([left.extended(right.states(), cx.budget)?, right.extended(left.states(), cx.budget)?])
}

/// The product at each state.
pub fn product(cx: &Checker, left: &Masses, right: &Masses) -> Outcome<Masses> {
    let [left, right] = aligned(cx, left, right)?;
    let times = |left: &[Scalar], right: &[Scalar]| -> Outcome<Vec<_>> {
        left.iter().zip(right).map(|(x, y)| cx.multiply(x, y)).collect()
    };
    let (listed, tails) = (times(&left.listed, &right.listed)?, times(&left.tails, &right.tails)?);
    Ok(Masses { listed, tails, ..left })
}

impl Mean {
    pub fn of(cx: &mut Checker, pi: &Masses, f: &Masses) -> Outcome<Self> {
        let (mut terms, mut tests, mut infinite) = (product(cx, pi, f)?, Vec::new(), None);
        for (place, &sign) in pi.line.signs().iter().enumerate() {
            let (tail, ratio) = terms.tail(sign);
            let (rest, signs) = sums::last_sign(cx, &tail, ratio)?;
            terms = terms.extended(rest.state(-1)..=rest.state(-1), cx.budget)?;
            if signs == Signs::Zero || cx.is_zero(terms.edge(sign))? {
                terms.tails[place] = Scalar::ZERO;
            }
            let mut sizes = terms.clone();
            if signs == Signs::Negative {
                sizes.tails[place] = -&terms.tails[place];
            }
            let test = sums::convergence(cx, &sizes, sign)?;
            if let Convergence::Diverges { .. } = test {
                let is_positive = cx.holds(terms.edge(sign), Signs::Positive)?;
                if signs == Signs::Negative || *infinite.get_or_insert(is_positive) != is_positive {
                    return Err(Defect::NoMean.into());
                }
            }
            tests.push(test);
        }
        Ok(Self { terms, tests, infinite })
    }

    /// The sum of each tail of a series that converges, if all are found.
    pub fn tail_sums(&self, cx: &mut Checker) -> Outcome<Option<Vec<sums::TailSum>>> {
        let tails = self.terms.line.signs().iter().zip(&self.tests);
        tails.map(|(&sign, test)| sums::tested_sum(cx, &self.terms, sign, test)).collect()
    }
}

/// For aligned weights and values, a tail on which the sum of (f − c)·π telescopes for some c.
pub fn centred(cx: &mut Checker, pi: &Masses, f: &Masses, sign: i64) -> Outcome<Option<Centred>> {
    let ((tail, ratio), (_, growth), edge) = (pi.tail(sign), f.tail(sign), f.edge(sign));
    let Witness::Formulas(offered) =
        cx.ask(Question::Centre { tail: &tail, ratio, growth, edge })?
    else {
        return Err(Fault::Witness("it is not a list of formulas".into()));
    };
    let admit = |cx: &mut Checker| offered.iter().map(|x| cx.admit(x)).collect::<Outcome<Vec<_>>>();
    let [function, centre, remainder] = match cx.on_tail(&tail.skip(-1), admit).map(Vec::try_into) {
        Ok(Ok(formulas)) => formulas,
        Ok(Err(formulas)) if Vec::is_empty(&formulas) => return Ok(None),
        Ok(Err(_)) => return Err(Fault::Witness("a centred sum has three formulas".into())),
        Err(Fault::Undecided(_) | Fault::DivisionByZero) => return Ok(None),
        Err(fault) => return Err(fault),
    };
    let before = |formula| tail.shifted(formula, -1, cx.budget);
    let from_here = cx.add(&cx.add(&function, &-&centre)?, &remainder)?;
    let gaps = [
        cx.add(&tail.at(&function, tail.state(-1), cx.budget)?, &-edge)?,
        cx.add(&function, &-&cx.multiply(growth, &before(&function)?)?)?,
        cx.add(&before(&remainder)?, &-&cx.multiply(ratio, &from_here)?)?,
    ];
    for gap in gaps {
        if tail.varies(&centre) || cx.first_failure(&tail, &gap, Signs::Zero)?.is_some() {
            return Err(Fault::Witness("the centred sum does not telescope".into()));
        }
    }
    let is_ratio_positive = cx.first_failure(&tail, ratio, Signs::NonNegative)?.is_none();
    let vanishes = is_ratio_positive && {
        let test = sums::convergence(cx, pi, sign)?;
        outruns(cx, &tail, &test, &remainder)?
    };
    Ok(vanishes.then_some(Centred { centre, remainder }))
}

/// Whether weights that pass this test, times a rational function, tend to 0.
fn outruns(cx: &mut Checker, tail: &Tail, test: &Convergence, factor: &Scalar) -> Outcome<bool> {
    let (above, below) = factor.fraction();
    let degree = above.degree(&tail.variable).saturating_sub(below.degree(&tail.variable));
    cx.budget.spend(factor.bits().saturating_mul(1 + degree as u64))?;
    let reduced = sums::quotient(cx, factor, &tail.outwards().pow(degree))?;
    let is_bounded = cx.limit_on(tail, &reduced)?.is_some();
    Ok(match test {
        Convergence::Geometric(_) | Convergence::Ends(_) => true,
        Convergence::Polynomial(power) => {
            is_bounded && cx.compare(power, Signs::Positive, &(degree as i64).into())?
        }
        Convergence::Diverges { .. } => false,
    })
}

/// The c with Σ (f − c)·π = 0, which needs no total of the weights.
fn centre(cx: &mut Checker, pi: &Masses, f: &Masses) -> Outcome<Option<Scalar>> {
    let ([pi, f], mut centre, mut sum) = (aligned(cx, pi, f)?, None, Scalar::ZERO);
    for (tail, _) in pi.each_tail().filter(|(_, ratio)| !ratio.is_zero()) {
        let Some(found) = centred(cx, &pi, &f, tail.sign)? else { return Ok(None) };
        if *centre.get_or_insert_with(|| found.centre.clone()) != found.centre {
            return Ok(None);
        }
        let factor = tail.at(&found.remainder, tail.state(-1), cx.budget)?;
        sum = cx.add(&sum, &cx.multiply(&factor, pi.edge(tail.sign))?)?;
    }
    let Some(centre) = centre else { return Ok(None) };
    for (weight, value) in pi.listed.iter().zip(&f.listed) {
        sum = cx.add(&sum, &cx.multiply(weight, &cx.add(value, &-&centre)?)?)?;
    }
    Ok((cx.decide(&sum, Signs::Zero)? == Some(true)).then_some(centre))
}

/// A number, an infinity, or a finite number that is not found.
pub fn mean(cx: &mut Checker, (pi, normalized): (&Masses, bool), f: &Masses) -> Outcome<Value> {
    let series = Mean::of(cx, pi, f)?;
    let sum = match series.infinite {
        Some(is_positive) => return Ok(Value::infinity(is_positive)),
        None if !normalized => centre(cx, pi, f)?,
        None => {
            let tails = series.tail_sums(cx)?;
            tails.map(|tails| sums::with_listed(cx, &series.terms, tails)).transpose()?
        }
    };
    let unknown = || Countable::Unsummed { line: pi.line.clone(), above: None, below: None }.into();
    Ok(sum.map_or_else(unknown, Value::from))
}

fn operands(cx: &mut Checker, pi: &Argument, f: &Argument) -> Outcome<(Masses, bool, Masses)> {
    let (masses, normalized) = stochastic::weights(cx, pi)?;
    match &*countable(f)? {
        Countable::Masses(values)
        | Countable::Distribution { masses: values, normalized: true }
            if values.line == masses.line =>
        {
            Ok((masses, normalized, values.clone()))
        }
        _ => Err(f.expected("a function of the state")),
    }
}

pub fn expect(cx: &mut Checker, pi: &Argument, f: &Argument) -> Outcome {
    let (pi, normalized, f) = operands(cx, pi, f)?;
    Ok(mean(cx, (&pi, normalized), &f)?.into())
}

pub fn variance(cx: &mut Checker, pi: &Argument, f: &Argument) -> Outcome {
    let (pi, normalized, f) = operands(cx, pi, f)?;
    let first = mean(cx, (&pi, normalized), &f)?;
    if first.infinite_sign().is_some() {
        return Err(Flaw::NoMean.into());
    }
    let square = product(cx, &f, &f)?;
    Ok(match (first, mean(cx, (&pi, normalized), &square)?) {
        (Value::Number(first), Value::Number(second)) => {
            cx.add(&second, &-&cx.multiply(&first, &first)?)?.into()
        }
        (unknown, Value::Number(_)) | (_, unknown) => unknown.into(),
    })
}
