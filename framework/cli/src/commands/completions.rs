//! `vklab completions` prints a shell's completion script.

use clap::{Args, Command};
use clap_complete::Shell;
use serde_json::json;
use vklab_lab::Result;

use crate::exit::Exit;
use crate::options::GlobalOptions;

/// The arguments of `vklab completions`.
#[derive(Args)]
pub struct Arguments {
    /// The shell
    shell: Shell,
}

/// `vklab` is clap's description of the whole command line.
pub fn execute(global: &GlobalOptions, arguments: Arguments, vklab: &Command) -> Result<Exit> {
    let script = script(arguments.shell, vklab);
    global.show(&json!({"script": script}), || script.clone())?;
    Ok(Exit::Passed)
}

fn script(shell: Shell, vklab: &Command) -> String {
    // The generators also offer hidden commands, so they get a copy without those.
    let shown = vklab.get_subcommands().filter(|command| !command.is_hide_set()).cloned();
    let mut command = Command::new("vklab")
        .version(env!("CARGO_PKG_VERSION"))
        .args(vklab.get_arguments().cloned())
        .subcommands(shown);
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command, "vklab", &mut script);
    String::from_utf8_lossy(&script).into()
}
