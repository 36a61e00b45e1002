//! Applies eˣ·eʸ = eˣ⁺ʸ and √a·√b = √(ab) to a fraction, after arithmetic that knew neither.
//!
//! Afterwards each term holds at most one root, and one exponential for each direction. Terms that
//! the laws make alike are merged, so what they make 0 is 0, and no product of other values is.

use super::irrational::{LARGEST_TRIAL, whole_root};
use super::{Definition, Monomial, Polynomial, Variable};
use crate::number::{IBig, Scalar};
use indexmap::{IndexMap, IndexSet};
use num_integer::Integer;
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::borrow::Cow;
use std::collections::BTreeSet;

/// Exponentials are powers of one variable while the degree is at most this much, and so much more
/// for each term. Beyond that each has its own variable, and a fraction may stay unreduced.
const DENSE_DEGREE: usize = 512;
const DENSE_DEGREE_PER_TERM: usize = 16;

/// Numerator and denominator.
type Fraction = [Polynomial; 2];

/// A term without its coefficient: `plain · exp(−Σ rate·direction) · √radicand`.
#[derive(PartialEq, Eq, Hash)]
struct Shape {
    /// 0 in the numerator and 1 in the denominator.
    side: usize,
    plain: Monomial,
    rates: Vec<Scalar>,
    radicand: IBig,
}

/// The same value, unless the laws change nothing. It may then have a common factor.
pub(super) fn applied(old: [&Polynomial; 2], variables: &BTreeSet<Variable>) -> Option<Fraction> {
    let mut new = match is_gathered(old, variables) {
        true => old.map(Polynomial::clone),
        false => gathered(old),
    };
    // With a parameter in it, the conjugate could be 0 where the denominator is not.
    if let Some(root) = new[1].first_variable()
        && matches!(root.definition(), Definition::Root(_))
        && let [rest, multiple] = &new[1].coefficients(root)[..]
        && rest.is_constant()
        && multiple.is_constant()
    {
        let conjugate = rest - &(multiple * &root.clone().into());
        new = gathered(new.each_ref().map(|side| side * &conjugate).each_ref());
    }
    (new.each_ref() != old).then_some(new)
}

/// Work units for [`applied`], beyond what the length of the value pays for.
pub(super) fn cost(variables: &BTreeSet<Variable>) -> u64 {
    const FEW: usize = 4;
    let is_doubtful =
        |x: &&Variable| matches!(x.definition(), Definition::Root(n) if is_doubtful(n));
    let many = variables.iter().rev().take_while(|x| x.has_laws()).skip(FEW);
    many.clone().count() as u64 * (1500 + 150 * many.filter(is_doubtful).count() as u64)
}

/// Whether trial division may have missed a square factor.
fn is_doubtful(radicand: &IBig) -> bool {
    *radicand > IBig::from(LARGEST_TRIAL.pow(2))
}

impl Polynomial {
    /// The same value, in the variables that it has as a scalar.
    pub fn lawful(&self) -> Cow<'_, Self> {
        match self.variables().iter().any(Variable::has_laws) {
            true => Cow::Owned(Scalar::from(self.clone()).fraction().0),
            false => Cow::Borrowed(self),
        }
    }

    /// The monomials are distinct and sorted, and agree before this place.
    fn from_sorted(terms: &[(Monomial, IBig)], place: usize) -> Self {
        let (constant, terms) = terms.split_at(terms.partition_point(|term| term.0.len() == place));
        let constant = constant.first().map_or(Self::ZERO, |term| term.1.clone().into());
        terms.chunk_by(|a, b| a.0[place].0 == b.0[place].0).rev().fold(constant, |rest, terms| {
            let mut coefficients = vec![rest];
            for terms in terms.chunk_by(|a, b| a.0[place].1 == b.0[place].1) {
                coefficients.resize(terms[0].0[place].1, Self::ZERO);
                coefficients.push(Self::from_sorted(terms, place + 1));
            }
            Self::nested(&terms[0].0[place].0, coefficients)
        })
    }
}

/// Whether no two variables can meet, and none can give way to a power of itself.
fn is_gathered(sides: [&Polynomial; 2], variables: &BTreeSet<Variable>) -> bool {
    let mut seen = IndexSet::<_, FxBuildHasher>::default();
    let exponents = |x| {
        let parts = sides.into_iter().flat_map(move |side| (0..).zip(side.coefficients(x)));
        parts.filter(|part| !part.1.is_zero()).map(|part: (usize, _)| part.0)
    };
    variables.iter().all(|x| match x.definition() {
        Definition::Exponential { direction, .. } => {
            seen.insert(Some(direction)) && exponents(x).fold(0, |all, k| all.gcd(&k)) == 1
        }
        Definition::Root(_) => seen.insert(None) && exponents(x).all(|k| k <= 1),
        _ => true,
    })
}

fn gathered(sides: [&Polynomial; 2]) -> Fraction {
    let variables = &sides[0].variables() | &sides[1].variables();
    let (mut directions, mut known) = (IndexSet::<_, FxBuildHasher>::default(), Known::default());
    for x in &variables {
        match x.definition() {
            Definition::Exponential { rate, direction } => known
                .exponentials
                .insert((directions.insert_full(direction).0, rate.clone()), x.clone()),
            Definition::Root(radicand) => known.roots.insert(radicand, x.clone()),
            _ => None,
        };
    }
    let mut terms = Vec::new();
    for (side, polynomial) in sides.into_iter().enumerate() {
        terms.extend(polynomial.terms().into_iter().map(|term| shaped(side, term, &directions)));
    }
    merge_radicands(&mut terms);
    let mut sums = IndexMap::<Shape, IBig, FxBuildHasher>::default();
    terms.into_iter().for_each(|(shape, number)| *sums.entry(shape).or_default() += number);
    sums.retain(|_, number| !number.is_zero());

    let mut monomials: Vec<_> = sums.keys().map(|shape| shape.plain.clone()).collect();
    for (place, direction) in directions.into_iter().enumerate() {
        let rates: Vec<_> = sums.keys().map(|shape| &shape.rates[place]).collect();
        for (monomial, (rate, k)) in monomials.iter_mut().zip(powers(&rates)) {
            monomial.extend((k > 0).then(|| (known.exponential(place, direction, rate), k)));
        }
    }
    let mut terms = [Vec::new(), Vec::new()];
    for (mut monomial, (shape, number)) in monomials.into_iter().zip(sums) {
        monomial.extend((!shape.radicand.is_one()).then(|| (known.root(shape.radicand), 1)));
        monomial.sort();
        terms[shape.side].push((monomial, number));
    }
    terms.map(|mut terms| {
        terms.sort();
        Polynomial::from_sorted(&terms, 0)
    })
}

fn shaped(
    side: usize,
    (monomial, mut number): (Monomial, IBig),
    directions: &IndexSet<&Scalar, FxBuildHasher>,
) -> (Shape, IBig) {
    let rates = vec![Scalar::ZERO; directions.len()];
    let mut shape = Shape { side, plain: Vec::new(), rates, radicand: IBig::ONE };
    for (x, k) in monomial {
        match x.definition() {
            Definition::Exponential { rate, direction } => {
                let sum =
                    &mut shape.rates[directions.get_index_of(&direction).expect("it is listed")];
                *sum = &*sum + &(rate * &(k as i64).into());
            }
            Definition::Root(radicand) => {
                number *= radicand.pow(k / 2);
                if k % 2 == 1 {
                    let shared = radicand.gcd(&shape.radicand);
                    shape.radicand = (&shape.radicand / &shared) * (radicand / &shared);
                    number *= shared;
                }
            }
            _ => shape.plain.push((x, k)),
        }
    }
    (shape, number)
}

/// Two radicands whose product is a square are both squares times their gcd. Only a radicand with
/// a square factor that trial division missed can be in such a pair.
fn merge_radicands(terms: &mut [(Shape, IBig)]) {
    let radicands: BTreeSet<_> =
        terms.iter().map(|term| term.0.radicand.clone()).chain([IBig::ONE]).collect();
    for (shape, number) in terms.iter_mut().filter(|term| is_doubtful(&term.0.radicand)) {
        let alike =
            radicands.iter().filter(|&other| whole_root(&(other * &shape.radicand)).is_some());
        let least = alike.fold(shape.radicand.clone(), |least, other| least.gcd(other));
        *number *= whole_root(&(&shape.radicand / &least)).expect("the quotient is a square");
        shape.radicand = least;
    }
}

/// Each rate, less the least of them, as a rate times a whole number. That divides the numerator
/// and the denominator by one exponential.
fn powers(rates: &[&Scalar]) -> Vec<(Scalar, usize)> {
    let least = rates.iter().min_by(|a, b| a.compare(b).expect("rates are fractions"));
    let rates: Vec<_> = rates.iter().map(|&rate| rate - least.expect("it has one")).collect();
    let (above, below) = (rates.iter().filter_map(Scalar::as_parts))
        .filter(|(above, _)| !above.is_zero())
        .fold((IBig::ZERO, IBig::ONE), |(a, b), (c, d)| (a.gcd(&c), b.lcm(&d)));
    let (unit, most) =
        (Scalar::ratio(above, below), DENSE_DEGREE + DENSE_DEGREE_PER_TERM * rates.len());
    let multiple = |rate: &Scalar| {
        let times = usize::try_from(rate.over(&unit)?.as_i64()?).ok().filter(|&k| k <= most)?;
        Some((unit.clone(), times))
    };
    let alone = |rate: &Scalar| (rate.clone(), usize::from(!rate.is_zero()));
    rates
        .iter()
        .map(multiple)
        .collect::<Option<_>>()
        .unwrap_or_else(|| rates.iter().map(alone).collect())
}

/// The variables that exist already, as making one spells it out.
#[derive(Default)]
struct Known<'a> {
    /// By the place of the direction, and the rate.
    exponentials: FxHashMap<(usize, Scalar), Variable>,
    roots: FxHashMap<&'a IBig, Variable>,
}

impl Known<'_> {
    fn exponential(&mut self, place: usize, direction: &Scalar, rate: Scalar) -> Variable {
        let new = |(_, rate): &(usize, Scalar)| {
            Variable::new(Definition::Exponential {
                rate: rate.clone(),
                direction: direction.clone(),
            })
        };
        self.exponentials.entry((place, rate)).or_insert_with_key(new).clone()
    }

    fn root(&self, radicand: IBig) -> Variable {
        let known = self.roots.get(&radicand).cloned();
        known.unwrap_or_else(|| Variable::new(Definition::Root(radicand)))
    }
}
