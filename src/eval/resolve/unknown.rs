//! Names that nothing declares, and what was probably meant.

use super::{Position, Resolver};
use crate::diagnostic::{Diagnostic, Span};
use crate::eval::BUILTINS;
use crate::eval::code::Kind;
use crate::eval::errors::{self, codes};
use crate::eval::scope::{Meaning, States};
use crate::syntax::spell_state;

/// Functions whose values are not rational, each with what to write in its place.
fn inexact(name: &str) -> Option<&'static str> {
    Some(match name {
        "e" => "write `exp(x)` for e^x, and `exp(1)` for e itself",
        "log" | "ln" | "log2" | "log10" => {
            "take powers instead: `log(a) < log(b)` is `a < b`, and a sum of logarithms is a product"
        }
        "tanh" | "sinh" | "cosh" => "write it with `exp`: cosh(x) is `(exp(x) + exp(-x)) / 2`",
        "sin" | "cos" | "tan" => "use a fraction, or a parameter that stands for the value",
        _ => return None,
    })
}

/// What other tools call a built-in.
fn synonym(name: &str) -> Option<&'static str> {
    Some(match name {
        "choose" | "comb" | "binom" => "binomial",
        "length" | "size" | "card" => "len",
        "prod" => "product",
        "difference" | "setdiff" => "without",
        "bernoulli" | "flip" | "coin" | "rand" | "random" => "chance",
        "forall" => "all",
        "exists" => "any",
        "inf" | "Inf" => "infinity",
        "I" | "eye" | "id" => "identity",
        "t" | "T" => "transpose",
        "steady_state" | "equilibrium" => "stationary",
        "recurrent_states" => "recurrent",
        "transient_states" => "transient",
        "gap" => "spectral_gap",
        "balance" | "balanced" => "detailed_balance",
        "mean" | "E" => "expect",
        "Var" | "var" => "variance",
        "Pr" | "prob" => "probability",
        "delta" | "dirac" => "point",
        "metropolis_hastings" | "mh" => "metropolis",
        "else" | "otherwise" | "remainder" => "rest",
        _ => return None,
    })
}

impl Resolver<'_> {
    /// `arguments` is their number, if the name is called.
    pub(super) fn unknown(&mut self, name: &str, span: Span, arguments: Option<usize>) -> Kind {
        if self.errors.is_full() || self.unknown.iter().any(|known| **known == *name) {
            return self.poison();
        }
        self.unknown.push(name.into());
        if let Some(&later) = self.scope.ahead.names.get(name) {
            let is_target = self
                .scope
                .ahead
                .target
                .is_some_and(|line| line.range().contains(&(later.start as usize)));
            if is_target && self.scope.states == States::Pending {
                return self.report(errors::not_yet_reached("a target needs all the states", span));
            }
            return self.declared_later(name, span, later);
        }
        if let Some(help) = inexact(name).filter(|_| arguments.is_some() != (name == "e")) {
            let message =
                format!("`{name}` is not available, because its value is not an exact fraction");
            return self
                .report(Diagnostic::error(&codes::INEXACT, message).label(span, "").help(help));
        }
        let error = Diagnostic::error(&codes::UNKNOWN_NAME, format!("`{name}` is not declared"));
        let error = error.label(span, "unknown name");
        let error = match self.state_meant(name).or_else(|| self.intended(name, arguments)) {
            Some(meant) => errors::suggest(error, span, &meant),
            None => error.help(self.advice(name, arguments.is_some())),
        };
        self.report(error)
    }

    fn intended(&self, name: &str, arguments: Option<usize>) -> Option<String> {
        let locals = self.locals.iter().map(|local| &*local.name);
        let declared = locals.chain(self.scope.globals().map(|(name, _)| name));
        let builtins = BUILTINS.iter().map(|builtin| builtin.name);
        let other_spelling = ["pi", "π"]
            .into_iter()
            .find(|other| matches!(name, "pi" | "π") && self.scope.get(other).is_some());
        let synonym =
            synonym(name).filter(|_| name.len() > 1 || arguments.is_some() || name == "I");
        let meant = other_spelling.or_else(|| errors::nearest(name, declared)).or(synonym);
        let meant = meant.or_else(|| errors::nearest(name, builtins))?;
        let is_state = matches!(self.scope.get(meant), Some(global) if matches!(global.meaning, Meaning::State(_)));
        Some(if is_state { spell_state(meant) } else { meant.to_owned() })
    }

    fn advice(&self, name: &str, called: bool) -> String {
        let is_declared = |part: &str| self.is_local(part) || self.scope.get(part).is_some();
        let mut halves = name.char_indices().map(|(cut, _)| name.split_at(cut));
        if let Some((left, right)) =
            halves.find(|(left, right)| is_declared(left) && is_declared(right))
        {
            return format!("a product needs its `*`: `{left} * {right}`");
        }
        match self.position {
            _ if matches!(name, "pi" | "π") => {
                format!("declare it first, as in `target {name} = stationary(K)`")
            }
            _ if called => format!("declare it first, as in `let {name}(x) = …`"),
            Position::Program => format!(
                "set it with `{name} = …` or `draw {name} in …`, or declare it above with `let {name} = …`"
            ),
            Position::Rule if self.scope.variables.is_empty() => format!(
                "a state is listed in the `states` line, and a variable is declared there too, as in `states {name} in …`"
            ),
            Position::Rule => format!(
                "the state is called `{}`; another variable needs `for {name} in …`, and a constant `let {name} = …`",
                self.scope.variables.join(", ")
            ),
            _ => format!("declare it first, with `let {name} = …` or `param {name} in [0, 1]`"),
        }
    }

    fn declared_later(&mut self, name: &str, span: Span, declaration: Span) -> Kind {
        let error =
            |when| Diagnostic::error(&codes::UNKNOWN_NAME, format!("`{name}` is used {when}"));
        self.report(if declaration.start < span.start {
            let help =
                "nothing is recursive; a loop such as `product(… for i in 1..n)` may do the same";
            error("in its own declaration").label(span, "").help(help)
        } else {
            let error = error("before it is declared").label(span, "used here");
            error.label(declaration, "declared here").help("move the declaration up")
        })
    }

    pub(super) fn unknown_state(&mut self, name: &str, span: Span) -> Kind {
        if self.errors.is_full() {
            return self.poison();
        }
        let states =
            self.scope.globals().filter(|(_, global)| matches!(global.meaning, Meaning::State(_)));
        let message = format!("no state is called {}", errors::clip(&format_args!("\"{name}\"")));
        let error = Diagnostic::error(&codes::UNKNOWN_NAME, message).label(span, "unknown state");
        let error = match errors::nearest(name, states.map(|(name, _)| name)) {
            Some(meant) => errors::suggest(error, span, &spell_state(meant)),
            None if name.parse::<i64>().is_ok() => errors::suggest(error, span, name),
            None => error.help("a quoted name must be one that the `states` line lists"),
        };
        self.report(error)
    }
}
