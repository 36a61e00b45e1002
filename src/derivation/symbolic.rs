//! Rational functions as a person would write them: factored, with the simplest terms first.

use super::Term;
use crate::number::symbolic::{ChoiceKind, Definition, Monomial, Polynomial, Variable};
use crate::number::{BigRatio, IBig, Scalar, Signs};
use dashu_int::ops::Abs;
use itertools::Itertools;
use std::cmp::Reverse;
use std::collections::BTreeMap;

impl Term {
    /// The written form alone. [`Term::from`] attaches the value to it.
    pub fn factored(value: &Scalar) -> Self {
        Self::factored_with(value, &[])
    }

    /// The same, where the `large` parameters may exceed 1. Any other is taken for a chance.
    pub fn factored_with(value: &Scalar, large: &[Variable]) -> Self {
        if !value.is_symbolic() {
            return Self::Number(value.clone());
        }
        let (above, below) = value.fraction();
        let (mut top, mut bottom) = (above.factors(), below.factors());
        let mut power =
            &take_exponentials(&mut top.powers) - &take_exponentials(&mut bottom.powers);
        let mut negative = top.constant < IBig::ZERO;
        let mut bottom_powers = bottom.powers;
        for (factor, exponent) in top.powers.iter_mut().chain(&mut bottom_powers) {
            if slope_in_size(factor).is_some_and(|slope| slope < IBig::ZERO) {
                (*factor, negative) = (-&*factor, negative != (*exponent % 2 == 1));
            }
        }
        // `p − 1` reads better than `−(1 − p)`, and `a − b` than `−(b − a)`.
        let mixed = |(factor, exponent): &&mut (Polynomial, usize)| {
            let terms = factor.terms();
            let short =
                terms.len() == 2 || terms.iter().all(|term| matches!(term.0[..], [] | [(_, 1)]));
            let minuses = terms.iter().filter(|term| term.1 < IBig::ZERO).count();
            exponent % 2 == 1
                && (short || 2 * minuses > terms.len())
                && slope_in_size(factor).is_none()
                && minuses > 0
        };
        // A denominator such as `4 − p`, unlike `1 − 2p`, is positive for chances and is left as it is.
        let may_be_negative = |power: &&mut (Polynomial, usize)| {
            let terms = power.0.terms().into_iter();
            let least = terms.filter(|term| term.0.is_empty() || term.1 < IBig::ZERO);
            least.map(|term| term.1).sum::<IBig>() < IBig::ZERO
                || large.iter().any(|x| power.0.degree(x) > 0)
        };
        let has_constant =
            |power: &&mut (Polynomial, usize)| power.0.terms().iter().any(|term| term.0.is_empty());
        let (first, last): (Vec<_>, Vec<_>) =
            bottom_powers.iter_mut().filter(may_be_negative).partition(has_constant);
        let candidates = first.into_iter().chain(top.powers.iter_mut().rev()).chain(last);
        if let Some((factor, _)) = candidates.filter(|_| negative).find(mixed) {
            (*factor, negative) = (-&*factor, false);
        }
        // `e² + e` reads better than `(1 + e⁻¹)·e²`.
        let is_sum = |(factor, k): &mut (Polynomial, usize)| *k == 1 && has_exponential(factor);
        let sum = top.powers.pop_if(is_sum).map(|(sum, _)| {
            Self::expanded_times(&sum, &std::mem::replace(&mut power, Scalar::ZERO))
        });
        let more = sum.into_iter().chain(exponential(&power));
        let mut size = times(product(top.constant.abs(), &top.powers), more);
        if !bottom.constant.is_one() || !bottom_powers.is_empty() {
            size = size.over(product(bottom.constant, &bottom_powers));
        }
        negated_if(size, negative)
    }

    /// A polynomial multiplied out, with the terms of each power or choice collected.
    fn expanded(polynomial: &Polynomial) -> Self {
        Self::expanded_times(polynomial, &Scalar::ZERO)
    }

    /// The same, with each term multiplied by e to a power.
    fn expanded_times(polynomial: &Polynomial, power: &Scalar) -> Self {
        let mut groups = BTreeMap::<Monomial, Vec<(Monomial, IBig)>>::new();
        for (monomial, number) in polynomial.terms() {
            let (plain, other) = monomial.into_iter().partition(|(x, _)| x.is_parameter());
            groups.entry(other).or_default().push((plain, number));
        }
        let mut terms = Vec::new();
        let groups = groups.into_iter().map(|(other, group)| (parted(other, power), group));
        let falling = |power: &Scalar| {
            power.fraction().0.terms().into_iter().map(|term| term.1).sum::<IBig>()
        };
        let order =
            |power: &Scalar| Reverse(BigRatio::new(falling(power), power.fraction().1.content()));
        for ((other, power), mut group) in groups.sorted_by_cached_key(|group| order(&group.0.1)) {
            group.sort_by_key(|(monomial, _)| {
                let order: Vec<_> =
                    monomial.iter().map(|(x, k)| (x.clone(), Reverse(*k))).collect();
                (monomial.iter().map(|(_, k)| k).sum::<usize>(), order)
            });
            if other.is_empty() && power.is_zero() {
                terms.extend(group.iter().map(|(monomial, number)| term(number, monomial)));
            } else {
                let coefficient = Self::factored(&Polynomial::from_terms(&group).into());
                let factors = other.iter().map(|(x, k)| power_of(x, *k));
                terms.push(times(coefficient, factors.chain(exponential(&power))));
            }
        }
        if let Some(first) = terms.iter().position(|term| !term.is_signed()) {
            // `a + b − 1`, but `a − b + c`.
            let constant = first > 0 && matches!(terms[0], Self::Number(_));
            terms[..=first].rotate_right(1);
            if constant {
                terms[1..].rotate_left(1);
            }
        }
        Self::sum(terms)
    }

    /// `value` against 0, as two sides with no minus signs: `p = 1/2`, `a + b > 0`, `u < v`.
    pub fn condition(value: &Scalar, signs: Signs) -> Self {
        let (above, below) = value.fraction();
        if !below.is_constant() || above.is_constant() {
            return Self::factored(value).related(signs.into(), 0.into());
        }
        let above = above.primitive();
        let terms = above.terms();
        if let [(monomial, multiple)] = &terms.iter().filter(|t| !t.0.is_empty()).collect_vec()[..]
        {
            let constant = terms.iter().find(|t| t.0.is_empty()).map_or(IBig::ZERO, |t| -&t.1);
            let bound = Self::factored(&Scalar::ratio(constant, multiple.clone()));
            let signs = if *multiple < IBig::ZERO { signs.mirrored() } else { signs };
            return term(&IBig::ONE, monomial).related(signs.into(), bound);
        }
        let positive = terms.into_iter().filter(|term| term.1 > IBig::ZERO).collect_vec();
        let left = Polynomial::from_terms(&positive);
        let right = &left - &above;
        let rank = |side: &Polynomial| (side.is_constant(), side.first_variable().cloned());
        if rank(&left) <= rank(&right) {
            Self::expanded(&left).related(signs.into(), Self::expanded(&right))
        } else {
            Self::expanded(&right).related(signs.mirrored().into(), Self::expanded(&left))
        }
    }
}

fn has_exponential(polynomial: &Polynomial) -> bool {
    polynomial.variables().iter().any(|x| x.exponent().is_some())
}

/// A monomial without its exponentials, and their power of e added to another.
fn parted(mut monomial: Monomial, power: &Scalar) -> (Monomial, Scalar) {
    let own = monomial.iter().filter_map(|(x, k)| Some(&x.exponent()? * &(*k as i64).into()));
    let power = power + &own.sum();
    monomial.retain(|(x, _)| x.exponent().is_none());
    (monomial, power)
}

/// Takes out the factors that are exponentials, and gives their power of e. Sums of exponentials
/// are multiplied out again and put last, as nobody factorises 1 − e⁻⁶.
fn take_exponentials(powers: &mut Vec<(Polynomial, usize)>) -> Scalar {
    let (mut bare, mut sums) = (Vec::new(), BTreeMap::new());
    for (factor, k) in powers.extract_if(.., |power| has_exponential(&power.0)) {
        match factor.as_variable() {
            Some(x) => bare.push((x.clone(), k)),
            None => {
                let sum = sums.entry(Reverse(k)).or_insert(Polynomial::ONE);
                *sum = &*sum * &factor;
            }
        }
    }
    powers.extend(sums.into_iter().map(|(k, sum)| (sum, k.0)));
    parted(bare, &Scalar::ZERO).1
}

fn exponential(power: &Scalar) -> Option<Term> {
    (!power.is_zero()).then(|| Term::factored(power).exp())
}

/// The multiple of N in a factor such as `N − k − 1`, which is then written to be positive.
fn slope_in_size(factor: &Polynomial) -> Option<IBig> {
    let parts = Scalar::from(factor.clone()).integer_combination()?;
    let is_size = |of: &Variable| of.name() == Some("N");
    Some(parts.into_iter().find(|(of, _)| of.as_ref().is_some_and(is_size))?.1)
}

fn negated_if(term: Term, negative: bool) -> Term {
    match term {
        _ if !negative => term,
        Term::Number(number) => Term::Number(-&number),
        _ => term.negative(),
    }
}

/// One flat product, with its sign in front and no factor 1.
fn times(first: Term, more: impl Iterator<Item = Term>) -> Term {
    let factors = match first {
        Term::Negative(size) => return negated_if(times(*size, more), true),
        Term::Number(_) if first.is_signed() => {
            return negated_if(times(negated_if(first, true), more), true);
        }
        _ if first.radicand().is_some() => vec![first],
        Term::Product(factors) | Term::Juxtaposed(factors) => factors,
        Term::Number(number) if number.is_one() => Vec::new(),
        other => vec![other],
    };
    match Term::product(with_powers_joined(factors.into_iter().chain(more).collect())) {
        Term::Product(all) if all.iter().enumerate().all(reads_side_by_side) => {
            Term::Juxtaposed(all)
        }
        product => product,
    }
}

/// `r^(N + 1)` reads better than `rr^N`.
fn with_powers_joined(mut factors: Vec<Term>) -> Vec<Term> {
    let parts = |factor: &Term| match factor {
        Term::Symbol(_) => Some((factor.clone(), Term::from(1))),
        Term::Power(base, exponent) if matches!(**base, Term::Symbol(_)) => {
            Some(((**base).clone(), (**exponent).clone()))
        }
        _ => None,
    };
    // A parameter comes before its symbolic powers.
    for place in (0..factors.len()).rev() {
        let Some((base, whole @ Term::Number(_))) = parts(&factors[place]) else { continue };
        let same = |later: usize| Some((later, parts(&factors[later]).filter(|x| x.0 == base)?.1));
        if let Some((later, exponent)) = (place + 1..factors.len()).find_map(same) {
            factors[later] = base.power(exponent.plus(whole));
            factors.remove(place);
        }
    }
    factors
}

/// `2p(1 − p)` needs no dots, but `2·rate·w` and `3·2ⁿ` do.
fn reads_side_by_side((place, factor): (usize, &Term)) -> bool {
    match factor {
        Term::Symbol(name) => name.chars().count() == 1,
        Term::Number(_) => place == 0,
        Term::Juxtaposed(parts) if parts.last() == Some(&Term::word("!")) => false,
        Term::Negative(x) | Term::Group(x) | Term::Power(x, _) => reads_side_by_side((place, x)),
        _ => !matches!(factor, Term::Call(..) | Term::Cases(_)),
    }
}

fn product(constant: IBig, powers: &[(Polynomial, usize)]) -> Term {
    let factor = |(factor, k): &(Polynomial, usize)| match factor.as_variable() {
        Some(variable) => power_of(variable, *k),
        None => Term::expanded(factor).raised(*k),
    };
    times(Term::Number(constant.into()), powers.iter().map(factor))
}

fn term(number: &IBig, monomial: &Monomial) -> Term {
    let (monomial, power) = parted(monomial.clone(), &Scalar::ZERO);
    let factors = monomial.iter().map(|(x, k)| power_of(x, *k));
    times(Term::Number(number.clone().into()), factors.chain(exponential(&power)))
}

fn power_of(variable: &Variable, k: usize) -> Term {
    let choice = match variable.definition() {
        Definition::Parameter(name) => return Term::symbol(&**name).raised(k),
        Definition::Power { base, exponent } => {
            return Term::factored(base).power(term(&k.into(), &vec![(exponent.clone(), 1)]));
        }
        Definition::Exponential { .. } => return term(&IBig::ONE, &vec![(variable.clone(), k)]),
        Definition::Root(square) => return Term::Number(square.clone().into()).sqrt().raised(k),
        Definition::Factorial(of) => {
            let whole = Term::Juxtaposed(vec![Term::factored(of).atom(), Term::word("!")]);
            return (if k > 1 { whole.group() } else { whole }).raised(k);
        }
        Definition::Choice(choice) => choice,
    };
    let [then, otherwise] = [&choice.then, &choice.otherwise].map(Term::factored);
    let first = |then| vec![(then, Term::condition(&choice.test, choice.signs))];
    let chosen = match (choice.kind, otherwise) {
        (ChoiceKind::Min, other) => Term::word("min").call([then, other]),
        (ChoiceKind::Max, other) => Term::word("max").call([then, other]),
        (ChoiceKind::If, Term::Cases(rest)) => Term::Cases([first(then), rest].concat()),
        (ChoiceKind::If, last) => {
            Term::Cases([first(then), vec![(last, Term::word("otherwise"))]].concat())
        }
    };
    chosen.raised(k)
}
