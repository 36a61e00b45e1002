//! Matches the labels of a matrix's columns to those of its rows.

use super::Step;
use super::cells::{Row, Sheet};
use super::codes::{LABEL, SHAPE};
use super::draft::{Draft, Label, name, shown};
use super::grid::Layout;
use super::numbers::integer;
use crate::diagnostic::{Diagnostic, Span};
use itertools::Itertools;
use rustc_hash::FxHashSet;
use std::collections::HashMap;

impl Layout<'_> {
    /// The states of the rows, and of the columns.
    pub fn labels(&self, sheet: &Sheet, draft: &mut Draft) -> Step<(Vec<Label>, Vec<Label>)> {
        let body = sheet.rows(self.first);
        let sides = body.clone().map(|row| row.cell(0));
        let tops = self.header.iter().flat_map(|header| header.cells().skip(self.corner));
        let tops = tops.take(self.columns);
        let known: FxHashSet<_> = tops.clone().map(name).collect();
        let shared = sides.clone().any(|cell| known.contains(&name(cell)));
        let (by_rows, by_columns) = match (self.margin, self.header) {
            (0, header) => (false, header.is_some()),
            (_, None) => (true, false),
            // Row numbers from 1 under column numbers from 0 share labels, so they are an error.
            _ if !shared && counts(sides.clone(), &[""]) => (false, true),
            _ if !shared && counts(tops.clone(), &["", "V", "X"]) => (true, false),
            _ => (true, true),
        };
        if !(by_rows && by_columns) && body.len() != self.columns {
            return Err(not_square(body.len(), self.columns, sheet.row(sheet.len() - 1).span()));
        }
        let unmatched = sides.filter(|cell| by_rows && !known.contains(&name(cell)));
        let unmatched = unmatched.into_group_map_by(|cell| folded(cell));
        let columns = match self.header.filter(|_| by_columns) {
            Some(header) => Some(self.column_labels(header, sheet, &unmatched, draft)?),
            None => None,
        };
        let label = |(place, row): (usize, Row)| match &columns {
            _ if by_rows => draft.label(row.cell(0), || row.cell_span(0)),
            Some(columns) => Ok(columns[place]),
            None => draft.label(&(place + 1).to_string(), || row.span()),
        };
        let rows: Vec<_> = body.enumerate().map(label).try_collect()?;
        let columns = columns.unwrap_or_else(|| rows.clone());
        // Labels are numbered as they are met, so the columns' come first.
        for &label in rows.iter().filter(|&&label| label as usize >= columns.len()) {
            let message = format!("{} has a row and no column", draft.name(label));
            let error =
                Diagnostic::error(&LABEL, message).label(draft.places[label as usize].0, "");
            draft.error(error.help(
                "spell it as the header does, add its column (of zeros, if nothing moves there), \
                 or remove the row if it holds totals",
            ))?;
        }
        Ok((rows, columns))
    }

    /// A column that no row names exactly takes the one spare row label that folds to its own.
    fn column_labels(
        &self,
        header: Row,
        sheet: &Sheet,
        spare: &HashMap<String, Vec<&str>>,
        draft: &mut Draft,
    ) -> Step<Vec<Label>> {
        let sides: FxHashSet<_> = sheet.rows(self.first).map(|row| name(row.cell(0))).collect();
        let spelling = |cell| match spare.get(&folded(cell)).map(Vec::as_slice) {
            Some(&[side]) if !sides.contains(&name(cell)) => side,
            _ => cell,
        };
        // Finding a cell reads its line again, which a very wide header cannot afford.
        let span = |column| if column < 1000 { header.cell_span(column) } else { header.span() };
        let label = |column: usize| {
            let label = draft.label(spelling(header.cell(column)), || span(column))?;
            if label as usize + self.corner == column {
                return Ok(label);
            }
            let earlier = draft.places[label as usize].0;
            Err(twice(&shown(header.cell(column)), "columns", span(column), earlier).into())
        };
        (self.corner..self.corner + self.columns).map(label).collect()
    }
}

/// A label without what headers often change: its case, and the spaces that R turns into points.
fn folded(cell: &str) -> String {
    name(cell).to_lowercase().replace(' ', ".")
}

/// Whether these labels only count, as `0, 1, …` from pandas or `V1, V2, …` from R do.
pub fn counts<'a>(cells: impl Iterator<Item = &'a str> + Clone, prefixes: &[&str]) -> bool {
    let from = |(prefix, first): (&&str, i64)| {
        let number = |cell: &str| cell.strip_prefix(prefix).and_then(integer);
        cells.clone().zip(first..).all(|(cell, place)| number(cell) == Some(place))
    };
    prefixes.iter().cartesian_product([0, 1]).any(from)
}

fn not_square(rows: usize, columns: usize, last: Span) -> Box<Diagnostic> {
    let message = format!("this matrix is {rows} × {columns}, not square");
    let help = "give each state one row and one column; a list of moves needs the header \
        from, to, probability";
    Diagnostic::error(&SHAPE, message).label(last, "its last row").help(help).into()
}

pub fn twice(name: &str, what: &str, here: Span, earlier: Span) -> Diagnostic {
    Diagnostic::error(&LABEL, format!("{name} has two {what}"))
        .label(here, "again here")
        .label(earlier, "first here")
        .help("remove one, or rename it")
}
