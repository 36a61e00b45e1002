//! Families of chains. Each writes the declarations of a spec of a given size.

use fastrand::Rng;
use itertools::Itertools;
use std::collections::BTreeMap;
use std::io::{Result, Write};

pub type Input = fn(&mut dyn Write, usize) -> Result<()>;

/// One line for each move, from the weights that `moves` gives a state.
fn written_out(
    out: &mut dyn Write,
    size: usize,
    mut moves: impl FnMut(usize, &mut Rng) -> Vec<(usize, u32)>,
) -> Result<()> {
    let mut rng = Rng::with_seed(size as u64);
    writeln!(out, "states 0..{}\nkernel K {{", size - 1)?;
    for from in 0..size {
        let mut row = BTreeMap::<_, u32>::new();
        for (to, weight) in moves(from, &mut rng) {
            *row.entry(to).or_default() += weight;
        }
        let total: u32 = row.values().sum();
        row.iter()
            .try_for_each(|(to, weight)| writeln!(out, "{from} -> {to}: {weight}/{total}"))?;
    }
    writeln!(out, "}}")
}

pub fn dense(out: &mut dyn Write, size: usize) -> Result<()> {
    let mut rng = Rng::with_seed(size as u64);
    writeln!(out, "states 0..{}\nkernel K = [", size - 1)?;
    for _ in 0..size {
        let weights: Vec<_> = (0..size).map(|_| rng.u32(1..=100)).collect();
        let total: u32 = weights.iter().sum();
        writeln!(
            out,
            "[{}],",
            weights.iter().map(|weight| format!("{weight}/{total}")).join(", ")
        )?;
    }
    writeln!(out, "]")
}

/// A ring, and five random moves from each state.
pub fn sparse(out: &mut dyn Write, size: usize) -> Result<()> {
    written_out(out, size, |from, rng| {
        let mut moves: Vec<_> = (0..5).map(|_| (rng.usize(..size), rng.u32(1..=20))).collect();
        moves.push(((from + 1) % size, rng.u32(1..=20)));
        moves
    })
}

/// A walk in a square, with a shear that makes it irreversible.
pub fn grid(out: &mut dyn Write, side: usize) -> Result<()> {
    written_out(out, side * side, |from, _| {
        let (x, y) = (from % side, from / side);
        let cell = |x: usize, y: usize| y.min(side - 1) * side + x.min(side - 1);
        let east = if 2 * y < side { 1 } else { 4 };
        let across = [(cell(x + 1, y), east), (cell(x.saturating_sub(1), y), 5 - east)];
        [across, [(cell(x, y + 1), 2), (cell(x, y.saturating_sub(1)), 3)]].concat()
    })
}

/// Ten moves and their weights, the same from each state of a ring, so doubly stochastic.
fn leaps(from: usize, size: usize) -> impl Iterator<Item = (usize, u32)> {
    (1..=10).map(move |step| ((from + step * step) % size, step as u32))
}

pub fn transitions(out: &mut dyn Write, count: usize) -> Result<()> {
    written_out(out, count / 10, |from, _| leaps(from, count / 10).collect())?;
    writeln!(out, "target pi = uniform")
}

/// The same chain as a table of counts.
pub fn list(out: &mut dyn Write, count: usize) -> Result<()> {
    writeln!(out, "from,to,count")?;
    (0..count / 10).try_for_each(|from| {
        leaps(from, count / 10).try_for_each(|(to, weight)| writeln!(out, "{from},{to},{weight}"))
    })
}

/// A walk on a torus, with four written-out moves from each pair.
pub fn pairs(out: &mut dyn Write, count: usize) -> Result<()> {
    let side = (count / 4).isqrt();
    writeln!(out, "states x in 0..{0}, y in 0..{0}\nkernel K {{", side - 1)?;
    for (x, y) in (0..side).cartesian_product(0..side) {
        for (tenths, (dx, dy)) in (1..).zip([(1, 0), (side - 1, 0), (0, 1), (0, side - 1)]) {
            let to = ((x + dx) % side, (y + dy) % side);
            writeln!(out, "({x}, {y}) -> {to:?}: {tenths}/10")?;
        }
    }
    writeln!(out, "}}\ntarget pi = uniform")
}

/// A walk on a ring, with two written-out moves from each named state.
pub fn names(out: &mut dyn Write, count: usize) -> Result<()> {
    let size = count / 2;
    writeln!(
        out,
        "states {}\nkernel K {{",
        (0..size).format_with(", ", |k, f| f(&format!("s{k}")))
    )?;
    for k in 0..size {
        writeln!(out, "s{k} -> s{}: 1/3\ns{k} -> s{}: 2/3", (k + 1) % size, (k + 7) % size)?;
    }
    writeln!(out, "}}\ntarget pi = uniform")
}

/// A family given by rules, with `n` for its size.
macro_rules! by_rules {
    ($($(#[$doc:meta])* $name:ident $text:literal)*) => {$(
        $(#[$doc])*
        pub fn $name(out: &mut dyn Write, size: usize) -> Result<()> {
            writeln!(out, "let n = {size}\n{}", $text)
        }
    )*};
}

by_rules! {
    classroom "
        states up, down
        kernel K { up -> up: 3/4, down: 1/4; down -> up: 1/2, down: rest }
        target pi { up: 2/3, down: 1/3 }"
    /// A countable chain that keeps meeting new states, each with a row of its own.
    drifting "
        states k in 0..
        kernel K { k -> k + 1: (2 * k + 1) / (3 * k + 2), max(k - 1, 0): rest }"
    /// The particles of an exclusion process on a ring, from a start with a third of its sites full.
    exclusion "
        states s reachable from [if i <= n / 3 + 1 then 1 else 0 for i in 1..n]
        rates K { s -> swap(s, i, (i mod n) + 1): 1 for i in 1..n if s[i] > s[(i mod n) + 1] }"
    exchange_program "
        states s reachable from [if i <= n / 3 + 1 then 1 else 0 for i in 1..n]
        kernel K from s {
          draw i in 1..n
          return swap(s, i, (i mod n) + 1)
        }"
    /// The same kernel twice, as rules and as a program.
    spin_flip_rules "
        states s in {-1, 1}^n
        let field(t, i) = t[(i mod n) + 1] + t[((i - 2) mod n) + 1]
        kernel K {
          s -> set(s, i, -s[i]): (if s[i] * field(s, i) > 0 then 1/4 else 1) / n for i in 1..n
          s -> s: rest
        }"
    spin_flip_program "
        states s in {-1, 1}^n
        let field(t, i) = t[(i mod n) + 1] + t[((i - 2) mod n) + 1]
        kernel K from s {
          draw i in 1..n
          if s[i] * field(s, i) <= 0 or chance(1/4) { return set(s, i, -s[i]) }
          return s
        }"
    hypercube "
        states s in {0, 1}^n
        kernel K {
          s -> set(s, i, 1 - s[i]): 1 / (2 * n) for i in 1..n
          s -> s: rest
        }
        target pi = uniform"
    ising "
        states s in {-1, 1}^n
        let weight(t) = 2^count(t[i] == t[(i mod n) + 1] for i in 1..n)
        target pi(s) ~ weight(s)
        kernel K {
          s -> t: weight(t) / (weight(s) + weight(t)) / n for i in 1..n, t = set(s, i, -s[i])
          s -> s: rest
        }"
    shift "
        states s in {0, 1}^n
        kernel K { s -> s[2..n] ++ [b]: 1/2 for b in {0, 1} }
        target pi = uniform"
    /// Top to random.
    shuffle "
        states deck in permutations(1..n)
        kernel K { deck -> insert(remove(deck, 1), i, deck[1]): 1 / n for i in 1..n }
        target pi = uniform"
    hard_core "
        states s in {0, 1}^n where all(s[i] + s[i + 1] < 2 for i in 1..n - 1)
        target pi(s) ~ 2^sum(s)
        kernel K = sum(gibbs(pi, i) for i in 1..n) / n"
    /// A target of many distinct weights on a torus, and a proposal.
    torus "
        states x in 0..n - 1, y in 0..n - 1
        target pi(x, y) ~ 1 + x * x + 3 * y
        kernel Q {
          (x, y) -> ((x + d) mod n, y): 1/4 for d in {-1, 1}
          (x, y) -> (x, (y + d) mod n): 1/4 for d in {-1, 1}
        }"
    spins "
        states s in {-1, 1}^n
        target pi(s) ~ 3^count(s[i] == s[i + 1] for i in 1..n - 1)"
    birth_death "
        states k in 0..n - 1
        kernel K { k -> max(k - 1, 0): 1/2; k -> min(k + 1, n - 1): 1/3; k -> k: rest }"
    path "
        states k in 0..n - 1
        kernel K { k -> max(k - 1, 0): 1/2; k -> min(k + 1, n - 1): 1/2 }"
    ruin "
        states k in 0..n
        kernel K {
          k -> k + 1: 18/37 if 0 < k < n
          k -> k - 1: 19/37 if 0 < k < n
          k -> k: rest
        }"
    /// A walk in a square, with a slight shear that makes it irreversible.
    sheared "
        states x in 0..n - 1, y in 0..n - 1
        let east(y) = if 2 * y < n then 251/1000 else 249/1000
        let f(x, y) = x * y
        kernel K {
          (x, y) -> (min(x + 1, n - 1), y): east(y), (max(x - 1, 0), y): 1/2 - east(y)
          (x, y) -> (x, min(y + 1, n - 1)): 1/4, (x, max(y - 1, 0)): 1/4
        }"
    cube "
        states x in 0..n - 1, y in 0..n - 1, z in 0..n - 1
        kernel K {
          (x, y, z) -> (min(x + 1, n - 1), y, z): (5 + (y mod 3)) / 40, (max(x - 1, 0), y, z): 3/20
          (x, y, z) -> (x, (y + d) mod n, z): 1/7 for d in {-1, 1}
          (x, y, z) -> (x, y, (z + d) mod n): 1/7 for d in {-1, 1}
          (x, y, z) -> (x, y, z): rest
        }"
    /// Its factors would fill in.
    expander "
        states k in 0..n - 1
        let f(k) = k / n
        kernel K { k -> (k + 1) mod n: 1/2, (k * k + 7) mod n: 1/3, (3 * k + 1) mod n: 1/6 }"
    /// Two squares, joined by leaks that floats cannot see beside 1.
    wells "
        states w in 0..1, x in 0..n - 1, y in 0..n - 1
        let f(w, x, y) = w
        let leak = 1e-30
        kernel K {
          (w, 0, 0) -> (1 - w, 0, 0): (1 + 2 * w) * leak
          (w, x, y) -> (w, (x + 1) mod n, y): (1 + ((x * y + w) mod 3)) / 10
          (w, x, y) -> (w, x, min(y + 1, n - 1)): 1/5, (w, x, max(y - 1, 0)): (3 + ((x + w) mod 3)) / 20
          (w, x, y) -> (w, x, y): rest
        }"
    /// Closed classes of three states, none reversible.
    triangles "
        states c in 1..n, k in 0..2
        kernel K { (c, k) -> (c, (k + 1) mod 3): 1 / (2 + k + (c mod 5)); (c, k) -> (c, k): rest }"
    /// Every state but the last is a class of its own.
    coupons "
        states k in 0..n
        kernel K { k -> k + 1: (n - k) / n; k -> k: rest }"
    /// The bounded retransmission protocol: n chunks over two lossy channels. It has no loops.
    retransmission "
        let most = 8
        states chunk in 0..n, tries in 0..most + 1, phase in 0..4, got in 0..1
        kernel K {
          (chunk, tries, 0, got) -> (chunk, tries, 1, got): 0.98, (chunk, tries, 3, got): 0.02
            if chunk < n and tries <= most
          (chunk, tries, 1, got) -> (chunk, tries, 2, 1) if chunk < n and tries <= most
          (chunk, tries, 2, got) -> (chunk, tries, 4, got): 0.99, (chunk, tries, 3, got): 0.01
            if chunk < n and tries <= most
          (chunk, tries, 3, got) -> (chunk, tries + 1, 0, got) if chunk < n and tries <= most
          (chunk, tries, 4, got) -> (chunk + 1, 0, 0, 0) if chunk < n and tries <= most
          (chunk, tries, phase, got) -> (chunk, tries, phase, got) if chunk == n or tries > most
        }"
    /// Von Neumann's multiplexing, with bundles of n faulty gates.
    multiplexing "
        states u in 1..3, c in 0..n, z in 0..n, zx in 0..n, zy in 0..n
          where z <= c and zx + c <= n and zy + c <= n and (u > 1 or zx + zy == 0)
        let one(u, c, ones) = if u == 1 then 0.9 else ones / (n - c)
        let either(p, x) = if x == 1 then p else 1 - p
        let less(u, ones, x) = if u == 1 then 0 else ones - x
        kernel K {
          (u, c, z, zx, zy) -> (u, c + 1, z + out, less(u, zx, x), less(u, zy, y)):
              p * either(if x * y == 1 then 0.02 else 0.98, out)
            for x in 0..1, y in 0..1, out in 0..1 if c < n
            for p = either(one(u, c, zx), x) * either(one(u, c, zy), y) if p > 0
          (u, c, z, zx, zy) -> (u + 1, 0, 0, z, z) if c == n and u < 3
          (u, c, z, zx, zy) -> (u, c, z, zx, zy) if c == n and u == 3
        }"
    urn "
        states k in 0..n
        kernel K { k -> k + 1: (n - k) / n, k - 1: k / n }"
    ruin_with_letters "
        param p in (0, 1)
        param q in (0, 1 - p)
        states k in 0..n
        kernel K { k -> k + 1: p if 0 < k < n; k -> k - 1: q if 0 < k < n; k -> k: rest }"
    wright_fisher "
        param u in (0, 1)
        states k in 0..n
        let r(k) = k / n * (1 - u) + (1 - k / n) * u
        kernel K { k -> j: binomial(n, j) * r(k)^j * (1 - r(k))^(n - j) for j in 0..n }"
    ising_with_letters "
        param w in (0, infinity)
        states s in {-1, 1}^n
        let weight(t) = w^count(t[i] == t[(i mod n) + 1] for i in 1..n)
        kernel K {
          s -> t: min(1, weight(t) / weight(s)) / n for i in 1..n, t = set(s, i, -s[i])
          s -> s: rest
        }"
    queue_with_letters "
        param p in (0, 1)
        states k in 0..n - 1
        kernel K { k -> min(k + 1, n - 1): p; k -> max(k - 1, 0): 1 - p }"
    /// Two queues in a row, each with room for n.
    tandem "
        states x in 0..n, y in 0..n
        let f(x, y) = x + y
        rates K {
          (x, y) -> (x + 1, y): 5 if x < n
          (x, y) -> (x - 1, y + 1): 4 if x > 0 and y < n
          (x, y) -> (x, y - 1): 3 if y > 0
        }"
    deaths "
        states k in 0..n
        rates K { k -> k - 1: k if k > 0 }"
    /// Any number of children below n is as likely as any other.
    family "
        let offspring = [1 / n for i in 1..n]"
    /// A queue with n servers and no end.
    servers "
        states k in 0..
        let f(k) = k
        rates K { k -> k + 1: n / 2; k -> k - 1: min(k, n) if k > 0 }"
    walk "
        states k in integers
        kernel K { k -> k + 1: 1/2, k - 1: 1/2 }"
    /// A chain of every size N whose rule changes at n, so the sizes up to n are checked one by one.
    threshold "
        param N in naturals
        assume N >= 1
        states k in 0..N
        kernel K { k -> min(k + 1, N): 1/4, max(k - 1, 0): (if k < n then 1/2 else 1/3), k: rest }
        target pi(k) ~ if k < n then (1/2)^k else (1/2)^(n - 1) * (3/4)^(k - n + 1)"
}
