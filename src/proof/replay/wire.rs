//! The JSON form of a certificate. These types are a public contract: see `docs/certificates.md`.

use super::GoalKind;
use crate::number::Signs;
use crate::proof::Verdict;
use serde::{Deserialize, Serialize};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Certificate {
    #[serde(rename = "chaincheck_certificate")]
    pub version: u64,
    pub states: Option<States>,
    #[serde(default)]
    pub domain: Option<Domain>,
    pub steps: Vec<Step>,
    pub goals: Vec<Goal>,
}

/// The one field that every version has.
#[derive(Deserialize)]
pub struct Header {
    #[serde(rename = "chaincheck_certificate")]
    pub version: u64,
}

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct States {
    pub shape: Shape,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub kept: Option<Vec<u64>>,
}

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Shape {
    Listed(Vec<Value>),
    Range { first: i64, count: u64 },
    Product(Vec<Shape>),
    Permutations(Box<Shape>),
}

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Step {
    pub operation: Operation,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub arguments: Vec<u32>,
    /// The step has a result only case by case.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub open: bool,
    /// The step gives bounds, and works to so many bits.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub bits: Option<u32>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub witnesses: Vec<Witness>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub working: Vec<Sum>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub result: Option<Value>,
}

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Operation {
    Literal(Value),
    Define(String),
    Rule(Rule),
}

/// `"detailed_balance"`, or `{"compare": "<="}`.
#[derive(PartialEq, Serialize, Deserialize)]
#[serde(untagged, deny_unknown_fields, expecting = "expected a rule's name, or a comparison")]
pub enum Rule {
    Named(String),
    Compare { compare: Signs },
}

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Value {
    Number(Number),
    Infinity,
    MinusInfinity,
    Truth(bool),
    Name(String),
    Sequence(Vec<Value>),
    Set(Vec<Value>),
    Vector(Box<Vector>),
    Matrix(Box<Matrix>),
    /// A vector or matrix with infinite entries, row by row.
    Table(Vec<Vec<Value>>),
    CountableRows(Box<Piecewise<Vec<(Destination, Number)>>>),
    CountableWeights(Box<Piecewise<Number>>),
    SizedRows(Box<BySize<Vec<(Site, Number)>>>),
    /// `null` is infinity.
    SizedValues(Box<BySize<Option<Number>>>),
}

/// An item for each state from `first` on, then a formula in `variable` for the states above
/// them. A second formula is for the states below, and makes the space all the integers.
#[derive(PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Piecewise<T> {
    pub variable: String,
    pub first: i64,
    pub listed: Vec<T>,
    pub tails: Vec<T>,
}

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Destination {
    By(i64),
    To(i64),
}

/// An item for each value of `variable` from `first` to `size` + `offset`, at every size.
#[derive(PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct BySize<T> {
    pub variable: String,
    pub first: i64,
    pub size: String,
    pub offset: i64,
    /// Rising sizes, each with its items.
    pub small: Vec<(i64, Vec<T>)>,
    pub large: Option<Large<T>>,
}

/// For each size from `least` on: the first items, a formula for those between, and the last ones.
#[derive(PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Large<T> {
    pub least: i64,
    pub low: Vec<T>,
    pub middle: T,
    pub high: Vec<T>,
}

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Site {
    By(i64),
    To(i64),
    /// The size plus this.
    End(i64),
}

/// `p/q` in lowest terms, an integer, or a formula as [`crate::number::Scalar::spelling`] writes it.
pub type Number = String;

/// Entry i is `values[entries[i]] · scale`.
#[derive(PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Vector {
    pub values: Vec<Number>,
    pub entries: Vec<u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub scale: Option<Number>,
}

/// Row i has `values[entries[i][k]]` in column `columns[i][k]`, and 0 elsewhere.
#[derive(PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Matrix {
    pub values: Vec<Number>,
    pub columns: Vec<Box<[u32]>>,
    pub entries: Vec<Box<[u32]>>,
}

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Witness {
    Indices(Vec<u32>),
    Formulas(Vec<Number>),
    Vectors(Vec<Vector>),
    Coprime(Vec<Vector>),
    Estimates(Vec<Estimate>),
    Sign(Vec<SignStep>),
}

/// An integer for each state, in hexadecimal with a space between, each over 2 to the `shift`.
#[derive(PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Estimate {
    pub shift: u32,
    pub units: String,
}

/// The arithmetic for one state or pair.
#[derive(PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Sum {
    pub states: Vec<u32>,
    pub terms: Vec<Number>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sum: Option<Number>,
}

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Goal {
    pub kind: GoalKind,
    pub step: u32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub verdict: Option<Verdict>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub cases: Vec<Branch>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub counterexample: Option<Counterexample>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Domain {
    pub parameters: Vec<Parameter>,
    pub assumptions: Vec<Condition>,
    pub point: Point,
}

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Parameter {
    pub name: String,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub natural: bool,
}

/// A polynomial, and how it compares with 0.
#[derive(PartialEq, Serialize, Deserialize)]
pub struct Condition(pub Number, pub Signs);

/// Names of parameters, each with its value.
pub type Point = Vec<(String, Number)>;

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum SignStep {
    Evident,
    Identity {
        factors: Vec<Number>,
        multiplier: Vec<(usize, usize)>,
        terms: Vec<Vec<(usize, usize)>>,
    },
    Roots(Vec<Number>),
    Split(Condition),
    Choose(Number),
    Absurd(Number),
    Power,
    PowerGap,
    StrictPowerGap,
    MergePowers,
    Exponents,
}

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Branch {
    Split(Condition),
    Empty(Vec<SignStep>),
    Replay(Vec<Witness>),
}

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Counterexample {
    pub point: Point,
    pub witnesses: Vec<Witness>,
}

impl Operation {
    /// The name that the file gives this operation.
    pub fn name(&self) -> String {
        match self {
            Self::Literal(_) => "literal".into(),
            Self::Define(_) => "define".into(),
            Self::Rule(Rule::Named(name)) => name.chars().take(40).collect(),
            Self::Rule(Rule::Compare { compare }) => format!("{{compare:{}}}", compare.symbol()),
        }
    }
}
