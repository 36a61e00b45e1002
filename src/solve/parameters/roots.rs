//! The eigenvalues that are not rational: surds for quadratic factors, and decimals for the others.

use super::Spectrum;
use super::locate::located;
use super::spectrum::in_variable;
use crate::limits::{Budget, Exceeded};
use crate::number::{Interval, Scalar};
use crate::proof::induction_variable;
use crate::solve::simplest_between;
use itertools::Itertools;
use std::cmp::Ordering::{self, Greater, Less};
use std::fmt;

/// How many significant figures a rounded root has at least, and how many decimals to tell it from
/// 0 or ±1 at most.
const FIGURES: usize = 6;
const MOST_DECIMALS: usize = 20;
/// The precision to which surds are put in order.
const ORDER_BITS: u64 = 128;

/// One eigenvalue.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Root {
    Exact(Scalar),
    /// A real root, rounded.
    Near(String),
    /// The real part, and the sign and size of the imaginary part, rounded.
    Complex(String, Ordering, String),
    /// The real part, and the sign and size of the imaginary part, exactly.
    Pair(Scalar, Ordering, Scalar),
    /// A formula plus or minus the square root of another.
    Surd(Scalar, Ordering, Scalar),
    /// A root of the factor with these coefficients, for which there is no figure.
    Of(Vec<Scalar>),
}

/// A rounded root starts with `~`.
impl fmt::Display for Root {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mark = |sign: &Ordering| if sign.is_lt() { '-' } else { '+' };
        match self {
            Self::Exact(exact) => exact.fmt(f),
            Self::Near(figures) => write!(f, "~{figures}"),
            Self::Complex(real, sign, size) => write!(f, "~{real}{}{size}i", mark(sign)),
            Self::Pair(real, sign, size) => {
                match (real.is_zero(), sign) {
                    (true, Greater) => {}
                    (true, _) => f.write_str("-")?,
                    _ => write!(f, "{real} {} ", mark(sign))?,
                }
                if size.is_one() { f.write_str("i") } else { write!(f, "{size}*i") }
            }
            Self::Surd(middle, sign, square) => write!(f, "{middle} {} sqrt({square})", mark(sign)),
            Self::Of(factor) => write!(f, "root of [{}]", factor.iter().format(", ")),
        }
    }
}

impl Spectrum {
    /// The same factors, with any quadratics that their roots reveal taken out of the longer ones.
    pub fn with_quadratics(mut self, budget: &Budget) -> Self {
        let split = |(factor, times): (Vec<Scalar>, usize)| {
            let is_long = factor.len() > 4 && !factor.iter().any(Scalar::is_symbolic);
            let parts = is_long.then(|| quadratics(&factor, budget).ok()).flatten();
            parts.unwrap_or_else(|| vec![factor]).into_iter().map(move |part| (part, times))
        };
        self.others = self.others.into_iter().flat_map(split).collect();
        self
    }

    /// The real roots that have a closed form, each as often as it occurs.
    pub fn exact_roots(&self) -> Vec<Scalar> {
        let surds = self.others.iter().flat_map(|(factor, times)| {
            let real =
                |root| if let Root::Exact(root) = root { Some((root, *times)) } else { None };
            solved(factor).into_iter().flatten().filter_map(real)
        });
        self.roots
            .iter()
            .cloned()
            .chain(surds)
            .flat_map(|(root, times)| vec![root; times])
            .collect()
    }

    /// Every root, as often as it occurs: the real ones falling, then the others.
    pub fn all_roots(&self, budget: &Budget) -> Vec<Root> {
        let (mut real, mut rest) = (Vec::new(), Vec::new());
        for root in self.exact_roots() {
            let bounds = root.enclose(ORDER_BITS, budget).ok().flatten();
            real.push((bounds.and_then(|bounds| bounds.lo().to_ratio()), Root::Exact(root)));
        }
        for (factor, times) in &self.others {
            let numeric = !factor.iter().any(Scalar::is_symbolic);
            let (near, others) = match solved(factor) {
                Some([Root::Exact(_), _]) => continue,
                Some(pair) => (Vec::new(), pair.into()),
                None => {
                    (numeric.then(|| figures(factor, budget).ok()).flatten()).unwrap_or_else(|| {
                        (Vec::new(), vec![Root::Of(factor.clone()); factor.len() - 1])
                    })
                }
            };
            for _ in 0..*times {
                real.extend(
                    near.iter().map(|root| (root.lo().to_ratio(), Root::Near(rounded(root)))),
                );
                rest.extend(others.iter().cloned());
            }
        }
        real.sort_by(|a, b| b.0.cmp(&a.0));
        real.into_iter().map(|root| root.1).chain(rest).collect()
    }
}

/// The roots of a monic quadratic, the greater first.
fn solved(factor: &[Scalar]) -> Option<[Root; 2]> {
    let [c, b, _] = factor else { return None };
    let middle = &-b * &Scalar::HALF;
    let square = &middle.pow(2) - c;
    let (real, imaginary) = (square.sqrt(), (-&square).sqrt());
    Some([Greater, Less].map(|sign| match (&real, &imaginary) {
        (Some(width), _) => Root::Exact(&middle + &(width * &(sign as i64).into())),
        (_, Some(height)) => Root::Pair(middle.clone(), sign, height.clone()),
        _ => Root::Surd(middle.clone(), sign, square.clone()),
    }))
}

/// Decimals on which both ends agree. A root that would round to 0 or ±1 gets more, as those values
/// mean something.
fn rounded(root: &Interval) -> String {
    let figures = |digits| {
        root.lo().to_decimal(digits).filter(|lo| root.hi().to_decimal(digits).as_ref() == Some(lo))
    };
    let telling = |digits: usize| {
        let is_whole = root.lo().round(digits)?.as_integer().is_some();
        let is_long = |text: &String| {
            text.trim_start_matches(['-', '0', '.']).replace('.', "").len() >= FIGURES
        };
        figures(digits).filter(|text| is_long(text) && (!is_whole || digits >= MOST_DECIMALS))
    };
    let most = if root.contains(&Scalar::ZERO) { 0 } else { root.width().bits() as usize / 3 };
    let any = || (FIGURES..=MOST_DECIMALS).find_map(figures);
    (FIGURES - 1..most).find_map(telling).or_else(any).unwrap_or_default()
}

/// The real roots of a factor, and the others in pairs.
fn figures(factor: &[Scalar], budget: &Budget) -> Result<(Vec<Interval>, Vec<Root>), Exceeded> {
    let (real, mut others): (Vec<_>, Vec<_>) =
        located(factor, budget)?.into_iter().partition(|z| z[1].contains(&Scalar::ZERO));
    others.retain(|z| z[1].lo().sign() == Some(Greater));
    others.sort_by_cached_key(|z| {
        std::cmp::Reverse(z.each_ref().map(|x| x.lo().round(MOST_DECIMALS)?.to_ratio()))
    });
    let pair = |[a, b]: [Interval; 2]| {
        [Greater, Less].map(|sign| Root::Complex(rounded(&a), sign, rounded(&b)))
    };
    Ok((real.into_iter().map(|[x, _]| x).collect(), others.into_iter().flat_map(pair).collect()))
}

/// The quadratic factors of a monic polynomial, and what is left. The sum and the product of two
/// roots suggest each, and division confirms it.
fn quadratics(factor: &[Scalar], budget: &Budget) -> Result<Vec<Vec<Scalar>>, Exceeded> {
    let x = induction_variable();
    let (mut roots, mut rest) = (located(factor, budget)?, in_variable(factor, &x));
    let leading = Scalar::from(rest.coefficients(&x).pop().expect("there is a coefficient"));
    let fraction = |near: Interval| {
        let [lo, hi] = [near.lo(), near.hi()].map(|end| end.to_ratio().map(|end| end.into_raw()));
        Some(simplest_between(lo?, hi?)).filter(|found| (found * &leading).as_integer().is_some())
    };
    let mut found = Vec::new();
    while let Some([a, b]) = roots.pop() {
        budget.spend(20_000 * roots.len() as u64)?;
        let divides = |(place, [c, d]): (usize, &[Interval; 2])| {
            let sum = (&b + d).contains(&Scalar::ZERO).then(|| fraction(&a + c))??;
            let quadratic = vec![fraction(&(&a * c) - &(&b * d))?, -&sum, Scalar::ONE];
            Some((place, rest.divided_by(&in_variable(&quadratic, &x))?, quadratic))
        };
        if let Some((place, quotient, quadratic)) = roots.iter().enumerate().find_map(divides) {
            roots.swap_remove(place);
            rest = quotient;
            found.push(quadratic);
        }
    }
    found.sort_by_cached_key(|quadratic| (quadratic[1].to_ratio(), quadratic[0].to_ratio()));
    let rest = rest.coefficients(&x).into_iter().map(Scalar::from).collect_vec();
    let monic = rest.iter().filter_map(|part| part.over(rest.last()?)).collect_vec();
    found.extend(Some(monic).filter(|monic| monic.len() > 1));
    Ok(found)
}
