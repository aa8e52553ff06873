//! What a physical device says about itself: lavapipe's answers, with the card's written over them.

use std::ffi::{CStr, c_char, c_void};

use ash::{amd, ext, khr, nv, vk};

use crate::boundary::{enumerate, set_text};
use crate::cards::{AmdCores, Family, HeapKind, Vendor};
use crate::chain::edit;
use crate::config::Peer;
use crate::heaps;
use crate::instance::{Physical, with_physical};

/// The layer hides these extensions of lavapipe, which would show a clock other than the card's.
const HIDDEN_EXTENSIONS: [&CStr; 2] =
    [ext::calibrated_timestamps::NAME, khr::calibrated_timestamps::NAME];

impl Physical<'_> {
    /// Lists every extension that the layer can emulate, and whether this card has it.
    pub fn emulated_extensions(&self) -> [(&'static CStr, bool); 8] {
        let vendor = self.card.vendor;
        let dma_buf = self.instance.config.peer == Some(Peer::DmaBuf);
        [
            (ext::memory_budget::NAME, true),
            (ext::pci_bus_info::NAME, true),
            (amd::shader_core_properties::NAME, matches!(vendor, Vendor::Amd(_))),
            (amd::device_coherent_memory::NAME, self.card.has_device_coherent_types()),
            (nv::shader_sm_builtins::NAME, vendor == Vendor::Nvidia),
            (khr::pipeline_executable_properties::NAME, true),
            (ext::external_memory_dma_buf::NAME, dma_buf),
            (ext::queue_family_foreign::NAME, dma_buf),
        ]
    }

    fn uuid(&self) -> [u8; vk::UUID_SIZE] {
        let mut uuid = *b"vklab-card-\0\0\0\0\0";
        uuid[12..].copy_from_slice(&(self.index as u32).to_be_bytes());
        uuid
    }

    fn describe(&self, properties: &mut vk::PhysicalDeviceProperties) {
        let card = self.card;
        set_text(&mut properties.device_name, &format!("{} (card layer on lavapipe)", card.title));
        properties.vendor_id = card.vendor.id();
        properties.device_type = card.device_type;
        let limits = &mut properties.limits;
        limits.max_memory_allocation_count = card.max_allocations;
        limits.min_storage_buffer_offset_alignment = card.storage_alignment;
        if let Some(alignment) = card.uniform_alignment {
            limits.min_uniform_buffer_offset_alignment = alignment;
        }
        limits.non_coherent_atom_size = card.atom_size;
        limits.timestamp_period = card.timestamp_period;
    }

    /// # Safety
    /// `chain` is the chain of a `VkPhysicalDeviceProperties2`.
    unsafe fn describe_chain(&self, chain: *mut c_void) {
        let address = self.instance.config.address(self.index);
        // SAFETY: this function's contract guarantees it.
        unsafe {
            edit(chain, |id: &mut vk::PhysicalDeviceIDProperties| id.device_uuid = self.uuid());
            edit(chain, |core: &mut vk::PhysicalDeviceVulkan11Properties| {
                core.device_uuid = self.uuid();
            });
            edit(chain, |pci: &mut vk::PhysicalDevicePCIBusInfoPropertiesEXT| {
                pci.pci_domain = address.domain;
                pci.pci_bus = address.bus;
                pci.pci_device = address.device;
                pci.pci_function = address.function;
            });
            match self.card.vendor {
                Vendor::Amd(amd) => edit(chain, |cores| describe_amd(cores, amd)),
                Vendor::Nvidia => edit(chain, describe_ada),
                Vendor::Intel => {}
            }
        }
    }

    fn memory(&self) -> vk::PhysicalDeviceMemoryProperties {
        let mut local = vk::MemoryHeapFlags::DEVICE_LOCAL;
        if self.instance.config.peer == Some(Peer::Group) {
            local |= vk::MemoryHeapFlags::MULTI_INSTANCE;
        }
        let mut memory = vk::PhysicalDeviceMemoryProperties {
            memory_heap_count: self.card.heaps.len() as u32,
            memory_type_count: self.card.types.len() as u32,
            ..Default::default()
        };
        for (slot, heap) in memory.memory_heaps.iter_mut().zip(self.card.heaps) {
            slot.size = heap.size;
            if heap.kind != HeapKind::Gtt {
                slot.flags = local;
            }
        }
        for (slot, ty) in memory.memory_types.iter_mut().zip(self.card.types) {
            *slot = vk::MemoryType { property_flags: ty.flags, heap_index: ty.heap as u32 };
        }
        memory
    }

    fn describe_budget(&self, budget: &mut vk::PhysicalDeviceMemoryBudgetPropertiesEXT) {
        budget.heap_budget.fill(0);
        budget.heap_usage.fill(0);
        for (index, heap) in self.card.heaps.iter().enumerate() {
            budget.heap_budget[index] = heap.size * self.card.budget_percent / 100;
            budget.heap_usage[index] = heaps::usage(self.index, index);
        }
    }
}

fn describe_amd(cores: &mut vk::PhysicalDeviceShaderCorePropertiesAMD, amd: AmdCores) {
    cores.shader_engine_count = 4;
    cores.shader_arrays_per_engine_count = 1;
    cores.compute_units_per_shader_array = amd.units_per_array;
    cores.simd_per_compute_unit = amd.simds;
    cores.wavefronts_per_simd = amd.simd_waves;
    cores.wavefront_size = 64;
    cores.vgprs_per_simd = amd.simd_registers;
    cores.max_vgpr_allocation = 256;
}

fn describe_ada(cores: &mut vk::PhysicalDeviceShaderSMBuiltinsPropertiesNV) {
    cores.shader_sm_count = 128;
    cores.shader_warps_per_sm = 48;
}

fn describe_family(family: &Family, slot: &mut vk::QueueFamilyProperties) {
    *slot = vk::QueueFamilyProperties {
        queue_flags: family.kind.flags(),
        queue_count: family.queues,
        timestamp_valid_bits: family.timestamp_bits,
        min_image_transfer_granularity: vk::Extent3D { width: 1, height: 1, depth: 1 },
    };
}

pub unsafe extern "system" fn get_properties(
    handle: vk::PhysicalDevice,
    out: *mut vk::PhysicalDeviceProperties,
) {
    // SAFETY: the caller passes a live handle and a structure to fill.
    unsafe {
        with_physical(handle, |physical| {
            *out = physical.instance.below.get_physical_device_properties(handle);
            physical.describe(&mut *out);
        })
    }
}

pub unsafe extern "system" fn get_properties2(
    handle: vk::PhysicalDevice,
    out: *mut vk::PhysicalDeviceProperties2,
) {
    // SAFETY: the caller passes a live handle and a chain to fill.
    unsafe {
        with_physical(handle, |physical| {
            physical.instance.below.get_physical_device_properties2(handle, &mut *out);
            physical.describe(&mut (*out).properties);
            physical.describe_chain((*out).p_next);
        })
    }
}

pub unsafe extern "system" fn get_features2(
    handle: vk::PhysicalDevice,
    out: *mut vk::PhysicalDeviceFeatures2,
) {
    type Executables<'a> = vk::PhysicalDevicePipelineExecutablePropertiesFeaturesKHR<'a>;
    // SAFETY: the caller passes a live handle and a chain to fill.
    unsafe {
        with_physical(handle, |physical| {
            physical.instance.below.get_physical_device_features2(handle, &mut *out);
            let chain = (*out).p_next;
            let card = physical.card;
            edit(chain, |features: &mut Executables| {
                features.pipeline_executable_info = vk::TRUE;
            });
            edit(chain, |features: &mut vk::PhysicalDeviceCoherentMemoryFeaturesAMD| {
                features.device_coherent_memory = card.has_device_coherent_types().into();
            });
            edit(chain, |features: &mut vk::PhysicalDeviceShaderSMBuiltinsFeaturesNV| {
                features.shader_sm_builtins = (card.vendor == Vendor::Nvidia).into();
            });
        })
    }
}

pub unsafe extern "system" fn get_memory_properties(
    handle: vk::PhysicalDevice,
    out: *mut vk::PhysicalDeviceMemoryProperties,
) {
    // SAFETY: the caller passes a live handle and a structure to fill.
    unsafe { with_physical(handle, |physical| *out = physical.memory()) }
}

pub unsafe extern "system" fn get_memory_properties2(
    handle: vk::PhysicalDevice,
    out: *mut vk::PhysicalDeviceMemoryProperties2,
) {
    // SAFETY: the caller passes a live handle and a chain to fill.
    unsafe {
        with_physical(handle, |physical| {
            (*out).memory_properties = physical.memory();
            edit((*out).p_next, |budget| physical.describe_budget(budget));
        })
    }
}

pub unsafe extern "system" fn get_queue_family_properties(
    handle: vk::PhysicalDevice,
    count: *mut u32,
    out: *mut vk::QueueFamilyProperties,
) {
    // SAFETY: the caller passes a live handle and an enumeration's pair of pointers.
    unsafe {
        with_physical(handle, |physical| {
            // This command has no way to say that the list was cut short.
            let _ = enumerate(physical.card.families, count, out, describe_family);
        })
    }
}

pub unsafe extern "system" fn get_queue_family_properties2(
    handle: vk::PhysicalDevice,
    count: *mut u32,
    out: *mut vk::QueueFamilyProperties2,
) {
    // SAFETY: the caller passes a live handle and an enumeration's pair of pointers.
    unsafe {
        with_physical(handle, |physical| {
            // This command has no way to say that the list was cut short.
            let _ = enumerate(physical.card.families, count, out, |family, slot| {
                describe_family(family, &mut slot.queue_family_properties);
            });
        })
    }
}

pub unsafe extern "system" fn enumerate_extensions(
    handle: vk::PhysicalDevice,
    layer: *const c_char,
    count: *mut u32,
    out: *mut vk::ExtensionProperties,
) -> vk::Result {
    let body = |physical: &Physical| {
        let below = &physical.instance.below;
        // SAFETY: the caller passes null or a C string.
        if !layer.is_null() && unsafe { *layer } != 0 {
            let ask = below.fp_v1_0().enumerate_device_extension_properties;
            // SAFETY: the caller's arguments go below unchanged.
            return unsafe { ask(handle, layer, count, out) }.result();
        }
        // SAFETY: the caller passes a live handle.
        let mut extensions = unsafe { below.enumerate_device_extension_properties(handle) }?;
        let emulated = physical.emulated_extensions();
        extensions.retain(|extension| {
            let name = extension.extension_name_as_c_str().unwrap_or_default();
            !HIDDEN_EXTENSIONS.contains(&name) && emulated.iter().all(|(ours, _)| *ours != name)
        });
        let present = emulated.iter().filter(|(_, present)| *present);
        extensions.extend(present.filter_map(|(name, _)| {
            vk::ExtensionProperties::default().spec_version(1).extension_name(name).ok()
        }));
        // SAFETY: the caller passes an enumeration's pair of pointers.
        unsafe { enumerate(&extensions, count, out, |extension, slot| *slot = *extension) }
    };
    // SAFETY: the caller passes a live handle.
    unsafe { with_physical(handle, body) }
}
