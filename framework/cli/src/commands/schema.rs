//! `vklab schema` prints the JSON Schema of a manifest or of a plan.

use clap::Args;
use vklab_lab::{Result, schema};

use crate::exit::Exit;
use crate::output;

/// The arguments of `vklab schema`.
#[derive(Args)]
pub struct Arguments {
    /// The kind of file
    #[arg(default_value = "manifest", value_parser = ["manifest", "plan"])]
    of: String,
}

pub fn execute(arguments: Arguments) -> Result<Exit> {
    let schema = if arguments.of == "plan" { schema::of_plan() } else { schema::of_manifest() };
    output::print(&schema)?;
    Ok(Exit::Passed)
}
