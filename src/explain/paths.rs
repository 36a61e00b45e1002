//! The probability of a path, and simulation by the update function.

use super::Explainer;
use super::notation::NamedMatrix;
use super::page::{DOZEN, FEW, Gap, Written};
use crate::chain::State;
use crate::derivation::{Equation, Relation, Sentence, Step, Term};
use crate::number::Scalar;
use crate::proof::Node;
use crate::sentence;

/// A state with the part (low, high] of the unit interval that leads to it.
struct Share {
    state: State,
    low: Scalar,
    high: Scalar,
}

impl Share {
    fn interval(&self) -> Term {
        let (low, high) = (Box::new((&self.low).into()), Box::new((&self.high).into()));
        Term::Interval { low, high, low_closed: false, high_closed: true }
    }

    /// `low < z ≤ high`, confirmed where all three are numbers.
    fn holding(&self, draw: &Scalar) -> Written<Term> {
        let rest =
            vec![(Relation::Less, draw.into()), (Relation::LessOrEqual, (&self.high).into())];
        if [&self.low, draw, &self.high].iter().any(|value| value.is_symbolic()) {
            return Ok(Term::Related(Box::new((&self.low).into()), rest));
        }
        Ok(Equation::new((&self.low).into(), rest)?.into())
    }
}

/// The shares of the states, in order, given their probabilities.
fn shares(masses: impl Iterator<Item = (State, Scalar)>) -> impl Iterator<Item = Share> {
    masses.filter(|(_, mass)| !mass.is_zero()).scan(Scalar::ZERO, |total, (state, mass)| {
        let high = &*total + &mass;
        Some(Share { state, low: std::mem::replace(total, high.clone()), high })
    })
}

fn row_shares(kernel: &NamedMatrix, from: State) -> impl Iterator<Item = Share> {
    shares(kernel.value.row(from).map(|(to, entry)| (to, entry.clone())))
}

impl Explainer<'_> {
    /// The product of the entries along a walk, after a first factor. A long one loses its end.
    pub(super) fn product_along(
        &self,
        kernel: &NamedMatrix,
        first: Option<Term>,
        walk: &[State],
    ) -> Written<Term> {
        if walk.len() <= self.at_most(DOZEN) {
            return Ok(Term::product(first.into_iter().chain(kernel.along(walk))));
        }
        let rest = walk[FEW..].windows(2).map(|step| kernel.get(step[0], step[1]));
        if rest.clone().filter(|entry| !entry.is_one()).map(Scalar::bits).sum::<u64>() > 20_000 {
            return Err(Gap::Unavailable);
        }
        let factors = kernel.along(&walk[..=FEW]).chain([Term::Ellipsis.known(rest.product())]);
        Ok(Term::product(first.into_iter().chain(factors)))
    }

    pub(super) fn path_probability(&mut self, node: Node) -> Written {
        let [kernel, start, path] = self.arguments(node)?;
        let (kernel, mu) = (self.matrix(kernel)?, self.vector(start)?);
        let walk = self.states_in(&self.value_of(path)?)?;
        let &first = walk.first().ok_or(Gap::Unavailable)?;
        self.conclude(node, self.product_along(&kernel, Some(mu.at(first)), &walk)?)
    }

    pub(super) fn update(&mut self, node: Node) -> Written {
        let [kernel, from, draw] = self.arguments(node)?;
        let (kernel, from, draw, to) =
            (self.matrix(kernel)?, self.state_of(from)?, self.number(draw)?, self.state_of(node)?);
        let count = kernel.value.cells(from).len();
        let pieces = row_shares(&kernel, from).take(self.shown(count));
        let pieces = pieces
            .map(|share| sentence![share.interval(), " for ", self.notation.state(share.state)]);
        let more = (self.shown(count) < count).then(|| "so on".into());
        let share =
            row_shares(&kernel, from).find(|share| share.state == to).ok_or(Gap::Unavailable)?;
        self.say(sentence![
            "Row ",
            self.notation.state(from),
            " of ",
            &kernel.name,
            " cuts the unit interval into ",
            Sentence::list(pieces.chain(more)),
            ". As ",
            share.holding(&draw)?,
            ", the next state is ",
            self.notation.state(to),
            "."
        ]);
        Ok(())
    }

    pub(super) fn trajectory(&mut self, node: Node) -> Written {
        let [kernel, start, draws] = self.arguments(node)?;
        let (kernel, mu) = (self.matrix(kernel)?, self.vector(start)?);
        let (walk, draws) = (
            self.states_in(&self.value_of(node)?)?,
            self.value_of(draws)?.items().ok_or(Gap::Unavailable)?,
        );
        self.say(sentence![
            "Cut the unit interval into pieces, closed on the right, whose lengths are the \
             probabilities in state order: those of ",
            &mu.name,
            " for the first draw, and then those of the current row of ",
            &kernel.name,
            ". Each draw picks the piece that holds it."
        ]);
        let row = |time: usize| {
            let is_next = |share: &Share| share.state == walk[time];
            let (source, share) = match time.checked_sub(1).map(|before| walk[before]) {
                None => (
                    (&mu.name).into(),
                    shares(mu.value.states().map(|s| (s, mu.value.get(s)))).find(is_next),
                ),
                Some(from) => (
                    sentence!["row ", self.notation.state(from)],
                    row_shares(&kernel, from).find(is_next),
                ),
            };
            let (share, draw) = share.zip(draws[time].as_number()).ok_or(Gap::Unavailable)?;
            Ok(vec![
                Term::from(time as i64).into(),
                source,
                share.holding(draw)?.into(),
                self.notation.state(walk[time]).into(),
            ])
        };
        let rows = (0..self.shown(walk.len())).map(row).collect::<Written<_>>()?;
        self.push(Step::Table {
            header: ["time", "pieces of", "the draw in its piece", "state"]
                .map(Sentence::from)
                .into(),
            rows,
        });
        self.others(walk.len() - self.shown(walk.len()), "step", "taken");
        Ok(())
    }
}
