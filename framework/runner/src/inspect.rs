//! `vklab isa` and `vklab occupancy`: one shader, compiled for a GPU and not run.

use vklab_device::{Compiled, Finding, Footprint, KernelStats};
use vklab_lab::{Error, Result};
use vklab_model::{Profile, SHIPPED_NAMES};
use vklab_results::{Inspection, MetricSource, OccupancyReport};
use vklab_worker::{
    CompileError, PreparedShader, Progress, Radv, ShaderJob, Worker, WorkerSettings, compile_on,
};

use crate::run::select;

/// What inspecting a shader gives. The inner error has the shader's own faults.
pub type Inspected<T> = Result<std::result::Result<T, Vec<Finding>>>;

/// Each name is that of a profile, or `all`.
fn profiles(gpus: &[String]) -> Result<Vec<Profile>> {
    let names = gpus
        .iter()
        .flat_map(|gpu| if gpu == "all" { SHIPPED_NAMES.to_vec() } else { vec![gpu.as_str()] });
    names.map(|name| select::profile("--gpu", name)).collect()
}

fn report(
    profile: &Profile,
    footprint: Footprint,
    registers_source: Option<MetricSource>,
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

/// Works out, for each of the GPUs, the occupancy of a kernel with this footprint.
pub fn occupancy(gpus: &[String], footprint: Footprint) -> Result<Vec<OccupancyReport>> {
    let on = |profile: Profile| {
        profile.check(footprint).map_err(|why| Error::Usage(why.to_string()))?;
        Ok(report(&profile, footprint, None))
    };
    profiles(gpus)?.into_iter().map(on).collect()
}

/// Compiles a shader for each of the GPUs. The compiler is that of `device` if that is given, or else
/// RADV's null device or an installed card of that kind. With none of them, registers are estimated.
pub fn shader(
    job: &ShaderJob,
    gpus: &[String],
    device: Option<&str>,
    settings: WorkerSettings,
    progress: &dyn Progress,
) -> Inspected<Vec<Inspection>> {
    crate::kernel::check_shader_paths(&job.file, &job.include)?;
    let mut worker = Worker::new(settings, progress);
    let mut radv = Radv::default();
    let mut all = Vec::new();
    for profile in profiles(gpus)? {
        let prepared = match worker.prepare(job, &profile)? {
            Ok(prepared) => prepared,
            Err(findings) => return Ok(Err(findings)),
        };
        let PreparedShader { desc, features, .. } = &prepared;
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
    prepared: PreparedShader,
    compiled: std::result::Result<Compiled, CompileError>,
) -> Result<Inspection> {
    let PreparedShader { desc, shared_bytes, mut listings, warnings, estimate, .. } = prepared;
    let (compiler, stats, why) = match compiled {
        Ok(compiled) => {
            listings.extend(compiled.listings);
            (Some(compiled.compiler), compiled.stats, "the driver does not tell them".into())
        }
        Err(why) => (None, KernelStats::default(), why.to_string()),
    };
    let (source, mut stats, estimated_because) = match stats.registers {
        Some(_) => (MetricSource::Compiled, stats, None),
        None => (MetricSource::Estimated, estimate?, Some(why)),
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
