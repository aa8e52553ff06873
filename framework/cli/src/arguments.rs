//! The command line.

use std::path::PathBuf;
use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{ArgAction, Args, Parser, Subcommand};
use vklab_device::{Number, Placement};
use vklab_lab::data::ArraySource;
use vklab_lab::number;
use vklab_results::Cache;
use vklab_runner::kernel::arguments as parse;
use vklab_runner::run::{Numa, Options};
use vklab_worker::KernelJob;

use crate::inspecting::{IsaArguments, OccupancyArguments};
use crate::{authoring, cluster, grading, publishing, studying};

/// Vulkan compute labs for a GPU-architecture course.
#[derive(Parser)]
#[command(name = "vklab", version, after_help = "Start with: vklab list, then vklab run LAB")]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
    #[command(flatten)]
    pub common: Common,
}

#[derive(Args)]
#[command(next_help_heading = "For every command")]
pub struct Common {
    /// Print one JSON document, and nothing else, on standard output
    #[arg(long, global = true)]
    pub json: bool,
    /// The folder that has experiments/ [default: the nearest upwards, else vklab's own]
    #[arg(long, global = true, value_name = "DIR")]
    pub course: Option<PathBuf>,
    /// Check every Vulkan call with the Khronos validation layer; a message fails its case. Grading never uses it
    #[arg(long, global = true)]
    pub validate: bool,
    /// Log more; twice for more still
    #[arg(short, long, global = true, action = ArgAction::Count)]
    pub verbose: u8,
}

#[derive(Subcommand)]
pub enum Command {
    /// List the Vulkan devices with their memory, queues and PCIe links
    #[command(after_help = "Example: vklab devices --json")]
    Devices,
    /// Find what stands between you and a run, and say how to fix it
    #[command(after_help = "Example: vklab doctor")]
    Doctor,
    /// List the course's labs, or one lab's parameters and sweeps
    #[command(after_help = "Example: vklab list LAB")]
    List {
        /// A name in the course, or the path of a lab's folder
        lab: Option<PathBuf>,
    },
    /// Run a lab: time each case of a sweep, and check its outputs
    #[command(after_help = "Example: vklab run LAB --set n=256,512 --out results")]
    Run(Box<RunArguments>),
    /// Run any GLSL or .spv compute shader, without a lab
    #[command(
        after_help = "Example: vklab kernel scale.comp --groups 4 --buffer 0=f32:1024:iota --push k=2 --save 0=y.npy"
    )]
    Kernel(Box<KernelArguments>),
    /// Work out how many waves a compute unit holds, what limits that, and what would raise it
    #[command(after_help = "Example: vklab occupancy --gpu mi50 --registers 50 --workgroup 256")]
    Occupancy(OccupancyArguments),
    /// Show a shader's stages from GLSL to a card's assembly, with its registers, spills and LDS
    #[command(after_help = "Example: vklab isa scale.comp --gpu mi50 --stage assembly")]
    Isa(IsaArguments),
    /// Make one HTML file, which works offline, from one or many results
    #[command(after_help = "Example: vklab report laptop/ cluster/result.json --out both.html")]
    Report(crate::reporting::Arguments),
    /// Say, case by case, whether a second result is faster or slower than a first
    #[command(after_help = crate::comparing::AFTER_HELP)]
    Compare(crate::comparing::Arguments),
    /// Write a lab's starter and manual into a folder; it never replaces a file
    #[command(after_help = "Example: vklab start LAB my-work")]
    Start(studying::StartArguments),
    /// Give the grader's verdict on a folder, for the public cases
    #[command(after_help = "Example: vklab check LAB my-work --watch")]
    Check(studying::CheckArguments),
    /// Grade a class
    #[command(
        after_help = "Example: vklab grade LAB submissions.zip --out ../grades --gradebook export.csv"
    )]
    Grade(grading::GradeArguments),
    /// Run one student of a graded class again, from the recorded files and seed
    #[command(after_help = "Example: vklab replay ../grades 1234")]
    Replay(grading::ReplayArguments),
    /// Write a whole, working lab to start from; it never replaces a file
    #[command(after_help = "Example: vklab new my-lab --lang rust")]
    New(authoring::NewArguments),
    /// Print the JSON Schema of a manifest or of a plan, for an editor
    #[command(after_help = "Example: vklab schema plan > plan.schema.json")]
    Schema {
        /// The kind of file
        #[arg(default_value = "manifest", value_parser = ["manifest", "plan"])]
        of: String,
    },
    /// Write a lab's goldens from its solution, and show what changed
    #[command(after_help = "Example: vklab bless LAB")]
    Bless {
        /// A name in the course, or the path of a lab's folder
        lab: PathBuf,
    },
    /// Prove that goldens hold, the solution gets full marks, and the starter and an empty output do not
    #[command(after_help = "Example: vklab verify")]
    Verify(authoring::VerifyArguments),
    /// Write labs for students, with no solution and no hidden case
    #[command(after_help = "Example: vklab handout --week 7 --out ../for-students")]
    Handout(publishing::HandoutArguments),
    /// Write a lab's autograder for Gradescope
    #[command(after_help = "Example: vklab autograder LAB --out autograder.zip")]
    Autograder(publishing::AutograderArguments),
    /// Write an archive of vklab and the course that runs wherever it is unpacked
    #[command(after_help = "Example: vklab package --week 7 --out vklab-students.tar.gz")]
    Package(publishing::PackageArguments),
    /// Print a shell's completions for vklab
    #[command(after_help = "Example: source <(vklab completions bash)")]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
    #[command(hide = true)]
    Gradescope { root: PathBuf },
    #[command(name = vklab_course::class::TASK_SUBCOMMAND, hide = true)]
    GradeTask { grades: PathBuf },
    #[command(name = vklab_worker::SUBCOMMAND, hide = true)]
    Worker,
}

#[derive(Args)]
pub struct RunArguments {
    /// A name in the course, or the path of a lab's folder
    pub lab: PathBuf,
    /// Give a parameter these values in place of the sweep's; a value can be a range, as in 1..8 or 4KiB..1GiB:x4
    #[arg(long = "set", value_name = "NAME=V[,V...]")]
    pub settings: Vec<String>,
    /// The manifest's sweep to run [default: full on a discrete GPU, model on the model, else quick]
    #[arg(long, value_name = "NAME")]
    pub sweep: Option<String>,
    /// Take the lab's student files, and params.yaml, from this folder
    #[arg(long, value_name = "DIR")]
    pub submission: Option<PathBuf>,
    /// Save result.json, result.csv and report.html in this folder
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    #[command(flatten)]
    pub cluster: cluster::Arguments,
    #[command(flatten)]
    pub execution: Execution,
}

#[derive(Args)]
pub struct KernelArguments {
    /// A GLSL compute shader, or a .spv file
    file: PathBuf,
    /// Workgroups to dispatch
    #[arg(long, value_name = "X[,Y[,Z]]", value_parser = parse::groups)]
    groups: [u32; 3],
    /// A buffer on set 0: a .npy or .bin file, or TYPE:COUNT[:zeros|iota|random|uninit]
    #[arg(long = "buffer", value_name = "BINDING=SOURCE", value_parser = parse::buffer)]
    buffers: Vec<(u32, ArraySource)>,
    /// A member of the push-constant block; a vector takes several values
    #[arg(long, value_name = "MEMBER=V[,V...]", value_parser = parse::push)]
    push: Vec<(String, Vec<Number>)>,
    /// A specialization constant
    #[arg(long = "spec", value_name = "ID=V", value_parser = parse::spec)]
    specs: Vec<(u32, Number)>,
    /// Save a buffer, as one dispatch on fresh inputs leaves it, to a .npy or .bin file
    #[arg(long = "save", value_name = "BINDING=FILE", value_parser = parse::save)]
    saves: Vec<(u32, PathBuf)>,
    /// Dispatch once, with no timing loop
    #[arg(long)]
    pub once: bool,
    /// The memory that holds the buffers
    #[arg(long, default_value = "device", value_parser = one_of(Placement::ALL.map(|placement| (placement.name(), placement))))]
    placement: Placement,
    /// A folder for #include to search
    #[arg(short = 'I', long, value_name = "DIR")]
    include: Vec<PathBuf>,
    #[command(flatten)]
    pub execution: Execution,
}

#[derive(Args)]
#[command(next_help_heading = "Devices and timing")]
pub struct Execution {
    /// An index, part of a name, a UUID, or model:GPU such as model:mi50 or model:h100 [default: a free one of the best kind]
    #[arg(long = "device", value_name = "D[,D...]", value_delimiter = ',')]
    devices: Vec<String>,
    /// The seed of random inputs
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = number::whole::<u64>)]
    seed: u64,
    /// Leave caches as the last run left them, or overwrite them before each sample [default: hot]
    #[arg(long, value_parser = one_of([("hot", Cache::Hot), ("cold", Cache::Cold)]))]
    cache: Option<Cache>,
    /// The longest to sample one measurement [default: 3s on a GPU, 300ms in software]
    #[arg(long, value_name = "TIME", value_parser = number::duration)]
    budget: Option<Duration>,
    /// The time of each case, without time stopped or waiting for a core [default: the manifest's, else 2min]
    #[arg(long, value_name = "TIME", value_parser = number::duration)]
    timeout: Option<Duration>,
    /// Split work so that no submit takes longer; 0 turns that off [default: 250ms on a GPU]
    #[arg(long, value_name = "TIME", value_parser = number::duration)]
    watchdog: Option<Duration>,
    /// The host memory that a case may take [default: three quarters of what is available, or 2GiB if that is more]
    #[arg(long, value_name = "SIZE", value_parser = number::whole::<u64>)]
    memory_limit: Option<u64>,
    /// Pin the worker to a NUMA node; `auto` is the first device's
    #[arg(long, value_name = "NODE|auto", value_parser = numa)]
    numa: Option<Numa>,
    /// Also run each case on the model, at two wave sizes and in two orders, to find what one run cannot
    #[arg(long)]
    cross_check: bool,
    /// Show this GPU's estimate beside each measurement, or `none` [default: the card's own profile, if it has one]
    #[arg(long, value_name = "GPU")]
    predict: Option<String>,
    /// The steps that one workgroup may take on the model; a case may take 20 times as many [default: 5e7]
    #[arg(long, value_name = "N", value_parser = number::whole::<u64>)]
    step_limit: Option<u64>,
}

pub fn one_of<T: Copy + Send + Sync + 'static, const N: usize>(
    choices: [(&'static str, T); N],
) -> impl TypedValueParser<Value = T> {
    let chosen = move |name: String| {
        choices
            .iter()
            .find(|(known, _)| *known == name)
            .map(|(_, value)| *value)
            .ok_or("no such value")
    };
    PossibleValuesParser::new(choices.map(|(name, _)| name)).try_map(chosen)
}

fn numa(text: &str) -> Result<Numa, number::NumberError> {
    if text == "auto" { Ok(Numa::Auto) } else { number::whole(text).map(Numa::Node) }
}

impl Common {
    pub fn settings(&self) -> vklab_worker::WorkerSettings {
        vklab_worker::WorkerSettings { validate: self.validate, verbosity: self.verbose }
    }
}

impl Execution {
    pub fn options(&self, common: &Common) -> Options {
        let &Self {
            seed,
            cache,
            budget,
            timeout,
            watchdog,
            memory_limit,
            numa,
            cross_check,
            step_limit,
            ..
        } = self;
        Options {
            settings: common.settings(),
            devices: self.devices.clone(),
            predict: self.predict.clone(),
            seed,
            cache,
            budget,
            timeout,
            watchdog,
            memory_limit,
            numa,
            cross_check,
            step_limit,
        }
    }
}

impl KernelArguments {
    pub fn job(self) -> KernelJob {
        let Self { file, groups, buffers, push, specs, saves, placement, include, .. } = self;
        let push = push
            .iter()
            .flat_map(|(member, values)| values.iter().map(move |&value| (member.clone(), value)));
        KernelJob { file, include, groups, buffers, placement, push: push.collect(), specs, saves }
    }
}
