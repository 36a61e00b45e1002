//! Reads the LaTeX between a user's `$` signs, through pulldown-latex.

use super::{Accent, Align, Class, Face, Math};
use crate::derivation::{Phrase, Sentence, visible};
use pulldown_latex::event::{
    Content, DimensionUnit, EnvironmentFlow, Event, Font, Grouping, ScriptPosition, ScriptType,
    StateChange, Visual,
};
use pulldown_latex::{Parser, Storage};
use std::iter::Peekable;

const LONGEST: usize = 4000;
const DEEPEST: usize = 24;
/// The private-use character that stands for the first value; later ones count up from it.
const FIRST_VALUE: u32 = 0xf_0000;
/// The parser knows these, but they program TeX or paint the page.
const NOT_MATHEMATICS: &str = "def edef gdef xdef global let futurelet newcommand renewcommand \
    providecommand char color textcolor colorbox fcolorbox";

/// Why a formula is not set.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(in crate::render) enum Refusal {
    #[error("`\\{0}` is not a command of mathematics")]
    Command(String),
    #[error("`\\text` holds plain words, but this has `\\{0}` in it")]
    CommandInText(String),
    #[error("this formula cannot be read: {0}")]
    Malformed(String),
    #[error("this formula is beyond the limit of {LONGEST} bytes or {DEEPEST} levels")]
    TooLarge,
}

/// The words of `parts` are LaTeX, and its terms are values that stand among them.
pub(in crate::render) fn parse(parts: &Sentence) -> Result<Math, Refusal> {
    let (mut source, mut values) = (String::new(), Vec::new());
    for part in &parts.0 {
        match part {
            Phrase::Words(words) => words.chars().for_each(|c| push_typed(&mut source, c)),
            Phrase::Math(term) => {
                source.extend(char::from_u32(FIRST_VALUE + values.len() as u32));
                values.push(Math::from(term));
            }
        }
    }
    if source.len() > LONGEST {
        return Err(Refusal::TooLarge);
    }
    if visible(&source) != source {
        return Err(Refusal::Malformed("it holds a control character".into()));
    }
    if let Some(name) =
        commands(&source).find(|name| NOT_MATHEMATICS.split(' ').any(|known| known == *name))
    {
        return Err(Refusal::Command(name.into()));
    }
    if !columns_are_counted(&source) {
        return Err(Refusal::Malformed("`alignat` needs a count of columns, as in `{2}`".into()));
    }
    let storage = Storage::new();
    let events = Parser::new(&source, &storage).collect::<Result<Vec<_>, _>>();
    let events = events.map_err(|error| refusal(&source, &error.to_string()))?;
    Reader { events: events.into_iter().peekable(), values, depth: 0 }.row(Face::Italic)
}

/// The parser panics on a wide space after a length, and to TeX a bare % would hide the rest.
fn push_typed(source: &mut String, c: char) {
    let backslashes = || source.len() - source.trim_end_matches('\\').len();
    match c {
        '%' if backslashes().is_multiple_of(2) => source.push_str("\\%"),
        _ if c.is_whitespace() => source.push(' '),
        _ => source.push(c),
    }
}

/// Whether each `alignat` has a short number as its argument. The parser panics on some others.
fn columns_are_counted(source: &str) -> bool {
    let is_count = |after: &str| {
        let argument = after.trim_start().strip_prefix('{').and_then(|rest| rest.split_once('}'));
        argument.is_some_and(|(count, _)| count.trim().parse::<u8>().is_ok())
    };
    source.split("\\begin").skip(1).filter_map(|rest| rest.split_once('}')).all(|(name, after)| {
        !(name.contains("alignat") || name.contains("alignedat")) || is_count(after)
    })
}

fn commands(source: &str) -> impl Iterator<Item = &str> {
    let mut rest = source;
    std::iter::from_fn(move || {
        let after = rest.split_once('\\')?.1;
        let letters =
            after.len() - after.trim_start_matches(|c: char| c.is_ascii_alphabetic()).len();
        let name;
        (name, rest) = after.split_at(letters.max(after.chars().next()?.len_utf8()));
        Some(name)
    })
}

/// The parser's error does not name an unknown command, so each is tried by itself.
fn refusal(source: &str, error: &str) -> Refusal {
    let is_unknown = |name: &&str| {
        let (alone, storage) = (format!("\\{name}"), Storage::new());
        let error = Parser::new(&alone, &storage).find_map(Result::err);
        error.is_some_and(|error| error.to_string().contains("unknown primitive"))
    };
    let reason = error.lines().next().unwrap_or_default().trim_start_matches("parsing error: ");
    match commands(source).find(is_unknown).filter(|_| reason.contains("unknown primitive")) {
        Some(name) => Refusal::Command(name.into()),
        None => Refusal::Malformed(reason.into()),
    }
}

struct Reader<'a> {
    events: Peekable<std::vec::IntoIter<Event<'a>>>,
    values: Vec<Math>,
    depth: usize,
}

impl Reader<'_> {
    /// Reads up to the end of the group or cell.
    fn row(&mut self, mut face: Face) -> Result<Math, Refusal> {
        let mut parts: Vec<Math> = Vec::new();
        while let Some(event) =
            self.events.next_if(|e| !matches!(e, Event::End | Event::EnvironmentFlow(_)))
        {
            match event {
                Event::StateChange(StateChange::Font(font)) => face = face_of(font),
                Event::StateChange(_) => {}
                _ => parts.push(self.element(event, face)?),
            }
        }
        // A sign with no operand on its left is a prefix.
        for place in 0..parts.len() {
            let opens = |before: &Math| {
                matches!(
                    before,
                    Math::Sign('(' | '[' | '{', _)
                        | Math::Sign(_, Class::Binary | Class::Relation | Class::Comma)
                )
            };
            let is_prefix = parts[..place].last().is_none_or(opens);
            if let (Math::Sign(_, class @ Class::Binary), true) = (&mut parts[place], is_prefix) {
                *class = Class::Tight;
            }
        }
        Ok(Math::row(parts))
    }

    fn operand(&mut self, face: Face) -> Result<Box<Math>, Refusal> {
        let event = self.events.next().ok_or(Refusal::Malformed("it ends too soon".into()))?;
        Ok(Box::new(match self.element(event, face)? {
            Math::Sign(sign, Class::Binary) => Math::Sign(sign, Class::Tight),
            other => other,
        }))
    }

    fn element(&mut self, event: Event, face: Face) -> Result<Math, Refusal> {
        self.depth += 1;
        if self.depth > DEEPEST {
            return Err(Refusal::TooLarge);
        }
        let math = match event {
            Event::Content(content) => self.content(content, face)?,
            Event::Begin(grouping) => self.group(grouping, face)?,
            Event::Visual(visual) => self.visual(visual, face)?,
            Event::Script { ty, position } => self.scripts(ty, position, face)?,
            Event::Space { width: Some(width), .. } => Math::Space(match width.unit {
                DimensionUnit::Em => width.value.clamp(-0.2, 2.0),
                _ => 0.3,
            }),
            _ => Math::EMPTY,
        };
        self.depth -= 1;
        Ok(math)
    }

    fn content(&self, content: Content, face: Face) -> Result<Math, Refusal> {
        Ok(match content {
            Content::Text("&nbsp;") => Math::Space(0.3),
            Content::Text(text) => self.words(text, Math::Text)?,
            Content::Function(name) => self.words(name, Math::Function)?,
            Content::Number(digits) if face == Face::Italic => Math::Figures(digits.into()),
            Content::Number(digits) => Math::row(digits.chars().map(|c| Math::Letter(c, face))),
            Content::Ordinary { content, .. } => match self.value(content) {
                Some(value) => value.clone(),
                None if content.is_alphabetic() => Math::Letter(content, face),
                None if matches!(content, '|' | '/' | '‖') => Math::Sign(content, Class::Tight),
                None => Math::Sign(content, Class::Ordinary),
            },
            Content::LargeOp { content, .. } => Math::Sign(content, Class::Large),
            Content::BinaryOp { content: '/', .. } => Math::Sign('/', Class::Tight),
            Content::BinaryOp { content, .. } => Math::Sign(content, Class::Binary),
            Content::Relation { content, .. } => {
                let signs =
                    String::from_utf8_lossy(content.encode_utf8_to_buf(&mut [0; 8])).into_owned();
                Math::row(signs.chars().map(|sign| Math::Sign(sign, Class::Relation)))
            }
            Content::Delimiter { content, .. } | Content::Punctuation(content @ '.') => {
                Math::Sign(content, Class::Tight)
            }
            Content::Punctuation(sign) => Math::Sign(sign, Class::Comma),
        })
    }

    fn value(&self, stand_in: char) -> Option<&Math> {
        self.values.get(u32::from(stand_in).checked_sub(FIRST_VALUE)? as usize)
    }

    /// The parser passes the argument of `\text` on unread.
    fn words(&self, text: &str, kind: fn(String) -> Math) -> Result<Math, Refusal> {
        if let Some(name) = commands(text).find(|name| !"%&#_$ {}".contains(name)) {
            return Err(Refusal::CommandInText(name.into()));
        }
        let letter = |c: char| self.value(c).map_or(c.to_string(), Math::to_string);
        Ok(kind(text.chars().filter(|&c| c != '\\').map(letter).collect()))
    }

    fn group(&mut self, grouping: Grouping, face: Face) -> Result<Math, Refusal> {
        let mut rows = vec![vec![self.row(face)?]];
        while let Some(Event::EnvironmentFlow(flow)) = self.events.next() {
            match flow {
                EnvironmentFlow::Alignment => {}
                EnvironmentFlow::NewLine { .. } => rows.push(Vec::new()),
                EnvironmentFlow::StartLines { .. } => rows = vec![Vec::new()],
            }
            let cell = self.row(face)?;
            rows.last_mut().expect("there is always a row").push(cell);
        }
        rows.pop_if(|row| *row == [Math::EMPTY]);
        let whole = |rows: Vec<Vec<Math>>| Math::row(rows.concat());
        Ok(match grouping {
            Grouping::Normal | Grouping::Equation { .. } => whole(rows),
            Grouping::LeftRight(open, close) => match whole(rows) {
                binomial @ Math::Binomial(..) if open == Some('(') => binomial,
                body => Math::Fenced(open, Box::new(body), close),
            },
            Grouping::Cases { left } => {
                let body = Box::new(Math::grid(Align::Left, rows));
                Math::Fenced(left.then_some('{'), body, (!left).then_some('}'))
            }
            Grouping::Align { .. }
            | Grouping::Aligned
            | Grouping::Alignat { .. }
            | Grouping::Alignedat { .. }
            | Grouping::Split => Math::grid(Align::Pairs, rows),
            _ => Math::grid(Align::Centre, rows),
        })
    }

    fn visual(&mut self, visual: Visual, face: Face) -> Result<Math, Refusal> {
        let first = self.operand(face)?;
        Ok(match visual {
            Visual::SquareRoot => Math::Root { index: None, body: first },
            Visual::Root => Math::Root { index: Some(self.operand(face)?), body: first },
            Visual::Fraction(Some(rule)) if rule.value == 0.0 => {
                Math::Binomial(first, self.operand(face)?)
            }
            Visual::Fraction(_) => Math::Fraction(first, self.operand(face)?),
            Visual::Negation => {
                let negated = match *first {
                    Math::Sign(sign, _) => unicode_normalization::char::compose(sign, '\u{338}'),
                    _ => None,
                };
                let unknown = Refusal::Malformed("only a relation can be struck through".into());
                Math::Sign(negated.ok_or(unknown)?, Class::Relation)
            }
        })
    }

    fn scripts(
        &mut self,
        ty: ScriptType,
        position: ScriptPosition,
        face: Face,
    ) -> Result<Math, Refusal> {
        let base = self.operand(face)?;
        let below = (ty != ScriptType::Superscript).then(|| self.operand(face)).transpose()?;
        let above = (ty != ScriptType::Subscript).then(|| self.operand(face)).transpose()?;
        let accent = match (below.as_deref(), above.as_deref()) {
            (None, Some(Math::Sign(mark, Class::Ordinary))) => accent_of(*mark),
            (Some(Math::Sign('_', _)), None) => Some(Accent::Underline),
            (Some(Math::Sign('⏟', _)), None) => Some(Accent::Underbrace),
            _ => None,
        };
        Ok(match accent.filter(|_| position == ScriptPosition::AboveBelow) {
            Some(accent) => Math::Accent(accent, base),
            None => Math::Scripts { base, below, above, limits: position != ScriptPosition::Right },
        })
    }
}

fn accent_of(mark: char) -> Option<Accent> {
    Some(match mark {
        '^' => Accent::Hat,
        '~' => Accent::Tilde,
        '‾' => Accent::Bar,
        '˙' => Accent::Dot,
        '¨' => Accent::DoubleDot,
        '→' => Accent::Arrow,
        '⏞' => Accent::Overbrace,
        _ => return None,
    })
}

fn face_of(font: Option<Font>) -> Face {
    match font {
        None | Some(Font::Italic | Font::SansSerifItalic) => Face::Italic,
        Some(Font::UpRight | Font::Monospace | Font::SansSerif) => Face::Upright,
        Some(Font::DoubleStruck | Font::DoubleStruckItalic) => Face::Blackboard,
        Some(Font::Script | Font::BoldScript) => Face::Script,
        Some(Font::Fraktur | Font::BoldFraktur) => Face::Fraktur,
        Some(_) => Face::Bold,
    }
}
