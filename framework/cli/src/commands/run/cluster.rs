//! `vklab run --slurm` runs one sweep on several nodes, and makes one report of them all.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::path::Path;
use std::time::SystemTime;

use clap::Args;
use serde_json::json;
use vklab_files::{FileError, write_atomically};
use vklab_lab::{Error, Lab, Result};
use vklab_report::Named;
use vklab_results::{FILE_NAME, Run};
use vklab_runner::slurm::{self, Batch};
use vklab_worker::Progress;

use crate::exit::Exit;
use crate::options::GlobalOptions;
use crate::output;
use crate::progress::TerminalProgress;
use crate::saver::ResultSaver;

/// The options that send a run to the nodes of a Slurm cluster.
#[derive(Args)]
#[command(next_help_heading = "On a cluster")]
pub struct ClusterOptions {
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

#[derive(Debug, thiserror::Error)]
#[error("name each node, as in gpu01,gpu02")]
struct NodeNameError;

/// A node's name must be plain, because it also names the folder of the node's result.
fn node(name: &str) -> std::result::Result<String, NodeNameError> {
    let is_plain = name.starts_with(|c: char| c.is_ascii_alphanumeric())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c));
    is_plain.then(|| name.into()).ok_or(NodeNameError)
}

pub fn run(
    global: &GlobalOptions,
    lab: &Lab,
    out: &Path,
    options: &ClusterOptions,
) -> Result<Exit> {
    let progress = TerminalProgress::new();
    // The plug-in is built here, so that the nodes do not all build it at the same time.
    vklab_runner::library(lab, &mut |text| progress.status(text))?;
    let nodes = BTreeSet::from_iter(options.nodes.iter().map(String::as_str));
    let saved_before = Vec::from_iter(nodes.iter().map(|node| last_saved(&out.join(node))));
    let batches = nodes.iter().map(|node| batch(node, out, options));
    let batches = batches.collect::<Result<Vec<_>>>()?;
    progress.status(&format!("waiting for Slurm to run the sweep on {}", options.nodes.join(", ")));
    slurm::run_all(&batches)?;

    let mut runs = BTreeMap::new();
    let mut lost = Vec::new();
    for (node, before) in nodes.into_iter().zip(saved_before) {
        let folder = out.join(node);
        match vklab_results::read(&folder) {
            // The result of an earlier run must not pass for this one's.
            Ok(run) if last_saved(&folder) != before => {
                runs.insert(node, run);
            }
            _ => {
                let folder = folder.display();
                output::say(&format!("error: {node} gave no result; its log is in {folder}"));
                lost.push(node);
            }
        }
    }
    report(global, out, &runs, &lost)
}

/// Gives the time at which the result in a folder was written, if there is one.
fn last_saved(folder: &Path) -> Option<SystemTime> {
    std::fs::metadata(folder.join(FILE_NAME)).and_then(|file| file.modified()).ok()
}

/// Makes a node's folder, and describes the job that fills it.
fn batch(node: &str, out: &Path, cluster: &ClusterOptions) -> Result<Batch> {
    let folder = std::path::absolute(out.join(node))
        .map_err(|error| FileError::io(out, "use it for --out", &error))?;
    ResultSaver::new(folder.clone())?;
    let mut options = vec!["--job-name=vklab-run".into(), format!("--nodelist={node}")];
    options.extend_from_slice(&cluster.sbatch);
    Ok(Batch { options, arguments: node_arguments(&folder), logs: folder })
}

/// Gives this command's own arguments, without those that only concern the cluster.
fn node_arguments(out: &Path) -> Vec<OsString> {
    let mut words = std::env::args_os().skip(1);
    let mut kept = Vec::new();
    while let Some(word) = words.next() {
        let text = word.to_string_lossy();
        match text.split_once('=').map_or(&*text, |(option, _)| option) {
            "--slurm" | "--json" => {}
            "--nodes" | "--sbatch" | "--out" if text.contains('=') => {}
            "--nodes" | "--sbatch" | "--out" => drop(words.next()),
            _ => kept.push(word),
        }
    }
    kept.into_iter().chain(["--out".into(), out.into()]).collect()
}

/// Writes the page of all nodes' runs, and prints them. The `lost` nodes gave no result.
fn report(
    global: &GlobalOptions,
    out: &Path,
    runs: &BTreeMap<&str, Run>,
    lost: &[&str],
) -> Result<Exit> {
    if runs.is_empty() {
        return Err(Error::Machine("no node gave a result".into()));
    }
    let named = Vec::from_iter(runs.iter().map(|(name, run)| Named { name, run }));
    let page = out.join("report.html");
    write_atomically(&page, vklab_report::report(&named).html().as_bytes())?;
    global.show(&json!({"nodes": runs, "lost": lost, "report": page}), || {
        let sections =
            runs.iter().map(|(node, run)| format!("== {node} ==\n{}\n", vklab_report::run(run)));
        format!("{}wrote {}\n", String::from_iter(sections), page.display())
    })?;
    // Wrong work on one node counts for more than a node that could not run.
    let exits = runs.values().map(Exit::of_run).chain(lost.iter().map(|_| Exit::Machine));
    Ok(exits.filter(|&exit| exit != Exit::Passed).min().unwrap_or(Exit::Passed))
}
