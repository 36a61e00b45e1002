//! Turns values into stored data.

use super::{parameters, wire};
use crate::chain::countable::{Countable, Destination, Moves, Piecewise};
use crate::chain::sizes::{AllSizes, BySize, Large, Row, Site};
use crate::chain::{Matrix, Pool, Shape, StateSpace, Value, Vector};
use crate::number::{Fixed, Scalar, parallel};
use crate::proof::Witness;
use itertools::Itertools;

pub fn states(space: &StateSpace) -> Option<wire::States> {
    let kept = space.kept().map(<[u64]>::to_vec);
    (!space.is_empty()).then(|| wire::States { shape: shape(space.shape()), kept })
}

fn shape(of: &Shape) -> wire::Shape {
    match of {
        Shape::Listed(values) => wire::Shape::Listed(values.iter().map(value).collect()),
        Shape::Range { first, len } => wire::Shape::Range { first: *first, count: *len },
        Shape::Product(factors) => wire::Shape::Product(factors.iter().map(shape).collect()),
        Shape::Permutations(items) => wire::Shape::Permutations(Box::new(shape(items))),
    }
}

fn number(of: &Scalar) -> wire::Number {
    of.spelling()
}

pub fn value(of: &Value) -> wire::Value {
    match of {
        Value::Number(scalar) => wire::Value::Number(number(scalar)),
        Value::Infinity => wire::Value::Infinity,
        Value::MinusInfinity => wire::Value::MinusInfinity,
        Value::Random | Value::Bounded(..) => unreachable!("a stored value is known exactly"),
        Value::Truth(truth) => wire::Value::Truth(*truth),
        Value::Name(name) => wire::Value::Name(name.to_string()),
        Value::Sequence(items) => wire::Value::Sequence(items.iter().map(value).collect()),
        Value::Set(items) => wire::Value::Set(items.iter().map(value).collect()),
        Value::Vector(entries) => wire::Value::Vector(Box::new(vector(entries))),
        Value::Matrix(rows) => wire::Value::Matrix(Box::new(matrix(rows))),
        Value::Countable(countable) => self::countable(countable),
        Value::AllSizes(own) => all_sizes(own),
        Value::Table(table) => {
            let row =
                |row: &[Option<Scalar>]| row.iter().map(|x| value(&x.clone().into())).collect();
            wire::Value::Table(table.entries.chunks(table.columns.unwrap_or(1)).map(row).collect())
        }
    }
}

/// Numbers distinct values in the order of their first use, so that equal tables are written alike.
struct Renumbering<'a> {
    old: &'a [Scalar],
    ids: Vec<Option<u32>>,
    new: Pool,
}

impl<'a> Renumbering<'a> {
    fn new(old: &'a [Scalar]) -> Self {
        Self { old, ids: vec![None; old.len()], new: Pool::default() }
    }

    fn id(&mut self, old: u32) -> u32 {
        *self.ids[old as usize].get_or_insert_with(|| self.new.id(self.old[old as usize].clone()))
    }

    fn values(self) -> Vec<wire::Number> {
        let values = self.new.into_values();
        let cost = values.iter().map(Scalar::cost).fold(0, u64::saturating_add);
        parallel::map(values, cost, |value| number(&value))
    }
}

fn vector(of: &Vector) -> wire::Vector {
    let mut pool = Renumbering::new(of.pool());
    let entries = of.ids().iter().map(|&id| pool.id(id)).collect();
    let scale = (!of.scale().is_one()).then(|| number(of.scale()));
    wire::Vector { values: pool.values(), entries, scale }
}

fn matrix(of: &Matrix) -> wire::Matrix {
    let mut pool = Renumbering::new(of.pool());
    let columns = of.states().map(|i| of.successors(i).collect()).collect();
    let entries =
        of.states().map(|i| of.cells(i).iter().map(|cell| pool.id(cell.1)).collect()).collect();
    wire::Matrix { values: pool.values(), columns, entries }
}

pub fn witness(of: &Witness) -> wire::Witness {
    match of {
        Witness::Indices(indices) => wire::Witness::Indices(indices.clone()),
        Witness::Formulas(formulas) => {
            wire::Witness::Formulas(formulas.iter().map(number).collect())
        }
        Witness::Estimates(all) => wire::Witness::Estimates(all.iter().map(estimate).collect()),
        Witness::Sign(steps) => wire::Witness::Sign(parameters::sign_proof(steps)),
        Witness::Coprime(vectors) => wire::Witness::Coprime(vectors.iter().map(vector).collect()),
        Witness::Vectors(vectors) => wire::Witness::Vectors(vectors.iter().map(vector).collect()),
    }
}

fn estimate(of: &Fixed) -> wire::Estimate {
    wire::Estimate { shift: of.shift, units: format!("{:x}", of.units.iter().format(" ")) }
}

fn piecewise<T, U>(of: &Piecewise<T>, item: impl Fn(&T) -> U) -> Box<wire::Piecewise<U>> {
    Box::new(wire::Piecewise {
        variable: Scalar::from(of.line.variable.clone()).spelling(),
        first: of.first,
        listed: of.listed.iter().map(&item).collect(),
        tails: of.tails.iter().map(&item).collect(),
    })
}

fn moves(of: &Moves) -> Vec<(wire::Destination, wire::Number)> {
    let destination = |to: &Destination| match *to {
        Destination::Step(step) => wire::Destination::By(step),
        Destination::Fixed(state) => wire::Destination::To(state),
    };
    of.iter().map(|(to, chance)| (destination(to), chance.spelling())).collect()
}

fn countable(of: &Countable) -> wire::Value {
    match of {
        Countable::Rows(rows) => wire::Value::CountableRows(piecewise(rows, moves)),
        Countable::Masses(masses) | Countable::Distribution { masses, .. } => {
            wire::Value::CountableWeights(piecewise(masses, Scalar::spelling))
        }
        Countable::States { .. } | Countable::Unsummed { .. } => {
            unreachable!("the core admits no such literal, and no such result is stored")
        }
    }
}

fn by_size<T, U>(of: &BySize<T>, item: impl Fn(&T) -> U) -> Box<wire::BySize<U>> {
    let all = |items: &[T]| items.iter().map(&item).collect();
    let large = |Large { layout, items }: &Large<T>| {
        let place = layout.place(Site::MIDDLE);
        let (low, high) = (all(&items[..place]), all(&items[place + 1..]));
        wire::Large { least: layout.least, low, middle: item(&items[place]), high }
    };
    let [variable, size] = [Site::MIDDLE, Site::End(0)].map(|x| of.segment.formula(x).spelling());
    Box::new(wire::BySize {
        variable,
        first: of.segment.first,
        size,
        offset: of.segment.offset,
        small: of.small.iter().map(|(size, items)| (*size, all(items))).collect(),
        large: of.large.as_ref().map(large),
    })
}

fn all_sizes(of: &AllSizes) -> wire::Value {
    let site = |to: &Site| match *to {
        Site::Near(step) => wire::Site::By(step),
        Site::Fixed(state) => wire::Site::To(state),
        Site::End(offset) => wire::Site::End(offset),
    };
    let row = |row: &Row| row.iter().map(|(to, chance)| (site(to), number(chance))).collect();
    match of {
        AllSizes::Rows(rows) => wire::Value::SizedRows(by_size(rows, row)),
        AllSizes::Vector(values) => {
            wire::Value::SizedValues(by_size(&values.entries, |x| x.as_ref().map(number)))
        }
    }
}
