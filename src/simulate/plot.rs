//! A path, and the exact distance to the target, plotted against time.

use super::{Place, Simulation, laws};
use crate::derivation::visible;
use crate::diagram::escape_xml;
use crate::number::Scalar;
use itertools::Itertools;
use std::io::{self, Write};
use unicode_width::UnicodeWidthStr;

/// More steps than this would only be a smear.
const PATH_STEPS: u64 = 300;
const DISTANCE_STEPS: u64 = 60;
const MOST_LEVELS: usize = 12;
const LABEL_CHARACTERS: usize = 24;
const WIDTH: f64 = 720.0;
const PANEL_HEIGHT: f64 = 250.0;
const PLOT_HEIGHT: f64 = 170.0;

/// One plot. Heights run from 0 to 1.
struct Panel {
    caption: String,
    levels: Vec<(f64, String)>,
    /// A time, its height, and what pointing at it shows.
    points: Vec<(f64, f64, String)>,
    /// For a path that holds each height until its next point, the time at which it ends.
    end: Option<f64>,
}

pub fn svg(simulation: &Simulation, out: &mut impl Write) -> io::Result<()> {
    let panels = match simulation.request.time {
        Some(end) => [Some(jumps_panel(simulation, end)?), None],
        None => steps_panels(simulation),
    };
    let panels: Vec<_> = panels.into_iter().flatten().collect();
    let labels = panels.iter().flat_map(|panel| &panel.levels);
    let margin = 24.0 + 7.5 * labels.map(|(_, label)| label.width()).max().unwrap_or(0) as f64;
    let height = PANEL_HEIGHT * panels.len() as f64;
    writeln!(
        out,
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{WIDTH}\" height=\"{height}\" \
         viewBox=\"0 0 {WIDTH} {height}\" role=\"img\" font-family=\"sans-serif\" \
         font-size=\"12\">\n<title>{}</title>\n<rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>",
        text(&panels[0].caption)
    )?;
    for (place, panel) in panels.iter().enumerate() {
        panel.draw(margin, PANEL_HEIGHT * place as f64, out)?;
    }
    writeln!(out, "</svg>")
}

fn text(words: &str) -> String {
    escape_xml(&visible(words)).into()
}

fn steps_panels(simulation: &Simulation) -> [Option<Panel>; 2] {
    let (path, (past, steps)) = (simulation.excerpt(PATH_STEPS), simulation.span());
    let origin = path.iter().find(|&&(time, _)| time == 0).expect("every path has a time 0").1;
    let (shown, total) = (path.len() as u64 - 1, past + steps);
    let part = if shown < total { format!(" ({shown} of its {total} steps)") } else { "".into() };
    let path = path.into_iter().map(|(time, state)| (time as f64, state)).collect_vec();
    [Some(path_panel(simulation, &path, &part)), distance_panel(simulation, origin)]
}

fn jumps_panel(simulation: &Simulation, end: f64) -> io::Result<Panel> {
    let stays = simulation.first_stays(end, PATH_STEPS)?;
    let until = stays.last().map_or(end, |stay| stay.until);
    let part = if until < end { format!(" (its first {PATH_STEPS} jumps)") } else { "".into() };
    let path = stays.iter().map(|stay| (stay.from, stay.state)).collect_vec();
    Ok(Panel { end: Some(until), ..path_panel(simulation, &path, &part) })
}

fn path_panel(simulation: &Simulation, path: &[(f64, Place)], part: &str) -> Panel {
    let Simulation { request, laws } = simulation;
    let states = path.iter().map(|&(_, state)| state);
    let few = simulation.is_finite() && request.space.len() <= MOST_LEVELS;
    let visited = states.minmax().into_option().filter(|_| !few);
    let (low, high) = visited.unwrap_or_else(|| simulation.sample().into_inner());
    let height = |state: Place| (state - low) as f64 / (high - low).max(1) as f64;
    let name = |state| simulation.name(state);
    let level = |state| (height(state), shortened(name(state)));
    let stride = ((high - low) as usize + 1).div_ceil(MOST_LEVELS);
    let (kernel, start, seed) = (&request.kernel.name, &laws.start.name, request.seed);
    let point = |&(time, state): &(f64, Place)| (time, height(state), name(state));
    Panel {
        caption: format!("A path of {kernel} from {start}, seed {seed}{part}"),
        levels: (low..=high).step_by(stride).map(level).collect(),
        points: path.iter().map(point).collect(),
        end: None,
    }
}

fn shortened(label: String) -> String {
    match label.char_indices().nth(LABEL_CHARACTERS) {
        Some((end, _)) => format!("{}…", &label[..end]),
        None => label,
    }
}

/// A path that starts from the target is at distance 0 throughout, so it is taken given its X₀.
fn distance_panel(simulation: &Simulation, origin: Place) -> Option<Panel> {
    let Simulation { request, laws } = simulation;
    let reference = laws.reference.as_ref().filter(|_| simulation.is_finite())?;
    let from = match &laws.start {
        start if start.name == reference.name => &laws::point(request, origin),
        start => start,
    };
    let distances = laws.distances(request, from, request.steps.min(DISTANCE_STEPS));
    let point = |(time, distance): (u32, &Scalar)| {
        let decimal = crate::derivation::digits::near(distance).to_decimal(6)?;
        let height = decimal.parse().ok()?;
        let exact = distance.bits() <= 64;
        Some((
            time.into(),
            height,
            if exact { distance.to_string() } else { format!("≈ {decimal}") },
        ))
    };
    let levels = ["0", "1/4", "1/2", "3/4", "1"].iter().zip(0..);
    let (from, reference) = (&from.name, &reference.name);
    (!distances.is_empty()).then(|| Panel {
        caption: format!("Total variation distance to {reference}, starting from {from}"),
        levels: levels.map(|(&label, quarter)| (f64::from(quarter) / 4.0, label.into())).collect(),
        points: (0..).zip(&distances).filter_map(point).collect(),
        end: None,
    })
}

/// At most a dozen round times, which are multiples of 10 to the power `finest`.
fn ticks(first: f64, last: f64, finest: i32) -> impl Iterator<Item = f64> {
    let decimal = |digits: i64, power| format!("{digits}e{power}").parse().unwrap_or(f64::INFINITY);
    let mut strides = (finest..).cartesian_product([1, 2, 5]);
    let fits = |&(power, digit): &(i32, i64)| last - first <= 12.0 * decimal(digit, power);
    let (power, digit) = strides.find(fits).expect("some stride is long enough");
    let multiples = ((first / decimal(digit, power)).ceil() as i64..).take(13);
    multiples.map(move |count| decimal(count * digit, power)).take_while(move |&time| time <= last)
}

impl Panel {
    fn draw(&self, left: f64, top: f64, out: &mut impl Write) -> io::Result<()> {
        let (first, last) =
            (self.points[0].0, self.end.unwrap_or(self.points[self.points.len() - 1].0));
        let span = if last > first { last - first } else { 1.0 };
        let (right, base) = (WIDTH - 24.0, top + 40.0 + PLOT_HEIGHT);
        let x = |time: f64| left + (right - left) * (time - first) / span;
        let y = |height: f64| base - PLOT_HEIGHT * height;
        let mut label = |x: f64, y: f64, style: &str, words: &str| {
            writeln!(out, "<text x=\"{x:.1}\" y=\"{y:.1}\" {style}>{}</text>", text(words))
        };
        label(12.0, top + 22.0, "font-weight=\"bold\"", &self.caption)?;
        for (height, name) in &self.levels {
            label(left - 8.0, y(*height) + 4.0, "text-anchor=\"end\"", name)?;
        }
        for time in ticks(first, last, if self.end.is_some() { -300 } else { 0 }) {
            label(x(time), base + 18.0, "text-anchor=\"middle\"", &time.to_string())?;
        }
        label(right, base + 33.0, "text-anchor=\"end\" font-style=\"italic\"", "time")?;

        let rule = |(height, _): &(f64, String)| format!("M{left:.1} {:.1}H{right}", y(*height));
        writeln!(out, "<path stroke=\"#ddd\" d=\"{}\"/>", self.levels.iter().map(rule).join(""))?;
        let places = self.points.iter().map(|&(time, height, _)| (x(time), y(height)));
        let mut corners = places.clone().collect_vec();
        if self.end.is_some() {
            let next = places.clone().skip(1).map(|(x, _)| x).chain([right]);
            corners = places.clone().zip(next).flat_map(|((x, y), to)| [(x, y), (to, y)]).collect();
        }
        let line = corners.iter().map(|(x, y)| format!("{x:.1},{y:.1}")).join(" ");
        writeln!(out, "<polyline fill=\"none\" stroke=\"#7fa6d1\" points=\"{line}\"/>")?;
        let radius = if self.points.len() > 100 { 1.5 } else { 2.5 };
        for ((x, y), (time, _, value)) in places.zip(&self.points) {
            write!(out, "<circle cx=\"{x:.1}\" cy=\"{y:.1}\" r=\"{radius}\" fill=\"#1f4e89\">")?;
            writeln!(out, "<title>time {time}: {}</title></circle>", text(value))?;
        }
        Ok(())
    }
}
