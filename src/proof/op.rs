//! The operations of a log: one table of what each is called and what it takes.

use super::{Fact, Node};
use crate::chain::Value;
use crate::number::Signs;
use Role::{Classes, Distribution, Kernel, LongRun, Matrix, Rates, Vector};
use std::borrow::Borrow;
use std::ops::RangeInclusive;
use std::sync::Arc;

/// What an argument must have been proved to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Any,
    Vector,
    Matrix,
    /// Rates too, if the operation [takes them](Op::takes_rates). So also `Classes` and `LongRun`.
    Kernel,
    Rates,
    Distribution,
    Classes,
    LongRun,
}

const MANY: usize = usize::MAX;

/// Each row gives an operation, its name in a certificate, how many arguments it takes, and the
/// roles of the leading ones.
macro_rules! operations {
    ($(needs_states: $needs_states:literal {
        $($(#[$doc:meta])* $op:ident $name:literal $arity:expr, $roles:expr;)*
    })*) => {
        /// One operation. `K` and `Q` are kernels, `pi` and `mu` distributions, `s` a state.
        #[derive(Clone, Debug, PartialEq, Eq, Hash)]
        pub enum Op {
            /// A value as written, or as rules built it.
            Literal(Value),
            /// `[x]`: x under the user's name for it.
            Define(Arc<str>),
            /// `[x, y]`: x − y has one of these signs. `==` and `!=` also compare other kinds.
            Compare(Signs),
            $($($(#[$doc])* $op,)*)*
        }

        impl Op {
            /// The operation of this name, unless it is one of the three that hold data.
            pub fn named(name: &str) -> Option<Self> {
                match name {
                    $($($name => Some(Self::$op),)*)*
                    _ => None,
                }
            }

            fn row(&self) -> (&'static str, RangeInclusive<usize>, &'static [Role], bool) {
                match self {
                    Self::Literal(_) => ("literal", 0..=0, &[], false),
                    Self::Define(_) => ("define", 1..=1, &[], false),
                    Self::Compare(_) => ("compare", 2..=2, &[], false),
                    $($(Self::$op => ($name, $arity, &$roles, $needs_states),)*)*
                }
            }
        }
    };
}

operations! {
    needs_states: false {
        /// `[x, y, …]`: numbers, vectors or matrices; 0 if there are none.
        Add "add" 0..=MANY, [];
        /// `[x, y, …]`, from left to right; 1 if there are none.
        Multiply "multiply" 0..=MANY, [];
        Subtract "subtract" 2..=2, [];
        Divide "divide" 2..=2, [];
        Negate "negate" 1..=1, [];
        /// `[x, n]`: x is a number or a matrix.
        Power "power" 2..=2, [];
        Mod "mod" 2..=2, [];
        Abs "abs" 1..=1, [];
        Floor "floor" 1..=1, [];
        Ceil "ceil" 1..=1, [];
        Min "min" 1..=MANY, [];
        Max "max" 1..=MANY, [];
        Binomial "binomial" 2..=2, [];
        Factorial "factorial" 1..=1, [];
        /// `[x]`: e to the power x.
        Exp "exp" 1..=1, [];
        /// `[x]`: x is a constant that is not negative.
        Sqrt "sqrt" 1..=1, [];
        /// `[x, digits]`
        Round "round" 2..=2, [];
        /// `[list]`: the chances of 0, 1, 2, … children.
        Extinction "extinction_probability" 1..=1, [];

        /// `[x, set or sequence]`
        In "in" 2..=2, [];
        /// `[set]`: it holds every state of a countable space.
        AllStates "all_states" 1..=1, [];
        Not "not" 1..=1, [];
        /// Operands after the first false one are not looked at.
        And "and" 0..=MANY, [];
        /// Operands after the first true one are not looked at.
        Or "or" 0..=MANY, [];
        /// How many of the operands hold.
        Count "count" 0..=MANY, [];
        /// `[condition, then, else]`: only the chosen branch is looked at.
        If "if" 3..=3, [];

        Sequence "sequence" 0..=MANY, [];
        /// The operands without repeats.
        Set "set" 0..=MANY, [];
        Len "len" 1..=1, [];
        /// `[sequence or set, place]`, counting from 1, or `[chain, time]`, counting from 0.
        Item "item" 2..=2, [];

        /// The time that a `Total` or `Integral` runs over.
        Clock "clock" 0..=0, [];
        /// `[term, first, last]`: the sum of a term in the clock, up to a hitting time or infinity.
        Total "total" 3..=3, [];
        /// `[term, first, last]`: the integral of a term in the clock, in continuous time.
        Integral "integral" 3..=3, [];
        /// `[event]` or `[event, condition]`
        Probability "probability" 1..=2, [];
        /// `[random value]` or `[random value, condition]`
        PathMean "path_mean" 1..=2, [];
        PathVariance "path_variance" 1..=2, [];
    }
    needs_states: true {
        /// `[list]`: its entries in state order.
        AsVector "as_vector" 1..=1, [];
        /// `[list of lists]`
        AsMatrix "as_matrix" 1..=1, [];
        /// Every row sums to 1, and no entry is negative.
        Kernel "kernel" 1..=1, [Matrix];
        /// Every row sums to 0, and no entry off the diagonal is negative.
        Rates "rates" 1..=1, [Matrix];
        /// The entries sum to 1, and none is negative.
        Distribution "distribution" 1..=1, [Vector];
        /// `[vector]` or `[matrix]`: the `~` of a declaration.
        Normalize "normalize" 1..=1, [];
        /// The communicating classes and their periods.
        Classify "classify" 1..=1, [Kernel];
        /// The invariant distribution of each closed class.
        LongRun "long_run" 1..=1, [Classes];

        /// `[mu, matrix, n]`: `mu * matrix^n`, without forming the power.
        Evolve "evolve" 3..=3, [Vector, Matrix];
        /// `[K, n, s, s]`: an entry of Kⁿ on a countable space.
        PowerEntry "power_entry" 4..=4, [Kernel];
        /// `[Q, t, s, s]`: an entry of exp(t·Q) on a countable space.
        TransitionEntry "transition_entry" 4..=4, [Rates];
        /// `[vector, s]` or `[matrix, s, s]`
        Entry "entry" 2..=3, [];
        /// `[vector, s or mu]`: the entry, or the mean under mu.
        StartingAt "starting_at" 2..=2, [];
        Expect "expect" 2..=2, [Distribution, Vector];
        Variance "variance" 2..=2, [Distribution, Vector];
        /// `[mu, f]`: f lists a value of any kind for each state.
        Marginal "marginal" 2..=2, [Distribution];
        Identity "identity" 0..=0, [];
        Uniform "uniform" 0..=0, [];
        /// `[s]`
        Point "point" 1..=1, [];
        Trace "trace" 1..=1, [Matrix];
        Transpose "transpose" 1..=1, [Matrix];
        /// The coefficients of the characteristic polynomial, by rising degree.
        Eigenvalues "characteristic_polynomial" 1..=1, [Matrix];

        Invariant "invariant" 2..=2, [Kernel, Distribution];
        DetailedBalance "detailed_balance" 2..=2, [Kernel, Distribution];
        /// `[K, pi, tolerance]`: each equation's sides differ by at most that share of the larger.
        InvariantWithin "invariant_within" 3..=3, [Kernel, Distribution];
        DetailedBalanceWithin "detailed_balance_within" 3..=3, [Kernel, Distribution];
        DoublyStochastic "doubly_stochastic" 1..=1, [Kernel];
        Flow "flow" 2..=2, [Kernel, Distribution];
        Reverse "reverse" 2..=2, [Kernel, Distribution];
        Additive "additive" 2..=2, [Kernel, Distribution];
        Multiplicative "multiplicative" 2..=2, [Kernel, Distribution];
        Metropolis "metropolis" 2..=2, [Kernel, Distribution];
        Barker "barker" 2..=2, [Kernel, Distribution];
        /// `[pi, position or set of positions]`, counting from 1.
        Gibbs "gibbs" 2..=2, [Distribution];
        Lazy "lazy" 1..=1, [Kernel];
        /// `[K, s or set]`
        Stopped "stopped" 2..=2, [Kernel];
        JumpChain "jump_chain" 1..=1, [Rates];
        /// `[Q, c]`: I + Q/c.
        Uniformized "uniformized" 2..=2, [Rates];
        /// `[Q, t]`: the kernel exp(t·Q).
        Transition "transition" 2..=2, [Rates];
        /// `[K, f]`: f lists a value of any kind for each state.
        Lumpable "lumpable" 2..=2, [Kernel];
        Lump "lump" 2..=2, [Kernel];

        Irreducible "irreducible" 1..=1, [Classes];
        Aperiodic "aperiodic" 1..=1, [Classes];
        Ergodic "ergodic" 1..=1, [Classes];
        Converges "converges" 1..=1, [Classes];
        Classes "classes" 1..=1, [Classes];
        ClosedClasses "closed_classes" 1..=1, [Classes];
        Transient "transient" 1..=1, [Classes];
        Recurrent "recurrent" 1..=1, [Classes];
        PositiveRecurrent "positive_recurrent" 1..=1, [Classes];
        NullRecurrent "null_recurrent" 1..=1, [Classes];
        /// `[K]` or `[K, s]`
        Period "period" 1..=2, [Classes];

        Stationary "stationary" 1..=1, [LongRun];
        InvariantDistributions "invariant_distributions" 1..=1, [LongRun];
        Limit "limit" 1..=1, [LongRun];
        /// `[K, s, s]`
        LimitEntry "limit_entry" 3..=3, [LongRun];
        AsymptoticVariance "asymptotic_variance" 2..=2, [LongRun, Vector];
        Fundamental "fundamental" 1..=1, [LongRun];
        Kemeny "kemeny" 1..=1, [LongRun];
        SpectralGap "spectral_gap" 1..=1, [Kernel];
        AbsoluteGap "absolute_gap" 1..=1, [Kernel];
        Tv "tv" 2..=2, [Distribution, Distribution];
        /// `[K, eps]`
        MixingTime "mixing_time" 2..=2, [LongRun];

        /// `[K, s or set]`: a vector, by starting state. On a countable space, `[K, s, s or set]`.
        HittingProbability "hitting_probability" 2..=3, [Kernel];
        HittingTime "hitting_time" 2..=3, [Kernel];
        /// `[K, s]`
        ReturnProbability "return_probability" 2..=2, [Classes];
        ReturnTime "return_time" 2..=2, [LongRun];
        /// `[K]`: the whole matrix. `[K, s]`: the visits to s, by starting state.
        Visits "visits" 1..=2, [Classes];

        /// `[K, mu, path]`
        PathProbability "path_probability" 3..=3, [Kernel, Distribution];
        /// `[K, s, z]`
        Update "update" 3..=3, [Kernel];
        /// `[K, mu, draws]`
        Trajectory "trajectory" 3..=3, [Kernel, Distribution];
        /// `[path, …]`
        Fit "fit" 1..=MANY, [];
        /// `[K, name]` or `[K, name, s or mu]`: a chain, with its start if it has one.
        Process "process" 2..=3, [Kernel];
        /// `[chain, s or set]`
        Hit "hit" 2..=2, [];
        NextHit "next_hit" 2..=2, [];
    }
}

impl Op {
    /// What a certificate calls this.
    pub fn name(&self) -> &'static str {
        self.row().0
    }

    /// How many arguments this takes.
    pub fn arity(&self) -> RangeInclusive<usize> {
        self.row().1
    }

    /// The roles of the leading arguments; any further ones are [`Role::Any`].
    pub fn roles(&self) -> &'static [Role] {
        self.row().2
    }

    /// Whether this means nothing in a file with no states.
    pub fn needs_states(&self) -> bool {
        self.row().3
    }

    /// Whether rates may stand where this takes a kernel. Every other operation refuses them.
    pub fn takes_rates(&self) -> bool {
        use Op::*;
        matches!(self, Invariant | InvariantWithin | DetailedBalance | DetailedBalanceWithin)
            || matches!(self, Flow | Reverse | Stopped | Lumpable | Lump | Process | SpectralGap)
            || super::rules::goes_by_steps(self)
    }

    /// The form of this claim that takes a tolerance, if it has one.
    pub fn with_tolerance(&self) -> Option<Self> {
        match self {
            Self::Invariant => Some(Self::InvariantWithin),
            Self::DetailedBalance => Some(Self::DetailedBalanceWithin),
            _ => None,
        }
    }

    /// The argument that the rule looks at after those whose facts are given. `If` looks at its
    /// chosen branch in the place of both, unless the choice is random.
    pub fn next_argument(&self, all: &[Node], seen: &[impl Borrow<Fact>]) -> Option<Node> {
        let truth = |fact: Option<&_>| fact.and_then(|fact| Borrow::<Fact>::borrow(fact).truth());
        match (self, all) {
            (Self::And, _) if truth(seen.last()) == Some(false) => None,
            (Self::Or, _) if truth(seen.last()) == Some(true) => None,
            (Self::If, &[_, then, otherwise]) if matches!(seen, [test] | [test, _] if test.borrow().random().is_none()) => {
                Some(if truth(seen.first()) == Some(false) { otherwise } else { then })
            }
            _ => all.get(seen.len()).copied(),
        }
    }

    /// Whether this only establishes something about its argument, and stands for the same value.
    pub fn is_transparent(&self) -> bool {
        matches!(
            self,
            Self::AsVector
                | Self::AsMatrix
                | Self::Kernel
                | Self::Rates
                | Self::Distribution
                | Self::Classify
                | Self::LongRun
        )
    }
}
