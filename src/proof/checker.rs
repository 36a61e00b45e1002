//! The context in which a rule runs. Every sign, division and witness goes through it.

use super::{Fact, Fault, Op, Oracle, Question, Witness};
use crate::chain::StateSpace;
use crate::limits::Budget;
use crate::number::{Scalar, Signs};

pub struct Checker<'a> {
    pub space: &'a StateSpace,
    pub budget: &'a Budget,
    oracle: &'a mut dyn Oracle,
    witnesses: Vec<Witness>,
}

impl<'a> Checker<'a> {
    pub fn new(space: &'a StateSpace, oracle: &'a mut dyn Oracle, budget: &'a Budget) -> Self {
        Self { space, budget, oracle, witnesses: Vec::new() }
    }

    /// Runs the rule of one operation. This logs nothing, so rule bodies can use it too.
    pub fn apply(&mut self, op: &Op, _arguments: &[&Fact]) -> Result<Fact, Fault> {
        Err(Fault::Undecided(format!("{op:?} is not supported yet")))
    }

    /// Whether a value has one of these signs.
    pub fn holds(&mut self, value: &Scalar, signs: Signs) -> Result<bool, Fault> {
        let unknown = || Fault::Undecided(format!("the sign of {value} is not known"));
        Ok(signs.contains(value.sign().ok_or_else(unknown)?))
    }

    /// A quotient whose divisor is proved not to be 0.
    pub fn divide(&mut self, dividend: &Scalar, divisor: &Scalar) -> Result<Scalar, Fault> {
        if self.holds(divisor, Signs::Zero)? {
            return Err(Fault::DivisionByZero);
        }
        dividend.over(divisor).ok_or(Fault::DivisionByZero)
    }

    /// An unchecked answer, which is kept for the certificate.
    pub fn ask(&mut self, question: Question<'_>) -> Result<Witness, Fault> {
        let witness = self.oracle.answer(question, self.budget)?;
        self.witnesses.push(witness.clone());
        Ok(witness)
    }

    pub(super) fn into_witnesses(self) -> Vec<Witness> {
        self.witnesses
    }
}
