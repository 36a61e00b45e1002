//! Completion: keywords where a statement starts, and elsewhere the names in scope.

use super::{Analysis, Token, touches};
use crate::diagnostic::Span;
use crate::eval::BUILTINS;
use crate::report::{Symbol, SymbolKind};
use crate::syntax::{self, COMMAND_WORDS, Class, Keyword, RESERVED_WORDS};
use itertools::Itertools;

const MOST_NAMES: usize = 500;

#[derive(Clone, Debug, Default)]
pub struct Completions {
    pub items: Vec<Completion>,
    /// The list was cut, so ask again as more is typed.
    pub is_incomplete: bool,
}

#[derive(Clone, Debug)]
pub struct Completion {
    pub label: String,
    pub kind: Token,
    /// Items of a lower rank come first.
    pub rank: u8,
    /// How a declared name is typed, with any quotes that it needs.
    pub spelling: Option<String>,
    /// How a built-in is called, and its manual entry in Markdown.
    pub manual: Option<(&'static str, &'static str)>,
}

impl Analysis {
    pub fn complete(&self, offset: u32) -> Completions {
        let Some(before) = self.report().source.get(..offset as usize) else {
            return Completions::default();
        };
        let line = before.rsplit(['\n', '\r']).next().unwrap_or(before);
        let before_word = line.trim_end_matches(|c: char| c.is_alphanumeric() || c == '_');
        let word = Span { start: offset - (line.len() - before_word.len()) as u32, end: offset };
        if is_in_text(line) {
            return Completions::default();
        }
        let keyword = |word, rank| item(word, Token::Syntax(Class::Keyword), rank);
        if before_word.trim() == "hide" {
            let declarations = Keyword::ALL.iter().filter(|(keyword, _)| keyword.declares());
            let items = declarations.map(|(_, word)| keyword(word, 0));
            return Completions { is_incomplete: false, items: items.collect() };
        }
        if self
            .statement_at(offset)
            .map_or(before_word.trim().is_empty(), |s| s.span.start >= word.start)
        {
            let items = Keyword::ALL.iter().map(|(_, word)| keyword(word, 0));
            return Completions { is_incomplete: false, items: items.collect() };
        }
        let symbols = self.report().index.symbols.iter();
        let mut names = symbols.filter(|symbol| is_visible(self, symbol, word)).collect_vec();
        let is_incomplete = names.len() > MOST_NAMES;
        if is_incomplete {
            names.retain(|symbol| symbol.name.starts_with(&line[before_word.len()..]));
            names.truncate(MOST_NAMES);
        }
        let declared =
            names.iter().rev().unique_by(|symbol| &symbol.name).map(|symbol| Completion {
                spelling: Some(syntax::spell_state(&symbol.name)),
                ..item(&symbol.name, Token::Declared(symbol.kind), 0)
            });
        let unhidden = BUILTINS.iter().filter(|it| names.iter().all(|name| name.name != it.name));
        let builtins = unhidden.map(|builtin| Completion {
            manual: Some((builtin.signature, builtin.manual)),
            ..item(builtin.name, Token::builtin(builtin.name), 1)
        });
        let starts_command =
            before_word.trim_end().chars().next_back().is_none_or(|last| "{};".contains(last));
        let head = self.statement_at(offset).map(|own| &before[own.span.start as usize..]);
        let is_in_program = head
            .and_then(|text| text.split_once('{'))
            .is_some_and(|(head, _)| syntax::starts_program(head));
        let commands = COMMAND_WORDS.iter().filter(|_| starts_command && is_in_program);
        let words = commands
            .map(|word| keyword(word, 0))
            .chain(RESERVED_WORDS.iter().map(|word| keyword(word, 2)));
        Completions { is_incomplete, items: declared.chain(builtins).chain(words).collect() }
    }
}

/// Whether a line so far ends in a comment or prose, outside any `` `=EXPR` ``.
fn is_in_text(line: &str) -> bool {
    let last = syntax::highlight(line, &Default::default()).last();
    let in_value = line.rsplit_once('`').is_some_and(|(_, code)| code.starts_with('='));
    matches!(last, Some((_, Class::Comment))) && !in_value
}

/// A loop's variable is used before it is declared, so it counts throughout its statement.
fn is_visible(analysis: &Analysis, symbol: &Symbol, word: Span) -> bool {
    match symbol.kind {
        SymbolKind::Local => analysis.statement_at(word.end).is_some_and(|statement| {
            touches(statement.span, symbol.definition.start)
                && symbol.definition.start != word.start
        }),
        _ => symbol.definition.end <= word.start,
    }
}

fn item(label: &str, kind: Token, rank: u8) -> Completion {
    Completion { label: label.to_owned(), kind, rank, spelling: None, manual: None }
}
