//! Observed sequences, with one observation on each line. The moves that they make are counted.

use super::cells::{Row, Sheet, TITLE_ROWS};
use super::codes::{COLUMNS, LABEL, SHAPE};
use super::draft::{Draft, Label, shown};
use super::numbers::{Numeral, integer, is_blank, is_missing, is_number};
use super::{Options, Outcome};
use crate::diagnostic::{Diagnostic, Span};
use crate::limits::Budget;
use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashMap};

/// With more columns, the user must say which to read.
const MOST_COLUMNS: usize = 6;

/// The lines of a sheet from its header, if it has one.
struct Lines<'a> {
    sheet: &'a Sheet<'a>,
    /// The header, or else the first observation.
    top: usize,
    width: usize,
    has_header: bool,
}

/// Which columns are read.
#[derive(Clone, Copy)]
struct Columns {
    state: usize,
    subject: Option<usize>,
}

pub const HELP: &str =
    "if each line is an observation of the chain, --observed counts the moves between them";

/// Whether a table reads as observations, in which states recur as they do in no matrix or list.
pub fn is_likely(source: &str, budget: &Budget) -> bool {
    let mut draft = Draft::new(Options::default(), budget);
    read(source, &mut draft).is_ok()
        && draft.figures.iter().any(|count| !count.value.is_one())
        && source.lines().count() > 4 * draft.labels.len()
}

pub fn read(source: &str, draft: &mut Draft) -> Outcome {
    let mut sheet = Sheet::of_lines(source, None, draft.budget)?;
    // Spaces that part the lines unevenly belong to the names of states.
    if sheet.separator == b' ' && !sheet.rows(1).map(Row::len).all_equal() {
        sheet = Sheet::of_lines(source, Some(b'\t'), draft.budget)?;
    }
    sheet.drop_margins(|_| true);
    let mut moves = Moves::default();
    if sheet.len() == 1 {
        let row = sheet.row(0);
        let seen =
            |column| moves.see(draft, "", row.cell(column), row.span(), || row.cell_span(column));
        (0..row.len()).try_for_each(seen)?;
        return moves.finish(draft, "along one line".into());
    }
    let (lines, columns) = Lines::new(&sheet, draft.options.columns)?;
    if lines.width == 1 {
        lines.refuse_doubtful_comment(source)?;
        lines.refuse_gaps(source)?;
    }
    for row in lines.body() {
        if row.len() != lines.width {
            return Err(row.misfit(lines.width).into());
        }
        let subject = columns.subject.map_or("", |column| row.cell(column));
        if let Some(column) = columns.subject.filter(|_| subject.is_empty()) {
            let error = Diagnostic::error(&LABEL, "this line names no subject")
                .label(row.cell_span(column), "");
            return Err(error.help("name it on every line; merged cells are saved empty").into());
        }
        moves.see(draft, subject, row.cell(columns.state), row.span(), || {
            row.cell_span(columns.state)
        })?;
    }
    let apart =
        columns.subject.map(|column| format!(", apart for each value in {}", lines.name(column)));
    let header = if lines.has_header { "" } else { ", with no header" };
    draft.left_out = lines.top;
    moves.finish(
        draft,
        format!("in {}{header}{}", lines.name(columns.state), apart.unwrap_or_default()),
    )
}

impl<'a> Lines<'a> {
    fn new(sheet: &'a Sheet, told: Option<&[String]>) -> Outcome<(Self, Columns)> {
        let width = sheet.rows(0).take(2 * TITLE_ROWS).map(Row::len).max().unwrap_or(0);
        // R leaves out the title of its row numbers.
        let is_full = |row: Row| {
            row.len() == width
                || row.len() + 1 == width && sheet.separator != b',' && row.text().starts_with('"')
        };
        let is_title = |row: Row| !is_full(row) || width > 2 && row.is_remark();
        let top = sheet.rows(0).position(|row| !is_title(row)).unwrap_or(0);
        let mut lines = Self { sheet, top, width, has_header: true };
        let names = told.unwrap_or_default();
        let titled = |name: &String| {
            (0..width).filter(|&column| lines.title(column) == name).exactly_one().ok()
        };
        let placed = |name: &String| {
            name.parse::<usize>().ok()?.checked_sub(1).filter(|&column| column < width)
        };
        let by_place = names.iter().map(placed).collect::<Option<Vec<_>>>();
        let (by_title, header) = (by_place.is_none(), lines.header_by_cells());
        let chosen = by_place.or_else(|| names.iter().map(titled).collect());
        lines.has_header = by_title || header.unwrap_or(false);
        let columns = match chosen.as_deref() {
            Some(&[state]) => Columns { state, subject: None },
            Some(&[state, subject]) if state != subject => {
                Columns { state, subject: Some(subject) }
            }
            Some([]) if header.is_none() => return Err(lines.doubtful_header()),
            Some([]) => lines.only_reading()?,
            _ => {
                let names = names.iter().map(|name| shown(name)).join(", ");
                lines.has_header = header != Some(false);
                return Err(
                    lines.ask(&format!("{names} does not name one or two columns of this table"))
                );
            }
        };
        Ok((lines, columns))
    }

    fn body(&self) -> impl Iterator<Item = Row<'a>> + Clone + use<'a> {
        self.sheet.rows(self.top + usize::from(self.has_header))
    }

    fn title(&self, column: usize) -> &'a str {
        let header = self.sheet.row(self.top);
        let column = (column + header.len()).checked_sub(self.width).filter(|_| self.has_header);
        column.map_or("", |column| header.cell(column))
    }

    fn name(&self, column: usize) -> String {
        match self.title(column) {
            "" => format!("column {}", column + 1),
            title => shown(title),
        }
    }

    /// Whether the top line holds titles; `None` if it could as well be a state that is never seen again.
    fn header_by_cells(&self) -> Option<bool> {
        let below = |column| self.body().map(move |row| row.cell(column));
        let is_title = |column| {
            let title = self.title(column);
            !is_number(title) && below(column).all(is_number) || title.eq_ignore_ascii_case("state")
        };
        let is_new =
            |column| !is_number(self.title(column)) && !below(column).contains(&self.title(column));
        match self.width {
            _ if (0..self.width.min(MOST_COLUMNS)).any(is_title) => Some(true),
            1 if is_new(0) => None,
            width => Some((0..width.min(MOST_COLUMNS)).all(is_new)),
        }
    }

    fn doubtful_header(&self) -> Box<Diagnostic> {
        let top = self.sheet.row(self.top);
        let name = shown(top.cell(0));
        Diagnostic::error(
            &COLUMNS,
            format!("{name} could be a title, or a first state that never comes again"),
        )
        .label(top.span(), "")
        .help("if it is a title, give it to --columns; if it is a state, give --columns 1")
        .into()
    }

    /// The one way to take a column for the state, and every other for a clock or the subject.
    fn only_reading(&self) -> Outcome<Columns> {
        let columns = || 0..if self.width > MOST_COLUMNS { 0 } else { self.width };
        let reading = |subject: Option<usize>| {
            let others = columns().filter(|&column| Some(column) != subject);
            let state = others
                .filter(|&column| self.width == 1 || !self.is_clock(column, subject))
                .exactly_one()
                .ok()?;
            Some(Columns { state, subject })
        };
        let subjects = columns().filter(|&column| self.is_in_blocks(column)).map(Some);
        let is_titled = |column| self.title(column).eq_ignore_ascii_case("state");
        let readings = subjects.chain([None]).filter_map(reading);
        let readings =
            readings.filter(|reading| is_titled(reading.state) || !columns().any(is_titled));
        readings.exactly_one().map_err(|_| {
            self.ask("it is not clear which column holds the states, or that the lines are evenly spaced in time")
        })
    }

    /// Whether equal cells of a column stand together, as those of a subject do.
    fn is_in_blocks(&self, column: usize) -> bool {
        let cells = || self.body().map(|row| row.cell(column));
        cells().dedup().all_unique() && cells().tuple_windows().any(|(one, next)| one == next)
    }

    /// Whether a column rises within each subject: integers in even steps, or ISO dates.
    fn is_clock(&self, column: usize, subject: Option<usize>) -> bool {
        let together =
            |(one, next): &(Row, Row)| subject.is_none_or(|own| one.cell(own) == next.cell(own));
        let pairs = self.body().tuple_windows().filter(together);
        let mut pairs = pairs.map(|(one, next)| (one.cell(column), next.cell(column)));
        let step = |(one, next)| integer(next)?.checked_sub(integer(one)?).filter(|&step| step > 0);
        let is_date = |cell: &str| {
            cell.split_once('-').is_some_and(|(year, _)| year.len() == 4 && is_number(year))
        };
        matches!(pairs.clone().map(step).all_equal_value(), Ok(Some(_)))
            || pairs.all(|(one, next)| is_date(one) && one.len() == next.len() && one < next)
    }

    /// In a single column, an observation that starts with `#` looks like a comment.
    fn refuse_doubtful_comment(&self, source: &str) -> Outcome {
        let Some(line) = self.sheet.tight_comment_below(self.top) else { return Ok(()) };
        if is_missing(source[line.range()].trim_matches(['"', ' ', ',', ';', '\t'])) {
            return Err(missing(line, ""));
        }
        let error = Diagnostic::error(&LABEL, "this line could be a comment or an observation");
        let help = "put a space after the `#` of a comment, or name the state without it";
        Err(error.label(line, "").help(help).into())
    }

    /// In a single column, an empty line could be a missing observation or the end of a sequence.
    fn refuse_gaps(&self, source: &str) -> Outcome {
        let gap = |(one, next): (Row, Row)| Span { start: one.span().end, end: next.span().start };
        let breaks = |gap: &Span| {
            let lines = source[gap.range()].replace("\r\n", "\n");
            lines.split(['\n', '\r']).filter(|line| !line.starts_with('#')).count()
        };
        let gaps = self.body().tuple_windows().map(gap);
        let usual = gaps.clone().map(|gap| breaks(&gap)).min();
        let Some(gap) = gaps.clone().find(|gap| Some(breaks(gap)) != usual) else { return Ok(()) };
        Err(missing(Span { start: gap.end, ..gap }, "an empty line comes before this"))
    }

    fn ask(&self, message: &str) -> Box<Diagnostic> {
        let columns = (0..self.width.min(TITLE_ROWS)).map(|column| self.name(column)).join(", ");
        let help = "give --columns STATE or --columns STATE,SUBJECT, as titles or as places from 1, \
            and each line is then one step after the last of its subject; this table has";
        let error = Diagnostic::error(&COLUMNS, message).label(self.sheet.row(self.top).span(), "");
        error.help(format!("{help} {columns}")).into()
    }
}

fn missing(span: Span, label: &str) -> Box<Diagnostic> {
    let help = "no move can be counted across it: remove the line if no time was lost, or else add \
        a column of subjects, and start a new one after the gap";
    Diagnostic::error(&LABEL, "an observation is missing").label(span, label).help(help).into()
}

/// The moves seen so far.
#[derive(Default)]
struct Moves<'a> {
    labels: FxHashMap<&'a str, Label>,
    /// The latest state of each subject.
    latest: FxHashMap<&'a str, Label>,
    /// How often each move is made, and the line on which it first ends.
    counts: IndexMap<(Label, Label), (u64, Span), FxBuildHasher>,
    observations: u64,
}

impl<'a> Moves<'a> {
    fn see(
        &mut self,
        draft: &mut Draft,
        subject: &'a str,
        cell: &'a str,
        line: Span,
        span: impl Fn() -> Span,
    ) -> Outcome {
        let label = match self.labels.get(cell) {
            Some(&label) => label,
            None if is_blank(cell) || is_missing(cell) => return Err(missing(span(), "")),
            None => {
                // Programs write the state 1 as 1.0 or 1.0e+00.
                let figure =
                    Numeral::parse(cell).and_then(|written| written.figure(draft.budget).ok()?);
                let whole =
                    figure.and_then(|figure| figure.value.as_i64()).filter(|_| cell.contains('.'));
                let label =
                    draft.label(&whole.map_or(cell.into(), |whole| whole.to_string()), span)?;
                draft.open_row(label, line);
                *self.labels.entry(cell).or_insert(label)
            }
        };
        if let Some(last) = self.latest.insert(subject, label) {
            self.counts.entry((last, label)).or_insert((0, line)).0 += 1;
        }
        self.observations += 1;
        Ok(())
    }

    fn finish(self, draft: &mut Draft, place: String) -> Outcome {
        if self.counts.is_empty() {
            let help = "give two or more observations of a subject, one on each line";
            return Err(Diagnostic::error(&SHAPE, "no observation follows another")
                .help(help)
                .into());
        }
        let (observations, sequences) = (self.observations, self.latest.len());
        let sequences =
            if sequences == 1 { "one sequence".into() } else { format!("{sequences} sequences") };
        draft.reading = format!("{sequences} of {observations} observations in all, {place}");
        for (ends, (count, line)) in self.counts {
            draft.entry(ends, &count.to_string(), line, || line)?;
        }
        draft.sort_numbered_states();
        Ok(())
    }
}
