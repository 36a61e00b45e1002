//! Works out what was meant where the grammar fails, and says so in the user's terms.

mod brackets;
mod characters;
mod declarations;
mod expected;
mod foreign;
mod guess;
mod lists;
mod operators;
mod programs;
mod questions;
mod rules;
mod sheets;
mod site;
mod starts;

pub(super) use brackets::unclosed_block;
pub(super) use guess::salvage;

use super::grammar::{Grammar, Rule};
use super::repair::{Edit, apply};
use crate::diagnostic::{Diagnostic, Span};
use pest::Parser;
use pest::error::Error;
use site::Site;

/// Each knows one kind of slip. The first that recognises the site explains it.
const DETECTORS: &[fn(&Site) -> Option<Diagnostic>] = &[
    foreign::block_comment,
    foreign::line_comment,
    programs::command,
    programs::command_among_rules,
    programs::head,
    sheets::word_as_name,
    sheets::hide,
    sheets::after_solution,
    sheets::lone_marks,
    sheets::own_number,
    sheets::marks,
    starts::missing_keyword,
    starts::rule_outside_kernel,
    starts::statement_in_block,
    brackets::open_quote,
    declarations::reserved_word,
    starts::leading_operator,
    starts::unknown_keyword,
    declarations::head,
    declarations::state_name,
    declarations::param_with_value,
    declarations::definition_sign,
    lists::decimal_comma,
    rules::misspelt_arrow,
    rules::move_after_clause,
    rules::second_arrow,
    rules::condition_word,
    rules::missing_colon,
    rules::missing_comma,
    lists::bare_matrix,
    questions::condition,
    questions::second_condition,
    questions::start,
    foreign::spaced_percent,
    foreign::ellipsis,
    foreign::operator,
    operators::named_argument,
    operators::single_equals,
    foreign::inner_conditional,
    foreign::conditional,
    foreign::postfix,
    foreign::two_indices,
    foreign::colon_range,
    foreign::prefix,
    foreign::mod_call,
    characters::stray,
    brackets::half_open_interval,
    brackets::unbalanced,
    starts::shared_line,
    operators::split_number,
    lists::spaced_items,
    operators::bare_argument,
    operators::missing_times,
];

/// A line is read again after each repair, to find its other slips, if it is no longer than this.
const LONGEST_RETRIED: usize = 10_000;
const MOST_SLIPS: usize = 6;

/// Explains why `line` did not parse as `start`.
pub(super) fn diagnose(
    source: &str,
    line: Span,
    start: Rule,
    mut error: Error<Rule>,
) -> Vec<Diagnostic> {
    let mut text = source[line.range()].to_owned();
    let (mut found, mut repairs) = (Vec::new(), Vec::<Vec<Edit>>::new());
    let mut repaired_to = 0;
    while found.len() < MOST_SLIPS {
        let site = Site::new(&text, start, &error);
        let known = DETECTORS.iter().find_map(|detect| detect(&site));
        // After a repair, only a recognised slip further on is surely independent of it.
        if !found.is_empty() && (known.is_none() || site.found().span.start < repaired_to) {
            break;
        }
        let slip = known.unwrap_or_else(|| expected::explain(&site));
        let edits = slip.fixes.first().map(|fix| fix.edits.clone());
        found.push(relocate(slip, &repairs, line.start));
        let retry = text.len() <= LONGEST_RETRIED && !site.lacks_keyword();
        let Some(edits) = edits.filter(|_| retry) else { break };
        repaired_to = edits[0].0.start + edits[0].1.len() as u32;
        text = apply(&text, Span::new(0, text.len()), &edits);
        repairs.push(edits);
        let Err(next) = Grammar::parse(start, &text) else { break };
        error = next;
    }
    found
}

/// Moves spans from a repaired copy of a line back to the file.
fn relocate(mut slip: Diagnostic, repairs: &[Vec<Edit>], offset: u32) -> Diagnostic {
    let original = |at| repairs.iter().rev().fold(at, |at, edits| before_edits(at, edits)) + offset;
    let edits = slip.fixes.iter_mut().flat_map(|fix| &mut fix.edits);
    for (span, _) in slip.labels.iter_mut().chain(edits) {
        *span = Span { start: original(span.start), end: original(span.end) };
    }
    slip
}

/// Where a position of edited text was before the edits.
fn before_edits(mut at: u32, edits: &[Edit]) -> u32 {
    for (span, text) in edits {
        if at <= span.start {
            break;
        }
        at = span.end + (at - span.start).saturating_sub(text.len() as u32);
    }
    at
}
