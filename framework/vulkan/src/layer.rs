//! What the Khronos validation layer is asked to do, and its messages.

use std::ffi::c_void;
use std::sync::Mutex;

use ash::vk::{
    self, DebugUtilsMessageSeverityFlagsEXT as Severity, DebugUtilsMessageTypeFlagsEXT as Kind,
    ValidationFeatureDisableEXT as Disable, ValidationFeatureEnableEXT as Enable,
};

const MAX_COMPLAINTS: usize = 20;

/// The job of the validation layer in one instance.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Layer {
    /// vklab does not load it. The user still may.
    None,
    /// It checks every call, and synchronization too.
    Checks,
    /// It instruments the shaders that print, and checks nothing.
    Prints,
}

impl Layer {
    /// Every version of the layer takes these, while only the later ones have `VK_EXT_layer_settings`.
    pub fn features(self) -> vk::ValidationFeaturesEXT<'static> {
        let features = vk::ValidationFeaturesEXT::default();
        match self {
            Self::None => features,
            Self::Checks => {
                features.enabled_validation_features(&[Enable::SYNCHRONIZATION_VALIDATION])
            }
            Self::Prints => features
                .enabled_validation_features(&[Enable::DEBUG_PRINTF])
                .disabled_validation_features(&[
                    Disable::CORE_CHECKS,
                    Disable::API_PARAMETERS,
                    Disable::OBJECT_LIFETIMES,
                    Disable::THREAD_SAFETY,
                ]),
        }
    }

    pub fn wanted_messages(self) -> vk::DebugUtilsMessengerCreateInfoEXT<'static> {
        let info = vk::DebugUtilsMessengerCreateInfoEXT::default();
        match self {
            Self::None | Self::Checks => info
                .message_severity(Severity::WARNING | Severity::ERROR)
                .message_type(Kind::VALIDATION | Kind::PERFORMANCE),
            // Its warnings only tell of the features that it turns on for itself.
            Self::Prints => info
                .message_severity(Severity::INFO | Severity::ERROR)
                .message_type(Kind::VALIDATION | Kind::GENERAL),
        }
    }
}

/// All that the layer has said, and that nobody has taken yet.
#[derive(Default)]
pub(crate) struct Messages {
    pub complaints: Vec<String>,
    /// Each has one print's text, among words that differ between versions of the layer.
    pub prints: Vec<String>,
}

impl Messages {
    /// The name of a print's message has been `UNASSIGNED-DEBUG-PRINTF`, `WARNING-DEBUG-PRINTF` and
    /// `VVL-DEBUG-PRINTF`.
    fn add(&mut self, severity: Severity, name: &str, text: String) {
        if name.ends_with("DEBUG-PRINTF") && severity != Severity::ERROR {
            self.prints.push(text);
        } else if severity != Severity::INFO
            && self.complaints.len() < MAX_COMPLAINTS
            && !self.complaints.contains(&text)
        {
            self.complaints.push(text);
        }
    }
}

/// # Safety
/// `messages` points to a `Mutex<Messages>`.
pub(crate) unsafe extern "system" fn collect(
    severity: Severity,
    _: Kind,
    data: *const vk::DebugUtilsMessengerCallbackDataEXT,
    messages: *mut c_void,
) -> vk::Bool32 {
    // SAFETY: Vulkan passes valid data, and the pointer that the messenger was made with.
    let (name, text, messages) = unsafe {
        let messages = &*messages.cast::<Mutex<Messages>>();
        ((*data).message_id_name_as_c_str(), (*data).message_as_c_str(), messages)
    };
    if let Ok(mut messages) = messages.lock() {
        let text = text.unwrap_or_default().to_string_lossy().into_owned();
        messages.add(severity, &name.unwrap_or_default().to_string_lossy(), text);
    }
    vk::FALSE
}
