//! A plot as a manifest declares it.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(expecting = "a plot, such as {x: n, y: time}")]
#[schemars(deny_unknown_fields)]
pub struct Plot {
    /// A parameter.
    pub x: String,
    /// A metric.
    pub y: String,
    /// A parameter with one line for each of its values.
    pub series: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    /// In place of the parameter's name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub x_label: Option<String>,
    /// In place of the metric's name. Its unit still follows.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub y_label: Option<String>,
    /// Left out, the values decide.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub x_scale: Option<Scale>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub y_scale: Option<Scale>,
    /// In a manifest these are slips, and in a result the keys of a later version.
    #[serde(flatten, skip_serializing)]
    #[schemars(skip)]
    pub unknown: IndexMap<String, IgnoredAny>,
}

impl Plot {
    pub const KEYS: [&str; 8] =
        ["x", "y", "series", "title", "x_label", "y_label", "x_scale", "y_scale"];
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Scale {
    Linear,
    Log,
}
