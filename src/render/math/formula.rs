//! Reads the LaTeX between a user's `$` signs, through pulldown-latex.

use super::source::{DEEPEST, Refusal, commands, push_typed, refusal, screened};
use super::{Accent, Align, Class, Face, Math};
use crate::derivation::{Phrase, Sentence};
use pulldown_latex::event::{
    Content, DimensionUnit, EnvironmentFlow, Event, Font, Grouping, ScriptPosition, ScriptType,
    StateChange, Visual,
};
use pulldown_latex::{Parser, Storage};
use std::iter::Peekable;

/// The mark of `\check`, which Unicode counts as a letter.
const CARON: char = 'ˇ';
const VARIATION_SELECTOR: char = '\u{fe00}';
/// The private-use character that stands for the first value; later ones count up from it.
const FIRST_VALUE: u32 = 0xf_0000;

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
    let source = screened(&source)?;
    let storage = Storage::new();
    let events = Parser::new(&source, &storage).collect::<Result<Vec<_>, _>>();
    let events = events.map_err(|error| refusal(&source, &error.to_string()))?;
    Reader { events: events.into_iter().peekable(), values, depth: 0 }.row(Face::Italic)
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
                _ => push(&mut parts, self.element(event, face)?),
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
                None if content.is_alphabetic() && content != CARON => Math::Letter(content, face),
                None if matches!(content, '|' | '/' | '‖') => Math::Sign(content, Class::Tight),
                None => Math::Sign(content, Class::Ordinary),
            },
            Content::LargeOp { content, .. } => Math::Sign(content, Class::Large),
            Content::BinaryOp { content: '/', .. } => Math::Sign('/', Class::Tight),
            Content::BinaryOp { content, .. } => Math::Sign(content, Class::Binary),
            Content::Relation { content, .. } => {
                let signs =
                    String::from_utf8_lossy(content.encode_utf8_to_buf(&mut [0; 8])).into_owned();
                let signs = signs.chars().filter(|&sign| sign != VARIATION_SELECTOR);
                Math::row(signs.map(|sign| Math::Sign(sign, Class::Relation)))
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
        if let Some(name) = commands(text).find(|name| !"%&#_$ {},;".contains(name)) {
            return Err(Refusal::CommandInText(name.into()));
        }
        let text = text.replace("\\,", " ").replace("\\;", " ").replace('~', " ");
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
            // The braces of `0{,}5` take away the space after the comma.
            Grouping::Normal | Grouping::Equation { .. } => match whole(rows) {
                Math::Sign(sign, Class::Comma) => Math::Sign(sign, Class::Tight),
                whole => whole,
            },
            Grouping::LeftRight(open, close) => match whole(rows) {
                binomial @ Math::Binomial(..) if open == Some('(') => binomial,
                body => body.fenced(open, close),
            },
            Grouping::Cases { left: true } => Math::grid(Align::Left, rows).fenced('{', None),
            Grouping::Cases { left: false } => Math::grid(Align::Left, rows).fenced(None, '}'),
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
            (None, Some(Math::Sign(mark, Class::Ordinary))) => Accent::of(*mark, false),
            (Some(Math::Sign(mark, Class::Ordinary)), None) => Accent::of(*mark, true),
            _ => None,
        };
        // The parser also calls the script of `t_\max` movable, because of the `\max` in it.
        let is_operator = matches!(*base, Math::Function(_) | Math::Sign(_, Class::Large));
        let is_stacked = position == ScriptPosition::AboveBelow;
        let limits = is_stacked || (position == ScriptPosition::Movable && is_operator);
        Ok(match accent.filter(|_| is_stacked) {
            Some(accent) => Math::Accent(accent, base),
            None => Math::Scripts { base, below, above, limits },
        })
    }
}

/// Adds a part to a row. The parser gives a prime, and a second script after a space, as parts of
/// their own; in TeX they are scripts of what stands before them.
fn push(row: &mut Vec<Math>, part: Math) {
    let before = row.last().filter(|before| !before.is_primes());
    let (low, high) = match (&part, before) {
        (Math::Sign('′', _), Some(_)) => (None, part.clone()),
        (Math::Scripts { base, below, above, .. }, Some(before))
            if base.is_primes()
                || (**base == Math::EMPTY && matches!(before, Math::Scripts { .. })) =>
        {
            let high = std::iter::once(base).chain(above).map(|script| (**script).clone());
            (below.clone(), Math::row(high))
        }
        _ => return row.push(part),
    };
    let has_room = |below: &Option<_>, above: &Option<Box<Math>>| {
        (below.is_none() || low.is_none())
            && (high == Math::EMPTY || above.as_deref().is_none_or(Math::is_primes))
    };
    let (base, below, above, limits) = match row.pop().unwrap_or(Math::EMPTY) {
        Math::Scripts { base, below, above, limits } if has_room(&below, &above) => {
            (base, below, above, limits)
        }
        other => (Box::new(other), None, None, false),
    };
    let above = Math::row(above.map(|above| *above).into_iter().chain([high]));
    let above = (above != Math::EMPTY).then(|| Box::new(above));
    row.push(Math::Scripts { base, below: below.or(low), above, limits });
}

fn face_of(font: Option<Font>) -> Face {
    match font {
        None | Some(Font::Italic | Font::SansSerifItalic) => Face::Italic,
        Some(Font::UpRight | Font::Monospace | Font::SansSerif) => Face::Upright,
        Some(Font::DoubleStruck | Font::DoubleStruckItalic) => Face::Blackboard,
        Some(Font::Script | Font::BoldScript) => Face::Script,
        Some(Font::Fraktur | Font::BoldFraktur) => Face::Fraktur,
        Some(Font::Bold | Font::BoldSansSerif) => Face::Bold,
        Some(Font::BoldSymbol | Font::BoldItalic | Font::SansSerifBoldItalic) => Face::BoldItalic,
    }
}
