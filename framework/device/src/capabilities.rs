//! What a kind of device can do. Callers ask this, and never which kind a device is.

use serde::{Deserialize, Serialize};

/// What sets one kind of device apart from another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Capabilities {
    /// A Vulkan driver runs the work, and reports the device's sizes and features. Otherwise vklab
    /// runs it in the host's memory, for a GPU that a profile describes.
    pub has_driver: bool,
    /// A clock times the work, so it runs many times. Otherwise it runs once, and its time is estimated.
    pub measures_time: bool,
    /// The device has a [`Profiler`](crate::Profiler), which counts and finds hazards.
    pub counts: bool,
}

impl Capabilities {
    pub const VULKAN: Self = Self { has_driver: true, measures_time: true, counts: false };
    pub const MODEL: Self = Self { has_driver: false, measures_time: false, counts: true };
}

/// Capabilities as JSON has them. The flag `is_model` stands for those of Vulkan or of the model, and
/// only another kind of device spells its own out.
pub(crate) mod stored {
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use super::Capabilities;

    #[derive(Serialize, Deserialize)]
    struct Stored {
        is_model: bool,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        capabilities: Option<Capabilities>,
    }

    fn usual(is_model: bool) -> Capabilities {
        if is_model { Capabilities::MODEL } else { Capabilities::VULKAN }
    }

    pub fn serialize<S: Serializer>(own: &Capabilities, to: S) -> Result<S::Ok, S::Error> {
        let is_model = !own.has_driver;
        Stored { is_model, capabilities: (*own != usual(is_model)).then_some(*own) }.serialize(to)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Capabilities, D::Error> {
        let Stored { is_model, capabilities } = Stored::deserialize(from)?;
        Ok(capabilities.unwrap_or(usual(is_model)))
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{json, value};

    use super::*;

    #[test]
    fn any_capabilities_come_back_from_json_and_the_usual_ones_are_one_flag() {
        let write = |it| stored::serialize(&it, value::Serializer).unwrap();
        assert_eq!(write(Capabilities::MODEL), json!({"is_model": true}));
        assert_eq!(write(Capabilities::VULKAN), json!({"is_model": false}));
        let other = Capabilities { counts: false, ..Capabilities::MODEL };
        for capabilities in [Capabilities::MODEL, Capabilities::VULKAN, other] {
            assert_eq!(stored::deserialize(write(capabilities)).unwrap(), capabilities);
        }
    }
}
