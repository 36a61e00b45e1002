//! The steps of a worked argument.

use super::Term;

/// What is established, and how.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Derivation {
    /// Such as "pi is invariant for K", with no full stop.
    pub headline: Sentence,
    pub steps: Vec<Step>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Step {
    Say(Sentence),
    /// Equations that belong together, such as the two flows of a pair. The label may be empty.
    Equations {
        label: Sentence,
        equations: Vec<Equation>,
    },
    /// A formula set on its own line.
    Display(Term),
    Table {
        header: Vec<Sentence>,
        rows: Vec<Vec<Sentence>>,
    },
    /// A lemma, a case or one side of a comparison.
    Part(Derivation),
}

/// A chain `a = b = c`. Each line of it starts with a relation, except the first.
#[derive(Clone, Debug, PartialEq)]
pub struct Equation {
    pub first: Term,
    pub rest: Vec<(Relation, Term)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Approximately,
    Proportional,
    In,
    /// A move, `→`.
    To,
    /// A pair of states, `⇄`.
    Between,
}

/// Words with mathematics among them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sentence(pub Vec<Phrase>);

#[derive(Clone, Debug, PartialEq)]
pub enum Phrase {
    /// Plain text, never markup, with its own spaces.
    Words(String),
    Math(Term),
}
