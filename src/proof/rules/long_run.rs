//! Invariant distributions, the limit of the powers, and the fundamental matrix.

use super::arguments::Argument;
use super::{Outcome, balance, classes, coprime, hitting, potentials, vectors};
use crate::chain::{Matrix, State, Value, Vector, product};
use crate::number::{Scalar, Signs};
use crate::proof::{Checker, Classes, Fact, Fault, LongRun, Question, Witness};
use std::sync::Arc;

/// An invariant measure on one closed class is unique up to a factor, which its total fixes.
pub fn solve(cx: &mut Checker, classes: Arc<Classes>) -> Outcome<LongRun> {
    let witness = cx.ask(Question::InvariantMeasure { classes: &classes })?;
    if let Witness::Coprime(measures) = witness {
        return from_coprime(cx, classes, &measures);
    }
    let measure = cx.vectors_in(witness, 1, cx.space.len())?[0].unscaled();
    require_recurrent(&classes, &measure)?;
    if let Some(state) = balance::first_leak(cx, &classes.kernel, &measure)? {
        return Err(leak(state));
    }
    let mut scales = vec![Scalar::ZERO; classes.classes.len()];
    for (place, class) in classes.closed() {
        let total =
            cx.total(class.states.iter().map(|&state| Ok(measure.weight(state).clone())))?;
        if !cx.holds(&total, Signs::Positive)? {
            return Err(Fault::Witness("a closed class has no positive mass".into()));
        }
        scales[place] = cx.divide(&Scalar::ONE, &total)?;
    }
    Ok(LongRun { classes, measure, scales })
}

fn leak(state: State) -> Fault {
    Fault::Witness(format!("the flow into state #{state} is not its mass"))
}

fn require_recurrent(classes: &Classes, measure: &Vector) -> Outcome<()> {
    let stray = |state| !classes.of(state).closed && !measure.weight(state).is_zero();
    match measure.states().any(stray) {
        true => Err(Fault::Witness("a transient state has mass".into())),
        false => Ok(()),
    }
}

/// The total of such weights is nowhere 0. Its sign is not known, so they are divided by it.
fn from_coprime(cx: &Checker, classes: Arc<Classes>, measures: &[Vector]) -> Outcome<LongRun> {
    coprime::require_shape(measures, 1, cx.space.len())?;
    let (kernel, weights) = (&classes.kernel, measures[0].unscaled());
    require_recurrent(&classes, &weights)?;
    if !coprime::are_free(&cx.region(), weights.pool().iter().chain(kernel.pool())) {
        return Err(coprime::refusal());
    }
    let inflow = product::vector_matrix(&weights, kernel, cx.budget)?;
    if let Some(state) = kernel.states().find(|&state| inflow.get(state) != *weights.weight(state))
    {
        return Err(leak(state));
    }
    let mut masses = vec![Scalar::ZERO; kernel.size()];
    let mut scales = vec![Scalar::ZERO; classes.classes.len()];
    for (place, class) in classes.closed() {
        let own = || class.states.iter().map(|&state| weights.weight(state));
        if !coprime::share_no_factor(own(), cx.budget)? {
            return Err(coprime::refusal());
        }
        let share = cx.total(own().cloned().map(Ok))?.reciprocal().ok_or_else(coprime::refusal)?;
        cx.budget.allow_bytes(weights.bytes() + class.states.len() as u64 * share.bytes())?;
        for &state in &class.states {
            masses[state as usize] = cx.multiply(weights.weight(state), &share)?;
        }
        scales[place] = Scalar::ONE;
    }
    Ok(LongRun { measure: masses.into_iter().collect(), classes, scales })
}

/// The invariant distribution, if there is only one.
pub fn unique(long_run: &LongRun) -> Outcome<Vector> {
    match long_run.classes.closed().collect::<Vec<_>>()[..] {
        [(place, _)] => Ok(long_run.measure.clone().scaled(&long_run.scales[place])),
        ref closed => Err(Fault::NotUnique { closed_classes: closed.len() }),
    }
}

pub fn stationary(cx: &mut Checker, k: &Argument) -> Outcome {
    Ok(Fact::Distribution(Arc::new(unique(&*k.long_run(cx)?)?)))
}

pub fn invariant_distributions(cx: &mut Checker, k: &Argument) -> Outcome {
    let long_run = k.long_run(cx)?;
    let LongRun { classes, measure, scales } = &*long_run;
    potentials::afford_vectors(cx, classes.closed().count())?;
    let law = |(place, _)| {
        let inside = |state| classes.class_of[state as usize] as usize == place;
        let weight =
            |state| if inside(state) { measure.weight(state).clone() } else { Scalar::ZERO };
        measure.states().map(weight).collect::<Vector>().scaled(&scales[place]).into()
    };
    Ok(Value::Sequence(classes.closed().map(law).collect()).into())
}

/// Entry (i, j) is the chance of ending in j's class, times j's mass within it.
pub fn limit(cx: &mut Checker, k: &Argument) -> Outcome {
    let long_run = k.long_run(cx)?;
    let classes = &long_run.classes;
    if let Some((_, class)) = classes.closed().find(|(_, class)| class.period != Some(1)) {
        return Err(Fault::NoLimit { state: class.states[0], period: class.period.unwrap_or(0) });
    }
    let transitions = classes.closed().map(|(_, class)| (class.states.len() as u64).pow(2)).sum();
    cx.budget.allow_transitions(transitions)?;
    let mass = |j: u32| {
        cx.multiply(
            long_run.measure.weight(j),
            &long_run.scales[classes.class_of[j as usize] as usize],
        )
    };
    let masses = cx.space.states().map(mass).collect::<Outcome<Vec<_>>>()?;
    let any_transient = classes.classes.iter().any(|class| !class.closed);
    let chances = if any_transient { hitting::absorption(cx, classes)? } else { Vec::new() };
    let (budget, pooling) = (cx.budget, vectors::pooling_cost(&masses));
    let limit = Matrix::from_rows(masses.len(), budget, |i, row| -> Outcome<()> {
        let own = classes.of(i);
        if own.closed {
            budget.spend(pooling.saturating_mul(own.states.len() as u64))?;
            own.states.iter().for_each(|&j| row.push(j, masses[j as usize].clone()));
            return Ok(());
        }
        for ((_, class), chance) in classes.closed().zip(&chances) {
            budget.spend(chance.weight(i).cost_with(chance.scale()))?;
            let chance = chance.get(i);
            for &j in &class.states {
                budget.spend(chance.cost_with(&masses[j as usize]))?;
                row.push(j, &chance * &masses[j as usize]);
            }
        }
        Ok(budget.allow_bytes(row.bytes())?)
    });
    Ok(Fact::kernel(limit?))
}

/// In a class of period d the chain cycles through d sets, so Kⁿ(i, j) tends along each residue of n
/// to d·π(j) times the chance of entering the class in the matching phase. There is a limit
/// exactly when those chances are all the same.
pub fn limit_entry(cx: &mut Checker, k: &Argument, i: &Argument, j: &Argument) -> Outcome {
    let (long_run, from, to) = (k.long_run(cx)?, i.state(cx)?, j.state(cx)?);
    let class = long_run.classes.of(to);
    let (true, Some(period)) = (class.closed, class.period) else { return Ok(0.into()) };
    let phases = entry_phases(cx, &long_run.classes, from, to)?;
    for chance in &phases[1..] {
        if !cx.equal(chance, &phases[0])? {
            return Err(Fault::NoLimit { state: class.states[0], period });
        }
    }
    let chance = cx.multiply(&phases[0], &i64::from(period).into())?;
    Ok(cx.multiply(&chance, &long_run.mass(to))?.into())
}

/// For each r below the period of a recurrent state, the chance that the chain from another state
/// is at all late times n ≡ r in the cyclic class of the first.
pub fn entry_phases(
    cx: &mut Checker,
    classes: &Classes,
    from: State,
    to: State,
) -> Outcome<Vec<Scalar>> {
    let (kernel, period) = (&classes.kernel, classes.of(to).period.unwrap_or(1));
    let transient: Vec<_> = kernel.states().filter(|&state| !classes.of(state).closed).collect();
    // The nodes are a success, a failure, and each transient state with the steps left, modulo d.
    let node = |state: State, left: u32| match transient.binary_search(&state) {
        Ok(place) => 2 + place as State * period + left,
        Err(_) => {
            let [here, there] = [state, to].map(|state| classes.depth[state as usize] % period);
            let inside = classes.class_of[state as usize] == classes.class_of[to as usize];
            State::from(!inside || (here + left) % period != there)
        }
    };
    let moves: usize = transient.iter().map(|&state| kernel.cells(state).len()).sum();
    cx.budget.allow_transitions(2 + moves as u64 * u64::from(period))?;
    cx.budget.spend(60 * ((moves as u64 + 1) * u64::from(period) + kernel.size() as u64))?;
    let size = 2 + transient.len() * period as usize;
    let timed = Matrix::from_rows(size, cx.budget, |own, row| -> Outcome<()> {
        let Some((place, left)) = own.checked_sub(2).map(|rank| (rank / period, rank % period))
        else {
            row.push(own, Scalar::ONE);
            return Ok(());
        };
        for (next, chance) in kernel.row(transient[place as usize]) {
            row.push(node(next, (left + period - 1) % period), chance.clone());
        }
        Ok(())
    })?;
    // A loop is a move between nodes here, so one of chance 0 must be dropped.
    let timed = Argument { place: 0, fact: &Fact::kernel(timed) }.moves(cx)?;
    let success: Vec<_> = (0..size).map(|node| node == 0).collect();
    let chances = hitting::probabilities(cx, &timed, &success)?;
    (0..period).map(|left| cx.multiply(chances.weight(node(from, left)), chances.scale())).collect()
}

/// π, the columns of the matrix G that counts visits before the first state is hit, and their sum.
fn grounded_visits(cx: &mut Checker, k: &Argument) -> Outcome<(Vector, Vec<Vector>, Vector)> {
    let long_run = k.long_run(cx)?;
    classes::require_irreducible(&long_run.classes)?;
    let (pi, size) = (unique(&long_run)?, cx.space.len());
    let others: Vec<_> = (0..size).map(|state| state > 0).collect();
    let mut green = potentials::green(cx, &long_run.classes.kernel, &others)?;
    let zero = Vector::constant(size, Scalar::ZERO);
    green.insert(0, zero.clone());
    let times = green.iter().try_fold(zero, |sum, column| vectors::sum(cx, &sum, column))?;
    Ok((pi, green, times))
}

/// The columns of Z = (I − Π)·G·(I − Π). G is a generalised inverse of I − K, so this is its group
/// inverse (I − K + Π)⁻¹ − Π.
fn fundamental_columns(cx: &mut Checker, k: &Argument) -> Outcome<Vec<Vector>> {
    let (pi, green, times) = grounded_visits(cx, k)?;
    let centred = |column: &Vector| {
        let mean = vectors::dot(cx, &pi, column)?;
        vectors::difference(cx, column, &Vector::constant(pi.len(), mean))
    };
    let times = centred(&times)?;
    let column =
        |(j, column)| vectors::difference(cx, &centred(column)?, &times.clone().scaled(&pi.get(j)));
    (0..).zip(&green).map(column).collect()
}

pub fn fundamental(cx: &mut Checker, k: &Argument) -> Outcome {
    let columns = fundamental_columns(cx, k)?;
    let budget = cx.budget;
    let matrix = Matrix::from_rows(columns.len(), budget, |i, row| -> Outcome<()> {
        for (j, column) in (0..).zip(&columns) {
            budget.spend(column.weight(i).cost_with(column.scale()))?;
            row.push(j, column.get(i));
        }
        Ok(())
    });
    Ok(matrix?.into())
}

/// The trace of Z. As I − Π is a projection, it is that of G·(I − Π): the trace of G, less π·G·1.
pub fn kemeny(cx: &mut Checker, k: &Argument) -> Outcome {
    let (pi, green, times) = grounded_visits(cx, k)?;
    let diagonal =
        (0..).zip(&green).map(|(j, column)| cx.multiply(column.weight(j), column.scale()));
    Ok(cx.add(&cx.total(diagonal)?, &-&vectors::dot(cx, &pi, &times)?)?.into())
}
