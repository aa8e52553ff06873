//! Listing a zip, and unpacking one entry in memory.
//!
//! rawzip hands over the directory an entry at a time, so a limit applies before memory is spent,
//! and it keeps entries that share a name.

use std::fs::File;
use std::io::Read;
use std::sync::Arc;

use flate2::read::DeflateDecoder;
use rawzip::extra_fields::ExtraFieldId;
use rawzip::{
    CompressionMethod, FileReader, ReaderAt, ZipArchive, ZipArchiveEntryWayfinder,
    ZipFileHeaderRecord, ZipLocator,
};

use super::member::{Member, Packed};
use super::{disk, format};

type Source = Box<dyn ReaderAt + Send + Sync>;
type Archive = ZipArchive<Source>;

const DAMAGED: &str = "it is damaged, or is not a zip or a tar";

#[derive(Clone)]
pub struct Entry {
    archive: Arc<Archive>,
    entry: ZipArchiveEntryWayfinder,
    deflated: bool,
}

impl Entry {
    pub fn size(&self) -> u64 {
        self.entry.uncompressed_size_hint()
    }

    /// A long stream can unpack to nothing and still take time.
    pub fn cost(&self) -> u64 {
        self.size().max(self.entry.compressed_size_hint())
    }

    /// The first bytes, unchecked, or as many of them as come cheaply.
    pub fn head(&self) -> Vec<u8> {
        let Ok(entry) = self.archive.get_entry(self.entry) else { return Vec::new() };
        let stored = entry.reader().take(4096);
        if self.deflated { format::head(DeflateDecoder::new(stored)) } else { format::head(stored) }
    }

    pub fn read(&self) -> Result<Vec<u8>, String> {
        let damaged = "it is damaged: its size or its checksum is wrong";
        let entry = self.archive.get_entry(self.entry).map_err(|_| damaged)?;
        let stream: Box<dyn Read> = if self.deflated {
            Box::new(DeflateDecoder::new(entry.reader()))
        } else {
            Box::new(entry.reader())
        };
        let mut bytes = Vec::with_capacity(self.size() as usize);
        // The stated size was charged for, so one byte more is enough to prove it a lie.
        let mut stream = entry.verifying_reader(stream).take(self.size().saturating_add(1));
        stream.read_to_end(&mut bytes).map_err(|_| damaged)?;
        if bytes.len() as u64 == self.size() { Ok(bytes) } else { Err(damaged.into()) }
    }
}

pub fn list_file(file: File, size: u64, entries: &mut usize) -> Result<Vec<Member>, String> {
    list(Box::new(FileReader::from(file)), size, entries)
}

pub fn list_bytes(bytes: Vec<u8>, entries: &mut usize) -> Result<Vec<Member>, String> {
    let size = bytes.len() as u64;
    list(Box::new(bytes), size, entries)
}

fn list(source: Source, size: u64, entries: &mut usize) -> Result<Vec<Member>, String> {
    let mut buffer = vec![0; rawzip::MAX_CENTRAL_DIRECTORY_RECORD_SIZE];
    let archive = ZipLocator::new().locate_in_reader(source, &mut buffer, size);
    let archive = Arc::new(archive.map_err(|_| DAMAGED)?);
    // Each entry can drag 192 KB of name and comment along, so their count alone is no bound.
    let directory = archive.eocd_offset().saturating_sub(archive.directory_offset());
    if archive.entries_hint().max(directory / 512) > *entries as u64 {
        return Err(disk::TOO_MANY.into());
    }
    let mut members = Vec::new();
    let mut records = archive.entries(&mut buffer);
    while let Some(record) = records.next_entry().map_err(|_| DAMAGED)? {
        *entries = entries.checked_sub(1).ok_or(disk::TOO_MANY)?;
        members.push(member(&archive, &record));
    }
    Ok(members)
}

fn member(archive: &Arc<Archive>, record: &ZipFileHeaderRecord) -> Member {
    let method = record.compression_method();
    let content = if record.mode().is_symlink() {
        Err(disk::LINK)
    } else if record.flags().is_encrypted() {
        Err("it is encrypted")
    } else if method != CompressionMethod::STORE && method != CompressionMethod::DEFLATE {
        Err("it is compressed by a method other than Deflate")
    } else {
        let deflated = method == CompressionMethod::DEFLATE;
        Ok(Packed::Zipped(Entry { archive: archive.clone(), entry: record.wayfinder(), deflated }))
    };
    Member::new(raw_name(record), content)
}

/// Some writers keep a legacy name in the header, and the real one in an extra field after a
/// version and the legacy name's checksum.
fn raw_name<'a>(record: &'a ZipFileHeaderRecord) -> &'a [u8] {
    let legacy = record.file_path().as_bytes();
    let mut fields = record.extra_fields();
    let field = fields.find(|(id, _)| *id == ExtraFieldId::INFO_ZIP_UNICODE_PATH);
    let unicode = field.and_then(|(_, field)| {
        field.strip_prefix(&[1])?.strip_prefix(&rawzip::crc32(legacy).to_le_bytes())
    });
    unicode.filter(|name| !name.is_empty()).unwrap_or(legacy)
}
