//! The formatter. It keeps every token and the user's line breaks, and sets the white space.

mod align;
mod lines;
mod spacing;

use super::grammar::{JOINING_WORDS, Rule, Token, tokens};
use super::parse::parse;
use super::program::{Block, CommandKind};
use super::repair::line_end;
use super::tree::{DistributionBody, File, Kernel, KernelBody, StatementKind, States, WholeRule};
use crate::diagnostic::Diagnostic;

/// The text laid out in the standard way, or its syntax errors.
pub fn format(source: &str) -> Result<String, Vec<Diagnostic>> {
    let (file, errors) = parse(source);
    if !errors.is_empty() {
        return Err(errors);
    }
    let lines = lines::lay_out(&words(source, &file));
    let mark = if source.starts_with('\u{FEFF}') { "\u{FEFF}" } else { "" };
    Ok(mark.to_owned() + &align::join(lines, line_end(source)))
}

/// What a token does in its statement.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Keyword,
    /// `from`, `given` or `marks`, where it is not a name.
    Joiner,
    RuleStart,
    EntryStart,
    /// The first token of `x = …` in a program.
    SettingStart,
    BlockBrace,
    Other,
}

/// A token or a comment, with what the white space before it was.
#[derive(Clone, Copy)]
struct Word<'a> {
    token: Token,
    text: &'a str,
    role: Role,
    /// How many line ends come before it, up to two.
    breaks: u8,
    was_spaced: bool,
}

fn words<'a>(source: &'a str, file: &File) -> Vec<Word<'a>> {
    let mut roles = roles(source, file).into_iter().peekable();
    let (mut words, mut breaks, mut was_spaced) = (Vec::new(), 0, false);
    for token in tokens(source) {
        if matches!(token.rule, Rule::space | Rule::line_end) {
            breaks = (breaks + u8::from(token.rule == Rule::line_end)).min(2);
            was_spaced = true;
            continue;
        }
        let text = &source[token.span.range()];
        let joins = JOINING_WORDS.contains(&text) && spacing::ends_in_value(&words);
        let own = if joins { Role::Joiner } else { Role::Other };
        let role = roles.next_if(|&(at, _)| at == token.span.start).map_or(own, |found| found.1);
        words.push(Word { token, text, role, breaks, was_spaced });
        (breaks, was_spaced) = (0, false);
    }
    words
}

/// Where each token with a role starts, in order.
fn roles(source: &str, file: &File) -> Vec<(u32, Role)> {
    let mut roles = Vec::new();
    for statement in &file.statements {
        let span = statement.span;
        roles.extend(statement.hide.map(|hide| (hide.start, Role::Keyword)));
        roles.push((span.start, Role::Keyword));
        match &statement.kind {
            StatementKind::States(States::Reachable { words, .. }) => {
                roles.push((words.start, Role::Joiner));
                roles.push((words.end - "from".len() as u32, Role::Joiner));
            }
            StatementKind::Kernel(Kernel { body: KernelBody::Program(program), .. }) => {
                command_roles(&program.block, &mut roles);
            }
            _ => {}
        }
        let Some(lines) = block_lines(&statement.kind) else { continue };
        let open = tokens(&source[span.range()]).find(|token| token.rule == Rule::open_brace);
        roles.extend(open.map(|open| (span.start + open.span.start, Role::BlockBrace)));
        roles.extend(lines);
        roles.push((span.end - 1, Role::BlockBrace));
    }
    roles
}

fn command_roles(block: &Block, roles: &mut Vec<(u32, Role)>) {
    roles.push((block.span.start, Role::BlockBrace));
    for command in &block.commands {
        let is_setting = matches!(command.kind, CommandKind::Set(..));
        roles.push((
            command.span.start,
            if is_setting { Role::SettingStart } else { Role::Keyword },
        ));
        command.block.iter().for_each(|inner| command_roles(inner, roles));
    }
    roles.push((block.span.end - 1, Role::BlockBrace));
}

fn block_lines(statement: &StatementKind) -> Option<Vec<(u32, Role)>> {
    let start = |rule: WholeRule| (rule.span().start, Role::RuleStart);
    match statement {
        StatementKind::Kernel(kernel) => match &kernel.body {
            KernelBody::Rules(rules) => Some(WholeRule::all(rules).map(start).collect()),
            KernelBody::Matrix(_) | KernelBody::Program(_) => None,
        },
        StatementKind::Target(masses) | StatementKind::Dist(masses) => match &masses.body {
            DistributionBody::Table(entries) => Some(
                entries.iter().map(|(state, _)| (state.span.start, Role::EntryStart)).collect(),
            ),
            DistributionBody::Formula(_) => None,
        },
        _ => None,
    }
}
