//! Turns stored data into values, refusing whatever the rules assume cannot happen.

use super::{Reason, require, wire};
use crate::chain::countable::Countable;
use crate::chain::sizes::AllSizes;
use crate::chain::{Matrix, MatrixBuilder, Shape, StateSpace, Table, Value, Vector};
use crate::limits::Budget;
use crate::number::{Fixed, IBig, Scalar, parallel};
use crate::proof::{Op, Witness, rules};
use rustc_hash::FxHashSet;
use std::sync::Arc;

/// More coordinates than this could only be padding, as a space has fewer than 2⁶⁴ candidates.
const MAX_FACTORS: usize = 4096;

/// A name with spaces or operators in it could pass for another statement.
pub fn require_name(name: &str) -> Result<(), Reason> {
    let plain = |c: char| !c.is_whitespace() && !c.is_control() && !c.is_ascii_punctuation();
    let word = name.chars().all(|c| plain(c) || c == '_' || c == '\'');
    require(word && name.starts_with(|c: char| c.is_alphabetic() || c == '_'), "this is no name")
}

/// Work units for reading a number. A fraction takes a gcd, to show that it is in lowest terms.
fn reading_cost(text: &str) -> u64 {
    let words = text.len() as u64 / 19 + 4;
    words * if text.contains('/') { words } else { 8 * words.isqrt() }
}

pub struct Decoder<'a> {
    /// The number of states; 0 while they are being read.
    pub size: usize,
    pub budget: &'a Budget,
}

impl Decoder<'_> {
    pub fn states(&self, stored: wire::States) -> Result<StateSpace, Reason> {
        let shape = self.shape(stored.shape)?;
        let Some(kept) = stored.kept else { return Ok(StateSpace::new(shape, self.budget)?) };
        let space = StateSpace::filtered(shape, kept, self.budget)?.unwrap_or_default();
        require(!space.is_empty(), "the kept ranks must differ, and lie within the shape")?;
        Ok(space)
    }

    fn shape(&self, stored: wire::Shape) -> Result<Shape, Reason> {
        let shape = match stored {
            wire::Shape::Listed(values) => {
                let values = self.distinct(values)?;
                let is_canonical =
                    |value: &Value| !value.holds_set() || *value == value.canonical();
                require(values.iter().all(is_canonical), "a set within a state is out of order")?;
                Shape::Listed(values.into_iter().collect())
            }
            wire::Shape::Range { first, count } => {
                let fits = first > i64::MIN && first.checked_add_unsigned(count).is_some();
                require(fits, "the range does not fit 64 bits")?;
                Shape::Range { first, len: count }
            }
            wire::Shape::Product(factors) => {
                require(factors.len() <= MAX_FACTORS, "the product has too many factors")?;
                Shape::Product(
                    factors.into_iter().map(|x| self.shape(x)).collect::<Result<_, _>>()?,
                )
            }
            wire::Shape::Permutations(items) => Shape::Permutations(Box::new(self.shape(*items)?)),
        };
        require(shape.count() > 0, "a set of states is empty")?;
        Ok(shape)
    }

    pub fn operation(&self, stored: wire::Operation) -> Result<Op, Reason> {
        Ok(match stored {
            wire::Operation::Literal(value) => Op::Literal(self.value(value)?),
            wire::Operation::Define(name) => {
                require_name(&name)?;
                Op::Define(name.into())
            }
            wire::Operation::Rule(wire::Rule::Compare { compare }) => Op::Compare(compare),
            wire::Operation::Rule(wire::Rule::Named(name)) => Op::named(&name)
                .ok_or_else(|| Reason::Stored("this chaincheck has no such rule".into()))?,
        })
    }

    pub fn witness(&self, stored: wire::Witness) -> Result<Witness, Reason> {
        Ok(match stored {
            wire::Witness::Indices(indices) => Witness::Indices(indices),
            wire::Witness::Formulas(formulas) => Witness::Formulas(
                formulas.iter().map(|x| self.number(x)).collect::<Result<_, _>>()?,
            ),
            wire::Witness::Estimates(all) => {
                Witness::Estimates(all.iter().map(|x| self.estimate(x)).collect::<Result<_, _>>()?)
            }
            wire::Witness::Sign(steps) => Witness::Sign(self.sign_proof(steps)?),
            wire::Witness::Coprime(vectors) => Witness::Coprime(
                vectors.into_iter().map(|x| self.vector(x)).collect::<Result<_, _>>()?,
            ),
            wire::Witness::Vectors(vectors) => Witness::Vectors(
                vectors.into_iter().map(|x| self.vector(x)).collect::<Result<_, _>>()?,
            ),
        })
    }

    fn estimate(&self, stored: &wire::Estimate) -> Result<Fixed, Reason> {
        let (text, count) = (&stored.units, stored.units.split(' ').count() as u64);
        self.budget.spend(30 * count + 2 * text.len() as u64)?;
        self.budget.allow_bytes(Scalar::BYTES * count + text.len() as u64)?;
        let units = |word: &str| {
            let digits = word.strip_prefix('-').unwrap_or(word);
            let is_plain = digits.bytes().all(|digit| matches!(digit, b'0'..=b'9' | b'a'..=b'f'))
                && (word == "0" || !digits.starts_with('0'));
            IBig::from_str_radix(word, 16).ok().filter(|_| is_plain)
        };
        let units = text.split(' ').map(units).collect::<Option<_>>();
        let refusal = || Reason::Stored("an estimate is not a list of hexadecimal integers".into());
        Ok(Fixed { shift: stored.shift, units: units.ok_or_else(refusal)? })
    }

    pub fn number(&self, text: &wire::Number) -> Result<Scalar, Reason> {
        // Two integers within the limit take less than this, at 3.3 bits a digit.
        self.budget.allow_bits(3 * text.len() as u64 / 2)?;
        self.budget.spend(reading_cost(text))?;
        let refusal = || {
            format!(
                "{:?} is not a number in lowest terms",
                text.chars().take(40).collect::<String>()
            )
        };
        let value = match text.bytes().all(|byte| byte.is_ascii_digit() || b"-/".contains(&byte)) {
            true => Scalar::from_canonical(text),
            false => Scalar::from_spelling(text, self.budget)?,
        };
        value.ok_or_else(|| Reason::Stored(refusal()))
    }

    /// The values of a vector or matrix, each of which some entry must use.
    fn pool<'a>(
        &self,
        values: &[wire::Number],
        entries: impl Iterator<Item = &'a u32>,
    ) -> Result<Vec<Scalar>, Reason> {
        let mut used = vec![false; values.len()];
        for &id in entries {
            *used
                .get_mut(id as usize)
                .ok_or_else(|| Reason::Stored(format!("there is no value {id}")))? = true;
        }
        require(!used.contains(&false), "a value is stored but never used")?;
        let cost = values.iter().map(|text| reading_cost(text)).fold(0, u64::saturating_add);
        parallel::try_map(values.iter().collect(), cost, |text| self.number(text))
    }

    fn require_states(&self, found: usize, what: &str) -> Result<(), Reason> {
        require(
            found == self.size && found > 0,
            &format!("{found} {what} are stored for {} states", self.size),
        )
    }

    fn vector(&self, stored: wire::Vector) -> Result<Vector, Reason> {
        let pool = self.pool(&stored.values, stored.entries.iter())?;
        let scale = stored.scale.as_ref().map_or(Ok(Scalar::ONE), |scale| self.number(scale))?;
        Ok(Vector::from_ids(stored.entries, pool).expect("every id was looked up").scaled(&scale))
    }

    fn matrix(&self, stored: wire::Matrix) -> Result<Matrix, Reason> {
        self.require_states(stored.columns.len(), "rows")?;
        self.require_states(stored.entries.len(), "rows")?;
        self.budget.allow_transitions(stored.columns.iter().map(|row| row.len() as u64).sum())?;
        let pool = self.pool(&stored.values, stored.entries.iter().flatten())?;
        let mut builder = MatrixBuilder::default();
        let ids: Vec<_> = pool.into_iter().map(|value| builder.id(value)).collect();
        for (row, (columns, entries)) in stored.columns.into_iter().zip(stored.entries).enumerate()
        {
            let within = columns.last().is_none_or(|&last| (last as usize) < self.size);
            if !within || !columns.is_sorted_by(|a, b| a < b) || columns.len() != entries.len() {
                return Err(Reason::Stored(format!(
                    "row {row} needs rising states, each with one entry"
                )));
            }
            columns
                .iter()
                .zip(&entries)
                .for_each(|(&column, &id)| builder.push_id(column, ids[id as usize]));
            builder.end_row();
        }
        Ok(builder.finish())
    }

    fn table(&self, rows: Vec<Vec<wire::Value>>) -> Result<Table, Reason> {
        self.require_states(rows.len(), "rows")?;
        let columns = (rows[0].len() != 1).then_some(self.size);
        require(
            rows.iter().all(|row| row.len() == columns.unwrap_or(1)),
            "a row has the wrong length",
        )?;
        let entry = |stored| match stored {
            wire::Value::Number(text) => self.number(&text).map(Some),
            other => {
                require(other == wire::Value::Infinity, "an entry is no number").map(|()| None)
            }
        };
        Ok(Table {
            columns,
            entries: rows.into_iter().flatten().map(entry).collect::<Result<_, _>>()?,
        })
    }

    fn values(&self, stored: Vec<wire::Value>) -> Result<Vec<Value>, Reason> {
        let items =
            stored.into_iter().map(|value| self.value(value)).collect::<Result<Vec<_>, _>>()?;
        // The rule for literals checks the form of a countable value only where it stands alone.
        let nested =
            items.iter().any(|item| matches!(item, Value::Countable(_) | Value::AllSizes(_)));
        require(!nested, "a countable kernel or distribution is inside a list").map(|()| items)
    }

    fn distinct(&self, stored: Vec<wire::Value>) -> Result<Vec<Value>, Reason> {
        let items = self.values(stored)?;
        let keys = items.iter().map(rules::key).collect::<Result<FxHashSet<_>, _>>()?;
        require(keys.len() == items.len(), "an item is listed twice")?;
        Ok(items)
    }

    fn value(&self, stored: wire::Value) -> Result<Value, Reason> {
        Ok(match stored {
            wire::Value::Number(text) => self.number(&text)?.into(),
            wire::Value::Infinity => Value::Infinity,
            wire::Value::MinusInfinity => Value::MinusInfinity,
            wire::Value::Truth(truth) => Value::Truth(truth),
            wire::Value::Name(name) => Value::Name(name.into()),
            wire::Value::Sequence(items) => Value::Sequence(self.values(items)?.into()),
            wire::Value::Set(items) => Value::Set(self.distinct(items)?.into()),
            wire::Value::Vector(vector) => {
                self.require_states(vector.entries.len(), "entries")?;
                self.vector(*vector)?.into()
            }
            wire::Value::Matrix(matrix) => self.matrix(*matrix)?.into(),
            wire::Value::CountableRows(rows) => {
                Countable::Rows(self.piecewise(&rows, |x| self.moves(x))?).into()
            }
            wire::Value::CountableWeights(weights) => {
                Countable::Masses(self.piecewise(&weights, |x| self.number(x))?).into()
            }
            wire::Value::SizedRows(rows) => {
                AllSizes::Rows(Arc::new(self.by_size(&rows, |x| self.row(x))?)).into()
            }
            wire::Value::SizedValues(values) => {
                let entry = |x: &Option<_>| x.as_ref().map(|x| self.number(x)).transpose();
                AllSizes::plain(self.by_size(&values, entry)?).into()
            }
            wire::Value::Table(rows) => Value::Table(Arc::new(self.table(rows)?)),
        })
    }
}
