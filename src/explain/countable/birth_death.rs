//! Irreducibility, period and the product formula of a countable birth–death chain.

use super::{Named, beside, for_every, within};
use crate::chain::countable::{Destination, Rows};
use crate::derivation::{Relation, Sentence, Term};
use crate::explain::Explainer;
use crate::explain::page::{DOZEN, Gap, Written};
use crate::proof::countable::{self, Place};
use crate::proof::{Node, Op};
use crate::sentence;

/// `K(i, j) = value`
fn stated(entry: Term) -> Written<Term> {
    let value = entry.value().ok_or(Gap::Unavailable)?;
    Ok(entry.equals(value.into()))
}

impl Explainer<'_> {
    fn birth_death(&mut self, node: Node) -> Written<Named<Rows>> {
        self.named_rows(*self.operands(node).first().ok_or(Gap::Unavailable)?)
    }

    pub(super) fn countable_irreducibility(&mut self, node: Node) -> Written {
        let kernel = self.birth_death(node)?;
        if let Some(Place::Barrier(from, to)) = self.countable_failure(node)? {
            let behind = kernel.value.line.tail(from, from - to);
            self.say(sentence![
                "The chain moves by at most one step, and ",
                stated(kernel.at(from, to)?)?,
                ". So it never leaves the states ",
                within(&behind),
                "."
            ]);
            return Ok(());
        }
        self.say("Each state can step to its neighbours, so any state leads to any other.");
        let positive = |entry| Written::Ok(stated(entry)?.related(Relation::Greater, 0.into()));
        let states: Vec<_> = kernel.value.states().collect();
        self.first_cases(&states, "listed state", |this, from| {
            let neighbours =
                [from - 1, from + 1].into_iter().filter(|&to| kernel.value.line.contains(to));
            let steps =
                neighbours.map(|to| positive(kernel.at(from, to)?)).collect::<Written<Vec<_>>>()?;
            this.say(sentence!["From ", Term::from(from), ", ", Sentence::list(steps), "."]);
            Ok(())
        })?;
        for (tail, _) in kernel.value.each_tail() {
            let [down, up] =
                [-1, 1].map(|step| positive(kernel.in_tail(&tail, Destination::Step(step))));
            self.say(sentence![for_every(&tail), ", ", down?, " and ", up?, "."]);
        }
        Ok(())
    }

    pub(super) fn countable_period(&mut self, node: Node) -> Written {
        let kernel = self.birth_death(node)?;
        self.say(
            "The chain is irreducible, so all its states have one period. Each can return in two \
             steps.",
        );
        if !self.number(node)?.is_one() {
            self.say(
                "No state can stay put, so each step changes the parity of the state, and every \
                 return takes an even number.",
            );
            return Ok(());
        }
        let tails = kernel
            .value
            .each_tail()
            .flat_map(|(tail, _)| (0..DOZEN as i64).map(move |steps| tail.state(steps)));
        let stays = |state: &i64| {
            kernel.value.entry(*state, *state, &kernel.budget).is_ok_and(|chance| !chance.is_zero())
        };
        let state = kernel.value.states().chain(tails).find(stays).ok_or(Gap::Unavailable)?;
        self.say(sentence![
            "State ",
            Term::from(state),
            " can also return in one, as ",
            stated(kernel.at(state, state)?)?,
            ", and the gcd of 1 and 2 is 1."
        ]);
        Ok(())
    }

    pub(super) fn countable_stationary(&mut self, node: Node) -> Written {
        let kernel = self.birth_death(node)?;
        let weights = Named::new(
            self.weight_letter(),
            self.check(|cx| countable::product_formula(cx, &kernel.value))?,
        );
        let (tail, first) = (weights.value.tail(1).0, weights.value.first);
        let [up, down] =
            [[-1, 0], [0, -1]].map(|pair| kernel.of(pair.map(|steps| beside(&tail, steps))));
        let formula = weights
            .of([beside(&tail, 0)])
            .equals(weights.of([beside(&tail, -1)]).times(up.over(down)));
        self.say(sentence![
            "The chain is irreducible and moves by at most one step, so under an invariant \
             distribution the flows between neighbours are equal. Its masses are then \
             proportional to the weights ",
            formula,
            ", with ",
            stated(weights.at(first)?)?,
            "."
        ]);
        self.first_cases(
            &weights.value.states().skip(1).collect::<Vec<_>>(),
            "listed state",
            |this, state| {
                let ratio = kernel.at(state - 1, state)?.over(kernel.at(state, state - 1)?);
                this.line(
                    "",
                    this.worked([weights.at(state)?], weights.at(state - 1)?.times(ratio), None)?,
                );
                Ok(())
            },
        )?;
        if !self.summability(&weights)? {
            self.say(
                "No multiple of the weights sums to 1, so there is no invariant distribution.",
            );
            return Ok(());
        }
        if *self.op(node) != Op::Stationary {
            return Ok(());
        }
        let letter = self.letter(&["π", "μ"]);
        self.page.aliases.entry(node).or_insert(letter);
        self.normalised(&weights, node)
    }
}
