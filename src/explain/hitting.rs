//! Hitting probabilities and mean hitting times, by first-step analysis.

use super::Explainer;
use super::first_step::FirstStep;
use super::graph::{Search, path_to};
use super::notation::NamedMatrix;
use super::page::{FEW, Gap, Topic, Written};
use super::reading::item_at;
use super::structure::SEARCHED_MOVES;
use crate::chain::{State, Value};
use crate::derivation::{Sentence, Term};
use crate::proof::{Node, Op};
use crate::sentence;

/// What is asked about reaching a set of states.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Hit {
    Probability,
    Time,
}

impl Hit {
    fn of(op: &Op) -> Option<Self> {
        match op {
            Op::HittingProbability => Some(Self::Probability),
            Op::HittingTime => Some(Self::Time),
            _ => None,
        }
    }
}

impl Explainer<'_> {
    /// `hitting_probability` or `hitting_time`: the whole vector, or what a given start needs.
    pub(super) fn hitting(&mut self, node: Node, start: Option<State>) -> Written {
        let [kernel, target] = self.arguments(node)?;
        let (kernel, target, values) =
            (self.matrix(kernel)?, self.target_of(target)?, self.value_of(node)?);
        let hit = Hit::of(self.op(node)).ok_or(Gap::Unavailable)?;
        if let Some(start) = start
            && self.evident_start(&kernel, &target, &values, start)?
        {
            return Ok(());
        }
        let letter = self.page.aliases.get(&node).cloned();
        let letter = self.hitting_values(hit, &kernel, &target, &values, letter, start)?;
        self.note_seen(Topic::Step(node), node);
        match start {
            Some(start) => self.read_off(&letter, &values, start)?,
            None => {
                self.present_vector(Some(letter.clone()), &values, false);
                self.page.aliases.insert(node, letter);
            }
        }
        Ok(())
    }

    /// Whether the equations behind a vector of hitting times or chances have been solved.
    pub(super) fn is_solved(&self, node: Node) -> bool {
        let node = self.subject(node);
        let (Some(hit), Ok([kernel, target])) = (Hit::of(self.op(node)), self.arguments(node))
        else {
            return false;
        };
        self.target_of(target)
            .is_ok_and(|target| self.has_seen(&Topic::Hitting(hit, self.subject(kernel), target)))
    }

    /// `h(a) = h(b) = 0`, or for many states "h = 0 on {…}".
    fn given(&self, letter: &Term, states: &[State], value: Term) -> Sentence {
        let names = states.iter().take(FEW).map(|&state| self.notation.apply(letter, state));
        match names.reduce(Term::equals).filter(|_| states.len() <= FEW) {
            Some(names) => names.equals(value).into(),
            None => sentence![letter.clone().equals(value), " on ", self.set(states)],
        }
    }

    /// A state by its name, or a set of them.
    pub(super) fn goal(&self, target: &[State]) -> Term {
        if let &[state] = target { self.notation.state(state) } else { self.set(target) }
    }

    /// Explains a start that needs no equations, and says whether it is one.
    fn evident_start(
        &mut self,
        kernel: &NamedMatrix,
        target: &[State],
        values: &Value,
        start: State,
    ) -> Written<bool> {
        let (from, goal) = (self.notation.state(start), self.goal(target));
        match item_at(values, &[start as usize]) {
            _ if target.binary_search(&start).is_ok() => {
                self.say(sentence!["Started at ", from, ", the chain has arrived at time 0."]);
            }
            Some(Value::Infinity) => self.uncertain_arrival(kernel, target, start)?,
            Some(Value::Number(chance)) if chance.is_zero() => {
                self.say(sentence!["No path leads from ", from, " to ", goal, "."]);
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn uncertain_arrival(
        &mut self,
        kernel: &NamedMatrix,
        target: &[State],
        start: State,
    ) -> Written {
        let (from, goal) = (self.notation.state(start), self.goal(target));
        let escape = (kernel.value.stored() <= self.at_most(SEARCHED_MOVES))
            .then(|| escape(kernel, target, start))
            .flatten();
        self.say(match escape.as_deref() {
            Some([_]) => sentence![
                "No path leads from ",
                from,
                " to ",
                goal,
                ", so the mean time is infinite."
            ],
            Some(path @ [.., end]) => sentence![
                "The chain may take the path ",
                self.walk(kernel, path)?,
                ", and from ",
                self.notation.state(*end),
                " no path leads to ",
                goal,
                ". So with positive probability it never arrives, and the mean time is infinite."
            ],
            _ => sentence![
                "From ",
                from,
                " the chain may get to a state with no path to ",
                goal,
                ", so the mean time is infinite."
            ],
        });
        Ok(())
    }

    /// Derives the chances or mean times of reaching a set, unless the reader has seen them.
    /// Returns their letter.
    pub(super) fn hitting_values(
        &mut self,
        hit: Hit,
        kernel: &NamedMatrix,
        target: &[State],
        values: &Value,
        letter: Option<Term>,
        wanted: Option<State>,
    ) -> Written<Term> {
        let (i, goal) = (self.state_letters().0, self.goal(target));
        let (usual_letter, meaning, reward) = match hit {
            Hit::Probability => (
                self.letter(&["h", "g", "u"]),
                sentence!["the probability of ever reaching ", goal, " from ", &i],
                0,
            ),
            Hit::Time => (
                self.mean_time_letter(),
                sentence!["the mean number of steps from ", &i, " to ", goal],
                1,
            ),
        };
        let letter = letter.unwrap_or(usual_letter);
        let meaning = sentence!["Let ", letter.clone().call([i]), " be ", meaning];
        if !self.note_seen(Topic::Hitting(hit, kernel.node, target.to_vec()), kernel.node) {
            self.say(sentence![meaning, ", as found above."]);
            return Ok(letter);
        }
        let x = FirstStep { letter, values, stops: target, reward: &|_| reward.into(), wanted };
        let is_lost = |&state: &State| match hit {
            Hit::Probability => x.is_zero(state),
            Hit::Time => x.is_infinite(state),
        };
        let lost: Vec<_> = kernel.value.states().filter(is_lost).collect();
        self.say(sentence![meaning, ". ", self.known_values(hit, &x, &lost)]);
        if hit == Hit::Time || !lost.is_empty() {
            self.first_step_analysis(kernel, &x, (reward != 0).then(|| reward.into()))?;
        }
        Ok(x.letter)
    }

    /// The values that need no equation: on the target, and on the states that are `lost`.
    fn known_values(&self, hit: Hit, x: &FirstStep, lost: &[State]) -> Sentence {
        let (i, goal) = (self.state_letters().0, self.goal(x.stops));
        let on_target =
            |value: i64| sentence!["Then ", self.given(&x.letter, x.stops, value.into())];
        let on_lost = |value| self.given(&x.letter, lost, value);
        let all_lead = sentence!["Every state has a path to ", &goal];
        match (hit, lost.is_empty()) {
            (Hit::Probability, true) => sentence![
                all_lead,
                ", and a finite chain cannot avoid for ever what it can always reach. So ",
                x.letter.clone().call([i.clone()]).equals(1.into()),
                " for every ",
                i,
                "."
            ],
            (Hit::Probability, false) => {
                sentence![
                    on_target(1),
                    ". Where no path leads to ",
                    goal,
                    ", ",
                    on_lost(0.into()),
                    "."
                ]
            }
            (Hit::Time, true) => {
                sentence![on_target(0), ". ", all_lead, ", so the times are finite."]
            }
            (Hit::Time, false) => sentence![
                on_target(0),
                ". Where the chain may never arrive, ",
                on_lost(Term::Infinity),
                "."
            ],
        }
    }
}

/// A path from `start` that avoids the target and ends where the target is out of reach.
fn escape(kernel: &NamedMatrix, target: &[State], start: State) -> Option<Vec<State>> {
    let backwards = kernel.value.transpose();
    let mut leads_there = vec![false; backwards.size()];
    for &goal in target {
        if !leads_there[goal as usize] {
            let search = Search::whole(&backwards, goal, |state| !leads_there[state as usize]);
            search.order.iter().for_each(|&state| leads_there[state as usize] = true);
        }
    }
    let avoids = |state| target.binary_search(&state).is_err();
    path_to(&kernel.value, start, usize::MAX, avoids, |state| !leads_there[state as usize])
}
