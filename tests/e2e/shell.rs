//! Tests how vklab behaves in a shell: help, completions, colour, pipes and the cache's folder.

use crate::sandbox::{Output, Sandbox};

fn bash(sandbox: &Sandbox, script: &str) -> Output {
    sandbox.run_program("bash", &["-c", script, env!("CARGO_BIN_EXE_vklab")])
}

#[test]
fn each_commands_help_has_an_example() {
    let sandbox = Sandbox::new();
    let help = sandbox.run_line("--help").exits(0).stdout;
    let lines = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let names = Vec::from_iter(lines.map_while(|line| line.split_whitespace().next()));
    assert!(names.len() > 20, "{names:?}");
    for name in names.into_iter().filter(|name| *name != "help") {
        let help = sandbox.run_line(&format!("{name} --help")).exits(0).stdout;
        let example = help.lines().find(|line| line.starts_with("Example"));
        assert!(example.is_some_and(|line| line.contains(&format!("vklab {name}"))), "{help}");
    }
}

#[test]
fn completions_offer_commands_and_options_but_nothing_hidden() {
    let sandbox = Sandbox::new();
    let offered = |words: &str| {
        let script = format!(
            r#"source <("$0" completions bash); COMP_WORDS=(vklab {words}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
               _vklab vklab "${{COMP_WORDS[-1]}}" "${{COMP_WORDS[-2]}}"; echo "${{COMPREPLY[*]}}""#
        );
        bash(&sandbox, &script).exits(0).stdout
    };
    assert_eq!(
        ["gr", "check --w", "list --co", "new --lang r"].map(offered),
        ["grade\n", "--watch\n", "--course\n", "rust\n"]
    );
    for shell in ["zsh", "fish"] {
        sandbox.run_line(&format!("completions {shell}")).exits(0).says("autograder");
    }
}

#[test]
fn no_color_is_heeded_on_a_terminal() {
    let sandbox = Sandbox::new().env("TERM", "xterm");
    let help = |setting: &str| {
        bash(&sandbox, &format!(r#"NO_COLOR={setting} script -qec "'$0' --help" /dev/null"#))
            .exits(0)
            .stdout
    };
    assert!(help("").contains('\u{1b}') && !help("1").contains('\u{1b}'));
}

#[test]
fn a_closed_pipe_ends_it_quietly() {
    let sandbox = Sandbox::new();
    for line in [
        "--help",
        "list",
        "schema",
        "completions zsh",
        "run vector-add --set n=1 --budget 1ms --json",
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut command = sandbox.command(&Vec::from_iter(line.split(' ')));
        assert_eq!(
            Output::from(command.stdout(writer).output().unwrap()).exits(0).stderr,
            "",
            "{line}"
        );
    }
}

#[test]
fn the_cache_is_where_the_xdg_specification_puts_it() {
    for (is_absolute, expected) in [(true, "xdg/vklab"), (false, "home/.cache/vklab")] {
        let sandbox = Sandbox::new();
        let home = sandbox.path("home");
        let xdg = if is_absolute { sandbox.path("xdg") } else { "xdg".into() };
        let sandbox =
            sandbox.env("VKLAB_CACHE_DIR", "").env("HOME", home).env("XDG_CACHE_HOME", xdg);
        sandbox.run_line("run vector-add --set n=1 --device model:h100").exits(0);
        assert!(sandbox.path(expected).is_dir(), "{expected}");
    }
}
