//! Packs the course, and the SDK that its plug-ins build with, for the binary to carry.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

/// Each entry pairs a folder of the repository with its path in the course.
const FOLDERS: [(&str, &str); 6] = [
    ("experiments", "experiments"),
    ("lab-manuals", "lab-manuals"),
    ("plugins", "plugins"),
    ("shaders", "shaders"),
    ("framework/abi", "vklab/abi"),
    ("framework/sdk", "vklab/sdk"),
];
const WORKSPACE: &str = concat!(
    "[workspace]\nresolver = \"3\"\nmembers = [\"plugins/*\"]\n",
    include_str!("../course/templates/workspace.toml")
);

type Archive = tar::Builder<Vec<u8>>;

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    let mut archive = Archive::new(Vec::new());
    if cfg!(feature = "course") {
        add_file(&mut archive, "Cargo.toml".as_ref(), WORKSPACE.as_bytes())?;
        for (folder, destination) in FOLDERS {
            println!("cargo::rerun-if-changed=../../{folder}");
            add(&mut archive, &Path::new("../..").join(folder), destination.as_ref())?;
        }
    }
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets OUT_DIR"));
    fs::write(out.join("course.tar"), archive.into_inner()?)
}

fn add(archive: &mut Archive, path: &Path, destination: &Path) -> io::Result<()> {
    if !path.is_dir() {
        return add_file(archive, destination, &fs::read(path)?);
    }
    let names = fs::read_dir(path)?.map(|entry| Ok(entry?.file_name()));
    let mut names = names.collect::<io::Result<Vec<_>>>()?;
    names.retain(|name| name != "target" && !name.to_string_lossy().starts_with('.'));
    names.sort();
    names.iter().try_for_each(|name| add(archive, &path.join(name), &destination.join(name)))
}

/// The file gets no time and no owner, so that the same course gives the same bytes.
fn add_file(archive: &mut Archive, destination: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut header = tar::Header::new_gnu();
    header.set_size(bytes.len() as u64);
    header.set_mode(0o644);
    archive.append_data(&mut header, destination, bytes)
}
