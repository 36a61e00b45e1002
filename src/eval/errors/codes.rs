//! The codes of the evaluator's diagnostics. Each is explained in a file of `codes/`.

use crate::diagnostic::Code;

macro_rules! codes {
    ($($constant:ident = $name:literal,)*) => {
        $(pub static $constant: Code =
            Code { name: $name, explanation: include_str!(concat!("codes/", $name, ".md")) };)*

        /// Every code that checking a file can give, other than those of its syntax.
        pub static CODES: &[&Code] = &[$(&$constant),*];
    };
}

codes! {
    UNKNOWN_NAME = "unknown-name",
    DECLARED_TWICE = "declared-twice",
    NO_STATES = "no-states",
    STATE_VARIABLE = "state-variable",
    ARGUMENTS = "arguments",
    LEFT_OUT = "left-out",
    WRONG_KIND = "wrong-kind",
    TWO_READINGS = "two-readings",
    INEXACT = "inexact",
    OUT_OF_RANGE = "out-of-range",
    NOT_A_STATE = "not-a-state",
    RULE_START = "rule-start",
    GIVEN_TWICE = "given-twice",
    REST = "rest",
    NEEDS_FINITE = "needs-finite",
    DIVERGES = "diverges",
    ROW_SUM = "row-sum",
    MASS_SUM = "mass-sum",
    NEGATIVE = "negative",
    NO_WEIGHT = "no-weight",
    CHANCE = "chance",
    BRANCH = "branch",
    ENDLESS = "endless-loop",
    LENGTH = "length",
    DIVISION_BY_ZERO = "division-by-zero",
    UNDEFINED = "undefined",
    NO_REVERSAL = "no-reversal",
    NOT_UNIQUE = "not-unique",
    NO_LIMIT = "no-limit",
    REDUCIBLE = "reducible",
    NO_GAP = "no-gap",
    RATES = "rates",
    RANDOM = "random",
    NOT_COVERED = "not-covered",
    NOT_LUMPABLE = "not-lumpable",
    LIMIT = "limit",
    SETTING = "setting",
    ASSUMPTION = "assumption",
    SHEET = "sheet",
    MARKS = "marks",
    FIGURE = "figure",
    NOTHING_TO_CHECK = "nothing-to-check",
    INTERNAL = "internal",
    LONG_LOOP = "long-loop",
    ROUNDING = "rounding",
    REFUTED = "refuted",
    NOT_REFUTED = "not-refuted",
    UNDECIDED = "undecided",
}
