//! The cases that a rubric is applied to.

use indexmap::IndexMap;
use vklab_files::yaml::Value;
use vklab_results::Params;

use crate::key_error::{AtKeys, KeyError};
use crate::param::{self, Param};

/// A named choice of parameters on which submissions are graded.
pub struct GradedCase {
    pub name: String,
    pub is_hidden: bool,
    /// The parameters that it fixes.
    pub settings: Params,
}

impl GradedCase {
    pub(super) fn read(
        name: &str,
        is_hidden: bool,
        written: &IndexMap<String, Value>,
        params: &IndexMap<String, Param>,
    ) -> Result<Self, KeyError> {
        let mut case = Self { name: name.into(), is_hidden, settings: Params::new() };
        for (param, value) in written {
            let keys = [case.section(), name, param];
            let value = param::find(params, param).at(&keys)?.value_of_yaml(value).at(&keys)?;
            case.settings.insert(param.clone(), value);
        }
        Ok(case)
    }

    /// Gives the key of `grading` under which the manifest lists this case.
    pub(crate) fn section(&self) -> &'static str {
        if self.is_hidden { "hidden" } else { "cases" }
    }
}
