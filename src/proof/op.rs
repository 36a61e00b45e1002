//! The operations of a log, and what each takes.

use super::{Fact, Node};
use crate::chain::Value;
use crate::number::Signs;
use serde::{Deserialize, Serialize};
use std::borrow::Borrow;
use std::sync::Arc;

/// One operation. `K` and `Q` are kernels, `pi` and `mu` distributions, `s` a state.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Op {
    /// A value as written, or as rules built it.
    #[serde(skip)]
    Literal(Value),
    /// `[x]`: x under the user's name for it.
    #[serde(skip)]
    Define(Arc<str>),

    /// `[list]`: its entries in state order.
    AsVector,
    /// `[list of lists]`
    AsMatrix,
    /// `[matrix]`: every row sums to 1, and no entry is negative.
    Kernel,
    /// `[vector]`: it sums to 1, and no entry is negative.
    Distribution,
    /// `[vector]` or `[matrix]`: the `~` of a declaration.
    Normalize,
    /// `[K]`: the communicating classes and their periods.
    Classify,
    /// `[K]`: the invariant distribution of each closed class.
    LongRun,

    /// `[x, y, …]`: numbers, vectors or matrices; 0 if there are none.
    Add,
    /// `[x, y, …]`, from left to right; 1 if there are none.
    Multiply,
    Subtract,
    Divide,
    Negate,
    /// `[x, n]`: x is a number or a matrix.
    Power,
    /// `[mu, matrix, n]`: `mu * matrix^n`, without forming the power.
    Evolve,
    Mod,
    Abs,
    Floor,
    Ceil,
    /// `[x, y, …]`
    Min,
    Max,
    Binomial,
    Factorial,
    /// `[x, digits]`
    Round,

    /// `[x, y]`: x − y has one of these signs. `==` and `!=` also compare other kinds.
    Compare(Signs),
    /// `[x, set or sequence]`
    In,
    Not,
    /// `[p, q, …]`: operands after the first false one are not looked at.
    And,
    /// `[p, q, …]`: operands after the first true one are not looked at.
    Or,
    /// `[p, q, …]`: how many hold.
    Count,
    /// `[condition, then, else]`: only the chosen branch is looked at.
    If,

    /// `[x, y, …]`
    Sequence,
    /// `[x, y, …]`, without repeats.
    Set,
    Len,
    /// `[sequence or set, place]`, counting from 1.
    Item,

    /// `[vector, s]` or `[matrix, s, s]`
    Entry,
    /// `[vector, s or mu]`: the entry, or the mean under mu.
    StartingAt,
    /// `[mu, f]`
    Expect,
    Identity,
    Uniform,
    /// `[s]`
    Point,
    Trace,
    Transpose,
    /// `[matrix]`: the coefficients of its characteristic polynomial, by rising degree.
    #[serde(rename = "characteristic_polynomial")]
    Eigenvalues,

    /// `[K, pi]`
    Invariant,
    DetailedBalance,
    /// `[K, pi, tolerance]`: the two sides of each equation differ by at most that share of the larger.
    InvariantWithin,
    DetailedBalanceWithin,
    /// `[K]`
    DoublyStochastic,
    /// `[K, pi]`
    Flow,
    Reverse,
    Additive,
    Multiplicative,
    /// `[Q, pi]`
    Metropolis,
    Barker,
    /// `[pi, position or set of positions]`, counting from 1.
    Gibbs,
    /// `[K]`
    Lazy,
    /// `[K, s or set]`
    Stopped,

    /// `[K]`
    Irreducible,
    Aperiodic,
    Ergodic,
    Converges,
    Classes,
    ClosedClasses,
    Transient,
    Recurrent,
    /// `[K]` or `[K, s]`
    Period,

    /// `[K]`
    Stationary,
    InvariantDistributions,
    Limit,
    Fundamental,
    Kemeny,
    /// `[mu, nu]`
    Tv,
    /// `[K, eps]`
    MixingTime,

    /// `[K, s or set]`: a vector, by starting state.
    HittingProbability,
    HittingTime,
    /// `[K, s]`
    ReturnProbability,
    ReturnTime,
    /// `[K]`: the whole matrix. `[K, s]`: the visits to s, by starting state.
    Visits,

    /// `[K, mu, path]`
    PathProbability,
    /// `[K, s, z]`
    Update,
    /// `[K, mu, draws]`
    Trajectory,
}

/// What an argument must have been proved to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Any,
    Vector,
    Matrix,
    Kernel,
    Distribution,
    Classes,
    LongRun,
}

impl Op {
    /// The roles of the leading arguments; any further ones are [`Role::Any`].
    pub fn roles(&self) -> &'static [Role] {
        use Role::{Classes, Distribution, Kernel, LongRun, Matrix, Vector};
        match self {
            Self::Kernel | Self::Trace | Self::Transpose | Self::Eigenvalues => &[Matrix],
            Self::Distribution => &[Vector],
            Self::Evolve => &[Vector, Matrix],
            Self::Expect => &[Distribution, Vector],
            Self::Gibbs => &[Distribution],
            Self::Tv => &[Distribution, Distribution],
            Self::Classify
            | Self::DoublyStochastic
            | Self::Lazy
            | Self::Stopped
            | Self::HittingProbability
            | Self::HittingTime
            | Self::Update => &[Kernel],
            Self::Invariant
            | Self::DetailedBalance
            | Self::InvariantWithin
            | Self::DetailedBalanceWithin
            | Self::Flow
            | Self::Reverse
            | Self::Additive
            | Self::Multiplicative
            | Self::Metropolis
            | Self::Barker
            | Self::PathProbability
            | Self::Trajectory => &[Kernel, Distribution],
            Self::LongRun
            | Self::Irreducible
            | Self::Aperiodic
            | Self::Ergodic
            | Self::Converges
            | Self::Classes
            | Self::ClosedClasses
            | Self::Transient
            | Self::Recurrent
            | Self::Period
            | Self::ReturnProbability
            | Self::Visits => &[Classes],
            Self::Stationary
            | Self::InvariantDistributions
            | Self::Limit
            | Self::Fundamental
            | Self::Kemeny
            | Self::MixingTime
            | Self::ReturnTime => &[LongRun],
            _ => &[],
        }
    }

    /// The form of this claim that takes a tolerance, if it has one.
    pub fn with_tolerance(&self) -> Option<Self> {
        match self {
            Self::Invariant => Some(Self::InvariantWithin),
            Self::DetailedBalance => Some(Self::DetailedBalanceWithin),
            _ => None,
        }
    }

    /// The argument that the rule looks at after those whose facts are given. `If` looks at its
    /// chosen branch in the place of both.
    pub fn next_argument(&self, all: &[Node], seen: &[impl Borrow<Fact>]) -> Option<Node> {
        let truth = |fact: Option<&_>| fact.and_then(|fact| Borrow::<Fact>::borrow(fact).truth());
        match (self, all) {
            (Self::And, _) if truth(seen.last()) == Some(false) => None,
            (Self::Or, _) if truth(seen.last()) == Some(true) => None,
            (Self::If, &[_, then, otherwise]) if matches!(seen.len(), 1 | 2) => {
                Some(if truth(seen.first()) == Some(false) { otherwise } else { then })
            }
            _ => all.get(seen.len()).copied(),
        }
    }

    /// Whether this only establishes something about its argument, and stands for the same value.
    pub fn is_transparent(&self) -> bool {
        matches!(
            self,
            Self::AsVector
                | Self::AsMatrix
                | Self::Kernel
                | Self::Distribution
                | Self::Classify
                | Self::LongRun
        )
    }
}
