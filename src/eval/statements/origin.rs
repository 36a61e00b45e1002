//! Where a kernel or distribution is written, kept to label the lines behind a later fault.

use super::Evaluator;
use crate::chain::State;
use crate::derivation::{Relation, Term};
use crate::diagnostic::Span;
use crate::eval::errors;
use crate::eval::halt::{Cause, Outcome};
use crate::eval::kernel::{CountablePlan, Move, Plan, Row};
use crate::eval::scope::States;
use crate::number::Scalar;
use crate::proof::{Fault, Log, Node, Op, Time};
use crate::report::Rest;
use crate::syntax::{Expr, ExprKind, Name};
use rustc_hash::FxHashMap;

/// By the [`Op::Define`] step of each kernel and distribution.
pub type Origins = FxHashMap<Node, Origin>;

#[derive(Debug, Default)]
pub struct Origin {
    pub name: Span,
    /// The `~`, if it is given by weights.
    pub weights: Option<Span>,
    /// Whether it is declared with `rates`.
    pub is_rates: bool,
    /// Everything after the name.
    pub definition: Span,
    /// The expression or table that gives its value.
    pub body: Span,
    pub moves: MoveSource,
    /// The rows of a written-out matrix.
    pub rows: Vec<Span>,
    /// The entries of a small written-out matrix, row by row.
    pub cells: Vec<Vec<Span>>,
    /// The masses that are written one by one.
    pub masses: Vec<(State, Span)>,
}

/// What gives the moves of a kernel.
#[derive(Debug, Default)]
pub enum MoveSource {
    /// An expression for the whole matrix.
    #[default]
    Computed,
    Finite(Plan),
    Countable(CountablePlan),
}

impl Origin {
    /// For a declaration that ends where `statement` does.
    pub fn new(
        eval: &mut Evaluator,
        name: Span,
        weights: Option<Span>,
        statement: Span,
    ) -> Outcome<Self> {
        if !eval.resolver().require_states(name) && eval.scope.states == States::Missed {
            return Err(Cause::Reported.into());
        }
        let definition = Span { start: name.end, end: statement.end };
        Ok(Self { name, weights, definition, body: name, ..Self::default() })
    }

    pub fn time(&self) -> Time {
        if self.is_rates { Time::Continuous } else { Time::Steps }
    }

    /// What the number on a move is.
    pub fn noun(&self) -> &'static str {
        match self.weights {
            _ if self.is_rates => "rate",
            Some(_) => "weight",
            None => "probability",
        }
    }

    /// Notes that an expression gives its value, and writes that definition as a term.
    pub fn given_by(
        &mut self,
        eval: &Evaluator,
        name: &Name,
        arguments: &[Name],
        body: &Expr,
    ) -> Option<Term> {
        self.body = body.span;
        let relation =
            if self.weights.is_some() { Relation::Proportional } else { Relation::Equal };
        Some(eval.writer().definition(name, arguments, relation, body))
    }

    /// Proves a matrix to be an [`Op::Kernel`] or [`Op::Rates`], or a vector an [`Op::Distribution`].
    pub fn prove(&self, eval: &mut Evaluator, op: Op, mut node: Node) -> Result<Node, Fault> {
        if self.weights.is_some() {
            node = eval.prover.apply(Op::Normalize, &[node])?;
        }
        eval.prover.apply_lazily(op, &[node])
    }

    /// The moves out of a state, with states as their [numbers](errors::numbered).
    pub fn row(&self, eval: &mut Evaluator, from: i64) -> Outcome<Row<i64>> {
        eval.run(|machine| match &self.moves {
            MoveSource::Computed => Ok(Row::of(Vec::new())),
            MoveSource::Finite(plan) => plan.row(machine, from as State).map(Row::numbered),
            MoveSource::Countable(plan) => plan.row(machine, from).map(Row::numbered),
        })
    }

    /// The moves from one state to another, or to any; none if its row has an error.
    pub fn moves(&self, eval: &mut Evaluator, from: i64, to: Option<i64>) -> Vec<Move<i64>> {
        let moves = self.row(eval, from).into_iter().flat_map(|row| row.moves);
        moves.filter(|own| to.is_none_or(|to| own.to == to)).collect()
    }

    /// Where the mass of a state is written.
    pub fn mass(&self, state: State) -> Span {
        self.masses.iter().find(|mass| mass.0 == state).map_or(self.body, |mass| mass.1)
    }
}

/// The step of the declaration that a step stands for.
pub fn declaration(log: &Log, mut node: Node) -> Option<Node> {
    loop {
        match &log.step(node).op {
            Op::Define(_) => return Some(node),
            op if op.is_transparent() => node = log.step(node).arguments[0],
            _ => return None,
        }
    }
}

/// The name of that declaration as the file would write it, such as `K` or `Cluster(1/2)`.
pub fn declared_name(eval: &Evaluator, node: Node) -> Option<String> {
    declaration(eval.prover.log(), node).map(|node| eval.explainer().name(node).to_string())
}

/// The step for a whole matrix or vector. A loop that lists it is run like a rule.
pub fn whole_value(eval: &mut Evaluator, expr: &Expr) -> Outcome<Node> {
    let node = match expr.kind {
        ExprKind::SequenceOf(_) => eval.computed(expr, |machine, datum, _| machine.node(&datum))?,
        _ => eval.logged(expr)?,
    };
    eval.require_states().map(|()| node)
}

/// Refuses entries that are written one by one, where only rules or a formula can cover every state.
pub fn require_finite(eval: &Evaluator, entries: Span, help: &str) -> Outcome<()> {
    let error = || errors::needs_finite("a table").label(eval.first_line(entries), "").help(help);
    if eval.space.segment.is_some() {
        let mut error = error();
        error.message = "this needs a known number of states".into();
        return Err(error.into());
    }
    if eval.space.line.is_some() { Err(error().into()) } else { Ok(()) }
}

/// Tells an editor what a `rest` comes to at a state.
pub fn index_rest(eval: &mut Evaluator, state: State, (span, value): (Span, Scalar)) {
    let Some(index) = &mut eval.scope.index else { return };
    match index.rests.iter_mut().find(|rest| rest.span == span) {
        Some(rest) => rest.values.push((state, value)),
        None => index.rests.push(Rest { span, values: vec![(state, value)] }),
    }
}
