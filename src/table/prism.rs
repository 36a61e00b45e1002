//! The explicit files of PRISM and Storm, and models with one command for each state.

use super::Outcome;
use super::codes::{LABEL, SHAPE, beyond};
use super::draft::{Draft, Label, shown};
use super::export::marked;
use crate::diagnostic::{Diagnostic, Span};
use itertools::Itertools;

const ONLY_CHAINS: &str = "only a Markov chain (dtmc or ctmc) can be read";

pub fn read(source: &str, draft: &mut Draft) -> Outcome {
    let mut reader = Reader { source, draft, first_state: 0 };
    let mut body = lines(source).filter(|line| !line.starts_with('#') && !line.starts_with("//"));
    let first = body.next().unwrap_or(source);
    let comment = lines(source).next().and_then(|line| line.strip_prefix("# Transitions ("));
    let kind = comment.map(|kind| kind.trim_end_matches(')')).or(first.strip_prefix("@type: "));
    let kind = kind.or(Some(first).filter(|word| word.bytes().all(|it| it.is_ascii_alphabetic())));
    let kind = kind.map(|kind| (kind, kind.to_ascii_lowercase()));
    reader.draft.options.rates |= kind.as_ref().is_some_and(|(_, lower)| lower == "ctmc");
    match kind {
        Some((kind, lower)) if lower == "dtmc" && reader.draft.options.rates => {
            Err(reader.error(kind, "this model holds probabilities", "leave out --rates"))
        }
        Some((kind, lower)) if lower != "dtmc" && lower != "ctmc" => {
            Err(reader.error(kind, "this is another kind of model", ONLY_CHAINS))
        }
        _ if first.starts_with('@') => reader.direct_encoding(first, body),
        _ if [first].into_iter().chain(body.clone().next()).any(starts_with_digit) => {
            reader.transitions(first, body)
        }
        _ => reader.model(),
    }
}

pub fn lines(text: &str) -> impl Iterator<Item = &str> + Clone {
    let lines = text.trim_start_matches('\u{feff}').split(['\n', '\r']);
    lines.map(str::trim).filter(|line| !line.is_empty())
}

fn starts_with_digit(line: &str) -> bool {
    line.starts_with(|first: char| first.is_ascii_digit())
}

/// Fills a draft from a file whose states are numbered.
pub struct Reader<'a, 'b> {
    pub source: &'a str,
    pub draft: &'a mut Draft<'b>,
    pub first_state: Label,
}

/// Where a slice of the source stands in it.
fn span(source: &str, part: &str) -> Span {
    let start = part.as_ptr().addr() - source.as_ptr().addr();
    Span::new(start, start + part.len())
}

impl<'a> Reader<'a, '_> {
    pub fn error(&self, part: &str, message: impl Into<String>, help: &str) -> Box<Diagnostic> {
        Diagnostic::error(&SHAPE, message).label(span(self.source, part), "").help(help).into()
    }

    /// Holds a file to the sizes that it announces, before any room is made for them.
    pub fn announce(&self, line: &str, states: u64, moves: u64, found: usize) -> Outcome {
        if moves != found as u64 || states > 2 * moves {
            let message = format!("this stands for {states} states and {moves} transitions");
            let help = format!("the file has {found} transitions, and each state needs one");
            return Err(self.error(line, message, &help));
        }
        self.draft.budget.allow_states(states).map_err(beyond)
    }

    pub fn declare(&mut self, names: impl Iterator<Item = String>, line: &str) -> Outcome {
        let place = span(self.source, line);
        for (state, name) in names.enumerate() {
            if self.draft.label(&marked(&name), || place)? as usize != state {
                let message = format!("two states are called {}", shown(&name));
                let error = Diagnostic::error(&LABEL, message).label(place, "");
                return Err(error.help("rename one of them").into());
            }
        }
        // The states are numbered, whatever the order of their rows.
        self.draft.order = (0..self.draft.labels.len() as Label).collect();
        Ok(())
    }

    pub fn ends(&self, from: &str, to: &str) -> Outcome<(Label, Label)> {
        let count = self.draft.labels.len();
        let state = |text: &str| {
            let number = text.trim().parse::<Label>().ok();
            let state = number.and_then(|number| number.checked_sub(self.first_state));
            state.filter(|&state| (state as usize) < count).ok_or_else(|| {
                let message = format!("{} is not one of the {count} states", shown(text));
                self.error(text, message, &format!("states are numbered from {}", self.first_state))
            })
        };
        Ok((state(from)?, state(to)?))
    }

    pub fn entry(&mut self, ends: (Label, Label), value: &str, line: &str) -> Outcome {
        let source = self.source;
        self.draft.places[ends.0 as usize].1.get_or_insert(span(source, line));
        self.draft.entry(ends, value, span(source, line), || span(source, value))
    }

    /// A `.tra` file. PRISM opens it with its sizes, and Storm with the word `dtmc`.
    fn transitions(
        &mut self,
        header: &str,
        body: impl Iterator<Item = &'a str> + Clone,
    ) -> Outcome {
        let found = body.clone().count();
        let number = |word: &str| word.parse::<u32>().ok().map(u64::from);
        let (states, moves) = match header.split_whitespace().map(number).collect_tuple() {
            Some((Some(states), Some(moves))) => (states, moves),
            _ if !starts_with_digit(header) => {
                let ends = body.clone().flat_map(|line| line.split_whitespace().take(2));
                (ends.filter_map(number).max().map_or(0, |last| last + 1), found as u64)
            }
            _ => {
                let message = "the first line must give the numbers of states and of transitions";
                return Err(self.error(header, message, ONLY_CHAINS));
            }
        };
        self.announce(header, states, moves, found)?;
        self.draft.reading = "a model checker's list of transitions".into();
        match self.draft.options.states {
            Some(names) => {
                self.draft.reading += ", with the states of the `.sta` file";
                self.declare(named_states(names, states as usize)?.into_iter(), header)?
            }
            None => self.declare((0..states).map(|state| state.to_string()), header)?,
        }
        for line in body {
            // A fourth word is the name of an action, which a chain does not need.
            let mut words = line.split_whitespace();
            let (Some((from, to, value)), None, None) =
                (words.next_tuple(), words.next().filter(|it| starts_with_digit(it)), words.next())
            else {
                let help = "write two state numbers and a probability, as in `0 1 0.5`";
                return Err(self.error(line, "this is not a transition", help));
            };
            self.entry(self.ends(from, to)?, value, line)?;
        }
        Ok(())
    }

    /// Storm's `.drn`: after `@model`, each `state 0` has an `action` and lines like `1 : 0.5`.
    fn direct_encoding(
        &mut self,
        header: &str,
        body: impl Iterator<Item = &'a str> + Clone,
    ) -> Outcome {
        self.draft.reading = "a model in Storm's direct encoding".into();
        let body = body.skip_while(|line| *line != "@model").skip(1);
        let state = |line: &'a str| line.strip_prefix("state ")?.split_whitespace().next();
        let states = body.clone().filter_map(state).count();
        self.declare((0..states).map(|state| state.to_string()), header)?;
        let mut from = None;
        for line in body.filter(|line| !line.starts_with("action ")) {
            match (state(line), from, line.split_once(" : ")) {
                (Some(next), ..) => from = Some(next),
                (_, Some(from), Some((to, value))) => {
                    self.entry(self.ends(from, to)?, value, line)?
                }
                _ => {
                    return Err(self.error(
                        line,
                        "this is not a transition",
                        "one reads `1 : 0.5`",
                    ));
                }
            }
        }
        Ok(())
    }

    /// Reads just what `export` writes; other models need PRISM's own evaluator.
    fn model(&mut self) -> Outcome {
        let source = self.source;
        let unknown = |line: &str| {
            let help = "have PRISM write its matrix: `prism model.pm -exportmodel model.tra,sta`";
            let error = Diagnostic::error(&SHAPE, "this is beyond a flat PRISM model").help(help);
            Box::new(error.label(span(source, line), "only `export`'s own form is read"))
        };
        self.draft.reading = "a flat PRISM model".into();
        let mut names = Vec::new();
        for line in lines(source) {
            if let Some(name) = line.strip_prefix(&format!("// s={}: ", names.len())) {
                names.push(serde_json::from_str::<String>(name).map_err(|_| unknown(line))?);
            } else if let Some(command) = line.strip_prefix("[] s=") {
                let command = command.strip_suffix(';').and_then(|text| text.split_once(" -> "));
                let (from, moves) = command.ok_or_else(|| unknown(line))?;
                for update in moves.split(" + ") {
                    let update = update.strip_suffix(')').and_then(|u| u.split_once(":(s'="));
                    let (value, to) = update.ok_or_else(|| unknown(line))?;
                    self.entry(self.ends(from, to)?, value, line)?;
                }
            } else if line.starts_with("s : [0..") && !names.is_empty() {
                self.declare(std::mem::take(&mut names).into_iter(), line)?;
            } else if ![
                "dtmc",
                "ctmc",
                "module chain",
                "endmodule",
                "init true endinit",
                "init s=0 endinit",
            ]
            .contains(&line)
                && !line.starts_with("//")
            {
                return Err(unknown(line));
            }
        }
        Ok(())
    }
}

/// The states of a `.sta` file, whose lines after the first read `0:(1,true)`.
fn named_states(text: &str, count: usize) -> Outcome<Vec<String>> {
    let error = |message: String| {
        let help = "export both files from one model, or remove the `.sta` file";
        Box::new(Diagnostic::error(&LABEL, format!("the `.sta` file {message}")).help(help))
    };
    let name = |(state, line): (usize, &str)| {
        let values = line.strip_prefix(&format!("{state}:(")).and_then(|v| v.strip_suffix(')'));
        match values {
            Some(values) if values.contains(',') => Ok(format!("({})", values.replace(',', ", "))),
            Some(value) => Ok(value.to_owned()),
            None => Err(error(format!("has {} where state {state} should be", shown(line)))),
        }
    };
    let states = lines(text).filter(|line| !line.starts_with('#')).skip(1);
    let names: Vec<_> = states.enumerate().map(name).try_collect()?;
    if names.len() != count {
        return Err(error(format!("names {} states, not {count}", names.len())));
    }
    Ok(names)
}
