//! A lab's plug-in: building it, loading it, and serving it through the C ABI.

mod build;
#[allow(unsafe_code)]
mod context;
#[allow(unsafe_code)]
mod extensions;
#[allow(unsafe_code)]
mod foreign;
#[allow(unsafe_code)]
mod load;
#[allow(unsafe_code)]
mod services;

use std::path::PathBuf;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use vklab_results::Params;

pub(crate) use self::build::c_compiler;
pub use self::build::library;
pub(crate) use self::load::Plugin;
use crate::lab::{Output, ShaderFile};

/// What a worker needs of a lab to run one case of it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct LabJob {
    pub library: PathBuf,
    pub shaders: IndexMap<String, ShaderFile>,
    pub outputs: IndexMap<String, Output>,
    pub params: Params,
}
