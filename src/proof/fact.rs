//! What an operation establishes.

use super::bounds::Bounded;
use super::questions::Random;
use super::{Fault, Stepped, Unlumpable};
use crate::chain::countable::Countable;
use crate::chain::sizes::Kind;
use crate::chain::{Matrix, State, Value, Vector};
use crate::number::Scalar;
use std::sync::Arc;

/// The result of one operation. A log holds only facts that a rule made.
#[derive(Clone, Debug)]
pub enum Fact {
    Value(Value),
    /// A matrix, finite or countable, that is proved to give a chain in this kind of time.
    Chain(Time, Value),
    /// A vector proved to be a distribution. Its weights are not negative.
    Distribution(Arc<Vector>),
    Classes(Arc<Classes>),
    LongRun(Arc<LongRun>),
    /// Rates, with their classes or invariant distributions.
    Stepped(Arc<Stepped>),
    /// A chain's path, or a value that depends on it.
    Random(Arc<Random>),
    /// A value that is known only by bounds.
    Bounded(Arc<Bounded>),
    /// A false claim, with the place where it fails.
    False(Counterexample),
}

/// How a chain's time passes, which says what its entries are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Time {
    /// In steps. The entries are probabilities.
    Steps,
    /// Continuously. The entries off the diagonal are rates.
    Continuous,
}

impl Time {
    /// What each row sums to.
    pub const fn row_total(self) -> i64 {
        match self {
            Self::Steps => 1,
            Self::Continuous => 0,
        }
    }

    pub const fn with_row_total(total: i64) -> Self {
        if total == Self::Steps.row_total() { Self::Steps } else { Self::Continuous }
    }

    /// The operation that proves a matrix to give a chain in this time.
    pub const fn proof(self) -> super::Op {
        match self {
            Self::Steps => super::Op::Kernel,
            Self::Continuous => super::Op::Rates,
        }
    }
}

/// The communicating classes of a kernel.
#[derive(Debug)]
pub struct Classes {
    /// Every stored entry is positive, except that a formula on the diagonal may be 0.
    pub kernel: Arc<Matrix>,
    /// Ordered by their first states.
    pub classes: Vec<Class>,
    /// For each state, the place of its class in `classes`.
    pub class_of: Vec<u32>,
    /// For each state, the fewest steps to it from the first state of its class.
    pub depth: Vec<u32>,
}

#[derive(Debug)]
pub struct Class {
    /// In state order.
    pub states: Vec<State>,
    pub closed: bool,
    /// `None` for a single state that cannot return.
    pub period: Option<u32>,
}

/// The invariant distributions of a kernel, one for each closed class.
#[derive(Debug)]
pub struct LongRun {
    pub classes: Arc<Classes>,
    /// Invariant, and 0 on transient states. Its scale is 1.
    pub measure: Vector,
    /// For each class, 1 over its total in `measure`; 0 unless it is closed.
    pub scales: Vec<Scalar>,
}

/// The first place, in state order, where a claim fails.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Counterexample {
    /// The flow into this state is not its mass.
    Inflow(State),
    /// The two flows between these states differ, and `from < to`. If `cycle` is not empty, the
    /// products around it in the two directions differ; its first state is not repeated.
    Pair {
        from: State,
        to: State,
        cycle: Vec<State>,
    },
    /// This column does not sum to 1.
    Column(State),
    /// The class at this place is closed, and is not the whole space.
    ClosedClass(usize),
    /// The class at this place has a period above 1.
    Periodic(usize),
    /// Two vectors, matrices or sequences differ at these places, counted from 0.
    Entry(Vec<usize>),
    /// This operand of `and` is false.
    Operand(usize),
    Lumps(Unlumpable),
    Countable(super::countable::Place),
}

impl Fact {
    /// A claim that holds unless it has a counterexample.
    pub(super) fn unless(counterexample: Option<Counterexample>) -> Self {
        counterexample.map_or(Self::Value(Value::Truth(true)), Self::False)
    }

    /// The caller has proved the matrix stochastic.
    pub(super) fn kernel(matrix: impl Into<Value>) -> Self {
        Self::Chain(Time::Steps, matrix.into())
    }

    /// The value that this fact is about.
    pub fn value(&self) -> Value {
        match self {
            Self::Value(value) | Self::Chain(_, value) => value.clone(),
            Self::Distribution(vector) => Value::Vector(vector.clone()),
            Self::Classes(classes) => Value::Matrix(classes.kernel.clone()),
            Self::LongRun(long_run) => Value::Matrix(long_run.classes.kernel.clone()),
            Self::Stepped(chain) => Value::Matrix(chain.rates.clone()),
            Self::Random(_) => Value::Random,
            Self::Bounded(bounded) => bounded.value(),
            Self::False(_) => Value::Truth(false),
        }
    }

    /// The kind of time, if this is about a proved chain.
    pub fn time(&self) -> Option<Time> {
        match self {
            Self::Chain(time, _) => Some(*time),
            Self::Classes(_) | Self::LongRun(_) => Some(Time::Steps),
            Self::Stepped(_) => Some(Time::Continuous),
            _ => None,
        }
    }

    /// Whether this is about a matrix, finite or countable, that is proved stochastic.
    pub fn is_kernel(&self) -> bool {
        self.time() == Some(Time::Steps)
    }

    /// Whether this is about a matrix, finite or countable, that is proved to hold rates.
    pub fn is_rates(&self) -> bool {
        self.time() == Some(Time::Continuous)
    }

    /// Whether this is a vector, finite or countable, that is proved to be a distribution.
    pub fn is_distribution(&self) -> bool {
        match self {
            Self::Value(Value::Countable(countable)) => {
                matches!(**countable, Countable::Distribution { .. })
            }
            Self::Value(Value::AllSizes(own)) => {
                own.values().is_some_and(|x| x.kind != Kind::Plain)
            }
            _ => matches!(self, Self::Distribution(_)),
        }
    }

    pub fn random(&self) -> Option<&Random> {
        if let Self::Random(random) = self { Some(random) } else { None }
    }

    pub fn bounded(&self) -> Option<&Bounded> {
        if let Self::Bounded(bounded) = self { Some(bounded) } else { None }
    }

    pub fn number(&self) -> Result<Scalar, Fault> {
        super::rules::Argument { place: 0, fact: self }.number()
    }

    pub fn truth(&self) -> Option<bool> {
        match self.value() {
            Value::Truth(truth) => Some(truth),
            _ => None,
        }
    }
}

impl<T: Into<Value>> From<T> for Fact {
    fn from(value: T) -> Self {
        Self::Value(value.into())
    }
}

impl Classes {
    pub fn of(&self, state: State) -> &Class {
        &self.classes[self.class_of[state as usize] as usize]
    }

    /// The closed classes, each with its place.
    pub fn closed(&self) -> impl Iterator<Item = (usize, &Class)> {
        self.classes.iter().enumerate().filter(|(_, class)| class.closed)
    }
}

impl LongRun {
    /// The mass of a state under the invariant distribution of its own class.
    pub fn mass(&self, state: State) -> Scalar {
        self.measure.weight(state) * &self.scales[self.classes.class_of[state as usize] as usize]
    }
}
