//! Small certificates that ask for endless time or memory, through the binary under a 1 GB cap.

use crate::common::{Output, Sandbox};
use itertools::Itertools;
use serde_json::{Value, json};

const GIGABYTE: u64 = 1_000_000;

/// Less work than by default, so that the tests are quick. Unpaid work would not notice.
const WORK: &str = "--max-work=300";

fn verify(json: impl ToString) -> Output {
    let sandbox = Sandbox::new().file("a.cert.json", json.to_string());
    sandbox.run_capped(GIGABYTE, &["verify", "a.cert.json", WORK]).exits(1).says("rejected")
}

/// A certificate under construction, whose one goal shows its last step.
struct Builder(Value);

impl Builder {
    fn new(states: u64) -> Self {
        let states = json!({"shape": {"range": {"first": 0, "count": states}}});
        Self(json!({"chaincheck_certificate": 1, "states": states, "steps": [], "goals": []}))
    }

    fn with_parameters(states: u64, names: &[String]) -> Self {
        let mut builder = Self::new(states);
        let parameters = names.iter().map(|name| json!({"name": name})).collect_vec();
        let point = names.iter().map(|name| json!([name, "0"])).collect_vec();
        builder.0["domain"] = json!({"parameters": parameters, "assumptions": [], "point": point});
        builder
    }

    fn step(&mut self, step: Value) -> usize {
        let steps = self.0["steps"].as_array_mut().unwrap();
        steps.push(step);
        let last = steps.len() - 1;
        self.0["goals"] = json!([{"kind": "show", "step": last}]);
        last
    }

    fn number(&mut self, text: impl ToString) -> usize {
        self.step(json!({"operation": {"literal": {"number": text.to_string()}}}))
    }

    fn rule(&mut self, rule: &str, arguments: &[usize]) -> usize {
        self.step(json!({"operation": {"rule": rule}, "arguments": arguments}))
    }

    /// A step that is worked out only in the goal's cases, so that it stores no result.
    fn open(&mut self, rule: impl Into<Value>, arguments: &[usize]) -> usize {
        let node = self.step(
            json!({"operation": {"rule": rule.into()}, "arguments": arguments, "open": true}),
        );
        self.0["goals"][0]["cases"] = json!([{"replay": []}]);
        node
    }

    /// A number of about two million bits.
    fn huge(&mut self) -> usize {
        let arguments = [self.number(3), self.number(1_300_000)];
        self.rule("power", &arguments)
    }

    fn verify(&self) -> Output {
        verify(&self.0)
    }
}

#[test]
fn cycles() {
    for arguments in [[0], [1], [u32::MAX as usize]] {
        let mut builder = Builder::new(2);
        builder.rule("negate", &arguments);
        builder.rule("negate", &[0]);
        builder.verify().says("step 0").says("not an earlier step");
    }
}

#[test]
fn huge_declared_sizes() {
    let range = |count: u64| json!({"range": {"first": 0, "count": count}});
    for states in [
        json!({"shape": range(1 << 40)}),
        json!({"shape": range(u64::MAX)}),
        json!({"shape": {"product": vec![range(1 << 16); 4]}}),
        json!({"shape": {"product": vec![range(1); 5000]}}),
        json!({"shape": {"permutations": range(1 << 40)}}),
        json!({"shape": {"permutations": range(1 << 40)}, "kept": [0]}),
        json!({"shape": {"product": [range(0), {"permutations": range(1 << 40)}]}}),
    ] {
        let mut builder = Builder::new(1);
        builder.0["states"] = states;
        builder.rule("uniform", &[]);
        builder.verify().says("the states");
    }
}

#[test]
fn deep_nesting() {
    let depth = 200_000;
    let literal = format!("{}[]{}", "[{\"sequence\":".repeat(depth), "}]".repeat(depth));
    let mut builder = Builder::with_parameters(2, &["p".into()]);
    builder.number("HERE");
    let text = builder.0.to_string();
    verify(text.replace("\"number\":\"HERE\"", &format!("\"sequence\":{literal}")))
        .says("recursion");
    verify(text.replace("HERE", &format!("{}p{}", "min(1, ".repeat(depth), ")".repeat(depth))))
        .says("nests");

    let mut builder = Builder::new(2);
    let start = builder.huge();
    (0..1000).fold(start, |inner, _| builder.rule("sequence", &[inner]));
    builder.verify().says("nests");

    let mut builder = Builder::with_parameters(2, &["p".into()]);
    builder.open("identity", &[]);
    builder.0["goals"][0]["cases"] = json!(vec![json!({"split": ["p", ">"]}); 100_000]);
    builder.verify().says("nests");
}

#[test]
fn sharing_that_doubles_at_each_step() {
    for rule in ["sequence", "set", "multiply"] {
        let mut builder = Builder::new(2);
        let start = builder.number(10i128.pow(38).to_string() + &"0".repeat(60));
        (0..200).fold([start; 2], |[a, b], _| [b, builder.rule(rule, &[a, b])]);
        builder.verify().says("limit");
    }
}

#[test]
fn costly_operations() {
    for (rule, arguments) in [
        ("power", &["3", "1000000000000"][..]),
        ("factorial", &["1000000000"]),
        ("binomial", &["1000000000000", "500000000000"]),
        ("round", &["1/3", "1000000000000"]),
    ] {
        let mut builder = Builder::new(2);
        let arguments = arguments.iter().map(|text| builder.number(text)).collect_vec();
        builder.rule(rule, &arguments);
        builder.verify().says("limit");
    }
    for rule in ["characteristic_polynomial", "visits", "limit", "fundamental"] {
        let mut builder = Builder::new(100_000);
        let (law, place) = (builder.rule("uniform", &[]), builder.number(1));
        let dense = builder.rule("gibbs", &[law, place]);
        builder.rule(rule, &[dense]);
        builder.verify().says("limit");
    }
}

#[test]
fn many_large_values() {
    let mut builder = Builder::new(1 << 22);
    (0..1000).for_each(|_| _ = builder.rule("uniform", &[]));
    builder.verify().says("more memory");

    let mut builder = Builder::new(1 << 22);
    let laws = (0..1000).map(|_| builder.open("uniform", &[])).collect_vec();
    builder.open("add", &laws);
    builder.verify().says("more memory");
}

#[test]
fn many_tables_from_one_list() {
    let mut builder = Builder::new(300);
    let entry = builder.number("1/300");
    let row = builder.rule("sequence", &[entry; 300]);
    let rows = builder.rule("sequence", &[row; 300]);
    (0..40).for_each(|_| _ = builder.rule("kernel", &[rows]));
    let sandbox = Sandbox::new().file("a.cert.json", builder.0.to_string());
    sandbox.run(&["verify", "a.cert.json", "--max-memory=10"]).exits(1).says("more memory");
}

#[test]
fn many_comparisons_of_one_long_number() {
    let mut builder = Builder::new(1 << 22);
    let (first, second, law) = (builder.huge(), builder.huge(), builder.rule("uniform", &[]));
    let zero = builder.number(0);
    let point = builder.rule("point", &[zero]);
    let sides = [first, second].map(|factor| {
        let scaled = builder.open("multiply", &[factor, law]);
        builder.open("add", &[scaled, point])
    });
    builder.open(json!({"compare": "=="}), &sides);
    builder.verify().says("more work");
}

#[test]
fn many_claims_about_many_classes() {
    let size = 100_000;
    let mut builder = Builder::new(size);
    let still = builder.rule("identity", &[]);
    let labels = json!([{"indices": (0..size).collect_vec()}]);
    let classes = builder.step(
        json!({"operation": {"rule": "classify"}, "arguments": [still], "witnesses": labels}),
    );
    let claims = (0..4000).map(|_| builder.open("irreducible", &[classes])).collect_vec();
    builder.open("count", &claims);
    builder.verify().says("more work");
}

#[test]
fn many_parameters() {
    let names = (0..200_000).map(|index| format!("p{index}")).collect_vec();
    Builder::with_parameters(2, &names).verify().says("limit");
}

#[test]
fn many_goals_about_a_long_chain_of_steps() {
    let mut builder = Builder::with_parameters(2, &["p".into()]);
    let start = builder.step(json!({"operation": {"literal": {"truth": false}}, "open": true}));
    let last = (0..30_000).fold(start, |inner, _| builder.open("and", &[start, inner]));
    let refuted = json!({"kind": "refute", "step": last, "verdict": "refuted", "counterexample": {"point": [], "witnesses": []}});
    builder.0["goals"] = json!(vec![refuted; 30_000]);
    builder.verify().says("more work");
}

/// A tree of cases with this many levels.
fn cases(levels: u32) -> Vec<Value> {
    let split =
        |tree: Vec<Value>, _| [vec![json!({"split": ["p", ">"]})], tree.clone(), tree].concat();
    (0..levels).fold(vec![json!({"replay": []})], split)
}

#[test]
fn many_goals_about_many_cases() {
    let mut builder = Builder::with_parameters(2, &["p".into()]);
    let claim = builder.open("and", &[]);
    builder.0["goals"] =
        json!(vec![json!({"kind": "check", "step": claim, "verdict": "proved"}); 200]);
    builder.0["goals"][0]["cases"] = json!(cases(12));
    let sandbox = Sandbox::new().file("a.cert.json", builder.0.to_string());
    sandbox.run(&["verify", "a.cert.json", "--max-work=5"]).exits(1).says("more work");
}

#[test]
fn many_cases_about_many_formulas() {
    let mut builder = Builder::with_parameters(2, &["p".into()]);
    let formulas = (1..2000).map(|k| json!({"number": format!("{k} + p")})).collect_vec();
    let list = builder.step(json!({"operation": {"literal": {"sequence": formulas}}}));
    builder.open("len", &[list]);
    builder.0["goals"][0]["cases"] = json!(cases(12));
    builder.verify().says("more work");
}

#[test]
fn many_claims_about_many_listed_rows() {
    let mut builder = Builder::new(1);
    builder.0["states"] = Value::Null;
    let (listed, stay) =
        ((0..5000).map(|k| json!([[{"to": k}, "1"]])).collect_vec(), json!([[{"by": 0}, "1"]]));
    let rows = json!({"variable": "k", "first": 0, "listed": listed, "tails": [stay]});
    let rows = builder.step(json!({"operation": {"literal": {"countable_rows": rows}}}));
    let kernel = builder.rule("kernel", &[rows]);
    let claim = json!({"operation": {"rule": "irreducible"}, "arguments": [kernel], "result": {"truth": false}});
    (0..2000).for_each(|_| _ = builder.step(claim.clone()));
    builder.verify().says("more work");
}

#[test]
fn choices_whose_tests_repeat_their_branches() {
    let nested = (2..60).fold("p".into(), |inner: String, bound| format!("min({bound}, {inner})"));
    let mut builder = Builder::with_parameters(2, &["p".into()]);
    let claim = builder.step(json!({"operation": {"literal": {"number": nested}}, "open": true}));
    let counterexample = json!({"point": [["p", "0"]], "witnesses": []});
    builder.0["goals"] = json!([{"kind": "refute", "step": claim, "verdict": "refuted", "counterexample": counterexample}]);
    builder.verify().says("not false at the point");
}

#[test]
fn huge_formulas() {
    let names = ["a", "b", "c", "d", "e", "f"].map(String::from);
    let monomial =
        |exponent: usize| names.iter().map(|name| format!("{name}^{exponent}")).join("*");
    for formula in [
        "a^4000000000".into(),
        monomial(100_000),
        "(1 + a^60000 + a^120000)/(3 + 7*a^59999 + a^110001)".into(),
        format!("(1 + a*f + {})/(1 + b*e + {})", monomial(9000), monomial(8000)),
        "pow(1 + a + b + c, 1000000*d)".into(),
    ] {
        let mut builder = Builder::with_parameters(2, &names);
        builder.number(formula);
        builder.verify().says("step 0");
    }
}

#[test]
fn a_costly_count_of_roots() {
    let mut builder = Builder::with_parameters(2, &["p".into()]);
    let arguments = [builder.number("1 + 1000003*p + p^20000"), builder.number(0)];
    let witness = json!([{"sign": [{"roots": ["0"]}]}]);
    builder.step(json!({"operation": {"rule": {"compare": ">"}}, "arguments": arguments, "witnesses": witness}));
    builder.verify().says("limit");
}

#[test]
fn a_short_fraction_whose_lowest_terms_are_vast() {
    let names = ["a", "b", "c", "d"].map(String::from);
    let product = |exponent| {
        let term = |chosen: Vec<&String>| {
            let powers = chosen.iter().map(|name| format!("{name}^{exponent}")).join("*");
            format!(" {} {}", ["+", "-"][chosen.len() % 2], powers.replace("^1", ""))
        };
        let order = |chosen: &Vec<_>| names.each_ref().map(|name| chosen.contains(&name));
        "1".to_owned() + &names.iter().powerset().sorted_by_key(order).skip(1).map(term).join("")
    };
    let mut builder = Builder::with_parameters(2, &names);
    // The numerator alone is accepted, so its spelling is not the fault.
    builder.number(product(200));
    builder.number(format!("({})/({})", product(200), product(1)));
    builder.verify().says("step 1").says("lowest terms");
}

impl Builder {
    /// A builder with a chain that moves uniformly, from state 0.
    fn with_chain(states: u64) -> (Self, usize) {
        let mut builder = Self::new(states);
        let row = vec![json!({"number": format!("1/{states}")}); states as usize];
        let rows = json!({"sequence": vec![json!({"sequence": row}); states as usize]});
        let parts = [
            builder.step(json!({"operation": {"literal": rows}})),
            builder.step(json!({"operation": {"literal": {"name": "X"}}})),
            builder.number(0),
        ];
        let chain = builder.rule("process", &parts);
        (builder, chain)
    }

    fn with_number(&mut self, rule: &str, step: usize, number: impl ToString) -> usize {
        let arguments = [step, self.number(number)];
        self.rule(rule, &arguments)
    }

    fn question(&mut self, rule: &str, value: usize) -> Output {
        self.rule(rule, &[value]);
        self.verify()
    }
}

#[test]
fn questions_about_distant_times() {
    for time in [1_000_000_000, i64::MAX as u128, u64::MAX as u128, 10u128.pow(30)] {
        let (mut builder, chain) = Builder::with_chain(2);
        let arguments = [builder.with_number("hit", chain, 1), builder.number(time)];
        let event =
            builder.step(json!({"operation": {"rule": {"compare": "<="}}, "arguments": arguments}));
        builder.question("probability", event).says("limit");

        let (mut builder, chain) = Builder::with_chain(2);
        let (clock, hit) = (builder.rule("clock", &[]), builder.with_number("hit", chain, 1));
        let (first, later) = (builder.number(time), builder.with_number("add", clock, time));
        let term = builder.rule("item", &[chain, later]);
        let total = builder.rule("total", &[term, first, hit]);
        builder.question("path_mean", total).says("cannot");
    }
}

#[test]
fn questions_of_huge_degree() {
    for degree in [5_000, u32::MAX as u64] {
        let (mut builder, chain) = Builder::with_chain(2);
        let hit = builder.with_number("hit", chain, 1);
        let power = (0..3).fold(hit, |base, _| builder.with_number("power", base, degree));
        builder.question("path_variance", power).says("limit");
    }
    let (mut builder, chain) = Builder::with_chain(2);
    let hit = builder.with_number("hit", chain, 1);
    let base = builder.with_number("add", hit, 1);
    let power = builder.with_number("power", base, 2000);
    builder.question("path_variance", power).says("limit");
}

#[test]
fn questions_with_many_tallies() {
    for (rule, degree) in [("add", 1), ("multiply", 1), ("add", 0)] {
        let (mut builder, chain) = Builder::with_chain(2);
        let tally = |_| {
            let hit = builder.with_number("hit", chain, 1);
            builder.with_number("power", hit, degree)
        };
        let mut tallies = (0..3000).map(tally).collect_vec();
        tallies.push(builder.with_number("item", chain, 1000));
        let all = builder.rule(rule, &tallies);
        builder.question("path_mean", all).says("limit");
    }
}

#[test]
fn questions_that_remember_the_whole_path() {
    let (mut builder, chain) = Builder::with_chain(10);
    let states = (0..100).map(|time| builder.with_number("item", chain, time)).collect_vec();
    let path = builder.rule("sequence", &states);
    let length = builder.rule("len", &[path]);
    builder.question("path_mean", length).says("limit");
}

#[test]
fn random_values_that_nest_or_double() {
    for (depth, words) in [(45, "limit"), (1000, "nests")] {
        let (mut builder, chain) = Builder::with_chain(2);
        let state = builder.with_number("item", chain, 1);
        let doubled = (0..depth).fold(state, |half, _| builder.rule("add", &[half, half]));
        builder.question("path_mean", doubled).says(words);
    }
}

impl Builder {
    /// A builder with the rates of a walk on a path.
    fn with_rates(states: usize) -> (Self, usize) {
        let mut builder = Self::new(states as u64);
        let rate = |from: usize, to: usize| match from.abs_diff(to) {
            0 => -2 + i32::from(from == 0) + i32::from(from + 1 == states),
            gap => i32::from(gap == 1),
        };
        let row = |from| {
            (0..states).map(|to| json!({"number": rate(from, to).to_string()})).collect_vec()
        };
        let rows = (0..states).map(|from| json!({"sequence": row(from)})).collect_vec();
        let rows = builder.step(json!({"operation": {"literal": {"sequence": rows}}}));
        let rates = builder.rule("rates", &[rows]);
        (builder, rates)
    }

    fn bounded(&mut self, rule: &str, arguments: &[usize], bits: u32) -> Output {
        self.step(json!({"operation": {"rule": rule}, "arguments": arguments, "bits": bits}));
        self.verify()
    }
}

#[test]
fn bounds_of_endless_precision() {
    for bits in [1_000_000, u32::MAX] {
        let mut builder = Builder::new(2);
        let number = builder.number("2/3");
        builder.bounded("exp", &[number], bits).says("limit");

        let mut builder = Builder::new(2);
        let offspring = builder.step(
            json!({"operation": {"literal": {"sequence": vec![json!({"number": "1/5"}); 5]}}}),
        );
        builder.bounded("extinction_probability", &[offspring], bits).says("limit");

        let (mut builder, rates) = Builder::with_rates(20);
        let time = builder.number(3);
        builder.bounded("transition", &[rates, time], bits).says("limit");
    }
}

#[test]
fn bounds_on_vast_values() {
    let mut builder = Builder::new(2);
    let number = builder.huge();
    builder.bounded("exp", &[number], 64).says("limit");

    let (mut builder, rates) = Builder::with_rates(20);
    let time = builder.huge();
    builder.bounded("transition", &[rates, time], 64).says("limit");
}

#[test]
fn sums_of_many_roots() {
    let mut builder = Builder::new(2);
    let roots = (10_000_000..10_003_000).map(|square| {
        let square = builder.number(square);
        builder.rule("sqrt", &[square])
    });
    let roots = roots.collect_vec();
    builder.rule("add", &roots);
    builder.verify().says("more work");
}
