//! Which GPUs a Slurm job was given. Vulkan heeds none of the variables by which Slurm tells that.

use std::collections::BTreeSet;
use std::env;
use std::process::{Command, Stdio};
use std::sync::OnceLock;

use vklab_device::{DeviceInfo, DeviceKind};

/// Each of these variables lists a job's GPUs of one maker, who has that PCI id.
const GPU_LISTS: [(&str, u32); 3] = [
    ("CUDA_VISIBLE_DEVICES", 0x10de),
    ("ROCR_VISIBLE_DEVICES", 0x1002),
    ("ZE_AFFINITY_MASK", 0x8086),
];

fn variable(name: &str) -> Option<String> {
    env::var(name).ok()
}

/// Says whether a device is this job's to use. Outside Slurm, and where it does not share GPUs out, all are.
pub(super) fn is_given(device: &DeviceInfo, all: &[DeviceInfo]) -> bool {
    if variable("SLURM_JOB_ID").is_none() || device.kind == DeviceKind::Software {
        return true;
    }
    // Slurm counts cards in the order of their PCI addresses. Two drivers can offer one.
    let address = |device: &DeviceInfo| {
        device.pci.as_ref().map_or(format!("{:04}", device.index), |pci| pci.address.clone())
    };
    let cards =
        BTreeSet::from_iter(all.iter().filter(|other| other.vendor == device.vendor).map(address));
    let names_it = |entry: &str| match entry.parse::<usize>() {
        Ok(index) => cards.iter().nth(index) == Some(&address(device)),
        Err(_) => {
            entry.len() > 8
                && device.uuid.starts_with(entry.to_lowercase().trim_start_matches("gpu-"))
        }
    };
    match list_for(device.vendor) {
        Some(list) => list.split(',').map(str::trim).any(names_it),
        // Slurm sets no list for a job with no GPU, and none on a node whose GPUs it does not know.
        None => has_unmanaged_gpus(),
    }
}

/// Says so if the machine has a GPU, and the job may use none.
pub(super) fn notice(all: &[DeviceInfo]) -> Option<String> {
    let gpus = Vec::from_iter(all.iter().filter(|device| device.kind != DeviceKind::Software));
    let has_none = !gpus.is_empty() && !gpus.iter().any(|gpu| is_given(gpu, all));
    let text = "Slurm gave this job no GPU; ask for one with --gpus=1, which is --sbatch=--gpus=1 after --slurm";
    has_none.then(|| text.into())
}

/// Gives the job's list of GPUs that applies to one maker's cards.
fn list_for(vendor: u32) -> Option<String> {
    let own = GPU_LISTS.iter().filter(|(_, maker)| *maker == vendor).map(|&(name, _)| name);
    let general = ["GPU_DEVICE_ORDINAL", "CUDA_VISIBLE_DEVICES", "SLURM_STEP_GPUS"];
    // A step with no GPU, such as `srun --gres=none` starts, still inherits the list of its job.
    let is_step_without_gpus =
        variable("SLURM_STEP_ID").is_some() && variable("SLURM_GPUS_ON_NODE").is_none();
    let of_job = (!is_step_without_gpus).then_some("SLURM_JOB_GPUS");
    own.chain(general).chain(of_job).find_map(variable)
}

/// Says whether Slurm's record of this node has no GPUs to share out. If Slurm cannot be asked, they
/// may be another job's.
fn has_unmanaged_gpus() -> bool {
    static ANSWER: OnceLock<bool> = OnceLock::new();
    let ask = || {
        let node = variable("SLURMD_NODENAME")?;
        let mut scontrol = Command::new("scontrol");
        let answer = scontrol.args(["show", "node", &node]).stdin(Stdio::null()).output().ok()?;
        let record = String::from_utf8_lossy(&answer.stdout);
        let resources = record.split_whitespace().find_map(|field| field.strip_prefix("Gres="))?;
        Some(!resources.split(',').any(|resource| resource.starts_with("gpu:")))
    };
    *ANSWER.get_or_init(|| ask().unwrap_or(false))
}
