//! What is shown beside the editor: the proofs, documents to save, the chart and a path.

use crate::{Checked, job, marks};
use chaincheck::{
    Answers, Convergence, Error, Format, PathFormat, Printer, Simulation, Style, Walk,
};
use serde::Deserialize;
use serde_json::{Value, json};

/// How many states are offered as starts.
const MOST_STARTS: usize = 512;

pub fn summary(Checked { places, analysis, .. }: &Checked) -> Value {
    let (checked, mut html) = (analysis.checked(), Vec::new());
    let printer = Printer::new(Format::Html.into(), 1);
    let tally = printer.file(0, checked, &mut html).expect("memory takes any bytes");
    let status = checked.status().name();
    let problems = marks::problems(places, analysis.diagnostics());
    let starts: Vec<_> = checked.starts().take(MOST_STARTS).collect();
    let first_state = starts.iter().find(|start| !checked.distributions().any(|law| law == *start));
    json!({
        "status": status, "tally": tally.to_string().replace(" in 1 file", ""), "problems": problems,
        "html": String::from_utf8_lossy(&html), "kernels": checked.kernels(), "starts": starts,
        "firstState": first_state,
    })
}

/// A whole document in the format of this name, or else the certificate.
pub fn write(Checked { analysis, .. }: &Checked, format: &str, hidden: bool) -> Value {
    let checked = analysis.checked();
    let answers = if hidden { Answers::Hide } else { Answers::Show };
    outcome(match Format::ALL.into_iter().find(|known| known.name() == format) {
        Some(format) => {
            let standalone = format.is_typeset();
            Ok(checked.render(Style { format, standalone, answers, ..Style::default() }).into())
        }
        None => checked
            .certificate()
            .map(|json| String::from_utf8_lossy(&json).into())
            .map_err(Error::new),
    })
}

fn outcome(result: Result<Value, Error>) -> Value {
    result
        .map_or_else(|error| json!({ "refusal": error.message }), |value| json!({ "value": value }))
}

#[derive(Deserialize)]
pub struct Run {
    kernel: String,
    from: String,
    /// In steps, or for rates in time.
    length: f64,
    seed: u64,
}

impl Run {
    fn simulation(&self, Checked { analysis, .. }: &Checked) -> Result<Simulation, Error> {
        let is_rates = analysis.checked().kernels().contains(&(&self.kernel, true));
        let walk = Walk {
            kernel: Some(&self.kernel),
            from: Some(&self.from),
            steps: if is_rates { 0 } else { self.length as u64 },
            past: 0,
            time: is_rates.then_some(self.length),
            seed: self.seed,
            format: PathFormat::Svg,
        };
        Simulation::new(analysis.checked(), walk, &job(&[]))
    }

    pub fn converge(&self, checked: &Checked) -> Value {
        outcome(self.simulation(checked).and_then(|simulation| {
            let most = Convergence::MOST_STATES;
            let too_many = || Error::new(format!("the chart has room for at most {most} states"));
            let Convergence { states, reference, interval, laws } =
                simulation.convergence().ok_or_else(too_many)?;
            Ok(json!({ "states": states, "reference": reference, "interval": interval, "laws": laws }))
        }))
    }

    pub fn sample(&self, checked: &Checked) -> Value {
        outcome(self.simulation(checked).and_then(|simulation| {
            let mut svg = Vec::new();
            simulation.write(&mut svg).map_err(Error::new)?;
            Ok(String::from_utf8_lossy(&svg).into())
        }))
    }
}
