//! The library, through its public interface alone.

use chaincheck::editor::Analysis;
use chaincheck::{
    Chain, Checked, Format, Fraction, Job, Limits, Options, Span, Status, Value, Verdict,
};
use chaincheck::{Label, Source, States, TableOptions, Time};

fn check(spec: &str) -> Checked {
    chaincheck::check(spec, &Options::default())
}

fn fraction(text: &str) -> Fraction {
    text.parse().unwrap()
}

fn fractions(text: &str) -> Vec<Fraction> {
    text.split(' ').map(fraction).collect()
}

fn codes(checked: &Checked) -> Vec<&str> {
    checked.diagnostics().iter().map(|found| found.code).collect()
}

#[test]
fn the_library_and_the_command_agree() {
    let oz = std::fs::read_to_string(crate::common::project("specs/land_of_oz.chain")).unwrap();
    for spec in [&oz, "check 1 > 2", "## $\\input{x}$\ncheck 1 < 2", "check (", ""] {
        let checked = check(spec).named("spec.chain");
        for format in Format::ALL {
            let run = crate::common::check(spec, &["--format", format.name()])
                .exits(checked.status() as i32);
            assert_eq!(run.stdout, checked.render(format));
        }
    }
}

#[test]
fn a_setting_that_has_no_effect_is_an_error() {
    let set = |name: &str| {
        let options = Options { settings: vec![(name.into(), "3".into())], ..Options::default() };
        chaincheck::check("let size = 2\ncheck size == 2", &options)
    };
    assert_eq!(set("size").claims()[0].verdict, Verdict::Refuted);
    assert_eq!((codes(&set("Size")), set("Size").claims()), (vec!["setting"], vec![]));
}

#[test]
fn values_are_exact_or_absent() {
    let checked = check(
        "param p in (0, 1)\nstates a, b\nkernel K = [[1/3, 2/3], [0, 1]]\nlet big = 1/3^50\nlet f(x) = x
        show never = hitting_time(K, b, a)\nshow q = 1 - p\nshow m = if p < 1/2 then 1 else 2\nshow eigenvalues(K)",
    );
    assert_eq!(checked.status(), Status::Ok);
    let row = |text| Value::List(fractions(text).into_iter().map(Value::Number).collect());
    assert_eq!(checked.value("K"), Some(Value::List(vec![row("1/3 2/3"), row("0 1")])));
    assert_eq!(checked.value("big"), Some(Value::Number(fraction("1/717897987691852588770249"))));
    assert_eq!(checked.value("never"), Some(Value::Infinity));
    assert_eq!(checked.value("q"), Some(Value::Formula("1 - p".into())));
    assert_eq!(checked.states().last(), Some(Value::Name("b".into())));
    assert_eq!(checked.value("eigenvalues(K)"), Some(row("1 1/3")));
    for name in ["f", "m", "nothing"] {
        assert_eq!(checked.value(name), None, "{name}");
    }
    let ring = check("states k in 0..1999\nkernel K { k -> (k + 1) mod 2000 }\ncheck 1 < 2");
    let Some(Value::Sparse(entries)) = ring.value("K") else { panic!() };
    assert_eq!(entries[1999..], [(1999, 0, Value::Number(fraction("1")))]);
}

#[test]
fn a_certificate_verifies_for_its_own_spec_alone() {
    let checked = check("check 1/2 < 2/3");
    let json = checked.certificate().unwrap();
    assert_eq!(chaincheck::verify(&*json, Some(&checked)).unwrap().status, Status::Ok);
    assert!(chaincheck::verify(&*json, Some(&check("check 1/2 < 3/4"))).is_err());
    assert!(chaincheck::verify(&json[..json.len() / 2], None).is_err());
    assert!(check("check 1 < 2\ncheck (").certificate().is_err());
}

#[test]
fn a_chain_from_data_is_analysed_and_certified() {
    let dense = Chain::dense(&[7, 9], &[fractions("1/2 1/2"), fractions("1 0")]);
    let unreduced = Fraction::new_raw((-2).into(), (-4).into());
    let sparse =
        Chain::sparse(&[7, 9], [(1, 0, fraction("1")), (0, 1, unreduced), (0, 0, fraction("1/2"))]);
    for chain in [dense, sparse] {
        let checked = chaincheck::check(chain.unwrap(), &Options::default());
        assert_eq!(checked.value("stationary(K)").unwrap().numbers(), Some(fractions("2/3 1/3")));
        assert_eq!(checked.claims()[0].verdict, Verdict::Proved);
        assert_eq!(checked.states().next(), Some(Value::Number(fraction("7"))));
        chaincheck::verify(checked.certificate().unwrap(), Some(&checked)).unwrap();
    }
}

#[test]
fn data_that_is_no_chain_is_refused() {
    let one = |from, to| (from, to, fraction("1"));
    for (chain, reason) in [
        (Chain::dense(&["a", "b"], &[fractions("1 0"), fractions("1")]), "2 by 2"),
        (Chain::sparse(&["a", "a"], []), "listed twice"),
        (Chain::sparse(&[""; 0], []), "one or more"),
        (Chain::sparse(&["a"], [one(0, 1)]), "beyond"),
        (Chain::sparse(&["a"], [one(0, 0), one(0, 0)]), "twice"),
        (Chain::sparse(&["a"], [(0, 0, Fraction::new_raw(1.into(), 0.into()))]), "by 0"),
    ] {
        assert!(chain.unwrap_err().message.contains(reason), "{reason}");
    }
    for (row, states, code) in
        [("1/2 1/3", 2, "row-sum"), ("2 -1", 2, "negative"), ("1 0", 1, "limit")]
    {
        let chain = Chain::dense(&["a", "b"], &[fractions(row), fractions("1 0")]).unwrap();
        let options =
            Options { limits: Limits { states, ..Limits::default() }, ..Options::default() };
        let checked = chaincheck::check(chain, &options);
        assert_eq!((checked.status(), codes(&checked)), (Status::Error, vec![code]));
    }
}

#[test]
fn statements_are_checked_about_a_chain_from_data() {
    let pair = Label::Sequence(vec![Label::Name("a".into()), Label::Number(fraction("1/2"))]);
    let states = States::labelled([Label::Name("K".into()), pair]).unwrap();
    let chain = Chain::floats(states, Time::Steps, [(0, 1, 1.0), (1, 0, 0.1), (1, 1, 0.9)], 9);
    let ask = |weights, statements: &str| {
        let chain = chain.clone().unwrap().with_target(fractions(weights)).unwrap();
        chaincheck::check(chain.with_statements(statements), &Options::default())
    };
    let checked = ask("1 10", "check invariant\nshow t = hitting_time(K, (a, 1/2), \"K\")");
    assert_eq!((checked.status(), checked.counterexample(0)), (Status::Ok, None));
    assert_eq!(checked.value("t"), Some(Value::Number(fraction("10"))));
    assert_eq!(checked.names(), ["K", "pi", "t"]);
    chaincheck::verify(checked.certificate().unwrap(), Some(&checked)).unwrap();
    assert_eq!(ask("1 1", "check detailed_balance").counterexample(0).unwrap().states, [0, 1]);
    for again in ["states a", "kernel K = identity", "target mu = uniform"] {
        assert_eq!(codes(&ask("1 1", again)), ["declared-twice"]);
    }
}

#[test]
fn a_table_and_its_imported_spec_have_one_kernel() {
    let (text, how) =
        (",a,b\na,1,3\nb,2,0", TableOptions { normalize: true, ..Default::default() });
    let table = chaincheck::check(Source::Table(text.into(), how), &Options::default());
    assert_eq!(table.value("stationary(K)").unwrap().numbers(), Some(fractions("4/7 3/7")));
    let (spec, _) = Job::new(&Options::default()).import(text.into(), "counts.csv", how);
    assert_eq!(check(&spec.unwrap()).value("K"), table.value("K"));
}

#[test]
fn a_panic_of_the_caller_s_own_work_comes_back_to_it() {
    let panicked = std::panic::catch_unwind(|| chaincheck::with_threads(|| panic!("lost"), || ()));
    assert!(panicked.is_err());
}

#[test]
fn a_cancelled_job_proves_nothing() {
    let job = Job::new(&Options::default());
    job.clone().cancel();
    let checked = job.check("check sum(k for k in 1..10^6) > 0");
    assert_eq!((checked.status(), checked.claims()), (Status::Error, vec![]));
}

#[test]
fn a_trial_gives_up_on_a_heavy_spec_alone() {
    let gives_up = |spec: &str| {
        let job = Job::trial(&Options::default());
        assert_eq!(job.check(spec).status() == Status::Error, job.is_cancelled());
        job.is_cancelled()
    };
    assert!(!gives_up(include_str!("../../../specs/ehrenfest.chain")));
    assert!(gives_up("states k in 0..9999999\nkernel K { k -> k }"));
}

#[test]
fn a_small_stack_is_enough_for_the_deepest_spec() {
    let calls: String = (1..=120).map(|k| format!("let f{k}(x) = f{}(x)\n", k - 1)).collect();
    let nested = format!("show n = {}1{}", "abs(".repeat(125), ")".repeat(125));
    let spec =
        format!("let f0(x) = x\n{calls}states k in 0..999\nkernel K {{ k -> f120(k) }}\n{nested}");
    let all = move || {
        let analysis = Analysis::new(&spec, &Job::new(&Options::default()));
        let (checked, end) = (analysis.checked(), spec.len() as u32);
        assert_eq!(checked.value("n"), Some(Value::Number(fraction("1"))));
        assert!(checked.render(Format::Html).contains("<math"));
        chaincheck::verify(checked.certificate().unwrap(), Some(checked)).unwrap();
        assert!(analysis.hover(end).is_some() && analysis.tokens().len() > 500);
        assert_eq!(analysis.hints(Span { start: 0, end }), [(end, "= 1".to_owned())]);
        assert!(chaincheck::format(&spec).is_ok());
    };
    std::thread::Builder::new().stack_size(256 << 10).spawn(all).unwrap().join().unwrap();
}

#[test]
fn an_editor_may_ask_about_any_offset() {
    let spec = "let π = 1\ncheck π = 1";
    let analysis = Analysis::new(spec, &Job::new(&Options::default()));
    let offered = |offset| analysis.complete(offset).items.iter().any(|item| item.label == "π");
    assert_eq!([5, 17, 99].map(offered), [false, true, false]);
    assert_eq!((0..99).filter_map(|offset| analysis.hover(offset)).next().unwrap().0.start, 4);
    assert_eq!(analysis.diagnostics()[0].fixes.len(), 1);
}

#[test]
fn a_pool_of_the_caller_can_check_many_specs() {
    use rayon::prelude::*;
    let check = |n| chaincheck::check(&*format!("states a\ncheck {n} >= 0"), &Default::default());
    assert!((0..3_000).into_par_iter().all(|n| check(n).status() == chaincheck::Status::Ok));
}
