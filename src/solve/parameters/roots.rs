//! Decimals for the eigenvalues that are not rational. They are only shown, and decide nothing.

use super::spectrum::in_variable;
use super::{Spectrum, points};
use crate::limits::Budget;
use crate::number::{IBig, Scalar};
use crate::proof::parameters::Sturm;
use crate::proof::{Fault, induction_variable};
use itertools::Itertools;
use std::cmp::Ordering::{self, Equal, Greater, Less};

/// How many decimals a rounded root has.
const DECIMALS: usize = 4;
/// Complex roots are sought with this many decimals, for at most this many rounds.
const WORKING_DECIMALS: usize = 24;
const ROUNDS: usize = 200;

/// One eigenvalue.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Root {
    Exact(Scalar),
    /// A real root, rounded.
    Near(String),
    /// The real part, and the sign and size of the imaginary part, rounded.
    Complex(String, Ordering, String),
    /// A formula plus or minus the square root of another.
    Surd(Scalar, Ordering, Scalar),
    /// A root of the factor with these coefficients, for which there is no figure.
    Of(Vec<Scalar>),
}

impl Spectrum {
    /// Every root, as often as it occurs: the real ones falling, then the others.
    pub fn all_roots(&self, budget: &Budget) -> Vec<Root> {
        let exact = |(root, times): &(Scalar, usize)| {
            vec![(root.clone(), Root::Exact(root.clone())); *times]
        };
        let (mut real, mut rest) = (self.roots.iter().flat_map(exact).collect_vec(), Vec::new());
        for (factor, times) in &self.others {
            let numeric = !factor.iter().any(Scalar::is_symbolic);
            let found = numeric.then(|| real_roots(factor, budget).ok()).flatten();
            let missing = factor.len() - 1 - found.as_ref().map_or(0, Vec::len);
            let complex =
                (found.is_some() && missing > 0).then(|| complex_roots(factor, budget).ok());
            let complex = complex.flatten().filter(|roots| roots.len() == missing);
            let others = complex.unwrap_or_else(|| match &factor[..] {
                [c, b, _] if !numeric => {
                    let middle = &-b * &Scalar::HALF;
                    let square = &middle.pow(2) - c;
                    [Greater, Less]
                        .map(|sign| Root::Surd(middle.clone(), sign, square.clone()))
                        .into()
                }
                _ => vec![Root::Of(factor.clone()); missing],
            });
            for _ in 0..*times {
                real.extend(
                    found.iter().flatten().map(|root| (root.clone(), Root::Near(rounded(root)))),
                );
                rest.extend(others.iter().cloned());
            }
        }
        real.sort_by(|a, b| b.0.compare(&a.0).unwrap_or(a.0.is_symbolic().cmp(&b.0.is_symbolic())));
        real.into_iter().map(|root| root.1).chain(rest).collect()
    }
}

/// A root that would round to 0 or ±1 gets more decimals, as those values mean something.
fn rounded(value: &Scalar) -> String {
    let telling = |&digits: &usize| value.round(digits).is_some_and(|near| near.as_i64().is_none());
    let digits = (DECIMALS..4 * DECIMALS).find(telling).unwrap_or(DECIMALS);
    value.to_decimal(digits).unwrap_or_default()
}

/// Each real root of a polynomial with no rational root, to within 2⁻⁶⁰.
fn real_roots(coefficients: &[Scalar], budget: &Budget) -> Result<Vec<Scalar>, Fault> {
    let x = induction_variable();
    let f = in_variable(coefficients, &x);
    let sturm = Sturm::new(&f, &x, budget)?;
    let sign = |at: &Scalar| at.to_ratio().map_or(Equal, |at| sturm.sign(&at));
    let mut roots = Vec::new();
    for (mut low, mut high) in points::cuts(&f, &x, budget)?.into_iter().tuple_windows() {
        let below = sign(&low);
        if below != sign(&high) {
            budget.spend(f.bits().saturating_mul(60))?;
            for _ in 0..60 {
                let middle = &(&low + &high) * &Scalar::HALF;
                (low, high) = if sign(&middle) == below { (middle, high) } else { (low, middle) };
            }
            roots.push(low);
        }
    }
    Ok(roots)
}

/// Real and imaginary parts, in units of the last working decimal.
type Complex = [IBig; 2];

/// The roots off the real line, by the iteration of Durand and Kerner; none unless it settles.
fn complex_roots(monic: &[Scalar], budget: &Budget) -> Result<Vec<Root>, Fault> {
    let digits = WORKING_DECIMALS + 2 * monic.len();
    let unit = IBig::from(10).pow(digits);
    let fixed = |x: &Scalar| {
        (x * &unit.clone().into()).round(0).and_then(|x| x.to_integer()).unwrap_or_default()
    };
    let times =
        |[a, b]: &Complex, [c, d]: &Complex| [(a * c - b * d) / &unit, (a * d + b * c) / &unit];
    let minus = |[a, b]: &Complex, [c, d]: &Complex| [a - c, b - d];
    let (one, seed) = ([unit.clone(), IBig::ZERO], [&unit * 2 / 5, &unit * 9 / 10]);
    let coefficients = monic.iter().map(|c| [-fixed(c), IBig::ZERO]).collect_vec();
    let starts = std::iter::successors(Some(seed.clone()), |z| Some(times(z, &seed)));
    let mut roots = starts.take(monic.len() - 1).collect_vec();
    let tolerance = IBig::from(10).pow(2 * (digits - WORKING_DECIMALS + 4));
    for _ in 0..ROUNDS {
        budget.spend((monic.len() as u64).pow(2) * (1000 + 20 * digits as u64))?;
        let mut settled = true;
        for k in 0..roots.len() {
            let z = roots[k].clone();
            let value = coefficients
                .iter()
                .rev()
                .fold(Complex::default(), |sum, c| minus(&times(&sum, &z), c));
            let others = roots.iter().enumerate().filter(|other| other.0 != k);
            let [c, d] = others.fold(one.clone(), |product, (_, w)| times(&product, &minus(&z, w)));
            let ([a, b], norm) = (value, (&c * &c + &d * &d).max(IBig::ONE));
            let step = [(&a * &c + &b * &d) * &unit / &norm, (&b * &c - &a * &d) * &unit / &norm];
            settled &= &step[0] * &step[0] + &step[1] * &step[1] < tolerance;
            roots[k] = minus(&z, &step);
        }
        if settled {
            roots.retain(|[_, imaginary]| {
                *imaginary > IBig::ZERO && imaginary * imaginary > tolerance
            });
            roots.sort_by(|a, b| b.cmp(a));
            let figures = |part: &IBig| {
                Scalar::ratio(part.clone(), unit.clone()).to_decimal(DECIMALS).unwrap_or_default()
            };
            let pair = |[a, b]: &Complex| {
                [Greater, Less].map(|sign| Root::Complex(figures(a), sign, figures(b)))
            };
            return Ok(roots.iter().flat_map(pair).collect());
        }
    }
    Ok(Vec::new())
}
