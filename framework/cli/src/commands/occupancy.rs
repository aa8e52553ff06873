//! `vklab occupancy` works out how many waves a compute unit holds.

use std::path::PathBuf;

use clap::Args;
use serde_json::json;
use vklab_device::Footprint;
use vklab_lab::{Result, number};
use vklab_results::OccupancyReport;
use vklab_runner::inspect;

use crate::exit::Exit;
use crate::options::{CompileOptions, GlobalOptions};

/// The arguments of `vklab occupancy`.
#[derive(Args)]
pub struct Arguments {
    /// A GLSL or .spv shader to take the figures from
    #[arg(required_unless_present_all = ["registers", "workgroup"], conflicts_with_all = ["registers", "workgroup", "shared", "scalar_registers"])]
    file: Option<PathBuf>,
    /// A profile such as mi50 or h100, a YAML file, or `all`
    #[arg(long = "gpu", value_name = "GPU[,GPU...]", value_delimiter = ',', required = true)]
    gpus: Vec<String>,
    /// Vector registers of each lane
    #[arg(long, value_name = "N", value_parser = number::whole::<u32>, conflicts_with = "definitions")]
    registers: Option<u32>,
    /// Invocations in a workgroup
    #[arg(long, value_name = "N", value_parser = number::whole::<u32>)]
    workgroup: Option<u32>,
    /// LDS of a workgroup
    #[arg(long, value_name = "BYTES", default_value_t = 0, value_parser = number::whole::<u32>)]
    shared: u32,
    /// Scalar registers of each wave, which can limit on GCN
    #[arg(long, value_name = "N", value_parser = number::whole::<u32>)]
    scalar_registers: Option<u32>,
    #[command(flatten)]
    compile: CompileOptions,
}

pub fn execute(global: &GlobalOptions, arguments: Arguments) -> Result<Exit> {
    let Arguments { file, gpus, registers, workgroup, shared, scalar_registers, compile } =
        arguments;
    let (reports, notes): (Vec<OccupancyReport>, String) = match file {
        Some(file) => {
            let Some(all) = compile.inspect(global, file, &gpus)? else {
                return Ok(Exit::Failed);
            };
            all.iter().map(|it| (it.occupancy.clone(), vklab_report::inspection_notes(it))).unzip()
        }
        None => {
            let registers = registers.expect("clap requires --registers without a file");
            let workgroup = workgroup.expect("clap requires --workgroup without a file");
            let footprint =
                Footprint { registers, scalar_registers, workgroup, shared_bytes: shared };
            (inspect::occupancy(&gpus, footprint)?, String::new())
        }
    };
    let mut document = if let [one] = &reports[..] { json!(one) } else { json!({}) };
    document["gpus"] = json!(reports);
    global.show(&document, || vklab_report::occupancy(&reports) + &notes)?;
    Ok(Exit::Passed)
}
