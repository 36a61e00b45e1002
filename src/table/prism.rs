//! PRISM's explicit `.tra` and `.sta` files, and models with one command for each state.

use super::Step;
use super::codes::{LABEL, SHAPE, beyond};
use super::draft::{Draft, Label, shown};
use super::export::marked;
use crate::diagnostic::{Diagnostic, Span};
use itertools::Itertools;

pub fn read(source: &str, names: Option<&str>, draft: &mut Draft) -> Step {
    let mut reader = Reader { source, draft };
    let first = lines(source).find(|line| !line.starts_with('#') && !line.starts_with("//"));
    match first {
        Some(line) if line.starts_with(|first: char| first.is_ascii_digit()) => {
            reader.transitions(line, names)
        }
        _ => reader.model(),
    }
}

fn lines(text: &str) -> impl Iterator<Item = &str> {
    let lines = text.trim_start_matches('\u{feff}').split(['\n', '\r']);
    lines.map(str::trim).filter(|line| !line.is_empty())
}

struct Reader<'a, 'b> {
    source: &'a str,
    draft: &'a mut Draft<'b>,
}

/// Where a slice of the source stands in it.
fn span(source: &str, part: &str) -> Span {
    let start = part.as_ptr().addr() - source.as_ptr().addr();
    Span::new(start, start + part.len())
}

impl Reader<'_, '_> {
    fn error(&self, part: &str, message: impl Into<String>, help: &str) -> Box<Diagnostic> {
        Diagnostic::error(&SHAPE, message).label(span(self.source, part), "").help(help).into()
    }

    fn transitions(&mut self, header: &str, names: Option<&str>) -> Step {
        let only_dtmc = "only a discrete-time chain (dtmc) can be read";
        let kind = lines(self.source).next().filter(|line| line.starts_with("# Transitions ("));
        if let Some(kind) = kind.filter(|kind| !kind.contains("(DTMC)")) {
            return Err(self.error(kind, "this is another kind of model", only_dtmc));
        }
        let counts = header.split_whitespace().map(|count| count.parse::<usize>().ok());
        let Some((Some(states), Some(moves))) = counts.collect_tuple() else {
            let message = "the first line must give the numbers of states and of transitions";
            return Err(self.error(header, message, only_dtmc));
        };
        let body = lines(&self.source[span(self.source, header).end as usize..]);
        let body: Vec<_> = body.filter(|line| !line.starts_with('#')).collect();
        if moves != body.len() || states > moves {
            let found = body.len();
            let message = format!("this announces {states} states and {moves} transitions");
            let help = format!("the file has {found} transitions, and each state needs one");
            return Err(self.error(header, message, &help));
        }
        match names {
            Some(names) => {
                self.declare(states, named_states(names, states)?.into_iter(), header)?
            }
            None => self.declare(states, (0..states).map(|state| state.to_string()), header)?,
        }
        for line in body {
            // A fourth word is the name of an action, which a chain does not need.
            let mut words = line.split_whitespace();
            let (Some((from, to, value)), ..=1) = (words.next_tuple(), words.count()) else {
                let help = "write two state numbers and a probability, as in `0 1 0.5`";
                return Err(self.error(line, "this is not a transition", help));
            };
            self.entry(from, to, value, line)?;
        }
        Ok(())
    }

    fn declare(&mut self, count: usize, names: impl Iterator<Item = String>, line: &str) -> Step {
        self.draft.budget.allow_states(count as u64).map_err(beyond)?;
        let place = span(self.source, line);
        for (state, name) in names.enumerate() {
            if self.draft.label(&marked(&name), || place)? as usize != state {
                let message = format!("two states are called {}", shown(&name));
                let error = Diagnostic::error(&LABEL, message).label(place, "");
                return Err(error.help("rename one of them").into());
            }
        }
        // The states are numbered, whatever the order of their rows.
        self.draft.order = (0..count as Label).collect();
        Ok(())
    }

    fn entry(&mut self, from: &str, to: &str, value: &str, line: &str) -> Step {
        let count = self.draft.labels.len();
        let state = |text: &str| {
            text.trim().parse().ok().filter(|&state: &Label| (state as usize) < count).ok_or_else(
                || {
                    let message = format!("{} is not one of the {count} states", shown(text));
                    self.error(text, message, "states are numbered from 0")
                },
            )
        };
        let (pair, source) = ((state(from)?, state(to)?), self.source);
        self.draft.places[pair.0 as usize].1.get_or_insert(span(source, line));
        self.draft.entry(pair, value, span(source, line), || span(source, value))
    }

    /// Reads just what `export` writes; other models need PRISM's own evaluator.
    fn model(&mut self) -> Step {
        let source = self.source;
        let unknown = |line: &str| {
            let help = "have PRISM write its matrix: `prism model.pm -exportmodel model.tra,sta`";
            let error = Diagnostic::error(&SHAPE, "this is beyond a flat PRISM model").help(help);
            Box::new(error.label(span(source, line), "only `export`'s own form is read"))
        };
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
                    self.entry(from, to, value, line)?;
                }
            } else if line == format!("s : [0..{}];", names.len().wrapping_sub(1)) {
                self.declare(names.len(), std::mem::take(&mut names).into_iter(), line)?;
            } else if !["dtmc", "module chain", "endmodule", "init true endinit"].contains(&line)
                && !line.starts_with("//")
            {
                return Err(unknown(line));
            }
        }
        Ok(())
    }
}

/// The states of a `.sta` file, whose lines after the first read `0:(1,true)`.
fn named_states(text: &str, count: usize) -> Step<Vec<String>> {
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
