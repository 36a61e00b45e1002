//! Distances to equilibrium, and the mixing time.

use super::stationary::the_law;
use crate::chain::{Matrix, product};
use crate::explain::prelude::*;

pub fn total_variation(page: &mut Page, node: Node) -> Outcome {
    let [first, second] = page.log.arguments(node)?;
    let (mu, nu, (i, _)) =
        (vector_operand(page, first)?, vector_operand(page, second)?, page.names.state_letters());
    let formula = Term::from(Scalar::HALF)
        .times(Term::sum_over(i.clone(), mu.of([&i]).minus(nu.of([&i])).abs()));
    page.say(sentence!["The total variation distance is ", formula, "."]);
    let total = page.log.number(node)?;
    page.or_leave_out(|page| {
        let sum = half_sum(page, &|state| mu.at(state), &nu, &total)?;
        // The absolute value of a formula depends on its sign.
        sum.value().ok_or(Gap::Parameters)?;
        conclude(page, node, sum)
    })
    .map(drop)
}

/// ½·Σ |μ(i) − ν(i)|, whose value is known.
fn half_sum(
    page: &Page,
    mu: &dyn Fn(State) -> Term,
    nu: &NamedVector,
    total: &Scalar,
) -> Outcome<Term> {
    let states: Vec<_> = nu.states().collect();
    let gap = |&state: &State| mu(state).minus(nu.at(state)).abs();
    let sum = sum_to(page, &states, gap, &(total + total))?;
    Ok(Term::from(Scalar::HALF).times(sum))
}

pub fn mixing_time(page: &mut Page, node: Node) -> Outcome {
    let (kernel, long_run) = in_the_long_run(page, node)?;
    let (epsilon, pi) =
        (page.log.number(page.log.operand(node, 1)?)?, the_law(page, &kernel, long_run)?);
    let d = define_distance(page, &kernel.name, (&pi.name).into(), &epsilon);
    let Ok(steps) = page.log.natural(node) else {
        let period = long_run.classes.closed().find_map(|(_, class)| class.period);
        return page.close_with(never_mixes(&kernel, &pi, period.unwrap_or(1)));
    };
    let before = if steps > 0 { ", and not one step before." } else { "." };
    let within = sentence![&epsilon, " at step ", Term::from(steps as i64), before];
    let summary = sentence!["The powers were computed exactly: the distance is within ", within];
    page.or_say(summary, |page| distances(page, &kernel, &pi, &d, steps, &epsilon))
}

/// Says what the mixing time is, and gives the letter for the distance.
pub fn define_distance(page: &mut Page, kernel: &Term, pi: Sentence, epsilon: &Scalar) -> Term {
    let (d, n) = (page.names.letter(&["d", "D"]), page.names.time_letter());
    let d_n = call(&d, [&n]);
    page.say(sentence![
        "Let ",
        &d_n,
        " be the greatest total variation distance between a row of ",
        kernel.clone().power(n.clone()),
        " and ",
        pi,
        ". It never grows. The mixing time is the least ",
        &n,
        " with ",
        d_n.related(Relation::LessOrEqual, epsilon.into()),
        "."
    ]);
    d
}

/// The distances up to the mixing time, with the worst row worked out on each side of it.
fn distances(
    page: &mut Page,
    kernel: &NamedMatrix,
    pi: &NamedVector,
    d: &Term,
    steps: u64,
    epsilon: &Scalar,
) -> Outcome {
    if !page.detail.small(kernel)?.is_numeric() {
        return Err(Gap::Parameters);
    }
    let (budget, masses) = (page.detail.side_budget(), pi.entries());
    let first = if steps <= page.detail.at_most(DOZEN) as u64 { 0 } else { steps - 1 };
    let (mut power, mut rows, mut last_two) =
        (product::power(&kernel.value, first, &budget)?, Vec::new(), Vec::new());
    for step in first..=steps {
        let (worst, distance) = farthest_row(&power, &masses).or_fault()?;
        let time = Term::from(step as i64);
        rows.push(vec![
            (&time).into(),
            page.notation.state(worst).into(),
            cell(page, &distance.clone().into(), false),
        ]);
        if step + 1 >= steps {
            let name = kernel.name.clone().power(time.clone());
            let entry =
                |to| page.notation.entry(&name, worst, to).known(power.get(worst, to).clone());
            let sum = with_numbers(&half_sum(page, &entry, pi, &distance)?);
            let relation = if step == steps { Relation::LessOrEqual } else { Relation::Greater };
            let sides = [d.clone().call([time]).known(distance.clone()), sum, distance.into()];
            last_two
                .push(marked(readable_chain(page.detail, sides)?)?.then(relation, epsilon.into())?);
        }
        power = product::matrix_matrix(&power, &kernel.value, &budget)?;
    }
    let n = page.names.time_letter();
    page.table([(&n).into(), "worst start".into(), d.clone().call([n]).into()], rows);
    last_two.into_iter().for_each(|equation| page.equation("", equation));
    Ok(())
}

/// Why a mixing time is infinite. With period 1, that happens only if the distance must be 0.
fn never_mixes(kernel: &NamedMatrix, pi: &NamedVector, period: u32) -> Sentence {
    let size = kernel.size();
    match period {
        1 => sentence![
            format!(
                "If a power of a transition matrix on {} had every row equal to ",
                counted(size, "state")
            ),
            &pi.name,
            ", so would ",
            kernel.raised(size as u64),
            ". It does not, so the distance is never 0."
        ],
        _ => sentence![
            format!("The period is {period}, so from a recurrent state the chain is at each time "),
            format!("confined to one of {period} sets, each of mass "),
            &Scalar::ratio(1, period),
            ". So the distance never falls below ",
            &Scalar::ratio(period - 1, period),
            "."
        ],
    }
}

/// The first row that is farthest from the masses, with its total variation distance.
fn farthest_row(matrix: &Matrix, masses: &[Scalar]) -> Option<(State, Scalar)> {
    let distance = |from| {
        let excess = matrix.row(from).map(|(to, entry)| entry - &masses[to as usize]);
        (
            from,
            excess.filter(|excess| excess.sign().is_some_and(|sign| sign.is_gt())).sum::<Scalar>(),
        )
    };
    matrix.states().map(distance).reduce(|best, row| {
        if row.1.compare(&best.1).is_some_and(|o| o.is_gt()) { row } else { best }
    })
}
