//! The steps of an argument as aligned lines of text.

use super::panel::{arranged, is_tall, panels};
use super::wrap::{WIDTH, broken, padded, wrapped};
use crate::derivation::{Derivation, Equation, Instruction, Phrase, Sentence, Step, Term};
use crate::render::math::column_widths;
use itertools::Itertools;
use std::mem::take;
use unicode_width::UnicodeWidthStr;

/// A wider label gets a line of its own.
const WIDEST_LABEL: usize = 28;
/// After a wider first side, the relations start new lines.
const WIDEST_LEFT: usize = 32;

/// A headline with its steps below it.
pub fn derivation_text(derivation: &Derivation) -> String {
    sentence(&derivation.headline, "", 0) + &indented_steps(&derivation.steps, 4)
}

/// Steps as lines of text, each of which ends in a newline.
pub fn steps_text(steps: &[Step]) -> String {
    indented_steps(steps, 0)
}

pub(in crate::render) fn indented_steps(steps: &[Step], indent: usize) -> String {
    let (margin, room) = (" ".repeat(indent), WIDTH.saturating_sub(indent));
    let lines = |lines: Vec<String>| lines.iter().map(|line| format!("{margin}{line}\n")).join("");
    let run = |run: &[Step]| match &run[0] {
        Step::Say(words) => sentence(words, &margin, indent),
        Step::Equations { .. } => lines(aligned(run, room)),
        Step::Display(term) => lines(displayed(term, room)),
        Step::Table { header, rows } => lines(table(header, rows, room)),
        Step::Algorithm(instructions) => algorithm(instructions, indent),
        Step::Part(part) => {
            sentence(&part.headline, &margin, indent) + &indented_steps(&part.steps, indent + 2)
        }
    };
    Step::runs(steps).map(run).collect()
}

fn algorithm(instructions: &[Instruction], indent: usize) -> String {
    let width = indent + instructions.iter().map(|own| own.number().len()).max().unwrap_or(0);
    let line = |own: &Instruction| {
        let lead = format!("{:>width$}  {}", own.number(), "  ".repeat(own.depth));
        sentence(&own.words, &lead, lead.len())
    };
    instructions.iter().map(line).collect()
}

/// `lead` begins the first line and is `indent` columns wide.
pub(super) fn sentence(sentence: &Sentence, lead: &str, indent: usize) -> String {
    let tall = |phrase: &Phrase| matches!(phrase, Phrase::Math(term) if is_tall(term));
    if sentence.is_empty() {
        return String::new();
    }
    if !sentence.0.iter().any(tall) {
        return wrapped(&sentence.to_string(), lead, indent);
    }
    let room = WIDTH.saturating_sub(indent);
    let parts = sentence.0.chunk_by(|a, b| !tall(a) && !tall(b)).flat_map(|run| match run {
        [Phrase::Math(term)] => panels(term, room),
        _ => vec![Sentence(run.to_vec()).to_string().into()],
    });
    let lines = arranged(parts.collect(), room);
    // The lead goes before the first words, which may stand half way down a matrix.
    let (first, margin) =
        (lines.iter().position(|line| !line.starts_with(' ')), " ".repeat(indent));
    let line = |(place, line)| {
        format!("{}{line}\n", if place == first.unwrap_or(0) { lead } else { &margin })
    };
    lines.iter().enumerate().map(line).collect()
}

fn displayed(term: &Term, room: usize) -> Vec<String> {
    let room = room.saturating_sub(2);
    arranged(panels(term, room), room).into_iter().map(|line| format!("  {line}")).collect()
}

/// A run of labelled equations, with the labels in one column.
fn aligned(run: &[Step], room: usize) -> Vec<String> {
    let colon =
        |label: &Sentence| if label.is_empty() { String::new() } else { format!("{label}:") };
    let groups = run.iter().filter_map(Step::as_equations);
    let groups = groups.map(|(label, equations)| (colon(label), equations)).collect_vec();
    let labels = groups.iter().map(|group| group.0.width()).filter(|&width| width <= WIDEST_LABEL);
    let margin = labels.max().unwrap_or(0) + 2;
    let mut out = Vec::new();
    for (mut label, equations) in groups {
        if label.width() > WIDEST_LABEL {
            out.extend(broken(&take(&mut label), room, false).into_iter().map(String::from));
        }
        let firsts: Vec<_> =
            equations.iter().map(|equation| equation.first().to_string()).collect();
        let left = firsts.iter().map(|first| first.width()).filter(|&w| w <= WIDEST_LEFT).max();
        for (equation, first) in equations.iter().zip(&firsts) {
            let room = room.saturating_sub(margin);
            for line in chain(equation, first, left.unwrap_or(0), room) {
                // A relation that starts a line hangs in the margin, so that the sides line up.
                let hang = if line.hangs { 2 } else { 0 };
                out.push(padded(&take(&mut label), margin - hang) + &line.text);
            }
        }
    }
    out
}

struct EquationRow {
    text: String,
    hangs: bool,
}

/// One equation: on one line if it fits, else a line for each long side.
fn chain(equation: &Equation, first: &str, left: usize, room: usize) -> Vec<EquationRow> {
    let flush = |text: String| EquationRow { text, hangs: false };
    if is_tall(equation.first()) || equation.rest().iter().any(|(_, side)| is_tall(side)) {
        return arranged(panels(&equation.clone().into(), room), room)
            .into_iter()
            .map(flush)
            .collect();
    }
    let sides = equation.rest().iter().map(|(relation, side)| format!("{relation} {side}"));
    let sides: Vec<_> = sides.collect();
    let whole = format!("{} {}", padded(first, left), sides.join(" "));
    if whole.width() <= room {
        return vec![flush(whole.trim_end().to_owned())];
    }
    let hangs = first.width() > WIDEST_LEFT;
    let (mut lines, mut lead) = match hangs {
        true => (
            broken(first, room, true).into_iter().map(|l| flush(l.into())).collect(),
            String::new(),
        ),
        false => (Vec::new(), padded(first, left + 1)),
    };
    let indent = lead.width();
    let room = (room + if hangs { 2 } else { 0 }).saturating_sub(indent);
    let short = |a: &String, b: &String| b.width() <= 16 && a.width() + b.width() < room;
    let sides = sides
        .into_iter()
        .coalesce(|a, b| if short(&a, &b) { Ok(a + " " + &b) } else { Err((a, b)) });
    for side in sides {
        for (place, part) in broken(&side, room.saturating_sub(2), true).into_iter().enumerate() {
            let lead = padded(&take(&mut lead), indent + if place > 0 { 2 } else { 0 });
            lines.push(EquationRow { text: lead + part, hangs });
        }
    }
    lines
}

fn table(header: &[Sentence], rows: &[Vec<Sentence>], room: usize) -> Vec<String> {
    let texts = |cells: &[Sentence]| cells.iter().map(Sentence::to_string).collect::<Vec<_>>();
    let listed = rows.iter().flat_map(|row| listed(header, row, room));
    let (header, rows) = (texts(header), rows.iter().map(|row| texts(row)).collect::<Vec<_>>());
    let widths =
        column_widths(rows.iter().chain([&header]).map(Vec::as_slice), |cell| cell.width());
    if widths.iter().map(|width| width + 2).sum::<usize>() > room {
        return listed.collect();
    }
    let line = |row: &Vec<String>| {
        let cells = row.iter().zip(&widths).map(|(cell, &width)| padded(cell, width)).join("  ");
        format!("  {}", cells.trim_end())
    };
    let rule = widths.iter().map(|&width| "─".repeat(width)).collect();
    let head = [&header, &rule].into_iter().filter(|_| !header.is_empty());
    head.chain(&rows).map(line).collect()
}

/// A row of a table that is too wide, with a line for each cell.
fn listed(header: &[Sentence], row: &[Sentence], room: usize) -> Vec<String> {
    let cell = |(place, cell): (usize, Sentence)| {
        let (indent, text) = (if place == 0 { "  " } else { "    " }, cell.to_string());
        let lines = broken(&text, room.saturating_sub(4), true);
        lines.into_iter().map(|line| format!("{indent}{line}")).collect_vec()
    };
    Sentence::titled(header, row).enumerate().flat_map(cell).collect()
}
