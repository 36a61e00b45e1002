//! What a rational function is a function of. Each variable carries its own definition.

use crate::number::{IBig, Scalar, Signs};
use std::cmp::Ordering;
use std::collections::BTreeSet;
use std::hash::{BuildHasher, Hash, Hasher};
use std::sync::Arc;

/// Variables with the same definition are equal. Parameters come first, by name, and those that
/// [have laws](Variable::has_laws) last.
#[derive(Clone)]
pub struct Variable(Arc<Entry>);

struct Entry {
    definition: Definition,
    /// A digit for the kind, then the whole definition, so that no two share it.
    key: String,
    hash: u64,
    depth: usize,
    /// Kept, as a test repeats its branches: a walk would double at each level.
    inner_parameters: BTreeSet<Variable>,
}

#[derive(Clone, Debug)]
pub enum Definition {
    Parameter(Arc<str>),
    /// `base^exponent`, where the exponent is a parameter that takes integer values. 0⁰ is 1.
    Power {
        base: Scalar,
        exponent: Variable,
    },
    Choice(Choice),
    /// The factorial of an integer combination of parameters that is not negative.
    Factorial(Scalar),
    /// `exp(−rate·direction)`. The rate is a positive fraction, and the direction has one term above
    /// the line, with the coefficient 1.
    Exponential {
        rate: Scalar,
        direction: Scalar,
    },
    /// The square root of a positive integer that is not a square.
    Root(IBig),
}

/// One of two values, by the sign of a third.
#[derive(Clone, Debug)]
pub struct Choice {
    pub kind: ChoiceKind,
    pub test: Scalar,
    /// The signs of `test` under which `then` is chosen.
    pub signs: Signs,
    pub then: Scalar,
    pub otherwise: Scalar,
}

/// In a `Min` or `Max` the test is `then − otherwise`, so the two agree where it is 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ChoiceKind {
    Min,
    Max,
    If,
}

impl Variable {
    /// The name holds no spaces or operators.
    pub fn parameter(name: &str) -> Self {
        Self::new(Definition::Parameter(name.into()))
    }

    pub(super) fn new(definition: Definition) -> Self {
        let rank = match definition {
            Definition::Parameter(_) => 0,
            Definition::Power { .. } => 1,
            Definition::Choice(_) | Definition::Factorial(_) => 2,
            Definition::Exponential { .. } => 3,
            Definition::Root(_) => 4,
        };
        let key = format!("{rank}{}", definition.spelling());
        let inner = definition.parts().into_iter().flat_map(Scalar::variables);
        let depth = inner.map(|variable| variable.depth() + 1).max().unwrap_or(0);
        let hash = rustc_hash::FxBuildHasher.hash_one(&key);
        let mut inner_parameters: BTreeSet<_> =
            definition.parts().into_iter().flat_map(Scalar::parameters).collect();
        if let Definition::Power { exponent, .. } = &definition {
            inner_parameters.insert(exponent.clone());
        }
        Self(Arc::new(Entry { definition, key, hash, depth, inner_parameters }))
    }

    pub fn definition(&self) -> &Definition {
        &self.0.definition
    }

    pub(super) fn spelling(&self) -> &str {
        &self.0.key[1..]
    }

    /// The name, if this is a parameter.
    pub fn name(&self) -> Option<&str> {
        match self.definition() {
            Definition::Parameter(name) => Some(name),
            _ => None,
        }
    }

    pub fn is_parameter(&self) -> bool {
        self.name().is_some()
    }

    pub fn as_choice(&self) -> Option<&Choice> {
        match self.definition() {
            Definition::Choice(choice) => Some(choice),
            _ => None,
        }
    }

    /// This parameter, or those in the definition of this choice or power.
    pub fn parameters(&self) -> impl Iterator<Item = &Self> {
        self.is_parameter().then_some(self).into_iter().chain(&self.0.inner_parameters)
    }

    /// How deep other variables nest inside this one.
    pub fn depth(&self) -> usize {
        self.0.depth
    }

    /// The size of the definition, written out.
    pub fn bits(&self) -> u64 {
        8 * self.0.key.len() as u64
    }
}

impl Definition {
    /// The values that this is defined from, an exponent aside.
    pub fn parts(&self) -> Vec<&Scalar> {
        match self {
            Self::Parameter(_) | Self::Root(_) => Vec::new(),
            Self::Exponential { direction, .. } => vec![direction],
            Self::Power { base: part, .. } | Self::Factorial(part) => vec![part],
            Self::Choice(choice) => vec![&choice.test, &choice.then, &choice.otherwise],
        }
    }
}

impl std::fmt::Debug for Variable {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.spelling())
    }
}

impl Ord for Variable {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        if Arc::ptr_eq(&self.0, &other.0) { Ordering::Equal } else { self.0.key.cmp(&other.0.key) }
    }
}

impl PartialOrd for Variable {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Variable {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.0.hash == other.0.hash && self.cmp(other).is_eq()
    }
}

impl Eq for Variable {}

impl Hash for Variable {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.0.hash);
    }
}

impl Scalar {
    pub fn parameter(name: &str) -> Self {
        Variable::parameter(name).into()
    }

    /// `then` where `test` has one of these signs, else `otherwise`. Each branch needs a value
    /// only where it is chosen.
    pub fn choice(test: &Self, signs: Signs, then: &Self, otherwise: &Self) -> Self {
        Self::choose(ChoiceKind::If, test.clone(), signs, then, otherwise)
    }

    /// The lesser value, as a choice unless the difference is a number.
    pub fn lesser(&self, other: &Self) -> Self {
        self.extreme(other, ChoiceKind::Min, Signs::NonPositive)
    }

    /// The greater value, as a choice unless the difference is a number.
    pub fn greater(&self, other: &Self) -> Self {
        self.extreme(other, ChoiceKind::Max, Signs::NonNegative)
    }

    fn extreme(&self, other: &Self, kind: ChoiceKind, signs: Signs) -> Self {
        let order = |value: &Self| (value.is_symbolic(), value.spelling());
        let (a, b) = if order(self) <= order(other) { (self, other) } else { (other, self) };
        Self::choose(kind, a - b, signs, a, b)
    }

    fn choose(kind: ChoiceKind, test: Self, signs: Signs, then: &Self, otherwise: &Self) -> Self {
        let (then, otherwise) = (then.clone(), otherwise.clone());
        match test.sign() {
            Some(sign) if !signs.contains(sign) => otherwise,
            None if then != otherwise => {
                let choice = Choice { kind, test, signs, then, otherwise };
                Variable::new(Definition::Choice(choice)).into()
            }
            _ => then,
        }
    }
}
