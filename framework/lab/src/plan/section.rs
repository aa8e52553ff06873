//! The manifest's `plan`: the buffers that a plan is given, its bounds, and what it must produce.

use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use vklab_device::{Placement, Scalar};
use vklab_files::yaml::Document;
use vklab_files::{FileError, unknown};
use vklab_results::Params;

use super::scope::Scope;
use super::syntax::{Buffer, Origin, Plan, Steps, Text};
use crate::Manifest;
use crate::data::Fill;

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Problem")]
pub struct PlanSection {
    /// The plan's file, unless its `steps` stand here.
    pub path: Option<PathBuf>,
    #[serde(default, skip_serializing)]
    #[schemars(with = "Option<IndexMap<String, Buffer>>")]
    buffers: Option<IgnoredAny>,
    #[serde(default, skip_serializing)]
    #[schemars(with = "Option<Steps>")]
    steps: Option<IgnoredAny>,
    /// A submission replaces the plan.
    #[serde(default)]
    pub student: bool,
    /// The cases that it runs. The plug-in runs the others.
    pub when: Option<String>,
    /// Names for the plan, and for the sizes here.
    #[serde(default, rename = "let")]
    pub values: IndexMap<String, Text>,
    /// The buffers that the plan starts with.
    pub given: IndexMap<String, GivenBuffer>,
    pub reference: Option<Reference>,
    #[serde(default)]
    pub limits: Limits,
    /// That one run moves, for `bandwidth`.
    pub bytes: Option<Text>,
    /// Of one run, for `gflops`.
    pub flops: Option<Text>,
    /// The lab's own figures, by name.
    #[serde(default)]
    pub metrics: IndexMap<String, DerivedMetric>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Derived")]
pub struct DerivedMetric {
    /// An expression of the parameters, and of `time` in seconds. Every number in it is a float.
    pub value: Text,
    /// Such as `s`, `B` or `%`.
    #[serde(default)]
    pub unit: String,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Given")]
pub struct GivenBuffer {
    #[serde(rename = "type")]
    pub scalar: Scalar,
    pub count: Option<Text>,
    pub fill: Option<Fill>,
    /// A .npy or .bin file, in place of `count` and `fill`.
    pub file: Option<PathBuf>,
    /// With none, the plan chooses.
    pub placement: Option<Placement>,
    #[serde(default)]
    pub device: usize,
    /// Like a program's ordinary memory, only `cpu_copy` reaches it.
    #[serde(default)]
    pub cpu_only: bool,
    /// For an output that is a matrix.
    pub columns: Option<Text>,
    /// For an output: another given buffer, whose data it must end with.
    pub equals: Option<String>,
    /// For an output: a .npy or .bin file with what it must end with.
    pub expected: Option<PathBuf>,
}

/// A second plan, or the same with other shaders, that makes the expected outputs.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Reference {
    /// Its file, unless its `steps` stand here.
    pub plan: Option<PathBuf>,
    #[serde(default, skip_serializing)]
    #[schemars(with = "Option<IndexMap<String, Buffer>>")]
    buffers: Option<IgnoredAny>,
    #[serde(default, skip_serializing)]
    #[schemars(with = "Option<Steps>")]
    steps: Option<IgnoredAny>,
    /// For a shader that the plan names, the one to run in its place.
    #[serde(default)]
    pub shaders: IndexMap<String, String>,
}

/// In bytes.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Limits {
    /// Of all `device` and `bar` buffers on one device.
    pub vram: Option<Text>,
    /// Of the `bar` buffers among those.
    pub bar: Option<Text>,
    /// Of the plan's own buffers in host memory.
    pub host: Option<Text>,
}

/// The keys below `plan`, and what is wrong there.
pub(super) type Flaw = (Vec<String>, String);

fn flaw(keys: &[&str], why: impl Into<String>) -> Flaw {
    (keys.iter().map(|&key| key.into()).collect(), why.into())
}

impl PlanSection {
    /// The parameters, and the values that the manifest derives from them.
    pub fn scope(&self, params: &Params) -> Result<Scope, Flaw> {
        let mut scope = Scope::new(params);
        for (name, text) in &self.values {
            scope.define(name, text).map_err(|why| flaw(&["let", name], why))?;
        }
        Ok(scope)
    }

    pub fn runs(&self, params: &Params) -> Result<bool, String> {
        self.when.as_ref().map_or(Ok(true), |when| Scope::new(params).holds(&Text(when.clone())))
    }

    /// Expressions are tried on the parameters' defaults.
    pub(crate) fn check(
        &self,
        document: &Document,
        manifest: &Manifest,
        defaults: &Params,
    ) -> Result<(), FileError> {
        let located =
            |(keys, why): Flaw| document.error(&[vec!["plan".into()], keys].concat(), &why);
        self.find_flaw(manifest, defaults).map_err(located)
    }

    fn find_flaw(&self, manifest: &Manifest, defaults: &Params) -> Result<(), Flaw> {
        match (&self.path, self.steps.is_some()) {
            (None, false) => {
                return Err(flaw(&[], "a plan needs its `steps`, or a `path` to them"));
            }
            (Some(_), _) if self.steps.or(self.buffers).is_some() => {
                return Err(flaw(
                    &["path"],
                    "with a `path`, `steps` and `buffers` belong in that file",
                ));
            }
            (None, true) if self.student => {
                return Err(flaw(
                    &["student"],
                    "a student's plan is a file of its own; give a `path`",
                ));
            }
            _ => {}
        }
        self.runs(defaults).map_err(|why| flaw(&["when"], why))?;
        let mut scope = self.scope(defaults)?;
        for (name, derived) in &self.metrics {
            scope.figure(&derived.value, 1.0).map_err(|why| flaw(&["metrics", name], why))?;
        }
        let mut sizes = vec![
            (vec!["bytes"], &self.bytes),
            (vec!["flops"], &self.flops),
            (vec!["limits", "vram"], &self.limits.vram),
            (vec!["limits", "bar"], &self.limits.bar),
            (vec!["limits", "host"], &self.limits.host),
        ];
        for (name, given) in &self.given {
            self.check_given(manifest, name, given).map_err(|why| flaw(&["given", name], why))?;
            scope.add_buffer(name).map_err(|why| flaw(&["given", name], why))?;
            sizes.extend([
                (vec!["given", name, "count"], &given.count),
                (vec!["given", name, "columns"], &given.columns),
            ]);
        }
        for (keys, text) in sizes {
            text.iter()
                .try_for_each(|text| scope.size(text).map(drop))
                .map_err(|why| flaw(&keys, why))?;
        }
        if !self.given.keys().any(|name| manifest.outputs.contains_key(name)) {
            return Err(flaw(
                &["given"],
                "none of these buffers is among the lab's `outputs`, so nothing would be checked",
            ));
        }
        let Some(reference) = &self.reference else { return Ok(()) };
        if reference.steps.or(reference.buffers).is_some() && reference.plan.is_some() {
            return Err(flaw(
                &["reference", "plan"],
                "with a `plan`, `steps` and `buffers` belong in that file",
            ));
        }
        if self.student && reference.plan.is_none() && reference.steps.is_none() {
            return Err(flaw(
                &["reference"],
                "missing key `plan` or `steps`; the student's own cannot be the reference",
            ));
        }
        let mut names = reference.shaders.iter().flat_map(|(used, instead)| [used, instead]);
        match names.find(|name| !manifest.shaders.contains_key(*name)) {
            Some(name) => Err(flaw(
                &["reference", "shaders"],
                unknown("shader", name, manifest.shaders.keys()),
            )),
            None => Ok(()),
        }
    }

    fn check_given(
        &self,
        manifest: &Manifest,
        name: &str,
        given: &GivenBuffer,
    ) -> Result<(), String> {
        let output = manifest.outputs.get(name);
        let has_own_answer = given.equals.is_some() || given.expected.is_some();
        let equals_data = |other: &String| self.given.get(other).is_some_and(GivenBuffer::has_data);
        let why = match () {
            () if given.file.is_some() == given.count.is_some() => {
                "give either a `count` or a `file`"
            }
            () if given.file.is_some() && given.fill.is_some() => {
                "a buffer from a `file` has no `fill`"
            }
            () if given.cpu_only && given.placement != Some(Placement::HostCached) => {
                "a `cpu_only` buffer has the `placement` host-cached"
            }
            () if given.device >= manifest.devices => {
                "its `device` is past the manifest's `devices`"
            }
            () if output.is_some_and(|output| output.scalar != given.scalar) => {
                "its `type` differs from that in `outputs`"
            }
            () if output.is_none() && has_own_answer => {
                "it has an expected value, so name it in `outputs` too"
            }
            () if output.is_some() && !has_own_answer && self.reference.is_none() => {
                "an output needs `equals`, `expected`, or the plan's `reference`"
            }
            () if !given.equals.iter().all(equals_data) => {
                "`equals` names another given buffer that has a `fill` or a `file`"
            }
            () => return Ok(()),
        };
        Err(why.into())
    }

    /// Where the staff's plan stands, and the reference's.
    pub fn origins(&self, folder: &Path, manifest: &Document) -> [Origin; 2] {
        let file = |path: &Option<PathBuf>| Some(Origin::File(folder.join(path.as_ref()?)));
        let own = file(&self.path).unwrap_or_else(|| Origin::within(manifest, &["plan"]));
        let reference = self.reference.as_ref().and_then(|reference| {
            let is_inline = reference.steps.or(reference.buffers).is_some();
            file(&reference.plan)
                .or_else(|| is_inline.then(|| Origin::within(manifest, &["plan", "reference"])))
        });
        [own.clone(), reference.unwrap_or(own)]
    }

    pub(crate) fn check_syntax(&self, folder: &Path, manifest: &Document) -> Result<(), FileError> {
        self.origins(folder, manifest).iter().try_for_each(|origin| Plan::load(origin).map(drop))
    }
}

impl GivenBuffer {
    pub fn has_data(&self) -> bool {
        self.file.is_some() || self.fill.is_some_and(|fill| fill != Fill::Uninit)
    }
}
