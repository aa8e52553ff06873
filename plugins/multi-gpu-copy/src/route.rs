//! One direction of a copy, as a pipeline of chunks.
//!
//! A chunk is downloaded into a slot of host memory, and uploaded from there. With several slots,
//! one device downloads a chunk while the other uploads an earlier one.

use vklab_sdk::{Buffer, BufferDesc, Device, Fence, List, Placement, Queue, Result, Role, Sharing};

/// There is one slot each for the download, the CPU's copy and the upload.
const SLOTS: usize = 3;

/// The devices and the buffers that a route connects.
pub struct Ends<'a, 'c> {
    pub name: &'a str,
    pub from: Device<'c>,
    pub to: Device<'c>,
    pub source: Buffer<'c, u8>,
    pub target: Buffer<'c, u8>,
}

/// The recorded lists that copy a buffer in one direction.
pub struct Route<'c> {
    chunks: Vec<Chunk<'c>>,
    /// The fences of this run so far, one for each chunk.
    downloads: Vec<Fence<'c>>,
    uploads: Vec<Fence<'c>>,
}

struct Chunk<'c> {
    download: List<'c>,
    /// The CPU copies from the source device's slot to the target's, unless both see the same
    /// memory.
    cpu_copy: Option<(Buffer<'c, u8>, Buffer<'c, u8>)>,
    /// This is `None` if the download goes straight to the target.
    upload: Option<List<'c>>,
}

impl<'c> Route<'c> {
    /// With `shared`, each slot is one host allocation that both devices import.
    pub fn through_host(ends: &Ends<'_, 'c>, chunk: usize, shared: bool) -> Result<Self> {
        let Ends { name, from, to, source, target } = ends;
        let chunk = chunk.min(source.len());
        let slot = |index| {
            let landing = format!("{name} slot {index}");
            let leaving = format!("{name} slot {index}, uploaded");
            // Cached, because the CPU reads it. What the CPU only writes is write-combined.
            let desc = BufferDesc::new(&landing, Placement::HostCached, Role::Scratch);
            let landing =
                from.buffer(if shared { desc.shareable(Sharing::Host) } else { desc }, chunk)?;
            Ok((
                landing,
                if shared {
                    landing.share(to)?
                } else {
                    to.scratch(&leaving, Placement::Host, chunk)?
                },
            ))
        };
        let slots =
            (0..SLOTS.min(source.len().div_ceil(chunk))).map(slot).collect::<Result<Vec<_>>>()?;

        let mut chunks = Vec::new();
        for ((source, target), slot) in
            source.chunks(chunk).zip(target.chunks(chunk)).zip(slots.iter().cycle())
        {
            let landing = slot.0.slice(0..source.len());
            let leaving = slot.1.slice(0..source.len());
            chunks.push(Chunk {
                download: from.record(Queue::Transfer, [source.copy_to(landing)])?,
                cpu_copy: (!shared).then_some((landing, leaving)),
                upload: Some(to.record(Queue::Transfer, [leaving.copy_to(target)])?),
            });
        }
        Ok(Self::new(chunks))
    }

    /// The source device writes into its peer's memory.
    pub fn direct(ends: &Ends<'_, 'c>) -> Result<Self> {
        let copy = ends.source.copy_to(ends.target.share(&ends.from)?);
        Ok(Self::new(vec![Chunk {
            download: ends.from.record(Queue::Transfer, [copy])?,
            cpu_copy: None,
            upload: None,
        }]))
    }

    fn new(chunks: Vec<Chunk<'c>>) -> Self {
        Self { chunks, downloads: Vec::new(), uploads: Vec::new() }
    }

    fn download(&mut self, index: usize) -> Result {
        let chunk = &self.chunks[index];
        // A shared slot is free once its last upload has ended. Otherwise the CPU has emptied it.
        let slot_in_use = self.slot_upload(index).filter(|_| chunk.cpu_copy.is_none());
        self.downloads.push(chunk.download.submit(slot_in_use.as_slice())?);
        Ok(())
    }

    fn upload(&mut self, index: usize) -> Result {
        let Chunk { cpu_copy, upload: Some(upload), .. } = &self.chunks[index] else {
            return Ok(());
        };
        self.downloads[index].wait()?;
        if let Some((landing, leaving)) = cpu_copy {
            self.slot_upload(index).iter().try_for_each(Fence::wait)?;
            landing.map_read(|bytes| leaving.map_write(|slot| slot.copy_from_slice(bytes)))??;
        }
        self.uploads.push(upload.submit(&[])?);
        Ok(())
    }

    /// The upload that last used this chunk's slot.
    fn slot_upload(&self, index: usize) -> Option<Fence<'c>> {
        index.checked_sub(SLOTS).map(|earlier| self.uploads[earlier])
    }
}

/// Runs routes of equal length in step. The host waits for the last uploads.
pub fn copy_together(routes: &mut [Route]) -> Result {
    for route in routes.iter_mut() {
        route.downloads.clear();
        route.uploads.clear();
    }
    let count = routes[0].chunks.len();
    // Each download is submitted before the host blocks on the one before it.
    for step in 0..=count {
        if step < count {
            routes.iter_mut().try_for_each(|route| route.download(step))?;
        }
        if step > 0 {
            routes.iter_mut().try_for_each(|route| route.upload(step - 1))?;
        }
    }
    Ok(())
}
