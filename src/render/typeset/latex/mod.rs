//! LaTeX that pdflatex sets with standard packages. A fragment defines the few macros it uses.

mod characters;
mod figure;
mod math;

pub(super) use math::Dialect;

use super::layout::{LINE, OWN_LINE, Row, SURELY_FITS, are_low};
use super::{Figure, Label, Level, Markup, Question, Role, breakable};
use crate::render::math::Math;
use itertools::Itertools;

const PREAMBLE: &str = r"\documentclass[11pt]{article}
\usepackage[T1]{fontenc}
\IfFileExists{lmodern.sty}{\usepackage{lmodern}}{}
\usepackage[a4paper,left=20mm,right=27mm,top=18mm,bottom=22mm,footskip=10mm]{geometry}
\usepackage{amsmath,amssymb,graphicx,tikz}
\makeatletter
\renewcommand\section{\@startsection{section}{1}{0pt}{-1.6ex plus -1ex}{0.1ex}{\large\bfseries}}
\renewcommand\subsection{\@startsection{subsection}{2}{0pt}{-1.4ex plus -1ex}{0.1ex}{\bfseries}}
\makeatother
\begin{document}
";

/// Ragged lines never overrun, whatever the formulas in them. No page ends just before a list, or
/// strands one line of a paragraph. The group ends with the fragment.
const BEGIN: &str = r"\begingroup
\raggedright\setlength\parskip{0.3em}\setlength\lineskip{0.25em}\setlength\lineskiplimit{0.25em}
\clubpenalty10000 \widowpenalty10000 \csname @beginparpenalty\endcsname10000

";

pub(super) struct Latex;

fn math(math: &Math) -> String {
    Dialect::Paper.math(math)
}

impl Markup for Latex {
    fn open(&self, _: &str, standalone: bool) -> String {
        let macros = include_str!("macros.tex").replace('\r', "");
        [if standalone { PREAMBLE } else { "" }, &macros, BEGIN].concat()
    }

    fn close(&self, standalone: bool) -> &'static str {
        if standalone { "\\par\\endgroup\n\\end{document}\n" } else { "\\par\\endgroup\n" }
    }

    fn line(&self, standalone: bool) -> f32 {
        if standalone { OWN_LINE } else { LINE }
    }

    fn text(&self, text: &str) -> String {
        breakable(text, characters::escaped, "\\allowbreak{}")
    }

    fn code(&self, text: &str) -> String {
        format!("\\texttt{{{}}}", self.text(text))
    }

    fn emphasis(&self, inner: &str) -> String {
        format!("\\emph{{{inner}}}")
    }

    fn strong(&self, inner: &str) -> String {
        format!("\\textbf{{{inner}}}")
    }

    fn inline(&self, pieces: Vec<Math>) -> String {
        if super::layout::width(&pieces) <= SURELY_FITS {
            return format!("\\({}\\)", math(&Math::row(pieces)));
        }
        let piece = |piece: &Math| match piece.width() <= SURELY_FITS {
            true => math(piece),
            false => format!("\\chainfit{{\\chainroom-1em}}{{${{}}{}{{}}$}}", math(piece)),
        };
        format!("\\({}\\)", pieces.iter().map(piece).format("\\allowbreak\n"))
    }

    fn title(&self, title: &str, subtitle: Option<&str>) -> String {
        let subtitle = subtitle.map(|line| format!("\\large {line}\\par")).unwrap_or_default();
        format!("{{\\centering\\LARGE {title}\\par{subtitle}}}\\smallskip\n\n")
    }

    fn heading(&self, level: Level, _: &str, title: &str) -> String {
        match level {
            Level::Section => format!("\\section*{{{title}}}\n\n"),
            Level::Subsection => format!("\\subsection*{{{title}}}\n\n"),
        }
    }

    fn lead(&self, Label { text, is_part, marks, .. }: &Label) -> Option<String> {
        let marks = marks.as_ref().map(|marks| format!("\\chainmarks{{{marks}}}"));
        let label = if *is_part { format!("\\chainletter{{{text}}}") } else { self.strong(text) };
        Some(marks.unwrap_or_default() + &label)
    }

    fn question(&self, Question { label, text, solution, parts }: Question) -> String {
        let is_alone = solution.is_empty() && parts.is_empty();
        let text = if is_alone { text } else { self.with_next(text) };
        // A part with a solution is long enough to want space before the next.
        let space = if solution.is_empty() { "" } else { "\\chainunit\n" };
        match label.is_part {
            true => format!("{{\\chainpart\n{text}{solution}\\par}}\n{space}\n"),
            false => format!("\\chainunit\n{text}{solution}{parts}"),
        }
    }

    fn total(&self, inner: &str) -> String {
        format!("\\nopagebreak\\medskip{{\\raggedleft\\textbf{{{inner}}}\\par}}\n\n")
    }

    fn with_next(&self, blocks: String) -> String {
        format!("{}\n\\par\\nopagebreak\n", blocks.trim_end())
    }

    fn list(&self, start: Option<u64>, items: Vec<String>) -> String {
        let kind = if start.is_some() { "enumerate" } else { "itemize" };
        let item = |(place, item): (u64, &String)| match start {
            Some(first) => format!("\\item[{}.] {}\n", first + place, item.trim_end()),
            None => format!("\\item{{}} {}\n", item.trim_end()),
        };
        let items = (0..).zip(&items).map(item).format("");
        format!("\\begin{{{kind}}}\\setlength\\itemsep{{0pt}}\n{items}\\end{{{kind}}}\n\n")
    }

    fn unit(&self, role: Role, head: String, body: String) -> String {
        let space = if role.stands_apart() { "\\chainunit\n" } else { "" };
        match body.trim_end() {
            "" => format!("{space}{head}"),
            body => format!("{space}{}\n{{\\chainindent\n{body}\n\\par}}\n\n", head.trim_end()),
        }
    }

    fn display(&self, pieces: Vec<Math>) -> String {
        format!("\\chaindisplay{{$\\displaystyle {}$}}\n\n", math(&Math::row(pieces)))
    }

    fn rows(&self, rows: Vec<Row>) -> String {
        let style = if are_low(&rows) { "\\textstyle" } else { "\\displaystyle" };
        let widest = |cell: fn(&Row) -> &Math| {
            let widest = rows.iter().map(cell).max_by(|a, b| a.width().total_cmp(&b.width()));
            widest.map(math).unwrap_or_default()
        };
        let columns = format!(
            "\\chaincolumns{style}{{{}}}{{{}}}",
            widest(|row| &row.label),
            widest(|row| &row.left)
        );
        let row = |Row { label, left, right, continues }| {
            let name = if continues { "chainmore" } else { "chainrow" };
            format!(
                "\\{name}{{{}}}{{{}}}{{{}}}\n",
                math(&label),
                math(&left),
                math(&Math::row(right))
            )
        };
        format!("{columns}\n{}\n", rows.into_iter().map(row).format(""))
    }

    fn table(&self, header: Option<&[String]>, rows: &[Vec<String>]) -> String {
        // `\relax` keeps the end of a row from reading a bracket or star that begins the next.
        let line = |cells: &[String]| format!("\\relax {} \\\\\n", cells.join(" & "));
        let header = header.map_or(String::new(), |cells| line(cells) + "\\hline\n");
        let (columns, rows) =
            ("l".repeat(rows[0].len()), rows.iter().map(|row| line(row)).format(""));
        format!(
            "\\chaindisplay{{\\renewcommand\\arraystretch{{1.3}}\\begin{{tabular}}{{{columns}}}\n\
             {header}{rows}\\end{{tabular}}}}\n\n"
        )
    }

    fn figure(&self, figure: &Figure) -> String {
        let (picture, caption) = (figure::tikz(figure.picture), &figure.caption);
        format!("\\chainfigure{{{picture}}}\n{{{caption}}}\n\n")
    }

    fn beside(&self, share: f32, left: String, right: String) -> String {
        let (left, right, rest) = (left.trim_end(), right.trim_end(), 1.0 - share);
        format!("\\chainbeside{{{share:.2}}}{{{left}}}{{{rest:.2}}}{{{right}}}\n\n")
    }
}
