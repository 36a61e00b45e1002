//! Markdown with `$` math, and figures in Mermaid.

use super::latex::Dialect;
use super::layout::Row;
use super::{Figure, Label, Level, Markup, Question, Role};
use crate::derivation::visible;
use crate::diagram::plain;
use crate::render::math::Math;
use crate::render::prose::marker;
use itertools::Itertools;

/// Rows of one block of equations, after which a page may break and a new block begins.
const BLOCK_ROWS: usize = 24;

pub(super) struct Markdown;

impl Markup for Markdown {
    fn text(&self, text: &str) -> String {
        let escaped = |c: char| match c {
            '<' => "&lt;".into(),
            '>' => "&gt;".into(),
            '&' => "&amp;".into(),
            '\\' | '`' | '*' | '_' | '[' | ']' | '#' | '$' | '|' | '~' | '^' | '@' | '{' | '}' => {
                format!("\\{c}")
            }
            _ => c.to_string(),
        };
        visible(text).chars().map(escaped).collect()
    }

    fn code(&self, text: &str) -> String {
        let (fence, pad) = (fence(text, 1), if text.contains('`') { " " } else { "" });
        format!("{fence}{pad}{}{pad}{fence}", visible(text))
    }

    fn emphasis(&self, inner: &str) -> String {
        format!("*{inner}*")
    }

    fn strong(&self, inner: &str) -> String {
        format!("**{inner}**")
    }

    fn inline(&self, pieces: Vec<Math>) -> String {
        let math = Math::row(pieces);
        // A name such as `a_b` reads best as text, and the `|` of a matrix would end a table's cell.
        if is_awkward(&math, "_") || math.any(&|part| matches!(part, Math::Labelled { .. })) {
            return self.text(math.to_string().trim());
        }
        match Dialect::Web.math(&math).replace('\n', " ").trim() {
            "" => String::new(),
            formula => format!("${formula}$"),
        }
    }

    /// GitHub sees no formula whose `$` touches a word, so the word moves inside it.
    fn join(&self, mut left: String, right: &str) -> String {
        let is_plain = |c: char| c.is_alphanumeric() || "-/'“‘–—,.:;=+".contains(c);
        let closes = left.ends_with('$') && !left.ends_with("\\$");
        if let Some(formula) = right.strip_prefix('$') {
            let start = left.trim_end_matches(is_plain).len();
            let is_entity = left[..start].ends_with('&');
            if closes {
                return format!("{} {formula}", &left[..left.len() - 1]);
            } else if start < left.len() && !is_entity {
                let word = left.split_off(start);
                return self.join(left, &format!("$\\text{{{word}}}{formula}"));
            }
        } else if closes && right.starts_with(char::is_alphanumeric) {
            let rest = right.trim_start_matches(char::is_alphanumeric);
            let word = &right[..right.len() - rest.len()];
            return format!("{}\\text{{{word}}}${rest}", &left[..left.len() - 1]);
        }
        left + right
    }

    fn title(&self, title: &str, subtitle: Option<&str>) -> String {
        format!("# {title}\n\n{}", subtitle.map(|line| self.paragraph(line)).unwrap_or_default())
    }

    fn heading(&self, level: Level, _: &str, title: &str) -> String {
        format!("{} {title}\n\n", "#".repeat(level as usize + 2))
    }

    /// Markdown has no margin, so the marks follow the label.
    fn lead(&self, label: &Label) -> Option<String> {
        let marks = label.marks.as_ref().map(|marks| format!(" {marks}"));
        Some(self.strong(&label.text) + &marks.unwrap_or_default())
    }

    fn question(&self, Question { text, solution, parts, .. }: Question) -> String {
        text + &solution + &parts
    }

    /// Text at the start of a line may look like a list, a rule or a directive.
    fn paragraph(&self, inner: &str) -> String {
        let (digits, rest) = inner.split_at(inner.find(|c: char| !c.is_ascii_digit()).unwrap_or(0));
        let marks: &[char] =
            if digits.is_empty() { &['-', '+', '=', ':', '%'] } else { &['.', ')'] };
        format!("{digits}{}{rest}\n\n", if rest.starts_with(marks) { "\\" } else { "" })
    }

    fn list(&self, start: Option<u64>, items: Vec<String>) -> String {
        let item = |(place, item): (u64, &String)| {
            let marker = marker(start, place);
            let lines = item.trim_end().replace('\n', &format!("\n{}", " ".repeat(marker.len())));
            (marker + &lines).lines().map(str::trim_end).join("\n") + "\n"
        };
        (0..).zip(&items).map(item).collect::<String>() + "\n"
    }

    fn unit(&self, _: Role, head: String, body: String) -> String {
        head + &body
    }

    fn display(&self, pieces: Vec<Math>) -> String {
        match Math::row(pieces) {
            math if is_awkward(&math, "") => verbatim(&math.to_string().replace("; ", "\n")),
            math => displayed(&Dialect::Web.math(&math)),
        }
    }

    fn rows(&self, rows: Vec<Row>) -> String {
        let rows =
            rows.into_iter().map(|row| [row.label, row.left, Math::row(row.right)]).collect_vec();
        if rows.iter().flatten().any(|cell| is_awkward(cell, "")) {
            return verbatim(
                &rows
                    .iter()
                    .map(|[label, left, right]| format!("{label} {left}{right}"))
                    .join("\n"),
            );
        }
        let block = |rows: &[[Math; 3]]| {
            let rows = rows.iter().map(|row| {
                let [label, left, right] = row.each_ref().map(|cell| Dialect::Web.math(cell));
                format!("&{label} & {left} &{right}")
            });
            let rows = rows.format(Dialect::Web.row_end());
            displayed(&format!("\\begin{{aligned}}\n{rows}\n\\end{{aligned}}"))
        };
        rows.chunks(BLOCK_ROWS).map(block).collect()
    }

    fn space(&self, ems: f32) -> String {
        "&emsp;".repeat(ems as usize)
    }

    fn table(&self, header: Option<&[String]>, rows: &[Vec<String>]) -> String {
        let line = |cells: &[String]| format!("| {} |\n", cells.join(" | "));
        let (blank, rule) =
            (vec![String::new(); rows[0].len()], vec!["---".to_owned(); rows[0].len()]);
        let head = [header.unwrap_or(&blank), &rule];
        head.into_iter().chain(rows.iter().map(Vec::as_slice)).map(line).collect::<String>() + "\n"
    }

    /// GitHub shows neither inline SVG nor an image in a `data:` address, but it draws Mermaid.
    fn figure(&self, figure: &Figure) -> String {
        let nodes = figure.diagram.nodes.iter().enumerate().map(|(place, node)| {
            let style = format!("  style s{place} stroke:#b3261e,stroke-width:3px\n");
            format!(
                "  s{place}([{}])\n{}",
                mermaid(&plain(&node.name)),
                if node.marked { &style } else { "" }
            )
        });
        let arrows = figure.diagram.arrows.iter().map(|arrow| {
            let line = if arrow.marked { "==>" } else { "-->" };
            format!("  s{} {line}|{}| s{}\n", arrow.from, mermaid(&plain(&arrow.label)), arrow.to)
        });
        format!(
            "```mermaid\nflowchart LR\n{}```\n\n{}",
            nodes.chain(arrows).format(""),
            self.paragraph(&figure.caption)
        )
    }
}

/// An empty group keeps a line of the formula from starting a list, a quotation or a heading.
fn displayed(formula: &str) -> String {
    let line = |line: &str| {
        let numbers = matches!(line.split(' ').next(), Some("1." | "1)"));
        let guard = if numbers || line.starts_with(['-', '+', '=', '>', ':']) { "{}" } else { "" };
        format!("{guard}{line}\n")
    };
    format!("$$\n{}$$\n\n", formula.lines().map(str::trim).map(line).format(""))
}

/// Whether a formula holds text that Markdown readers and their math libraries disagree about.
fn is_awkward(math: &Math, also: &str) -> bool {
    math.any(&|part| match part {
        Math::Text(text) | Math::Name(text) | Math::Function(text) => {
            text.contains(|c| "\\{}$%#&^~<>*`[]|@\"".contains(c) || also.contains(c))
                || ["://", "www."].iter().any(|link| text.contains(link))
        }
        Math::Sign(sign, _) => "$%#&_`^~*".contains(*sign),
        _ => false,
    })
}

fn verbatim(text: &str) -> String {
    let fence = fence(text, 3);
    format!("{fence}text\n{text}\n{fence}\n\n")
}

/// More backticks than the text has in a row.
fn fence(text: &str, least: usize) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    "`".repeat(least.max(longest + 1))
}

fn mermaid(text: &str) -> String {
    let is_plain = |c: char| !c.is_ascii() || c.is_ascii_alphanumeric() || " /,()".contains(c);
    let escaped =
        text.chars().map(|c| if is_plain(c) { c.to_string() } else { format!("#{};", c as u32) });
    // Mermaid refuses an empty label.
    format!("\"{:1}\"", escaped.collect::<String>())
}
