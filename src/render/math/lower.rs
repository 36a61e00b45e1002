//! Terms as typeset mathematics.

use super::{Align, Class, Face, Math};
use crate::derivation::{Joint, Relation, Term, greek, visible};
use itertools::Itertools;

const MINUS: Math = Math::Sign('−', Class::Tight);
const WORD_SPACE: Math = Math::Space(0.3);

impl From<Relation> for Math {
    fn from(relation: Relation) -> Self {
        Self::row(relation.to_string().chars().map(|sign| Self::Sign(sign, Class::Relation)))
    }
}

impl From<&Term> for Math {
    fn from(term: &Term) -> Self {
        let boxed = |term: &Term| Box::new(Self::from(term));
        match term {
            Term::Number(number) => figures(&number.to_string()),
            Term::Decimal(text) => figures(text),
            Term::Infinity => Self::Sign('∞', Class::Ordinary),
            Term::Ellipsis => Self::Sign('…', Class::Ordinary),
            Term::Symbol(name) | Term::Bound(name) => symbol(name),
            Term::Label(text) => Self::Text(visible(text).into()),
            Term::Word(text) => word(text),
            Term::Known(term, _) => Self::from(&**term),
            Term::Call(function, arguments) => call(function, arguments),
            Term::Fraction(top, bottom) => Self::Fraction(boxed(top), boxed(bottom)),
            Term::Power(base, exponent) => scripted(base, None, Some(boxed(exponent).slashed())),
            Term::Subscript(base, index) => scripted(base, Some(boxed(index).slashed()), None),
            Term::Star(base) => scripted(base, None, Some(Self::Sign('∗', Class::Tight))),
            Term::BigOperator { product, under, body } => {
                let base = Box::new(Self::Sign(if *product { '∏' } else { '∑' }, Class::Large));
                let (below, above) = limits(under);
                let (below, above) = (Some(below.into()), above.map(Box::new));
                let sign = Self::Scripts { base, below, above, limits: true };
                Self::row([sign, bracketed_if(body, !body.can_follow_sign())])
            }
            Term::Group(term) if let Some(binomial) = binomial(term) => binomial,
            Term::Fenced(open, term, close) => boxed(term).fenced(*open, *close),
            Term::Commas(items) => commas(items),
            Term::Group(term) => boxed(term).bracketed(),
            Term::Square(term) => boxed(term).fenced('[', ']'),
            Term::Abs(term) => boxed(term).fenced('|', '|'),
            Term::Tuple(items) => commas(items).bracketed(),
            Term::Set(items) if items.is_empty() => Self::Sign('∅', Class::Ordinary),
            Term::Set(items) => commas(items).fenced('{', '}'),
            Term::Interval { low, high, low_closed, high_closed } => commas([&**low, &**high])
                .fenced(if *low_closed { '[' } else { '(' }, if *high_closed { ']' } else { ')' }),
            Term::Matrix { labels, rows } => matrix(labels, rows),
            Term::Cases(all) => cases(all),
            Term::Sum(_) | Term::Negative(_) | Term::Related(..) | Term::Spaced(_) => run(term),
            Term::Juxtaposed(_) if let Some(square) = term.radicand() => {
                Self::Root { index: None, body: boxed(&square.clone().ungrouped()) }
            }
            Term::Product(_) | Term::Juxtaposed(_) => run(term),
        }
    }
}

fn run(whole: &Term) -> Math {
    // μP³ and 2λμ need no dot.
    let is_whole =
        |term: &Term| matches!(term, Term::Number(n) if n.as_i64().is_some_and(|n| n > 1));
    let is_letters = matches!(whole, Term::Product(factors)
        if factors.iter().enumerate().all(|(place, x)| is_letter(x) || place == 0 && is_whole(x.shown())));
    Math::row(whole.operands().flat_map(|(joint, term, bracketed)| {
        let sign = match joint {
            Joint::Dot if is_letters => Math::EMPTY,
            Joint::Start | Joint::Beside => Math::EMPTY,
            Joint::Negate => MINUS,
            Joint::Plus => Math::Sign('+', Class::Binary),
            Joint::Minus => Math::Sign('−', Class::Binary),
            Joint::Dot => Math::Sign('⋅', Class::Binary),
            Joint::Space => WORD_SPACE,
            Joint::Relation(relation) => relation.into(),
        };
        [sign, bracketed_if(term, bracketed)]
    }))
}

/// Whether this is set as one letter, perhaps with scripts.
fn is_letter(term: &Term) -> bool {
    match term.shown() {
        Term::Symbol(name) => !matches!(symbol(name), Math::Name(_)),
        Term::Power(base, _) | Term::Subscript(base, _) | Term::Star(base) => is_letter(base),
        _ => false,
    }
}

/// `-3/4`, `0.406` or `1.2e-134`.
fn figures(text: &str) -> Math {
    if let Some(size) = text.strip_prefix('-') {
        return Math::row([MINUS, figures(size)]);
    }
    if let Some((top, bottom)) = text.split_once('/') {
        return Math::Fraction(Box::new(figures(top)), Box::new(figures(bottom)));
    }
    let Some((digits, exponent)) = text.split_once('e') else { return Math::Figures(text.into()) };
    let power = figures("10").scripted(None, Some(figures(exponent)));
    Math::row([figures(digits), Math::Sign('×', Class::Binary), power])
}

/// `pi` is π, digits after a letter are its subscript, and primes stand above it.
fn symbol(name: &str) -> Math {
    let unprimed = name.trim_end_matches('′');
    if unprimed != name
        && let base @ Math::Letter(..) = symbol(unprimed)
    {
        let primes = name[unprimed.len()..].chars().map(|sign| Math::Sign(sign, Class::Ordinary));
        return base.scripted(None, Some(Math::row(primes)));
    }
    let (stem, digits) = name.split_at(name.trim_end_matches(|c: char| c.is_ascii_digit()).len());
    let stem = stem.strip_suffix('_').filter(|_| !digits.is_empty()).unwrap_or(stem);
    let letter = greek(stem).or_else(|| stem.chars().exactly_one().ok());
    let Some(letter) = letter.filter(|letter| letter.is_alphabetic()) else {
        return Math::Name(visible(name).into());
    };
    let base = Math::Letter(letter, Face::Italic);
    if digits.is_empty() { base } else { base.scripted(Some(figures(digits)), None) }
}

fn word(word: &str) -> Math {
    match word {
        "ℙ" => Math::Letter('P', Face::Blackboard),
        "𝔼" => Math::Letter('E', Face::Blackboard),
        "ℤ" => Math::Letter('Z', Face::Blackboard),
        "𝟙" => Math::Letter('1', Face::Blackboard),
        "+" => Math::Sign('+', Class::Tight),
        "!" => Math::Sign('!', Class::Tight),
        "∫" => Math::Sign('∫', Class::Large),
        "≈" => Math::Sign('≈', Class::Ordinary),
        _ => Math::Text(visible(word).into()),
    }
}

fn call(function: &Term, arguments: &[Term]) -> Math {
    let function = match (function, Math::from(function)) {
        (Term::Word(_), Math::Text(name)) => Math::Function(name),
        (_, function) => function,
    };
    Math::row([function, commas(arguments).bracketed()])
}

/// What stands in the brackets of `(n choose k)`.
fn binomial(inner: &Term) -> Option<Math> {
    let Term::Spaced(parts) = inner else { return None };
    let [n, word, k] = &parts[..] else { return None };
    let part = |term: &Term| Box::new(Math::from(&term.clone().ungrouped()));
    word.is_word("choose").then(|| Math::Binomial(part(n), part(k)))
}

/// What goes under and over a Σ or Π: `a ≤ k ≤ b` is set as `k = a` and `b`.
fn limits(range: &Term) -> (Math, Option<Math>) {
    use Relation::LessOrEqual;
    if let Term::Related(first, rest) = range
        && let [(LessOrEqual, index @ Term::Symbol(_)), (LessOrEqual, last)] = &rest[..]
    {
        return ((&index.clone().equals((**first).clone())).into(), Some(last.into()));
    }
    (range.into(), None)
}

fn commas<'a>(terms: impl IntoIterator<Item = &'a Term>) -> Math {
    Math::row(Itertools::intersperse(
        terms.into_iter().map(Math::from),
        Math::Sign(',', Class::Comma),
    ))
}

fn bracketed_if(term: &Term, needed: bool) -> Math {
    if needed { Math::from(term).bracketed() } else { term.into() }
}

fn scripted(base: &Term, below: Option<Math>, above: Option<Math>) -> Math {
    match bracketed_if(base, !base.is_atom()) {
        Math::Scripts { base, below: index, above: None, limits } if below.is_none() => {
            Math::Scripts { base, below: index, above: above.map(Box::new), limits }
        }
        Math::Scripts { base, below: None, above: Some(primes), limits }
            if above.is_none() && primes.is_primes() =>
        {
            Math::Scripts { base, below: below.map(Box::new), above: Some(primes), limits }
        }
        base => base.scripted(below, above),
    }
}

fn matrix(labels: &[Term], rows: &[Vec<Term>]) -> Math {
    let cells = |row: &[Term]| row.iter().map(Math::from).collect_vec();
    let rows = rows.iter().map(|row| cells(row)).collect_vec();
    if labels.len() == rows.len()
        && rows.iter().all(|row| row.len() == labels.len())
        && !rows.is_empty()
    {
        return Math::Labelled { labels: cells(labels), rows };
    }
    Math::grid(Align::Centre, rows).bracketed()
}

fn cases(cases: &[(Term, Term)]) -> Math {
    let case = |(value, condition): &(Term, Term)| {
        let word = (!condition.is_otherwise()).then(|| [Math::Text("if".into()), WORD_SPACE]);
        vec![value.into(), Math::row(word.into_iter().flatten().chain([condition.into()]))]
    };
    Math::grid(Align::Left, cases.iter().map(case).collect()).fenced('{', None)
}
