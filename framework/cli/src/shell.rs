//! Command lines that vklab suggests, quoted so that they can be pasted into a shell.

use std::path::Path;

use crate::options::GlobalOptions;

/// Gives the line of a command on these paths, in the course that the user has named.
pub fn command(global: &GlobalOptions, name: &str, paths: &[&Path], options: &str) -> String {
    let mut words = vec![format!("vklab {name}")];
    for path in paths.iter().map(|path| path.to_string_lossy()) {
        // A path that starts with a dash would be taken for an option.
        words.push(quoted(&if path.starts_with('-') { format!("./{path}") } else { path.into() }));
    }
    words.extend((!options.is_empty()).then(|| options.into()));
    words.extend(global.course.iter().map(|course| option("--course", &course.to_string_lossy())));
    words.join(" ")
}

pub fn option(name: &str, value: &str) -> String {
    format!("{name}{}{}", if value.starts_with('-') { '=' } else { ' ' }, quoted(value))
}

fn quoted(word: &str) -> String {
    shlex::Quoter::new().allow_nul(true).quote(word).expect("only a NUL is refused").into()
}
