// Times one dispatch, and checks its output.
use vklab_sdk::{Case, Placement, Queue, Result, Work};

vklab_sdk::lab!(run);

fn run(case: &Case) -> Result {
    let n = case.param("n")?;
    let gpu = case.device(0)?;
    let data = case.random::<f32>("x", n)?;
    let x = gpu.input("x", Placement::Device, &data)?;
    let y = gpu.output("y", Placement::Device, n)?;

    let dispatch = gpu.kernel("double", &[])?.cover([n]).bind(0, x).bind(1, y);
    case.measure(Work::list(gpu.record(Queue::Compute, [dispatch])?).bytes(8 * n))?;
    case.expect("y", y, &Vec::from_iter(data.iter().map(|x| 2.0 * x)))
}
