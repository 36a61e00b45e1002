//! A tree as compact text without spans, so that trees can be compared and read.

use crate::limits::Budget;
use crate::syntax::*;
use itertools::Itertools;

/// One line for each statement of a file that must parse.
pub fn outline(source: &str) -> String {
    let (file, errors) = parse(source);
    assert!(errors.is_empty(), "{source}\n{errors:#?}");
    let line = |own: &Statement| {
        own.hide.map_or("", |_| "hide ").to_owned() + &statement(source, &own.kind)
    };
    file.statements.iter().map(line).join("\n")
}

fn statement(source: &str, kind: &StatementKind) -> String {
    match kind {
        StatementKind::Prose(text) => format!("prose {}", prose(text)),
        StatementKind::Title(text) => format!("title {}", prose(text)),
        StatementKind::Exercise(own) => format!("exercise {}", question(own)),
        StatementKind::Part(own) => format!("part {}", question(own)),
        StatementKind::Solution => "solution".into(),
        StatementKind::Figure(drawn) => format!("figure {}", expr(drawn)),
        StatementKind::States(States::List(items)) => format!("states {}", list(items)),
        StatementKind::States(States::Variables { variables, condition }) => {
            let mut variables =
                variables.iter().map(|(x, set)| format!("{}:{}", x.text, expr(set)));
            format!("states {} where {}", variables.join(" "), list(condition))
        }
        StatementKind::States(States::Reachable { variables, start, .. }) => {
            format!("states {} from {}", pattern(variables), expr(start))
        }
        StatementKind::Kernel(Kernel { name, arguments, is_rates, weights, body }) => {
            let body = match body {
                KernelBody::Program(own) => {
                    format!("{} {}", pattern(&own.state), block(&own.block))
                }
                KernelBody::Matrix(matrix) => expr(matrix),
                KernelBody::Rules(rules) => rules.iter().map(|one| rule(source, one)).join("; "),
            };
            let word = if *is_rates { "rates" } else { "kernel" };
            format!(
                "{word} {} {} {body}",
                names([name].into_iter().chain(arguments)),
                weights.map_or('=', |_| '~')
            )
        }
        StatementKind::Chain(chain) => {
            format!("chain {} {} from {}", chain.name.text, expr(&chain.kernel), list(&chain.start))
        }
        StatementKind::Target(target) => format!("target {}", distribution(target)),
        StatementKind::Dist(dist) => format!("dist {}", distribution(dist)),
        StatementKind::Let(Let { name, arguments, value }) => {
            format!("let {}({}) {}", name.text, names(arguments), expr(value))
        }
        StatementKind::Param(Param { names: declared, domain }) => {
            let domain = match domain {
                Domain::Interval(_, low, high) => [low, high]
                    .map(|end| format!("{}{}", expr(&end.value), if end.closed { "!" } else { "" }))
                    .join(" to "),
                Domain::Other(other) => expr(other),
            };
            format!("param {} in {domain}", names(declared))
        }
        StatementKind::Assume(claim) => format!("assume {}", expr(claim)),
        StatementKind::Check(claim) => format!("check {}", expr(claim)),
        StatementKind::Refute(claim) => format!("refute {}", expr(claim)),
        StatementKind::Show(name, value) => format!("show {}={}", names(name), expr(value)),
        StatementKind::Invalid(_) => unreachable!("there was no error"),
    }
}

fn block(own: &Block) -> String {
    let command = |command: &Command| {
        let (word, values) = match &command.kind {
            CommandKind::Set(_, value) => ("set", expr(value)),
            CommandKind::DrawIn(_, items, weight) => {
                ("in", list([items].into_iter().chain(weight)))
            }
            CommandKind::DrawFrom(_, law) => ("from", expr(law)),
            CommandKind::If(test) => ("if", expr(test)),
            CommandKind::Else(test) => ("else", list(test)),
            CommandKind::For(_, items) => ("for", expr(items)),
            CommandKind::While(test) => ("while", expr(test)),
            CommandKind::Break => ("break", String::new()),
            CommandKind::Return(state) => ("return", expr(state)),
        };
        let (names, inner) =
            (command.kind.pattern().map(pattern), command.block.as_ref().map(block));
        [Some(word.into()), names, Some(values), inner]
            .into_iter()
            .flatten()
            .filter(|x| !x.is_empty())
            .join(" ")
    };
    format!("{{{}}}", own.commands.iter().map(command).join("; "))
}

fn names<'a>(names: impl IntoIterator<Item = &'a Name>) -> String {
    names.into_iter().map(|name| &name.text).join(" ")
}

fn list<'a>(items: impl IntoIterator<Item = &'a Expr>) -> String {
    items.into_iter().map(expr).join(" ")
}

fn question(Question { text, marks }: &Question) -> String {
    prose(text) + &marks.map(|(marks, _)| format!(" [{marks}]")).unwrap_or_default()
}

fn prose(prose: &Prose) -> String {
    let piece = |piece: &Piece| match piece {
        Piece::Markdown(text) => format!("{text:?}"),
        Piece::Value(value) => expr(value),
    };
    prose.0.iter().map(piece).join(" ")
}

fn distribution(Distribution { name, arguments, weights, body }: &Distribution) -> String {
    let body = match body {
        DistributionBody::Formula(formula) => expr(formula),
        DistributionBody::Table(entries) => {
            entries.iter().map(|(state, mass)| format!("{}:{}", expr(state), expr(mass))).join(" ")
        }
    };
    format!("{}({}) {} {body}", name.text, names(arguments), weights.map_or('=', |_| '~'))
}

/// Each move on its own, so that plain and general rules look alike.
fn rule(source: &str, rule: &Rule) -> String {
    let rule = match rule {
        Rule::Plain(plain) => plain.to_rule(source),
        Rule::General(general) => (**general).clone(),
    };
    let (from, arrow) = (expr(&rule.from), if rule.both_ways { "<->" } else { "->" });
    let step = |step: &Move| {
        format!(
            "{from}{arrow}{}:{}{}",
            expr(&step.to),
            list(&step.probability),
            clauses(&rule.clauses)
        )
    };
    rule.moves.iter().map(step).join("; ")
}

fn clauses(clauses: &[Clause]) -> String {
    let clause = |clause: &Clause| match clause {
        Clause::In(variable, set) => format!(" for {} in {}", pattern(variable), expr(set)),
        Clause::Equals(variable, value) => format!(" for {} = {}", pattern(variable), expr(value)),
        Clause::If(condition) => format!(" if {}", expr(condition)),
    };
    clauses.iter().map(clause).collect()
}

fn pattern(variable: &Pattern) -> String {
    match variable {
        Pattern::Name(name) => name.text.to_string(),
        Pattern::Tuple(_, parts) => format!("[{}]", parts.iter().map(pattern).join(" ")),
    }
}

fn run<T: std::fmt::Debug>(run: &Run<T>) -> String {
    let mut links =
        run.links.iter().map(|link| format!("{:?} {}", link.operator, expr(&link.operand)));
    format!("({} {})", expr(&run.first), links.join(" "))
}

pub fn expr(value: &Expr) -> String {
    match &value.kind {
        ExprKind::Number(number) => {
            number.value(&Budget::default()).map_or("huge".to_owned(), |value| value.to_string())
        }
        ExprKind::Name(name) => name.to_string(),
        ExprKind::Quoted(name) => format!("<{name}>"),
        ExprKind::Group(inner) => expr(inner),
        ExprKind::Sequence(items) => format!("[{}]", list(items)),
        ExprKind::Set(items) => format!("{{{}}}", list(items)),
        ExprKind::SequenceOf(body) => format!("[{}{}]", expr(&body.item), clauses(&body.clauses)),
        ExprKind::SetOf(body) => format!("{{{}{}}}", expr(&body.item), clauses(&body.clauses)),
        ExprKind::Call(call) => {
            let given =
                call.condition.iter().map(|given| format!(" given {}", expr(given))).join("");
            format!("{}({}{given})", expr(&call.callee), list(&call.arguments))
        }
        ExprKind::Index(parts) => format!("(index {})", list(&**parts)),
        ExprKind::Negate(inner) => format!("(neg {})", expr(inner)),
        ExprKind::Not(inner) => format!("(not {})", expr(inner)),
        ExprKind::Power(parts) => format!("(pow {})", list(&**parts)),
        ExprKind::Arithmetic(operations) => run(operations),
        ExprKind::Comparison(comparisons) => run(comparisons),
        ExprKind::And(items) => format!("(and {})", list(items)),
        ExprKind::Or(items) => format!("(or {})", list(items)),
        ExprKind::Range(low, high) => format!("({}..{})", expr(low), list(high.as_deref())),
        ExprKind::If(choice) => {
            let branches = choice.branches.iter().flat_map(|(test, value)| [test, value]);
            format!("(if {})", list(branches.chain([&choice.otherwise])))
        }
    }
}
