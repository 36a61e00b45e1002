//! Builds expressions: groups the grammar's flat list of operands and operators by precedence.

use super::grammar::{Pair, Pairs, Rule};
use super::literal::{Number, normal_form, unquote};
use super::plain::PlainItems;
use super::reader::{Reader, part};
use super::tree::*;
use super::{ambiguity, commas};
use crate::diagnostic::Span;
use crate::limits::MAX_NESTING;
use itertools::Itertools;
use unicode_normalization::UnicodeNormalization;

/// Loosest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Level {
    Or,
    And,
    Not,
    Comparison,
    Range,
    Sum,
    Product,
    Sign,
}

fn relation(rule: Rule) -> Option<Relation> {
    Some(match rule {
        Rule::equal => Relation::Equal,
        Rule::not_equal => Relation::NotEqual,
        Rule::less => Relation::Less,
        Rule::less_or_equal => Relation::LessOrEqual,
        Rule::greater => Relation::Greater,
        Rule::greater_or_equal => Relation::GreaterOrEqual,
        Rule::in_word => Relation::In,
        Rule::not_in => Relation::NotIn,
        _ => return None,
    })
}

fn additive(rule: Rule) -> Option<Operator> {
    Some(match rule {
        Rule::plus => Operator::Add,
        Rule::minus => Operator::Subtract,
        Rule::concatenate => Operator::Concatenate,
        _ => return None,
    })
}

fn multiplicative(rule: Rule) -> Option<Operator> {
    Some(match rule {
        Rule::times => Operator::Multiply,
        Rule::divide => Operator::Divide,
        Rule::mod_word => Operator::Modulo,
        _ => return None,
    })
}

/// The level of the next pair, read as an infix operator.
fn next_level(pairs: &Pairs) -> Option<Level> {
    Some(match next_rule(pairs)? {
        Rule::or_word => Level::Or,
        Rule::and_word => Level::And,
        Rule::dots => Level::Range,
        rule if relation(rule).is_some() => Level::Comparison,
        rule if additive(rule).is_some() => Level::Sum,
        rule if multiplicative(rule).is_some() => Level::Product,
        _ => return None,
    })
}

pub(super) fn next_rule(pairs: &Pairs) -> Option<Rule> {
    pairs.peek().map(|pair| pair.as_rule())
}

fn is_postfix(rule: Rule) -> bool {
    matches!(rule, Rule::call | Rule::indexing | Rule::superscript)
}

impl<'a> Reader<'a> {
    /// Builds the tree of an `expr` pair.
    pub fn expr(&mut self, pair: Pair<'a>) -> Expr {
        let span = self.span(&pair);
        let mut pairs = pair.into_inner();
        let known_errors = self.errors.len();
        let expr = match next_rule(&pairs) {
            Some(Rule::if_word) => self.nested(1, &mut pairs, Self::conditional),
            _ => self.operation(&mut pairs, Level::Or),
        };
        let is_outermost = self.nesting == 0 && self.errors.len() == known_errors;
        if is_outermost && span.range().len() > MAX_NESTING && expr.height() > MAX_NESTING {
            self.too_deep(expr.span);
        }
        expr
    }

    /// Builds something that lies `levels` deeper, or gives up on the pairs if that is too deep.
    fn nested(
        &mut self,
        levels: usize,
        pairs: &mut Pairs<'a>,
        build: impl FnOnce(&mut Self, &mut Pairs<'a>) -> Expr,
    ) -> Expr {
        self.nesting += levels;
        let expr = if self.nesting > MAX_NESTING {
            let span = self.span(&part(pairs));
            pairs.for_each(drop);
            self.too_deep(span);
            Expr { span, kind: ExprKind::Number(Number::Integer(0)) }
        } else {
            build(self, pairs)
        };
        self.nesting -= levels;
        expr
    }

    fn conditional(&mut self, pairs: &mut Pairs<'a>) -> Expr {
        let start = self.span(&part(pairs));
        let parts = pairs.filter(|pair| pair.as_rule() == Rule::expr);
        let mut parts: Vec<_> = parts.map(|pair| self.expr(pair)).collect();
        let otherwise = parts.pop().expect("the grammar requires an `else`");
        let branches = parts.into_iter().tuples().collect();
        let span = start.to(otherwise.span);
        Expr { span, kind: ExprKind::If(Box::new(Conditional { branches, otherwise })) }
    }

    /// An operand with all the operators after it that are no looser than `loosest`.
    fn operation(&mut self, pairs: &mut Pairs<'a>, loosest: Level) -> Expr {
        let mut left = self.operand(pairs, loosest);
        while let Some(level) = next_level(pairs).filter(|&level| level >= loosest) {
            left = match level {
                Level::Or => self.junction(left, pairs, Rule::or_word, Level::And, ExprKind::Or),
                Level::And => self.junction(left, pairs, Rule::and_word, Level::Not, ExprKind::And),
                Level::Comparison => self.comparison(left, pairs),
                Level::Range => self.range(left, pairs),
                Level::Sum => self.sum(left, pairs),
                _ => self.product(left, pairs),
            };
        }
        left
    }

    fn run<T>(
        &mut self,
        first: Expr,
        pairs: &mut Pairs<'a>,
        read: impl Fn(Rule) -> Option<T>,
        operands: Level,
    ) -> (Span, Box<Run<T>>) {
        let (mut whole, mut links) = (first.span, Vec::with_capacity(1));
        while let Some(operator) = next_rule(pairs).and_then(&read) {
            let span = self.span(&part(pairs));
            let operand = self.operation(pairs, operands);
            whole = whole.to(operand.span);
            links.push(Link { operator, span, operand });
        }
        (whole, Box::new(Run { first, links }))
    }

    fn junction(
        &mut self,
        first: Expr,
        pairs: &mut Pairs<'a>,
        word: Rule,
        operands: Level,
        kind: fn(Box<[Expr]>) -> ExprKind,
    ) -> Expr {
        let (span, run) = self.run(first, pairs, |rule| (rule == word).then_some(()), operands);
        let others = run.links.into_iter().map(|link| link.operand);
        Expr { span, kind: kind(std::iter::once(run.first).chain(others).collect()) }
    }

    fn comparison(&mut self, first: Expr, pairs: &mut Pairs<'a>) -> Expr {
        let (span, run) = self.run(first, pairs, relation, Level::Range);
        let mut left = &run.first;
        for link in &run.links {
            if matches!(link.operator, Relation::In | Relation::NotIn) {
                let test = (link.operator == Relation::In).then_some(left.span);
                self.errors.extend(ambiguity::interval(self.source, test, &link.operand));
            }
            left = &link.operand;
        }
        Expr { span, kind: ExprKind::Comparison(run) }
    }

    fn range(&mut self, low: Expr, pairs: &mut Pairs<'a>) -> Expr {
        let dots = self.span(&part(pairs));
        let has_end = match next_rule(pairs) {
            None | Some(Rule::power) => false,
            Some(rule) => matches!(rule, Rule::minus | Rule::plus) || next_level(pairs).is_none(),
        };
        let high = has_end.then(|| Box::new(self.operation(pairs, Level::Sum)));
        let span = low.span.to(high.as_ref().map_or(dots, |high| high.span));
        if pairs.peek().is_some() && next_level(pairs).is_none_or(|level| level >= Level::Range) {
            self.errors.push(ambiguity::after_range(span, self.span(&part(pairs))));
            pairs.for_each(drop);
        }
        Expr { span, kind: ExprKind::Range(Box::new(low), high) }
    }

    fn sum(&mut self, first: Expr, pairs: &mut Pairs<'a>) -> Expr {
        let (span, run) = self.run(first, pairs, additive, Level::Product);
        self.errors.extend(ambiguity::mod_in_sum(self.source, span, &run));
        Expr { span, kind: ExprKind::Arithmetic(run) }
    }

    fn product(&mut self, first: Expr, pairs: &mut Pairs<'a>) -> Expr {
        let (span, run) = self.run(first, pairs, multiplicative, Level::Sign);
        let integer = |expr: &Expr| match expr.kind {
            ExprKind::Number(Number::Integer(value)) => Some(value),
            _ => None,
        };
        if let [Link { operator: Operator::Divide, operand, .. }] = &run.links[..]
            && let (Some(numerator), Some(denominator @ 1..)) =
                (integer(&run.first), integer(operand))
        {
            return Expr { span, kind: ExprKind::Number(Number::Fraction(numerator, denominator)) };
        }
        Expr { span, kind: ExprKind::Arithmetic(run) }
    }

    fn operand(&mut self, pairs: &mut Pairs<'a>, loosest: Level) -> Expr {
        if matches!(next_rule(pairs), Some(Rule::minus | Rule::plus | Rule::not_word)) {
            return self.nested(1, pairs, |reader, pairs| reader.prefixed(pairs, loosest));
        }
        let postfixes = pairs.clone().skip(1).take_while(|pair| is_postfix(pair.as_rule())).count();
        let base = self.nested(1 + postfixes, pairs, |reader, pairs| {
            let primary = reader.primary(part(pairs));
            pairs.take(postfixes).fold(primary, |base, postfix| reader.postfix(base, postfix))
        });
        if next_rule(pairs) != Some(Rule::power) {
            return base;
        }
        pairs.next();
        let exponent = self.nested(1, pairs, |reader, pairs| reader.operand(pairs, Level::Sign));
        Expr {
            span: base.span.to(exponent.span),
            kind: ExprKind::Power(Box::new([base, exponent])),
        }
    }

    fn prefixed(&mut self, pairs: &mut Pairs<'a>, loosest: Level) -> Expr {
        let prefix = part(pairs);
        let (level, kind): (_, fn(_) -> _) = match prefix.as_rule() {
            Rule::not_word => (Level::Not, ExprKind::Not),
            Rule::minus => (Level::Sign, ExprKind::Negate),
            _ => (Level::Sign, ExprKind::Group),
        };
        let operand = self.operation(pairs, level);
        let span = self.span(&prefix).to(operand.span);
        if level < loosest {
            self.errors.push(ambiguity::inner_not(self.source, span));
        }
        Expr { span, kind: kind(Box::new(operand)) }
    }

    fn primary(&mut self, pair: Pair<'a>) -> Expr {
        let (span, text) = (self.span(&pair), pair.as_str());
        let kind = match pair.as_rule() {
            Rule::number => ExprKind::Number(Number::read(text)),
            Rule::vulgar_fraction => {
                ExprKind::Number(Number::read(&text.nfkd().collect::<String>().replace('⁄', "/")))
            }
            Rule::name => ExprKind::Name(normal_form(text)),
            Rule::infinity => ExprKind::Name("infinity".into()),
            Rule::quoted => ExprKind::Quoted(unquote(text)),
            _ => self.bracketed(pair),
        };
        Expr { span, kind }
    }

    fn bracketed(&mut self, pair: Pair<'a>) -> ExprKind {
        let bracket = pair.as_rule();
        let pairs = pair.into_inner();
        let has_comma = pairs.clone().any(|pair| pair.as_rule() == Rule::comma);
        match (self.contents(pairs), bracket) {
            (Contents::Loop(body), Rule::curly) => ExprKind::SetOf(body),
            (Contents::Loop(body), _) => ExprKind::SequenceOf(body),
            (Contents::Items(items), Rule::curly) => ExprKind::Set(self.list(items).into()),
            (Contents::Items(mut items), Rule::round) if items.len() == 1 && !has_comma => {
                ExprKind::Group(Box::new(items.remove(0)))
            }
            (Contents::Items(items), _) => ExprKind::Sequence(self.list(items).into()),
        }
    }

    /// The items of a list, once its commas are checked.
    pub fn list(&mut self, items: Vec<Expr>) -> Vec<Expr> {
        self.errors.extend(commas::in_list(self.source, items.iter().map(|item| item.span)));
        items
    }

    fn postfix(&mut self, base: Expr, pair: Pair<'a>) -> Expr {
        let own = self.span(&pair);
        let span = base.span.to(own);
        let kind = match pair.as_rule() {
            Rule::superscript => ExprKind::Power(Box::new([base, superscript(own, pair.as_str())])),
            Rule::indexing => {
                let index = self.expr(part(&mut pair.into_inner().skip(1)));
                ExprKind::Index(Box::new([base, index]))
            }
            _ => {
                self.errors.extend(ambiguity::called_number(self.source, &base, own));
                let given = pair.clone().into_inner().find(|pair| pair.as_rule() == Rule::given);
                let arguments = match self.contents(pair.into_inner()) {
                    Contents::Items(items) => items,
                    Contents::Loop(body) => {
                        let last = body.clauses.last().map_or(&body.item, Clause::expr);
                        let span = body.item.span.to(last.span);
                        vec![Expr { span, kind: ExprKind::SequenceOf(body) }]
                    }
                };
                let spans = arguments.iter().map(|argument| argument.span);
                self.errors.extend(commas::before_zeros(self.source, spans));
                let condition = given.map(|given| self.expr(part(&mut given.into_inner().skip(1))));
                ExprKind::Call(Box::new(Call { callee: base, arguments, condition }))
            }
        };
        Expr { span, kind }
    }

    fn contents(&mut self, pairs: Pairs<'a>) -> Contents {
        let clauses = pairs.clone().nth(2).filter(|pair| pair.as_rule() == Rule::clauses);
        let mut items = self.items(pairs);
        match clauses {
            Some(clauses) => {
                let clauses = self.clauses(clauses);
                Contents::Loop(Box::new(Loop { item: items.remove(0), clauses }))
            }
            None => Contents::Items(items),
        }
    }

    /// The expressions among the pairs.
    pub fn items(&mut self, pairs: Pairs<'a>) -> Vec<Expr> {
        let mut items = Vec::new();
        for pair in pairs {
            match pair.as_rule() {
                Rule::expr => items.push(self.expr(pair)),
                Rule::plain_items => {
                    let run = PlainItems::within(self.source, self.span(&pair));
                    items.extend(run.map(|item| item.to_expr(self.source)));
                }
                _ => {}
            }
        }
        items
    }

    pub fn clauses(&mut self, pair: Pair<'a>) -> Vec<Clause> {
        let clause = |pair: Pair<'a>| match pair.as_rule() {
            Rule::expr => Some(Clause::If(self.expr(pair))),
            Rule::binding => Some(self.binding(pair)),
            _ => None,
        };
        pair.into_inner().filter_map(clause).collect()
    }

    fn binding(&mut self, pair: Pair<'a>) -> Clause {
        let mut pairs = pair.into_inner();
        let pattern = self.pattern(part(&mut pairs));
        match part(&mut pairs).as_rule() {
            Rule::equals => Clause::Equals(pattern, self.expr(part(&mut pairs))),
            _ => Clause::In(pattern, self.collection(part(&mut pairs))),
        }
    }

    /// What a variable runs over.
    pub fn collection(&mut self, pair: Pair<'a>) -> Expr {
        let collection = self.expr(pair);
        self.errors.extend(ambiguity::interval(self.source, None, &collection));
        collection
    }

    pub fn pattern(&self, pair: Pair<'a>) -> Pattern {
        if pair.as_rule() == Rule::name {
            return Pattern::Name(self.name(&pair));
        }
        let (span, pairs) = (self.span(&pair), pair.into_inner());
        let is_group = self.text(span).starts_with('(') && pairs.len() == 3;
        let parts = pairs.filter(|pair| matches!(pair.as_rule(), Rule::name | Rule::tuple));
        let mut parts: Vec<_> = parts.map(|pair| self.pattern(pair)).collect();
        if is_group { parts.remove(0) } else { Pattern::Tuple(span, parts) }
    }
}

/// What stands between two brackets.
enum Contents {
    Items(Vec<Expr>),
    Loop(Box<Loop>),
}

fn superscript(span: Span, text: &str) -> Expr {
    let digits: String = text.nfkd().filter(char::is_ascii_digit).collect();
    let size = Expr { span, kind: ExprKind::Number(Number::read(&digits)) };
    if text.starts_with('⁻') {
        Expr { span, kind: ExprKind::Negate(Box::new(size)) }
    } else {
        size
    }
}
