//! `kernel`: rules, a written-out matrix, or any matrix expression.

use super::cells::cell_spans;
use super::{Origin, Session};
use crate::chain::State;
use crate::derivation::Relation;
use crate::diagnostic::Span;
use crate::eval::halt::{At, Cause, Outcome};
use crate::eval::kernel::{NegativeMove, Plan};
use crate::eval::scope::{Meaning, NAMELESS, States};
use crate::number::Scalar;
use crate::proof::countable::Defect;
use crate::proof::{Fault, Node, Op};
use crate::report::{self, Declaration, DeclarationKind, SymbolKind};
use crate::syntax::{Expr, ExprKind, Kernel, KernelBody, Name};
use std::sync::Arc;

/// How many rows are searched for the values of each `rest`.
const ROWS_INDEXED: usize = 200;

fn is_formula_negative(fault: &Fault) -> bool {
    match fault.cause() {
        Fault::NegativeEntry { value, .. } => value.is_symbolic() || matches!(fault, Fault::At(_)),
        cause => matches!(cause, Fault::Countable(Defect::NegativeEntry { .. })),
    }
}

impl Session<'_> {
    pub(super) fn kernel(&mut self, kernel: Kernel, span: Span) -> Outcome<Declaration> {
        let Kernel { name, weights, body } = kernel;
        let taken = self.scope.get(&name.text).is_some();
        let declared = self.declare(&name, SymbolKind::Kernel, |session| {
            let declaration = session.build_kernel(&name, weights, body, span)?;
            Ok((declaration.node.map_or(Meaning::Failed, Meaning::step), declaration))
        });
        if !taken {
            self.scope.kernels.push(Arc::from(&*name.text));
        } else if self.scope.kernels.is_empty() {
            self.scope.kernels.push(Arc::from(NAMELESS));
        }
        declared
    }

    fn build_kernel(
        &mut self,
        name: &Name,
        weights: Option<Span>,
        body: KernelBody,
        span: Span,
    ) -> Outcome<Declaration> {
        if !self.resolver().require_states(name.span) && self.scope.states == States::Missed {
            return Err(Cause::Reported.into());
        }
        let definition = Span { start: name.span.end, end: span.end };
        let mut origin =
            Origin { name: name.span, definition, body: definition, ..Origin::default() };
        let (mut written, mut rules, mut negative) = (None, Vec::new(), None);
        let matrix = match body {
            KernelBody::Matrix(expr) if !matches!(expr.kind, ExprKind::Sequence(_)) => {
                origin.body = expr.span;
                let relation =
                    if weights.is_some() { Relation::Proportional } else { Relation::Equal };
                written = Some(self.writer().definition(name, &[], relation, &expr));
                self.table(&expr)?
            }
            KernelBody::Rules(own) if self.space.line.is_some() => {
                let rows = self.countable_kernel(&own, weights, &mut origin, &mut rules)?;
                negative = origin.sources.negative.take();
                rows
            }
            body => {
                self.require_finite(
                    definition,
                    "write rules, such as `kernel K { k -> k + 1: 1/2, 0: 1/2 }`",
                )?;
                let mut plan = match body {
                    KernelBody::Matrix(expr) => {
                        origin.cells = cell_spans(&expr);
                        self.plan_matrix(&expr, weights)?
                    }
                    KernelBody::Rules(own) => self.plan_rules(own, weights, &mut rules)?,
                };
                plan.close();
                let matrix;
                (matrix, negative) =
                    self.run(|machine| plan.build_by_cases(machine)).at(name.span)?;
                self.index_rests(&plan);
                origin.plan = Some(plan);
                self.prover.literal(matrix).at(name.span)?
            }
        };
        let node = self.prove_kernel(matrix, weights.is_some(), &origin, negative)?;
        let node = self.name_step(&name.text, node)?;
        self.origins.insert(node, origin);
        let declaration =
            Declaration::new(DeclarationKind::Kernel, &name.text, Some(node), written);
        Ok(Declaration { rules, ..declaration })
    }

    /// The step for the right side of a kernel or distribution. A loop that lists it is run like a rule.
    pub(super) fn table(&mut self, expr: &Expr) -> Outcome<Node> {
        let node = match expr.kind {
            ExprKind::SequenceOf(_) => {
                let (datum, _) = self.computed(expr)?;
                self.run(|machine| machine.node(&datum)).at(expr.span)?
            }
            _ => self.logged(expr)?,
        };
        if self.scope.states == States::Declared { Ok(node) } else { Err(Cause::Reported.into()) }
    }

    fn prove_kernel(
        &mut self,
        matrix: Node,
        weights: bool,
        origin: &Origin,
        negative: Option<NegativeMove>,
    ) -> Outcome<Node> {
        let proved = match weights {
            true => self.prover.apply(Op::Normalize, &[matrix]),
            false => Ok(matrix),
        };
        let proved = proved.and_then(|node| self.prover.apply(Op::Kernel, &[node]));
        match (proved.and_then(|node| self.prover.settle(node).map(|()| node)), negative) {
            // An entry that several moves add up to has no one place in the file.
            (Err(fault), Some(negative))
                if negative.is_certain() && is_formula_negative(&fault) =>
            {
                Err(negative.error(weights).into())
            }
            (Err(fault), _) if let Some(span) = self.formula_at_fault(origin, &fault) => {
                Err(fault).at(span)
            }
            (Ok(node), None) => Ok(node),
            (Ok(_), Some(negative)) => Err(negative.error(weights).into()),
            (Err(Fault::NegativeEntry { from, .. }), _) if let Some(plan) = &origin.plan => {
                Err(self.negative_move(plan, from, weights)?.into())
            }
            (Err(Fault::RowSum { .. } | Fault::NoWeight { .. }), _) if origin.plan.is_some() => {
                self.report_rows(matrix, origin, weights)?;
                Err(Cause::Reported.into())
            }
            (Err(Fault::Countable(defect)), _) => Err(self.countable_defect(&defect, origin)),
            (result, _) => result.at(origin.body),
        }
    }

    /// Where the entry or row is written that is wrong for some values of the parameters.
    fn formula_at_fault(&mut self, origin: &Origin, fault: &Fault) -> Option<Span> {
        let (from, to) = match (fault, fault.cause()) {
            (_, Fault::NegativeEntry { from, to, value }) if value.is_symbolic() => {
                (*from, Some(*to))
            }
            (Fault::At(_), Fault::NegativeEntry { from, to, .. }) => (*from, Some(*to)),
            (Fault::At(_), Fault::RowSum { state, .. } | Fault::NoWeight { row: Some(state) }) => {
                (*state, None)
            }
            _ => return None,
        };
        let plan = origin.plan.as_ref()?;
        let moves =
            self.run(|machine| plan.row(machine, from)).map(|row| row.moves).unwrap_or_default();
        let written = moves.iter().filter(|step| to.is_none_or(|to| step.to == to));
        let row = plan.rows.get(from as usize).copied().filter(|_| to.is_none());
        row.or(written.map(|step| step.span).reduce(Span::to)).or(Some(origin.name))
    }

    fn index_rests(&mut self, plan: &Plan) {
        if self.scope.index.is_some() {
            for state in self.space.states.states().take(ROWS_INDEXED) {
                let remainder =
                    self.run(|machine| plan.row(machine, state)).ok().and_then(|row| row.remainder);
                remainder.into_iter().for_each(|(span, value)| self.index_rest(span, state, value));
            }
        }
    }

    pub(super) fn index_rest(&mut self, span: Span, state: State, value: Scalar) {
        let Some(index) = &mut self.scope.index else { return };
        match index.rests.iter_mut().find(|rest| rest.span == span) {
            Some(rest) => rest.values.push((state, value)),
            None => index.rests.push(report::Rest { span, values: vec![(state, value)] }),
        }
    }
}
