//! The limit of the powers, the fundamental matrix, and distances to equilibrium.

use super::Explainer;
use super::notation::{Named, NamedMatrix, NamedVector};
use super::page::{DOZEN, Gap, Topic, Written, counted};
use super::periods::is_numeric;
use super::stages::{marked, with_numbers};
use super::stationary::law;
use crate::chain::{Matrix, State, Value, Vector, product};
use crate::derivation::{Relation, Sentence, Step, Term};
use crate::number::Scalar;
use crate::proof::{Classes, LongRun, Node};
use crate::sentence;
use std::sync::Arc;

impl<'a> Explainer<'a> {
    fn in_the_long_run(&mut self, node: Node) -> Written<(NamedMatrix<'a>, &'a LongRun)> {
        let &kernel = self.operands(node).first().ok_or(Gap::Unavailable)?;
        Ok((self.matrix(kernel)?, self.long_run_of(kernel)?))
    }

    pub(super) fn limit(&mut self, node: Node) -> Written {
        let (kernel, long_run) = self.in_the_long_run(node)?;
        let classes = &long_run.classes;
        self.say("The limit exists when each closed class has period 1.");
        self.periods_are_one(&kernel, classes, true)?;
        let letter = self.recall_laws(&kernel, long_run)?;
        if classes.closed().nth(1).is_none() {
            let settles =
                if classes.classes.len() > 1 { "ends in the one closed class and " } else { "" };
            self.say(sentence![
                "From any start the chain ",
                settles,
                "forgets where it began, so each row of the limit is ",
                letter,
                "."
            ]);
            return Ok(());
        }
        self.say(sentence![
            "The chain ends in some closed class, and there settles to that class's distribution. So each row of the limit ",
            "is a mixture of these distributions, weighted by the chances of ending in each class."
        ]);
        self.abbreviate(node)?;
        self.absorption(&kernel, long_run, &self.named_matrix(node)?, &letter)
    }

    /// The chances of ending in the first closed classes, and an entry of the limit for each.
    fn absorption(
        &mut self,
        kernel: &NamedMatrix<'a>,
        long_run: &LongRun,
        limit: &NamedMatrix,
        letter: &Term,
    ) -> Written {
        let classes: &Classes = &long_run.classes;
        let closed: Vec<_> = classes.closed().collect();
        let transient: Vec<_> =
            kernel.value.states().filter(|&state| !classes.of(state).closed).collect();
        if transient.is_empty() || self.small(kernel).is_err() && limit.value.stored() > 10_000 {
            return Ok(());
        }
        let shown = if self.is_full() { closed.len() } else { 1 };
        for (number, &(place, class)) in (1..).zip(&closed[..shown]) {
            let chance = |from| class.states.iter().map(|&to| limit.get(from, to)).sum::<Scalar>();
            let values = Value::from(kernel.value.states().map(chance).collect::<Vector>());
            self.part(sentence!["Ending in ", self.goal(&class.states)], |this| {
                let h = this.hitting_probabilities(kernel, &class.states, &values, None, None)?;
                this.present_vector(Some(h.clone()), &values, false);
                let from = transient
                    .iter()
                    .copied()
                    .find(|&from| !chance(from).is_zero())
                    .unwrap_or(transient[0]);
                let (pi, to) = (
                    law(kernel, long_run, place, letter.clone().subscript(number.into())),
                    class.states[0],
                );
                let entry = this.notation.apply(&h, from).known(chance(from)).times(pi.at(to));
                this.line("for example", this.answer(Some(limit.at(from, to)), entry)?);
                Ok(())
            })?;
        }
        match closed.len() - shown {
            1 if shown == 1 => self.say(sentence![
                "Otherwise the chain ends in ",
                self.goal(&closed[1].1.states),
                "."
            ]),
            left => self.others(left, "closed class", "treated"),
        }
        Ok(())
    }

    /// "Z = (I − K + Π)⁻¹ − Π, where each row of Π is π"
    fn convention(&self, z: &Term, kernel: &NamedMatrix, pi: &NamedVector) -> Sentence {
        let rows = self.letter(&["Π"]);
        let inverse =
            self.letter(&["I"]).minus(kernel.name.clone()).plus(rows.clone()).power((-1).into());
        sentence![
            z.clone().equals(inverse.minus(rows.clone())),
            ", where each row of ",
            rows,
            " is ",
            &pi.name
        ]
    }

    pub(super) fn fundamental(&mut self, node: Node) -> Written {
        let (kernel, long_run) = self.in_the_long_run(node)?;
        let pi = self.the_law(&kernel, long_run)?;
        self.abbreviate(node)?;
        let (z, (i, j)) = (self.named_matrix(node)?, self.state_letters());
        self.say(sentence![
            "Books differ. Here ",
            self.convention(&z.name, &kernel, &pi),
            ", as in Aldous and Fill; Kemeny and Snell do not subtract ",
            self.letter(&["Π"]),
            "."
        ]);
        if !self.note_seen(Topic::Fundamental(kernel.node), node) {
            self.say("It was found above.");
            return Ok(());
        }
        let t = self.letter(&["t", "m", "τ"]);
        let t_i = t.clone().call([i.clone()]);
        self.say(sentence![
            "Column ",
            &j,
            " follows from the mean times ",
            &t_i,
            " to reach ",
            &j,
            ":"
        ]);
        self.display(
            z.of([&j, &j]).equals(
                pi.of([&j]).times(Term::sum_over(i.clone(), pi.of([&i]).times(t_i.clone()))),
            ),
        );
        self.display(z.of([&i, &j]).equals(z.of([&j, &j]).minus(pi.of([&j]).times(t_i))));
        let size = kernel.value.size();
        if self.small(&kernel).is_err() {
            self.say(
                "The equations for the times were solved exactly, and each solution was checked.",
            );
            return Ok(());
        }
        let shown = if size <= self.at_most(2) { size } else { 1 };
        for to in 0..shown as State {
            self.part(sentence!["Column ", self.notation.state(to)], |this| {
                this.fundamental_column(&kernel, &pi, &z, &t, to)
            })?;
        }
        self.others(size - shown, "column", "found");
        Ok(())
    }

    fn fundamental_column(
        &mut self,
        kernel: &NamedMatrix<'a>,
        pi: &NamedVector,
        z: &NamedMatrix,
        t: &Term,
        to: State,
    ) -> Written {
        let mass = pi.value.get(to);
        let time = |from| (z.get(to, to) - z.get(from, to)).over(&mass).ok_or(Gap::Unavailable);
        let times = Arc::new(kernel.value.states().map(time).collect::<Written<Vector>>()?);
        self.hitting_times(kernel, &[to], &Value::Vector(times.clone()), Some(t.clone()), None)?;
        let t = Named { name: t.clone(), value: times, node: kernel.node, notation: self.notation };
        let others: Vec<_> = kernel.value.states().filter(|&from| from != to).collect();
        let mean = self.sum(&others, |&from| pi.at(from).times(t.at(from)))?;
        self.say("So the column is:");
        self.line("", self.answer(Some(z.at(to, to)), pi.at(to).times(mean))?);
        for from in others {
            self.line(
                "",
                self.answer(Some(z.at(from, to)), z.at(to, to).minus(pi.at(to).times(t.at(from))))?,
            );
        }
        Ok(())
    }

    pub(super) fn kemeny(&mut self, node: Node) -> Written {
        let (kernel, long_run) = self.in_the_long_run(node)?;
        let pi = self.the_law(&kernel, long_run)?;
        let found = self.seen.get(&Topic::Fundamental(kernel.node)).copied();
        let letter =
            found.and_then(|z| self.own_name(z)).unwrap_or_else(|| self.letter(&["Z", "Y"]));
        if self.note_seen(Topic::KemenyConvention, node) {
            self.say(sentence![
                "Kemeny's constant is the mean time to reach a state drawn from ", &pi.name, ", and is the same from every start. ",
                "Here the start itself is reached at time 0; books that count a return instead get 1 more. It is the trace of ",
                self.convention(&letter, &kernel, &pi), "."
            ]);
        }
        let states: Vec<_> = kernel.value.states().collect();
        if let Some(found) = found {
            let z = Named { name: letter, ..self.named_matrix(found)? };
            self.say(sentence!["The fundamental matrix ", &z.name, " was found above."]);
            return self.conclude(node, self.sum(&states, |&state| z.at(state, state))?);
        }
        if !self.attempt(|this| this.mean_of_times(node, &kernel, &pi))? {
            self.say(
                "The fundamental matrix was found exactly, checked, and its diagonal added up.",
            );
        }
        Ok(())
    }

    /// Kemeny's constant as Σ π(j)·(the mean time from the first state to j).
    fn mean_of_times(&mut self, node: Node, kernel: &NamedMatrix, pi: &NamedVector) -> Written {
        let goals: Vec<_> = self.small(kernel)?.value.states().skip(1).collect();
        let (t, j) = (self.letter(&["t", "m", "τ"]), self.state_letters().1);
        let (start, time_to) = (self.notation.state(0), |goal: Term| t.clone().subscript(goal));
        let formula = Term::sum_over(
            j.clone(),
            pi.of([&j]).times(self.notation.apply(&time_to(j.clone()), 0)),
        );
        self.say(sentence![
            "Starting from ",
            start,
            " it is ",
            formula,
            ", where ",
            self.notation.apply(&time_to(j.clone()), 0),
            " is the mean time to reach ",
            j,
            "."
        ]);
        let (shown, mut terms) =
            (if self.is_full() { goals.len() } else { goals.len().min(1) }, Vec::new());
        for (place, &goal) in goals.iter().enumerate() {
            let others: Vec<_> = kernel.value.states().filter(|&state| state != goal).collect();
            let times = self.potential(kernel, &others, |_| Scalar::ONE)?;
            let letter = time_to(self.notation.state(goal));
            terms.push(pi.at(goal).times(self.notation.apply(&letter, 0).known(times.get(0))));
            if place < shown {
                let derive = |this: &mut Self| {
                    this.hitting_times(kernel, &[goal], &times.into(), Some(letter), Some(0))
                        .map(drop)
                };
                self.part(sentence!["Reaching ", self.notation.state(goal)], derive)?;
            }
        }
        if shown < goals.len() {
            self.say("The other times are found in the same way.");
        }
        self.conclude(node, self.sum(&terms, Term::clone)?)
    }

    pub(super) fn total_variation(&mut self, node: Node) -> Written {
        let [first, second] = self.arguments(node)?;
        let (mu, nu, (i, _)) = (self.vector(first)?, self.vector(second)?, self.state_letters());
        let formula = Term::from(Scalar::HALF)
            .times(Term::sum_over(i.clone(), mu.of([&i]).minus(nu.of([&i])).abs()));
        self.say(sentence!["The total variation distance is ", formula, "."]);
        let total = self.number(node)?;
        self.attempt(|this| this.conclude(node, this.distance(&|state| mu.at(state), &nu, &total)?))
            .map(drop)
    }

    /// ½·Σ |μ(i) − ν(i)|, whose value is known.
    fn distance(
        &self,
        mu: &dyn Fn(State) -> Term,
        nu: &NamedVector,
        total: &Scalar,
    ) -> Written<Term> {
        let states: Vec<_> = nu.value.states().collect();
        let gap = |&state: &State| mu(state).minus(nu.at(state)).abs();
        let sum = self.sum_to(&states, gap, &(total + total))?;
        Ok(Term::from(Scalar::HALF).times(sum))
    }

    pub(super) fn mixing_time(&mut self, node: Node) -> Written {
        let (kernel, long_run) = self.in_the_long_run(node)?;
        let (epsilon, pi) =
            (self.number(self.arguments::<2>(node)?[1])?, self.the_law(&kernel, long_run)?);
        let (d, n) = (self.letter(&["d", "D"]), self.time_letter());
        let within = d.clone().call([n.clone()]).related(Relation::LessOrEqual, (&epsilon).into());
        self.say(sentence![
            "Let ",
            d.clone().call([n.clone()]),
            " be the greatest total variation distance between a row of ",
            kernel.name.clone().power(n.clone()),
            " and ",
            &pi.name,
            ". It never grows. The mixing time is the least ",
            &n,
            " with ",
            within,
            "."
        ]);
        let Ok(steps) = self.natural(node) else {
            let period = long_run.classes.closed().find_map(|(_, class)| class.period).unwrap_or(1);
            self.say(match period {
                1 => sentence![
                    "If a power of a kernel on ", counted(kernel.value.size(), "state"), " had every row equal to ", &pi.name, ", so would ",
                    kernel.name.clone().power((kernel.value.size() as i64).into()), ". It does not, so the distance is never 0."
                ],
                _ => sentence![
                    format!("The period is {period}, so at each time the chain is confined to one of {period} sets, each of mass "),
                    &Scalar::ratio(1, period), ". So the distance never falls below ", &Scalar::ratio(period - 1, period), "."
                ],
            });
            return Ok(());
        };
        if !self.attempt(|this| this.distances(&kernel, &pi, &d, steps, &epsilon))? {
            let before = if steps > 0 { ", and not one step before" } else { "" };
            self.say(sentence![
                "The powers were computed exactly: the distance is within ",
                &epsilon,
                " at step ",
                &Scalar::from(steps as i64),
                before,
                "."
            ]);
        }
        Ok(())
    }

    /// The distances up to the mixing time, with the worst row worked out on each side of it.
    fn distances(
        &mut self,
        kernel: &NamedMatrix,
        pi: &NamedVector,
        d: &Term,
        steps: u64,
        epsilon: &Scalar,
    ) -> Written {
        if !is_numeric(self.small(kernel)?) {
            return Err(Gap::Unavailable);
        }
        let (budget, masses) = (self.side_budget(), pi.value.entries());
        let first = if steps <= self.at_most(DOZEN) as u64 { 0 } else { steps - 1 };
        let (mut power, mut rows, mut last_two) =
            (product::power(&kernel.value, first, &budget)?, Vec::new(), Vec::new());
        for step in first..=steps {
            let (worst, distance) = farthest_row(&power, &masses).ok_or(Gap::Unavailable)?;
            let time = Term::from(step as i64);
            rows.push(vec![
                (&time).into(),
                self.notation.state(worst).into(),
                self.cell(&distance.clone().into(), false),
            ]);
            if step + 1 >= steps {
                let name = kernel.name.clone().power(time.clone());
                let entry = |to| {
                    name.clone()
                        .call([worst, to].map(|s| self.notation.state(s)))
                        .known(power.get(worst, to).clone())
                };
                let sum = with_numbers(&self.distance(&entry, pi, &distance)?);
                let relation =
                    if step == steps { Relation::LessOrEqual } else { Relation::Greater };
                let sides = [d.clone().call([time]).known(distance.clone()), sum, distance.into()];
                last_two.push(marked(self.chain(sides)?)?.then(relation, epsilon.into())?);
            }
            power = product::matrix_matrix(&power, &kernel.value, &budget)?;
        }
        let n = self.time_letter();
        self.push(Step::Table {
            header: vec![(&n).into(), "worst start".into(), d.clone().call([n]).into()],
            rows,
        });
        last_two.into_iter().for_each(|equation| self.line("", equation));
        Ok(())
    }
}

/// The first row that is farthest from the masses, with its total variation distance.
fn farthest_row(matrix: &Matrix, masses: &[Scalar]) -> Option<(State, Scalar)> {
    let distance = |from| {
        let excess = matrix.row(from).map(|(to, entry)| entry - &masses[to as usize]);
        (
            from,
            excess.filter(|excess| excess.sign().is_some_and(|sign| sign.is_gt())).sum::<Scalar>(),
        )
    };
    matrix.states().map(distance).reduce(|best, row| {
        if row.1.compare(&best.1).is_some_and(|o| o.is_gt()) { row } else { best }
    })
}
