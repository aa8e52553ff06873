//! Unpacking a tar or a lone compressed file into memory, in one pass that stops at a limit.

use std::cell::{Cell, RefCell};
use std::io::{self, Cursor, ErrorKind, Read};
use std::sync::Arc;

use crate::compression::{Compression, Decompressed, Input};
use crate::format::Format;
use crate::member::{Member, PackedFile};
use crate::{Allowance, ReadError, limits};

/// What unpacking a tar or a compressed file gives: the members of a tar, or a single file.
pub enum Unpacked {
    Tar(Vec<Member>),
    File(PackedFile),
}

/// Unpacks a stream, and charges `allowance` for what it read even if it then fails.
pub fn unpack(
    input: Input,
    compression: Option<Compression>,
    is_named_tar: bool,
    allowance: &mut Allowance,
) -> Result<Unpacked, ReadError> {
    let mut stream: Box<dyn Read> = match compression {
        Some(compression) => Box::new(Decompressed::new(compression, input)),
        None => input,
    };
    let mut head = Vec::new();
    stream.by_ref().take(512).read_to_end(&mut head).map_err(unwrap_error)?;
    let is_tar = is_named_tar || Format::of(&head) == Some(Format::Tar);
    let meter = Meter {
        stream: RefCell::new(Box::new(Cursor::new(head).chain(stream))),
        limit: allowance.bytes,
        used: Cell::new(0),
        header_end: Cell::new(None),
        has_ended: Cell::new(false),
    };
    let unpacked = if is_tar {
        list_tar(&meter, &mut allowance.entries).map(Unpacked::Tar)
    } else {
        read_whole(&meter).map(Unpacked::File)
    };
    allowance.bytes = allowance.bytes.saturating_sub(meter.used.get());
    unpacked.map_err(unwrap_error)
}

/// A limit that is reached passes through the libraries inside an I/O error. Any error of their own
/// means that the stream is damaged.
fn unwrap_error(error: io::Error) -> ReadError {
    match error.downcast() {
        Ok(over_limit) => over_limit,
        Err(error) if error.kind() == ErrorKind::OutOfMemory => ReadError::WindowTooLarge,
        Err(_) => ReadError::DamagedStream,
    }
}

/// A reader that counts what is read, and fails past a limit.
struct Meter {
    stream: RefCell<Box<dyn Read>>,
    limit: u64,
    used: Cell<u64>,
    /// This is set while the tar library reads a header, because the library holds long names and
    /// sparse maps in memory whole.
    header_end: Cell<Option<u64>>,
    has_ended: Cell<bool>,
}

impl Read for &Meter {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let most = buffer.len().min(1 << 16);
        let count = self.stream.borrow_mut().read(&mut buffer[..most])?;
        let used = self.used.get() + count as u64;
        self.used.set(used);
        self.has_ended.set(count == 0 && most > 0);
        if used > self.limit {
            return Err(io::Error::other(ReadError::TooLargeUnpacked { room: self.limit }));
        }
        if self.header_end.get().is_some_and(|end| used > end) {
            return Err(io::Error::other(ReadError::HeaderTooLong));
        }
        Ok(count)
    }
}

fn read_whole(mut stream: impl Read) -> io::Result<PackedFile> {
    let mut bytes = Vec::new();
    stream.read_to_end(&mut bytes)?;
    bytes.shrink_to_fit();
    Ok(PackedFile::InMemory(Arc::new(bytes)))
}

fn list_tar(meter: &Meter, entries: &mut usize) -> io::Result<Vec<Member>> {
    let mut archive = tar::Archive::new(meter);
    let mut records = archive.entries()?;
    let mut members = Vec::new();
    loop {
        meter.header_end.set(Some(meter.used.get() + limits::TAR_HEADER_BYTES));
        let record = records.next().transpose()?;
        meter.header_end.set(None);
        let Some(record) = record else { break };
        limits::spend_entries(entries, 1).map_err(io::Error::other)?;
        members.extend(member(record, meter)?);
    }
    // A whole tar ends in zeros, so the stream cannot have run out before them.
    if meter.has_ended.get() || members.is_empty() {
        return Err(ErrorKind::UnexpectedEof.into());
    }
    // The compression's checksum comes last.
    io::copy(&mut { meter }, &mut io::sink())?;
    Ok(members)
}

/// Gives `None` for a record that stands for no file of its own.
fn member(mut record: tar::Entry<&Meter>, meter: &Meter) -> io::Result<Option<Member>> {
    let kind = record.header().entry_type();
    let mut name = record.path_bytes().into_owned();
    // A file that was named twice on tar's command line is stored again as a link to itself.
    let is_repeat = kind.is_hard_link() && record.link_name_bytes().as_deref() == Some(&name);
    if kind.is_pax_global_extensions() || is_repeat {
        return Ok(None);
    }
    let mut keys = record.pax_extensions()?.into_iter().flatten().flatten();
    let is_sparse = keys.any(|pair| pair.key_bytes().starts_with(b"GNU.sparse."));
    let content = if kind.is_symlink() || kind.is_hard_link() {
        Err(ReadError::Link)
    } else if is_sparse || kind.is_gnu_sparse() {
        Err(ReadError::SparseFile)
    } else if kind.is_dir() {
        if !name.ends_with(b"/") {
            name.push(b'/');
        }
        Err(ReadError::NotAFile)
    } else if !kind.is_file() && !kind.is_contiguous() {
        Err(ReadError::SpecialFile)
    } else if record.size() > meter.limit - meter.used.get() {
        return Err(io::Error::other(ReadError::TooLargeUnpacked { room: meter.limit }));
    } else {
        Ok(read_whole(&mut record)?)
    };
    Ok(Some(Member::new(&name, content)))
}
