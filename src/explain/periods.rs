//! Periods, and what depends on them: aperiodicity, ergodicity and convergence.

use super::Explainer;
use super::graph::{least_positive_power, returns};
use super::notation::{NamedMatrix, arrows};
use super::page::{DOZEN, FEW, Gap, Topic, Written};
use super::structure::SEARCHED_MOVES;
use crate::chain::{State, product};
use crate::derivation::{Equation, Relation, Sentence, Term, counted};
use crate::proof::{Classes, Counterexample, Node, Op};
use crate::sentence;

/// A positive power is printed for chains of up to this many states, and up to this exponent.
const PRINTED_POWER: (usize, u64) = (5, 10);

impl Explainer<'_> {
    pub(super) fn period(&mut self, node: Node) -> Written {
        let (kernel, classes) = self.classified(node)?;
        let state = match self.operands(node) {
            &[_, state] => self.state_of(state)?,
            _ => {
                self.say("The chain is irreducible, so all its states have the same period.");
                0
            }
        };
        self.class_period(&kernel, classes, state)
    }

    /// Why the class of a state has its period.
    fn class_period(&mut self, kernel: &NamedMatrix, classes: &Classes, state: State) -> Written {
        let (class, place) = (classes.of(state), classes.class_of[state as usize] as usize);
        let period = class.period.ok_or(Gap::Unavailable)?;
        let subject = match class.states.len() {
            1 => sentence!["state ", self.notation.state(state)],
            _ if classes.classes.len() == 1 => "the chain".into(),
            _ => sentence!["the class ", self.set(&class.states)],
        };
        let has_period = sentence![subject, format!(" has period {period}")];
        if !self.note_seen(Topic::Period(kernel.node, place), kernel.node) {
            self.say(sentence!["As shown above, ", has_period, "."]);
            return Ok(());
        }
        let graph = self.sure_moves(kernel)?;
        let stays = |&state: &State| !graph.get(state, state).is_zero();
        if let Some(lazy) = [state].iter().chain(&class.states).copied().find(stays) {
            let entry = Term::from(self.worked(None, kernel.at(lazy, lazy), None)?);
            self.say(sentence![
                "Since ",
                entry,
                ", a return can take one step, so ",
                has_period,
                "."
            ]);
            return Ok(());
        }
        if period > 1 {
            self.cyclic_classes(kernel, classes, state, period)?;
        }
        if kernel.value.stored() > self.at_most(SEARCHED_MOVES) {
            self.say(sentence![
                format!("The lengths of the cycles have greatest common divisor {period}, so "),
                has_period,
                "."
            ]);
            return Ok(());
        }
        let walks = returns(&graph, &class.states, state);
        let lengths: Vec<_> = walks.iter().map(|walk| walk.len() - 1).collect();
        let gcd = lengths.iter().fold(0, |gcd, &length| num_integer::gcd(gcd, length));
        let gcd = Term::word("gcd")
            .call(lengths.iter().map(|&n| (n as i64).into()))
            .known((gcd as i64).into());
        let gcd = Term::from(Equation::equal([gcd, i64::from(period).into()])?);
        let trips =
            walks.iter().map(|walk| self.walk(kernel, walk)).collect::<Written<Vec<_>>>()?;
        let (trips, takes) =
            (Sentence::list(trips), Sentence::list(lengths.iter().map(usize::to_string)));
        self.say(match walks.len() {
            1 => sentence!["The return ", trips, " takes ", takes, " steps, so ", has_period, "."],
            _ => sentence![
                "The returns ",
                trips,
                " take ",
                takes,
                " steps. As ",
                gcd,
                ", ",
                has_period,
                "."
            ],
        });
        Ok(())
    }

    fn cyclic_classes(
        &mut self,
        kernel: &NamedMatrix,
        classes: &Classes,
        state: State,
        period: u32,
    ) -> Written {
        let shown = if period as usize <= self.at_most(DOZEN / 2) { period as usize } else { FEW };
        let mut sets = vec![Vec::new(); shown];
        for &member in &classes.of(state).states {
            let phase = (classes.depth[member as usize] % period) as usize;
            sets.get_mut(phase).into_iter().for_each(|set| set.push(member));
        }
        let round = Term::clipped(period as usize, shown, |phase| self.set(&sets[phase]));
        let inside = if classes.of(state).closed { "" } else { " within the class" };
        self.say(sentence![
            "Each move of ",
            &kernel.name,
            inside,
            " leads from one of these sets to the next, so every return takes a multiple of ",
            counted(period as usize, "step"),
            "."
        ]);
        self.display(arrows(round.into_iter().chain([self.set(&sets[0])])));
        Ok(())
    }

    /// `aperiodic` and `converges`.
    pub(super) fn aperiodicity(&mut self, node: Node) -> Written {
        let (kernel, classes) = self.classified(node)?;
        let converges = *self.op(node) == Op::Converges;
        if let Some(&Counterexample::Periodic(place)) = self.failure(node)? {
            let class = &classes.classes[place];
            self.class_period(&kernel, classes, class.states[0])?;
            if converges {
                let (start, n) = (self.notation.state(class.states[0]), self.time_letter());
                let entry =
                    kernel.name.clone().power(n.clone()).call([start.clone(), start.clone()]);
                self.say(sentence![
                    "So ",
                    entry,
                    " is 0 unless ",
                    n,
                    format!(" is a multiple of {}. ", class.period.unwrap_or(0)),
                    "It cannot tend to 0, as ",
                    start,
                    " lies in a finite closed class. So it has no limit."
                ]);
            }
            return Ok(());
        }
        if converges {
            self.say(
                "The powers of a finite kernel converge exactly when each closed class has period \
                 1.",
            );
        }
        self.periods_are_one(&kernel, classes, converges)
    }

    /// That every class that can return has period 1; or only every closed class.
    pub(super) fn periods_are_one(
        &mut self,
        kernel: &NamedMatrix,
        classes: &Classes,
        only_closed: bool,
    ) -> Written {
        self.classification(kernel, classes)?;
        let relevant =
            classes.classes.iter().filter(|c| c.period.is_some() && (c.closed || !only_closed));
        let (absorbing, firsts): (Vec<_>, Vec<_>) =
            relevant.partition(|class| class.closed && class.states.len() == 1);
        if !absorbing.is_empty() {
            let states: Vec<_> = absorbing.iter().map(|class| class.states[0]).collect();
            self.say(sentence![
                "An absorbing state has period 1, which covers ",
                self.set(&states),
                "."
            ]);
        }
        for class in &firsts[..self.shown(firsts.len())] {
            self.class_period(kernel, classes, class.states[0])?;
        }
        self.others(firsts.len() - self.shown(firsts.len()), "class", "checked");
        if !only_closed && classes.classes.iter().any(|class| class.period.is_none()) {
            self.say("The remaining states cannot return, so they have no period.");
        }
        Ok(())
    }

    pub(super) fn ergodicity(&mut self, node: Node) -> Written {
        let (kernel, classes) = self.classified(node)?;
        self.say("An ergodic, or regular, chain is irreducible and has period 1.");
        match self.failure(node)? {
            Some(&Counterexample::ClosedClass(place)) => {
                self.closed_subset(&kernel, classes, place)
            }
            Some(_) => self.class_period(&kernel, classes, 0),
            None => {
                self.communication(&kernel, classes)?;
                self.class_period(&kernel, classes, 0)?;
                self.attempt(|this| this.positive_power(&kernel)).map(drop)
            }
        }
    }

    fn positive_power(&mut self, kernel: &NamedMatrix) -> Written {
        if self.sure_moves(kernel)?.stored() < kernel.value.stored() {
            return Err(Gap::Unavailable);
        }
        let (least, zero) = least_positive_power(&kernel.value).ok_or(Gap::Unavailable)?;
        let power = |steps| kernel.raised(steps);
        let Some((from, to)) = zero else {
            self.say(sentence!["Indeed every entry of ", &kernel.name, " is positive."]);
            return Ok(());
        };
        let entry = power(least - 1).call([from, to].map(|state| self.notation.state(state)));
        self.say(sentence![
            "The first power with every entry positive is ",
            power(least),
            ", as ",
            entry.related(Relation::Equal, 0.into()),
            "."
        ]);
        if kernel.value.size() <= PRINTED_POWER.0 && least <= PRINTED_POWER.1 && kernel.is_numeric()
        {
            let matrix = product::power(&kernel.value, least, &self.side_budget())?;
            let matrix = Term::from_value(&matrix.into(), self.log.space(), DOZEN);
            self.present_matrix(Some(power(least)), matrix, false);
        }
        Ok(())
    }
}
