//! Tests shaders and YAML as editors save them, and as people paste them.

use crate::sandbox::Sandbox;

const SHADER: &str = "#version 450
#include \"déjà vu.glsl\"
layout(local_size_x = 1) in; // café
layout(binding = 0) buffer X { uint x; };
void main() { x = VALUE; }
";

/// Returns the same text in each of the forms in which an editor may save it.
fn forms(text: &str) -> Vec<Vec<u8>> {
    let marked = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    vec![
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.into(),
        // For these letters, Windows-1252 has the same codes as Unicode.
        text.chars().map(|c| u8::try_from(c).unwrap()).collect(),
        format!("\n  \n{}", text.replace(" = ", "\u{a0}=\u{a0}").replace(": ", ":\u{a0}")).into(),
    ]
}

#[test]
fn a_shader_works_however_it_was_saved() {
    let sandbox = Sandbox::new();
    for (shader, include) in forms(SHADER).into_iter().zip(forms("const uint VALUE = 42; // é")) {
        sandbox.write("mon dossier/noyau é.comp", shader);
        sandbox.write("mon dossier/déjà vu.glsl", include);
        let arguments = ["--groups", "1", "--once", "--buffer", "0=u32:1", "--validate"];
        let output =
            sandbox.run(&[&["kernel", "mon dossier/noyau é.comp"], &arguments[..]].concat());
        output.exits(0).says("holds u32 [42]");
    }
}

#[test]
fn a_manifest_works_however_it_was_saved() {
    let sandbox = Sandbox::new();
    let manifest = "format: 1\nname: a\ntitle: Café\nplugin: .\noutputs: {y: {type: u8}}
params:\n  n: {type: size, min: 1_000, default: 1e6, max: 64 MiB, help: Bytes}\n";
    for form in forms(manifest) {
        sandbox.write("mon café/experiment.yaml", form);
        let listed = sandbox.run(&["list", "mon café", "--json"]).exits(0).json();
        let lab = &listed["experiments"][0];
        assert_eq!(lab["title"], "Café");
        let values = ["min", "default", "max"].map(|key| &lab["params"]["n"][key]);
        assert_eq!(values, [1000, 1_000_000, 64 << 20]);
    }
}

#[test]
fn pasted_characters_and_bad_versions_are_named_with_their_line() {
    let sandbox = Sandbox::new();
    let shaders = [
        ("curly quotes", "#version 450\n#include “a.glsl”\nvoid main() {}"),
        ("a dash", "\r\n#version 450\r\nvoid main() {\r\n  int x = 2 – 1;\r\n}"),
        ("an escape", "#version 450\nvoid main() { \x1b[2J }"),
        ("no version", "// mine\nvoid main() {}"),
        ("an old version", "#version 45\nvoid main() {}"),
        ("an empty file", ""),
    ];
    let transcript = shaders.map(|(title, text)| {
        sandbox.write("k.comp", text);
        sandbox.complaint(title, sandbox.run_line("kernel k.comp --groups 1 --once").exits(1))
    });
    insta::assert_snapshot!(transcript.concat());
}

#[test]
fn json_stays_pure_when_glslang_prints() {
    // When glslang cannot parse its built-ins in a shader's version, it prints them all.
    let sandbox = Sandbox::new();
    for version in ["45", "420", "310 es", "450\n#version 45"] {
        sandbox.write("k.comp", format!("#version {version}\nvoid main() {{ y; }}"));
        let cases = sandbox.run_line("kernel k.comp --groups 1 --once --json").exits(1).cases();
        assert_eq!(cases[0]["findings"][0]["kind"], "compile-error");
    }
}
