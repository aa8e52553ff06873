//! `vklab run --slurm`: one sweep on several nodes, for one report.

use std::ffi::OsString;
use std::path::Path;

use clap::Args;
use serde_json::json;
use vklab_files::write_atomically;
use vklab_lab::{Error, Lab, Result};
use vklab_report::Named;
use vklab_results::FILE_NAME;
use vklab_runner::slurm::{self, Batch};
use vklab_worker::Progress;

use crate::Exit;
use crate::arguments::Common;
use crate::saving::Saver;
use crate::terminal::{self, Terminal, show};

#[derive(Args)]
#[group(skip)]
#[command(next_help_heading = "On a cluster")]
pub struct Arguments {
    /// Run the sweep on each of --nodes, and write one report; --out must be on a shared file system
    #[arg(long, requires_all = ["nodes", "out"])]
    pub slurm: bool,
    /// The nodes for --slurm
    #[arg(long, value_name = "NODE[,NODE...]", value_delimiter = ',', requires = "slurm", value_parser = node)]
    nodes: Vec<String>,
    /// An option for sbatch, such as --sbatch=--gpus=1
    #[arg(long, value_name = "OPTION", requires = "slurm", allow_hyphen_values = true)]
    sbatch: Vec<String>,
}

/// It also names a folder.
fn node(name: &str) -> std::result::Result<String, String> {
    let is_plain = name.starts_with(|c: char| c.is_ascii_alphanumeric())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c));
    is_plain.then(|| name.into()).ok_or("name each node, as in gpu01,gpu02".into())
}

/// This command's own arguments, without those that only concern the cluster.
fn for_a_node(out: &Path) -> Vec<OsString> {
    let (mut words, mut kept) = (std::env::args_os().skip(1), Vec::new());
    while let Some(word) = words.next() {
        let text = word.to_string_lossy();
        match text.split('=').next().unwrap_or_default() {
            "--slurm" | "--json" => {}
            "--nodes" | "--sbatch" | "--out" if text.contains('=') => {}
            "--nodes" | "--sbatch" | "--out" => drop(words.next()),
            _ => kept.push(word),
        }
    }
    kept.into_iter().chain(["--out".into(), out.into()]).collect()
}

pub fn run(common: &Common, lab: &Lab, out: &Path, arguments: &Arguments) -> Result<Exit> {
    let terminal = Terminal::new(None);
    // Once, and not by every node at the same time.
    vklab_runner::library(lab, &mut |text| terminal.status(text))?;
    let (nodes, mut batches) =
        (std::collections::BTreeSet::from_iter(&arguments.nodes), Vec::new());
    let modified = |node: &String| {
        std::fs::metadata(out.join(node).join(FILE_NAME)).and_then(|file| file.modified()).ok()
    };
    let before = Vec::from_iter(nodes.iter().map(|node| modified(node)));
    for node in &nodes {
        let folder = std::path::absolute(out.join(node)).unwrap_or_default();
        Saver::new(folder.clone())?;
        let options = [
            vec!["--job-name=vklab-run".into(), format!("--nodelist={node}")],
            arguments.sbatch.clone(),
        ]
        .concat();
        batches.push(Batch { options, arguments: for_a_node(&folder), logs: folder });
    }
    terminal
        .status(&format!("waiting for Slurm to run the sweep on {}", arguments.nodes.join(", ")));
    slurm::run_all(&batches)?;

    let (mut runs, mut lost) = (Vec::new(), Vec::new());
    for (node, before) in nodes.into_iter().zip(before) {
        // A result of an earlier run must not pass for this one's.
        match vklab_results::read(&out.join(node)).ok().filter(|_| modified(node) != before) {
            Some(run) => runs.push((node, run)),
            None => {
                terminal::say(&format!(
                    "error: {node} gave no result; its log is in {}",
                    out.join(node).display()
                ));
                lost.push(node);
            }
        }
    }
    if runs.is_empty() {
        return Err(Error::Machine("no node gave a result".into()));
    }
    let (named, page) = (
        Vec::from_iter(runs.iter().map(|(name, run)| Named { name, run })),
        out.join("report.html"),
    );
    write_atomically(&page, vklab_report::report(&named).html().as_bytes())?;
    let results =
        serde_json::Map::from_iter(runs.iter().map(|(node, run)| (node.to_string(), json!(run))));
    let text = || {
        String::from_iter(
            runs.iter().map(|(node, run)| format!("== {node} ==\n{}\n", vklab_report::run(run))),
        ) + &format!("wrote {}\n", page.display())
    };
    show(common, &json!({"nodes": results, "lost": lost, "report": page}), text)?;
    let exits =
        runs.iter().map(|(_, run)| Exit::of(run)).chain(lost.first().map(|_| Exit::Machine));
    Ok(exits.filter(|&exit| exit as u8 != 0).min_by_key(|&exit| exit as u8).unwrap_or(Exit::Passed))
}
