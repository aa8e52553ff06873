//! `CARD_LAYER_SPEEDS`: times that follow from the bytes that commands touch, and not from lavapipe.

use std::str::FromStr;
use std::time::Duration;

use ash::vk;

use crate::device::Device;

/// The rates of a card's memory, in GB/s.
#[derive(Clone, Copy)]
pub struct Speeds {
    vram: f64,
    gtt: f64,
}

impl FromStr for Speeds {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let rate = |text: &str| text.parse().ok().filter(|&rate: &f64| rate >= 1e-6);
        let rates = text.split_once(',').and_then(|(vram, gtt)| rate(vram).zip(rate(gtt)));
        let (vram, gtt) = rates.ok_or("expected the GB/s of VRAM and of GTT, such as 200,12")?;
        Ok(Self { vram, gtt })
    }
}

impl Speeds {
    pub fn time(self, bytes: u64, is_in_gtt: bool) -> Duration {
        Duration::from_secs_f64(bytes as f64 / 1e9 / if is_in_gtt { self.gtt } else { self.vram })
    }
}

/// Notes how long the commands take that come before a timestamp.
pub fn note_timestamp(device: &Device, handle: vk::CommandBuffer, pool: vk::QueryPool, query: u32) {
    let objects = &mut *device.objects();
    if let (Some(_), Some(commands)) = (device.config.speeds, objects.command_buffers.get(&handle))
    {
        objects.paced_times.insert((pool, query), commands.recording.time);
    }
}
