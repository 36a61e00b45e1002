//! Every small change to a JSON certificate.

use crate::number::Scalar;
use serde_json::{Value, json};

/// Words that can stand in each other's place. Each is replaced by the others in its row.
const ALTERNATIVES: &[&[&str]] = &[
    &["proved", "refuted", "undecided"],
    &["declaration", "check", "refute", "report", "show"],
    &["<", "<=", "==", "!=", ">=", ">"],
    &["evident", "power", "power_gap", "strict_power_gap", "exponents", "merge_powers"],
    &["add", "subtract", "multiply", "divide", "power", "min", "max", "sequence", "mod"],
    &["and", "or", "count", "not"],
    &["invariant", "detailed_balance", "flow", "reverse", "additive", "multiplicative"],
    &["metropolis", "barker", "reverse"],
    &["irreducible", "aperiodic", "ergodic", "converges", "doubly_stochastic"],
    &["classes", "closed_classes", "transient", "recurrent", "period"],
    &["transient", "recurrent", "positive_recurrent", "null_recurrent"],
    &["stationary", "limit", "fundamental", "kemeny", "invariant_distributions"],
    &["hitting_time", "hitting_probability", "return_time", "return_probability", "visits"],
    &["kernel", "as_matrix", "normalize", "lazy", "transpose", "classify", "long_run"],
    &["distribution", "as_vector", "normalize", "negate"],
    &["uniform", "identity"],
    &["kernel", "rates", "jump_chain"],
    &["uniformized", "transition", "stopped"],
    &["probability", "path_mean", "path_variance"],
    &["hit", "next_hit", "item"],
    &["total", "integral"],
    &["expect", "variance", "tv", "starting_at"],
    &["exp", "sqrt", "abs", "floor", "ceil"],
    &["spectral_gap", "absolute_gap"],
    &["power_entry", "transition_entry"],
];

/// A change at the place that a JSON pointer names.
#[derive(Clone, Debug)]
pub struct Edit {
    pub at: String,
    change: Change,
}

#[derive(Clone, Debug)]
enum Change {
    Replace(Value),
    Drop(usize),
    Repeat(usize),
    SwapWithNext(usize),
    DropField(String),
}

impl Edit {
    pub fn all(value: &Value) -> Vec<Self> {
        let mut edits = Vec::new();
        collect(value, String::new(), &mut edits);
        edits
    }

    pub fn apply(&self, original: &Value) -> Value {
        let mut mutant = original.clone();
        match (&self.change, mutant.pointer_mut(&self.at).unwrap()) {
            (Change::Replace(new), old) => *old = new.clone(),
            (&Change::Drop(place), Value::Array(items)) => drop(items.remove(place)),
            (&Change::Repeat(place), Value::Array(items)) => {
                items.insert(place, items[place].clone())
            }
            (&Change::SwapWithNext(place), Value::Array(items)) => items.swap(place, place + 1),
            (Change::DropField(name), Value::Object(fields)) => drop(fields.remove(name)),
            _ => unreachable!("{self:?} was made for another value"),
        }
        mutant
    }

    /// Whether this touches only precision or a witness that the audit does without, or leaves out
    /// what is for the reader.
    pub fn states_nothing(&self, original: &Value) -> bool {
        let dropped = |field| matches!(&self.change, Change::DropField(name) if name == field);
        let step = self.at.split('/').take(3).collect::<Vec<_>>().join("/");
        let rule = original.pointer(&format!("{step}/operation/rule")).and_then(Value::as_str);
        let is_witness = dropped("witnesses") || self.at.contains("/witnesses");
        ["bits", "working", "result"].into_iter().any(dropped)
            || self.at.ends_with("/bits")
            || is_witness && rule.is_some_and(chaincheck_audit::needs_no_witness)
    }

    /// Edits of one kind differ only in the indices along their paths.
    pub fn kind(&self) -> String {
        let change = match &self.change {
            Change::DropField(name) => name.clone(),
            other => format!("{:?}", std::mem::discriminant(other)),
        };
        self.at.replace(|c: char| c.is_ascii_digit(), "") + &change
    }
}

fn collect(value: &Value, at: String, edits: &mut Vec<Edit>) {
    let mut changes: Vec<_> = replacements(value, &at).into_iter().map(Change::Replace).collect();
    for (place, item) in value.as_array().into_iter().flatten().enumerate() {
        changes.extend([Change::Drop(place), Change::Repeat(place)]);
        let differs = value.get(place + 1).is_some_and(|next| next != item);
        changes.extend(differs.then_some(Change::SwapWithNext(place)));
        collect(item, format!("{at}/{place}"), edits);
    }
    for (name, field) in value.as_object().into_iter().flatten() {
        changes.push(Change::DropField(name.clone()));
        collect(field, format!("{at}/{name}"), edits);
    }
    edits.extend(changes.into_iter().map(|change| Edit { at: at.clone(), change }));
}

fn replacements(value: &Value, at: &str) -> Vec<Value> {
    let mut others = match value {
        Value::Bool(truth) => vec![json!(!truth)],
        Value::Number(index) => {
            let index = index.as_i64().unwrap();
            vec![json!(index + 1), json!(index - 1), json!(0), json!(u32::MAX)]
        }
        Value::String(units) if at.ends_with("/units") => other_units(units),
        Value::String(text) => other_texts(text).into_iter().map(Value::String).collect(),
        _ => Vec::new(),
    };
    others.retain(|other| other != value);
    others
}

/// An estimate with one entry at a time made 0, negated, or about 16 times as large.
fn other_units(units: &str) -> Vec<Value> {
    let all: Vec<_> = units.split(' ').collect();
    let changed = |place: usize| {
        let with =
            |new: String| json!([&all[..place], &[&new[..]], &all[place + 1..]].concat().join(" "));
        ["0".into(), format!("-{}", all[place]), format!("{}1", all[place])].map(with)
    };
    (0..all.len()).flat_map(changed).collect()
}

fn other_texts(text: &str) -> Vec<String> {
    let rows = ALTERNATIVES.iter().filter(|row| row.contains(&text));
    let words: Vec<_> = rows.flat_map(|row| row.iter().map(|&word| word.into())).collect();
    match Scalar::from_spelling(text, &Default::default()) {
        _ if !words.is_empty() => words,
        Ok(Some(x)) => {
            let near = [&x + &Scalar::ONE, &x * &Scalar::HALF, -&x, Scalar::ZERO];
            near.iter().map(Scalar::spelling).chain([format!("{text}x")]).collect()
        }
        _ => vec![format!("{text}x")],
    }
}
