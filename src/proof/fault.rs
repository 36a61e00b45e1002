//! Why an operation has no result.

use super::Node;
use super::parameters::{Condition, Point};
use crate::chain::{State, Value};
use crate::limits::Exceeded;
use crate::number::{Scalar, Signs};

/// States are ranks; whoever reports a fault to a user names them.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Fault {
    #[error("the row of state #{state} sums to {sum}, not 1")]
    RowSum { state: State, sum: Scalar },
    #[error("the entry from state #{from} to state #{to} is {value}, which is negative")]
    NegativeEntry { from: State, to: State, value: Scalar },
    #[error("the masses sum to {sum}, not 1")]
    MassSum { sum: Scalar },
    #[error("the mass of state #{state} is {value}, which is negative")]
    NegativeMass { state: State, value: Scalar },
    /// Under `~`, the weights of this row, or of the whole vector, are all 0.
    #[error("the weights are all zero")]
    NoWeight { row: Option<State> },
    /// A list, or its row at this place, does not have one item for each state.
    #[error("this has {found} items, but there are {states} states")]
    Length { row: Option<usize>, found: usize, states: usize },
    #[error("{0} is not a state")]
    NotAState(Value),
    #[error("no states are declared")]
    NoStates,
    #[error("division by zero")]
    DivisionByZero,
    /// The argument at this place is of the wrong kind, or out of range.
    #[error("expected {expected}, but found {found}")]
    Argument { place: usize, expected: String, found: String },
    #[error("cannot {verb} {left} and {right}")]
    Mismatch { verb: &'static str, left: &'static str, right: &'static str },
    /// Such as `infinity - infinity`.
    #[error("{0} has no value")]
    Undefined(&'static str),
    #[error("the distribution is not invariant at state #{0}")]
    NotInvariant(State),
    #[error("state #{0} has mass zero")]
    ZeroMass(State),
    #[error("there are {closed_classes} closed classes, each with its own invariant distribution")]
    NotUnique { closed_classes: usize },
    #[error("the powers have no limit: the closed class of state #{state} has period {period}")]
    NoLimit { state: State, period: u32 },
    #[error("the chain is reducible")]
    Reducible { absorbing: bool },
    #[error(transparent)]
    NoGap(#[from] super::NoGap),
    #[error("state #{0} cannot return")]
    NoReturn(State),
    #[error("states #{} and #{} have different chances of the value {} next", .0.states[0], .0.states[1], .0.into)]
    NotLumpable(super::Unlumpable),
    #[error("no observation follows state #{0}")]
    NeverLeft(State),
    #[error(transparent)]
    Question(#[from] super::questions::Flaw),
    #[error(transparent)]
    Rates(#[from] super::RateFault),
    #[error(transparent)]
    Bounds(#[from] super::bounds::Need),
    #[error("the operation has the wrong number of arguments")]
    Arity,
    /// The checker refused what a solver or a certificate offered.
    #[error("the witness is wrong: {0}")]
    Witness(String),
    /// Neither a proof nor a counterexample was found, for this reason.
    #[error("{0}")]
    Undecided(String),
    /// A rule needs to know whether this value has one of these signs. That may differ from one
    /// case to another.
    #[error("it is not known whether {value} {} 0", signs.symbol())]
    Split { value: Scalar, signs: Signs },
    /// A fault for some of the admissible values.
    #[error("{} at {}", .0.fault, .0.values())]
    At(Box<Failure>),
    #[error(transparent)]
    Countable(#[from] super::countable::Defect),
    #[error(transparent)]
    Limit(#[from] Exceeded),
}

/// A fault in one case of the parameters.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Failure {
    /// The step whose rule failed, if the work was logged.
    pub node: Option<Node>,
    /// Its values may still be formulas.
    pub fault: Fault,
    /// What sets the case apart within the domain.
    pub conditions: Vec<Condition>,
    /// An assumption that would rule the case out.
    pub remedy: Option<Condition>,
    /// Admissible values in that case, of the parameters that bear on the step.
    pub point: Point,
}

impl Failure {
    /// Such as `a = 0, b = 1/2`.
    pub fn values(&self) -> String {
        let value = |(name, value): &(_, Scalar)| format!("{name:?} = {value}");
        self.point.iter().map(value).collect::<Vec<_>>().join(", ")
    }
}

impl Fault {
    /// The fault itself, whatever values it arose at.
    pub fn cause(&self) -> &Self {
        if let Self::At(failure) = self { &failure.fault } else { self }
    }

    /// For a constant that bounds cannot place, as it may be just on the line.
    pub(super) fn tie(value: &Scalar) -> Self {
        let named = if value.bits() > 1 << 13 { "a value".into() } else { value.to_string() };
        Self::Undecided(format!("bounds on {named} do not settle this, and it may be a tie"))
    }

    /// This fault as a value, if it only says that something is undefined. Any other must stop the work.
    pub(super) fn unless_fatal(self) -> Result<Self, Self> {
        let is_fatal =
            self.is_open() || matches!(self, Self::Limit(_) | Self::Witness(_) | Self::Bounds(_));
        if is_fatal { Err(self) } else { Ok(self) }
    }

    /// Whether the step may still have a result, once more is known about the parameters.
    pub fn is_open(&self) -> bool {
        matches!(self, Self::Split { .. } | Self::Undecided(_))
    }
}
