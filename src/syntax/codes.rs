//! The codes of syntax errors.

crate::diagnostic::codes! {
    SYNTAX = "syntax",
    UNKNOWN_STATEMENT = "unknown-statement",
    UNBALANCED = "unbalanced",
    STRAY_CHARACTER = "stray-character",
    RESERVED_WORD = "reserved-word",
    STATE_NAME = "state-name",
    SINGLE_EQUALS = "single-equals",
    MISSING_TIMES = "missing-times",
    MISSING_COMMA = "missing-comma",
    DECIMAL_COMMA = "decimal-comma",
    FOREIGN_SYNTAX = "foreign-syntax",
    MOD_SCOPE = "mod-scope",
    CLAUSE_SCOPE = "clause-scope",
    INTERVAL = "interval-or-list",
    TOO_DEEP = "deep-expression",
    TOO_LONG = "long-statement",
}
