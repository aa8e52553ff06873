//! One timed run on a GPU at a time, across all users of a machine.
//!
//! A run that needs several takes them in the order of their names, so no two runs wait for each other.

use std::collections::BTreeMap;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use std::{env, thread};

use vklab_device::DeviceInfo;
use vklab_lab::{Error, Result};
use vklab_system::interrupt::is_interrupted;
use vklab_system::lock::{SHARED_FOLDER, try_lock};
use vklab_worker::Progress;

use super::select;

const RETRY: Duration = Duration::from_millis(20);

/// The locks that a run holds, and what a reader should know about getting them.
#[derive(Default)]
pub(super) struct Locks {
    files: Vec<File>,
    pub notices: Vec<String>,
}

pub(crate) fn folder() -> PathBuf {
    env::var_os("VKLAB_LOCK_DIR").map_or(SHARED_FOLDER.into(), PathBuf::from)
}

/// The PCI address names a card whatever its driver. Without one, equal UUIDs are numbered.
fn path(devices: &[DeviceInfo], index: usize) -> PathBuf {
    let device = &devices[index];
    let twins = devices[..index].iter().filter(|other| other.uuid == device.uuid).count();
    let name =
        device.pci.as_ref().map_or(format!("{}-{twins}", device.uuid), |pci| pci.address.clone());
    folder().join(format!("vklab-gpu-{name}.lock"))
}

/// Gives a device from each list of candidates, and holds them all.
pub(super) fn acquire(
    devices: &[DeviceInfo],
    candidates: &[Vec<usize>],
    progress: &dyn Progress,
) -> Result<(Vec<usize>, Locks)> {
    let mut locks = Locks::default();
    if let [equals] = candidates {
        return Ok((vec![locks.any(devices, equals, progress)?], locks));
    }
    let chosen = select::first_distinct(candidates);
    let in_order: BTreeMap<_, _> =
        chosen.iter().map(|&index| (path(devices, index), index)).collect();
    for index in in_order.into_values() {
        locks.any(devices, &[index], progress)?;
    }
    Ok((chosen, locks))
}

impl Locks {
    /// Waits until one of the candidates is free, and takes it.
    fn any(
        &mut self,
        devices: &[DeviceInfo],
        candidates: &[usize],
        progress: &dyn Progress,
    ) -> Result<usize> {
        let mut waiting: Option<Instant> = None;
        let index = loop {
            if let Some(index) =
                candidates.iter().copied().find(|&index| self.try_take(&path(devices, index)))
            {
                break index;
            }
            if waiting.is_none() {
                let names: Vec<_> = candidates
                    .iter()
                    .map(|index| format!("{index} ({})", devices[*index].name))
                    .collect();
                progress.status(&format!(
                    "waiting for device {}: another vklab run is timing there",
                    names.join(" or ")
                ));
                waiting = Some(Instant::now());
            }
            if is_interrupted() {
                return Err(Error::Interrupted);
            }
            thread::sleep(RETRY);
        };
        self.notices.extend(waiting.map(|since| {
            format!("waited {:.1} s for device {index}", since.elapsed().as_secs_f64())
        }));
        Ok(index)
    }

    /// A lock that cannot exist does not stop the run, but the result says so.
    fn try_take(&mut self, path: &Path) -> bool {
        match try_lock(path) {
            Ok(None) => return false,
            Ok(Some(file)) => self.files.push(file),
            Err(error) => self.notices.push(format!(
                "cannot lock {} ({error}), so other runs may disturb these times",
                path.display()
            )),
        }
        true
    }
}
