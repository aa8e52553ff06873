//! The built-in variables, in a grid of three dimensions whose last waves are not full.

use vklab_device::Scalar;

use super::subgroups::WAVES;
use crate::assembly::compile;
use crate::expected::Expected;
use crate::trial::Trial;

const GROUPS: [u32; 3] = [2, 3, 2];

pub fn trials() -> Vec<Trial> {
    let sizes = [[5, 3, 5], [1, 1, 1], [64, 2, 1]];
    sizes.into_iter().flat_map(|size| WAVES.map(|wave| trial(size, wave))).collect()
}

fn coordinates(index: u32, [x, y, _]: [u32; 3]) -> [u32; 3] {
    [index % x, index / x % y, index / x / y]
}

/// Returns each built-in's expression, with its value in one invocation.
fn values(size: [u32; 3], wave: u32, group: u32, index: u32) -> Vec<(String, u32)> {
    let group = coordinates(group, GROUPS);
    let local = coordinates(index, size);
    let lane = index % wave;
    let scalars = [
        ("LocalInvocationIndex", index),
        ("DeviceIndex", 0),
        ("SubgroupSize", wave),
        ("SubgroupID", index / wave),
        ("SubgroupInvocationID", lane),
        ("NumSubgroups", size.iter().product::<u32>().div_ceil(wave)),
    ];
    let mut values = Vec::from(scalars.map(|(name, value)| (name.to_owned(), value)));
    for axis in 0..3 {
        let vectors = [
            ("WorkGroupSize", size[axis]),
            ("NumWorkGroups", GROUPS[axis]),
            ("WorkGroupID", group[axis]),
            ("LocalInvocationID", local[axis]),
            ("GlobalInvocationID", group[axis] * size[axis] + local[axis]),
        ];
        values.extend(vectors.map(|(name, value)| (format!("{name}[{axis}]"), value)));
    }
    let masks = [
        ("Eq", lane..lane + 1),
        ("Lt", 0..lane),
        ("Le", 0..lane + 1),
        ("Ge", lane..wave),
        ("Gt", lane + 1..wave),
    ];
    for (name, lanes) in masks {
        let mask: u128 = lanes.map(|lane| 1 << lane).sum();
        values.extend(
            (0..4)
                .map(|word| (format!("Subgroup{name}Mask[{word}]"), (mask >> (32 * word)) as u32)),
        );
    }
    values
}

fn trial(size @ [x, y, z]: [u32; 3], wave: u32) -> Trial {
    let names = values(size, wave, 0, 0);
    let count = names.len();
    let invocations = x * y * z;
    let stores: String =
        names.iter().map(|(name, _)| format!("results[at++] = uint(gl_{name});\n")).collect();
    let [across, down, _] = GROUPS;
    let source = format!(
        "layout(local_size_x = {x}, local_size_y = {y}, local_size_z = {z}) in;
        layout(binding = 1) buffer Output {{ uint results[]; }};
        void main() {{
            uvec3 group = gl_WorkGroupID;
            uint number = group.x + {across} * (group.y + {down} * group.z);
            uint at = {count} * ({invocations} * number + gl_LocalInvocationIndex);
            {stores}
        }}"
    );
    let mut trial =
        Trial::new(format!("built-ins of {size:?} in waves of {wave}"), compile(&source));
    for group in 0..GROUPS.iter().product() {
        for (name, value) in (0..invocations).flat_map(|index| values(size, wave, group, index)) {
            trial.expect(&name, Scalar::U32, Expected::int(value));
        }
    }
    // Lavapipe 22 starts a new wave for each row of a workgroup.
    let model_only = x % wave != 0 && y * z > 1;
    Trial { groups: Some(GROUPS), wave: Some(wave), model_only, ..trial }
}
