//! The optional golden that says which input elements the solution uses for each element of the
//! public cases' outputs. It has indexes and the names of the lab's buffers, and nothing else of
//! the solution.

mod table;

use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use bzip2::Compression;
use bzip2::read::BzDecoder;
use bzip2::write::BzEncoder;
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use vklab_debugger::{FlowRequest, Request};
use vklab_lab::{Lab, Result, Secrecy};
use vklab_results::{IndexSet, Inputs};
use vklab_runner::trial::GradingContext;

pub(crate) use self::table::Table;
use crate::case::is_correct;
use crate::key::{AnswerKey, CaseKind, GoldenCase};
use crate::quiet::Quiet;
use crate::{disk, starter};

/// This is the file's path within a lab. Unlike zlib's kin, bzip2 gives the same bytes on every CPU.
pub(crate) const FILE: &str = "golden/sources.json.bz2";
const FORMAT: u32 = 1;
/// An output is left out if its table takes more than this once it is compressed.
const MAX_TABLE_BYTES: usize = 24 << 10;
const MAX_TEXT_BYTES: u64 = 64 << 20;

/// The golden as it is stored.
#[derive(Serialize, Deserialize)]
pub(crate) struct Sources {
    format: u32,
    /// This is a hash of the solution and the lab's other files. A hand-out has none.
    files: Option<String>,
    cases: IndexMap<String, CaseSources>,
}

#[derive(PartialEq, Serialize, Deserialize)]
struct CaseSources {
    /// This is a hash of the case's parameters, its seed and its right outputs.
    case: String,
    /// An output that was left out has no table.
    outputs: IndexMap<String, Option<Table>>,
}

pub(crate) fn path(lab: &Lab) -> PathBuf {
    lab.folder.join(FILE)
}

fn hash_of_case(case: &GoldenCase) -> String {
    disk::hash_of(&(&case.settings, case.seed, &case.outputs))
}

/// The hash depends neither on where the files lie, nor on how their lines end.
fn hash_of_files(lab: &Lab) -> Result<String> {
    let mut hashes = Vec::new();
    for file in lab.files().into_iter().filter(|file| file.secrecy != Secrecy::Secret) {
        let mut bytes = disk::read(&file.path)?;
        bytes.retain(|&byte| byte != b'\r');
        hashes.push(disk::hash(&bytes));
    }
    hashes.sort();
    hashes.dedup();
    Ok(disk::hash_of(&hashes))
}

fn compressed(value: &impl Serialize) -> Vec<u8> {
    let text = serde_json::to_vec(value).expect("a golden is plain data");
    let mut encoder = BzEncoder::new(Vec::new(), Compression::best());
    encoder.write_all(&text).and_then(|()| encoder.finish()).expect("a vector takes any bytes")
}

/// Says whether every submission has an input of this name. A student's plan has buffers of its
/// own, and those of the solution's plan are a secret.
pub(crate) fn is_common_input(lab: &Lab, name: &str) -> bool {
    lab.manifest.plan.as_ref().is_none_or(|plan| !plan.student || plan.given.contains_key(name))
}

fn table(lab: &Lab, elements: &[Inputs]) -> Option<Table> {
    let table = Table::new(elements);
    let is_telling = table.input_names().next().is_some()
        && table.input_names().all(|name| is_common_input(lab, name));
    (is_telling && compressed(&table).len() <= MAX_TABLE_BYTES).then_some(table)
}

/// Keeps the inputs that two right kernels both use. The rest are ways of their own, such as adding
/// a zero, which no student needs to follow.
fn keep_common(inputs: &mut Inputs, others: &Inputs) {
    inputs.retain(|name, set| {
        let theirs = others.get(name).map_or(&[][..], IndexSet::indexes);
        *set =
            set.indexes().iter().copied().filter(|it| theirs.binary_search(it).is_ok()).collect();
        !set.indexes().is_empty()
    });
}

impl Sources {
    /// Follows the solution's data through the key's public cases, and the starter's where that is
    /// right too. An output that is past a limit of that, or of this file, is left out. The folder
    /// `expected` has the outputs of a plan's reference.
    pub fn make(context: &GradingContext, key: &AnswerKey, expected: &Path) -> Result<Self> {
        let lab = context.lab;
        let request = Request { flow: Some(FlowRequest::EveryOutput), ..Request::default() };
        let mut solution = context.solution(None, &Quiet)?;
        let folder = disk::temporary()?;
        let mut starter = None;
        // `verify` reports a starter that cannot be cut or read.
        if let Some(files) = starter::cut_files(lab, false).ok().filter(|files| !files.is_empty()) {
            disk::write_all(folder.path(), &files)?;
            starter = context.submission(folder.path(), expected, &Quiet).ok();
        }
        let mut cases = IndexMap::new();
        for case in key.cases.iter().filter(|case| case.kind == CaseKind::Public) {
            let trial = case.trial(context.counted_wave());
            let mut sources = solution.debug(trial, request.clone())?.sources;
            let of_starter =
                starter.as_mut().map(|it| it.debug(trial, request.clone())).transpose()?;
            for (name, others) in
                of_starter.filter(is_correct).into_iter().flat_map(|it| it.sources)
            {
                let elements = sources.get_mut(&name).into_iter().flatten();
                elements.zip(&others).for_each(|(inputs, others)| keep_common(inputs, others));
            }
            let of_output = |name: &String| table(lab, sources.get(name)?);
            let outputs = case.outputs.keys().map(|name| (name.clone(), of_output(name))).collect();
            cases.insert(case.name.clone(), CaseSources { case: hash_of_case(case), outputs });
        }
        Ok(Self { format: FORMAT, files: Some(hash_of_files(lab)?), cases })
    }

    /// Reads a lab's file, unless that is missing, damaged, of another format or turned off.
    pub fn read(lab: &Lab) -> Option<Self> {
        lab.grading.as_ref().filter(|grading| grading.should_use)?;
        let bytes = disk::read(&path(lab)).ok()?;
        let mut text = Vec::new();
        BzDecoder::new(&bytes[..]).take(MAX_TEXT_BYTES).read_to_end(&mut text).ok()?;
        serde_json::from_slice(&text).ok().filter(|sources: &Self| sources.format == FORMAT)
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        compressed(self)
    }

    /// Says whether the lab's files are still those that were blessed. A hand-out was made from them.
    fn is_of(&self, lab: &Lab) -> bool {
        self.files == if lab.manifest.handout { None } else { hash_of_files(lab).ok() }
    }

    fn of_case(&self, case: &GoldenCase) -> Option<&CaseSources> {
        self.cases.get(&case.name).filter(|stored| stored.case == hash_of_case(case))
    }

    /// Gives an output's table, unless it was left out or the lab has changed since.
    pub fn table(&self, lab: &Lab, case: &GoldenCase, output: &str) -> Option<&Table> {
        self.of_case(case)?.outputs.get(output)?.as_ref().filter(|_| self.is_of(lab))
    }

    /// Reads a lab's file, if it is still that of the lab and of a key with the public cases alone.
    /// One that has a case more is not, since that case may be hidden now.
    pub fn current(lab: &Lab, key: &AnswerKey) -> Option<Self> {
        Self::read(lab).filter(|stored| {
            stored.is_of(lab)
                && stored.cases.len() == key.cases.len()
                && key.cases.iter().all(|case| stored.of_case(case).is_some())
        })
    }

    /// Gives the file for a copy of the lab, if the lab has one. One that is stale is made anew,
    /// since a copy without the solution could not tell.
    pub fn for_copy(
        context: &GradingContext,
        key: &AnswerKey,
        expected: &Path,
        is_handout: bool,
    ) -> Result<Option<Vec<u8>>> {
        if !context.grading.should_use || !path(context.lab).exists() {
            return Ok(None);
        }
        let current = Self::current(context.lab, key);
        let mut sources = current.map_or_else(|| Self::make(context, key, expected), Ok)?;
        sources.files.take_if(|_| is_handout);
        Ok(Some(sources.to_bytes()))
    }

    /// Lists the outputs of each case, and which of them are left out.
    pub fn summary(&self) -> String {
        let outputs = self.cases.iter().flat_map(|(case, CaseSources { outputs, .. })| {
            outputs.iter().map(move |(name, table)| match table {
                Some(table) => {
                    let inputs = Vec::from_iter(table.input_names().map(String::as_str)).join(", ");
                    format!("{case}: {name} from {inputs} ({})\n", &disk::hash_of(table)[..8])
                }
                None => format!("{case}: {name} is left out\n"),
            })
        });
        outputs.collect()
    }
}
