//! `chaincheck simulate`, through the real binary.

use crate::common::{Output, Sandbox};

const MACHINE: &str =
    "states up, down\nkernel K = [[3/4, 1/4], [1/2, 1/2]]\ntarget pi = [2/3, 1/3]";
/// Goes round 0, 1, 2 in one direction; state 3 is transient.
const RING: &str = "states 0..3
kernel K { 0 -> 1; 1 -> 2; 2 -> 2: 1/2, 0: 1/2; 3 -> 0 }";

fn simulate(spec: &str, arguments: &str) -> Output {
    let arguments: Vec<_> =
        ["simulate", "a.chain"].into_iter().chain(arguments.split(' ')).collect();
    Sandbox::new().file("a.chain", spec).run(&arguments)
}

fn path(spec: &str, arguments: &str) -> Vec<(i64, String)> {
    let csv = simulate(spec, &format!("{arguments} --format csv")).exits(0).stdout;
    let row =
        |line: &str| line.split_once(',').map(|(t, s)| (t.parse().unwrap(), s.into())).unwrap();
    csv.strip_prefix("step,state\n").unwrap().lines().map(row).collect()
}

/// The published algorithms, written out: SplitMix64 seeds xoshiro256++.
fn reference_words(mut seed: u64) -> impl Iterator<Item = u64> {
    let mut s = [(); 4].map(|()| {
        seed = seed.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let z = (seed ^ (seed >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        z ^ (z >> 31)
    });
    std::iter::repeat_with(move || {
        let word = s[0].wrapping_add(s[3]).rotate_left(23).wrapping_add(s[0]);
        let (c, d) = (s[2] ^ s[0], s[3] ^ s[1]);
        s = [s[0] ^ d, s[1] ^ c, c ^ (s[1] << 17), d.rotate_left(45)];
        word
    })
}

#[test]
fn a_seed_gives_the_path_that_the_manual_defines() {
    let mut end_of_up = u64::MAX / 3 * 2;
    let expected = (0..=500).zip(reference_words(42)).map(|(time, word)| {
        let up = word < end_of_up;
        end_of_up = if up { 3 << 62 } else { 1 << 63 };
        (time, if up { "up" } else { "down" }.to_owned())
    });
    assert_eq!(path(MACHINE, "--steps 500 --seed 42"), expected.collect::<Vec<_>>());
}

#[test]
fn the_past_joins_the_same_future_by_possible_moves() {
    let long = path(RING, "--steps 100 --past 1100000");
    assert!(long.iter().map(|&(time, _)| time).eq(-1_100_000..=100));
    let possible = [("0", "1"), ("1", "2"), ("2", "2"), ("2", "0")];
    assert!(long.windows(2).all(|pair| possible.contains(&(&pair[0].1, &pair[1].1))));
    assert!(long.ends_with(&path(RING, "--steps 100")));
    assert!(long.ends_with(&path(RING, "--steps 100 --past 50")));
    let share = long.iter().filter(|(_, state)| state == "2").count() as f64 / long.len() as f64;
    assert!((share - 0.5).abs() < 0.005, "{share}");
}

#[test]
fn only_a_stationary_path_has_a_past() {
    simulate(MACHINE, "--steps 1 --past 1 --from up").exits(2).says("point(up) is not invariant");
    let wrong = MACHINE.replace("2/3, 1/3", "1/2, 1/2");
    simulate(&wrong, "--steps 1 --past 1").exits(2).says("pi is not invariant");
    simulate(&wrong, "--steps 1").exits(0).says("pi is not invariant for K");
}

#[test]
fn text() {
    let [machine, ring] =
        [MACHINE, RING].map(|spec| simulate(spec, "--steps 1000 --past 5").exits(0));
    insta::assert_snapshot!(format!("{}\n{}", machine.stdout, ring.stdout));
}

#[test]
fn json_holds_the_path_and_its_counts() {
    let report = simulate(MACHINE, "--steps 9 --past 2 --format json").exits(0).json();
    let states: Vec<_> = path(MACHINE, "--steps 9 --past 2").into_iter().map(|(_, s)| s).collect();
    assert_eq!(report["path"], serde_json::json!(states));
    assert_eq!(report["first_step"], -2);
    let visits = states.iter().filter(|state| *state == "up").count();
    assert_eq!(
        report["states"][0],
        serde_json::json!({"state": "up", "visits": visits, "mass": "2/3"})
    );
}

#[test]
fn svg_plots_the_exact_distance() {
    let plot = simulate(MACHINE, "--steps 9 --from down --format svg").exits(0);
    plot.says("time 0: down").says("time 0: 2/3").says("time 1: 1/6").says("time 2: 1/24");
    simulate(MACHINE, "--steps 0 --format svg").exits(0).never_says("NaN");
}

#[test]
fn from_takes_any_state_or_distribution() {
    let start =
        |spec: &str, from: &str| path(spec, &format!("--steps 0 --from {from}")).remove(0).1;
    let pairs = "states x in -1..1, y in 0..1\nkernel K = identity\ndist mu = point((1, 0))";
    assert_eq!([start(pairs, "-1,1"), start(pairs, "mu")], ["\"(-1, 1)\"", "\"(1, 0)\""]);
    simulate(pairs, "--steps 1").exits(2).says("--from");
    simulate(MACHINE, "--steps 1 --from dwon").exits(2).says("did you mean `down`");
}

#[test]
fn names_stay_text() {
    let spec = "states \"=1+1\", \"<script>\"\nkernel K = [[0, 1], [1, 0]]";
    assert_eq!(path(spec, "--steps 1 --from <script>")[1].1, "'=1+1");
    simulate(spec, "--steps 1 --format svg").exits(0).says("&lt;script").never_says("<script");
}

#[test]
fn parameters_must_be_pinned() {
    let spec = "param a in (0, 1)\nstates x, y\nkernel K = [[1 - a, a], [1, 0]]";
    simulate(spec, "--steps 1").exits(2).says("--set a=VALUE");
    simulate(spec, "--steps 1 --set a=1/3").exits(0).says("(2/3, 1]");
}

const QUEUE: &str = "states k in 0..
kernel K { k -> k + 1: 1/3; k -> k - 1: 2/3 if k > 0; 0 -> 0: rest }
target pi(k) = (1/2) * (1/2)^k";

#[test]
fn a_countable_chain_starts_from_its_target_and_keeps_to_it() {
    let first = |seed| reference_words(seed).next().unwrap().leading_ones().to_string();
    for seed in 0..8 {
        assert_eq!(path(QUEUE, &format!("--steps 0 --seed {seed}"))[0].1, first(seed));
    }
    let report = simulate(QUEUE, "--steps 100000 --past 100000 --format json").exits(0).json();
    assert_eq!(report["states"][1]["mass"], "1/4");
    assert!((report["states"][1]["visits"].as_i64().unwrap() - 50_000).abs() < 2000);
    simulate(QUEUE, "--steps 9").exits(0).says("(2/3, 1]").says("1/2 ≈");
    simulate(QUEUE, "--steps 9 --format svg").exits(0).says("<polyline");
}

#[test]
fn a_drifting_path_outruns_the_rows_that_are_kept() {
    let down = path("states k in integers\nkernel K { k -> k - 1 }", "--steps 140000 --from 5");
    assert!(down.iter().all(|(time, state)| *state == (5 - time).to_string()));
}

#[test]
fn countable_requests_that_cannot_be_met_are_refused() {
    let runs =
        "states k in 0..\nkernel K { k -> k + 1: 1/2, 0: 1/2 }\ntarget pi(k) = (1/2)^(k + 1)";
    simulate(runs, "--steps 1 --past 1").exits(2).says("only if it is reversible");
    simulate(QUEUE, "--steps 1 --past 1 --from 3").exits(2).says("not invariant");
    simulate(QUEUE, "--steps 1 --from -1").exits(2).says("integers from 0 on");
    let poisson = QUEUE.replace("= (1/2) * (1/2)^k", "~ 1 / factorial(k)");
    simulate(&poisson, "--steps 1").exits(2).says("up to a constant").says("--from");
    Sandbox::new().file("a", QUEUE).run(&["export", "a"]).exits(2).says("finite space");
}

#[test]
fn the_visits_of_a_drifting_path_are_those_of_its_steps() {
    let spec = "states k in integers\nkernel K { k -> k - 3: 1/300, k: rest }";
    let arguments = "--steps 30000 --from 40";
    let mut counts = std::collections::BTreeMap::<i64, u64>::new();
    for (_, state) in path(spec, arguments) {
        *counts.entry(state.parse().unwrap()).or_default() += 1;
    }
    assert!(counts.values().any(|&count| count > 512) && counts.keys().any(|&state| state < -64));
    simulate(spec, arguments).exits(0).says(&format!("most visited of {} states", counts.len()));
    let entry = |(state, visits): (i64, u64)| serde_json::json!({"state": state.to_string(), "visits": visits, "mass": null});
    let report = simulate(spec, &format!("{arguments} --format json")).exits(0).json();
    assert_eq!(report["states"], serde_json::Value::from_iter(counts.into_iter().map(entry)));
}

const REPAIR: &str = "states up, down\nrates Q = [[-1/2, 1/2], [2, -2]]";

fn jumps(spec: &str, arguments: &str) -> Vec<(f64, String)> {
    let csv = simulate(spec, &format!("{arguments} --format csv")).exits(0).stdout;
    let row =
        |line: &str| line.split_once(',').map(|(t, s)| (t.parse().unwrap(), s.into())).unwrap();
    csv.strip_prefix("time,state\n").unwrap().lines().map(row).collect()
}

#[test]
fn a_seed_gives_the_jumps_that_the_manual_defines() {
    // The start and each jump take one word.
    let (mut words, mut time) = (reference_words(9), 0.0);
    let expected = [("up", 0.5), ("down", 2.0)].into_iter().cycle().map(|(state, rate)| {
        let (entered, mut whole, _) = (time, 0.0, words.next());
        let fraction = loop {
            let mut run = vec![words.next().unwrap(), words.next().unwrap()];
            while run[run.len() - 1] < run[run.len() - 2] {
                run.push(words.next().unwrap());
            }
            if run.len() % 2 == 0 {
                break run[0] as f64 / 2_f64.powi(64);
            }
            whole += 1.0;
        };
        time += (whole + fraction) / rate;
        (entered, state.to_owned())
    });
    let expected: Vec<_> = expected.take_while(|jump| jump.0 < 300.0).collect();
    assert_eq!(jumps(REPAIR, "--time 300 --seed 9 --from up"), expected);
}

#[test]
fn holding_times_are_exponential_and_shares_of_time_approach_the_masses() {
    let path = jumps(REPAIR, "--time 50000 --from up");
    let holds: Vec<_> = path.chunks_exact(2).map(|pair| pair[1].0 - pair[0].0).collect();
    for time in [0.5, 2.0, 5.0] {
        let share = holds.iter().filter(|&&hold| hold > time).count() as f64 / holds.len() as f64;
        assert!((share - (-time / 2.0).exp()).abs() < 0.01, "{time}: {share}");
    }
    let up = &simulate(REPAIR, "--time 50000 --format json").exits(0).json()["states"][0];
    assert!((up["time"].as_f64().unwrap() / 50000.0 - 0.8).abs() < 0.01 && up["mass"] == "4/5");
    simulate(REPAIR, "--time 10").exits(0).says("share").says("4/5");
    simulate(REPAIR, "--time 0.5 --format svg").exits(0).says(">0.35</text>");
}

#[test]
fn a_path_of_rates_has_a_time_and_ends() {
    simulate(REPAIR, "--steps 5").exits(2).says("--time");
    simulate(MACHINE, "--time 5").exits(2).says("--steps");
    simulate(REPAIR, "--time inf").exits(2).says("positive number");
    assert_eq!(jumps("states a, b\nrates Q { a -> b: 1 }", "--time 1e9 --from a").len(), 2);
    let frantic = "states a, b\nrates Q { a <-> b: 1e30 }";
    simulate(frantic, "--time 1").exits(2).says("too many to reach time 1");
}
