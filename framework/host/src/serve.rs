//! Answering the parent's requests.

#![forbid(unsafe_code)]

use std::cell::RefCell;
use std::io::{self, BufRead, BufReader};

use vklab_device::Placement;
use vklab_lab::{Result, ShaderFile};
use vklab_model::Profile;
use vklab_results::{DeviceRecord, OutsideLoad};
use vklab_shader::Includes;
use vklab_system::confine::Confinement;
use vklab_system::{pci, process};
use vklab_vulkan::Installed;
use vklab_worker::{
    CaseRequest, Job, PreparedShader, Reply, Request, ShaderJob, Stage, Target, WorkerSettings,
    send,
};

use crate::plugin::Plugin;
use crate::session::{Session, WorkerState};
use crate::{kernel, plan};

/// Answers requests until the parent hangs up. `start_logging` gets the parent's verbosity.
pub fn serve(start_logging: impl FnOnce(u8)) -> io::Result<()> {
    let socket = process::become_worker()?;
    let mut lines = BufReader::new(&socket).lines();
    let (settings, confinement): (WorkerSettings, Option<Confinement>) =
        serde_json::from_str(&lines.next().transpose()?.unwrap_or_default())?;
    // Landlock holds for this thread and for those that it starts, so there must be no other yet.
    confinement.iter().try_for_each(Confinement::enter)?;
    start_logging(settings.verbosity);
    let stages = socket.try_clone()?;
    // A parent that is gone is noticed at the next reply.
    let announce = move |stage: &Stage| drop(send(&stages, &Reply::Stage(stage.clone())));
    // Never dropped: the parent asks for `Close` when it wants that, and a hung device would block it.
    let bench = Box::leak(Box::new(WorkerState::new(settings.validate, Box::new(announce))));
    for line in lines {
        let reply = answer(bench, serde_json::from_str(&line?)?);
        send(&socket, &reply.unwrap_or_else(Reply::Refused))?;
    }
    Ok(())
}

fn answer(bench: &mut WorkerState, request: Request) -> Result<Reply> {
    Ok(match request {
        Request::Installed => {
            let Installed { loader, validation_layer } = Installed::find();
            Reply::Installed { loader, validation_layer }
        }
        Request::Devices => Reply::Devices(bench.vulkan()?.devices()),
        Request::Open(target) => Reply::Opened(Box::new(open(bench, target)?)),
        Request::Load(library) => {
            bench.announce(Stage::Plugin);
            Plugin::load(&library).map(|_| Reply::Loaded)?
        }
        Request::Case(request) => run_case(bench, &request)?,
        Request::Prepare(job, profile) => {
            Reply::PreparedShader(Box::new(prepare(&job, bench, &profile)))
        }
        Request::Compile { device, desc, with_listings } => {
            Reply::Compiled(bench.vulkan()?.compile(device, &desc, with_listings)?)
        }
        Request::Close => {
            bench.close();
            Reply::Closed(bench.validation_findings())
        }
    })
}

fn open(bench: &mut WorkerState, target: Target) -> Result<DeviceRecord> {
    // Read first: opening the device is load too.
    let card = match target {
        Target::Vulkan(index) => {
            bench.vulkan()?.devices().into_iter().nth(index).and_then(|device| device.pci)
        }
        Target::Model(_) => None,
    };
    let busy_percent = card.as_ref().and_then(pci::busy_percent);
    bench.open(&[target], false, Default::default())?;
    let (device, info) = (&bench.devices[0], bench.devices[0].info().clone());
    let memory_withheld = device.budget(info.heap_of(Placement::Device)).withheld;
    Ok(DeviceRecord {
        info,
        outside_load: OutsideLoad { busy_percent, memory_withheld },
        peaks: None,
    })
}

fn run_case(bench: &mut WorkerState, request: &CaseRequest) -> Result<Reply> {
    let session = RefCell::new(Session::new(bench, &request.conditions));
    let opened = session.borrow_mut().open(false);
    let outcome = match (opened, &request.job) {
        (Err(stop), _) => Err(stop),
        (Ok(()), Job::Lab(job)) => Plugin::load(&job.library)?.run(&session, job),
        (Ok(()), Job::Plan(job)) => plan::run(job, &session),
        (Ok(()), Job::Kernel(job)) => kernel::run(job, &session)?,
    };
    let (case, is_fit) = session.into_inner().finish(outcome);
    Ok(Reply::Case { case: Box::new(case), is_fit })
}

fn prepare(
    job: &ShaderJob,
    bench: &mut WorkerState,
    profile: &Profile,
) -> vklab_shader::Result<PreparedShader> {
    let includes = Includes { folders: job.include.clone(), confined_to: None };
    let shader = bench.shader(&ShaderFile { path: job.file.clone(), includes, withheld: false })?;
    bench.announce(Stage::Model);
    let interface = shader.specialize(&job.specs)?;
    interface.check_declared(&[], &job.specs)?;
    interface.fit(&profile.info(0))?;
    Ok(PreparedShader {
        estimate: vklab_model::stats(&interface.desc, profile).map_err(|error| error.to_string()),
        desc: interface.desc,
        features: interface.features,
        shared_bytes: interface.shared_bytes,
        listings: shader.listings(),
        warnings: shader.warnings.clone(),
    })
}
