//! How full each card's heaps are. All devices and instances of the process share the figures.

use std::collections::BTreeMap;
use std::sync::Mutex;

use ash::prelude::VkResult;
use ash::vk;

use crate::boundary::lock;

/// Bytes in use, by card and heap.
static USAGE: Mutex<BTreeMap<(usize, usize), u64>> = Mutex::new(BTreeMap::new());

pub fn usage(card: usize, heap: usize) -> u64 {
    lock(&USAGE).get(&(card, heap)).copied().unwrap_or(0)
}

/// Room in one heap of one card, given back on drop.
pub struct Charge {
    account: (usize, usize),
    bytes: u64,
}

impl Charge {
    pub fn take(card: usize, heap: usize, capacity: u64, bytes: u64) -> VkResult<Self> {
        let account = (card, heap);
        let mut usage = lock(&USAGE);
        let used = usage.entry(account).or_default();
        if bytes > capacity.saturating_sub(*used) {
            return Err(vk::Result::ERROR_OUT_OF_DEVICE_MEMORY);
        }
        *used += bytes;
        Ok(Self { account, bytes })
    }
}

impl Drop for Charge {
    fn drop(&mut self) {
        lock(&USAGE).entry(self.account).and_modify(|used| *used -= self.bytes);
    }
}
