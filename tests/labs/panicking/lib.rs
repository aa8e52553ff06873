//! A plug-in that panics in step 2.

use vklab_sdk::{Case, Placement, Queue, Result, Work};

vklab_sdk::lab!(run);

fn run(case: &Case) -> Result {
    let step: u32 = case.param("step")?;
    assert!(step != 2, "step {step} is unlucky");
    let gpu = case.device(0)?;
    let source = gpu.input("source", Placement::Device, &[step])?;
    let out = gpu.output("out", Placement::Device, 1)?;
    case.measure(Work::list(gpu.record(Queue::Transfer, [source.copy_to(out)])?))?;
    case.expect("out", out, &[step])
}
