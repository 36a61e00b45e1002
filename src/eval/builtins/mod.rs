//! The built-in names. One table feeds the evaluator, the manual, hover and completion.

mod table;

pub use table::BUILTINS;

use crate::proof::Op;

/// A name that every file may use, unless it declares that name itself.
#[derive(Debug)]
pub struct Builtin {
    pub name: &'static str,
    /// How it is called, such as `hitting_time(K, from, to)`.
    pub signature: &'static str,
    /// The heading that it stands under in the manual.
    #[cfg_attr(not(test), expect(dead_code, reason = "a test writes the manual's page"))]
    pub topic: &'static str,
    /// One paragraph of Markdown.
    pub manual: &'static str,
    pub(super) meaning: Meaning,
}

impl Builtin {
    pub fn named(name: &str) -> Option<&'static Self> {
        BUILTINS.iter().find(|builtin| builtin.name == name)
    }

    /// Whether brackets after it hold its own arguments, and not states as in `uniform(s)`.
    pub(super) fn takes_arguments(&self) -> bool {
        !matches!(self.meaning, Meaning::Apply(_, []) | Meaning::Constant(_))
    }

    /// The built-in that stands for an operation.
    pub(super) fn of(op: &Op) -> Option<&'static Self> {
        BUILTINS.iter().find(|builtin| match &builtin.meaning {
            Meaning::Apply(own, _) => own == op || own.with_tolerance().as_ref() == Some(op),
            Meaning::FromStart(own) | Meaning::Variadic(own) => own == op,
            Meaning::Question(own, other) => own == op || other.as_ref() == Some(op),
            _ => false,
        })
    }
}

#[derive(Debug)]
pub(super) enum Meaning {
    /// One operation of the core.
    Apply(Op, &'static [Input]),
    /// An operation that gives a vector by starting state, read at `from` if that is given.
    FromStart(Op),
    /// An operation on a random value and perhaps a condition, and any for a law and a function.
    Question(Op, Option<Op>),
    /// An operation on any number of arguments.
    Variadic(Op),
    Eigenvalues,
    Integral,
    Gather(Gather),
    Edit(Edit),
    Union,
    Without,
    Chance,
    Permutations,
    Constant(Constant),
}

/// What an argument is, and whether it may be left out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Input {
    /// It may be left out if it is the only argument and one kernel is declared.
    Kernel,
    /// It may be left out after a `target`.
    Target,
    /// Like `Target`; in a file with none, it is the kernel's stationary distribution.
    TargetOrStationary,
    Distribution,
    Vector,
    /// A function of the state, or a list, with values of any kind.
    Labels,
    /// Positions in a state, which state variables may name.
    Places,
    Any,
    Optional,
}

/// How the terms of a loop become one value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Gather {
    Sum,
    Product,
    Min,
    Max,
    Count,
    All,
    Any,
    Sequence,
    Set,
}

impl Gather {
    /// Whether one term can settle it, so that it may stop early.
    pub fn searches(self) -> bool {
        matches!(self, Self::All | Self::Any)
    }
}

/// A change to a sequence.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Edit {
    Set,
    Swap,
    Insert,
    Remove,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Constant {
    Infinity,
    Truth(bool),
    Rest,
    States,
    /// An infinite set, which only `states` and `param` take.
    Unbounded,
}
