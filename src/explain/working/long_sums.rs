//! Sums and products whose later terms are an ellipsis that carries their value.

use crate::explain::prelude::*;

/// The most terms of a sum that are all written, on more than a dozen states.
pub(super) const MOST_TERMS: usize = 8;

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
