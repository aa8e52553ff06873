//! What each command calls, prints and exits with.

use serde_json::json;
use vklab_course::{class, gradescope};
use vklab_lab::{Course, Error, Result, schema};
use vklab_results::Run;
use vklab_runner::doctor::{self, Health};
use vklab_runner::run::{self, Selection};

use crate::arguments::{Arguments, Command, Common, RunArguments};
use crate::saving::Saver;
use crate::terminal::{self, Terminal, printed, show};
use crate::{Exit, authoring, cluster, grading, inspecting, listing, publishing, studying};

pub fn execute(Arguments { command, common }: Arguments) -> Result<Exit> {
    let course = common.course.as_deref();
    match command {
        Command::Devices => {
            let devices = run::devices(common.settings(), &Terminal::new(None))?;
            show(&common, &json!({"devices": devices}), || vklab_report::devices(&devices))?;
            Ok(Exit::Passed)
        }
        Command::Doctor => {
            let checks = doctor::examine(common.settings(), &Terminal::new(None))?;
            show(&common, &json!({"checks": checks}), || listing::diagnoses(&checks))?;
            Ok(if checks.iter().any(|check| check.status == Health::Problem) {
                Exit::Machine
            } else {
                Exit::Passed
            })
        }
        Command::List { lab: Some(lab) } => {
            let lab = Course::lab(course, &lab)?;
            show(&common, &json!({"experiments": [listing::entry(&lab)]}), || listing::lab(&lab))?;
            Ok(Exit::Passed)
        }
        Command::List { lab: None } => list(&common),
        Command::Run(arguments) => run_lab(&common, *arguments),
        Command::Kernel(arguments) => {
            let (options, once) = (arguments.execution.options(&common), arguments.once);
            let run = run::kernel(&arguments.job(), once, &options, &Terminal::new(None))?;
            conclude(&common, &run)
        }
        Command::Occupancy(arguments) => inspecting::occupancy(&common, arguments),
        Command::Isa(arguments) => inspecting::isa(&common, arguments),
        Command::Report(arguments) => crate::reporting::execute(&common, arguments),
        Command::Compare(arguments) => crate::comparing::execute(&common, arguments),
        Command::Start(arguments) => studying::start(&common, arguments),
        Command::Check(arguments) => studying::check(&common, arguments),
        Command::Grade(arguments) => grading::grade(&common, arguments),
        Command::Replay(arguments) => grading::replay(&common, arguments),
        Command::New(arguments) => authoring::new(&common, arguments),
        Command::Schema { of } => {
            let schema = if of == "plan" { schema::of_plan() } else { schema::of_manifest() };
            printed(terminal::print(&schema)).map(|()| Exit::Passed)
        }
        Command::Package(arguments) => publishing::package(&common, arguments),
        Command::Completions { shell } => {
            let script = crate::completions::script(shell);
            show(&common, &json!({"script": script}), || script.clone()).map(|()| Exit::Passed)
        }
        Command::Bless { lab } => authoring::bless(&common, lab),
        Command::Verify(arguments) => authoring::verify(&common, arguments),
        Command::Handout(arguments) => publishing::handout(&common, arguments),
        Command::Autograder(arguments) => publishing::autograder(&common, arguments),
        Command::Gradescope { root } => {
            gradescope::run(&root, &Terminal::new(None)).map(|()| Exit::Passed)
        }
        Command::GradeTask { grades } => {
            class::task(&grades, &Terminal::new(None)).map(|()| Exit::Passed)
        }
        Command::Worker => Err(Error::Usage("only vklab itself starts a worker".into())),
    }
}

/// A broken lab is reported, and does not hide the others.
fn list(common: &Common) -> Result<Exit> {
    let all = Course::find(common.course.as_deref())?.labs();
    let labs: Vec<_> = all.iter().flatten().collect();
    let broken: Vec<_> =
        all.iter().filter_map(|lab| Some(lab.as_ref().err()?.to_string())).collect();
    let entries: Vec<_> = labs.iter().map(|lab| listing::entry(lab)).collect();
    show(common, &json!({"experiments": entries, "broken": broken}), || listing::course(&labs))?;
    broken.iter().for_each(|error| terminal::say(&format!("warning: {error}")));
    Ok(Exit::Passed)
}

fn run_lab(common: &Common, arguments: RunArguments) -> Result<Exit> {
    let RunArguments { lab, settings, sweep, submission, out, cluster, execution } = arguments;
    let lab = Course::lab(common.course.as_deref(), &lab)?;
    if let Some(out) = out.as_ref().filter(|_| cluster.slurm) {
        return cluster::run(common, &lab, out, &cluster);
    }
    let saver = out.map(Saver::new).transpose()?;
    let selection = Selection { sweep, settings, submission };
    let run =
        run::lab(&lab, &selection, &execution.options(common), &Terminal::new(saver.as_ref()))?;
    // Each is tried even if the other fails, so that the results get somewhere.
    let saved = saver.iter().try_for_each(|saver| saver.finish(&run));
    let exit = conclude(common, &run)?;
    Ok(saved.map(|()| exit).unwrap_or_else(|error| {
        terminal::say(&format!("error: {error}"));
        Exit::Machine
    }))
}

fn conclude(common: &Common, run: &Run) -> Result<Exit> {
    show(common, run, || vklab_report::run(run))?;
    Ok(Exit::of(run))
}
