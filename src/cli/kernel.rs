//! The commands on one kernel of one file: `draw`, `export` and `simulate`.

use super::arguments::{Draw, KernelChoice, Picture, Simulate};
use super::console::{self, Result};
use super::inputs::Input;
use super::monitor::Monitor;
use crate::{Checked, DiagramFormat, ExportFormat, Job, Options, Simulation, Status, Walk};
use clap::ColorChoice;
use std::io::{self, Write};

/// A counterexample is sought for a diagram of up to this many states, with at most this many
/// million units of work.
const MARKED_STATES: usize = 1024;
const MARKING_WORK: u64 = 2000;

/// Runs a command on the declarations of a valid file. Its claims are not checked.
fn print(
    KernelChoice { path, reading, .. }: &KernelChoice,
    color: ColorChoice,
    monitor: &Monitor,
    command: impl FnOnce(&Input, Checked, &mut io::BufWriter<io::Stdout>) -> Result<io::Result<()>>,
) -> Result<Status> {
    let (input, options) =
        (reading.open(path)?, Options { skip_claims: true, ..reading.options() });
    let checked = reading.check_alone(&input, &options, monitor);
    if console::diagnose(&checked, color) == Status::Error {
        return Ok(Status::Error);
    }
    // The output may have no end, so writing must fail once nobody reads it.
    let mut out = io::BufWriter::with_capacity(1 << 16, io::stdout());
    console::unless_closed(command(&input, checked, &mut out)?.and_then(|()| out.flush()))?;
    Ok(Status::Ok)
}

pub fn export(
    chain: &KernelChoice,
    format: ExportFormat,
    color: ColorChoice,
    monitor: &Monitor,
) -> Result<Status> {
    print(chain, color, monitor, |_, checked, out| {
        checked.export(chain.kernel.as_deref(), format, out)
    })
}

pub fn simulate(arguments: &Simulate, color: ColorChoice, monitor: &Monitor) -> Result<Status> {
    let Simulate { ref chain, ref from, steps, past, time, seed, format } = *arguments;
    let steps = steps.unwrap_or(0);
    let walk = Walk {
        kernel: chain.kernel.as_deref(),
        from: from.as_deref(),
        steps,
        past,
        time,
        seed,
        format,
    };
    print(chain, color, monitor, |_, checked, out| {
        let start = |job: &_| Simulation::new(&checked, walk, job);
        Ok(monitor.follow("the start", &chain.reading.options(), start)?.write(out))
    })
}

pub fn draw(
    Draw { format, flows, chain }: &Draw,
    color: ColorChoice,
    monitor: &Monitor,
) -> Result<Status> {
    let format = match format {
        Picture::Svg => DiagramFormat::Svg,
        Picture::Dot => DiagramFormat::Dot,
    };
    print(chain, color, monitor, |input, declared, out| {
        // The claims give the counterexample to mark, unless one is faulty or heavy.
        let mut options = chain.reading.options();
        options.limits.work = options.limits.work.min(MARKING_WORK);
        let claimed = (declared.states().len() <= MARKED_STATES)
            .then(|| chain.reading.check(input, &Job::new(&options)));
        let checked = claimed.filter(|it| it.status() != Status::Error).unwrap_or(declared);
        Ok(out.write_all(checked.draw(chain.kernel.as_deref(), format, *flows)?.as_bytes()))
    })
}
