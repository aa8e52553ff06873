//! `vklab devices` lists the Vulkan devices.

use serde_json::json;
use vklab_lab::Result;
use vklab_runner::run;

use crate::exit::Exit;
use crate::options::GlobalOptions;
use crate::progress::TerminalProgress;

pub fn execute(global: &GlobalOptions) -> Result<Exit> {
    let devices = run::devices(global.settings(), &TerminalProgress::new())?;
    global.show(&json!({"devices": devices}), || vklab_report::devices(&devices))?;
    Ok(Exit::Passed)
}
