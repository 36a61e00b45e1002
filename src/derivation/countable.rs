//! Countable kernels and distributions as formulas by cases.

use super::{Relation, Term};
use crate::chain::countable::{Countable, Destination, Masses, Moves, Piecewise, Tail};
use crate::chain::ranges::Range;
use crate::number::Scalar;

/// How many listed states are written out.
const LISTED: usize = 6;

impl Term {
    /// The mass or row of the state k, case by case. Weights are marked as such.
    pub fn from_countable(countable: &Countable) -> Self {
        match countable {
            Countable::Rows(rows) => {
                let tails =
                    rows.each_tail().map(|(tail, moves)| (row(&tail, moves), within(&tail)));
                let any = rows.tail(1).0;
                Self::Cases(listed(rows, |moves| row(&any, moves)).chain(tails).collect())
            }
            Countable::Masses(masses) | Countable::Distribution { masses, normalized: true } => {
                by_cases(masses)
            }
            Countable::Distribution { masses, .. } => {
                Self::Spaced(vec![Self::word("a constant times"), by_cases(masses)])
            }
            Countable::States { line, ranges } if ranges[..] == [Range::whole(line)] => {
                Self::word("states")
            }
            Countable::States { line, ranges } => {
                let k = Self::from(Scalar::from(line.variable.clone()));
                let conditions = ranges.iter().map(|&range| in_range(k.clone(), range));
                let any = itertools::intersperse(conditions, Self::word("or")).collect();
                Self::Set(vec![Self::Related(
                    k.into(),
                    vec![(Relation::SuchThat, Self::Spaced(any))],
                )])
            }
            Countable::Unsummed { above, below, .. } => Self::word(match (above, below) {
                (Some(above), Some(below)) => {
                    format!("a number strictly between {above} and {below}")
                }
                (Some(above), None) => format!("a finite number above {above}"),
                _ => "a finite number".into(),
            }),
        }
    }
}

/// The state this many steps further out than k, as in `k + 1`.
pub fn beside(tail: &Tail, steps: i64) -> Term {
    let k = Term::from(Scalar::from(tail.variable.clone()));
    match tail.sign * steps {
        0 => k,
        offset @ 1.. => k.plus(offset.into()),
        offset => k.minus((-offset).into()),
    }
}

/// Where a move from k leads.
pub fn destination(tail: &Tail, to: Destination) -> Term {
    match to {
        Destination::Step(step) => beside(tail, tail.sign * step),
        Destination::Fixed(state) => state.into(),
    }
}

/// `k ≥ 2` or `k ≤ −1`
pub fn within(tail: &Tail) -> Term {
    let relation = if tail.sign > 0 { Relation::GreaterOrEqual } else { Relation::LessOrEqual };
    beside(tail, 0).related(relation, tail.from.into())
}

/// `k = 0`, `1 ≤ k ≤ 4`, `k ≥ 5` or `k ∈ ℤ`
pub fn in_range(k: Term, range: Range) -> Term {
    match (range.low, range.high) {
        (Some(low), Some(high)) if low == high => k.equals(low.into()),
        (Some(low), high) => k.between(low.into(), high.map_or(Term::Infinity, Term::from)),
        (None, Some(high)) => k.related(Relation::LessOrEqual, high.into()),
        (None, None) => k.related(Relation::In, Term::word("ℤ")),
    }
}

fn listed<T>(of: &Piecewise<T>, term: impl Fn(&T) -> Term) -> impl Iterator<Item = (Term, Term)> {
    let k = beside(&of.tail(1).0, 0);
    let cases = of
        .states()
        .zip(&of.listed)
        .take(LISTED)
        .map(move |(state, item)| (term(item), k.clone().equals(state.into())));
    cases.chain((of.listed.len() > LISTED).then_some((Term::Ellipsis, Term::Ellipsis)))
}

fn row(tail: &Tail, moves: &Moves) -> Term {
    let entry = |(&to, chance): (&Destination, &Scalar)| {
        Term::Spaced(vec![chance.into(), Term::word("to"), destination(tail, to)])
    };
    Term::Set(moves.iter().map(entry).collect())
}

/// Each tail starts as early as its ratio holds, so that a geometric law is one formula.
pub fn shortest(masses: &Masses) -> Masses {
    let (mut masses, budget) = (masses.clone(), Default::default());
    for &sign in masses.line.signs() {
        let continues = |masses: &Masses| {
            let (tail, ratio) = masses.tail(sign);
            let grown =
                masses.get(tail.state(-2)).zip(tail.at(ratio, tail.state(-1), &budget).ok());
            grown.is_some_and(|(before, ratio)| before * &ratio == *masses.edge(sign))
        };
        while continues(&masses) {
            masses.listed.remove(if sign > 0 { masses.listed.len() - 1 } else { 0 });
            masses.first += i64::from(sign < 0);
        }
    }
    masses
}

fn by_cases(masses: &Masses) -> Term {
    let masses = shortest(masses);
    let formula = |(tail, ratio): (Tail, &Scalar)| {
        (closed_form(&tail, masses.edge(tail.sign), ratio), within(&tail))
    };
    let tails: Vec<_> = masses.each_tail().map(formula).collect();
    match (&masses.listed[..], &tails[..]) {
        ([_], [(only, _)]) if !masses.tails[0].is_zero() => only.clone(),
        _ => Term::Cases(listed(&masses, |mass| mass.into()).chain(tails).collect()),
    }
}

/// The weight of k: the last listed one times each ratio up to k, as a power if those are equal.
fn closed_form(tail: &Tail, edge: &Scalar, ratio: &Scalar) -> Term {
    if edge.is_zero() || ratio.is_zero() {
        return 0.into();
    }
    let growth = if tail.varies(ratio) {
        let index = unused_index(&[edge, ratio]);
        let body = ratio.substitute(&[(tail.variable.clone(), index.clone())], &Default::default());
        let (near, far) = (Term::from(tail.from), beside(tail, 0));
        let (low, high) = if tail.sign > 0 { (near, far) } else { (far, near) };
        let under =
            low.related(Relation::LessOrEqual, index.into()).related(Relation::LessOrEqual, high);
        let body = body.map_or(Term::Ellipsis, Term::from);
        Term::BigOperator { product: true, under: Box::new(under), body: Box::new(body) }
    } else {
        Term::from(ratio).power((&tail.outwards() - &(tail.sign * tail.state(-1)).into()).into())
    };
    if edge.is_one() { growth } else { Term::from(edge).times(growth) }
}

/// An index for a product, which captures no variable of these formulas.
pub(super) fn unused_index(formulas: &[&Scalar]) -> Scalar {
    let used: Vec<_> = formulas.iter().flat_map(|formula| formula.parameters()).collect();
    let mut name = String::from("j");
    while used.iter().any(|variable| variable.name() == Some(&name)) {
        name.push('′');
    }
    Scalar::parameter(&name)
}
