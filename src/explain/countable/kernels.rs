//! The rows of a countable kernel, and how a sampler's rows arise.

use super::{Named, beside, within};
use crate::chain::countable::{Destination, Masses, Rows, Tail};
use crate::derivation::countable::destination;
use crate::derivation::{Sentence, Term};
use crate::explain::Explainer;
use crate::explain::page::{Gap, Written};
use crate::explain::samplers::{acceptance, hastings_ratio};
use crate::number::Scalar;
use crate::proof::{Node, Op};
use crate::sentence;

impl Named<Rows> {
    /// The entry from a state k of a tail.
    pub(super) fn in_tail(&self, tail: &Tail, to: Destination) -> Term {
        let chance = self.value.tail(tail.sign).1.get(&to).cloned().unwrap_or(Scalar::ZERO);
        self.of([beside(tail, 0), destination(tail, to)]).known(chance)
    }
}

impl Explainer<'_> {
    pub(super) fn countable_rows(&mut self, node: Node) -> Written {
        let kernel = self.named_rows(node)?;
        if *self.op(node) == Op::Normalize {
            self.say("Each row of weights is divided by its total.");
        }
        self.say("No entry is negative, and each row sums to 1.");
        self.first_cases(
            &kernel.value.states().collect::<Vec<_>>(),
            "listed row",
            |this, from| {
                let row = kernel.value.row(from, &kernel.budget)?;
                let entries =
                    row.keys().map(|&to| kernel.at(from, to)).collect::<Written<Vec<_>>>()?;
                this.row_sum(sentence!["row ", Term::from(from)], &entries)
            },
        )?;
        kernel.value.each_tail().try_for_each(|(tail, moves)| {
            let entries: Vec<_> = moves.keys().map(|&to| kernel.in_tail(&tail, to)).collect();
            self.row_sum(sentence!["every row ", within(&tail)], &entries)
        })
    }

    fn row_sum(&mut self, label: Sentence, entries: &[Term]) -> Written {
        self.line(label, self.worked(None, self.sum(entries, Term::clone)?, None)?);
        Ok(())
    }

    pub(super) fn countable_sampler(&mut self, node: Node) -> Written {
        let [proposal, target] = self.arguments(node)?;
        let (q, pi, kernel) =
            (self.named_rows(proposal)?, self.named_masses(target)?, self.named_rows(node)?);
        let rule = self.op(node);
        let ((i, j), r) = (self.state_letters(), self.letter(&["r", "R", "ρ"]));
        self.say(sentence![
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
        for (tail, moves) in kernel.value.each_tail() {
            let mut equations = Vec::new();
            for &to in moves.keys().filter(|&&to| to != Destination::Step(0)) {
                let (entry, proposed) = (kernel.in_tail(&tail, to), q.in_tail(&tail, to));
                let Some(ratio) = flow_ratio(&q, &pi.value, &tail, to)? else { continue };
                let accepted = entry.value().zip(proposed.value()).and_then(|(k, q)| k.over(&q));
                let accepted = accepted.ok_or(Gap::Unavailable)?;
                let proposed_value = Term::from(proposed.value().ok_or(Gap::Unavailable)?);
                let formula = acceptance(rule, ratio.into()).known(accepted.clone());
                let value = entry.value().ok_or(Gap::Unavailable)?.into();
                let sides =
                    [entry, proposed.times(formula), proposed_value.times(accepted.into()), value];
                equations.push(self.chain(sides)?);
            }
            self.lines(sentence!["every ", within(&tail)], equations);
        }
        self.countable_rows(node)
    }

    pub(super) fn countable_entry(&mut self, node: Node) -> Written {
        let &[vector, state] = self.operands(node) else { return Ok(()) };
        let (pi, state) =
            (self.named_masses(vector)?, self.number(state)?.as_i64().ok_or(Gap::Unavailable)?);
        let Some((tail, ratio)) = pi.value.each_tail().find(|(tail, _)| tail.contains(state))
        else {
            return Ok(());
        };
        let factor = Term::from(tail.at(ratio, state, &pi.budget)?);
        self.line("", self.answer(Some(pi.at(state)?), factor.times(pi.at(state - tail.sign)?))?);
        Ok(())
    }
}

/// The proposal's flow against a step from k over its flow along it, unless the weights end.
fn flow_ratio(
    q: &Named<Rows>,
    masses: &Masses,
    tail: &Tail,
    to: Destination,
) -> Written<Option<Scalar>> {
    let Destination::Step(step) = to else { return Ok(None) };
    let chance = |step| {
        q.value.tail(tail.sign).1.get(&Destination::Step(step)).cloned().unwrap_or(Scalar::ZERO)
    };
    let (outwards, base) = (tail.sign * step, (tail.sign * step).min(0));
    let weight = |steps| masses.growth(tail.sign, base, steps, &q.budget);
    let against = &weight(outwards)? * &tail.shifted(&chance(-step), outwards, &q.budget)?;
    Ok(against.over(&(&weight(0)? * &chance(step))))
}
