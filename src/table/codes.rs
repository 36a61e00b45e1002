//! What can be wrong with a table.

use crate::diagnostic::{Code, Diagnostic};
use crate::limits::Exceeded;

/// The codes of the table readers.
pub static CODES: &[&Code] = &[&SHAPE, &NUMBER, &LABEL, &SUM, &FLOATS, &LIMIT];

pub static SHAPE: Code = Code {
    name: "table-shape",
    explanation: "The file is neither a square matrix nor a list of moves.\n\n\
        A matrix has one row and one column for each state. A list has three columns: from, to \
        and probability. An empty cell is 0, but its separator must be there.\n\n\
        ```csv,error\n,a,b\na,1\nb,0.5,0.5\n```",
};

pub static NUMBER: Code = Code {
    name: "table-number",
    explanation: "A cell is not a probability or count, or has two readings.\n\n\
        Write `0.25`, `0,25`, `25%`, `1/4` or `2.5e-1`, with no thousands separator. No entry may \
        be negative.\n\n```csv,error\n,a,b\na,1,NA\nb,0.5,0.5\n```",
};

pub static LABEL: Code = Code {
    name: "table-label",
    explanation: "The labels do not give each state one row and one column, or a move is listed \
        twice.\n\nColumns are matched to rows by label. A state that is never \
        left needs a row too, with 1 for the move to itself.\n\n\
        ```csv,error\n,open,closed\nopen,0.5,0.5\n```",
};

pub static SUM: Code = Code {
    name: "table-sum",
    explanation: "The moves out of a state do not sum to exactly 1.\n\n\
        Nothing is rescaled or transposed unasked. `--normalize` divides each row by its sum, \
        which suits counts and rounded figures; `--transpose` reads a table whose columns hold \
        the moves out of each state.\n\n```csv,error\n0.33,0.66\n0.5,0.5\n```",
};

pub static FLOATS: Code = Code {
    name: "table-floats",
    explanation: "A note, not an error. Programs save 1/3 as 0.3333333333333333. Each such \
        full-precision number was read as the simplest fraction that prints that way, because \
        every row then sums to exactly 1. `chaincheck import` shows the fractions.\n\n\
        ```csv\n0.3333333333333333,0.6666666666666666\n0.5,0.5\n```",
};

pub static LIMIT: Code = Code {
    name: "table-limit",
    explanation: "The table is beyond a limit on size. The message names the option that raises \
        it.\n\n```csv,error\n1e-999999999,1\n0.5,0.5\n```",
};

pub fn beyond(exceeded: Exceeded) -> Box<Diagnostic> {
    let mut error = Diagnostic::error(&LIMIT, exceeded.to_string());
    error.help = exceeded.option().map(|option| format!("raise the limit with {option}"));
    Box::new(error)
}
