//! What is proved for all values is proved under every admissible `--set`.

use crate::certificate;
use crate::limits::Budget;
use crate::proof::Verdict;
use crate::report::Status;
use crate::tests::symbolic::spec::Spec;
use fastrand::Rng;

const HEAD: &str = "param p in [0, 1]
states k in 0..1
kernel K = [[1 - p, p], [p, 1 - p]]
let one(x) = 1
let first(x, y) = x
let unless_zero(x) = p == 0 or x > 0
let pick(c, x, y) = if c then x else y
let inverse(x) = 1 / x
let ignoring(x) = one(1 / x)
";

/// The ends of the range, every pole that [`Writer`] can make, and one ordinary point.
const POINTS: [&str; 4] = ["0", "1", "1/2", "2/7"];

fn pinned(source: &str, p: &str) -> Spec {
    Spec::pinned(source, &[("p".into(), p.into())])
}

#[test]
fn an_unused_value_must_be_defined() {
    let statements = [
        "check [1/p, 1][2] == 1",
        "check one(1/p) == 1",
        "check all(true for i in 1..2, t = 1/p)",
        "check len([stationary(K)]) == 1",
        "check unless_zero(1/p)",
        "check any([true, 1/p > 0])",
        "check not (1/p < 1 in 5..100000)",
        "check p > 1/2 or one(1/p) == 1",
        "check (if p > 1/2 then 1 else one(1/p)) == 1",
        "check len(remove([1/p, 1], 1)) == 1",
        "check len([1 for i in 1..2, t = 1/p if i > 2]) == 0",
        "check (if p > 1/2 then [1] else {1})[1] == 1",
        "check 1 in [1, if p > 1/2 then 2 else 3]",
        "show one(1/p)",
        "let c = ignoring(p)",
        "let long = [1/p, 1..100000]",
        "kernel L = [K / p, K][2]",
        "dist mu = first(uniform, 1/p)",
    ];
    for statement in statements {
        let source = format!("{HEAD}{statement}");
        assert_eq!(pinned(&source, "0").0.status(), Status::Error, "{statement}");
        let general = Spec::new(&source);
        assert_eq!(
            (general.0.status(), general.verdicts()),
            (Status::Error, vec![]),
            "{statement}"
        );
    }
    Spec::new(&format!("{HEAD}check one(1/p) == 1")).reports("division-by-zero", "p = 0");
}

#[test]
fn one_that_may_be_undefined_leaves_the_claim_undecided() {
    let spec = Spec::new(&format!("{HEAD}check one(1 / (p^2 - 1/2)) == 1"));
    spec.reports("undecided", "not used");
    assert_eq!(spec.verdicts(), []);
}

#[test]
fn one_that_is_defined_where_it_is_reached_leaves_no_trace_in_the_certificate() {
    let saved = |claim: &str| {
        let spec = Spec::new(&format!("{HEAD}check {claim}\ncheck len([2, p < 1]) == 2")).passes();
        let mut json = Vec::new();
        certificate::write(&spec.0.log, &spec.0.goals(), &mut json).unwrap();
        certificate::verify(json, &Budget::default()).unwrap().log.steps().len()
    };
    let claims = [
        "p == 0 or one(UNUSED) == 1",
        "not (p > 0 and one(UNUSED) == 2)",
        "(if p == 0 then 1 else if p < 1 then one(UNUSED) else 1) == 1",
        "all(p == 0 or all(true for j in 1..2, t = UNUSED) for i in 1..2)",
        "not (0 < p < one(UNUSED) - 1)",
    ];
    for claim in claims {
        assert_eq!(saved(&claim.replace("UNUSED", "1/p")), saved(&claim.replace("UNUSED", "0")));
    }
}

/// Writes expressions that often have a pole, and often drop or guard it.
struct Writer {
    rng: Rng,
    variables: usize,
}

impl Writer {
    /// In a form, `N` is a number, `C` a condition and `L` a list of two numbers. `V` is a new
    /// variable, in scope in the parts written `n` and `c`.
    fn fill(&mut self, form: &str, depth: usize) -> String {
        let (mut text, mut pieces) = (String::new(), form.split('$'));
        text.extend(pieces.next());
        for piece in pieces {
            let (hole, after) = piece.split_at(1);
            let bound = usize::from(hole == "n" || hole == "c");
            self.variables += bound;
            text += &match hole {
                "V" => format!("v{}", self.variables),
                _ => format!("({})", self.part(&hole.to_uppercase(), depth)),
            };
            self.variables -= bound;
            text += after;
        }
        text
    }

    fn part(&mut self, hole: &str, depth: usize) -> String {
        let leaf = depth == 0 || self.rng.u8(..5) == 0;
        if leaf && hole == "N" && self.variables > 0 && self.rng.bool() {
            return format!("v{}", self.rng.usize(..self.variables));
        }
        let forms = match (hole, leaf) {
            ("N", true) => "0; 1; 2; p; p; 1 - p; 1/p; 1/(1 - p); 1/(2*p - 1); 1/(1 + p)",
            ("C", true) => "true; false; p == 0; p > 0; p < 1; p != 1/2; p > 1/2; irreducible(K)",
            ("L", true) => "[1, 2]; [p, 1]; [1/p, 1]",
            ("N", false) => {
                "$N + $N; $N - $N; $N * $N; $N / $N; 0 * $N; $N^0; $N^(-1); abs($N); min($N, $N); \
                 one($N); one($C); one($L); first($N, $N); inverse($N); ignoring($N); \
                 pick($C, $N, $N); if $C then $N else $N; \
                 if $C then $N else if $C then $N else $N; $L[1]; $L[2]; len($L); sum($L); \
                 len(remove($L, 1)); sum($n for $V in $L); sum($n for i in 1..2, $V = $N); \
                 sum($N for i in 1..2 if $C); count($c for $V in $L); stationary(K)(0); \
                 one(stationary(K)); one(hitting_time(K, 0, 1)); sum(x for (x, y) in [$L])"
            }
            ("C", false) => {
                "$N == $N; $N <= $N; $N < $N < $N; $N >= $N in 0..9999; $N in $L; $N in {0, 1}; \
                 $N in [$N, $N]; not $C; $C and $C; $C or $C; $C or $C or $C; any([$C, $C]); \
                 unless_zero($N); first($C, $N); if $C then $C else $C; all($c for $V in $L); \
                 any($c for $V in $L); all($c for i in 1..2, $V = $N); $L == $L"
            }
            _ => {
                "[$N, $N]; [$N, $N]; swap($L, 1, 2); set($L, 1, $N); ($L ++ $L)[2..3]; \
                 if $C then $L else $L; [$n for $V in $L]; first($L, $N); \
                 if $C then $L else {1, 2}; if $C then $L else stationary(K)"
            }
        };
        let forms: Vec<_> = forms.split("; ").collect();
        let form = forms[self.rng.usize(..forms.len())];
        // Loops within loops need variables of their own.
        let own =
            |form: &str, name| form.replace(&format!("{name} in"), &format!("{name}{depth} in"));
        self.fill(&own(form, "for i"), depth.saturating_sub(1))
    }

    fn statement(&mut self) -> String {
        let forms = [
            "check $C",
            "check $C or true",
            "check one($N) == 1",
            "check not ($C and $N < $N < -9)",
            "show $N",
            "let c = $L\ncheck c[1] == c[1]",
            "let g(x) = first(x, $N)\ncheck g(1) == 1",
            "let g(s) = s + $N\ncheck one(expect(uniform, g)) == 1",
            "dist mu(s) ~ 1 + $N^2",
            "dist mu = first(uniform, $N)",
            "kernel L ~ [[1, one($N)], [$N^2, 1]]",
            "kernel L ~ {\nk -> k: 1\nk -> 1 - k: $N^2 if $C\n}",
            "kernel L ~ { k -> k: 1 + one($C) for t in $L }",
        ];
        let form = forms[self.rng.usize(..forms.len())];
        let depth = self.rng.usize(1..=3);
        self.fill(form, depth)
    }
}

/// Tries one statement for each seed, and counts those that pass and those that are errors.
fn compare_with_pinned_runs(seeds: std::ops::Range<u64>) -> (usize, usize) {
    let (mut passed, mut refused) = (0, 0);
    for seed in seeds {
        let statement = Writer { rng: Rng::with_seed(seed), variables: 0 }.statement();
        let source = format!("{HEAD}{statement}");
        let general = Spec::pinned(&source, &[]);
        let unread = |name| general.0.diagnostics.iter().any(|found| found.code.name == name);
        assert!(!unread("syntax") && !unread("unknown-name"), "{statement}");
        refused += usize::from(general.0.status() == Status::Error);
        if general.0.status() == Status::Ok {
            passed += 1;
            for p in POINTS {
                let special = pinned(&source, p);
                let found = &special.0.diagnostics;
                assert_eq!(special.0.status(), Status::Ok, "{statement}\nat p = {p}: {found:?}");
                assert!(special.verdicts().iter().all(|&verdict| verdict != Verdict::Undecided));
            }
        }
    }
    (passed, refused)
}

#[test]
fn generated_statements_that_pass_do_so_at_every_point() {
    let (passed, refused) = compare_with_pinned_runs(0..300);
    assert!(passed >= 60 && refused >= 60, "{passed} passed, {refused} were refused");
}
