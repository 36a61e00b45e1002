//! Terms and sentences as plain text on one line.

use super::{Joint, Phrase, Relation, Sentence, Term};
use itertools::Itertools;
use std::borrow::Cow;
use std::fmt::{self, Display, Formatter};

const SUPERSCRIPTS: (&str, &str) = ("0123456789−+nmktdT", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺ⁿᵐᵏᵗᵈᵀ");
const SUBSCRIPTS: (&str, &str) = ("0123456789−+ijkmnstx", "₀₁₂₃₄₅₆₇₈₉₋₊ᵢⱼₖₘₙₛₜₓ");

/// A user's text with the characters that steer a terminal or reorder a line spelt out as `\u{1b}`.
pub fn visible(text: &str) -> Cow<'_, str> {
    let steers = |c: char| {
        c.is_control()
            || matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}')
            || matches!(c, '\u{2066}'..='\u{2069}')
    };
    if !text.contains(steers) {
        return text.into();
    }
    let spell = |c: char| if steers(c) { c.escape_unicode().to_string() } else { c.to_string() };
    text.chars().map(spell).collect::<String>().into()
}

/// At most `most` characters, and then an ellipsis if there are more.
pub fn shortened(text: &str, most: usize) -> Cow<'_, str> {
    text.char_indices()
        .nth(most)
        .map_or(text.into(), |(end, _)| format!("{}…", &text[..end]).into())
}

/// Text in runs of `length` characters.
pub fn chopped(text: &str, length: usize) -> Vec<String> {
    text.chars().collect_vec().chunks(length).map(String::from_iter).collect()
}

impl Display for Relation {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Equal => "=",
            Self::NotEqual => "≠",
            Self::Less => "<",
            Self::LessOrEqual => "≤",
            Self::Greater => ">",
            Self::GreaterOrEqual => "≥",
            Self::Approximately => "≈",
            Self::Proportional => "∝",
            Self::In => "∈",
            Self::NotIn => "∉",
            Self::SuchThat => ":",
            Self::Given => "∣",
            Self::To => "→",
            Self::Between => "⇄",
        })
    }
}

impl Display for Joint {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Start | Self::Beside => "",
            Self::Negate => "−",
            Self::Plus => " + ",
            Self::Minus => " − ",
            Self::Dot => " · ",
            Self::Space => " ",
            Self::Relation(relation) => return write!(f, " {relation} "),
        })
    }
}

impl Display for Sentence {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|phrase| match phrase {
            Phrase::Words(words) => f.write_str(&visible(words)),
            Phrase::Math(term) => term.fmt(f),
        })
    }
}

impl Display for Term {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => f.write_str(&number.to_string().replace('-', "−")),
            Self::Decimal(figures) => match figures.strip_prefix('-') {
                Some(size) => write!(f, "−{size}"),
                None => f.write_str(figures),
            },
            Self::Infinity => f.write_str("∞"),
            Self::Ellipsis => f.write_str("…"),
            Self::Symbol(text) | Self::Bound(text) | Self::Label(text) | Self::Word(text) => {
                f.write_str(&visible(text))
            }
            Self::Known(term, _) => term.fmt(f),
            Self::Call(function, arguments) => write!(f, "{function}({})", commas(arguments)),
            Self::Fraction(top, bottom) => {
                let summed = matches!(top.shown(), Self::BigOperator { .. });
                let roomy = is_roomy(top.shown());
                let top = Bracketed(top, top.is_loose() || is_quotient(top) || summed || roomy);
                write!(f, "{top}/{}", Bracketed(bottom, !bottom.is_tight()))
            }
            Self::Power(base, exponent) => {
                write!(f, "{}{}", atom(base), script(exponent, '^'))
            }
            Self::Subscript(base, index) => {
                write!(f, "{}{}", atom(base), script(index, '_'))
            }
            Self::Star(term) => write!(f, "{}*", atom(term)),
            Self::BigOperator { product, under, body } => {
                let (sign, body) =
                    (if *product { 'Π' } else { 'Σ' }, Bracketed(body, body.is_loose()));
                write!(f, "{sign}{} {body}", script(under, '_'))
            }
            Self::Group(term) => write!(f, "({term})"),
            Self::Square(term) => write!(f, "[{term}]"),
            Self::Fenced(open, term, close) => write!(f, "{open}{term}{close}"),
            Self::Commas(items) => commas(items).fmt(f),
            Self::Abs(term) => write!(f, "|{term}|"),
            Self::Tuple(items) => write!(f, "({})", commas(items)),
            Self::Set(items) => write!(f, "{{{}}}", commas(items)),
            Self::Interval { low, high, low_closed, high_closed } => {
                let open = if *low_closed { '[' } else { '(' };
                write!(f, "{open}{low}, {high}{}", if *high_closed { ']' } else { ')' })
            }
            Self::Matrix { rows, .. } => {
                write!(f, "[{}]", rows.iter().map(|row| format!("[{}]", commas(row))).format(", "))
            }
            Self::Cases(cases) => {
                let case = |(value, condition): &(Self, Self)| {
                    format!(
                        "{value} {}{condition}",
                        if condition.is_otherwise() { "" } else { "if " }
                    )
                };
                write!(f, "{{{}}}", cases.iter().map(case).format("; "))
            }
            Self::Sum(_) | Self::Negative(_) | Self::Related(..) | Self::Spaced(_) => run(f, self),
            Self::Product(_) | Self::Juxtaposed(_) => run(f, self),
        }
    }
}

fn run(f: &mut Formatter<'_>, whole: &Term) -> fmt::Result {
    let (roomy, is_juxtaposed) = (is_roomy(whole), matches!(whole, Term::Juxtaposed(_)));
    whole.operands().try_for_each(|(joint, term, bracketed)| {
        if joint == Joint::Dot && !roomy { f.write_str("·") } else { joint.fmt(f) }?;
        Bracketed(term, bracketed || (is_juxtaposed && is_quotient(term))).fmt(f)
    })
}

/// A term, in brackets if the flag is set.
struct Bracketed<'a>(&'a Term, bool);

impl Display for Bracketed<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if self.1 { write!(f, "({})", self.0) } else { self.0.fmt(f) }
    }
}

fn atom(term: &Term) -> Bracketed<'_> {
    Bracketed(term, !term.is_atom())
}

fn commas(terms: &[Term]) -> impl Display {
    terms.iter().format(", ")
}

fn is_quotient(term: &Term) -> bool {
    match term.shown() {
        Term::Number(number) => number.to_integer().is_none(),
        Term::Negative(inner) => is_quotient(inner),
        Term::Product(factors) => factors.iter().any(is_quotient),
        shown => matches!(shown, Term::Fraction(..)),
    }
}

/// Figures get room around the dot, so that `2/3 · 3/4` cannot be misread.
fn is_roomy(term: &Term) -> bool {
    let Term::Product(factors) = term else { return false };
    let is_figure = |term: &Term| matches!(term.shown(), Term::Number(_) | Term::Decimal(_));
    factors.iter().any(is_quotient) || factors.iter().skip(1).any(is_figure)
}

/// Raised or lowered characters if all exist, else the mark and the term.
fn script(term: &Term, mark: char) -> String {
    if let (Term::Group(steps), '^') = (term, mark)
        && let Some(steps) = moved(&steps.to_string(), mark)
    {
        return format!("⁽{steps}⁾");
    }
    let text = term.to_string();
    let is_name =
        matches!(term.shown(), Term::Label(_) | Term::Symbol(_) | Term::Bound(_)) && text.len() > 1;
    moved(&text, mark).filter(|_| !is_name).unwrap_or_else(|| format!("{mark}{}", atom(term)))
}

/// Text in raised characters for the mark `^`, or in lowered ones for `_`, if all exist.
pub fn moved(text: &str, mark: char) -> Option<String> {
    let (plain, small) = if mark == '^' { SUPERSCRIPTS } else { SUBSCRIPTS };
    let small = |c| plain.chars().zip(small.chars()).find(|pair| pair.0 == c).map(|pair| pair.1);
    text.chars().filter(|&c| c != ' ').map(small).collect()
}
