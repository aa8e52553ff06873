//! From `--device` to devices.

use vklab_device::{DeviceInfo, DeviceKind};
use vklab_lab::{Error, Result, number};
use vklab_model::{Profile, SHIPPED_NAMES};

use crate::slurm;

/// The profile that `model:GPU` names. `None` for a Vulkan device.
pub(crate) fn model(text: &str) -> Option<Result<Profile>> {
    text.trim().starts_with("model:").then(|| profile("--device", text))
}

/// The profile that an option names, with or without `model:`.
pub(crate) fn profile(option: &str, text: &str) -> Result<Profile> {
    let name = text.trim().trim_start_matches("model:");
    Profile::find(name, read_number).map_err(|why| Error::Usage(format!("{option} {text}: {why}")))
}

pub(super) fn default_model() -> Result<Profile> {
    profile("--device", "mi50")
}

/// The shipped profile of a real card.
pub(crate) fn profile_of(device: &DeviceInfo) -> Option<Profile> {
    let mut all = SHIPPED_NAMES.iter().flat_map(|name| Profile::find(name, read_number));
    all.find(|profile| profile.describes(device)).map(|profile| profile.in_slot_of(device))
}

/// For each device of the run, the indices that would do equally well.
pub(crate) fn candidates(
    devices: &[DeviceInfo],
    asked: &[String],
    per_case: usize,
) -> Result<Vec<Vec<usize>>> {
    let candidates = match asked {
        [] => vec![best(devices, per_case)?],
        _ => asked.iter().map(|text| matching(devices, text.trim())).collect::<Result<_>>()?,
    };
    // A lab for pairs takes every card that one wish stands for.
    Ok(match &candidates[..] {
        [only] if per_case == 2 => {
            let first_of_card = |&index: &usize| {
                only.iter().find(|&&other| devices[other].is_same_card(&devices[index]))
                    == Some(&index)
            };
            only.iter().copied().filter(first_of_card).map(|index| vec![index]).collect()
        }
        _ => candidates,
    })
}

/// One index for each wish, a different one where it can be.
pub(super) fn first_distinct(candidates: &[Vec<usize>]) -> Vec<usize> {
    let mut chosen = Vec::new();
    for wish in candidates {
        chosen.push(*wish.iter().find(|index| !chosen.contains(*index)).unwrap_or(&wish[0]));
    }
    chosen
}

/// All of the best kind. For pairs, all real GPUs, if there is one.
fn best(devices: &[DeviceInfo], per_case: usize) -> Result<Vec<usize>> {
    let usable = || {
        devices
            .iter()
            .filter(|device| device.unusable.is_none() && slurm::is_given(device, devices))
    };
    let Some(kind) = usable().map(|device| device.kind).min() else {
        let why = |device: &DeviceInfo| {
            Some(format!(
                "{}: {}",
                device.name,
                device.unusable.as_deref().unwrap_or("Slurm did not give it to this job")
            ))
        };
        return Err(Error::NoDevice(format!(
            "no Vulkan device is usable ({})",
            Vec::from_iter(devices.iter().filter_map(why)).join("; ")
        )));
    };
    let suits = |device: &&DeviceInfo| {
        device.kind == kind || (per_case == 2 && device.kind != DeviceKind::Software)
    };
    Ok(usable().filter(suits).map(|device| device.index).collect())
}

pub(crate) fn matching(devices: &[DeviceInfo], text: &str) -> Result<Vec<usize>> {
    let wanted = text.to_lowercase();
    let hex = wanted.trim_start_matches("gpu-").replace('-', "");
    let is_match = |device: &&DeviceInfo| match text.parse::<usize>() {
        // Longer numbers are parts of names, such as 4090.
        Ok(index) if text.len() <= 2 => device.index == index,
        _ if hex.len() >= 8 && device.uuid.replace('-', "").starts_with(&hex) => true,
        // Mesa's lavapipe calls itself llvmpipe.
        _ if wanted == "lavapipe" => device.name.starts_with("llvmpipe"),
        _ => !wanted.is_empty() && device.name.to_lowercase().contains(&wanted),
    };
    let mut found: Vec<_> = devices.iter().filter(is_match).collect();
    if found.iter().any(|device| slurm::is_given(device, devices)) {
        found.retain(|device| slurm::is_given(device, devices));
    }
    let list = |devices: Vec<&DeviceInfo>| {
        Vec::from_iter(devices.iter().map(|device| format!("{} ({})", device.index, device.name)))
            .join(", ")
    };
    match found.first() {
        None => Err(Error::Usage(format!(
            "--device {text}: no such device; give a model, such as model:mi50, or one of these: {}",
            list(devices.iter().collect())
        ))),
        Some(first) if found.iter().any(|device| device.name != first.name) => {
            Err(Error::Usage(format!("--device {text}: this could be any of {}", list(found))))
        }
        Some(_) => Ok(found.iter().map(|device| device.index).collect()),
    }
}

/// Reads a number in a profile. The model is given this, since it does not know the `lab` crate.
pub(crate) fn read_number(text: &str) -> std::result::Result<u64, String> {
    number::whole(text).map_err(|error| error.to_string())
}
