//! Why an argument stops short.

use crate::derivation::Unconfirmed;
use crate::limits::Exceeded;
use crate::number::symbolic::NoValue;
use crate::proof::Fault;
use std::panic::Location;

pub type Outcome<T = ()> = Result<T, Gap>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Gap {
    /// The working would be too long to find or to read.
    TooLong,
    /// It differs with the parameters, or rests on more than their formulas show.
    Parameters,
    /// This way of writing it is for values of another kind.
    Unsuited,
    /// A bug: an equation is false.
    Unconfirmed(Unconfirmed),
    /// A bug: the code at this place did not find what the log must hold, or the core refused it.
    Fault(&'static Location<'static>, Option<Box<Fault>>),
}

impl Gap {
    #[track_caller]
    pub(in crate::explain) fn fault() -> Self {
        Self::Fault(Location::caller(), None)
    }
}

pub trait OrFault<T> {
    /// For a value that is missing only through a bug.
    fn or_fault(self) -> Outcome<T>;
}

impl<T> OrFault<T> for Option<T> {
    #[track_caller]
    fn or_fault(self) -> Outcome<T> {
        self.ok_or(Gap::fault())
    }
}

impl From<Unconfirmed> for Gap {
    fn from(flaw: Unconfirmed) -> Self {
        Self::Unconfirmed(flaw)
    }
}

impl From<Fault> for Gap {
    #[track_caller]
    fn from(fault: Fault) -> Self {
        match fault.cause() {
            Fault::Limit(_) => Self::TooLong,
            cause if cause.is_open() => Self::Parameters,
            _ => Self::Fault(Location::caller(), Some(Box::new(fault))),
        }
    }
}

impl From<Exceeded> for Gap {
    fn from(_: Exceeded) -> Self {
        Self::TooLong
    }
}

impl From<NoValue> for Gap {
    #[track_caller]
    fn from(cause: NoValue) -> Self {
        Fault::from(cause).into()
    }
}
