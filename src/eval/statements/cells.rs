//! Matrices and lists that are written entry by entry.

use super::Session;
use crate::chain::State;
use crate::diagnostic::Span;
use crate::eval::errors;
use crate::eval::halt::{Cause, Outcome};
use crate::eval::kernel::{Move, Plan, Rest};
use crate::number::Scalar;
use crate::syntax::{Expr, ExprKind};

/// The places of the entries are kept for a matrix of at most this many rows.
const MOST_KEPT: usize = 40;

impl Session<'_> {
    pub(super) fn plan_matrix(&mut self, matrix: &Expr, weights: Option<Span>) -> Outcome<Plan> {
        let ExprKind::Sequence(rows) = &matrix.kind else {
            unreachable!("the matrix is written out")
        };
        let (mut plan, size) = (Plan::default(), self.space.states.len());
        let is_number = |row: &Expr| matches!(row.kind, ExprKind::Number(_));
        if size > 0 && (rows.len() != size || rows.iter().all(is_number)) {
            let flat = rows.iter().any(is_number);
            return Err(
                errors::matrix_shape(self.first_line(matrix.span), rows.len(), size, flat).into()
            );
        }
        let mut valid = size > 0;
        for (from, row) in (0..).zip(rows) {
            plan.rows.push(row.span);
            let listed = self.cells(row, weights, Some(from)).and_then(|cells| {
                (0..).zip(cells).try_for_each(|(to, (weight, span))| match weight {
                    Some(weight) => plan.list(
                        from,
                        Move { to, weight, span, rule: 0, written: false },
                        self.budget,
                    ),
                    None => plan.list_rest(from, Rest { to: Ok(to), span }, self.budget),
                })
            });
            valid &= self.recover(listed, row.span).is_some();
        }
        if valid { Ok(plan) } else { Err(Cause::Reported.into()) }
    }

    /// One entry for each state, each with its place in the file. `None` is `rest`.
    pub(super) fn cells(
        &mut self,
        list: &Expr,
        weights: Option<Span>,
        row: Option<State>,
    ) -> Outcome<Vec<(Option<Scalar>, Span)>> {
        let cells: Vec<_> = match &list.kind {
            ExprKind::Sequence(cells) => {
                let cell = |cell: &Expr| {
                    let value = self.cell(cell, weights);
                    Some((self.recover(value, cell.span)?, cell.span))
                };
                let cells: Vec<_> = cells.iter().map(cell).collect();
                cells.into_iter().collect::<Option<_>>().ok_or(Cause::Reported)?
            }
            _ => self.computed_cells(list)?,
        };
        match self.space.states.len() {
            0 => Err(Cause::Reported.into()),
            size if size == cells.len() => Ok(cells),
            size => {
                Err(self.describer().length(row, cells.len(), size).label(list.span, "").into())
            }
        }
    }

    fn computed_cells(&mut self, list: &Expr) -> Outcome<Vec<(Option<Scalar>, Span)>> {
        let (datum, body) = self.computed(list)?;
        self.run(|machine| {
            let items = machine.open(datum)?;
            let Some(count) = machine.space.count(&items).filter(|_| items.is_sequence()) else {
                return Err(machine.expected("a row of numbers", &items, &body.code).into());
            };
            let cell = |place| {
                Ok((
                    Some(machine.as_number(machine.space.item(&items, place), &body.code)?),
                    list.span,
                ))
            };
            (0..count).map(cell).collect()
        })
    }

    /// One probability or mass. `None` is `rest`.
    pub(super) fn cell(&mut self, cell: &Expr, weights: Option<Span>) -> Outcome<Option<Scalar>> {
        if let ExprKind::Number(number) = &cell.kind {
            return Ok(Some(number.value(self.budget)?));
        }
        if self.resolver().is_rest(cell) {
            return weights.map_or(Ok(None), |weights| {
                Err(errors::rest_of_weights(cell.span, weights).into())
            });
        }
        let (datum, body) = self.computed(cell)?;
        self.run(|machine| machine.as_number(datum, &body.code)).map(Some)
    }
}

/// Where the entries of a matrix are written, if it is small.
pub(super) fn cell_spans(matrix: &Expr) -> Vec<Vec<Span>> {
    fn items(list: &Expr) -> &[Expr] {
        match &list.kind {
            ExprKind::Sequence(items) if items.len() <= MOST_KEPT => items,
            _ => &[],
        }
    }
    items(matrix).iter().map(|row| items(row).iter().map(|cell| cell.span).collect()).collect()
}
