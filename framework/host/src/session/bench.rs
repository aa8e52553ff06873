//! What a worker keeps from case to case: open devices and compiled shaders.

use std::collections::HashMap;
use std::path::PathBuf;
use std::rc::Rc;
use std::time::Instant;

use vklab_device::{Device, Finding, FindingKind, Result};
use vklab_lab::ShaderFile;
use vklab_model::ModelSettings;
use vklab_shader::{Compiler, LoadError, Shader};
use vklab_vulkan::Vulkan;
use vklab_worker::{Radv, Stage, Target};

pub(crate) struct WorkerState {
    pub devices: Vec<Box<dyn Device>>,
    /// What `devices` were opened for, and whether as peers.
    opened: (Vec<Target>, bool),
    /// When measured work last ended on them, which tells whether their clocks are still up.
    pub(super) last_busy: Option<Instant>,
    vulkan: Option<Vulkan>,
    validate: bool,
    compiler: Compiler,
    pub(super) radv: Radv,
    shaders: HashMap<PathBuf, std::result::Result<Rc<Shader>, LoadError>>,
    stage: Stage,
    listener: Box<dyn FnMut(&Stage)>,
}

impl WorkerState {
    pub fn new(validate: bool, listener: Box<dyn FnMut(&Stage)>) -> Self {
        let cache = vklab_files::cache_dir("spirv")
            .inspect_err(|error| tracing::info!("shaders are not cached: {error}"));
        Self {
            devices: Vec::new(),
            opened: Default::default(),
            last_busy: None,
            vulkan: None,
            validate,
            compiler: Compiler::new(cache.ok()),
            radv: Radv::default(),
            shaders: HashMap::new(),
            stage: Stage::Driver,
            listener,
        }
    }

    pub fn announce(&mut self, stage: Stage) {
        if stage != self.stage {
            (self.listener)(&stage);
            self.stage = stage;
        }
    }

    pub fn vulkan(&mut self) -> Result<&Vulkan> {
        self.announce(Stage::Driver);
        let vulkan = self.vulkan.take().map_or_else(|| Vulkan::load(self.validate), Ok)?;
        Ok(self.vulkan.insert(vulkan))
    }

    /// If this fails, the devices that were open stay so.
    pub fn open(
        &mut self,
        targets: &[Target],
        peers: bool,
        model_settings: ModelSettings,
    ) -> Result<()> {
        let (wanted, mut indices, mut profiles) =
            ((targets.to_vec(), peers), Vec::new(), Vec::new());
        for target in targets {
            match target {
                Target::Vulkan(index) => indices.push(*index),
                Target::Model(profile) => profiles.push(&**profile),
            }
        }
        if !profiles.is_empty() {
            self.devices = vklab_model::open(&profiles, model_settings);
        } else if wanted != self.opened {
            (self.devices, self.last_busy) = (self.vulkan()?.open(&indices, peers)?, None);
        }
        self.opened = wanted;
        Ok(())
    }

    pub fn close(&mut self) {
        self.announce(Stage::Driver);
        self.devices.clear();
        self.opened = Default::default();
    }

    /// Frees what a case made. One device may use another's memory, so all go idle first.
    pub(super) fn clear(&mut self) -> Result<()> {
        self.devices.iter_mut().try_for_each(|device| device.wait_idle())?;
        self.devices.iter_mut().try_for_each(|device| device.clear())
    }

    pub fn validation_findings(&self) -> Vec<Finding> {
        let messages = self.vulkan.iter().flat_map(Vulkan::take_messages);
        messages.map(|message| Finding::error(FindingKind::Validation, message)).collect()
    }

    pub fn shader(&mut self, file: &ShaderFile) -> std::result::Result<Rc<Shader>, LoadError> {
        if !self.shaders.contains_key(&file.path) {
            self.announce(Stage::Compiler(file.path.clone()));
            self.shaders.insert(
                file.path.clone(),
                self.compiler.load(&file.path, &file.includes).map(Rc::new),
            );
            self.announce(Stage::Driver);
        }
        self.shaders[&file.path].clone()
    }
}
