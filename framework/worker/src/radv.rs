//! Compiling for an AMD card that is not there. RADV may abort, so it has a worker of its own.

use std::collections::BTreeSet;

use vklab_device::{Compiled, DeviceInfo, KernelDesc, KernelStats};
use vklab_files::{Cache, cache_dir};
use vklab_model::Profile;
use vklab_results::{Params, Run};

use crate::null_device::NullDevice;
use crate::{Progress, Worker};

/// An error completes "because ...".
type Answer<T> = Result<T, String>;

#[derive(Default)]
pub struct Radv {
    /// The family that it was started for, and its device.
    running: Option<(String, Worker<'static>, Answer<DeviceInfo>)>,
}

/// RADV warns that a null device is not conformant.
struct Logged;

impl Progress for Logged {
    fn status(&self, _: &str) {}

    fn printed(&self, line: &str) {
        tracing::debug!("RADV: {line}");
    }

    fn case_starts(&self, _: &Run, _: &Params, _: usize) {}
}

fn find(profile: &Profile) -> Answer<(NullDevice, &str)> {
    let family = profile.radv_family.as_deref();
    let family =
        family.ok_or_else(|| format!("no compiler for {} runs without the card", profile.name))?;
    Ok((NullDevice::find().ok_or("Mesa's RADV driver is not installed")?, family))
}

impl Radv {
    /// Kept on disk, since starting the driver takes longer than many a case does.
    pub fn stats(
        &mut self,
        profile: &Profile,
        desc: &KernelDesc,
        features: &BTreeSet<String>,
    ) -> Answer<KernelStats> {
        let (driver, family) = find(profile)?;
        let key = serde_json::to_vec(&(driver.identity(), family, profile.wave, desc))
            .unwrap_or_default();
        let cache = cache_dir("radv").ok().map(Cache::new);
        let cached = cache.as_ref().and_then(|cache| cache.get(&key).ok()?);
        if let Some(stats) = cached.and_then(|json| serde_json::from_slice(&json).ok()) {
            return Ok(stats);
        }
        let stats = self.compile(profile, desc, features, false)?.stats;
        if let (Some(cache), Ok(json)) = (cache, serde_json::to_vec(&stats)) {
            cache.put(&key, &json).unwrap_or_else(|error| tracing::info!("{error}"));
        }
        Ok(stats)
    }

    pub fn compile(
        &mut self,
        profile: &Profile,
        desc: &KernelDesc,
        features: &BTreeSet<String>,
        with_listings: bool,
    ) -> Answer<Compiled> {
        let (driver, family) = find(profile)?;
        let running = self.running.take().filter(|running| running.0 == family);
        let (_, worker, device) = self.running.insert(running.unwrap_or_else(|| {
            let mut worker = Worker::new(Default::default(), &Logged);
            worker.launch.environment = driver.environment(family);
            let mut devices = worker.devices().into_iter().flatten();
            let device = devices.find(|device| device.name.to_lowercase().contains(family));
            (
                family.into(),
                worker,
                device.ok_or(format!("this RADV has no null device for {family}")),
            )
        }));
        let wave = desc.wave_size.unwrap_or(profile.wave);
        compile_on(worker, device.as_ref()?, desc, features, Some(wave), with_listings)
            .map_err(|why| format!("RADV cannot compile it: {why}"))
    }
}

/// With no `wave`, in the device's usual waves.
pub fn compile_on(
    worker: &mut Worker,
    device: &DeviceInfo,
    desc: &KernelDesc,
    features: &BTreeSet<String>,
    wave: Option<u32>,
    with_listings: bool,
) -> Answer<Compiled> {
    if let Some(missing) = features.iter().find(|name| !device.has_feature(name)) {
        return Err(format!("the device lacks {missing}"));
    }
    let wave_size = wave.filter(|&wave| wave != device.wave_size);
    if let Some(wave) = wave_size.filter(|wave| !device.wave_sizes.contains(wave)) {
        return Err(format!("the device has no waves of {wave}"));
    }
    worker
        .compile(device.index, &KernelDesc { wave_size, ..desc.clone() }, with_listings)
        .map_err(|error| error.to_string())
}
