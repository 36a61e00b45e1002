//! What can be wrong with a table.

use crate::diagnostic::{Code, Diagnostic};
use crate::limits::Exceeded;

/// The codes of the table readers.
pub static CODES: &[&Code] =
    &[&READING, &SHAPE, &COLUMNS, &NUMBER, &LABEL, &SUM, &FLOATS, &WORKBOOK, &LIMIT];

pub static READING: Code = Code {
    name: "table-reading",
    explanation: "A note, not an error. It says how a table was read. If that is not what you \
        meant, `--columns FROM,TO,VALUE` names the columns of a list, and `--transpose` turns the \
        moves round. `chaincheck import` shows the whole chain.\n\n```csv\n0.5,0.5\n1,0\n```",
};

pub static COLUMNS: Code = Code {
    name: "table-columns",
    explanation: "It is not clear which columns of a list hold the start, the end and the value \
        of a move.\n\nName them with `--columns FROM,TO,VALUE`, by title or by place from 1; or \
        title the ends `from` and `to`, and keep only one other column of numbers.\n\n\
        ```csv,error\nstate,lag_state,n\na,a,9\nb,a,1\na,b,5\n```",
};

pub static WORKBOOK: Code = Code {
    name: "table-workbook",
    explanation: "An `.xlsx` file is damaged or has a password, or it is not clear which of its \
        sheets holds the chain. Name that with `--sheet NAME`.",
};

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
        be negative, except on the diagonal of rates.\n\n```csv,error\n,a,b\na,1,NA\nb,0.5,0.5\n```",
};

pub static LABEL: Code = Code {
    name: "table-label",
    explanation: "The labels do not give each state one row and one column, or a move is listed \
        twice.\n\nColumns are matched to rows by label. A state that is never \
        left needs a row with 1 for the move to itself, or `--absorbing`. Totals are no state.\n\n\
        ```csv,error\n,open,closed\nopen,0.5,0.5\n```",
};

pub static SUM: Code = Code {
    name: "table-sum",
    explanation: "The moves out of a state do not sum to exactly 1, or a row of rates to 0.\n\n\
        Nothing is rescaled or transposed unasked. `--normalize` divides each row by its sum, \
        which suits counts and rounded figures; `--transpose` reads a table whose columns hold \
        the moves out of each state.\n\n```csv,error\n0.33,0.66\n0.5,0.5\n```",
};

pub static FLOATS: Code = Code {
    name: "table-floats",
    explanation: "A note, not an error. Programs save 1/3 as 0.3333333333333333. If every such \
        float stands for a simple fraction and the rows then sum to 1, the fractions are read. \
        Otherwise the decimals are, and detailed balance is stated within a tolerance that covers \
        their rounding. `chaincheck import` shows either.\n\n\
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
