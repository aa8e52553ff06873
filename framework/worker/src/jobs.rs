//! What a worker is asked to run or to compile.

use std::collections::BTreeSet;
use std::path::PathBuf;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use vklab_device::{Finding, KernelDesc, KernelStats, Listing, Number, Placement};
use vklab_lab::data::ArraySource;
use vklab_lab::plan::section::PlanSection;
use vklab_lab::plan::syntax::Origin;
use vklab_lab::{Output, ShaderFile};
use vklab_results::{ParamValue, Params};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Job {
    Lab(LabJob),
    Plan(Box<PlanJob>),
    Kernel(KernelJob),
}

impl Job {
    /// For a second run: the files that the user asked for hold the first one's output.
    pub fn without_saves(&self) -> Self {
        match self {
            Self::Kernel(job) => Self::Kernel(KernelJob { saves: Vec::new(), ..job.clone() }),
            lab => lab.clone(),
        }
    }
}

/// What a worker needs of a lab to run one case of it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LabJob {
    pub library: PathBuf,
    pub shaders: IndexMap<String, ShaderFile>,
    pub outputs: IndexMap<String, Output>,
    pub params: Params,
}

/// Where a reference's outputs are kept, for runs that may not have the reference.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum ReferenceOutputs {
    Read(PathBuf),
    Save(PathBuf),
}

/// What a worker needs to run one case of a plan.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PlanJob {
    pub problem: PlanSection,
    /// The lab's.
    pub folder: PathBuf,
    pub plan: Origin,
    pub reference: Origin,
    pub shaders: IndexMap<String, ShaderFile>,
    pub staff_shaders: IndexMap<String, ShaderFile>,
    /// Places among the shaders.
    pub secret: Vec<usize>,
    pub outputs: IndexMap<String, Output>,
    pub params: Params,
    /// Those that a student cannot tune, and so all that the outputs depend on.
    pub fixed: Params,
    pub expected: Option<ReferenceOutputs>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct KernelJob {
    pub file: PathBuf,
    pub include: Vec<PathBuf>,
    pub groups: [u32; 3],
    pub buffers: Vec<(u32, ArraySource)>,
    pub placement: Placement,
    /// A name is repeated for each component.
    pub push: Vec<(String, Number)>,
    pub specs: Vec<(u32, Number)>,
    pub saves: Vec<(u32, PathBuf)>,
}

impl KernelJob {
    pub fn params(&self) -> Params {
        let groups = self.groups.map(|count| count.to_string()).join(",");
        Params::from([("groups".into(), ParamValue::Text(groups))])
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ShaderJob {
    pub file: PathBuf,
    pub include: Vec<PathBuf>,
    pub specs: Vec<(u32, Number)>,
}

/// A shader that is ready for a driver.
#[derive(Debug, Serialize, Deserialize)]
pub struct PreparedShader {
    pub desc: KernelDesc,
    pub features: BTreeSet<String>,
    pub shared_bytes: u64,
    pub listings: Vec<Listing>,
    pub warnings: Vec<Finding>,
    /// From its live values, or why the model cannot tell.
    pub estimate: Result<KernelStats, String>,
}
