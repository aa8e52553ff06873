//! Sets up a small lab with no host code for the tests of grading, and submissions to it.

use std::fs;

use crate::sandbox::Sandbox;

pub const LAB: &str = "tests/labs/scale";
pub const RIGHT: &str = "if (i < x.length()) y[i] = x[i] * 3;";
/// This body is right, but loses the 4 points for memory traffic.
pub const WASTEFUL: &str = "if (i < x.length()) y[i] = x[i] * 2 + x[i];";
/// This body is right only in the public cases.
pub const SHORT: &str = "if (i < min(x.length(), 100)) y[i] = x[i] * 3;";
/// This body's local array is too large for the model, which refuses it.
pub const HUGE: &str =
    "uint all[99999]; all[i % 9] = 3; if (i < x.length()) y[i] = x[i] * all[i % 9];";

pub fn shader(body: &str) -> String {
    format!(
        "#version 450
layout(local_size_x_id = 0) in;
layout(binding = 0) readonly buffer X {{ uint x[]; }};
layout(binding = 1) writeonly buffer Y {{ uint y[]; }};
void main() {{
    uint i = gl_GlobalInvocationID.x;
    {body}
}}
"
    )
}

impl Sandbox {
    /// Copies the lab into the sandbox, with its goldens.
    pub fn with_scale_lab(self) -> Self {
        self.copy_folder(LAB);
        self
    }

    /// Replaces one passage in a file of the sandbox's copy of the lab.
    #[track_caller]
    pub fn edit_lab(&self, file: &str, from: &str, to: &str) {
        let name = format!("{LAB}/{file}");
        let text = self.text(&name);
        assert!(text.contains(from), "{file} has no {from:?}");
        self.write(&name, text.replacen(from, to, 1));
    }

    pub fn hand_in(&self, student: &str, body: &str) {
        self.write(&format!("class/{student}/scale.comp"), shader(body));
    }

    #[track_caller]
    pub fn text(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).expect(name)
    }

    /// Returns the rows of a CSV file, without its header.
    #[track_caller]
    pub fn rows(&self, name: &str) -> Vec<String> {
        self.text(name).lines().skip(1).map(String::from).collect()
    }
}
