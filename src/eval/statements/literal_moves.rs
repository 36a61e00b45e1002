//! Written-out moves between literal states, which are listed without being compiled.

use super::Session;
use crate::chain::State;
use crate::diagnostic::Span;
use crate::eval::halt::Outcome;
use crate::eval::kernel::{Move, Plan, Rest};
use crate::eval::scope::{Meaning, States};
use crate::eval::values::{Datum, Items};
use crate::number::Scalar;
use crate::syntax::{Plain, PlainItems, PlainValue, WholeRule};
use rustc_hash::FxHashMap;

/// What is kept from one rule to the next.
#[derive(Default)]
pub(super) struct LiteralMoves {
    /// States by their short names. The names lie in the table itself, so that a look-up among
    /// many states reads memory once.
    ranks: FxHashMap<ShortName, State>,
    /// The moves of the rule in hand: destination, weight (`None` for `rest`) and its place.
    moves: Vec<(State, Option<Scalar>, Span)>,
}

/// A name's length, then its bytes.
type ShortName = [u8; 16];

fn short(name: &str) -> Option<ShortName> {
    let mut short = ShortName::default();
    short.get_mut(1..=name.len())?.copy_from_slice(name.as_bytes());
    short[0] = name.len() as u8;
    Some(short)
}

impl Session<'_> {
    /// Lists a rule's moves. `None` if it must be compiled, for its meaning or for its error.
    pub(super) fn list_literally(
        &mut self,
        rule: WholeRule,
        allows_rest: bool,
        kept: &mut LiteralMoves,
        plan: &mut Plan,
    ) -> Option<Outcome<()>> {
        let start =
            rule.plain_moves().next().filter(|_| self.scope.states == States::Declared)?.from;
        let from = self.literal_state(start, kept)?;
        kept.moves.clear();
        for step in rule.plain_moves() {
            let (probability, source) = (step.probability, self.source);
            let weight = match probability.value(source) {
                PlainValue::Number(number) => Some(number.value(self.budget).ok()?),
                _ if allows_rest && self.resolver().is_rest(&probability.to_expr(source)) => None,
                _ => return None,
            };
            let to = self.literal_state(step.to, kept)?;
            kept.moves.push((to, weight, probability.span));
        }
        let (rule, budget) = (start.span.start, self.budget);
        Some(kept.moves.drain(..).try_for_each(|(to, weight, span)| match weight {
            Some(weight) => plan.list(from, Move { to, weight, span, rule, written: true }, budget),
            None => plan.list_rest(from, Rest { to: Ok(to), span }, budget),
        }))
    }

    fn literal_state(&mut self, plain: Plain, kept: &mut LiteralMoves) -> Option<State> {
        let value = plain.value(self.source);
        let key = match value {
            PlainValue::Sequence(items) => {
                let items = self.literal_items(items)?;
                return self.space.state_of_items(&items);
            }
            // An index needs every use, so then no name takes the short cut.
            PlainValue::Name(name) | PlainValue::Quoted(name) if self.scope.index.is_none() => {
                short(name)
            }
            _ => None,
        };
        if let Some(&state) = key.and_then(|key| kept.ranks.get(&key)) {
            return Some(state);
        }
        let datum = self.literal(value, plain.span)?;
        let state = self.space.state(&datum)?;
        kept.ranks.extend(key.map(|key| (key, state)));
        Some(state)
    }

    fn literal_items(&mut self, items: PlainItems) -> Option<Items> {
        let mut data = Items::new();
        for item in items {
            data.push(self.literal(item.value(self.source), item.span)?);
        }
        Some(data)
    }

    /// `None` unless it is made of numbers and of the names of states.
    fn literal(&mut self, value: PlainValue, span: Span) -> Option<Datum> {
        match value {
            PlainValue::Number(number) => Some(number.value(self.budget).ok()?.into()),
            PlainValue::Negated(size) => {
                Some((-&self.literal(size.value(self.source), size.span)?.scalar()?).into())
            }
            PlainValue::Name(name) | PlainValue::Quoted(name) => {
                let global = self.scope.get(name)?;
                let Meaning::State(name) = global.meaning.clone() else { return None };
                self.scope.note_use(global.symbol, span);
                Some(Datum::Name(name))
            }
            PlainValue::Sequence(items) => {
                let items = self.literal_items(items)?;
                Some(self.space.sequence(items))
            }
        }
    }
}
