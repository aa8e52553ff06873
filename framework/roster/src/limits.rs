//! What a download may cost. `docs/classes.md` lists these too.

/// Entries in the class's archive, or in its top folder.
pub const CLASS_ENTRIES: usize = 500_000;
/// A class's tar, or its zip inside another archive, which must be held in memory.
pub const CLASS_ARCHIVE_BYTES: u64 = 256 << 20;
/// Gradescope's metadata holds the autograder's output for every attempt of every student.
pub const METADATA_BYTES: u64 = 256 << 20;
pub const GRADEBOOK_BYTES: u64 = 16 << 20;
pub const PATH_BYTES: usize = 1024;
pub const NAME_BYTES: usize = 255;
/// The window of an xz or zstd decoder. The presets of both programs fit.
pub const DECODER_BYTES: u64 = 128 << 20;
/// Compressed frames in one file, since each takes time to start.
pub const FRAMES: usize = 10_000;
/// What may come before one file of a tar: its long name, its PAX records and its sparse map.
pub const TAR_HEADER_BYTES: u64 = 1 << 20;

// The rest holds for each student.

/// Files and folders that are looked at.
pub const ENTRIES: usize = 10_000;
pub const FOLDER_DEPTH: usize = 16;
pub const ARCHIVE_DEPTH: usize = 3;
pub const ARCHIVES: usize = 32;
/// Entries in all of a student's archives. Most are never looked at: `.git` is skipped whole.
pub const ARCHIVE_ENTRIES: usize = 50_000;
/// Archives have an allowance of their own, so that a bomb cannot crowd out the shader beside it.
pub const ARCHIVE_BYTES: u64 = 128 << 20;
pub const FILE_BYTES: u64 = 4 << 20;
/// Tries at one wanted name, since each can cost `FILE_BYTES`.
pub const TRIES: usize = 4;
/// Attempts that are tried one by one. Past them, all count together.
pub const ATTEMPTS: usize = 32;
pub const INCLUDES: usize = 64;
pub const INCLUDE_BYTES: u64 = 2 << 20;
/// Files that are not run, such as a report.
pub const OTHERS: usize = 100;
pub const OTHER_BYTES: u64 = 64 << 20;
pub const NOTES: usize = 20;
