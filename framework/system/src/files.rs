//! Permissions, and the identity of a file.

use std::fs::{self, DirBuilder, Permissions};
use std::io;
use std::os::unix::fs::{DirBuilderExt, MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};

use rustix::fs::{Access, access};

/// Makes a folder that only this user can read, unless it exists.
pub fn make_private_folder(path: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(path)
}

/// Gives the permissions of a new file, before the umask.
pub fn usual_permissions() -> Permissions {
    Permissions::from_mode(0o666)
}

/// What tells one file from another, whatever their paths are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FileIdentity {
    device: u64,
    inode: u64,
}

/// Gives a value that is the same for all names of one file, or `None` if there is no such file.
pub fn identity(path: &Path) -> Option<FileIdentity> {
    fs::metadata(path).ok().map(|file| FileIdentity { device: file.dev(), inode: file.ino() })
}

pub fn may_write(path: &Path) -> bool {
    access(path, Access::WRITE_OK).is_ok()
}

pub fn may_read_and_write(path: &Path) -> bool {
    access(path, Access::READ_OK | Access::WRITE_OK).is_ok()
}

/// Gives the name of the group that owns a file, or else its number. A file that has gone counts as
/// root's.
pub fn group_of(path: &Path) -> String {
    let id = fs::metadata(path).map_or(0, |file| file.gid()).to_string();
    let groups = fs::read_to_string("/etc/group").unwrap_or_default();
    let entry = groups.lines().find(|line| line.split(':').nth(2) == Some(&id));
    entry.and_then(|line| line.split(':').next()).map_or(id.clone(), String::from)
}

/// Lists the device files that drivers open. `VKLAB_DEVFS` names another root than `/dev`.
pub fn render_nodes() -> Vec<PathBuf> {
    let root = std::env::var_os("VKLAB_DEVFS").map_or("/dev".into(), PathBuf::from);
    let named = |folder: PathBuf, prefix: &'static str| {
        let entries = fs::read_dir(folder).into_iter().flatten().flatten();
        entries
            .filter(move |entry| entry.file_name().to_string_lossy().starts_with(prefix))
            .map(|entry| entry.path())
    };
    let mut files =
        Vec::from_iter(named(root.join("dri"), "renderD").chain(named(root, "nvidiactl")));
    files.sort();
    files
}
