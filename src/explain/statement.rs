//! What a step says, in words.

use super::Explainer;
use super::naming::abridged;
use crate::derivation::{Relation, Sentence, Term};
use crate::proof::{Node, Op, Verdict};
use crate::sentence;
use crate::solve::Decision;

impl Explainer<'_> {
    /// The headline of [`Explainer::claim`] alone.
    pub fn claim_headline(&self, node: Node, written: &Term, decision: &Decision) -> Sentence {
        let (claim, holds) = (node, decision.verdict != Verdict::Refuted);
        let node = self.subject(node);
        let is_called = |name| matches!(written, Term::Call(f, _) if **f == Term::word(name));
        let sentence = match (self.op(node), self.operands(node)) {
            (Op::DetailedBalance, &[kernel, target]) if is_called("reversible") => {
                let verb = if holds { " is reversible" } else { " is not reversible" };
                sentence![self.name(kernel), verb, " with respect to ", self.name(target)]
            }
            (Op::Ergodic, &[kernel]) if is_called("regular") => {
                sentence![self.name(kernel), if holds { " is regular" } else { " is not regular" }]
            }
            (Op::And, &[first, second]) if holds => {
                match (self.in_words(first, true), self.in_words(second, true)) {
                    (Some(first), Some(second)) => sentence![first, ", and ", second],
                    _ => written.into(),
                }
            }
            _ => self.in_words(node, holds).unwrap_or_else(|| asserted(written.clone(), holds)),
        };
        let sentence = self.quantified(sentence, claim, decision.verdict);
        match decision.verdict {
            Verdict::Undecided => sentence!["It is undecided whether ", sentence],
            _ => sentence,
        }
    }

    /// What a step establishes, read from the log alone, and bounded in size whatever the log.
    /// Nothing is asserted of a step whose value depends on the parameters.
    pub fn statement(&self, node: Node) -> Sentence {
        let node = self.subject(node);
        match (self.fact(node).map(|fact| fact.truth()), self.op(node)) {
            (Ok(None), _) if self.number(node).is_err() => {
                self.name(node).equals(abridged(self.value(node))).into()
            }
            (Ok(None), _) | (Ok(_), Op::Define(_)) => self.with_value(self.name(node), node).into(),
            (Ok(Some(holds)), _) => self.assertion(node, holds),
            (Err(_), Op::Define(_)) => {
                sentence![self.name(node), " stands for ", self.expression(self.definition(node))]
            }
            (Err(_), _) => sentence![
                "The value of ",
                self.expression(self.definition(node)),
                " is found case by case"
            ],
        }
    }

    /// That a true-or-false step holds, or that it does not.
    pub fn assertion(&self, node: Node, holds: bool) -> Sentence {
        self.in_words(node, holds).unwrap_or_else(|| asserted(self.name(node), holds))
    }

    /// The claims that have a name in the books.
    pub(super) fn in_words(&self, node: Node, holds: bool) -> Option<Sentence> {
        let (mut node, mut holds) = (self.subject(node), holds);
        if let (Op::Not, &[inner]) = (self.op(node), self.operands(node)) {
            (node, holds) = (self.subject(inner), !holds);
        }
        let not = if holds { "" } else { "not " };
        let operand = |place: usize| self.operands(node).get(place).map(|&node| self.name(node));
        let is = |property: &str| Some(sentence![operand(0)?, " is ", not, property]);
        match self.op(node) {
            Op::Invariant => {
                Some(sentence![operand(1)?, " is ", not, "invariant for ", operand(0)?])
            }
            Op::DetailedBalance => Some(sentence![
                operand(1)?,
                " and ",
                operand(0)?,
                " are ",
                not,
                "in detailed balance"
            ]),
            Op::DoublyStochastic => is("doubly stochastic"),
            Op::Irreducible => is("irreducible"),
            Op::Aperiodic => is("aperiodic"),
            Op::Ergodic => is("ergodic"),
            Op::Converges => {
                let verb = if holds { " converge" } else { " do not converge" };
                Some(sentence!["The powers of ", operand(0)?, verb])
            }
            _ => None,
        }
    }
}

/// A formula or its denial. A single comparison is denied by its opposite.
fn asserted(formula: Term, holds: bool) -> Sentence {
    if holds {
        return formula.into();
    }
    if let Term::Related(left, rest) = &formula
        && let [(relation, right)] = rest.as_slice()
        && let Some(opposite) = opposite(*relation)
    {
        return Term::Related(left.clone(), vec![(opposite, right.clone())]).into();
    }
    sentence!["It is false that ", formula]
}

fn opposite(relation: Relation) -> Option<Relation> {
    Some(match relation {
        Relation::Equal => Relation::NotEqual,
        Relation::NotEqual => Relation::Equal,
        Relation::Less => Relation::GreaterOrEqual,
        Relation::LessOrEqual => Relation::Greater,
        Relation::Greater => Relation::LessOrEqual,
        Relation::GreaterOrEqual => Relation::Less,
        _ => return None,
    })
}
