//! `vklab new`: a whole, working lab to start from.

use std::fs;
use std::path::{Path, PathBuf};

use include_dir::{Dir, include_dir};
use vklab_files::FileError;
use vklab_grading::handout::Files;
use vklab_lab::{Error, MANIFEST, Result, schema};

static ABI: Dir = include_dir!("$CARGO_MANIFEST_DIR/../abi");
static SDK: Dir = include_dir!("$CARGO_MANIFEST_DIR/../sdk");

const SCHEMA: &str = "experiment.schema.json";
/// vklab's own repository is recognized by these folders.
const REPOSITORY: [&str; 5] = ["experiments", "plugins", "shaders", "lab-manuals", "framework/sdk"];

macro_rules! template {
    ($name:literal) => {
        include_str!(concat!("../templates/", $name))
    };
}

/// The language of a new lab's host code.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Language {
    Yaml,
    Rust,
    C,
}

/// Where each part of a new lab goes. The paths begin at the lab's folder.
struct Layout {
    /// This is empty, or a folder with its final `/`.
    shaders: String,
    manual: String,
    /// This is the crate's folder, or the C file.
    plugin: String,
    schema: String,
    week: Option<u32>,
    /// The lab is outside the repository, so it gets its own copy of the SDK and the schema.
    stands_alone: bool,
}

impl Layout {
    fn of(folder: &Path, name: &str, language: Language, week: Option<u32>) -> Self {
        let root =
            folder.parent().filter(|all| all.ends_with("experiments")).and_then(Path::parent);
        let Some(root) = root.filter(|root| REPOSITORY.iter().all(|it| root.join(it).is_dir()))
        else {
            return Self {
                shaders: String::new(),
                manual: "manual.md".into(),
                plugin: if language == Language::C { "lab.c" } else { "." }.into(),
                schema: SCHEMA.into(),
                week,
                stands_alone: true,
            };
        };
        let manuals = fs::read_dir(root.join("lab-manuals")).into_iter().flatten().flatten();
        let weeks =
            manuals.filter_map(|it| it.file_name().to_str()?.split('-').next()?.parse().ok());
        let week = week.unwrap_or(weeks.max().map_or(1, |last: u32| last.saturating_add(1)));
        Self {
            shaders: format!("../../shaders/{name}/"),
            manual: format!("../../lab-manuals/{week:02}-{name}.md"),
            // Cargo takes every folder there for a crate.
            plugin: format!(
                "../../plugins/{name}{}",
                if language == Language::C { ".c" } else { "" }
            ),
            schema: format!("../../docs/{SCHEMA}"),
            week: Some(week),
            stands_alone: false,
        }
    }

    fn files(&self, name: &str, language: Language) -> Files {
        let Self { shaders, manual, plugin, schema, week, stands_alone } = self;
        let host = match language {
            Language::Yaml => template!("host-as-plan.yaml"),
            Language::Rust | Language::C => template!("host-as-plugin.yaml"),
        };
        let week = week.map_or(String::new(), |week| format!("week: {week}\n"));
        let blanks = [
            ("{{host}}\n", host),
            ("{{week}}\n", &week),
            ("{{name}}", name),
            ("{{shaders}}", shaders),
            ("{{manual}}", manual),
            ("{{plugin}}", plugin),
            ("{{schema}}", schema),
        ];
        let mut files = Files::new();
        let mut add = |path: &str, text: &str| {
            let fill = |text: String, (blank, value): &(&str, &str)| text.replace(blank, value);
            files.insert(path.into(), blanks.iter().fold(text.into(), fill).into());
        };
        add(MANIFEST, template!("experiment.yaml.in"));
        add(manual, template!("manual.md"));
        add(&format!("{shaders}smooth.comp"), template!("smooth.comp"));
        match language {
            Language::Yaml => add(&format!("{shaders}reference.comp"), template!("reference.comp")),
            Language::C => add(plugin, template!("lab.c")),
            Language::Rust => {
                let workspace = if *stands_alone { template!("workspace.toml") } else { "" };
                add(
                    &format!("{plugin}/Cargo.toml"),
                    &[template!("crate.toml"), workspace].concat(),
                );
                add(&format!("{plugin}/src/lib.rs"), template!("lab.rs"));
            }
        }
        if *stands_alone {
            files.insert(SCHEMA.into(), schema::of_manifest().into());
            files.extend(what_it_builds_with(language));
        }
        files
    }
}

/// Gives a copy of the SDK or the header. It keeps working with every later vklab, as the ABI does.
fn what_it_builds_with(language: Language) -> Files {
    match language {
        Language::Yaml => Files::new(),
        Language::C => [("vklab.h".into(), vklab_abi::HEADER.into())].into(),
        Language::Rust => {
            let mut files = crate::files_of(&SDK, "vklab/sdk");
            files.extend(crate::files_of(&ABI, "vklab/abi"));
            files.retain(|path, _| !path.contains("/tests/"));
            files.insert(".gitignore".into(), "/target/\n".into());
            files
        }
    }
}

/// Joins two paths without `.` or `..`, so that the result can be made before the lab's folder is.
fn resolved(folder: &Path, relative: &str) -> PathBuf {
    let mut path = folder.to_owned();
    for step in relative.split('/').filter(|step| *step != ".") {
        if step == ".." { _ = path.pop() } else { path.push(step) }
    }
    path
}

/// Writes a lab that is named after its folder, and gives its files. If any of them exists, it writes none.
pub fn write(given: &Path, language: Language, week: Option<u32>) -> Result<Vec<PathBuf>> {
    let folder = given.canonicalize().or_else(|_| std::path::absolute(given));
    let folder = folder.map_err(|error| FileError::io(given, "find it", &error))?;
    let name = folder.file_name().unwrap_or_default().to_string_lossy().into_owned();
    if folder.is_file() {
        return Err(FileError::new(given, "`new` needs a folder, and this is a file").into());
    }
    if !name.starts_with(|c: char| c.is_ascii_alphabetic())
        || !name.chars().all(|c| c.is_ascii_alphanumeric() || c == '-' || c == '_')
    {
        let why = format!(
            "the folder names the lab, so `{name}` must be an ASCII letter, then letters, digits, `-` and `_`"
        );
        return Err(FileError::new(given, why).into());
    }

    let files = Layout::of(&folder, &name, language, week).files(&name, language);
    let files =
        Vec::from_iter(files.into_iter().map(|(path, bytes)| (resolved(&folder, &path), bytes)));
    if let Some((path, _)) = files.iter().find(|(path, _)| path.symlink_metadata().is_ok()) {
        return Err(FileError::new(path, "this exists already, so nothing was written").into());
    }
    for (path, bytes) in &files {
        let folder = path.parent().map_or(Ok(()), fs::create_dir_all);
        let written = folder.and_then(|()| vklab_files::create_atomically(path, bytes));
        written
            .map_err(|error| Error::Machine(FileError::io(path, "write it", &error).to_string()))?;
    }
    Ok(files.into_iter().map(|(path, _)| path).collect())
}

/// Finds the manifest of a Cargo workspace above a lab that is a workspace itself.
pub fn workspace_around(lab: &Path) -> Option<PathBuf> {
    let is_workspace = |manifest: &PathBuf| {
        fs::read_to_string(manifest).is_ok_and(|text| text.contains("[workspace"))
    };
    let lab = lab.canonicalize().ok().filter(|lab| is_workspace(&lab.join("Cargo.toml")))?;
    lab.ancestors().skip(1).map(|folder| folder.join("Cargo.toml")).find(is_workspace)
}
