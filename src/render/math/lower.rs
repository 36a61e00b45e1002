//! Terms as typeset mathematics.

use super::{Align, Class, Face, Math};
use crate::derivation::{Relation, Term, greek, visible};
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
        let fenced = |open, body, close| Self::Fenced(Some(open), Box::new(body), Some(close));
        match term {
            Term::Number(number) => figures(&number.to_string()),
            Term::Decimal(text) => figures(text),
            Term::Infinity => Self::Sign('∞', Class::Ordinary),
            Term::Ellipsis => Self::Sign('…', Class::Ordinary),
            Term::Symbol(name) => symbol(name),
            Term::Label(text) | Term::Word(text) => Self::Text(visible(text).into()),
            Term::Known(term, _) => Self::from(&**term),
            Term::Call(function, arguments) => call(function, arguments),
            Term::Sum(terms) => sum(terms),
            Term::Negative(term) => Self::row([MINUS, factor(term)]),
            Term::Product(factors) => factors_with(factors, Self::Sign('⋅', Class::Binary)),
            Term::Juxtaposed(factors) => factors_with(factors, Self::EMPTY),
            Term::Fraction(top, bottom) => Self::Fraction(boxed(top), boxed(bottom)),
            Term::Power(base, exponent) => scripted(base, None, Some(boxed(exponent).slashed())),
            Term::Subscript(base, index) => scripted(base, Some(boxed(index).slashed()), None),
            Term::Star(base) => scripted(base, None, Some(Self::Sign('∗', Class::Tight))),
            Term::BigOperator { product, under, body } => {
                let base = Box::new(Self::Sign(if *product { '∏' } else { '∑' }, Class::Large));
                let sign =
                    Self::Scripts { base, below: Some(boxed(under)), above: None, limits: true };
                Self::row([sign, factor(body)])
            }
            Term::Group(term) => boxed(term).bracketed(),
            Term::Abs(term) => fenced('|', *boxed(term), '|'),
            Term::Tuple(items) => commas(items).bracketed(),
            Term::Set(items) if items.is_empty() => Self::Sign('∅', Class::Ordinary),
            Term::Set(items) => fenced('{', commas(items), '}'),
            Term::Interval { low, high, low_closed, high_closed } => fenced(
                if *low_closed { '[' } else { '(' },
                commas([&**low, &**high]),
                if *high_closed { ']' } else { ')' },
            ),
            Term::Matrix { labels, rows } => matrix(labels, rows),
            Term::Cases(all) => cases(all),
            Term::Related(first, rest) => {
                let rest =
                    rest.iter().flat_map(|(relation, side)| [(*relation).into(), side.into()]);
                Self::row(std::iter::once(*boxed(first)).chain(rest))
            }
            Term::Spaced(terms) => {
                Self::row(Itertools::intersperse(terms.iter().map(Self::from), WORD_SPACE))
            }
        }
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
    let (base, above) = (Box::new(figures("10")), Some(Box::new(figures(exponent))));
    let power = Math::Scripts { base, below: None, above, limits: false };
    Math::row([figures(digits), Math::Sign('×', Class::Binary), power])
}

/// `pi` is π, and digits after a letter are its subscript.
fn symbol(name: &str) -> Math {
    let (stem, digits) = name.split_at(name.trim_end_matches(|c: char| c.is_ascii_digit()).len());
    let stem = stem.strip_suffix('_').filter(|_| !digits.is_empty()).unwrap_or(stem);
    let letter = greek(stem).or_else(|| stem.chars().exactly_one().ok());
    let Some(letter) = letter.filter(|letter| letter.is_alphabetic()) else {
        return Math::Name(visible(name).into());
    };
    let base = Math::Letter(letter, Face::Italic);
    match digits {
        "" => base,
        digits => {
            let below = Some(Box::new(figures(digits)));
            Math::Scripts { base: Box::new(base), below, above: None, limits: false }
        }
    }
}

fn call(function: &Term, arguments: &[Term]) -> Math {
    let fenced =
        |open, body: &Term, close| Math::Fenced(Some(open), Box::new(body.into()), Some(close));
    let Term::Word(word) = function else {
        return Math::row([function.into(), commas(arguments).bracketed()]);
    };
    match (word.as_str(), arguments) {
        ("binomial", [n, k]) => Math::Binomial(Box::new(n.into()), Box::new(k.into())),
        ("floor", [x]) => fenced('⌊', x, '⌋'),
        ("ceil", [x]) => fenced('⌈', x, '⌉'),
        _ => Math::row([Math::Function(visible(word).into()), commas(arguments).bracketed()]),
    }
}

fn commas<'a>(terms: impl IntoIterator<Item = &'a Term>) -> Math {
    Math::row(Itertools::intersperse(
        terms.into_iter().map(Math::from),
        Math::Sign(',', Class::Comma),
    ))
}

fn sum(terms: &[Term]) -> Math {
    let summand = |(place, term): (usize, &Term)| match term {
        _ if place == 0 => term.into(),
        Term::Negative(inner) => Math::row([Math::Sign('−', Class::Binary), factor(inner)]),
        _ => Math::row([Math::Sign('+', Class::Binary), bracketed_if(term, term.is_signed())]),
    };
    Math::row(terms.iter().enumerate().map(summand))
}

fn factors_with(factors: &[Term], sign: Math) -> Math {
    let factor = |(place, term): (usize, &Term)| match place {
        0 => bracketed_if(term, term.is_loose()),
        _ => Math::row([sign.clone(), factor(term)]),
    };
    Math::row(factors.iter().enumerate().map(factor))
}

fn factor(term: &Term) -> Math {
    bracketed_if(term, term.is_loose() || term.is_signed())
}

fn bracketed_if(term: &Term, needed: bool) -> Math {
    if needed { Math::from(term).bracketed() } else { term.into() }
}

fn scripted(base: &Term, below: Option<Math>, above: Option<Math>) -> Math {
    let (below, above) = (below.map(Box::new), above.map(Box::new));
    match bracketed_if(base, !base.is_atom()) {
        Math::Scripts { base, below: index, above: None, limits } if below.is_none() => {
            Math::Scripts { base, below: index, above, limits }
        }
        base => Math::Scripts { base: Box::new(base), below, above, limits: false },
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
    let case = |(value, condition): &(Term, Term)| match condition {
        Term::Word(word) if word == "otherwise" => vec![value.into(), condition.into()],
        _ => vec![value.into(), Math::row([Math::Text("if".into()), WORD_SPACE, condition.into()])],
    };
    Math::Fenced(
        Some('{'),
        Box::new(Math::grid(Align::Left, cases.iter().map(case).collect())),
        None,
    )
}
