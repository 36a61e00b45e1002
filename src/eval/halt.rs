//! Why a computation stopped.

use super::code::Code;
use crate::diagnostic::{Diagnostic, Span};
use crate::proof::{Fault, Op};

pub type Outcome<T> = Result<T, Box<Halt>>;

#[derive(Clone, Debug)]
pub struct Halt {
    pub cause: Cause,
    /// The innermost expression that it came from, once that is known.
    pub span: Option<Span>,
    /// The values of the variables at that moment, outermost first, as in `k = 0`.
    pub bindings: Vec<String>,
    /// The outermost call that led to it, with the function's name and arguments.
    pub call: Option<(Span, String)>,
}

#[derive(Clone, Debug)]
pub enum Cause {
    Fault(Fault, Option<Attempt>),
    Error(Diagnostic),
    /// It follows from an error that is already reported.
    Reported,
    /// A worker met an operation that only the file's own machine can do.
    NeedsProver,
    /// A loop has too many steps to log.
    TooLong,
}

/// An operation that the core refused.
#[derive(Clone, Debug)]
pub struct Attempt {
    pub op: Op,
    /// Its arguments as written. It is empty if they are not written one by one.
    pub arguments: Vec<Span>,
    /// The argument that is not the kernel, distribution, vector or matrix that it should be.
    pub unfit: Option<usize>,
}

impl Attempt {
    pub(super) fn new(op: Op, arguments: &[Code]) -> Self {
        Self { op, arguments: arguments.iter().map(|code| code.span).collect(), unfit: None }
    }
}

impl Halt {
    pub fn at(mut self: Box<Self>, span: Span) -> Box<Self> {
        self.span.get_or_insert(span);
        self
    }

    /// The core's fault, if that is the cause.
    pub fn fault(&self) -> Option<&Fault> {
        if let Cause::Fault(fault, _) = &self.cause { Some(fault) } else { None }
    }

    pub fn needs_prover(&self) -> bool {
        matches!(self.cause, Cause::NeedsProver)
    }
}

impl From<Cause> for Box<Halt> {
    #[cold]
    fn from(cause: Cause) -> Self {
        Self::new(Halt { cause, span: None, bindings: Vec::new(), call: None })
    }
}

impl From<Diagnostic> for Box<Halt> {
    fn from(diagnostic: Diagnostic) -> Self {
        Cause::Error(diagnostic).into()
    }
}

impl<T: Into<Fault>> From<T> for Box<Halt> {
    fn from(fault: T) -> Self {
        Cause::Fault(fault.into(), None).into()
    }
}

/// Gives a failure its place in the file, unless it has one.
pub trait At<T> {
    fn at(self, span: Span) -> Outcome<T>;
}

impl<T, E: Into<Box<Halt>>> At<T> for Result<T, E> {
    #[inline]
    fn at(self, span: Span) -> Outcome<T> {
        self.map_err(|error| error.into().at(span))
    }
}
