//! Layout, and what `draw` writes.

use crate::derivation::Term;
use crate::diagram::{
    Arrow, Diagram, DrawError, Format, Node, Picture, Point, draw, geometry::Curve,
};
use crate::limits::Budget;
use crate::number::Scalar;

const HOSTILE: &str = include_str!("../../product/render/fixtures/hostile.chain");

fn diagram(states: usize, mut chance: impl FnMut(usize, usize) -> Option<Scalar>) -> Diagram {
    let node = |state| Node { name: Term::from(state as i64), marked: false };
    let pairs = (0..states).flat_map(|from| (0..states).map(move |to| (from, to)));
    let arrow =
        |(from, to)| Some(Arrow { from, to, label: chance(from, to)?.into(), marked: false });
    Diagram {
        nodes: (0..states).map(node).collect(),
        arrows: pairs.filter_map(arrow).collect(),
        notes: Vec::new(),
    }
}

fn centres(states: usize, linked: impl Fn(usize, usize) -> bool) -> Vec<Point> {
    let picture =
        Picture::of(&diagram(states, |from, to| linked(from, to).then_some(Scalar::HALF)));
    picture.ovals.iter().map(|oval| oval.bounds.centre).collect()
}

fn distance(a: Point, b: Point) -> f64 {
    (a.x - b.x).hypot(a.y - b.y)
}

fn drawn(
    source: &str,
    kernel: Option<&str>,
    format: Format,
    flows: bool,
) -> Result<String, DrawError> {
    let report = crate::eval::check(source.into(), &Default::default(), &Budget::default());
    draw(&report, kernel, format, flows, |label| label)
}

/// Points of a curve, at most about a unit apart.
fn points(Curve([a, b, c, d]): Curve) -> impl Iterator<Item = Point> {
    let count = (distance(a, b) + distance(b, c) + distance(c, d)).ceil();
    (0..=count as u32).map(move |step| {
        let (t, s) = (f64::from(step) / count, 1.0 - f64::from(step) / count);
        a * (s * s * s) + b * (3.0 * s * s * t) + c * (3.0 * s * t * t) + d * (t * t * t)
    })
}

/// Every label is inside the picture, clear of the nodes and the other labels, and clearly nearer
/// its own arrow than any other: from its outline, and from its centre.
#[track_caller]
fn assert_legible(picture: &Picture, case: &str) {
    let ink = picture.strokes.iter().map(|stroke| (stroke.arrow, points(stroke.curve).collect()));
    let ink: Vec<(usize, Vec<Point>)> = ink.collect();
    for (place, label) in picture.labels.iter().enumerate() {
        let (bounds, case) = (label.bounds, format!("{} in {case}", label.term));
        let (low, high) = (bounds.centre - bounds.half, bounds.centre + bounds.half);
        assert!(low.x.min(low.y) >= 0.0 && high.x <= picture.size.x && high.y <= picture.size.y);
        assert!(
            picture.labels[..place].iter().all(|other| !other.bounds.overlaps(bounds)),
            "{case}"
        );
        let Some(own) = label.arrow else { continue };
        assert!(picture.ovals.iter().all(|oval| !oval.bounds.overlaps(bounds)), "{case}");
        let nearest = |is_own: bool| {
            let strokes = ink.iter().filter(|(arrow, _)| (*arrow == own) == is_own);
            strokes.flat_map(|(_, points)| points).fold((f64::MAX, f64::MAX), |(gap, far), &p| {
                let outline = Point::new(p.x.clamp(low.x, high.x), p.y.clamp(low.y, high.y));
                (gap.min(distance(p, outline)), far.min(distance(p, bounds.centre)))
            })
        };
        let ((own_gap, own_far), (gap, far)) = (nearest(true), nearest(false));
        assert!(
            own_gap < 3.5 && gap > 2.0 * own_gap + 1.0 && gap > 3.0,
            "{own_gap}, {gap}: {case}"
        );
        // The centre of a label that interrupts its arrow is on that arrow's way.
        let interrupts = ink.iter().filter(|(arrow, _)| *arrow == own).count() == 2;
        assert!(
            interrupts || far > (1.5 * own_far).min(own_far + 14.0),
            "{own_far}, {far}: {case}"
        );
    }
}

/// Legible, with every label in the picture itself and no arrow through a node.
#[track_caller]
fn assert_clear(diagram: &Diagram, case: &str) -> Picture {
    let picture = Picture::of(diagram);
    assert_legible(&picture, case);
    let mut notes = picture.notes.iter().map(ToString::to_string);
    assert_eq!(notes.find(|note| note.starts_with("The arrow")), None, "{case}");
    for point in picture.strokes.iter().flat_map(|stroke| points(stroke.curve)) {
        for oval in picture.ovals.iter().map(|oval| oval.bounds) {
            let apart = point - oval.centre;
            assert!((apart.x / oval.half.x).hypot(apart.y / oval.half.y) > 0.98, "{case}");
        }
    }
    picture
}

/// Unlike chances, so that no two arrows share a line or a label.
fn graph(states: usize, linked: impl Fn(usize, usize) -> bool) -> Diagram {
    let chance = |from: usize, to: usize| Scalar::ratio(1 + (2 * from + to) as i64 % 9, 11);
    diagram(states, |from, to| linked(from, to).then(|| chance(from, to)))
}

/// The moves and flows of each kernel in a folder of specs that is small enough for a document.
fn diagrams_in(folder: &str) -> Vec<(String, Diagram)> {
    let mut diagrams = Vec::new();
    for file in crate::tests::project(folder).read_dir().unwrap() {
        let path = file.unwrap().path();
        let source = std::fs::read_to_string(&path).unwrap();
        let report = crate::eval::check(source, &Default::default(), &Budget::default());
        let value = |node| report.log.fact(node).ok().map(crate::diagram::moves);
        let (space, target) =
            (report.log.space(), report.target().and_then(|(_, node)| value(node)));
        for (name, node) in report.kernels().filter(|_| space.len() <= 12) {
            for masses in std::iter::once(None).chain(target.as_ref().map(Some)) {
                let diagram =
                    value(node).and_then(|kernel| Diagram::of(space, &kernel, masses, None));
                let what = if masses.is_some() { "flows" } else { "moves" };
                let case = format!("the {what} of {name} in {}", path.display());
                diagrams.extend(diagram.filter(|it| it.arrows.len() <= 56).map(|it| (case, it)));
            }
        }
    }
    diagrams
}

#[test]
fn labels_are_unmistakable_in_the_moves_and_flows_of_every_spec() {
    let diagrams = diagrams_in("specs");
    assert!(diagrams.len() > 60);
    for (case, diagram) in diagrams {
        assert_clear(&diagram, &case);
    }
}

#[test]
fn the_figures_of_a_problem_sheet_are_clear_and_small() {
    let diagrams = diagrams_in("tests/product/render/figures");
    assert_eq!(diagrams.len(), 8);
    for (case, diagram) in diagrams {
        let size = assert_clear(&diagram, &case).size;
        // The line of an article, and about a quarter of its page.
        assert!(size.x < 510.0 && size.y < 270.0, "{size:?}: {case}");
    }
}

#[test]
fn labels_are_unmistakable_in_complete_graphs_rings_grids_and_returns() {
    for n in 2..=7 {
        assert_clear(&graph(n, |_, _| true), &format!("the complete graph on {n}"));
    }
    for n in 3..=12 {
        let ring = |a: usize, b| a == b || (a + 1) % n == b || (b + 1) % n == a;
        assert_clear(&graph(n, ring), &format!("the ring of {n}"));
        assert_clear(&graph(n, |a, b| b == a + 1 || b == 0), &format!("{n} returns"));
    }
    for (rows, n) in [(2, 3), (2, 5), (3, 3), (3, 4), (5, 5)] {
        let near = |a: usize, b: usize| (a / n).abs_diff(b / n) + (a % n).abs_diff(b % n) <= 1;
        assert_clear(&graph(rows * n, near), &format!("the {rows} by {n} grid"));
    }
}

#[test]
fn labels_are_unmistakable_in_random_graphs_or_else_in_the_caption() {
    let (mut random, mut captioned) = (fastrand::Rng::with_seed(12), 0);
    for (states, density) in (1..=12).flat_map(|states| [10, 20, 35, 60, 100].map(|d| (states, d)))
    {
        let mut diagram = diagram(states, |_, _| {
            let denominator = 10i64.pow(random.u32(1..5)) + 1;
            (random.u32(0..100) < density)
                .then(|| Scalar::ratio(random.i64(1..denominator), denominator))
        });
        diagram.nodes[0].name = Term::Label("W".repeat(random.usize(1..30)));
        let (picture, case) = (Picture::of(&diagram), format!("{states} states at {density}%"));
        assert_legible(&picture, &case);
        let caption: String = picture.notes.iter().map(ToString::to_string).collect();
        for Arrow { label, .. } in &diagram.arrows {
            let is_drawn = picture.labels.iter().any(|drawn| drawn.term == *label);
            assert!(is_drawn || caption.contains(&format!(" has {label}")), "{label} in {case}");
            assert!(is_drawn || diagram.arrows.len() > 15, "{label} in {case}");
            captioned += usize::from(!is_drawn);
        }
    }
    assert!(captioned > 0);
}

#[test]
fn labels_are_unmistakable_in_small_random_chains() {
    let mut random = fastrand::Rng::with_seed(16);
    for case in 0..120 {
        let states = random.usize(3..=8);
        let diagram = diagram(states, |_, _| {
            (random.usize(0..2 * states) < 5).then(|| Scalar::ratio(random.i64(1..12), 12))
        });
        assert_clear(&diagram, &format!("random chain {case}"));
    }
}

#[test]
fn loops_on_long_ovals_have_room_for_their_labels() {
    for states in 3..=12 {
        let mut ring = diagram(states, |from, to| {
            (to == from || to == (from + 1) % states).then_some(Scalar::HALF)
        });
        ring.nodes[0].name = Term::Label("W".repeat(22));
        assert_eq!(Picture::of(&ring).labels.len(), 3 * states);
    }
}

#[test]
fn a_line_runs_from_left_to_right() {
    let centres = centres(7, |from, to| from.abs_diff(to) <= 1);
    assert!(centres.windows(2).all(|pair| pair[0].x < pair[1].x && pair[0].y == pair[1].y));
}

#[test]
fn a_ring_and_a_complete_graph_are_regular_polygons() {
    let ring = |from: usize, to| (from + 3) % 7 == to;
    for (centres, step) in [(centres(7, ring), 3), (centres(7, |_, _| true), 1)] {
        let middle =
            centres.iter().fold(Point::default(), |sum, &centre| sum + centre * (1.0 / 7.0));
        let (radius, side) = (distance(middle, centres[0]), distance(centres[0], centres[step]));
        assert!(side < radius);
        for state in 0..7 {
            assert!((distance(middle, centres[state]) - radius).abs() < 0.01);
            assert!((distance(centres[state], centres[(state + step) % 7]) - side).abs() < 0.01);
        }
    }
}

#[test]
fn a_grid_is_drawn_in_rows_and_columns() {
    let centres = centres(12, |a, b| (a / 4).abs_diff(b / 4) + (a % 4).abs_diff(b % 4) == 1);
    for state in 0..12 {
        assert!((centres[state].y - centres[state / 4 * 4].y).abs() < 20.0, "{centres:?}");
        assert!((centres[state].x - centres[state % 4].x).abs() < 20.0, "{centres:?}");
    }
}

#[test]
fn flows_and_the_counterexample_are_drawn() {
    let source = "states 0..2\nkernel K { 0 -> 1; 1 -> 2; 2 -> 0: 1/2, 2: 1/2 }\ntarget pi = [1/4, 1/4, 1/2]\nrefute detailed_balance";
    insta::assert_snapshot!("svg", drawn(source, None, Format::Svg, true).unwrap());
    insta::assert_snapshot!("dot", drawn(source, None, Format::Dot, false).unwrap());
}

#[test]
fn a_countable_chain_shows_its_first_states_or_those_where_it_fails() {
    let queue = |up: &str| {
        format!(
            "states k in 0..\nkernel K {{ k -> k + 1: {up}; k -> k - 1: 1/2 if k > 0; k -> k: rest }}\ntarget pi(k) ~ (1/2)^k\n"
        )
    };
    insta::assert_snapshot!(drawn(&queue("1/4"), None, Format::Dot, false).unwrap());
    let faulty = queue("(if k == 25 then 1/3 else 1/4)") + "refute detailed_balance";
    assert!(drawn(&faulty, None, Format::Svg, false).unwrap().contains("25 ⇄ 26"));
    let text = crate::check(&*faulty, &Default::default()).render(crate::Format::Text);
    assert!(text.contains("The states are the integers k ≥ 0"));
}

#[test]
fn names_stay_text() {
    let svg = drawn(HOSTILE, None, Format::Svg, false).unwrap();
    assert!(svg.contains(">&lt;script&gt;</text>") && !svg.contains("<script"));
    let dot = drawn(HOSTILE, None, Format::Dot, false).unwrap();
    assert!(
        dot.contains(r#"[label="\\input{x}"]"#) && dot.contains(r#"[label="]\"*|[~^'"]"#),
        "{dot}"
    );
}

#[test]
fn a_large_chain_becomes_a_map_or_a_message() {
    let source =
        "states k in 1..60000\nkernel K ~ { k -> k; k -> (k mod 60000) + 1 }\ncheck 1 == 1";
    let map = drawn(source, None, Format::Svg, false).unwrap();
    assert!(map.len() < 100_000 && map.contains("60000 states"));
    assert_eq!(drawn(source, None, Format::Dot, false), Err(DrawError::TooManyArrows(120_000)));
}

#[test]
fn a_missing_choice_is_explained() {
    let source = "states a\nkernel K = identity\nkernel Q = identity\ncheck 1 == 1";
    let error = |kernel, flows| drawn(source, kernel, Format::Svg, flows).unwrap_err().to_string();
    assert!(error(None, false).contains("one of `K`, `Q` with `--kernel`"));
    assert!(error(Some("P"), false).contains("no kernel `P`"));
    assert!(error(Some("Q"), true).contains("flows need a target"));
}

#[test]
fn the_key_of_a_long_label_looks_like_no_parameter() {
    let source = "param p1 in (0, 1)\nparam q in (0, 1)\nstates a, b
        kernel K = [[rest, p1], [(p1 + q^2 + p1^3 * q) / (7 + q^5), rest]]";
    let picture = drawn(source, None, Format::Svg, false).unwrap();
    assert!(picture.contains("p′₁ = ") && !picture.contains("p₁"), "{picture}");
}
