//! A shader as one run of tokens, with the student's own includes in their places.
//!
//! No macro is expanded and no file is read twice, so the work is linear in what was handed in.

use std::collections::HashSet;

use crate::{Files, tokens};

/// This token stands after each directive, whose end is the only line end that means something.
pub(super) const END_OF_DIRECTIVE: &str = "\n";
/// This token stands between `#define NAME` and a bracket that opens the macro's body, and not its
/// parameters.
const NO_PARAMETERS: &str = " ";

pub(super) fn tokens_of(name: &str, files: &Files) -> Vec<String> {
    let mut reader = Reader { files, read: HashSet::new(), tokens: Vec::new() };
    reader.read(name);
    reader.tokens
}

/// A reader of a shader and its includes, which gathers their tokens.
struct Reader<'f> {
    files: &'f Files,
    read: HashSet<String>,
    tokens: Vec<String>,
}

impl Reader<'_> {
    fn read(&mut self, path: &str) {
        let Some(bytes) = self.files.get(path) else { return };
        if !self.read.insert(path.into()) {
            return;
        }
        if bytes.len() > tokens::MAX_BYTES {
            return self.tokens.push(tokens::as_one(bytes));
        }
        let text = vklab_files::decode(bytes).replace("\\\n", "");
        for line in Vec::from_iter(tokens::of(&text)).split(|token| *token == "\n") {
            match line {
                // These only make an include work.
                ["#", "extension", "GL_GOOGLE_include_directive", ..] | ["#", "pragma", "once"] => {
                }
                ["#", "include", target] if self.files.contains_key(&beside(path, target)) => {
                    self.read(&beside(path, target));
                }
                ["#", "define", name, body @ ..] => {
                    let touches = |next: &&str| name.as_bytes().as_ptr_range().end == next.as_ptr();
                    let has_parameters = body.first().is_some_and(|it| *it == "(" && touches(it));
                    self.push(&["#", "define", name]);
                    if !has_parameters {
                        self.push(&[NO_PARAMETERS]);
                    }
                    self.push(body);
                    self.push(&[END_OF_DIRECTIVE]);
                }
                ["#", ..] => {
                    self.push(line);
                    self.push(&[END_OF_DIRECTIVE]);
                }
                _ => self.push(line),
            }
        }
    }

    fn push(&mut self, tokens: &[&str]) {
        self.tokens.extend(tokens.iter().map(|&token| token.into()));
    }
}

/// Gives the path that a quoted target has, seen from the file that includes it.
fn beside(includer: &str, target: &str) -> String {
    let mut steps = Vec::from_iter(includer.split('/'));
    steps.pop();
    for step in target.trim_matches('"').split(['/', '\\']) {
        match step {
            "." => {}
            ".." => drop(steps.pop()),
            _ => steps.push(step),
        }
    }
    steps.join("/")
}
