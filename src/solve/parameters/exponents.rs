//! Signs of formulas with exponentials in them, from the signs of their exponents.

use super::bounds::Term;
use super::signs::{Best, Found, Goal, Search};
use crate::number::symbolic::{Monomial, Polynomial, Variable};
use crate::number::{IBig, Scalar};
use crate::proof::Fault;
use crate::proof::parameters::SignStep;
use indexmap::IndexMap;

/// The most exponentials that are each compared with all the others.
const MOST_TERMS: usize = 24;

impl Search<'_> {
    /// For a multiple of eᴬ − eᴮ, whose sign is that of this gap.
    pub fn by_exponents(&mut self, gap: &Scalar, best: &mut Best) -> Result<(), Fault> {
        let found = self.apart(|search| search.formula(gap, best.goal))?;
        let signs = found.signs;
        best.offer(Found::new(SignStep::Exponents, [found], signs));
        Ok(())
    }

    /// Compares each exponential with one of them, E: Σ cᵢ·Eᵢ = Σ cᵢ·(Eᵢ − E) + (Σ cᵢ)·E.
    pub fn by_one_exponential(&mut self, f: &Polynomial, best: &mut Best) -> Result<(), Fault> {
        let varies = |x: &Variable| x.has_laws() && !x.is_constant();
        let mut groups = IndexMap::<Monomial, Vec<_>>::new();
        for (monomial, number) in f.terms() {
            let (exponential, rest) = monomial.into_iter().partition(|(x, _)| varies(x));
            groups.entry(exponential).or_default().push((rest, number));
        }
        if !(2..=MOST_TERMS).contains(&groups.len()) {
            return Ok(());
        }
        let part = |(exponential, terms): (Monomial, Vec<_>)| {
            (Polynomial::from_terms(&[(exponential, IBig::ONE)]), Polynomial::from_terms(&terms))
        };
        let parts: Vec<_> = groups.into_iter().map(part).collect();
        let total = parts.iter().fold(Polynomial::ZERO, |total, part| &total + &part.1);
        for (pivot, _) in &parts {
            let (mut known, mut terms) = (Vec::new(), Vec::new());
            for (place, (own, coefficient)) in parts.iter().enumerate() {
                let (factor, coefficient) = match own == pivot {
                    true => (own.clone(), total.clone()),
                    false => (own - pivot, coefficient.clone()),
                };
                known.push((factor.clone(), self.polynomial(&factor, Goal::Weak)?));
                terms.push(Term { powers: vec![(place, 1)], coefficient });
            }
            if self.by_terms(f, None, Polynomial::ONE, known, terms, best)? {
                break;
            }
        }
        Ok(())
    }
}
