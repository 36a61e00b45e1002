//! Reads countable kernels and weights. The rule for literals checks their form.

use super::decode::Decoder;
use super::{Reason, require, wire};
use crate::chain::countable::{Destination, Line, Moves, Piecewise};
use crate::number::symbolic::Variable;

impl Decoder<'_> {
    pub fn piecewise<T, U>(
        &self,
        stored: &wire::Piecewise<U>,
        item: impl Fn(&U) -> Result<T, Reason>,
    ) -> Result<Piecewise<T>, Reason> {
        require(self.size == 0, "the states are finite")?;
        super::decode::require_name(&stored.variable)?;
        let start = (stored.tails.len() == 1).then_some(stored.first);
        Ok(Piecewise {
            line: Line { variable: Variable::parameter(&stored.variable), start },
            first: stored.first,
            listed: stored.listed.iter().map(&item).collect::<Result<_, _>>()?,
            tails: stored.tails.iter().map(&item).collect::<Result<_, _>>()?,
        })
    }

    pub fn moves(&self, stored: &[(wire::Destination, wire::Number)]) -> Result<Moves, Reason> {
        let entry = |(to, chance): &(wire::Destination, _)| {
            let to = match *to {
                wire::Destination::By(step) => Destination::Step(step),
                wire::Destination::To(state) => Destination::Fixed(state),
            };
            Ok((to, self.number(chance)?))
        };
        let moves = stored.iter().map(entry).collect::<Result<Moves, Reason>>()?;
        require(moves.len() == stored.len(), "a move is listed twice").map(|()| moves)
    }
}
