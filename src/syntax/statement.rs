//! Builds statements, rules and table entries from the grammar's pairs.

use super::expression::next_rule;
use super::grammar::{Pair, Pairs, Rule};
use super::reader::{Reader, part};
use super::tree::*;
use super::{ambiguity, codes, commas};
use crate::diagnostic::{Diagnostic, Span};
use itertools::Itertools;

/// What stands before the `=`, `~` or `{` of a declaration.
pub(super) struct Head {
    pub keyword: Rule,
    pub name: Name,
    pub arguments: Vec<Name>,
    pub weights: Option<Span>,
}

impl Head {
    pub fn defined_as(self, value: Expr) -> StatementKind {
        match self.keyword {
            Rule::kernel_word | Rule::rates_word => self.kernel(KernelBody::Matrix(value)),
            Rule::let_word => {
                StatementKind::Let(Let { name: self.name, arguments: self.arguments, value })
            }
            _ => self.distribution(DistributionBody::Formula(value)),
        }
    }

    pub fn kernel(self, body: KernelBody) -> StatementKind {
        let Self { keyword, name, arguments, weights } = self;
        let is_rates = keyword == Rule::rates_word;
        StatementKind::Kernel(Kernel { name, arguments, is_rates, weights, body })
    }

    pub fn distribution(self, body: DistributionBody) -> StatementKind {
        let Self { keyword, name, arguments, weights } = self;
        let distribution = Distribution { name, arguments, weights, body };
        match keyword {
            Rule::target_word => StatementKind::Target(distribution),
            _ => StatementKind::Dist(distribution),
        }
    }
}

impl<'a> Reader<'a> {
    pub fn statement(&mut self, mut pairs: Pairs<'a>) -> StatementKind {
        let statement = part(&mut pairs);
        let (rule, mut pairs) = (statement.as_rule(), statement.into_inner());
        if matches!(rule, Rule::kernel | Rule::distribution | Rule::definition) {
            return self.declaration(pairs);
        }
        match part(&mut pairs).as_rule() {
            Rule::states_word => StatementKind::States(self.states(pairs)),
            Rule::chain_word => {
                let name = self.name(&part(&mut pairs));
                let mut parts = self.items(pairs);
                StatementKind::Chain(Chain { name, kernel: parts.remove(0), start: parts.pop() })
            }
            Rule::param_word => StatementKind::Param(self.param(pairs)),
            Rule::assume_word => StatementKind::Assume(self.last_expr(pairs)),
            Rule::check_word => StatementKind::Check(self.last_expr(pairs)),
            Rule::refute_word => StatementKind::Refute(self.last_expr(pairs)),
            Rule::show_word => {
                StatementKind::Show(self.names(pairs.clone()).pop(), self.last_expr(pairs))
            }
            Rule::title_word => StatementKind::Title(self.quoted_prose(&part(&mut pairs))),
            Rule::exercise_word => StatementKind::Exercise(self.question(pairs)),
            Rule::part_word => StatementKind::Part(self.question(pairs)),
            Rule::figure_word => StatementKind::Figure(self.last_expr(pairs)),
            _ => StatementKind::Solution,
        }
    }

    fn question(&mut self, mut pairs: Pairs<'a>) -> Question {
        let text = self.quoted_prose(&part(&mut pairs));
        let marks = pairs.nth(1).and_then(|number| {
            let (marks, span) = (number.as_str().parse().ok(), self.span(&number));
            if marks.is_none() {
                let error = Diagnostic::error(&codes::SYNTAX, "marks are a small whole number");
                self.errors.push(error.label(span, "").help("write them as in `marks 3`"));
            }
            Some((marks?, span))
        });
        Question { text, marks }
    }

    pub fn head(&mut self, mut pairs: Pairs<'a>) -> Head {
        let keyword = part(&mut pairs).as_rule();
        let name = self.name(&part(&mut pairs));
        let find = |rule| pairs.clone().find(|pair| pair.as_rule() == rule);
        let arguments = find(Rule::arguments).map(|pair| self.names(pair.into_inner()));
        let weights = find(Rule::tilde).map(|pair| self.span(&pair));
        Head { keyword, name, arguments: arguments.unwrap_or_default(), weights }
    }

    /// The head of a program, and the names after its `from`.
    pub fn program_head(&mut self, pairs: Pairs<'a>) -> (Head, Option<Pattern>) {
        let state = pairs.clone().skip_while(|pair| pair.as_rule() != Rule::from_word).nth(1);
        (self.head(pairs), state.map(|pair| self.pattern(pair)))
    }

    fn declaration(&mut self, pairs: Pairs<'a>) -> StatementKind {
        let (head, value) = (self.head(pairs.clone()), self.last_expr(pairs));
        head.defined_as(value)
    }

    fn names(&self, pairs: Pairs<'a>) -> Vec<Name> {
        pairs.filter(|pair| pair.as_rule() == Rule::name).map(|pair| self.name(&pair)).collect()
    }

    fn last_expr(&mut self, pairs: Pairs<'a>) -> Expr {
        self.expr(part(&mut pairs.rev()))
    }

    fn states(&mut self, mut pairs: Pairs<'a>) -> States {
        if next_rule(&pairs) == Some(Rule::reachable) {
            let parts = part(&mut pairs).into_inner().collect_tuple();
            let (variables, reachable, from, start) = parts.expect("it has four parts");
            let words = self.span(&reachable).to(self.span(&from));
            let variables = self.pattern(variables);
            return States::Reachable { variables, words, start: self.expr(start) };
        }
        if next_rule(&pairs) != Some(Rule::variables) {
            let items = self.items(pairs);
            return States::List(self.list(items));
        }
        let mut pairs = part(&mut pairs).into_inner();
        let (mut variables, mut condition) = (Vec::new(), None);
        while let Some(pair) = pairs.next() {
            match pair.as_rule() {
                Rule::name => {
                    let values = self.collection(part(&mut pairs.by_ref().skip(1)));
                    variables.push((self.name(&pair), values));
                }
                Rule::expr => condition = Some(self.expr(pair)),
                _ => {}
            }
        }
        States::Variables { variables, condition }
    }

    fn param(&mut self, pairs: Pairs<'a>) -> Param {
        let names = self.names(pairs.clone());
        let domain = part(&mut pairs.rev());
        if domain.as_rule() == Rule::expr {
            return Param { names, domain: Domain::Other(self.expr(domain)) };
        }
        let span = self.span(&domain);
        let (open, low, _, high, close) =
            domain.into_inner().collect_tuple().expect("an interval has five parts");
        let low = Bound { value: self.expr(low), closed: open.as_rule() == Rule::open_square };
        let high = Bound { value: self.expr(high), closed: close.as_rule() == Rule::close_square };
        Param { names, domain: Domain::Interval(span, low, high) }
    }

    pub fn rule(&mut self, span: Span, mut pairs: Pairs<'a>) -> GeneralRule {
        let from = self.expr(part(&mut pairs));
        let both_ways = part(&mut pairs).as_rule() == Rule::both_ways;
        let (mut moves, mut clauses) = (Vec::with_capacity(1), Vec::new());
        for pair in pairs {
            match pair.as_rule() {
                Rule::step => moves.push(self.step(pair)),
                Rule::clauses => {
                    let word = self.span(&part(&mut pair.clone().into_inner()));
                    self.errors.extend(ambiguity::clause_scope(self.source, &from, &moves, word));
                    clauses = self.clauses(pair);
                }
                _ => {}
            }
        }
        self.errors.extend(commas::in_rule(self.source, &moves));
        GeneralRule { span, from, both_ways, moves, clauses }
    }

    fn step(&mut self, pair: Pair<'a>) -> Move {
        let mut pairs = pair.into_inner();
        let to = self.expr(part(&mut pairs));
        Move { to, probability: pairs.nth(1).map(|pair| self.expr(pair)) }
    }

    pub fn entries(&mut self, pairs: Pairs<'a>) -> Vec<(Expr, Expr)> {
        self.items(pairs).into_iter().tuples().collect()
    }
}
