//! The transition matrix exp(t·Q) in closed form.

use super::arguments::Argument;
use super::powers::induction_variable;
use super::{CLOSED_FORM_STATES, Outcome, potentials, vectors};
use crate::chain::{Matrix, MatrixBuilder, Value, Vector, product};
use crate::number::{Scalar, Signs};
use crate::proof::bounds::Need;
use crate::proof::parameters::Parameter;
use crate::proof::{Checker, Fact, Fault, Question};

impl Argument<'_> {
    /// A time of a chain in continuous time.
    pub fn duration(&self, cx: &mut Checker) -> Outcome<Scalar> {
        let time = self.number()?;
        let is_time = cx.holds(&time, Signs::NonNegative)?;
        is_time.then_some(time).ok_or_else(|| self.expected("a time that is not negative"))
    }
}

pub fn transition(cx: &mut Checker, q: &Argument, t: &Argument) -> Outcome {
    let (rates, time) = (q.rates(cx)?, t.duration(cx)?);
    if time.is_zero() {
        return Ok(Fact::kernel(Matrix::identity(rates.size())));
    }
    // Each row is a vector of the witness, and the digits of one entry need far less.
    if rates.size() > CLOSED_FORM_STATES {
        return Err(no_closed_form(&[], &rates, &time));
    }
    potentials::afford_vectors(cx, rates.size())?;
    let starts: Vec<_> = rates.states().map(|state| Vector::point(rates.size(), state)).collect();
    let mut builder = MatrixBuilder::default();
    for row in evolved(cx, &starts, &rates, &time)? {
        (0..).zip(cx.entries(&row)?).for_each(|(column, entry)| builder.push(column, entry));
        builder.end_row();
    }
    Ok(Fact::kernel(builder.finish()))
}

/// `start · exp(time·M)` for each start, from a formula F with F(0) = start and F′ = F·M on the
/// whole real line. That equation has no other solution.
pub fn evolved(
    cx: &mut Checker,
    starts: &[Vector],
    matrix: &Matrix,
    time: &Scalar,
) -> Outcome<Vec<Vector>> {
    let (t, budget) = (induction_variable(), cx.budget);
    let at = |formula: &Vector, time: &Scalar| {
        formula.map_formulas(|x| x.substitute(&[(t.clone(), time.clone())], budget))
    };
    // The time goes into exponents, where no choice may stand.
    let time = cx.exp(time).and_then(|_| cx.simplify(time))?;
    let region = cx.region().with_parameter(Parameter { variable: t.clone(), natural: false })?;
    let formulas = cx.inside(region, |cx| {
        let question = Question::Flow { starts, matrix };
        let formulas = match cx.ask_vectors(question, starts.len(), matrix.size()) {
            Err(Fault::Undecided(_)) => return Err(no_closed_form(starts, matrix, &time)),
            formulas => formulas?,
        };
        for (formula, start) in formulas.iter().zip(starts) {
            let slope = |x: &Scalar| {
                budget.spend(x.cost().saturating_mul(4))?;
                x.derivative(&t).ok_or_else(|| Fault::Witness("the formula is not smooth".into()))
            };
            let slopes = cx.entries(formula)?.iter().map(slope).collect::<Outcome<Vector>>()?;
            let moved = product::vector_matrix(formula, matrix, budget)?;
            if vectors::first_difference(cx, &at(formula, &Scalar::ZERO)?, start)?.is_some() {
                return Err(Fault::Witness("the formula is wrong at time 0".into()));
            }
            if vectors::first_difference(cx, &slopes, &moved)?.is_some() {
                return Err(Fault::Witness("the formula fails the forward equation".into()));
            }
        }
        Ok(formulas)
    })?;
    formulas.iter().map(|formula| at(formula, &time)?.map_formulas(|x| cx.simplify(x))).collect()
}

/// Without parameters there are digits instead.
fn no_closed_form(starts: &[Vector], matrix: &Matrix, time: &Scalar) -> Fault {
    let starts = starts.iter().map(|start| Value::from(start.clone()));
    match starts.chain([matrix.clone().into(), time.clone().into()]).any(|x| x.has_parameters()) {
        true => Fault::Undecided(
            "the chances at a time have a formula only if the eigenvalues are rational and few; \
             for numbers they have digits"
                .into(),
        ),
        false => Need::Digits.into(),
    }
}
