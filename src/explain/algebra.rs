//! Sums, products and powers of matrices and vectors, entry by entry.

use super::Explainer;
use super::balance::first_columns;
use super::kernels::Place;
use super::notation::{Named, NamedMatrix, NamedVector};
use super::page::{DOZEN, FEW, Gap, Written};
use super::reading::item_at;
use super::spelling::applied;
use crate::chain::{State, Value, Vector, product};
use crate::derivation::Term;
use crate::proof::{Fact, Node, Op};
use crate::sentence;
use std::sync::Arc;

/// How many terms and factors a linear combination may have, and be written entry by entry.
const MOST_PARTS: usize = 24;
/// Up to this many steps, the distribution after each is shown.
const SHOWN_STEPS: u64 = 5;

impl<'a> Explainer<'a> {
    fn is_array(&self, node: Node) -> bool {
        matches!(self.value_of(node), Ok(Value::Matrix(_) | Value::Vector(_) | Value::Sequence(_)))
    }

    /// The operands that are vectors or matrices.
    fn arrays(&self, node: Node) -> Vec<Node> {
        self.operands(node).iter().copied().filter(|&operand| self.is_array(operand)).collect()
    }

    /// Whether each entry of a step comes from the same entry of its operands.
    fn is_entrywise(&self, node: Node) -> bool {
        match self.op(node) {
            Op::Add | Op::Subtract | Op::Negate | Op::Divide | Op::Transpose => true,
            Op::Multiply => self.arrays(node).len() == 1,
            _ => false,
        }
    }

    /// Introduces the matrices and vectors that a linear combination is made of.
    fn introduce_parts(&mut self, node: Node, room: &mut usize) -> Written {
        for operand in self.arrays(node) {
            *room = room.checked_sub(1).ok_or(Gap::Unavailable)?;
            let subject = self.subject(operand);
            if self.is_entrywise(subject) && !self.page.aliases.contains_key(&subject) {
                self.introduce_parts(subject, room)?;
            } else if !matches!(self.op(subject), Op::Literal(Value::Sequence(_)) | Op::Sequence) {
                self.introduce(operand)?;
            }
        }
        Ok(())
    }

    /// One entry of a linear combination, in terms of the entries of its parts.
    fn combined(&self, node: Node, states: &[State]) -> Written<Term> {
        if let (Op::Transpose, &[inner], &[from, to]) = (self.op(node), self.operands(node), states)
        {
            return self.part_at(inner, &[to, from]);
        }
        let parts = self.operands(node).iter().map(|&operand| match self.is_array(operand) {
            true => self.part_at(operand, states),
            false => self.formula(operand),
        });
        Ok(applied(self.op(node), parts.collect::<Written<_>>()?))
    }

    fn part_at(&self, node: Node, states: &[State]) -> Written<Term> {
        let subject = self.subject(node);
        if self.is_entrywise(subject) && !self.page.aliases.contains_key(&subject) {
            return self.combined(subject, states);
        }
        self.entry_at(node, states)
    }

    /// An entry under the name of its vector or matrix; that of a written-out list is a number.
    pub(super) fn entry_at(&self, node: Node, states: &[State]) -> Written<Term> {
        let places: Vec<_> = states.iter().map(|&state| state as usize).collect();
        let entry = item_at(&self.value_of(node)?, &places).ok_or(Gap::Unavailable)?;
        let value = entry.as_number().ok_or(Gap::Unavailable)?.clone();
        Ok(match (self.name(node), states) {
            (Term::Tuple(_) | Term::Matrix { .. }, _) => value.into(),
            (name, &[state]) => self.notation.apply(&name, state).known(value),
            (name, _) => {
                name.call(states.iter().map(|&state| self.notation.state(state))).known(value)
            }
        })
    }

    pub(super) fn matrix_algebra(&mut self, node: Node, place: Option<Place>) -> Written {
        if self.is_entrywise(node) {
            self.introduce_parts(node, &mut self.at_most(MOST_PARTS))?;
            if self.name(node).to_string().chars().count() > DOZEN {
                self.abbreviate(node)?;
            }
            let result = self.named_matrix(node)?;
            return self
                .worked_entries(&result, place, |this, from, to| this.combined(node, &[from, to]));
        }
        match (self.op(node), self.operands(node)) {
            (Op::Power, &[base, exponent]) => self.matrix_power(node, base, exponent, place),
            (Op::Multiply, factors) if self.arrays(node).len() == factors.len() => {
                self.matrix_product(node, place)
            }
            _ => self.operand_lemmas(node),
        }
    }

    fn matrix_product(&mut self, node: Node, place: Option<Place>) -> Written {
        let operands = self.operands(node);
        if operands.len() > self.at_most(DOZEN / 2) {
            self.matrix(operands[0])?;
            self.say(format!(
                "The other {} factors are found likewise, and all are multiplied from left to \
                 right.",
                operands.len() - 1
            ));
            return Ok(());
        }
        let factors =
            operands.iter().map(|&factor| self.matrix(factor)).collect::<Written<Vec<_>>>()?;
        let (last, before) = factors.split_last().ok_or(Gap::Unavailable)?;
        let (head, budget) =
            (Term::product(before.iter().map(|factor| factor.name.clone())), self.side_budget());
        let row = |from| {
            let start = Vector::point(last.value.size(), from);
            Ok(before.iter().try_fold(start, |row, factor| {
                product::vector_matrix(&row, &factor.value, &budget)
            })?)
        };
        let are_kernels =
            operands.iter().all(|&factor| matches!(self.fact(factor), Ok(Fact::Kernel(_))));
        let reason = if are_kernels {
            "Sum over the state before the last step: "
        } else {
            "Multiply rows by columns: "
        };
        self.row_times_column(node, place, (&head, &row), last, reason)
    }

    fn matrix_power(
        &mut self,
        node: Node,
        base: Node,
        exponent: Node,
        place: Option<Place>,
    ) -> Written {
        let (kernel, steps) = (self.matrix(base)?, self.natural(exponent)?);
        if steps < 2 {
            let itself = if steps == 0 {
                "is the identity: no step is taken."
            } else {
                "is the matrix itself."
            };
            self.say(sentence!["The power ", self.expression(node), " ", itself]);
            return Ok(());
        }
        let (head, budget) = (kernel.raised(steps - 1), self.side_budget());
        let start = |from| Vector::point(kernel.value.size(), from);
        let row =
            |from| Ok(product::vector_power(&start(from), &kernel.value, steps - 1, &budget)?);
        if let Some((from, _)) = place.filter(|_| steps > 2) {
            let title = |this: &Self, steps| {
                kernel.raised(steps).call([this.notation.state(from), Term::symbol("·")])
            };
            self.attempt(|this| this.earlier_steps(&start(from), &kernel, 2..steps, title))?;
        } else if steps > 2 {
            self.attempt(|this| this.earlier_power(&kernel, steps - 1))?;
        }
        let reason = match self.fact(base)? {
            Fact::Kernel(_) => "By Chapman–Kolmogorov, sum over the state before the last step: ",
            _ => "Multiply rows by columns: ",
        };
        self.row_times_column(node, place, (&head, &row), &kernel, reason)
    }

    fn earlier_power(&mut self, kernel: &NamedMatrix, steps: u64) -> Written {
        let power = product::power(&self.small(kernel)?.value, steps, &self.side_budget())?;
        self.say("Repeated multiplication gives the power before.");
        self.present_matrix(
            Some(kernel.raised(steps)),
            Term::from_value(&power.into(), self.log.space(), usize::MAX),
            false,
        );
        Ok(())
    }

    /// Entries of a product, given the name and the rows of all but its last factor.
    fn row_times_column(
        &mut self,
        node: Node,
        place: Option<Place>,
        (head, row): (&Term, &dyn Fn(State) -> Written<Vector>),
        last: &NamedMatrix,
        reason: &str,
    ) -> Written {
        let (result, (i, j), k) =
            (self.named_matrix(node)?, self.state_letters(), self.letter(&["k", "z", "w", "l"]));
        let sum = Term::sum_over(
            k.clone(),
            head.clone().call([i.clone(), k.clone()]).times(last.of([&k, &j])),
        );
        self.say(sentence![reason, result.of([&i, &j]).equals(sum), "."]);
        let entry = |this: &Self, from, to| {
            let row = row(from)?;
            let leads = |&via: &State| !row.weight(via).is_zero() && !last.get(via, to).is_zero();
            let first = |via| {
                head.clone().call([from, via].map(|s| this.notation.state(s))).known(row.get(via))
            };
            this.sum(&row.states().filter(leads).collect::<Vec<_>>(), |&via| {
                first(via).times(last.at(via, to))
            })
        };
        if !self.attempt(|this| this.worked_entries(&result, place, entry))? {
            self.say("The sums were all computed exactly.");
        }
        Ok(())
    }

    /// The vector after each of some steps, if they are few; else after the last of them.
    fn earlier_steps(
        &mut self,
        start: &Vector,
        kernel: &NamedMatrix,
        steps: std::ops::Range<u64>,
        title: impl Fn(&Self, u64) -> Term,
    ) -> Written {
        let budget = self.side_budget();
        let first = if steps.end <= self.at_most(SHOWN_STEPS as usize) as u64 {
            steps.start
        } else {
            steps.end - 1
        };
        let mut vector = product::vector_power(start, &self.small(kernel)?.value, first, &budget)?;
        self.say(if first == steps.start {
            "Take one step at a time."
        } else {
            "Repeated multiplication gives the step before the last."
        });
        for step in first..steps.end {
            self.present_vector(Some(title(self, step)), &vector.clone().into(), false);
            vector = product::vector_matrix(&vector, &kernel.value, &budget)?;
        }
        Ok(())
    }

    /// The rule that gives a vector, worked out at one state or at the first few.
    pub(super) fn vector_entries(&mut self, node: Node, state: Option<State>) -> Written {
        let is_matrix = |node| matches!(self.value_of(node), Ok(Value::Matrix(_)));
        match (self.op(node), self.operands(node)) {
            _ if self.is_entrywise(node) => {
                self.introduce_parts(node, &mut self.at_most(MOST_PARTS))?;
                self.worked_states(node, state, |this, state| this.combined(node, &[state]))
            }
            (Op::Multiply, &[kernel, f]) if is_matrix(kernel) => {
                let is_kernel = self.fact(kernel)?.is_kernel();
                let (kernel, f, (i, j)) =
                    (self.matrix(kernel)?, self.listed_vector(f)?, self.state_letters());
                let mean = Term::sum_over(j.clone(), kernel.of([&i, &j]).times(f.of([&j])));
                let reason = match is_kernel {
                    true => sentence!["Average ", &f.name, " over one step: "],
                    false => sentence!["Multiply each row by ", &f.name, ": "],
                };
                self.say(sentence![reason, self.name(node).call([i]).equals(mean), "."]);
                self.worked_states(node, state, |this, from| {
                    this.sum(&kernel.value.successors(from).collect::<Vec<_>>(), |&to| {
                        kernel.at(from, to).times(f.at(to))
                    })
                })
            }
            (Op::Multiply, &[mu, kernel]) if is_matrix(kernel) => {
                let (mu, kernel) = (self.listed_vector(mu)?, self.matrix(kernel)?);
                self.one_step(node, state, &mu, &kernel)
            }
            (Op::Evolve, &[mu, kernel, steps]) => self.evolution(node, state, [mu, kernel, steps]),
            _ => self.operand_lemmas(node),
        }
    }

    /// A vector operand that may have been written as a list.
    fn listed_vector(&mut self, node: Node) -> Written<NamedVector<'a>> {
        self.introduce(node)?;
        let Value::Sequence(items) = self.value_of(node)? else { return self.named_vector(node) };
        let vector = items.iter().map(|item| item.as_number().cloned()).collect::<Option<Vector>>();
        let value = Arc::new(vector.ok_or(Gap::Unavailable)?);
        Ok(Named {
            name: self.name(node),
            value,
            node: self.subject(node),
            notation: self.notation,
        })
    }

    fn evolution(
        &mut self,
        node: Node,
        state: Option<State>,
        [mu, kernel, steps]: [Node; 3],
    ) -> Written {
        let (mu, kernel, steps) = (self.vector(mu)?, self.matrix(kernel)?, self.natural(steps)?);
        if steps == 0 {
            self.say("No step is taken.");
            return Ok(());
        }
        let title = |_: &Self, steps| {
            if steps == 0 { mu.name.clone() } else { mu.name.clone().times(kernel.raised(steps)) }
        };
        let last_step = |this: &mut Self| {
            if steps > 1 {
                this.attempt(|this| this.earlier_steps(&mu.value, &kernel, 1..steps, title))?;
            }
            let before =
                product::vector_power(&mu.value, &kernel.value, steps - 1, &this.side_budget())?;
            this.one_step(
                node,
                state,
                &Named { name: title(this, steps - 1), value: Arc::new(before), ..mu.clone() },
                &kernel,
            )
        };
        if !self.attempt(last_step)? {
            self.say(sentence![
                "The vector ",
                &mu.name,
                " was multiplied by ",
                kernel.raised(steps),
                " exactly."
            ]);
        }
        Ok(())
    }

    fn one_step(
        &mut self,
        node: Node,
        state: Option<State>,
        mu: &NamedVector,
        kernel: &NamedMatrix,
    ) -> Written {
        let (i, j) = self.state_letters();
        let inflow = Term::sum_over(i.clone(), mu.of([&i]).times(kernel.of([&i, &j])));
        self.say(sentence![
            "Add up the flow into each state: ",
            self.name(node).call([j]).equals(inflow),
            "."
        ]);
        let columns =
            first_columns(&kernel.value, if state.is_some() { 0 } else { self.shown_entries() });
        self.worked_states(node, state, |this, to| {
            let sources = columns.get(to as usize).cloned();
            let mut sources =
                sources.unwrap_or_else(|| kernel.value.column(to).map(|(from, _)| from).collect());
            sources.retain(|&from| !mu.value.weight(from).is_zero());
            this.inflow(kernel, mu, &sources, to)
        })
    }

    fn shown_entries(&self) -> usize {
        let size = self.log.space().len();
        if size <= self.at_most(DOZEN / 2) { size } else { FEW }
    }

    /// Works out entries of a vector by a formula for each.
    fn worked_states(
        &mut self,
        node: Node,
        state: Option<State>,
        formula: impl Fn(&Self, State) -> Written<Term>,
    ) -> Written {
        let states = state.map_or(0..self.shown_entries() as State, |state| state..state + 1);
        for state in states {
            self.line(
                "",
                self.answer(Some(self.entry_at(node, &[state])?), formula(self, state)?)?,
            );
        }
        if state.is_none() {
            self.others(self.log.space().len() - self.shown_entries(), "entry", "found");
        }
        Ok(())
    }
}
