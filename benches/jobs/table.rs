//! The jobs. A second size has about ten times the input, or the answer, of the first.

use crate::inputs::*;

pub struct Job {
    pub name: &'static str,
    pub sizes: &'static [usize],
    pub input: Input,
    /// The lines that end the spec.
    pub query: &'static str,
    /// The arguments that are timed. `SIZE` stands for the size.
    pub command: &'static str,
    /// Arguments to run once first, untimed.
    pub before: Option<&'static str>,
    /// The name of the input.
    pub file: &'static str,
    pub counts: Counts,
}

/// What a job's size counts.
#[derive(PartialEq)]
pub enum Counts {
    /// Something that the input or the command names.
    Parts,
    /// Copies of the spec.
    Files,
    /// Edits of the spec, sent to the language server in place of a command.
    Keystrokes,
}

/// Asks for nothing beyond the kernel itself.
const BUILD: &str = "show len(states)";
const BALANCE: &str = "check invariant(K, pi)\ncheck detailed_balance(K, pi)";
const UNBALANCED: &str = "check invariant\nrefute detailed_balance";
const STATIONARY: &str = "show stationary(K)";
const JSON: &str = "--format json job.chain";
const SAVE: &str = "-q --certificates . job.chain";

fn job(name: &'static str, sizes: &'static [usize], input: Input, query: &'static str) -> Job {
    Job {
        name,
        sizes,
        input,
        query,
        command: JSON,
        before: None,
        file: "job.chain",
        counts: Counts::Parts,
    }
}

impl Job {
    fn by(self, command: &'static str) -> Self {
        Self { command, ..self }
    }

    fn after(self, before: &'static str) -> Self {
        Self { before: Some(before), ..self }
    }

    fn on(self, file: &'static str) -> Self {
        Self { file, ..self }
    }

    fn counting(self, counts: Counts) -> Self {
        Self { counts, ..self }
    }
}

pub fn jobs() -> Vec<Job> {
    [
        checks(),
        solutions(),
        hitting(),
        estimates(),
        rates(),
        irrational(),
        endless(),
        formats(),
        commands(),
    ]
    .into_iter()
    .flatten()
    .collect()
}

#[rustfmt::skip]
fn checks() -> Vec<Job> {
    vec![
        job("classroom file", &[2], classroom, BALANCE).by("job.chain"),
        job("classroom files", &[1000, 10_000], classroom, BALANCE).by(".").counting(Counts::Files),
        job("language server, keystrokes in a classroom file", &[1000], classroom, BALANCE).counting(Counts::Keystrokes),
        job("balance, hypercube", &[18, 20], hypercube, BALANCE),
        job("balance, Ising", &[17, 20], ising, BALANCE),
        job("balance, shift register", &[20, 23], shift, UNBALANCED),
        job("balance, written-out transitions", &[100_000, 1_000_000], transitions, UNBALANCED),
        job("balance, written-out transitions between pairs", &[100_000, 1_000_000], pairs, UNBALANCED),
        job("balance, written-out transitions between names", &[100_000, 1_000_000], names, UNBALANCED),
        job("balance, card shuffle", &[8, 9], shuffle, UNBALANCED),
        job("balance, hard-core model under where", &[18, 22], hard_core, BALANCE),
        job("metropolis, torus", &[316, 1000], torus, "kernel K = metropolis(Q, pi)\ncheck detailed_balance(K)"),
        job("barker, torus", &[100, 316], torus, "kernel K = barker(Q, pi)\ncheck invariant(K)"),
        job("gibbs, random scan", &[14, 17], spins, "kernel K = sum(gibbs(pi, i) for i in 1..n) / n\ncheck detailed_balance(K)"),
        job("gibbs, sweep as a product", &[8, 10], spins, "kernel K = product(gibbs(pi, i) for i in 1..n)\ncheck invariant(K)"),
        job("kernel by rules, spin flips", &[16, 19], spin_flip_rules, BUILD),
        job("kernel by program, spin flips", &[16, 19], spin_flip_program, BUILD),
        job("reachable states, exclusion rates", &[19, 22], exclusion, BUILD),
        job("reachable states, exchange program", &[19, 22], exchange_program, BUILD),
        job("reversiblizations, shuffle", &[7, 8], shuffle, "check reversible(additive(K)) and reversible(multiplicative(K))"),
        job("flow, lazy, transpose, Ising", &[13, 16], ising, "check flow(lazy(K)) == transpose(flow(lazy(K)))"),
        job("structure, path", &[100_000, 1_000_000], path, "check ergodic(K) and converges(K) and doubly_stochastic(K)\nshow period(K)"),
        job("classes, triangles", &[10_000, 100_000], triangles, "show classes(K)\nshow recurrent(K)"),
    ]
}

#[rustfmt::skip]
fn solutions() -> Vec<Job> {
    vec![
        job("stationary, dense", &[500, 1500], dense, STATIONARY),
        job("stationary, sparse random", &[1500, 4500], sparse, STATIONARY),
        job("stationary, grid", &[40, 70], grid, STATIONARY),
        job("stationary, birth-death", &[3000, 10_000], birth_death, STATIONARY),
        job("stationary, Ising", &[14, 17], ising, STATIONARY),
        job("invariant_distributions, triangles", &[300, 1000], triangles, "show invariant_distributions(K)"),
        job("limit, triangles", &[10_000, 100_000], triangles, "show trace(limit(K))"),
        job("limit, gambler's ruin", &[300, 1000], ruin, "show limit(K)"),
        job("100th power, dense", &[30, 60], dense, "show K^100"),
        job("tv after 100 steps, shuffle", &[7, 8], shuffle, "show tv(point([i for i in 1..n]) * K^100, pi)"),
        job("mixing_time, path", &[400, 1000], path, "show mixing_time(K, 1/4)"),
        job("mixing_time, shuffle", &[5, 6], shuffle, "show mixing_time(K, 1/4)"),
        job("fundamental, dense", &[50, 100], dense, "show fundamental(K)"),
        job("kemeny, sparse random", &[100, 200], sparse, "show kemeny(K)"),
        job("eigenvalues, dense", &[12, 36], dense, "show eigenvalues(K)"),
        job("eigenvalues, urn", &[200, 400], urn, "show eigenvalues(K)"),
        job("entry of every power, urn", &[50, 100], urn, "param t in naturals\nshow (K^t)(0, 0)"),
        job("stationary, Wright-Fisher with a parameter", &[14, 20], wright_fisher, "show stationary(K)(0)"),
        job("irreducible, Ising with a parameter", &[8, 11], ising_with_letters, "check irreducible(K)"),
        job("stationary, with a parameter", &[20, 60], queue_with_letters, STATIONARY),
    ]
}

#[rustfmt::skip]
fn hitting() -> Vec<Job> {
    vec![
        job("hitting_time, grid", &[36, 64], grid, "show hitting_time(K, 0)"),
        job("mean total cost, grid", &[36, 64], grid, "chain X = K from 100\nshow expect(sum(X[t] mod 7 for t in 0..hit(X, 0) - 1))"),
        job("variance of a hitting time, grid", &[36, 64], grid, "chain X = K from 100\nshow variance(hit(X, 0))"),
        job("asymptotic_variance, grid", &[36, 64], grid, "let f(x) = x mod 7\nshow asymptotic_variance(K, f)"),
        job("hitting_time, path", &[100_000, 1_000_000], path, "show hitting_time(K, 0)"),
        job("hitting_time, hypercube", &[14, 17], hypercube, "show hitting_time(K, [0 for i in 1..n])"),
        job("hitting_time, coupons", &[3000, 10_000], coupons, "show hitting_time(K, n)"),
        job("hitting_probability, gambler's ruin", &[1000, 3000], ruin, "show hitting_probability(K, n)"),
        job("hitting_probability, retransmission", &[512, 2048], retransmission, "show hitting_probability(K, (0, 0, 0, 0), (n, 0, 0, 0))"),
        job("hitting_probability, multiplexing", &[12, 20], multiplexing, "show hitting_probability(K, (1, 0, 0, 0, 0), (3, n, 0, 0, 0))"),
        job("hitting_time, ruin with two parameters", &[60, 100], ruin_with_letters, "show hitting_time(K, n / 2, {0, n})"),
        job("visits, gambler's ruin", &[100, 200], ruin, "show visits(K)"),
        job("return_time, every state", &[300, 1000], sparse, "check sum(1 / return_time(K, s) for s in states) == 1"),
        job("trajectory, path", &[10_000, 100_000], path, "show trajectory(K, uniform, [(1 + (7 * i mod 10)) / 10 for i in 1..n])"),
    ]
}

#[rustfmt::skip]
fn estimates() -> Vec<Job> {
    let (corner, mean) = ("show round(hitting_time(K, (n - 1, n - 1), (0, 0)), 2)", "show round(expect(stationary(K), f), 9)");
    vec![
        job("digits of a hitting time, square", &[160, 500], sheared, corner),
        job("digits of a hitting time, near the limit on memory, square", &[775], sheared, corner),
        job("digits of a hitting time, cube", &[28, 60], cube, "show round(hitting_time(K, (n - 1, 5, 5), (0, 0, 0)), 2)"),
        job("digits of a mean, square", &[160, 500], sheared, "show round(expect(stationary(K), f), 4)"),
        job("digits of a mean, expander", &[100_003, 1_000_003], expander, mean),
        job("digits of a mean, two wells", &[50, 160], wells, mean),
        job("digits of a mean, two wells with leaks of 1e-250", &[50], wells, mean).by("--format json --set leak=1e-250 job.chain"),
        job("digits of a distance from pi, square", &[160, 500], sheared, "show round(tv(stationary(K), uniform), 9)"),
        job("digits of the variance of a hitting time, square", &[100, 316], sheared, "chain X = K from (n - 1, n - 1)\nshow round(variance(hit(X, (0, 0))), 2)"),
        job("verify digits, square", &[160, 500], sheared, corner).by("verify job.cert.json").after(SAVE),
    ]
}

#[rustfmt::skip]
fn rates() -> Vec<Job> {
    vec![
        job("rates, stationary, tandem queue", &[40, 70], tandem, STATIONARY),
        job("rates, mean at time n, tandem queue", &[110, 250], tandem, "chain X = K from (0, 0)\nshow round(expect(f(X[n])), 6)"),
        job("rates, digits of P(1,000,000), tandem queue", &[12, 20], tandem, "show round(exp(1000000 * K)((0, 0), (n, n)), 9)"),
        job("rates, closed form of P(t), deaths", &[30, 60], deaths, "param t in [0, infinity)\nshow exp(t * K)"),
    ]
}

#[rustfmt::skip]
fn irrational() -> Vec<Job> {
    vec![
        job("spectral_gap, path", &[10_000, 100_000], path, "show round(spectral_gap(K), 15)"),
        job("spectral_gap, torus", &[30, 54], torus, "show round(spectral_gap(metropolis(Q, pi)), 12)"),
        job("extinction_probability to 100 places, children", &[100, 1000], family, "show round(extinction_probability(offspring), 100)"),
    ]
}

#[rustfmt::skip]
fn endless() -> Vec<Job> {
    vec![
        job("countable, stationary mean, servers", &[20, 200], servers, "show expect(stationary(K), f)"),
        job("countable, mean at time 10, servers", &[50, 200], servers, "chain X = K from 0\nshow round(expect(X[10]), 6)"),
        job("countable, variance of a walk, steps", &[300, 1000], walk, "chain X = K from 0\nshow variance(X[n])"),
        job("every size, balance, threshold", &[60, 200], threshold, BALANCE),
    ]
}

#[rustfmt::skip]
fn formats() -> Vec<Job> {
    let proof = |name, command| job(name, &[6, 9], ising, BALANCE).by(command);
    vec![
        proof("format text, full proof", "--full job.chain"),
        proof("format markdown, full proof", "--full --format markdown job.chain"),
        proof("format latex, full proof", "--full --format latex job.chain"),
        proof("format typst, full proof", "--full --format typst job.chain"),
        proof("format html, full proof", "--full --format html job.chain"),
        proof("format lean", "--format lean job.chain"),
        job("format text, large Ising", &[14, 17], ising, BALANCE).by("job.chain"),
        job("format text, long answer", &[3000, 10_000], birth_death, STATIONARY).by("job.chain"),
    ]
}

#[rustfmt::skip]
fn commands() -> Vec<Job> {
    vec![
        job("certificate, Ising", &[17, 20], ising, BALANCE).by(SAVE),
        job("verify, Ising", &[17, 20], ising, BALANCE).by("verify job.cert.json").after(SAVE),
        job("verify, grid", &[40, 70], grid, STATIONARY).by("verify job.cert.json").after(SAVE),
        job("simulate, steps", &[10_000_000, 100_000_000], classroom, "").by("simulate job.chain --steps SIZE"),
        job("simulate, csv", &[1_000_000, 10_000_000], classroom, "").by("simulate job.chain --steps SIZE --format csv"),
        job("simulate ten million steps, hypercube", &[16, 19], hypercube, "").by("simulate job.chain --steps 10000000"),
        job("simulate, drifting steps", &[10_000_000, 100_000_000], drifting, "").by("simulate job.chain --from 0 --steps SIZE"),
        job("draw, dense", &[12, 40], dense, "").by("draw job.chain"),
        job("import, list of transitions", &[100_000, 1_000_000], list, "").on("job.csv").by("import job.csv --normalize"),
        job("export, prism", &[100_000, 1_000_000], transitions, "").by("export job.chain --format prism"),
        job("fmt", &[100_000, 1_000_000], transitions, "").by("fmt job.chain"),
    ]
}
