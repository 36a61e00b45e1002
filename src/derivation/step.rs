//! The steps of a worked argument.

use super::{Equation, Term};
use crate::number::{Scalar, Signs};

/// What is established, and how.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Derivation {
    /// Such as "pi is invariant for K", with no full stop.
    pub headline: Sentence,
    pub steps: Vec<Step>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Step {
    Say(Sentence),
    /// Equations that belong together, such as the two flows of a pair. The label may be empty.
    Equations {
        label: Sentence,
        equations: Vec<Equation>,
    },
    /// A formula set on its own line.
    Display(Term),
    Table {
        header: Vec<Sentence>,
        rows: Vec<Vec<Sentence>>,
    },
    /// A lemma, a case or one side of a comparison.
    Part(Derivation),
    Algorithm(Vec<Instruction>),
}

/// One line of an algorithm.
#[derive(Clone, Debug, PartialEq)]
pub struct Instruction {
    /// Its line in the file, unless the one before it is on that line too.
    pub line: Option<usize>,
    /// How many blocks lie around it.
    pub depth: usize,
    pub words: Sentence,
}

impl Instruction {
    pub fn number(&self) -> String {
        self.line.map(|line| line.to_string()).unwrap_or_default()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Approximately,
    Proportional,
    In,
    NotIn,
    /// The colon of `{x : x > 0}`.
    SuchThat,
    /// The bar before a condition.
    Given,
    /// A move, `→`.
    To,
    /// A pair of states, `⇄`.
    Between,
}

/// Words with mathematics among them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sentence(pub Vec<Phrase>);

#[derive(Clone, Debug, PartialEq)]
pub enum Phrase {
    /// Plain text, never markup, with its own spaces.
    Words(String),
    Math(Term),
}

/// Joins words, terms, scalars and sentences: `sentence!["Row ", state, " sums to ", sum, "."]`.
macro_rules! sentence {
    ($($part:expr),* $(,)?) => {
        $crate::derivation::Sentence::default()$(.and($part))*
    };
}
pub(crate) use sentence;

impl Sentence {
    /// This sentence with more at its end.
    pub fn and(mut self, more: impl Into<Self>) -> Self {
        for phrase in more.into().0 {
            match (self.0.last_mut(), phrase) {
                (Some(Phrase::Words(words)), Phrase::Words(more)) => words.push_str(&more),
                (_, phrase) => self.0.push(phrase),
            }
        }
        self
    }

    /// "a, b and c"
    pub fn list<T: Into<Self>>(items: impl IntoIterator<Item = T>) -> Self {
        let mut items: Vec<Self> = items.into_iter().map(T::into).collect();
        let last = (items.len() > 1).then(|| items.pop()).flatten();
        Self::joined(std::iter::once(Self::joined(items, ", ")).chain(last), " and ")
    }

    /// The cells of a table's row, each after the title of its column.
    pub fn titled(header: &[Self], row: &[Self]) -> impl Iterator<Item = Self> {
        row.iter().enumerate().map(|(place, cell)| match header.get(place) {
            Some(title) if !title.is_empty() => title.clone().and(": ").and(cell.clone()),
            _ => cell.clone(),
        })
    }

    /// Parts with the same words between them.
    pub fn joined<T: Into<Self>>(parts: impl IntoIterator<Item = T>, gap: &str) -> Self {
        parts
            .into_iter()
            .map(T::into)
            .reduce(|all, part| all.and(gap).and(part))
            .unwrap_or_default()
    }

    /// With a capital letter, if it begins with words.
    pub fn capitalised(mut self) -> Self {
        if let Some(Phrase::Words(words)) = self.0.first_mut()
            && let Some(initial) = words.get_mut(..1)
        {
            initial.make_ascii_uppercase();
        }
        self
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl From<String> for Sentence {
    fn from(words: String) -> Self {
        Self(if words.is_empty() { Vec::new() } else { vec![Phrase::Words(words)] })
    }
}

impl From<&str> for Sentence {
    fn from(words: &str) -> Self {
        words.to_owned().into()
    }
}

impl From<Term> for Sentence {
    fn from(term: Term) -> Self {
        Self(vec![Phrase::Math(term)])
    }
}

impl From<&Term> for Sentence {
    fn from(term: &Term) -> Self {
        term.clone().into()
    }
}

impl From<&Scalar> for Sentence {
    fn from(value: &Scalar) -> Self {
        Term::from(value).into()
    }
}

/// The relation of x to y when x − y has these signs.
impl From<Signs> for Relation {
    fn from(signs: Signs) -> Self {
        match signs {
            Signs::Negative => Self::Less,
            Signs::NonPositive => Self::LessOrEqual,
            Signs::Zero => Self::Equal,
            Signs::NonZero => Self::NotEqual,
            Signs::NonNegative => Self::GreaterOrEqual,
            Signs::Positive => Self::Greater,
        }
    }
}

impl Relation {
    /// The signs of x − y when x has this relation to y, if it is a comparison.
    pub(super) fn signs(self) -> Option<Signs> {
        use Signs::{Negative, NonNegative, NonPositive, NonZero, Positive, Zero};
        let all = [Negative, NonPositive, Zero, NonZero, NonNegative, Positive];
        all.into_iter().find(|&signs| Self::from(signs) == self)
    }
}

impl Step {
    /// Each step alone, but neighbouring equations together, as they line up.
    pub fn runs(steps: &[Self]) -> impl Iterator<Item = &[Self]> {
        steps.chunk_by(|a, b| a.as_equations().and(b.as_equations()).is_some())
    }

    pub fn as_equations(&self) -> Option<(&Sentence, &[Equation])> {
        let Self::Equations { label, equations } = self else { return None };
        Some((label, equations))
    }

    /// One equation under a label, which may be empty.
    pub fn equation(label: impl Into<Sentence>, equation: Equation) -> Self {
        Self::Equations { label: label.into(), equations: vec![equation] }
    }
}
