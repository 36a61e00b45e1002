//! Numbers: arithmetic on other numbers, entries, means and traces.

use super::Explainer;
use super::page::{FEW, Gap, Topic, Written};
use super::reading::item_at;
use super::spelling::applied;
use super::stages::marked;
use crate::chain::{State, Value};
use crate::derivation::{Term, counted};
use crate::number::Scalar;
use crate::proof::{Node, Op};
use crate::sentence;

/// How many steps of arithmetic one formula may spell out.
const MOST_STEPS: usize = 80;
/// The most operands of a sum or product that are all written.
const MOST_OPERANDS: usize = 8;

impl Explainer<'_> {
    /// Whether a step is arithmetic on numbers, which is written within the formula that uses it.
    pub(super) fn is_arithmetic(&self, node: Node) -> bool {
        use Op::{
            Abs, Add, Binomial, Ceil, Divide, Factorial, Floor, Max, Min, Mod, Multiply, Negate,
            Power, Subtract,
        };
        let is_number = |&node: &Node| self.number(node).is_ok();
        matches!(
            self.op(node),
            Add | Multiply
                | Subtract
                | Divide
                | Negate
                | Power
                | Abs
                | Min
                | Max
                | Mod
                | Floor
                | Ceil
                | Binomial
                | Factorial
        ) && is_number(&node)
            && self.operands(node).iter().all(is_number)
    }

    /// Whether a number comes from literals and named numbers alone.
    pub(super) fn is_plain_arithmetic(&self, node: Node) -> bool {
        let is_given = |leaf| matches!(self.op(leaf), Op::Literal(_) | Op::Define(_));
        self.leaves(node).into_iter().all(is_given)
    }

    /// The operands that a formula writes out; a long sum loses its zeros first, and then its end.
    fn written_operands(&self, node: Node) -> (Vec<Node>, Vec<Node>) {
        let mut operands = self.operands(node).to_vec();
        if operands.len() > self.at_most(MOST_OPERANDS) && *self.op(node) == Op::Add {
            operands.retain(|&operand| self.number(operand).is_ok_and(|value| !value.is_zero()));
        }
        let rest = if operands.len() > self.at_most(MOST_OPERANDS) {
            operands.split_off(FEW)
        } else {
            Vec::new()
        };
        (operands, rest)
    }

    /// The steps that the formula of a number mentions, other than arithmetic.
    fn leaves(&self, node: Node) -> Vec<Node> {
        let (mut leaves, mut stack) = (Vec::new(), vec![node]);
        for _ in 0..MOST_STEPS {
            let Some(node) = stack.pop().map(|node| self.subject(node)) else { break };
            match self.is_arithmetic(node) {
                true => stack.extend(self.written_operands(node).0.into_iter().rev()),
                false => leaves.push(node),
            }
        }
        leaves
    }

    /// Derives whatever the formula of a number rests on.
    pub(super) fn leaf_lemmas(&mut self, node: Node) -> Written {
        self.leaves(node).into_iter().try_for_each(|leaf| self.operand_lemma(leaf))
    }

    /// A number as arithmetic on named values.
    pub(super) fn formula(&self, node: Node) -> Written<Term> {
        self.formula_within(node, &mut MOST_STEPS.clone())
    }

    fn formula_within(&self, node: Node, room: &mut usize) -> Written<Term> {
        let (node, value) = (self.subject(node), self.number(node)?);
        if *room == 0 || matches!(self.op(node), Op::Literal(_)) {
            return Ok(value.into());
        }
        *room -= 1;
        if !self.is_arithmetic(node) {
            return Ok(self.name(node).known(value));
        }
        let (written, rest) = self.written_operands(node);
        let mut parts = written
            .iter()
            .map(|&operand| self.formula_within(operand, room))
            .collect::<Written<Vec<_>>>()?;
        if !rest.is_empty() {
            let shown: Vec<_> =
                written.iter().map(|&operand| self.number(operand)).collect::<Written<_>>()?;
            let rest = match self.op(node) {
                Op::Add => Some(&value - &shown.iter().sum()),
                Op::Multiply => value.over(&shown.iter().product()),
                _ => None,
            };
            parts.push(rest.map_or(Term::Ellipsis, |rest| Term::Ellipsis.known(rest)));
        }
        let formula = applied(self.op(node), parts);
        // Only the core computes a `mod` or a `binomial`, or knows the sign of a formula.
        Ok(if formula.value().is_some() { formula } else { formula.known(value) })
    }

    /// A number found by arithmetic, after the values that it uses.
    pub(super) fn calculation(&mut self, node: Node) -> Written {
        if !self.is_arithmetic(node) {
            return self.operand_lemmas(node);
        }
        self.leaf_lemmas(node)?;
        let (name, value) = (self.page.aliases.get(&node).cloned(), self.number(node)?);
        let lead = name.map(|name| name.known(value.clone()));
        self.line("", marked(self.worked(lead, self.formula(node)?, [value.into()])?)?);
        Ok(())
    }

    /// Closes the derivation of a number: its name, a formula for it, and the checked value.
    pub(super) fn conclude(&mut self, node: Node, formula: Term) -> Written {
        let name = self.name(node).known(self.number(node)?);
        self.line("", self.answer(Some(name), formula)?);
        Ok(())
    }

    /// An entry of a vector or matrix, or the mean of a vector under a starting distribution.
    pub(super) fn entry(&mut self, node: Node) -> Written {
        let (&array, places) = self.operands(node).split_first().ok_or(Gap::Unavailable)?;
        let Ok(states) =
            places.iter().map(|&place| self.state_of(place)).collect::<Written<Vec<_>>>()
        else {
            return self.mean(node, places[0], array);
        };
        let (named, source) = (self.subject(array), self.definition(array));
        if let Op::Define(name) = self.op(named) {
            self.page.aliases.insert(source, Term::symbol(&**name));
        }
        self.entry_of(source, &states)
    }

    /// How one entry of a vector or matrix is found, with no more of the others than it needs.
    pub(super) fn entry_of(&mut self, node: Node, states: &[State]) -> Written {
        match (self.op(node), states) {
            (Op::HittingProbability | Op::HittingTime, &[start]) => self.hitting(node, Some(start)),
            (Op::Visits, &[start]) => self.visits(node, Some(start)),
            (Op::Visits, &[from, to]) => self.visits_entry(node, from, to),
            (Op::Literal(_) | Op::Sequence | Op::Identity | Op::Uniform | Op::Point, _) => Ok(()),
            (Op::Stationary | Op::Fundamental | Op::Limit, _) => self.read_entry(node),
            (Op::Normalize | Op::Round | Op::If | Op::Item, _) => self.read_entry(node),
            _ if self.is_symbolic_power(node) => self.read_entry(node),
            (_, &[from, to]) => self.matrix_entries(node, Some((from, to))),
            (_, &[state]) => self.vector_entries(node, Some(state)),
            _ => Err(Gap::Unavailable),
        }
    }

    /// An entry of something that is only found as a whole.
    fn read_entry(&mut self, node: Node) -> Written {
        if !self.has_seen(&Topic::Step(node)) {
            return self.derive_and_present(node);
        }
        self.say(sentence!["Read the entry from ", self.name(node), ", found above."]);
        Ok(())
    }

    pub(super) fn expectation(&mut self, node: Node) -> Written {
        let [law, function] = self.arguments(node)?;
        self.mean(node, law, function)
    }

    /// Σ μ(i)·f(i), where f may be infinite.
    fn mean(&mut self, node: Node, law: Node, function: Node) -> Written {
        let (mu, source) = (self.vector(law)?, self.subject(function));
        if matches!(self.op(source), Op::HittingProbability | Op::HittingTime) {
            self.hitting(source, None)?;
        } else {
            self.introduce(function)?;
        }
        let (f, values, support, (i, _)) =
            (self.name(function), self.value_of(function)?, mu.support(), self.state_letters());
        if self.value_of(node)? == Value::Infinity {
            let is_infinite =
                |&&state: &&State| item_at(&values, &[state as usize]) == Some(Value::Infinity);
            let &state = support.iter().find(is_infinite).ok_or(Gap::Unavailable)?;
            let infinite = self.notation.apply(&f, state).equals(Term::Infinity);
            self.say(sentence![
                &mu.name,
                " gives mass to ",
                self.notation.state(state),
                ", and ",
                infinite,
                ". So the mean is infinite."
            ]);
            return Ok(());
        }
        let formula = Term::sum_over(i.clone(), mu.of([&i]).times(f.call([i])));
        self.say(sentence![
            "Average over the states to which ",
            &mu.name,
            " gives mass: ",
            formula,
            "."
        ]);
        let term = |&state: &State| {
            self.entry_at(function, &[state])
                .map_or(Term::Ellipsis, |entry| mu.at(state).times(entry))
        };
        let sum = self.sum_to(&support, term, &self.number(node)?)?;
        self.conclude(node, sum)
    }

    pub(super) fn trace(&mut self, node: Node) -> Written {
        let [operand] = self.arguments(node)?;
        let expression = self.name(node);
        self.page.traced = Some(self.subject(operand));
        let matrix = self.matrix(operand)?;
        let states: Vec<_> = matrix.value.states().collect();
        let total: Scalar = self.number(node)?;
        let sum = self.sum_to(&states, |&state| matrix.at(state, state), &total)?;
        self.line("", self.answer(Some(expression.known(total)), sum)?);
        Ok(())
    }

    pub(super) fn rounding(&mut self, node: Node) -> Written {
        let [exact, digits] = self.arguments(node)?;
        if self.number(exact).is_ok() {
            self.derive(exact)?;
        } else if !self.is_settled(exact) {
            self.derive_and_present(exact)?;
        }
        let places = counted(self.natural(digits)? as usize, "decimal place");
        let what = if self.number(exact).is_err() { "each entry " } else { "" };
        self.say(format!("Round {what}to {places}."));
        Ok(())
    }
}
