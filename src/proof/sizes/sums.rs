//! Sums over the states of all the large sizes.

use super::each::for_large;
use super::reading::{at, number_at};
use crate::chain::sizes::{Entry, Large, Layout, Site};
use crate::number::symbolic::Variable;
use crate::number::{Scalar, Signs};
use crate::proof::parameters::tidied;
use crate::proof::rules::Outcome;
use crate::proof::{Checker, Fault, Question, Witness};

/// How the sum over the middle is found. Here j counts the states from 0 to M.
#[derive(Clone, Debug)]
pub enum Summed {
    /// This formula in k grows by the term at each step.
    Telescoping(Scalar),
    /// The term is `scale`·C(M, j)·`odds`ʲ, and these sum to (1 + `odds`)ᴹ.
    Binomial { scale: Scalar, odds: Scalar },
    /// The term is `scale`·C(M, j)², and these sum to C(2M, M).
    Vandermonde { scale: Scalar },
}

/// Whether a formula is proved to be 0 wherever k and k + 1 both lie in the middle.
fn vanishes(cx: &mut Checker, layout: &Layout, formula: &Scalar) -> Outcome<bool> {
    let (pairs, formula) =
        (Layout { to: layout.to - 1, ..layout.clone() }, tidied(formula, cx.budget)?);
    Ok(cx.on_stretch(&pairs.middle(), |cx| cx.decide(&formula, Signs::Zero))? == Some(true))
}

/// `None` in place of a fault that only says that a formula is not known to be defined.
/// Cases are asked for only on plain formulas, as those on a power would not settle it.
pub fn if_defined<T>(outcome: Outcome<T>) -> Outcome<Option<T>> {
    match outcome {
        Err(Fault::Undecided(_) | Fault::DivisionByZero) => Ok(None),
        Err(Fault::Split { value, .. })
            if !value.variables().iter().all(Variable::is_parameter) =>
        {
            Ok(None)
        }
        other => other.map(Some),
    }
}

/// Two terms that have the same ratios and the same first value are equal.
fn by_binomials(
    cx: &mut Checker,
    layout: &Layout,
    term: &Scalar,
) -> Outcome<Option<(Scalar, Summed)>> {
    let segment = &layout.segment;
    let count = |site: Site| segment.formula(site.moved(-segment.first));
    let (j, whole) = (count(Site::MIDDLE), count(Site::End(segment.offset)));
    let next = at(cx, segment, term, Site::Near(1))?;
    for power in [1, 2] {
        let above = cx.multiply(&next, &(&j + &Scalar::ONE).pow(power))?;
        let below = cx.multiply(term, &(&whole - &j).pow(power))?;
        cx.budget.spend(above.cost_with(&below))?;
        let Some(odds) = above.over(&below) else { break };
        let odds = tidied(&odds, cx.budget)?;
        if segment.varies(&odds) || (power == 2 && !odds.is_one()) {
            continue;
        }
        let Some(odds) = if_defined(cx.admit(&odds))? else { continue };
        if !vanishes(cx, layout, &cx.add(&above, &-&cx.multiply(&below, &odds)?)?)? {
            continue;
        }
        let model = |cx: &mut Checker, site: Site| {
            let (ways, odds) = (cx.binomial(&whole, &count(site))?, cx.raise(&odds, &count(site))?);
            cx.multiply(&cx.multiply(&ways, if power == 2 { &ways } else { &Scalar::ONE })?, &odds)
        };
        let first = layout.edges()[0];
        let (own, unit) = (at(cx, segment, term, first)?, model(cx, first)?);
        let Some(scale) = if_defined(cx.divide(&own, &unit))? else { continue };
        let mut sum = match power {
            1 => cx.raise(&(&Scalar::ONE + &odds), &whole)?,
            _ => cx.binomial(&(&whole + &whole), &whole)?,
        };
        for site in layout.listed() {
            let outside = model(cx, site)?;
            sum = cx.add(&sum, &-&outside)?;
        }
        let (sum, scale) = (cx.multiply(&scale, &sum)?, tidied(&scale, cx.budget)?);
        let how = if power == 1 {
            Summed::Binomial { scale, odds }
        } else {
            Summed::Vandermonde { scale }
        };
        return Ok(Some((sum, how)));
    }
    Ok(None)
}

fn by_telescoping(
    cx: &mut Checker,
    layout: &Layout,
    term: &Scalar,
) -> Outcome<Option<(Scalar, Summed)>> {
    let segment = &layout.segment;
    let Some(offered) = ask_formulas(cx, Question::Antidifference { segment, term }, 1)? else {
        return Ok(None);
    };
    let Some(partial) = if_defined(cx.on_stretch(&layout.middle(), |cx| cx.admit(&offered[0])))?
    else {
        return Ok(None);
    };
    let before = at(cx, segment, &cx.add(&partial, &-term)?, Site::Near(1))?;
    if !vanishes(cx, layout, &cx.add(&before, &-&partial)?)? {
        return Err(Fault::Witness("the sum does not telescope".into()));
    }
    let [first, last] = layout.edges();
    let (start, end) =
        (at(cx, segment, &cx.add(term, &-&partial)?, first)?, at(cx, segment, &partial, last)?);
    Ok(Some((cx.add(&start, &end)?, Summed::Telescoping(partial))))
}

/// So many formulas, which are not yet known to be defined; or none.
pub fn ask_formulas(
    cx: &mut Checker,
    question: Question,
    count: usize,
) -> Outcome<Option<Vec<Scalar>>> {
    match cx.ask(question)? {
        Witness::Formulas(formulas) if formulas.is_empty() => Ok(None),
        Witness::Formulas(formulas) if formulas.len() == count => Ok(Some(formulas)),
        _ => Err(Fault::Witness(format!("the rule needs formulas, {count} in all, or none"))),
    }
}

/// The sum of a formula over a middle that is not empty.
pub fn over_middle(
    cx: &mut Checker,
    layout: &Layout,
    term: &Scalar,
) -> Outcome<Option<(Scalar, Summed)>> {
    match by_binomials(cx, layout, term)? {
        None => by_telescoping(cx, layout, term),
        found => Ok(found),
    }
}

/// The sum of finite entries, and the layout for which it is that.
pub fn total(cx: &mut Checker, of: &Large<Entry>) -> Outcome<Option<(Layout, Scalar, Summed)>> {
    let layout = of.layout.clone().spaced([], 0);
    let found = for_large(cx, &layout, |cx| {
        let term = number_at(cx, of, &layout, Site::MIDDLE)?;
        let Some((mut sum, how)) = over_middle(cx, &layout, &term)? else { return Ok(None) };
        for site in layout.listed() {
            let entry = number_at(cx, of, &layout, site)?;
            sum = cx.add(&sum, &entry)?;
        }
        Ok(Some((tidied(&sum, cx.budget)?, how)))
    })?;
    Ok(found.map(|(sum, how)| (layout, sum, how)))
}

/// The weights of a distribution over their sum, if that is found. It is positive, as they are weights.
pub fn normalized(cx: &mut Checker, weights: &Large<Entry>) -> Outcome<Option<Large<Entry>>> {
    let Some((layout, sum, _)) = total(cx, weights)? else { return Ok(None) };
    let share = sum.reciprocal().ok_or(Fault::DivisionByZero)?;
    let mass = |weight: &Entry| {
        weight.as_ref().map(|weight| tidied(&cx.multiply(weight, &share)?, cx.budget)).transpose()
    };
    Ok(Some(Large { layout, items: weights.items.iter().map(mass).collect::<Outcome<_>>()? }))
}
