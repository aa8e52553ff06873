//! `vklab isa` and `vklab occupancy`: one shader, compiled for a GPU and not run.

#![forbid(unsafe_code)]

mod radv;

use std::collections::BTreeSet;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use vklab_device::{
    Compiled, DeviceInfo, Finding, Footprint, KernelDesc, KernelStats, Listing, Number,
};
use vklab_model::{Profile, SHIPPED_NAMES};
use vklab_results::{Inspection, OccupancyReport, Source};
use vklab_shader::Includes;

pub(crate) use self::radv::Radv;
use crate::host::Bench;
use crate::host::Stage;
use crate::lab::ShaderFile;
use crate::run::{Observer, select};
use crate::worker::{Settings, Worker};
use crate::{Error, Result};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ShaderJob {
    pub file: PathBuf,
    pub include: Vec<PathBuf>,
    pub specs: Vec<(u32, Number)>,
}

/// A shader that is ready for a driver.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Prepared {
    desc: KernelDesc,
    features: BTreeSet<String>,
    shared_bytes: u64,
    listings: Vec<Listing>,
    warnings: Vec<Finding>,
    /// From its live values, or why the model cannot tell.
    estimate: std::result::Result<KernelStats, String>,
}

/// The shader's own fault is the inner error.
pub type Inspected<T> = Result<std::result::Result<T, Vec<Finding>>>;

impl ShaderJob {
    /// In the worker.
    pub(crate) fn prepare(
        &self,
        bench: &mut Bench,
        profile: &Profile,
    ) -> vklab_shader::Result<Prepared> {
        let includes = Includes { folders: self.include.clone(), confined_to: None };
        let shader =
            bench.shader(&ShaderFile { path: self.file.clone(), includes, withheld: false })?;
        bench.announce(Stage::Model);
        let interface = shader.specialize(&self.specs)?;
        interface.check_declared(&[], &self.specs)?;
        interface.fit(&profile.info(0))?;
        Ok(Prepared {
            estimate: vklab_model::stats(&interface.desc, profile)
                .map_err(|error| error.to_string()),
            desc: interface.desc,
            features: interface.features,
            shared_bytes: interface.shared_bytes,
            listings: shader.listings(),
            warnings: shader.warnings.clone(),
        })
    }
}

/// Each is a profile, or `all`.
fn profiles(gpus: &[String]) -> Result<Vec<Profile>> {
    let names = gpus
        .iter()
        .flat_map(|gpu| if gpu == "all" { SHIPPED_NAMES.to_vec() } else { vec![gpu.as_str()] });
    names.map(|name| select::profile("--gpu", name)).collect()
}

fn report(
    profile: &Profile,
    footprint: Footprint,
    registers_source: Option<Source>,
) -> OccupancyReport {
    let matters = |key: &&String| Profile::is_of_occupancy(key);
    OccupancyReport {
        gpu: profile.name.clone(),
        title: profile.title.clone(),
        occupancy: profile.occupancy(footprint),
        registers_source,
        shared_limit: profile.info(0).limits.shared_bytes,
        unconfirmed: profile.unconfirmed.iter().filter(matters).cloned().collect(),
    }
}

/// On each of the GPUs, for a kernel that takes this much.
pub fn occupancy(gpus: &[String], footprint: Footprint) -> Result<Vec<OccupancyReport>> {
    let on = |profile: Profile| {
        profile.check(footprint).map_err(Error::Usage)?;
        Ok(report(&profile, footprint, None))
    };
    profiles(gpus)?.into_iter().map(on).collect()
}

/// For each of the GPUs. The compiler is that of `device`; else RADV's null device, or a card of
/// that kind. With none of them, registers are estimated.
pub fn shader(
    job: &ShaderJob,
    gpus: &[String],
    device: Option<&str>,
    settings: Settings,
    observer: &dyn Observer,
) -> Inspected<Vec<Inspection>> {
    crate::kernel::check_shader_paths(&job.file, &job.include)?;
    let (mut worker, mut radv, mut all) =
        (Worker::new(settings, observer), Radv::default(), Vec::new());
    for profile in profiles(gpus)? {
        let prepared = match worker.prepare(job, &profile)? {
            Ok(prepared) => prepared,
            Err(findings) => return Ok(Err(findings)),
        };
        let (desc, features) = (&prepared.desc, &prepared.features);
        let compiled = match device {
            Some(text) => {
                let listed = worker.devices()?;
                let card = &listed[select::matching(&listed, text)?[0]];
                let compiled = compile_on(&mut worker, card, desc, features, None, true);
                Ok(compiled.map_err(|why| Error::Machine(format!("--device {text}: {why}")))?)
            }
            None => radv.compile(&profile, desc, features, true).or_else(|why| {
                let card =
                    worker.devices().into_iter().flatten().find(|card| profile.describes(card));
                compile_on(&mut worker, &card.ok_or(why)?, desc, features, None, true)
            }),
        };
        all.push(inspection(&profile, prepared, compiled)?);
    }
    Ok(Ok(all))
}

fn inspection(
    profile: &Profile,
    prepared: Prepared,
    compiled: std::result::Result<Compiled, String>,
) -> Result<Inspection> {
    let Prepared { desc, shared_bytes, mut listings, warnings, estimate, .. } = prepared;
    let (compiler, stats, why) = match compiled {
        Ok(compiled) => {
            listings.extend(compiled.listings);
            (Some(compiled.compiler), compiled.stats, "the driver does not tell them".into())
        }
        Err(why) => (None, KernelStats::default(), why),
    };
    let (source, mut stats, estimated_because) = match stats.registers {
        Some(_) => (Source::Compiled, stats, None),
        None => (Source::Estimated, estimate.map_err(Error::Machine)?, Some(why)),
    };
    stats.shared_bytes.get_or_insert(shared_bytes);
    let occupancy = report(profile, vklab_model::footprint(&stats, desc.workgroup), Some(source));
    Ok(Inspection {
        file: desc.name,
        compiler,
        source,
        estimated_because,
        stats,
        occupancy,
        stages: listings,
        findings: warnings,
    })
}

/// With no `wave`, in the device's usual waves.
fn compile_on(
    worker: &mut Worker,
    device: &DeviceInfo,
    desc: &KernelDesc,
    features: &BTreeSet<String>,
    wave: Option<u32>,
    with_listings: bool,
) -> std::result::Result<Compiled, String> {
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
