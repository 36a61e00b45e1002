//! Writes a polynomial in terms of the distances to a variable's bounds, or of squares.

use super::signs::{Best, Found, Goal, Search, by_identity};
use crate::number::symbolic::{Definition, Polynomial, SignSet, Variable};
use crate::number::{IBig, Scalar, Signs};
use crate::proof::Fault;
use crate::proof::parameters::{Condition, Identity};
use itertools::Itertools;
use std::cmp::Ordering::{Equal, Greater};

/// A product of powers of known polynomials, times a coefficient whose sign is still to be found.
pub(super) struct Term {
    pub powers: Vec<(usize, usize)>,
    pub coefficient: Polynomial,
}

impl Search<'_> {
    /// Whether some condition ties a variable of f to another.
    pub fn is_linked(&self, f: &Polynomial) -> bool {
        self.region
            .conditions()
            .iter()
            .map(|known| known.polynomial.variables())
            .any(|variables| variables.len() > 1 && variables.iter().any(|x| f.degree(x) > 0))
    }

    pub fn by_bounds(&mut self, f: &Polynomial, best: &mut Best) -> Result<(), Fault> {
        // Between fixed bounds, the order of the variables makes no difference.
        let tries = if self.is_linked(f) { usize::MAX } else { 1 };
        let bounded = f.variables().into_iter().rev().collect_vec();
        let mut tried = 0;
        for x in bounded {
            if tried < tries && !best.done() {
                tried += usize::from(self.by_bounds_of(f, &x, best)?);
            }
        }
        Ok(())
    }

    /// Tells whether x has any bound.
    pub fn by_bounds_of(
        &mut self,
        f: &Polynomial,
        x: &Variable,
        best: &mut Best,
    ) -> Result<bool, Fault> {
        let bounds = self.bounds(f, x)?;
        let one = (Polynomial::ONE, self.evident(&Polynomial::ONE));
        let slope = |bound: &Polynomial| bound.coefficients(x)[1].as_constant().map(IBig::signum);
        let opposed = |[a, b]: &[&(Polynomial, Found); 2]| {
            slope(&a.0).is_none() || slope(&a.0) != slope(&b.0)
        };
        let pairs = bounds.iter().array_combinations().filter(opposed).collect_vec();
        let singles = bounds.iter().map(|bound| [bound, &one]);
        // Two bounds prove whatever one does, but one makes the shorter proof for a line.
        let candidates =
            match f.degree(x) == 1 && (f.variables().len() == 1 || x.as_choice().is_some()) {
                true => singles.chain(pairs).collect_vec(),
                false if pairs.len() == 1 && bounds.len() == 2 && !self.is_linked(f) => pairs,
                false => pairs.into_iter().chain(singles).collect(),
            };
        for [low, high] in candidates {
            if !self.burn(1 + (f.degree(x) as u64 + 1) * f.bits() / 2048)? {
                break;
            }
            if let Some((multiplier, terms)) = expand(f, x, &low.0, &high.0) {
                let known = vec![low.clone(), high.clone()];
                if self.by_terms(f, Some(x), multiplier, known, terms, best)? {
                    break;
                }
            }
        }
        Ok(!bounds.is_empty())
    }

    /// Polynomials of degree 1 in x that are never negative, each with its proof.
    fn bounds(&mut self, f: &Polynomial, x: &Variable) -> Result<Vec<(Polynomial, Found)>, Fault> {
        let own = Scalar::from(x.clone());
        let gaps = match x.definition() {
            Definition::Exponential { .. } if !x.is_constant() => {
                vec![own.clone(), &Scalar::ONE - &own]
            }
            Definition::Parameter(_) | Definition::Exponential { .. } | Definition::Root(_) => {
                Vec::new()
            }
            Definition::Power { base, .. } => {
                let from_minus_one = (!self.is_never_negative(base)?).then(|| &Scalar::ONE + &own);
                [own.clone(), &Scalar::ONE - &own].into_iter().chain(from_minus_one).collect()
            }
            Definition::Factorial(_) => vec![own],
            Definition::Choice(choice) => vec![&choice.then - &own, &choice.otherwise - &own, own],
        };
        let stated = self.region.conditions().iter().map(|known| known.polynomial.clone());
        let stated = stated.map(|bound| (bound, true));
        let mut bounds = Vec::<(Polynomial, Found)>::new();
        for (bound, stated) in stated.chain(gaps.iter().map(|gap| (gap.fraction().0, false))) {
            let usable = |y: &Variable| {
                !self.removed.contains(y) && (f.degree(y) > 0 || self.region.admits(y))
            };
            if bound.degree(x) != 1
                || bound.upright() == f.upright()
                || !bound.variables().iter().all(usable)
            {
                continue;
            }
            let prove = |search: &mut Self, bound: &Polynomial| match stated {
                true => Ok(search.evident(bound)),
                false if x.as_choice().is_some() => search.polynomial(bound, Goal::Weak),
                false => search.sharpest(&bound.clone().into()),
            };
            let found = prove(self, &bound)?;
            if found.signs.within(Signs::NonNegative) {
                bounds.push((bound, found));
            } else if found.signs.within(Signs::NonPositive) {
                let negated = prove(self, &-&bound)?;
                bounds.push((-&bound, negated));
            }
        }
        let looser = |a: &Polynomial, b: &Polynomial| {
            let (a, b) = (a.coefficients(x), b.coefficients(x));
            let [a0, a1, b0, b1] = [&a[0], &a[1], &b[0], &b[1]].map(Polynomial::as_constant);
            let (a1, b1) = (a1?, b1?);
            Some(a1.signum() == b1.signum() && a0? * b1 * b1.signum() > b0? * a1 * a1.signum())
        };
        let all = bounds.iter().map(|bound| bound.0.clone()).collect_vec();
        bounds.retain(|(bound, _)| !all.iter().any(|other| looser(bound, other) == Some(true)));
        Ok(bounds)
    }

    /// For a quadratic in x, `4a·f = (2ax + b)² + (4ac − b²)`; with even powers only, those.
    pub fn by_squares(&mut self, f: &Polynomial, best: &mut Best) -> Result<(), Fault> {
        for x in f.variables() {
            let parts = f.coefficients(&x);
            let even = parts.iter().skip(1).step_by(2).all(Polynomial::is_zero);
            let (multiplier, root, terms) = match &parts[..] {
                _ if even => (Polynomial::ONE, x.clone().into(), parts),
                [c, b, a] => {
                    let multiplier = a * &IBig::from(4).into();
                    let rest = &(&multiplier * c) - &(b * b);
                    (multiplier, f.derivative(&x), vec![rest, Polynomial::ZERO, Polynomial::ONE])
                }
                _ => continue,
            };
            let term = |(k, coefficient)| Term { powers: vec![(0, k)], coefficient };
            let terms = terms.into_iter().enumerate().map(term).collect();
            let known = vec![(root.clone(), self.evident(&root))];
            if self.by_terms(f, Some(&x), multiplier, known, terms, best)? {
                break;
            }
        }
        Ok(())
    }

    /// Divides by a condition that is not linear in some variable.
    pub fn by_division(&mut self, f: &Polynomial, best: &mut Best) -> Result<(), Fault> {
        for known in self.region.conditions().iter().filter(|known| known.signs != Signs::NonZero) {
            let divisor = &known.polynomial;
            for x in divisor.variables() {
                let (degree, own) = (divisor.degree(&x), f.degree(&x));
                let fresh = divisor
                    .variables()
                    .iter()
                    .all(|y| !self.removed.contains(y) && self.region.admits(y));
                if degree < 2 || own < degree || !fresh || *divisor == f.upright() {
                    continue;
                }
                let multiplier = divisor.coefficients(&x)[degree].pow((own - degree + 2) / 2 * 2);
                let rest = f.pseudo_remainder(divisor, &x);
                let quotient = (&(&multiplier * f) - &rest).without(divisor);
                let terms = vec![
                    Term { powers: vec![(0, 1)], coefficient: quotient },
                    Term { powers: Vec::new(), coefficient: rest },
                ];
                let known = vec![(divisor.clone(), self.evident(divisor))];
                if self.by_terms(f, Some(&x), multiplier, known, terms, best)? {
                    return Ok(());
                }
            }
        }
        Ok(())
    }

    /// Offers `multiplier · f = Σ terms`, whose coefficients do without x. Tells whether it is enough.
    pub fn by_terms(
        &mut self,
        f: &Polynomial,
        x: Option<&Variable>,
        multiplier: Polynomial,
        known: Vec<(Polynomial, Found)>,
        terms: Vec<Term>,
        best: &mut Best,
    ) -> Result<bool, Fault> {
        let before = self.removed.len();
        self.removed.extend(x.cloned());
        let outcome = self.sum(&multiplier, known, terms, best.goal);
        self.removed.truncate(before);
        match outcome? {
            Some((found, scale)) if !scale.has(Equal) => Ok(best.offer(found)),
            // The identity says nothing where the multiplier vanishes, so that is a case apart.
            Some((_, scale)) if Goal::Weak.met(scale) => {
                let factors = multiplier.factors().powers.into_iter().map(|power| power.0);
                let mut doubtful = factors.filter(|factor| self.region.evident(factor).has(Equal));
                if let Some(factor) = doubtful.next() {
                    self.by_split(f, &Condition::new(&factor.into(), Signs::Zero), best)?;
                }
                Ok(best.done())
            }
            _ => Ok(false),
        }
    }

    /// The proof and the multiplier's signs, unless the terms pull both ways.
    fn sum(
        &mut self,
        multiplier: &Polynomial,
        known: Vec<(Polynomial, Found)>,
        mut terms: Vec<Term>,
        goal: Goal,
    ) -> Result<Option<(Found, SignSet)>, Fault> {
        let (mut factors, mut parts): (Vec<_>, Vec<_>) = known.into_iter().unzip();
        terms.retain(|term| !term.coefficient.is_zero());
        let (mut products, mut total) = (Vec::new(), SignSet::from(Equal));
        let first = factors.len();
        for Term { mut powers, coefficient } in terms {
            powers.retain(|&(place, exponent)| exponent > 0 && !factors[place].is_one());
            let weight = powers
                .iter()
                .fold(SignSet::from(Greater), |all, &(i, k)| all * parts[i].signs.pow(k));
            let found = match goal {
                _ if weight.within(Signs::Zero) => self.evident(&coefficient),
                Goal::Decide(Signs::Zero | Signs::NonZero)
                    if coefficient.variables().iter().any(|x| x.as_choice().is_some()) =>
                {
                    self.polynomial(&coefficient, goal)?
                }
                _ => self.polynomial(&coefficient, Goal::Weak)?,
            };
            total = total + weight * found.signs;
            if total == SignSet::ANY {
                return Ok(None);
            }
            powers.insert(0, (factors.len(), 1));
            products.push(powers);
            factors.push(coefficient);
            parts.push(found);
        }
        let scale = self.sharpest(&multiplier.clone().into())?;
        let scale_signs = scale.signs;
        let last = factors.len();
        factors.push(multiplier.clone());
        parts.push(scale);
        let identity = Identity { factors, multiplier: vec![(last, 1)], terms: products };
        // One strictly signed term makes the whole sum strict.
        for place in first..last {
            let signs = identity.signs(&parts.iter().map(|part| part.signs).collect_vec());
            if goal.met(signs) || signs == SignSet::ANY {
                break;
            }
            parts[place] = self.sharpest(&identity.factors[place].clone().into())?;
        }
        Ok(Some((by_identity(identity, parts), scale_signs)))
    }
}

/// With g = a·x + b, h = c·x + d and Δ = ad − bc, we have Δ·x = d·g − b·h and Δ = a·h − c·g. So
/// Δⁿ·f is a form of degree n in g and h: Bernstein's for two bounds, and Taylor's if h is 1.
fn expand(
    f: &Polynomial,
    x: &Variable,
    g: &Polynomial,
    h: &Polynomial,
) -> Option<(Polynomial, Vec<Term>)> {
    let line = |bound: &Polynomial| {
        let mut parts = bound.coefficients(x).into_iter();
        [(); 2].map(|()| parts.next().unwrap_or(Polynomial::ZERO))
    };
    let ([b, a], [d, c]) = (line(g), line(h));
    let delta = Some(&(&a * &d) - &(&b * &c)).filter(|delta| !delta.is_zero())?;
    // A form is its coefficients by rising power of g.
    let times = |form: &[Polynomial], on_g: &Polynomial, on_h: &Polynomial| {
        let raised = [Polynomial::ZERO].into_iter().chain(form.iter().map(|part| part * on_g));
        let kept = form.iter().map(|part| part * on_h).chain([Polynomial::ZERO]);
        raised.zip(kept).map(|(raised, kept)| &raised + &kept).collect_vec()
    };
    let mut coefficients = f.coefficients(x);
    let degree = coefficients.len() - 1;
    let (mut form, mut unit) = (vec![coefficients.pop()?], vec![Polynomial::ONE]);
    for coefficient in coefficients.iter().rev() {
        unit = times(&unit, &-&c, &a);
        form = times(&form, &d, &-&b);
        form.iter_mut().zip(&unit).for_each(|(part, unit)| *part = &*part + &(unit * coefficient));
    }
    let multiplier = delta.pow(degree);
    let common = form.iter().fold(multiplier.clone(), |common, part| common.gcd(part));
    let common =
        if multiplier.starts_negative() == common.starts_negative() { common } else { -&common };
    let term = |(k, part): (usize, &Polynomial)| Term {
        powers: vec![(0, k), (1, degree - k)],
        coefficient: part.without(&common),
    };
    Some((multiplier.without(&common), form.iter().enumerate().map(term).collect()))
}
