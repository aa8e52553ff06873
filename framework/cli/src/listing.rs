//! What `list` and `doctor` print.

use serde_json::{Value, json};
use vklab_lab::{Lab, Param, ParamType};
use vklab_report::Table;
use vklab_runner::doctor::{Diagnosis, Health};

pub fn entry(lab: &Lab) -> Value {
    let manifest = &lab.manifest;
    json!({
        "name": manifest.name,
        "title": manifest.title,
        "student_files": lab.student_files(),
        "devices": manifest.devices,
        "params": lab.params,
        "sweeps": Vec::from_iter(manifest.sweeps.keys()),
    })
}

pub fn course(labs: &[&Lab]) -> String {
    let mut table = Table::default();
    table.row(["lab", "title", "student files"]);
    for lab in labs {
        table.row([&lab.manifest.name, &lab.manifest.title, &lab.student_files().join(", ")]);
    }
    table.render() + "\n`vklab list LAB` shows a lab's parameters, and `vklab run LAB` runs it.\n"
}

pub fn lab(lab: &Lab) -> String {
    let mut table = Table::default();
    table.row(["parameter", "default", "values", "meaning"]);
    for (name, param) in &lab.params {
        table.row([name, &param.show(&param.default), &values(param), &param.help]);
    }
    let manifest = &lab.manifest;
    let lists = [
        ("constraints", manifest.constraints.join("; ")),
        ("sweeps", Vec::from_iter(manifest.sweeps.keys().cloned()).join(", ")),
        ("student files", lab.student_files().join(", ")),
    ];
    let lists = lists
        .iter()
        .filter(|(_, list)| !list.is_empty())
        .map(|(name, list)| format!("{name}: {list}\n"));
    format!(
        "{}: {}\n\n{}\n{}",
        manifest.name,
        manifest.title,
        table.render(),
        String::from_iter(lists)
    )
}

fn values(param: &Param) -> String {
    let bound = |value: &Option<_>| value.as_ref().map(|value| param.show(value));
    let range = match (bound(&param.min), bound(&param.max)) {
        (Some(min), Some(max)) => Some(format!("{min} to {max}")),
        (min, max) => {
            min.map(|min| format!("from {min}")).or(max.map(|max| format!("up to {max}")))
        }
    };
    let rules = [
        range,
        param.power_of_two.then(|| "powers of two".into()),
        param.multiple_of.map(|step| {
            format!("in steps of {}", param.show(&vklab_results::ParamValue::Int(step)))
        }),
        (param.kind == ParamType::Bool).then(|| "true, false".into()),
    ];
    Vec::from_iter(
        param.choices.iter().map(|choice| param.show(choice)).chain(rules.into_iter().flatten()),
    )
    .join(", ")
}

pub fn diagnoses(diagnoses: &[Diagnosis]) -> String {
    let mut table = Table::default();
    for Diagnosis { name, status, detail, fix } in diagnoses {
        let status = match status {
            Health::Ok => "ok",
            Health::Warning => "warning",
            Health::Problem => "PROBLEM",
        };
        table.row([
            status,
            name,
            &format!(
                "{detail}{}",
                fix.as_ref().map(|fix| format!("\nfix: {fix}")).unwrap_or_default()
            ),
        ]);
    }
    let blocked = diagnoses.iter().any(|diagnosis| diagnosis.status == Health::Problem);
    table.render()
        + if blocked {
            "\nNo lab can run until the problems are fixed.\n"
        } else {
            "\nLabs can run.\n"
        }
}
