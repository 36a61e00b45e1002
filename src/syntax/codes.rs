//! The codes of syntax errors, with what `chaincheck explain` says of each.

use crate::diagnostic::Code;

/// Every code that parsing can report.
pub static CODES: &[&Code] = &[
    &SYNTAX,
    &UNKNOWN_STATEMENT,
    &UNBALANCED,
    &STRAY_CHARACTER,
    &RESERVED_WORD,
    &STATE_NAME,
    &SINGLE_EQUALS,
    &MISSING_TIMES,
    &MISSING_COMMA,
    &DECIMAL_COMMA,
    &FOREIGN_SYNTAX,
    &MOD_SCOPE,
    &CLAUSE_SCOPE,
    &INTERVAL,
    &TOO_DEEP,
    &TOO_LONG,
];

pub(super) static SYNTAX: Code = Code {
    name: "syntax",
    explanation: "\
The text does not have the form of a statement. The message says what was expected.

```chain,error
let p = 1/2
  + 1/4
```

A statement ends with its line, unless a bracket is open, the line ends in an operator or a comma,
or the next line starts with `for`, `if`, `then`, `else` or `where`.

```chain
let p = 1/2 +
  1/4
check p == 3/4
```",
};

pub(super) static UNKNOWN_STATEMENT: Code = Code {
    name: "unknown-statement",
    explanation: "\
Every statement starts with one of `states`, `kernel`, `target`, `dist`, `let`, `param`, `assume`,
`check`, `refute`, `show`, `title` and `exercise`. Comments start with `#`, and prose with `##`.

```chain,error
p = 1/2
```

```chain
let p = 1/2
check p < 1
```",
};

pub(super) static UNBALANCED: Code = Code {
    name: "unbalanced",
    explanation: "\
A bracket or a quote has no partner. Brackets may span lines; quotes may not.

```chain,error
states a, b
kernel K = [[0, 1], [1, 0]
```",
};

pub(super) static STRAY_CHARACTER: Code = Code {
    name: "stray-character",
    explanation: "\
This character means nothing outside quotes and comments. It often comes with pasted text, and may
be invisible or look like another.

```chain,error
check 1 – 1/2 == 1/2
```

These may be pasted freely: `→ ↔ ≤ ≥ ≠ − · × ÷ ∝ ∈ ∞ ½ ²`, curly quotes and no-break spaces.

```chain
check 1 − ½ · 2² ≤ 0
```",
};

pub(super) static RESERVED_WORD: Code = Code {
    name: "reserved-word",
    explanation: "\
The words `if`, `then`, `else`, `for`, `in`, `where`, `and`, `or`, `not` and `mod` cannot be names.

```chain,error
states in, out
```

A state may have any name in quotes.

```chain
states \"in\", out
check len(states) == 2
```",
};

pub(super) static STATE_NAME: Code = Code {
    name: "state-name",
    explanation: "\
A bare name is one word that starts with a letter. Any other name of a state goes in quotes.

```chain,error
states sunny, light snow
```

```chain
states sunny, \"light snow\"
check len(states) == 2
```",
};

pub(super) static SINGLE_EQUALS: Code = Code {
    name: "single-equals",
    explanation: "\
`=` gives a name to a value, and `==` compares two values.

```chain,error
check 1/2 + 1/2 = 1
```

```chain
let total = 1/2 + 1/2
check total == 1
```",
};

pub(super) static MISSING_TIMES: Code = Code {
    name: "missing-times",
    explanation: "\
Every product is written with `*` or `·`, because `1/2p` could be read in two ways.

```chain,error
let p = 1/4
check 2p == 1/2
```

```chain
let p = 1/4
check 2 * p == 1/2
```",
};

pub(super) static MISSING_COMMA: Code = Code {
    name: "missing-comma",
    explanation: "\
Commas separate the entries of a row, the rows of a matrix and the moves of a rule. Each row has
brackets of its own.

```chain,error
states 1..2
kernel K = [0.5 0.5; 1 0]
```

```chain
states 1..2
kernel K = [[0.5, 0.5], [1, 0]]
```",
};

pub(super) static DECIMAL_COMMA: Code = Code {
    name: "decimal-comma",
    explanation: "\
Decimals are written with a point, and thousands with no mark. A comma always separates two things,
so `0,5` and `1,000` would each be two numbers. Where that is meant, put a space after the comma.

```chain,error
let p = 0,5
```

```chain
let p = 0.5
check p == 1/2
```",
};

pub(super) static FOREIGN_SYNTAX: Code = Code {
    name: "foreign-syntax",
    explanation: "\
This is how Python, R, MATLAB or the blackboard would write it.

| elsewhere | here |
|---|---|
| `a ** b` | `a^b` |
| `a % b`, `a %% b`, `mod(a, b)` | `a mod b` |
| `P @ Q`, `P %*% Q` | `P * Q` |
| `a && b`, `!a` | `a and b`, `not a` |
| `x if c else y`, `c ? x : y` | `if c then x else y` |
| `1:n` | `1..n` |
| `P[i, j]` | `P(i, j)` |
| `P'`, `P.T` | `transpose(P)` |
| `n!` | `factorial(n)` |

```chain,error
check 2 ** 3 == 8
```",
};

pub(super) static MOD_SCOPE: Code = Code {
    name: "mod-scope",
    explanation: "\
On a blackboard `k + 1 mod 5` reduces the sum; in a program it reduces only the 1. Say which.

```chain,error
check 4 + 1 mod 5 == 0
```

```chain
check (4 + 1) mod 5 == 0
```",
};

pub(super) static CLAUSE_SCOPE: Code = Code {
    name: "clause-scope",
    explanation: "\
A `for` or `if` covers every move of its rule. After several moves on one line it looks as if it
covered only the last, so there it must start a new line.

```chain,error
states k in 0..3
kernel K {
  k -> 3: 1/4, k - 1: 1/2 if k > 0
  k -> k: rest
}
```

Give a move that has a condition of its own a rule of its own.

```chain
states k in 0..3
kernel K {
  k -> 3: 1/4
  k -> k - 1: 1/2 if k > 0
  k -> k: rest
}
```",
};

pub(super) static INTERVAL: Code = Code {
    name: "interval-or-list",
    explanation: "\
Only `param` takes an interval. Anywhere else `(0, 1)` and `[0, 1]` are lists of two numbers, which
after `in` is seldom what was meant.

```chain,error
check 1/2 in (0, 1)
```

Write inequalities for an interval, `a..b` for a run of integers, and braces for two values.

```chain
check 0 < 1/2 < 1 and 3 in 0..5 and 1 in {0, 1}
```",
};

pub(super) static TOO_DEEP: Code = Code {
    name: "deep-expression",
    explanation: "\
An expression may nest 256 levels deep. Runs such as `a + b + c` and `else if` count as one level.
Name inner parts with `let`, or use `sum` or `product`.

```chain
let inner = 1 + 1 / (1 + 1/2)
check 1 + 1 / inner == 8/5
```",
};

pub(super) static TOO_LONG: Code = Code {
    name: "long-statement",
    explanation: "\
One statement or rule may hold 500,000 operators and brackets. Numbers, fractions and names in a list
do not count, and a kernel may have any number of rules. Write a long formula as a loop.

```chain
check sum(k for k in 1..1000) == 500500
```",
};
