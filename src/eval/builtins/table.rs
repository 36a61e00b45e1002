//! The table of built-ins, each with its entry in the manual.

use super::Input::{
    Any, Distribution, Kernel, Labels, Optional, Places, Target, TargetOrStationary, Vector,
};
use super::Meaning::{self, Apply, Eigenvalues, FromStart, Permutations, Question, Variadic};
use super::{Builtin, Constant, Edit, Gather};
use crate::proof::Op;

const fn entry(
    topic: &'static str,
    name: &'static str,
    signature: &'static str,
    meaning: Meaning,
    manual: &'static str,
) -> Builtin {
    Builtin { name, signature, topic, manual, meaning }
}

const CLAIMS: &str = "Claims";
const STRUCTURE: &str = "Structure";
const LONG_RUN: &str = "The long run";
const HITTING: &str = "Hitting";
const QUESTIONS: &str = "Questions";
const KERNELS: &str = "Kernels";
const MATRICES: &str = "Distributions and matrices";
const PATHS: &str = "Paths";
const NUMBERS: &str = "Numbers";
const LOOPS: &str = "Loops";
const SEQUENCES: &str = "Sequences and sets";

/// Every built-in name, in the order of the manual.
#[rustfmt::skip]
pub static BUILTINS: &[Builtin] = &[
    entry(CLAIMS, "invariant", "invariant(K, pi)", Apply(Op::Invariant, &[Kernel, Target]),
        "The flow into each state equals its mass: Σᵢ π(i)·K(i, j) = π(j). A counterexample is \
         a state, with its inflow and its mass. `invariant(K, pi, 1e-9)` lets the two sides differ by \
         that share of the larger."),
    entry(CLAIMS, "detailed_balance", "detailed_balance(K, pi)",
        Apply(Op::DetailedBalance, &[Kernel, Target]),
        "π(i)·K(i, j) = π(j)·K(j, i) for each pair of states. A counterexample is a pair with \
         both flows, and a cycle whose two directions differ, where there is one. \
         `detailed_balance(K, pi, 1e-9)` lets the two flows differ by that share of the larger."),
    entry(CLAIMS, "reversible", "reversible(K, pi)",
        Apply(Op::DetailedBalance, &[Kernel, TargetOrStationary]),
        "The same as `detailed_balance`. In a file with no target, `pi` is `stationary(K)`."),
    entry(CLAIMS, "irreducible", "irreducible(K)", Apply(Op::Irreducible, &[Kernel]),
        "Every state leads to every other. A counterexample is a closed set that leaves some \
         state out."),
    entry(CLAIMS, "aperiodic", "aperiodic(K)", Apply(Op::Aperiodic, &[Kernel]),
        "Every state that can return has period 1. A counterexample lists the cyclic classes."),
    entry(CLAIMS, "ergodic", "ergodic(K)", Apply(Op::Ergodic, &[Kernel]),
        "K is irreducible and aperiodic, so some power of it has only positive entries."),
    entry(CLAIMS, "regular", "regular(K)", Apply(Op::Ergodic, &[Kernel]),
        "The same as `ergodic`."),
    entry(CLAIMS, "converges", "converges(K)", Apply(Op::Converges, &[Kernel]),
        "Kⁿ has a limit: each closed class is aperiodic."),
    entry(CLAIMS, "doubly_stochastic", "doubly_stochastic(K)",
        Apply(Op::DoublyStochastic, &[Kernel]),
        "Each column sums to 1, so the uniform distribution is invariant."),
    entry(CLAIMS, "lumpable", "lumpable(K, f)", Apply(Op::Lumpable, &[Kernel, Labels]),
        "f(X) is a Markov chain from every start: states with one value of f have the same chance \
         of each value next. A counterexample is two such states and a value."),

    entry(STRUCTURE, "classes", "classes(K)", Apply(Op::Classes, &[Kernel]),
        "The communicating classes, as a set of sets of states."),
    entry(STRUCTURE, "closed_classes", "closed_classes(K)", Apply(Op::ClosedClasses, &[Kernel]),
        "The classes that no move leaves, as a set of sets of states."),
    entry(STRUCTURE, "transient", "transient(K)", Apply(Op::Transient, &[Kernel]),
        "The set of states that the chain may leave for ever. On a finite space, those outside \
         every closed class."),
    entry(STRUCTURE, "recurrent", "recurrent(K)", Apply(Op::Recurrent, &[Kernel]),
        "The set of states to which a return is certain. On a finite space, those in closed classes."),
    entry(STRUCTURE, "positive_recurrent", "positive_recurrent(K)",
        Apply(Op::PositiveRecurrent, &[Kernel]),
        "The set of recurrent states with a finite mean return time. On a finite space, all of them."),
    entry(STRUCTURE, "null_recurrent", "null_recurrent(K)", Apply(Op::NullRecurrent, &[Kernel]),
        "The set of recurrent states with an infinite mean return time. On a finite space it is empty."),
    entry(STRUCTURE, "period", "period(K, s)", Apply(Op::Period, &[Kernel, Optional]),
        "The greatest common divisor of the times at which s can return; an error if it cannot. \
         `period(K)` is the period of an irreducible chain."),

    entry(LONG_RUN, "stationary", "stationary(K)", Apply(Op::Stationary, &[Kernel]),
        "The invariant distribution. If there are several, `show` prints them all and any other \
         use is an error."),
    entry(LONG_RUN, "invariant_distributions", "invariant_distributions(K)",
        Apply(Op::InvariantDistributions, &[Kernel]),
        "A list with one invariant distribution for each closed class, by first state. Every \
         other is a mixture of these."),
    entry(LONG_RUN, "limit", "limit(K)", Apply(Op::Limit, &[Kernel]),
        "The limit of Kⁿ; an error that names the period if there is none. `limit(K)(i, j)` is \
         given whenever that entry has a limit."),
    entry(LONG_RUN, "tv", "tv(mu, nu)", Apply(Op::Tv, &[Distribution, Distribution]),
        "The total variation distance, ½ Σ |μ(s) − ν(s)|."),
    entry(LONG_RUN, "mixing_time", "mixing_time(K, eps)", Apply(Op::MixingTime, &[Kernel, Any]),
        "The least t at which every row of Kᵗ is at most eps from `stationary(K)` in total \
         variation; `infinity` only with a proof."),
    entry(LONG_RUN, "fundamental", "fundamental(K)", Apply(Op::Fundamental, &[Kernel]),
        "For irreducible K, Z = (I − K + Π)⁻¹ − Π, where each row of Π is π. Some books leave \
         out the last Π. For an absorbing chain, use `visits`."),
    entry(LONG_RUN, "kemeny", "kemeny(K)", Apply(Op::Kemeny, &[Kernel]),
        "The trace of `fundamental(K)`: the mean time to reach a state drawn from π, from any \
         start."),
    entry(LONG_RUN, "asymptotic_variance", "asymptotic_variance(K, f)",
        Apply(Op::AsymptoticVariance, &[Kernel, Vector]),
        "The limit of Var(f(X₁) + … + f(Xₙ))/n from the stationary start, for a chain with one \
         closed class."),
    entry(LONG_RUN, "eigenvalues", "eigenvalues(K)", Eigenvalues,
        "For `show`: the factored characteristic polynomial and every root. Fractions and \
         quadratic surds are exact, and the others are marked decimals."),
    entry(LONG_RUN, "spectral_gap", "spectral_gap(K)", Apply(Op::SpectralGap, &[Kernel]),
        "1 − λ₂ for an irreducible, reversible K, where λ₂ is its second greatest eigenvalue. For \
         rates it is −λ₂."),
    entry(LONG_RUN, "absolute_gap", "absolute_gap(K)", Apply(Op::AbsoluteGap, &[Kernel]),
        "For an irreducible, reversible K, 1 less the greatest modulus of an eigenvalue other than \
         1. It is 0 if K is periodic."),

    entry(HITTING, "hitting_probability", "hitting_probability(K, from, to)",
        FromStart(Op::HittingProbability),
        "The probability of ever reaching the state or set `to` from the state or distribution \
         `from`. Without `from`, the vector over all starts."),
    entry(HITTING, "hitting_time", "hitting_time(K, from, to)", FromStart(Op::HittingTime),
        "The mean time to reach the state or set `to`, counted from 0; `infinity` unless \
         arrival is certain. Without `from`, the vector over all starts."),
    entry(HITTING, "return_probability", "return_probability(K, s)",
        Apply(Op::ReturnProbability, &[Kernel, Any]),
        "The probability of being at s again at some time from 1 on."),
    entry(HITTING, "return_time", "return_time(K, s)", Apply(Op::ReturnTime, &[Kernel, Any]),
        "The mean time of the first return to s; `infinity` unless return is certain."),
    entry(HITTING, "visits", "visits(K, from, s)", FromStart(Op::Visits),
        "The mean number of visits to s, time 0 included. `visits(K)` is the whole matrix, \
         which on transient states is (I − Q)⁻¹."),
    entry(HITTING, "extinction_probability", "extinction_probability(offspring)",
        Apply(Op::Extinction, &[Any]),
        "The chance that a branching process with one ancestor dies out, given the list of the \
         chances of 0, 1, 2, … children."),

    entry(QUESTIONS, "probability", "probability(event given condition)",
        Question(Op::Probability, None),
        "The chance of an event about the path of a `chain`, such as `X[3] == a` or `T < U`. The \
         condition may be left out."),
    entry(QUESTIONS, "expect", "expect(value given condition)",
        Question(Op::PathMean, Some(Op::Expect)),
        "The mean of a random value, such as `f(X[3])`, `T` or a sum along the path. The condition \
         may be left out. `expect(mu, f)` is Σ μ(s)·f(s), for a vector, list or function f."),
    entry(QUESTIONS, "variance", "variance(value given condition)",
        Question(Op::PathVariance, Some(Op::Variance)),
        "The variance of a random value whose mean is finite. The condition may be left out. \
         `variance(mu, f)` is that of f under μ."),
    entry(QUESTIONS, "hit", "hit(X, A)", Apply(Op::Hit, &[Any, Any]),
        "The first time from 0 on at which the chain X is in the state or set A; `infinity` if \
         there is none."),
    entry(QUESTIONS, "next_hit", "next_hit(X, A)", Apply(Op::NextHit, &[Any, Any]),
        "Like `hit`, but from time 1 on; in continuous time, from the first jump on."),
    entry(QUESTIONS, "integral", "integral(f(X[t]) for t in 0..T)", Meaning::Integral,
        "The integral along a chain in continuous time. It ends at a number, a hitting time, the \
         `min` of the two, or `infinity`. Only here is `a..b` an interval of real numbers."),

    entry(KERNELS, "identity", "identity", Apply(Op::Identity, &[]),
        "The kernel that never moves."),
    entry(KERNELS, "lazy", "lazy(K)", Apply(Op::Lazy, &[Kernel]),
        "(identity + K)/2: stay put half the time."),
    entry(KERNELS, "stopped", "stopped(K, A)", Apply(Op::Stopped, &[Kernel, Any]),
        "K with the state or set A made absorbing."),
    entry(KERNELS, "jump_chain", "jump_chain(Q)", Apply(Op::JumpChain, &[Kernel]),
        "The kernel of the jumps of the rates Q. An absorbing state stays put."),
    entry(KERNELS, "uniformized", "uniformized(Q, c)", Apply(Op::Uniformized, &[Kernel, Any]),
        "The kernel I + Q/c of the rates Q; an error if a state's total rate is above c."),
    entry(KERNELS, "lump", "lump(K, f)", Apply(Op::Lump, &[Kernel, Labels]),
        "The matrix of f(X) as a list of rows; an error unless K is `lumpable`. Numbers are in \
         rising order, and other values in order of first appearance."),
    entry(KERNELS, "reverse", "reverse(K, pi)", Apply(Op::Reverse, &[Kernel, TargetOrStationary]),
        "The time reversal K\\*(i, j) = π(j)·K(j, i)/π(i); π must be invariant and positive. In \
         a file with no target, `pi` is `stationary(K)`."),
    entry(KERNELS, "additive", "additive(K, pi)",
        Apply(Op::Additive, &[Kernel, TargetOrStationary]),
        "The mean of K and `reverse(K, pi)`. In a file with no target, `pi` is `stationary(K)`."),
    entry(KERNELS, "multiplicative", "multiplicative(K, pi)",
        Apply(Op::Multiplicative, &[Kernel, TargetOrStationary]),
        "`K * reverse(K, pi)`. In a file with no target, `pi` is `stationary(K)`."),
    entry(KERNELS, "metropolis", "metropolis(Q, pi)", Apply(Op::Metropolis, &[Kernel, Target]),
        "Propose by Q and accept with probability min(1, r), where r = π(j)·Q(j, i)/(π(i)·Q(i, \
         j)). From a state of mass 0, always accept."),
    entry(KERNELS, "barker", "barker(Q, pi)", Apply(Op::Barker, &[Kernel, Target]),
        "Like `metropolis`, but accept with probability r/(1 + r)."),
    entry(KERNELS, "gibbs", "gibbs(pi, i)", Apply(Op::Gibbs, &[Target, Places]),
        "Resample part of the state from its conditional law, or stay put where that has no \
         mass. `i` is a position, a state variable or a set of them."),

    entry(MATRICES, "uniform", "uniform", Apply(Op::Uniform, &[]),
        "The distribution that gives every state the same mass."),
    entry(MATRICES, "point", "point(s)", Apply(Op::Point, &[Any]),
        "The distribution with all its mass at s."),
    entry(MATRICES, "marginal", "marginal(mu, f)", Apply(Op::Marginal, &[Distribution, Labels]),
        "The law of f under μ, as a list in the order of `lump`."),
    entry(MATRICES, "flow", "flow(K, pi)", Apply(Op::Flow, &[Kernel, TargetOrStationary]),
        "The matrix π(i)·K(i, j): the law of (X₀, X₁). In a file with no target, `pi` is \
         `stationary(K)`."),
    entry(MATRICES, "trace", "trace(M)", Apply(Op::Trace, &[Any]),
        "The sum of a matrix's diagonal."),
    entry(MATRICES, "transpose", "transpose(M)", Apply(Op::Transpose, &[Any]),
        "The matrix with rows and columns exchanged."),

    entry(PATHS, "path_probability", "path_probability(K, mu, path)",
        Apply(Op::PathProbability, &[Kernel, Distribution, Any]),
        "μ(x₀)·∏ K(xₜ, xₜ₊₁) for a sequence of states."),
    entry(PATHS, "fit", "fit(path, …)", Variadic(Op::Fit),
        "The maximum-likelihood kernel of one or more observed sequences of states. No move is \
         counted from one sequence to the next, and some observation must follow each state."),
    entry(PATHS, "update", "update(K, s, z)", Apply(Op::Update, &[Kernel, Any, Any]),
        "The state k with z in (Σ K(s, j) over j < k, Σ K(s, j) over j ≤ k], for 0 < z ≤ 1."),
    entry(PATHS, "trajectory", "trajectory(K, mu, draws)",
        Apply(Op::Trajectory, &[Kernel, Distribution, Any]),
        "A path: X₀ from μ by the first draw, then `update` for each further one."),

    entry(NUMBERS, "abs", "abs(x)", Apply(Op::Abs, &[Any]),
        "The absolute value."),
    entry(NUMBERS, "floor", "floor(x)", Apply(Op::Floor, &[Any]),
        "The greatest integer that is at most x."),
    entry(NUMBERS, "ceil", "ceil(x)", Apply(Op::Ceil, &[Any]),
        "The least integer that is at least x."),
    entry(NUMBERS, "round", "round(x, digits)", Apply(Op::Round, &[Any, Any]),
        "x to that many decimals, halves away from 0, entry by entry. It prints as a decimal."),
    entry(NUMBERS, "exp", "exp(x)", Apply(Op::Exp, &[Any]),
        "e to the power x, exactly. x may hold parameters. For rates Q, `exp(t * Q)` is the kernel \
         of a time t: a formula if the eigenvalues are rational, and otherwise proved digits."),
    entry(NUMBERS, "sqrt", "sqrt(x)", Apply(Op::Sqrt, &[Any]),
        "The square root of a number that is not negative. That of a fraction is exact."),
    entry(NUMBERS, "binomial", "binomial(n, k)", Apply(Op::Binomial, &[Any, Any]),
        "The number of ways to choose k things from n."),
    entry(NUMBERS, "factorial", "factorial(n)", Apply(Op::Factorial, &[Any]),
        "1·2·…·n."),
    entry(NUMBERS, "infinity", "infinity", Meaning::Constant(Constant::Infinity),
        "The value above every number, as of a mean time to a state that may never be reached."),
    entry(NUMBERS, "true", "true", Meaning::Constant(Constant::Truth(true)),
        "The claim that holds."),
    entry(NUMBERS, "false", "false", Meaning::Constant(Constant::Truth(false)),
        "The claim that does not hold."),
    entry(NUMBERS, "chance", "chance(p)", Meaning::Chance,
        "In a program: a condition that is true with probability p, afresh each time it is reached."),
    entry(NUMBERS, "rest", "rest", Meaning::Constant(Constant::Rest),
        "As a whole probability or mass: 1 minus the other entries of its row or distribution."),

    entry(LOOPS, "sum", "sum(x for x in A)", Meaning::Gather(Gather::Sum),
        "The sum of a loop or sequence of numbers, vectors or matrices; 0 if it is empty."),
    entry(LOOPS, "product", "product(x for x in A)", Meaning::Gather(Gather::Product),
        "The product of a loop or sequence of numbers or matrices, from left to right; 1 if it \
         is empty."),
    entry(LOOPS, "min", "min(x, y)", Meaning::Gather(Gather::Min),
        "The least of several numbers, or of a loop or sequence."),
    entry(LOOPS, "max", "max(x, y)", Meaning::Gather(Gather::Max),
        "The greatest of several numbers, or of a loop or sequence."),
    entry(LOOPS, "count", "count(x > 0 for x in A)", Meaning::Gather(Gather::Count),
        "How many of the conditions hold."),
    entry(LOOPS, "all", "all(x > 0 for x in A)", Meaning::Gather(Gather::All),
        "Whether every condition holds. It stops at the first that does not."),
    entry(LOOPS, "any", "any(x > 0 for x in A)", Meaning::Gather(Gather::Any),
        "Whether some condition holds. It stops at the first that does."),

    entry(SEQUENCES, "len", "len(s)", Apply(Op::Len, &[Any]),
        "The number of items in a sequence or set."),
    entry(SEQUENCES, "set", "set(s, i, v)", Meaning::Edit(Edit::Set),
        "The sequence s with v in place i, counted from 1."),
    entry(SEQUENCES, "swap", "swap(s, i, j)", Meaning::Edit(Edit::Swap),
        "The sequence s with the items in places i and j exchanged."),
    entry(SEQUENCES, "insert", "insert(s, i, v)", Meaning::Edit(Edit::Insert),
        "The sequence s with v put in, so that it stands in place i."),
    entry(SEQUENCES, "remove", "remove(s, i)", Meaning::Edit(Edit::Remove),
        "The sequence s without the item in place i."),
    entry(SEQUENCES, "union", "union(A, B)", Meaning::Union,
        "The set of the items of A and of B."),
    entry(SEQUENCES, "without", "without(A, B)", Meaning::Without,
        "The set of the items of A that are not in B."),
    entry(SEQUENCES, "permutations", "permutations(A)", Permutations,
        "The set of sequences that hold each item of A once, last place fastest."),
    entry(SEQUENCES, "states", "states", Meaning::Constant(Constant::States),
        "The set of all states, in order."),
    entry(SEQUENCES, "integers", "integers", Meaning::Constant(Constant::Unbounded),
        "Every integer, as the range of a state variable."),
    entry(SEQUENCES, "naturals", "naturals", Meaning::Constant(Constant::Unbounded),
        "0, 1, 2, …, as the range of a parameter or a state variable."),
];
