//! Walks a document, and has a markup spell each part.

mod text;

use super::layout::{self, LINE, MOST_SHRUNK, Room};
use super::{Entry, Figure, Label, Level, Markup, PICTURE_TEXT, Question, Role};
use crate::derivation::{Derivation, Instruction, Phrase, Sentence, Step};
use crate::diagram::{Diagram, FONT_SIZE, Picture};
use crate::render::document::{self, Block, Document, Kind, has_grid};
use crate::render::math::{Math, column_widths, text_width};
use itertools::Itertools;

/// Rows of a table that stay on one page.
const TABLE_ROWS: usize = 24;
/// In ems: a figure with its caption, and a matrix beside it.
const NARROWEST_FIGURE: f32 = 14.0;
const WIDEST_PAIR: f32 = 1.5 * LINE;
/// Ems between two formulas on one line.
const GAP: f32 = 2.0;
/// Levels of parts that are indented further.
const DEEPEST: usize = 4;

pub(in crate::render) struct Setter {
    markup: &'static dyn Markup,
    /// The file's place in a run of several.
    number: Option<usize>,
    standalone: bool,
}

impl Setter {
    pub fn new(markup: &'static dyn Markup, number: Option<usize>, standalone: bool) -> Self {
        Self { markup, number, standalone }
    }

    pub fn title(&self, document: &Document) -> String {
        match &document.title {
            Some(title) => self.inlines(title),
            None => self.markup.text(&document.name()),
        }
    }

    /// A file under a heading of its own, and its lines of the contents.
    pub fn section(&self, document: &Document) -> (String, Vec<Entry>) {
        let (body, children) = self.untitled(document);
        if document.title.is_none() && self.number.is_none() {
            return (body, children);
        }
        let number = self.printed_number().map(|number| self.markup.text(&format!("{number}. ")));
        let label = number.unwrap_or_default() + &self.title(document);
        let anchor = format!("topic-{}", self.number.unwrap_or(1));
        let heading = self.markup.heading(Level::Section, &anchor, &label);
        (heading + &body, vec![Entry { anchor, label, children }])
    }

    /// A file without its title, and its lines of the contents.
    pub fn untitled(&self, document: &Document) -> (String, Vec<Entry>) {
        let (mut body, mut contents, mut headings) = (String::new(), Vec::new(), 0);
        let mut list = |anchor, label| contents.push(Entry { anchor, label, children: Vec::new() });
        let goes_on = |one: &Block, next: &Block| match (one, next) {
            (Block::Question(_), Block::Question(next)) => next.part.is_some(),
            _ => is_illustrated(one, next),
        };
        let mut groups = document.blocks.chunk_by(goes_on).peekable();
        while let Some(group) = groups.next() {
            match &group[0] {
                Block::Prose(prose) if groups.peek().is_some_and(|next| is_matrix(&next[0])) => {
                    body += &self.markup.with_next(self.prose(None, prose));
                }
                Block::Heading(title) => {
                    headings += 1;
                    let anchor = format!("topic-{}.{headings}", self.number.unwrap_or(1));
                    body += &self.markup.heading(Level::Subsection, &anchor, &self.inlines(title));
                    list(anchor, self.inlines(title));
                }
                // A heading stands between these parts and their exercise.
                Block::Question(part) if part.part.is_some() => body += &self.blocks(None, group),
                Block::Question(exercise) => {
                    body += &self.question(exercise, self.blocks(None, &group[1..]));
                    let Label { anchor, text, .. } = self.label(exercise);
                    list(anchor, self.markup.text(text.trim_end_matches('.')));
                }
                _ => body += &self.illustrated(None, group, false),
            }
        }
        (body, contents)
    }

    fn printed_number(&self) -> Option<usize> {
        self.number.filter(|_| self.standalone)
    }

    fn label(&self, question: &document::Question) -> Label {
        let number = |file: Option<usize>| file.into_iter().chain([question.exercise]).join(".");
        let letter = question.part.as_deref();
        let text = match letter {
            Some(letter) => format!("({letter})"),
            None => format!("Exercise {}.", number(self.printed_number())),
        };
        let anchor = format!("exercise-{}{}", number(self.number), letter.unwrap_or_default());
        Label { anchor, text, is_part: letter.is_some(), marks: question.margin() }
    }

    fn question(&self, question: &document::Question, parts: String) -> String {
        let label = self.label(question);
        let text = self.blocks(self.markup.lead(&label), &question.text);
        let lead = (!question.solution.is_empty()).then(|| self.markup.emphasis("Solution."));
        let solution = self.blocks(lead, &question.solution);
        self.markup.question(Question { label, text, solution, parts })
    }

    /// Blocks within a question. `lead` runs into the first.
    fn blocks(&self, mut lead: Option<String>, blocks: &[Block]) -> String {
        let set: String = blocks
            .chunk_by(is_illustrated)
            .map(|group| self.illustrated(lead.take(), group, true))
            .collect();
        set + &self.paragraphs(lead, std::iter::empty(), 0)
    }

    /// One block; or a matrix and its figure, which stand side by side if they fit.
    fn illustrated(&self, mut lead: Option<String>, blocks: &[Block], in_question: bool) -> String {
        if let [left @ Block::Argument(_, matrix), right @ Block::Figure { diagram, .. }] = blocks {
            let picture = (Picture::of(diagram).size.x * PICTURE_TEXT / FONT_SIZE) as f32;
            let (matrix, picture) =
                (sentence_width(&matrix.headline), picture.max(NARROWEST_FIGURE));
            if matrix + picture <= WIDEST_PAIR {
                let [left, right] = [left, right].map(|block| self.block(None, block, in_question));
                return self.lead_line(lead)
                    + &self.markup.beside(matrix / (matrix + picture), left, right);
            }
        }
        blocks.iter().map(|block| self.block(lead.take(), block, in_question)).collect()
    }

    /// A lead on a line of its own, above what it cannot run into.
    fn lead_line(&self, lead: Option<String>) -> String {
        lead.map(|lead| self.markup.with_next(self.markup.paragraph(&lead))).unwrap_or_default()
    }

    fn block(&self, lead: Option<String>, block: &Block, in_question: bool) -> String {
        match block {
            Block::Heading(title) => {
                self.markup.paragraph(&self.markup.strong(&self.inlines(title)))
            }
            Block::Prose(prose) => self.prose(lead, prose),
            Block::Question(part) => self.question(part, String::new()),
            Block::Argument(kind, derivation) => {
                self.argument(lead, *kind, derivation, in_question)
            }
            Block::Figure { diagram, caption, is_asked } => {
                self.lead_line(lead) + &self.figure(diagram, caption, *is_asked)
            }
            Block::Failure(failure) => {
                let message = self.sentence(lead, &finished(&failure.message.as_str().into()), 0);
                let help = failure.help.iter().flat_map(|help| help.lines());
                let help = help.map(|line| self.sentence(None, &finished(&line.into()), 1));
                self.markup.unit(Role::Failure, message, help.collect())
            }
        }
    }

    /// Within a question a result needs no name, as it plainly is the answer.
    fn argument(
        &self,
        lead: Option<String>,
        kind: Kind,
        derivation: &Derivation,
        in_question: bool,
    ) -> String {
        let statement = Role::Statement { lines: length(&derivation.steps), in_question };
        let named = |name| (!in_question).then_some(name);
        let (role, name, method) = match kind {
            Kind::Declaration => (Role::Declaration, None, None),
            Kind::Value => (statement, named("Result."), None),
            Kind::Undecided => (Role::Failure, Some("Undecided."), None),
            Kind::Failed => (Role::Failure, Some("Not as claimed."), None),
            Kind::AsClaimed | Kind::Remark => (statement, named("Claim."), Some("Proof.")),
        };
        let name = name.map(|name| self.markup.strong(name));
        let lead = lead.into_iter().chain(name).reduce(|lead, name| format!("{lead} {name}"));
        let head = self.sentence(lead, &finished(&derivation.headline), 0);
        let method = method.map(|method| self.markup.emphasis(method));
        let body = match &derivation.steps[..] {
            [] => String::new(),
            steps if kind == Kind::Declaration => self.declared(steps),
            [Step::Say(first), rest @ ..] => self.sentence(method, first, 1) + &self.steps(rest, 1),
            steps => self.lead_line(method) + &self.steps(steps, 1),
        };
        self.markup.unit(role, head, body)
    }

    /// A declaration's first display defines it, and its last gives its value. What lies between
    /// and after them is working.
    fn declared(&self, steps: &[Step]) -> String {
        let shown =
            steps.iter().positions(|step| matches!(step, Step::Display(_) | Step::Table { .. }));
        let Some((first, last)) = shown.minmax().into_option() else { return self.steps(steps, 1) };
        let working = |steps: &[Step]| self.markup.working(self.steps(steps, 1), length(steps));
        let mut set = self.steps(&steps[..=first], 1);
        if first < last {
            set += &(working(&steps[first + 1..last]) + &self.steps(&steps[last..=last], 1));
        }
        set + &working(&steps[last + 1..])
    }

    fn part(&self, part: &Derivation, depth: usize) -> String {
        let head = self.sentence(None, &finished(&part.headline), depth);
        match depth < DEEPEST {
            true => self.markup.unit(Role::Part, head, self.steps(&part.steps, depth + 1)),
            false => head + &self.steps(&part.steps, depth),
        }
    }

    fn room(&self, depth: usize) -> Room {
        Room { line: self.markup.line(self.standalone), piece: self.markup.widest_piece() }
            .less(depth as f32)
    }

    fn steps(&self, steps: &[Step], depth: usize) -> String {
        let run = |run: &[Step]| match &run[0] {
            Step::Say(sentence) if leads_on(sentence) => {
                self.markup.with_next(self.sentence(None, sentence, depth))
            }
            Step::Say(sentence) => self.sentence(None, sentence, depth),
            Step::Equations { .. } => {
                let groups = run.iter().filter_map(Step::as_equations).collect_vec();
                self.rows(layout::equations(&groups, self.room(depth + 1)))
            }
            Step::Display(term) => self.display(term.into(), depth),
            Step::Table { header, rows } => self.table(header, rows, depth),
            Step::Part(part) => self.part(part, depth),
            Step::Algorithm(instructions) => self.algorithm(instructions, depth),
        };
        let stretch = |steps: &[Step]| match steps[0] {
            Step::Display(_) => self.displays(steps, depth),
            _ => Step::runs(steps).map(run).collect(),
        };
        let is_display = |step: &Step| matches!(step, Step::Display(_));
        steps.chunk_by(|one, next| is_display(one) == is_display(next)).map(stretch).collect()
    }

    /// Formulas one after another share a line while they fit on it.
    fn displays(&self, steps: &[Step], depth: usize) -> String {
        let Room { line, piece } = self.room(depth + 1);
        let formulas = steps.iter().filter_map(|step| match step {
            Step::Display(term) => Some(Math::from(term)),
            _ => None,
        });
        let lines = formulas.coalesce(|left, right| {
            match left.width() + GAP + right.width() <= line.min(piece) {
                true => Ok(Math::row([left, Math::Space(GAP), right])),
                false => Err((left, right)),
            }
        });
        lines.map(|line| self.display(line, depth)).collect()
    }

    fn rows(&self, rows: Vec<layout::Row>) -> String {
        if rows.is_empty() { String::new() } else { self.markup.rows(rows) }
    }

    fn display(&self, math: Math, depth: usize) -> String {
        let room = self.room(depth + 1);
        let parts = math.into_parts().into_iter().map(|part| layout::matrix_rows(part, room));
        let parts = parts.coalesce(|left, right| match (left, right) {
            (Err(left), Err(right)) => {
                Ok(Err(Math::Row(left.into_parts().into_iter().chain([right]).collect())))
            }
            apart => Err(apart),
        });
        let set = |part: Result<Vec<layout::Row>, Math>| match part {
            Ok(rows) => self.rows(rows),
            // A matrix stays beside its name, and they shrink together.
            Err(math) if math.has_grid() && math.width() <= MOST_SHRUNK * room.line => {
                self.markup.display(room.pieces(math))
            }
            Err(math) => match room.lines(math) {
                lines if lines.len() == 1 => self.markup.display(lines.concat()),
                lines => self.rows(layout::labelled(Math::EMPTY, Math::EMPTY, lines)),
            },
        };
        parts.map(set).collect()
    }

    fn table(&self, header: &[Sentence], rows: &[Vec<Sentence>], depth: usize) -> String {
        let widths = column_widths(rows.iter().map(Vec::as_slice).chain([header]), sentence_width);
        if widths.iter().map(|width| width + 1.2).sum::<f32>() > MOST_SHRUNK * self.room(depth).line
        {
            let listed = |row| Sentence::joined(Sentence::titled(header, row), "; ");
            return rows.iter().map(|row| self.sentence(None, &listed(row), depth)).collect();
        }
        let columns = widths.len();
        let cells = |row: &[Sentence]| {
            row.iter()
                .map(|cell| self.words(cell))
                .pad_using(columns, |_| String::new())
                .collect_vec()
        };
        let header = (!header.is_empty()).then(|| cells(header));
        let rows = rows.iter().filter(|_| columns > 0).map(|row| cells(row)).collect_vec();
        rows.chunks(TABLE_ROWS).map(|rows| self.markup.table(header.as_deref(), rows)).collect()
    }

    /// A table of numbered lines or, if one of them must be broken, a paragraph for each.
    fn algorithm(&self, instructions: &[Instruction], depth: usize) -> String {
        const INDENT: f32 = 2.0;
        let indent = |own: &Instruction| INDENT * own.depth as f32;
        let cells = |own: &Instruction| {
            let space = if own.depth > 0 { self.markup.space(indent(own)) } else { String::new() };
            vec![own.number(), self.markup.join(space, &self.words(&own.words))]
        };
        let fits = |own| indent(own) + sentence_width(&own.words) + 3.0 < self.room(depth).line;
        let rows = instructions.iter().map(cells).collect_vec();
        match instructions.iter().all(fits) {
            true => rows.chunks(TABLE_ROWS).map(|rows| self.markup.table(None, rows)).collect(),
            false => rows.iter().map(|row| self.markup.paragraph(&row.join(" "))).collect(),
        }
    }

    /// Unless it is asked for, a diagram that would shrink too far to read is left out, since its
    /// matrix says as much.
    fn figure(&self, diagram: &Diagram, caption: &Sentence, is_asked: bool) -> String {
        let picture = Picture::of(diagram);
        if !is_asked && picture.size.x.max(picture.size.y) / FONT_SIZE > 1.9 * f64::from(LINE) {
            return String::new();
        }
        let caption = Sentence::joined([caption].into_iter().chain(&picture.notes).cloned(), " ");
        let (caption, description) = (self.words(&caption), caption.to_string());
        self.markup.figure(&Figure { diagram, picture: &picture, caption, description })
    }
}

/// Whether its words run on into the formula below.
fn leads_on(sentence: &Sentence) -> bool {
    matches!(sentence.0.last(), Some(Phrase::Words(words)) if !words.ends_with('.'))
}

fn is_matrix(block: &Block) -> bool {
    matches!(block, Block::Argument(_, matrix) if matrix.steps.is_empty() && has_grid(&matrix.headline))
}

fn is_illustrated(block: &Block, next: &Block) -> bool {
    matches!(next, Block::Figure { is_asked: true, .. }) && is_matrix(block)
}

/// With a capital letter and a full stop.
fn finished(sentence: &Sentence) -> Sentence {
    let sentence = sentence.clone().capitalised();
    match sentence.0.last() {
        Some(Phrase::Words(words)) if words.ends_with(['.', ':', '?']) => sentence,
        Some(_) => sentence.and("."),
        None => sentence,
    }
}

fn sentence_width(sentence: &Sentence) -> f32 {
    let width = |phrase: &Phrase| match phrase {
        Phrase::Words(words) => text_width(words),
        Phrase::Math(term) => Math::from(term).width(),
    };
    sentence.0.iter().map(width).sum()
}

/// Roughly the number of lines.
fn length(steps: &[Step]) -> usize {
    let lines = |step: &Step| match step {
        Step::Say(_) | Step::Display(_) => 1,
        Step::Equations { equations, .. } => {
            equations.iter().map(|e| e.rest().len().div_ceil(2)).sum()
        }
        Step::Table { rows, .. } => rows.len(),
        Step::Algorithm(instructions) => instructions.len(),
        Step::Part(part) => 1 + length(&part.steps),
    };
    steps.iter().map(lines).sum()
}
