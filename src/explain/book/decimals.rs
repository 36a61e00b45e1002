//! Where the data were typed as decimals, numbers stay decimals wherever they are exact.

use crate::explain::prelude::*;

/// The most places of a decimal that stands in for a fraction.
const MOST_PLACES: u32 = 12;

/// A fraction with a part of more bits than this, some 12 digits, gives way to its decimal.
const LONGEST_BITS: u64 = 40;

/// Whether the fractions of a result are short enough to be printed.
pub fn is_legible(names: &Names, term: &Term) -> bool {
    is_readable(names.detail, term) && !(names.in_decimals && is_long(names.detail, term))
}

fn is_long(detail: Detail, term: &Term) -> bool {
    !detail.is_full() && longest(term) > LONGEST_BITS
}

/// The number as a decimal, if it is no integer and that is exact.
pub fn exactly(number: &Scalar) -> Option<Term> {
    number.as_i64().map_or_else(|| decimal_within(number, MOST_PLACES), |_| None)
}

pub fn kept(term: Term, detail: Detail) -> Term {
    let is_stubborn = |term: &Term| match term {
        Term::Negative(size) => is_fraction(size),
        _ => is_fraction(term),
    };
    match term {
        Term::Number(ref number) => exactly(number).unwrap_or(term),
        // One list does not mix fractions and decimals.
        Term::Tuple(ref items) | Term::Sum(ref items) if items.iter().any(is_stubborn) => term,
        Term::Matrix { ref rows, .. } if rows.iter().flatten().any(is_stubborn) => term,
        Term::Power(base, exponent) => {
            Term::Power(kept(base.ungrouped(), detail).atom().into(), exponent)
        }
        Term::Subscript(..) => term,
        Term::Related(..) => without_repeats(term.map_parts(|side| kept(side, detail)), detail),
        _ => term.map_parts(|part| kept(part, detail)),
    }
}

/// Whether this is a fraction that no decimal can stand in for.
fn is_fraction(term: &Term) -> bool {
    matches!(term, Term::Number(n) if n.to_integer().is_none() && exactly(n).is_none())
}

/// Leaves out a decimal after its like, and a fraction too long to read before its decimal.
fn without_repeats(chain: Term, detail: Detail) -> Term {
    let Term::Related(first, rest) = chain else { return chain };
    let mut sides = vec![(Relation::Equal, *first)];
    for (sign, side) in rest {
        let (joined, before) = sides.last().expect("there is a first side");
        let is_decimal = matches!(before.shown(), Term::Decimal(_));
        let is_rounding = sign == Relation::Approximately && matches!(side, Term::Decimal(_));
        if is_decimal
            && (is_rounding || (sign == Relation::Equal && before.shown() == side.shown()))
            && (sides.len() > 1
                || matches!((before, &side), (Term::Known(..), Term::Known(..)))
                || is_rounding)
        {
            continue;
        }
        if is_rounding
            && *joined == Relation::Equal
            && matches!(before, Term::Number(_))
            && is_long(detail, before)
        {
            sides.pop();
        }
        sides.push((sign, side));
    }
    match sides.remove(0) {
        (Relation::Approximately, decimal) => Term::Spaced(vec![Term::word("≈"), decimal]),
        (_, only) if sides.is_empty() => only,
        (_, first) => Term::Related(first.into(), sides),
    }
}
