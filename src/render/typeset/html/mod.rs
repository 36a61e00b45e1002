//! HTML that needs no script, font or network.

mod mathml;

use super::layout::{self, Row};
use super::{Entry, Figure, Label, Level, Markup, Question, Role};
use crate::diagram::{FONT_SIZE, escape_xml};
use crate::render::math::Math;
use itertools::Itertools;
use mathml::formula;

/// Ems across a printed page.
const PRINTED_LINE: f32 = 40.0;

/// Ems of a formula that is too short to break.
const UNBROKEN: f32 = 6.0;
/// Firefox breaks a line between two `math` elements only if it is told that it may.
const BREAK: &str = "<wbr>";
/// Working of more lines than this is folded.
const LONGEST_OPEN: usize = 1;
/// It opens and shuts the `body` after it.
const FOLD: &str = "<details><summary>Working</summary></details>\n";

pub(super) struct Html;

impl Markup for Html {
    fn open(&self, text: &str, standalone: bool) -> String {
        let page = if standalone { include_str!("page.css") } else { "" };
        let style =
            format!("<style>\n{}{page}</style>\n", include_str!("style.css")).replace('\r', "");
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
        if layout::width(&pieces) <= UNBROKEN {
            return formula(&Math::row(pieces), false);
        }
        pieces.iter().map(|piece| formula(piece, false)).join(BREAK)
    }

    fn title(&self, title: &str, subtitle: Option<&str>) -> String {
        format!(
            "<header>\n<h1>{title}</h1>\n{}\
             <label class=\"unfold\"><input type=\"checkbox\"> Show all the working</label>\n</header>\n",
            subtitle.map(|line| self.paragraph(line)).unwrap_or_default()
        )
    }

    fn has_contents(&self) -> bool {
        true
    }

    fn contents(&self, entries: &[Entry]) -> String {
        format!(
            "<nav id=\"contents\" aria-label=\"Contents\">\n<h2>Contents</h2>\n{}\n</nav>\n\
             <a class=\"up\" href=\"#contents\" aria-label=\"Back to the contents\">↑</a>\n",
            links(entries)
        )
    }

    fn heading(&self, level: Level, anchor: &str, title: &str) -> String {
        let tag = if level == Level::Section { "h2" } else { "h3" };
        format!("<{tag} id=\"{anchor}\"><a class=\"self\" href=\"#{anchor}\">{title}</a></{tag}>\n")
    }

    fn question(&self, Question { label, text, solution, parts }: Question) -> String {
        let Label { anchor, text: name, is_part, marks } = label;
        let link = format!("<a href=\"#{anchor}\">{}</a>", escape_xml(&name));
        let marks =
            marks.map(|marks| format!(" <span class=\"marks\">{}</span>", escape_xml(&marks)));
        let marks = marks.unwrap_or_default();
        let (class, asked) = match is_part {
            true => ("question", division("asked", &format!("{link}<div>\n{text}</div>{marks}\n"))),
            false => ("exercise", division("posed", &format!("<h3>{link}{marks}</h3>\n{text}"))),
        };
        let solution = division("solution", &solution);
        format!("<div class=\"{class}\" id=\"{anchor}\">\n{asked}{solution}{parts}</div>\n")
    }

    fn total(&self, inner: &str) -> String {
        format!("<p class=\"total\">{inner}</p>\n")
    }

    fn working(&self, blocks: String, lines: usize) -> String {
        if lines > LONGEST_OPEN { FOLD.to_owned() + &division("body", &blocks) } else { blocks }
    }

    fn with_next(&self, blocks: String) -> String {
        division("with-next", &blocks)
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
        let fold = match role {
            Role::Statement { lines, .. } if lines > LONGEST_OPEN => FOLD,
            _ => "",
        };
        division(class, &(division("head", &head) + fold + &division("body", &body)))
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
                "<span class=\"label\">{}</span><span class=\"left\">{}</span><span class=\"rest\">{BREAK}{}</span>\n",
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
        let width = figure.picture.size.x / FONT_SIZE;
        let caption = match figure.caption.as_str() {
            "" => String::new(),
            caption => format!("<figcaption>{caption}</figcaption>\n"),
        };
        format!(
            "<figure style=\"--width: {width:.2}\">\n{}{caption}</figure>\n",
            division("picture", &picture)
        )
    }

    /// A phone's line.
    fn widest_piece(&self) -> f32 {
        18.0
    }
}

/// A matrix stays on the line of its name.
fn displayed(pieces: &[Math]) -> String {
    let lines = pieces
        .chunk_by(|name, next| next.has_grid() && !name.has_grid() && name.width() <= UNBROKEN);
    lines.map(|line| formula(&Math::row(line.iter().cloned()), true)).join(BREAK)
}

/// Nothing, if there are no blocks.
fn division(class: &str, blocks: &str) -> String {
    if blocks.is_empty() {
        String::new()
    } else {
        format!("<div class=\"{class}\">\n{blocks}</div>\n")
    }
}

fn links(entries: &[Entry]) -> String {
    let item = |Entry { anchor, label, children }: &Entry| {
        format!("<li><a href=\"#{anchor}\">{label}</a>{}</li>\n", links(children))
    };
    if entries.is_empty() {
        String::new()
    } else {
        format!("<ul>\n{}</ul>", entries.iter().map(item).format(""))
    }
}
