//! A plot as a manifest declares it.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};

/// A plot draws one metric against one parameter in the report.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(expecting = "a plot, such as {x: n, y: time}")]
#[schemars(deny_unknown_fields)]
pub struct Plot {
    /// This parameter goes along the x axis.
    pub x: String,
    /// This metric goes along the y axis.
    pub y: String,
    /// Each value of this parameter gets a line of its own.
    pub series: Option<String>,
    /// This title replaces the default, which is "Y against X".
    #[serde(skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    /// This label replaces the parameter's name on the x axis.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub x_label: Option<String>,
    /// This label replaces the metric's name on the y axis. The unit still follows it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub y_label: Option<String>,
    /// This is the scale of the x axis. If it is left out, the values decide.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub x_scale: Option<Scale>,
    /// This is the scale of the y axis. If it is left out, the values decide.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub y_scale: Option<Scale>,
    /// These keys are not known. In a manifest they are mistakes, but in a result they may come
    /// from a later version of vklab.
    #[serde(flatten, skip_serializing)]
    #[schemars(skip)]
    pub unknown: IndexMap<String, IgnoredAny>,
}

impl Plot {
    /// A manifest may give a plot these keys.
    pub const KEYS: [&str; 8] =
        ["x", "y", "series", "title", "x_label", "y_label", "x_scale", "y_scale"];
}

/// The scale of an axis is linear or logarithmic.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Scale {
    Linear,
    Log,
}
