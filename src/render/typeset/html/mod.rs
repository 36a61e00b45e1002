//! HTML that needs no script, font or network.

mod mathml;

use super::layout::{self, Row};
use super::{Figure, Level, Markup, Question, Role};
use crate::diagram::escape_xml;
use crate::render::math::Math;
use itertools::Itertools;
use mathml::formula;

/// Ems across a printed page.
const PRINTED_LINE: f32 = 40.0;

pub(super) struct Html;

impl Markup for Html {
    fn open(&self, text: &str, standalone: bool) -> String {
        let style = format!("<style>\n{}</style>\n", include_str!("style.css").replace('\r', ""));
        if !standalone {
            return format!("<meta charset=\"utf-8\">\n{style}<div class=\"chaincheck\">\n");
        }
        format!(
            "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n\
             <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
             <title>{}</title>\n{style}</head>\n<body>\n<main class=\"chaincheck\">\n",
            escape_xml(text)
        )
    }

    fn close(&self, standalone: bool) -> &'static str {
        if standalone { "</main>\n</body>\n</html>\n" } else { "</div>\n" }
    }

    fn text(&self, text: &str) -> String {
        escape_xml(text).into()
    }

    fn code(&self, text: &str) -> String {
        format!("<code>{}</code>", escape_xml(text))
    }

    fn emphasis(&self, inner: &str) -> String {
        format!("<em>{inner}</em>")
    }

    fn strong(&self, inner: &str) -> String {
        format!("<strong>{inner}</strong>")
    }

    /// A browser breaks lines between `math` elements, and never within one.
    fn inline(&self, pieces: Vec<Math>) -> String {
        pieces.iter().map(|piece| formula(piece, false)).collect()
    }

    fn title(&self, title: &str, subtitle: Option<&str>) -> String {
        format!(
            "<h1>{title}</h1>\n{}",
            subtitle.map(|line| self.paragraph(line)).unwrap_or_default()
        )
    }

    fn heading(&self, level: Level, anchor: &str, title: &str) -> String {
        format!("<h{0} id=\"{anchor}\">{title}</h{0}>\n", level as usize + 2)
    }

    fn question(&self, Question { label, text, solution, parts }: Question) -> String {
        let (anchor, name, marks) = (label.anchor, label.text, label.marks.unwrap_or_default());
        format!(
            "<div class=\"exercise\" id=\"{anchor}\">\n<p><strong>{name}</strong> {marks}</p>\n{text}</div>\n{solution}{parts}"
        )
    }

    /// Punctuation goes inside the formula before it, so that it never begins a line.
    fn paragraph(&self, inner: &str) -> String {
        let inner = ".,:;".chars().fold(inner.to_owned(), |inner, stop| {
            inner.replace(
                &format!("</math>{stop}"),
                &format!("<mi mathvariant=\"normal\">{stop}</mi></math>"),
            )
        });
        format!("<p>{inner}</p>\n")
    }

    fn list(&self, start: Option<u64>, items: Vec<String>) -> String {
        let items = items.iter().map(|item| format!("<li>{}</li>\n", item.trim_end())).format("");
        match start {
            Some(start) => format!("<ol start=\"{start}\">\n{items}</ol>\n"),
            None => format!("<ul>\n{items}</ul>\n"),
        }
    }

    fn unit(&self, role: Role, head: String, body: String) -> String {
        let class = match role {
            Role::Declaration => "declaration",
            Role::Statement { .. } => "statement",
            Role::Failure => "failure",
            Role::Part => "part",
        };
        let mut body =
            if body.is_empty() { body } else { format!("<div class=\"body\">\n{body}</div>\n") };
        if matches!(role, Role::Statement { lines: 17.., .. }) {
            body = format!("<details>\n<summary>Show the steps</summary>\n{body}</details>\n");
        }
        format!("<div class=\"{class}\">\n{head}{body}</div>\n")
    }

    fn display(&self, pieces: Vec<Math>) -> String {
        let shrink = PRINTED_LINE / layout::width(&pieces);
        let style =
            if shrink < 1.0 { format!(" style=\"--print: {shrink:.2}\"") } else { String::new() };
        format!("<div class=\"display\"{style}>{}</div>\n", displayed(&pieces))
    }

    fn rows(&self, rows: Vec<Row>) -> String {
        let row = |Row { label, left, right, .. }| {
            format!(
                "<span class=\"label\">{}</span><span class=\"left\">{}</span><span class=\"rest\">{}</span>\n",
                formula(&label, false),
                formula(&left, true),
                displayed(&right)
            )
        };
        format!("<div class=\"rows\">\n{}</div>\n", rows.into_iter().map(row).format(""))
    }

    fn table(&self, header: Option<&[String]>, rows: &[Vec<String>]) -> String {
        let line = |tag: &str, cells: &[String]| {
            format!(
                "<tr>{}</tr>\n",
                cells.iter().map(|cell| format!("<{tag}>{cell}</{tag}>")).format("")
            )
        };
        let header = header.map_or(String::new(), |cells| line("th", cells));
        let rows = rows.iter().map(|row| line("td", row)).format("");
        format!("<div class=\"display\"><table>\n{header}{rows}</table></div>\n")
    }

    fn figure(&self, figure: &Figure) -> String {
        let picture = figure.picture.svg(&figure.description);
        format!("<figure>\n{picture}<figcaption>{}</figcaption>\n</figure>\n", figure.caption)
    }

    /// A phone's line.
    fn widest_piece(&self) -> f32 {
        18.0
    }
}

fn displayed(pieces: &[Math]) -> String {
    pieces.iter().map(|piece| formula(piece, true)).collect()
}
