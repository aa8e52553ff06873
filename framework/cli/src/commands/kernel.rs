//! `vklab kernel` runs one shader without a lab.

use std::path::PathBuf;

use clap::Args;
use vklab_device::{BindingId, Number, Placement};
use vklab_lab::Result;
use vklab_lab::data::ArraySource;
use vklab_runner::kernel::arguments as parse;
use vklab_runner::run;
use vklab_worker::KernelJob;

use crate::exit::Exit;
use crate::options::{ExecutionOptions, GlobalOptions, SourceOptions, one_of};
use crate::progress::TerminalProgress;

/// The arguments of `vklab kernel`.
#[derive(Args)]
pub struct Arguments {
    /// A GLSL compute shader, or a .spv file
    file: PathBuf,
    /// Workgroups to dispatch
    #[arg(long, value_name = "X[,Y[,Z]]", value_parser = parse::groups)]
    groups: [u32; 3],
    /// A buffer: a .npy or .bin file, or TYPE:COUNT[:zeros|iota|random|uninit]
    #[arg(long = "buffer", value_name = "[SET.]BINDING=SOURCE", value_parser = parse::buffer)]
    buffers: Vec<(BindingId, ArraySource)>,
    /// A member of the push-constant block; a vector takes several values
    #[arg(long, value_name = "MEMBER=V[,V...]", value_parser = parse::push)]
    push: Vec<(String, Vec<Number>)>,
    /// A specialization constant
    #[arg(long = "spec", value_name = "ID=V", value_parser = parse::spec)]
    specs: Vec<(u32, Number)>,
    /// Save a buffer, as one dispatch on fresh inputs leaves it, to a .npy or .bin file
    #[arg(long = "save", value_name = "[SET.]BINDING=FILE", value_parser = parse::save)]
    saves: Vec<(BindingId, PathBuf)>,
    /// Dispatch once, with no timing loop
    #[arg(long)]
    once: bool,
    /// The memory that holds the buffers
    #[arg(long, default_value = "device", value_parser = one_of(Placement::ALL.map(|placement| (placement.name(), placement))))]
    placement: Placement,
    #[command(flatten)]
    source: SourceOptions,
    #[command(flatten)]
    execution: ExecutionOptions,
}

impl Arguments {
    fn job(self) -> KernelJob {
        let Self { file, groups, buffers, push, specs, saves, placement, source, .. } = self;
        let push = push
            .iter()
            .flat_map(|(member, values)| values.iter().map(move |&value| (member.clone(), value)));
        KernelJob {
            file: source.of(file),
            groups,
            buffers,
            placement,
            push: push.collect(),
            specs,
            saves,
        }
    }
}

pub fn execute(global: &GlobalOptions, arguments: Arguments) -> Result<Exit> {
    let options = arguments.execution.options(global);
    let once = arguments.once;
    let run = run::kernel(&arguments.job(), once, &options, &TerminalProgress::new())?;
    global.show(&run, || vklab_report::run(&run))?;
    Ok(Exit::of_run(&run))
}
