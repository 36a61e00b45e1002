//! Semantic colours: each name by what it stands for.

use super::analysis::{Analysis, occurrences};
use crate::eval::Builtin;
use crate::report::SymbolKind;
use crate::syntax::{self, Class};
use lsp_types::SemanticTokenType as Colour;
use lsp_types::*;

const COLOURS: [Colour; 13] = [
    Colour::KEYWORD,
    Colour::NUMBER,
    Colour::STRING,
    Colour::COMMENT,
    Colour::OPERATOR,
    Colour::ENUM_MEMBER,
    Colour::PROPERTY,
    Colour::CLASS,
    Colour::STRUCT,
    Colour::VARIABLE,
    Colour::FUNCTION,
    Colour::TYPE_PARAMETER,
    Colour::PARAMETER,
];

/// The one modifier, as a set of bits.
const BUILT_IN: u32 = 1;

pub(super) fn legend() -> SemanticTokensLegend {
    let token_modifiers = vec![SemanticTokenModifier::DEFAULT_LIBRARY];
    SemanticTokensLegend { token_types: COLOURS.to_vec(), token_modifiers }
}

fn of_symbol(kind: SymbolKind) -> Colour {
    match kind {
        SymbolKind::State => Colour::ENUM_MEMBER,
        SymbolKind::StateVariable => Colour::PROPERTY,
        SymbolKind::Kernel => Colour::CLASS,
        SymbolKind::Distribution => Colour::STRUCT,
        SymbolKind::Constant => Colour::VARIABLE,
        SymbolKind::Function => Colour::FUNCTION,
        SymbolKind::Param => Colour::TYPE_PARAMETER,
        SymbolKind::Local => Colour::PARAMETER,
    }
}

fn of_class(class: Class) -> Colour {
    match class {
        Class::Keyword => Colour::KEYWORD,
        Class::Number => Colour::NUMBER,
        Class::Quoted => Colour::STRING,
        Class::Comment => Colour::COMMENT,
        Class::Arrow => Colour::OPERATOR,
    }
}

fn of_builtin(name: &str) -> Colour {
    let is_called = Builtin::named(name).is_some_and(|builtin| builtin.signature.contains('('));
    if is_called { Colour::FUNCTION } else { Colour::VARIABLE }
}

pub(super) fn tokens(analysis: &Analysis, _: SemanticTokensParams) -> SemanticTokens {
    let (text, index) = (&analysis.text, &analysis.report.index);
    let symbols = index
        .symbols
        .iter()
        .flat_map(|symbol| occurrences(symbol).map(|span| (span, of_symbol(symbol.kind), 0)));
    let builtins = index.builtins.iter().map(|&(span, name)| (span, of_builtin(name), BUILT_IN));
    let others = syntax::highlight(&text.source, &analysis.file)
        .map(|(span, class)| (span, of_class(class), 0));
    let mut coloured: Vec<_> = symbols.chain(builtins).chain(others).collect();
    // Tokens may not overlap. The sort is stable, so a quoted state is a state and not a string.
    coloured.sort_by_key(|(span, ..)| span.start);
    coloured.dedup_by(|(next, ..), (kept, ..)| next.start < kept.end);
    let mut previous = Position::default();
    let encode = |(span, colour, token_modifiers_bitset)| {
        let Range { start, end } = text.range(span);
        let last = std::mem::replace(&mut previous, start);
        SemanticToken {
            delta_line: start.line - last.line,
            delta_start: start.character - if start.line == last.line { last.character } else { 0 },
            length: end.character - start.character,
            token_type: COLOURS.iter().position(|known| *known == colour).expect("it is listed")
                as u32,
            token_modifiers_bitset,
        }
    };
    SemanticTokens { result_id: None, data: coloured.into_iter().map(encode).collect() }
}
