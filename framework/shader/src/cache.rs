//! Compiled shaders on disk. glslang needs 0.2 s to start, so a hit must not start it.
//!
//! An entry's name hashes the compiler, the shader's name and its text. The entry lists each
//! `#include` with the text that it gave, and counts only if resolving them again gives the same.
//! Entries are replaced whole and carry a checksum, so runs can share the folder.

use std::fs;
use std::path::PathBuf;
use std::time::SystemTime;

use serde::{Deserialize, Serialize};
use vklab_files::{read_bytes, write_atomically};

use crate::Shader;
use crate::include::{Request, Resolver};
use crate::source::Source;

const MAX_ENTRY_BYTES: u64 = 64 << 20;
const MAX_ENTRIES: usize = 2000;

pub(crate) struct Cache {
    folder: PathBuf,
    compiler: String,
}

#[derive(Serialize, Deserialize)]
struct Entry {
    requests: Vec<Request>,
    shader: Shader,
}

impl Cache {
    pub fn new(folder: PathBuf) -> Self {
        Self { folder, compiler: compiler_identity() }
    }

    fn path(&self, main: &Source) -> PathBuf {
        let key = [&self.compiler, &main.name, &main.text].map(String::as_str).join("\0");
        self.folder.join(blake3::hash(key.as_bytes()).to_hex().as_str())
    }

    pub fn get(&self, main: &Source, mut resolver: Resolver) -> Option<Shader> {
        let bytes = read_bytes(&self.path(main), MAX_ENTRY_BYTES).ok()?;
        let (checksum, json) = bytes.split_first_chunk()?;
        if blake3::hash(json).as_bytes() != checksum {
            tracing::info!("the cache entry of {} is damaged, and is rebuilt", main.name);
            return None;
        }
        let entry: Entry = serde_json::from_slice(json).ok()?;
        for request in entry.requests {
            resolver.resolve(request).ok()?;
        }
        (resolver.sources() == entry.shader.sources).then_some(entry.shader)
    }

    /// A cache that cannot be written costs time, not results.
    pub fn put(&self, main: &Source, requests: Vec<Request>, shader: &Shader) {
        let Ok(json) = serde_json::to_vec(&Entry { requests, shader: shader.clone() }) else {
            return;
        };
        let bytes = [blake3::hash(&json).as_bytes(), json.as_slice()].concat();
        match write_atomically(&self.path(main), &bytes) {
            Ok(()) => self.prune(),
            Err(error) => tracing::info!("{} is not cached: {error}", main.name),
        }
    }

    fn prune(&self) {
        let mut entries: Vec<_> =
            fs::read_dir(&self.folder).into_iter().flatten().flatten().collect();
        if entries.len() > MAX_ENTRIES {
            let age = |entry: &fs::DirEntry| entry.metadata().and_then(|file| file.modified());
            entries.sort_by_cached_key(|entry| age(entry).unwrap_or(SystemTime::UNIX_EPOCH));
            for old in &entries[..MAX_ENTRIES / 2] {
                // Another run may be pruning too.
                fs::remove_file(old.path()).ok();
            }
        }
    }
}

/// shaderc does not tell its version, so this names the files that hold it and its options: the
/// program, and any of its libraries that are linked dynamically.
fn compiler_identity() -> String {
    let maps = fs::read_to_string("/proc/self/maps").unwrap_or_default();
    let mapped = maps.lines().filter_map(|line| Some(&line[line.find('/')?..]));
    let is_compiler = |path: &&str| {
        ["/libshaderc", "/libglslang", "/libSPIRV"].iter().any(|name| path.contains(name))
    };
    let mut files: Vec<_> = mapped.filter(is_compiler).map(PathBuf::from).collect();
    files.dedup();
    files.extend(std::env::current_exe());
    let stamp = |file: fs::Metadata| format!("{} {:?};", file.len(), file.modified().ok());
    files.iter().flat_map(fs::metadata).map(stamp).collect()
}
