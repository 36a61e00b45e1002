//! Explicit moves between literal states, which are listed without being compiled.

use super::Evaluator;
use crate::chain::State;
use crate::diagnostic::Span;
use crate::eval::halt::Outcome;
use crate::eval::kernel::{Given, Plan};
use crate::eval::scope::Meaning;
use crate::eval::values::{Datum, Items};
use crate::syntax::{Plain, PlainItems, PlainValue, WholeRule};
use rustc_hash::FxHashMap;

/// What is kept from one rule to the next.
#[derive(Default)]
pub(super) struct LiteralMoves {
    /// States by their short names. The names lie in the table itself, so that a look-up among
    /// many states reads memory once.
    ranks: FxHashMap<ShortName, State>,
    /// The moves of the rule in hand.
    moves: Vec<Given>,
}

/// A name's length, then its bytes.
type ShortName = [u8; 16];

fn short(name: &str) -> Option<ShortName> {
    let mut short = ShortName::default();
    short.get_mut(1..=name.len())?.copy_from_slice(name.as_bytes());
    short[0] = name.len() as u8;
    Some(short)
}

impl LiteralMoves {
    /// Lists a rule's moves. `None` if it must be compiled, for its meaning or for its error.
    pub fn list(
        &mut self,
        eval: &mut Evaluator,
        rule: WholeRule,
        allows_rest: bool,
        plan: &mut Plan,
    ) -> Option<Outcome<()>> {
        let start = rule.plain_moves().next().filter(|_| eval.require_states().is_ok())?.from;
        let from = self.state(eval, start)?;
        self.moves.clear();
        for own in rule.plain_moves() {
            let (probability, source) = (own.probability, eval.source);
            let weight = match probability.value(source) {
                PlainValue::Number(number) => Some(number.value(eval.budget).ok()?),
                _ if allows_rest && eval.resolver().is_rest(&probability.to_expr(source)) => None,
                _ => return None,
            };
            let to = self.state(eval, own.to)?;
            self.moves.push((to, weight, probability.span));
        }
        Some(
            self.moves
                .drain(..)
                .try_for_each(|own| plan.give(from, own, Some(start.span), eval.budget)),
        )
    }

    fn state(&mut self, eval: &mut Evaluator, plain: Plain) -> Option<State> {
        let value = plain.value(eval.source);
        let key = match value {
            PlainValue::Sequence(items) => {
                let items = literal_items(eval, items)?;
                return eval.space.state_of_items(&items);
            }
            // An editor's index lists every use of a name, so each is then looked up in the scope.
            PlainValue::Name(name) | PlainValue::Quoted(name) if eval.scope.index.is_none() => {
                short(name)
            }
            _ => None,
        };
        if let Some(&state) = key.and_then(|key| self.ranks.get(&key)) {
            return Some(state);
        }
        let datum = literal(eval, value, plain.span)?;
        let state = eval.space.state(&datum)?;
        self.ranks.extend(key.map(|key| (key, state)));
        Some(state)
    }
}

fn literal_items(eval: &mut Evaluator, items: PlainItems) -> Option<Items> {
    let mut data = Items::new();
    for item in items {
        data.push(literal(eval, item.value(eval.source), item.span)?);
    }
    Some(data)
}

/// `None` unless it is made of numbers and of the names of states.
fn literal(eval: &mut Evaluator, value: PlainValue, span: Span) -> Option<Datum> {
    match value {
        PlainValue::Number(number) => Some(number.value(eval.budget).ok()?.into()),
        PlainValue::Negated(size) => {
            Some((-&literal(eval, size.value(eval.source), size.span)?.scalar()?).into())
        }
        PlainValue::Name(name) | PlainValue::Quoted(name) => {
            let global = eval.scope.get(name)?;
            let Meaning::State(name) = global.meaning.clone() else { return None };
            eval.scope.note_use(global.symbol, span);
            Some(Datum::Name(name))
        }
        PlainValue::Sequence(items) => {
            let items = literal_items(eval, items)?;
            Some(eval.space.sequence(items))
        }
    }
}
