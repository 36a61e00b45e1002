//! Turns expressions into code: each name becomes a slot, a constant or a built-in.

mod calls;
mod names;
mod programs;
mod questions;
mod unknown;

pub use calls::operation;

use super::builtins::Gather;
use super::code::{Body, Clause, Clauses, Code, Form, Kind, Pattern, Slot, Test};
use super::errors::{Errors, codes, limit};
use super::halt::{Cause, Outcome};
use super::scope::Scope;
use super::values::Datum;
use crate::chain::sizes::Site;
use crate::diagnostic::{Diagnostic, Span};
use crate::limits::{Budget, Exceeded, MAX_NESTING};
use crate::number::{Scalar, Signs};
use crate::proof::Op;
use crate::syntax::{self, Expr, ExprKind, Operator, Relation, Run};
use num_integer::Integer;
use std::sync::Arc;

/// What a node does, and its parts.
type Resolved = (Kind, Vec<Code>);

/// Resolves the expressions of one frame. It reports every error that it meets, and goes on.
pub struct Resolver<'a> {
    scope: &'a mut Scope,
    errors: &'a mut Errors,
    source: &'a str,
    budget: &'a Budget,
    pub position: Position,
    /// The variables in scope, by slot.
    locals: Vec<Local>,
    /// Those of the family that is being declared, and where each is.
    arguments: Vec<(Local, Span)>,
    slots: Slot,
    depth: usize,
    deepest: usize,
    failed: bool,
    /// The unknown names reported so far, so that each is reported once.
    unknown: Vec<Box<str>>,
}

/// Where an expression stands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Position {
    #[default]
    Plain,
    /// In the `states` line, where a new name in a set declares a named value.
    States,
    /// In a rule, where the state variables fill the first slots.
    Rule,
    /// In a program, where its own names fill the first slots.
    Program,
}

#[derive(Debug)]
struct Local {
    name: Arc<str>,
    symbol: usize,
}

impl<'a> Resolver<'a> {
    pub fn new(
        scope: &'a mut Scope,
        errors: &'a mut Errors,
        source: &'a str,
        budget: &'a Budget,
    ) -> Self {
        let (position, locals, unknown, depth, deepest, slots, failed) = Default::default();
        Self {
            scope,
            errors,
            source,
            budget,
            position,
            locals,
            arguments: Vec::new(),
            slots,
            depth,
            deepest,
            failed,
            unknown,
        }
    }

    /// The size of the frame, unless something had an error.
    pub fn finish(&self) -> Outcome<Slot> {
        if self.failed { Err(Cause::Reported.into()) } else { Ok(self.slots) }
    }

    /// Goes on to another frame, in which only the arguments of a family are still known.
    pub fn start_frame(&mut self) {
        self.locals.clear();
        (self.slots, self.depth) = (0, 0);
    }

    pub fn body(&mut self, expr: &Expr) -> Outcome<Body> {
        let code = self.expr(expr);
        Ok(Body { code, slots: self.finish()? })
    }

    /// How deep the code so far nests, with the functions that it calls.
    pub fn deepest(&self) -> usize {
        self.deepest
    }

    pub fn report(&mut self, error: Diagnostic) -> Kind {
        self.errors.push(error);
        self.poison()
    }

    /// Marks the code as following from an error that is reported.
    fn poison(&mut self) -> Kind {
        self.failed = true;
        Kind::Invalid
    }

    pub fn node(&self, span: Span, kind: Kind, parts: impl Into<Box<[Code]>>) -> Code {
        Code { kind, parts: parts.into(), span, scope: self.locals.len(), form: Form::General }
    }

    /// Notes that code nests this much deeper than here.
    fn reach(&mut self, further: usize, span: Span) {
        let was_within = self.deepest <= MAX_NESTING;
        self.deepest = self.deepest.max(self.depth + further);
        if was_within && self.deepest > MAX_NESTING {
            let help = "each call is one level, and so is each operator or bracket around a call; \
                        a loop such as `product(… for i in 1..n)` may do the same";
            let error = limit(Exceeded::Nesting).label(span, "with the functions that it calls");
            self.report(error.help(help));
        }
    }

    pub fn expr(&mut self, expr: &Expr) -> Code {
        self.reach(1, expr.span);
        self.depth += 1;
        let (kind, parts) = self.kind(expr.ungrouped());
        self.depth -= 1;
        self.node(expr.span, kind, parts)
    }

    fn all<'e>(&mut self, exprs: impl IntoIterator<Item = &'e Expr>) -> Vec<Code> {
        exprs.into_iter().map(|expr| self.expr(expr)).collect()
    }

    fn kind(&mut self, expr: &Expr) -> Resolved {
        match &expr.kind {
            ExprKind::Number(number) => self.number(number, expr.span),
            ExprKind::Name(name) => {
                let found = self.find(name, expr.span);
                self.named(found, name, expr.span, None)
            }
            ExprKind::Quoted(name) => (self.quoted(name, expr.span), Vec::new()),
            ExprKind::Group(inner) => self.kind(inner),
            ExprKind::Sequence(items) => (Kind::Listed(Gather::Sequence), self.all(items)),
            ExprKind::Set(items) => {
                if self.position == Position::States {
                    items.iter().for_each(|item| self.declare_states(item));
                }
                (Kind::Listed(Gather::Set), self.all(items))
            }
            ExprKind::SequenceOf(inner) => self.comprehension(Gather::Sequence, inner),
            ExprKind::SetOf(inner) => self.comprehension(Gather::Set, inner),
            ExprKind::Call(call) => {
                self.question(call, expr.span).unwrap_or_else(|| self.call(call, expr.span))
            }
            ExprKind::Index(parts)
                if let Some(slip) = self.bracketed_question(parts, expr.span) =>
            {
                (slip, Vec::new())
            }
            ExprKind::Index(parts) => (Kind::Index, self.all(&**parts)),
            ExprKind::Negate(operand) => (Kind::Apply(Op::Negate), self.all([&**operand])),
            ExprKind::Not(operand) => (Kind::Not, self.all([&**operand])),
            ExprKind::Power(parts) => (Kind::Power, self.all(&**parts)),
            ExprKind::Arithmetic(run) => self.arithmetic(run),
            ExprKind::Comparison(run) if let Some(test) = self.on_line(run, expr.span) => test,
            ExprKind::Comparison(run) if let Some(test) = self.whole_line(run, expr.span) => test,
            ExprKind::Comparison(run) => {
                let tests = run.links.iter().map(|link| Test::new(link.operator, &link.operand));
                let (tests, sides): (Box<_>, _) = (tests.collect(), self.all(run.operands()));
                self.among_sizes(&tests, &sides, expr.span)
                    .unwrap_or((Kind::Comparison(tests), sides))
            }
            ExprKind::And(claims) => (Kind::Listed(Gather::All), self.all(claims)),
            ExprKind::Or(claims) => (Kind::Listed(Gather::Any), self.all(claims)),
            ExprKind::Range(first, Some(last)) => (Kind::Range, self.all([&**first, last])),
            ExprKind::Range(first, None) => {
                self.expr(first);
                (self.unbounded(expr.span), Vec::new())
            }
            ExprKind::If(conditional) => {
                let branches = conditional.branches.iter().flat_map(|(test, then)| [test, then]);
                (Kind::If, self.all(branches.chain([&conditional.otherwise])))
            }
        }
    }

    fn is_states(&self, expr: &Expr) -> bool {
        matches!(&expr.ungrouped().kind, ExprKind::Name(name) if &**name == "states")
            && !self.is_local("states")
            && self.scope.get("states").is_none()
    }

    /// On a countable space, `A == states` and `A != states` ask about A alone.
    fn whole_line(&mut self, run: &Run<Relation>, span: Span) -> Option<Resolved> {
        let ([link], Some(_)) = (&run.links[..], &self.scope.line) else { return None };
        let Test::Compare(signs @ (Signs::Zero | Signs::NonZero)) =
            Test::new(link.operator, &link.operand)
        else {
            return None;
        };
        let set = match (self.is_states(&run.first), self.is_states(&link.operand)) {
            (true, false) => self.expr(&link.operand),
            (false, true) => self.expr(&run.first),
            _ => return None,
        };
        let (kind, parts) = (Kind::Apply(Op::AllStates), vec![set]);
        Some(if signs == Signs::Zero {
            (kind, parts)
        } else {
            (Kind::Not, vec![self.node(span, kind, parts)])
        })
    }

    /// Where a parameter is the size, a range or set may depend on it. So `x in a..b` is
    /// `floor(x) == x and a <= x <= b`, and `x in {a, b}` is `x == a or x == b`.
    fn among_sizes(&mut self, tests: &[Test], sides: &[Code], span: Span) -> Option<Resolved> {
        let (segment, &[Test::In { negated, .. }], [item, set]) =
            (self.scope.segment.clone()?, tests, sides)
        else {
            return None;
        };
        let ends = match set.kind {
            Kind::SizedStates => [Site::Fixed(segment.first), Site::End(segment.offset)]
                .map(|end| self.node(span, Kind::Constant(segment.formula(end).into()), []))
                .into(),
            Kind::Range | Kind::Listed(Gather::Set) => set.parts.to_vec(),
            _ => return None,
        };
        let whole = self.node(span, Kind::Apply(Op::Floor), [item.clone()]);
        let test = |signs, other: Code| {
            self.node(span, Kind::Comparison([Test::Compare(signs)].into()), [item.clone(), other])
        };
        let (gather, parts): (_, Vec<_>) = match set.kind {
            Kind::Listed(_) => {
                (Gather::Any, ends.into_iter().map(|own| test(Signs::Zero, own)).collect())
            }
            _ => {
                let bounds = [Signs::NonNegative, Signs::NonPositive, Signs::Zero].into_iter();
                (
                    Gather::All,
                    bounds
                        .zip(ends.into_iter().chain([whole]))
                        .map(|(signs, own)| test(signs, own))
                        .collect(),
                )
            }
        };
        let kind = Kind::Listed(gather);
        Some(if negated { (Kind::Not, vec![self.node(span, kind, parts)]) } else { (kind, parts) })
    }

    /// On a countable space, `x in states` is `floor(x) == x >= first`.
    fn on_line(&mut self, run: &Run<Relation>, span: Span) -> Option<Resolved> {
        let ([link], start) = (&run.links[..], self.scope.line.as_ref()?.start) else {
            return None;
        };
        let Test::In { negated, .. } = Test::new(link.operator, &link.operand) else { return None };
        let item = self.is_states(&link.operand).then(|| self.expr(&run.first))?;
        let first = start.map(|first| self.node(span, Kind::Constant(Datum::Integer(first)), []));
        let whole = self.node(span, Kind::Apply(Op::Floor), [item.clone()]);
        let parts: Vec<_> = [whole, item].into_iter().chain(first).collect();
        let tests = [Signs::Zero, Signs::NonNegative].map(Test::Compare);
        let kind = Kind::Comparison(tests[..parts.len() - 1].into());
        Some(if negated { (Kind::Not, vec![self.node(span, kind, parts)]) } else { (kind, parts) })
    }

    fn number(&mut self, number: &syntax::Number, span: Span) -> Resolved {
        // `2/4` stays a division, so that a claim about it shows what was written.
        if let syntax::Number::Fraction(top, bottom) = *number
            && top.gcd(&bottom) != 1
        {
            let part = |integer| self.node(span, Kind::Constant(Datum::Integer(integer)), []);
            return (Kind::Arithmetic([Operator::Divide].into()), vec![part(top), part(bottom)]);
        }
        match number.value(self.budget) {
            Ok(value) => (Kind::Constant(value.into()), Vec::new()),
            Err(exceeded) => (self.report(limit(exceeded).label(span, "")), Vec::new()),
        }
    }

    fn arithmetic(&mut self, run: &Run<Operator>) -> Resolved {
        let mut operators: Vec<_> = run.links.iter().map(|link| link.operator).collect();
        let mut parts = self.all(run.operands());
        // A leading fraction in lowest terms, as in `3/4 * p`, is one number.
        if let (Operator::Divide, ExprKind::Number(_), ExprKind::Number(_)) =
            (operators[0], &run.first.kind, &run.links[0].operand.kind)
            && let (Some(&Datum::Integer(top)), Some(&Datum::Integer(bottom @ 2..))) =
                (parts[0].constant(), parts[1].constant())
            && top.gcd(&bottom) == 1
        {
            let (fraction, divisor) =
                (Kind::Constant(Scalar::ratio(top, bottom).into()), parts.remove(1));
            if parts.len() == 1 {
                return (fraction, Vec::new());
            }
            parts[0] = self.node(parts[0].span.to(divisor.span), fraction, []);
            operators.remove(0);
        }
        (Kind::Arithmetic(operators.into()), parts)
    }

    fn unbounded(&mut self, span: Span) -> Kind {
        let error = Diagnostic::error(&codes::WRONG_KIND, "an infinite set cannot be used here")
            .label(span, "")
            .help("only `states`, `param` and a `sum` inside `expect` take one; in a condition, compare: `k >= 0`");
        self.report(error)
    }

    fn comprehension(&mut self, gather: Gather, inner: &syntax::Loop) -> Resolved {
        let (locals, depth) = (self.locals.len(), self.depth);
        let (roles, mut parts) =
            self.clauses_of(&inner.clauses, matches!(gather, Gather::Sum | Gather::Count));
        parts.push(self.expr(&inner.item));
        self.locals.truncate(locals);
        self.depth = depth;
        let cost = parts.iter().map(Code::cost).sum();
        let clauses = Clauses { roles, cost, searches: gather.searches(), nested_work: 0 };
        (Kind::Loop(gather, Box::new(clauses)), parts)
    }

    /// A sum whose first clause runs over real times; `None` if it has no such clause.
    fn integral(&mut self, whole: &Expr) -> Option<Resolved> {
        let (inner, pattern, first, last) = whole.integral()?;
        let (locals, depth, span) = (self.locals.len(), self.depth, whole.span);
        self.depth += 1;
        let forever = self.node(span, Kind::Constant(Datum::Infinity), []);
        let ends = [self.expr(first), last.map_or(forever, |last| self.expr(last))];
        let ends = self.node(span, Kind::Listed(Gather::Sequence), ends);
        let time = Clause::Between(self.pattern(pattern, locals));
        let (mut roles, mut parts) = self.clauses(&inner.clauses[1..]);
        roles.insert(0, time);
        parts.insert(0, ends);
        parts.push(self.expr(&inner.item));
        self.locals.truncate(locals);
        self.depth = depth;
        let cost = parts.iter().map(Code::cost).sum();
        let clauses = Clauses { roles, cost, searches: false, nested_work: 0 };
        Some((Kind::Loop(Gather::Sum, Box::new(clauses)), parts))
    }

    /// The variables of these clauses stay in scope.
    pub fn clauses(&mut self, clauses: &[syntax::Clause]) -> (Vec<Clause>, Vec<Code>) {
        self.clauses_of(clauses, false)
    }

    fn clauses_of(&mut self, clauses: &[syntax::Clause], is_sum: bool) -> (Vec<Clause>, Vec<Code>) {
        let first = self.locals.len();
        let clause = |clause: &syntax::Clause| {
            self.depth += 1;
            match clause {
                syntax::Clause::If(condition) => (Clause::If, self.expr(condition)),
                syntax::Clause::In(pattern, source) => {
                    let source = self.source(source, is_sum);
                    (Clause::In(self.pattern(pattern, first)), source)
                }
                syntax::Clause::Equals(pattern, value) => {
                    let value = self.expr(value);
                    (Clause::Equals(self.pattern(pattern, first)), value)
                }
            }
        };
        clauses.iter().map(clause).unzip()
    }

    /// `siblings` is the first slot of the variables that are declared together with these.
    fn pattern(&mut self, pattern: &syntax::Pattern, siblings: Slot) -> Pattern {
        match pattern {
            syntax::Pattern::Name(name) => self.declare_local(name, siblings),
            syntax::Pattern::Tuple(span, items) => Pattern::Tuple(
                *span,
                items.iter().map(|item| self.pattern(item, siblings)).collect(),
            ),
        }
    }
}
