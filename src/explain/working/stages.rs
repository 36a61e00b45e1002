//! The stages of a calculation: symbols, numbers, products and result.

use super::long_sums::MOST_TERMS;
use crate::explain::prelude::*;

/// Numbers of more bits than this, some 30 digits, are left out of the working.
const UNREADABLE_BITS: u64 = 100;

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

/// `coefficient · term` with its sign in front, so that a sum subtracts it.
pub fn signed_multiple(coefficient: &Scalar, term: Term) -> Term {
    match Term::factored(coefficient).is_signed() {
        true => scaled(&-coefficient, term).negative(),
        false => scaled(coefficient, term),
    }
}

/// Closes the derivation of a number: its name, a formula for it, and the checked value.
pub fn conclude(page: &mut Page, node: Node, formula: Term) -> Outcome {
    evaluate(page, page.names.of(node).known(page.log.number(node)?), formula)
}
