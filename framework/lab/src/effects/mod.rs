//! A lab's `effects.yaml`: what its manual says that it shows, and what bounds its figures. See
//! `docs/effects.md`.

mod effect;
mod figure;
mod settings;

use serde::Deserialize;
use vklab_files::FileError;
use vklab_files::yaml::Document;

pub use self::effect::{Effect, OnCard, OnModel, Peak, Shape};
pub use self::figure::{Figure, Limit};
pub use self::settings::Settings;
use crate::key_error::{AtKeys, KeyError, refuse};
use crate::{FULL, Lab};

/// The name of the file, which lies beside the manifest.
pub const EFFECTS: &str = "effects.yaml";

/// What a lab must show on a card and on the model.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Effects {
    format: u64,
    /// These cases of `full` run on a card, besides those that the effects compare.
    #[serde(default)]
    pub cut: Vec<Settings>,
    #[serde(default)]
    pub figures: Vec<Figure>,
    #[serde(default)]
    pub effects: Vec<Effect>,
}

/// Something that a machine must have, for an effect or a limit to apply to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Need {
    /// The GPU has its own memory, behind a link.
    Discrete,
    /// The GPU shares the host's memory.
    Integrated,
    /// The CPU can map VRAM.
    Bar,
    /// The transfer queue is a DMA engine.
    Dma,
    /// There is a second discrete card.
    Peer,
}

impl Lab {
    /// Reads and checks the lab's `effects.yaml`, if it has one.
    pub fn effects(&self) -> Result<Option<Effects>, FileError> {
        let path = self.folder.join(EFFECTS);
        if !path.exists() {
            return Ok(None);
        }
        self.read_effects(&Document::load(&path)?).map(Some)
    }

    pub fn read_effects(&self, document: &Document) -> Result<Effects, FileError> {
        let effects: Effects = document.parse()?;
        effects.check(self).map_err(|error| error.locate(document))?;
        Ok(effects)
    }
}

impl Effects {
    fn check(&self, lab: &Lab) -> Result<(), KeyError> {
        if self.format != 1 {
            return refuse(&["format"], "this vklab reads format 1");
        }
        for (index, settings) in self.cut.iter().enumerate() {
            settings.cases(lab, lab.default_sweep(FULL), None).at(&["cut", &index.to_string()])?;
        }
        for (index, figure) in self.figures.iter().enumerate() {
            figure.check(lab).map_err(|error| error.under(&["figures", &index.to_string()]))?;
        }
        for (index, effect) in self.effects.iter().enumerate() {
            effect.check(lab).map_err(|error| error.under(&["effects", &index.to_string()]))?;
        }
        Ok(())
    }
}
