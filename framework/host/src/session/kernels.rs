//! Kernels: a shader, specialized and fitted to a device.

use std::rc::Rc;

use vklab_device::{Kernel, Number};
use vklab_lab::ShaderFile;
use vklab_results::{Grid, MetricSource};
use vklab_shader::{Interface, LoadError};
use vklab_worker::{Stage, Target};

use super::{Outcome, Session, Stop};

pub(super) struct Slot {
    pub device: usize,
    pub kernel: Kernel,
    /// Of the kernel's figures.
    pub source: MetricSource,
    pub interface: Rc<Interface>,
    /// Measured work dispatches it.
    pub measured: bool,
    /// These are the workgroups of its first few distinct dispatches.
    grids: Vec<[u32; 3]>,
}

/// A kernel may be dispatched in thousands of sizes, of which a result keeps so many.
const KEPT_GRIDS: usize = 4;

impl Slot {
    pub fn note_grid(&mut self, workgroups: [u32; 3]) {
        if self.grids.len() < KEPT_GRIDS && !self.grids.contains(&workgroups) {
            self.grids.push(workgroups);
        }
    }

    pub fn grids(&self) -> impl Iterator<Item = Grid> {
        self.grids.iter().map(|&workgroups| Grid {
            shader: self.interface.shader.name().into(),
            workgroups,
            workgroup_size: self.interface.desc.workgroup,
        })
    }
}

impl Session<'_> {
    pub fn create_kernel(
        &mut self,
        device: usize,
        file: &ShaderFile,
        specs: &[(u32, Number)],
        wave_size: Option<u32>,
    ) -> Outcome<(usize, Rc<Interface>)> {
        self.announce(Stage::Driver);
        if file.withheld {
            return Err(Stop::Skip(
                "this case needs a shader that the staff keep, since it gives the task away".into(),
            ));
        }
        if let Some((_, reason)) =
            self.conditions.refused_shaders.iter().find(|(path, _)| *path == file.path)
        {
            return Err(Stop::Fault(reason.clone()));
        }
        let shader = self.bench.shader(file).map_err(|error| match error {
            LoadError::OutOfMemory { .. } => Stop::Broken(error.to_string()),
            LoadError::Invalid(findings) => findings.into(),
        })?;
        self.case.add_findings(shader.warnings.clone());
        let mut interface = shader.specialize(specs)?;

        let info = self.info(device)?;
        if let Some(missing) = interface.features.iter().find(|name| !info.has_feature(name)) {
            return Err(Stop::Unsupported(format!(
                "{} needs {missing}, which the device lacks",
                shader.name()
            )));
        }
        interface.fit(info)?;
        if let Some(size) = wave_size {
            let fits =
                interface.invocations() <= u64::from(size) * u64::from(info.limits.workgroup_waves);
            if info.wave_sizes.contains(&size) && fits {
                interface.desc.wave_size = wave_size;
            } else if size != info.wave_size || info.wave_sizes.len() > 1 {
                return Err(Stop::Unsupported(format!(
                    "the device cannot run {} in waves of {size}",
                    shader.name()
                )));
            }
        }
        let (mut kernel, interface) =
            (self.device(device).create_kernel(&interface.desc)?, Rc::new(interface));
        let source = self.settle_stats(device, &mut kernel, &interface);
        self.kernels.push(Slot {
            device,
            kernel,
            source,
            interface: interface.clone(),
            measured: false,
            grids: Vec::new(),
        });
        Ok((self.kernels.len() - 1, interface))
    }

    /// Gives a model's kernel the figures of the card's own compiler, if there is one.
    fn settle_stats(
        &mut self,
        device: usize,
        kernel: &mut Kernel,
        interface: &Interface,
    ) -> MetricSource {
        let Target::Model(profile) = &self.conditions.devices[device] else {
            return MetricSource::Compiled;
        };
        if !self.conditions.compiles {
            return MetricSource::Estimated;
        }
        match self.bench.radv.stats(profile, &interface.desc, &interface.features) {
            Ok(stats) => {
                kernel.stats = stats;
                self.device(device).profiler().expect("a model counts").set_stats(kernel.id, stats);
                MetricSource::Compiled
            }
            Err(why) => {
                self.case.add_note(format!("registers and spills are estimated from the shader's live values, because {why}"));
                MetricSource::Estimated
            }
        }
    }
}
