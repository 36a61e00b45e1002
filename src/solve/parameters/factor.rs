//! Splits polynomials into the factors that a person would find.

use crate::number::symbolic::{MAX_PACKED_BITS, Polynomial, Variable, residue};
use dashu_int::ops::RemEuclid;
use dashu_int::{IBig, UBig};
use num_integer::Integer;

/// Rational roots are not sought in a longer polynomial in one variable.
const MOST_BITS_FOR_ROOTS: u64 = 1 << 25;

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
    let factors = proper_factors(&whole);
    if factors.is_empty() {
        return match found.iter_mut().find(|(factor, _)| *factor == whole) {
            Some((_, total)) => *total += exponent,
            None => found.push((whole, exponent)),
        };
    }
    let mut rest = whole;
    for factor in factors {
        let mut times = 0;
        while let Some(quotient) = rest.divided_by(&factor) {
            (rest, times) = (quotient, times + 1);
        }
        split(factor, exponent * times, found);
    }
    split(rest, exponent, found);
}

/// Some factors, no two of which share one.
fn proper_factors(whole: &Polynomial) -> Vec<Polynomial> {
    let variables = whole.variables();
    let proper = |factor: &Polynomial| !factor.is_constant() && factor != whole;
    let contents = variables.iter().map(|x| whole.content_in(x));
    let bare = variables.iter().filter(|x| whole.coefficients(x)[0].is_zero());
    if let Some(factor) = bare.map(|x| x.clone().into()).chain(contents).find(proper) {
        return vec![factor];
    }
    if variables.iter().any(|x| whole.degree(x) == 1) {
        return Vec::new();
    }
    let once = variables.first().map(|x| whole.square_free(x).upright()).filter(proper);
    let mut linear = variables.iter().map(|x| linear_factors(whole, x));
    once.map(|once| vec![once]).or_else(|| linear.find(|all| !all.is_empty())).unwrap_or_default()
}

/// Packs the other variables into large integers, finds the rational roots in x, and unpacks them.
fn linear_factors(whole: &Polynomial, x: &Variable) -> Vec<Polynomial> {
    let (mut packed, mut bases) = (whole.clone(), Vec::new());
    let mut bits = 2 * whole.height() + 16;
    let most = if whole.variables().len() == 1 { MOST_BITS_FOR_ROOTS } else { MAX_PACKED_BITS };
    if bits.saturating_mul(whole.dense_terms(1)) > most {
        return Vec::new();
    }
    for other in whole.variables().into_iter().filter(|other| other != x) {
        let base = IBig::from(UBig::ONE << bits as usize) + 15;
        packed = packed.pack(&other, &base);
        bits *= whole.degree(&other) as u64 + 1;
        bases.push((other, base));
    }
    let leading = whole.coefficients(x).swap_remove(whole.degree(x));
    let factor = |root: Polynomial| {
        let root = bases.iter().rev().fold(root, |root, (other, base)| root.unpack(other, base));
        let multiple = &(&leading * &x.clone().into()) - &root;
        let factor = multiple.without(&multiple.content_in(x)).upright();
        whole.has_factor(&factor).then_some(factor)
    };
    scaled_roots(&packed, x).into_iter().filter_map(factor).collect()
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
            if let Some(scaled) = short_root(&f, &root, &modulus) {
                return scaled.into();
            }
            inverse = &inverse * (2 - at(&slope, &root, &modulus) * &inverse) % &modulus;
        }
        Polynomial::from(root * leading).least_residue(&modulus)
    };
    roots.into_iter().map(lift).collect()
}

/// A short fraction with this residue, times the leading coefficient, if it is a root. Most
/// eigenvalues are far shorter than their polynomial's coefficients.
fn short_root(f: &[IBig], residue: &IBig, modulus: &IBig) -> Option<IBig> {
    let modulus = i128::try_from(modulus).ok()?;
    let residue = i128::try_from(residue).ok()?.rem_euclid(modulus);
    let (mut before, (mut above, mut below)) = ((modulus, 0), (residue, 1));
    while above > modulus.isqrt() / 2 {
        let times = before.0 / above;
        (before, (above, below)) =
            ((above, below), (before.0 - times * above, before.1 - times * below));
    }
    let (above, below, leading) = (IBig::from(above), IBig::from(below), f.last()?);
    let is_root = || {
        let step = |(sum, power): (IBig, IBig), c| (sum * &above + c * &power, power * &below);
        f.iter().rfold((IBig::ZERO, IBig::ONE), step).0.is_zero()
    };
    ((leading % &below).is_zero() && is_root()).then(|| leading / &below * &above)
}
