//! Periods, and what depends on them: aperiodicity, ergodicity and convergence.

use super::classes::{SEARCHED_MOVES, classification, closed_subset, communication};
use super::graph::{least_positive_power, returns};
use crate::chain::product;
use crate::explain::parameters::sure_moves;
use crate::explain::prelude::*;
use crate::proof::Classes;

/// A positive power is printed for chains of up to this many states, and up to this exponent.
const PRINTED_POWER: (usize, u64) = (5, 10);

pub fn period(page: &mut Page, node: Node) -> Outcome {
    let (kernel, classes) = classified(page, node)?;
    let state = match page.log.operands(node) {
        &[_, state] => page.log.state_of(state)?,
        _ => {
            page.say("The chain is irreducible, so all its states have the same period.");
            0
        }
    };
    class_period(page, &kernel, classes, state)
}

/// Why the class of a state has its period.
pub fn class_period(
    page: &mut Page,
    kernel: &NamedMatrix,
    classes: &Classes,
    state: State,
) -> Outcome {
    let (class, place) = (classes.of(state), classes.class_of[state as usize] as usize);
    let period = class.period.or_fault()?;
    let subject = match class.states.len() {
        1 => sentence!["state ", page.notation.state(state)],
        _ if classes.classes.len() == 1 => "the chain".into(),
        _ => sentence!["the class ", state_set(page, &class.states)],
    };
    let has_period = sentence![subject, format!(" has period {period}")];
    if !page.note_seen(Topic::Period(kernel.node, place), kernel.node) {
        return page.close_with(sentence!["As shown above, ", has_period, "."]);
    }
    let graph = sure_moves(page.log, kernel)?;
    let stays = |&state: &State| !graph.get(state, state).is_zero();
    if let Some(lazy) = [state].iter().chain(&class.states).copied().find(stays) {
        let entry = Term::from(worked_out(page.detail, None, kernel.at(lazy, lazy), None)?);
        return page.close_with(sentence![
            "Since ",
            entry,
            ", a return can take one step, so ",
            has_period,
            "."
        ]);
    }
    if period > 1 {
        cyclic_classes(page, kernel, classes, state, period)?;
    }
    if kernel.stored() > page.detail.at_most(SEARCHED_MOVES) {
        return page.close_with(sentence![
            format!("The lengths of the cycles have greatest common divisor {period}, so "),
            has_period,
            "."
        ]);
    }
    let walks = returns(&graph, &class.states, state);
    let lengths: Vec<_> = walks.iter().map(|walk| walk.len() - 1).collect();
    let gcd = lengths.iter().fold(0, |gcd, &length| num_integer::gcd(gcd, length));
    let gcd = Term::word("gcd")
        .call(lengths.iter().map(|&n| (n as i64).into()))
        .known((gcd as i64).into());
    let gcd = Term::from(Equation::equal([gcd, i64::from(period).into()])?);
    let trips =
        walks.iter().map(|walk| checked_walk(page, kernel, walk)).collect::<Outcome<Vec<_>>>()?;
    let (trips, takes) =
        (Sentence::list(trips), Sentence::list(lengths.iter().map(usize::to_string)));
    page.close_with(match walks.len() {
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
    })
}

fn cyclic_classes(
    page: &mut Page,
    kernel: &NamedMatrix,
    classes: &Classes,
    state: State,
    period: u32,
) -> Outcome {
    let shown = page.detail.all_or(period as usize, DOZEN / 2, FEW);
    let mut sets = vec![Vec::new(); shown];
    for &member in &classes.of(state).states {
        let phase = (classes.depth[member as usize] % period) as usize;
        sets.get_mut(phase).into_iter().for_each(|set| set.push(member));
    }
    let round = Term::clipped(period as usize, shown, |phase| state_set(page, &sets[phase]));
    let inside = if classes.of(state).closed { "" } else { " within the class" };
    page.say(sentence![
        "Each move of ",
        &kernel.name,
        inside,
        " leads from one of these sets to the next, so every return takes a multiple of ",
        counted(period as usize, "step"),
        "."
    ]);
    page.display(arrows(round.into_iter().chain([state_set(page, &sets[0])])));
    Ok(())
}

/// `aperiodic` and `converges`.
pub fn aperiodicity(page: &mut Page, node: Node) -> Outcome {
    let (kernel, classes) = classified(page, node)?;
    let converges = *page.log.op(node) == Op::Converges;
    if let Some(&Counterexample::Periodic(place)) = page.log.failure(node)? {
        let (class, first) = (&classes.classes[place], classes.classes[place].states[0]);
        class_period(page, &kernel, classes, first)?;
        if converges {
            let (start, n) = (page.notation.state(first), page.names.time_letter());
            let entry = page.notation.entry(&kernel.name.clone().power(n.clone()), first, first);
            page.say(sentence![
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
        page.say("The powers converge exactly when each closed class has period 1.");
    }
    periods_are_one(page, &kernel, classes, converges)
}

/// That every class that can return has period 1; or only every closed class.
pub fn periods_are_one(
    page: &mut Page,
    kernel: &NamedMatrix,
    classes: &Classes,
    only_closed: bool,
) -> Outcome {
    classification(page, kernel, classes)?;
    let relevant =
        classes.classes.iter().filter(|c| c.period.is_some() && (c.closed || !only_closed));
    let (absorbing, firsts): (Vec<_>, Vec<_>) =
        relevant.partition(|class| class.closed && class.states.len() == 1);
    if !absorbing.is_empty() {
        page.say("An absorbing state has period 1.");
    }
    page.check_each(&firsts, "class", |page, class| {
        class_period(page, kernel, classes, class.states[0])
    })?;
    if !only_closed && classes.classes.iter().any(|class| class.period.is_none()) {
        page.say("The remaining states cannot return, so they have no period.");
    }
    Ok(())
}

pub fn ergodicity(page: &mut Page, node: Node) -> Outcome {
    let (kernel, classes) = classified(page, node)?;
    match page.log.failure(node)? {
        Some(&Counterexample::ClosedClass(place)) => {
            page.say("The chain is not irreducible.");
            closed_subset(page, &kernel, classes, place)
        }
        Some(_) => class_period(page, &kernel, classes, 0),
        None => {
            communication(page, &kernel, classes)?;
            class_period(page, &kernel, classes, 0)?;
            page.say("Being irreducible and aperiodic, it is ergodic.");
            page.attempt(|page| positive_power(page, &kernel)).map(drop)
        }
    }
}

fn positive_power(page: &mut Page, kernel: &NamedMatrix) -> Outcome {
    if sure_moves(page.log, kernel)?.stored() < kernel.stored() {
        return Err(Gap::Parameters);
    }
    let (least, zero) = least_positive_power(&kernel.value).ok_or(Gap::TooLong)?;
    let Some((from, to)) = zero else {
        return page.close_with(sentence!["Indeed every entry of ", &kernel.name, " is positive."]);
    };
    let entry = page.notation.entry(&kernel.raised(least - 1), from, to).equals(0.into());
    page.say(sentence![
        "Every entry of ",
        kernel.raised(least),
        " is positive. No lower power will do, as ",
        entry,
        "."
    ]);
    if kernel.size() <= PRINTED_POWER.0 && least <= PRINTED_POWER.1 && kernel.is_numeric() {
        let matrix = product::power(&kernel.value, least, &page.detail.side_budget())?;
        present_power(page, kernel, least, matrix);
    }
    Ok(())
}
