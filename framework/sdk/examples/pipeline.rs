// Each chunk is doubled while the next one is uploaded.
use vklab_sdk::{Case, Placement, Queue, Result, Work};

vklab_sdk::lab!(run);

fn run(case: &Case) -> Result {
    let n = case.param("n")?;
    let gpu = case.device(0)?;
    let data = case.random::<f32>("x", n)?;
    let source = gpu.input("source", Placement::Host, &data)?;
    let x = gpu.scratch("x", Placement::Device, n)?;
    let y = gpu.output("y", Placement::Device, n)?;

    let kernel = gpu.kernel("double", &[])?;
    let mut stages = Vec::new();
    for ((source, x), y) in source.chunks(4096).zip(x.chunks(4096)).zip(y.chunks(4096)) {
        let upload = gpu.record(Queue::Transfer, [source.copy_to(x)])?;
        let dispatch = kernel.cover([x.len()]).bind(0, x).bind(1, y);
        stages.push((upload, gpu.record(Queue::Compute, [dispatch])?));
    }
    case.measure(Work::closure(|| {
        for (upload, work) in &stages {
            work.submit(&[upload.submit(&[])?])?;
        }
        Ok(())
    }))?;
    case.expect("y", y, &Vec::from_iter(data.iter().map(|x| 2.0 * x)))
}
