//! Finding a lab's library, and building it if it is missing or older than its source.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::SystemTime;
use std::{env, fs};

use vklab_files::{cache_dir, write_atomically};
use vklab_lab::{Error, Lab, Result};

/// Gives the path of a lab's plug-in, after building it if need be. A lab with only a plan has none.
pub fn library(lab: &Lab, announce: &mut dyn FnMut(&str)) -> Result<Option<PathBuf>> {
    lab.manifest.plugin.as_ref().map(|plugin| find_or_build(lab, plugin, announce)).transpose()
}

fn find_or_build(lab: &Lab, plugin: &Path, announce: &mut dyn FnMut(&str)) -> Result<PathBuf> {
    let named = lab.folder.join(plugin);
    let source = named.canonicalize().unwrap_or(named);
    let file = vklab_system::library::file_name(&lab.manifest.name);
    let mut building = || announce(&format!("building the plug-in {}", source.display()));
    if source.is_dir() {
        from_crate(&source, &file, &mut building)
    } else if source.extension().is_some_and(|extension| extension == "c") {
        from_c(&source, &file, &mut building)
    } else {
        Ok(source)
    }
}

fn from_crate(folder: &Path, file: &str, announce: &mut dyn FnMut()) -> Result<PathBuf> {
    let manifest = folder.join("Cargo.toml");
    if !manifest.is_file() {
        return Err(Error::Usage(format!(
            "{}: a plug-in's folder must have a Cargo.toml",
            folder.display()
        )));
    }
    // Asking cargo takes longer than a small case, so its own records are read first.
    let targets = env::var_os("CARGO_TARGET_DIR").map(PathBuf::from).into_iter();
    let targets = targets.chain(folder.ancestors().map(|root| root.join("target")));
    let mut built = targets.map(|target| target.join("release").join(file));
    if let Some(library) = built.find(|library| is_fresh(library, &manifest)) {
        return Ok(library);
    }

    announce();
    let started = SystemTime::now();
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    cargo
        .args([
            "build",
            "--release",
            "--quiet",
            "--lib",
            "--message-format=json-render-diagnostics",
        ])
        .current_dir(folder);
    let messages = compile(&mut cargo, folder, "Rust")?;
    let artifacts =
        messages.lines().filter_map(|line| serde_json::from_str::<serde_json::Value>(line).ok());
    let mut own = artifacts
        .filter(|artifact| artifact["manifest_path"].as_str().map(Path::new) == Some(&manifest));
    let library = own.find_map(|artifact| {
        let is_shared = artifact["target"]["kind"].as_array()?.contains(&"cdylib".into());
        let files = artifact["filenames"].as_array().filter(|_| is_shared)?;
        files
            .iter()
            .filter_map(|file| file.as_str())
            .find(|file| file.ends_with(env::consts::DLL_SUFFIX))
            .map(PathBuf::from)
    });
    // A change that cargo finds harmless leaves the library old, and it would be asked on every run.
    if let Some(old) = library.as_ref().filter(|library| modified(library) < Some(started)) {
        fs::File::open(old).and_then(|file| file.set_modified(started)).ok();
    }
    library.ok_or_else(|| {
        Error::Usage(format!(
            "{}: it builds no shared library; add `crate-type = [\"cdylib\"]` under [lib]",
            manifest.display()
        ))
    })
}

fn from_c(source: &Path, file: &str, announce: &mut dyn FnMut()) -> Result<PathBuf> {
    let machine = |error: vklab_files::FileError| Error::Machine(error.to_string());
    let compiler = c_compiler();
    let key = [source.as_os_str(), &compiler, vklab_abi::HEADER.as_ref()]
        .map(OsStr::as_encoded_bytes)
        .concat();
    let folder =
        cache_dir(&format!("plugins/{}", &blake3::hash(&key).to_hex()[..16])).map_err(machine)?;
    let library = folder.join(file);
    if is_fresh(&library, source) {
        return Ok(library);
    }

    announce();
    let header = folder.join("vklab.h");
    if fs::read_to_string(&header).ok().as_deref() != Some(vklab_abi::HEADER) {
        write_atomically(&header, vklab_abi::HEADER.as_bytes()).map_err(machine)?;
    }
    // The library is built aside and then moved, because another run may be loading it.
    let failed = |error: std::io::Error| {
        Error::Machine(format!("cannot write in {}: {error}", folder.display()))
    };
    let aside = tempfile::tempdir_in(&folder).map_err(failed)?;
    let built = aside.path().join(file);
    let mut cc = Command::new(compiler);
    // Without contraction, a CPU reference has the same bits on every machine.
    cc.args([
        "-shared",
        "-fPIC",
        "-O2",
        "-Wall",
        "-ffp-contract=off",
        "-MMD",
        "-MT",
        "library",
        "-I",
    ])
    .arg(&folder);
    compile(
        cc.arg(source).arg("-o").arg(&built).arg("-MF").arg(built.with_extension("d")).arg("-lm"),
        source,
        "a C compiler",
    )?;
    fs::rename(built.with_extension("d"), library.with_extension("d"))
        .and_then(|()| fs::rename(built, &library))
        .map_err(failed)?;
    Ok(library)
}

pub(crate) fn c_compiler() -> OsString {
    env::var_os("CC").unwrap_or("cc".into())
}

/// Runs a compiler, and gives its standard output.
fn compile(command: &mut Command, source: &Path, needs: &str) -> Result<String> {
    let source = source.display();
    let program = command.get_program().to_string_lossy().into_owned();
    let output = command.stdin(Stdio::null()).output().map_err(|error| {
        Error::Machine(format!("the plug-in {source} must be built, but `{program}` cannot run ({error}); install {needs}"))
    })?;
    if vklab_system::interrupt::is_interrupted() {
        return Err(Error::Interrupted);
    }
    let messages = String::from_utf8_lossy(&output.stderr);
    if !output.status.success() {
        return Err(Error::Usage(format!(
            "the plug-in {source} does not build:\n{}",
            messages.trim_end()
        )));
    }
    if !messages.trim().is_empty() {
        tracing::warn!("`{program}` says:\n{}", messages.trim_end());
    }
    Ok(String::from_utf8_lossy(&output.stdout).into())
}

fn modified(path: &Path) -> Option<SystemTime> {
    fs::metadata(path).and_then(|file| file.modified()).ok()
}

/// Says whether the library was built from files beside `source`, and after all of them last changed.
/// Both cargo and C compilers list those files in a `.d` file, in make's syntax.
fn is_fresh(library: &Path, source: &Path) -> bool {
    let (Some(built), Ok(rule)) =
        (modified(library), fs::read_to_string(library.with_extension("d")))
    else {
        return false;
    };
    let rule = rule.replace("\\\n", " ").replace("\\ ", "\0");
    let words = rule.split_whitespace().filter(|word| !word.ends_with(':'));
    let inputs: Vec<PathBuf> = words.map(|word| word.replace('\0', " ").into()).collect();
    inputs.iter().any(|input| source.parent().is_some_and(|folder| input.starts_with(folder)))
        && inputs
            .iter()
            .map(PathBuf::as_path)
            .chain([source])
            .all(|input| modified(input).is_some_and(|changed| changed <= built))
}
