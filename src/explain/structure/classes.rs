//! Communicating classes and irreducibility.

use super::graph::round_trip;
use crate::chain::Search;
use crate::explain::prelude::*;
use crate::proof::{Class, Classes};

/// On more moves than this, no walks are looked for.
pub const SEARCHED_MOVES: usize = 50_000;

fn trip_through(page: &Page, kernel: &NamedMatrix, class: &[State]) -> Outcome<Term> {
    checked_walk(page, kernel, &round_trip(&kernel.value, class).or_fault()?)
}

pub fn irreducibility(page: &mut Page, node: Node) -> Outcome {
    let (kernel, classes) = classified(page, node)?;
    match page.log.failure(node)? {
        Some(&Counterexample::ClosedClass(place)) => closed_subset(page, &kernel, classes, place),
        _ => communication(page, &kernel, classes),
    }
}

/// Why not every state can be reached from every other.
pub fn closed_subset(
    page: &mut Page,
    kernel: &NamedMatrix,
    classes: &Classes,
    place: usize,
) -> Outcome {
    let states = &classes.classes[place].states;
    let outside = kernel.states().find(|state| states.binary_search(state).is_err());
    let outside = page.notation.state(outside.or_fault()?);
    let cannot_leave =
        |from: Sentence| sentence!["So the chain cannot get from ", from, " to ", &outside, "."];
    let (first, total) = (page.notation.state(states[0]), i64::from(!kernel.is_rates));
    if let &[state] = states.as_slice() {
        let stays =
            Term::from(readable_chain(page.detail, [kernel.at(state, state), total.into()])?);
        return page.close_with(sentence![
            "State ",
            first,
            " is absorbing: ",
            stays,
            ". ",
            cannot_leave("it".into())
        ]);
    }
    page.say(sentence![
        "No move leaves the set ",
        state_set(page, states),
        format!(": each of its rows sums to {total} within it.")
    ]);
    page.check_each(states, "row", |page, from| {
        let mut inside = kernel.targets(from);
        inside.retain(|to| states.binary_search(to).is_ok());
        let sum = sum_of(page, &inside, |&to| kernel.at(from, to))?;
        write_working(page, page.notation.state(from), None, sum, Some(total.into()))
    })?;
    page.close_with(cannot_leave(first.into()))
}

/// Why every state can be reached from every other.
pub fn communication(page: &mut Page, kernel: &NamedMatrix, classes: &Classes) -> Outcome {
    let states = &classes.classes[0].states;
    if !page.note_seen(Topic::Classes(kernel.node), kernel.node) {
        page.say("Every state leads to every other, as shown above.");
    } else if states.len() == 1 {
        page.say("There is only one state.");
    } else if states.len() <= DOZEN {
        page.say(sentence![
            "The round trip ",
            trip_through(page, kernel, states)?,
            " visits every state, so each leads to every other."
        ]);
    } else {
        paths_through_root(page, kernel, classes)?;
    }
    Ok(())
}

fn paths_through_root(page: &mut Page, kernel: &NamedMatrix, classes: &Classes) -> Outcome {
    let (size, root) = (kernel.size(), page.notation.state(0));
    let (farthest, depth) = (0..).zip(&classes.depth).max_by_key(|&(_, depth)| depth).or_fault()?;
    page.say(sentence![
        "From ",
        &root,
        " each of the ",
        counted(size, "state"),
        " can be reached, in at most ",
        counted(*depth as usize, if kernel.is_rates { "jump" } else { "step" }),
        ", and each has a path back. So every state leads to every other."
    ]);
    if kernel.stored() > page.detail.at_most(SEARCHED_MOVES) {
        return Ok(());
    }
    let backwards = kernel.transpose();
    let [mut out, mut back] = [&*kernel.value, &backwards]
        .map(|matrix| Search::new(size, [0], move |from| matrix.successors(from)));
    let order: Vec<_> = out.by_ref().collect();
    back.by_ref().for_each(drop);
    if page.detail.is_full() {
        let name = |state: Option<State>| {
            state.map_or_else(Sentence::default, |s| page.notation.state(s).into())
        };
        let row =
            |&state| vec![name(Some(state)), name(out.parent(state)), name(back.parent(state))];
        let header =
            ["state".into(), "is reached from".into(), sentence!["heads for ", root, " by"]];
        page.table(header, order[1..].iter().map(row).collect());
        return Ok(());
    }
    let home: Vec<_> = back.path(farthest).into_iter().rev().collect();
    let (there, home) =
        (checked_walk(page, kernel, &out.path(farthest))?, checked_walk(page, kernel, &home)?);
    page.close_with(sentence!["For example, there is the path ", there, ", and back ", home, "."])
}

/// `classes`, `closed_classes`, `transient` and `recurrent`.
pub fn class_sets(page: &mut Page, node: Node) -> Outcome {
    let (kernel, classes) = classified(page, node)?;
    if page.has_seen(&Topic::Classes(kernel.node)) {
        page.say(sentence!["The classes of ", &kernel.name, " were found above."]);
    } else {
        classification(page, &kernel, classes)?;
    }
    match page.log.op(node) {
        Op::Transient | Op::Recurrent => {
            page.say("The closed classes are finite, so recurrent. Any other state is transient.");
        }
        Op::PositiveRecurrent | Op::NullRecurrent => page.say(
            "The closed classes are finite, so positive recurrent. Any other state is transient.",
        ),
        _ => {}
    }
    Ok(())
}

/// Each class, why its states communicate, and whether it can be left. Once for a kernel.
pub fn classification(page: &mut Page, kernel: &NamedMatrix, classes: &Classes) -> Outcome {
    let count = classes.classes.len();
    if page.has_seen(&Topic::Classes(kernel.node)) {
        return Ok(());
    }
    if count == 1 {
        return communication(page, kernel, classes);
    }
    page.note_seen(Topic::Classes(kernel.node), kernel.node);
    let (absorbing, others): (Vec<_>, Vec<_>) =
        classes.classes.iter().partition(|class| class.closed && class.states.len() == 1);
    let absorbing: Vec<_> = absorbing.iter().map(|class| class.states[0]).collect();
    match absorbing[..] {
        [] => {}
        [state] => page.say(sentence![
            "State ",
            page.notation.state(state),
            " is absorbing, so it is a closed, recurrent class."
        ]),
        _ => page.say(sentence![
            "The states of ",
            state_set(page, &absorbing),
            " are absorbing, so each is a closed, recurrent class."
        ]),
    }
    let shown =
        if others.len() <= 2 * DOZEN { others.len() } else { page.detail.shown(others.len()) };
    for class in &others[..shown] {
        page.say(described(page, kernel, class)?);
    }
    page.others(others.len() - shown, "class", "found");
    Ok(())
}

fn described(page: &Page, kernel: &NamedMatrix, class: &Class) -> Outcome<Sentence> {
    let (states, first) = (&class.states, page.notation.state(class.states[0]));
    let set = state_set(page, states);
    let whole = match states.len() {
        1 => sentence!["State ", first, " is a class by itself"],
        2..=DOZEN => sentence![
            "The round trip ",
            trip_through(page, kernel, states)?,
            " joins the class ",
            set
        ],
        size => sentence![
            "Paths to and from ",
            first,
            " join the ",
            counted(size, "state"),
            " of the class ",
            set
        ],
    };
    Ok(match way_out(kernel, class) {
        Some((from, to)) => sentence![
            whole,
            ", which the chain can leave for good by ",
            page.notation.arrow(from, to),
            ", so it is transient."
        ],
        None => whole.and(", which no move leaves, so it is recurrent."),
    })
}

/// A move that leaves a class.
pub fn way_out(kernel: &NamedMatrix, class: &Class) -> Option<(State, State)> {
    let states = if class.closed { &[] } else { class.states.as_slice() };
    let mut moves = states.iter().flat_map(|&u| kernel.successors(u).map(move |v| (u, v)));
    moves.find(|(_, to)| states.binary_search(to).is_err())
}

pub fn transient_states(classes: &Classes) -> Vec<State> {
    classes.kernel.states().filter(|&state| !classes.of(state).closed).collect()
}
