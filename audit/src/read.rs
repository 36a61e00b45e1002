//! From JSON to values.

use crate::*;

pub fn fields(json: &Json, known: &str) {
    let mut names = expect(json.as_object(), "an object").keys();
    require(names.all(|name| among(known, name)), &format!("no fields but {known}"))
}

pub fn among(words: &str, word: &str) -> bool {
    words.split(' ').any(|known| known == word)
}

/// The name and content of an object's only field, or else a bare name.
pub fn tagged(json: &Json) -> (&str, &Json) {
    let field = json.as_object().filter(|all| all.len() == 1).and_then(|all| all.iter().next());
    field.map_or_else(|| (text(json), &Json::Null), |(name, content)| (name, content))
}

/// A list, which may be left out if it is empty.
pub fn array(json: &Json) -> &[Json] {
    if json.is_null() { &[] } else { &expect(json.as_array(), "a list")[..] }
}

pub fn text(json: &Json) -> &str {
    expect(json.as_str(), "a string")
}

pub fn index(json: &Json, below: usize) -> usize {
    expect(json.as_u64().filter(|&i| i < below as u64), "a smaller index") as usize
}

fn number(json: &Json) -> Number {
    let text = if text(json).contains('(') { uncovered("a formula") } else { text(json) };
    spend((text.len() / 20).pow(2));
    let x = text.parse::<Fraction>().ok().filter(|x| x.to_string() == text);
    exactly(expect(x, "a fraction in lowest terms"))
}

fn looked_up(entries: &Json, values: &[Number]) -> Vector {
    // A long value that is used often is paid for by multiplying.
    each(array(entries), |i| &values[index(i, values.len())] * int(1))
}

pub fn vector(json: &Json) -> Vector {
    fields(json, "values entries scale");
    let scale = json.get("scale").map_or(int(1), number);
    looked_up(&json["entries"], &each(array(&json["values"]), |x| number(x) * &scale))
}

pub fn estimate(json: &Json) -> Vector {
    fields(json, "shift units");
    let unit = two_to(index(&json["shift"], 1 << 22));
    let units = text(&json["units"]).split(' ').map(|x| BigInt::parse_bytes(x.as_bytes(), 16));
    each(units, |units| int(expect(units, "hexadecimal digits")) / &unit)
}

fn matrix(json: &Json, size: usize) -> Matrix {
    fields(json, "values columns entries");
    let [values, columns, entries] = ["values", "columns", "entries"].map(|x| array(&json[x]));
    require(columns.len() == size && entries.len() == size, "a row for each state");
    let values = each(values, number);
    Matrix(each(zip(columns, entries), |(columns, entries)| {
        let columns = each(array(columns), |j| index(j, size));
        let row = looked_up(entries, &values);
        let tidy = columns.is_sorted_by(|a, b| a < b) && !row.iter().any(Number::is_zero);
        require(tidy && columns.len() == row.len(), "rising columns, each with an entry but 0");
        zip(columns, row).collect()
    }))
}

pub fn value(json: &Json, size: usize) -> Value {
    let items = |json| each(array(json), |item| value(item, size)).into();
    match tagged(json) {
        ("infinity", Json::Null) => INFINITY,
        ("minus_infinity", Json::Null) => Infinity(Ordering::Less),
        ("number", x) => Scalar(number(x)),
        ("truth", Json::Bool(truth)) => Truth(*truth),
        ("name", name) => Name(text(name).into()),
        ("sequence", all) => List(items(all)),
        ("set", all) => {
            let all: Rc<[Value]> = items(all);
            expect((distinct(&all).len() == all.len()).then_some(Set(all)), "no repeats in a set")
        }
        ("vector", json) => List(list(vector(json), Scalar).by_state(size).into()),
        ("matrix", json) => matrix(json, size).into(),
        ("table", rows) => list(array(rows), |row| List(items(row))),
        (kind, _) if kind.starts_with("countable") => uncovered("a countable space"),
        _ => wrong("expected a value"),
    }
}

fn shape(json: &Json) -> Vec<Value> {
    let (places, repeats) = match tagged(json) {
        ("listed", all) => return each(array(all), |state| value(state, 0)),
        ("range", range) => {
            fields(range, "first count");
            let first = int(expect(range["first"].as_i64(), "an integer"));
            spend(1000 * index(&range["count"], 1 << 32));
            return each(0..index(&range["count"], 1 << 32), |k| Scalar(&first + int(k)));
        }
        ("product", shapes) => (each(array(shapes), shape), true),
        ("permutations", of) => (each(shape(of), |_| shape(of)), false),
        _ => wrong("expected a shape"),
    };
    let mut all = vec![Vec::new()];
    for items in &places {
        spend(100 * all.len() * items.len() * places.len());
        let pairs = all.iter().flat_map(|start| zip(repeat(start), items));
        let pairs = pairs.filter(|(start, item)| repeats || !start.contains(*item));
        all = each(pairs, |(start, item)| [&start[..], std::slice::from_ref(item)].concat());
    }
    each(all, |state| List(state.into()))
}

pub fn space(json: &Json) -> Space {
    if json.is_null() {
        return Space::default();
    }
    fields(json, "shape kept");
    let mut states = shape(&json["shape"]);
    if let Some(kept) = json.get("kept") {
        states = each(array(kept), |rank| states[index(rank, states.len())].clone());
    }
    let space = Space { places: zip(each(&states, Value::canonical), 0..).collect(), states };
    require(space.places.len() == space.states.len().max(1), "distinct states");
    space
}
