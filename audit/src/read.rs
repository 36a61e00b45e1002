//! From JSON to values.

use crate::fault::{Result, expect, require, spend, uncovered, wrong};
use crate::matrix::Matrix;
use crate::number::{Fraction, Number, int};
use crate::value::{INFINITY, Space, Value, each, list};
use num_bigint::BigInt;
use serde_json::Value as Json;

pub fn fields(json: &Json, known: &str) -> Result<()> {
    let mut names = expect(json.as_object(), "an object")?.keys();
    require(names.all(|name| known.split(' ').any(|word| word == name)), "an unknown field")
}

/// The name and content of an object's only field.
pub fn tagged(json: &Json) -> Result<(&str, &Json)> {
    let field = json.as_object().filter(|all| all.len() == 1).and_then(|all| all.iter().next());
    expect(field.map(|(name, content)| (name.as_str(), content)), "an object with one field")
}

pub fn array(json: &Json) -> Result<&Vec<Json>> {
    expect(json.as_array(), "a list")
}

pub fn optional_array(json: &Json) -> Result<&[Json]> {
    if json.is_null() { Ok(&[]) } else { Ok(array(json)?) }
}

pub fn text(json: &Json) -> Result<&str> {
    expect(json.as_str(), "a string")
}

pub fn index(json: &Json, below: usize) -> Result<usize> {
    expect(json.as_u64().filter(|&i| i < below as u64).map(|i| i as usize), "a smaller index")
}

pub fn number(json: &Json) -> Result<Number> {
    let text = text(json)?;
    if text.contains('(') {
        return uncovered("an irrational number");
    }
    spend((text.len() / 20).pow(2))?;
    let x = text.parse::<Fraction>().ok().filter(|x| x.to_string() == text);
    Ok(expect(x, "a fraction in lowest terms")?.into())
}

fn looked_up(entries: &Json, values: &[Number]) -> Result<Vec<Number>> {
    each(array(entries)?, |i| Ok(values[index(i, values.len())?].clone()))
}

pub fn vector(json: &Json, size: usize) -> Result<Vec<Number>> {
    fields(json, "values entries scale")?;
    let scale = json.get("scale").map_or(Ok(int(1)), number)?;
    let values = each(array(&json["values"])?, |x| Ok(&number(x)? * &scale))?;
    expect(
        Some(looked_up(&json["entries"], &values)?).filter(|all| all.len() == size),
        "an entry for each state",
    )
}

fn matrix(json: &Json, size: usize) -> Result<Matrix> {
    fields(json, "values columns entries")?;
    let values = each(array(&json["values"])?, number)?;
    let (columns, entries) = (array(&json["columns"])?, array(&json["entries"])?);
    require(columns.len() == size && entries.len() == size, "expected a row for each state")?;
    let rows = each(columns.iter().zip(entries), |(columns, entries)| {
        let columns = each(array(columns)?, |j| index(j, size))?;
        let entries = looked_up(entries, &values)?;
        let tidy = columns.is_sorted_by(|a, b| a < b) && !entries.iter().any(Number::is_zero);
        require(tidy && columns.len() == entries.len(), "a malformed row")?;
        Ok(columns.into_iter().zip(entries).collect())
    });
    Ok(Matrix(rows?))
}

pub fn value(json: &Json, size: usize) -> Result<Value> {
    match json.as_str() {
        Some("infinity") => return Ok(INFINITY),
        Some("minus_infinity") => return Ok(Value::Infinity(std::cmp::Ordering::Less)),
        _ => {}
    }
    let items = |json| each(array(json)?, |item| value(item, size));
    Ok(match tagged(json)? {
        ("number", x) => number(x)?.into(),
        ("truth", truth) => Value::Truth(expect(truth.as_bool(), "a truth")?),
        ("name", name) => Value::Name(text(name)?.into()),
        ("sequence", all) => list(items(all)?),
        ("set", all) => {
            let set = Value::Set(items(all)?.into());
            require(set.canonical().items()?.len() == set.items()?.len(), "a set repeats an item")?;
            set
        }
        ("vector", json) => list(vector(json, size)?),
        ("matrix", json) => matrix(json, size)?.into(),
        ("table", rows) => list(each(array(rows)?, |row| Ok(list(items(row)?)))?),
        (kind, _) if kind.starts_with("countable") => return uncovered("a countable space"),
        _ => return wrong("an unknown kind of value"),
    })
}

pub fn estimate(json: &Json) -> Result<Vec<Number>> {
    fields(json, "shift units")?;
    let unit = int(BigInt::from(1) << index(&json["shift"], 1 << 22)?);
    each(text(&json["units"])?.split(' '), |digits| {
        spend(1)?;
        int(expect(BigInt::parse_bytes(digits.as_bytes(), 16), "hexadecimal digits")?).over(&unit)
    })
}

/// Every sequence with one item from each list, the last place running fastest.
fn sequences(lists: &[Vec<Value>], repeats: bool) -> Result<Vec<Value>> {
    let mut all = vec![Vec::new()];
    for items in lists {
        spend(100 * all.len() * items.len() * lists.len())?;
        let longer = |start: &Vec<Value>| {
            let items = items.iter().filter(|item| repeats || !start.contains(item));
            items.map(|item| [start, std::slice::from_ref(item)].concat()).collect::<Vec<_>>()
        };
        all = all.iter().flat_map(longer).collect();
    }
    Ok(all.into_iter().map(list).collect())
}

fn shape(json: &Json) -> Result<Vec<Value>> {
    match tagged(json)? {
        ("listed", all) => each(array(all)?, |state| value(state, 0)),
        ("range", range) => {
            fields(range, "first count")?;
            let first = i128::from(expect(range["first"].as_i64(), "an integer")?);
            let count = index(&range["count"], 1 << 32)?;
            spend(count.saturating_mul(1000))?;
            Ok((first..).take(count).map(|k| int(k).into()).collect())
        }
        ("product", shapes) => sequences(&each(array(shapes)?, shape)?, true),
        ("permutations", of) => shape(of).and_then(|all| {
            spend(100 * all.len().pow(2))?;
            sequences(&vec![all.clone(); all.len()], false)
        }),
        _ => wrong("an unknown shape"),
    }
}

pub fn space(json: &Json) -> Result<Space> {
    if json.is_null() {
        return Ok(Space::default());
    }
    fields(json, "shape kept")?;
    let mut states = shape(&json["shape"])?;
    if let Some(kept) = json.get("kept") {
        states = each(array(kept)?, |rank| Ok(states[index(rank, states.len())?].clone()))?;
    }
    let space = Space { places: states.iter().map(Value::canonical).zip(0..).collect(), states };
    require(space.places.len() == space.states.len().max(1), "expected distinct states")?;
    Ok(space)
}
