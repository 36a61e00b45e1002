//! Lists with one move on each line. A column gets its part from the user, from its title or from
//! the row sums; if these leave a choice, the user is asked.

use super::cells::{Row, Sheet, TITLE_ROWS};
use super::codes::{COLUMNS, SHAPE};
use super::draft::{Draft, shown};
use super::labels::{End, rises};
use super::numbers::{integer, is_blank, is_near_one, is_number, is_text, roughly};
use super::{Outcome, strays};
use crate::diagnostic::Diagnostic;
use itertools::Itertools;
use rustc_hash::FxHashMap;

/// A message names this many columns, and no more are searched for the values.
const MOST_COLUMNS: usize = 24;

/// Where a list's moves start, and which column holds what.
pub struct List<'a> {
    sheet: &'a Sheet<'a>,
    header: Option<Row<'a>>,
    /// 1 if the header lacks a cell above the row numbers, as R's `write.table` leaves it.
    shift: usize,
    first: usize,
    width: usize,
    /// From, to and value.
    columns: [usize; 3],
    is_by_sums: bool,
}

impl<'a> List<'a> {
    fn new(sheet: &'a Sheet, header: Option<Row<'a>>, first: usize) -> Self {
        let titles = header.unwrap_or_else(|| sheet.row(first)).len();
        // A decimal comma also makes a line one cell longer.
        let is_numbered = |row: Row| {
            row.len() == titles + 1
                && integer(row.cell(0)).is_some()
                && (sheet.separator != b',' || row.text().starts_with('"'))
        };
        let shift = usize::from(first < sheet.len() && sheet.rows(first).all(is_numbered));
        let (width, columns) = (titles + shift, [0, 1, 2]);
        Self { sheet, header, shift, first, width, columns, is_by_sums: false }
    }

    /// The list whose moves start at the first line with a number, under whatever titles.
    fn at_first_numbers(sheet: &'a Sheet) -> Option<Self> {
        let first = sheet.first_numbers()?;
        let top = sheet.row(first);
        // pandas titles a column that has no name `0`.
        if top.cell(0).is_empty() && top.cells().filter(|cell| is_number(cell)).eq(["0"]) {
            return Some(Self::new(sheet, Some(top), first + 1));
        }
        let Some(above) = sheet.line_above(first) else {
            return Some(Self::new(sheet, None, first));
        };
        // A line that names a state, or has other cells, is a mistyped move and no header.
        let list = Self::new(sheet, Some(above), first);
        let names_state = |row: Row| above.cells().take(2).any(|cell| cell == row.cell(0));
        Some(match list.width == top.len() && !list.moves().any(names_state) {
            true => list,
            false if above.is_first_comment() => Self::new(sheet, None, first),
            false => Self { first: first - 1, ..Self::new(sheet, None, first) },
        })
    }

    /// The list whose columns the user names, by title or by place.
    pub fn as_told(sheet: &'a Sheet, names: &[String; 3]) -> Outcome<Self> {
        let at = |list: Self, column: &dyn Fn(&Self, &str) -> Option<usize>| {
            let columns: [_; 3] =
                names.iter().flat_map(|name| column(&list, name)).collect_array()?;
            columns.iter().all_unique().then_some(Self { columns, ..list })
        };
        let by_title = |list: &Self, name: &str| {
            (0..list.width).filter(|&column| list.title(column) == name).exactly_one().ok()
        };
        let by_place = |list: &Self, name: &str| {
            name.parse::<usize>().ok()?.checked_sub(1).filter(|&column| column < list.width)
        };
        let under = |place| Self::new(sheet, Some(sheet.row(place)), place + 1);
        let found = match names.iter().all(|name| integer(name).is_some_and(|place| place > 0)) {
            true => Self::at_first_numbers(sheet).and_then(|list| at(list, &by_place)),
            false => (0..sheet.len().min(TITLE_ROWS)).find_map(|place| at(under(place), &by_title)),
        };
        let names = names.iter().map(|name| shown(name)).join(", ");
        let list = || Self::at_first_numbers(sheet).unwrap_or_else(|| under(0));
        found.ok_or_else(|| list().ask(&format!("{names} are not three columns of this table")))
    }

    /// The list under this line, if its titles name both ends of a move.
    pub fn titled(sheet: &'a Sheet, place: usize, draft: &Draft) -> Outcome<Option<Self>> {
        let header = sheet.row(place);
        let titled = |end| header.cells().positions(move |title| End::of_title(title) == Some(end));
        let ends = titled(End::From).cartesian_product(titled(End::To)).take(2).collect_vec();
        if ends.is_empty() || header.cells().filter(|title| !title.is_empty()).count() < 3 {
            return Ok(None);
        }
        let list = Self::new(sheet, Some(header), place + 1);
        if header.is_first_comment() && list.moves().any(|row| row.len() != list.width) {
            return Ok(None);
        }
        let [(from, to)] = ends[..] else {
            return Err(list.ask("several titles name the same end of a move"));
        };
        let ends = [from + list.shift, to + list.shift];
        let values = list.values(ends);
        match values[..] {
            [value] => Ok(Some(Self { columns: [ends[0], ends[1], value], ..list })),
            _ => list.by_sums(&[ends], &values, draft).map(Some),
        }
    }

    /// Two columns of labels and then numbers are a list, where no square matrix fits.
    pub fn by_shape(sheet: &'a Sheet, draft: &Draft) -> Outcome<Option<Self>> {
        let Some(list) = Self::at_first_numbers(sheet) else { return Ok(None) };
        let from = usize::from(list.has_row_numbers());
        let (to, lines) = (from + 1, list.moves().len());
        let sample = list.moves().take(TITLE_ROWS).filter(|row| row.len() == list.width);
        let is_label = |cell: &str| integer(cell).is_some() || is_text(cell);
        let is_named = sample.clone().any(|row| is_text(row.cell(to)))
            && sample.clone().all(|row| !is_number(row.cell(to)));
        let has_labels =
            sample.clone().all(|row| is_label(row.cell(from)) && is_label(row.cell(to)));
        if lines == 0
            || list.width < from + 3
            || !(is_named || has_labels && list.width == from + 3)
        {
            return Ok(None);
        }
        let has_numbered_top = list.header.is_none() && rises(sheet.row(list.first).cells());
        if !is_named && (2..=3 + usize::from(has_numbered_top)).contains(&lines) {
            return list.refuse_if_whole(from).map(|()| None);
        }
        let values = list.values([from, to]);
        if list.width > from + 2 + values.len() {
            return Err(list.ask("the titles do not say which columns hold the moves"));
        }
        match (&values[..], list.title(from), list.title(to)) {
            (&[value], "", "") => Ok(Some(Self { columns: [from, to, value], ..list })),
            _ => list.by_sums(&[[from, to], [to, from]], &values, draft).map(Some),
        }
    }

    /// Refuses a table in the shape of a matrix that also makes sense as a list: each move has a
    /// weight, comes once, and ends where another starts. Three bare lines of integers are a
    /// matrix.
    fn refuse_if_whole(&self, from: usize) -> Outcome {
        let ends = self.moves().map(|row| (row.cell(from), row.cell(from + 1)));
        let values = self.moves().map(|row| row.cell(from + 2));
        let is_whole = values.clone().all(|value| is_number(value) && value != "0")
            && ends.clone().all_unique()
            && ends.clone().all(|(_, to)| ends.clone().any(|(from, _)| from == to));
        let is_bare = self.header.is_none() && values.clone().flat_map(integer).count() == 3;
        if !is_whole || is_bare && values.len() == 3 {
            return Ok(());
        }
        let help = "for a list, give --columns FROM,TO,VALUE; for a matrix, label its rows and \
            columns";
        Err(Diagnostic::error(&SHAPE, "this could be a matrix or a list of moves")
            .label(self.sheet.row(self.first).span(), "")
            .help(help)
            .into())
    }

    fn moves(&self) -> impl ExactSizeIterator<Item = Row<'a>> + Clone + use<'a> {
        self.sheet.rows(self.first)
    }

    fn title(&self, column: usize) -> &'a str {
        self.header.zip(column.checked_sub(self.shift)).map_or("", |(header, at)| header.cell(at))
    }

    /// A column as a message names it.
    fn name(&self, column: usize) -> String {
        match self.title(column) {
            "" => format!("column {}", column + 1),
            title => shown(title),
        }
    }

    fn has_row_numbers(&self) -> bool {
        self.width > 3
            && self.header.is_some()
            && self.title(0).is_empty()
            && self.moves().take(TITLE_ROWS).all(|row| integer(row.cell(0)).is_some())
    }

    /// The columns that could hold the values: the only other one, or those with a number.
    fn values(&self, ends: [usize; 2]) -> Vec<usize> {
        let others = usize::from(self.has_row_numbers())..self.width;
        let mut others = others.filter(|column| !ends.contains(column)).collect_vec();
        if (2..=MOST_COLUMNS).contains(&others.len()) {
            others.retain(|&column| self.moves().any(|row| is_number(row.cell(column))));
        }
        others
    }

    /// The one choice of columns under which the moves out of each state sum to about 1.
    fn by_sums(self, ends: &[[usize; 2]], values: &[usize], draft: &Draft) -> Outcome<Self> {
        let sums_to_one = |&(ends, &value): &(&[usize; 2], &usize)| {
            let (from, mut sums) =
                (ends[usize::from(draft.options.transpose)], FxHashMap::default());
            let fits = self.moves().filter(|row| !is_blank(row.cell(value))).all(|row| {
                let sum = sums.entry(row.cell(from)).or_insert(0.0);
                *sum += roughly(row.cell(value), draft.budget).unwrap_or(f64::INFINITY);
                *sum < 2.0
            });
            fits && sums.values().all(|&sum| sum == 0.0 || is_near_one(sum))
                && sums.values().any(|&sum| sum > 0.0)
        };
        // Counts may stand beside their rounded shares, and either can be rescaled.
        let can_tell = values.len() <= if draft.options.normalize { 1 } else { MOST_COLUMNS };
        // Zeros and ones say too little about the ends: they may be observed states.
        let has_shares = |value| self.moves().any(|row| integer(row.cell(value)).is_none());
        let choices = ends.iter().cartesian_product(values);
        let choices =
            choices.filter(|&(_, &value)| can_tell && (ends.len() == 1 || has_shares(value)));
        match choices.filter(sums_to_one).exactly_one().ok() {
            Some((&[from, to], &value)) => {
                Ok(Self { columns: [from, to, value], is_by_sums: true, ..self })
            }
            None => Err(self.ask(match ends.len() {
                1 => "neither the titles nor the row sums say which column holds the values",
                _ => "neither the titles nor the row sums say which column holds what",
            })),
        }
    }

    fn ask(&self, message: &str) -> Box<Diagnostic> {
        let columns = (0..self.width.min(MOST_COLUMNS)).map(|column| self.name(column)).join(", ");
        let line = self.header.unwrap_or_else(|| self.sheet.row(self.first));
        let help = "give --columns FROM,TO,VALUE, as titles or as places from 1; this table has";
        Diagnostic::error(&COLUMNS, message)
            .label(line.span(), "")
            .help(format!("{help} {columns}"))
            .into()
    }

    pub fn read(&self, draft: &mut Draft) -> Outcome {
        strays::refuse(self.sheet, self.header, self.first, draft)?;
        let [from, to, value] = self.columns.map(|column| self.name(column));
        let reason = if self.is_by_sums { ", as the row sums show" } else { "" };
        draft.reading =
            format!("a list of moves from {from} to {to}, with values in {value}{reason}");
        let ([from, to, value], mut last) = (self.columns, None);
        for row in self.moves() {
            if row.len() <= from.max(to).max(value)
                || row.cells().skip(self.width).any(|cell| !cell.is_empty())
            {
                draft.error(row.misfit(self.width))?;
                continue;
            }
            let source = match last {
                Some((cell, label)) if cell == row.cell(from) => label,
                _ => draft.label(row.cell(from), || row.cell_span(from))?,
            };
            last = Some((row.cell(from), source));
            let target = draft.label(row.cell(to), || row.cell_span(to))?;
            draft.open_row(source, row.span());
            draft.entry((source, target), row.cell(value), row.span(), || row.cell_span(value))?;
        }
        draft.sort_numbered_states();
        Ok(())
    }
}
