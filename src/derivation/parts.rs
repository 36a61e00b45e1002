//! The terms within a term, for whatever searches or rewrites one.

use super::Term;

impl Term {
    pub fn parts_mut(&mut self) -> Vec<&mut Self> {
        match self {
            Self::Symbol(_) | Self::Bound(_) | Self::Label(_) | Self::Word(_) => Vec::new(),
            Self::Number(_) | Self::Decimal(_) | Self::Infinity | Self::Ellipsis => Vec::new(),
            Self::Known(inner, _)
            | Self::Negative(inner)
            | Self::Star(inner)
            | Self::Group(inner)
            | Self::Square(inner)
            | Self::Fenced(_, inner, _)
            | Self::Abs(inner) => vec![inner],
            Self::Fraction(first, second)
            | Self::Power(first, second)
            | Self::Subscript(first, second)
            | Self::BigOperator { under: first, body: second, .. }
            | Self::Interval { low: first, high: second, .. } => vec![first, second],
            Self::Sum(items)
            | Self::Product(items)
            | Self::Juxtaposed(items)
            | Self::Tuple(items)
            | Self::Set(items)
            | Self::Commas(items)
            | Self::Spaced(items) => items.iter_mut().collect(),
            Self::Call(head, items) => [&mut **head].into_iter().chain(items).collect(),
            Self::Matrix { rows, .. } => rows.iter_mut().flatten().collect(),
            Self::Cases(cases) => cases.iter_mut().flat_map(|(x, y)| [x, y]).collect(),
            Self::Related(first, rest) => {
                [&mut **first].into_iter().chain(rest.iter_mut().map(|link| &mut link.1)).collect()
            }
        }
    }

    /// This term with a change made to each of its parts.
    pub fn map_parts(mut self, mut change: impl FnMut(Self) -> Self) -> Self {
        for part in self.parts_mut() {
            *part = change(std::mem::replace(part, Self::Ellipsis));
        }
        self
    }

    /// The names that occur in this term.
    pub fn symbols(&self) -> Vec<String> {
        let (mut copy, mut found) = (self.clone(), Vec::new());
        let mut pending = vec![&mut copy];
        while let Some(term) = pending.pop() {
            match term {
                Self::Symbol(name) | Self::Bound(name) => found.push(std::mem::take(name)),
                _ => pending.extend(term.parts_mut()),
            }
        }
        found
    }

    pub fn is_word(&self, word: &str) -> bool {
        matches!(self, Self::Word(own) if own == word)
    }

    /// The name and arguments of a built-in, as in `period(K, s)` or `identity`.
    pub fn as_builtin(&self) -> Option<(&str, &[Self])> {
        match self {
            Self::Word(name) => Some((name, &[])),
            Self::Call(head, arguments) if let Self::Word(name) = &**head => {
                Some((name, arguments))
            }
            _ => None,
        }
    }

    pub fn ungrouped(self) -> Self {
        if let Self::Group(inner) = self { inner.ungrouped() } else { self }
    }
}
