//! The book's signs for a chance, a mean and a variance. `start` is set below the sign.

use super::{Relation, Term};

impl Term {
    /// `ℙ₂(event ∣ condition)`
    pub fn probability(start: Option<Self>, event: Self, condition: Option<Self>) -> Self {
        Self::word("ℙ").started(start).call([event.given(condition)])
    }

    /// `𝔼₂[value ∣ condition]`
    pub fn mean(start: Option<Self>, value: Self, condition: Option<Self>) -> Self {
        let inside = Self::Square(value.given(condition).into());
        Self::Juxtaposed(vec![Self::word("𝔼").started(start), inside])
    }

    /// `Var₂(value ∣ condition)`
    pub fn variance(start: Option<Self>, value: Self, condition: Option<Self>) -> Self {
        Self::word("Var").started(start).call([value.given(condition)])
    }

    /// `𝟙{event}`
    pub fn indicator(event: Self) -> Self {
        Self::Juxtaposed(vec![Self::word("𝟙"), Self::Set(vec![event])])
    }

    /// Σ of `body` as `index` runs from `first` to `last`, which may be infinity.
    pub fn sum_from(index: Self, first: Self, last: Self, body: Self) -> Self {
        Self::sum_over(index.between(first, last), body)
    }

    /// ∫ from the first end to the second of `body` d`time`.
    pub fn integral(time: Self, [first, last]: [Self; 2], body: Self) -> Self {
        let sign = Self::Power(Self::word("∫").subscript(first).into(), last.into());
        let body =
            if body.is_loose() || matches!(body, Self::Sum(_)) { body.group() } else { body };
        Self::Spaced(vec![sign, body, Self::Juxtaposed(vec![Self::word("d"), time])])
    }

    /// `first ≤ self ≤ last`, or `self ≥ first` if there is no end.
    pub fn between(self, first: Self, last: Self) -> Self {
        match last {
            Self::Infinity => self.related(Relation::GreaterOrEqual, first),
            _ => first.related(Relation::LessOrEqual, self).related(Relation::LessOrEqual, last),
        }
    }

    /// `self ∣ condition`, if there is one.
    pub fn given(self, condition: Option<Self>) -> Self {
        condition.into_iter().fold(self, |term, condition| {
            Self::Related(term.into(), vec![(Relation::Given, condition)])
        })
    }

    fn started(self, start: Option<Self>) -> Self {
        start.into_iter().fold(self, Self::subscript)
    }
}
