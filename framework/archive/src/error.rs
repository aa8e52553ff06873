//! Why something was not read.

use std::io;
use std::sync::Arc;

use vklab_files::describe_io_error;

/// Why a file, a folder or an archive was not read. The message follows its name and a colon.
#[derive(Clone, Debug, thiserror::Error)]
pub enum ReadError {
    #[error("cannot read it: {}", describe_io_error(.0))]
    Io(Arc<io::Error>),
    #[error("it cannot be read")]
    Inaccessible,
    #[error("it is not a file")]
    NotAFile,
    #[error("it is not a folder")]
    NotAFolder,

    // These are never opened.
    #[error("its name is not a safe relative path")]
    UnsafeName,
    #[error("it is a link, and links are not followed")]
    Link,
    #[error("it is a device, a pipe or a socket")]
    SpecialFile,
    #[error("it is a sparse file")]
    SparseFile,
    #[error("it is encrypted")]
    Encrypted,
    #[error("it is compressed by a method other than Deflate")]
    UnsupportedCompression,
    #[error("its format is {name}, and only zip and tar are read")]
    UnsupportedFormat { name: &'static str },

    // These are damaged.
    #[error("it is damaged, or is not a zip or a tar")]
    DamagedZip,
    #[error("it is damaged: its size or its checksum is wrong")]
    DamagedZipEntry,
    #[error("it is damaged or cut short")]
    DamagedStream,

    // These are over a limit.
    #[error("it has {size} bytes, and the limit leaves room for {room}")]
    TooLarge { size: u64, room: u64 },
    #[error(
        "it unpacks to more than the {} MiB that the limit leaves room for",
        room.div_ceil(1 << 20)
    )]
    TooLargeUnpacked { room: u64 },
    #[error("it has more files than the limit allows")]
    TooManyFiles,
    #[error("it has more compressed frames than the limit allows")]
    TooManyFrames,
    #[error("an entry has a longer header than the limit allows")]
    HeaderTooLong,
    #[error("unpacking it needs more memory than the limit allows")]
    WindowTooLarge,
    #[error("it is nested more deeply than the limit allows")]
    NestedTooDeeply,
    #[error("archives are read only {limit} deep")]
    ArchivesTooDeep { limit: usize },
    #[error("only {limit} archives are read")]
    TooManyArchives { limit: usize },

    /// A file that was listed is gone by the time that it is read.
    #[error("it is no longer in the download")]
    Vanished,
}

impl ReadError {
    pub(crate) fn io(error: io::Error) -> Self {
        Self::Io(Arc::new(error))
    }
}
