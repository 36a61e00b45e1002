//! Finds simple rational points of a region. A point can refute, but it never proves.

use crate::limits::{Budget, Exceeded};
use crate::number::symbolic::{Polynomial, Variable};
use crate::number::{IBig, Scalar, Signs, UBig};
use crate::proof::Fault;
use crate::proof::parameters::{Point, Region, Sturm};
use crate::solve::simplest_between;
use itertools::Itertools;
use num_integer::Integer;
use std::cmp::Ordering::{Greater, Less};
use std::hash::BuildHasher;

/// How many partial points one search may extend.
const MAX_TRIES: usize = 150;
/// The same for a sample, where a condition holds a power: later exponents make long polynomials.
const MAX_TRIES_WITH_POWERS: usize = 6;

/// How many polynomials a projection keeps.
const MAX_SHADOWS: usize = 40;

/// The precision of the fractions that stand in for constants, while points are chosen.
const NEAR_BITS: u64 = 60;

const FRACTIONS: [(i64, i64); 16] = [
    (1, 2),
    (1, 3),
    (2, 3),
    (1, 4),
    (3, 4),
    (2, 1),
    (3, 1),
    (1, 1),
    (0, 1),
    (1, 10),
    (9, 10),
    (10, 1),
    (-1, 1),
    (-1, 2),
    (1, 100),
    (100, 1),
];
const NATURALS: [i64; 12] = [1, 2, 0, 3, 4, 5, 6, 7, 8, 12, 25, 100];

/// A point, if one is found. Seed 0 gives the simplest; in one parameter, no interval or
/// rational point of the region is missed.
pub fn find_point(region: &Region, seed: u64, budget: &Budget) -> Result<Option<Point>, Fault> {
    Walk { seed, tries: MAX_TRIES + region.parameters().len(), budget }.extend(region)
}

/// A point that only guides the search for a sign, which asks for many and can do without.
pub(super) fn sample(region: &Region, seed: u64, budget: &Budget) -> Result<Option<Point>, Fault> {
    let mut variables = region.conditions().iter().flat_map(|known| known.polynomial.variables());
    let tries = if variables.all(|x| x.is_parameter()) { MAX_TRIES } else { MAX_TRIES_WITH_POWERS };
    Walk { seed, tries: tries + region.parameters().len(), budget }.extend(region)
}

struct Walk<'a> {
    seed: u64,
    tries: usize,
    budget: &'a Budget,
}

impl Walk<'_> {
    fn extend(&mut self, region: &Region) -> Result<Option<Point>, Fault> {
        if region.is_contradictory() || self.tries == 0 {
            return Ok(None);
        }
        self.tries -= 1;
        self.budget.spend(20_000)?;
        let value = |x: &Variable| region.solved().iter().find(|known| known.0 == *x).cloned();
        let free = region.parameters().iter().filter(|free| value(&free.variable).is_none());
        let Some(next) = free.min_by_key(|free| !free.natural) else {
            let point = region.parameters().iter().map(|parameter| value(&parameter.variable));
            return Ok(point.collect::<Option<_>>().filter(|_| region.conditions().is_empty()));
        };
        let x = &next.variable;
        let linked = region.conditions().iter().map(|known| known.value().parameters());
        let linked = linked.into_iter().any(|others| others.contains(x) && others.len() > 1);
        let mut usual: Vec<Scalar> = match next.natural {
            true => NATURALS.map(Scalar::from).into(),
            false => FRACTIONS.map(|(above, below)| Scalar::ratio(above, below)).into(),
        };
        // Parameters with different values make the more telling example.
        usual.sort_by_key(|value| region.solved().iter().any(|known| known.1 == *value));
        if next.natural {
            usual.rotate_left(self.seed as usize % NATURALS.len());
        } else if self.seed > 0 {
            usual.sort_by_key(|value| {
                rustc_hash::FxBuildHasher.hash_one((self.seed, x, value)).rotate_left(20)
            });
        }
        // A linked parameter soon turns to the values that its conditions single out.
        let mut tried = Vec::new();
        for (special, most) in [(false, 3), (true, usize::MAX), (false, usize::MAX)] {
            let values =
                if special { special_values(region, x, self.budget)? } else { usual.clone() };
            let mut count = 0;
            for value in values {
                if count == most || tried.contains(&value) || !range(region, x).holds(&value) {
                    continue;
                }
                let part = region.narrowed(
                    &(&Scalar::from(x.clone()) - &value),
                    Signs::Zero,
                    self.budget,
                )?;
                tried.push(value);
                if !part.is_contradictory() {
                    count += 1;
                    match self.extend(&part)? {
                        None if linked && self.tries > 0 => {}
                        outcome => return Ok(outcome),
                    }
                }
            }
        }
        Ok(None)
    }
}

/// The rational roots in x of the conditions' shadows, and a value between any two roots.
fn special_values(region: &Region, x: &Variable, budget: &Budget) -> Result<Vec<Scalar>, Fault> {
    let (mut roots, mut product) = (Vec::new(), Polynomial::ONE);
    let mut irrational = false;
    let shadows = shadows(region, x, budget)?;
    for factor in
        shadows.iter().flat_map(|shadow| shadow.factors().powers).map(|power| power.0).unique()
    {
        match &factor.coefficients(x)[..] {
            [rest, slope] => roots.extend(Scalar::from(-rest).over(&slope.clone().into())),
            _ => irrational = true,
        }
        product = &product * &factor;
    }
    roots.sort_by(|a, b| a.compare(b).unwrap_or(Less));
    let ends = [None].into_iter().chain(roots.iter().cloned().map(Some)).chain([None]);
    let mut values =
        ends.tuple_windows().map(|(low, high)| Range { low, high }.inner()).collect_vec();
    values.extend(roots);
    if irrational {
        values.extend(cuts(&product, x, budget)?);
    }
    if region.is_natural(x) {
        let near = |value: &Scalar| [-1, 0, 1].map(|step| &floor(value) + &step.into());
        values = values.iter().flat_map(near).unique().collect();
    }
    Ok(values)
}

/// Polynomials in x alone, at whose roots the region's cross-section may change.
fn shadows(region: &Region, x: &Variable, budget: &Budget) -> Result<Vec<Polynomial>, Fault> {
    let all = region.conditions().iter().map(|known| with_fractions(&known.polynomial, budget));
    let mut all = all.collect::<Result<Vec<_>, _>>()?;
    let others =
        all.iter().flat_map(Polynomial::variables).filter(|y| y != x).unique().collect_vec();
    for y in others {
        let (with, mut without): (Vec<_>, Vec<_>) = all.into_iter().partition(|f| f.degree(&y) > 0);
        budget.spend(with.iter().map(Polynomial::bits).sum::<u64>().saturating_pow(2) / 512)?;
        let slopes =
            with.iter().filter(|f| f.degree(&y) == 2).map(|f| f.derivative(&y)).collect_vec();
        for line in with.iter().filter(|f| f.degree(&y) == 1).chain(&slopes) {
            without.extend(with.iter().map(|f| f.pseudo_remainder(line, &y)));
        }
        without.extend(with.iter().filter_map(|f| f.coefficients(&y).pop()));
        let small = without.iter().filter(|f| !f.is_constant() && f.bits() < 1 << 13);
        all = small.map(|f| f.primitive().upright()).unique().take(MAX_SHADOWS).collect();
    }
    all.extend(region.conditions_on(x).map(|known| known.polynomial.clone()));
    Ok(all)
}

/// A multiple of a polynomial, with a near fraction for each irrational constant.
fn with_fractions(f: &Polynomial, budget: &Budget) -> Result<Polynomial, Fault> {
    let mut near = Vec::new();
    for constant in f.variables().into_iter().filter(Variable::is_constant) {
        let bounds = Scalar::from(constant.clone()).enclose(NEAR_BITS, budget)?;
        near.extend(bounds.map(|bounds| (constant, bounds.lo().clone())));
    }
    Ok(if near.is_empty() {
        f.clone()
    } else {
        Scalar::from(f.clone()).substitute(&near, budget)?.fraction().0
    })
}

/// Rising numbers that are no roots, with every real root alone between two that are at most 1
/// apart. The polynomial holds x only.
pub(super) fn cuts(f: &Polynomial, x: &Variable, budget: &Budget) -> Result<Vec<Scalar>, Exceeded> {
    let sturm = Sturm::new(f, x, budget)?;
    let probe = |at: Scalar| {
        let ratio = at.to_ratio().expect("it is a number");
        budget.spend(sturm.cost(&ratio))?;
        Ok::<_, Exceeded>(sturm.sign(&ratio).is_ne().then(|| (at, sturm.variations(&ratio))))
    };
    let mut bits = 1;
    let (mut left, right) = loop {
        let bound = Scalar::from(IBig::from(UBig::ONE << bits));
        match (probe(-&bound)?, probe(bound)?) {
            (Some(left), Some(right)) if left.1 == right.1 + sturm.roots() => break (left, right),
            _ => bits *= 2,
        }
    };
    let (mut cuts, mut pending) = (vec![left.0.clone()], vec![right]);
    while let Some(right) = pending.pop() {
        let (roots, width) = (left.1 - right.1, &right.0 - &left.0);
        if roots == 0 || (roots == 1 && width.compare(&Scalar::ONE) != Some(Greater)) {
            if roots == 1 {
                cuts.extend([left.0, right.0.clone()]);
            }
            left = right;
            continue;
        }
        let mut parts = 2;
        let middle = loop {
            match probe(&left.0 + &(&width * &Scalar::ratio(parts / 2, parts)))? {
                Some(middle) => break middle,
                None => parts += 1 + parts % 2,
            }
        };
        pending.extend([right, middle]);
    }
    cuts.dedup();
    Ok(cuts)
}

/// The tightest numeric bounds that single conditions put on a parameter, open or closed.
pub(super) struct Range {
    pub low: Option<Scalar>,
    pub high: Option<Scalar>,
}

pub(super) fn range(region: &Region, x: &Variable) -> Range {
    let mut range = Range { low: None, high: None };
    for known in
        region.conditions().iter().filter(|known| known.polynomial.first_variable() == Some(x))
    {
        let [rest, slope] = &known.polynomial.coefficients(x)[..] else { continue };
        let (Some(rest), Some(slope)) = (rest.as_constant(), slope.as_constant()) else { continue };
        let root = Scalar::ratio(-rest, slope.clone());
        let signs = if *slope < IBig::ZERO { known.signs.mirrored() } else { known.signs };
        if !signs.contains(Less) {
            range.low = Some(range.low.map_or(root.clone(), |low| low.greater(&root)));
        } else if !signs.contains(Greater) {
            range.high = Some(range.high.map_or(root.clone(), |high| high.lesser(&root)));
        }
    }
    range
}

impl Range {
    fn holds(&self, value: &Scalar) -> bool {
        self.low.iter().all(|low| value.compare(low) != Some(Less))
            && self.high.iter().all(|high| value.compare(high) != Some(Greater))
    }

    pub fn surrounds(&self, value: &Scalar) -> bool {
        self.holds(value) && [&self.low, &self.high].iter().all(|end| end.as_ref() != Some(value))
    }

    /// Whether integers of this range lie both up to a value and above it.
    pub fn holds_both_sides_of(&self, value: &Scalar) -> bool {
        self.holds(&floor(value)) && self.holds(&(&floor(value) + &Scalar::ONE))
    }

    pub fn middle(&self) -> Option<Scalar> {
        Some(&(self.low.as_ref()? + self.high.as_ref()?) * &Scalar::HALF)
    }

    /// A number strictly inside, with the least denominator; the lower end if there is none.
    pub fn inner(&self) -> Scalar {
        match (&self.low, &self.high) {
            (None, None) => Scalar::ZERO,
            (None, Some(high)) => &floor(high) - &Scalar::ONE,
            (Some(low), None) => &floor(low) + &Scalar::ONE,
            (Some(low), Some(high)) if low.compare(high) != Some(Less) => low.clone(),
            (Some(low), Some(high)) => simplest_between(parts(low), parts(high)),
        }
    }
}

fn parts(value: &Scalar) -> (IBig, IBig) {
    value.to_ratio().expect("it is a number").into_raw()
}

fn floor(value: &Scalar) -> Scalar {
    let (above, below) = parts(value);
    above.div_floor(&below).into()
}
