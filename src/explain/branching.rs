//! The chance that a branching process dies out.

use super::parameters::{is_surely, polynomial};
use super::prelude::*;
use crate::number::Signs;
use crate::proof::induction_variable;

/// The generating function and the mean. Gives the chances, and the letter of the variable.
fn setting(page: &mut Page, node: Node) -> Outcome<(Vec<Scalar>, Term, Term)> {
    let list = page.log.value_of(page.log.operand(node, 0)?)?.items().or_fault()?;
    let chances: Vec<_> = list.iter().filter_map(Value::as_number).cloned().collect();
    let (g, s) = (page.names.letter(&["G", "F", "φ"]), page.names.letter(&["s", "z", "u"]));
    let used: Vec<_> = (0..).zip(&chances).filter(|(_, chance)| !chance.is_zero()).collect();
    let term = |place: usize| match used[place] {
        (0, chance) => chance.into(),
        (1, chance) => scaled(chance, s.clone()),
        (k, chance) => scaled(chance, s.clone().power(k.into())),
    };
    let series = Term::sum(Term::clipped(used.len(), page.detail.at_most(DOZEN / 2), term));
    let g = g.call([s.clone()]);
    page.say(sentence![
        "The chance of extinction is the least root of ",
        g.clone().equals(s.clone()),
        " in [0, 1], where the number of children has the generating function"
    ]);
    page.display(g.clone().equals(series));
    if !is_surely(page.log, &chances[0], Signs::Zero)? {
        let mean = sum_of(page, &used[1..], |&(k, chance)| Term::from(k).times(chance.into()))?;
        let letter = page.names.letter(&["m", "μ"]).known(mean.value().or_fault()?);
        page.say("The mean number of children is");
        evaluate(page, letter, mean)?;
    }
    Ok((chances, g, s))
}

pub fn extinction(page: &mut Page, node: Node) -> Outcome {
    let ((mut chances, g, s), answer) = (setting(page, node)?, page.log.number(node)?);
    if answer.is_zero() {
        return page
            .close_with("Everyone has a child, so 0 is a root, and the process never dies out.");
    } else if answer.is_one() {
        return page
            .close_with("This is at most 1, and some have no child. So extinction is certain.");
    }
    page.say("This is above 1, so exactly one root lies in [0, 1).");
    chances[1] = &chances[1] - &Scalar::ONE;
    let x = s.clone().known(induction_variable().into());
    let sums = chances.iter().scan(Scalar::ZERO, |sum, next| {
        *sum = &*sum + next;
        Some(-&*sum)
    });
    let quotient: Vec<_> = sums.collect();
    if quotient.len() <= page.detail.at_most(DOZEN / 2) {
        let whole = g.minus(s.clone()).known(polynomial(&chances, &x).value().or_fault()?);
        let factors = x.clone().minus(1.into()).times(polynomial(&quotient, &x));
        page.equation("", Equation::equal([whole, factors])?);
        Equation::equal([polynomial(&quotient, &(&answer).into()), 0.into()])?;
    }
    page.close_with(sentence!["That root is ", s.equals(answer.into()), "."])
}

/// How a chance with no closed form is bounded.
pub fn bounded_extinction(page: &mut Page, node: Node) -> Outcome {
    let (_, g, s) = setting(page, node)?;
    page.close_with(sentence![
        "This is above 1, so exactly one root lies in [0, 1). Below it ",
        g.clone().related(Relation::Greater, s.clone()),
        ", and from there to 1, ",
        g.related(Relation::LessOrEqual, s),
        ". So halving the interval closes in on it."
    ])
}
