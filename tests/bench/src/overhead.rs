//! Measures what vklab adds to a time, against a loop that calls Vulkan directly.

use vklab_shader::{Compiler, Includes};

use crate::Result;
use crate::bare::{Bare, ELEMENTS};
use crate::model::{ADD, add};
use crate::process::Bench;
use crate::row::{Row, Target, measure_alternately};

const ROUNDS: usize = 41;

pub fn rows(bench: &Bench) -> Result<Vec<Row>> {
    let includes = Includes { folders: Vec::new(), confined_to: None };
    let shader = Compiler::new(None)
        .load(&bench.path(ADD), &includes)
        .map_err(|findings| format!("{findings:?}"))?;
    let arguments = add(ADD, ELEMENTS as usize);
    // Each round opens a new device, as each run of vklab does, because where the device's memory
    // and threads land affects the time.
    let kernel = measure_alternately(
        ROUNDS,
        || bench.metric(&arguments, "time"),
        || Bare::open()?.time_add(shader.spirv()),
    )?;
    let submit = measure_alternately(
        ROUNDS,
        || bench.metric("run bench/empty", "time"),
        || Bare::open()?.time_empty_submit(),
    )?;
    Ok(vec![
        kernel.row(
            "add of 1Mi, by timestamps: against ash",
            (1e3, "ms"),
            Target::Between(0.97, 1.03),
        ),
        submit.row("empty submit and wait: against ash", (1e6, "µs"), Target::AtMost(1.1)),
    ])
}
