//! From the commands of a program to its lines.

use super::{Action, Law, Line, Program, Slots, flow};
use crate::diagnostic::{Diagnostic, Span};
use crate::eval::builtins::Gather;
use crate::eval::code::{Kind, Pattern, Slot};
use crate::eval::errors::codes;
use crate::eval::halt::{Cause, Outcome};
use crate::eval::resolve::{Position, Resolver};
use crate::syntax::{self, Block, Command, CommandKind, Expr};
use itertools::Itertools;
use std::sync::Arc;

/// The most commands of one program.
const MOST_COMMANDS: usize = 10_000;

struct Compiler<'r, 'a> {
    resolver: &'r mut Resolver<'a>,
    names: Vec<Option<Arc<str>>>,
    lines: Vec<Line>,
    /// For each loop around the command in hand, the lines that leave it.
    exits: Vec<Vec<usize>>,
    /// The slot for the items of the next `for`.
    next_items: Slot,
}

impl Program {
    /// It can be run once it is [folded](Self::fold).
    pub fn new(resolver: &mut Resolver, program: &syntax::Program) -> Outcome<Self> {
        resolver.position = Position::Program;
        let (mut written, mut commands, mut loops) = (program.state.names(), 0, 0);
        program.block.walk(&mut |command, depth| {
            written.extend(command.kind.pattern().into_iter().flat_map(syntax::Pattern::names));
            commands += 1;
            loops = loops.max(if let CommandKind::For(..) = command.kind { depth + 1 } else { 0 });
        });
        let own = written.into_iter().unique_by(|name| &name.text).collect_vec();
        if own.len() + loops > Slots::MOST || commands > MOST_COMMANDS {
            resolver.report(too_long(program.state.span()));
            return Err(Cause::Reported.into());
        }
        resolver.require_state_names(&program.state);
        own.iter().for_each(|name| resolver.declare_settable(Some(name)));
        (0..loops).for_each(|_| resolver.declare_settable(None));
        let names = own.iter().map(|name| Some(Arc::from(&*name.text)));
        let names = names.pad_using(own.len() + loops, |_| None).collect();
        let mut compiler = Compiler {
            resolver,
            names,
            lines: Vec::new(),
            exits: Vec::new(),
            next_items: own.len(),
        };
        let state = compiler.pattern(&program.state);
        compiler.block(&program.block);
        let end = program.block.span.end;
        compiler.push(Action::End, Span { start: end - 1, end });
        let Compiler { names, lines, .. } = compiler;
        let (slots, (varying, unset)) = (resolver.finish()?, Default::default());
        let mut program = Self { slots, state, names, lines, varying, unset };
        flow::analyse(&mut program);
        Ok(program)
    }
}

impl Compiler<'_, '_> {
    /// Adds a line, and gives its place.
    fn push(&mut self, action: Action, span: Span) -> usize {
        let (cost, tosses, live, spoilt, merges) = Default::default();
        self.lines.push(Line { action, span, cost, tosses, live, spoilt, merges });
        self.lines.len() - 1
    }

    /// Makes these lines lead to the one that is added next.
    fn land(&mut self, jumps: impl IntoIterator<Item = usize>) {
        let here = self.lines.len();
        for jump in jumps {
            if let Action::Unless(_, to) | Action::Jump(to) | Action::Next { exit: to, .. } =
                &mut self.lines[jump].action
            {
                *to = here;
            }
        }
    }

    fn block(&mut self, block: &Block) {
        let is_else = |command: &Command| matches!(command.kind, CommandKind::Else(_));
        for run in block.commands.chunk_by(|_, next| is_else(next)) {
            let mut ends = Vec::new();
            for (place, command) in run.iter().enumerate() {
                let skip = self.command(command);
                ends.extend(
                    (place + 1 < run.len()).then(|| self.push(Action::Jump(0), command.span)),
                );
                self.land(skip);
            }
            self.land(ends);
        }
    }

    /// For an `if`, it gives the line that skips the block.
    fn command(&mut self, command: &Command) -> Option<usize> {
        let action = match &command.kind {
            CommandKind::Set(pattern, value) => {
                Action::Set(self.pattern(pattern), self.resolver.expr(value))
            }
            CommandKind::DrawIn(pattern, items, weight) => {
                let items = self.resolver.expr(items);
                let law = match weight {
                    Some(weight) => Law::Weighted(items, self.resolver.expr(weight)),
                    None => Law::Uniform(items),
                };
                Action::Draw(self.pattern(pattern), law)
            }
            CommandKind::DrawFrom(pattern, law) => {
                Action::Draw(self.pattern(pattern), self.law(law))
            }
            CommandKind::If(test) | CommandKind::Else(Some(test)) => {
                let test = self.resolver.expr(test);
                let skip = self.push(Action::Unless(test, 0), command.span);
                self.body(command);
                return Some(skip);
            }
            CommandKind::Else(None) => {
                self.body(command);
                return None;
            }
            CommandKind::For(pattern, items) => {
                let (slot, items) = (self.next_items, self.resolver.expr(items));
                self.push(Action::Begin(slot, items), command.span);
                let head =
                    Action::Next { pattern: self.pattern(pattern), slot, constant: None, exit: 0 };
                self.next_items += 1;
                self.repeat(head, command);
                self.next_items -= 1;
                return None;
            }
            CommandKind::While(test) => {
                let head = Action::Unless(self.resolver.expr(test), 0);
                self.repeat(head, command);
                return None;
            }
            CommandKind::Break => {
                match self.exits.last_mut() {
                    Some(exits) => exits.push(self.lines.len()),
                    None => _ = self.resolver.report(stray_break(command.span)),
                }
                Action::Jump(0)
            }
            CommandKind::Return(state) => Action::Return(self.resolver.expr(state)),
        };
        self.push(action, command.span);
        None
    }

    fn body(&mut self, command: &Command) {
        command.block.iter().for_each(|block| self.block(block));
    }

    fn repeat(&mut self, head: Action, command: &Command) {
        let head = self.push(head, command.span);
        self.exits.push(vec![head]);
        self.body(command);
        self.push(
            Action::Repeat(head, matches!(command.kind, CommandKind::While(_))),
            command.span,
        );
        let exits = self.exits.pop().unwrap_or_default();
        self.land(exits);
    }

    /// `K(s)` and `K(x, y)` are rows, though elsewhere they would be read as entries.
    fn law(&mut self, law: &Expr) -> Law {
        let code = self.resolver.expr(law);
        let (Kind::Entry, [kernel, state @ ..]) = (&code.kind, &*code.parts) else {
            return Law::Distribution(code);
        };
        let state = match state {
            [state] => state.clone(),
            places => self.resolver.node(code.span, Kind::Listed(Gather::Sequence), places),
        };
        Law::Row(kernel.clone(), state)
    }

    fn pattern(&mut self, pattern: &syntax::Pattern) -> Pattern {
        let names = pattern.names().into_iter().filter(|name| &*name.text != "_");
        if let Some(name) = names.duplicates_by(|name| &name.text).next() {
            let message = format!("`{}` is set twice at once", name.text);
            let error = Diagnostic::error(&codes::DECLARED_TWICE, message).label(name.span, "");
            self.resolver.report(error.help("give one of them another name"));
        }
        self.resolver.settable(pattern)
    }
}

fn too_long(span: Span) -> Diagnostic {
    let message = format!(
        "this program has more than {} names and levels of `for`, or more than {MOST_COMMANDS} commands",
        Slots::MOST
    );
    Diagnostic::error(&codes::LIMIT, message)
        .label(span, "")
        .help("keep like values in a sequence, or make a part of it a kernel to `draw` from")
}

fn stray_break(span: Span) -> Diagnostic {
    Diagnostic::error(&codes::BRANCH, "this `break` is in no loop")
        .label(span, "")
        .help("`return` ends a branch")
}
