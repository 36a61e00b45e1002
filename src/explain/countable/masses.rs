//! That weights on a countable space have a finite sum, and what it is.

use super::{NamedMasses, beside, countable_value, for_every, within};
use crate::chain::countable::{Countable, Tail};
use crate::explain::parameters::{ask_core, is_surely};
use crate::explain::prelude::*;
use crate::number::Signs;
use crate::proof::countable::{self, Convergence, TailSum};

pub fn countable_masses(page: &mut Page, node: Node) -> Outcome {
    let is_weighted = *page.log.op(node) == Op::Normalize;
    let given = if is_weighted { page.log.operand(node, 0)? } else { node };
    let name = if is_weighted { page.names.weight_letter() } else { page.names.of(node) };
    let masses = countable_value(page.log, given)?.masses().cloned().or_fault()?;
    let weights: NamedMasses = Named { name, ..named_value(&page.names, given, masses) };
    if is_weighted {
        page.say(sentence!["Write ", &weights.name, " for the weights. None is negative."]);
    } else {
        page.say("No mass is negative.");
    }
    summability(page, &weights)?;
    if is_weighted {
        normalised(page, &weights, node)
    } else {
        total_mass(page, &weights, None).map(drop)
    }
}

/// The ratio test on each tail, and whether all of them pass.
pub fn summability(page: &mut Page, weights: &NamedMasses) -> Outcome<bool> {
    for &sign in weights.line.signs() {
        if !tail_test(page, weights, sign)? {
            return Ok(false);
        }
    }
    Ok(true)
}

/// The ratio test on one tail, and whether it passes.
pub fn tail_test(page: &mut Page, weights: &NamedMasses, sign: i64) -> Outcome<bool> {
    let test = ask_core(page.log, |cx| countable::convergence(cx, &weights.value, sign))?;
    tested(page, weights, sign, &test);
    Ok(!matches!(test, Convergence::Diverges { .. }))
}

/// Writes the outcome of the test on the sizes of a tail's terms.
pub fn tested(page: &mut Page, terms: &NamedMasses, sign: i64, test: &Convergence) {
    let (tail, ratio) = terms.tail(sign);
    let [own, before] = [0, -1].map(|steps| terms.near(&tail, [steps]));
    if let &Convergence::Ends(state) = test {
        let rest = tail.past(state - tail.sign);
        return page.say(sentence![for_every(&rest), ", ", own.equals(0.into()), "."]);
    }
    let first = tail.at(ratio, tail.from, &Budget::default());
    let alternates =
        first.is_ok_and(|first| is_surely(page.log, &first, Signs::Negative) == Ok(true));
    let (quotient, size) = match alternates {
        true => (own.over(before).abs(), -ratio),
        false => (own.over(before), ratio.clone()),
    };
    let verdict = verdict(&tail, &size, test);
    page.say(sentence![
        for_every(&tail),
        ", ",
        quotient.equals(far_out(&tail, &size)),
        ". ",
        verdict
    ]);
}

/// Works the sum of all the weights out, under any name, and says whether it could be.
pub fn total_mass(page: &mut Page, weights: &NamedMasses, name: Option<Term>) -> Outcome<bool> {
    let sums = ask_core(page.log, |cx| countable::tail_sums(cx, &weights.value))?;
    sums.map_or(Ok(false), |sums| write_total(page, weights, sums, name).map(|()| true))
}

/// The listed terms, and the sum of each tail.
pub fn write_total(
    page: &mut Page,
    weights: &NamedMasses,
    sums: Vec<TailSum>,
    name: Option<Term>,
) -> Outcome {
    let listed = weights.states().map(|state| weights.at(state)).collect::<Outcome<Vec<_>>>()?;
    let mut parts = vec![sum_of(page, &listed, Term::clone)?];
    for ((tail, ratio), (sum, remainder)) in weights.each_tail().zip(sums) {
        let whole = Term::sum_over(within(&tail), weights.near(&tail, [0])).known(sum.clone());
        if let Some(remainder) = remainder {
            tail_total(page, weights, &tail, ratio, &remainder, whole.clone())?;
        }
        parts.extend((!sum.is_zero()).then_some(whole));
    }
    page.equation("", answer(page.detail, name, Term::sum(parts))?);
    Ok(())
}

fn tail_total(
    page: &mut Page,
    weights: &NamedMasses,
    tail: &Tail,
    ratio: &Scalar,
    remainder: &Scalar,
    whole: Term,
) -> Outcome {
    let edge = tail.state(-1);
    let factor = if tail.varies(ratio) {
        let t = page.names.letter(&["T", "S"]);
        let at = |steps| t.clone().call([beside(tail, steps)]);
        let own = weights.near(tail, [0]);
        page.say(sentence![
            "The sum over ",
            within(tail),
            " telescopes: ",
            at(0).equals(Term::from(remainder).times(own.clone())),
            " tends to 0, and ",
            at(-1).minus(at(0)).equals(own),
            "."
        ]);
        tail.at(remainder, edge, &Budget::default())?.into()
    } else {
        Term::from(ratio).over(Term::from(1).minus(ratio.into()))
    };
    write_working(page, "", Some(whole), weights.at(edge)?.times(factor), None)
}

/// Divides summable weights by their total, to give the distribution at `node`.
pub fn normalised(page: &mut Page, weights: &NamedMasses, node: Node) -> Outcome {
    let name = page.names.of(node);
    let law = countable_value(page.log, node)?;
    let Countable::Distribution { masses, normalized: true } = &*law else {
        return page.close_with(sentence![
            "So ",
            &name,
            " is ",
            &weights.name,
            " over its total, for which no formula was found."
        ]);
    };
    total_mass(page, weights, None)?;
    page.say("Divide each weight by the total.");
    page.display(name.call([beside(&masses.tail(1).0, 0)]).equals(Term::from_countable(&law)));
    Ok(())
}

/// A ratio whose two parts are positive far out: `2k/(k − 1)`, and not `−2k/(1 − k)`.
fn far_out(tail: &Tail, ratio: &Scalar) -> Term {
    let (above, below) = ratio.fraction();
    let leading = below.coefficients(&tail.variable).pop().filter(|_| tail.sign > 0);
    match leading.is_some_and(|leading| leading.starts_negative()) {
        true => Term::from(Scalar::from(-&above)).over(Scalar::from(-&below).into()),
        false => ratio.into(),
    }
}

fn verdict(tail: &Tail, ratio: &Scalar, test: &Convergence) -> Sentence {
    let compared = |value: &Scalar, relation| Term::from(value).related(relation, 1.into());
    let ratio_test = |limit, relation| match (tail.varies(ratio), relation) {
        (true, _) => sentence!["This ratio tends to ", compared(limit, relation), ", so the sum "],
        (false, Relation::Less) => "As this is below 1, the sum ".into(),
        (false, _) => "As this is above 1, the sum ".into(),
    };
    let gauss = |power, relation| {
        let gap = Term::from(tail.outwards()).times(Term::from(1).minus(far_out(tail, ratio)));
        sentence![
            "This ratio tends to 1, and ",
            gap,
            " to ",
            compared(power, relation),
            ", so by Gauss’s test the sum "
        ]
    };
    match test {
        Convergence::Ends(_) => Sentence::default(),
        Convergence::Geometric(limit) => ratio_test(limit, Relation::Less).and("is finite."),
        Convergence::Polynomial(power) => gauss(power, Relation::Greater).and("is finite."),
        Convergence::Diverges { .. } if ratio.is_one() => {
            "The terms do not fall, so their sum diverges.".into()
        }
        Convergence::Diverges { power: Some(power), .. } => {
            gauss(power, Relation::LessOrEqual).and("diverges.")
        }
        Convergence::Diverges { limit: Some(limit), .. } => {
            ratio_test(limit, Relation::Greater).and("diverges.")
        }
        Convergence::Diverges { .. } => {
            "This ratio grows without bound, so the sum diverges.".into()
        }
    }
}
