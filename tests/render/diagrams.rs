//! Layout, and what `draw` writes.

use crate::fixture;
use chaincheck::derivation::Term;
use chaincheck::diagram::{Arrow, Diagram, DrawError, Format, Node, Picture, Point, draw};
use chaincheck::limits::Budget;
use chaincheck::number::Scalar;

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

pub fn drawn(
    source: &str,
    kernel: Option<&str>,
    format: Format,
    flows: bool,
) -> Result<String, DrawError> {
    let report = chaincheck::eval::check(source.into(), &Default::default(), &Budget::default());
    draw(&report, kernel, format, flows)
}

#[test]
fn up_to_a_dozen_states_no_label_overlaps_another_or_leaves_the_picture() {
    let mut random = fastrand::Rng::with_seed(12);
    for (states, density) in (1..=12).flat_map(|states| [10, 20, 35, 60, 100].map(|d| (states, d)))
    {
        let mut diagram = diagram(states, |_, _| {
            let denominator = 10i64.pow(random.u32(1..5)) + 1;
            (random.u32(0..100) < density)
                .then(|| Scalar::ratio(random.i64(1..denominator), denominator))
        });
        diagram.nodes[0].name = Term::Label("W".repeat(random.usize(1..30)));
        let picture = Picture::of(&diagram);
        let arrows = picture.labels.len() - states;
        assert!(arrows >= diagram.arrows.len() / 2);
        for (place, label) in picture.labels.iter().enumerate() {
            let (bounds, case) = (label.bounds, format!("{states} states at {density}%"));
            assert!(
                picture.labels[..place].iter().all(|other| !other.bounds.overlaps(bounds)),
                "{case}"
            );
            assert!(
                place >= arrows || picture.ovals.iter().all(|oval| !oval.bounds.overlaps(bounds)),
                "{case}"
            );
            let (low, high) = (bounds.centre - bounds.half, bounds.centre + bounds.half);
            assert!(
                low.x >= 0.0
                    && low.y >= 0.0
                    && high.x <= picture.size.x
                    && high.y <= picture.size.y
            );
        }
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
    assert!(crate::rendered(&faulty, "text").contains("The states are the integers k ≥ 0"));
}

#[test]
fn names_stay_text() {
    let svg = drawn(&fixture("hostile"), None, Format::Svg, false).unwrap();
    assert!(svg.contains(">&lt;script&gt;</text>") && !svg.contains("<script"));
    let dot = drawn(&fixture("hostile"), None, Format::Dot, false).unwrap();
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
