//! That weights on a countable space have a finite sum, and what it is.

use super::{NamedMasses, beside, countable_value, for_every, within};
use crate::chain::countable::{Countable, Tail};
use crate::explain::parameters::ask_core;
use crate::explain::prelude::*;
use crate::proof::countable::{self, Convergence};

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
        total_mass(page, &weights).map(drop)
    }
}

/// The ratio test on each tail, and whether all of them pass.
pub fn summability(page: &mut Page, weights: &NamedMasses) -> Outcome<bool> {
    for (tail, ratio) in weights.each_tail() {
        let test = ask_core(page.log, |cx| countable::convergence(cx, &weights.value, tail.sign))?;
        let [own, before] = [0, -1].map(|steps| weights.near(&tail, [steps]));
        if let Convergence::Ends(state) = test {
            let rest = tail.past(state - tail.sign);
            page.say(sentence![for_every(&rest), ", ", own.equals(0.into()), "."]);
            continue;
        }
        let stated = own.over(before).equals(ratio.into());
        page.say(sentence![for_every(&tail), ", ", stated, ". ", verdict(&tail, ratio, &test)]);
        if matches!(test, Convergence::Diverges { .. }) {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Works the sum of all the weights out, and says whether it could be.
fn total_mass(page: &mut Page, weights: &NamedMasses) -> Outcome<bool> {
    let Some(sums) = ask_core(page.log, |cx| countable::tail_sums(cx, &weights.value))? else {
        return Ok(false);
    };
    let listed = weights.states().map(|state| weights.at(state)).collect::<Outcome<Vec<_>>>()?;
    let mut parts = vec![sum_of(page, &listed, Term::clone)?];
    for ((tail, ratio), (sum, remainder)) in weights.each_tail().zip(sums) {
        let whole = Term::sum_over(within(&tail), weights.near(&tail, [0])).known(sum.clone());
        if let Some(remainder) = remainder {
            tail_total(page, weights, &tail, ratio, &remainder, whole.clone())?;
        }
        parts.extend((!sum.is_zero()).then_some(whole));
    }
    page.equation("", answer(page.detail, None, Term::sum(parts))?);
    Ok(true)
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
    total_mass(page, weights)?;
    page.say("Divide each weight by the total.");
    page.display(name.call([beside(&masses.tail(1).0, 0)]).equals(Term::from_countable(&law)));
    Ok(())
}

fn verdict(tail: &Tail, ratio: &Scalar, test: &Convergence) -> Sentence {
    let compared = |value: &Scalar, relation| Term::from(value).related(relation, 1.into());
    let ratio_test = |limit, relation| match (tail.varies(ratio), relation) {
        (true, _) => sentence!["This ratio tends to ", compared(limit, relation), ", so the sum "],
        (false, Relation::Less) => "As this is below 1, the sum ".into(),
        (false, _) => "As this is above 1, the sum ".into(),
    };
    let gauss = |power, relation| {
        let gap = Term::from(tail.outwards()).times(Term::from(1).minus(ratio.into()));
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
            "The weights do not fall, so their sum diverges.".into()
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
