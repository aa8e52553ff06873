//! The host's optional services, each a table with a name. `vklab.h` says what they do.

use std::ffi::{c_char, c_void};
use std::ptr;

use vklab_abi::{self as abi, Host, Status};
use vklab_results::Picture;

use super::context::serve;
use super::foreign::{fill_sized, items, put, text};
use super::services::service;
use crate::session::Stop;

type Text = *const c_char;

const MAX_PICTURES: usize = 8;

pub(super) unsafe extern "C" fn extension(_: *const Host, name: Text) -> *const c_void {
    static VULKAN: abi::Vulkan = abi::Vulkan {
        struct_size: size_of::<abi::Vulkan>() as u32,
        handles: vulkan_handles,
        buffer: vulkan_buffer,
    };
    static PICTURES: abi::Pictures =
        abi::Pictures { struct_size: size_of::<abi::Pictures>() as u32, add: add_picture };
    // SAFETY: the plug-in passes a C string.
    match unsafe { text(name) } {
        Ok(name) if name.as_bytes() == abi::VULKAN.to_bytes() => ptr::from_ref(&VULKAN).cast(),
        Ok(name) if name.as_bytes() == abi::PICTURES.to_bytes() => ptr::from_ref(&PICTURES).cast(),
        _ => ptr::null(),
    }
}

service!(vulkan_handles(context, host, device: u32, out: *mut abi::VulkanHandles) {
    let native = context.session().native(device as usize)?;
    fill_sized(out, &abi::VulkanHandles {
        struct_size: 0,
        families: native.families,
        queues: native.queues,
        instance: native.instance,
        physical_device: native.physical_device,
        device: native.device,
        get_instance_proc_addr: Some(native.get_instance_proc_addr),
    })
});

service!(vulkan_buffer(context, host, buffer: abi::Buffer, out: *mut u64) {
    put(out, context.session().native_buffer(context.index(buffer)?)?)
});

service!(add_picture(context, host, title: Text, values: *const f32, columns: u32, rows: u32) {
    let (title, pictures) = (text(title)?, &mut context.session().case.pictures);
    if columns == 0 || rows == 0 || pictures.len() == MAX_PICTURES {
        return Err(Stop::misuse(format!("adds an empty picture, or more than {MAX_PICTURES}")));
    }
    pictures.push(Picture::new(title, items(values, columns as usize * rows as usize)?, columns as usize));
    Ok(())
});
