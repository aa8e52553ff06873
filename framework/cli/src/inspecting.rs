//! `vklab occupancy` and `vklab isa`.

use std::path::PathBuf;

use clap::Args;
use serde_json::json;
use vklab_device::{Footprint, Number};
use vklab_lab::{Error, Result, number};
use vklab_results::{Inspection, OccupancyReport};
use vklab_runner::inspect::{self};
use vklab_runner::kernel::arguments as parse;
use vklab_worker::ShaderJob;

use crate::Exit;
use crate::arguments::Common;
use crate::terminal::{Terminal, show};

#[derive(Args)]
pub struct OccupancyArguments {
    /// A GLSL or .spv shader to take the figures from
    #[arg(required_unless_present_all = ["registers", "workgroup"], conflicts_with_all = ["registers", "workgroup", "shared", "scalar_registers"])]
    file: Option<PathBuf>,
    /// A profile such as mi50 or h100, a YAML file, or `all`
    #[arg(long = "gpu", value_name = "GPU[,GPU...]", value_delimiter = ',', required = true)]
    gpus: Vec<String>,
    /// Vector registers of each lane
    #[arg(long, value_name = "N", value_parser = number::whole::<u32>)]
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
    compiling: Compiling,
}

#[derive(Args)]
pub struct IsaArguments {
    /// A GLSL compute shader, or a .spv file
    file: PathBuf,
    /// A profile such as mi50 or h100, or a YAML file
    #[arg(long, value_name = "GPU")]
    gpu: String,
    /// Show only the stages with one of these in their name, such as glsl, spir-v, nir, aco or assembly; or `none`
    #[arg(long = "stage", value_name = "NAME[,NAME...]", value_delimiter = ',')]
    stages: Vec<String>,
    #[command(flatten)]
    compiling: Compiling,
}

#[derive(Args)]
struct Compiling {
    /// A specialization constant
    #[arg(long = "spec", value_name = "ID=V", value_parser = parse::spec, requires = "file")]
    specs: Vec<(u32, Number)>,
    /// A folder for #include to search
    #[arg(short = 'I', long, value_name = "DIR", requires = "file")]
    include: Vec<PathBuf>,
    /// Compile with this Vulkan device's driver [default: RADV's null device, else a card of that kind]
    #[arg(long, value_name = "D", requires = "file")]
    device: Option<String>,
}

impl Compiling {
    /// `None` once the shader's errors have been shown.
    fn inspect(
        self,
        common: &Common,
        file: PathBuf,
        gpus: &[String],
    ) -> Result<Option<Vec<Inspection>>> {
        let job = ShaderJob { file, include: self.include, specs: self.specs };
        match inspect::shader(
            &job,
            gpus,
            self.device.as_deref(),
            common.settings(),
            &Terminal::new(None),
        )? {
            Ok(inspections) => Ok(Some(inspections)),
            Err(findings) => {
                let text = vklab_report::findings(&findings);
                show(common, &json!({"error": text.trim_end(), "findings": findings}), || {
                    text.clone()
                })?;
                Ok(None)
            }
        }
    }
}

pub fn occupancy(common: &Common, arguments: OccupancyArguments) -> Result<Exit> {
    let OccupancyArguments {
        file,
        gpus,
        registers,
        workgroup,
        shared,
        scalar_registers,
        compiling,
    } = arguments;
    let (reports, notes): (Vec<OccupancyReport>, String) = match file {
        Some(file) => {
            let Some(all) = compiling.inspect(common, file, &gpus)? else {
                return Ok(Exit::Failed);
            };
            all.iter().map(|it| (it.occupancy.clone(), vklab_report::inspection_notes(it))).unzip()
        }
        None => {
            let (registers, workgroup) = registers.zip(workgroup).unwrap_or_default();
            let footprint =
                Footprint { registers, scalar_registers, workgroup, shared_bytes: shared };
            (inspect::occupancy(&gpus, footprint)?, String::new())
        }
    };
    let mut document = if let [one] = &reports[..] { json!(one) } else { json!({}) };
    document["gpus"] = json!(reports);
    show(common, &document, || vklab_report::occupancy(&reports) + &notes)?;
    Ok(Exit::Passed)
}

pub fn isa(
    common: &Common,
    IsaArguments { file, gpu, stages, compiling }: IsaArguments,
) -> Result<Exit> {
    if gpu == "all" {
        return Err(Error::Usage(
            "--gpu: `isa` shows one GPU; `occupancy FILE --gpu all` compares them".into(),
        ));
    }
    let inspected = compiling.inspect(common, file, &[gpu])?;
    let Some(mut inspection) = inspected.and_then(|mut all| all.pop()) else {
        return Ok(Exit::Failed);
    };
    let plain = |name: &str| name.to_lowercase().replace('-', "");
    let is = |stage: &str, wanted: &String| plain(stage).contains(&plain(wanted));
    let names = Vec::from_iter(inspection.stages.iter().map(|stage| stage.name.clone()));
    if let Some(wanted) =
        stages.iter().find(|it| *it != "none" && !names.iter().any(|name| is(name, it)))
    {
        return Err(Error::Usage(format!(
            "--stage {wanted}: the stages here are {}",
            names.join("; ")
        )));
    }
    inspection
        .stages
        .retain(|stage| stages.is_empty() || stages.iter().any(|wanted| is(&stage.name, wanted)));
    show(common, &inspection, || vklab_report::isa(&inspection))?;
    Ok(Exit::Passed)
}
