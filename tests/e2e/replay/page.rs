//! The debugger's page as a student sees and works it.

use serde_json::{Value, json};

use crate::browser::Browser;
use crate::sandbox::Sandbox;

pub struct Page {
    pub browser: Browser,
    pub sandbox: Sandbox,
}

/// Gives the expression for a lane's cell in the row with this label.
fn lane_cell(label: &str, lane: usize) -> String {
    let rows =
        format!("all('#lanes tr').filter(it => it.cells[0].textContent == {})", json!(label));
    format!("{rows}[{}].cells[{}]", lane / 32, 1 + lane % 32)
}

/// Gives the expression for a bank's cell in the row of LDS that begins with this element.
fn word_cell(first: &str, bank: usize) -> String {
    let row = format!("all('#banks tr').find(it => it.cells[0].textContent == {})", json!(first));
    format!("{row}.cells[{}]", 1 + bank)
}

impl Page {
    pub fn start() -> Self {
        Self { browser: Browser::start(), sandbox: Sandbox::new().devices(0).with_scale_lab() }
    }

    /// Runs `vklab kernel` on a shader, and opens the page that `--debug` writes.
    #[track_caller]
    pub fn record(&mut self, source: &str, options: &str, status: i32) {
        self.sandbox.write("k.comp", source);
        self.sandbox.run_line(&format!("kernel k.comp {options} --debug page.html")).exits(status);
        self.open();
    }

    /// Opens `page.html`, and asserts that it asks for no other file.
    #[track_caller]
    pub fn open(&mut self) {
        assert_eq!(self.browser.open(&self.sandbox.path("page.html"), 1366), [""; 0]);
        self.browser.evaluate("void addEventListener('error', it => window.failure = it.message)");
    }

    /// Evaluates an expression, and asserts that the page's script has not failed so far.
    #[track_caller]
    pub fn get(&mut self, expression: &str) -> Value {
        let both = self.browser.evaluate(&format!("[{expression}, window.failure ?? null]"));
        assert!(both[1].is_null(), "{both}");
        both[0].clone()
    }

    /// Gives the text of each element that a selector matches.
    #[track_caller]
    pub fn texts(&mut self, selector: &str) -> Vec<String> {
        let texts = format!("all({}).map(it => it.textContent.trim())", json!(selector));
        serde_json::from_value(self.get(&texts)).unwrap()
    }

    #[track_caller]
    pub fn text(&mut self, selector: &str) -> String {
        self.texts(selector).join("|")
    }

    #[track_caller]
    pub fn says(&mut self, selector: &str, words: &str) {
        let text = self.text(selector);
        assert!(text.contains(words), "expected {words:?} in {text:?}");
    }

    /// Asserts the wave and the line, both in the heading of the lanes and in the source.
    #[track_caller]
    pub fn is_at(&mut self, wave: usize, line: usize) {
        assert_eq!(self.text("#moment"), format!("Wave {wave} after line {line}"));
        assert_eq!(self.text(".line.current .number"), line.to_string());
    }

    /// Presses keys, whose names are separated by spaces.
    pub fn press(&mut self, keys: &str) {
        keys.split(' ').for_each(|key| self.browser.press_named(key));
    }

    #[track_caller]
    pub fn click(&mut self, selector: &str) {
        self.browser.click(&format!("all({})[0]", json!(selector)));
    }

    #[track_caller]
    pub fn click_lane(&mut self, label: &str, lane: usize) {
        self.browser.click(&lane_cell(label, lane));
    }

    #[track_caller]
    pub fn click_word(&mut self, first: &str, bank: usize) {
        self.browser.click(&word_cell(first, bank));
    }

    /// Gives a lane's cell as its text, followed by its marks.
    #[track_caller]
    pub fn lane(&mut self, label: &str, lane: usize) -> String {
        self.marked(&lane_cell(label, lane))
    }

    /// Gives a word of LDS as its text, followed by its marks.
    #[track_caller]
    pub fn word(&mut self, first: &str, bank: usize) -> String {
        self.marked(&word_cell(first, bank))
    }

    #[track_caller]
    fn marked(&mut self, cell: &str) -> String {
        let marks = "[...cell.classList].filter(it => !['value', 'selected'].includes(it))";
        let text = format!("(cell => [cell.textContent, ...{marks}].join(' '))({cell})");
        self.get(&text).as_str().unwrap().into()
    }

    /// Waits until the browser has drawn a frame, and so has sent its events of size and scrolling.
    pub fn settle(&mut self) {
        self.browser.evaluate("new Promise(done => requestAnimationFrame(() => setTimeout(done)))");
    }

    /// Asserts that on two laptops the page does not scroll, and that all three panes have room.
    #[track_caller]
    pub fn fits_a_laptop(&mut self) {
        for (width, height) in [(1440, 900), (1366, 768)] {
            self.browser.resize(width, height);
            self.settle();
            let root = "document.documentElement";
            let size = self.get(&format!("[{root}.scrollWidth, {root}.scrollHeight]"));
            assert_eq!(size, json!([width, height]));
            let has_room = "all('.pane').map(it => it.clientHeight >= 100 && it.scrollHeight <= it.clientHeight)";
            assert_eq!(self.get(has_room), json!([true, true, true]), "{width} by {height}");
        }
    }
}
