//! Unpacking a tar or a lone compressed file into memory, in one pass that stops at a limit.

use std::cell::{Cell, RefCell};
use std::io::{self, Cursor, ErrorKind, Read};
use std::sync::Arc;

use super::compression::{Compression, Decompressed, Input};
use super::format::Format;
use super::member::{Member, Packed};
use super::{Body, disk};
use crate::limits;

/// A folder for a tar, and else the file that was compressed. It uses up `entries` and `bytes`.
pub(super) fn unpack(
    input: Input,
    compression: Option<Compression>,
    is_named_tar: bool,
    entries: &mut usize,
    bytes: &mut u64,
) -> Result<Body, String> {
    let mut stream: Box<dyn Read> = match compression {
        Some(compression) => Box::new(Decompressed::new(compression, input)),
        None => input,
    };
    let allowance = *bytes;
    let mut head = Vec::new();
    stream.by_ref().take(512).read_to_end(&mut head).map_err(explain)?;
    let is_tar = is_named_tar || Format::of(&head) == Some(Format::Tar);
    let meter = Meter {
        stream: RefCell::new(Box::new(Cursor::new(head).chain(stream))),
        allowance,
        used: Cell::new(0),
        header_end: Cell::new(None),
        has_ended: Cell::new(false),
    };
    let body = match is_tar {
        true => list(&meter, entries).map(Body::PackedFolder),
        false => hold(&meter).map(Body::PackedFile),
    };
    *bytes = allowance.saturating_sub(meter.used.get());
    body.map_err(explain)
}

pub fn too_large(allowance: u64) -> String {
    let mebibytes = allowance.div_ceil(1 << 20);
    format!("it unpacks to more than the {mebibytes} MiB that the limit leaves room for")
}

/// A limit that was reached. It passes through the libraries inside an I/O error.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
struct OverLimit(String);

pub fn over_limit(reason: impl Into<String>) -> io::Error {
    io::Error::other(OverLimit(reason.into()))
}

fn explain(error: io::Error) -> String {
    match error.downcast() {
        Ok(OverLimit(reason)) => reason,
        Err(error) if error.kind() == ErrorKind::OutOfMemory => {
            "unpacking it needs more memory than the limit allows".into()
        }
        Err(_) => "it is damaged or cut short".into(),
    }
}

/// Counts what is read, and fails past a limit.
struct Meter {
    stream: RefCell<Box<dyn Read>>,
    allowance: u64,
    used: Cell<u64>,
    /// Set while the tar library reads a header: it holds long names and sparse maps whole.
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
        if used > self.allowance {
            return Err(over_limit(too_large(self.allowance)));
        }
        if self.header_end.get().is_some_and(|end| used > end) {
            return Err(over_limit("an entry has a longer header than the limit allows"));
        }
        Ok(count)
    }
}

fn hold(mut stream: impl Read) -> io::Result<Packed> {
    let mut bytes = Vec::new();
    stream.read_to_end(&mut bytes)?;
    bytes.shrink_to_fit();
    Ok(Packed::Held(Arc::new(bytes)))
}

fn list(meter: &Meter, entries: &mut usize) -> io::Result<Vec<Member>> {
    let mut archive = tar::Archive::new(meter);
    let mut records = archive.entries()?;
    let mut members = Vec::new();
    loop {
        meter.header_end.set(Some(meter.used.get() + limits::TAR_HEADER_BYTES));
        let record = records.next().transpose()?;
        meter.header_end.set(None);
        let Some(record) = record else { break };
        *entries = entries.checked_sub(1).ok_or_else(|| over_limit(disk::TOO_MANY))?;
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
        Err(disk::LINK)
    } else if is_sparse || kind.is_gnu_sparse() {
        Err("it is a sparse file")
    } else if kind.is_dir() {
        name.extend((!name.ends_with(b"/")).then_some(b'/'));
        Err("it is a folder")
    } else if !kind.is_file() && !kind.is_contiguous() {
        Err(disk::SPECIAL)
    } else if record.size() > meter.allowance - meter.used.get() {
        return Err(over_limit(too_large(meter.allowance)));
    } else {
        Ok(hold(&mut record)?)
    };
    Ok(Some(Member::new(&name, content)))
}
