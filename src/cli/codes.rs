//! The diagnostics of the command itself, and `chaincheck explain`.

use super::console::{self, Error, Result};
use crate::diagnostic::Code;
use crate::report::Status;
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

/// Every code of every stage, by name.
fn all() -> impl Iterator<Item = &'static Code> {
    let stages = [syntax::CODES, eval::CODES, table::CODES, render::CODES];
    let own = [&UNREADABLE, &NOT_UTF8, &INTERNAL];
    stages.into_iter().flatten().copied().chain(own).sorted_by_key(|code| code.name).dedup()
}

/// Prints the explanation of one code, or the names of all.
pub fn explain(name: Option<&str>) -> Result<Status> {
    let text = match name {
        None => all().map(|code| code.name).join("\n"),
        Some(name) => {
            let code = find(name)?;
            format!("# {}\n\n{}", code.name, code.explanation.trim())
        }
    };
    console::print(text + "\n").map(|()| Status::Ok)
}

fn find(name: &str) -> Result<&'static Code> {
    all().find(|code| code.name.eq_ignore_ascii_case(name)).ok_or_else(|| {
        let near = super::did_you_mean(name, all().map(|code| code.name));
        Error::new(format!("no diagnostic has the code `{name}`"))
            .help(format!("{near}`chaincheck explain` lists the codes"))
    })
}
