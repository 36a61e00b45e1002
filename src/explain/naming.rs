//! The expression that a step stands for, read from the log and bounded in size.

use super::Explainer;
use super::page::{DOZEN, FEW};
use super::presenting::each_item;
use super::spelling::applied;
use crate::chain::Value;
use crate::derivation::Term;
use crate::proof::{Node, Op};

/// How many steps one expression may mention. It also bounds the depth.
const MOST_STEPS: usize = 120;
/// The most operands of one step that are all named.
const MOST_OPERANDS: usize = 8;
/// The longest number that an expression spells out.
const MOST_BITS: u64 = 2000;
/// How many items of a literal's lists are written, which also bounds their depth.
const MOST_ITEMS: usize = 200;

impl Explainer<'_> {
    /// The expression, in the file's names and the letters of this item.
    pub(super) fn name(&self, node: Node) -> Term {
        self.name_within(node, &mut MOST_STEPS.clone())
    }

    /// The expression itself, even if a letter stands for it.
    pub(super) fn expression(&self, node: Node) -> Term {
        self.spell(self.subject(node), &mut MOST_STEPS.clone())
    }

    fn name_within(&self, node: Node, room: &mut usize) -> Term {
        let node = self.subject(node);
        self.page.aliases.get(&node).cloned().unwrap_or_else(|| self.spell(node, room))
    }

    fn spell(&self, node: Node, room: &mut usize) -> Term {
        if *room == 0 {
            return Term::Ellipsis;
        }
        *room -= 1;
        let operands = match self.op(node) {
            Op::Literal(value) => {
                let is_table =
                    matches!(value, Value::Vector(_) | Value::Matrix(_) | Value::Table(_));
                *room = room.saturating_sub(if is_table { MOST_STEPS / 4 } else { 0 });
                return self.bounded(value);
            }
            Op::Define(name) => return Term::symbol(shortened(name)),
            Op::StartingAt => self.with_start(node),
            _ => None,
        };
        let (op, operands) = operands.unwrap_or_else(|| {
            (self.op(node), self.operands(node).iter().take(DOZEN + 1).copied().collect())
        });
        let lists = matches!(op, Op::Sequence | Op::Set);
        let long = operands.len() > if lists { DOZEN } else { MOST_OPERANDS };
        let named = operands.iter().take(if long { FEW } else { DOZEN });
        let indexes = matches!(self.op(node), Op::Entry | Op::StartingAt);
        let mut parts: Vec<_> = named
            .map(|&operand| match self.op(operand) {
                // In an unrolled loop, `pi(k + 1)` reads better as `pi(1)` than as `pi(0 + 1)`.
                Op::Add | Op::Subtract | Op::Mod | Op::Item
                    if indexes && self.state_of(operand).is_ok() =>
                {
                    self.abridged(self.value(operand))
                }
                _ => self.name_within(operand, room),
            })
            .collect();
        parts.extend(long.then_some(Term::Ellipsis));
        if let Some(place) = self.unlogged_branch(node) {
            parts[place] = Term::Ellipsis;
        }
        applied(op, parts)
    }

    /// The place of the branch that an `if` does not take, where the log repeats the other for it.
    fn unlogged_branch(&self, node: Node) -> Option<usize> {
        let [condition, then, otherwise] = self.arguments(node).ok()?;
        let holds = self.truth(condition).ok()?;
        (*self.op(node) == Op::If && then == otherwise).then_some(if holds { 2 } else { 1 })
    }

    /// `hitting_time(K, A)` starting at s is written `hitting_time(K, s, A)`.
    fn with_start(&self, node: Node) -> Option<(&Op, Vec<Node>)> {
        let [vector, start] = self.arguments(node).ok()?;
        let vector = self.subject(vector);
        let [kernel, target] = self.arguments(vector).ok()?;
        let op = self.op(vector);
        matches!(op, Op::HittingProbability | Op::HittingTime | Op::Visits)
            .then(|| (op, vec![kernel, start, target]))
    }

    /// A value as an expression writes it, short whatever its size.
    pub(super) fn bounded(&self, value: &Value) -> Term {
        self.abridged(self.literal(value, &mut MOST_ITEMS.clone()))
    }

    /// A value with at most `room` items of its lists, however they nest.
    pub(super) fn literal(&self, value: &Value, room: &mut usize) -> Term {
        let mut list = |items: &[Value]| {
            let mut terms = Vec::new();
            for item in items {
                if *room == 0 || terms.len() == 2 * DOZEN {
                    terms.push(Term::Ellipsis);
                    break;
                }
                *room -= 1;
                terms.push(self.literal(item, room));
            }
            terms
        };
        match value {
            Value::Sequence(items) => match self.log.space().state(value) {
                Some(state) if self.page.is_open => self.notation.state(state),
                _ => Term::Tuple(list(items)),
            },
            Value::Set(items) => Term::Set(list(items)),
            Value::Name(name) => Term::Label(match self.log.space().state(value) {
                // Two long names may start alike.
                Some(state) if shortened(name) != **name => {
                    format!("{} (state {state})", shortened(name))
                }
                _ => shortened(name),
            }),
            _ => Term::from_value(value, self.log.space(), DOZEN),
        }
    }

    /// A value with the size of each enormous number in place of its digits. In a statement that
    /// stands alone, a name that could be read as a formula is put in quotes.
    pub(super) fn abridged(&self, value: Term) -> Term {
        each_item(value, &|item| match item {
            Term::Number(number) if number.bits() > MOST_BITS => {
                Some(Term::word(format!("a number of {} bits", number.bits())).group())
            }
            Term::Label(name) if !self.page.is_open && !is_word(name) => {
                Some(Term::Label(format!("{name:?}")))
            }
            _ => None,
        })
    }
}

fn is_word(name: &str) -> bool {
    name.starts_with(char::is_alphabetic) && name.chars().all(|c| c.is_alphanumeric() || c == '_')
}

fn shortened(name: &str) -> String {
    name.char_indices()
        .nth(200)
        .map_or_else(|| name.to_owned(), |(end, _)| format!("{}…", &name[..end]))
}
