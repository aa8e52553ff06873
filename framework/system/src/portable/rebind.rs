//! Making a file that was linked on a new system start on an old one.
//!
//! The linker binds each call to the newest version of that function in the builder's glibc, though
//! the code seldom needs it. Where an older version does the same job, the call is bound to that one.

use std::fs;
use std::path::{Path, PathBuf};

use super::baseline;
use super::elf::{Field, Import, Linkage, NeededVersion};

/// Since glibc 2.38, `strtol`, `sscanf` and their kin have twins with this prefix, which also read
/// numbers that begin with `0b`.
const C23_PREFIX: &str = "__isoc23_";
/// Every library of glibc has the first version of its processor, which are x86-64 and Arm.
const FIRST_VERSIONS: [&str; 2] = ["GLIBC_2.2.5", "GLIBC_2.17"];
/// An import with this index asks for no version.
const ANY_VERSION: u16 = 1;

/// Frees a program or a library from each version of glibc that the baseline lacks, if all that it
/// imports from that version has an older form. It changes nothing else, and no file of another kind.
pub fn bind_to_baseline(file: &mut [u8]) {
    let Ok(linkage) = Linkage::read(file) else { return };
    let first = linkage.versions.iter().find(|it| FIRST_VERSIONS.contains(&it.name.as_str()));
    let Some(first) = first else { return };
    let is_too_new =
        |it: &&NeededVersion| it.name.starts_with("GLIBC_2.") && !baseline::has_version(&it.name);
    for version in linkage.versions.iter().filter(is_too_new) {
        if !linkage.imports_of(version).all(|import| has_older_form(import, version)) {
            continue;
        }
        for import in linkage.imports_of(version) {
            file[import.version_field.offset..][..2].copy_from_slice(&ANY_VERSION.to_le_bytes());
            if import.name.starts_with(C23_PREFIX) {
                // The old name is the end of the new one, so the table of strings has it already.
                set(file, import.name_field, import.name_field.value + C23_PREFIX.len() as u32);
            }
        }
        // The loader checks a listed version even if no import has it.
        set(file, version.name_field, first.name_field.value);
        set(file, version.hash_field, first.hash_field.value);
    }
}

fn set(file: &mut [u8], field: Field, value: u32) {
    file[field.offset..][..4].copy_from_slice(&value.to_le_bytes());
}

/// Says whether the import can do without its version. Rust's library has weak imports, such as
/// `pidfd_spawnp`. A new version in libm keeps its arguments, which one in libc need not.
pub(super) fn has_older_form(import: &Import, version: &NeededVersion) -> bool {
    import.is_weak
        || import.name.starts_with(C23_PREFIX)
        || (version.library == "libm.so.6" && is_old_in_libm(&import.name))
}

/// glibc keeps each version that a function ever had, so this machine's libm tells its age.
fn is_old_in_libm(function: &str) -> bool {
    let libm = libm_path().and_then(|path| Linkage::read(&fs::read(path).ok()?).ok());
    let mut exports = libm.into_iter().flat_map(|libm| libm.exports);
    exports.any(|export| export.name == function && baseline::has_version(&export.version))
}

fn libm_path() -> Option<PathBuf> {
    let maps = fs::read_to_string("/proc/self/maps").ok()?;
    let mut mapped = maps.lines().filter_map(|line| Some(Path::new(&line[line.find('/')?..])));
    Some(mapped.find(|path| path.ends_with("libc.so.6"))?.with_file_name("libm.so.6"))
}
