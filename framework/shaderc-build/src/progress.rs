//! Telling the user how far the build is. Cargo shows nothing that a build script prints.

use std::env;
use std::fs::File;
use std::io::{self, Write};

const STEP_PERCENT: u32 = 10;

/// Writes to the file that `VKLAB_BUILD_PROGRESS` names. The launcher sets it.
pub struct Progress {
    output: Box<dyn Write>,
    shown_percent: u32,
}

impl Progress {
    pub fn open() -> Self {
        let path = env::var_os("VKLAB_BUILD_PROGRESS");
        let file = path.and_then(|path| File::options().append(true).open(path).ok());
        file.map_or_else(|| Self::to(io::sink()), Self::to)
    }

    pub fn to(output: impl Write + 'static) -> Self {
        Self { output: Box::new(output), shown_percent: 0 }
    }

    pub fn say(&mut self, text: &str) {
        // A build must not fail because nobody listens.
        let _ = self.output.write_all(format!("vklab: {text}\n").as_bytes());
    }

    /// Takes one line of Make's output, such as `[ 42%] Building CXX object`.
    pub fn follow(&mut self, line: &str) {
        let digits = line.strip_prefix('[').and_then(|rest| rest.split_once("%]"));
        let Some(percent) = digits.and_then(|(digits, _)| digits.trim().parse::<u32>().ok()) else {
            return;
        };
        let step = percent - percent % STEP_PERCENT;
        if step > self.shown_percent {
            self.shown_percent = step;
            self.say(&format!("building the shader compiler: {step}%"));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_tenth_is_shown_once() {
        let file = tempfile::NamedTempFile::new().expect("a temporary file");
        let mut progress = Progress::to(file.reopen().expect("a temporary file"));
        let lines =
            ["[  3%] a", "[ 12%] b", "[ 19%] c", "[x%] d", "make: e", "[  9%] f", "[100%] g"];
        lines.into_iter().for_each(|line| progress.follow(line));
        assert_eq!(
            std::fs::read_to_string(file.path()).expect("a temporary file"),
            "vklab: building the shader compiler: 10%\nvklab: building the shader compiler: 100%\n"
        );
    }
}
