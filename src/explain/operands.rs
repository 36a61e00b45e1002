//! Brings the operands of an argument before the reader: a letter for each, and how it was found.

use super::Explainer;
use super::notation::{Named, NamedMatrix, NamedVector};
use super::page::{DOZEN, Gap, Topic, Written};
use crate::chain::Value;
use crate::derivation::Term;
use crate::proof::{Node, Op};
use crate::sentence;

impl<'a> Explainer<'a> {
    /// A matrix operand, under a short name. It is derived first, unless the reader has seen it.
    pub(super) fn matrix(&mut self, node: Node) -> Written<NamedMatrix<'a>> {
        self.introduce(node)?;
        self.named_matrix(node)
    }

    /// A vector operand; see [`Explainer::matrix`].
    pub(super) fn vector(&mut self, node: Node) -> Written<NamedVector<'a>> {
        self.introduce(node)?;
        self.named_vector(node)
    }

    /// A matrix under whatever name it has now.
    pub(super) fn named_matrix(&self, node: Node) -> Written<NamedMatrix<'a>> {
        let Value::Matrix(value) = self.value_of(node)? else { return Err(Gap::Unavailable) };
        Ok(Named {
            name: self.name(node),
            value,
            node: self.subject(node),
            notation: self.notation,
        })
    }

    pub(super) fn named_vector(&self, node: Node) -> Written<NamedVector<'a>> {
        let Value::Vector(value) = self.value_of(node)? else { return Err(Gap::Unavailable) };
        Ok(Named {
            name: self.name(node),
            value,
            node: self.subject(node),
            notation: self.notation,
        })
    }

    /// Lets the step under a name go by that name, and returns it.
    pub(super) fn adopt_name(&mut self, node: Node, name: Option<&str>) -> Node {
        let node = self.subject(node);
        let Some(name) = name else { return node };
        let body = match (self.op(node), self.operands(node)) {
            (Op::Define(defined), &[body]) if **defined == *name => self.subject(body),
            _ => node,
        };
        if !matches!(self.op(body), Op::Define(_)) {
            self.page.aliases.insert(body, Term::symbol(name));
        }
        body
    }

    /// The file's own name for a step, if the reader has seen one declared.
    pub(super) fn own_name(&self, node: Node) -> Option<Term> {
        self.declared(|definition| definition == node)
    }

    /// The first name that the reader has seen declared for a step that fits.
    pub(super) fn declared(&self, fits: impl Fn(Node) -> bool) -> Option<Term> {
        let names = self.seen.keys().filter_map(|topic| match topic {
            Topic::Step(node) if matches!(self.op(*node), Op::Define(_)) => Some(*node),
            _ => None,
        });
        names.filter(|&node| fits(self.definition(node))).min().map(|node| self.name(node))
    }

    /// Gives a step that is being derived a letter, if its expression is too long to index.
    pub(super) fn abbreviate(&mut self, node: Node) -> Written {
        let expression = self.name(node);
        if let Some(letter) = self.new_alias(node)? {
            self.say(sentence!["Write ", letter, " for ", expression, "."]);
        }
        Ok(())
    }

    /// Gives a vector or matrix a short name, and derives it unless the reader has seen it.
    pub(super) fn introduce(&mut self, node: Node) -> Written {
        let (subject, expression) = (self.subject(node), self.name(node));
        let Some(letter) = self.new_alias(node)? else { return self.operand_lemma(node) };
        let definition = letter.clone().equals(expression.clone());
        match self.op(subject) {
            Op::Literal(_) | Op::Sequence => self.present(node)?,
            Op::Identity => self.say(sentence!["Write ", letter, " for the identity matrix."]),
            Op::Uniform => self.say(sentence!["Write ", letter, " for the uniform distribution."]),
            Op::Point => self.say(sentence!["Write ", letter, " for ", expression, "."]),
            _ if self.is_settled(subject) => {
                self.say(sentence!["Write ", letter, " for ", expression, ", found above."]);
            }
            op @ (Op::Gibbs | Op::Metropolis | Op::Barker)
                if self.page.samplers.contains(op) && !self.is_full() =>
            {
                self.say(sentence!["Likewise for ", definition, "."]);
                self.note_seen(Topic::Step(subject), subject);
            }
            op => {
                self.page.samplers.push(op.clone());
                if !self.lemma(definition, |this| this.derive_and_present(node))? {
                    self.say(sentence!["Write ", letter, " for ", expression, "."]);
                }
            }
        }
        Ok(())
    }

    /// Chooses a letter for a vector or matrix whose name is not already short.
    fn new_alias(&mut self, node: Node) -> Written<Option<Term>> {
        let subject = self.subject(node);
        let is_plain = |term: &Term| matches!(term, Term::Symbol(_));
        let is_short = match self.name(node) {
            Term::Power(base, _) | Term::Subscript(base, _) | Term::Star(base) => is_plain(&base),
            name => is_plain(&name),
        };
        if is_short {
            return Ok(None);
        }
        let first = self.operands(subject).first().map(|&first| self.name(first));
        let letter = match (self.op(subject), first) {
            (Op::Reverse, Some(kernel)) if is_plain(&kernel) => kernel.star(),
            (Op::Identity, _) => self.identity_letter(),
            (Op::Flow, _) => self.letter(&["F", "G"]),
            (Op::Fundamental, _) => self.letter(&["Z", "Y"]),
            (Op::Limit | Op::Lazy, _) => self.letter(&["L", "M"]),
            (Op::Gibbs, _) => {
                let letter = self.letter(&["G", "H", "J", "M"]);
                let position = self.number(self.operands(subject)[1]).ok();
                let indexed = position.map(|position| letter.clone().subscript(position.into()));
                indexed
                    .filter(|new| !self.page.aliases.values().any(|old| old == new))
                    .unwrap_or(letter)
            }
            (Op::Stationary, _) => self.law_letter(),
            _ => match (self.value_of(node)?, self.op(node)) {
                (Value::Matrix(_), _) => self.letter(&["M", "N", "S", "T", "U", "V"]),
                (_, Op::AsVector | Op::Literal(_)) => self.letter(&["f", "g", "v"]),
                _ => self.letter(&["μ", "ν", "ρ", "σ"]),
            },
        };
        self.page.aliases.insert(subject, letter.clone());
        Ok(Some(letter))
    }

    /// Whether a value needs no working: it is given, or the reader has seen it found.
    pub(super) fn is_settled(&self, node: Node) -> bool {
        let node = self.subject(node);
        let has_seen = |node| self.has_seen(&Topic::Step(self.subject(node)));
        match (self.op(node), self.operands(node)) {
            (Op::Literal(_) | Op::Identity | Op::Uniform | Op::Point, _) => true,
            (Op::Define(_), _) => has_seen(node) || self.page.brief || self.number(node).is_ok(),
            (Op::Entry | Op::StartingAt, &[of, start, ..]) if self.state_of(start).is_ok() => {
                has_seen(node)
                    || has_seen(of)
                    || self.is_solved(of)
                    || matches!(self.op(self.subject(of)), Op::Define(_))
            }
            (Op::Stationary, &[kernel]) => self.has_seen(&Topic::Stationary(self.subject(kernel))),
            _ => has_seen(node),
        }
    }

    /// Derives an operand as a lemma, unless it is settled.
    pub(super) fn operand_lemma(&mut self, node: Node) -> Written {
        if self.is_settled(node) {
            return Ok(());
        }
        match self.value_of(node)? {
            Value::Truth(holds) => {
                self.lemma(self.assertion(node, holds), |this| this.derive(node))
            }
            // A function of the state has only its values to show.
            Value::Vector(_) if matches!(self.op(self.definition(node)), Op::Literal(_)) => {
                return self.derive_and_present(node);
            }
            Value::Vector(_) | Value::Matrix(_) | Value::Table(_) => {
                self.lemma(self.name(node), |this| this.derive_and_present(node))
            }
            _ => {
                let is_short = self.number(node).is_ok() && self.is_readable(&self.value(node));
                let headline =
                    if is_short { self.with_value(self.name(node), node) } else { self.name(node) };
                self.lemma(headline, |this| this.derive(node))
            }
        }
        .map(drop)
    }

    /// The lemmas for a step that needs no argument of its own, such as a list.
    pub(super) fn operand_lemmas(&mut self, node: Node) -> Written {
        let operands = self.operands(node).iter().take(self.at_most(DOZEN));
        operands.into_iter().try_for_each(|&operand| self.leaf_lemmas(operand))
    }

    pub(super) fn derive_and_present(&mut self, node: Node) -> Written {
        self.derive(node)?;
        self.note_seen(Topic::Step(self.subject(node)), node);
        let is_large = matches!(self.value_of(node)?, Value::Matrix(_))
            && self.log.space().len() > self.at_most(DOZEN);
        if is_large || self.ends_with_value(node) { Ok(()) } else { self.present(node) }
    }

    /// Whether the derivation of a vector closes by stating it.
    pub(super) fn ends_with_value(&self, node: Node) -> bool {
        let op = self.op(self.subject(node));
        matches!(op, Op::Stationary | Op::HittingProbability | Op::HittingTime)
    }
}
