//! `vklab isa` shows a shader's stages from GLSL to a card's assembly.

use std::path::PathBuf;

use clap::Args;
use vklab_lab::{Error, Result};

use crate::exit::Exit;
use crate::options::{CompileOptions, GlobalOptions};

/// The arguments of `vklab isa`.
#[derive(Args)]
pub struct Arguments {
    /// A GLSL compute shader, or a .spv file
    file: PathBuf,
    /// A profile such as mi50 or h100, or a YAML file
    #[arg(long, value_name = "GPU")]
    gpu: String,
    /// Show only the stages with one of these in their name, such as glsl, spir-v, nir, aco or assembly; or `none`
    #[arg(long = "stage", value_name = "NAME[,NAME...]", value_delimiter = ',')]
    stages: Vec<String>,
    #[command(flatten)]
    compile: CompileOptions,
}

pub fn execute(global: &GlobalOptions, arguments: Arguments) -> Result<Exit> {
    let Arguments { file, gpu, stages, compile } = arguments;
    if gpu == "all" {
        return Err(Error::Usage(
            "--gpu: `isa` shows one GPU; `occupancy FILE --gpu all` compares them".into(),
        ));
    }
    let Some(mut inspections) = compile.inspect(global, file, &[gpu])? else {
        return Ok(Exit::Failed);
    };
    let mut inspection = inspections.pop().expect("each GPU has an inspection");
    let names = Vec::from_iter(inspection.stages.iter().map(|stage| stage.name.clone()));
    if let Some(wanted) =
        stages.iter().find(|it| *it != "none" && !names.iter().any(|name| is_chosen(name, it)))
    {
        let no_compiler =
            inspection.estimated_because.iter().filter(|_| inspection.compiler.is_none());
        let reasons = no_compiler.chain(&inspection.notes).map(|why| format!("\nnote: {why}"));
        return Err(Error::Usage(format!(
            "--stage {wanted}: the stages here are {}{}",
            names.join("; "),
            String::from_iter(reasons)
        )));
    }
    inspection.stages.retain(|stage| {
        stages.is_empty() || stages.iter().any(|wanted| is_chosen(&stage.name, wanted))
    });
    global.show(&inspection, || vklab_report::isa(&inspection))?;
    Ok(Exit::Passed)
}

/// A stage is chosen by any part of its name, in either case and with or without hyphens.
fn is_chosen(stage: &str, wanted: &str) -> bool {
    let plain = |name: &str| name.to_lowercase().replace('-', "");
    plain(stage).contains(&plain(wanted))
}
