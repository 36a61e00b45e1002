//! The typefaces of letters in a formula.

use itertools::Itertools;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::render) enum Face {
    Italic,
    Upright,
    Bold,
    BoldItalic,
    Blackboard,
    Script,
    Fraktur,
}

impl Face {
    /// The letter in Unicode's mathematical alphabet for this face, or else as it is. Letters that
    /// Unicode had before those alphabets are left out of them, and stand elsewhere.
    pub fn styled(self, letter: char) -> char {
        let (latin, older) = match self {
            Self::Italic | Self::Upright => return letter,
            Self::Bold => (0x1d400, "ϵ𝛜ϑ𝛝ϕ𝛟ϱ𝛠ϖ𝛡"),
            Self::BoldItalic => (0x1d468, "ϵ𝝐ϑ𝝑ϕ𝝓ϱ𝝔ϖ𝝕"),
            Self::Blackboard => (0x1d538, "CℂHℍNℕPℙQℚRℝZℤ"),
            Self::Script => (0x1d49c, "BℬEℰFℱHℋIℐLℒMℳRℛeℯgℊoℴ"),
            Self::Fraktur => (0x1d504, "CℭHℌIℑRℜZℨ"),
        };
        let (from, to) = match (letter, self) {
            ('A'..='Z', _) => ('A', latin),
            ('a'..='z', _) => ('a', latin + 26),
            ('0'..='9', Self::Blackboard) => ('0', 0x1d7d8),
            ('0'..='9', Self::Bold | Self::BoldItalic) => ('0', 0x1d7ce),
            ('Α'..='Ω', Self::Bold | Self::BoldItalic) => ('Α', 0x1d6a8),
            ('α'..='ω', Self::Bold | Self::BoldItalic) => ('α', 0x1d736),
            _ => (letter, letter as u32),
        };
        let older = older.chars().tuples().find(|&(plain, _)| plain == letter).map(|pair| pair.1);
        older.or(char::from_u32(to + letter as u32 - from as u32)).unwrap_or(letter)
    }
}
