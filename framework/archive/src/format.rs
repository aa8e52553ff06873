//! Telling archives by their names, and their formats by their first bytes. People often get the
//! ending wrong, as with `tar cf lab.tar.gz`.

use std::io::Read;

use crate::compression::Compression;

/// The kind of archive that a file is, by its first bytes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Zip,
    Tar,
    Compressed(Compression),
    /// The format with this name is not read.
    Unsupported(&'static str),
}

const TAR_ENDINGS: [&str; 8] = ["tar", "taz", "tbz", "tbz2", "tgz", "tlz", "txz", "tzst"];
const OTHER_ENDINGS: [&str; 22] = [
    "7z", "ace", "arj", "br", "bz", "bz2", "cab", "cpio", "dmg", "gz", "gzip", "iso", "lz", "lz4",
    "lzma", "rar", "xz", "z", "zip", "zipx", "zst", "zstd",
];
/// These endings are added to get a file past a filter, to split it, or while it is being copied.
const DISGUISES: [&str; 5] = ["001", "crdownload", "gpg", "part", "txt"];

/// Reads as many of the first bytes as it can, up to the length of a tar's header.
pub fn head(stream: impl Read) -> Vec<u8> {
    let mut head = Vec::new();
    // A fault shows again, and is reported, when the file itself is read.
    stream.take(512).read_to_end(&mut head).ok();
    head
}

impl Format {
    pub fn of(head: &[u8]) -> Option<Self> {
        Some(match head {
            _ if head.get(257..262) == Some(b"ustar") => Self::Tar,
            [b'P', b'K', 3, 4, ..] => Self::Zip,
            [0x1f, 0x8b, ..] => Self::Compressed(Compression::Gzip),
            [b'B', b'Z', b'h', b'1'..=b'9', ..] => Self::Compressed(Compression::Bzip2),
            [0xfd, b'7', b'z', b'X', b'Z', 0, ..] => Self::Compressed(Compression::Xz),
            [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => {
                Self::Compressed(Compression::Zstd)
            }
            [b'7', b'z', 0xbc, 0xaf, ..] => Self::Unsupported("7z"),
            [b'R', b'a', b'r', b'!', ..] => Self::Unsupported("RAR"),
            [0x5d, 0, 0, ..] | [b'L', b'Z', b'I', b'P', ..] => Self::Unsupported("LZMA"),
            [0x04, 0x22, 0x4d, 0x18, ..] => Self::Unsupported("LZ4"),
            _ => return None,
        })
    }
}

/// Gives the name without its last ending, if that is among `endings`. A browser or a course system
/// may have numbered it, as in `lab.tar (1)` and `lab.tar-1`.
fn strip<'a>(name: &'a str, endings: &[&str]) -> Option<&'a str> {
    let (stem, ending) = name.rsplit_once('.')?;
    let ending = ending.split(['-', ' ', '(']).next()?;
    endings.iter().any(|known| known.eq_ignore_ascii_case(ending)).then_some(stem)
}

/// An archive's file name without its extensions, such as `.tar.gz`, and whether those mean a tar.
pub struct ArchiveName<'a> {
    /// This is the name without those endings.
    pub stem: &'a str,
    pub is_tar: bool,
}

impl<'a> ArchiveName<'a> {
    /// Gives `None` for a name that has no archive's ending.
    pub fn parse(name: &'a str) -> Option<Self> {
        let name = strip(name, &DISGUISES).unwrap_or(name);
        let packed = strip(name, &OTHER_ENDINGS);
        let tar = strip(packed.unwrap_or(name), &TAR_ENDINGS);
        Some(Self { stem: tar.or(packed)?, is_tar: tar.is_some() })
    }
}
