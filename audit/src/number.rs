//! A number is known to lie between two fractions, which are equal if it is known exactly.

use crate::*;
use std::borrow::Borrow;

pub type Fraction = num_rational::Ratio<BigInt>;
pub type Vector = Vec<Number>;

/// The derived order is that of size only among exact numbers. Otherwise `sign` decides.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Number {
    pub low: Fraction,
    pub high: Fraction,
}

pub fn exactly(x: Fraction) -> Number {
    Number { low: x.clone(), high: x }
}

pub fn int(n: impl Into<BigInt>) -> Number {
    exactly(n.into().into())
}

pub fn between(low: Number, high: Number) -> Number {
    Number { low: low.low, high: high.high }
}

pub fn two_to(power: usize) -> Number {
    int(BigInt::from(1) << power)
}

impl Number {
    pub fn is_exact(&self) -> bool {
        self.low == self.high
    }

    pub fn is_zero(&self) -> bool {
        self.is_exact() && *self.low.numer() == BigInt::ZERO
    }

    pub fn sign(&self) -> Ordering {
        let [low, high] = [&self.low, &self.high].map(|x| x.numer().cmp(&BigInt::ZERO));
        if low == high { low } else { uncovered("bounds that do not settle a comparison") }
    }

    pub fn integer<T: for<'a> TryFrom<&'a BigInt>>(&self) -> T {
        require((self - self.stepped(Fraction::floor)).sign().is_eq(), "an integer");
        self.low.numer().try_into().unwrap_or_else(|_| uncovered("an integer of this size"))
    }

    pub fn natural(&self) -> usize {
        expect(self.sign().is_ge().then(|| self.integer()), "a natural number")
    }

    /// The image under a function that rises by jumps, so both ends must give the same.
    pub fn stepped(&self, f: impl Fn(&Fraction) -> Fraction) -> Self {
        let image = self.combine(&int(0), |x, _| f(x));
        if image.is_exact() { image } else { uncovered("bounds that do not settle a rounding") }
    }

    pub fn greater(&self, other: &Self) -> Self {
        self.combine(other, |x, y| x.max(y).clone())
    }

    pub fn lesser(&self, other: &Self) -> Self {
        self.combine(other, |x, y| x.min(y).clone())
    }

    pub fn abs(&self) -> Self {
        self.greater(&(int(0) - self)).greater(&int(0))
    }

    pub fn give_or_take(&self, error: &Self) -> Self {
        self + Self { low: -&error.high, high: error.high.clone() }
    }

    /// Rounded outwards to so many binary places, if any are given.
    pub fn rounded(self, places: Option<usize>) -> Self {
        let Some(unit) = places.map(two_to) else { return self };
        let units = self * &unit;
        Self { low: units.low.floor(), high: units.high.ceil() } / unit
    }

    /// For an operation whose extremes are at the ends.
    fn combine(&self, other: &Self, op: impl Fn(&Fraction, &Fraction) -> Fraction) -> Self {
        let words = |x: &Fraction| (x.numer().bits() + x.denom().bits()) as usize / 64;
        let mut all = Vec::new();
        for x in &[&self.low, &self.high][usize::from(self.is_exact())..] {
            for y in &[&other.low, &other.high][usize::from(other.is_exact())..] {
                spend((4 + words(x) + words(y)).pow(2));
                all.push(op(x, y));
            }
        }
        all.sort();
        Self { low: all[0].clone(), high: all[all.len() - 1].clone() }
    }
}

/// Defines an operator for numbers, owned or borrowed.
macro_rules! operator {
    ($trait:ident, $name:ident, $allowed:expr, $($owner:ty),*) => {$(
        impl<T: Borrow<Number>> std::ops::$trait<T> for $owner {
            type Output = Number;
            fn $name(self, other: T) -> Number {
                require($allowed(other.borrow()), "a divisor that is not 0");
                self.combine(other.borrow(), |x, y| x.$name(y))
            }
        }
    )*};
}
operator!(Add, add, |_| true, Number, &Number);
operator!(Sub, sub, |_| true, Number, &Number);
operator!(Mul, mul, |_| true, Number, &Number);
operator!(Div, div, |divisor: &Number| divisor.sign().is_ne(), Number, &Number);

pub fn sum(terms: impl IntoIterator<Item: Borrow<Number>>) -> Number {
    terms.into_iter().fold(int(0), |sum, term| sum + term)
}

pub fn dot(xs: &[Number], ys: &[Number]) -> Number {
    sum(zip(xs, ys).map(|(x, y)| x * y))
}

pub fn normalized(weights: &[Number]) -> Vector {
    require(weights.iter().all(|x| x.sign().is_ge()), "no negative weight");
    let share = int(1) / sum(weights);
    each(weights, |weight| weight * &share)
}

pub fn centred(pi: &[Number], f: &[Number]) -> Vector {
    let mean = dot(pi, f);
    each(f, |x| x - &mean)
}
