//! The oldest system that archives are made for: Ubuntu 22.04, which is Gradescope's default image.

use std::fmt;

/// Its name, for messages.
pub const BASELINE: &str = "Ubuntu 22.04";

const LOADERS: [&str; 2] = ["/lib64/ld-linux-x86-64.so.2", "/lib/ld-linux-aarch64.so.1"];
/// Its smallest image has these, and so does that of every other distribution with glibc.
const LIBRARIES: [&str; 10] = [
    "ld-linux-x86-64.so.2",
    "ld-linux-aarch64.so.1",
    "libc.so.6",
    "libm.so.6",
    "libdl.so.2",
    "libpthread.so.0",
    "librt.so.1",
    "libutil.so.1",
    "libgcc_s.so.1",
    "libstdc++.so.6",
];
/// These are the newest versions in those libraries, which come from glibc 2.35 and GCC 12.
const NEWEST: [&str; 4] = ["GLIBC_2.35", "GCC_12.0.0", "GLIBCXX_3.4.30", "CXXABI_1.3.13"];

/// The version of a library's symbol, such as `GLIBC_2.35`. Those of one family are ordered by age.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Version {
    family: String,
    numbers: Vec<u32>,
}

impl Version {
    /// Gives `None` for a version that names a feature, such as `GLIBC_ABI_DT_RELR`.
    pub(super) fn parse(name: &str) -> Option<Self> {
        let (family, numbers) = name.split_once('_')?;
        let numbers = numbers.split('.').map(|number| number.parse().ok());
        Some(Self { family: family.into(), numbers: numbers.collect::<Option<_>>()? })
    }

    pub(super) fn is_of_glibc(&self) -> bool {
        self.family == "GLIBC"
    }

    /// Says whether a library that has this version also has `other`.
    pub(super) fn covers(&self, other: &Self) -> bool {
        self.family == other.family && self.numbers >= other.numbers
    }
}

/// This shows the numbers alone.
impl fmt::Display for Version {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&Vec::from_iter(self.numbers.iter().map(u32::to_string)).join("."))
    }
}

pub(super) fn has_loader(path: &str) -> bool {
    LOADERS.contains(&path)
}

pub(super) fn has_library(name: &str) -> bool {
    LIBRARIES.contains(&name)
}

pub(super) fn has_version(name: &str) -> bool {
    NEWEST.iter().any(|newest| implies(newest, name))
}

/// Says whether a system that has the library or version `had` thereby has `wanted`.
pub(super) fn implies(had: &str, wanted: &str) -> bool {
    let versions = Version::parse(had).zip(Version::parse(wanted));
    had == wanted || versions.is_some_and(|(had, wanted)| had.covers(&wanted))
}
