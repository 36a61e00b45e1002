//! Common factors of polynomials, seen in their images: one variable is kept, the others get
//! values, and all is taken modulo a prime. A factor keeps its degree in any image that keeps
//! the leading coefficient of a multiple.

use super::polynomial::Nest;
use super::{Grid, Layout, Polynomial, Variable};
use crate::number::modular::{Remainders, prime::Prime};
use itertools::Itertools;
use std::hash::BuildHasher;

/// The work units beyond which no gcd is interpolated.
const MOST_WORK: u64 = 1 << 31;

impl Polynomial {
    /// True only if no polynomial but a number divides this one and all the others.
    pub fn is_coprime_to(&self, others: &[Self]) -> bool {
        !self.is_zero() && self.variables().iter().all(|x| self.is_coprime_in(x, others))
    }

    /// True only if no common factor holds x.
    pub(super) fn is_coprime_in(&self, x: &Variable, others: &[Self]) -> bool {
        let prime = Prime::largest();
        let image = |f: &Self| f.coefficients(x).iter().map(|c| c.residue(prime)).collect_vec();
        let mut common = image(self);
        common.last() != Some(&0)
            && others.iter().any(|other| {
                common = prime.gcd(std::mem::take(&mut common), image(other));
                common.len() == 1
            })
    }

    /// The value at a fixed, scattered point.
    fn residue(&self, prime: Prime) -> i32 {
        match &self.0 {
            Nest::Constant(number) if number.is_zero() => 0,
            Nest::Constant(number) => prime.reduce_big(number),
            Nest::In(x, parts) => {
                let at = prime.reduce(rustc_hash::FxBuildHasher.hash_one(x).into());
                parts.iter().rfold(0, |sum, part| prime.minus_product(part.residue(prime), sum, at))
            }
        }
    }
}

/// Brown's algorithm, for polynomials whose first variable is x and whose coefficients in x have
/// no common factor. What it interpolates is a multiple of the gcd with a known leading coefficient.
pub(super) fn interpolated_gcd(x: &Variable, a: &Polynomial, b: &Polynomial) -> Option<Polynomial> {
    let (left, right) = (a.coefficients(x), b.coefficients(x));
    let leading = left.last()?.gcd(right.last()?);
    let mut others = &a.variables() | &b.variables();
    others.remove(x);
    let layout = Layout::new(others, |y| a.degree(y).min(b.degree(y)))?;
    let (places, parts) = (layout.places(), [&left[..], &right, &[leading]].concat());
    let euclid = (left.len() as u64 + 10) * (right.len() as u64 + 10);
    let cost = Grid::cost(&layout, 2 * parts.len()) + euclid.saturating_mul(2 * places as u64);
    let height = a.height().min(b.height()) + layout.sides.iter().sum::<usize>() as u64;
    let primes = (height + parts.len() as u64) / Prime::BITS as u64 + 6;
    if cost.saturating_mul(primes) > MOST_WORK || places * parts.len() > 1 << 22 {
        return None;
    }
    let (mut len, mut found) = (usize::MAX, Remainders::new(0));
    for prime in Prime::all().take(primes as usize) {
        let grid = Grid::new(&layout, prime);
        let values = grid.values(&parts)?;
        let gcd_at = |point: usize| {
            let mut a = values.iter().map(|part| part[point]).collect_vec();
            let (leading, b) = (a.pop()?, a.split_off(left.len()));
            let gcd = (leading != 0).then(|| prime.gcd(a, b))?;
            Some(gcd.into_iter().map(|c| prime.times(c, leading)).collect_vec())
        };
        // At an unlucky point or prime, the degree is too high.
        let Some(gcds) = (0..places).map(gcd_at).collect::<Option<Vec<_>>>() else { continue };
        match gcds.iter().map(Vec::len).all_equal_value() {
            Ok(own) if own < len => (len, found) = (own, Remainders::new(own * places)),
            Ok(own) if own == len => {}
            _ => continue,
        }
        let part = |k: usize| grid.coefficients(gcds.iter().map(|gcd| gcd[k]).collect());
        if !found.absorb(prime, (0..len).flat_map(part)) {
            let parts = found.integers.chunks_mut(places).map(|part| layout.polynomial(part));
            let multiple = Polynomial::nested(x, parts.collect());
            let gcd = multiple.divided_by(&multiple.content_in(x))?;
            return (a.has_factor(&gcd) && b.has_factor(&gcd)).then_some(gcd);
        }
    }
    None
}
