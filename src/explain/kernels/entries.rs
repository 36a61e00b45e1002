//! How the entries of a matrix arise from those of others: reversals, flows, lazy and stopped chains.

use crate::explain::prelude::*;

/// A row and a column.
pub type Place = (State, State);

/// A matrix with up to this many entries that are not 0 has them all worked out.
const WORKED_ENTRIES: usize = 4;

/// The place that is asked for, or else the first entries that are not 0.
pub fn sample_places(
    page: &Page,
    matrix: &NamedMatrix,
    place: Option<Place>,
    most: usize,
) -> Vec<Place> {
    if let Some(place) = place {
        return vec![place];
    }
    if page.focus.traced == Some(matrix.node) {
        return matrix
            .value
            .states()
            .take(page.detail.at_most(FEW))
            .map(|state| (state, state))
            .collect();
    }
    let matrix = &matrix.value;
    let most =
        if matrix.stored() <= page.detail.at_most(WORKED_ENTRIES) { usize::MAX } else { most };
    matrix
        .states()
        .flat_map(|from| matrix.successors(from).map(move |to| (from, to)))
        .take(most)
        .collect()
}

pub fn other_entries(page: &mut Page, matrix: &NamedMatrix, place: Option<Place>, shown: usize) {
    if place.is_none() && shown < matrix.value.stored() {
        page.say("The other entries are found in the same way.");
    }
}

/// Works out entries of a result by a formula for each.
pub fn worked_entries(
    page: &mut Page,
    result: &NamedMatrix,
    place: Option<Place>,
    formula: impl Fn(&Page, State, State) -> Outcome<Term>,
) -> Outcome {
    let places = sample_places(page, result, place, FEW);
    for &(from, to) in &places {
        evaluate(page, result.at(from, to), formula(page, from, to)?)?;
    }
    other_entries(page, result, place, places.len());
    Ok(())
}

/// The operands of a step that is built from a kernel and a distribution, and then its result.
pub fn built_from<'a>(
    page: &mut Page<'a>,
    node: Node,
) -> Outcome<(NamedMatrix<'a>, NamedVector<'a>, NamedMatrix<'a>)> {
    let (kernel, pi) = kernel_and_law(page, node)?;
    abbreviate(page, node)?;
    Ok((kernel, pi, named_matrix(&page.names, node)?))
}

pub fn flows(page: &mut Page, node: Node, place: Option<Place>) -> Outcome {
    let ((kernel, pi, result), (i, j)) = (built_from(page, node)?, page.names.state_letters());
    let formula = result.of([&i, &j]).equals(flow_in_letters(&kernel.name, &pi.name, [&i, &j]));
    let seen = match kernel.is_rates {
        true => " is the mean number of such jumps in a unit of time",
        false => " is the chance of seeing that move",
    };
    let meaning = sentence!["The flow from ", i, " to ", j, seen];
    page.say(sentence![meaning, ": ", formula, "."]);
    worked_entries(page, &result, place, |_, from, to| Ok(flow(&kernel, &pi, from, to)))
}

pub fn reversal(page: &mut Page, node: Node, place: Option<Place>) -> Outcome {
    let ((kernel, pi, result), (i, j)) = (built_from(page, node)?, page.names.state_letters());
    page.say(sentence![
        "Run backwards in equilibrium, the chain moves from ",
        sentence![&i, " to ", &j, " as often as it went from ", &j, " to ", &i, ": "],
        reversal_in_letters(&page.names, &result.name, &kernel, &pi),
        format!(". The rows sum to {} because ", u8::from(!kernel.is_rates)),
        &pi.name,
        " is invariant."
    ]);
    worked_entries(page, &result, place, |_, from, to| Ok(reversed(&kernel, &pi, from, to)))
}

/// K*(i, j) = π(j)·K(j, i)/π(i), given the name of K*.
fn reversal_in_letters(names: &Names, star: &Term, kernel: &NamedMatrix, pi: &NamedVector) -> Term {
    let (i, j) = names.state_letters();
    let ratio = flow_in_letters(&kernel.name, &pi.name, [&j, &i]).over(pi.of([&i]));
    star.clone().call([i, j]).equals(ratio)
}

/// `additive` and `multiplicative`.
pub fn reversiblization(page: &mut Page, node: Node, place: Option<Place>) -> Outcome {
    let (kernel, pi, result) = built_from(page, node)?;
    let (name, star, adds) =
        (kernel.name.clone(), kernel.name.clone().star(), *page.log.op(node) == Op::Additive);
    let (lead, joint, formula) = match adds {
        true => ("Toss a fair coin between", "and", name.plus(star.clone()).over(2.into())),
        false => ("Take", "and then", name.times(star.clone())),
    };
    page.say(sentence![
        format!("{lead} a step of "),
        &kernel.name,
        format!(" {joint} a step of its time reversal "),
        reversal_in_letters(&page.names, &star, &kernel, &pi),
        ", so that ",
        result.name.clone().equals(formula),
        "."
    ]);
    let backwards = |from, to| {
        let value = reversed(&kernel, &pi, from, to).value();
        value.map_or(Term::Ellipsis, |value| kernel.notation.entry(&star, from, to).known(value))
    };
    worked_entries(page, &result, place, |page, from, to| {
        if adds {
            return Ok(kernel.at(from, to).plus(backwards(from, to)).over(2.into()));
        }
        let mut shared = kernel.targets(from);
        shared.retain(|&via| !kernel.get(to, via).is_zero());
        sum_of(page, &shared, |&via| kernel.at(from, via).times(backwards(via, to)))
    })
}

pub fn lazy(page: &mut Page, node: Node, place: Option<Place>) -> Outcome {
    let kernel = kernel_of(page, node)?;
    abbreviate(page, node)?;
    let result = named_matrix(&page.names, node)?;
    page.say(sentence![
        "With probability ",
        &Scalar::HALF,
        " the chain stays put, and otherwise it takes a step of ",
        &kernel.name,
        "."
    ]);
    worked_entries(page, &result, place, |_, from, to| {
        let moves = Term::from(Scalar::HALF).times(kernel.at(from, to));
        Ok(if from == to { Term::from(Scalar::HALF).plus(moves) } else { moves })
    })
}

pub fn jump_chain(page: &mut Page, node: Node, place: Option<Place>) -> Outcome {
    let (rates, (i, j)) = (kernel_of(page, node)?, page.names.state_letters());
    abbreviate(page, node)?;
    let result = named_matrix(&page.names, node)?;
    let share = rates.of([&i, &j]).over(rates.of([&i, &i]).negative());
    let absorbs = rates.states().any(|state| rates.leaving(state).is_zero());
    page.say(sentence![
        "A jump is chosen in proportion to its rate: ",
        result.of([&i, &j]).equals(share),
        " for ",
        j.related(Relation::NotEqual, i),
        if absorbs { ". An absorbing state stays put." } else { "." }
    ]);
    worked_entries(page, &result, place, |_, from, to| {
        Ok(match from == to || rates.leaving(from).is_zero() {
            true => result.get(from, to).into(),
            false => rates.at(from, to).over(rates.leaving(from).into()),
        })
    })
}

pub fn uniformized(page: &mut Page, node: Node, place: Option<Place>) -> Outcome {
    let (rates, clock) = (kernel_of(page, node)?, page.log.number(page.log.operand(node, 1)?)?);
    abbreviate(page, node)?;
    let result = named_matrix(&page.names, node)?;
    let formula = page.names.identity_letter().plus(rates.name.clone().over((&clock).into()));
    page.say(sentence![
        "No state is left at a rate above ",
        &clock,
        ", so the chain may jump only when a clock of that rate rings: ",
        result.name.clone().equals(formula),
        "."
    ]);
    worked_entries(page, &result, place, |_, from, to| {
        let share = rates.at(from, to).over((&clock).into());
        Ok(if from == to { Term::from(1).plus(share) } else { share })
    })
}

pub fn stopped(page: &mut Page, node: Node, _: Option<Place>) -> Outcome {
    let (kernel, target) =
        (kernel_of(page, node)?, page.log.target_of(page.log.operand(node, 1)?)?);
    page.close_with(sentence![
        "At ",
        goal_name(page, &target),
        " the chain stays for ever. The other rows are those of ",
        &kernel.name,
        "."
    ])
}

/// K*(from, to) = π(to)·K(to, from)/π(from)
fn reversed(kernel: &NamedMatrix, pi: &NamedVector, from: State, to: State) -> Term {
    flow(kernel, pi, to, from).over(pi.at(from))
}
