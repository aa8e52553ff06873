//! Tracks how full each card's heaps are. All devices and instances of the process share the
//! figures.

use std::collections::BTreeMap;
use std::sync::Mutex;

use ash::prelude::VkResult;
use ash::vk;

use crate::boundary::lock;

/// This holds the bytes in use, by card and heap.
static USAGE: Mutex<BTreeMap<(usize, usize), u64>> = Mutex::new(BTreeMap::new());

pub fn usage(card: usize, heap: usize) -> u64 {
    lock(&USAGE).get(&(card, heap)).copied().unwrap_or(0)
}

/// A reservation of bytes in one heap of one card. Dropping it frees them.
pub struct Reservation {
    key: (usize, usize),
    bytes: u64,
}

impl Reservation {
    pub fn take(card: usize, heap: usize, capacity: u64, bytes: u64) -> VkResult<Self> {
        let key = (card, heap);
        let mut usage = lock(&USAGE);
        let used = usage.entry(key).or_default();
        if bytes > capacity.saturating_sub(*used) {
            return Err(vk::Result::ERROR_OUT_OF_DEVICE_MEMORY);
        }
        *used += bytes;
        Ok(Self { key, bytes })
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        lock(&USAGE).entry(self.key).and_modify(|used| *used -= self.bytes);
    }
}
