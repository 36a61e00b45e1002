//! The proof that a mean is infinite.

use super::setting::Setting;
use super::tally::{Kind, Tally};
use crate::chain::Search;
use crate::explain::prelude::*;
use crate::explain::structure::graph::{leads_to, path_to};
use itertools::Itertools;

/// If a tally can grow for ever, shows how.
pub fn prove_infinite(page: &mut Page, setting: &Setting, tally: &Tally) -> Outcome<bool> {
    let (kernel, (unknowns, _)) = (&setting.kernel, tally.split(setting));
    let outside = kernel.states().filter(|i| unknowns.binary_search(i).is_err()).collect_vec();
    let escapes = leads_to(&kernel.value, &outside);
    let trapped = unknowns.into_iter().find(|&state| !escapes[state as usize]);
    let Some(trapped) = trapped.filter(|_| tally.discount.is_one()) else { return Ok(false) };
    let class = closed_class_from(kernel, trapped);
    let starts = setting.starts().into_iter().map(|(state, _)| state);
    let path = starts.filter(|start| !tally.at_once.contains_key(start)).find_map(|start| {
        let goes_on = |state| !tally.stops.contains_key(&state);
        path_to(&kernel.value, start, goes_on, |state| class.binary_search(&state).is_ok())
    });
    let path = path.or_fault()?;
    let place = match class[..] {
        [state] => sentence!["the absorbing state ", page.notation.state(state)],
        _ => sentence!["the closed class ", state_set(page, &class)],
    };
    let way = match path.len() {
        1 if setting.start_state().is_some() => "The chain starts in ".into(),
        1 => "With positive probability the chain starts in ".into(),
        _ => sentence![
            "With positive probability the chain takes the path ",
            checked_walk(page, kernel, &path)?,
            " into "
        ],
    };
    let goal = (!tally.stops.is_empty()).then(|| goal_name(page, &tally.stop_states()));
    let never =
        goal.map_or_else(Sentence::default, |goal| sentence![", and then never reaches ", goal]);
    let is_inside = |((from, _), _): &(&(State, State), _)| class.binary_search(from).is_ok();
    let (&(from, to), cost) = tally.costs.iter().find(is_inside).or_fault()?;
    page.say(match tally.kind {
        Kind::Time => {
            sentence![
                way,
                place,
                never,
                ", so that ",
                tally.name.clone().equals(Term::Infinity),
                "."
            ]
        }
        _ => sentence![
            way,
            place,
            never,
            ". There it makes the move ",
            page.notation.arrow(from, to),
            " infinitely often, which adds ",
            cost,
            " each time. No move that can recur adds a term of the other sign, so the sum diverges."
        ],
    });
    Ok(true)
}

/// A closed class that a state leads to.
fn closed_class_from(kernel: &NamedMatrix, mut from: State) -> Vec<State> {
    loop {
        let reached = Search::new(kernel.size(), [from], |i| kernel.successors(i)).collect_vec();
        let returns = leads_to(&kernel.value, &[from]);
        match reached.iter().rfind(|&&state| !returns[state as usize]) {
            Some(&further) => from = further,
            None => return reached.into_iter().sorted().collect(),
        }
    }
}
