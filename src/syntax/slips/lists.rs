//! Commas that are missing from a list, or that stand for decimal points.

use super::site::Site;
use crate::diagnostic::Diagnostic;
use crate::syntax::grammar::Rule;
use crate::syntax::repair::{Edit, insert, replace};
use crate::syntax::tree::Keyword;
use crate::syntax::{codes, commas};

fn is_integer(site: &Site, at: usize) -> bool {
    site.rule(at) == Rule::number && site.word(at).bytes().all(|byte| byte.is_ascii_digit())
}

fn is_decimal_comma(site: &Site, at: usize) -> bool {
    site.rule(at) == Rule::comma
        && site.touches_previous(at)
        && site.touches_previous(at + 1)
        && is_integer(site, at - 1)
        && site.rule(at + 1) == Rule::number
        && !site.word(at + 1).contains('.')
}

/// `let p = 0,5`, and `a: 0,5` in a table.
pub(super) fn decimal_comma(site: &Site) -> Option<Diagnostic> {
    let in_table = site.start == Rule::entries && site.expects(Rule::colon);
    let comma = if in_table { site.at.checked_sub(2)? } else { site.at };
    is_decimal_comma(site, comma).then(|| {
        let is_decimal =
            |&at: &usize| is_decimal_comma(site, at) && site.rule(at + 2) != Rule::colon;
        let others = site.level(comma + 1).filter(is_decimal);
        let commas: Vec<_> = std::iter::once(comma).chain(others).map(|at| site.span(at)).collect();
        commas::inside_numbers(site.text, site.shown(commas[0]), &commas)
    })
}

/// `states 1 2 3`, `for i in A j in B`.
pub(super) fn spaced_items(site: &Site) -> Option<Diagnostic> {
    let is_list = site.lists_states() || site.rule(site.at + 1) == Rule::in_word;
    (is_list && site.expects_operator() && site.lacks_separator(site.at)).then(|| {
        let places = site.level(site.at).filter(|&at| site.lacks_separator(at));
        let error = site.error(&codes::MISSING_COMMA, "a comma is missing before this", "");
        site.suggest(error, places.map(|at| insert(site.span(at - 1).end, ",")).collect())
    })
}

/// `[0.5 0.5; 1 0]`, as MATLAB has it, and `[[0.5 0.5] [1 0]]`, as NumPy prints it.
pub(super) fn bare_matrix(site: &Site) -> Option<Diagnostic> {
    let (inner, found) = (site.enclosing(site.at)?, site.found().rule);
    let are_numbers = found == Rule::number && site.rule(site.at - 1) == Rule::number;
    let is_list = site.rule(inner) != Rule::open_paren || are_numbers;
    // With no comma before it, a row is read as an index into the row before.
    let is_index = starts_row(site, inner) && site.enclosing(inner).is_some();
    let is_slip = found == Rule::semicolon
        || is_list && site.lacks_separator(site.at)
        || is_index && found == Rule::comma;
    let outer =
        |&open: &usize| site.enclosing(open).filter(|&at| site.rule(at) == Rule::open_square);
    let open = std::iter::successors(is_slip.then_some(inner), outer).last()?;
    let list = List::new(site, open, site.partner(open)?);
    let message = match (list.needs_rows, is_index) {
        (true, _) => "a matrix needs commas between its entries, and brackets around each row",
        (false, true) => "the rows of a matrix are separated by commas",
        (false, false) => "entries are separated by commas",
    };
    let label = if found == Rule::semicolon { "" } else { "a comma is missing before this" };
    let place = site.span(if is_index { inner } else { site.at });
    let error = Diagnostic::error(&codes::MISSING_COMMA, message).label(place, label);
    let edits = Some(list.edits()).filter(|edits| !edits.is_empty())?;
    Some(error.suggest(site.text, site.stretch(open, list.close), edits))
}

fn starts_row(site: &Site, at: usize) -> bool {
    at > 0 && site.rule(at) == Rule::open_square && site.rule(at - 1) == Rule::close_square
}

/// What stands between two brackets, to be punctuated.
struct List<'s, 'a> {
    site: &'s Site<'a>,
    open: usize,
    close: usize,
    has_commas: bool,
    /// Whether it has rows with no brackets of their own.
    needs_rows: bool,
}

impl<'s, 'a> List<'s, 'a> {
    fn new(site: &'s Site<'a>, open: usize, close: usize) -> Self {
        let any = |test: &dyn Fn(usize) -> bool| (open + 2..close).any(test);
        let has_commas = any(&|at| site.rule(at) == Rule::comma && !is_decimal_comma(site, at));
        let has_semicolon = any(&|at| site.rule(at - 1) == Rule::semicolon);
        let has_rows = match site.keyword() {
            Some(Keyword::Target | Keyword::Dist) => false,
            Some(Keyword::Kernel | Keyword::Rates) => {
                has_semicolon || any(&|at| site.starts_line(at))
            }
            _ => has_semicolon,
        };
        let is_flat = site.rule(open) == Rule::open_square
            && !any(&|at| site.rule(at - 1) == Rule::open_square);
        Self { site, open, close, has_commas, needs_rows: has_rows && is_flat }
    }

    fn edits(&self) -> Vec<Edit> {
        let mut edits: Vec<_> =
            (self.open + 2..self.close).flat_map(|at| self.edits_at(at)).collect();
        if self.needs_rows {
            edits.insert(0, insert(self.site.span(self.open + 1).start, "["));
            edits.push(insert(self.site.span(self.close - 1).end, "]"));
        }
        edits
    }

    fn edits_at(&self, at: usize) -> Vec<Edit> {
        let site = self.site;
        let (span, previous_end) = (site.span(at), site.span(at - 1).end);
        match site.rule(at) {
            Rule::semicolon if at + 1 == self.close => vec![replace(span, "")],
            Rule::semicolon if self.needs_rows => {
                vec![replace(span, "],"), insert(site.span(at + 1).start, "[")]
            }
            Rule::semicolon => vec![replace(span, ",")],
            Rule::comma if self.is_point(at) => vec![replace(span, ".")],
            _ if !self.starts_entry(at) => Vec::new(),
            _ if self.needs_rows && site.starts_line(at) => {
                vec![insert(previous_end, "],"), insert(span.start, "[")]
            }
            _ => vec![insert(previous_end, ",")],
        }
    }

    /// Whether an entry starts at a token with no comma before it. `[1 -1]` has two entries.
    fn starts_entry(&self, at: usize) -> bool {
        let site = self.site;
        let is_sign = site.rule(at) == Rule::minus
            && site.follows_value(at)
            && !site.touches_previous(at)
            && site.touches_previous(at + 1);
        site.lacks_separator(at) || starts_row(site, at) || is_sign && !self.has_commas
    }

    /// `0,1` is left alone: it is as likely to be two entries.
    fn is_point(&self, comma: usize) -> bool {
        let site = self.site;
        !self.has_commas
            && site.word(comma - 1) == "0"
            && !matches!(site.word(comma + 1), "0" | "1")
    }
}
