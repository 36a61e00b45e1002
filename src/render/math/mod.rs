//! One tree for typeset mathematics. Terms and the users' own `$math$` both become it, so no
//! format is ever handed markup that a user typed.

mod accent;
mod face;
mod formula;
mod lower;
mod measure;
mod plain;
mod source;

pub(super) use accent::Accent;
pub(super) use face::Face;
pub(super) use formula::parse;
pub(super) use measure::{column_widths, pieces, text_width};
pub(super) use source::Refusal;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Math {
    Row(Vec<Math>),
    Letter(char, Face),
    /// A name of several letters, in italics.
    Name(String),
    /// Digits, with any decimal point.
    Figures(String),
    /// Upright, with its own spaces.
    Text(String),
    /// An upright operator name, such as `min`.
    Function(String),
    Sign(char, Class),
    /// In ems.
    Space(f32),
    Fraction(Box<Math>, Box<Math>),
    Binomial(Box<Math>, Box<Math>),
    Root {
        index: Option<Box<Math>>,
        body: Box<Math>,
    },
    /// With `limits` the scripts go under and over the base.
    Scripts {
        base: Box<Math>,
        below: Option<Box<Math>>,
        above: Option<Box<Math>>,
        limits: bool,
    },
    Accent(&'static Accent, Box<Math>),
    /// Brackets that grow with what is between them.
    Fenced(Option<char>, Box<Math>, Option<char>),
    /// Cells with no brackets of their own. Every row has the same length.
    Grid(Align, Vec<Vec<Math>>),
    /// A square matrix in brackets, with the states along its top and side.
    Labelled {
        labels: Vec<Math>,
        rows: Vec<Vec<Math>>,
    },
}

/// How a sign is spaced.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Class {
    Ordinary,
    /// A minus before a term, or a bracket that does not grow.
    Tight,
    Binary,
    Relation,
    Comma,
    /// Such as ∑.
    Large,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Align {
    Centre,
    Left,
    /// Right and left by turns, as in equations that line up at a sign.
    Pairs,
}

impl Math {
    pub const EMPTY: Self = Self::Row(Vec::new());

    /// Parts side by side. Rows among them are spliced in.
    pub fn row(parts: impl IntoIterator<Item = Self>) -> Self {
        let mut row: Vec<_> = parts.into_iter().flat_map(Self::into_parts).collect();
        if row.len() == 1 { row.remove(0) } else { Self::Row(row) }
    }

    pub fn into_parts(self) -> Vec<Self> {
        match self {
            Self::Row(parts) => parts,
            other => vec![other],
        }
    }

    pub fn bracketed(self) -> Self {
        self.fenced('(', ')')
    }

    pub fn fenced(self, open: impl Into<Option<char>>, close: impl Into<Option<char>>) -> Self {
        Self::Fenced(open.into(), Box::new(self), close.into())
    }

    pub fn scripted(self, below: Option<Self>, above: Option<Self>) -> Self {
        let (below, above) = (below.map(Box::new), above.map(Box::new));
        Self::Scripts { base: Box::new(self), below, above, limits: false }
    }

    pub fn grid(align: Align, mut rows: Vec<Vec<Self>>) -> Self {
        let columns = rows.iter().map(Vec::len).max().unwrap_or(0);
        rows.iter_mut().for_each(|row| row.resize(columns, Self::EMPTY));
        Self::Grid(align, rows)
    }

    /// Whether this or anything within it passes a test.
    pub fn any(&self, test: &impl Fn(&Self) -> bool) -> bool {
        let within = |part: &Self| part.any(test);
        test(self)
            || match self {
                Self::Row(parts) => parts.iter().any(within),
                Self::Fraction(top, bottom) | Self::Binomial(top, bottom) => {
                    within(top) || within(bottom)
                }
                Self::Root { index, body } => within(body) || index.as_deref().is_some_and(within),
                Self::Scripts { base, below, above, .. } => {
                    within(base) || below.iter().chain(above).any(|script| within(script))
                }
                Self::Accent(_, body) | Self::Fenced(_, body, _) => within(body),
                Self::Grid(_, rows) => rows.iter().flatten().any(within),
                Self::Labelled { labels, rows } => rows.iter().flatten().chain(labels).any(within),
                _ => false,
            }
    }

    /// Whether it is one or more primes.
    pub fn is_primes(&self) -> bool {
        match self {
            Self::Row(parts) => !parts.is_empty() && parts.iter().all(Self::is_primes),
            _ => matches!(self, Self::Sign('′', _)),
        }
    }

    /// Whether it has rows, and so needs lines of its own.
    pub fn has_grid(&self) -> bool {
        self.any(&|part| matches!(part, Self::Grid(..) | Self::Labelled { .. }))
    }

    /// Whether brackets around it must grow.
    pub fn is_tall(&self) -> bool {
        use Math::{Binomial, Fraction, Sign};
        self.has_grid()
            || self.any(&|x| matches!(x, Fraction(..) | Binomial(..) | Sign(_, Class::Large)))
    }

    /// With its fractions on one line, as a label or an exponent wants them.
    pub fn slashed(self) -> Self {
        match self {
            Self::Row(parts) => {
                let part = |(place, part): (usize, &Self)| match part {
                    Self::Fraction(..) if is_crowded(&parts, place) => {
                        part.clone().slashed().bracketed()
                    }
                    _ => part.clone().slashed(),
                };
                Self::row(parts.iter().enumerate().map(part))
            }
            Self::Fenced(open, body, close) => body.slashed().fenced(open, close),
            Self::Fraction(top, bottom) => {
                let is_loose = |part: &Self| matches!(part, Self::Sign(..) | Self::Fraction(..));
                let top_is_loose = top.clone().into_parts().iter().any(is_loose);
                let bottom_is_loose = matches!(*bottom, Self::Row(_) | Self::Fraction(..));
                let side = |side: Box<Self>, loose| {
                    if loose { side.slashed().bracketed() } else { side.slashed() }
                };
                Self::row([
                    side(top, top_is_loose),
                    Self::Sign('/', Class::Tight),
                    side(bottom, bottom_is_loose),
                ])
            }
            other => other,
        }
    }
}

/// Whether a space must part these neighbours, as on both sides of `log` in `n log n`.
pub(super) fn are_parted(left: &Math, right: &Math) -> bool {
    let is_function = |part: &Math| match part {
        Math::Scripts { base, .. } => matches!(**base, Math::Function(_)),
        _ => matches!(part, Math::Function(_)),
    };
    let is_operand = |part: &Math| !matches!(part, Math::Sign(..) | Math::Space(_));
    (is_function(left) && is_operand(right) && !matches!(right, Math::Fenced(..)))
        || (is_function(right) && (is_operand(left) || matches!(left, Math::Sign(')', _))))
}

/// Whether a fraction at this place of a row would run into a neighbour, if set on one line.
fn is_crowded(row: &[Math], place: usize) -> bool {
    let begins_factor = |next: &Math| match next {
        Math::Sign(sign, class) => "([{".contains(*sign) || *class == Class::Large,
        Math::Space(_) => false,
        _ => true,
    };
    let follows_factor = |before: &Math| matches!(before, Math::Figures(_) | Math::Sign('/', _));
    row.get(place + 1).is_some_and(begins_factor) || row[..place].last().is_some_and(follows_factor)
}
