//! Listing a zip, and unpacking one entry in memory.
//!
//! rawzip hands over the directory an entry at a time, so a limit applies before memory is spent.
//! The `zip` crate reads a directory whole, and searches a damaged file for another one, which can
//! take minutes, or find that of a zip inside it.

use std::fs::File;
use std::io::Read;
use std::sync::Arc;

use flate2::read::DeflateDecoder;
use rawzip::extra_fields::ExtraFieldId;
use rawzip::{
    CompressionMethod, FileReader, ReaderAt, ZipArchive, ZipArchiveEntryWayfinder,
    ZipFileHeaderRecord, ZipLocator,
};

use crate::limits::spend_entries;
use crate::{ReadError, format};

type Source = Box<dyn ReaderAt + Send + Sync>;
type Archive = ZipArchive<Source>;

/// A record of a zip's directory.
pub struct Record {
    pub name: Vec<u8>,
    pub entry: Result<Entry, ReadError>,
}

/// A file in a zip, which is not unpacked until it is read.
#[derive(Clone)]
pub struct Entry {
    archive: Arc<Archive>,
    wayfinder: ZipArchiveEntryWayfinder,
    is_deflated: bool,
}

impl Entry {
    pub fn size(&self) -> u64 {
        self.wayfinder.uncompressed_size_hint()
    }

    /// Gives the larger of the two sizes, since a long stream can unpack to nothing and still take
    /// time.
    pub fn cost(&self) -> u64 {
        self.size().max(self.wayfinder.compressed_size_hint())
    }

    /// Gives the first bytes, unchecked, or as many of them as come cheaply.
    pub fn head(&self) -> Vec<u8> {
        let Ok(entry) = self.archive.get_entry(self.wayfinder) else { return Vec::new() };
        let stored = entry.reader().take(4096);
        if self.is_deflated {
            format::head(DeflateDecoder::new(stored))
        } else {
            format::head(stored)
        }
    }

    pub fn read(&self) -> Result<Vec<u8>, ReadError> {
        let entry =
            self.archive.get_entry(self.wayfinder).map_err(|_| ReadError::DamagedZipEntry)?;
        let stream: Box<dyn Read> = if self.is_deflated {
            Box::new(DeflateDecoder::new(entry.reader()))
        } else {
            Box::new(entry.reader())
        };
        let mut bytes = Vec::with_capacity(self.size() as usize);
        // The stated size was charged for, so one byte more is enough to prove it a lie.
        let mut stream = entry.verifying_reader(stream).take(self.size().saturating_add(1));
        stream.read_to_end(&mut bytes).map_err(|_| ReadError::DamagedZipEntry)?;
        if bytes.len() as u64 == self.size() { Ok(bytes) } else { Err(ReadError::DamagedZipEntry) }
    }
}

pub fn list_file(file: File, size: u64, entries: &mut usize) -> Result<Vec<Record>, ReadError> {
    list(Box::new(FileReader::from(file)), size, entries)
}

pub fn list_bytes(bytes: Vec<u8>, entries: &mut usize) -> Result<Vec<Record>, ReadError> {
    let size = bytes.len() as u64;
    list(Box::new(bytes), size, entries)
}

fn list(source: Source, size: u64, entries: &mut usize) -> Result<Vec<Record>, ReadError> {
    let mut buffer = vec![0; rawzip::MAX_CENTRAL_DIRECTORY_RECORD_SIZE];
    let archive = ZipLocator::new().locate_in_reader(source, &mut buffer, size);
    let archive = Arc::new(archive.map_err(|_| ReadError::DamagedZip)?);
    // Each entry can drag 192 KB of name and comment along, so their count alone is no bound.
    let directory = archive.eocd_offset().saturating_sub(archive.directory_offset());
    if archive.entries_hint().max(directory / 512) > *entries as u64 {
        return Err(ReadError::TooManyFiles);
    }
    let mut records = Vec::new();
    let mut headers = archive.entries(&mut buffer);
    while let Some(header) = headers.next_entry().map_err(|_| ReadError::DamagedZip)? {
        spend_entries(entries, 1)?;
        records.push(Record { name: raw_name(&header).into(), entry: entry(&archive, &header) });
    }
    Ok(records)
}

fn entry(archive: &Arc<Archive>, header: &ZipFileHeaderRecord) -> Result<Entry, ReadError> {
    let method = header.compression_method();
    let is_deflated = method == CompressionMethod::DEFLATE;
    if header.mode().is_symlink() {
        Err(ReadError::Link)
    } else if header.flags().is_encrypted() {
        Err(ReadError::Encrypted)
    } else if !is_deflated && method != CompressionMethod::STORE {
        Err(ReadError::UnsupportedCompression)
    } else {
        Ok(Entry { archive: archive.clone(), wayfinder: header.wayfinder(), is_deflated })
    }
}

/// Some writers keep a legacy name in the header, and the real one in an extra field after a
/// version and the legacy name's checksum.
fn raw_name<'a>(header: &'a ZipFileHeaderRecord) -> &'a [u8] {
    let legacy = header.file_path().as_bytes();
    let mut fields = header.extra_fields();
    let field = fields.find(|(id, _)| *id == ExtraFieldId::INFO_ZIP_UNICODE_PATH);
    let unicode = field.and_then(|(_, field)| {
        field.strip_prefix(&[1])?.strip_prefix(&rawzip::crc32(legacy).to_le_bytes())
    });
    unicode.filter(|name| !name.is_empty()).unwrap_or(legacy)
}
