//! What the editor asks: colours, completion, hover, and tables to turn into specs.

use crate::marks::{mark, problems};
use crate::{Checked, job};
use chaincheck::editor::{Analysis, Completion, Setting, Token, Utf16};
use chaincheck::{TableFormat, TableOptions};
use pulldown_cmark::{Event, Parser, Tag, TagEnd, html};
use serde::Deserialize;
use serde_json::{Value, json};

/// The names and the syntax of a spec, found at once, as nothing is computed.
fn skim(spec: &str) -> Analysis {
    let job = job(&[]);
    job.cancel();
    Analysis::new(spec, &job)
}

fn colour(token: Token) -> &'static str {
    Token::COLOURS[token.colour()].1
}

pub fn outline(spec: &str) -> Value {
    let (analysis, places) = (skim(spec), Utf16::new(spec));
    let tokens =
        analysis.tokens().into_iter().map(|(span, token)| mark(&places, span, colour(token)));
    let settings = analysis.settings().into_iter().map(|(name, setting)| match setting {
        Setting::Constant(value) => json!({ "name": name, "kind": "constant", "value": value }),
        Setting::Real(ends) => json!({ "name": name, "kind": "real", "ends": ends }),
        Setting::Natural => json!({ "name": name, "kind": "natural" }),
    });
    json!({
        "tokens": tokens.collect::<Value>(), "settings": settings.collect::<Value>(),
        "parses": analysis.diagnostics().is_empty(),
    })
}

pub fn complete(spec: &str, at: u32) -> Value {
    let item = |Completion { label, kind, rank, spelling, manual }| {
        let (signature, manual) = manual.unzip();
        json!({
            "label": label, "colour": colour(kind), "rank": rank, "spelling": spelling,
            "signature": signature, "manual": manual.map(as_html),
        })
    };
    skim(spec).complete(Utf16::new(spec).bytes(at)).items.into_iter().map(item).collect()
}

pub fn hover(Checked { places, analysis, .. }: &Checked, at: u32) -> Value {
    analysis
        .hover(places.bytes(at))
        .map(|(span, markdown)| mark(places, span, &as_html(&markdown)))
        .into()
}

/// Markdown with no links, images or HTML of its own.
fn as_html(markdown: &str) -> String {
    let events = Parser::new(markdown).filter_map(|event| match event {
        Event::Html(text) | Event::InlineHtml(text) => Some(Event::Text(text)),
        Event::Start(Tag::Link { .. } | Tag::Image { .. }) => None,
        Event::End(TagEnd::Link | TagEnd::Image) => None,
        event => Some(event),
    });
    let mut page = String::new();
    html::push_html(&mut page, events);
    page
}

#[derive(Deserialize)]
pub struct Table {
    text: String,
    name: String,
    /// The options of `chaincheck import` that are on, without their dashes.
    flags: Vec<String>,
}

/// A text that is a spec already stays as it is.
pub fn import(Table { text, name, flags }: Table) -> Value {
    let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
    if extension == "chain" || chaincheck::opens_as_spec(&text) {
        return json!({ "spec": text, "problems": [] });
    }
    let on = |flag: &str| flags.iter().any(|given| given == flag);
    let how = TableOptions {
        format: TableFormat::of_extension(extension).unwrap_or_default(),
        normalize: on("normalize"),
        transpose: on("transpose"),
        absorbing: on("absorbing"),
        rates: on("rates"),
        observed: on("observed"),
        ..TableOptions::default()
    };
    let places = Utf16::new(&text);
    let (spec, notes) = job(&[]).import(text, &name, how);
    json!({ "spec": spec, "problems": problems(&places, &notes.diagnostics()) })
}
