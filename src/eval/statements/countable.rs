//! Declarations on a countable space, and the lines behind their faults.

use super::failure::{declaration, label_shares};
use super::rows::move_labels;
use super::{Origin, Session};
use crate::chain::Value;
use crate::chain::countable::{Countable, Line};
use crate::derivation::Sentence;
use crate::diagnostic::{Diagnostic, Span};
use crate::eval::errors::{self, codes};
use crate::eval::halt::{At, Cause, Halt, Outcome};
use crate::eval::kernel::Builder;
use crate::eval::scope::{Meaning, States};
use crate::eval::values::Datum;
use crate::number::symbolic::Variable;
use crate::proof::countable::{Defect, Place};
use crate::proof::{Fact, Fault, Node};
use crate::report::SymbolKind;
use crate::syntax::{self, Expr, ExprKind, Name, Rule, WholeRule};
use std::sync::Arc;

impl Session<'_> {
    pub(super) fn is_countable(&self, range: &Expr) -> bool {
        match &range.ungrouped().kind {
            ExprKind::Range(_, None) => true,
            ExprKind::Name(name) => {
                matches!(&**name, "integers" | "naturals") && self.scope.get(name).is_none()
            }
            _ => false,
        }
    }

    /// Declares `states k in 0..` or `states k in integers`, and says whether that is the line.
    pub(super) fn countable_states(&mut self, states: &syntax::States) -> Outcome<bool> {
        let syntax::States::Variables { variables, condition: None } = states else {
            return Ok(false);
        };
        match &variables[..] {
            [(name, range)] if self.is_countable(range) => {
                self.declare_line(name, range).map(|()| true)
            }
            _ => Ok(false),
        }
    }

    fn declare_line(&mut self, name: &Name, range: &Expr) -> Outcome<()> {
        self.scope.states = States::Failed;
        let start = match &range.ungrouped().kind {
            ExprKind::Range(first, _) => self.first_state(first).map(Some),
            kind => Ok(matches!(kind, ExprKind::Name(name) if &**name == "naturals").then_some(0)),
        };
        self.scope
            .declare(name, SymbolKind::StateVariable, Meaning::Variable(0))
            .map_err(|error| *error)?;
        self.scope.variables.push(Arc::from(&*name.text));
        self.space.line = Some(Line { variable: Variable::parameter(&name.text), start: start? });
        self.scope.line = self.space.line.clone();
        self.scope.states = States::Declared;
        Ok(())
    }

    fn first_state(&mut self, first: &Expr) -> Outcome<i64> {
        match self.computed(first)? {
            (Datum::Integer(first), _) if first.unsigned_abs() < 1 << 40 => Ok(first),
            (other, body) => self.run(|machine| {
                Err(machine.expected("an integer of at most 12 digits", &other, &body.code).into())
            }),
        }
    }

    /// Refuses a table where only rules or a formula can cover every state.
    pub(super) fn require_finite(&self, table: Span, help: &str) -> Outcome<()> {
        match self.space.line {
            Some(_) => Err(errors::needs_finite("a table")
                .label(self.first_line(table), "")
                .help(help)
                .into()),
            None => Ok(()),
        }
    }

    pub(super) fn countable_kernel(
        &mut self,
        rules: &[Rule],
        weights: Option<Span>,
        origin: &mut Origin,
        printed: &mut Vec<Sentence>,
    ) -> Outcome<Node> {
        let compile = |rule: WholeRule| {
            let compiled = self.compile_rule(&rule.to_general(self.source), weights);
            self.recover(compiled, rule.span()).map(|(compiled, _)| compiled)
        };
        let compiled: Vec<_> = WholeRule::all(rules).map(compile).collect();
        let compiled = compiled.into_iter().collect::<Option<Vec<_>>>().ok_or(Cause::Reported)?;
        self.warn_of_repeats(rules);
        *printed = self.printed_rules(rules, weights.is_some());
        let line = self.space.line.clone().expect("the space is countable");
        let (rows, sources) =
            self.run(|machine| Builder::rows(&compiled, &line, machine)).at(origin.name)?;
        origin.sources = sources;
        self.prover.literal(Countable::Rows(rows)).at(origin.name)
    }

    /// A fault of a countable kernel, with labels on the moves of the row that it is about.
    pub(super) fn countable_defect(&self, defect: &Defect, origin: &Origin) -> Box<Halt> {
        let mut error =
            self.describer().fault(&Fault::Countable(defect.clone()), None, origin.name);
        let (from, to) = match *defect {
            Defect::RowSum { state, .. } => (state, None),
            Defect::NegativeEntry { from, to, .. } => (from, Some(to)),
            _ => return error.into(),
        };
        let moves = origin.sources.out_of(from, self.budget).into_iter();
        let moves = moves.filter(|step| to.is_none_or(|to| step.0 == to));
        let labels = move_labels(
            &from.to_string(),
            moves.map(|(to, weight, span)| (to.to_string(), weight, span)),
        );
        if !labels.is_empty() {
            error.labels = labels;
        }
        error.into()
    }

    /// Labels the moves behind a counterexample.
    pub(super) fn label_countable(&self, kernel: Node, place: Place, failure: &mut Diagnostic) {
        /// Moves into a state are labelled from at most this far.
        const NEAR: i64 = 4;
        let log = self.prover.log();
        let Some((node, name)) = declaration(log, kernel) else { return };
        let (Some(origin), Ok(Value::Countable(kernel))) =
            (self.origins.get(&node), log.fact(node).map(Fact::value))
        else {
            return;
        };
        let pairs: Vec<_> = match place {
            Place::Inflow(state) => {
                (state - NEAR..=state + NEAR).map(|from| (from, state)).collect()
            }
            Place::Pair(i, j) => vec![(i, j), (j, i)],
            Place::Barrier(from, to) => vec![(from, to)],
        };
        let on_line = |(from, _): &(i64, i64)| kernel.line().contains(*from);
        for (from, to) in pairs.into_iter().filter(on_line) {
            let moves = origin.sources.out_of(from, self.budget).into_iter();
            let moves: Vec<_> =
                moves.filter(|step| step.0 == to).map(|(_, weight, span)| (span, weight)).collect();
            if let Some(Ok(entry)) = kernel.rows().map(|rows| rows.entry(from, to, self.budget)) {
                label_shares(failure, &format!("{name}({from}, {to})"), &entry, moves);
            }
        }
    }
}

pub(super) fn one_variable(range: Span) -> Diagnostic {
    Diagnostic::error(
        &codes::NEEDS_FINITE,
        "a countable space has one state variable, and no `where`",
    )
    .label(range, "this has no end")
    .help("write `states k in 0..` or `states k in integers`, or give the range an end")
}
