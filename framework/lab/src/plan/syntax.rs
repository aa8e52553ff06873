//! A plan as it is written.

use std::path::PathBuf;

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize, de};
use vklab_files::FileError;
use vklab_files::yaml::{Document, Value, scalar_text};

use crate::schema::{Either, OneOrMore, Single};

const MAX_STEPS: usize = 500;

// An expression or a name, whichever kind of scalar YAML took it for.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, JsonSchema)]
#[schemars(transparent)]
pub struct Text(#[schemars(with = "Single")] pub String);

impl<'de> Deserialize<'de> for Text {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        scalar_text(&Value::deserialize(deserializer)?).map(Self).map_err(de::Error::custom)
    }
}

/// Where a plan is written.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Origin {
    File(PathBuf),
    /// Below these keys of a manifest. Its text comes along, since a confined worker cannot read it.
    Manifest {
        path: PathBuf,
        text: String,
        keys: Vec<String>,
    },
}

#[derive(JsonSchema)]
#[schemars(rename_all = "lowercase", inline)]
#[expect(dead_code, reason = "only its schema is used")]
pub(super) enum BareStep {
    Barrier,
}

/// As they are written, before [`spell_out`].
pub(super) type Steps = Vec<Either<Step, BareStep>>;
type WrittenFences = Option<Either<OneOrMore<String>, Fences>>;

/// The host's side of a lab of vklab.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Plan {
    #[serde(default, rename = "let")]
    pub values: IndexMap<String, Text>,
    #[serde(default)]
    pub buffers: IndexMap<String, Buffer>,
    #[schemars(with = "Steps")]
    pub steps: Vec<Step>,
}

/// A buffer of the plan's own, or the placement of one that it is given.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Buffer {
    pub size: Option<Text>,
    pub placement: Option<Text>,
    pub device: Option<Text>,
    /// In host memory that every device sees.
    #[serde(default)]
    pub shared: bool,
}

/// One key says what it is, and others go with that.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Step {
    /// A shader of the manifest.
    pub dispatch: Option<Text>,
    /// Workgroups, in one to three dimensions.
    #[schemars(with = "Option<OneOrMore<Text>>")]
    pub groups: Option<Vec<Text>>,
    /// Invocations, rounded up to workgroups.
    #[schemars(with = "Option<OneOrMore<Text>>")]
    pub cover: Option<Vec<Text>>,
    /// By binding: a buffer, or a place in it such as `data + 256`.
    #[schemars(with = "IndexMap<u32, Either<Text, Binding>>")]
    #[serde(default)]
    pub bind: IndexMap<u32, Binding>,
    /// Push constants, by name.
    #[serde(default)]
    pub push: IndexMap<String, Text>,
    /// Specialization constants, by id.
    #[serde(default)]
    pub spec: IndexMap<u32, Text>,
    pub copy: Option<CopyCommand>,
    /// The host copies.
    pub cpu_copy: Option<CopyCommand>,
    pub fill: Option<FillCommand>,
    /// Later commands on the queue wait for earlier ones.
    #[schemars(with = "Option<bool>")]
    #[serde(default)]
    pub barrier: bool,
    /// A name for the commands under `do`.
    pub submit: Option<String>,
    pub device: Option<Text>,
    /// `compute` or `transfer`.
    pub queue: Option<Text>,
    /// The submits that this one waits for.
    #[schemars(with = "WrittenFences")]
    #[serde(default)]
    pub after: Fences,
    /// The submits that the host waits for.
    #[schemars(with = "WrittenFences")]
    pub wait: Option<Fences>,
    /// A name that counts from 0 to below `count`.
    #[serde(rename = "for")]
    pub each: Option<String>,
    pub count: Option<Text>,
    #[serde(rename = "if")]
    pub condition: Option<Text>,
    #[serde(default, rename = "let")]
    pub values: IndexMap<String, Text>,
    #[schemars(with = "Steps")]
    #[serde(default, rename = "do")]
    pub body: Vec<Step>,
}

/// Submits by their name. Each has its place among those of that name, or is the last so far.
pub type Fences = IndexMap<String, Option<Text>>;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Binding {
    pub at: Text,
    pub size: Option<Text>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Copy")]
pub struct CopyCommand {
    pub from: Text,
    pub to: Text,
    pub size: Option<Text>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct FillCommand {
    pub to: Text,
    pub size: Option<Text>,
    pub value: Text,
}

/// Each kind of step, with the keys that it needs and those that it may have.
const KINDS: [(&str, &[&str], &[&str]); 10] = [
    ("dispatch", &[], &["groups", "cover", "bind", "push", "spec"]),
    ("copy", &[], &[]),
    ("cpu_copy", &[], &[]),
    ("fill", &[], &[]),
    ("barrier", &[], &[]),
    ("submit", &["do"], &["device", "queue", "after"]),
    ("wait", &[], &[]),
    ("for", &["count", "do"], &[]),
    ("if", &["do"], &[]),
    ("let", &[], &[]),
];

impl Origin {
    pub(super) fn within(manifest: &Document, keys: &[&str]) -> Self {
        let keys = keys.iter().map(|&key| key.into()).collect();
        Self::Manifest { path: manifest.path().into(), text: manifest.text().into(), keys }
    }
}

impl Plan {
    pub fn load(origin: &Origin) -> Result<(Self, Document), FileError> {
        let mut document = match origin {
            Origin::File(path) => Document::load(path)?,
            Origin::Manifest { path, text, keys } => {
                Document::from_text(path, text)?.part(keys, &["buffers", "steps"])
            }
        };
        if document.tree().is_null() {
            return Err(FileError::new(document.path(), "the plan is empty; it needs `steps`"));
        }
        let steps = document.tree_mut().get_mut("steps");
        let checked =
            steps.map_or(Ok(()), |steps| spell_out(steps, &mut vec!["steps".into()], &mut 0));
        let plan = document.parse();
        match checked {
            // A misspelt key is the better message.
            Err((keys, why))
                if !plan.as_ref().is_err_and(|error| error.message.contains("unknown key")) =>
            {
                Err(document.error(&keys, &why))
            }
            _ => Ok((plan?, document)),
        }
    }
}

fn map_of(entries: impl IntoIterator<Item = (Value, Value)>) -> Value {
    Value::Mapping(entries.into_iter().collect())
}

/// Replaces the shorthands in a list of steps, and checks which keys go together.
fn spell_out(
    steps: &mut Value,
    keys: &mut Vec<String>,
    count: &mut usize,
) -> Result<(), (Vec<String>, String)> {
    for (index, step) in steps.as_sequence_mut().into_iter().flatten().enumerate() {
        keys.push(index.to_string());
        *count += 1;
        if *count > MAX_STEPS {
            return Err((
                keys.clone(),
                format!("a plan is written in at most {MAX_STEPS} steps; use `for`"),
            ));
        }
        if step.is_string() {
            *step = map_of([(step.clone(), Value::Null)]);
        }
        check_keys(step).map_err(|why| (keys.clone(), why))?;
        for (key, value) in step.as_mapping_mut().into_iter().flatten() {
            match (key.as_str().unwrap_or_default(), &mut *value) {
                ("barrier", Value::Null) => *value = true.into(),
                ("submit", Value::Null) => *value = "".into(),
                ("groups" | "cover", Value::Number(_) | Value::String(_)) => {
                    *value = vec![value.clone()].into()
                }
                ("after" | "wait", Value::String(_)) => {
                    *value = map_of([(value.clone(), Value::Null)])
                }
                ("after" | "wait", Value::Sequence(names)) => {
                    *value = map_of(names.drain(..).map(|name| (name, Value::Null)))
                }
                ("bind", Value::Mapping(bindings)) => {
                    let short = bindings.values_mut().filter(|binding| !binding.is_mapping());
                    short.for_each(|binding| *binding = map_of([("at".into(), binding.clone())]));
                }
                ("do", _) => {
                    keys.push("do".into());
                    spell_out(value, keys, count)?;
                    keys.pop();
                }
                _ => {}
            }
        }
        keys.pop();
    }
    Ok(())
}

fn check_keys(step: &Value) -> Result<(), String> {
    let keys = Vec::from_iter(
        step.as_mapping().into_iter().flat_map(|step| step.keys()).filter_map(Value::as_str),
    );
    let Some((kind, needed, optional)) =
        keys.iter().find_map(|key| KINDS.iter().find(|kind| kind.0 == *key))
    else {
        return Err(format!("a step is one of: {}", KINDS.map(|kind| kind.0).join(", ")));
    };
    if let Some(key) =
        keys.iter().find(|key| key != &kind && !needed.contains(key) && !optional.contains(key))
    {
        return Err(format!("`{key}` does not go with `{kind}`; a new step starts with `- `"));
    }
    if step[kind].is_null() && !["barrier", "submit"].contains(kind) {
        return Err(format!("`{kind}` needs a value; what belongs to it is indented further"));
    }
    match needed.iter().find(|key| step[key].is_null()) {
        Some(key) => Err(format!("`{kind}` needs `{key}`")),
        None if *kind == "dispatch" && step["groups"].is_null() == step["cover"].is_null() => {
            Err("`dispatch` needs either `groups` or `cover`".into())
        }
        None => Ok(()),
    }
}
