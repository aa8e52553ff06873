//! The optional features that vklab enables wherever they exist.

use std::collections::BTreeSet;
use std::ffi::{CStr, CString};

use ash::vk;

/// These extensions are enabled wherever they exist.
pub(crate) const EXTENSIONS: [&CStr; 13] = [
    vk::EXT_EXTERNAL_MEMORY_DMA_BUF_NAME,
    vk::EXT_EXTERNAL_MEMORY_HOST_NAME,
    vk::EXT_MEMORY_BUDGET_NAME,
    vk::EXT_QUEUE_FAMILY_FOREIGN_NAME,
    vk::EXT_SHADER_ATOMIC_FLOAT_NAME,
    vk::EXT_SHADER_ATOMIC_FLOAT2_NAME,
    vk::EXT_SUBGROUP_SIZE_CONTROL_NAME,
    vk::KHR_EXTERNAL_MEMORY_FD_NAME,
    vk::KHR_PIPELINE_EXECUTABLE_PROPERTIES_NAME,
    vk::KHR_PORTABILITY_SUBSET_NAME,
    vk::KHR_SHADER_INTEGER_DOT_PRODUCT_NAME,
    vk::KHR_SHADER_NON_SEMANTIC_INFO_NAME,
    vk::KHR_SYNCHRONIZATION2_NAME,
];

/// Vulkan's feature structs. None is linked to another except during [`Features::chain`].
#[derive(Clone, Copy, Default)]
pub(crate) struct Features {
    core: vk::PhysicalDeviceFeatures,
    v11: vk::PhysicalDeviceVulkan11Features<'static>,
    v12: vk::PhysicalDeviceVulkan12Features<'static>,
    atomics: vk::PhysicalDeviceShaderAtomicFloatFeaturesEXT<'static>,
    atomics2: vk::PhysicalDeviceShaderAtomicFloat2FeaturesEXT<'static>,
    subgroups: vk::PhysicalDeviceSubgroupSizeControlFeatures<'static>,
    executables: vk::PhysicalDevicePipelineExecutablePropertiesFeaturesKHR<'static>,
    dot: vk::PhysicalDeviceShaderIntegerDotProductFeatures<'static>,
    /// Without it, a buffer that two queue families share cannot go to a foreign device.
    synchronization: vk::PhysicalDeviceSynchronization2Features<'static>,
}

impl Features {
    /// Gives the features to enable on a Vulkan 1.2 device, and their names. Robust buffer access
    /// stays off, since on some cards it slows the kernels that are being measured.
    pub fn wanted(
        instance: &ash::Instance,
        device: vk::PhysicalDevice,
        extensions: &BTreeSet<CString>,
    ) -> (Self, BTreeSet<String>) {
        let mut offered = Self::default();
        offered.core = offered.chain(extensions, |chain| {
            // SAFETY: the chain holds only structs that the device knows.
            unsafe { instance.get_physical_device_features2(device, chain) };
            chain.features
        });

        let mut wanted = Self::default();
        let mut names = BTreeSet::new();
        macro_rules! take {
            ($($group:ident: $($feature:ident)*;)*) => {$($(
                wanted.$group.$feature = offered.$group.$feature;
                if offered.$group.$feature == vk::TRUE {
                    names.insert(vulkan_name(stringify!($feature)));
                }
            )*)*};
        }
        take! {
            core: shader_float64 shader_int64 shader_int16;
            v11: storage_buffer16_bit_access uniform_and_storage_buffer16_bit_access
                storage_push_constant16 variable_pointers variable_pointers_storage_buffer;
            v12: storage_buffer8_bit_access uniform_and_storage_buffer8_bit_access
                storage_push_constant8 shader_float16 shader_int8 shader_buffer_int64_atomics
                shader_shared_int64_atomics scalar_block_layout uniform_buffer_standard_layout
                shader_subgroup_extended_types subgroup_broadcast_dynamic_id host_query_reset
                timeline_semaphore vulkan_memory_model vulkan_memory_model_device_scope;
            atomics: shader_buffer_float32_atomics shader_buffer_float32_atomic_add
                shader_buffer_float64_atomics shader_buffer_float64_atomic_add
                shader_shared_float32_atomics shader_shared_float32_atomic_add
                shader_shared_float64_atomics shader_shared_float64_atomic_add;
            atomics2: shader_buffer_float32_atomic_min_max shader_buffer_float64_atomic_min_max
                shader_shared_float32_atomic_min_max shader_shared_float64_atomic_min_max;
            subgroups: subgroup_size_control compute_full_subgroups;
            executables: pipeline_executable_info;
            dot: shader_integer_dot_product;
            synchronization: synchronization2;
        }
        (wanted, names)
    }

    /// Links the structs of the extensions that exist, for one call.
    pub fn chain<R>(
        &mut self,
        extensions: &BTreeSet<CString>,
        call: impl FnOnce(&mut vk::PhysicalDeviceFeatures2) -> R,
    ) -> R {
        let mut chain = vk::PhysicalDeviceFeatures2::default().features(self.core);
        chain = chain.push_next(&mut self.v11).push_next(&mut self.v12);
        macro_rules! link {
            ($($group:ident: $extension:ident),*) => {$(
                if extensions.contains(vk::$extension) {
                    chain = chain.push_next(&mut self.$group);
                }
            )*};
        }
        link!(
            atomics: EXT_SHADER_ATOMIC_FLOAT_NAME,
            atomics2: EXT_SHADER_ATOMIC_FLOAT2_NAME,
            subgroups: EXT_SUBGROUP_SIZE_CONTROL_NAME,
            executables: KHR_PIPELINE_EXECUTABLE_PROPERTIES_NAME,
            dot: KHR_SHADER_INTEGER_DOT_PRODUCT_NAME,
            synchronization: KHR_SYNCHRONIZATION2_NAME
        );
        call(&mut chain)
    }
}

/// Turns ash's name of a feature into Vulkan's: `shader_int64` becomes `shaderInt64`.
fn vulkan_name(field: &str) -> String {
    let mut words = field.split('_');
    let first = words.next().expect("a split gives at least one part").to_owned();
    words.fold(first, |name, word| name + &word[..1].to_uppercase() + &word[1..])
}

/// Subgroup operations are properties, not features, so they get names of the same form.
pub(crate) fn subgroup_names(offered: vk::SubgroupFeatureFlags) -> impl Iterator<Item = String> {
    use vk::SubgroupFeatureFlags as Flags;
    let all = [
        (Flags::VOTE, "subgroupVote"),
        (Flags::ARITHMETIC, "subgroupArithmetic"),
        (Flags::BALLOT, "subgroupBallot"),
        (Flags::SHUFFLE, "subgroupShuffle"),
        (Flags::SHUFFLE_RELATIVE, "subgroupShuffleRelative"),
        (Flags::CLUSTERED, "subgroupClustered"),
        (Flags::QUAD, "subgroupQuad"),
    ];
    all.into_iter().filter(move |(flag, _)| offered.contains(*flag)).map(|(_, name)| name.into())
}
