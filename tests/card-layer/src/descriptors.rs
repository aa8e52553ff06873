//! Tracks which buffers each descriptor set points at.

use std::collections::BTreeMap;

use ash::vk;

use crate::boundary::array;
use crate::device::with_device;
use crate::objects;

const BUFFER_TYPES: [vk::DescriptorType; 4] = [
    vk::DescriptorType::STORAGE_BUFFER,
    vk::DescriptorType::STORAGE_BUFFER_DYNAMIC,
    vk::DescriptorType::UNIFORM_BUFFER,
    vk::DescriptorType::UNIFORM_BUFFER_DYNAMIC,
];

/// The buffers that a descriptor set points at. A freed set is remembered until its pool is
/// destroyed or its handle is reused.
pub struct DescriptorSet {
    pool: vk::DescriptorPool,
    /// The key is the binding and the array element.
    pub buffers: BTreeMap<(u32, u32), vk::Buffer>,
}

pub unsafe extern "system" fn allocate_sets(
    handle: vk::Device,
    info: *const vk::DescriptorSetAllocateInfo,
    out: *mut vk::DescriptorSet,
) -> vk::Result {
    // SAFETY: the caller's arguments go below unchanged. On success `out` holds the sets
    // asked for.
    unsafe {
        with_device(handle, |device| {
            (device.below.fp_v1_0().allocate_descriptor_sets)(handle, info, out).result()?;
            let pool = (*info).descriptor_pool;
            let sets = array(out, (*info).descriptor_set_count).iter();
            let empty = sets.map(|&set| (set, DescriptorSet { pool, buffers: BTreeMap::new() }));
            device.objects().descriptor_sets.extend(empty);
            Ok(())
        })
    }
}

pub unsafe extern "system" fn update_sets(
    handle: vk::Device,
    write_count: u32,
    writes: *const vk::WriteDescriptorSet,
    copy_count: u32,
    copies: *const vk::CopyDescriptorSet,
) {
    // SAFETY: the caller's arguments go below unchanged. A write of a buffer type has its
    // `p_buffer_info`.
    unsafe {
        with_device(handle, |device| {
            let writes = array(writes, write_count);
            device.below.update_descriptor_sets(writes, array(copies, copy_count));
            let sets = &mut device.objects().descriptor_sets;
            for write in writes.iter().filter(|write| BUFFER_TYPES.contains(&write.descriptor_type))
            {
                let Some(set) = sets.get_mut(&write.dst_set) else { continue };
                let slots = (write.dst_array_element..).map(|element| (write.dst_binding, element));
                let infos = array(write.p_buffer_info, write.descriptor_count);
                set.buffers.extend(slots.zip(infos.iter().map(|info| info.buffer)));
            }
        })
    }
}

pub unsafe extern "system" fn destroy_pool(
    handle: vk::Device,
    pool: vk::DescriptorPool,
    allocator: *const vk::AllocationCallbacks,
) {
    // SAFETY: the caller's arguments go below unchanged.
    unsafe {
        with_device(handle, |device| {
            device.objects().descriptor_sets.retain(|_, set| set.pool != pool);
            objects::count(device, pool, -1);
            device.below.destroy_descriptor_pool(pool, allocator.as_ref());
        })
    }
}
