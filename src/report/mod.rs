//! What checking one file found. Formats, the command line and the editor all read this.

mod index;

pub use index::{Index, Rest, Symbol, SymbolKind};

use crate::certificate::{Goal, GoalKind};
use crate::chain::countable::Line;
use crate::chain::sizes::Segment;
use crate::derivation::{Instruction, Sentence, Step, Term};
use crate::diagnostic::{Diagnostic, Severity, Span};
use crate::proof::{Log, Node};
use crate::solve::Decision;

/// Derivations are not stored: `explain` writes them from the log when a format asks.
#[derive(Debug, Default)]
pub struct Report {
    pub source: String,
    /// In the order of the file.
    pub items: Vec<Item>,
    /// The declarations after `hide`, in order, with those that have errors.
    pub hidden: Vec<Span>,
    pub diagnostics: Vec<Diagnostic>,
    pub log: Log,
    /// The states, if they are countable. The log then has an empty space.
    pub line: Option<Line>,
    /// The same if a parameter is their number.
    pub segment: Option<Segment>,
    /// Empty unless the options ask for it.
    pub index: Index,
}

#[derive(Clone, Debug)]
pub struct Item {
    /// `None` for the automatic claims of a file that has none.
    pub span: Option<Span>,
    pub kind: ItemKind,
}

#[derive(Clone, Debug)]
pub enum ItemKind {
    Title(Prose),
    Prose(Prose),
    /// An exercise, or a part of one.
    Question(Question),
    /// The word `solution`.
    Solution,
    Figure(Figure),
    /// The `states` line; the space itself is in the log.
    States,
    Declaration(Declaration),
    Claim(Claim),
    Show(Show),
}

impl ItemKind {
    fn goals(&self) -> Vec<Goal> {
        let goal = |kind, node| Goal { node, kind, verdict: None };
        match self {
            Self::Title(prose)
            | Self::Prose(prose)
            | Self::Question(Question { text: prose, .. }) => {
                let shown = |part: &ProsePart| match part {
                    ProsePart::Value(node) => Some(goal(GoalKind::Show, *node)),
                    ProsePart::Markdown(_) => None,
                };
                prose.0.iter().filter_map(shown).collect()
            }
            Self::States | Self::Solution | Self::Figure(_) => Vec::new(),
            Self::Declaration(declaration) => {
                declaration.node.iter().map(|&node| goal(GoalKind::Declaration, node)).collect()
            }
            Self::Claim(claim) => {
                let kind = match claim.intent {
                    Intent::Check => GoalKind::Check,
                    Intent::Refute => GoalKind::Refute,
                    Intent::Report => GoalKind::Report,
                };
                vec![Goal { verdict: Some(claim.decision.verdict), ..goal(kind, claim.node) }]
            }
            Self::Show(show) => vec![goal(GoalKind::Show, show.node)],
        }
    }
}

#[derive(Clone, Debug)]
pub struct Question {
    /// The number of its exercise, from 1.
    pub exercise: usize,
    /// The letter of a part.
    pub part: Option<String>,
    /// An exercise that has none of its own has the sum of its parts'.
    pub marks: Option<u64>,
    pub text: Prose,
}

/// The diagram of a kernel's moves or, with masses, of its flows.
#[derive(Clone, Debug)]
pub struct Figure {
    pub kernel: Node,
    pub masses: Option<Node>,
    pub written: Term,
}

/// Markdown with `$math$`, cut where `` `=EXPR` `` stood.
#[derive(Clone, Debug, Default)]
pub struct Prose(pub Vec<ProsePart>);

#[derive(Clone, Debug)]
pub enum ProsePart {
    Markdown(String),
    Value(Node),
}

#[derive(Clone, Debug)]
pub struct Declaration {
    pub kind: DeclarationKind,
    pub name: String,
    /// An [`crate::proof::Op::Define`] step. A function has none.
    pub node: Option<Node>,
    /// The right side as written, with its left side, such as `pi(k) ∝ binomial(N, k)`.
    /// Rules and written-out tables have none.
    pub written: Option<Term>,
    /// A kernel's rules as written, if any has a variable: `k → k + 1 with probability p if k < N`.
    pub rules: Vec<Sentence>,
    /// The lines of a kernel that is written as a program.
    pub program: Vec<Instruction>,
}

impl Declaration {
    /// One with no rules to print.
    pub fn new(
        kind: DeclarationKind,
        name: &str,
        node: Option<Node>,
        written: Option<Term>,
    ) -> Self {
        Self { kind, name: name.to_owned(), node, written, rules: Vec::new(), program: Vec::new() }
    }

    fn named_step(&self) -> Option<(&str, Node)> {
        Some((&self.name, self.node?))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DeclarationKind {
    Kernel,
    Family,
    Chain,
    Target,
    Dist,
    Let,
    Param,
    Assume,
}

#[derive(Clone, Debug)]
pub struct Claim {
    pub intent: Intent,
    pub node: Node,
    /// The claim as written, with any K and π that were left out put in.
    pub written: Term,
    pub decision: Decision,
    /// The runs of a program that lie behind its counterexample.
    pub runs: Vec<Step>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Intent {
    Check,
    Refute,
    /// An automatic claim that cannot fail the run.
    Report,
}

impl Intent {
    /// As reports write it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Check => "check",
            Self::Refute => "refute",
            Self::Report => "report",
        }
    }
}

#[derive(Clone, Debug)]
pub struct Show {
    pub name: Option<String>,
    pub node: Node,
    pub written: Term,
}

/// How a file came out, from best to worst. The number is the exit code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Ok = 0,
    Failed = 1,
    Error = 2,
}

impl Status {
    /// As reports write it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Ok => "ok",
            Self::Failed => "failed",
            Self::Error => "error",
        }
    }
}

impl Report {
    /// What a certificate of this file is about, in order.
    pub fn goals(&self) -> Vec<Goal> {
        // A power that is shown only by its recurrence has no value to certify.
        let has_value = |node| self.log.fact(node).is_ok() || self.log.cover(node).is_some();
        let goals = self.items.iter().flat_map(|item| item.kind.goals());
        goals.filter(|goal| goal.verdict.is_some() || has_value(goal.node)).collect()
    }

    /// Whether an item is declared with `hide`.
    pub fn hides(&self, item: &Item) -> bool {
        item.span.is_some_and(|span| self.hidden.binary_search(&span).is_ok())
    }

    /// The valid declarations of one kind, in order.
    pub fn declarations(&self, kind: DeclarationKind) -> impl Iterator<Item = &Declaration> {
        self.items.iter().filter_map(move |item| match &item.kind {
            ItemKind::Declaration(declaration) if declaration.kind == kind => Some(declaration),
            _ => None,
        })
    }

    /// The name and step of each valid kernel, in order.
    pub fn kernels(&self) -> impl Iterator<Item = (&str, Node)> {
        self.declarations(DeclarationKind::Kernel).filter_map(Declaration::named_step)
    }

    /// The name and step of the target, if the file has a valid one.
    pub fn target(&self) -> Option<(&str, Node)> {
        self.declarations(DeclarationKind::Target).find_map(Declaration::named_step)
    }

    /// Every claim that came out wrong has a diagnostic, so these alone decide.
    pub fn status(&self) -> Status {
        let status = |diagnostic: &Diagnostic| match diagnostic.severity {
            Severity::Error => Status::Error,
            Severity::Failure => Status::Failed,
            Severity::Warning | Severity::Note => Status::Ok,
        };
        self.diagnostics.iter().map(status).max().unwrap_or(Status::Ok)
    }
}
