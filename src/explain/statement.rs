//! What a step says, in words.

use super::Explainer;
use crate::chain::State;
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
            _ => sentence.capitalised(),
        }
    }

    /// What a step establishes, read from the log alone, and bounded in size whatever the log.
    /// Nothing is asserted of a step whose value depends on the parameters.
    pub fn statement(&self, node: Node) -> Sentence {
        let node = self.subject(node);
        match (self.fact(node).map(|fact| fact.truth()), self.op(node)) {
            // The core checks the polynomial, and not its roots.
            (Ok(_), Op::Eigenvalues) => sentence![
                self.name(node),
                " has the coefficients ",
                self.value_of(node).map_or(Term::Ellipsis, |list| self.bounded(&list)),
                ", from the constant term up"
            ],
            (Ok(None), _) | (Ok(_), Op::Define(_)) => {
                let value = self.value(node);
                let value = if self.number(node).is_ok() { value } else { self.abridged(value) };
                self.stated_as(self.with_definition(node), node, value).into()
            }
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

    /// `name = expression` for a name of something that was worked out, and else the name alone.
    fn with_definition(&self, node: Node) -> Term {
        let (Op::Define(_), &[body]) = (self.op(node), self.operands(node)) else {
            return self.name(node);
        };
        match self.op(self.subject(body)) {
            Op::Literal(_) | Op::Sequence | Op::Set | Op::Normalize => self.name(node),
            _ => match self.name(body) {
                loose @ (Term::Related(..) | Term::Spaced(_)) => {
                    self.name(node).equals(loose.group())
                }
                expression => self.name(node).equals(expression),
            },
        }
    }

    /// Has the statements call a step by this term, until an argument is next written.
    pub fn rename(&mut self, node: Node, name: Term) {
        self.page.aliases.insert(node, name);
    }

    /// A state as the statements write it.
    pub fn state(&self, state: State) -> Term {
        self.bounded(&self.log.space().value(state))
    }

    /// That a true-or-false step holds, or that it does not.
    pub fn assertion(&self, node: Node, holds: bool) -> Sentence {
        self.clause(node, holds).capitalised()
    }

    /// [`Explainer::assertion`], for the middle of a sentence.
    pub(super) fn clause(&self, node: Node, holds: bool) -> Sentence {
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
        let within = || self.tolerance_clause(node).unwrap_or_default();
        match self.op(node) {
            Op::Invariant | Op::InvariantWithin => {
                Some(sentence![operand(1)?, " is ", not, "invariant for ", operand(0)?, within()])
            }
            Op::DetailedBalance | Op::DetailedBalanceWithin => Some(sentence![
                operand(1)?,
                " and ",
                operand(0)?,
                " are ",
                not,
                "in detailed balance",
                within()
            ]),
            Op::DoublyStochastic => is("doubly stochastic"),
            Op::Irreducible => is("irreducible"),
            Op::Aperiodic => is("aperiodic"),
            Op::Ergodic => is("ergodic"),
            Op::Converges => {
                let verb = if holds { " converge" } else { " do not converge" };
                Some(sentence!["the powers of ", operand(0)?, verb])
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
    // In "it is false that p and q", the denial must be seen to cover both.
    let formula = if matches!(formula, Term::Spaced(_)) { formula.group() } else { formula };
    sentence!["it is false that ", formula]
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
