//! The host's side of the lab. vklab calls `run` for each case, and builds this again when it changes.

use vklab_sdk::{Case, Placement, Queue, Result, Work};

vklab_sdk::lab!(run);

fn run(case: &Case) -> Result {
    let n: usize = case.param("n")?;
    let signal = case.random::<f32>("x", n)?;
    let mean = |i: usize| (signal[i.max(1) - 1] + signal[i] + signal[(i + 1).min(n - 1)]) / 3.0;
    let expected: Vec<f32> = (0..n).map(mean).collect();

    let gpu = case.device(0)?;
    let x = gpu.input("x", Placement::Device, &signal)?;
    let y = gpu.output("y", Placement::Device, n)?;
    let dispatch = gpu.kernel("smooth", &[])?.cover([n]).bind(0, x).bind(1, y).push("n", n);
    case.measure(Work::list(gpu.record(Queue::Compute, [dispatch])?).bytes(8 * n))?;
    case.expect("y", y, &expected)
}
