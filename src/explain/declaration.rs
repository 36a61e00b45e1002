//! Declarations: the value, `~`, row sums and total mass.

use super::Explainer;
use super::notation::{NamedMatrix, NamedVector};
use super::page::{DOZEN, FEW, Gap, Topic, Written};
use crate::chain::{State, Value};
use crate::derivation::{Equation, Sentence, Term, counted};
use crate::number::Scalar;
use crate::proof::{Fact, Node, Op};
use crate::sentence;
use indexmap::IndexMap;

impl Explainer<'_> {
    pub(super) fn declaration_headline(&self, node: Node, written: Option<&Term>) -> Sentence {
        let name = self.name(node);
        match self.fact(node) {
            Ok(fact) if fact.is_kernel() => sentence![name, " is a transition kernel"],
            Ok(fact) if fact.is_distribution() => sentence![name, " is a probability distribution"],
            _ => {
                let title = written.filter(|written| is_formula(written)).cloned().unwrap_or(name);
                let is_figure = match &title {
                    Term::Related(_, rest) => matches!(rest[..], [(_, Term::Decimal(_))]),
                    _ => false,
                };
                let stated = self.fits_inline(node) && !is_figure;
                if stated { self.with_value(title, node) } else { title }.into()
            }
        }
    }

    pub(super) fn declare(&mut self, node: Node, written: Option<&Term>) -> Written {
        let fact = self.fact(node)?;
        let Op::Define(name) = self.op(node) else { return Err(Gap::Unavailable) };
        let body = self.adopt_name(node, Some(name));
        self.note_seen(Topic::Step(node), node);
        if !fact.is_kernel() && !fact.is_distribution() {
            if !self.is_plain_arithmetic(body) {
                self.derive(body)?;
            }
            let stated = self.fits_inline(node) || self.ends_with_value(body);
            return if stated { Ok(()) } else { self.present(node) };
        }
        if *self.op(body) == Op::Uniform {
            let (size, mass) = (self.log.space().len(), self.named_vector(node)?.value.get(0));
            self.say(sentence![
                "It is uniform on the ",
                counted(size, "state"),
                ": each has mass ",
                &mass,
                "."
            ]);
            return Ok(());
        }
        if let Some(formula) = written.filter(|written| is_formula(written)) {
            self.display(formula.clone());
        }
        if self.is_countable(body) {
            return self.on_countable_space(body);
        }
        self.derive(body)?;
        if !self.ends_with_value(body) {
            self.present(node)?;
        }
        let is_given = matches!(self.op(body), Op::Literal(_) | Op::Sequence);
        let is_sum = matches!(self.op(body), Op::Add | Op::Subtract | Op::Divide);
        match fact {
            Fact::Kernel(_) if is_given || is_sum => self.row_sums(&self.named_matrix(node)?),
            Fact::Distribution(_) if is_given || is_sum => self.mass(&self.named_vector(node)?),
            _ => Ok(()),
        }
    }

    fn row_sums(&mut self, kernel: &NamedMatrix) -> Written {
        let size = kernel.value.size();
        let rows = (0..self.shown(size) as State)
            .map(|i| (i, kernel.value.row(i).map(|(_, p)| p).collect()));
        if kernel.value.stored() == size {
            self.say("Each row has a single entry, which is 1.");
            return Ok(());
        }
        self.say("No entry is negative, and each row sums to 1.");
        self.sums_to_one(kernel, "row", rows)?;
        self.others(size - self.shown(size), "row", "checked");
        Ok(())
    }

    /// The sums of some rows or columns. Those with the same entries share a line.
    pub(super) fn sums_to_one<'s>(
        &mut self,
        kernel: &NamedMatrix,
        noun: &str,
        lists: impl Iterator<Item = (State, Vec<&'s Scalar>)>,
    ) -> Written {
        let mut alike: IndexMap<_, Vec<State>> = IndexMap::new();
        lists.for_each(|(state, entries)| alike.entry(entries).or_default().push(state));
        let (mut single, mut long) = (Vec::new(), Vec::new());
        for (entries, states) in alike {
            let sum = self.sum(&entries, |entry| kernel.figure(entry))?;
            let is_readable = self.is_readable(&sum);
            let equation = Equation::equal([sum, 1.into()])?;
            match entries.len() {
                1 => single = states,
                _ if !is_readable => long.extend(states),
                _ if states.len() == self.log.space().len() => {
                    self.line(format!("each {noun}"), equation)
                }
                _ => self.line(self.labelled(noun, &states), equation),
            }
        }
        if !single.is_empty() {
            self.say(sentence!["The only entry in ", self.labelled(noun, &single), " is 1."]);
        }
        if !long.is_empty() {
            self.say(sentence![
                "The exact sum is too long to print for ",
                self.labelled(noun, &long),
                "."
            ]);
        }
        Ok(())
    }

    /// "row a" or "rows a, b and c"
    fn labelled(&self, noun: &str, states: &[State]) -> Sentence {
        let named = if states.len() <= self.at_most(FEW + 1) { states.len() } else { FEW - 1 };
        let names = states[..named].iter().map(|&state| Sentence::from(self.notation.state(state)));
        let more = (named < states.len()).then(|| format!("{} more", states.len() - named).into());
        let names = Sentence::list(names.chain(more));
        sentence![noun, if states.len() == 1 { " " } else { "s " }, names]
    }

    fn mass(&mut self, law: &NamedVector) -> Written {
        let support = law.support();
        if support.len() > 1 {
            let total = self.total(law, &support)?;
            self.say("No mass is negative, and the masses sum to 1.");
            self.line("", self.chain([self.total_in_letters(law, Scalar::ONE), total, 1.into()])?);
        }
        Ok(())
    }

    fn total_in_letters(&self, vector: &NamedVector, total: Scalar) -> Term {
        let (i, _) = self.state_letters();
        Term::sum_over(i.clone(), vector.of([&i])).known(total)
    }

    /// The sum of the entries on a vector's support, as numbers.
    fn total(&self, vector: &NamedVector, support: &[State]) -> Written<Term> {
        let vector = &vector.value;
        if support.len() <= DOZEN {
            return Ok(Term::sum(support.iter().map(|&state| vector.get(state).into())));
        }
        self.sum_by(
            support,
            |&state| vector.get(state).into(),
            |rest| {
                let first = &support[..support.len() - rest.len()];
                let written: Scalar = first.iter().map(|&state| vector.weight(state)).sum();
                Some(&(&vector.total_weight() - &written) * vector.scale())
            },
        )
    }

    /// The `~` of a declaration.
    pub(super) fn normalisation(&mut self, node: Node) -> Written {
        let [weights] = self.arguments(node)?;
        let is_matrix = matches!(self.value_of(node)?, Value::Matrix(_));
        let (i, j) = self.state_letters();
        if !matches!(self.op(self.subject(weights)), Op::Define(_)) {
            let letter = if is_matrix { self.letter(&["W", "C"]) } else { self.weight_letter() };
            self.page.aliases.insert(self.subject(weights), letter);
        }
        self.say("The weights are");
        self.present(weights)?;
        if is_matrix {
            let (w, kernel) = (self.named_matrix(weights)?, self.named_matrix(node)?);
            let k = self.letter(&["k", "z"]);
            let quotient = w.of([&i, &j]).over(Term::sum_over(k.clone(), w.of([&i, &k])));
            self.say(sentence![
                "Divide each row by its total: ",
                kernel.of([&i, &j]).equals(quotient),
                "."
            ]);
            return self.row_totals(&w, &kernel);
        }
        let (w, law) = (self.named_vector(weights)?, self.named_vector(node)?);
        let (support, total) = (w.support(), &w.value.total_weight() * w.value.scale());
        let sides = [
            self.total_in_letters(&w, total.clone()),
            self.total(&w, &support)?,
            total.clone().into(),
        ];
        self.say("Divide each by their total.");
        let first = *support.first().ok_or(Gap::Unavailable)?;
        let example = self.worked([law.at(first)], w.at(first).over(total.into()), None)?;
        self.lines("", vec![self.chain(sides)?, example]);
        Ok(())
    }

    /// The total of each of the first rows, and one entry of it.
    fn row_totals(&mut self, weights: &NamedMatrix, kernel: &NamedMatrix) -> Written {
        let size = weights.value.size();
        for from in 0..self.shown(size) as State {
            let entries: Vec<_> = weights.value.row(from).map(|(_, weight)| weight).collect();
            let to = weights.value.successors(from).next().ok_or(Gap::Unavailable)?;
            let quotient = Term::from(weights.get(from, to)).over(self.sum_of_numbers(&entries)?);
            self.line("", self.worked([kernel.at(from, to)], quotient, None)?);
        }
        self.say("The other entries are found in the same way, so each row sums to 1.");
        Ok(())
    }
}

/// Whether a declaration as written says more than its value does.
fn is_formula(written: &Term) -> bool {
    let Term::Related(_, rest) = written else { return false };
    !matches!(rest.as_slice(), [(_, Term::Tuple(_) | Term::Matrix { .. })])
}
