//! Long polynomials as flat arrays of coefficients, for their products and quotients.

use super::polynomial::{Nest, TERM_BITS};
use super::{Polynomial, Variable};
use dashu_int::ops::{BitTest, DivRem};
use dashu_int::{IBig, Sign, UBig, Word};
use std::collections::BTreeSet;
use std::mem::take;

/// No larger array is made.
const MOST_PLACES: usize = 1 << 21;

/// A place for each monomial up to some degrees. The last variable runs fastest, so the place
/// of a product is the sum of the places.
pub struct Layout {
    pub(super) variables: Vec<Variable>,
    /// One more than each degree.
    pub(super) sides: Vec<usize>,
    places: usize,
}

type Terms<'a> = Vec<(usize, &'a IBig)>;

impl Layout {
    /// `None` if that makes too many places.
    pub fn new(variables: BTreeSet<Variable>, degree: impl Fn(&Variable) -> usize) -> Option<Self> {
        let (mut sides, mut places) = (Vec::new(), 1usize);
        for variable in &variables {
            let side = degree(variable) + 1;
            places = places.checked_mul(side).filter(|&places| places <= MOST_PLACES)?;
            sides.push(side);
        }
        Some(Self { variables: variables.into_iter().collect(), sides, places })
    }

    pub fn places(&self) -> usize {
        self.places
    }

    /// The terms that are not 0, by rising place. The polynomial must fit.
    pub(super) fn terms<'a>(&self, polynomial: &'a Polynomial) -> Terms<'a> {
        let mut terms = Vec::new();
        self.collect(polynomial, (0, self.places), 0, &mut terms);
        terms
    }

    /// The variables from `axis` on have `span` places, starting at `place`.
    fn collect<'a>(
        &self,
        polynomial: &'a Polynomial,
        (axis, span): (usize, usize),
        place: usize,
        terms: &mut Terms<'a>,
    ) {
        match &polynomial.0 {
            Nest::Constant(number) if number.is_zero() => {}
            Nest::Constant(number) => terms.push((place, number)),
            Nest::In(x, parts) => {
                let inner = (axis + 1, span / self.sides[axis]);
                if *x != self.variables[axis] {
                    return self.collect(polynomial, inner, place, terms);
                }
                for (k, part) in parts.iter().enumerate() {
                    self.collect(part, inner, place + k * inner.1, terms);
                }
            }
        }
    }

    /// Empties one coefficient for each place into a polynomial.
    pub fn polynomial(&self, numbers: &mut [IBig]) -> Polynomial {
        self.nest(0, numbers)
    }

    fn nest(&self, axis: usize, numbers: &mut [IBig]) -> Polynomial {
        let Some(x) = self.variables.get(axis) else { return take(&mut numbers[0]).into() };
        let span = numbers.len() / self.sides[axis];
        let used = numbers.iter().rposition(|x| !x.is_zero()).map_or(0, |last| last / span + 1);
        let parts = numbers.chunks_mut(span).take(used).map(|part| self.nest(axis + 1, part));
        Polynomial::nested(x, parts.collect())
    }
}

/// `None` if the product would leave most of an array empty.
pub(super) fn product(left: &Polynomial, right: &Polynomial) -> Option<Polynomial> {
    let variables = &left.variables() | &right.variables();
    let layout = Layout::new(variables, |x| left.degree(x) + right.degree(x))?;
    let (a, b) = (layout.terms(left), layout.terms(right));
    let (pairs, places) = (a.len() as u64 * b.len() as u64, layout.places as u64);
    if places > 16 * pairs {
        return None;
    }
    let heights = [left.height(), right.height()];
    let bits = heights[0] + heights[1] + u64::from(a.len().min(b.len()).ilog2()) + 2;
    let by_pairs = pairs.saturating_mul(20 + (heights[0] / 64 + 1) * (heights[1] / 64 + 1));
    let mut numbers = vec![IBig::ZERO; layout.places];
    if places * (bits + 64) < by_pairs.min(1 << 30) {
        // Kronecker's substitution: one product of integers, whose digits are the coefficients.
        let width = bits.div_ceil(Word::BITS.into()) as usize;
        split(&(joined(&a, width) * joined(&b, width)), width, &mut numbers);
    } else {
        for (i, x) in a {
            b.iter().for_each(|&(j, y)| numbers[i + j] += x * y);
        }
    }
    Some(layout.polynomial(&mut numbers))
}

/// The integer with these digits, each of so many words.
fn joined(terms: &Terms, width: usize) -> IBig {
    let len = terms.last().map_or(0, |last| (last.0 + 1) * width);
    let [mut positive, mut negative] = [(); 2].map(|()| vec![0; len]);
    for (place, number) in terms {
        let (sign, words) = number.as_sign_words();
        let half = if sign == Sign::Negative { &mut negative } else { &mut positive };
        half[place * width..][..words.len()].copy_from_slice(words);
    }
    IBig::from(UBig::from_words(&positive)) - UBig::from_words(&negative)
}

/// Finds digits of either sign, each less than half the base in size.
fn split(integer: &IBig, width: usize, digits: &mut [IBig]) {
    let ((sign, words), bits) = (integer.as_sign_words(), width * Word::BITS as usize);
    let (base, mut chunks, mut borrowed) = (IBig::ONE << bits, words.chunks(width), false);
    for digit in digits {
        let size = IBig::from(UBig::from_words(chunks.next().unwrap_or(&[])) + u8::from(borrowed));
        borrowed = size.bit_len() >= bits;
        *digit = if borrowed { size - &base } else { size } * sign;
    }
}

/// Long division, which gives what [`Polynomial::quotient`] does; `None` if no array suits it.
pub(super) fn quotient(
    dividend: &Polynomial,
    divisor: &Polynomial,
    room: &mut Option<u64>,
) -> Option<Option<Polynomial>> {
    let layout = Layout::new(dividend.variables(), |x| dividend.degree(x))?;
    if layout.places as u64 > dividend.bits() {
        return None;
    }
    let spare = |x: &Variable| dividend.degree(x).checked_sub(divisor.degree(x));
    let mut divide = || {
        divisor.variables().iter().try_for_each(|x| spare(x).map(drop))?;
        let [mut rest, mut quotient] = [(); 2].map(|()| vec![IBig::ZERO; layout.places]);
        layout.terms(dividend).into_iter().for_each(|(place, x)| rest[place] = x.clone());
        let mut lower = layout.terms(divisor);
        let (top, leading) = lower.pop()?;
        for place in (0..layout.places - top).rev() {
            if rest[place + top].is_zero() {
                continue;
            }
            let (number, remainder) = take(&mut rest[place + top]).div_rem(leading);
            remainder.is_zero().then_some(())?;
            if let Some(room) = room {
                *room = room.checked_sub(TERM_BITS + number.bit_len() as u64)?;
            }
            lower.iter().for_each(|&(j, y)| rest[place + j] -= &number * y);
            quotient[place] = number;
        }
        rest.iter().all(IBig::is_zero).then_some(())?;
        // With higher degrees, places would add up by carrying from one variable into another.
        let quotient = layout.polynomial(&mut quotient);
        layout.variables.iter().all(|x| Some(quotient.degree(x)) <= spare(x)).then_some(quotient)
    };
    Some(divide())
}
