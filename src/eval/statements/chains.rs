//! `chain X = K from START`.

use super::Evaluator;
use crate::diagnostic::Span;
use crate::eval::code::{Body, Kind};
use crate::eval::halt::{At, Outcome};
use crate::eval::scope::Meaning;
use crate::eval::values::Datum;
use crate::proof::Op;
use crate::report::{Declaration, DeclarationKind, SymbolKind};
use crate::syntax::Chain;

pub fn declare(eval: &mut Evaluator, chain: &Chain, span: Span) -> Outcome<Declaration> {
    let name = &chain.name;
    eval.scope.random.insert((*name.text).into());
    eval.declare(name, SymbolKind::Constant, |eval| {
        let mut resolver = eval.resolver();
        resolver.require_states(span);
        // Its name keeps it apart from another chain with the same kernel and start.
        let label = resolver.node(name.span, Kind::Constant(Datum::Name((*name.text).into())), []);
        let mut parts = vec![resolver.expr(&chain.kernel), label];
        parts.extend(chain.start.iter().map(|start| resolver.expr(start)));
        let code = resolver.node(span, Kind::Apply(Op::Process), parts);
        let body = Body { code, slots: resolver.finish()? };
        let process = eval.run(|machine| machine.log(&body).and_then(|datum| machine.node(&datum)));
        let node = eval.name_step(&name.text, process.at(span)?)?;
        Ok((
            Meaning::step(node),
            Declaration::new(DeclarationKind::Chain, &name.text, Some(node), None),
        ))
    })
}
