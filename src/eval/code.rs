//! Expressions with their names resolved: what the machine runs.

use super::builtins::{Edit, Gather};
use super::family::Family;
use super::values::Datum;
use crate::diagnostic::Span;
use crate::number::Signs;
use crate::proof::{Node, Op};
use crate::syntax::{Expr, ExprKind, Operator, Relation};
use std::ops::Range;
use std::sync::{Arc, OnceLock};

/// Work units for running one node of code once.
const NODE_COST: u64 = 20;
/// The same on the fast path.
const FAST_COST: u64 = 8;
/// Work units for entering and leaving a function.
const CALL_COST: u64 = 300;
/// The most nodes of a function that the fast path runs.
const SMALL_BODY: u64 = 64;

/// The place of a variable in its frame. Outer variables have lower slots.
pub type Slot = usize;

#[derive(Clone, Debug)]
pub struct Code {
    pub kind: Kind,
    pub parts: Box<[Code]>,
    pub span: Span,
    /// How many variables are in scope here.
    pub scope: Slot,
    pub form: Form,
}

/// What folded code is likely to come to, if it is simple enough for the fast path.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    General,
    Integer,
    Packed,
    Truth,
}

/// What a node does with its parts.
#[derive(Clone, Debug)]
#[repr(u8)]
pub enum Kind {
    Constant(Datum),
    Variable(Slot),
    /// One operator between each two parts, from left to right.
    Arithmetic(Box<[Operator]>),
    /// One test between each two parts.
    Comparison(Box<[Test]>),
    Not,
    Power,
    Range,
    /// `states`, where a parameter is the size.
    SizedStates,
    Index,
    Permutations,
    /// Pairs of a condition and a value, then the value for `else`.
    If,
    /// Each part is a term.
    Listed(Gather),
    /// The items of the one part are the terms.
    Items(Gather),
    /// One part for each clause, then the term.
    Loop(Gather, Box<Clauses>),
    Call(Arc<Function>),
    /// The vector of a function's values at all the states.
    Tabulate(Arc<Function>),
    /// The same for a function whose values may be of any kind.
    Labels(Arc<Function>),
    /// A random value, then any condition.
    Question(Op),
    /// A vector or matrix, then the states to read it at.
    Entry,
    /// The one part, with a list read as the vector or matrix that it stands for.
    Tabular,
    Edit(Edit),
    Union,
    Without,
    /// `is_nested` says that its probability has a `chance` in it too.
    Chance {
        is_nested: bool,
    },
    /// Its one part reads this name of a program, which some branch may not have set.
    IfSet(Arc<str>),
    /// One kernel of a family, at the arguments that its parts give.
    Member(Arc<Family>),
    /// The argument at this place, within a family.
    Argument(usize),
    Apply(Op),
    /// Stands for an expression whose error is reported.
    Invalid,
}

#[derive(Clone, Copy, Debug)]
pub enum Test {
    Compare(Signs),
    /// `pair` marks two items in brackets, which would read as an interval if they are numbers.
    In {
        negated: bool,
        pair: bool,
    },
}

/// What the leading parts of a loop or rule are for.
#[derive(Clone, Debug, Default)]
pub struct Clauses {
    pub roles: Vec<Clause>,
    /// Work units for one pass.
    pub cost: u64,
    /// Work units that the loops within one pass are sure to take.
    pub nested_work: u64,
    /// Whether it may stop before its last pass.
    pub searches: bool,
}

#[derive(Clone, Debug)]
pub enum Clause {
    In(Pattern),
    Equals(Pattern),
    /// The variable of an integral. Its code is the sequence of the two ends.
    Between(Pattern),
    If,
    /// The rule applies only where the state variable in this slot has this value.
    Matches(Slot),
}

#[derive(Clone, Debug)]
pub enum Pattern {
    Variable(Slot, Arc<str>),
    Tuple(Span, Vec<Pattern>),
}

/// Code with the size of the frame that it runs in.
#[derive(Clone, Debug)]
pub struct Body {
    pub code: Code,
    pub slots: Slot,
}

#[derive(Debug)]
pub struct Function {
    pub name: Arc<str>,
    /// They fill the first slots.
    pub arguments: Vec<Arc<str>>,
    pub body: Body,
    /// How deep a call nests, counting the calls that it makes.
    pub depth: usize,
    pub cost: u64,
    /// Whether a call is slower than looking its value up.
    pub worth_remembering: bool,
    /// The body with its constants worked out, for calls that are not logged.
    pub folded: OnceLock<Code>,
    /// Its value at each state, once it is called with one. Empty if there is no room.
    pub remembered: OnceLock<Box<[OnceLock<Datum>]>>,
    /// The step that holds all those values, once it has stood for a vector.
    pub vector: OnceLock<Node>,
}

impl Function {
    pub fn new(name: Arc<str>, arguments: Vec<Arc<str>>, body: Body, depth: usize) -> Self {
        let repeats =
            |code: &Code| matches!(code.kind, Kind::Loop(..) | Kind::Items(_) | Kind::Call(_));
        let (cost, worth_remembering) = (body.code.cost() + CALL_COST, body.code.any(&repeats));
        let (folded, remembered, vector) = Default::default();
        Self { name, arguments, body, depth, cost, worth_remembering, folded, remembered, vector }
    }

    /// Its folded body, if that is short and has no loop or call, so that the fast path may run it.
    pub fn small_body(&self) -> Option<&Code> {
        self.folded.get().filter(|body| !self.worth_remembering && body.size() <= SMALL_BODY)
    }
}

impl Code {
    /// Whether this or any node within it passes the test.
    pub fn any(&self, test: &impl Fn(&Self) -> bool) -> bool {
        test(self) || self.parts.iter().any(|part| part.any(test))
    }

    pub fn uses(&self, slots: Range<Slot>) -> bool {
        self.any(&|code| matches!(code.kind, Kind::Variable(slot) if slots.contains(&slot)))
    }

    /// Whether this has the same value whatever the variables around it are.
    pub fn is_closed(&self) -> bool {
        !self.uses(0..self.scope)
    }

    /// Work units for one run. Loops and calls pay for their own bodies.
    pub fn cost(&self) -> u64 {
        match (&self.kind, self.form) {
            (Kind::Loop(..), _) => NODE_COST,
            (_, Form::General) => NODE_COST + self.parts.iter().map(Self::cost).sum::<u64>(),
            _ => NODE_COST + self.size() * FAST_COST,
        }
    }

    fn size(&self) -> u64 {
        let called =
            if let Kind::Call(function) = &self.kind { function.small_body() } else { None };
        1 + self.parts.iter().chain(called).map(Self::size).sum::<u64>()
    }

    pub fn constant(&self) -> Option<&Datum> {
        match &self.kind {
            Kind::Constant(datum) => Some(datum),
            _ => None,
        }
    }
}

impl Test {
    pub fn new(relation: Relation, right: &Expr) -> Self {
        let pair = matches!(&right.kind, ExprKind::Sequence(items) if items.len() == 2);
        Self::Compare(match relation {
            Relation::Equal => Signs::Zero,
            Relation::NotEqual => Signs::NonZero,
            Relation::Less => Signs::Negative,
            Relation::LessOrEqual => Signs::NonPositive,
            Relation::Greater => Signs::Positive,
            Relation::GreaterOrEqual => Signs::NonNegative,
            Relation::In => return Self::In { negated: false, pair },
            Relation::NotIn => return Self::In { negated: true, pair },
        })
    }
}

impl Clause {
    pub fn pattern(&self) -> Option<&Pattern> {
        if let Self::In(pattern) | Self::Equals(pattern) = self { Some(pattern) } else { None }
    }
}

impl Pattern {
    pub fn variables(&self) -> Vec<(Slot, &str)> {
        match self {
            Self::Variable(slot, name) => vec![(*slot, name)],
            Self::Tuple(_, patterns) => patterns.iter().flat_map(Self::variables).collect(),
        }
    }
}
