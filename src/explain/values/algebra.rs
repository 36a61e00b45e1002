//! Sums, products and powers of matrices and vectors, entry by entry.

use super::arithmetic::number_formula;
use crate::chain::{Vector, product};
use crate::explain::balance::exact::{first_columns, inflow_from};
use crate::explain::kernels::entries::{Place, worked_entries};
use crate::explain::names::spelling::applied;
use crate::explain::prelude::*;
use crate::proof::Fact;

/// How many terms and factors a linear combination may have, and be written entry by entry.
const MOST_PARTS: usize = 24;
/// Up to this many steps, the distribution after each is shown.
const SHOWN_STEPS: u64 = 5;

fn is_array(log: LogView, node: Node) -> bool {
    matches!(log.value_of(node), Ok(Value::Matrix(_) | Value::Vector(_) | Value::Sequence(_)))
}

/// The operands that are vectors or matrices.
fn arrays(log: LogView, node: Node) -> Vec<Node> {
    log.operands(node).iter().copied().filter(|&operand| is_array(log, operand)).collect()
}

/// Whether each entry of a step comes from the same entry of its operands.
fn is_entrywise(log: LogView, node: Node) -> bool {
    match log.op(node) {
        Op::Add | Op::Subtract | Op::Negate | Op::Divide | Op::Transpose => true,
        Op::Multiply => arrays(log, node).len() == 1,
        _ => false,
    }
}

/// Introduces the matrices and vectors that a linear combination is made of.
fn introduce_parts(page: &mut Page, node: Node, room: &mut usize) -> Outcome {
    for operand in arrays(page.log, node) {
        *room = room.checked_sub(1).ok_or(Gap::TooLong)?;
        let subject = page.log.subject(operand);
        if is_entrywise(page.log, subject) && page.names.alias(subject).is_none() {
            introduce_parts(page, subject, room)?;
        } else if !matches!(page.log.op(subject), Op::Literal(Value::Sequence(_)) | Op::Sequence) {
            introduce(page, operand)?;
        }
    }
    Ok(())
}

/// One entry of a linear combination, in terms of the entries of its parts.
fn combined(page: &Page, node: Node, states: &[State]) -> Outcome<Term> {
    if let (Op::Transpose, &[inner], &[from, to]) =
        (page.log.op(node), page.log.operands(node), states)
    {
        return part_at(page, inner, &[to, from]);
    }
    let parts = page.log.operands(node).iter().map(|&operand| match is_array(page.log, operand) {
        true => part_at(page, operand, states),
        false => number_formula(page, operand),
    });
    Ok(applied(page.log.op(node), parts.collect::<Outcome<_>>()?))
}

fn part_at(page: &Page, node: Node, states: &[State]) -> Outcome<Term> {
    let subject = page.log.subject(node);
    if is_entrywise(page.log, subject) && page.names.alias(subject).is_none() {
        return combined(page, subject, states);
    }
    entry_at(&page.names, node, states)
}

/// An entry under the name of its vector or matrix; that of a written-out list is a number.
pub fn entry_at(names: &Names, node: Node, states: &[State]) -> Outcome<Term> {
    let places: Vec<_> = states.iter().map(|&state| state as usize).collect();
    let value = number_at(&names.log.value_of(node)?, &places).ok_or(Gap::Unsuited)?;
    Ok(match (names.of(node), states) {
        (Term::Tuple(_) | Term::Matrix { .. }, _) => value.into(),
        (name, &[state]) => names.notation.apply(&name, state).known(value),
        (name, &[from, to]) => names.notation.entry(&name, from, to).known(value),
        _ => return Err(Gap::fault()),
    })
}

/// The rule that gives a matrix, worked out at one place or at its first few.
pub fn matrix_algebra(page: &mut Page, node: Node, place: Option<Place>) -> Outcome {
    if is_entrywise(page.log, node) {
        introduce_parts(page, node, &mut page.detail.at_most(MOST_PARTS))?;
        if page.names.of(node).to_string().chars().count() > DOZEN {
            abbreviate(page, node)?;
        }
        let result = named_matrix(&page.names, node)?;
        return worked_entries(page, &result, place, |page, from, to| {
            combined(page, node, &[from, to])
        });
    }
    match (page.log.op(node), page.log.operands(node)) {
        (Op::Power, _) => matrix_power(page, node, place),
        (Op::Multiply, factors) if arrays(page.log, node).len() == factors.len() => {
            matrix_product(page, node, place)
        }
        _ => operand_lemmas(page, node),
    }
}

fn matrix_product(page: &mut Page, node: Node, place: Option<Place>) -> Outcome {
    let operands = page.log.operands(node);
    if operands.len() > page.detail.at_most(DOZEN / 2) {
        matrix_operand(page, operands[0])?;
        return page.close_with(format!(
            "The other {} factors are found likewise, and all are multiplied from left to \
             right.",
            operands.len() - 1
        ));
    }
    let factors =
        operands.iter().map(|&factor| matrix_operand(page, factor)).collect::<Outcome<Vec<_>>>()?;
    let (last, before) = factors.split_last().or_fault()?;
    let (head, budget) =
        (Term::product(before.iter().map(|factor| factor.name.clone())), page.detail.side_budget());
    let row = |from| {
        let start = Vector::point(last.value.size(), from);
        Ok(before
            .iter()
            .try_fold(start, |row, factor| product::vector_matrix(&row, &factor.value, &budget))?)
    };
    row_times_column(page, node, place, (&head, &row), last, "Sum")
}

fn matrix_power(page: &mut Page, node: Node, place: Option<Place>) -> Outcome {
    let (kernel, steps) = (kernel_of(page, node)?, page.log.natural(page.log.operand(node, 1)?)?);
    if steps < 2 {
        let itself =
            if steps == 0 { "is the identity: no step is taken." } else { "is the matrix itself." };
        return page.close_with(sentence!["The power ", page.names.expression(node), " ", itself]);
    }
    let (head, budget) = (kernel.raised(steps - 1), page.detail.side_budget());
    let start = |from| Vector::point(kernel.size(), from);
    let row = |from| Ok(product::vector_power(&start(from), &kernel.value, steps - 1, &budget)?);
    if let Some((from, _)) = place.filter(|_| steps > 2) {
        let title =
            |steps| kernel.raised(steps).call([kernel.notation.state(from), Term::symbol("·")]);
        page.attempt(|page| earlier_steps(page, &start(from), &kernel, 2..steps, title))?;
    } else if steps > 2 {
        page.attempt(|page| earlier_power(page, &kernel, steps - 1))?;
    }
    row_times_column(page, node, place, (&head, &row), &kernel, "By Chapman–Kolmogorov, sum")
}

fn earlier_power(page: &mut Page, kernel: &NamedMatrix, steps: u64) -> Outcome {
    let power =
        product::power(&page.detail.small(kernel)?.value, steps, &page.detail.side_budget())?;
    page.say("Repeated multiplication gives the power before.");
    present_power(page, kernel, steps, power);
    Ok(())
}

/// Entries of a product, given the name and the rows of all but its last factor.
/// `lead` starts the reason that is given if every factor is a kernel.
fn row_times_column(
    page: &mut Page,
    node: Node,
    place: Option<Place>,
    (head, row): (&Term, &dyn Fn(State) -> Outcome<Vector>),
    last: &NamedMatrix,
    lead: &str,
) -> Outcome {
    let result = named_matrix(&page.names, node)?;
    let ((i, j), k) = (page.names.state_letters(), page.names.letter(&["k", "z", "w", "l"]));
    let term = call(head, [&i, &k]).times(last.of([&k, &j]));
    let is_kernel = |factor| page.log.fact(factor).is_ok_and(Fact::is_kernel);
    let reason = match arrays(page.log, node).into_iter().all(is_kernel) {
        true => format!("{lead} over the state before the last step: "),
        false => "Multiply rows by columns: ".into(),
    };
    let sum = Term::sum_over(k, term);
    page.say(sentence![reason, result.of([&i, &j]).equals(sum), "."]);
    let entry = |page: &Page, from, to| {
        let row = row(from)?;
        let leads = |&via: &State| !row.weight(via).is_zero() && !last.get(via, to).is_zero();
        let first = |via| page.notation.entry(head, from, via).known(row.get(via));
        sum_of(page, &row.states().filter(leads).collect::<Vec<_>>(), |&via| {
            first(via).times(last.at(via, to))
        })
    };
    page.or_say("The sums were all computed exactly.", |page| {
        worked_entries(page, &result, place, entry)
    })
}

/// The vector after each of some steps, if they are few; else after the last of them.
fn earlier_steps(
    page: &mut Page,
    start: &Vector,
    kernel: &NamedMatrix,
    steps: std::ops::Range<u64>,
    title: impl Fn(u64) -> Term,
) -> Outcome {
    let budget = page.detail.side_budget();
    let first = if steps.end <= page.detail.at_most(SHOWN_STEPS as usize) as u64 {
        steps.start
    } else {
        steps.end - 1
    };
    let mut vector =
        product::vector_power(start, &page.detail.small(kernel)?.value, first, &budget)?;
    page.say(if first == steps.start {
        "Take one step at a time."
    } else {
        "Repeated multiplication gives the step before the last."
    });
    for step in first..steps.end {
        present_vector(page, Some(title(step)), &vector.clone().into(), false);
        vector = product::vector_matrix(&vector, &kernel.value, &budget)?;
    }
    Ok(())
}

/// The rule that gives a vector, worked out at one state or at the first few.
pub fn vector_entries(page: &mut Page, node: Node, state: Option<State>) -> Outcome {
    let is_matrix = |node| matches!(page.log.value_of(node), Ok(Value::Matrix(_)));
    match (page.log.op(node), page.log.operands(node)) {
        _ if is_entrywise(page.log, node) => {
            introduce_parts(page, node, &mut page.detail.at_most(MOST_PARTS))?;
            worked_states(page, node, state, |page, state| combined(page, node, &[state]))
        }
        (Op::Multiply, &[kernel, f]) if is_matrix(kernel) => {
            let is_kernel = page.log.fact(kernel)?.is_kernel();
            let (kernel, f) = (matrix_operand(page, kernel)?, listed_vector(page, f)?);
            let (i, j) = page.names.state_letters();
            let mean = Term::sum_over(j.clone(), kernel.of([&i, &j]).times(f.of([&j])));
            let reason = match is_kernel {
                true => sentence!["Average ", &f.name, " over one step: "],
                false => sentence!["Multiply each row by ", &f.name, ": "],
            };
            page.say(sentence![reason, page.names.of(node).call([i]).equals(mean), "."]);
            worked_states(page, node, state, |page, from| {
                sum_along(page, &kernel, from, |to| kernel.at(from, to).times(f.at(to)))
            })
        }
        (Op::Multiply, &[mu, kernel]) if is_matrix(kernel) => {
            let (mu, kernel) = (listed_vector(page, mu)?, matrix_operand(page, kernel)?);
            one_step(page, node, state, &mu, &kernel)
        }
        (Op::Evolve, _) => evolution(page, node, state),
        _ => operand_lemmas(page, node),
    }
}

/// A vector operand that may have been written as a list.
fn listed_vector<'a>(page: &mut Page<'a>, node: Node) -> Outcome<NamedVector<'a>> {
    introduce(page, node)?;
    let Value::Sequence(items) = page.log.value_of(node)? else {
        return named_vector(&page.names, node);
    };
    let vector = items.iter().map(|item| item.as_number().cloned()).collect::<Option<Vector>>();
    Ok(named_value(&page.names, node, vector.or_fault()?))
}

fn evolution(page: &mut Page, node: Node, state: Option<State>) -> Outcome {
    let [mu, kernel, steps] = page.log.arguments(node)?;
    let (mu, kernel, steps) =
        (vector_operand(page, mu)?, matrix_operand(page, kernel)?, page.log.natural(steps)?);
    if steps == 0 {
        return page.close_with("No step is taken.");
    }
    let title = |steps| {
        if steps == 0 { mu.name.clone() } else { mu.name.clone().times(kernel.raised(steps)) }
    };
    let last_step = |page: &mut Page| {
        if steps > 1 {
            page.attempt(|page| earlier_steps(page, &mu.value, &kernel, 1..steps, title))?;
        }
        let before =
            product::vector_power(&mu.value, &kernel.value, steps - 1, &page.detail.side_budget())?;
        one_step(page, node, state, &mu.with(title(steps - 1), before), &kernel)
    };
    let power = kernel.raised(steps);
    page.or_say(
        sentence!["The vector ", &mu.name, " was multiplied by ", power, " exactly."],
        last_step,
    )
}

fn one_step(
    page: &mut Page,
    node: Node,
    state: Option<State>,
    mu: &NamedVector,
    kernel: &NamedMatrix,
) -> Outcome {
    let (i, j) = page.names.state_letters();
    let inflow = inflow_in_letters(&kernel.name, &mu.name, [&i, &j]);
    let rule = page.names.of(node).call([j]).equals(inflow);
    page.say(sentence!["Add up the flow into each state: ", rule, "."]);
    let columns =
        first_columns(&kernel.value, if state.is_some() { 0 } else { shown_entries(page) });
    worked_states(page, node, state, |page, to| {
        let mut sources = columns.get(to as usize).cloned().unwrap_or_else(|| kernel.sources(to));
        sources.retain(|&from| !mu.weight(from).is_zero());
        inflow_from(page, kernel, mu, &sources, to)
    })
}

fn shown_entries(page: &Page) -> usize {
    page.detail.all_or(page.log.space().len(), DOZEN / 2, FEW)
}

/// Works out entries of a vector by a formula for each.
fn worked_states(
    page: &mut Page,
    node: Node,
    state: Option<State>,
    formula: impl Fn(&Page, State) -> Outcome<Term>,
) -> Outcome {
    let states = state.map_or(0..shown_entries(page) as State, |state| state..state + 1);
    for (place, state) in states.enumerate() {
        // The first entry shows where the numbers come from.
        let formula = formula(page, state)?;
        let formula = if place == 0 { formula } else { with_numbers(&formula) };
        evaluate(page, entry_at(&page.names, node, &[state])?, formula)?;
    }
    if state.is_none() {
        page.others(page.log.space().len() - shown_entries(page), "entry", "found");
    }
    Ok(())
}
