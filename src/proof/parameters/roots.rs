//! The signs of a polynomial in one variable, from numbers that part its roots.

use super::{Condition, Region, Sturm, require, wrong};
use crate::limits::Budget;
use crate::number::Scalar;
use crate::number::symbolic::{Polynomial, SignSet, Variable};
use crate::proof::Fault;
use itertools::Itertools;
use std::cmp::Ordering::Equal;

impl Region {
    /// The conditions on x alone.
    pub fn conditions_on<'a>(&'a self, x: &'a Variable) -> impl Iterator<Item = &'a Condition> {
        self.conditions().iter().filter(move |known| known.polynomial.variables().iter().eq([x]))
    }

    /// Checks [`super::SignStep::Roots`]. Each cut stands for the interval between two roots that holds
    /// it, and a polynomial is 0 at a root exactly if it has a root between the cuts beside it.
    pub fn signs_between(
        &self,
        f: &Polynomial,
        cuts: &[Scalar],
        budget: &Budget,
    ) -> Result<SignSet, Fault> {
        let x = f.variables().into_iter().exactly_one().map_err(|_| wrong("not one variable"))?;
        let cuts: Vec<_> = cuts.iter().filter_map(Scalar::to_ratio).collect();
        require(!cuts.is_empty() && cuts.is_sorted_by(|a, b| a < b), "the cuts do not rise")?;
        let conditions: Vec<_> = self.conditions_on(&x).collect();
        let members = conditions.iter().map(|known| &known.polynomial).chain([f]);
        let mut product = Polynomial::ONE;
        let mut chains = Vec::new();
        for member in members {
            chains.push(Sturm::new(member, &x, budget)?);
            budget.spend((product.bits() / 64).saturating_mul(member.bits() / 64))?;
            product = &product * member;
            budget.allow_bits(product.bits())?;
        }
        let all = Sturm::new(&product, &x, budget)?;
        cuts.iter().try_for_each(|cut| budget.spend(all.cost(cut).saturating_mul(4)))?;
        require(cuts.iter().all(|cut| all.sign(cut).is_ne()), "a cut is a root")?;
        let counts: Vec<_> = cuts.iter().map(|cut| all.variations(cut)).collect();
        let apart = counts.windows(2).all(|pair| pair[0] <= pair[1] + 1);
        let complete = counts[0] == counts[counts.len() - 1] + all.roots();
        require(apart && complete, "the cuts do not part all the roots")?;

        let at_cuts = cuts.iter().map(|cut| chains.iter().map(|c| c.sign(cut)).collect_vec());
        let at_roots = cuts.windows(2).map(|gap| {
            let crossed = |chain: &Sturm| chain.variations(&gap[0]) > chain.variations(&gap[1]);
            chains.iter().map(|c| if crossed(c) { Equal } else { c.sign(&gap[0]) }).collect_vec()
        });
        let allowed = at_cuts.chain(at_roots).filter(|signs| {
            conditions.iter().zip(signs).all(|(known, &sign)| known.signs.contains(sign))
        });
        Ok(allowed.map(|signs| SignSet::from(signs[conditions.len()])).collect())
    }
}
