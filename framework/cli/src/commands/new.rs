//! `vklab new` writes a working lab for an author to start from.

use std::path::{Path, PathBuf};

use clap::Args;
use serde_json::json;
use vklab_course::scaffold::{self, Language};
use vklab_lab::Result;

use crate::exit::Exit;
use crate::options::{GlobalOptions, one_of};
use crate::output;

/// The arguments of `vklab new`.
#[derive(Args)]
pub struct Arguments {
    /// The lab's folder, which names it. One in vklab's own experiments/ has its parts in the folders beside that
    dir: PathBuf,
    /// The form of the host's side
    #[arg(long, default_value = "yaml", value_parser = one_of([("yaml", Language::Yaml), ("rust", Language::Rust), ("c", Language::C)]))]
    lang: Language,
    /// Its week in the course [default: none, or in vklab's own course the one after the last]
    #[arg(long, value_name = "N")]
    week: Option<u32>,
}

pub fn execute(global: &GlobalOptions, arguments: Arguments) -> Result<Exit> {
    let Arguments { dir, lang, week } = arguments;
    let written = scaffold::write(&dir, lang, week)?;
    if let Some(outer) = scaffold::workspace_around(&dir) {
        output::say(&format!(
            "note: the lab is a Cargo workspace of its own; if the `members` of {} match it, add it to `exclude` there",
            outer.display()
        ));
    }
    global.show(&json!({"written": written}), || {
        // Without a current folder, the paths are shown in full.
        let here = std::env::current_dir().unwrap_or_default();
        let own = written.iter().filter(|path| !path.parent().is_some_and(is_in_the_sdk));
        let own = own
            .map(|path| format!("wrote {}\n", path.strip_prefix(&here).unwrap_or(path).display()));
        let lab = dir.display();
        format!(
            "{}\nEdit these, then:\n  vklab run {lab}\n  vklab bless {lab}\n  vklab verify {lab}\n",
            String::from_iter(own)
        )
    })?;
    Ok(Exit::Passed)
}

fn is_in_the_sdk(folder: &Path) -> bool {
    folder.ancestors().any(|folder| folder.ends_with("vklab/sdk") || folder.ends_with("vklab/abi"))
}
