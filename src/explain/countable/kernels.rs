//! The rows of a countable kernel, and how a sampler's rows arise.

use super::{NamedRows, beside, named_masses, named_rows, within};
use crate::chain::countable::{Destination, Masses, Tail};
use crate::derivation::countable::destination;
use crate::explain::kernels::declaration::row_conditions;
use crate::explain::kernels::samplers::{acceptance, hastings_ratio};
use crate::explain::prelude::*;

impl NamedRows<'_> {
    /// The entry from a state k of a tail.
    pub fn in_tail(&self, tail: &Tail, to: Destination) -> Term {
        self.of([&beside(tail, 0), &destination(tail, to)]).known(self.chance(tail, to))
    }

    fn chance(&self, tail: &Tail, to: Destination) -> Scalar {
        self.value.tail(tail.sign).1.get(&to).cloned().unwrap_or(Scalar::ZERO)
    }
}

pub fn countable_rows(page: &mut Page, node: Node) -> Outcome {
    let kernel = named_rows(page, node)?;
    if *page.log.op(node) == Op::Normalize {
        page.say("Each row of weights is divided by its total.");
    }
    // These rows are written out before the step that says of which kind they are.
    let is_rates = kernel.listed[0].values().sum::<Scalar>().is_zero();
    page.say(row_conditions(is_rates));
    let listed: Vec<_> = kernel.states().collect();
    page.check_each(&listed, "listed row", |page, from| {
        let row = kernel.row(from, &Budget::default())?;
        let entries = row.keys().map(|&to| kernel.at(from, to)).collect::<Outcome<Vec<_>>>()?;
        write_working(
            page,
            sentence!["row ", Term::from(from)],
            None,
            sum_of(page, &entries, Term::clone)?,
            None,
        )
    })?;
    kernel.each_tail().try_for_each(|(tail, moves)| {
        let entries: Vec<_> = moves.keys().map(|&to| kernel.in_tail(&tail, to)).collect();
        write_working(
            page,
            sentence!["every row ", within(&tail)],
            None,
            sum_of(page, &entries, Term::clone)?,
            None,
        )
    })
}

/// `jump_chain` and `uniformized`.
pub fn from_rates(page: &mut Page, node: Node) -> Outcome {
    let rates = named_rows(page, page.log.operand(node, 0)?)?;
    page.say(match page.log.operands(node) {
        &[_, clock] => {
            let clock = Term::from(page.log.number(clock)?);
            let formula = page.names.identity_letter().plus(rates.name.over(clock.clone()));
            sentence![
                "No state is left at a rate above ",
                clock,
                ", so the kernel is ",
                formula,
                "."
            ]
        }
        _ => "Each rate is divided by the total rate of its state; an absorbing state stays put."
            .into(),
    });
    countable_rows(page, node)
}

pub fn countable_sampler(page: &mut Page, node: Node) -> Outcome {
    let [proposal, target] = page.log.arguments(node)?;
    let (q, pi, kernel) =
        (named_rows(page, proposal)?, named_masses(page, target)?, named_rows(page, node)?);
    let rule = page.log.op(node);
    let ((i, j), r) = (page.names.state_letters(), page.names.letter(&["r", "R", "ρ"]));
    page.say(sentence![
        "A move from ",
        &i,
        " to ",
        &j,
        " is proposed by ",
        &q.name,
        " and accepted with probability ",
        acceptance(rule, r.clone()),
        ", where ",
        r.equals(hastings_ratio(&q.name, &pi.name, [&i, &j])),
        ". What is rejected stays put."
    ]);
    for (tail, moves) in kernel.each_tail() {
        let mut equations = Vec::new();
        for &to in moves.keys().filter(|&&to| to != Destination::Step(0)) {
            let (entry, proposed) = (kernel.in_tail(&tail, to), q.in_tail(&tail, to));
            let Some(ratio) = flow_ratio(&q, &pi.value, &tail, to)? else { continue };
            let (value, offered) = (kernel.chance(&tail, to), q.chance(&tail, to));
            let accepted = value.over(&offered).or_fault()?;
            let formula = acceptance(rule, ratio.into()).known(accepted.clone());
            let sides = [
                entry,
                proposed.times(formula),
                Term::from(offered).times(accepted.into()),
                value.into(),
            ];
            equations.push(readable_chain(page.detail, sides)?);
        }
        page.equations(sentence!["every ", within(&tail)], equations);
    }
    countable_rows(page, node)
}

pub fn countable_entry(page: &mut Page, node: Node) -> Outcome {
    let &[vector, state] = page.log.operands(node) else { return Ok(()) };
    let (pi, state) = (named_masses(page, vector)?, page.log.number(state)?.as_i64().or_fault()?);
    let Some((tail, ratio)) = pi.each_tail().find(|(tail, _)| tail.contains(state)) else {
        return Ok(());
    };
    let factor = Term::from(tail.at(ratio, state, &Budget::default())?);
    evaluate(page, pi.at(state)?, factor.times(pi.at(state - tail.sign)?))
}

/// The proposal's flow against a step from k over its flow along it, unless the weights end.
fn flow_ratio(
    q: &NamedRows,
    masses: &Masses,
    tail: &Tail,
    to: Destination,
) -> Outcome<Option<Scalar>> {
    let Destination::Step(step) = to else { return Ok(None) };
    let chance = |step| q.chance(tail, Destination::Step(step));
    let (outwards, base) = (tail.sign * step, (tail.sign * step).min(0));
    let weight = |steps| masses.growth(tail.sign, base, steps, &Budget::default());
    let against =
        &weight(outwards)? * &tail.shifted(&chance(-step), outwards, &Budget::default())?;
    Ok(against.over(&(&weight(0)? * &chance(step))))
}
