//! Declares parameters, and turns assumptions into conditions on them.

use super::{Prover, Solver, parameters};
use crate::number::symbolic::{ChoiceKind, Variable};
use crate::number::{Scalar, Signs};
use crate::proof::parameters::{Condition, Parameter, Region};
use crate::proof::{Checker, Fault, Node, Op};

/// Why an assumption or a range is not accepted.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Refusal {
    /// It is proved that no values meet all the assumptions.
    Empty,
    /// No rational values were found that meet all the assumptions.
    NoPoint,
    /// An earlier statement has used this parameter.
    Late(Variable),
    /// It is not made of comparisons of formulas, joined by `and`.
    Form,
    Fault(Fault),
}

impl From<Fault> for Refusal {
    fn from(fault: Fault) -> Self {
        Self::Fault(fault)
    }
}

impl Prover {
    /// Declares a parameter: any real number, or any natural one.
    pub fn parameter(&mut self, name: &str, natural: bool) -> Result<Scalar, Fault> {
        let variable = Variable::parameter(name);
        self.log.add_parameter(Parameter { variable: variable.clone(), natural })?;
        self.unused.insert(variable.clone(), Node(self.log.steps().len() as u32));
        Ok(variable.into())
    }

    /// Assumes that a true-or-false step holds.
    pub fn assume(&mut self, claim: Node) -> Result<(), Refusal> {
        let mut conditions = Vec::new();
        self.collect(claim, true, &mut conditions)?;
        self.assume_conditions(&conditions)
    }

    /// Assumes conditions on polynomials in parameters that no statement has used yet.
    pub fn assume_conditions(&mut self, conditions: &[Condition]) -> Result<(), Refusal> {
        let mut since = Node(self.log.steps().len() as u32);
        let mut region = Region::clone(self.log.domain());
        for condition in conditions {
            for variable in condition.value().parameters() {
                since = since.min(*self.unused.get(&variable).ok_or(Refusal::Late(variable))?);
            }
            if !condition.polynomial.variables().iter().all(|x| region.admits(x)) {
                return Err(Refusal::Form);
            }
            region = region.split(condition, &self.budget)?;
        }
        match parameters::find_point(&region, 0, &self.budget)? {
            Some(point) => {
                Ok(self.log.assume(conditions, point, since, &mut Solver, &self.budget)?)
            }
            None if parameters::prove_empty(&region, &self.budget)?.is_some() => {
                Err(Refusal::Empty)
            }
            None => Err(Refusal::NoPoint),
        }
    }

    fn collect(
        &mut self,
        claim: Node,
        wanted: bool,
        into: &mut Vec<Condition>,
    ) -> Result<(), Refusal> {
        if let Ok(fact) = self.log.fact(claim) {
            return match fact.truth() {
                Some(truth) if truth == wanted => Ok(()),
                Some(_) => Err(Refusal::Empty),
                None => Err(Refusal::Form),
            };
        }
        let step = self.log.step(claim).clone();
        match (step.op, &step.arguments[..], wanted) {
            (Op::Define(_), &[inner], _) => self.collect(inner, wanted, into),
            (Op::Not, &[inner], _) => self.collect(inner, !wanted, into),
            (Op::And, all, true) | (Op::Or, all, false) => {
                all.iter().try_for_each(|&part| self.collect(part, wanted, into))
            }
            (Op::Compare(signs), &[left, right], _) => {
                let (left, right) = (self.value(left)?, self.value(right)?);
                let (left, right) = left.as_number().zip(right.as_number()).ok_or(Refusal::Form)?;
                self.compare(&(left - right), if wanted { signs } else { signs.complement() }, into)
            }
            _ => Err(Refusal::Form),
        }
    }

    fn compare(
        &self,
        value: &Scalar,
        signs: Signs,
        into: &mut Vec<Condition>,
    ) -> Result<(), Refusal> {
        let (above, below) = value.fraction();
        let mut solver = Solver;
        let mut checker =
            Checker::new(self.log.space(), &mut solver, &self.budget).within(self.log.domain());
        let condition = match checker.decide(&below.into(), Signs::Positive)? {
            Some(true) => Condition::new(&above.into(), signs),
            Some(false) => Condition::new(&above.into(), signs.mirrored()),
            None => Condition::new(value, signs),
        };
        let Some(x) =
            condition.polynomial.variables().into_iter().find(|x| x.as_choice().is_some())
        else {
            into.push(condition);
            return Ok(());
        };
        // `max(a, b) < c` says that both are below c, and `min(a, b) > c` that both are above.
        let (choice, line) =
            (x.as_choice().ok_or(Refusal::Form)?, condition.polynomial.coefficients(&x));
        let slope = line[1].as_constant().filter(|_| line.len() == 2).ok_or(Refusal::Form)?;
        let signs = if *slope < 0.into() { condition.signs.mirrored() } else { condition.signs };
        match (choice.kind, signs) {
            (ChoiceKind::Max, Signs::Negative | Signs::NonPositive)
            | (ChoiceKind::Min, Signs::Positive | Signs::NonNegative) => {
                [&choice.then, &choice.otherwise].into_iter().try_for_each(|branch| {
                    let part =
                        condition.value().substitute(&[(x.clone(), branch.clone())], &self.budget);
                    self.compare(&part.map_err(Fault::from)?, condition.signs, into)
                })
            }
            _ => Err(Refusal::Form),
        }
    }
}
