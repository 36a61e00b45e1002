//! Colours: each name by what it stands for.

use super::{Analysis, Class, SymbolKind, occurrences};
use crate::diagnostic::Span;
use crate::eval::Builtin;
use crate::syntax;

/// What a piece of a spec is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Token {
    Declared(SymbolKind),
    Builtin { is_function: bool },
    Syntax(Class),
}

impl Token {
    /// The colours, under the names that the Language Server Protocol has for them.
    pub const COLOURS: [(Self, &str); 13] = [
        (Self::Syntax(Class::Keyword), "keyword"),
        (Self::Syntax(Class::Number), "number"),
        (Self::Syntax(Class::Quoted), "string"),
        (Self::Syntax(Class::Comment), "comment"),
        (Self::Syntax(Class::Arrow), "operator"),
        (Self::Declared(SymbolKind::State), "enumMember"),
        (Self::Declared(SymbolKind::StateVariable), "property"),
        (Self::Declared(SymbolKind::Kernel), "class"),
        (Self::Declared(SymbolKind::Distribution), "struct"),
        (Self::Declared(SymbolKind::Constant), "variable"),
        (Self::Declared(SymbolKind::Function), "function"),
        (Self::Declared(SymbolKind::Param), "typeParameter"),
        (Self::Declared(SymbolKind::Local), "parameter"),
    ];

    /// A place in [`Token::COLOURS`]. A built-in has the colour of a declared name of its kind.
    pub fn colour(self) -> usize {
        let token = match self {
            Self::Builtin { is_function: true } => Self::Declared(SymbolKind::Function),
            Self::Builtin { is_function: false } => Self::Declared(SymbolKind::Constant),
            other => other,
        };
        Self::COLOURS.iter().position(|(known, _)| *known == token).expect("it is listed")
    }

    pub(super) fn builtin(name: &str) -> Self {
        Self::Builtin {
            is_function: Builtin::named(name).is_some_and(|it| it.signature.contains('(')),
        }
    }
}

impl Analysis {
    /// In order, and with no overlap.
    pub fn tokens(&self) -> Vec<(Span, Token)> {
        let (source, index) = (&self.report().source, &self.report().index);
        let names = index
            .symbols
            .iter()
            .flat_map(|it| occurrences(it).map(|span| (span, Token::Declared(it.kind))));
        let builtins = index.builtins.iter().map(|&(span, name)| (span, Token::builtin(name)));
        let others =
            syntax::highlight(source, &self.file).map(|(span, class)| (span, Token::Syntax(class)));
        let mut tokens: Vec<_> = names.chain(builtins).chain(others).collect();
        // The sort is stable, so a quoted state is a state and not a string.
        tokens.sort_by_key(|(span, _)| span.start);
        tokens.dedup_by(|(next, _), (kept, _)| next.start < kept.end);
        tokens
    }
}
