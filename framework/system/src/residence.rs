//! Whether the kernel moves a buffer from a card's VRAM to host memory. Vulkan does not show that.
//!
//! Linux gives only totals, so they are read just before and just after the step that may move the
//! buffer. A process's own total is in the `fdinfo` of its DRM files; see the kernel's
//! `drm-usage-stats.rst`. Older kernels have only amdgpu's total of all programs. It must be that
//! of the card which owns the buffer, since an importer counts a dma-buf as GTT wherever it lies.

use std::collections::BTreeMap;
use std::fs;

use vklab_device::{Pci, PeerPath};

/// The names of the VRAM that a process has resident: amdgpu's present and old one, xe's and i915's.
const VRAM_KEYS: [&str; 4] =
    ["drm-resident-vram", "drm-memory-vram", "drm-resident-vram0", "drm-resident-local0"];
const PAGE_BYTES: u64 = 4096;

/// The totals of one card at one moment, as far as its kernel driver tells them.
#[derive(Clone, Copy, Debug)]
pub struct Residence {
    own_vram: Option<u64>,
    all_gtt: Option<u64>,
}

impl Residence {
    pub fn of(card: &Pci) -> Self {
        let files = fs::read_dir("/proc/self/fdinfo").into_iter().flatten().flatten();
        let texts = files.filter_map(|file| fs::read_to_string(file.path()).ok());
        Self { own_vram: own_vram(texts, &card.address), all_gtt: crate::pci::gtt_used(card) }
    }

    /// Says what has become of a buffer of this size by a `later` moment. If the total has changed
    /// by neither nothing nor the buffer's size, something else has moved too.
    pub fn path_of(self, size: u64, later: Self) -> PeerPath {
        let rise = |from: Option<u64>, to: Option<u64>| Some(i128::from(to?) - i128::from(from?));
        let moved = rise(later.own_vram, self.own_vram).or(rise(self.all_gtt, later.all_gtt));
        let size = i128::from(size.next_multiple_of(PAGE_BYTES));
        match moved {
            Some(moved) if moved.abs() < size / 2 => PeerPath::Direct,
            Some(moved) if (moved - size).abs() < size / 2 => PeerPath::HostMemory,
            _ => PeerPath::Unknown,
        }
    }
}

/// Adds up the VRAM of each client of the card at this address. Several files can be one client.
fn own_vram(fdinfos: impl Iterator<Item = String>, address: &str) -> Option<u64> {
    let client = |text: String| {
        let value = |key: &str| {
            text.lines().find_map(|line| Some(line.strip_prefix(key)?.strip_prefix(':')?.trim()))
        };
        value("drm-pdev").filter(|card| *card == address)?;
        let id: u64 = value("drm-client-id")?.parse().ok()?;
        Some((id, bytes(VRAM_KEYS.into_iter().find_map(value)?)?))
    };
    // A process with a buffer on the card has some VRAM, so a total of 0 is not being kept up.
    let clients = BTreeMap::from_iter(fdinfos.filter_map(client));
    Some(clients.values().sum()).filter(|&total| total > 0)
}

fn bytes(text: &str) -> Option<u64> {
    let (number, unit) = text.split_once(' ').unwrap_or((text, ""));
    let power = ["", "KiB", "MiB"].iter().position(|known| *known == unit)?;
    number.parse::<u64>().ok()?.checked_mul(1 << (10 * power))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_client_of_the_card_counts_once() {
        let file = |card, client, line| {
            format!("pos:\t0\ndrm-client-id:\t{client}\ndrm-pdev:\t0000:{card}:00.0\n{line}\n")
        };
        let files = [
            file("03", 7, "drm-memory-vram:\t2048 KiB\ndrm-memory-gtt: \t64 KiB"),
            file("03", 7, "drm-memory-vram:\t2048 KiB\ndrm-memory-gtt: \t64 KiB"),
            file("03", 8, "drm-total-vram:\t9 MiB\ndrm-resident-vram:\t3 MiB"),
            file("04", 9, "drm-resident-vram0:\t4096"),
            "pos:\t0\nflags:\t02\n".into(),
        ];
        let total = |address| own_vram(files.iter().cloned(), address);
        assert_eq!(total("0000:03:00.0"), Some(5 << 20));
        assert_eq!(total("0000:04:00.0"), Some(4096));
        assert_eq!(total("0000:05:00.0"), None);
    }

    #[test]
    fn the_own_total_wins_and_an_unclear_change_is_not_guessed_at() {
        const MIB: u64 = 1 << 20;
        let totals = |own_vram: Option<u64>, all_gtt: Option<u64>| Residence {
            own_vram: own_vram.map(|it| it * MIB),
            all_gtt: all_gtt.map(|it| it * MIB),
        };
        for (before, after, path) in [
            (totals(Some(20), Some(5)), totals(Some(20), Some(13)), PeerPath::Direct),
            (totals(Some(20), Some(5)), totals(Some(12), Some(90)), PeerPath::HostMemory),
            (totals(None, Some(5)), totals(None, Some(13)), PeerPath::HostMemory),
            (totals(None, Some(5)), totals(None, Some(5)), PeerPath::Direct),
            (totals(None, Some(5)), totals(None, Some(90)), PeerPath::Unknown),
            (totals(None, None), totals(None, None), PeerPath::Unknown),
        ] {
            assert_eq!(before.path_of(8 * MIB, after), path, "{before:?} {after:?}");
        }
    }
}
