//! That weights on a countable space have a finite sum, and what it is.

use super::{Named, beside, for_every, within};
use crate::chain::countable::{Countable, Masses, Tail};
use crate::derivation::{Relation, Sentence, Term};
use crate::explain::Explainer;
use crate::explain::page::{Gap, Written};
use crate::number::Scalar;
use crate::proof::countable::{self, Convergence};
use crate::proof::{Node, Op};
use crate::sentence;

impl Explainer<'_> {
    pub(super) fn countable_masses(&mut self, node: Node) -> Written {
        let is_weighted = *self.op(node) == Op::Normalize;
        let given = if is_weighted { self.arguments::<1>(node)?[0] } else { node };
        let name = if is_weighted { self.weight_letter() } else { self.name(node) };
        let weights =
            Named::new(name, self.countable(given)?.masses().cloned().ok_or(Gap::Unavailable)?);
        if is_weighted {
            self.say(sentence!["Write ", &weights.name, " for the weights. None is negative."]);
        } else {
            self.say("No mass is negative.");
        }
        self.summability(&weights)?;
        if is_weighted {
            self.normalised(&weights, node)
        } else {
            self.total_mass(&weights).map(drop)
        }
    }

    /// The ratio test on each tail, and whether all of them pass.
    pub(super) fn summability(&mut self, weights: &Named<Masses>) -> Written<bool> {
        for (tail, ratio) in weights.value.each_tail() {
            let test = self.check(|cx| countable::convergence(cx, &weights.value, tail.sign))?;
            let [this, before] = [0, -1].map(|steps| weights.of([beside(&tail, steps)]));
            if let Convergence::Ends(state) = test {
                let rest = tail.past(state - tail.sign);
                self.say(sentence![for_every(&rest), ", ", this.equals(0.into()), "."]);
                continue;
            }
            let stated = this.over(before).equals(ratio.into());
            self.say(sentence![for_every(&tail), ", ", stated, ". ", verdict(&tail, ratio, &test)]);
            if matches!(test, Convergence::Diverges { .. }) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Works the sum of all the weights out, and says whether it could be.
    fn total_mass(&mut self, weights: &Named<Masses>) -> Written<bool> {
        let Some(sums) = self.check(|cx| countable::tail_sums(cx, &weights.value))? else {
            return Ok(false);
        };
        let listed =
            weights.value.states().map(|state| weights.at(state)).collect::<Written<Vec<_>>>()?;
        self.say("Find the total.");
        let mut parts = vec![self.sum(&listed, Term::clone)?];
        for ((tail, ratio), (sum, remainder)) in weights.value.each_tail().zip(sums) {
            let whole =
                Term::sum_over(within(&tail), weights.of([beside(&tail, 0)])).known(sum.clone());
            if let Some(remainder) = remainder {
                self.tail_total(weights, &tail, ratio, &remainder, whole.clone())?;
            }
            parts.extend((!sum.is_zero()).then_some(whole));
        }
        self.line("", self.answer(None, Term::sum(parts))?);
        Ok(true)
    }

    fn tail_total(
        &mut self,
        weights: &Named<Masses>,
        tail: &Tail,
        ratio: &Scalar,
        remainder: &Scalar,
        whole: Term,
    ) -> Written {
        let edge = tail.state(-1);
        let factor = if tail.varies(ratio) {
            let t = self.letter(&["T", "S"]);
            let at = |steps| t.clone().call([beside(tail, steps)]);
            let own = weights.of([beside(tail, 0)]);
            self.say(sentence![
                "The sum over ",
                within(tail),
                " telescopes: ",
                at(0).equals(Term::from(remainder).times(own.clone())),
                " tends to 0, and ",
                at(-1).minus(at(0)).equals(own),
                "."
            ]);
            tail.at(remainder, edge, &weights.budget)?.into()
        } else {
            Term::from(ratio).over(Term::from(1).minus(ratio.into()))
        };
        self.line("", self.worked([whole], weights.at(edge)?.times(factor), None)?);
        Ok(())
    }

    /// Divides summable weights by their total, to give the distribution at `node`.
    pub(super) fn normalised(&mut self, weights: &Named<Masses>, node: Node) -> Written {
        let name = self.name(node);
        let law = self.countable(node)?;
        let Countable::Distribution { masses, normalized: true } = &*law else {
            self.say(sentence![
                "So ",
                &name,
                " is ",
                &weights.name,
                " over its total, for which no formula was found."
            ]);
            return Ok(());
        };
        self.total_mass(weights)?;
        self.say("Divide each weight by the total.");
        self.display(name.call([beside(&masses.tail(1).0, 0)]).equals(Term::from_countable(&law)));
        Ok(())
    }
}

fn verdict(tail: &Tail, ratio: &Scalar, test: &Convergence) -> Sentence {
    let tends = if tail.varies(ratio) { "This ratio tends to " } else { "This ratio is " };
    let compared = |value: &Scalar, relation| Term::from(value).related(relation, 1.into());
    let gauss = |power: Term| {
        let gap = Term::from(tail.outwards()).times(Term::from(1).minus(ratio.into()));
        sentence![
            "This ratio tends to 1, and ",
            gap,
            " to ",
            power,
            ", so by Gauss’s test the sum "
        ]
    };
    match test {
        Convergence::Ends(_) => Sentence::default(),
        Convergence::Geometric(limit) => {
            sentence![tends, compared(limit, Relation::Less), ", so the sum is finite."]
        }
        Convergence::Polynomial(power) => {
            gauss(compared(power, Relation::Greater)).and("is finite.")
        }
        Convergence::Diverges { .. } if ratio.is_one() => {
            "The weights do not fall, so their sum diverges.".into()
        }
        Convergence::Diverges { power: Some(power), .. } => {
            gauss(compared(power, Relation::LessOrEqual)).and("diverges.")
        }
        Convergence::Diverges { limit: Some(limit), .. } => {
            sentence![tends, compared(limit, Relation::Greater), ", so the sum diverges."]
        }
        Convergence::Diverges { .. } => {
            "This ratio grows without bound, so the sum diverges.".into()
        }
    }
}
