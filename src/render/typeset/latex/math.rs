//! Mathematics in TeX's notation.

use super::characters::{escaped, symbol};
use crate::render::math::{Align, Class, Face, Math};
use itertools::Itertools;

/// Who will read the formula.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::render::typeset) enum Dialect {
    /// LaTeX, with amsmath and amssymb.
    Paper,
    /// MathJax or KaTeX behind a Markdown reader. GitHub reads a formula as Markdown first, so it
    /// has no backslash before punctuation, and nothing that could open emphasis or a link.
    Web,
}

const OPERATORS: [&str; 10] = ["min", "max", "gcd", "lim", "log", "ln", "exp", "det", "sup", "inf"];

impl Dialect {
    pub fn row_end(self) -> &'static str {
        match self {
            Self::Paper => " \\\\[0.3em]\n",
            Self::Web => " \\cr\n",
        }
    }

    pub fn math(self, math: &Math) -> String {
        match math {
            Math::Row(parts) => {
                let parts = parts.iter().cloned().coalesce(|left, right| match (left, right) {
                    (Math::Text(left), Math::Text(right)) => Ok(Math::Text(left + &right)),
                    apart => Err(apart),
                });
                joined(parts.map(|part| self.math(&part)))
            }
            Math::Letter(letter, face) => self.letter(*letter, *face),
            Math::Name(name) if name.chars().all(|c| c.is_ascii_alphanumeric()) => {
                format!("\\mathit{{{name}}}")
            }
            Math::Name(name) => self.text("textit", name),
            Math::Figures(digits) => digits.clone(),
            Math::Text(text) => self.text("text", text),
            Math::Function(name) if OPERATORS.contains(&name.as_str()) => format!("\\{name}"),
            Math::Function(name) => format!("\\mathop{{{}}}", self.text("text", name)),
            Math::Sign(sign, class) => self.sign(*sign, *class),
            Math::Space(ems) if *ems == 1.0 => "\\quad".into(),
            Math::Space(ems) => format!("\\hspace{{{ems:.2}em}}"),
            Math::Fraction(top, bottom) => {
                format!("\\frac{{{}}}{{{}}}", self.math(top), self.math(bottom))
            }
            Math::Binomial(top, bottom) => {
                format!("\\binom{{{}}}{{{}}}", self.math(top), self.math(bottom))
            }
            Math::Root { index, body } => {
                let index = index.iter().map(|index| format!("[{{{}}}]", self.math(index)));
                format!("\\sqrt{}{{{}}}", index.format(""), self.math(body))
            }
            Math::Scripts { base, below, above, limits } => {
                let base = self.base(base, *limits);
                // After punctuation, `_` opens emphasis unless a space follows.
                let opens = self == Self::Web && !base.ends_with(char::is_alphanumeric);
                let scripts = [(if opens { "_ " } else { "_" }, below), ("^", above)].into_iter();
                let scripts = scripts.filter_map(|(mark, script)| {
                    Some(format!("{mark}{{{}}}", self.math(script.as_ref()?)))
                });
                base + &scripts.collect::<String>()
            }
            Math::Accent(accent, body) => {
                format!("\\{}{{{}}}", accent.tex, self.math(body))
            }
            Math::Fenced(open, body, close) => {
                let grows = body.is_tall();
                let side = |sign: &Option<char>, side: &str| match sign
                    .filter(|&sign| is_delimiter(sign))
                {
                    Some(sign) if grows => format!("{side}{}", self.sign(sign, Class::Tight)),
                    None if grows => format!("{side}."),
                    _ => sign.map(|sign| self.sign(sign, Class::Tight)).unwrap_or_default(),
                };
                joined([side(open, "\\left"), self.math(body), side(close, "\\right")])
            }
            Math::Grid(align, rows) => {
                let pattern = match align {
                    Align::Centre => "c",
                    Align::Left => "l",
                    Align::Pairs => "rl",
                };
                let columns = rows.first().map_or(1, Vec::len).max(1);
                let columns: String = pattern.chars().cycle().take(columns).collect();
                let rows = rows.iter().map(|row| self.cells(row)).join(self.row_end());
                format!("\\begin{{array}}{{{columns}}} {rows} \\end{{array}}")
            }
            Math::Labelled { labels, rows } => self.labelled(labels, rows),
        }
    }

    fn base(self, base: &Math, limits: bool) -> String {
        let spelt = self.math(base);
        match base {
            Math::Sign(_, Class::Large) => spelt,
            Math::Accent(accent, _) if accent.is_brace() => spelt,
            Math::Function(_) if limits => spelt,
            Math::Function(_) => spelt + "\\nolimits",
            Math::Sign(_, Class::Relation) if limits => format!("\\mathop{{{spelt}}}\\limits"),
            _ if limits => format!("\\mathop{{{{}}{spelt}}}\\limits"),
            Math::Letter(..) | Math::Figures(_) | Math::Fenced(..) => spelt,
            _ => format!("{{{spelt}}}"),
        }
    }

    fn cells(self, row: &[Math]) -> String {
        row.iter().map(|cell| self.math(cell)).join(" & ")
    }

    fn labelled(self, labels: &[Math], rows: &[Vec<Math>]) -> String {
        let size = if self == Self::Paper { "\\scriptstyle " } else { "" };
        let labels = labels.iter().map(|label| format!("{size}{}", self.math(label))).collect_vec();
        let rows =
            labels.iter().zip(rows).map(|(label, row)| format!("{label} & {}", self.cells(row)));
        let (header, columns) = (labels.join(" & "), "c".repeat(labels.len()));
        match self {
            Self::Paper => format!(
                "\\bordermatrix{{& {header} \\cr\n{} \\cr}}",
                rows.format(" \\cr\\noalign{\\kern0.35em}\n")
            ),
            Self::Web => format!(
                "\\begin{{array}}{{r|{columns}}}\n& {header} \\cr \\hline\n{}\n\\end{{array}}",
                rows.format(self.row_end())
            ),
        }
    }

    fn text(self, command: &str, text: &str) -> String {
        match self {
            Self::Paper => format!(
                "\\{command}{{{}}}",
                text.split('\'').map(escaped).format("\\textquotesingle{}")
            ),
            // MathJax reads no commands inside `\text`.
            Self::Web => (text.split('_').map(|part| format!("\\{command}{{{part}}}")))
                .join("\\underline{\\hspace{0.5em}}"),
        }
    }

    fn letter(self, letter: char, face: Face) -> String {
        let spelt =
            if letter.is_ascii() { letter.into() } else { self.sign(letter, Class::Ordinary) };
        let command = match face {
            Face::Bold if letter.is_ascii() => "mathbf",
            Face::Bold | Face::BoldItalic => "boldsymbol",
            _ if !letter.is_ascii() => return spelt,
            Face::Blackboard if letter.is_ascii_uppercase() => "mathbb",
            Face::Blackboard => "mathbf",
            Face::Script if letter.is_ascii_uppercase() => "mathcal",
            Face::Fraktur => "mathfrak",
            Face::Upright => "mathrm",
            Face::Italic | Face::Script => return spelt,
        };
        format!("\\{command}{{{spelt}}}")
    }

    fn sign(self, sign: char, class: Class) -> String {
        let spelt = match symbol(sign) {
            Some(command) => command.into(),
            None if self == Self::Web && sign == '[' => "\\lbrack".into(),
            None if self == Self::Web && sign == ']' => "\\rbrack".into(),
            None if "+=<>()[]/,.;:!?@".contains(sign)
                || (self == Self::Web && !sign.is_ascii()) =>
            {
                sign.into()
            }
            None => self.text("text", &sign.to_string()),
        };
        match class {
            Class::Tight if "−+,".contains(sign) => format!("{{{spelt}}}"),
            Class::Relation if sign == '|' => " \\mid ".into(),
            Class::Binary | Class::Relation => format!(" {spelt} "),
            Class::Comma if sign == ':' => "\\colon ".into(),
            Class::Comma => spelt + " ",
            _ => spelt,
        }
    }
}

/// Keeps a command from running into the letter after it.
fn joined(parts: impl IntoIterator<Item = String>) -> String {
    parts.into_iter().fold(String::new(), |mut all, part| {
        if all.ends_with(|c: char| c.is_ascii_alphabetic()) && part.starts_with(char::is_alphabetic)
        {
            all.push(' ');
        }
        all + &part
    })
}

fn is_delimiter(sign: char) -> bool {
    "()[]{}|‖⟨⟩⌊⌋⌈⌉/".contains(sign)
}
