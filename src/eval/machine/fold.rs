//! Works out, once, the parts of a rule or function that no variable affects.

use super::{Machine, Mode, fast_path, least_work};
use crate::eval::builtins::Gather;
use crate::eval::code::{Clause, Code, Function, Kind};
use crate::eval::values::Datum;
use crate::syntax::Operator;

/// A set of sequences with at most this many items in all is listed before a loop runs over it.
const LARGEST_LISTED_SOURCE: u64 = 1 << 20;

impl Machine<'_> {
    /// Code for running without a log. A part that fails is kept as it is: a guard may keep it
    /// from ever running, and if it does run, it fails again with its variables known.
    pub fn fold(&mut self, code: &Code) -> Code {
        let mut folded = self.fold_parts(code);
        if folded.is_closed()
            && let Ok(datum) = self.known(&folded)
        {
            (folded.kind, folded.parts) = (Kind::Constant(datum), Box::default());
        }
        folded.form = fast_path::form(&folded);
        folded
    }

    pub(super) fn fold_parts(&mut self, code: &Code) -> Code {
        let mut parts = Vec::with_capacity(code.parts.len());
        for part in &code.parts {
            parts.push(match (&code.kind, &part.kind) {
                _ if is_guarded_off(code, &parts) => stand_in(code, part),
                // Folding `K^n` would form the matrix power, which `mu * K^n` does without.
                (Kind::Arithmetic(operators), Kind::Power)
                    if operators[..parts.len()].last() == Some(&Operator::Multiply)
                        && let Some(base) = part.parts[0].constant()
                        && self.inspect().dimensions(base) == Some(2) =>
                {
                    self.fold_parts(part)
                }
                _ => self.fold(part),
            });
        }
        let mut kind = code.kind.clone();
        match &mut kind {
            Kind::Call(function) => _ = self.folded_body(function),
            Kind::Loop(_, clauses) => {
                self.list_sources(&clauses.roles, &mut parts);
                clauses.cost = parts.iter().map(Code::cost).sum();
                clauses.nested_work = least_work(self.space, parts.last());
            }
            _ => {}
        }
        Code { kind, parts: parts.into(), ..*code }
    }

    /// Lists the small constant sets of sequences that clauses run over.
    pub fn list_sources(&mut self, roles: &[Clause], parts: &mut [Code]) {
        for (role, part) in roles.iter().zip(parts) {
            if let (Clause::In(_), Some(source @ Datum::Set(set))) = (role, part.constant())
                && set.listed.is_empty()
                && set.shape.count().saturating_mul(set.extent.size) <= LARGEST_LISTED_SOURCE
                && let Ok(listed) = self.sequence(self.space.items(source).collect())
            {
                part.kind = Kind::Constant(listed);
            }
        }
    }

    /// A function's body, folded on first use. All later calls share it, so it is never folded
    /// within one case of the parameters, nor in the mode of one tail.
    pub(super) fn folded_body<'f>(&mut self, function: &'f Function) -> Option<&'f Code> {
        if function.folded.get().is_none() && self.case.is_none() {
            let outer = self.frames.enter(self.frames.stack.len(), function.body.slots);
            let folded = self.in_mode(Mode::Compute, |this| this.fold(&function.body.code));
            self.frames.leave(outer);
            function.folded.get_or_init(|| folded);
        }
        function.folded.get()
    }
}

/// Whether the constants among the earlier parts keep the next part from running.
fn is_guarded_off(code: &Code, earlier: &[Code]) -> bool {
    let is = |code: &Code, truth| matches!(code.constant(), Some(Datum::Truth(t)) if *t == truth);
    let last_is = |truth| earlier.last().is_some_and(|last| is(last, truth));
    match &code.kind {
        Kind::If => {
            let settled = earlier.chunks_exact(2).any(|branch| is(&branch[0], true));
            settled || (earlier.len() % 2 == 1 && last_is(false))
        }
        Kind::Listed(Gather::All) => last_is(false),
        Kind::Listed(Gather::Any) => last_is(true),
        _ => false,
    }
}

/// A constant in place of a part that can never run. In an `and` or `or` it is one that settles
/// the whole, so that the next part is found to be guarded off too.
fn stand_in(whole: &Code, part: &Code) -> Code {
    let truth = matches!(whole.kind, Kind::Listed(Gather::Any));
    Code { kind: Kind::Constant(Datum::Truth(truth)), parts: Box::default(), ..*part }
}
