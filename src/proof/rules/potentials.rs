//! First-step equations x = b + K·x, and the reachability that makes their solution the only one.

use super::{Outcome, coprime, stages, vectors};
use crate::chain::{Matrix, Search, State, Vector, product};
use crate::number::Scalar;
use crate::proof::{Checker, Fault, Question, Witness};

/// With fewer unknowns, a certificate always holds their values.
const FEWEST_IN_STAGES: usize = 32;

/// Whether the chain reaches a set, from each state. The graph alone settles this.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Arrival {
    /// There is a path to the set.
    pub possible: Vec<bool>,
    /// No path that avoids the set leads to where arrival is impossible.
    pub certain: Vec<bool>,
}

impl Arrival {
    /// Every stored entry of the kernel must be positive.
    pub fn of(kernel: &Matrix, goal: &[bool]) -> Self {
        let reversed = kernel.transpose();
        let possible = Search::new(goal.len(), marked(goal), |to| reversed.successors(to)).marks();
        let hopeless = kernel.states().filter(|&state| !possible[state as usize]);
        let avoiding = |to| reversed.successors(to).filter(|&from| !goal[from as usize]);
        let at_risk = Search::new(goal.len(), hopeless, avoiding).marks();
        Self { possible, certain: at_risk.into_iter().map(|at_risk| !at_risk).collect() }
    }
}

pub fn arrival(cx: &Checker, kernel: &Matrix, goal: &[bool]) -> Outcome<Arrival> {
    cx.budget.spend(30 * (kernel.stored() + kernel.size()) as u64)?;
    cx.budget.allow_bytes(kernel.bytes())?;
    Ok(Arrival::of(kernel, goal))
}

pub fn marked(marks: &[bool]) -> impl Iterator<Item = State> {
    (0..).zip(marks).filter(|(_, mark)| **mark).map(|(state, _)| state)
}

/// The chance of stepping into a set, from each unknown state; 0 from the others.
pub fn one_step(cx: &Checker, kernel: &Matrix, unknown: &[bool], into: &[bool]) -> Outcome<Vector> {
    let chance = product::matrix_vector(kernel, &vectors::indicator(into), cx.budget)?;
    let entry = |i: State| if unknown[i as usize] { chance.get(i) } else { Scalar::ZERO };
    Ok(kernel.states().map(entry).collect())
}

/// Pays for this many vectors over the states, before they are built.
pub fn afford_vectors(cx: &Checker, count: usize) -> Outcome<()> {
    let entries = (count as u64).saturating_mul(cx.space.len() as u64);
    cx.budget.allow_bytes(entries.saturating_mul(32))?;
    Ok(cx.budget.spend(entries.saturating_mul(20))?)
}

/// For each source b, the x that is b + K·x on the unknown states and 0 elsewhere. The caller
/// knows that every unknown state has a path out of them, so there is exactly one such x.
pub fn solve(
    cx: &mut Checker,
    kernel: &Matrix,
    unknown: &[bool],
    sources: &[Vector],
) -> Outcome<Vec<Vector>> {
    let unknowns: Vec<_> = marked(unknown).collect();
    if unknowns.is_empty() || sources.is_empty() {
        return Ok(vec![vectors::indicator(&vec![false; kernel.size()]); sources.len()]);
    }
    let witness = cx.ask(Question::Potentials { kernel, unknowns: &unknowns, sources })?;
    confirm(cx, kernel, unknown, sources, witness)
}

/// The same for one source, except that states which are not wanted may have any value.
pub fn solve_for(
    cx: &mut Checker,
    kernel: &Matrix,
    unknown: &[bool],
    source: Vector,
    wanted: &[bool],
) -> Outcome<Vector> {
    if marked(unknown).nth(FEWEST_IN_STAGES - 1).is_none() {
        return Ok(solve(cx, kernel, unknown, &[source])?.remove(0));
    }
    let system = stages::System { kernel, unknown, source: &source, wanted };
    match cx.ask(Question::Stages(system))? {
        Witness::Indices(labels) => stages::solve(cx, system, &labels),
        witness => Ok(confirm(cx, kernel, unknown, &[source], witness)?.remove(0)),
    }
}

/// Checks each equation.
fn confirm(
    cx: &mut Checker,
    kernel: &Matrix,
    unknown: &[bool],
    sources: &[Vector],
    witness: Witness,
) -> Outcome<Vec<Vector>> {
    let is_coprime = matches!(witness, Witness::Coprime(_));
    let solutions = match witness {
        Witness::Coprime(solutions) => {
            coprime::require_shape(&solutions, sources.len(), kernel.size())?;
            let parts = solutions.iter().chain(sources).flat_map(coprime::parts);
            let mut holds = coprime::are_free(&cx.region(), parts.chain(kernel.pool()));
            for x in &solutions {
                holds &= coprime::is_in_lowest_terms(x, cx.budget)?;
            }
            holds.then_some(solutions).ok_or_else(coprime::refusal)?
        }
        witness => cx.vectors_in(witness, sources.len(), kernel.size())?,
    };
    for (x, source) in solutions.iter().zip(sources) {
        if x.states().any(|state| !unknown[state as usize] && !x.weight(state).is_zero()) {
            return Err(Fault::Witness("the solution is not 0 where the graph settles it".into()));
        }
        let stepped = product::matrix_vector(kernel, &x.unscaled(), cx.budget)?;
        let denominator = x.scale().reciprocal().filter(|_| is_coprime);
        for state in marked(unknown) {
            let gain =
                cx.add(x.weight(state), &-&cx.multiply(stepped.weight(state), stepped.scale())?)?;
            let holds = match &denominator {
                Some(denominator) => gain == cx.multiply(&source.get(state), denominator)?,
                None => cx.equal(&cx.multiply(&gain, x.scale())?, &source.get(state))?,
            };
            if !holds {
                return Err(Fault::Witness(format!("the equation of state #{state} fails")));
            }
        }
    }
    Ok(solutions)
}

/// For each unknown state, the mean number of visits to it before the chain leaves them all.
pub fn green(cx: &mut Checker, kernel: &Matrix, unknown: &[bool]) -> Outcome<Vec<Vector>> {
    afford_vectors(cx, marked(unknown).count())?;
    let sources: Vec<_> =
        marked(unknown).map(|state| Vector::point(kernel.size(), state)).collect();
    solve(cx, kernel, unknown, &sources)
}
