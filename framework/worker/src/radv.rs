//! Compiling for an AMD card that is not there. RADV may abort, so it has a worker of its own.

use std::collections::BTreeSet;

use vklab_device::{Compiled, DeviceInfo, KernelDesc, KernelStats};
use vklab_files::{Cache, cache_dir};
use vklab_model::Profile;
use vklab_results::{Params, Run};

use crate::null_device::NullDevice;
use crate::parent::Worker;
use crate::progress::Progress;

/// Why no driver's compiler gives the figures of a kernel. Each message can follow "because".
#[derive(Debug, thiserror::Error)]
pub enum CompileError {
    #[error("no compiler for {gpu} runs without the card")]
    NeedsCard { gpu: String },
    #[error("Mesa's RADV driver is not installed")]
    NoRadv,
    #[error("this RADV has no null device for {family}")]
    UnknownFamily { family: String },
    #[error("the device lacks {0}")]
    MissingFeature(String),
    #[error("the device has no waves of {0}")]
    MissingWaveSize(u32),
    #[error("RADV cannot compile it: {0}")]
    InRadv(Box<Self>),
    #[error(transparent)]
    Worker(vklab_lab::Error),
}

/// AMD's shader compiler in Mesa's RADV driver, which can compile for a card that is not there.
#[derive(Default)]
pub struct Radv {
    running: Option<RunningRadv>,
}

/// A worker in which RADV offers a null device of one family of cards.
struct RunningRadv {
    family: String,
    worker: Worker<'static>,
    device: Option<DeviceInfo>,
}

impl RunningRadv {
    fn start(driver: &NullDevice, family: &str) -> Self {
        let mut worker = Worker::new(Default::default(), &Logged);
        worker.launch.environment = driver.environment(family);
        let mut devices = worker.devices().into_iter().flatten();
        let device = devices.find(|device| device.name.to_lowercase().contains(family));
        Self { family: family.into(), worker, device }
    }
}

/// RADV warns that a null device is not conformant, which belongs only in the log.
struct Logged;

impl Progress for Logged {
    fn status(&self, _: &str) {}

    fn printed(&self, line: &str) {
        tracing::debug!("RADV: {line}");
    }

    fn case_starts(&self, _: &Run, _: &Params, _: usize) {}
}

/// Finds RADV, and the name that it has for a GPU's family.
fn find(profile: &Profile) -> Result<(NullDevice, &str), CompileError> {
    let needs_card = || CompileError::NeedsCard { gpu: profile.name.clone() };
    let family = profile.radv_family.as_deref().ok_or_else(needs_card)?;
    Ok((NullDevice::find().ok_or(CompileError::NoRadv)?, family))
}

impl Radv {
    /// The figures are cached on disk, since starting the driver takes longer than many a case does.
    pub fn stats(
        &mut self,
        profile: &Profile,
        desc: &KernelDesc,
        features: &BTreeSet<String>,
    ) -> Result<KernelStats, CompileError> {
        let (driver, family) = find(profile)?;
        let key = serde_json::to_vec(&(driver.identity(), family, profile.wave, desc))
            .expect("a kernel has no map whose keys JSON cannot hold");
        let cache = cache_dir("radv").ok().map(Cache::new);
        let cached = cache.as_ref().and_then(|cache| cache.get(&key).ok()?);
        if let Some(stats) = cached.and_then(|json| serde_json::from_slice(&json).ok()) {
            return Ok(stats);
        }
        let stats = self.compile(profile, desc, features, false)?.stats;
        if let Some(cache) = cache {
            let json = serde_json::to_vec(&stats).expect("the figures are plain numbers");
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
    ) -> Result<Compiled, CompileError> {
        let (driver, family) = find(profile)?;
        self.running.take_if(|running| running.family != family);
        let running = self.running.get_or_insert_with(|| RunningRadv::start(&driver, family));
        let unknown = || CompileError::UnknownFamily { family: family.into() };
        let device = running.device.as_ref().ok_or_else(unknown)?;
        let wave = desc.wave_size.unwrap_or(profile.wave);
        compile_on(&mut running.worker, device, desc, features, Some(wave), with_listings)
            .map_err(|error| CompileError::InRadv(error.into()))
    }
}

/// Has a Vulkan device's driver compile a kernel. With no `wave`, it is for the device's usual wave size.
pub fn compile_on(
    worker: &mut Worker,
    device: &DeviceInfo,
    desc: &KernelDesc,
    features: &BTreeSet<String>,
    wave: Option<u32>,
    with_listings: bool,
) -> Result<Compiled, CompileError> {
    if let Some(missing) = features.iter().find(|name| !device.has_feature(name)) {
        return Err(CompileError::MissingFeature(missing.clone()));
    }
    let wave_size = wave.filter(|&wave| wave != device.wave_size);
    if let Some(wave) = wave_size.filter(|wave| !device.wave_sizes.contains(wave)) {
        return Err(CompileError::MissingWaveSize(wave));
    }
    let desc = KernelDesc { wave_size, ..desc.clone() };
    worker.compile(device.index, &desc, with_listings).map_err(CompileError::Worker)
}
