//! What the core asks of an untrusted source, and the answers that it then checks.

use super::parameters::{Region, SignStep};
use super::sizes::Walk;
use super::{Classes, Fault, stages};
use crate::chain::countable::Tail;
use crate::chain::sizes::{Entry, Segment};
use crate::chain::{Matrix, State, Vector};
use crate::limits::Budget;
use crate::number::{Fixed, Scalar, Signs};
use std::sync::Arc;

/// Something that is hard to find and easy to check.
#[derive(Clone, Copy, Debug)]
pub enum Question<'a> {
    /// [`Witness::Indices`]: a label for each state, the same exactly within a communicating
    /// class, that no move lowers.
    Components { kernel: &'a Matrix },
    /// One of [`Witness::Vectors`]: x·K = x, with x positive on closed classes and 0 elsewhere.
    InvariantMeasure { classes: &'a Classes },
    /// [`Witness::Vectors`]: for each source b, the x with x = b + K·x on `unknowns` and 0
    /// elsewhere. The unknowns rise, each has a path out of them, and b is 0 elsewhere.
    Potentials { kernel: &'a Matrix, unknowns: &'a [State], sources: &'a [Vector] },
    /// [`Witness::Estimates`]: one of [`Question::Potentials`] to within about 2^−`bits`, and a bound on
    /// the mean time to leave the unknowns. Only moves between different states count, here and below.
    NearPotential { kernel: &'a Matrix, unknowns: &'a [State], source: &'a Vector, bits: u64 },
    /// [`Witness::Estimates`]: an h on a closed class, such that f + K·h − h varies by about 2^−`bits`.
    NearPoisson { kernel: &'a Matrix, class: &'a [State], f: &'a Vector, bits: u64 },
    /// [`Witness::Estimates`]: an invariant measure of a closed class to within about 2^−`bits` of its
    /// total, and bounds on the mean times to reach one of its states.
    NearBalance { kernel: &'a Matrix, class: &'a [State], bits: u64 },
    /// [`Witness::Indices`]: a label for each state that no move among the unknowns lowers, by
    /// which the core then solves the system. Or else the answer to [`Question::Potentials`].
    Stages(stages::System<'a>),
    /// [`Witness::Indices`]: a short cycle of states of positive mass whose two directions have
    /// different probabilities, or none.
    UnbalancedCycle { kernel: &'a Matrix, target: &'a Vector },
    /// [`Witness::Formulas`]: the R of least growth with R(k − 1) = ratio(k)·(1 + R(k)), counting
    /// outwards along the tail, or none.
    Remainder { tail: &'a Tail, ratio: &'a Scalar },
    /// [`Witness::Formulas`]: F, c and R with R(k − 1) = ratio(k)·(F(k) − c + R(k)), or none. F is
    /// `edge` at the state before the tail, and then F(k) = growth(k)·F(k − 1); c is constant.
    Centre { tail: &'a Tail, ratio: &'a Scalar, growth: &'a Scalar, edge: &'a Scalar },
    /// [`Witness::Formulas`]: a G with G(k) − G(k − 1) = term(k), or none.
    Antidifference { segment: &'a Segment, term: &'a Scalar },
    /// [`Witness::Formulas`]: for each site, weights that balance each pair of neighbours; or none.
    ProductFormula { walk: &'a Walk },
    /// [`Witness::Formulas`]: for each site, an h with up·(h(k + 1) − h(k)) + source =
    /// down·(h(k) − h(k − 1)) wherever it is not given, and 0 for infinity; or none.
    Differences { walk: &'a Walk, given: &'a [Option<Entry>], source: &'a Scalar },
    /// [`Witness::Formulas`]: real roots of a polynomial, whose coefficients rise in degree, each as
    /// often as it occurs. Any may be left out.
    Roots { coefficients: &'a [Scalar] },
    /// [`Witness::Indices`]: a place for each state, such that moves join near places.
    Banding { matrix: &'a Matrix },
    /// [`Witness::Estimates`]: roughly the eigenvector that is wanted; a vector v; and the rows of a
    /// lower triangular L without their first zeros. S + v·vᵀ − L·Lᵀ is about the identity times the
    /// eigenvalue, to within 2^−`bits`.
    NearEigenvalue { matrix: &'a super::bounds::Symmetric, bits: u32 },
    /// [`Witness::Sign`]: a proof that the value has one of these signs, or none, if there is one.
    /// What an earlier answer to the same question proved is still known.
    Sign { value: &'a Scalar, signs: Signs, is_repeated: bool },
    /// [`Witness::Vectors`]: for each start, `start·Kᵗ` as formulas in the variable of induction.
    Powers { starts: &'a [Vector], matrix: &'a Matrix },
    /// [`Witness::Vectors`]: for each start, `start·exp(t·M)` as formulas in the same variable.
    Flow { starts: &'a [Vector], matrix: &'a Matrix },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Witness {
    Indices(Vec<u32>),
    Vectors(Vec<Vector>),
    /// Potentials or an invariant measure, in the form that [`super::coprime`] asks for.
    Coprime(Vec<Vector>),
    Estimates(Arc<[Fixed]>),
    Sign(Vec<SignStep>),
    Formulas(Vec<Scalar>),
}

impl Witness {
    pub(super) fn bytes(&self) -> u64 {
        match self {
            Self::Indices(indices) => 4 * indices.len() as u64,
            Self::Vectors(vectors) | Self::Coprime(vectors) => {
                vectors.iter().map(Vector::bytes).sum()
            }
            Self::Estimates(estimates) => estimates.iter().map(Fixed::bytes).sum(),
            Self::Formulas(formulas) => formulas.iter().map(Scalar::bytes).sum(),
            Self::Sign(steps) => 288 * steps.len() as u64,
        }
    }
}

/// A source of witnesses: the solvers, or a saved certificate. Nothing that it says is believed.
pub trait Oracle {
    /// The region says where the parameters lie.
    fn answer(
        &mut self,
        region: &Arc<Region>,
        question: Question<'_>,
        budget: &Budget,
    ) -> Result<Witness, Fault>;
}

/// Stored witnesses, in the order in which the rules ask for them.
#[derive(Debug)]
pub struct Tape(std::vec::IntoIter<Witness>);

impl Tape {
    pub fn new(witnesses: Vec<Witness>) -> Self {
        Self(witnesses.into_iter())
    }

    /// Fails if a witness was never asked for.
    pub fn finish(mut self) -> Result<(), Fault> {
        self.0.next().map_or(Ok(()), |_| Err(Fault::Witness("there is a witness too many".into())))
    }
}

impl Oracle for Tape {
    fn answer(&mut self, _: &Arc<Region>, _: Question<'_>, _: &Budget) -> Result<Witness, Fault> {
        self.0.next().ok_or_else(|| Fault::Witness("it is missing".into()))
    }
}
