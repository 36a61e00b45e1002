//! Where each name is declared and used, for an editor.

use crate::chain::State;
use crate::diagnostic::Span;
use crate::number::Scalar;
use crate::proof::Node;

/// Uses are found before anything is computed, so they include failed lines and untaken branches.
#[derive(Clone, Debug, Default)]
pub struct Index {
    /// In the order of their declarations.
    pub symbols: Vec<Symbol>,
    /// Each use of a built-in, with its name in `eval::BUILTINS`.
    pub builtins: Vec<(Span, &'static str)>,
    pub rests: Vec<Rest>,
}

impl Index {
    /// Puts the uses in the order of the file, each once, however often its line was read.
    pub(crate) fn tidied(mut self) -> Self {
        for symbol in &mut self.symbols {
            symbol.uses.sort();
            symbol.uses.dedup();
        }
        self.builtins.sort();
        self.builtins.dedup();
        self
    }
}

/// A name that the file declares. The spans of a quoted state include its quotes.
#[derive(Clone, Debug)]
pub struct Symbol {
    pub name: String,
    pub kind: SymbolKind,
    pub definition: Span,
    pub uses: Vec<Span>,
    /// The step that holds its value, if it is a valid kernel, distribution or constant.
    pub node: Option<Node>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SymbolKind {
    /// A named state, or a named part of one.
    State,
    StateVariable,
    Kernel,
    Distribution,
    Constant,
    Function,
    Param,
    /// An argument or a loop variable.
    Local,
}

/// What one `rest` came to.
#[derive(Clone, Debug)]
pub struct Rest {
    pub span: Span,
    /// Its value in each of the first rows where it applies. In a distribution, its own state.
    pub values: Vec<(State, Scalar)>,
}
