//! The Vulkan handles behind a device and its buffers.

use std::ffi::c_void;
use std::marker::PhantomData;

use vklab_abi as abi;

use crate::error::from_status;
use crate::host::{Host, extension, fail, struct_size};
use crate::{Buffer, Device, Element, Queue, Result};

/// What a lab needs to call Vulkan itself, with any bindings. See [`Device::vulkan`].
///
/// The host owns these handles. Destroy what you make with them before the case ends. Measure your
/// own submits in a [`Work::closure`](crate::Work::closure), whose time ends once the device is idle.
/// Order them with the host's by waiting, and end them with a barrier to all commands and the host.
#[derive(Clone, Copy)]
pub struct Vulkan<'c> {
    /// `VkInstance`, of Vulkan 1.2.
    pub instance: *mut c_void,
    /// `VkPhysicalDevice`.
    pub physical_device: *mut c_void,
    /// `VkDevice`, with the features that `vklab devices --json` lists.
    pub device: *mut c_void,
    /// `vkGetInstanceProcAddr`. Transmute it to its type.
    pub get_instance_proc_addr: unsafe extern "C" fn(),
    handles: abi::VulkanHandles,
    case: PhantomData<Host<'c>>,
}

/// A [`Buffer`] as Vulkan sees it. It allows storage, uniform and transfer use on both queues.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct VulkanBuffer {
    /// `VkBuffer`.
    pub handle: u64,
    /// Where the range starts in the `VkBuffer`, in bytes.
    pub offset: u64,
    /// The size of the range, in bytes.
    pub size: u64,
}

fn table(host: Host<'_>) -> Result<&abi::Vulkan> {
    // SAFETY: that is the table of this name.
    unsafe { extension(host, abi::VULKAN) }
}

impl Vulkan<'_> {
    /// A `VkQueue`, and its family.
    pub fn queue(&self, queue: Queue) -> (*mut c_void, u32) {
        (self.handles.queues[queue as usize], self.handles.families[queue as usize])
    }
}

impl<'c> Device<'c> {
    /// The device's handles, for a lab that needs what the host lacks. On the model this gives
    /// [`Stop::Unsupported`](crate::Stop), so such a case is skipped there and cannot be graded.
    ///
    #[doc = concat!("```\n", include_str!("../examples/raw.rs"), "```")]
    pub fn vulkan(&self) -> Result<Vulkan<'c>> {
        let struct_size = struct_size::<abi::VulkanHandles>();
        let mut handles = abi::VulkanHandles { struct_size, ..Default::default() };
        // SAFETY: `handles` outlives the call.
        from_status(unsafe { (table(self.host)?.handles)(self.host, self.index, &mut handles) })?;
        let missing = || fail(self.host, "the host gives no vkGetInstanceProcAddr");
        Ok(Vulkan {
            instance: handles.instance,
            physical_device: handles.physical_device,
            device: handles.device,
            get_instance_proc_addr: handles.get_instance_proc_addr.ok_or_else(missing)?,
            handles,
            case: PhantomData,
        })
    }
}

impl<T: Element> Buffer<'_, T> {
    /// The buffer's handle. Ask before measuring: the host then resets or checks it as its role says.
    pub fn vulkan(&self) -> Result<VulkanBuffer> {
        let abi::Range { buffer, offset, size } = self.range;
        let mut handle = 0;
        // SAFETY: the result outlives the call.
        from_status(unsafe { (table(self.host)?.buffer)(self.host, buffer, &mut handle) })?;
        Ok(VulkanBuffer { handle, offset, size })
    }
}
