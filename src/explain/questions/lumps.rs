//! Functions of the state: their law, and whether they make a Markov chain.

use super::setting::law_operand;
use crate::explain::parameters::ask_core;
use crate::explain::prelude::*;
use crate::proof::Lumps;
use itertools::Itertools;

/// The states, grouped by the value of a function.
struct Groups {
    function: Term,
    lumps: Lumps,
    members: Vec<Vec<State>>,
}

impl Groups {
    /// Names the groups of a step's second operand.
    fn introduce(page: &mut Page, node: Node) -> Outcome<Self> {
        let operand = page.log.operand(node, 1)?;
        let fact = page.log.fact(operand)?;
        let lumps = ask_core(page.log, |cx| Lumps::of(cx, fact))?;
        let mut members = vec![Vec::new(); lumps.values.len()];
        (0..).zip(&lumps.lump_of).for_each(|(state, &lump)| members[lump].push(state));
        let function = match page.names.of(operand) {
            name @ Term::Symbol(_) => name,
            _ => page.names.letter(&["f", "g"]),
        };
        let groups = Self { function, lumps, members };
        let shown = page.detail.all_or(groups.members.len(), 2 * FEW, FEW);
        let group = |lump| {
            sentence![groups.value(page, lump), " on ", state_set(page, &groups.members[lump])]
        };
        let more = (shown < groups.members.len()).then(|| "so on".into());
        let list = Sentence::list((0..shown).map(group).chain(more));
        let named = Topic::Working(page.log.subject(operand), groups.function.to_string());
        if page.note_seen(named, node) {
            page.say(sentence!["The function ", &groups.function, " is ", list, "."]);
        }
        Ok(groups)
    }

    fn value(&self, page: &Page, lump: usize) -> Term {
        page.names.bounded(&self.lumps.values[lump])
    }

    /// The chance of a move from a state into a group, as a sum of entries.
    fn entering(
        &self,
        page: &Page,
        kernel: &NamedMatrix,
        from: State,
        lump: usize,
    ) -> Outcome<Term> {
        let mut targets = kernel.targets(from);
        targets.retain(|&to| self.lumps.lump_of[to as usize] == lump);
        sum_of(page, &targets, |&to| kernel.at(from, to))
    }
}

pub fn lumpability(page: &mut Page, node: Node) -> Outcome {
    let (kernel, groups) = (kernel_of(page, node)?, Groups::introduce(page, node)?);
    let Some(Counterexample::Lumps(fault)) = page.log.failure(node)? else {
        return rows_agree(page, node, &kernel, &groups);
    };
    let into = groups.lumps.values.iter().position(|value| *value == fault.into).or_fault()?;
    let [one, other] = fault.states.map(|state| page.notation.state(state));
    page.say(sentence![
        "The states ",
        one,
        " and ",
        other,
        match kernel.is_rates {
            true => " have the same value, but different rates of moving to the value ",
            false => " have the same value, but different chances that the next value is ",
        },
        groups.value(page, into),
        "."
    ]);
    for from in fault.states {
        let (name, sum) = (page.notation.state(from), groups.entering(page, &kernel, from, into)?);
        let value = sum.value().or_fault()?;
        let chance = kernel.name.clone().call([name, state_set(page, &groups.members[into])]);
        write_working(page, "", Some(chance.known(value)), sum, None)?;
    }
    page.close_with("So the law of the next value depends on more than the present one.")
}

pub fn lump(page: &mut Page, node: Node) -> Outcome {
    let (kernel, groups) = (kernel_of(page, node)?, Groups::introduce(page, node)?);
    rows_agree(page, node, &kernel, &groups)?;
    page.close_with("Each value's common row is its row of the lumped matrix.")
}

/// A table of each state's chances of the next value, in which each group has one row.
fn rows_agree(page: &mut Page, node: Node, kernel: &NamedMatrix, groups: &Groups) -> Outcome {
    let function = page.log.subject(page.log.operand(node, 1)?);
    let noun = if kernel.is_rates { "rate" } else { "chance" };
    if !page.note_seen(Topic::Working(kernel.node, format!("lumps {function:?}")), node) {
        return page.close_with(format!(
            "States with one value have the same {noun} of each value next, as shown above."
        ));
    }
    page.say(format!(
        "For each state, add up its {noun}s of moving to the states with each value."
    ));
    let columns = page.detail.all_or(groups.members.len(), 2 * FEW, FEW);
    let states = groups.members.iter().flatten().copied().collect_vec();
    let mut rows = Vec::new();
    for &from in &states[..page.detail.shown(states.len())] {
        let value = groups.value(page, groups.lumps.lump_of[from as usize]);
        let mut row = vec![value.into(), page.notation.state(from).into()];
        for lump in 0..columns {
            let sum = groups.entering(page, kernel, from, lump)?;
            let sides = [with_numbers(&sum), sum.value().or_fault()?.into()];
            row.push(Term::from(readable_chain(page.detail, sides)?).into());
        }
        rows.push(row);
    }
    let into = (0..columns).map(|lump| sentence!["to ", groups.value(page, lump)]);
    let header = [(&groups.function).into(), "state".into()].into_iter().chain(into).collect_vec();
    let left = states.len() - rows.len();
    page.table(header, rows);
    page.others(groups.members.len() - columns, "column", "found");
    page.others(left, "state", "checked");
    page.close_with(
        "States with one value have the same row. So the law of the next value depends only on \
         the present one, and the values form a Markov chain from every start.",
    )
}

pub fn marginal(page: &mut Page, node: Node) -> Outcome {
    let mu = law_operand(page, page.log.operand(node, 0)?)?;
    let (groups, masses) = (Groups::introduce(page, node)?, page.log.value_of(node)?);
    page.say("The chance of a value is the total mass of its states.");
    let shown = page.detail.shown(groups.members.len());
    for (lump, states) in groups.members.iter().enumerate().take(shown) {
        let total = number_at(&masses, &[lump]).or_fault()?;
        let event = groups.function.clone().equals(groups.value(page, lump));
        let sum = sum_to(page, states, |&state| mu.at(state), &total)?;
        evaluate(page, Term::probability(Some(mu.name.clone()), event, None).known(total), sum)?;
    }
    page.others(groups.members.len() - shown, "chance", "found");
    Ok(())
}
