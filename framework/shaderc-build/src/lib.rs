//! Builds the shaderc that the shaderc-sys crate carries, and keeps it in the user's cache.
//!
//! The build script of shaderc-sys hands its sources to the `cmake` crate, which would build all of
//! them at full optimization, and again after every `cargo clean`. The workspace's `[patch]` puts
//! this crate in that one's place, so it has the few methods that the script calls. A patch is the
//! one way to steer that build which `cargo install --git` follows too.

#![forbid(unsafe_code)]

mod cache;
mod error;
mod progress;
mod recipe;

use std::path::{Path, PathBuf};
use std::{env, fs, process};

use error::{BuildError, Context};
use progress::Progress;
use recipe::{LIBRARY, Recipe};

/// What the build script of shaderc-sys asks for.
pub struct Config {
    sources: PathBuf,
    definitions: Vec<String>,
}

impl Config {
    pub fn new(sources: impl AsRef<Path>) -> Self {
        Self { sources: sources.as_ref().into(), definitions: Vec::new() }
    }

    pub fn profile(&mut self, profile: &str) -> &mut Self {
        self.define("CMAKE_BUILD_TYPE", profile)
    }

    pub fn define(&mut self, name: &str, value: impl AsRef<Path>) -> &mut Self {
        self.definitions.push(format!("-D{name}={}", value.as_ref().display()));
        self
    }

    /// The script prefers Ninja. The build stays with Make, which shares the cores with Cargo.
    pub fn generator(&mut self, _name: &str) -> &mut Self {
        self
    }

    /// Gives a folder whose `lib` has the library. A failure ends the build script.
    pub fn build(&mut self) -> PathBuf {
        // The program then needs no particular libstdc++ on the machine that runs it.
        println!("cargo::rustc-link-lib=static:-bundle=stdc++");
        self.copy_library().unwrap_or_else(|error| {
            eprintln!("vklab cannot build its shader compiler: {error}");
            process::exit(1)
        })
    }

    /// Cargo gets a copy of the library, so that deleting the cache breaks no finished build.
    fn copy_library(&self) -> Result<PathBuf, BuildError> {
        let out = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets OUT_DIR"));
        let recipe = Recipe::new(&self.sources, &self.definitions);
        let entry = cache::entry(&recipe.identity()?, &out)?;
        let library =
            cache::get_or_build(&entry, LIBRARY, &mut Progress::open(), |work, progress| {
                recipe.build(work, progress)
            })?;
        let folder = out.join("lib");
        fs::create_dir_all(&folder).at(&folder)?;
        fs::copy(&library, folder.join(LIBRARY)).at(&library)?;
        Ok(out)
    }
}
