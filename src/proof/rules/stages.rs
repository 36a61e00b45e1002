//! Solves x = b + K·x from the last states back, for a chain with few loops.
//!
//! No move lowers a label, so the system is block triangular. It has only one solution, so each
//! block has one too, and what is divided by here is not 0 at any value of the parameters.

use super::{Outcome, potentials};
use crate::chain::{Matrix, MatrixBuilder, Search, State, Vector};
use crate::limits::Pace;
use crate::number::{KnownPrimes, Scalar};
use crate::proof::{Checker, Fault};
use rustc_hash::FxHashMap;
use std::cmp::Reverse;

/// A stage of up to this many states is solved from its inverse, whose numbers are short.
const LARGEST_INVERTED: usize = 16;

/// The system, and the states at which its solution is wanted.
#[derive(Clone, Copy, Debug)]
pub struct System<'a> {
    pub kernel: &'a Matrix,
    pub unknown: &'a [bool],
    pub source: &'a Vector,
    pub wanted: &'a [bool],
}

impl System<'_> {
    /// The unknown states that the wanted ones lead to through such states, rising.
    pub fn reached(&self) -> Vec<State> {
        let is_unknown = |state: &State| self.unknown[*state as usize];
        let roots = potentials::marked(self.wanted).filter(is_unknown);
        let moves = |from| self.kernel.successors(from).filter(is_unknown);
        potentials::marked(&Search::new(self.kernel.size(), roots, moves).marks()).collect()
    }
}

/// The solution on the wanted states, and 0 on the others.
pub fn solve(cx: &mut Checker, system: System, labels: &[u32]) -> Outcome<Vector> {
    let System { kernel, unknown, source, wanted } = system;
    if labels.len() != kernel.size() {
        return Err(Fault::Witness("there is not one label for each state".into()));
    }
    cx.budget.spend(40 * (kernel.stored() + kernel.size()) as u64)?;
    let bytes = 48 * kernel.size() as u64;
    cx.budget.allow_bytes(bytes)?;
    let label = |state: State| labels[state as usize];
    let (mut order, mut uses) =
        (system.reached(), wanted.iter().map(|&x| x.into()).collect::<Vec<_>>());
    for &from in &order {
        for to in kernel.successors(from).filter(|&to| unknown[to as usize]) {
            if label(to) < label(from) {
                return Err(Fault::Witness("a move lowers the label".into()));
            }
            uses[to as usize] += u32::from(label(to) > label(from));
        }
    }
    order.sort_by_key(|&state| Reverse(label(state)));
    let (values, (primes, inverses)) = (vec![Scalar::ZERO; kernel.size()], Default::default());
    let mut sweep = Sweep { system, labels, uses, values, bytes, primes, inverses };
    let (mut pace, mut done) = (Pace::new(order.len() as u64, cx.budget), 0);
    for stage in order.chunk_by(|&a, &b| label(a) == label(b)) {
        pace.check(done, cx.budget)?;
        sweep.solve(cx, stage)?;
        done += stage.len() as u64;
    }
    cx.budget.spend(sweep.bytes / 8)?;
    Ok(Vector::from_iter(sweep.values).scaled(source.scale()))
}

struct Sweep<'a> {
    system: System<'a>,
    labels: &'a [u32],
    /// How often each value is still to be read. Once it is not, it is dropped.
    uses: Vec<u32>,
    /// The solution for the source's weights, where it is known and needed.
    values: Vec<Scalar>,
    bytes: u64,
    /// Those of every denominator in `values`.
    primes: KnownPrimes,
    /// The columns of (I − Q)⁻¹ for the small stages so far, as a model repeats its loops.
    inverses: FxHashMap<Matrix, Vec<Vec<Scalar>>>,
}

impl Sweep<'_> {
    fn solve(&mut self, cx: &mut Checker, stage: &[State]) -> Outcome<()> {
        let inflows = stage.iter().map(|&state| self.inflow(cx, state));
        let mut inflows = inflows.collect::<Outcome<Vec<_>>>()?;
        if inflows.iter().all(Scalar::is_zero) {
            return Ok(());
        }
        let needed: Vec<_> =
            (0..stage.len()).filter(|&i| self.uses[stage[i] as usize] > 0).collect();
        let found = match *stage {
            [only] => {
                let leaving = cx.add(&Scalar::ONE, &-self.system.kernel.get(only, only))?;
                let visits = leaving.reciprocal().ok_or(Fault::DivisionByZero)?;
                vec![self.add_product(cx, &Scalar::ZERO, &visits, &inflows.remove(0))?]
            }
            _ if stage.len() <= LARGEST_INVERTED => {
                self.by_inverse(cx, stage, &inflows, &needed)?
            }
            _ => {
                let (block, all) = (self.block(cx, stage)?, vec![true; stage.len()]);
                let source = [Vector::from_iter(inflows)];
                let x = potentials::solve(cx, &block, &all, &source)?.remove(0);
                let weights: Vector =
                    needed.iter().map(|&i| x.weight(i as State).clone()).collect();
                let found = cx.entries(&weights.clone().scaled(x.scale()))?;
                let parts = if x.is_symbolic() { &found } else { weights.pool() };
                parts
                    .iter()
                    .chain([x.scale()])
                    .try_for_each(|x| self.primes.admit(x, cx.budget))?;
                found
            }
        };
        for (place, value) in needed.into_iter().zip(found) {
            self.bytes += value.bytes() - Scalar::BYTES;
            self.values[stage[place] as usize] = value;
        }
        Ok(cx.budget.allow_bytes(self.bytes)?)
    }

    /// The source at a state, plus what its moves to later stages add.
    fn inflow(&mut self, cx: &Checker, state: State) -> Outcome<Scalar> {
        let System { kernel, unknown, source, .. } = self.system;
        let mut sum = source.weight(state).clone();
        self.primes.admit(&sum, cx.budget)?;
        for (to, chance) in kernel.row(state) {
            let to = to as usize;
            if unknown[to] && self.labels[to] != self.labels[state as usize] {
                let value = self.values[to].clone();
                sum = self.add_product(cx, &sum, chance, &value)?;
                self.uses[to] -= 1;
                if self.uses[to] == 0 {
                    self.bytes -= value.bytes() - Scalar::BYTES;
                    self.values[to] = Scalar::ZERO;
                }
            }
        }
        Ok(sum)
    }

    /// `sum + factor·value`, where only the factor may bring new primes.
    fn add_product(
        &mut self,
        cx: &Checker,
        sum: &Scalar,
        factor: &Scalar,
        value: &Scalar,
    ) -> Outcome<Scalar> {
        if value.is_zero() {
            return Ok(sum.clone());
        }
        // Formulas may cancel to a number with any primes.
        if [sum, factor, value].into_iter().any(Scalar::is_symbolic) {
            let total = cx.add(sum, &cx.multiply(factor, value)?)?;
            self.primes.admit(&total, cx.budget)?;
            return Ok(total);
        }
        self.primes.admit(factor, cx.budget)?;
        let term = if factor.is_one() { value.clone() } else { cx.multiply(factor, value)? };
        let total = if sum.is_zero() { term } else { self.primes.add(sum, &term, cx.budget)? };
        cx.budget.allow_bits(total.bits())?;
        Ok(total)
    }

    /// The moves within a stage, by place.
    fn block(&self, cx: &Checker, stage: &[State]) -> Outcome<Matrix> {
        let mut block = MatrixBuilder::default();
        for &from in stage {
            for (to, chance) in self.system.kernel.row(from) {
                if let Ok(place) = stage.binary_search(&to) {
                    cx.budget.spend(40 + chance.bytes() / 8)?;
                    block.push(place as State, chance.clone());
                }
            }
            block.end_row();
        }
        Ok(block.finish())
    }

    fn by_inverse(
        &mut self,
        cx: &mut Checker,
        stage: &[State],
        inflows: &[Scalar],
        needed: &[usize],
    ) -> Outcome<Vec<Scalar>> {
        let block = self.block(cx, stage)?;
        let columns = match self.inverses.remove(&block) {
            Some(known) => known,
            None => {
                let points: Vec<_> =
                    block.states().map(|i| Vector::point(stage.len(), i)).collect();
                let all = vec![true; stage.len()];
                let columns = potentials::solve(cx, &block, &all, &points)?;
                self.bytes += 3 * columns.iter().map(Vector::bytes).sum::<u64>() + block.bytes();
                columns.iter().map(|column| cx.entries(column)).collect::<Outcome<_>>()?
            }
        };
        let value = |&place: &usize| {
            columns.iter().zip(inflows).try_fold(Scalar::ZERO, |sum, (column, inflow)| {
                self.add_product(cx, &sum, &column[place], inflow)
            })
        };
        let found = needed.iter().map(value).collect();
        self.inverses.insert(block, columns);
        found
    }
}
