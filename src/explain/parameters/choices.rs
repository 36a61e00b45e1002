//! Balance for kernels with `min`, `max` or `if` in them: each pair splits on its own choices.

use super::{alternatives, ask_core, budget};
use crate::explain::balance::exact::{
    balance_in_letters, balanced_pair, pairs, recall_balance, sum_the_balance,
};
use crate::explain::prelude::*;
use crate::number::Signs;
use crate::proof::parameters::{Condition, Region};
use crate::solve::parameters::{find_point, next_split};
use itertools::Itertools;

/// How many choices one pair may split on, and be written out.
const MOST_SPLITS: usize = 3;

pub fn balances_by_choices(log: LogView, node: Node) -> bool {
    let values = log.operands(node).iter().filter_map(|&operand| log.value_of(operand).ok());
    log.truth(node).is_ok_and(|holds| holds)
        && values.flat_map(|value| value.variables()).any(|x| x.as_choice().is_some())
}

pub fn balance_by_choices(page: &mut Page, node: Node) -> Outcome {
    let [kernel, target] = page.log.arguments(node)?;
    let facts = [page.log.fact(kernel)?, page.log.fact(target)?];
    let (kernel, pi) = kernel_and_law(page, node)?;
    let balanced = *page.log.op(node) == Op::DetailedBalance
        || ask_core(page.log, |cx| cx.apply(&Op::DetailedBalance, &facts))
            .is_ok_and(|fact| fact.truth() == Some(true));
    if !balanced {
        return page.close_with(
            "The flow into each state equals its mass, whichever way each choice in it falls.",
        );
    }
    if !recall_balance(page, [kernel.node, pi.node], node) {
        page.say(sentence![
            balance_in_letters(&page.names, &kernel.name, &pi.name, ", "),
            ", whichever way the choices in them fall. The diagonal needs no check."
        ]);
        pairs_by_choices(page, &kernel, &pi)?;
    }
    if *page.log.op(node) == Op::Invariant {
        sum_the_balance(page, "Sum", &kernel, &pi);
    }
    Ok(())
}

fn pairs_by_choices(page: &mut Page, kernel: &NamedMatrix, pi: &NamedVector) -> Outcome {
    let pairs = pairs(&kernel.value).sorted().collect_vec();
    let shown = pairs.len().min(page.detail.at_most(FEW));
    for &pair in &pairs[..shown] {
        pair_on(page, page.log.domain(), Vec::new(), (kernel, pi), pair)?;
    }
    page.others(pairs.len() - shown, "pair", "checked");
    Ok(())
}

fn pair_on(
    page: &mut Page,
    region: &Region,
    conditions: Vec<Condition>,
    (kernel, pi): (&NamedMatrix, &NamedVector),
    (i, j): (State, State),
) -> Outcome {
    let needed = [kernel.get(i, j), kernel.get(j, i), pi.weight(i), pi.weight(j), pi.scale()];
    let simplified = |value: Value| {
        ask_core(page.log, |cx| {
            cx.inside(region.clone(), |cx| {
                value.map_formulas(&mut |x| {
                    if needed.contains(&x) { cx.simplify(x) } else { Ok(x.clone()) }
                })
            })
        })
    };
    let (Value::Matrix(matrix), Value::Vector(masses)) = (
        simplified(Value::Matrix(kernel.value.clone()))?,
        simplified(Value::Vector(pi.value.clone()))?,
    ) else {
        return Err(Gap::fault());
    };
    let gap = &(&masses.get(i) * matrix.get(i, j)) - &(&masses.get(j) * matrix.get(j, i));
    let proviso = match conditions.is_empty() {
        true => Sentence::default(),
        false => sentence![", if ", alternatives(std::slice::from_ref(&conditions))],
    };
    if gap.is_zero() {
        let (kernel, pi) =
            (kernel.with(kernel.name.clone(), matrix), pi.with(pi.name.clone(), masses));
        return balanced_pair(page, &kernel, &pi, (i, j), proviso);
    }
    let split = next_split(region, &gap, Signs::Zero, &budget())?
        .filter(|_| conditions.len() < MOST_SPLITS);
    let Some(split) = split else {
        return page.close_with(sentence![
            "The flows of ",
            page.notation.pair(i, j),
            " are equal in every case",
            proviso,
            "."
        ]);
    };
    for side in [split.clone(), split.complement()] {
        let part = region.split(&side, &budget())?;
        if find_point(&part, 0, &budget())?.is_some() {
            pair_on(page, &part, [&conditions[..], &[side]].concat(), (kernel, pi), (i, j))?;
        }
    }
    Ok(())
}
