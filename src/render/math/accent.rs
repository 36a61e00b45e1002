//! Marks over or under a formula, as each format spells them.

#[derive(Debug, PartialEq, Eq)]
pub(in crate::render) struct Accent {
    /// The character that pulldown-latex gives.
    parsed: char,
    pub tex: &'static str,
    pub typst: &'static str,
    pub mathml: char,
    /// The combining character for plain text, if there is one.
    pub combining: &'static str,
}

const fn accent(parsed: char, [tex, typst, combining]: [&'static str; 3], mathml: char) -> Accent {
    Accent { parsed, tex, typst, mathml, combining }
}

static ACCENTS: [Accent; 16] = [
    accent('^', ["widehat", "hat", "\u{302}"], 'ˆ'),
    accent('~', ["widetilde", "tilde", "\u{303}"], '˜'),
    accent('‾', ["overline", "overline", "\u{304}"], '¯'),
    accent('˙', ["dot", "dot", "\u{307}"], '˙'),
    accent('¨', ["ddot", "dot.double", "\u{308}"], '¨'),
    accent('ˇ', ["check", "caron", "\u{30c}"], 'ˇ'),
    accent('˘', ["breve", "breve", "\u{306}"], '˘'),
    accent('´', ["acute", "acute", "\u{301}"], '´'),
    accent('`', ["grave", "grave", "\u{300}"], '`'),
    accent('˚', ["mathring", "circle", "\u{30a}"], '˚'),
    accent('→', ["vec", "arrow", "\u{20d7}"], '→'),
    accent('←', ["overleftarrow", "arrow.l", "\u{20d6}"], '←'),
    accent('↔', ["overleftrightarrow", "arrow.l.r", "\u{20e1}"], '↔'),
    accent('⏞', ["overbrace", "overbrace", ""], '⏞'),
    accent('_', ["underline", "underline", "\u{332}"], '_'),
    accent('⏟', ["underbrace", "underbrace", ""], '⏟'),
];

impl Accent {
    pub(super) fn of(parsed: char, under: bool) -> Option<&'static Self> {
        ACCENTS.iter().find(|accent| accent.parsed == parsed && accent.is_under() == under)
    }

    pub fn is_under(&self) -> bool {
        self.tex.starts_with("under")
    }

    /// A brace takes its scripts as limits.
    pub fn is_brace(&self) -> bool {
        self.tex.ends_with("brace")
    }
}
