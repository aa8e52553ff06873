//! `vklab package`: vklab with a course, as an archive that runs wherever it is unpacked.

use std::io;
use std::path::Path;

use flate2::Compression;
use flate2::write::GzEncoder;
use include_dir::{Dir, include_dir};
use vklab_grading::handout::{self, Audience, Files};
use vklab_lab::{Error, Lab, Result};
use vklab_system::portable::Version;
use vklab_worker::Progress;

use crate::target::{self, PROGRAM, Target};

static DOCS: Dir = include_dir!("$CARGO_MANIFEST_DIR/../../docs");
const HARDWARE_TEST: &str = "tests/hardware";

/// Writes the archive to `out`. It holds one folder, which is named after it. Gives the
/// oldest glibc that it runs on.
pub fn write(
    labs: &[Lab],
    audience: Audience,
    target: &Target,
    out: &Path,
    progress: &dyn Progress,
) -> Result<Option<Version>> {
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
    if audience == Audience::Staff {
        files.insert(HARDWARE_TEST.into(), include_bytes!("../../../tests/hardware").into());
    }
    files.insert(PROGRAM.into(), target::program()?);

    let glibc = target.check(&files)?;
    let bytes = archive(folder, &files)
        .map_err(|error| Error::Machine(format!("cannot make the archive: {error}")))?;
    vklab_files::write_atomically(out, &bytes)?;
    Ok(glibc)
}

fn archive(folder: &str, files: &Files) -> io::Result<Vec<u8>> {
    let mut tar = tar::Builder::new(GzEncoder::new(Vec::new(), Compression::new(3)));
    let now = std::time::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
    for (name, bytes) in files {
        let mut header = tar::Header::new_gnu();
        header.set_size(bytes.len() as u64);
        let is_program = [PROGRAM, HARDWARE_TEST].contains(&name.as_str());
        header.set_mode(if is_program { 0o755 } else { 0o644 });
        header.set_mtime(now);
        header.set_uid(0);
        header.set_gid(0);
        tar.append_data(&mut header, Path::new(folder).join(name), bytes.as_slice())?;
    }
    tar.into_inner()?.finish()
}
