//! Invariance, detailed balance and column sums.

use crate::chain::{Matrix, Vector};
use crate::explain::kernels::declaration::sums_to_one;
use crate::explain::prelude::*;

/// Beyond this many moves, the pairs that are not written out are not counted either.
const COUNTED_MOVES: usize = 100_000;
/// On a dozen states or fewer, up to this many pairs are all written out.
const MOST_PAIRS: usize = 28;
/// Flows in parameters are long, so only up to this many are all written out.
const MOST_FORMULAS: usize = 25;

pub fn invariance(page: &mut Page, node: Node) -> Outcome {
    let (kernel, pi) = kernel_and_law(page, node)?;
    if let Some(&Counterexample::Inflow(state)) = page.log.failure(node)? {
        let [inflow, outflow] = in_and_out(page, &kernel, &pi, kernel.sources(state), state)?;
        let unequal = if kernel.is_rates { unequal_rates } else { unequal_inflow };
        return unequal(page, page.notation.state(state), inflow, outflow);
    }
    note_invariant(page, &kernel, &pi);
    if page.has_seen(&Topic::Balance(kernel.node, pi.node)) {
        return invariance_from_balance(page, &kernel, &pi);
    }
    if kernel.is_rates {
        define_rate_balance(page, &kernel.name, &pi.name);
        return inflows(page, &kernel, &pi);
    }
    let states: Vec<_> = kernel.states().collect();
    let is_long = kernel.size() > page.detail.at_most(FEW);
    if (is_long || page.has_seen(&Topic::Columns(kernel.node))) && is_uniform(&pi, &states) {
        columns_sum_to_one(page, &kernel)?;
        return page.close_with(sentence!["So ", &pi.name, ", being uniform, is invariant."]);
    }
    define_invariance(page, &kernel.name, &pi.name);
    inflows(page, &kernel, &pi)
}

pub fn is_uniform(pi: &Vector, states: &[State]) -> bool {
    states.iter().all(|&state| pi.weight(state) == pi.weight(states[0]))
}

/// Says what invariance asks of a kernel and a distribution with these names.
pub fn define_invariance(page: &mut Page, kernel: &Term, pi: &Term) {
    let (i, j) = page.names.state_letters();
    let equation = inflow_in_letters(kernel, pi, [&i, &j]).equals(pi.clone().call([j]));
    page.say(sentence!["The flow into each state equals its mass: ", equation, "."]);
}

/// Says what invariance asks of rates and a distribution with these names.
pub fn define_rate_balance(page: &mut Page, rates: &Term, pi: &Term) {
    let [into, out] = rates_in_letters(&page.names, rates, pi);
    page.say(sentence![
        pi.clone().times(rates.clone()).equals(0.into()),
        " says that the rate into each state equals the rate out of it: ",
        into.equals(out),
        "."
    ]);
}

/// The rate into a state j, and the rate out of it.
pub fn rates_in_letters(names: &Names, rates: &Term, pi: &Term) -> [Term; 2] {
    let (i, j) = names.state_letters();
    let leaving = sum_over_others([&i, &j], call(rates, [&j, &i]));
    [sum_over_others([&i, &j], flow_in_letters(rates, pi, [&i, &j])), call(pi, [&j]).times(leaving)]
}

/// The two sides of a state's equation: its inflow and its mass, or its rates in and out.
pub fn in_and_out(
    page: &Page,
    kernel: &NamedMatrix,
    pi: &NamedVector,
    mut sources: Vec<State>,
    state: State,
) -> Outcome<[Term; 2]> {
    sources.retain(|&from| kernel.is_move(from, state));
    let out = match kernel.is_rates {
        true => pi.at(state).times(kernel.leaving(state).into()),
        false => pi.at(state),
    };
    Ok([inflow_from(page, kernel, pi, &sources, state)?, out])
}

/// A state's rates in and out, worked out and found equal.
pub fn equal_rates(page: &mut Page, state: impl Into<Sentence>, sides: [Term; 2]) -> Outcome {
    Equation::equal(sides.clone())?;
    let line = |(word, side): (&str, Term)| {
        let name = Term::word(word).known(side.value().or_fault()?);
        worked_out(page.detail, Some(name), side, None)
    };
    let lines = ["in", "out"].into_iter().zip(sides).map(line).collect::<Outcome<_>>()?;
    page.equations(state, lines);
    Ok(())
}

pub fn unequal_rates(page: &mut Page, state: Term, into: Term, out: Term) -> Outcome {
    page.say(sentence!["The rate into state ", state, " is not the rate out of it."]);
    page.equation("rate in", answer(page.detail, None, into.clone())?);
    page.equation("rate out", answer(page.detail, None, out.clone())?);
    differ(page, &into, &out)
}

/// What detailed balance asks, with `joint` between the words and the equation.
pub fn balance_in_letters(names: &Names, kernel: &Term, pi: &Term, joint: &str) -> Sentence {
    let (i, j) = names.state_letters();
    let [there, back] = [[&i, &j], [&j, &i]].map(|states| flow_in_letters(kernel, pi, states));
    sentence!["The two flows between each pair of states are equal", joint, there.equals(back)]
}

/// Whether detailed balance was proved above for these subjects. If so, the reader is told.
pub fn recall_balance(page: &mut Page, [kernel, pi]: [Node; 2], node: Node) -> bool {
    let is_known = !page.note_seen(Topic::Balance(kernel, pi), node);
    if is_known {
        page.say("The two flows between each pair of states were found equal above.");
    }
    is_known
}

/// Remembers a named invariant distribution, so that it need not be solved for.
fn note_invariant(page: &mut Page, kernel: &NamedMatrix, pi: &NamedVector) {
    if matches!(page.log.op(pi.node), Op::Define(_)) {
        page.note_seen(Topic::Invariance(kernel.node), pi.node);
    }
}

/// The flow into each of the first states, worked out and found equal to its mass.
pub fn inflows(page: &mut Page, kernel: &NamedMatrix, pi: &NamedVector) -> Outcome {
    let size = kernel.size();
    let is_brief = kernel.is_numeric() || kernel.stored() <= page.detail.at_most(MOST_FORMULAS);
    let shown = if is_brief { page.detail.shown(size) } else { FEW - 1 };
    for (state, sources) in (0..).zip(first_columns(&kernel.value, shown)) {
        let [inflow, out] = in_and_out(page, kernel, pi, sources, state)?;
        match kernel.is_rates {
            true => equal_rates(page, page.notation.state(state), [inflow, out])?,
            false => write_working(page, page.notation.state(state), None, inflow, Some(out))?,
        }
    }
    page.others(size - shown, "state", "checked");
    Ok(())
}

/// Σ μ(i)·K(i, to) over the given sources.
pub fn inflow_from(
    page: &Page,
    kernel: &NamedMatrix,
    mu: &NamedVector,
    sources: &[State],
    to: State,
) -> Outcome<Term> {
    let weighted = |&from: &State| mu.weight(from) * kernel.get(from, to);
    sum_by(
        page,
        sources,
        |&from| flow(kernel, mu, from, to),
        |rest| Some(&rest.iter().map(weighted).sum::<Scalar>() * mu.scale()),
    )
}

pub fn unequal_inflow(page: &mut Page, state: Term, inflow: Term, mass: Term) -> Outcome {
    page.say(match inflow == Term::sum([]) {
        true => sentence!["No move leads to state ", state, ", yet it has mass."],
        false => sentence!["The flow into state ", state, " is not its mass."],
    });
    page.equation("inflow", answer(page.detail, None, inflow.clone())?);
    page.equation("mass", answer(page.detail, None, mass.clone())?);
    differ(page, &inflow, &mass)
}

/// Concludes that two values differ; long ones may look alike, so their difference is given.
pub fn differ(page: &mut Page, left: &Term, right: &Term) -> Outcome {
    let (left, right) = left.value().zip(right.value()).or_fault()?;
    let unequal = Equation::new((&left).into(), vec![(Relation::NotEqual, (&right).into())])?;
    let difference = &left - &right;
    if !difference.is_constant() {
        page.say(sentence!["The difference is ", &difference, "."]);
    } else if decimal_beside(&left).or(decimal_beside(&right)).is_some() {
        page.say(sentence![
            "The difference is ",
            cell(page, &difference.into(), false),
            ", not 0."
        ]);
    } else {
        page.say(sentence!["These differ: ", Term::from(unequal), "."]);
    }
    Ok(())
}

fn invariance_from_balance(page: &mut Page, kernel: &NamedMatrix, pi: &NamedVector) -> Outcome {
    match page.note_seen(Topic::BalanceGivesInvariance, kernel.node) {
        true => sum_the_balance(page, "Take detailed balance, proved above; sum", kernel, pi),
        false => page.say("Detailed balance, proved above, implies invariance."),
    }
    Ok(())
}

/// How invariance follows from detailed balance. `lead` ends in the word "sum".
pub fn sum_the_balance(page: &mut Page, lead: &str, kernel: &NamedMatrix, pi: &NamedVector) {
    let (i, name) = (page.names.state_letters().0, &kernel.name);
    let total = format!(" sums to {}.", u8::from(!kernel.is_rates));
    page.say(sentence![lead, " over ", i, ", and use that each row of ", name, total]);
    page.display(summed_balance(&page.names, kernel, pi));
}

/// Σ π(i)·K(i, j) = Σ π(j)·K(j, i) = π(j)·Σ K(j, i) = π(j)
fn summed_balance(names: &Names, kernel: &NamedMatrix, pi: &NamedVector) -> Term {
    let (i, j) = names.state_letters();
    let over_i = |body| Term::sum_over(i.clone(), body);
    over_i(pi.of([&i]).times(kernel.of([&i, &j])))
        .equals(over_i(pi.of([&j]).times(kernel.of([&j, &i]))))
        .equals(pi.of([&j]).times(over_i(kernel.of([&j, &i]))))
        .equals(if kernel.is_rates { 0.into() } else { pi.of([&j]) })
}

pub fn detailed_balance(page: &mut Page, node: Node) -> Outcome {
    let (kernel, pi) = kernel_and_law(page, node)?;
    if let Some(Counterexample::Pair { from, to, cycle }) = page.log.failure(node)? {
        let flows = both_flows(&kernel, &pi, *from, *to);
        unequal_flows(page, [*from, *to].map(|state| page.notation.state(state)), flows)?;
        return page.or_leave_out(|page| unbalanced_cycle(page, &kernel, cycle)).map(drop);
    }
    if recall_balance(page, [kernel.node, pi.node], node) {
        return Ok(());
    }
    let is_known_invariant = page.seen_for(&Topic::Invariance(kernel.node)) == Some(pi.node);
    note_invariant(page, &kernel, &pi);
    page.say(match page.has_seen(&Topic::BalanceGivesInvariance) {
        true => "The two flows of each pair are equal.".into(),
        false => balance_in_letters(&page.names, &kernel.name, &pi.name, ": ").and("."),
    });
    balanced_pairs(page, &kernel, &pi)?;
    if page.note_seen(Topic::BalanceGivesInvariance, node) && !is_known_invariant {
        sum_the_balance(page, "Detailed balance implies invariance: sum", &kernel, &pi);
    }
    Ok(())
}

fn balanced_pairs(page: &mut Page, kernel: &NamedMatrix, pi: &NamedVector) -> Outcome {
    let (matrix, size) = (&kernel.value, kernel.size());
    let is_counted = page.detail.is_full() || matrix.stored() <= COUNTED_MOVES;
    let mut pairs: Vec<_> = pairs(matrix).take(if is_counted { usize::MAX } else { FEW }).collect();
    pairs.sort_unstable();
    let most = if kernel.is_numeric() { MOST_PAIRS } else { MOST_FORMULAS / 2 };
    let all = size <= DOZEN && pairs.len() <= most;
    let shown = if all { pairs.len() } else { page.detail.shown(pairs.len()) };
    for &(first, second) in &pairs[..shown] {
        balanced_pair(page, kernel, pi, (first, second), "")?;
    }
    page.others(pairs.len() - shown, "pair", "checked");
    if !is_counted {
        page.say("Every other pair with a move between its states is checked in the same way.");
    }
    let linked = if is_counted { pairs.len() } else { matrix.stored() };
    if linked < size * (size - 1) / 2 {
        let other = if linked == 0 { "" } else { "other " };
        page.say(format!("Between any {other}two states both flows are 0."));
    }
    Ok(())
}

/// The two flows of a pair, under its name and any condition that they rest on.
pub fn balanced_pair(
    page: &mut Page,
    kernel: &NamedMatrix,
    pi: &NamedVector,
    (first, second): (State, State),
    condition: impl Into<Sentence>,
) -> Outcome {
    let flows = both_flows(kernel, pi, first, second);
    Equation::equal(flows.clone())?;
    equal_flows(page, sentence![page.notation.pair(first, second), condition], flows)
}

pub fn equal_flows(page: &mut Page, pair: impl Into<Sentence>, flows: [Term; 2]) -> Outcome {
    let [there, back] = flows.map(|flow| worked_out(page.detail, None, flow, None));
    page.equations(pair, vec![there?, back?]);
    Ok(())
}

pub fn unequal_flows(page: &mut Page, [from, to]: [Term; 2], [there, back]: [Term; 2]) -> Outcome {
    page.say(sentence!["The flow from ", &from, " to ", &to, " is not the flow back."]);
    let flows =
        vec![answer(page.detail, None, there.clone())?, answer(page.detail, None, back.clone())?];
    page.equations(from.related(Relation::Between, to), flows);
    differ(page, &there, &back)
}

fn unbalanced_cycle(page: &mut Page, kernel: &NamedMatrix, cycle: &[State]) -> Outcome {
    let Some(&start) = cycle.first() else { return Ok(()) };
    let mut walk = [cycle, &[start]].concat();
    page.say(sentence![
        "In fact ",
        &kernel.name,
        " fails Kolmogorov's criterion, as the two directions ",
        match kernel.is_rates {
            true => "have different products of rates round ",
            false => "are not equally likely round ",
        },
        page.notation.walk(&walk, page.detail.at_most(DOZEN)),
        "."
    ]);
    let mut products = Vec::new();
    for direction in ["forwards", "backwards"] {
        let product = product_along(page.detail, kernel, None, &walk)?;
        page.equation(direction, marked(worked_out(page.detail, None, product.clone(), None)?)?);
        products.push(product);
        walk.reverse();
    }
    Equation::new(products.remove(0), vec![(Relation::NotEqual, products.remove(0))])?;
    page.close_with(sentence![
        "So no distribution that gives mass to these states is in detailed balance with ",
        &kernel.name,
        "."
    ])
}

pub fn double_stochasticity(page: &mut Page, node: Node) -> Outcome {
    let kernel = kernel_of(page, node)?;
    if let Some(&Counterexample::Column(to)) = page.log.failure(node)? {
        let sum = sum_of(page, &kernel.sources(to), |&from| kernel.at(from, to))?;
        page.say(sentence!["Column ", page.notation.state(to), " does not sum to 1."]);
        page.equation(
            "",
            worked_out(page.detail, None, sum, None)?.then(Relation::NotEqual, 1.into())?,
        );
        return Ok(());
    }
    columns_sum_to_one(page, &kernel)
}

/// That a transition matrix is doubly stochastic, unless the reader has seen it.
pub fn columns_sum_to_one(page: &mut Page, kernel: &NamedMatrix) -> Outcome {
    if !page.note_seen(Topic::Columns(kernel.node), kernel.node) {
        return page.close_with(sentence![
            "As shown above, each column of ",
            &kernel.name,
            " sums to 1."
        ]);
    }
    page.say(sentence!["Each column of ", &kernel.name, " sums to 1."]);
    column_sums(page, kernel, &kernel.states().collect::<Vec<_>>())
}

/// That the columns of a closed set of states sum to 1 within it.
pub fn column_sums(page: &mut Page, kernel: &NamedMatrix, closed: &[State]) -> Outcome {
    let column = |(to, sources): (State, Vec<State>)| {
        (to, sources.iter().map(|&from| kernel.get(from, to)).collect())
    };
    let columns = sources_within(page.detail, kernel, closed).into_iter().map(column);
    sums_to_one(page, kernel, ("column", closed.len()), columns)
}

/// Each pair of different states with a move in either direction, once, the lesser state first.
pub fn pairs(matrix: &Matrix) -> impl Iterator<Item = (State, State)> {
    let moves = matrix.states().flat_map(|from| matrix.successors(from).map(move |to| (from, to)));
    moves
        .filter(|&(from, to)| from < to || (from > to && matrix.id(to, from).is_none()))
        .map(|(from, to)| (from.min(to), from.max(to)))
}

/// For each of the first columns, the rows with an entry in it. Only the head of each row is read.
pub fn first_columns(matrix: &Matrix, count: usize) -> Vec<Vec<State>> {
    let mut columns = vec![Vec::new(); count];
    for from in matrix.states() {
        for to in matrix.successors(from).take_while(|&to| (to as usize) < count) {
            columns[to as usize].push(from);
        }
    }
    columns
}

/// The first states of a closed class, each with the states of the class that move to it.
pub fn sources_within(
    detail: Detail,
    kernel: &NamedMatrix,
    class: &[State],
) -> Vec<(State, Vec<State>)> {
    let shown = &class[..detail.shown(class.len())];
    if class.len() == kernel.size() {
        return (0..).zip(first_columns(&kernel.value, shown.len())).collect();
    }
    let mut sources: Vec<_> = shown.iter().map(|&state| (state, Vec::new())).collect();
    for &from in class {
        let places = kernel.successors(from).filter_map(|to| shown.binary_search(&to).ok());
        places.for_each(|place| sources[place].1.push(from));
    }
    sources
}
