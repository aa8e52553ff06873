//! What a lab is about, and the model cannot show.

use schemars::JsonSchema;
use serde::Deserialize;
use vklab_files::FileError;
use vklab_results::{NOT_MODELLED, Params, Run};

use super::{Evaluator, Expression, Lab};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "BlindSpot")]
pub(super) struct UnmodelledEffect {
    /// It completes "the model leaves out ...".
    what: String,
    /// A condition on the parameters. The default is every case.
    when: Option<String>,
}

impl UnmodelledEffect {
    fn bears_on(&self, params: &Params) -> Result<bool, String> {
        let Some(when) = &self.when else { return Ok(true) };
        let when = Expression::compile(when)?;
        when.check_names("parameter", params)?;
        Evaluator::default().holds(&when, params)
    }
}

impl Lab {
    pub(super) fn check_unmodelled_effects(&self, defaults: &Params) -> Result<(), FileError> {
        for (index, spot) in self.manifest.not_modelled.iter().enumerate() {
            let keys = ["not_modelled", &index.to_string(), "when"];
            spot.bears_on(defaults).map_err(|why| self.document.error(&keys, &why))?;
        }
        Ok(())
    }

    /// On each case that the model has estimated or predicted.
    pub fn note_unmodelled_effects(&self, run: &mut Run) {
        for case in run.cases.iter_mut().filter(|case| !case.bounds.is_empty()) {
            for spot in &self.manifest.not_modelled {
                if spot.bears_on(&case.params) == Ok(true) {
                    case.add_note(format!("{NOT_MODELLED}{}", spot.what));
                }
            }
        }
    }
}
