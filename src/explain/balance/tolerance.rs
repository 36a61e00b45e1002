//! Invariance and detailed balance within a tolerance. Nothing here is remembered as exact.

use super::exact::{in_and_out, pairs, rates_in_letters};
use crate::chain::product;
use crate::explain::prelude::*;

/// Millions of work units for finding the widest gap.
const WORK: u64 = 2000;

/// Two sides that should be close: the flows of a pair, or the inflow and mass of a state.
struct Sides {
    place: Term,
    terms: [Term; 2],
}

impl Sides {
    /// `|a − b|/max(a, b)`; `None` for formulas.
    fn gap(&self) -> Option<Scalar> {
        let [left, right] = self.terms.clone();
        if left.value()?.is_zero() && right.value()?.is_zero() {
            return Some(Scalar::ZERO);
        }
        let larger = Term::word("max").call([left.clone(), right.clone()]);
        left.minus(right).abs().over(larger).value()
    }
}

/// "to within a relative tolerance of 1e-9", for a claim that has one.
pub fn tolerance_clause(names: &Names, node: Node) -> Option<Sentence> {
    let [_, _, tolerance] = names.log.arguments(node).ok()?;
    let share = names.log.number(tolerance).map(|share| names.abridged(scientific(&share)));
    let share = share.unwrap_or_else(|_| names.of(tolerance));
    Some(sentence![" to within a relative tolerance of ", share])
}

pub fn within_tolerance(page: &mut Page, node: Node) -> Outcome {
    let ((kernel, pi), (i, j)) = (kernel_and_law(page, node)?, page.names.state_letters());
    let tolerance = scientific(&page.log.number(page.log.operand(node, 2)?)?);
    let by_pairs = *page.log.op(node) == Op::DetailedBalanceWithin;
    let there = flow_in_letters(&kernel.name, &pi.name, [&i, &j]);
    let (noun, titles, left, right) = match by_pairs {
        true => {
            let back = flow_in_letters(&kernel.name, &pi.name, [&j, &i]);
            ("pair", ["flow", "flow back"], there, back)
        }
        false if kernel.is_rates => {
            let [into, out] = rates_in_letters(&page.names, &kernel.name, &pi.name);
            ("state", ["rate in", "rate out"], into, out)
        }
        false => ("state", ["inflow", "mass"], Term::sum_over(i, there), pi.of([&j])),
    };
    page.say(sentence![
        format!("For each {noun}, the relative gap is the difference between "),
        left,
        " and ",
        right,
        " as a share of the larger. It may be at most ",
        &tolerance,
        "."
    ]);
    let places: Vec<_> = match by_pairs {
        true => pairs(&kernel.value).collect(),
        false => kernel.states().map(|state| (state, state)).collect(),
    };
    let (mut shown, failure) =
        (places[..page.detail.shown(places.len())].to_vec(), page.log.failure(node)?);
    match failure {
        Some(&Counterexample::Pair { from, to, .. }) => shown = vec![(from, to)],
        Some(&Counterexample::Inflow(state)) => shown = vec![(state, state)],
        _ => {}
    }
    let Some(&first) = shown.first() else {
        return page
            .close_with("No move leads from one state to another, so all these flows are 0.");
    };
    let widest = widest(&kernel, &pi, &places).ok().flatten();
    shown.extend(widest.filter(|widest| !shown.contains(widest)));
    let rows = shown.iter().map(|&place| {
        let sides = sides_at(page, &kernel, &pi, place)?;
        let figures = sides
            .terms
            .iter()
            .cloned()
            .chain(sides.gap().map(Term::from))
            .map(|term| figure(&term));
        Ok([sides.place.clone().into()].into_iter().chain(figures).collect())
    });
    let mut rows = rows.collect::<Outcome<Vec<Vec<Sentence>>>>()?;
    rows.iter_mut().for_each(|row| row.resize(4, "a formula".into()));
    page.table([noun, titles[0], titles[1], "relative gap"].map(Sentence::from), rows);
    if failure.is_none() {
        page.others(places.len() - shown.len(), noun, "checked");
    }
    let sides = sides_at(page, &kernel, &pi, widest.unwrap_or(first))?;
    let relation = if failure.is_some() { Relation::Greater } else { Relation::LessOrEqual };
    let Some(gap) = sides.gap() else {
        return page.close_with("The gaps were compared with the tolerance as exact formulas.");
    };
    let size = decimal_beside(&gap).unwrap_or((Relation::Equal, (&gap).into()));
    let name = Term::word("gap").known(gap);
    let compared = Term::from(Equation::new(name, vec![size, (relation, tolerance)])?);
    let lead = if widest.is_some() { "The worst" } else { "Take the" };
    let verb = if widest.is_some() { " is " } else { " " };
    page.close_with(sentence![lead, " ", noun, verb, sides.place, ": ", compared, "."])
}

/// The flows of a pair; or, for a state paired with itself, its inflow and mass.
fn sides_at(
    page: &Page,
    kernel: &NamedMatrix,
    pi: &NamedVector,
    (i, j): (State, State),
) -> Outcome<Sides> {
    if i != j {
        return Ok(Sides { place: page.notation.pair(i, j), terms: both_flows(kernel, pi, i, j) });
    }

    let terms = in_and_out(page, kernel, pi, kernel.sources(i), i)?;
    Ok(Sides { place: page.notation.state(i), terms })
}

/// The first of these places with the widest gap. `None` if formulas keep them from being compared.
fn widest(
    kernel: &NamedMatrix,
    pi: &NamedVector,
    places: &[(State, State)],
) -> Outcome<Option<(State, State)>> {
    let (budget, weights) = (allowance(WORK), pi.unscaled());
    let inflows = match places.first() {
        Some((i, j)) if i == j => {
            product::vector_matrix(&weights, &kernel.value, &budget)?.entries()
        }
        _ => Vec::new(),
    };
    let mut least: Option<(Scalar, (State, State))> = None;
    for &(i, j) in places {
        let (left, right) = match inflows.get(i as usize) {
            Some(gain) if kernel.is_rates => {
                let out = weights.weight(i) * &kernel.leaving(i);
                (gain + &out, out)
            }
            Some(inflow) => (inflow.clone(), weights.weight(i).clone()),
            None => (weights.weight(i) * kernel.get(i, j), weights.weight(j) * kernel.get(j, i)),
        };
        budget.spend(left.cost_with(&right).saturating_mul(2))?;
        let Some(order) = left.compare(&right) else { return Ok(None) };
        let ratio = if order.is_lt() { left.over(&right) } else { right.over(&left) };
        let ratio = ratio.unwrap_or(Scalar::ONE);
        if least.as_ref().is_none_or(|(least, _)| ratio.compare(least).is_some_and(|o| o.is_lt())) {
            least = Some((ratio, (i, j)));
        }
    }
    Ok(least.map(|(_, place)| place))
}

/// A short value as it is, and a long one as a decimal, marked if that is not exact.
fn figure(term: &Term) -> Sentence {
    match term.value().as_ref().and_then(decimal_beside) {
        Some((Relation::Equal, decimal)) => decimal.into(),
        Some((_, decimal)) => Term::Spaced(vec![Term::word("≈"), decimal]).into(),
        None => term.value().map_or(Term::Ellipsis, Term::from).into(),
    }
}

/// A small share as it would be typed, such as `2.5e-9`; any other as a fraction.
fn scientific(share: &Scalar) -> Term {
    let is_small = share.compare(&Scalar::ratio(1, 1000)).is_some_and(|order| order.is_lt());
    typed_decimal(share).filter(|_| is_small).unwrap_or_else(|| share.into())
}
