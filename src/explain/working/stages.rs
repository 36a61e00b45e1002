//! The stages of a calculation: symbols, numbers, products, result, and a decimal for the eye.

use crate::explain::prelude::*;
use crate::number::IBig;

/// Numbers of more bits than this, some 30 digits, are left out of the working.
const UNREADABLE_BITS: u64 = 100;
/// A fraction with a part this large gets a decimal beside it.
const LONG: i64 = 1000;
/// The most terms of a sum that are all written, on more than a dozen states.
const MOST_TERMS: usize = 8;

/// `lead = formula = its numbers = their products = its value = tail`.
pub fn worked_out(
    detail: Detail,
    lead: Option<Term>,
    formula: Term,
    tail: Option<Term>,
) -> Outcome<Equation> {
    let numbers = with_numbers(&formula);
    let value = formula.value().or_fault()?;
    let (inner, outer) = (rebuilt(&numbers, simplified_sum), simplified(&numbers));
    // Nobody works out the two parts of a quotient of fractions before dividing.
    let is_fractional = |part: &Term| {
        part.value().is_some_and(|x| x.to_ratio().is_some() && x.to_integer().is_none())
    };
    let is_stacked = matches!(&outer, Term::Fraction(top, _) if is_fractional(top));
    let between = [inner, outer].into_iter().filter(|_| !is_stacked);
    let stages = [formula, numbers].into_iter().chain(between).chain([value.into()]);
    readable_chain(detail, lead.into_iter().chain(stages).chain(tail))
}

/// [`worked_out`] for an answer, with a decimal if it is long.
pub fn answer(detail: Detail, lead: Option<Term>, formula: Term) -> Outcome<Equation> {
    marked(worked_out(detail, lead, formula, None)?)
}

/// Writes `name = formula = … = its value`.
pub fn evaluate(page: &mut Page, name: Term, formula: Term) -> Outcome {
    page.equation("", answer(page.detail, Some(name), formula)?);
    Ok(())
}

/// Writes [`worked_out`] under a label.
pub fn write_working(
    page: &mut Page,
    label: impl Into<Sentence>,
    lead: Option<Term>,
    formula: Term,
    tail: Option<Term>,
) -> Outcome {
    page.equation(label, worked_out(page.detail, lead, formula, tail)?);
    Ok(())
}

/// Writes [`readable_chain`].
pub fn write_chain(page: &mut Page, sides: impl IntoIterator<Item = Term>) -> Outcome {
    page.equation("", readable_chain(page.detail, sides)?);
    Ok(())
}

/// `a = b = c`, without sides that are too long to read. A decimal then stands in for them.
pub fn readable_chain(detail: Detail, sides: impl IntoIterator<Item = Term>) -> Outcome<Equation> {
    let sides: Vec<_> = sides.into_iter().collect();
    let lost_value =
        sides.iter().any(|side| side.constant().is_some() && !is_readable(detail, side));
    let kept =
        sides.into_iter().enumerate().filter(|(n, side)| *n == 0 || is_readable(detail, side));
    let equation = Equation::equal(kept.map(|(_, side)| side))?;
    if lost_value { marked(equation) } else { Ok(equation) }
}

pub fn is_readable(detail: Detail, term: &Term) -> bool {
    detail.is_full() || longest(term) <= UNREADABLE_BITS
}

/// An entry of a kernel times a term: as a number, or by its name if that is too long.
pub fn weighted(
    detail: Detail,
    kernel: &NamedMatrix,
    (from, to): (State, State),
    term: Term,
) -> Term {
    match kernel.get(from, to) {
        entry if entry.is_one() => term,
        entry if is_readable(detail, &entry.into()) => kernel.figure(entry).times(term),
        _ => kernel.at(from, to).times(term),
    }
}

/// A sum whose later terms, if there are many, are an ellipsis that carries their value.
pub fn sum_of<T>(page: &Page, items: &[T], term: impl Fn(&T) -> Term) -> Outcome<Term> {
    sum_by(page, items, &term, |rest| rest.iter().map(|item| term(item).value()).sum())
}

/// [`sum_of`], with a quicker way to add up the terms that are not written.
pub fn sum_by<T>(
    page: &Page,
    items: &[T],
    term: impl Fn(&T) -> Term,
    total: impl FnOnce(&[T]) -> Option<Scalar>,
) -> Outcome<Term> {
    let most = if page.log.space().len() <= DOZEN { DOZEN } else { MOST_TERMS };
    if items.len() <= page.detail.at_most(most) {
        return Ok(Term::sum(items.iter().map(term)));
    }
    let rest = Term::Ellipsis.known(total(&items[FEW..]).or_fault()?);
    Ok(Term::sum(items[..FEW].iter().map(term).chain([rest])))
}

/// The sum of a term for each state that `from` can move to.
pub fn sum_along(
    page: &Page,
    kernel: &NamedMatrix,
    from: State,
    term: impl Fn(State) -> Term,
) -> Outcome<Term> {
    sum_of(page, &kernel.targets(from), |&to| term(to))
}

/// [`sum_of`] for a total that the core found: what is not written is the remainder.
pub fn sum_to<T>(
    page: &Page,
    items: &[T],
    term: impl Fn(&T) -> Term,
    total: &Scalar,
) -> Outcome<Term> {
    let written = || items[..FEW].iter().map(|item| term(item).value()).sum::<Option<Scalar>>();
    sum_by(page, items, &term, |_| Some(total - &written()?))
}

/// The equation with a decimal at its end, if its value is a long fraction.
pub fn marked(equation: Equation) -> Outcome<Equation> {
    let is_decimal = |(_, side): &(Relation, Term)| matches!(side.shown(), Term::Decimal(_));
    let last = equation.rest().last().map_or(equation.first(), |(_, side)| side);
    match last.value().as_ref().and_then(decimal_beside) {
        Some((relation, decimal)) if !equation.rest().iter().any(is_decimal) => {
            Ok(equation.then(relation, decimal)?)
        }
        _ => Ok(equation),
    }
}

/// `≈ 0.4063` or `= 0.9081`, for a number that is hard to size up at a glance.
pub fn decimal_beside(value: &Scalar) -> Option<(Relation, Term)> {
    if value.as_words().is_some_and(|(n, d)| d == 1 || (n.abs() < LONG && d < LONG)) {
        return None;
    }
    as_decimal(value)
}

/// A number's exact or rounded decimal, after the sign that says which.
pub fn as_decimal(value: &Scalar) -> Option<(Relation, Term)> {
    match exact_decimal(value) {
        Some(decimal) => Some((Relation::Equal, decimal)),
        None => Some((Relation::Approximately, Term::decimal(value)?)),
    }
}

/// The number as a decimal of at most six places, if it is one.
pub fn exact_decimal(value: &Scalar) -> Option<Term> {
    decimal_within(value, 6)
}

pub fn decimal_within(value: &Scalar, most_places: u32) -> Option<Term> {
    let (_, denominator) = value.as_words()?;
    let places = (0..=most_places).find(|&places| 10i64.pow(places) % denominator == 0)?;
    Some(Term::Decimal(value.to_decimal(places as usize)?).known(value.clone()))
}

/// A positive decimal of at most 18 figures, as it would be typed: `0.25`, or `2.5e-9`.
pub fn typed_decimal(value: &Scalar) -> Option<Term> {
    let (numerator, denominator) = value.to_ratio().filter(|_| value.bits() <= 2500)?.into_raw();
    let twos = denominator.trailing_zeros()?;
    let powers = std::iter::successors(Some(IBig::ONE << twos), |power| Some(power * 5));
    let fives =
        powers.take_while(|power| *power <= denominator).position(|power| power == denominator)?;
    let places = twos.max(fives);
    let figures = u64::try_from(numerator * IBig::from(10).pow(places) / denominator).ok();
    let figures = figures.filter(|&figures| figures < 10u64.pow(18))?.to_string();
    let written = match (places + 1).saturating_sub(figures.len()) {
        0..=3 => value.to_decimal(places)?,
        exponent if figures.len() == 1 => format!("{figures}e-{exponent}"),
        exponent => format!("{}.{}e-{exponent}", &figures[..1], &figures[1..]),
    };
    Some(Term::Decimal(written).known(value.clone()))
}

/// Whether these numbers were surely saved as floats: all are decimals, and some have many figures.
pub fn look_like_floats<'n>(mut numbers: impl Iterator<Item = &'n Scalar> + Clone) -> bool {
    let is_long = |n: &Scalar| n.to_ratio().is_some_and(|n| n.denom() % 10_000_000u32 == 0);
    numbers.clone().any(is_long) && numbers.all(|number| typed_decimal(number).is_some())
}

/// Whether these numbers were surely typed as decimals, and so read best as decimals.
pub fn look_decimal<'n>(mut numbers: impl Iterator<Item = &'n Scalar> + Clone) -> bool {
    let is_hundredths = |n: &Scalar| n.as_words().is_some_and(|(_, d)| d % 100 == 0);
    numbers.clone().any(is_hundredths) && numbers.all(|number| exact_decimal(number).is_some())
}

/// The same arithmetic with a number in place of each name.
pub fn with_numbers(term: &Term) -> Term {
    match term {
        Term::Known(shown, _) if **shown == Term::Ellipsis => term.clone(),
        Term::Known(_, value) => value.into(),
        _ => rebuilt(term, with_numbers),
    }
}

/// Arithmetic on numbers, with each operand of its last operation worked out.
fn simplified(term: &Term) -> Term {
    fn evaluated(operand: &Term) -> Term {
        match operand {
            // This is a formula or an ellipsis, and writing out its value again would be slow.
            Term::Known(..) => operand.clone(),
            Term::Negative(inner) => evaluated(inner).negative(),
            _ => operand.value().map_or_else(|| operand.clone(), Term::from),
        }
    }
    rebuilt(term, evaluated)
}

/// A bracketed sum with each of its terms worked out; anything else as it is.
fn simplified_sum(term: &Term) -> Term {
    match term {
        Term::Sum(_) => simplified(term),
        Term::Group(inner) if matches!(**inner, Term::Sum(_)) => simplified(inner),
        _ => term.clone(),
    }
}

/// Applies `change` to each operand. The constructors put back the brackets that are still needed.
fn rebuilt(term: &Term, change: fn(&Term) -> Term) -> Term {
    match term {
        Term::Sum(terms) => Term::sum(terms.iter().map(change)),
        Term::Product(factors) => {
            let bracketed = |factor: Term| if factor.is_signed() { factor.group() } else { factor };
            Term::product(factors.iter().map(change).map(bracketed))
        }
        Term::Negative(inner) => change(inner).negative(),
        Term::Group(inner) => change(inner),
        Term::Abs(inner) => change(inner).abs(),
        Term::Fraction(top, bottom) => change(top).over(change(bottom)),
        Term::Power(base, exponent) if base.is_word("e") => change(exponent).exp(),
        _ if let Some(square) = term.radicand() => change(square).sqrt(),
        Term::Power(base, exponent) => change(base).power(change(exponent)),
        Term::Call(function, arguments) => function.clone().call(arguments.iter().map(change)),
        _ => term.clone(),
    }
}

/// The bits of the longest number that is printed. A closed form counts by its terms.
pub fn longest(term: &Term) -> u64 {
    match term {
        Term::Known(shown, value) if value.is_irrational() => {
            let terms =
                shown.to_string().matches(" + ").count() + shown.to_string().matches(" − ").count();
            longest(shown).max(terms as u64 * UNREADABLE_BITS / MOST_TERMS as u64)
        }
        Term::Number(number) => number.bits(),
        Term::Sum(parts) | Term::Product(parts) | Term::Call(_, parts) | Term::Tuple(parts) => {
            parts.iter().map(longest).max().unwrap_or(0)
        }
        Term::Matrix { rows, .. } => rows.iter().flatten().map(longest).max().unwrap_or(0),
        Term::Negative(inner) | Term::Group(inner) | Term::Abs(inner) => longest(inner),
        Term::Fraction(first, second) | Term::Power(first, second) => {
            longest(first).max(longest(second))
        }
        _ => 0,
    }
}

/// `coefficient · term`, without a coefficient of 1.
pub fn scaled(coefficient: &Scalar, term: Term) -> Term {
    if coefficient.is_one() { term } else { Term::from(coefficient).times(term) }
}

/// Closes the derivation of a number: its name, a formula for it, and the checked value.
pub fn conclude(page: &mut Page, node: Node, formula: Term) -> Outcome {
    evaluate(page, page.names.of(node).known(page.log.number(node)?), formula)
}

/// The product of the entries along a walk, after a first factor. A long one loses its end.
pub fn product_along(
    detail: Detail,
    kernel: &NamedMatrix,
    first: Option<Term>,
    walk: &[State],
) -> Outcome<Term> {
    if walk.len() <= detail.at_most(DOZEN) {
        return Ok(Term::product(first.into_iter().chain(kernel.along(walk))));
    }
    let rest = walk[FEW..].windows(2).map(|step| kernel.get(step[0], step[1]));
    if rest.clone().filter(|entry| !entry.is_one()).map(Scalar::bits).sum::<u64>() > 20_000 {
        return Err(Gap::TooLong);
    }
    let factors = kernel.along(&walk[..=FEW]).chain([Term::Ellipsis.known(rest.product())]);
    Ok(Term::product(first.into_iter().chain(factors)))
}
