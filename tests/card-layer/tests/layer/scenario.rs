//! Runs part of a test in a child process, with the layer set up in its environment.

use std::cell::Cell;
use std::fs;
use std::path::Path;
use std::process::{Command, ExitStatus, Output};

use serde_json::Value;

const CHILD: &str = "CARD_LAYER_TEST_SCENARIO";
const FINISHED: &str = "the scenario ran to its end";
const ICDS: &str = "/usr/share/vulkan/icd.d";
const SYSTEM_LAYERS: &str = "/usr/share/vulkan/explicit_layer.d";

thread_local! {
    /// This counts the scenarios that the test has started. A child finds its own by that number.
    static STARTED: Cell<u32> = const { Cell::new(0) };
}

/// The cards and the layer's settings with which a child process runs.
pub struct Scenario {
    cards: &'static str,
    settings: Vec<(String, String)>,
    validation: bool,
    /// The child runs on real RADV, and `cards` is one card of Mesa's drm-shim.
    is_radv: bool,
}

/// The exit status, the output and the event log of a scenario's child process.
pub struct Outcome {
    pub status: ExitStatus,
    /// This holds standard output, followed by standard error.
    pub output: String,
    log: Vec<Value>,
}

/// A scenario with one physical device for each of the comma-separated cards.
pub fn on(cards: &'static str) -> Scenario {
    Scenario { cards, settings: Vec::new(), validation: true, is_radv: false }
}

/// A scenario with real RADV on a card of Mesa's drm-shim, and no card layer.
pub fn on_radv(card: &'static str) -> Scenario {
    Scenario { is_radv: true, ..on(card) }
}

impl Scenario {
    /// Sets `CARD_LAYER_<name>`.
    pub fn with(mut self, name: &str, value: &str) -> Self {
        self.settings.push((format!("CARD_LAYER_{name}"), value.into()));
        self
    }

    /// Asks RADV, or a card that stands for it, for its transfer queue.
    pub fn with_transfer_queue(mut self) -> Self {
        let flags = ["RADV_PERFTEST", "RADV_EXPERIMENTAL"];
        self.settings.extend(flags.map(|name| (name.into(), "transfer_queue".into())));
        self
    }

    pub fn without_validation(self) -> Self {
        Self { validation: false, ..self }
    }

    /// Runs valid use, to which neither layer may object.
    pub fn passes(self, body: impl FnOnce()) {
        self.run(body, Outcome::assert_clean);
    }

    /// Runs invalid use, which the card layer alone must catch: one violation for each phrase.
    pub fn violates(self, phrases: &[&str], body: impl FnOnce()) {
        self.without_validation().run(body, |outcome| {
            outcome.assert_finished();
            let violations = outcome.events("violation");
            assert_eq!(violations.len(), phrases.len(), "{}", outcome.output);
            for (violation, phrase) in violations.iter().zip(phrases) {
                let message = violation["message"].as_str().unwrap();
                assert!(message.contains(phrase), "{message:?} lacks {phrase:?}");
                assert!(outcome.output.contains(&format!("card layer: violation: {message}\n")));
            }
        });
    }

    /// Runs `body` in a child, which is this test again, and then `check` in the parent.
    pub fn run(self, body: impl FnOnce(), check: impl FnOnce(&Outcome)) {
        let number = STARTED.replace(STARTED.get() + 1).to_string();
        match std::env::var(CHILD) {
            Ok(wanted) if wanted == number => {
                // SAFETY: this only sets a timer, which ends a child that is stuck.
                unsafe { libc::alarm(60) };
                body();
                println!("{FINISHED}");
                std::process::exit(0);
            }
            Ok(_) => {}
            Err(_) if self.is_radv => check(&self.spawn_on_radv(&number)),
            Err(_) => check(&self.spawn(&number)),
        }
    }

    fn spawn_on_radv(self, number: &str) -> Outcome {
        let test = std::env::current_exe().unwrap();
        let child = Command::new(Path::new(env!("CARGO_MANIFEST_DIR")).join("../shim/with-card"))
            .arg(self.cards)
            .arg(&test)
            .args(own_arguments())
            .env(CHILD, number)
            .env("VKLAB_TEST_WRAPPER", test.with_file_name("libvklab_shim_wrapper.so"))
            .env_remove("RADV_PERFTEST")
            .env_remove("RADV_EXPERIMENTAL")
            .envs(self.settings)
            .output();
        Outcome::new(child.unwrap(), "")
    }

    fn spawn(self, number: &str) -> Outcome {
        let scratch = tempfile::tempdir().unwrap();
        let folder = scratch.path();
        let test = std::env::current_exe().unwrap();
        let library = test.with_file_name("libvklab_card_layer.so");
        let manifest = folder.join("VkLayer_vklab_card.json");
        let template = vklab_card_layer::MANIFEST_TEMPLATE;
        fs::write(&manifest, template.replace("@LIBRARY@", library.to_str().unwrap())).unwrap();
        let icds = (0..self.cards.split(',').count()).map(|index| {
            let copy = folder.join(format!("lavapipe-{index}.json"));
            let names = [format!("lvp_icd.{}.json", std::env::consts::ARCH), "lvp_icd.json".into()];
            let lavapipe =
                names.iter().map(|name| Path::new(ICDS).join(name)).find(|it| it.exists());
            fs::copy(lavapipe.expect("lavapipe is installed"), &copy).unwrap();
            copy
        });
        let above = if self.validation { "VK_LAYER_KHRONOS_validation:" } else { "" };
        let log = folder.join("log.jsonl");
        let child = Command::new(&test)
            .args(own_arguments())
            .current_dir(folder)
            .env_clear()
            .env(CHILD, number)
            .env("VK_ICD_FILENAMES", std::env::join_paths(icds).unwrap())
            .env("VK_LAYER_PATH", format!("{SYSTEM_LAYERS}:{}", manifest.display()))
            .env("VK_INSTANCE_LAYERS", format!("{above}VK_LAYER_VKLAB_card"))
            .env("NODEVICE_SELECT", "1")
            .env("PATH", std::env::var_os("PATH").unwrap())
            .env("CARD_LAYER_CARDS", self.cards)
            .env("CARD_LAYER_LOG", &log)
            .envs(self.settings)
            .output()
            .unwrap();
        Outcome::new(child, &fs::read_to_string(log).unwrap_or_default())
    }
}

/// Returns the arguments that run this test alone.
fn own_arguments() -> [String; 4] {
    let thread = std::thread::current();
    ["--exact", thread.name().unwrap(), "--nocapture", "--include-ignored"].map(String::from)
}

impl Outcome {
    fn new(child: Output, log: &str) -> Self {
        Self {
            status: child.status,
            output: String::from_utf8_lossy(&[child.stdout, child.stderr].concat()).into_owned(),
            log: log.lines().map(|line| serde_json::from_str(line).unwrap()).collect(),
        }
    }

    pub fn events(&self, kind: &str) -> Vec<&Value> {
        self.log.iter().filter(|event| event["event"] == kind).collect()
    }

    /// The named fields of each event of a kind, as an array of arrays.
    pub fn table(&self, kind: &str, fields: &[&str]) -> Value {
        let row =
            |event: &Value| fields.iter().map(|&field| event[field].clone()).collect::<Value>();
        self.events(kind).into_iter().map(row).collect()
    }

    pub fn assert_finished(&self) {
        let finished = self.status.success() && self.output.contains(FINISHED);
        assert!(finished, "{}\n{}", self.status, self.output);
    }

    pub fn assert_clean(&self) {
        self.assert_finished();
        let complaints = ["Validation", "card layer:"];
        assert!(!complaints.iter().any(|word| self.output.contains(word)), "{}", self.output);
    }
}
