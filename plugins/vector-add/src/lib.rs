//! `c = a + b`, with the upload, the kernel and the download timed apart.

use vklab_sdk::{BufferDesc, Case, Placement, Queue, Result, Role, Source, Work};

vklab_sdk::lab!(run);

fn run(case: &Case) -> Result {
    let n: usize = case.param("n")?;
    let bytes = n * size_of::<f32>();
    let gpu = case.device(0)?;
    let a = case.random::<f32>("a", n)?;
    let b = case.random::<f32>("b", n)?;
    let sum: Vec<f32> = a.iter().zip(&b).map(|(a, b)| a + b).collect();

    let host_a = gpu.input("host a", Placement::Host, &a)?;
    let host_b = gpu.input("host b", Placement::Host, &b)?;
    let host_c = gpu.output("host c", Placement::HostCached, n)?;
    let a = gpu.buffer(BufferDesc::new("a", Placement::Device, Role::In), n)?;
    let b = gpu.buffer(BufferDesc::new("b", Placement::Device, Role::In), n)?;
    let c = gpu.output("c", Placement::Device, n)?;

    let add = gpu.kernel("add", &[(0, case.param("workgroup")?)])?;
    let add = add.cover([n]).bind(0, a).bind(1, b).bind(2, c).push("n", n);
    let upload = gpu.record(Queue::Transfer, [host_a.copy_to(a), host_b.copy_to(b)])?;
    let kernel = gpu.record(Queue::Compute, [add])?;
    let download = gpu.record(Queue::Transfer, [c.copy_to(host_c)])?;

    // Inputs must be in place before any measurement, to be checked as unchanged after it.
    upload.run()?;
    let upload = case.measure(Work::list(upload).phase("upload").bytes(2 * bytes))?;
    let kernel = case.measure(Work::list(kernel).phase("kernel").bytes(3 * bytes).flops(n))?;
    let download = case.measure(Work::list(download).phase("download").bytes(bytes))?;
    let moving = upload + download;
    case.metric("transfer_share", 100.0 * moving / (moving + kernel), "%", Source::Measured)?;
    case.expect("c", host_c, &sum)
}
