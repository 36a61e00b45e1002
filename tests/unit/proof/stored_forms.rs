//! What a certificate may store: each form that the rules rely on, just met and just missed.

use crate::certificate::verify;
use crate::limits::{Budget, Limits};
use serde_json::{Value, json};

fn range(first: i64, count: u64) -> Value {
    json!({"range": {"first": first, "count": count}})
}

fn accepts_within(limits: Limits, states: Value, steps: &[Value]) -> bool {
    let certificate =
        json!({"chaincheck_certificate": 1, "states": states, "steps": steps, "goals": []});
    verify(certificate.to_string().into_bytes(), &Budget::new(limits)).is_ok()
}

fn accepts_states(states: Value) -> bool {
    accepts_within(Limits::default(), states, &[])
}

/// On two states.
fn accepts_steps(steps: &[Value]) -> bool {
    accepts_within(Limits::default(), json!({"shape": range(0, 2)}), steps)
}

fn literal(value: Value) -> Value {
    json!({"operation": {"literal": value}})
}

#[test]
fn a_range_of_states_stays_within_machine_words() {
    let accepts = |first, count| accepts_states(json!({"shape": range(first, count)}));
    assert!(accepts(i64::MIN + 1, 2) && accepts(i64::MAX - 2, 2));
    assert!(!accepts(i64::MIN, 2) && !accepts(i64::MAX - 1, 2) && !accepts(0, 0));
}

#[test]
fn kept_ranks_differ_and_lie_within_the_shape() {
    let accepts = |kept: &[u64]| accepts_states(json!({"shape": range(0, 3), "kept": kept}));
    assert!(accepts(&[0, 2]) && accepts(&[0, 1]) && accepts(&[2]) && accepts(&[2, 0, 1]));
    assert!(!accepts(&[]) && !accepts(&[0, 3]) && !accepts(&[1, 1]) && !accepts(&[2, 1, 2]));
    assert!(!accepts(&[3, 0]));
}

#[test]
fn a_set_within_a_state_is_in_canonical_order() {
    let set = |items: [&str; 2]| json!({"set": items.map(|item| json!({"number": item}))});
    let accepts = |state| accepts_states(json!({"shape": {"listed": [{"sequence": [state]}]}}));
    assert!(accepts(set(["2", "10"])) && !accepts(set(["10", "2"])));
}

#[test]
fn a_name_is_one_word() {
    let accepts = |name: &str| {
        let define = json!({"operation": {"define": name}, "arguments": [0]});
        accepts_steps(&[literal(json!({"number": "1"})), define])
    };
    for name in ["K", "_k", "k_2", "K'", "π"] {
        assert!(accepts(name), "{name}");
    }
    for name in ["", "2k", "'k", "a b", "a+b", "a\u{1b}"] {
        assert!(!accepts(name), "{name}");
    }
}

#[test]
fn a_vector_has_one_stored_value_for_each_state() {
    let accepts = |values: &[&str], entries: &[u32]| {
        accepts_steps(&[literal(json!({"vector": {"values": values, "entries": entries}}))])
    };
    assert!(accepts(&["1", "2"], &[1, 0]) && accepts(&["1"], &[0, 0]));
    assert!(!accepts(&["1"], &[0]) && !accepts(&["1"], &[0, 0, 0]));
    assert!(!accepts(&["1"], &[0, 1]) && !accepts(&["1", "2"], &[0, 0]));
    let empty = literal(json!({"vector": {"values": [], "entries": []}}));
    assert!(!accepts_within(Limits::default(), Value::Null, &[empty]));
}

#[test]
fn the_columns_of_a_row_rise_and_each_has_an_entry() {
    let accepts = |columns: Value, entries: Value| {
        let matrix = json!({"values": ["1"], "columns": columns, "entries": entries});
        accepts_steps(&[literal(json!({"matrix": matrix}))])
    };
    assert!(accepts(json!([[0, 1], []]), json!([[0, 0], []])));
    for columns in [json!([[1, 0], []]), json!([[1, 1], []]), json!([[0, 2], []]), json!([[0], []])]
    {
        assert!(!accepts(columns, json!([[0, 0], []])));
    }
    assert!(!accepts(json!([[0]]), json!([[0], []])) && !accepts(json!([[0], []]), json!([[0]])));
}

#[test]
fn a_table_is_a_column_or_a_square_of_numbers() {
    let accepts = |rows: Value| accepts_steps(&[literal(json!({"table": rows}))]);
    let (one, far) = (json!({"number": "1"}), json!("infinity"));
    assert!(accepts(json!([[one], [far]])) && accepts(json!([[one, far], [far, one]])));
    assert!(!accepts(json!([[one], [far, one]])) && !accepts(json!([[one, far], [far]])));
    assert!(!accepts(json!([[far]])) && !accepts(json!([[far], [{"truth": true}]])));
}

#[test]
fn a_number_beyond_the_limit_on_bits_is_not_read() {
    let accepts = |digits| {
        let number = literal(json!({"number": "7".repeat(digits)}));
        accepts_within(Limits { bits: 300, ..Limits::default() }, Value::Null, &[number])
    };
    assert!(accepts(200) && !accepts(201));
}

#[test]
fn the_values_of_a_log_count_towards_its_memory() {
    // Each takes four bytes a state, so 0.4 MB, and a name for one takes next to nothing.
    let uniform = json!({"operation": {"rule": "uniform"}});
    let name = |index| json!({"operation": {"define": format!("u{index}")}, "arguments": [0]});
    let accepts = |count| {
        let steps = [vec![uniform.clone(); count], (0..5).map(name).collect()].concat();
        accepts_within(
            Limits { memory: 1, ..Limits::default() },
            json!({"shape": range(0, 100_000)}),
            &steps,
        )
    };
    assert!(accepts(2) && !accepts(3));
}

#[test]
fn a_kernel_stores_its_working_up_to_a_dozen_states() {
    let steps = [
        json!({"operation": {"rule": "identity"}}),
        json!({"operation": {"rule": "doubly_stochastic"}, "arguments": [0], "result": {"truth": true}}),
        json!({"operation": {"rule": "kernel"}, "arguments": [0]}),
    ];
    assert!(accepts_within(Limits::default(), json!({"shape": range(0, 13)}), &steps));
    assert!(!accepts_within(Limits::default(), json!({"shape": range(0, 12)}), &steps));
}
