//! Splits polynomials into the factors that a person would find.

use crate::number::symbolic::{MAX_PACKED_BITS, Polynomial, Variable, residue};
use dashu_int::ops::RemEuclid;
use dashu_int::{IBig, UBig};
use num_integer::Integer;

/// A polynomial as an integer times powers of distinct factors.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Factored {
    pub constant: IBig,
    /// Each is primitive, with a positive lowest term and no repeated factor. Short ones are first.
    pub powers: Vec<(Polynomial, usize)>,
}

impl Polynomial {
    /// Takes out repeated factors, factors that lack some variable, and factors of degree 1 in
    /// some variable. What is left may still be a product.
    pub fn factors(&self) -> Factored {
        let mut powers = Vec::new();
        split(self.primitive().upright(), 1, &mut powers);
        powers.sort_by_cached_key(|(factor, _)| {
            let terms = factor.terms();
            let monomials: Vec<_> = terms.iter().map(|term| term.0.clone()).collect();
            (!factor.variables().iter().all(Variable::is_parameter), terms.len(), monomials)
        });
        let content = self.content();
        Factored { constant: if self.starts_negative() { -content } else { content }, powers }
    }

    /// The product of the distinct factors that hold x.
    pub fn square_free(&self, x: &Variable) -> Self {
        self.divided_by(&self.gcd(&self.derivative(x))).unwrap_or(Self::ZERO)
    }
}

fn split(whole: Polynomial, exponent: usize, found: &mut Vec<(Polynomial, usize)>) {
    if whole.is_constant() {
        return;
    }
    match proper_factor(&whole) {
        Some(factor) => {
            let (mut rest, mut times) = (whole, 0);
            while let Some(quotient) = rest.divided_by(&factor) {
                (rest, times) = (quotient, times + 1);
            }
            split(factor, exponent * times, found);
            split(rest, exponent, found);
        }
        None => match found.iter_mut().find(|(factor, _)| *factor == whole) {
            Some((_, total)) => *total += exponent,
            None => found.push((whole, exponent)),
        },
    }
}

fn proper_factor(whole: &Polynomial) -> Option<Polynomial> {
    let variables = whole.variables();
    let proper = |factor: &Polynomial| !factor.is_constant() && factor != whole;
    let contents = variables.iter().map(|x| whole.content_in(x));
    let bare = variables.iter().filter(|x| whole.coefficients(x)[0].is_zero());
    if let Some(factor) = bare.map(|x| x.clone().into()).chain(contents).find(proper) {
        return Some(factor);
    }
    if variables.iter().any(|x| whole.degree(x) == 1) {
        return None;
    }
    let once = whole.square_free(variables.first()?).upright();
    Some(once).filter(proper).or_else(|| variables.iter().find_map(|x| linear_factor(whole, x)))
}

/// Packs the other variables into large integers, finds a rational root in x, and unpacks it.
fn linear_factor(whole: &Polynomial, x: &Variable) -> Option<Polynomial> {
    let (mut packed, mut bases) = (whole.clone(), Vec::new());
    let mut bits = 2 * whole.height() + 16;
    if bits.saturating_mul(whole.dense_terms(1)) > MAX_PACKED_BITS {
        return None;
    }
    for other in whole.variables().into_iter().filter(|other| other != x) {
        let base = IBig::from(UBig::ONE << bits as usize) + 15;
        packed = packed.pack(&other, &base);
        bits *= whole.degree(&other) as u64 + 1;
        bases.push((other, base));
    }
    let leading = whole.coefficients(x).pop()?;
    scaled_roots(&packed, x).into_iter().find_map(|root| {
        let root = bases.iter().rev().fold(root, |root, (other, base)| root.unpack(other, base));
        let multiple = &(&leading * &x.clone().into()) - &root;
        let factor = multiple.without(&multiple.content_in(x)).upright();
        whole.divided_by(&factor).map(|_| factor)
    })
}

/// Candidates for each rational root times the leading coefficient: the roots modulo a prime,
/// lifted by Newton's method.
fn scaled_roots(whole: &Polynomial, x: &Variable) -> Vec<Polynomial> {
    let numbers = |polynomial: &Polynomial| -> Vec<IBig> {
        polynomial.coefficients(x).iter().filter_map(|c| c.as_constant().cloned()).collect()
    };
    let (f, slope) = (numbers(whole), numbers(&whole.derivative(x)));
    let leading = &f[f.len() - 1];
    let is_prime = |&n: &u64| (2..=n.isqrt()).all(|divisor| !n.is_multiple_of(divisor));
    let simple_roots = |prime: u64| {
        let reduce = |f: &[IBig]| f.iter().map(|c| residue(c, prime)).collect::<Vec<_>>();
        let (f, slope) = (reduce(&f), reduce(&slope));
        let at = |f: &[u64], x: u64| f.iter().rev().fold(0, |sum, c| (sum * x + c) % prime);
        let roots: Vec<_> = (0..prime).filter(|&x| at(&f, x) == 0).collect();
        let usable = f[f.len() - 1] != 0 && roots.iter().all(|&x| at(&slope, x) != 0);
        usable.then_some((prime, roots))
    };
    let first = 101.max(4 * f.len() as u64);
    let Some((prime, roots)) = (first..).filter(is_prime).take(200).find_map(simple_roots) else {
        return Vec::new();
    };
    let bound = IBig::from(UBig::ONE << (whole.height() as usize + 3));
    let lift = |root: u64| {
        let (mut root, mut modulus) = (IBig::from(root), IBig::from(prime));
        let at = |f: &[IBig], x: &IBig, modulus: &IBig| {
            f.iter().rev().fold(IBig::ZERO, |sum, c| (sum * x + c).rem_euclid(modulus).into())
        };
        let mut inverse = at(&slope, &root, &modulus).extended_gcd(&modulus).x;
        while modulus < bound {
            modulus = &modulus * &modulus;
            root = (&root - at(&f, &root, &modulus) * &inverse) % &modulus;
            inverse = &inverse * (2 - at(&slope, &root, &modulus) * &inverse) % &modulus;
        }
        Polynomial::from(root * leading).least_residue(&modulus)
    };
    roots.into_iter().map(lift).collect()
}
