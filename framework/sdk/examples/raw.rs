// Reports the handles that bindings such as ash would start from.
use vklab_sdk::{Case, Placement, Queue, Result, Work};

vklab_sdk::lab!(run);

fn run(case: &Case) -> Result {
    let n = case.param("n")?;
    let gpu = case.device(0)?;
    let data = case.random::<f32>("x", n)?;
    let x = gpu.input("x", Placement::Device, &data)?;
    let y = gpu.output("y", Placement::Device, n)?;

    let vulkan = gpu.vulkan()?;
    let buffer = y.vulkan()?;
    let (_, family) = vulkan.queue(Queue::Transfer);
    case.note(&format!("VkBuffer {:#x} is filled on queue family {family}", buffer.handle))?;
    case.measure(Work::list(gpu.record(Queue::Transfer, [x.copy_to(y)])?))?;
    case.expect("y", y, &data)
}
