//! The context in which a rule runs. Every sign, division and witness goes through it.

use super::parameters::Region;
use super::{Fact, Fault, Op, Oracle, Question, Witness, rules};
use crate::chain::{StateSpace, Vector};
use crate::limits::{Budget, Exceeded};
use crate::number::symbolic::{MAX_CHOICE_DEPTH, SignSet};
use crate::number::{Scalar, Signs};
use rustc_hash::FxHashMap;
use std::sync::Arc;

pub struct Checker<'a> {
    pub space: &'a StateSpace,
    pub budget: &'a Budget,
    oracle: &'a mut dyn Oracle,
    witnesses: Vec<Witness>,
    /// `None` stands for no parameters, and spares numeric work an allocation.
    pub(super) region: Option<Arc<Region>>,
    /// What has been proved about signs on the region, and the questions that were asked.
    pub(super) proved: FxHashMap<Scalar, (SignSet, Vec<Signs>)>,
}

impl<'a> Checker<'a> {
    pub fn new(space: &'a StateSpace, oracle: &'a mut dyn Oracle, budget: &'a Budget) -> Self {
        Self {
            space,
            budget,
            oracle,
            witnesses: Vec::new(),
            region: None,
            proved: FxHashMap::default(),
        }
    }

    /// This checker, for the values of the parameters in a region.
    pub fn within(mut self, region: &Arc<Region>) -> Self {
        self.region = Some(region.clone()).filter(|region| !region.parameters().is_empty());
        self.proved.clear();
        self
    }

    pub fn region(&self) -> Arc<Region> {
        self.region.clone().unwrap_or_default()
    }

    /// Does some work on other states, with the same parameters and the same source of witnesses.
    pub(super) fn on_space<T>(
        &mut self,
        space: &StateSpace,
        work: impl FnOnce(&mut Checker) -> T,
    ) -> T {
        let mut inner = Checker::new(space, &mut *self.oracle, self.budget);
        inner.region.clone_from(&self.region);
        let result = work(&mut inner);
        self.witnesses.append(&mut inner.witnesses);
        result
    }

    /// Runs the rule of one operation. This logs nothing, so rule bodies can use it too.
    pub fn apply(&mut self, op: &Op, arguments: &[&Fact]) -> Result<Fact, Fault> {
        self.apply_within(op, arguments, None)
    }

    /// [`Checker::apply`], or with a number of bits the rule that gives bounds.
    pub(super) fn apply_within(
        &mut self,
        op: &Op,
        arguments: &[&Fact],
        bits: Option<u32>,
    ) -> Result<Fact, Fault> {
        self.budget.spend(50 + 10 * arguments.len() as u64)?;
        rules::apply(self, op, arguments, bits)
    }

    /// Whether a value has one of these signs. For a formula the answer holds on the whole region;
    /// if neither does, the fault asks for a split.
    #[inline]
    pub fn holds(&mut self, value: &Scalar, signs: Signs) -> Result<bool, Fault> {
        match value.sign() {
            Some(sign) => Ok(signs.contains(sign)),
            None => self
                .decide(value, signs)?
                .ok_or_else(|| Fault::Split { value: value.clone(), signs }),
        }
    }

    pub fn is_zero(&mut self, value: &Scalar) -> Result<bool, Fault> {
        self.holds(value, Signs::Zero)
    }

    /// Whether `left − right` has one of these signs.
    pub fn compare(&mut self, left: &Scalar, signs: Signs, right: &Scalar) -> Result<bool, Fault> {
        self.pay(left, right)?;
        match left.compare(right) {
            Some(order) => Ok(signs.contains(order)),
            None => self.holds(&(left - right), signs),
        }
    }

    #[inline]
    pub fn equal(&mut self, left: &Scalar, right: &Scalar) -> Result<bool, Fault> {
        if left.as_words().is_none() {
            self.budget.spend(left.bytes() / 32)?;
        }
        Ok(left == right || self.compare(left, Signs::Zero, right)?)
    }

    /// The lesser value, or a choice between the two if that depends on the parameters.
    pub fn min(&mut self, left: &Scalar, right: &Scalar) -> Result<Scalar, Fault> {
        self.pay(left, right)?;
        match left.compare(right) {
            Some(order) => Ok(if order.is_le() { left } else { right }.clone()),
            None => self.settle(left.lesser(right)),
        }
    }

    /// The greater value, or a choice between the two if that depends on the parameters.
    pub fn max(&mut self, left: &Scalar, right: &Scalar) -> Result<Scalar, Fault> {
        self.pay(left, right)?;
        match left.compare(right) {
            Some(order) => Ok(if order.is_ge() { left } else { right }.clone()),
            None => self.settle(left.greater(right)),
        }
    }

    fn settle(&mut self, choice: Scalar) -> Result<Scalar, Fault> {
        if choice.as_variable().is_some_and(|variable| variable.depth() > MAX_CHOICE_DEPTH) {
            return Err(Exceeded::Nesting.into());
        }
        self.simplify(&self.bounded(choice)?)
    }

    /// A sum, paid for and within the limit on bits.
    #[inline]
    pub fn add(&self, left: &Scalar, right: &Scalar) -> Result<Scalar, Fault> {
        self.budget.spend(left.sum_cost(right))?;
        self.bounded(left + right)
    }

    /// A product, paid for and within the limit on bits.
    #[inline]
    pub fn multiply(&self, left: &Scalar, right: &Scalar) -> Result<Scalar, Fault> {
        self.pay(left, right)?;
        self.bounded(left * right)
    }

    /// A quotient whose divisor is proved not to be 0.
    pub fn divide(&mut self, dividend: &Scalar, divisor: &Scalar) -> Result<Scalar, Fault> {
        if self.is_zero(divisor)? {
            return Err(Fault::DivisionByZero);
        }
        self.multiply(dividend, &divisor.reciprocal().ok_or(Fault::DivisionByZero)?)
    }

    pub fn total(
        &self,
        mut terms: impl Iterator<Item = Result<Scalar, Fault>>,
    ) -> Result<Scalar, Fault> {
        terms.try_fold(Scalar::ZERO, |total, term| self.add(&total, &term?))
    }

    /// [`Vector::entries`], paid for.
    pub fn entries(&self, vector: &Vector) -> Result<Vec<Scalar>, Fault> {
        let (pool, scale) = (vector.pool(), vector.scale());
        pool.iter().try_for_each(|weight| self.pay(weight, scale))?;
        self.budget
            .allow_bytes(vector.bytes().saturating_add(scale.bytes() * pool.len() as u64))?;
        Ok(vector.entries())
    }

    #[inline]
    fn pay(&self, left: &Scalar, right: &Scalar) -> Result<(), Fault> {
        Ok(self.budget.spend(left.cost_with(right))?)
    }

    #[inline]
    fn bounded(&self, value: Scalar) -> Result<Scalar, Fault> {
        self.budget.allow_bits(value.bits())?;
        Ok(value)
    }

    /// An unchecked answer, which is kept for the certificate.
    pub(super) fn ask(&mut self, question: Question<'_>) -> Result<Witness, Fault> {
        let witness = self.oracle.answer(&self.region(), question, self.budget)?;
        self.witnesses.push(witness.clone());
        Ok(witness)
    }

    pub(super) fn ask_indices(&mut self, question: Question<'_>) -> Result<Vec<u32>, Fault> {
        match self.ask(question)? {
            Witness::Indices(indices) => Ok(indices),
            _ => Err(Fault::Witness("it is not a list of indices".into())),
        }
    }

    /// `count` vectors over `size` states, whose formulas are defined; otherwise unchecked.
    pub(super) fn ask_vectors(
        &mut self,
        question: Question<'_>,
        count: usize,
        size: usize,
    ) -> Result<Vec<Vector>, Fault> {
        let witness = self.ask(question)?;
        self.vectors_in(witness, count, size)
    }

    /// The same, of an answer in hand.
    pub(super) fn vectors_in(
        &mut self,
        witness: Witness,
        count: usize,
        size: usize,
    ) -> Result<Vec<Vector>, Fault> {
        let whole = |vector: &Vector| vector.len() == size;
        match witness {
            Witness::Vectors(vectors) if vectors.len() == count && vectors.iter().all(whole) => {
                let admit = |vector: Vector| match vector.is_symbolic() {
                    true => vector.map_formulas(|formula| self.admit(formula)),
                    false => Ok(vector),
                };
                vectors.into_iter().map(admit).collect()
            }
            _ => Err(Fault::Witness(format!(
                "the rule needs vectors over the states, {count} in all"
            ))),
        }
    }

    pub(super) fn into_witnesses(self) -> Vec<Witness> {
        self.witnesses
    }
}
