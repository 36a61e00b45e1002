//! Mathematics as it is written, before any format sets it.

use super::Relation;
use crate::number::Scalar;

/// Constructors add brackets as [`Term::Group`], and [`Term::operands`] tells a format of any others.
#[derive(Clone, Debug, PartialEq)]
pub enum Term {
    /// An exact number, never symbolic. It may be negative or a fraction.
    Number(Scalar),
    /// Figures as they are to be printed, such as `0.406` or `1.2e-134`.
    Decimal(String),
    Infinity,
    /// A user's or a bound name. `pi` is set as π, and `K` in italics.
    Symbol(String),
    /// A loop's variable or a function's argument, which a declared name of that spelling is not.
    Bound(String),
    /// A state's name: the user's text, set upright and never read as markup.
    Label(String),
    /// Upright words: a function such as `min`, or a keyword such as `and`.
    Word(String),
    /// A term that stands for a value, such as `K(up, down)`. Only the term is shown.
    Known(Box<Term>, Scalar),
    /// `f(x, y)`
    Call(Box<Term>, Vec<Term>),
    /// A [`Term::Negative`] after the first term is set as a subtraction.
    Sum(Vec<Term>),
    Negative(Box<Term>),
    /// Factors with a dot between them.
    Product(Vec<Term>),
    /// Factors side by side, as in `2p(1 − p)`.
    Juxtaposed(Vec<Term>),
    /// A format that sets this on one line brackets the parts itself.
    Fraction(Box<Term>, Box<Term>),
    /// A format that sets this on one line brackets the exponent itself.
    Power(Box<Term>, Box<Term>),
    Subscript(Box<Term>, Box<Term>),
    /// The time reversal `K*`.
    Star(Box<Term>),
    /// Σ, or Π if `product`, with `under` below it.
    BigOperator {
        product: bool,
        under: Box<Term>,
        body: Box<Term>,
    },
    Group(Box<Term>),
    Abs(Box<Term>),
    /// In square brackets, as after 𝔼.
    Square(Box<Term>),
    /// Between any other pair of brackets, as in ⌊x⌋.
    Fenced(char, Box<Term>, char),
    /// `a, b`, with no brackets.
    Commas(Vec<Term>),
    /// `(a, b)`, which also serves for row vectors.
    Tuple(Vec<Term>),
    Set(Vec<Term>),
    Interval {
        low: Box<Term>,
        high: Box<Term>,
        low_closed: bool,
        high_closed: bool,
    },
    /// Rows of entries; `labels` name the rows and columns, unless there are none.
    Matrix {
        labels: Vec<Term>,
        rows: Vec<Vec<Term>>,
    },
    /// Values, each with the condition under which it applies.
    Cases(Vec<(Term, Term)>),
    /// `a ≤ b < c` or `0 → 1 → 2`, on one line and not checked.
    Related(Box<Term>, Vec<(Relation, Term)>),
    /// Terms with a space between them, as in `not p` or `k mod 2`.
    Spaced(Vec<Term>),
    Ellipsis,
}
