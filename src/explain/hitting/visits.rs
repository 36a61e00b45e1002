//! Mean numbers of visits.

use super::absorbing::{self, Absorbing};
use super::first_step::{FirstStep, first_step_analysis, read_off};
use crate::chain::{Search, Table};
use crate::explain::prelude::*;
use crate::explain::results::transient_block;
use crate::explain::structure::classes::{SEARCHED_MOVES, classification, transient_states};
use crate::proof::Classes;
use std::sync::Arc;

/// `visits`: the matrix, one column, or what a given start needs.
pub fn visits(page: &mut Page, node: Node, start: Option<State>) -> Outcome {
    let (kernel, classes) = classified(page, node)?;
    let values = page.log.value_of(node)?;
    match page.log.operands(node) {
        &[_, state] => visits_to(page, &kernel, classes, &values, page.log.state_of(state)?, start),
        _ => all_visits(page, node, &kernel, classes),
    }
}

/// One entry of `visits(K)`.
pub fn visits_entry(page: &mut Page, node: Node, from: State, to: State) -> Outcome {
    let (kernel, classes) = classified(page, node)?;
    let values = column(&page.log.value_of(node)?, kernel.size(), to);
    visits_to(page, &kernel, classes, &values, to, Some(from))
}

fn visits_to(
    page: &mut Page,
    kernel: &NamedMatrix,
    classes: &Classes,
    values: &Value,
    state: State,
    start: Option<State>,
) -> Outcome {
    let name = page.notation.state(state);
    let count = start.and_then(|start| Some((start, item_at(values, &[start as usize])?)));
    if let Some((start, count)) = &count
        && *count == Value::from(0)
    {
        return page.close_with(no_path(page.notation, *start, &name).and("."));
    }
    if classes.of(state).closed {
        page.say(sentence![
            "State ",
            &name,
            " lies in a closed class, so once there the chain returns for ever. The mean ",
            if kernel.is_rates { "time spent there" } else { "number of visits" },
            " is infinite from any state with a path to it, and 0 from the others."
        ]);
        let path = start.and_then(|start| {
            let mut search = Search::new(kernel.size(), [start], |from| kernel.successors(from));
            let mut moves = 0;
            let end = search.find(|&next| {
                moves += kernel.cells(next).len();
                next == state || moves > SEARCHED_MOVES
            });
            (end == Some(state)).then(|| search.path(state))
        });
        if let Some(path) = path.filter(|path| path.len() > 1) {
            page.say(sentence!["There is the path ", checked_walk(page, kernel, &path)?, "."]);
        }
        return Ok(());
    }
    if let Some(chain) = absorbing::seen(page, kernel)? {
        let row = start.map(|start| sentence!["row ", page.notation.state(start), " and "]);
        let place = sentence![row.unwrap_or_default(), "column ", name];
        return page.close_with(sentence!["Read ", place, " of ", chain.name(), ", found above."]);
    }
    let (letter, (i, _)) = (page.names.letter(&["v", "g", "u"]), page.names.state_letters());
    let meaning = sentence![
        "Let ",
        call(&letter, [&i]),
        if kernel.is_rates {
            " be the mean time spent at "
        } else {
            " be the mean number of visits to "
        },
        &name,
        " from ",
        &i,
        if kernel.is_rates { "" } else { ", time 0 included" }
    ];
    if !page.note_seen(Topic::Visits(kernel.node, state), kernel.node) {
        page.say(sentence![meaning, ", as found above."]);
        return start.map_or(Ok(()), |start| read_off(page, &letter, values, start));
    }
    let here = page.names.letter(&["δ"]).subscript(name.clone()).call([i.clone()]);
    page.say(sentence![meaning, ". It is 0 wherever ", &name, " cannot be reached."]);
    let reward = |from| i64::from(from == state).into();
    let system = FirstStep { letter: &letter, values, stops: &[], reward: &reward, wanted: start };
    first_step_analysis(page, kernel, &system, Some(here))?;
    start.map_or(Ok(()), |start| read_off(page, &letter, values, start))
}

fn all_visits(page: &mut Page, node: Node, kernel: &NamedMatrix, classes: &Classes) -> Outcome {
    let (values, transient) = (page.log.value_of(node)?, transient_states(classes));
    match Absorbing::new(page, kernel, classes, values.clone()) {
        Some(chain) if page.note_seen(Topic::Canonical(kernel.node), node) => {
            chain.canonical_form(page)?;
        }
        Some(chain) => {
            page.say(sentence!["The fundamental matrix ", chain.name(), " was found above."])
        }
        None if transient.is_empty() => classification(page, kernel, classes)?,
        None => {
            let q = page.names.letter(&["Q", "T", "U"]);
            let (what, block) = match kernel.is_rates {
                true => (" the mean times spent form ", q.clone().negative()),
                false => (
                    " the mean numbers of visits form ",
                    page.names.identity_letter().minus(q.clone()),
                ),
            };
            page.say(sentence![
                "On the transient states ",
                state_set(page, &transient),
                what,
                block.power((-1).into()),
                ", where ",
                q,
                " holds the moves among them. It is found a column at a time."
            ]);
            first_columns_found(page, &transient, |page, to| {
                visits_to(page, kernel, classes, &column(&values, kernel.size(), to), to, None)
            })?;
        }
    }
    if transient_block(page, node).is_none() {
        page.say(match kernel.is_rates {
            true => "At a recurrent state, once it is reached, the chain spends an infinite time.",
            false => "A recurrent state, once reached, is visited infinitely often.",
        });
    }
    Ok(())
}

/// Finds both columns of a matrix that has two, and else the first.
pub fn first_columns_found(
    page: &mut Page,
    columns: &[State],
    find: impl Fn(&mut Page, State) -> Outcome,
) -> Outcome {
    let shown = page.detail.all_or(columns.len(), 2, 1);
    for &to in &columns[..shown] {
        page.part(sentence!["Column ", page.notation.state(to)], |page| find(page, to))?;
    }
    page.others(columns.len() - shown, "column", "found");
    Ok(())
}

/// A column of a matrix whose entries may be infinite.
fn column(matrix: &Value, size: usize, to: State) -> Value {
    let entry = |from| number_at(matrix, &[from, to as usize]);
    Value::Table(Arc::new(Table { columns: None, entries: (0..size).map(entry).collect() }))
}
