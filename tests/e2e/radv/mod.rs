//! Runs vklab on real RADV, with Mesa's drm-shim in place of a card. Nothing executes there, so these
//! tests check what vklab asks of the driver, and what it makes of the answers.
//!
//! Each test is ignored unless it is asked for, as `tests/run` does once it has the shim.

mod compilers;
mod devices;
mod order;
mod sweeps;

use std::env;
use std::path::PathBuf;
use std::process::Command;

use crate::sandbox::{Output, Sandbox, repository};

/// Runs one of the scripts in `tests/shim`, and returns what it prints.
fn script(name: &str, arguments: &[&str]) -> String {
    let wrapper = env::current_exe().unwrap().with_file_name("libvklab_shim_wrapper.so");
    let mut command = Command::new(repository().join("tests/shim").join(name));
    let output = command.args(arguments).env("VKLAB_TEST_WRAPPER", wrapper).output();
    Output::from(output.unwrap()).exits(0).stdout
}

/// Returns the folder that holds RADV and the shim.
fn mesa() -> PathBuf {
    script("fetch", &[]).trim_end_matches('\n').into()
}

impl Sandbox {
    /// Makes RADV the only driver, on this card of the shim.
    pub fn shim(self, card: &str) -> Self {
        let listed = script("with-card", &[card, "env", "-0"]);
        let starts = ["AMDGPU_GPU_ID", "CARGO", "LD_", "VK_DRIVER_FILES", "VK_ICD_FILENAMES"];
        let log = self.path("shim.log");
        listed
            .split('\0')
            .filter_map(|variable| variable.split_once('='))
            .filter(|(name, _)| starts.iter().any(|start| name.starts_with(start)))
            .fold(self.env("SHIM_WRAPPER_LOG", log), |sandbox, (name, value)| {
                sandbox.env(name, value)
            })
    }

    /// Keeps RADV from offering the queue of its DMA engine.
    fn without_dma_queue(self) -> Self {
        self.env("RADV_PERFTEST", "-transfer_queue")
    }

    /// Makes RADV offer that queue, where the card has one.
    fn with_dma_queue(self) -> Self {
        self.env("RADV_PERFTEST", "transfer_queue").env("RADV_EXPERIMENTAL", "transfer_queue")
    }
}
