//! What amdgpu does when a card first uses another's dma-buf, as `mem_info_gtt_used` shows it.

use std::fs;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::cards::HeapKind;
use crate::config::Config;
use crate::sysfs;

const PAGE_BYTES: u64 = 4096;

/// One card's import of another card's dma-buf.
pub struct Attachment {
    /// These totals count the buffer from the importer's next submit on.
    totals: Vec<PathBuf>,
    bytes: u64,
    is_mapped: AtomicBool,
}

impl Attachment {
    /// The importer counts the buffer as GTT wherever it lies. The owner does so once the buffer has
    /// moved, for want of a path between the cards or of room in the BAR window.
    pub fn new(config: &Config, owner: usize, importer: usize, size: u64) -> Self {
        let mut heaps = config.card(owner).heaps.iter();
        let moves =
            !config.has_peer_path || heaps.any(|it| it.kind == HeapKind::Bar && it.size < size);
        let total = |card| Some(sysfs::folder(config, card)?.join("mem_info_gtt_used"));
        let cards = [importer].into_iter().chain(moves.then_some(owner));
        Self {
            totals: cards.filter_map(total).collect(),
            bytes: size.next_multiple_of(PAGE_BYTES),
            is_mapped: AtomicBool::new(false),
        }
    }

    pub fn map(&self) {
        if !self.is_mapped.swap(true, Ordering::Relaxed) {
            self.change(|total| total + self.bytes);
        }
    }

    /// A card with no such file stands for one whose kernel driver keeps no total.
    fn change(&self, change: impl Fn(u64) -> u64) {
        for file in &self.totals {
            let total = fs::read_to_string(file).ok().and_then(|text| text.trim().parse().ok());
            if let Some(total) = total {
                fs::write(file, format!("{}\n", change(total)))
                    .expect("the test has made the file");
            }
        }
    }
}

impl Drop for Attachment {
    fn drop(&mut self) {
        if *self.is_mapped.get_mut() {
            self.change(|total| total.saturating_sub(self.bytes));
        }
    }
}
