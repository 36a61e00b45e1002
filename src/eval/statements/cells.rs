//! Matrices and lists that are written entry by entry.

use super::Evaluator;
use super::origin::Origin;
use crate::chain::State;
use crate::diagnostic::Span;
use crate::eval::errors;
use crate::eval::halt::Outcome;
use crate::eval::kernel::{Given, Plan};
use crate::number::Scalar;
use crate::syntax::{Expr, ExprKind};

/// The places of the entries are kept for a matrix of at most this many rows.
const MOST_KEPT: usize = 40;

fn items(list: &Expr) -> Option<&[Expr]> {
    if let ExprKind::Sequence(items) = &list.kind { Some(items) } else { None }
}

pub fn list_matrix(
    eval: &mut Evaluator,
    matrix: &Expr,
    origin: &mut Origin,
    plan: &mut Plan,
) -> Outcome<()> {
    let (rows, size) = (items(matrix).unwrap_or_default(), eval.space.states.len());
    let is_number = |row: &Expr| matches!(row.kind, ExprKind::Number(_));
    if size > 0 && (rows.len() != size || rows.iter().all(is_number)) {
        let (head, flat) = (eval.first_line(matrix.span), rows.iter().any(is_number));
        return Err(errors::matrix_shape(head, rows.len(), size, flat).into());
    }
    let spans = |items: &[Expr]| items.iter().map(|item| item.span).collect();
    origin.rows = spans(rows);
    if size <= MOST_KEPT {
        origin.cells = rows.iter().map(|row| spans(items(row).unwrap_or_default())).collect();
    }
    eval.each((0..).zip(rows).map(|own| (own, own.1.span)), |eval, (from, row)| {
        let mut cells = cells(eval, row, origin.weights, Some(from))?.into_iter();
        cells.try_for_each(|cell| match cell {
            (to, None, rest) if origin.is_rates && to != from => {
                Err(errors::rates::misplaced_rest(rest).into())
            }
            _ => plan.give(from, cell, None, eval.budget),
        })
    })?;
    eval.require_states()
}

/// One entry for each state: those of a list, or of the row of a state.
pub fn cells(
    eval: &mut Evaluator,
    list: &Expr,
    weights: Option<Span>,
    row: Option<State>,
) -> Outcome<Vec<Given>> {
    let cells = match items(list) {
        Some(items) => eval
            .each((0..).zip(items).map(|own| (own, own.1.span)), |eval, (to, own)| {
                Ok((to, cell(eval, own, weights)?, own.span))
            })?,
        None => eval.computed(list, |machine, datum, code| {
            let items = machine.itemize(datum)?;
            let Some(count) = machine.space.count(&items).filter(|_| items.is_sequence()) else {
                return Err(machine.inspect().expected("a row of numbers", &items, code).into());
            };
            let cell = |place| {
                let weight = machine.as_number(machine.space.item(&items, place), code)?;
                Ok((place as State, Some(weight), list.span))
            };
            (0..count).map(cell).collect()
        })?,
    };
    eval.require_states()?;
    match eval.space.states.len() {
        size if size == cells.len() => Ok(cells),
        size => Err(eval.describer().length(row, cells.len(), size).label(list.span, "").into()),
    }
}

/// One probability or mass. `None` is `rest`.
pub fn cell(eval: &mut Evaluator, cell: &Expr, weights: Option<Span>) -> Outcome<Option<Scalar>> {
    match (&cell.kind, weights) {
        (ExprKind::Number(number), _) => Ok(Some(number.value(eval.budget)?)),
        _ if !eval.resolver().is_rest(cell) => eval.number(cell).map(Some),
        (_, Some(weights)) => Err(errors::rest_of_weights(cell.span, weights).into()),
        (_, None) => Ok(None),
    }
}
