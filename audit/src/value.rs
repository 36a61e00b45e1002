//! Values, and the states among them.

use crate::*;
use std::fmt;

/// A vector is a list, and so is a matrix with infinite entries.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Value {
    Scalar(Number),
    /// With its sign.
    Infinity(Ordering),
    Truth(bool),
    Name(String),
    List(Rc<[Value]>),
    Set(Rc<[Value]>),
    Square(Rc<Matrix>),
}

pub const INFINITY: Value = Infinity(Ordering::Greater);

impl From<Matrix> for Value {
    fn from(matrix: Matrix) -> Self {
        Square(matrix.into())
    }
}

/// Every loop that makes a list goes through here, and pays for it.
pub fn each<T, U>(all: impl IntoIterator<Item = T>, f: impl FnMut(T) -> U) -> Vec<U> {
    all.into_iter().inspect(|_| spend(5)).map(f).collect()
}

pub fn list<T>(all: impl IntoIterator<Item = T>, f: impl FnMut(T) -> Value) -> Value {
    List(each(all, f).into())
}

pub fn joined(items: impl IntoIterator<Item: ToString>) -> String {
    each(items, |item| item.to_string()).join(", ")
}

impl Value {
    pub fn number(&self) -> &Number {
        if let Scalar(x) = self { x } else { wrong("expected a number") }
    }

    pub fn truth(&self) -> bool {
        if let Truth(truth) = self { *truth } else { wrong("expected a truth") }
    }

    pub fn matrix(&self) -> &Matrix {
        if let Square(matrix) = self { matrix } else { wrong("expected a matrix") }
    }

    pub fn items(&self) -> Vec<Self> {
        match self {
            List(items) | Set(items) => each(items.iter(), Clone::clone),
            Square(m) => each(0..m.size(), |i| list(m.row(i), Scalar)),
            _ => wrong("expected a collection"),
        }
    }

    pub fn by_state(&self, size: usize) -> Vec<Self> {
        let items = Some(self.items()).filter(|all| all.len() == size && !matches!(self, Set(_)));
        expect(items, "an item for each state")
    }

    pub fn vector(&self, size: usize) -> Vector {
        each(self.by_state(size), |item| item.number().clone())
    }

    /// With every set sorted, so that equal exact values are identical.
    pub fn canonical(&self) -> Self {
        match self {
            List(_) | Square(_) => list(self.items(), |item| item.canonical()),
            Set(all) => {
                Set(BTreeSet::from_iter(each(&**all, Self::canonical)).into_iter().collect())
            }
            Scalar(x) if !x.is_exact() => uncovered("bounds where a value must be exact"),
            _ => self.clone(),
        }
    }

    pub fn order(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Infinity(x), Infinity(y)) => x.cmp(y),
            (Infinity(sign), Scalar(_)) => *sign,
            (Scalar(_), Infinity(sign)) => sign.reverse(),
            _ => (self.number() - other.number()).sign(),
        }
    }

    pub fn equals(&self, other: &Self) -> bool {
        let pairs = match (self, other) {
            (Scalar(_), Scalar(_) | Infinity(_)) => return self.order(other).is_eq(),
            (Infinity(_), _) => return self == other,
            (Square(a), Square(b)) => {
                let differences = a.plus(&b.scaled(int(-1)));
                each(differences.entries(), |(_, _, x)| (Scalar(x), Scalar(int(0))))
            }
            (List(_) | Square(_), List(_) | Square(_)) => {
                let (xs, ys) = (self.items(), other.items());
                if xs.len() == ys.len() { zip(xs, ys).collect() } else { return false }
            }
            _ => return self.canonical() == other.canonical(),
        };
        // One sure difference settles it, whatever the bounds on other entries leave open.
        let same = each(pairs, |(x, y)| attempt(|| x.equals(&y)));
        !same.contains(&Ok(false)) && same.into_iter().all(|x| x.unwrap_or_else(|why| raise(why)))
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Scalar(x) if x.is_exact() => write!(f, "{}", x.low),
            Scalar(x) => write!(f, "between {} and {}", x.low, x.high),
            Infinity(sign) => write!(f, "{}infinity", if sign.is_lt() { "-" } else { "" }),
            Truth(truth) => write!(f, "{truth}"),
            Name(name) => write!(f, "{name:?}"),
            Square(m) if m.size() > 20 => {
                let entries = m.entries().map(|(i, j, x)| format!("#{i}→#{j}: {}", Scalar(x)));
                write!(f, "matrix({})", joined(entries))
            }
            List(_) | Square(_) => write!(f, "[{}]", joined(self.items())),
            Set(_) => write!(f, "{{{}}}", joined(self.items())),
        }
    }
}

#[derive(Default)]
pub struct Space {
    pub states: Vec<Value>,
    pub places: BTreeMap<Value, usize>,
}

impl Space {
    pub fn find(&self, value: &Value) -> Option<usize> {
        self.places.get(&value.canonical()).copied()
    }

    pub fn state(&self, value: &Value) -> usize {
        expect(self.find(value), "a state")
    }

    /// A state, or else a set of states.
    pub fn subset(&self, value: &Value) -> States {
        match (self.find(value), value) {
            (None, Set(items)) => items.iter().map(|item| self.state(item)).collect(),
            _ => [self.state(value)].into(),
        }
    }

    pub fn set(&self, places: &States) -> Value {
        Set(each(places, |&i| self.states[i].clone()).into())
    }
}

pub fn indicator(size: usize, states: &States) -> Vector {
    each(0..size, |i| int(states.contains(&i)))
}
