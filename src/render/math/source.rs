//! Screens and respells a user's LaTeX before pulldown-latex reads it.

use crate::derivation::visible;
use pulldown_latex::{Parser, Storage};

const LONGEST: usize = 4000;
pub(super) const DEEPEST: usize = 24;
/// The parser knows these, but they program TeX or paint the page. Of `\sideset` it drops the scripts.
const NOT_MATHEMATICS: &str = "def edef gdef xdef global let futurelet newcommand renewcommand \
    providecommand char color textcolor colorbox fcolorbox sideset";
/// Given no braces, the parser takes the rest of the formula as the argument of these.
const NEED_BRACES: &str = "text textrm textbf textit textsf texttt operatorname";
/// Commands for which the parser gives a look-alike character or the wrong spacing, each with what
/// it is given in their place.
const RESPELT: &str = r"mu=μ |=\Vert varnothing=∅ ast=∗ asymp=≍ ncong=≇ Game=⅁ surd=√ imath=𝚤
    jmath=𝚥 colon=\mathpunct{:} ulcorner=⌜ urcorner=⌝ llcorner=⌞ lrcorner=⌟ dprime='' trprime='''
    qprime=''''";

/// Why a formula is not set.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(in crate::render) enum Refusal {
    #[error("`\\{0}` is not a command of mathematics")]
    Command(String),
    #[error("`\\text` holds plain words, but this has `\\{0}` in it")]
    CommandInText(String),
    #[error("this formula cannot be read: {0}")]
    Malformed(String),
    #[error("this formula is beyond the limit of {LONGEST} bytes or {DEEPEST} levels")]
    TooLarge,
}

/// The formula as the parser is to read it.
pub(super) fn screened(typed: &str) -> Result<String, Refusal> {
    if typed.len() > LONGEST {
        return Err(Refusal::TooLarge);
    }
    if visible(typed) != typed {
        return Err(Refusal::Malformed("it holds a control character".into()));
    }
    if !columns_are_counted(typed) {
        return Err(Refusal::Malformed("`alignat` needs a count of columns, as in `{2}`".into()));
    }
    let typed = typed.replace("\\operatorname*", "\\mathop").replace(":=", "≔");
    let (mut source, mut rest) = (String::new(), typed.as_str());
    while let Some((before, name, after)) = next_command(rest) {
        let is_among = |names: &str| names.split(' ').any(|known| known == name);
        let next = after.trim_start();
        if is_among(NOT_MATHEMATICS) {
            return Err(Refusal::Command(name.into()));
        }
        if is_among(NEED_BRACES) && !next.starts_with('{') {
            return Err(Refusal::Malformed(format!("`\\{name}` needs braces after it")));
        }
        let respelt = |entry: &'static str| entry.strip_prefix(name)?.strip_prefix('=');
        source += before;
        source += &match RESPELT.split_whitespace().find_map(respelt) {
            Some(respelt) => format!("{respelt} "),
            // As in amsmath, the dots that end a list are low.
            None if name == "dots" && before.trim_end().ends_with(',') => "…".into(),
            None => format!("\\{name}"),
        };
        rest = after;
    }
    Ok(source + rest)
}

/// Escapes `%`, which would start a comment, and makes all spaces plain, as others panic the parser.
pub(super) fn push_typed(source: &mut String, c: char) {
    let backslashes = || source.len() - source.trim_end_matches('\\').len();
    match c {
        '%' if backslashes().is_multiple_of(2) => source.push_str("\\%"),
        _ if c.is_whitespace() => source.push(' '),
        _ => source.push(c),
    }
}

/// Whether each `alignat` has a short number as its argument. The parser panics on some others.
fn columns_are_counted(source: &str) -> bool {
    let is_count = |after: &str| {
        let argument = after.trim_start().strip_prefix('{').and_then(|rest| rest.split_once('}'));
        argument.is_some_and(|(count, _)| count.trim().parse::<u8>().is_ok())
    };
    source.split("\\begin").skip(1).filter_map(|rest| rest.split_once('}')).all(|(name, after)| {
        !(name.contains("alignat") || name.contains("alignedat")) || is_count(after)
    })
}

/// The text before the first command, that command's name, and the text after it.
fn next_command(source: &str) -> Option<(&str, &str, &str)> {
    let (before, after) = source.split_once('\\')?;
    let letters = after.len() - after.trim_start_matches(|c: char| c.is_ascii_alphabetic()).len();
    let (name, after) = after.split_at(letters.max(after.chars().next()?.len_utf8()));
    Some((before, name, after))
}

pub(super) fn commands(source: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(next_command(source), |found| next_command(found.2)).map(|found| found.1)
}

/// The parser's error does not name an unknown command, so each is tried by itself.
pub(super) fn refusal(source: &str, error: &str) -> Refusal {
    let is_unknown = |name: &&str| {
        let (alone, storage) = (format!("\\{name}"), Storage::new());
        let error = Parser::new(&alone, &storage).find_map(Result::err);
        error.is_some_and(|error| error.to_string().contains("unknown primitive"))
    };
    let reason = error.lines().next().unwrap_or_default().trim_start_matches("parsing error: ");
    match commands(source).find(is_unknown).filter(|_| reason.contains("unknown primitive")) {
        Some(name) => Refusal::Command(name.into()),
        None => Refusal::Malformed(reason.into()),
    }
}
