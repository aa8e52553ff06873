//! A lab on the raw-Vulkan extension. Its work changes a buffer in place, so it passes only if the
//! host resets a buffer that it does not see being used.

#![allow(unsafe_code, clippy::unwrap_used)]

use ash::vk::{self, AccessFlags as Access, Handle, PipelineStageFlags as Stage};
use vklab_sdk::{BufferDesc, Case, Placement, Queue, Result, Role, Work};

vklab_sdk::lab!(run);

fn run(case: &Case) -> Result {
    let gpu = case.device(0)?;
    let spoil = case.param("spoil")?;
    let x = gpu.input("x", Placement::Device, &[7u32])?;
    let y = gpu.buffer(BufferDesc::new("y", Placement::Device, Role::InOut), 2)?;
    y.write(&[1u32, 2])?;
    let vulkan = gpu.vulkan()?;
    let [raw_x, raw_y] = [x.vulkan()?, y.vulkan()?].map(|it| vk::Buffer::from_raw(it.handle));
    let (queue, family) = vulkan.queue(Queue::Transfer);

    // SAFETY: the handles last as long as the case, and the pool is destroyed once the device is idle.
    unsafe {
        let get_instance_proc_addr: vk::PFN_vkGetInstanceProcAddr =
            std::mem::transmute(vulkan.get_instance_proc_addr);
        let instance = vk::Instance::from_raw(vulkan.instance as u64);
        let instance = ash::Instance::load(&ash::StaticFn { get_instance_proc_addr }, instance);
        let device = ash::Device::load(instance.fp_v1_0(), Handle::from_raw(vulkan.device as u64));

        let pool = vk::CommandPoolCreateInfo::default().queue_family_index(family);
        let pool = device.create_command_pool(&pool, None).unwrap();
        let one = vk::CommandBufferAllocateInfo::default().command_pool(pool);
        let lists = device.allocate_command_buffers(&one.command_buffer_count(1)).unwrap();
        let barrier = || {
            let all = vk::MemoryBarrier::default()
                .src_access_mask(Access::MEMORY_WRITE)
                .dst_access_mask(Access::MEMORY_READ | Access::MEMORY_WRITE);
            let from = Stage::ALL_COMMANDS;
            let to = Stage::ALL_COMMANDS | Stage::HOST;
            device.cmd_pipeline_barrier(lists[0], from, to, Default::default(), &[all], &[], &[]);
        };
        device.begin_command_buffer(lists[0], &Default::default()).unwrap();
        for (from, dst_offset) in [(raw_y, 4), (raw_x, 0)] {
            barrier();
            let region = vk::BufferCopy { src_offset: 0, dst_offset, size: 4 };
            device.cmd_copy_buffer(lists[0], from, raw_y, &[region]);
        }
        barrier();
        if spoil {
            device.cmd_fill_buffer(lists[0], raw_x, 0, 4, 8);
            barrier();
        }
        device.end_command_buffer(lists[0]).unwrap();

        let submit = [vk::SubmitInfo::default().command_buffers(&lists)];
        let measured = case.measure(Work::closure(|| {
            let queue = vk::Queue::from_raw(queue as u64);
            let submitted = device.queue_submit(queue, &submit, vk::Fence::null());
            submitted.map_err(|error| case.fail(&error.to_string()))
        }));
        device.destroy_command_pool(pool, None);
        measured?;
    }
    case.expect("y", y, &[7, 1])
}
