//! Breaks equations into rows that fit a page. Widths are estimates, in ems; a format shrinks
//! any row that still turns out too wide.

use crate::derivation::{Equation, Phrase, Sentence, visible};
use crate::render::math::{Class, Math, pieces};

/// The line of a LaTeX article, which is the narrowest of the usual pages.
pub(super) const LINE: f32 = 33.0;
/// The line of a standalone document on paper, less the indent of a part.
pub(super) const OWN_LINE: f32 = 40.0;
/// What is wider than this many lines is rearranged, since it would shrink too much to read.
pub(super) const MOST_SHRUNK: f32 = 1.6;

/// A formula no wider than this is never broken within a line of text.
pub(super) const SURELY_FITS: f32 = 14.0;

const WIDEST_LABEL: f32 = 10.0;
const WIDEST_LEFT: f32 = 10.0;
/// The most rows under one label that a page never parts.
const KEPT_TOGETHER: usize = 4;
const INDENT: Math = Math::Space(1.0);

/// Labels line up on the left, and the `left` cells end where the `right` cells begin.
pub(in crate::render) struct Row {
    pub label: Math,
    pub left: Math,
    /// Pieces, between which a narrower page may break again.
    pub right: Vec<Math>,
    /// Whether it stays on the page of the row above.
    pub continues: bool,
}

/// Whether rows hold nothing taller than a fraction of numerals, which a book sets small.
pub(super) fn are_low(rows: &[Row]) -> bool {
    let is_numeral =
        |math: &Math| !math.any(&|part| !matches!(part, Math::Figures(_) | Math::Row(_)));
    let is_tall = |math: &Math| match math {
        Math::Fraction(top, bottom) => !is_numeral(top) || !is_numeral(bottom),
        Math::Binomial(..) | Math::Sign(_, Class::Large) | Math::Scripts { limits: true, .. } => {
            true
        }
        _ => false,
    };
    !rows.iter().flat_map(|row| row.right.iter().chain([&row.left])).any(|cell| cell.any(&is_tall))
}

/// The room on a line, and for one unbroken piece of it.
#[derive(Clone, Copy)]
pub(super) struct Room {
    pub line: f32,
    pub piece: f32,
}

impl Room {
    pub fn less(self, ems: f32) -> Self {
        Self { line: (self.line - ems).max(LINE / 3.0), ..self }
    }

    pub fn pieces(self, math: Math) -> Vec<Math> {
        pieces(math, self.piece.min(self.line))
    }

    /// Fills lines with pieces. Lines after the first are indented.
    pub fn lines(self, math: Math) -> Vec<Vec<Math>> {
        let (mut lines, mut used) = (Vec::<Vec<Math>>::new(), 0.0);
        for piece in self.pieces(math) {
            let width = piece.width();
            match lines.last_mut() {
                Some(line) if used + width <= self.line => line.push(piece),
                Some(_) => {
                    lines.push(vec![Math::row([INDENT, piece])]);
                    used = INDENT.width();
                }
                None => lines.push(vec![piece]),
            }
            used += width;
        }
        lines
    }
}

pub(super) fn width(line: &[Math]) -> f32 {
    line.iter().map(Math::width).sum()
}

/// A label and its colon, unless it is empty.
pub(super) fn label(sentence: &Sentence) -> Math {
    let phrase = |phrase: &Phrase| match phrase {
        Phrase::Words(words) => Math::Text(visible(words).into()),
        Phrase::Math(term) => Math::from(term).slashed(),
    };
    let colon = (!sentence.is_empty()).then(|| Math::Text(":".into()));
    Math::row(sentence.0.iter().map(phrase).chain(colon))
}

/// Lines under one label.
pub(super) fn labelled(label: Math, left: Math, lines: Vec<Vec<Math>>) -> Vec<Row> {
    let mut head = Some((label, left));
    let row = |right| {
        let (label, left) = head.take().unwrap_or((Math::EMPTY, Math::EMPTY));
        Row { label, left, right, continues: false }
    };
    lines.into_iter().map(row).collect()
}

struct Chain {
    first: Math,
    /// Each begins with its relation.
    sides: Vec<Math>,
}

impl From<&Equation> for Chain {
    fn from(equation: &Equation) -> Self {
        let sides = equation
            .rest()
            .iter()
            .map(|(relation, side)| Math::row([(*relation).into(), side.into()]));
        Self { first: equation.first().into(), sides: sides.collect() }
    }
}

/// A run of labelled equations. They line up at their first relations, unless the first sides
/// would then leave too little room.
pub(super) fn equations(groups: &[(&Sentence, &[Equation])], room: Room) -> Vec<Row> {
    let chains = |equations: &[Equation]| equations.iter().map(Chain::from).collect::<Vec<_>>();
    let groups: Vec<_> =
        groups.iter().map(|(words, equations)| (label(words), chains(equations))).collect();
    let labels = groups.iter().map(|group| group.0.width()).fold(0.0, f32::max);
    let widest = |width: fn(&Chain) -> f32| {
        groups.iter().flat_map(|group| &group.1).map(width).fold(0.0, f32::max)
    };
    let (left, right) = (widest(|chain| chain.first.width()), widest(|chain| width(&chain.sides)));
    let labels_beside = labels <= WIDEST_LABEL || labels + 1.0 + left + right <= room.line;
    let inner = room.less(if labels_beside { labels + 1.0 } else { 1.0 });
    let lined_up = left <= WIDEST_LEFT || left + right <= inner.line;

    let mut rows = Vec::new();
    for (mut label, chains) in groups {
        let start = rows.len();
        if !labels_beside && label != Math::EMPTY {
            let lines = room.lines(std::mem::replace(&mut label, Math::EMPTY));
            rows.extend(labelled(Math::EMPTY, Math::EMPTY, lines));
        }
        for Chain { first, sides } in chains {
            let (left, lines) = match (lined_up, labels_beside) {
                (true, true) => (first, packed(Vec::new(), sides, inner.less(left), Math::EMPTY)),
                (_, true) => (Math::EMPTY, packed(inner.lines(first), sides, inner, INDENT)),
                (_, false) => {
                    let first = inner.lines(Math::row([INDENT, first]));
                    (Math::EMPTY, packed(first, sides, inner, Math::Space(2.0)))
                }
            };
            rows.extend(labelled(std::mem::replace(&mut label, Math::EMPTY), left, lines));
        }
        let together = rows.len() - start <= KEPT_TOGETHER;
        rows.iter_mut().skip(start + 1).for_each(|row| row.continues = together);
    }
    rows
}

/// Adds sides to some lines. A side starts a line unless the chain can end on this one, or the
/// line is still short.
fn packed(mut lines: Vec<Vec<Math>>, sides: Vec<Math>, room: Room, indent: Math) -> Vec<Vec<Math>> {
    let (mut remaining, mut was_broken) = (width(&sides), lines.len() > 1);
    for side in sides {
        let used = lines.last().map_or(f32::INFINITY, |line| width(line));
        let is_short = used + side.width() <= room.line / 2.0;
        let joins = !was_broken && (used + remaining <= room.line || is_short);
        remaining -= side.width();
        match lines.last_mut() {
            Some(line) if joins => line.extend(room.pieces(side)),
            _ => {
                let mut more = room.less(indent.width()).lines(side);
                more.iter_mut()
                    .for_each(|line| line[0] = Math::row([indent.clone(), line[0].clone()]));
                was_broken = more.len() > 1;
                lines.extend(more);
            }
        }
    }
    if lines.is_empty() { vec![Vec::new()] } else { lines }
}

/// A matrix that is far too wide or tall for a page, as a list for each row. Anything else is
/// given back.
pub(super) fn matrix_rows(math: Math, room: Room) -> Result<Vec<Row>, Math> {
    if math.width() <= MOST_SHRUNK * room.line {
        return Err(math);
    }
    let (labels, rows) = match math {
        Math::Labelled { labels, rows } => (labels, rows),
        Math::Fenced(open, body, close) => match *body {
            Math::Grid(_, rows) => (Vec::new(), rows),
            body => return Err(Math::Fenced(open, Box::new(body), close)),
        },
        other => return Err(other),
    };
    let room = room.less(labels.iter().map(Math::width).fold(0.0, f32::max) + 1.5);
    let mut labels = labels.into_iter().map(|label| Math::row([label, Math::Text(":".into())]));
    let listed = |row: Vec<Math>| {
        let entries = itertools::intersperse(row, Math::Sign(',', Class::Comma));
        labelled(
            labels.next().unwrap_or(Math::EMPTY),
            Math::EMPTY,
            room.lines(Math::row(entries).bracketed()),
        )
    };
    Ok(rows.into_iter().flat_map(listed).collect())
}
