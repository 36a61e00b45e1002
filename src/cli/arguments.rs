//! What the command line accepts.

use super::tables::TableArguments;
use crate::{Answers, ExportFormat, Format, Limits, PathFormat, Simulation};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, ColorChoice, Parser, Subcommand, ValueEnum, ValueHint};
use std::path::PathBuf;

const EXAMPLES: &str = "\
Examples:
  chaincheck specs/*.chain                     Prove or refute every claim
  chaincheck ehrenfest.chain --set N=20 -q     Verdicts only, for a larger instance
  chaincheck weather.csv                       Analyse a matrix from a spreadsheet
  chaincheck specs --format latex --standalone --answers hide > sheet.tex
  chaincheck specs --format markdown --out proofs --diff
  chaincheck specs --certificates certs && chaincheck verify certs

Exit codes:
  0  Every check was proved, and every refute refuted
  1  A claim came out otherwise or undecided, a certificate was rejected, or a file would change
  2  A file or the call is invalid";

/// Exact, explained and certified proofs about Markov chains.
#[derive(Parser)]
#[command(name = "chaincheck", version, after_help = EXAMPLES)]
#[command(args_conflicts_with_subcommands = true, subcommand_negates_reqs = true)]
#[command(arg_required_else_help = true)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub check: Check,
    /// When to use colour; `auto` is on a terminal, unless NO_COLOR is set
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto")]
    #[arg(num_args = 0..=1, default_missing_value = "always")]
    pub color: ColorChoice,
}

#[derive(Subcommand)]
pub enum Command {
    /// Check saved certificates again, with the trusted core alone
    #[command(after_help = "Examples:\n  chaincheck verify certs\n  \
        chaincheck verify certs/oz.cert.json --spec specs/oz.chain")]
    Verify(Verify),
    /// Draw an exact sample path
    #[command(after_help = "Examples:\n  chaincheck simulate oz.chain --steps 1000\n  \
        chaincheck simulate oz.chain --steps 50 --from rain --seed 7 --format svg > path.svg")]
    Simulate(Simulate),
    /// Draw a kernel's states and arrows
    #[command(after_help = "Example:\n  chaincheck draw oz.chain > oz.svg")]
    Draw(Draw),
    /// Print a table as a spec
    #[command(after_help = "Example:\n  chaincheck import counts.csv --normalize > brands.chain")]
    Import {
        /// A CSV, Excel, Matrix Market, PRISM or Storm file; `-` is standard input
        #[arg(value_name = "TABLE", value_hint = ValueHint::FilePath)]
        path: PathBuf,
        #[command(flatten)]
        table: TableArguments,
        #[command(flatten)]
        limits: LimitOptions,
    },
    /// Print a kernel for other tools, with exact entries
    #[command(after_help = "Example:\n  chaincheck export oz.chain --format prism > oz.pm")]
    Export {
        /// What to write
        #[arg(long, default_value = "csv")]
        format: ExportFormat,
        #[command(flatten)]
        chain: KernelChoice,
    },
    /// Tidy specs in place
    #[command(after_help = "Examples:\n  chaincheck fmt specs\n  chaincheck fmt --check specs")]
    Fmt {
        /// Specs, folders or quoted patterns; `-` formats standard input to standard output
        #[arg(required = true, value_name = "FILE", value_hint = ValueHint::AnyPath)]
        paths: Vec<PathBuf>,
        /// Write nothing, show what would change, and exit 1 if anything would
        #[arg(long)]
        check: bool,
    },
    /// Serve an editor over the Language Server Protocol
    Lsp {
        /// Many clients pass this; it is the only transport
        #[arg(long, hide = true)]
        stdio: bool,
    },
    /// Explain a diagnostic's code, or list the codes
    #[command(after_help = "Example:\n  chaincheck explain row-sum")]
    Explain {
        /// As a diagnostic prints it
        code: Option<String>,
    },
    /// Print a shell's completion script
    #[command(after_help = "Example:\n  source <(chaincheck completions bash)")]
    Completions { shell: clap_complete::Shell },
}

#[derive(Args)]
pub struct Check {
    /// Specs, tables, folders of specs or quoted patterns; `-` is standard input
    #[arg(required = true, value_name = "FILE", value_hint = ValueHint::AnyPath)]
    pub paths: Vec<PathBuf>,
    /// How to write the results
    #[arg(long, default_value = "text", value_parser = report_format())]
    pub format: Format,
    /// Write one file for each spec into this folder
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    pub out: Option<PathBuf>,
    /// With --out: write nothing, show what would change, and exit 1 if anything would
    #[arg(long, requires = "out")]
    pub diff: bool,
    /// Also save a certificate for each spec into this folder
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    pub certificates: Option<PathBuf>,
    /// Write a whole document; without --out, one handout of all the specs
    #[arg(long)]
    pub standalone: bool,
    /// With --standalone: the title at the head of the document
    #[arg(long, value_name = "TEXT", requires = "standalone")]
    pub title: Option<String>,
    /// With --standalone: a line under the title
    #[arg(long, value_name = "TEXT", requires = "standalone")]
    pub subtitle: Option<String>,
    /// How much to write of the solutions of exercises
    #[arg(long, default_value = "show")]
    pub answers: Answers,
    /// Print questions, verdicts and values only
    #[arg(short, long, conflicts_with = "full")]
    pub quiet: bool,
    /// Print every step, however many states there are
    #[arg(long)]
    pub full: bool,
    /// Check again whenever a file is saved
    #[arg(long)]
    pub watch: bool,
    #[command(flatten)]
    pub reading: Reading,
}

fn report_format() -> impl TypedValueParser<Value = Format> {
    let named = |name: String| Format::ALL.into_iter().find(|format| format.name() == name);
    PossibleValuesParser::new(Format::ALL.map(|format| format.name()))
        .map(move |name| named(name).expect("only these names are accepted"))
}

#[derive(Args)]
pub struct Verify {
    /// Certificates, folders of them or quoted patterns; `-` is standard input
    #[arg(required = true, value_name = "CERT", value_hint = ValueHint::AnyPath)]
    pub paths: Vec<PathBuf>,
    /// Also check that they are about this file
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub spec: Option<PathBuf>,
    #[command(flatten)]
    pub reading: Reading,
}

#[derive(Args)]
pub struct Simulate {
    /// How many steps to take after time 0
    #[arg(long, value_name = "N", required_unless_present = "time")]
    #[arg(value_parser = clap::value_parser!(u64).range(..=Simulation::MOST_STEPS))]
    pub steps: Option<u64>,
    /// For rates: the time up to which the path runs
    #[arg(long, value_name = "T", conflicts_with_all = ["steps", "past"])]
    pub time: Option<f64>,
    /// The same seed gives the same path on every machine
    #[arg(long, value_name = "S", default_value_t = 0)]
    pub seed: u64,
    /// Start at this state, or from this `dist`, and not from the target
    #[arg(long, value_name = "STATE", allow_hyphen_values = true)]
    pub from: Option<String>,
    /// Extend a stationary path this many steps back from time 0
    #[arg(long, value_name = "M", default_value_t = 0)]
    #[arg(value_parser = clap::value_parser!(u64).range(..=Simulation::MOST_STEPS))]
    pub past: u64,
    /// What to write
    #[arg(long, default_value = "text")]
    pub format: PathFormat,
    #[command(flatten)]
    pub chain: KernelChoice,
}

#[derive(Args)]
pub struct Draw {
    /// What to write
    #[arg(long, default_value = "svg")]
    pub format: Picture,
    /// Label the arrows with the flows pi(i)·K(i, j)
    #[arg(long)]
    pub flows: bool,
    #[command(flatten)]
    pub chain: KernelChoice,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Picture {
    Svg,
    Dot,
}

/// One kernel of one file.
#[derive(Args)]
pub struct KernelChoice {
    /// A spec or a table; `-` is a spec on standard input
    #[arg(value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub path: PathBuf,
    /// Which kernel, if the file has several
    #[arg(long, value_name = "K")]
    pub kernel: Option<String>,
    #[command(flatten)]
    pub reading: Reading,
}

/// The options of every command that reads a chain.
#[derive(Args)]
pub struct Reading {
    /// Override a `let`, or pin a `param`; may be repeated
    #[arg(long = "set", value_name = "NAME=VALUE", value_parser = setting)]
    pub settings: Vec<(String, String)>,
    #[command(flatten)]
    pub table: TableArguments,
    #[command(flatten)]
    pub limits: LimitOptions,
}

fn setting(text: &str) -> Result<(String, String), &'static str> {
    let parts = text.split_once('=').map(|(name, value)| (name.trim(), value.trim()));
    let parts = parts.filter(|(name, value)| !name.is_empty() && !value.is_empty());
    let (name, value) = parts.ok_or("write a name and a value, as in N=20")?;
    Ok((name.into(), value.into()))
}

#[derive(Args)]
#[command(next_help_heading = "Limits for each file")]
pub struct LimitOptions {
    /// States of a space, and items of a sequence or set
    #[arg(long, value_name = "N", default_value_t = Limits::default().states)]
    max_states: u64,
    /// Stored entries of one matrix
    #[arg(long, value_name = "N", default_value_t = Limits::default().transitions)]
    max_transitions: u64,
    /// Bits in one number
    #[arg(long, value_name = "N", default_value_t = Limits::default().bits)]
    max_bits: u64,
    /// Megabytes of stored values
    #[arg(long, value_name = "MB", default_value_t = Limits::default().memory)]
    max_memory: u64,
    /// Millions of work units, each about one multiplication
    #[arg(long, value_name = "N", default_value_t = Limits::default().work)]
    max_work: u64,
}

impl LimitOptions {
    pub fn get(&self) -> Limits {
        Limits {
            states: self.max_states,
            transitions: self.max_transitions,
            bits: self.max_bits,
            memory: self.max_memory,
            work: self.max_work,
        }
    }
}
