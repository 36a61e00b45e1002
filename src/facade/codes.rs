//! The codes of all diagnostics, and those that belong to no stage.

use super::Error;
use crate::diagnostic::Code;
use crate::{eval, render, syntax, table};
use itertools::Itertools;

pub static UNREADABLE: Code = Code {
    name: "unreadable",
    explanation: "A file could not be read, or a folder or pattern holds no `.chain` file.\n\n\
        Check the spelling, and the folder that the command runs in. A folder stands for every \
        `.chain` file under it, except hidden ones; a table must be named itself.",
};

pub static NOT_UTF8: Code = Code {
    name: "not-utf8",
    explanation: "The file is not UTF-8 text. Other encodings cannot be told apart for certain, \
        so none is guessed.\n\n\
        Save it again as UTF-8. Excel calls that \"CSV UTF-8\", R takes \
        `fileEncoding = \"UTF-8\"`, and PowerShell `Out-File -Encoding utf8`.",
};

pub static INTERNAL: Code = Code {
    name: "internal-error",
    explanation: "chaincheck stopped on a fault of its own, so nothing in this file counts as \
        proved. Other files are not affected.\n\nPlease report it, with the file.",
};

fn all() -> impl Iterator<Item = &'static Code> {
    let stages = [syntax::CODES, eval::CODES, table::CODES, render::CODES];
    stages.into_iter().flatten().copied().chain([&UNREADABLE, &NOT_UTF8, &INTERNAL])
}

pub fn named(name: &str) -> &'static Code {
    all().find(|code| code.name == name).expect("a stage has this code")
}

/// Every code that a diagnostic can have, in alphabetical order.
pub fn codes() -> impl Iterator<Item = &'static str> {
    all().map(|code| code.name).sorted().dedup()
}

/// What a code means and how to repair it, in Markdown.
pub fn explanation(code: &str) -> Result<String, Error> {
    let found = all().find(|known| known.name.eq_ignore_ascii_case(code)).ok_or_else(|| {
        let near = super::did_you_mean(code, codes());
        Error::new(format!("no diagnostic has the code `{code}`"))
            .help(format!("{near}`chaincheck explain` lists the codes"))
    })?;
    Ok(format!("# {}\n\n{}", found.name, found.explanation.trim()))
}
