//! Expressions and rules as terms in the program's own words, with any K and π that were left out
//! put in. The explainer turns these into the book's notation.

use super::builtins::{self, Builtin};
use super::code::Test;
use super::resolve::operation;
use super::scope::{Meaning, Scope, Source};
use crate::derivation::sentence;
use crate::derivation::{Relation, Sentence, Term};
use crate::explain::spelled;
use crate::number::Scalar;
use crate::proof::Op;
use crate::syntax::{
    self, Clause, Expr, ExprKind, GeneralRule, Loop, Name, Number, Operator, Pattern, Run,
};
use itertools::Itertools;

/// A longer list is cut short.
const MOST_ITEMS: usize = 64;

pub struct Writer<'a> {
    scope: &'a Scope,
    source: &'a str,
    locals: Vec<&'a str>,
}

impl<'a> Writer<'a> {
    pub fn new(scope: &'a Scope, source: &'a str) -> Self {
        Self { scope, source, locals: Vec::new() }
    }

    /// `name(arguments) relation value`
    pub fn definition(
        &mut self,
        name: &Name,
        arguments: &'a [Name],
        relation: Relation,
        value: &'a Expr,
    ) -> Term {
        self.locals.extend(arguments.iter().map(|argument| &*argument.text));
        let mut left = Term::symbol(&*name.text);
        if !arguments.is_empty() {
            left =
                left.call(arguments.iter().map(|argument| Term::Bound(argument.text.to_string())));
        }
        let right = match self.term(value) {
            claim @ Term::Related(..) => claim.group(),
            right => right,
        };
        left.related(relation, right)
    }

    /// Within a family, with its arguments.
    pub fn within(mut self, arguments: &'a [Name]) -> Self {
        self.locals.extend(arguments.iter().map(|argument| &*argument.text));
        self
    }

    /// The kernel and the state of a draw such as `from K(s)`.
    pub fn row(&mut self, law: &'a Expr) -> Option<(Term, Term)> {
        let ExprKind::Call(call) = &law.ungrouped().kind else { return None };
        if let ExprKind::Name(name) = &call.callee.kind
            && !matches!(self.scope.get(name)?.meaning, Meaning::Value(_))
        {
            return None;
        }
        let mut places = self.terms(&call.arguments);
        let state = if places.len() == 1 { places.remove(0) } else { Term::Tuple(places) };
        Some((self.term(&call.callee), state))
    }

    /// Such as "k → k + 1 with probability p if k < N".
    pub fn rule(&mut self, rule: &'a GeneralRule, noun: &str) -> Sentence {
        let clauses = self.clauses(&rule.clauses);
        let arrow = if rule.both_ways { Relation::Between } else { Relation::To };
        let noun = &*format!(" {} {noun} ", if noun == "rate" { "at" } else { "with" });
        let moves = rule.moves.iter().map(|step| {
            let way =
                Term::Related(Box::new(self.term(&rule.from)), vec![(arrow, self.term(&step.to))]);
            match step.probability.as_ref().map(|probability| self.term(probability)) {
                Some(Term::Word(word)) if word == "rest" => {
                    sentence![way, " with the remaining probability"]
                }
                probability => sentence![way, noun, probability.unwrap_or_else(|| 1.into())],
            }
        });
        let comma = if rule.moves.len() > 1 { "," } else { "" };
        let moves = Sentence::list(moves.collect_vec());
        clauses.into_iter().enumerate().fold(moves, |sentence, (place, (word, clause))| {
            sentence![sentence, if place == 0 { comma } else { "" }, format!(" {word} "), clause]
        })
    }

    pub fn term(&mut self, expr: &'a Expr) -> Term {
        match &expr.kind {
            ExprKind::Number(number) => self.number(number, expr),
            ExprKind::Name(name) => self.applied(name, None),
            ExprKind::Quoted(name) => Term::Label(name.to_string()),
            ExprKind::Group(inner) => self.term(inner).group(),
            ExprKind::Sequence(items) => self.sequence(items),
            ExprKind::Set(items) => Term::Set(self.terms(items)),
            ExprKind::SequenceOf(inner) => Term::Tuple(vec![self.comprehension(inner)]),
            ExprKind::SetOf(inner) => Term::Set(vec![self.comprehension(inner)]),
            ExprKind::Call(call) => match &call.callee.kind {
                ExprKind::Name(name)
                    if let (Some(condition), [value]) = (&call.condition, &call.arguments[..]) =>
                {
                    Term::word(&**name).call([self.term(value).given(Some(self.term(condition)))])
                }
                ExprKind::Name(name) => self.applied(name, Some(&call.arguments)),
                _ => self.term(&call.callee).call(self.terms(&call.arguments)),
            },
            ExprKind::Index(parts) => self.spell(Op::Item, [&parts[0], parts[1].ungrouped()]),
            ExprKind::Negate(operand) => self.spell(Op::Negate, [&**operand]),
            ExprKind::Not(operand) => self.spell(Op::Not, [&**operand]),
            ExprKind::Power(parts) => self.spell(Op::Power, [&parts[0], parts[1].ungrouped()]),
            ExprKind::Arithmetic(run) => self.arithmetic(run),
            ExprKind::Comparison(run) => self.comparison(run),
            ExprKind::And(claims) => spelled(&Op::And, self.terms(claims)),
            ExprKind::Or(claims) => spelled(&Op::Or, self.terms(claims)),
            ExprKind::Range(first, last) => {
                let ends = [self.term(first), Term::Ellipsis].into_iter();
                Term::Set(ends.chain(last.iter().map(|last| self.term(last))).collect())
            }
            ExprKind::If(conditional) => {
                let branches = conditional.branches.iter().flat_map(|(test, then)| [test, then]);
                self.spell(Op::If, branches.chain([&conditional.otherwise]))
            }
        }
    }

    fn spell(&mut self, op: Op, operands: impl IntoIterator<Item = &'a Expr>) -> Term {
        spelled(&op, operands.into_iter().map(|operand| self.term(operand)).collect())
    }

    fn terms(&mut self, exprs: &'a [Expr]) -> Vec<Term> {
        let shown = exprs.iter().take(MOST_ITEMS).map(|expr| self.term(expr));
        shown.chain((exprs.len() > MOST_ITEMS).then_some(Term::Ellipsis)).collect()
    }

    fn number(&self, number: &Number, expr: &Expr) -> Term {
        match *number {
            Number::Integer(integer) => integer.into(),
            Number::Fraction(top, bottom) => Term::from(top).over(bottom.into()),
            Number::Decimal(digits, places) => {
                let value = Scalar::ratio(digits, 10_i64.pow(places));
                Term::Decimal(value.to_decimal(places as usize).unwrap_or_default())
            }
            Number::Large(_) => {
                Term::Decimal(self.source[expr.span.range()].to_lowercase().replace('−', "-"))
            }
        }
    }

    /// A square list of lists in square brackets is set as a matrix.
    fn sequence(&mut self, items: &'a [Expr]) -> Term {
        let row = |item: &'a Expr| match &item.kind {
            ExprKind::Sequence(row) if row.len() == items.len() => {
                self.source[item.span.range()].starts_with('[').then_some(&**row)
            }
            _ => None,
        };
        match items.iter().map(row).collect::<Option<Vec<_>>>() {
            Some(rows) if (1..=MOST_ITEMS).contains(&rows.len()) => {
                let rows = rows.into_iter().map(|row| self.terms(row)).collect();
                Term::Matrix { labels: Vec::new(), rows }
            }
            _ => Term::Tuple(self.terms(items)),
        }
    }

    fn arithmetic(&mut self, run: &'a Run<Operator>) -> Term {
        let bare = |term| if let Term::Group(inner) = term { *inner } else { term };
        let spaced = |left, word, right| {
            let mut words = if let Term::Spaced(words) = left { words } else { vec![left] };
            words.extend([Term::word(word), right]);
            Term::Spaced(words)
        };
        // A Σ or Π would seem to reach over the factors after it.
        let closed = |term: Term, next: usize| match (&term, run.links.get(next)) {
            (Term::BigOperator { .. }, Some(link))
                if matches!(link.operator, Operator::Multiply | Operator::Modulo) =>
            {
                term.group()
            }
            _ => term,
        };
        let mut total = closed(self.term(&run.first), 0);
        for (next, link) in (1..).zip(&run.links).take(MOST_ITEMS) {
            let operand = closed(self.term(&link.operand), next);
            total = match (link.operator, total) {
                (Operator::Add, left) => left.plus(operand),
                (Operator::Subtract, left) => left.minus(operand),
                (Operator::Multiply, Term::Product(factors)) => {
                    Term::product(factors.into_iter().chain([operand]))
                }
                (Operator::Multiply, left) => left.times(operand),
                (Operator::Divide, left) => bare(left).over(bare(operand)),
                (Operator::Modulo, left) => spaced(left, "mod", operand),
                (Operator::Concatenate, left) => spaced(left, "++", operand),
            };
        }
        if run.links.len() > MOST_ITEMS { Term::Spaced(vec![total, Term::Ellipsis]) } else { total }
    }

    fn comparison(&mut self, run: &'a Run<syntax::Relation>) -> Term {
        let first = self.term(&run.first);
        run.links.iter().take(MOST_ITEMS).fold(first, |left, link| {
            let right = self.term(&link.operand);
            match Test::new(link.operator, &link.operand) {
                Test::Compare(signs) => left.related(signs.into(), right),
                Test::In { negated: false, .. } => left.related(Relation::In, right),
                Test::In { .. } => Term::Spaced(vec![left, Term::word("not in"), right]),
            }
        })
    }

    /// A name, alone or with arguments.
    fn applied(&mut self, name: &str, arguments: Option<&'a [Expr]>) -> Term {
        let head = match (self.scope.get(name).map(|global| &global.meaning), Builtin::named(name))
        {
            _ if self.locals.contains(&name) => Term::Bound(name.to_owned()),
            (Some(Meaning::State(_)), _) => Term::Label(name.to_owned()),
            (None, Some(builtin)) => return self.builtin(builtin, arguments.unwrap_or_default()),
            _ => Term::symbol(name),
        };
        match arguments {
            Some(arguments) => head.call(self.terms(arguments)),
            None => head,
        }
    }

    fn builtin(&mut self, builtin: &Builtin, arguments: &'a [Expr]) -> Term {
        match (&builtin.meaning, arguments) {
            (builtins::Meaning::Constant(builtins::Constant::Infinity), _) => Term::Infinity,
            (builtins::Meaning::Apply(Op::Abs, _), [only]) => self.spell(Op::Abs, [only]),
            (builtins::Meaning::Integral, [only])
                if let Some((inner, time, first, last)) = only.integral() =>
            {
                let ends = [self.term(first), last.map_or(Term::Infinity, |last| self.term(last))];
                let (item, clauses) = self.loop_parts(inner);
                let body = match Vec::from_iter([item].into_iter().chain(clauses.skip(2))) {
                    parts if parts.len() > 1 => Term::Spaced(parts),
                    mut parts => parts.remove(0),
                };
                let outer = self.locals.len();
                let time = self.pattern(time);
                self.locals.truncate(outer);
                Term::integral(time, ends, body)
            }
            (_, [Expr { kind: ExprKind::SequenceOf(inner), .. }]) => match builtin.name {
                "sum" | "product" => self.big_operator(builtin.name == "product", inner),
                name => Term::word(name).call([self.comprehension(inner)]),
            },
            _ => match self.filled(builtin, arguments) {
                terms if terms.is_empty() => Term::word(builtin.name),
                terms => Term::word(builtin.name).call(terms),
            },
        }
    }

    /// The arguments of a built-in, with any that were left out.
    fn filled(&mut self, builtin: &Builtin, arguments: &'a [Expr]) -> Vec<Term> {
        let inputs = operation(builtin, arguments.len()).map_or(&[][..], |(_, inputs)| inputs);
        let mut terms = self.terms(arguments);
        if let Ok(sources) = self.scope.fill(inputs, arguments.len()) {
            let given = std::mem::take(&mut terms);
            for source in sources {
                terms.push(match source {
                    Source::Given(place) => given[place].clone(),
                    Source::Declared(name) => Term::symbol(&*name),
                    Source::Stationary => Term::word("stationary").call([terms[0].clone()]),
                });
            }
        }
        terms
    }

    fn big_operator(&mut self, product: bool, inner: &'a Loop) -> Term {
        let (item, clauses) = self.loop_parts(inner);
        // The first word, "for", is left out.
        match Term::sum_over(Term::Spaced(clauses.skip(1).collect()), item) {
            Term::BigOperator { under, body, .. } => Term::BigOperator { product, under, body },
            other => other,
        }
    }

    fn comprehension(&mut self, inner: &'a Loop) -> Term {
        let (item, clauses) = self.loop_parts(inner);
        Term::Spaced([item].into_iter().chain(clauses).collect())
    }

    /// The item of a loop, and the words and terms of its clauses.
    fn loop_parts(&mut self, inner: &'a Loop) -> (Term, impl Iterator<Item = Term> + use<>) {
        let outer = self.locals.len();
        let (clauses, item) = (self.clauses(&inner.clauses), self.term(&inner.item));
        self.locals.truncate(outer);
        (item, clauses.into_iter().flat_map(|(word, term)| [Term::word(word), term]))
    }

    /// Each clause with the word that leads to it. Their variables stay in scope.
    fn clauses(&mut self, clauses: &'a [Clause]) -> Vec<(&'static str, Term)> {
        let mut last = "";
        let has_several_conditions =
            clauses.iter().filter(|clause| matches!(clause, Clause::If(_))).count() > 1;
        let clause = |clause: &'a Clause| {
            let (word, pattern, relation, expr) = match clause {
                Clause::If(condition) => ("if", None, Relation::In, condition),
                Clause::In(pattern, source) => ("for", Some(pattern), Relation::In, source),
                Clause::Equals(pattern, value) => ("with", Some(pattern), Relation::Equal, value),
            };
            let value = self.term(expr);
            let term = match pattern {
                Some(pattern) => self.pattern(pattern).related(relation, value),
                // Conditions are joined by "and", which binds more tightly than these.
                None if has_several_conditions
                    && matches!(expr.kind, ExprKind::Or(_) | ExprKind::If(_)) =>
                {
                    value.group()
                }
                None => value,
            };
            (if std::mem::replace(&mut last, word) == word { "and" } else { word }, term)
        };
        clauses.iter().map(clause).collect()
    }

    /// Its names stay in scope.
    pub fn pattern(&mut self, pattern: &'a Pattern) -> Term {
        match pattern {
            Pattern::Name(name) => {
                self.locals.push(&name.text);
                Term::Bound(name.text.to_string())
            }
            Pattern::Tuple(_, items) => {
                Term::Tuple(items.iter().map(|item| self.pattern(item)).collect())
            }
        }
    }
}
