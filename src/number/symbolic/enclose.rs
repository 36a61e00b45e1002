//! Bounds on closed forms, in integers, and the signs that they show.

use super::polynomial::Nest;
use super::{Definition, Polynomial, SignSet, Symbolic, Variable};
use crate::limits::{Budget, Exceeded, Limits};
use crate::number::{IBig, Interval, Scalar, Signs};
use dashu_int::ops::{BitTest, SquareRoot};
use rustc_hash::FxHashMap;
use std::cmp::Ordering::{self, Greater, Less};

/// The precision of a first look, and the millions of work units that it may take unpaid.
const FIRST_BITS: u64 = 60;
const FIRST_WORK: u64 = 5;
/// A question that so many bits beyond its own size leave open is taken for a tie.
const LAST_BITS: u64 = 1 << 16;
/// The same with an irrational exponent, where the laws miss ties and each bit costs far more.
const LAST_NESTED_BITS: u64 = 1 << 12;

impl Scalar {
    /// Bounds on a constant, worked to so many significant bits. `None` if a parameter occurs, or
    /// if a denominator cannot be told from 0 at this precision.
    pub fn enclose(&self, bits: u64, budget: &Budget) -> Result<Option<Interval>, Exceeded> {
        Encloser { bits, budget, known: FxHashMap::default() }.scalar(self)
    }

    /// The first answer that ever tighter bounds on a constant give. The question itself may need
    /// so many bits.
    pub fn by_bounds<T>(
        &self,
        needed: u64,
        budget: &Budget,
        answer: impl Fn(&Interval) -> Option<T>,
    ) -> Result<Option<T>, Exceeded> {
        let mut extra = FIRST_BITS;
        let is_nested = self.as_symbolic().is_some_and(Symbolic::has_irrational_exponent);
        let last = if is_nested { LAST_NESTED_BITS } else { LAST_BITS };
        while self.is_constant() && extra <= last + 4 * self.bits() {
            let bounds = self.enclose(needed.saturating_add(extra), budget)?;
            if let Some(found) = bounds.as_ref().and_then(&answer) {
                return Ok(Some(found));
            }
            extra *= 4;
        }
        Ok(None)
    }

    /// The sign of a constant, unless it is 0 or nearly so for a reason that the laws do not give.
    pub fn settled_sign(&self, budget: &Budget) -> Result<Option<Ordering>, Exceeded> {
        self.sign().map_or_else(|| self.by_bounds(0, budget, strict_sign), |sign| Ok(Some(sign)))
    }
}

fn strict_sign(bounds: &Interval) -> Option<Ordering> {
    bounds.lo().sign().filter(|_| bounds.has_signs(Signs::NonZero) == Some(true))
}

impl Symbolic {
    fn has_irrational_exponent(&self) -> bool {
        let is_nested = |x: &Variable| x.exponent().is_some_and(|power| power.is_symbolic());
        [&self.numerator, &self.denominator]
            .iter()
            .any(|part| part.variables().iter().any(is_nested))
    }

    /// The sign of a constant, if a first look shows it.
    pub(in crate::number) fn sign(&self) -> Option<Ordering> {
        let signs = self.is_constant.then(|| self.numerator.signs() * self.denominator.signs())?;
        [Less, Greater].into_iter().find(|&sign| signs == sign.into())
    }
}

impl Polynomial {
    /// What is plain whatever the parameters are: the sign of a sum of exponentials and roots whose
    /// terms agree, or that of a constant at a first look.
    pub fn signs(&self) -> SignSet {
        // Variables with laws come last, so then there are no others.
        if self.first_variable().is_some_and(|first| !first.has_laws()) {
            return SignSet::ANY;
        }
        let add = |sum: SignSet, number: &IBig| sum + number.cmp(&IBig::ZERO).into();
        let signs = self.fold_numbers(Ordering::Equal.into(), &add);
        if signs != SignSet::ANY || !self.variables().iter().all(Variable::is_constant) {
            return signs;
        }
        let look = || {
            let budget = &Budget::new(Limits { work: FIRST_WORK, ..Limits::default() });
            let mut encloser = Encloser { bits: FIRST_BITS, budget, known: FxHashMap::default() };
            strict_sign(&encloser.polynomial(self).ok()??)
        };
        self.exponent_gap().map_or_else(look, |gap| gap.sign()).map_or(signs, SignSet::from)
    }
}

struct Encloser<'a> {
    bits: u64,
    budget: &'a Budget,
    known: FxHashMap<Variable, Option<Interval>>,
}

type Enclosure = Result<Option<Interval>, Exceeded>;

impl Encloser<'_> {
    fn scalar(&mut self, value: &Scalar) -> Enclosure {
        let Some(value) = value.as_symbolic() else {
            return Ok(Some(Interval::point(value.clone())));
        };
        let share = self.polynomial(&value.denominator)?.and_then(|below| below.reciprocal());
        let both = self.polynomial(&value.numerator)?.zip(share);
        both.map(|(above, share)| self.kept(&above * &share)).transpose()
    }

    fn polynomial(&mut self, polynomial: &Polynomial) -> Enclosure {
        let (x, coefficients) = match &polynomial.0 {
            Nest::Constant(number) => return Ok(Some(Interval::point(number.clone().into()))),
            Nest::In(x, coefficients) => (self.variable(x)?, coefficients),
        };
        let (Some(x), mut sum) = (x, Interval::point(Scalar::ZERO)) else { return Ok(None) };
        for coefficient in coefficients.iter().rev() {
            let Some(next) = self.polynomial(coefficient)? else { return Ok(None) };
            sum = self.kept(&(&sum * &x) + &next)?;
        }
        Ok(Some(sum))
    }

    fn variable(&mut self, variable: &Variable) -> Enclosure {
        if let Some(known) = self.known.get(variable) {
            return Ok(known.clone());
        }
        let bounds = match (variable.definition(), variable.exponent()) {
            (Definition::Root(radicand), _) => Some(self.root(radicand)?),
            (_, Some(exponent)) => match self.scalar(&exponent)? {
                Some(x) if x.as_point().is_some() => Some(self.exp(x.lo())?),
                Some(x) => Some(self.exp(x.lo())?.hull(&self.exp(x.hi())?)),
                None => None,
            },
            _ => None,
        };
        self.known.insert(variable.clone(), bounds.clone());
        Ok(bounds)
    }

    /// Pays for the arithmetic that gave these bounds, and shortens them.
    fn kept(&self, bounds: Interval) -> Result<Interval, Exceeded> {
        self.budget.allow_bits(bounds.bits())?;
        self.budget.spend(bounds.cost())?;
        Ok(bounds.shortened(self.bits))
    }

    fn root(&self, radicand: &IBig) -> Result<Interval, Exceeded> {
        let places = self.afford(self.bits.saturating_add(radicand.bit_len() as u64), 4)?;
        let floor = IBig::from((radicand << (2 * places)).sqrt());
        self.kept(over_power_of_two([floor.clone(), floor + 1], places))
    }

    /// Sums Taylor's series at y = |x|/2ʰ ≤ 1/2, and squares h times.
    fn exp(&self, x: &Scalar) -> Result<Interval, Exceeded> {
        let (above, below) = x.as_parts().expect("the ends of an interval are numbers");
        // As e > 2, this bounds a value that would take far more digits than were asked for.
        let far = 16 * self.bits as usize;
        if *above < -(&*below * far) {
            return Ok(over_power_of_two([IBig::ZERO, IBig::ONE], far));
        }
        let size = &*above * above.signum();
        let whole = &size / &*below;
        self.budget.allow_bits(u64::try_from(&whole).unwrap_or(u64::MAX))?;
        let halvings = whole.bit_len() + 1 + self.bits.isqrt() as usize / 2;
        let bits = self.bits.saturating_add(halvings as u64 + 16);
        let places = self.afford(bits.saturating_add(x.bits()), 4 * self.bits.isqrt())?;
        let (mut term, mut sum, mut count) = (IBig::ONE << places, IBig::ZERO, 0u64);
        while !term.is_zero() {
            sum += &term;
            count += 1;
            term = ((term * &size) >> halvings) / (&*below * count);
        }
        // Each term falls short by less than 2 units, so those left out come to less than 4.
        let mut bounds = over_power_of_two([sum.clone(), sum + (2 * count + 4)], places);
        for _ in 0..halvings {
            self.budget.spend(bounds.cost())?;
            bounds = (&bounds * &bounds).shortened(bits);
        }
        let is_small = *above < IBig::ZERO;
        self.kept(if is_small { bounds.reciprocal().expect("it is at least 1") } else { bounds })
    }

    /// Pays for so many products of numbers with so many bits, and gives the bits as a word.
    fn afford(&self, bits: u64, products: u64) -> Result<usize, Exceeded> {
        self.budget.allow_bits(bits)?;
        self.budget.spend((bits / 64 + 8).saturating_pow(2).saturating_mul(products))?;
        Ok(bits as usize)
    }
}

fn over_power_of_two(ends: [IBig; 2], places: usize) -> Interval {
    let [lo, hi] = ends.map(|end| Scalar::ratio(end, IBig::ONE << places));
    Interval::between(lo, hi)
}
