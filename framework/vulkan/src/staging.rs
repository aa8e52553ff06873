//! Reading and writing memory that the CPU cannot map, or reads too slowly.

use std::rc::Rc;

use vklab_device::{BufferDesc, BufferId, Command, Device, Placement, Queue, Range, Result};

use crate::gpu::Gpu;

const STAGING_BYTES: usize = 8 << 20;

impl Gpu {
    pub fn write_staged(&mut self, range: Range, bytes: &[u8]) -> Result<()> {
        for (part, at) in bytes.chunks(STAGING_BYTES).zip((0..).step_by(STAGING_BYTES)) {
            let (staged, target) = self.staging(range, at, part.len())?;
            self.mapped_range(staged).write(part)?;
            self.copy_now(staged, target)?;
        }
        Ok(())
    }

    pub fn read_staged(&mut self, range: Range, bytes: &mut [u8]) -> Result<()> {
        for (part, at) in bytes.chunks_mut(STAGING_BYTES).zip((0..).step_by(STAGING_BYTES)) {
            let (staged, source) = self.staging(range, at, part.len())?;
            self.copy_now(source, staged)?;
            self.mapped_range(staged).read(part)?;
        }
        Ok(())
    }

    /// Gives a range of the staging buffer, and the part of `range` that goes through it.
    fn staging(&mut self, range: Range, at: u64, size: usize) -> Result<(Range, Range)> {
        let buffer = match self.staging {
            Some(buffer) => buffer,
            None => {
                let name = "vklab staging".into();
                let placement = Placement::HostCached;
                let desc =
                    BufferDesc { name, size: STAGING_BYTES as u64, placement, overcommit: false };
                self.buffers.push(Rc::new(self.memory.create(&desc)?));
                *self.staging.insert(BufferId(self.buffers.len() - 1))
            }
        };
        let size = size as u64;
        Ok((Range { buffer, offset: 0, size }, Range { offset: range.offset + at, size, ..range }))
    }

    fn copy_now(&mut self, from: Range, to: Range) -> Result<()> {
        let list = self.record(Queue::Transfer, &[Command::Copy { from, to }])?;
        let fence = self.submit(list, &[])?;
        self.wait(fence)?;
        self.lists.pop();
        Ok(())
    }
}
