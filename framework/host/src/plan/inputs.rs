//! The data that a lab gives its plan.

use vklab_lab::data::{Array, ArraySource, Fill};
use vklab_worker::PlanJob;

use super::reader::{manifest_fault, manifest_scope};
use crate::error::Outcome;

/// Gives one array for each of the manifest's given buffers. One that starts unwritten has no bytes.
pub(super) fn make(job: &PlanJob, seed: u64, memory_limit: u64) -> Outcome<Vec<Array>> {
    let mut scope = manifest_scope(job)?;
    let mut arrays = Vec::new();
    for (name, given) in &job.section.given {
        let source = match (&given.file, &given.count) {
            (Some(file), _) => ArraySource::File(job.folder.join(file)),
            (None, count) => ArraySource::Generated {
                scalar: given.scalar,
                count: count
                    .as_ref()
                    .map_or(Ok(0), |count| scope.size(count))
                    .map_err(manifest_fault)?,
                fill: given.fill.unwrap_or(Fill::Uninit),
            },
        };
        let mut array = source.open(memory_limit).map_err(manifest_fault)?;
        if array.stride.is_some() && array.scalar != given.scalar {
            let why = format!("the file of `{name}` holds {}, not {}", array.scalar, given.scalar);
            return Err(manifest_fault(why));
        }
        if array.shape.iter().product::<u64>() > memory_limit / 8 {
            let why = format!("`{name}` is too large for the case's memory (--memory-limit)");
            return Err(manifest_fault(why));
        }
        array.bytes = if given.has_data() { array.take_bytes(seed, name) } else { Vec::new() };
        arrays.push(array);
    }
    Ok(arrays)
}
