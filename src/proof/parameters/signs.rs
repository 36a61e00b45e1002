//! Checks which signs a formula can have on a region.

use super::{Condition, Region, require, wrong};
use crate::limits::{Budget, Exceeded, MAX_NESTING};
use crate::number::symbolic::{Choice, ChoiceKind, Definition, Polynomial, SignSet, Variable};
use crate::number::{Scalar, Signs};
use crate::proof::Fault;
use std::cmp::Ordering::{Equal, Greater};
use std::collections::BTreeMap;

/// One step about the polynomial f in hand. The proofs that it rests on follow it, in order.
/// The proof for a formula is that for its numerator, then any for a denominator that varies.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum SignStep {
    /// Nothing beyond [`Region::evident`].
    Evident,
    /// Followed by a proof for each factor.
    Identity(Identity),
    /// f has one variable. These numbers rise, and part all the roots of f and of the conditions
    /// on that variable alone.
    Roots(Vec<Scalar>),
    /// Followed by proofs for f where the condition holds, and where it does not.
    Split(Condition),
    /// Followed by proofs for the test of this choice, and for f with the branch put in.
    Choose(Variable),
    /// Followed by a proof that this polynomial has no possible sign, so the region is empty.
    Absurd(Polynomial),
    /// f is a power cⁿ. Followed by a proof for c.
    Power,
    /// f is 1 − cⁿ. Followed by proofs for c, which is not negative, and for 1 − c.
    PowerGap,
    /// f is 1 − cⁿ. Followed by proofs for c, which is not negative, for 1 − c, and for n.
    StrictPowerGap,
    /// Followed by a proof for f with each product of powers written as one power, and its
    /// factorials lined up.
    MergePowers,
    /// f is a positive multiple of eᴬ − eᴮ. Followed by a proof for A − B.
    Exponents,
}

/// `multiplier · f` is the sum of the terms. Each is a product of powers of the factors, given by
/// their places and exponents. The multiplier is nowhere 0.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Identity {
    pub factors: Vec<Polynomial>,
    pub multiplier: Vec<(usize, usize)>,
    pub terms: Vec<Vec<(usize, usize)>>,
}

impl Identity {
    /// The signs of f, from those of the factors.
    pub fn signs(&self, factors: &[SignSet]) -> SignSet {
        let product = |powers: &Vec<(usize, usize)>| {
            powers.iter().fold(SignSet::from(Greater), |all, &(i, k)| all * factors[i].pow(k))
        };
        let sum =
            self.terms.iter().map(product).fold(Equal.into(), |sum: SignSet, term| sum + term);
        match product(&self.multiplier) {
            multiplier if multiplier.has(Equal) => SignSet::ANY,
            multiplier => sum * multiplier,
        }
    }
}

/// The signs that a whole proof leaves for a reduced formula that is defined on the region.
pub fn check_signs(
    region: &Region,
    value: &Scalar,
    proof: &[SignStep],
    budget: &Budget,
) -> Result<SignSet, Fault> {
    let mut reader = Reader { steps: proof.iter(), depth: 0, budget };
    let signs = reader.formula(region, value)?;
    require(reader.steps.next().is_none(), "the proof of a sign has a step too many")?;
    Ok(signs)
}

impl Choice {
    /// The value of this choice where its test has these signs, if they settle it.
    pub fn branch(&self, test: SignSet) -> Option<&Scalar> {
        let tie = if self.kind == ChoiceKind::If { SignSet::NONE } else { Equal.into() };
        let otherwise = test.within(SignSet::from(self.signs.complement()) | tie);
        if test.within(self.signs) {
            Some(&self.then)
        } else {
            otherwise.then_some(&self.otherwise)
        }
    }
}

/// The same value, in a form in which equal products of powers and factorials cancel.
pub fn tidied(value: &Scalar, budget: &Budget) -> Result<Scalar, Fault> {
    if value.variables().iter().all(Variable::is_parameter) {
        return Ok(value.clone());
    }
    let (above, below) = value.with_factorials_lined_up(budget)?.fraction();
    let (above, below) = (merge_powers(&above, budget)?, merge_powers(&below, budget)?);
    budget.spend(above.cost_with(&below))?;
    above.over(&below).ok_or(Fault::DivisionByZero)
}

/// The same value, with `aⁿ·bⁿ` written as `(ab)ⁿ`, and `(n + 1)!` as `(n + 1)·n!` beside `n!`.
pub fn merge_powers(polynomial: &Polynomial, budget: &Budget) -> Result<Scalar, Fault> {
    let mut sum = Scalar::ZERO;
    let lined_up = Scalar::from(polynomial.clone()).with_factorials_lined_up(budget)?.fraction();
    let polynomial = if lined_up.1.is_one() { &lined_up.0 } else { polynomial };
    for (monomial, number) in polynomial.terms() {
        let (mut bases, mut rest) = (BTreeMap::new(), Vec::new());
        for (variable, k) in monomial {
            if let Definition::Power { base, exponent } = variable.definition() {
                let merged = bases.entry(exponent.clone()).or_insert(Scalar::ONE);
                *merged = &*merged * &base.raised(&(k as i64).into(), budget)?;
                budget.allow_bits(merged.bits())?;
            } else {
                rest.push((variable, k));
            }
        }
        let mut term = Scalar::from(Polynomial::from_terms(&[(rest, number)]));
        for (exponent, base) in bases {
            term = &term * &base.raised(&exponent.into(), budget)?;
        }
        budget.spend(sum.bits() + term.bits())?;
        sum = &sum + &term;
    }
    Ok(sum)
}

struct Reader<'a> {
    steps: std::slice::Iter<'a, SignStep>,
    depth: usize,
    budget: &'a Budget,
}

impl Reader<'_> {
    fn formula(&mut self, region: &Region, value: &Scalar) -> Result<SignSet, Fault> {
        let (above, below) = value.fraction();
        let signs = self.polynomial(region, &above)?;
        if below.is_constant() {
            return Ok(signs);
        }
        Ok(signs * (self.polynomial(region, &below)? & Signs::NonZero.into()))
    }

    fn polynomial(&mut self, region: &Region, f: &Polynomial) -> Result<SignSet, Fault> {
        let step = self.steps.next().ok_or_else(|| wrong("the proof of a sign stops short"))?;
        self.budget.spend(100 + f.bits() / 4)?;
        let f = &*f.lawful();
        self.depth += 1;
        if self.depth > MAX_NESTING {
            return Err(Exceeded::Nesting.into());
        }
        let signs = self.step(region, f, step)?;
        self.depth -= 1;
        Ok(signs & region.evident(f))
    }

    fn step(&mut self, region: &Region, f: &Polynomial, step: &SignStep) -> Result<SignSet, Fault> {
        match step {
            SignStep::Evident => Ok(SignSet::ANY),
            SignStep::Identity(identity) => self.identity(region, f, identity),
            SignStep::Roots(cuts) => region.signs_between(f, cuts, self.budget),
            SignStep::Split(condition) => {
                let mut side = |condition: &Condition| {
                    let part = region.split(condition, self.budget)?;
                    if part.is_contradictory() {
                        return Ok(SignSet::NONE);
                    }
                    self.formula(&part, &part.reduce(&f.clone().into(), self.budget)?)
                };
                Ok(side(condition)? | side(&condition.complement())?)
            }
            SignStep::Choose(variable) => {
                let choice = variable.as_choice().filter(|_| f.degree(variable) > 0);
                let choice = choice.ok_or_else(|| wrong("the choice does not occur"))?;
                let branch = choice.branch(self.formula(region, &choice.test)?);
                let branch = branch.ok_or_else(|| wrong("the test of a choice is not settled"))?;
                let chosen = [(variable.clone(), branch.clone())];
                self.formula(region, &Scalar::from(f.clone()).substitute(&chosen, self.budget)?)
            }
            SignStep::Absurd(other) => {
                let signs = self.factor(region, f, other)?;
                require(signs == SignSet::NONE, "the conditions are not shown to clash")?;
                Ok(signs)
            }
            SignStep::Power => Ok(self.formula(region, parts_of(f)?.0)? | Greater.into()),
            SignStep::PowerGap | SignStep::StrictPowerGap => {
                let power = &Polynomial::ONE - f;
                let (base, exponent) = parts_of(&power)?;
                require(
                    self.formula(region, base)?.within(Signs::NonNegative),
                    "a base may be < 0",
                )?;
                let gap = self.formula(region, &(&Scalar::ONE - base))?;
                match step {
                    SignStep::PowerGap => Ok(gap | Equal.into()),
                    _ => Ok(gap * self.formula(region, &exponent.clone().into())?),
                }
            }
            SignStep::MergePowers => self.formula(region, &merge_powers(f, self.budget)?),
            SignStep::Exponents => {
                let gap =
                    f.exponent_gap().ok_or_else(|| wrong("these are not two exponentials"))?;
                self.formula(region, &gap)
            }
        }
    }

    /// A polynomial that a witness brings in must be defined wherever f is.
    fn factor(
        &mut self,
        region: &Region,
        f: &Polynomial,
        new: &Polynomial,
    ) -> Result<SignSet, Fault> {
        let defined = new.variables().iter().all(|x| f.degree(x) > 0 || region.admits(x));
        require(defined, "a factor has a variable that may be undefined")?;
        self.polynomial(region, new)
    }

    fn identity(
        &mut self,
        region: &Region,
        f: &Polynomial,
        identity: &Identity,
    ) -> Result<SignSet, Fault> {
        let product = |start: &Polynomial, powers: &[(usize, usize)]| {
            powers.iter().try_fold(start.clone(), |product, &(place, exponent)| {
                let factor =
                    identity.factors.get(place).ok_or_else(|| wrong("a factor is missing"))?;
                let power = Scalar::from(factor.clone())
                    .raised(&crate::number::IBig::from(exponent).into(), self.budget)?;
                self.budget.allow_bits(product.bits())?;
                self.budget.spend((product.bits() / 64 + 4) * (power.bits() / 64 + 4))?;
                Ok::<_, Fault>(&product * &power.fraction().0)
            })
        };
        let mut gap = product(f, &identity.multiplier)?;
        for term in &identity.terms {
            gap = &gap - &product(&Polynomial::ONE, term)?;
        }
        require(gap.lawful().is_zero(), "the identity behind a sign is false")?;
        let factors = identity.factors.iter().map(|factor| self.factor(region, f, factor));
        Ok(identity.signs(&factors.collect::<Result<Vec<_>, _>>()?))
    }
}

fn parts_of(power: &Polynomial) -> Result<(&Scalar, &Variable), Fault> {
    match power.as_variable().map(Variable::definition) {
        Some(Definition::Power { base, exponent }) => Ok((base, exponent)),
        _ => Err(wrong("this is not a power")),
    }
}
