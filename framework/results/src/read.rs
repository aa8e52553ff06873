//! Reading a result back from disk. What passes here can be shown without further checks.

use std::path::{Path, PathBuf};

use serde_json::Value;
use serde_json::error::Category;
use vklab_files::{FileError, read_text};

use crate::case::NOT_MODELLED;
use crate::{Case, FORMAT, Run};

/// What `run --out` calls the result in its folder.
pub const FILE_NAME: &str = "result.json";
const SIZE_LIMIT: u64 = 1 << 30;
const ADVICE: &str = "`vklab run LAB --out DIR` saves a result as DIR/result.json";

/// The file that a path stands for: a folder stands for the result in it.
pub fn locate(path: &Path) -> PathBuf {
    if path.is_dir() { path.join(FILE_NAME) } else { path.into() }
}

pub fn read(path: &Path) -> Result<Run, FileError> {
    let file = locate(path);
    if file != path && !file.exists() {
        return Err(FileError::new(path, format!("this folder has no {FILE_NAME}; {ADVICE}")));
    }
    let text = read_text(&file, SIZE_LIMIT)?;
    let refuse = |message| FileError::new(&file, message);

    // The format comes first, since a newer one may differ in anything else.
    let tree = serde_json::from_str(&text)
        .map_err(|error| refuse(syntax(&text, &error)).at(Some(error.line().max(1))))?;
    recognize(&tree).map_err(refuse)?;
    drop(tree);

    let mut run = serde_path_to_error::deserialize(&mut serde_json::Deserializer::from_str(&text))
        .map_err(|error| {
            let place = Some(error.path().to_string()).filter(|path| path != ".");
            let place = place.map(|path| format!("{path}: ")).unwrap_or_default();
            refuse(format!("{place}{}", cause(error.inner()))).at(Some(error.inner().line()))
        })?;
    check(&run).map_err(refuse)?;
    run.cases.iter_mut().for_each(upgrade);
    Ok(run)
}

/// A result of version 0.1.0 has the effects that the model leaves out only among its notes.
fn upgrade(case: &mut Case) {
    if case.not_modelled.is_empty() {
        let effects = case.notes.iter().filter_map(|note| note.strip_prefix(NOT_MODELLED));
        case.not_modelled = effects.map(String::from).collect();
    }
}

/// serde_json's message without the place that it appends.
fn cause(error: &serde_json::Error) -> String {
    let text = error.to_string();
    text.rsplit_once(" at line ").map_or(text.as_str(), |(cause, _)| cause).into()
}

fn syntax(text: &str, error: &serde_json::Error) -> String {
    let (text, cause) = (text.trim_start(), cause(error));
    if text.is_empty() {
        format!("the file is empty; {ADVICE}")
    } else if text.trim_start_matches('"').starts_with("devices") {
        format!("this is a result's CSV; give the {FILE_NAME} beside it")
    } else if text.starts_with('<') {
        format!("this is HTML or SVG, not a result; {ADVICE}")
    } else if !text.starts_with(['{', '[']) {
        format!("this does not start as JSON does; {ADVICE}")
    } else if error.classify() == Category::Eof {
        "the file is cut short, in the middle of its JSON; copy it again, or repeat the run".into()
    } else if cause == "trailing characters" {
        "more text follows the JSON; a file holds one result and nothing else".into()
    } else {
        format!("not valid JSON at column {}: {cause}", error.column())
    }
}

fn recognize(tree: &Value) -> Result<(), String> {
    let format = &tree["format"];
    match (format.as_u64(), tree["error"].as_str()) {
        (Some(format), _) if format > FORMAT.into() => Err(format!(
            "this result has format {format}, and this vklab reads format {FORMAT}; update vklab"
        )),
        (Some(1..), _) => Ok(()),
        (None, Some(error)) if format.is_null() => {
            Err(format!("this is not a result but the error of a command that stopped: {error}"))
        }
        _ if format.is_null() => Err(format!("this JSON is not a result: no `format`; {ADVICE}")),
        _ => Err(format!("format: expected {FORMAT}, found {format}")),
    }
}

fn check(run: &Run) -> Result<(), String> {
    if run.cases.is_empty() {
        return Err("cases: there are none; the run stopped before its first case ended".into());
    }
    for (place, device) in run.devices.iter().enumerate() {
        let mut sizes = device.info.heaps.iter().map(|heap| heap.size);
        if sizes.try_fold(0, u64::checked_add).is_none() {
            return Err(format!("devices[{place}].heaps: their sizes add up to more than 2^64"));
        }
    }
    let mut cases = run.cases.iter().enumerate();
    cases.try_for_each(|(place, case)| {
        check_case(run, case).map_err(|problem| format!("cases[{place}].{problem}"))
    })
}

fn check_case(run: &Run, case: &Case) -> Result<(), String> {
    if !(1..=2).contains(&case.devices.len()) {
        return Err(format!("devices: expected one or two, found {}", case.devices.len()));
    }
    if let Some(place) = case.devices.iter().find(|&&place| place >= run.devices.len()) {
        let count = run.devices.len();
        return Err(format!("devices: there is no device {place}; the result lists {count}"));
    }
    let (first, own) = (&run.cases[0].params, &case.params);
    let mut names = first.keys().chain(own.keys());
    if let Some(name) = names.find(|name| first.contains_key(*name) != own.contains_key(*name)) {
        return Err(format!("params: only one of this case and the first has `{name}`"));
    }
    for (name, metric) in &case.metrics {
        let sampled = metric.sampling.iter().flat_map(|it| [Some(it.min), Some(it.max), it.spread]);
        if metric.unit == "s" && sampled.flatten().chain([metric.value]).any(|value| value < 0.0) {
            return Err(format!("metrics.{name}: a time or its spread is negative"));
        }
    }
    Ok(())
}
