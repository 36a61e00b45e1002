//! Finds a cycle that fails Kolmogorov's criterion.

use crate::chain::{Matrix, Search, State, Vector};
use crate::limits::{Budget, Exceeded};
use crate::number::Scalar;

/// A cycle of states of positive mass whose two directions differ; empty if there is none.
pub fn unbalanced(
    kernel: &Matrix,
    target: &Vector,
    budget: &Budget,
) -> Result<Vec<State>, Exceeded> {
    // With parameters, a cycle is looked for once a counterexample has pinned them.
    if kernel.pool().iter().chain(target.pool()).any(Scalar::is_symbolic) {
        return Ok(Vec::new());
    }
    budget.spend(60 * kernel.stored() as u64)?;
    let moves = Moves { kernel, target };
    let mut cycle =
        moves.through_one_way_move().or_else(|| moves.among_two_way_moves()).unwrap_or_default();
    let first = (0..cycle.len()).min_by_key(|&place| cycle[place]).unwrap_or(0);
    cycle.rotate_left(first);
    Ok(cycle)
}

/// The moves between states of positive mass.
struct Moves<'a> {
    kernel: &'a Matrix,
    target: &'a Vector,
}

impl Moves<'_> {
    fn has_mass(&self, state: State) -> bool {
        !self.target.weight(state).is_zero()
    }

    fn neighbours(&self, from: State) -> impl Iterator<Item = State> {
        self.kernel.successors(from).filter(move |&to| to != from && self.has_mass(to))
    }

    fn one_way_moves(&self) -> impl Iterator<Item = (State, State)> {
        let sources = self.kernel.states().filter(|&from| self.has_mass(from));
        let moves = sources.flat_map(|from| self.neighbours(from).map(move |to| (from, to)));
        moves.filter(|&(from, to)| self.kernel.id(to, from).is_none())
    }

    /// Any cycle through a move that cannot be undone has probability 0 backwards.
    fn through_one_way_move(&self) -> Option<Vec<State>> {
        let (from, to) = self.one_way_moves().next()?;
        self.shortest_path(to, from).or_else(|| {
            let labels = super::components::labels(&self.among_masses());
            let (from, to) =
                self.one_way_moves().find(|&(i, j)| labels[i as usize] == labels[j as usize])?;
            self.shortest_path(to, from)
        })
    }

    fn among_masses(&self) -> Matrix {
        let mut builder = crate::chain::MatrixBuilder::default();
        let one = builder.id(Scalar::ONE);
        for from in self.kernel.states() {
            self.neighbours(from).for_each(|to| builder.push_id(to, one));
            builder.end_row();
        }
        builder.finish()
    }

    fn shortest_path(&self, start: State, end: State) -> Option<Vec<State>> {
        Search::new(self.kernel.size(), [start], |from| self.neighbours(from)).path_to(|s| s == end)
    }

    /// Balances each move of a spanning forest, and closes a cycle with a move that is left
    /// unbalanced. Ratios are kept modulo a prime, as exact ones grow with the depth; an
    /// imbalance modulo a prime is a true one.
    fn among_two_way_moves(&self) -> Option<Vec<State>> {
        let residues: Vec<_> = self.kernel.pool().iter().map(Residue::of).collect();
        let ratio = |i, j| {
            let entry = |i, j| self.kernel.id(i, j).map(|id| residues[id as usize]);
            Some(entry(i, j)?.times(entry(j, i)?.inverse()))
        };
        let two_way =
            |from| self.neighbours(from).filter_map(move |to| Some((to, ratio(from, to)?)));
        let mut search = Search::new(self.kernel.size(), [], |from| two_way(from).map(|x| x.0));
        let mut weights = vec![None; self.kernel.size()];
        for root in self.kernel.states().filter(|&root| self.has_mass(root)) {
            search.add_root(root);
            while let Some(from) = search.next() {
                let own = *weights[from as usize].get_or_insert(Residue(1, 1));
                for (to, ratio) in two_way(from) {
                    let weight = own.times(ratio);
                    if weight.differs_from(*weights[to as usize].get_or_insert(weight)) {
                        return Some(closed_by(&search.path(from), &search.path(to)));
                    }
                }
            }
        }
        None
    }
}

/// The cycle that a move closes between the ends of two paths from one root.
fn closed_by(down: &[State], up: &[State]) -> Vec<State> {
    let shared = down.iter().zip(up).take_while(|(a, b)| a == b).count();
    down[shared - 1..].iter().chain(up[shared..].iter().rev()).copied().collect()
}

/// A numerator and a denominator modulo a large prime.
#[derive(Clone, Copy)]
struct Residue(u64, u64);

impl Residue {
    const PRIME: u64 = 0xffff_ffff_ffff_ffc5;

    fn of(number: &Scalar) -> Self {
        let (numerator, denominator) = number.to_ratio().expect("the kernel is numeric").into_raw();
        let residue = |integer| dashu_int::ops::UnsignedAbs::unsigned_abs(integer) % Self::PRIME;
        Self(residue(numerator), residue(denominator))
    }

    fn times(self, other: Self) -> Self {
        let product = |a, b| (u128::from(a) * u128::from(b) % u128::from(Self::PRIME)) as u64;
        Self(product(self.0, other.0), product(self.1, other.1))
    }

    fn inverse(self) -> Self {
        Self(self.1, self.0)
    }

    fn differs_from(self, other: Self) -> bool {
        let Self(left, right) = self.times(other.inverse());
        left != right
    }
}
