//! Proofs of signs, and the search for one: `solve` is asked, and cases are split where needed.

use super::fractions::Fraction;
use super::scope::Scope;
use super::{Algebra, MAX_TEXT, Reason};
use crate::number::symbolic::{Polynomial, SignSet};
use crate::number::{IBig, Scalar, Signs};
use crate::proof::Fault;
use crate::proof::parameters::Condition;
use crate::solve::parameters::{next_split, prove_empty, prove_sign};
use std::cmp::Ordering::{Equal, Greater, Less};

const MAX_SPLITS: usize = 24;

/// The largest polynomials, in bits, that Lean is asked to multiply out.
const MAX_BITS: u64 = 1 << 18;

/// A proof of `Sign s x`, where s works out to these signs.
#[derive(Clone)]
pub struct Signed {
    pub signs: SignSet,
    pub proof: String,
}

pub fn literal(signs: SignSet) -> String {
    format!("⟨{}, {}, {}⟩", signs.has(Less), signs.has(Equal), signs.has(Greater))
}

/// The lemma that turns a comparison into a sign of the difference.
pub fn lemma_for(signs: Signs) -> &'static str {
    match signs {
        Signs::Negative => "Sign.lt",
        Signs::NonPositive => "Sign.le",
        Signs::Zero => "Sign.eq",
        Signs::NonZero => "Sign.ne",
        Signs::NonNegative => "Sign.ge",
        Signs::Positive => "Sign.gt",
    }
}

impl Signed {
    pub fn any(term: &str) -> Self {
        Self { signs: SignSet::ANY, proof: format!("(Sign.any {term})") }
    }

    pub fn number(number: &IBig) -> Self {
        let proof = match *number < IBig::ZERO {
            true => format!("(Sign.neg {})", Self::number(&-number).proof),
            false => format!("(Sign.nat 𝔽 (nat_lit {number}))"),
        };
        Self { signs: number.cmp(&IBig::ZERO).into(), proof }
    }

    pub fn plus(self, other: Self) -> Self {
        self.joined("add", self.signs + other.signs, &other)
    }

    pub fn times(self, other: Self) -> Self {
        self.joined("mul", self.signs * other.signs, &other)
    }

    pub fn both(self, other: Self) -> Self {
        match (self.signs.within(other.signs), other.signs.within(self.signs)) {
            (true, _) => self,
            (_, true) => other,
            _ => self.joined("both", self.signs & other.signs, &other),
        }
    }

    fn joined(&self, lemma: &str, signs: SignSet, other: &Self) -> Self {
        Self { signs, proof: format!("(Sign.{lemma} {} {})", self.proof, other.proof) }
    }

    pub fn power(&self, exponent: usize) -> Self {
        match exponent {
            0 => Self::number(&IBig::ONE),
            1 => self.clone(),
            _ if exponent % 2 == 1 => self.power(exponent - 1).times(self.clone()),
            _ => Self {
                signs: self.signs.pow(2),
                proof: format!("(Sign.square {})", self.power(exponent / 2).proof),
            },
        }
    }

    /// The sign of a term that multiplies out to this one, over any divisor that is never 0.
    pub fn over(self, divisor: Option<Self>, term: &str) -> Self {
        match divisor {
            Some(by) => Self {
                signs: self.signs * by.signs,
                proof: format!("(Sign.divide {} {} {term})", self.proof, by.proof),
            },
            None => Self { proof: format!("(Sign.as {} {term})", self.proof), ..self },
        }
    }

    pub fn widened(self, signs: SignSet) -> Result<Self, Reason> {
        let proof = format!("(Sign.widen {} {})", self.proof, literal(signs));
        if self.signs.within(signs) { Ok(Self { signs, proof }) } else { Err(Reason::NoProof) }
    }

    /// A term with no possible sign shows that this case is empty, which proves any sign.
    pub fn absurd(self, fraction: &Fraction) -> Result<Self, Reason> {
        let (none, signs) = (self.widened(SignSet::NONE)?.proof, SignSet::NONE);
        Ok(Self { signs, proof: format!("(Fraction.absurd {} {none})", fraction.proof) })
    }
}

impl Algebra {
    /// Proves that a fraction has one of these signs.
    pub(super) fn prove(
        &mut self,
        scope: &Scope,
        fraction: &Fraction,
        wanted: Signs,
    ) -> Result<Signed, Reason> {
        let found = match self.ask(scope, fraction, wanted) {
            Ok(found) if found.signs.within(wanted) => found,
            Ok(_) | Err(Reason::NoProof) => self.by_cases(scope, fraction, wanted)?,
            Err(reason) => return Err(reason),
        };
        found.widened(wanted.into())
    }

    /// The signs that `solve` can prove, when asked about these.
    fn ask(&mut self, scope: &Scope, fraction: &Fraction, signs: Signs) -> Result<Signed, Reason> {
        let value = scope.region.reduce(&fraction.value()?, &self.budget)?;
        let steps = prove_sign(&scope.region, &value, signs, &self.budget)?;
        self.formula(scope, fraction.clone(), &mut steps.iter())
    }

    /// Shows that there are no points here, or else takes one choice out.
    fn by_cases(
        &mut self,
        scope: &Scope,
        fraction: &Fraction,
        wanted: Signs,
    ) -> Result<Signed, Reason> {
        if let Some(steps) = prove_empty(&scope.region, &self.budget)? {
            return self.polynomial(scope, &Polynomial::ONE, &mut steps.iter())?.absurd(fraction);
        }
        let (fraction, value) = (self.lowest(fraction.clone())?, fraction.value()?);
        let x = value
            .variables()
            .into_iter()
            .find(|x| x.as_choice().is_some())
            .ok_or(Reason::NoProof)?;
        let choice = x.as_choice().ok_or(Reason::NoProof)?;
        let test = self.test(scope, choice)?;
        for signs in [choice.signs, choice.signs.mirrored()] {
            let found = self.ask(scope, &test, signs)?;
            if choice.branch(found.signs).is_some() {
                let rest = self.chosen(scope, fraction, &x, found)?;
                return self.prove(scope, &rest, wanted);
            }
        }
        let condition = next_split(&scope.region, &choice.test, choice.signs, &self.budget)?;
        self.split(scope, &condition.ok_or(Reason::NoProof)?, &fraction, |this, part| {
            this.prove(part, &fraction, wanted)
        })
    }

    /// Joins proofs about a fraction on the two sides of a condition. A side that plainly has no
    /// points needs none.
    pub(super) fn split(
        &mut self,
        scope: &Scope,
        condition: &Condition,
        fraction: &Fraction,
        mut prove: impl FnMut(&mut Self, &Scope) -> Result<Signed, Reason>,
    ) -> Result<Signed, Reason> {
        if scope.depth >= MAX_SPLITS {
            return Err(Reason::NoProof);
        }
        let term = self.notation.polynomial(&condition.polynomial)?;
        let (mut signs, mut proof) =
            (SignSet::NONE, format!("Sign.split {term} {}", literal(condition.signs.into())));
        for side in [condition.clone(), condition.complement()] {
            let name = self.names.numbered("h");
            let mut part = self.narrowed(
                scope,
                &side,
                Signed { signs: side.signs.into(), proof: name.clone() },
            )?;
            part.depth += 1;
            let found = match part.region.is_contradictory() {
                true => self.clash(&part)?.absurd(fraction)?,
                false => prove(self, &part)?,
            };
            signs = signs | found.signs;
            proof += &format!(
                "\n    (fun {name} : Sign {} {term} => {})",
                literal(side.signs.into()),
                found.proof
            );
        }
        if proof.len() > MAX_TEXT {
            Err(Reason::TooLarge)
        } else {
            Ok(Signed { signs, proof: format!("({proof})") })
        }
    }

    /// Stands in for counting roots: on intervals that are short enough, the bounds prove a sign.
    pub(super) fn by_halves(
        &mut self,
        scope: &Scope,
        f: &Polynomial,
        signs: SignSet,
    ) -> Result<Signed, Reason> {
        let (whole, x) = (self.whole(f)?, f.first_variable().ok_or(Reason::NoProof)?);
        let Some(wanted) = signs.as_signs() else {
            return Ok(Signed::any(&self.notation.polynomial(f)?));
        };
        let bounds = |side| {
            let bound = move |known: &Condition| {
                let [rest, slope] = &known.polynomial.coefficients(x)[..] else { return None };
                let (rest, slope) = (rest.as_constant()?, slope.as_constant()?);
                let signs = if *slope < IBig::ZERO { known.signs.mirrored() } else { known.signs };
                (!signs.contains(side)).then(|| Scalar::ratio(-rest, slope.clone()).to_ratio())?
            };
            scope.region.conditions_on(x).filter_map(bound)
        };
        let gap = |to: &Scalar| &Scalar::from(x.clone()) - to;
        let beyond = |bound: Scalar, way: i64| {
            &bound + &(&(&(&bound * &bound) + &Scalar::ONE) * &way.into())
        };
        let middle =
            match (bounds(Less).max().map(Scalar::from), bounds(Greater).min().map(Scalar::from)) {
                // Bounds prove no strict sign on a closed interval, so its low end is split off.
                (Some(low), _) if scope.region.evident(&gap(&low).fraction().0).has(Equal) => low,
                (Some(low), Some(high)) => &(&low + &high) * &Scalar::HALF,
                (Some(low), None) => beyond(low, 1),
                (None, Some(high)) => beyond(high, -1),
                (None, None) => Scalar::ZERO,
            };
        self.afford(middle.bits().pow(2))?;
        let condition = Condition::new(&gap(&middle), Signs::NonPositive);
        self.split(scope, &condition, &whole, |this, part| this.prove(part, &whole, wanted))
    }

    /// Pays for one step about polynomials of this size.
    pub(super) fn afford(&self, bits: u64) -> Result<(), Reason> {
        self.budget.spend(20_000 + 20 * bits).map_err(Fault::from)?;
        if bits <= MAX_BITS { Ok(()) } else { Err(Reason::TooLarge) }
    }
}
