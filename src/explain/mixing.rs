//! Distances to equilibrium, and the mixing time.

use super::Explainer;
use super::notation::{NamedMatrix, NamedVector};
use super::page::{DOZEN, Gap, Written};
use super::stages::{marked, with_numbers};
use crate::chain::{Matrix, State, product};
use crate::derivation::{Relation, Sentence, Step, Term, counted};
use crate::number::Scalar;
use crate::proof::Node;
use crate::sentence;

impl Explainer<'_> {
    pub(super) fn total_variation(&mut self, node: Node) -> Written {
        let [first, second] = self.arguments(node)?;
        let (mu, nu, (i, _)) = (self.vector(first)?, self.vector(second)?, self.state_letters());
        let formula = Term::from(Scalar::HALF)
            .times(Term::sum_over(i.clone(), mu.of([&i]).minus(nu.of([&i])).abs()));
        self.say(sentence!["The total variation distance is ", formula, "."]);
        let total = self.number(node)?;
        self.or_leave_out(|this| {
            this.conclude(node, this.distance(&|state| mu.at(state), &nu, &total)?)
        })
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
            let period = long_run.classes.closed().find_map(|(_, class)| class.period);
            self.say(never_mixes(&kernel, &pi, period.unwrap_or(1)));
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
        if !self.small(kernel)?.is_numeric() {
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

/// Why a mixing time is infinite. With period 1, that happens only if the distance must be 0.
fn never_mixes(kernel: &NamedMatrix, pi: &NamedVector, period: u32) -> Sentence {
    let size = kernel.value.size();
    match period {
        1 => sentence![
            format!("If a power of a kernel on {} had every row equal to ", counted(size, "state")),
            &pi.name,
            ", so would ",
            kernel.raised(size as u64),
            ". It does not, so the distance is never 0."
        ],
        _ => sentence![
            format!("The period is {period}, so from a recurrent state the chain is at each time "),
            format!("confined to one of {period} sets, each of mass "),
            &Scalar::ratio(1, period),
            ". So the distance never falls below ",
            &Scalar::ratio(period - 1, period),
            "."
        ],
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
