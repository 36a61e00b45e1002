//! Statements about a chain that is given as data, and so is declared by no line.

use super::Session;
use crate::chain::{Matrix, Shape, StateSpace, Value, Vector};
use crate::diagnostic::{Diagnostic, Span};
use crate::eval::Entries;
use crate::eval::builtins::Builtin;
use crate::eval::errors::codes;
use crate::eval::halt::Outcome;
use crate::eval::scope::{Meaning, quoted_key};
use crate::proof::Op;
use crate::report::{Declaration, DeclarationKind, Item, ItemKind, SymbolKind};
use crate::syntax::{self, Name, Statement, StatementKind};
use std::sync::Arc;

const TARGET: &str = "pi";
/// In a larger space only the names that the statements hold are declared.
const MOST_NAMED: usize = 1000;

impl Session<'_> {
    /// Runs the source after declaring a chain, and these weights as the target `pi`.
    pub fn run_about(
        &mut self,
        states: StateSpace,
        matrix: Matrix,
        entries: Entries,
        weights: Option<Vector>,
    ) {
        let declared = self.declare_matrix(states, matrix, entries).and_then(|(name, kernel)| {
            self.declare_given(name, SymbolKind::Kernel, Meaning::step(kernel));
            self.eval.scope.kernels.push(name.into());
            weights.map_or(Ok(()), |weights| self.declare_target(weights))
        });
        self.eval.recover(declared, Span::default());
        self.eval.errors.drop_labels();
        if self.eval.errors.has_error() {
            return;
        }
        let statements = syntax::parse(self.eval.source).0.statements;
        statements.iter().for_each(|statement| self.refuse_second(statement));
        if !self.eval.errors.has_error() {
            statements.iter().for_each(|statement| self.look_ahead(statement));
            self.declare_state_names();
            (self.decimals, self.hidden) = Default::default();
            self.run_file();
        }
    }

    fn declare_given(&mut self, text: &str, kind: SymbolKind, meaning: Meaning) {
        let name = Name { span: Span::default(), text: text.into() };
        self.eval.scope.declare(&name, kind, meaning).ok();
    }

    fn declare_target(&mut self, weights: Vector) -> Outcome<()> {
        let weights = self.eval.prover.literal(weights)?;
        let law = self.eval.prover.apply(Op::Normalize, &[weights])?;
        let node = self.eval.name_step(TARGET, law)?;
        let declaration = Declaration::new(DeclarationKind::Target, TARGET, Some(node), None);
        self.items.push(Item { span: None, kind: ItemKind::Declaration(declaration) });
        self.declare_given(TARGET, SymbolKind::Distribution, Meaning::step(node));
        self.eval.scope.target = Some(TARGET.into());
        Ok(())
    }

    fn refuse_second(&mut self, statement: &Statement) {
        let given = match statement.kind {
            StatementKind::States(_) => "states",
            StatementKind::Target(_) if self.eval.scope.target.is_some() => "target",
            _ => return,
        };
        let message = format!("this chain has its {given} from data");
        let error = Diagnostic::error(&codes::DECLARED_TWICE, message);
        let error = error.label(self.eval.first_line(statement.span), "");
        self.eval.errors.push(error.help("leave this line out"));
    }

    /// Data cannot rename a state, so one whose name is needed for something else is only quoted.
    fn declare_state_names(&mut self) {
        let (space, source) = (self.eval.space.states.clone(), self.eval.source);
        let Shape::Listed(states) = space.shape() else { return };
        let (text, mut names) = (syntax::normal_form(source), Vec::new());
        states.iter().for_each(|state| collect_names(state, &mut names));
        let is_wanted = |name: &&Arc<str>| {
            states.len() <= MOST_NAMED || name.contains(['"', '\\']) || text.contains(&***name)
        };
        for name in names.into_iter().filter(is_wanted) {
            let scope = &self.eval.scope;
            let is_taken =
                scope.get(name).is_some_and(|it| !matches!(it.meaning, Meaning::State(_)))
                    || scope.ahead.names.contains_key(&**name)
                    || Builtin::named(name).is_some() && text.contains(&format!("{name}("));
            let key = if is_taken { &quoted_key(name) } else { &**name };
            self.declare_given(key, SymbolKind::State, Meaning::State(name.clone()));
        }
    }
}

fn collect_names<'a>(value: &'a Value, names: &mut Vec<&'a Arc<str>>) {
    match value {
        Value::Name(name) => names.push(name),
        Value::Sequence(items) | Value::Set(items) => {
            items.iter().for_each(|item| collect_names(item, names))
        }
        _ => {}
    }
}
