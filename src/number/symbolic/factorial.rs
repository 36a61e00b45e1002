//! Factorials of integers that depend on parameters.

use super::{Definition, NoValue, Variable};
use crate::limits::Budget;
use crate::number::{IBig, Scalar};
use std::collections::BTreeMap;

/// Factorials are lined up only if they differ by at most this many factors.
const MOST_FACTORS: i64 = 1024;

impl Scalar {
    /// The caller proves that this is a natural number. A negative one has no value.
    pub fn factorial(&self, budget: &Budget) -> Result<Self, NoValue> {
        self.integer_combination().ok_or(NoValue::Exponent)?;
        let Some(count) = self.to_integer() else {
            return Ok(Variable::new(Definition::Factorial(self.clone())).into());
        };
        if count < IBig::ZERO {
            return Err(NoValue::DivisionByZero);
        }
        let count = u64::try_from(count).unwrap_or(u64::MAX);
        let bits = count.saturating_mul(u64::from(count.max(1).ilog2()) + 1);
        budget.allow_bits(bits)?;
        budget.spend(count.saturating_mul(20 + bits / 64))?;
        Ok((1..=count).map(IBig::from).product::<IBig>().into())
    }

    /// The same value, with (x + 2)! written as (x + 2)(x + 1)·x! if x! occurs too.
    pub fn with_factorials_lined_up(&self, budget: &Budget) -> Result<Self, NoValue> {
        let mut alike = BTreeMap::<String, Vec<(Variable, Self)>>::new();
        for variable in self.variables() {
            if let Definition::Factorial(of) = variable.definition() {
                let origin: Vec<_> = of.parameters().into_iter().map(|x| (x, Self::ZERO)).collect();
                let varying = of - &of.substitute(&origin, budget)?;
                alike.entry(varying.spelling()).or_default().push((variable.clone(), of.clone()));
            }
        }
        let mut longer = Vec::new();
        for mut group in alike.into_values() {
            group.sort_by(|a, b| (&a.1 - &b.1).sign().expect("they differ by a number"));
            let (least, base) = &group[0];
            for (variable, of) in &group[1..] {
                let Some(count @ ..=MOST_FACTORS) = (of - base).as_i64() else { continue };
                let mut product = Self::from(least.clone());
                for step in 1..=count {
                    budget.spend(product.cost_with(base))?;
                    product = &product * &(base + &step.into());
                }
                longer.push((variable.clone(), product));
            }
        }
        self.substitute(&longer, budget)
    }
}
