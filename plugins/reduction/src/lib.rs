//! The sum, minimum and maximum of integers, by atomics, a tree in LDS, and subgroups.

use vklab_sdk::{BufferDesc, Case, Device, Kernel, Placement, Queue, Result, Role, Stop, Work};

vklab_sdk::lab!(run);

/// Every shader has workgroups of this size.
const LANES: usize = 256;
/// The sum, minimum and maximum of no values.
const EMPTY: [i32; 3] = [0, i32::MAX, i32::MIN];

fn run(case: &Case) -> Result {
    let n: usize = case.param("n")?;
    let items: usize = case.param("items")?;
    let gpu = case.device(0)?;
    if 4 * n > gpu.limits.binding_bytes {
        return Err(case.skip("the values do not fit in one binding"));
    }
    let values = case.random::<i32>("values", n)?;
    let result = gpu.buffer(BufferDesc::new("result", Placement::Device, Role::InOut), 3)?;
    result.write(&EMPTY)?;

    let dispatch = kernel(case, &gpu, items)?.dispatch([n.div_ceil(LANES * items)]).push("n", n);
    let dispatch = dispatch.bind(0, gpu.input("values", Placement::Device, &values)?);
    let work = Work::list(gpu.record(Queue::Compute, [dispatch.bind(1, result)])?);
    // A kernel that skips atomics which change nothing must not profit from the last sample.
    case.measure(work.bytes(4 * n).reset(|| result.write(&EMPTY)))?;

    let reference = values.iter().fold(EMPTY, |[sum, minimum, maximum], &value| {
        [sum.wrapping_add(value), minimum.min(value), maximum.max(value)]
    });
    case.expect("result", result, &reference)
}

/// The model has every wave size. A device that lacks the one asked for uses its own, and says so.
fn kernel<'c>(case: &Case, gpu: &Device<'c>, items: usize) -> Result<Kernel<'c>> {
    let shader: &str = case.param("kernel")?;
    let wave: u32 = case.param("wave_size")?;
    if wave != 0 {
        match gpu.kernel_with(shader, &[(0, items.into())], Some(wave)) {
            Err(Stop::Unsupported) => case
                .note(&format!("the device has no waves of {wave}, so this ran in its own size"))?,
            kernel => return kernel,
        }
    }
    gpu.kernel(shader, &[(0, items)])
}
