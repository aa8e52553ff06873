//! What a download may cost. `docs/classes.md` lists these limits too.

use vklab_archive::Allowance;

// These limits hold for the whole class.

/// The class's archive, or its top folder, may have so many entries.
pub const CLASS_ENTRIES: usize = 500_000;
/// The bytes are for a class's tar, or its zip inside another archive, which are held in memory.
pub const CLASS_ARCHIVE: Allowance = Allowance { entries: CLASS_ENTRIES, bytes: 256 << 20 };
/// Gradescope's metadata holds the autograder's output for every attempt of every student.
pub const METADATA_BYTES: u64 = 256 << 20;
pub const GRADEBOOK_BYTES: u64 = 16 << 20;

// These limits hold for each student.

/// So many files and folders are looked at.
pub const ENTRIES: usize = 10_000;
pub const FOLDER_DEPTH: usize = 16;
pub const ARCHIVE_DEPTH: usize = 3;
pub const ARCHIVE_COUNT: usize = 32;
/// A student's archives share an allowance of their own, so that a bomb cannot crowd out the shader
/// beside it. Most of their entries are never looked at, since `.git` is skipped whole.
pub const ARCHIVES: Allowance = Allowance { entries: 50_000, bytes: 128 << 20 };
pub const FILE_BYTES: u64 = 4 << 20;
/// So many files are tried for one wanted name, since each can cost `FILE_BYTES`.
pub const TRIES: usize = 4;
/// So many attempts are tried one by one. Past them, all count together.
pub const ATTEMPTS: usize = 32;
pub const INCLUDES: usize = 64;
pub const INCLUDE_BYTES: u64 = 2 << 20;
pub const ATTACHMENTS: usize = 100;
pub const ATTACHMENT_BYTES: u64 = 64 << 20;
pub const NOTES: usize = 20;
