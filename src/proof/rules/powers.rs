//! Powers of a matrix with a symbolic exponent, and the characteristic polynomial.

use super::arguments::Argument;
use super::characteristic::characteristic_polynomial;
use super::{Outcome, potentials, vectors};
use crate::chain::{Matrix, MatrixBuilder, Value, Vector, product};
use crate::number::symbolic::{Definition, Variable};
use crate::number::{Scalar, Signs};
use crate::proof::parameters::Parameter;
use crate::proof::{Checker, Fault, Question};

/// The variable of an induction. No parameter has this name, so nothing else depends on it.
pub fn induction_variable() -> Variable {
    Variable::parameter("#")
}

/// A formula to a fixed power.
pub fn of_formula(cx: &mut Checker, base: &Scalar, n: &Argument) -> Outcome<Scalar> {
    let exponent = Scalar::from(n.integer()?);
    if cx.holds(&exponent, Signs::Negative)? && cx.is_zero(base)? {
        return Err(Fault::DivisionByZero);
    }
    Ok(base.raised(&exponent, cx.budget)?)
}

/// A matrix to a power that depends on parameters.
pub fn of_matrix(cx: &mut Checker, base: &Matrix, n: &Argument) -> Outcome<Matrix> {
    potentials::afford_vectors(cx, base.size())?;
    let starts: Vec<_> = base.states().map(|state| Vector::point(base.size(), state)).collect();
    let mut builder = MatrixBuilder::default();
    let steps = n.steps(cx)?;
    for row in by_induction(cx, &starts, base, &steps)? {
        (0..).zip(cx.entries(&row)?).for_each(|(column, entry)| builder.push(column, entry));
        builder.end_row();
    }
    Ok(builder.finish())
}

/// `start · Kⁿ` for each start, from a formula F with F(0) = start and F(t + 1) = F(t)·K.
pub fn by_induction(
    cx: &mut Checker,
    starts: &[Vector],
    matrix: &Matrix,
    exponent: &Scalar,
) -> Outcome<Vec<Vector>> {
    let (t, budget) = (induction_variable(), cx.budget);
    let at = |formula: &Vector, steps: Scalar| {
        formula.map_formulas(|x| x.substitute(&[(t.clone(), steps.clone())], budget))
    };
    let region = cx.region().with_parameter(Parameter { variable: t.clone(), natural: true })?;
    let formulas = cx.inside(region, |cx| {
        let question = Question::Powers { starts, matrix };
        let formulas = cx.ask_vectors(question, starts.len(), matrix.size())?;
        for (formula, start) in formulas.iter().zip(starts) {
            let stepped = product::vector_matrix(formula, matrix, budget)?;
            let next = at(formula, &Scalar::from(t.clone()) + &Scalar::ONE)?;
            if vectors::first_difference(cx, &at(formula, Scalar::ZERO)?, start)?.is_some() {
                return Err(Fault::Witness("the base of the induction fails".into()));
            }
            if vectors::first_difference(cx, &stepped, &next)?.is_some() {
                return Err(Fault::Witness("the step of the induction fails".into()));
            }
        }
        Ok(formulas)
    })?;
    // Each power is raised on its own, as `c^(n − 1)` divides by c.
    let mut finish = |value: &Scalar| {
        let mut values = vec![(t.clone(), exponent.clone())];
        for variable in value.variables() {
            match variable.definition() {
                Definition::Power { base, exponent: own } if *own == t => {
                    require_plain(base, &t)?;
                    values.push((variable.clone(), cx.raise(base, exponent)?));
                }
                Definition::Power { base, .. } => require_plain(base, &t)?,
                other => other.parts().into_iter().try_for_each(|x| require_no_power(x, &t))?,
            }
        }
        cx.simplify(&value.substitute(&values, budget)?)
    };
    formulas.iter().map(|formula| formula.map_formulas(&mut finish)).collect()
}

fn require_plain(base: &Scalar, t: &Variable) -> Outcome<()> {
    match base.parameters().contains(t) {
        true => Err(Fault::Witness("a power is nested in the formula".into())),
        false => Ok(()),
    }
}

fn require_no_power(part: &Scalar, t: &Variable) -> Outcome<()> {
    let mut inner = part.variables().into_iter().filter(|x| !x.is_parameter());
    inner.try_for_each(|x| require_plain(&x.into(), t))
}

pub fn eigenvalues(cx: &mut Checker, x: &Argument) -> Outcome {
    let coefficients = characteristic_polynomial(cx, &*x.matrix(cx)?)?;
    Ok(Value::Sequence(coefficients.into_iter().map(Value::from).collect()).into())
}
