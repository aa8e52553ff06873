//! `vklab package`: vklab with a course, as an archive that runs wherever it is unpacked.

use std::io;
use std::path::Path;

use flate2::Compression;
use flate2::write::GzEncoder;
use include_dir::{Dir, include_dir};
use vklab_grading::handout::{self, Audience, Files};
use vklab_lab::{Error, Lab, Result, embedded_course};
use vklab_system::library;
use vklab_worker::Progress;

static DOCS: Dir = include_dir!("$CARGO_MANIFEST_DIR/../../docs");
const PROGRAM: &str = "vklab";
/// Ubuntu 22.04 has glibc 2.35.
const USUAL_GLIBC: u32 = 35;

/// The oldest glibc on which the archive from `vklab package` runs, and warnings about running it
/// on other machines.
pub struct Portability {
    /// This is the oldest glibc that the archive runs on, if its programs tell.
    pub glibc: Option<String>,
    pub warnings: Vec<String>,
}

/// Writes the archive to `out`. It holds one folder, which is named after it.
pub fn write(
    labs: &[Lab],
    audience: Audience,
    out: &Path,
    progress: &dyn Progress,
) -> Result<Portability> {
    let name = out.file_name().unwrap_or_default().to_string_lossy();
    let folder = name.strip_suffix(".tar.gz").filter(|stem| !stem.trim_matches('.').is_empty());
    let folder = folder.ok_or_else(|| {
        Error::Usage(format!("--out {}: expected a name that ends in .tar.gz", out.display()))
    })?;

    let mut files = crate::files_of(&DOCS, "docs");
    for lab in labs {
        let within = |(name, bytes)| (format!("experiments/{}/{name}", lab.manifest.name), bytes);
        files.extend(handout::files(lab, audience, progress)?.into_iter().map(within));
    }
    files.insert("README.md".into(), include_bytes!("../templates/archive.md").into());
    files.insert(PROGRAM.into(), embedded_course::program_without_course()?);

    let glibc = files.values().filter_map(|bytes| library::glibc_needed(bytes)).max();
    let too_new = glibc.filter(|&minor| minor > USUAL_GLIBC).map(|minor| {
        format!(
            "it needs glibc 2.{minor}; for older systems, build vklab on Debian 12 or Ubuntu 22.04"
        )
    });
    let linked = library::of_shaderc().into_iter().map(|path| {
        format!("it needs {}, since this vklab was built with no static shaderc", path.display())
    });
    let bytes = archive(folder, &files)
        .map_err(|error| Error::Machine(format!("cannot make the archive: {error}")))?;
    vklab_files::write_atomically(out, &bytes)?;
    Ok(Portability {
        glibc: glibc.map(|minor| format!("2.{minor}")),
        warnings: too_new.into_iter().chain(linked).collect(),
    })
}

fn archive(folder: &str, files: &Files) -> io::Result<Vec<u8>> {
    let mut tar = tar::Builder::new(GzEncoder::new(Vec::new(), Compression::new(3)));
    let now = std::time::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
    for (name, bytes) in files {
        let mut header = tar::Header::new_gnu();
        header.set_size(bytes.len() as u64);
        header.set_mode(if name == PROGRAM { 0o755 } else { 0o644 });
        header.set_mtime(now);
        header.set_uid(0);
        header.set_gid(0);
        tar.append_data(&mut header, Path::new(folder).join(name), bytes.as_slice())?;
    }
    tar.into_inner()?.finish()
}
