//! How far apart the nodes stand: just far enough for every label to have a place of its own.

use super::arrange::Arrangement;
use super::geometry::{Point, Rectangle};
use super::labels::{Scene, Spot, half_size, plain};
use super::route::{self, Edge};
use itertools::Itertools;

/// The least length of an arrow between neighbours.
const SHORTEST: f64 = 36.0;
/// At each size that is tried, that length is this many times the one before.
const GROWTH: f64 = 1.11;
/// Sizes that are tried after the first that will do, in case the labels sit better.
const FURTHER: usize = 4;
/// A picture stops growing at this width or height, or at so much for each of many arrows,
/// though one that starts large may grow by half.
const LARGEST: f64 = 720.0;
const LARGEST_PER_ARROW: f64 = 14.0;

/// The shapes, and a spot for the label of each edge. A label has none if even the largest
/// picture has no place where it could not be mistaken.
pub(super) fn spread(
    arrangement: &Arrangement,
    edges: &[Edge],
    node: Point,
) -> (Scene, Vec<Option<Spot>>) {
    let size =
        |(place, edge): (usize, &Edge)| Some((place, half_size(&plain(edge.label.as_ref()?))));
    let mut queue = edges.iter().enumerate().filter_map(size).collect_vec();
    let moves = queue.iter().filter(|(place, _)| edges[*place].from != edges[*place].to);
    let gap = moves.map(|(_, half)| 1.6 * half.x).fold(SHORTEST, f64::max);
    let growth = |size: usize| GROWTH.powi(size as i32);
    let step = |size: usize| node * 2.0 + Point::new(gap, gap) * growth(size);
    let scene = |size: usize| {
        let step = step(size);
        let centre = |p: &Point| Point::new(p.x * step.x, p.y * step.y);
        let nodes = arrangement.places.iter().map(|p| Rectangle { centre: centre(p), half: node });
        let nodes = nodes.collect_vec();
        let curves = route::curves(
            edges,
            &nodes,
            arrangement.on_line,
            (step.y / (2.0 * node.y + gap)).sqrt(),
        );
        Scene::new(nodes, curves)
    };
    let extent = Rectangle::around(arrangement.places.iter().copied()).half * 2.0;
    let extent = |size| (extent.x.max(1.0) * step(size).x).max(extent.y * step(size).y);
    let largest = LARGEST.max(LARGEST_PER_ARROW * edges.len() as f64).max(1.5 * extent(0));
    let last = (0..).take_while(|&size| extent(size + 1) <= largest).count();

    let (mut fitting, mut sizes) = (Vec::new(), 0..last + 1);
    while let Some(size) = sizes.next() {
        let scene = scene(size);
        let Some(spots) =
            keeps_off_nodes(&scene, edges).then(|| all_spots(&scene, &mut queue)).flatten()
        else {
            continue;
        };
        let cost: u32 = spots.iter().flatten().map(|spot| spot.cost).sum();
        // A step in size is worth as much as moving every third label a step along its arrow.
        let badness = size * queue.len() + 3 * cost as usize;
        sizes.end = sizes.end.min(size + 1 + if cost == 0 { 0 } else { FURTHER });
        fitting.push((badness, (scene, spots)));
    }
    fitting.into_iter().min_by_key(|fit| fit.0).map(|fit| fit.1).unwrap_or_else(|| {
        let (scene, mut spots) = (scene(last), vec![None; edges.len()]);
        queue.iter().for_each(|&(place, half)| spots[place] = scene.spot(place, half, &spots));
        (scene, spots)
    })
}

fn keeps_off_nodes(scene: &Scene, edges: &[Edge]) -> bool {
    edges.iter().zip(&scene.traces).all(|(edge, trace)| {
        let mut others =
            scene.nodes.iter().enumerate().filter(|(node, _)| ![edge.from, edge.to].contains(node));
        others.all(|(_, node)| !trace.enters_oval(node.grown(Point::new(5.0, 5.0))))
    })
}

/// Lets the labels choose in turn. One that finds no place chooses first from then on.
fn all_spots(scene: &Scene, queue: &mut [(usize, Point)]) -> Option<Vec<Option<Spot>>> {
    const ROUNDS: usize = 3;
    for _ in 0..ROUNDS {
        let mut spots = vec![None; scene.curves.len()];
        let stuck = queue.iter().position(|&(place, half)| {
            spots[place] = scene.spot(place, half, &spots);
            spots[place].is_none()
        });
        match stuck {
            None => return Some(spots),
            Some(0) => return None,
            Some(turn) => queue[..=turn].rotate_right(1),
        }
    }
    None
}
