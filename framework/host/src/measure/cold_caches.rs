//! Making a GPU's caches cold, by filling a buffer that is larger than they are.

use vklab_device::{BufferDesc, Command, Placement, Queue, Range};

use crate::error::Outcome;
use crate::session::Session;
use crate::timed_list::TimedList;

/// The fill is so many times as large as the last cache, or has `USUAL_BYTES` if that is more.
const TIMES_THE_CACHE: u64 = 4;
const USUAL_BYTES: u64 = 256 << 20;
const LEAST_BYTES: u64 = 1 << 20;
/// The word is not zero, which a GPU can store without touching memory.
const FILL_WORD: u32 = 0x9e37_79b9;

/// The parts of one fill for each device. They are recorded the first time that caches must be cold.
#[derive(Default)]
pub(super) struct CacheEvictor(Vec<Vec<TimedList>>);

impl CacheEvictor {
    pub fn evict(&mut self, session: &mut Session) -> Outcome<()> {
        for device in self.0.len()..session.devices().count() {
            self.0.push(record_fill(session, device)?);
        }
        self.0.iter().flatten().try_for_each(|fill| fill.run(session).map(drop))
    }
}

fn record_fill(session: &mut Session, device: usize) -> Outcome<Vec<TimedList>> {
    let placement = Placement::Device;
    let room = session.buffers.room(session.devices(), device, placement)?;
    let cache = session.info(device)?.last_cache.map_or(0, |cache| cache.bytes);
    let size = (room / 2).clamp(LEAST_BYTES, USUAL_BYTES.max(TIMES_THE_CACHE * cache)) / 4 * 4;
    let desc =
        BufferDesc { name: "vklab cache eviction".into(), size, placement, overcommit: false };
    let buffer = session.worker.devices[device].create_buffer(&desc)?.id;
    let parts = session.devices().parts_of_fill(Range { buffer, offset: 0, size });
    let fills = parts.map(|to| vec![Command::Fill { to, word: FILL_WORD }]);
    fills.map(|fill| TimedList::record(session, device, Queue::Compute, fill)).collect()
}
