//! Whether a program or a plug-in starts on other machines, and making it do so.

mod baseline;
mod elf;
mod rebind;
#[cfg(test)]
mod tests;

pub use baseline::{BASELINE, Version};
pub use rebind::bind_to_baseline;

use elf::{Linkage, NeededVersion};

/// What a program or a library needs in order to start.
pub struct Needs {
    pub is_x86_64: bool,
    /// This is the oldest glibc that has all of its imports, if it uses glibc.
    pub glibc: Option<Version>,
    /// The baseline lacks each of these.
    pub beyond_baseline: Vec<Need>,
}

/// A dynamic loader, a library, or a version of a library's symbols.
#[derive(Debug, PartialEq)]
pub struct Need {
    /// An example is `libgomp.so.1`, or `GLIBC_2.38`.
    pub name: String,
    /// These are the imports for which a version is needed.
    pub imports: Vec<String>,
}

impl Need {
    /// Says whether a system that has this library or version meets the need.
    pub fn is_met_by(&self, name: &str) -> bool {
        baseline::implies(name, &self.name)
    }
}

impl Needs {
    /// Gives `None` for a file that is no program and no library.
    pub fn of(file: &[u8]) -> Option<Self> {
        let linkage = Linkage::read(file).ok()?;
        let whole = |name: &String| Need { name: name.clone(), imports: Vec::new() };
        let loader = linkage.loader.iter().filter(|path| !baseline::has_loader(path));
        let libraries = linkage.libraries.iter().filter(|name| !baseline::has_library(name));
        let is_too_new = |version: &&NeededVersion| {
            baseline::has_library(&version.library) && !baseline::has_version(&version.name)
        };
        let versions = linkage.versions.iter().filter(is_too_new).map(|version| {
            let imports = linkage.imports_of(version);
            let essential = imports.filter(|import| !rebind::has_older_form(import, version));
            Need { imports: essential.map(|it| it.name.clone()).collect(), ..whole(&version.name) }
        });
        let named = linkage.versions.iter().filter_map(|version| Version::parse(&version.name));
        Some(Self {
            is_x86_64: linkage.is_x86_64,
            glibc: named.filter(Version::is_of_glibc).max(),
            beyond_baseline: loader.chain(libraries).map(whole).chain(versions).collect(),
        })
    }
}
