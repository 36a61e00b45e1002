//! The tree of a file. Spans are byte ranges of the text as given, a BOM included.
//!
//! No expression is deeper than [`crate::limits::MAX_NESTING`]: runs of operators and of
//! `else if` are flat lists, so a tree may be walked by recursion.

use super::literal::Number;
use super::plain::Plain;
use super::program::Program;
use crate::diagnostic::Span;
use std::borrow::Cow;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct File {
    pub statements: Vec<Statement>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Statement {
    /// From its keyword to its last token.
    pub span: Span,
    /// The `hide` before a declaration.
    pub hide: Option<Span>,
    pub kind: StatementKind,
}

#[derive(Clone, Debug, PartialEq)]
pub enum StatementKind {
    /// Adjacent `##` lines, without the marks, joined by `\n`.
    Prose(Prose),
    Title(Prose),
    Exercise(Question),
    Part(Question),
    Solution,
    Figure(Expr),
    States(States),
    Kernel(Kernel),
    Chain(Chain),
    Target(Distribution),
    Dist(Distribution),
    Let(Let),
    Param(Param),
    Assume(Expr),
    Check(Expr),
    Refute(Expr),
    Show(Option<Name>, Expr),
    /// A statement with a syntax error, which is already reported.
    Invalid(Invalid),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Question {
    pub text: Prose,
    /// The number after `marks`, and where it is written.
    pub marks: Option<(u16, Span)>,
}

/// What can be made out of a statement that does not parse.
#[derive(Clone, Debug, PartialEq)]
pub struct Invalid {
    /// The word it starts with, or the one that was probably meant.
    pub keyword: Option<Keyword>,
    /// The names it may have declared. For `states`, every name in it.
    pub names: Vec<Name>,
}

/// The words that start a statement. Anywhere else they are ordinary names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keyword {
    States,
    Kernel,
    Rates,
    Chain,
    Target,
    Dist,
    Let,
    Param,
    Assume,
    Check,
    Refute,
    Show,
    Title,
    Exercise,
    Part,
    Solution,
    Hide,
    Figure,
}

/// An identifier, in Unicode's composed form (NFC).
#[derive(Clone, Debug, PartialEq)]
pub struct Name {
    pub span: Span,
    pub text: Box<str>,
}

/// Markdown, cut where `` `=EXPR` `` stands.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Prose(pub Vec<Piece>);

#[derive(Clone, Debug, PartialEq)]
pub enum Piece {
    Markdown(String),
    Value(Expr),
}

#[derive(Clone, Debug, PartialEq)]
pub enum States {
    /// `states a, "b c", 3`. `states 0..2` and `states {a, b}` are lists of one expression.
    List(Vec<Expr>),
    /// `states x in A, y in B where CONDITION`.
    Variables { variables: Vec<(Name, Expr)>, condition: Option<Expr> },
    /// `states (x, y) reachable from START`, with where the two words stand.
    Reachable { variables: Pattern, words: Span, start: Expr },
}

#[derive(Clone, Debug, PartialEq)]
pub struct Kernel {
    pub name: Name,
    /// Those of a family.
    pub arguments: Vec<Name>,
    /// Whether it is declared with `rates`.
    pub is_rates: bool,
    /// The `~`, if the entries are weights.
    pub weights: Option<Span>,
    pub body: KernelBody,
}

/// `chain X = K from START`.
#[derive(Clone, Debug, PartialEq)]
pub struct Chain {
    pub name: Name,
    pub kernel: Expr,
    pub start: Option<Expr>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum KernelBody {
    Matrix(Expr),
    Rules(Vec<Rule>),
    Program(Program),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Rule {
    /// One move of a `->` rule that is all [`Plain`], with every probability
    /// written and no clause. Such a rule of several moves gives one each, with the same `from`.
    Plain(PlainMove),
    General(Box<GeneralRule>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PlainMove {
    pub from: Plain,
    pub to: Plain,
    pub probability: Plain,
}

#[derive(Clone, Debug, PartialEq)]
pub struct GeneralRule {
    pub span: Span,
    pub from: Expr,
    /// `<->` rather than `->`.
    pub both_ways: bool,
    pub moves: Vec<Move>,
    /// They cover all the moves.
    pub clauses: Vec<Clause>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Move {
    pub to: Expr,
    /// `None` where `: 1` is left out.
    pub probability: Option<Expr>,
}

/// One part of `for x in A, y = EXPR if CONDITION`. Each sees the variables of those before it.
#[derive(Clone, Debug, PartialEq)]
pub enum Clause {
    In(Pattern, Expr),
    Equals(Pattern, Expr),
    If(Expr),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Pattern {
    Name(Name),
    Tuple(Span, Vec<Pattern>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Distribution {
    pub name: Name,
    /// The `x, y` of `pi(x, y)`; empty if there are no parentheses, and always for a table.
    pub arguments: Vec<Name>,
    /// The `~`, if the masses are weights.
    pub weights: Option<Span>,
    pub body: DistributionBody,
}

#[derive(Clone, Debug, PartialEq)]
pub enum DistributionBody {
    Formula(Expr),
    /// `{ STATE: MASS, … }`.
    Table(Vec<(Expr, Expr)>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Let {
    pub name: Name,
    /// Empty for a constant.
    pub arguments: Vec<Name>,
    pub value: Expr,
}

/// `param a in DOMAIN`, or `param a, b in DOMAIN`.
#[derive(Clone, Debug, PartialEq)]
pub struct Param {
    pub names: Vec<Name>,
    pub domain: Domain,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Domain {
    Interval(Span, Bound, Bound),
    /// Anything else, such as the name `naturals`.
    Other(Expr),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Bound {
    pub value: Expr,
    pub closed: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Expr {
    pub span: Span,
    pub kind: ExprKind,
}

#[derive(Clone, Debug, PartialEq)]
pub enum ExprKind {
    Number(Number),
    /// In NFC. `rest`, `states`, `true` and `infinity` (also written `∞`) are names too.
    Name(Box<str>),
    /// The text between the quotes, in NFC.
    Quoted(Box<str>),
    /// `(EXPR)`, or `+EXPR`.
    Group(Box<Expr>),
    /// `(a, b)` or `[a, b]`.
    Sequence(Box<[Expr]>),
    /// `{a, b}`.
    Set(Box<[Expr]>),
    /// `[EXPR for …]`, or the bare `EXPR for …` that is the only argument of a call.
    SequenceOf(Box<Loop>),
    /// `{EXPR for …}`.
    SetOf(Box<Loop>),
    Call(Box<Call>),
    /// The sequence and the index, which may be a range.
    Index(Box<[Expr; 2]>),
    Negate(Box<Expr>),
    Not(Box<Expr>),
    /// The base and the exponent.
    Power(Box<[Expr; 2]>),
    /// A run of `+ - ++`, or of `* / mod`, to be applied from left to right.
    Arithmetic(Box<Run<Operator>>),
    /// `a < b <= c`: each comparison is between its two neighbours, and all must hold.
    Comparison(Box<Run<Relation>>),
    /// Two or more operands.
    And(Box<[Expr]>),
    /// Two or more operands.
    Or(Box<[Expr]>),
    /// `a..b`, or `a..` with no end.
    Range(Box<Expr>, Option<Box<Expr>>),
    If(Box<Conditional>),
}

/// Operands with operators of one precedence between them.
#[derive(Clone, Debug, PartialEq)]
pub struct Run<T> {
    pub first: Expr,
    /// Never empty.
    pub links: Vec<Link<T>>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Link<T> {
    pub operator: T,
    /// Of the operator alone.
    pub span: Span,
    pub operand: Expr,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Add,
    Subtract,
    Concatenate,
    Multiply,
    Divide,
    Modulo,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    In,
    NotIn,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Call {
    /// Any expression, as in `(K^2)(a, b)`.
    pub callee: Expr,
    pub arguments: Vec<Expr>,
    /// What follows `given`.
    pub condition: Option<Expr>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Loop {
    pub item: Expr,
    pub clauses: Vec<Clause>,
}

/// `if A then a else if B then b else c`.
#[derive(Clone, Debug, PartialEq)]
pub struct Conditional {
    /// Each condition with its value.
    pub branches: Vec<(Expr, Expr)>,
    pub otherwise: Expr,
}

impl Expr {
    /// The loop of `… for t in a..b`, with its variable and its two ends, if it has only conditions
    /// besides.
    pub fn integral(&self) -> Option<(&Loop, &Pattern, &Expr, Option<&Expr>)> {
        let ExprKind::SequenceOf(inner) = &self.kind else { return None };
        let [Clause::In(time @ Pattern::Name(_), range), later @ ..] = &inner.clauses[..] else {
            return None;
        };
        let ExprKind::Range(first, last) = &range.ungrouped().kind else { return None };
        let is_plain = later.iter().all(|clause| matches!(clause, Clause::If(_)));
        is_plain.then_some((&**inner, time, &**first, last.as_deref()))
    }

    /// The expression inside any parentheses around it.
    pub fn ungrouped(&self) -> &Self {
        match &self.kind {
            ExprKind::Group(inner) => inner.ungrouped(),
            _ => self,
        }
    }
}

impl PlainMove {
    /// The same move as a rule of its own. `source` is the text that was parsed.
    pub fn to_rule(self, source: &str) -> GeneralRule {
        WholeRule(&[Rule::Plain(self)]).to_general(source).into_owned()
    }
}

/// One rule as it is written: a general rule, or all the plain moves that it gave.
#[derive(Clone, Copy, Debug)]
pub struct WholeRule<'a>(&'a [Rule]);

impl<'a> WholeRule<'a> {
    /// The rules of a kernel's block, in order.
    pub fn all(rules: &'a [Rule]) -> impl Iterator<Item = Self> + Clone {
        let share_start = |one: &Rule, next: &Rule| matches!((one, next), (Rule::Plain(one), Rule::Plain(next)) if one.from == next.from);
        rules.chunk_by(share_start).map(Self)
    }

    pub fn span(self) -> Span {
        match &self.0[self.0.len() - 1] {
            Rule::Plain(last) => last.from.span.to(last.probability.span),
            Rule::General(rule) => rule.span,
        }
    }

    /// Its moves, if it is a plain rule.
    pub fn plain_moves(self) -> impl Iterator<Item = PlainMove> {
        self.0.iter().filter_map(|rule| match rule {
            Rule::Plain(plain) => Some(*plain),
            Rule::General(_) => None,
        })
    }

    /// Where the destination and the probability of each move are written.
    pub fn move_spans(self) -> impl Iterator<Item = (Span, Option<Span>)> {
        let general = if let [Rule::General(rule)] = self.0 { &rule.moves[..] } else { &[] };
        let general =
            general.iter().map(|step| (step.to.span, step.probability.as_ref().map(|p| p.span)));
        self.plain_moves().map(|step| (step.to.span, Some(step.probability.span))).chain(general)
    }

    /// `source` is the text that was parsed.
    pub fn to_general(self, source: &str) -> Cow<'a, GeneralRule> {
        let from = match &self.0[0] {
            Rule::General(rule) => return Cow::Borrowed(rule),
            Rule::Plain(first) => first.from.to_expr(source),
        };
        let step = |step: PlainMove| Move {
            to: step.to.to_expr(source),
            probability: Some(step.probability.to_expr(source)),
        };
        let (span, moves) = (self.span(), self.plain_moves().map(step).collect());
        Cow::Owned(GeneralRule { span, from, both_ways: false, moves, clauses: Vec::new() })
    }
}
