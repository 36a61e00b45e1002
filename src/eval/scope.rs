//! The names that a file has declared so far.

use super::builtins::Input;
use super::code::Function;
use super::errors::codes;
use super::family::Family;
use super::values::Datum;
use crate::chain::countable::Line;
use crate::chain::sizes::Segment;
use crate::diagnostic::{Diagnostic, Span};
use crate::proof::Node;
use crate::report::{Index, Symbol, SymbolKind};
use crate::syntax::Name;
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::Arc;

/// Stands for a kernel or target whose name cannot be used. No file can declare it.
pub const NAMELESS: &str = "\n";

/// What a state is declared as if its bare name means something else.
pub fn quoted_key(name: &str) -> String {
    format!("\"{name}\"")
}

#[derive(Debug, Default)]
pub struct Scope {
    globals: FxHashMap<Arc<str>, Global>,
    pub states: States,
    /// Set if the space is countable.
    pub line: Option<Line>,
    /// Set if a parameter is the size.
    pub segment: Option<Segment>,
    /// The state variables, in order.
    pub variables: Vec<Arc<str>>,
    /// Those with errors too, so that a later line is not read as being about another.
    pub kernels: Vec<Arc<str>>,
    pub families: Vec<Arc<Family>>,
    pub target: Option<Arc<str>>,
    /// The first distribution that is not the target.
    pub other_law: Option<Arc<str>>,
    /// The names of chains, and of values that depend on their paths.
    pub random: FxHashSet<Arc<str>>,
    pub ahead: Ahead,
    /// Whether some parameter has no value yet.
    pub has_parameters: bool,
    /// The expression that is being shown, which alone may be `eigenvalues(K)`.
    pub shown: Span,
    /// `None` unless an editor asked for it.
    pub index: Option<Index>,
}

/// What the whole file declares, known before its first line is run.
#[derive(Debug, Default)]
pub struct Ahead {
    pub names: FxHashMap<Box<str>, Span>,
    pub states: Option<Span>,
    pub target: Option<Span>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum States {
    #[default]
    Undeclared,
    /// They were needed before their declaration, and that is reported.
    Missed,
    Failed,
    /// They are whatever the first kernel reaches, and that has not been run yet.
    Pending,
    Declared,
}

#[derive(Clone, Debug)]
pub struct Global {
    pub meaning: Meaning,
    pub span: Span,
    /// Its place among the index's symbols.
    pub symbol: usize,
}

#[derive(Clone, Debug)]
pub enum Meaning {
    /// A named state, or a named part of one.
    State(Arc<str>),
    /// The state variable for this place.
    Variable(usize),
    Value(Datum),
    Function(Arc<Function>),
    Family(Arc<Family>),
    /// Its declaration has an error, which is reported.
    Failed,
}

impl Meaning {
    pub fn step(node: Node) -> Self {
        Self::Value(Datum::Step(node))
    }
}

/// Where one argument of a built-in comes from.
#[derive(Clone, Debug)]
pub enum Source {
    /// The argument written at this place.
    Given(usize),
    Declared(Arc<str>),
    /// The stationary distribution of the first argument.
    Stationary,
}

/// Why the arguments of a built-in cannot be filled in.
#[derive(Clone, Copy, Debug)]
pub enum Unfilled {
    Count,
    Kernel,
    Target,
}

impl Scope {
    pub fn get(&self, name: &str) -> Option<&Global> {
        self.globals.get(name)
    }

    pub fn globals(&self) -> impl Iterator<Item = (&str, &Global)> {
        self.globals.iter().map(|(name, global)| (&**name, global))
    }

    /// Declares a name, unless it is taken.
    pub fn declare(
        &mut self,
        name: &Name,
        kind: SymbolKind,
        meaning: Meaning,
    ) -> Result<(), Box<Diagnostic>> {
        self.require_new(name)?;
        let symbol = self.note_definition(name, kind);
        if let (Some(index), Meaning::Value(Datum::Step(node))) = (&mut self.index, &meaning) {
            index.symbols[symbol].node = Some(*node);
        }
        self.globals.insert(Arc::from(&*name.text), Global { meaning, span: name.span, symbol });
        Ok(())
    }

    pub fn require_new(&self, name: &Name) -> Result<(), Box<Diagnostic>> {
        let Some(earlier) = self.get(&name.text) else { return Ok(()) };
        let first = match earlier.meaning {
            Meaning::State(_) => "first declared here, as a state",
            Meaning::Variable(_) => "first declared here, as a state variable",
            _ => "first declared here",
        };
        Err(Diagnostic::error(&codes::DECLARED_TWICE, format!("`{}` is declared twice", name.text))
            .label(name.span, "declared again")
            .label(earlier.span, first)
            .help("a name keeps one meaning through the whole file, so give one of them another")
            .into())
    }

    /// Adds a symbol to the index, and gives its place there.
    pub fn note_definition(&mut self, name: &Name, kind: SymbolKind) -> usize {
        let Some(index) = &mut self.index else { return 0 };
        let (definition, name) = (name.span, name.text.to_string());
        index.symbols.push(Symbol { name, kind, definition, uses: Vec::new(), node: None });
        index.symbols.len() - 1
    }

    pub fn note_use(&mut self, symbol: usize, span: Span) {
        if let Some(index) = &mut self.index {
            index.symbols[symbol].uses.push(span);
        }
    }

    /// The arguments of a built-in that is called with `given` of them.
    pub fn fill(&self, inputs: &[Input], given: usize) -> Result<Vec<Source>, Unfilled> {
        let count =
            |wanted: fn(&Input) -> bool| inputs.iter().filter(|input| wanted(input)).count();
        let required = count(|input| *input != Input::Optional);
        if (required..=inputs.len()).contains(&given) {
            return Ok((0..given).map(Source::Given).collect());
        }
        let targets = count(|input| matches!(input, Input::Target | Input::TargetOrStationary));
        let no_kernel = given == 0 && inputs.first() == Some(&Input::Kernel);
        if given + targets + usize::from(no_kernel) != required {
            return Err(Unfilled::Count);
        }
        let mut places = 0..;
        let source = |input: &Input| match (input, &self.target, &self.kernels[..]) {
            (Input::Kernel, _, [only]) if no_kernel => Ok(Source::Declared(only.clone())),
            (Input::Kernel, ..) if no_kernel => Err(Unfilled::Kernel),
            (Input::Target | Input::TargetOrStationary, Some(target), _) => {
                Ok(Source::Declared(target.clone()))
            }
            (Input::TargetOrStationary, ..) if self.has_no_law() => Ok(Source::Stationary),
            (Input::Target | Input::TargetOrStationary, ..) => Err(Unfilled::Target),
            _ => Ok(Source::Given(places.next().unwrap_or_default())),
        };
        inputs[..required].iter().map(source).collect()
    }

    /// Whether these arguments are the state variables in another order.
    pub fn are_reordered(&self, arguments: &[Arc<str>]) -> bool {
        arguments != self.variables && arguments.iter().sorted().eq(self.variables.iter().sorted())
    }

    /// Whether a reader could take π for nothing but the stationary distribution.
    fn has_no_law(&self) -> bool {
        let named = |name| self.get(name).is_some();
        self.ahead.target.is_none() && self.other_law.is_none() && !named("pi") && !named("π")
    }
}
