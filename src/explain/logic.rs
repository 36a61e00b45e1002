//! Comparisons, and claims made of other claims.

use super::Explainer;
use super::page::{DOZEN, FEW, Gap, Written};
use super::reading::item_at;
use super::stages::{decimal_beside, marked};
use crate::chain::{State, Value};
use crate::derivation::{Equation, Relation, Term, counted};
use crate::number::{Scalar, Signs};
use crate::proof::{Counterexample, Node, Op};
use crate::sentence;

/// Up to this many claims joined by `and` or `or` are all written out.
const MOST_CLAIMS: usize = 6;

impl Explainer<'_> {
    pub(super) fn comparison(&mut self, node: Node, signs: Signs) -> Written {
        let [left, right] = self.arguments(node)?;
        let holds = self.truth(node)?;
        let signs = if holds { signs } else { signs.complement() };
        match (self.number(left), self.number(right)) {
            (Ok(x), Ok(y)) => {
                let open = self.work_out([left, right])?;
                self.compare_numbers([&x, &y], signs, holds, open)
            }
            _ => self.compare_values(node, [left, right], signs),
        }
    }

    /// Whether a side is written as its own value, such as `3/8` or `[1, 2]`.
    fn is_given(&self, side: Node) -> bool {
        match self.formula(side) {
            Ok(formula) => {
                matches!(formula, Term::Number(_))
                    || formula == Term::from(self.number(side).unwrap_or(Scalar::ZERO))
            }
            Err(_) => {
                matches!(self.op(self.subject(side)), Op::Literal(_) | Op::Sequence | Op::Set)
            }
        }
    }

    /// Shows how each side comes to its number, and counts the sides that needed it.
    fn work_out(&mut self, sides: [Node; 2]) -> Written<usize> {
        let open: Vec<_> = sides.into_iter().filter(|&side| !self.is_given(side)).collect();
        let alone = open.len() == 1 && !self.page.brief && !self.page.among_many;
        let mut unstated = Vec::new();
        for &side in &open {
            let is_single = !self.is_arithmetic(self.subject(side));
            let derived = self.wrote(|this| match alone && is_single {
                true => this.nested(|this| this.derive(side)).map(drop),
                false => this.leaf_lemmas(side),
            })?;
            unstated.extend((!derived || !is_single).then_some(side));
        }
        let worked = |&side: &Node| {
            marked(self.worked(None, self.formula(side)?, [self.number(side)?.into()])?)
        };
        let mut equations = unstated.iter().map(worked).collect::<Written<Vec<_>>>()?;
        equations.dedup();
        equations.into_iter().for_each(|equation| self.line("", equation));
        Ok(open.len())
    }

    /// Concludes that x − y has these signs, which the claim says or denies.
    fn compare_numbers(
        &mut self,
        [x, y]: [&Scalar; 2],
        signs: Signs,
        holds: bool,
        open: usize,
    ) -> Written {
        let stated = |signs: Signs| Term::from(x).related(signs.into(), y.into());
        if x.is_symbolic() || y.is_symbolic() {
            if signs != Signs::Zero || x != y {
                self.say(sentence!["Here ", stated(signs), "."]);
            } else if open == 2 {
                self.say("The two sides are the same formula.");
            }
            return Ok(());
        }
        let comparison =
            Term::from(Equation::new(x.into(), vec![(Relation::from(signs), y.into())])?);
        let is_long =
            decimal_beside(x).or(decimal_beside(y)).is_some() && !x.is_zero() && !y.is_zero();
        match signs {
            _ if open == 0 && !self.is_outermost() => {}
            Signs::Zero if open == 1 => {}
            Signs::Zero => {
                self.say(sentence!["Both sides are ", self.cell(&x.clone().into(), false), "."])
            }
            _ if is_long => {
                let difference = self.cell(&(x - y).into(), false);
                self.say(sentence!["The left side minus the right is ", difference, "."]);
            }
            Signs::NonZero => self.say(sentence!["The sides differ: ", comparison, "."]),
            _ if holds || !self.is_outermost() => self.say(sentence!["Indeed ", comparison, "."]),
            _ => self.say(sentence!["The claim would need ", stated(signs.complement()), "."]),
        }
        Ok(())
    }

    fn compare_values(&mut self, node: Node, sides: [Node; 2], signs: Signs) -> Written {
        let open: Vec<_> = sides.into_iter().filter(|&side| !self.is_given(side)).collect();
        let differs_at = match self.failure(node)? {
            Some(Counterexample::Entry(places)) => Some(places),
            _ => None,
        };
        let is_array = |side| {
            matches!(self.value_of(side), Ok(Value::Vector(_) | Value::Matrix(_) | Value::Table(_)))
        };
        let array = sides.into_iter().find(|&side| is_array(side));
        if let (Some(places), Some(_)) = (differs_at, array) {
            return self.unequal_entries(sides, places);
        }
        let unsettled: Vec<_> =
            open.iter().copied().filter(|&side| !self.is_settled(side)).collect();
        for &side in &open {
            match array {
                _ if self.page.brief => {}
                None if open.len() == 1 && !self.page.among_many => {
                    self.nested(|this| this.derive(side))?;
                }
                Some(_) if unsettled == [side] => {
                    self.nested(|this| this.derive_and_present(side))?;
                }
                _ => self.leaf_lemmas(side)?,
            }
        }
        let Some(array) = array else {
            // Under a claim that holds, the other side is the value already.
            let is_stated = open.len() == 1
                && signs == Signs::Zero
                && !self.page.brief
                && !self.page.among_many;
            for side in open.into_iter().filter(|side| !is_stated || !unsettled.contains(side)) {
                self.display(self.with_value(self.name(side), side));
            }
            return Ok(());
        };
        let size = self.log.space().len();
        if unsettled.is_empty() && size <= DOZEN {
            self.present(array)?;
        }
        self.say(match signs {
            Signs::Zero => "The two sides agree in every entry.",
            _ => "The two sides differ in some entry.",
        });
        Ok(())
    }

    /// The first place at which two vectors or matrices differ.
    fn unequal_entries(&mut self, sides: [Node; 2], places: &[usize]) -> Written {
        let size = self.log.space().len();
        let states: Vec<_> =
            places.iter().filter(|&&place| place < size).map(|&place| place as State).collect();
        let names: Vec<_> = states.iter().map(|&state| self.notation.state(state)).collect();
        self.say(match names.as_slice() {
            [state] => sentence!["The two sides differ at state ", state, "."],
            _ => sentence!["The two sides differ at the entry ", Term::Tuple(names), "."],
        });
        let mut values = Vec::new();
        for (side, label) in sides.into_iter().zip(["left", "right"]) {
            let entry = item_at(&self.value_of(side)?, places).ok_or(Gap::Unavailable)?;
            let subject = self.subject(side);
            let worked = !self.is_settled(side)
                && !self.is_given(side)
                && self.lemma(format!("On the {label}"), |this| this.entry_of(subject, &states))?;
            if !worked {
                let name = self
                    .entry_at(side, &states)
                    .ok()
                    .filter(|name| !matches!(name, Term::Number(_)));
                let name = name.map_or_else(Default::default, |name| sentence![name, " is "]);
                let verb = if name.is_empty() { " it is " } else { ", " };
                self.say(sentence!["On the ", label, verb, name, self.cell(&entry, false), "."]);
            }
            values.extend(entry.as_number().map(Term::from));
        }
        if let [left, right] = values.as_slice() { self.differ(left, right) } else { Ok(()) }
    }

    pub(super) fn membership(&mut self, node: Node) -> Written {
        let [item, collection] = self.arguments(node)?;
        for side in [item, collection] {
            if !self.is_given(side) {
                self.nested(|this| this.derive(side))?;
                self.display(self.with_value(self.name(side), side));
            }
        }
        let verb = if self.truth(node)? {
            " is one of the items of "
        } else {
            " is none of the items of "
        };
        self.say(sentence![self.value(item), verb, self.name(collection), "."]);
        Ok(())
    }

    pub(super) fn conditional(&mut self, node: Node) -> Written {
        let [condition, then, otherwise] = self.arguments(node)?;
        let holds = self.truth(condition)?;
        self.leaf_lemmas(condition)?;
        let branch = if holds { then } else { otherwise };
        self.say(sentence![
            "Here ",
            self.clause(condition, holds),
            ", so the value is ",
            self.name(branch),
            "."
        ]);
        self.nested(|this| this.derive(branch)).map(drop)
    }

    /// `not`, `and`, `or` and `count`, which also stand for `all` and `any`.
    pub(super) fn connective(&mut self, node: Node) -> Written {
        let (op, claims) = (self.op(node), self.operands(node));
        if let ([claim], false) = (claims, *op == Op::Count) {
            return self.nested(|this| this.derive(*claim)).map(drop);
        }
        let is = |claim: Node, truth| self.truth(claim).is_ok_and(|found| found == truth);
        if *op == Op::Count {
            let count = claims.iter().filter(|&&claim| is(claim, true)).count();
            self.say(format!(
                "The condition holds in {count} of the {}.",
                counted(claims.len(), "case")
            ));
            return Ok(());
        }
        let holds = self.truth(node)?;
        if holds == (*op == Op::And) {
            return self.every_case(claims, holds);
        }
        let &decisive = claims.iter().find(|&&claim| is(claim, holds)).ok_or(Gap::Unavailable)?;
        let lead = if holds {
            "One alternative that holds is enough: "
        } else {
            "One part that fails is enough: "
        };
        self.say(sentence![lead, self.clause(decisive, holds), "."]);
        self.nested(|this| this.derive(decisive)).map(drop)
    }

    /// Claims that all hold, or all fail.
    fn every_case(&mut self, claims: &[Node], holds: bool) -> Written {
        let is_loop = claims.len() > self.at_most(MOST_CLAIMS);
        let mut shown = claims.to_vec();
        if claims.is_empty() {
            self.say("There are no cases.");
        } else if is_loop {
            // A case that only says 0 = 0, or x = x, teaches nothing.
            let is_telling = |&claim: &Node| match self.operands(claim) {
                &[left, right] => {
                    left != right && self.number(left).map_or(true, |value| !value.is_zero())
                }
                _ => true,
            };
            let telling: Vec<_> = claims.iter().copied().filter(is_telling).take(FEW - 1).collect();
            shown = if telling.is_empty() { claims[..1].to_vec() } else { telling };
            self.ration_lemmas();
            let outcome = if holds { "holds" } else { "fails" };
            self.say(format!(
                "There are {}, and each {outcome}. For example:",
                counted(claims.len(), "case")
            ));
        }
        for &claim in &shown {
            let headline = self.assertion(claim, holds);
            let among_many = std::mem::replace(&mut self.page.among_many, is_loop);
            let written = self.part(headline.clone(), |this| this.derive(claim));
            self.page.among_many = among_many;
            if !written? {
                self.say(sentence![headline, "."]);
            }
        }
        self.others(claims.len() - shown.len(), "case", "checked");
        Ok(())
    }
}
