//! Kernels and vectors of every size, as formulas by cases.

use super::countable::unused_index;
use super::{Relation, Term};
use crate::chain::sizes::{AllSizes, BySize, Entry, Kind, Large, Layout, Row, Segment, Site};
use crate::chain::sizes::{Unknown, Values};
use crate::limits::Budget;
use crate::number::{Scalar, Signs};
use crate::proof::parameters::tidied;

/// How many sizes, and how many states at each end, are written out.
const LISTED: usize = 6;

/// `k + 1`, `3` or `N − 1`
pub fn site(segment: &Segment, site: Site) -> Term {
    let offset = site.state(0, 0);
    let origin = Term::factored(&segment.formula(site.moved(-offset)));
    match (site, offset) {
        (Site::Fixed(state), _) => state.into(),
        (_, 0) => origin,
        (_, 1..) => origin.plus(offset.into()),
        _ => origin.minus((-offset).into()),
    }
}

/// `1 ≤ k ≤ N − 1`
pub fn middle(layout: &Layout) -> Term {
    let ([first, last], at_most) = (layout.edges(), Relation::LessOrEqual);
    let [first, k, last] = [first, Site::MIDDLE, last].map(|own| site(&layout.segment, own));
    first.related(at_most, k).related(at_most, last)
}

/// `0 ≤ k ≤ N`
pub fn all_states(segment: &Segment) -> Term {
    middle(&Layout { from: segment.first, ..segment.whole() })
}

/// What is stored for each state.
trait Item: Clone + PartialEq {
    /// As it stands at a site, and at one size if that is given.
    fn at(&self, segment: &Segment, site: Site, size: Option<i64>) -> Option<Self>;

    fn term(&self, segment: &Segment) -> Term;
}

fn put_in(formula: &Scalar, segment: &Segment, site: Site, size: Option<i64>) -> Option<Scalar> {
    let state = (segment.state.clone(), segment.formula(site));
    let values: Vec<_> =
        [state].into_iter().chain(size.map(|n| (segment.size.clone(), n.into()))).collect();
    let budget = Budget::default();
    tidied(&formula.substitute(&values, &budget).ok()?, &budget).ok()
}

impl Item for Entry {
    fn at(&self, segment: &Segment, site: Site, size: Option<i64>) -> Option<Self> {
        self.as_ref().map_or(Some(None), |formula| put_in(formula, segment, site, size).map(Some))
    }

    fn term(&self, _: &Segment) -> Term {
        self.as_ref().map_or(Term::Infinity, Term::from)
    }
}

impl Item for Row {
    fn at(&self, segment: &Segment, site: Site, size: Option<i64>) -> Option<Self> {
        let mut row = Self::new();
        for (to, chance) in self {
            let to = size.map_or(to.leaving(site), |n| Site::Fixed(to.leaving(site).state(n, 0)));
            let entry = row.entry(to).or_insert(Scalar::ZERO);
            *entry = &*entry + &put_in(chance, segment, site, size)?;
        }
        row.retain(|_, chance| !chance.is_zero());
        Some(row)
    }

    fn term(&self, segment: &Segment) -> Term {
        let entry = |(&to, chance): (&Site, &Scalar)| {
            Term::Spaced(vec![chance.into(), Term::word("to"), site(segment, to)])
        };
        Term::Set(self.iter().map(entry).collect())
    }
}

/// The row of a site, once the size is large.
pub fn row_at(rows: &Large<Row>, site: Site) -> Option<Row> {
    rows.items[rows.layout.place(site)].at(&rows.layout.segment, site, None)
}

/// The same, with each state next to the middle taken into it if its formula holds there too.
fn widened<T: Item>(large: &Large<T>) -> Large<T> {
    let mut large = large.clone();
    for (end, outwards) in [(0, -1), (1, 1)] {
        loop {
            let (layout, next) = (&large.layout, large.layout.edges()[end].moved(outwards));
            let at = |item: &T| item.at(&layout.segment, next, None);
            let own = layout.segment.contains(next).then(|| at(&large.items[layout.place(next)]));
            if own.flatten().is_none_or(|own| at(large.middle()) != Some(own)) {
                break;
            }
            large.items.remove(large.layout.place(next));
            *if end == 0 { &mut large.layout.from } else { &mut large.layout.to } += outwards;
        }
    }
    large
}

/// The sizes that the general formulas miss come first. `alike` compares the items of one size.
fn by_cases<T: Item>(
    of: &BySize<T>,
    alike: impl Fn(&[T], &[T]) -> bool,
    general: Option<Term>,
) -> Term {
    let (segment, large) = (&of.segment, of.large.as_ref().map(widened));
    let instance = |size: i64| {
        let Large { layout, items } =
            large.as_ref().filter(|x| size + x.layout.to + 1 >= x.layout.from)?;
        let item = |state: i64| {
            let own =
                if state < layout.from { Site::Fixed(state) } else { Site::End(state - size) };
            items[layout.place(own)].at(segment, Site::Fixed(state), Some(size))
        };
        segment.states(size).map(item).collect::<Option<Vec<_>>>()
    };
    let is = |variable, value: Term| site(segment, variable).equals(value);
    let missed: Vec<_> =
        of.small.iter().filter(|(n, own)| !instance(**n).is_some_and(|x| alike(own, &x))).collect();
    let mut cases = Vec::new();
    for &(&size, items) in missed.iter().take(LISTED) {
        let item = |place: usize| items[place].term(segment);
        let all = || Term::Tuple(Term::clipped(items.len(), 2 * LISTED, item));
        cases.push((if items.len() == 1 { item(0) } else { all() }, is(Site::End(0), size.into())));
    }
    cases.extend((missed.len() > LISTED).then_some((Term::Ellipsis, Term::Ellipsis)));
    let size_is = |relation, size: i64| site(segment, Site::End(0)).related(relation, size.into());
    let other_sizes: Vec<_> = match missed.last() {
        Some(&(&last, _)) if of.small.keys().nth(missed.len() - 1) == Some(&last) => {
            vec![size_is(Relation::GreaterOrEqual, last + 1)]
        }
        _ => missed.iter().map(|own| size_is(Signs::NonZero.into(), *own.0)).collect(),
    };
    let at_other_sizes = |condition: Term| {
        let and = |all, next: &Term| Term::Spaced(vec![all, Term::word("and"), next.clone()]);
        other_sizes.iter().fold(condition, and)
    };
    match (&large, general) {
        (None, Some(general)) => return general,
        (Some(Large { items, .. }), _) if items.len() == 1 && cases.is_empty() => {
            return items[0].term(segment);
        }
        (Some(Large { layout, items }), _) => {
            let center = layout.place(Site::MIDDLE);
            for (place, (own, item)) in layout.sites().zip(items).enumerate() {
                let condition = if own.is_near() {
                    middle(layout)
                } else {
                    is(Site::MIDDLE, site(segment, own))
                };
                let depth = if place < center { place } else { items.len() - 1 - place };
                match depth {
                    _ if own.is_near() || depth < LISTED => {
                        cases.push((item.term(segment), at_other_sizes(condition)))
                    }
                    LISTED => cases.push((Term::Ellipsis, Term::Ellipsis)),
                    _ => {}
                }
            }
        }
        (None, None) => {}
    }
    Term::Cases(cases)
}

/// Π up(j)/down(j + 1) over the states j below k, given how those two are written.
pub fn product_formula(segment: &Segment, ratio: impl Fn(Term, Term) -> Term) -> Term {
    let j = Term::factored(&unused_index(
        &[Site::MIDDLE, Site::End(0)].map(|x| segment.formula(x)).each_ref(),
    ));
    let under = Term::from(segment.first).related(Relation::LessOrEqual, j.clone());
    let under = Box::new(under.related(Relation::Less, site(segment, Site::MIDDLE)));
    Term::BigOperator { product: true, under, body: Box::new(ratio(j.clone(), j.plus(1.into()))) }
}

fn in_proportion(one: &[Entry], other: &[Entry]) -> bool {
    let [one_sum, other_sum] = [one, other].map(|all| all.iter().flatten().sum::<Scalar>());
    let scaled = |entry: &Entry, by: &Scalar| entry.as_ref().map(|entry| entry * by);
    !other_sum.is_zero()
        && one.iter().zip(other).all(|(x, y)| scaled(x, &other_sum) == scaled(y, &one_sum))
}

impl Term {
    /// A vector or matrix that has no name: `uniform`, or its formula with the state below.
    pub fn unnamed_for_all_sizes(value: &AllSizes) -> Self {
        let (formula, segment) = (Self::from_all_sizes(value), value.segment());
        let count = segment.formula(Site::End(segment.offset - segment.first + 1));
        match formula.value().is_some() && formula.value() == count.reciprocal() {
            true => Self::word("uniform"),
            false => formula.group().subscript(site(segment, Site::MIDDLE)),
        }
    }

    /// The entry or row of the state k, case by case. Weights are marked as such.
    pub fn from_all_sizes(value: &AllSizes) -> Self {
        let Values { entries, kind, solve } = match value {
            AllSizes::Rows(rows) => return by_cases(rows, <[Row]>::eq, None),
            AllSizes::Vector(values) => values,
        };
        let multiple = |of| Self::Spaced(vec![Self::word("a constant times"), of]);
        let general =
            solve.as_ref().filter(|own| own.has_large_sizes).map(|own| match own.unknown {
                Unknown::Stationary => multiple(product_formula(&entries.segment, |j, next| {
                    Self::word("up").call([j]).over(Self::word("down").call([next]))
                })),
                _ => Self::word("the solution of the first-step equations"),
            });
        match kind {
            Kind::Weights => multiple(by_cases(entries, in_proportion, None)),
            _ => by_cases(entries, <[Entry]>::eq, general),
        }
    }
}
