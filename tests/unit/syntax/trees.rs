//! What well-formed text means.

use crate::syntax::*;
use crate::tests::syntax::outline::{expr, outline};
use itertools::Itertools;

fn assert_expressions(cases: &[(&str, &str)]) {
    for (text, tree) in cases {
        let parsed = parse_expression(text).unwrap_or_else(|errors| panic!("{text}: {errors:?}"));
        assert_eq!(expr(&parsed), *tree, "{text}");
        assert_eq!(parsed.span.range(), 0..text.len(), "{text}");
    }
}

#[test]
fn precedence() {
    assert_expressions(&[
        ("3/4^2", "(3 Divide (pow 4 2))"),
        ("2^1/2", "((pow 2 1) Divide 2)"),
        ("12/2/3", "(12 Divide 2 Divide 3)"),
        ("1/½", "(1 Divide 1/2)"),
        ("1/0", "(1 Divide 0)"),
        ("-1^2", "(neg (pow 1 2))"),
        ("2^3^2", "(pow 2 (pow 3 2))"),
        ("2^-k^2 * 3", "((pow 2 (neg (pow k 2))) Multiply 3)"),
        ("-1 mod 3", "((neg 1) Modulo 3)"),
        ("a - b + c ++ d", "(a Subtract b Add c Concatenate d)"),
        ("k in -1..n - 1", "(k In ((neg 1)..(n Subtract 1)))"),
        ("k in 0.. and b", "(and (k In (0..)) b)"),
        ("1 <= x < 8", "(1 LessOrEqual x Less 8)"),
        ("x<-1", "(x Less (neg 1))"),
        ("not a == b and c or d", "(or (and (not (a Equal b)) c) d)"),
        ("x not in {-1, +1}", "(x NotIn {(neg 1) 1})"),
        ("if a then 1 else if b then 2 else 3 + 4", "(if a 1 b 2 (3 Add 4))"),
        ("-(K^2)(a, b)[1]^2", "(neg (pow (index (pow K 2)(a b) 1) 2))"),
        ("[(7), (7,), [7], ()]", "[7 [7] [7] []]"),
        ("f(u for (u, v) in E, y = u if y)", "f([u for [u v] in E for y = u if y])"),
        ("iffy + index + format", "(iffy Add index Add format)"),
    ]);
}

#[test]
fn numbers_are_exact_alone_and_in_lists() {
    let long = "123456789012345678901234567890";
    for (text, value) in [
        ("0.33", "33/100"),
        (".25", "1/4"),
        ("1.", "1"),
        ("007", "7"),
        ("1e-6", "1/1000000"),
        ("1E−2", "1/100"),
        ("2.5e+3", "2500"),
        ("0.5%", "1/200"),
        ("0e999999999", "0"),
        ("1e999999999", "huge"),
        ("1e-99999999999999999999999", "huge"),
        ("6 / 8", "3/4"),
        ("9223372036854775808", "9223372036854775808"),
        ("0.0000000000000000001", "1/10000000000000000000"),
        (long, long),
    ] {
        assert_expressions(&[(text, value), (&format!("[{text}, 1]"), &format!("[{value} 1]"))]);
    }
    assert_expressions(&[(
        &format!("[{long}/7, 1/{long}]"),
        &format!("[17636684144620811271604938270 1/{long}]"),
    )]);
    assert_eq!(Number::parse("25%"), Some(Number::Decimal(25, 2)));
    for text in ["", ".", "1/2", "1..", "1e", "-1", "1 "] {
        assert_eq!(Number::parse(text), None, "{text}");
    }
}

#[test]
fn pasted_symbols_mean_what_they_show() {
    for (pasted, typed) in [
        ("check p·q × r ÷ 2 − ¾ ≤ 1 ≠ ∞ ≥ 0", "check p*q * r / 2 - (3/4) <= 1 != infinity >= 0"),
        ("check K² * x⁻¹⁰ ∈ A ∧ ¬b ∨ c ∉ A", "check K^2 * x^-10 in A and not b or c not in A"),
        ("kernel K ∝ {\u{a0}“a” → „b“; a ↔ ‘b’ }", "kernel K ~ { \"a\" -> \"b\"; a <-> \"b\" }"),
        ("let x = a ·\n b −\n c ≤\n d", "let x = a * b - c <= d"),
        ("states De\u{301}faut, \"Jose\u{301}\", x₁", "states Défaut, \"José\", x₁"),
    ] {
        assert_eq!(outline(pasted), outline(typed));
    }
}

#[test]
fn any_state_name_can_be_spelt() {
    for name in ["up", "π", "in", "a b", "1", "a\"b", "a\\", "\\\"", "#", "“q”", "a·b"] {
        let parsed = parse_expression(&spell_state(name)).unwrap();
        let (ExprKind::Name(read) | ExprKind::Quoted(read)) = parsed.kind else { panic!("{name}") };
        assert_eq!(&*read, name);
    }
}

pub const EVERYTHING: &str = include_str!("everything.chain");

#[test]
fn every_construct() {
    insta::assert_snapshot!(outline(EVERYTHING));
}

#[test]
fn line_ends_and_a_byte_order_mark_change_nothing() {
    for end in ["\r\n", "\r"] {
        let saved = format!("\u{FEFF}{}", EVERYTHING.trim_end().replace('\n', end));
        assert_eq!(outline(&saved), outline(EVERYTHING));
    }
}

#[test]
fn values_in_prose_have_their_true_spans() {
    let source = "## π is\n## `= pi(1) ` here\ntitle “`=N`”";
    let pieces =
        parse(source).0.statements.into_iter().flat_map(|statement| match statement.kind {
            StatementKind::Prose(prose) | StatementKind::Title(prose) => prose.0,
            _ => Vec::new(),
        });
    let values = pieces.filter_map(|piece| match piece {
        Piece::Value(value) => Some(&source[value.span.range()]),
        Piece::Markdown(_) => None,
    });
    assert_eq!(values.collect_vec(), ["pi(1)", "N"]);
}

/// A no-break space after each piece keeps text off the short cut that long tables take.
#[test]
fn tables_of_literals_read_as_the_grammar_reads_them() {
    const LITERALS: [&str; 17] = [
        "0",
        "12",
        "3/40",
        "1 / 3",
        ".5",
        "1.",
        "2e-3",
        "5%",
        "e",
        "inn",
        "s_1",
        "é₁",
        "\"a, b: #\"",
        "-1",
        "(1, a)",
        "[(0, 5), 2,]",
        "[7]",
    ];
    const OTHERS: [&str; 23] = [
        "- 1",
        "(1,000)",
        "( -a , [2] )",
        "-1/2",
        "(7)",
        "1/0",
        "1/2.5",
        "1/2%",
        "1..2",
        "2p",
        "in",
        "e\u{301}",
        "\"e\u{301}\"",
        "a·b",
        "\"a\\\"b\"",
        "₁",
        "[0,5, 0,5]",
        "(1, 2]",
        "[1 2]",
        "[,]",
        "[[[1]]]",
        "",
        "a: b",
    ];
    const FORMS: [&str; 5] = [
        "kernel K {\n@ -> @: @\r\n@→@: @, @: @,\n@ -> @: @; }",
        "kernel K { @ -> @: @ }",
        "dist d {\n@: @,\n@: @ }",
        "kernel K = [[@, @],\n[@, @],]",
        "show f(@, @)",
    ];
    let mut rng = fastrand::Rng::with_seed(1);
    let mut valid = 0;
    for form in FORMS.iter().cycle().take(600) {
        let (mut fast, mut slow) = (String::new(), String::new());
        for (at, part) in form.split('@').enumerate() {
            let choices: &[_] = if at == 0 {
                &[""]
            } else if rng.u8(..6) == 0 {
                &OTHERS
            } else {
                &LITERALS
            };
            let piece = rng.choice(choices).unwrap();
            fast += &format!("{piece}{part}");
            slow += &format!("{piece}{}{part}", if at == 0 { "" } else { "\u{a0}" });
        }
        let is_valid = parse(&slow).1.is_empty();
        assert_eq!(parse(&fast).1.is_empty(), is_valid, "{fast}");
        if is_valid {
            assert_eq!(outline(&fast), outline(&slow));
            valid += 1;
        }
    }
    assert!((200..500).contains(&valid), "{valid}");
}

#[test]
fn a_long_table_keeps_its_order_and_takes_the_small_form() {
    let rules = (0..40_000).map(|state| format!("{state} -> s{state}: 1/2\n")).join("");
    let source = format!("kernel K {{\n{rules}}}");
    let (file, _) = parse(&source);
    let StatementKind::Kernel(Kernel { body: KernelBody::Rules(rules), .. }) =
        &file.statements[0].kind
    else {
        panic!()
    };
    let from = |rule: &Rule| match rule {
        Rule::Plain(plain) => source[plain.from.span.range()].parse().ok(),
        Rule::General(_) => None,
    };
    assert!(rules.iter().map(from).eq((0..40_000).map(Some)));
}

#[test]
fn a_faulty_statement_leaves_the_names_it_would_have_declared() {
    for (source, keyword, expected) in [
        ("let p = 2q", Keyword::Let, "p"),
        ("kernel K { a -> }", Keyword::Kernel, "K"),
        ("kernal K { a -> b }", Keyword::Kernel, "K"),
        ("P = [[1]]", Keyword::Kernel, "P"),
        ("states a, \"b c\" d", Keyword::States, "a|b c|d"),
        ("param a, b in [0, c", Keyword::Param, "a|b"),
        ("show t = 2p", Keyword::Show, "t"),
        ("check t = 2", Keyword::Check, ""),
    ] {
        let (file, _) = parse(&format!("{source}\ncheck next"));
        let [first, next] = &file.statements[..] else { panic!("{source}") };
        let StatementKind::Invalid(invalid) = &first.kind else { panic!("{source}") };
        assert_eq!(invalid.keyword, Some(keyword));
        assert_eq!(invalid.names.iter().map(|name| &name.text).join("|"), expected);
        assert!(matches!(next.kind, StatementKind::Check(_)));
    }
}

#[test]
fn a_comma_between_digits_is_refused_only_where_it_could_be_part_of_a_number() {
    let lists = ["[1,0,0]", "[0,1, 1,0]", "{100,200}", "[1/2,100, 3]", "f(K, 1,100)", "(1, 000)"];
    for list in lists.iter().chain(&["[00,01,10,11]", "[x1,100, 2]", "[1,0.05]"]) {
        assert_eq!(parse(&format!("show {list}")).1, [], "{list}");
    }
    for list in ["[1,000]", "{2,000, 1}", "(1,500, 2)", "{1..1,500}", "{0,25, 0,75}", "f(1,000)"] {
        for statement in [format!("show {list}"), format!("kernel K {{ {list} -> 0: 1 }}")] {
            let codes = parse(&statement).1.iter().map(|error| error.code.name).collect_vec();
            assert_eq!(codes, ["decimal-comma"], "{statement}");
        }
    }
}

#[test]
fn moves_between_tuples_take_the_small_form_and_stay_one_rule() {
    let source = "kernel K { (1, -2) -> (1, a): 1/2, [(0, 1), 3]: rest; -1 -> 0: 1 }";
    let (file, _) = parse(source);
    let StatementKind::Kernel(Kernel { body: KernelBody::Rules(rules), .. }) =
        &file.statements[0].kind
    else {
        panic!()
    };
    let whole = |rule: WholeRule| (&source[rule.span().range()], rule.plain_moves().count());
    assert_eq!(
        WholeRule::all(rules).map(whole).collect_vec(),
        [("(1, -2) -> (1, a): 1/2, [(0, 1), 3]: rest", 2), ("-1 -> 0: 1", 1)]
    );
}

#[test]
fn a_row_in_a_comment_is_not_read() {
    assert_eq!(parse("kernel K = # [[1, 0],\n  [0, 1]]").1.len(), 1);
    assert_eq!(outline("kernel K = # [[0]]\n  [[1]]"), outline("kernel K = [[1]]"));
}
