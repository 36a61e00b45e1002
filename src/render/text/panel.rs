//! Formulas that take several lines of text: matrices, cases, and what stands beside them.

use super::wrap::{broken, padded};
use crate::derivation::{Joint, Term};
use crate::render::math::column_widths;
use itertools::Itertools;
use unicode_width::UnicodeWidthStr;

/// Lines of text, one of which lines up with the panels beside it.
pub(super) struct Panel {
    lines: Vec<String>,
    axis: usize,
}

impl From<String> for Panel {
    fn from(line: String) -> Self {
        Self { lines: vec![line], axis: 0 }
    }
}

impl Panel {
    fn width(&self) -> usize {
        self.lines.iter().map(|line| line.width()).max().unwrap_or(0)
    }

    fn beside(self, right: Self) -> Self {
        let (axis, width) = (self.axis.max(right.axis), self.width());
        let height = axis + (self.lines.len() - self.axis).max(right.lines.len() - right.axis);
        fn line(panel: &Panel, row: usize, axis: usize) -> &str {
            let place = (row + panel.axis).checked_sub(axis);
            place.and_then(|place| panel.lines.get(place)).map_or("", String::as_str)
        }
        let row = |row| padded(line(&self, row, axis), width) + line(&right, row, axis);
        Self { lines: (0..height).map(row).collect(), axis }
    }
}

pub(in crate::render) fn is_tall(term: &Term) -> bool {
    match term.shown() {
        Term::Matrix { .. } | Term::Cases(_) => true,
        shown => shown.operands().any(|(_, operand, _)| is_tall(operand)),
    }
}

/// The panels of a term, from left to right.
pub(super) fn panels(term: &Term, room: usize) -> Vec<Panel> {
    let part = |(joint, operand, _): (Joint, &Term, bool)| {
        let sign = if joint == Joint::Beside { Joint::Space } else { joint }.to_string();
        let mut panels = panels(operand, room);
        match panels.first_mut() {
            Some(Panel { lines, .. }) if lines.len() == 1 => lines[0].insert_str(0, &sign),
            _ if sign.is_empty() => {}
            _ => panels.insert(0, sign.into()),
        }
        panels
    };
    match term.shown() {
        _ if !is_tall(term) => vec![term.to_string().into()],
        Term::Matrix { labels, rows } => vec![matrix(labels, rows, room)],
        Term::Cases(cases) => vec![self::cases(cases)],
        shown => shown.operands().flat_map(part).collect(),
    }
}

/// Panels side by side, starting again below when there is no more room.
pub(super) fn arranged(panels: Vec<Panel>, room: usize) -> Vec<String> {
    let rows =
        panels.into_iter().coalesce(|left, right| match left.width() + right.width() <= room {
            true => Ok(left.beside(right)),
            false => Err((left, right)),
        });
    let lines = rows.flat_map(|panel| match &panel.lines[..] {
        [line] => broken(line, room, true).into_iter().map(String::from).collect(),
        _ => panel.lines,
    });
    lines.map(|line| line.trim_end().to_owned()).collect()
}

fn matrix(labels: &[Term], rows: &[Vec<Term>], room: usize) -> Panel {
    let texts = |terms: &[Term]| terms.iter().map(Term::to_string).collect::<Vec<_>>();
    let (labels, rows) = (texts(labels), rows.iter().map(|row| texts(row)).collect::<Vec<_>>());
    let margin = labels.iter().map(|label| label.width() + 1).max().unwrap_or(0);
    let label = |row: usize| padded(labels.get(row).map_or("", String::as_str), margin);
    // Try the grid with column labels, then without; failing both, list the rows.
    for header in [&labels[..], &[]] {
        let widths =
            column_widths(rows.iter().map(Vec::as_slice).chain([header]), |cell| cell.width());
        if margin + widths.iter().map(|width| width + 2).sum::<usize>() + 2 > room {
            continue;
        }
        let cells = |row: &[String]| row.iter().zip(&widths).map(|(c, &w)| padded(c, w)).join("  ");
        let header = (!header.is_empty()).then(|| " ".repeat(margin + 2) + &cells(header));
        let axis = header.iter().len() + rows.len().saturating_sub(1) / 2;
        let body = rows.iter().enumerate().map(|(place, row)| {
            let open = bracket(['[', '⎡', '⎢', '⎣'], place, rows.len());
            let close = bracket([']', '⎤', '⎥', '⎦'], place, rows.len());
            format!("{}{open} {} {close}", label(place), cells(row))
        });
        let lines: Vec<_> = header.into_iter().chain(body).collect();
        return if lines.is_empty() { "[]".to_owned().into() } else { Panel { lines, axis } };
    }
    let listed = rows.iter().enumerate().flat_map(|(place, row)| {
        let list = format!("[{}]", row.join(", "));
        let leads = std::iter::once(label(place)).chain(std::iter::repeat(" ".repeat(margin + 1)));
        let lines = broken(&list, room.saturating_sub(margin + 1), true);
        leads.zip(lines).map(|(lead, line)| lead + line).collect::<Vec<_>>()
    });
    Panel { lines: listed.collect(), axis: 0 }
}

fn cases(cases: &[(Term, Term)]) -> Panel {
    let values: Vec<_> = cases.iter().map(|case| case.0.to_string()).collect();
    let width = values.iter().map(|value| value.width()).max().unwrap_or(0);
    let line = |(place, (value, (_, condition))): (usize, (&String, &(Term, Term)))| {
        let brace = bracket(['{', '⎧', '⎪', '⎩'], place, cases.len());
        let word = if condition.is_otherwise() { "" } else { "if " };
        format!("{brace} {}  {word}{condition}", padded(value, width))
    };
    let lines: Vec<_> = values.iter().zip(cases).enumerate().map(line).collect();
    if lines.is_empty() {
        "{}".to_owned().into()
    } else {
        Panel { axis: (lines.len() - 1) / 2, lines }
    }
}

fn bracket([whole, top, middle, bottom]: [char; 4], row: usize, rows: usize) -> char {
    match (row == 0, row + 1 == rows) {
        (true, true) => whole,
        (true, false) => top,
        (false, false) => middle,
        (false, true) => bottom,
    }
}
