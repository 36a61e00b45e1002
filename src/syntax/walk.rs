//! Walks over the tree.

use super::tree::*;
use crate::diagnostic::Span;

impl Expr {
    /// Calls `visit` on each expression directly inside this one, in the order written.
    pub fn for_each_child<'a>(&'a self, mut visit: impl FnMut(&'a Self)) {
        match &self.kind {
            ExprKind::Number(_) | ExprKind::Name(_) | ExprKind::Quoted(_) => {}
            ExprKind::Group(inner) | ExprKind::Negate(inner) | ExprKind::Not(inner) => visit(inner),
            ExprKind::Sequence(items)
            | ExprKind::Set(items)
            | ExprKind::And(items)
            | ExprKind::Or(items) => items.iter().for_each(visit),
            ExprKind::SequenceOf(body) | ExprKind::SetOf(body) => {
                visit(&body.item);
                body.clauses.iter().map(Clause::expr).for_each(visit);
            }
            ExprKind::Call(call) => {
                visit(&call.callee);
                call.arguments.iter().chain(&call.condition).for_each(visit);
            }
            ExprKind::Index(pair) | ExprKind::Power(pair) => pair.iter().for_each(visit),
            ExprKind::Arithmetic(run) => run.operands().for_each(visit),
            ExprKind::Comparison(run) => run.operands().for_each(visit),
            ExprKind::Range(low, high) => {
                visit(low);
                high.as_deref().into_iter().for_each(visit);
            }
            ExprKind::If(conditional) => {
                conditional
                    .branches
                    .iter()
                    .flat_map(|(test, value)| [test, value])
                    .for_each(&mut visit);
                visit(&conditional.otherwise);
            }
        }
    }

    /// The number of levels in its tree.
    pub(super) fn height(&self) -> usize {
        let mut highest = 0;
        self.for_each_child(|child| highest = highest.max(child.height()));
        highest + 1
    }
}

impl<T> Run<T> {
    pub fn operands(&self) -> impl Iterator<Item = &Expr> {
        std::iter::once(&self.first).chain(self.links.iter().map(|link| &link.operand))
    }
}

impl Clause {
    /// Its collection, value or condition.
    pub fn expr(&self) -> &Expr {
        let (Self::In(_, expr) | Self::Equals(_, expr) | Self::If(expr)) = self;
        expr
    }
}

impl Move {
    /// From its destination to its probability.
    pub fn span(&self) -> Span {
        self.to.span.to(self.probability.as_ref().unwrap_or(&self.to).span)
    }
}
