//! Picking cases from a sweep, as `--set` does.

use serde::Deserialize;
use vklab_results::ParamValue;

use crate::param;
use crate::{Error, Lab, Result, SizeBounds, SizedCase};

/// This word can end a list of values. It stands for the largest value that the sweep has.
const LARGEST: &str = "largest";

/// Words of the form `NAME=V[,V...]`, with spaces between them.
#[derive(Clone, Debug, Default, Deserialize)]
pub struct Settings(String);

impl Settings {
    /// Gives the words, each of which `--set` takes unless it has `largest`.
    pub fn words(&self) -> Vec<String> {
        self.0.split_whitespace().map(String::from).collect()
    }

    pub(super) fn and(&self, more: &Self) -> Self {
        Self(format!("{} {}", self.0, more.0))
    }

    /// Gives the cases of a sweep with these settings, on devices of these bounds.
    pub fn cases(
        &self,
        lab: &Lab,
        sweep: Option<&str>,
        bounds: Option<SizeBounds>,
    ) -> Result<Vec<SizedCase>> {
        let expand = |words: &[String]| {
            Ok::<_, Error>(lab.expand_within(sweep, &lab.settings(words)?, bounds)?.into_cases())
        };
        let mut words = self.words();
        let Some(position) = words.iter().position(|word| word.ends_with(LARGEST)) else {
            return expand(&words);
        };
        let word = words.remove(position);
        let (name, values) = word.split_once('=').unwrap_or((&word, ""));
        let mut cases = match values.strip_suffix(LARGEST).and_then(|rest| rest.strip_suffix(',')) {
            Some(listed) => expand(&[&words[..], &[format!("{name}={listed}")]].concat())?,
            None if values == LARGEST => Vec::new(),
            None => return expand(&self.words()),
        };
        let param = param::find(&lab.params, name).map_err(|it| Error::Usage(it.to_string()))?;
        if param.default.as_f64().is_none() {
            return Err(Error::Usage(format!("`{name}` is no number, so it has no `{LARGEST}`")));
        }
        let fixed = lab.settings(&words)?;
        let size = |case: &SizedCase| case.params.get(name).and_then(ParamValue::as_f64);
        let first = cases.len();
        for case in expand(&words)? {
            let is_alike = |other: &&mut SizedCase| {
                fixed.keys().all(|name| other.params[name] == case.params[name])
            };
            match cases[first..].iter_mut().find(is_alike) {
                Some(other) if size(&case) > size(other) => *other = case,
                Some(_) => {}
                None => cases.push(case),
            }
        }
        Ok(cases)
    }
}
