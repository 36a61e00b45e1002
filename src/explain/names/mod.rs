//! What steps, states and letters are called. An expression is bounded in size whatever the log.

pub mod letters;
pub mod notation;
pub mod spelling;

use super::bounds::rests_on_bounds;
use super::prelude::*;
use notation::Notation;
use rustc_hash::{FxHashMap, FxHashSet};
use spelling::applied;
use std::cell::OnceCell;
use std::rc::Rc;

/// How many steps one expression may mention. It also bounds the depth.
const MOST_STEPS: usize = 120;
/// The most operands of one step that are all named.
const MOST_OPERANDS: usize = 8;
/// The longest number that an expression spells out.
const MOST_BITS: u64 = 2000;
/// How many items of a literal's lists are written, which also bounds their depth.
const MOST_ITEMS: usize = 200;

pub struct Names<'a> {
    pub log: LogView<'a>,
    pub notation: Notation<'a>,
    pub detail: Detail,
    /// Whether the file's data were typed as decimals.
    pub in_decimals: bool,
    /// Those of the file's names that the log may lack, such as functions.
    pub declared: Rc<[String]>,
    /// The letters that stand for unnamed kernels and vectors in this item.
    pub aliases: FxHashMap<Node, Term>,
    /// The file's own names, which those letters must avoid.
    taken: OnceCell<FxHashSet<String>>,
    /// Only the working uses short forms of states, as a headline also stands alone.
    in_working: bool,
}

impl<'a> Names<'a> {
    pub fn new(log: LogView<'a>, detail: Detail) -> Self {
        let (notation, (aliases, taken)) = (Notation::new(log.0.space()), Default::default());
        let (in_decimals, declared) = Default::default();
        Self { log, notation, detail, in_decimals, declared, aliases, taken, in_working: false }
    }

    /// Starts or ends the working of an item. Its letters do not outlast it.
    pub fn reset(&mut self, in_working: bool) {
        self.aliases.clear();
        self.in_working = in_working;
    }

    pub fn alias(&self, node: Node) -> Option<Term> {
        self.aliases.get(&node).cloned()
    }

    pub fn set_alias(&mut self, node: Node, letter: Term) {
        self.aliases.insert(node, letter);
    }

    pub fn is_alias(&self, letter: &Term) -> bool {
        self.aliases.values().any(|alias| alias == letter)
    }

    /// The expression, in the file's names and the letters of this item.
    pub fn of(&self, node: Node) -> Term {
        self.name_within(node, &mut MOST_STEPS.clone())
    }

    /// The expression itself, even if a letter stands for it.
    pub fn expression(&self, node: Node) -> Term {
        self.spell(self.log.subject(node), &mut MOST_STEPS.clone())
    }

    fn name_within(&self, node: Node, room: &mut usize) -> Term {
        let node = self.log.subject(node);
        self.alias(node).unwrap_or_else(|| self.spell(node, room))
    }

    /// `Cluster(1/2)`, for the member of a family that the log calls `Cluster_1⁄2`.
    fn member(&self, name: &str) -> Option<Term> {
        let number = |word: &str| {
            let word = word.replace('−', "-");
            let (above, below) = word.split_once('⁄').unwrap_or((&word, "1"));
            let (above, below) = (above.parse::<i64>().ok()?, below.parse::<i64>().ok()?);
            Some(Term::from(&Scalar::from(above) * &Scalar::from(below).reciprocal()?))
        };
        let call = |family: &String| {
            let words = name.strip_prefix(family)?.strip_prefix('_')?.split('_');
            Some(
                Term::symbol(shortened(family))
                    .call(words.map(number).collect::<Option<Vec<_>>>()?),
            )
        };
        let mut calls = name.contains('⁄').then(|| self.declared.iter().filter_map(call))?;
        calls.next().filter(|first| calls.all(|other| other == *first))
    }

    fn spell(&self, node: Node, room: &mut usize) -> Term {
        if *room == 0 {
            return Term::Ellipsis;
        }
        *room -= 1;
        let operands = match self.log.op(node) {
            Op::Literal(Value::AllSizes(own)) => {
                return self.abridged(Term::unnamed_for_all_sizes(own));
            }
            Op::Literal(value) => {
                let is_table =
                    matches!(value, Value::Vector(_) | Value::Matrix(_) | Value::Table(_));
                *room = room.saturating_sub(if is_table { MOST_STEPS / 4 } else { 0 });
                return self.bounded(value);
            }
            Op::Define(name) => {
                return self.member(name).unwrap_or_else(|| Term::symbol(shortened(name)));
            }
            Op::Clock => return self.clock_letter(),
            Op::Total if let Ok(parts) = self.log.arguments(node) => {
                let [term, first, last] = parts.map(|part| self.name_within(part, room));
                return Term::sum_from(self.clock_letter(), first, last, term);
            }
            Op::Integral if let Ok(parts) = self.log.arguments(node) => {
                let [term, first, last] = parts.map(|part| self.name_within(part, room));
                return Term::integral(self.clock_letter(), [first, last], term);
            }
            Op::StartingAt => self.with_start(node),
            _ => None,
        };
        let (op, operands) = operands.unwrap_or_else(|| {
            (self.log.op(node), self.log.operands(node).iter().take(DOZEN + 1).copied().collect())
        });
        let lists = matches!(op, Op::Sequence | Op::Set);
        let long = operands.len() > if lists { DOZEN } else { MOST_OPERANDS };
        let named = operands.iter().take(if long { FEW } else { DOZEN });
        let indexes = matches!(self.log.op(node), Op::Entry | Op::StartingAt);
        let is_state_at =
            *op == Op::Item && self.log.fact(node).is_ok_and(|it| it.random().is_some());
        let mut parts: Vec<_> = named
            .map(|&operand| match self.log.op(operand) {
                // In an unrolled loop, `pi(k + 1)` reads better as `pi(1)` than as `pi(0 + 1)`.
                Op::Add | Op::Subtract | Op::Mod | Op::Item
                    if (indexes && self.log.state_of(operand).is_ok())
                        || (is_state_at && self.log.natural(operand).is_ok()) =>
                {
                    self.abridged(
                        self.log
                            .value_of(operand)
                            .map_or(Term::Ellipsis, |state| self.printed(&state)),
                    )
                }
                // Beside bounds, a fraction is read against their decimals.
                Op::Literal(Value::Number(number))
                    if matches!(op, Op::Compare(_))
                        && rests_on_bounds(self.log, node)
                        && let Some(decimal) =
                            typed_decimal(number).filter(|_| number.bits() > 5) =>
                {
                    decimal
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
        let [condition, then, otherwise] = self.log.arguments(node).ok()?;
        let holds = self.log.truth(condition).ok()?;
        (*self.log.op(node) == Op::If && then == otherwise).then_some(if holds { 2 } else { 1 })
    }

    /// `hitting_time(K, A)` starting at s is written `hitting_time(K, s, A)`.
    fn with_start(&self, node: Node) -> Option<(&Op, Vec<Node>)> {
        let [vector, start] = self.log.arguments(node).ok()?;
        let vector = self.log.subject(vector);
        let [kernel, target] = self.log.arguments(vector).ok()?;
        let op = self.log.op(vector);
        matches!(op, Op::HittingProbability | Op::HittingTime | Op::Visits)
            .then(|| (op, vec![kernel, start, target]))
    }

    /// A value as an answer writes it: whole in full detail, and else cut short.
    pub fn printed(&self, value: &Value) -> Term {
        match self.detail.is_full() {
            true => Term::from_value(value, self.log.space(), usize::MAX),
            false => self.literal(value, &mut (DOZEN * DOZEN)),
        }
    }

    /// A value as an expression writes it, short whatever its size.
    pub fn bounded(&self, value: &Value) -> Term {
        self.abridged(self.literal(value, &mut MOST_ITEMS.clone()))
    }

    /// A value with at most `room` items of its lists, however they nest.
    pub fn literal(&self, value: &Value, room: &mut usize) -> Term {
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
                Some(state) if self.in_working => self.notation.state(state),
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
    pub fn abridged(&self, value: Term) -> Term {
        each_item(value, &|item| match item {
            Term::Number(number) if number.bits() > MOST_BITS => {
                Some(Term::word(format!("a number of {} bits", number.bits())).group())
            }
            Term::Label(name) if !self.in_working && !is_word(name) => {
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
