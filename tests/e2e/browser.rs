//! Drives headless Chromium through its DevTools protocol, over a pipe.

use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::{env, fs};

use serde_json::{Value, json};
use tempfile::TempDir;

const FLAGS: [&str; 8] = [
    "--headless",
    "--remote-debugging-pipe",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
];

/// A headless Chromium process with one tab.
pub struct Browser {
    process: Child,
    replies: BufReader<ChildStdout>,
    /// This is the protocol's id for the tab, once it is open.
    target: Option<Value>,
    last_id: u64,
    events: Vec<Value>,
    profile: TempDir,
}

fn chromium() -> PathBuf {
    let folders = Vec::from_iter(env::split_paths(&env::var_os("PATH").unwrap()));
    let names = ["chromium", "chromium-browser", "google-chrome"].into_iter();
    let mut paths = names.flat_map(|name| folders.iter().map(move |folder| folder.join(name)));
    paths.find(|path| path.is_file()).expect("Chromium is installed; tests/run does that")
}

impl Browser {
    pub fn start() -> Self {
        let profile = tempfile::tempdir().unwrap();
        let mut command = Command::new("sh");
        // The protocol uses descriptors 3 and 4. `timeout` ends a browser that hangs, and with it
        // the wait for its reply.
        command.args(["-c", r#"exec timeout 120 "$@" 3<&0 4>&1 </dev/null >&2"#, "sh"]);
        command.arg(chromium()).args(FLAGS);
        command.arg(format!("--user-data-dir={}", profile.path().display()));
        // Chromium does not start as root with its sandbox on.
        command.args(rustix::process::geteuid().is_root().then_some("--no-sandbox"));
        command.stderr(fs::File::create(profile.path().join("log")).unwrap());
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let replies = BufReader::new(process.stdout.take().unwrap());

        let mut browser =
            Self { process, replies, target: None, last_id: 0, events: Vec::new(), profile };
        let tab = browser.call("Target.createTarget", json!({"url": "about:blank"}));
        let attach = json!({"targetId": tab["targetId"], "flatten": true});
        browser.target = Some(browser.call("Target.attachToTarget", attach)["sessionId"].clone());
        browser.call("Page.enable", json!({}));
        browser.call("Network.enable", json!({}));
        // The page's own policy would hide a failure to escape.
        browser.call("Page.setBypassCSP", json!({"enabled": true}));
        browser
    }

    /// Loads a file in a window of this width, and gives every other address that it asked for.
    pub fn open(&mut self, file: &Path, width: u32) -> Vec<String> {
        self.resize(width, 800);
        self.call("Emulation.setScrollbarsHidden", json!({"hidden": true}));
        let url = format!("file://{}", file.display());
        self.events.clear();
        self.call("Page.navigate", json!({"url": url}));
        while !self.events.iter().any(|event| event["method"] == "Page.loadEventFired") {
            let event = self.receive();
            self.events.push(event);
        }
        let sent =
            self.events.iter().filter(|event| event["method"] == "Network.requestWillBeSent");
        let mut asked = Vec::from_iter(
            sent.map(|event| event["params"]["request"]["url"].as_str().unwrap().to_owned()),
        );
        assert!(asked.contains(&url), "{asked:?}");
        asked.retain(|other| *other != url && !other.starts_with("data:"));
        asked
    }

    pub fn resize(&mut self, width: u32, height: u32) {
        let window =
            json!({"width": width, "height": height, "deviceScaleFactor": 1, "mobile": false});
        self.call("Emulation.setDeviceMetricsOverride", window);
    }

    /// Evaluates a JavaScript expression, in which `all(selector, root)` gives an array. A
    /// promise is awaited.
    #[track_caller]
    pub fn evaluate(&mut self, expression: &str) -> Value {
        let all = "(selector, root = document) => [...root.querySelectorAll(selector)]";
        let expression = format!("(all => ({expression}))({all})");
        let request =
            json!({"expression": expression, "returnByValue": true, "awaitPromise": true});
        let reply = self.call("Runtime.evaluate", request);
        assert!(reply["exceptionDetails"].is_null(), "{reply}");
        reply["result"]["value"].clone()
    }

    /// Enforces the pages' content-security policies from now on, as a user's browser does.
    pub fn obey_policies(&mut self) {
        self.call("Page.setBypassCSP", json!({"enabled": false}));
    }

    /// Clicks with the mouse in the middle of the element that an expression gives.
    #[track_caller]
    pub fn click(&mut self, element: &str) {
        let place = self.evaluate(&format!(
            "(it => (it.scrollIntoView({{block: 'center'}}), it.getBoundingClientRect().toJSON()))({element})"
        ));
        let middle = |start, length| {
            place[start as &str].as_f64().unwrap() + place[length as &str].as_f64().unwrap() / 2.0
        };
        for kind in ["mousePressed", "mouseReleased"] {
            let event = json!({"type": kind, "x": middle("x", "width"), "y": middle("y", "height"),
                "button": "left", "clickCount": 1});
            self.call("Input.dispatchMouseEvent", event);
        }
    }

    /// Presses the key that types this character: a tab, a carriage return or a space.
    pub fn press(&mut self, character: char) {
        let key = match character {
            '\t' => "Tab",
            '\r' => "Enter",
            _ => " ",
        };
        for kind in ["keyDown", "keyUp"] {
            let event = json!({"type": kind, "key": key, "text": character,
                "windowsVirtualKeyCode": u32::from(character)});
            self.call("Input.dispatchKeyEvent", event);
        }
    }

    /// Presses a key by the name that a page sees, such as `ArrowLeft`. A capital letter is pressed
    /// with Shift.
    pub fn press_named(&mut self, key: &str) {
        const SHIFT: u32 = 8;
        let is_capital = key.chars().all(char::is_uppercase);
        let modifiers = if is_capital { SHIFT } else { 0 };
        for kind in ["keyDown", "keyUp"] {
            let event = json!({"type": kind, "key": key, "modifiers": modifiers});
            self.call("Input.dispatchKeyEvent", event);
        }
    }

    pub fn prefer_dark(&mut self) {
        let features = json!({"features": [{"name": "prefers-color-scheme", "value": "dark"}]});
        self.call("Emulation.setEmulatedMedia", features);
    }

    fn call(&mut self, method: &str, params: Value) -> Value {
        self.last_id += 1;
        let mut message = json!({"id": self.last_id, "method": method, "params": params});
        if let Some(target) = &self.target {
            message["sessionId"] = target.clone();
        }
        self.process.stdin.as_ref().unwrap().write_all(format!("{message}\0").as_bytes()).unwrap();
        loop {
            let reply = self.receive();
            if reply["id"] == self.last_id {
                assert!(reply["error"].is_null(), "{method}: {reply}");
                return reply["result"].clone();
            }
            self.events.push(reply);
        }
    }

    fn receive(&mut self) -> Value {
        let mut message = Vec::new();
        self.replies.read_until(0, &mut message).unwrap();
        let log = || fs::read_to_string(self.profile.path().join("log")).unwrap();
        assert_eq!(message.pop(), Some(0), "Chromium ended:\n{}", log());
        serde_json::from_slice(&message).unwrap()
    }
}

impl Drop for Browser {
    /// Waiting closes Chromium's pipe first, which makes it exit.
    fn drop(&mut self) {
        self.process.wait().ok();
    }
}
