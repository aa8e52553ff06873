//! The wave debugger's page: one HTML file that replays a recorded workgroup, and loads nothing.
//!
//! Rust writes the page's frame and the recording. The script in `script/` draws everything that
//! changes from step to step.

#![forbid(unsafe_code)]

mod frame;
mod script;

use maud::{PreEscaped, html};
use vklab_recording::Recording;
use vklab_report::page::{Script, with_script};
use vklab_report::printable;

const STYLE: &str = concat!(
    include_str!("style/frame.css"),
    include_str!("style/source.css"),
    include_str!("style/values.css"),
    include_str!("style/memory.css"),
);

/// Makes the whole page.
pub fn page(recording: &Recording) -> String {
    let data = embedded_json(recording);
    // No text in the recording can hold the recording's own hash, so none can bring a script.
    let nonce = blake3::hash(data.as_bytes()).to_hex();
    let body = html! {
        (frame::body(recording))
        script #recording type="application/json" { (PreEscaped(data)) }
    };
    let title = format!("Debugging {}", recording.subject.title);
    with_script(&title, STYLE, body, Script { code: &script::CODE, nonce: &nonce })
}

/// Writes JSON that has no `<`, so that no string can end its `script` element or open a comment.
/// Characters that would reorder text are spelled out, as on every other page.
fn embedded_json(recording: &Recording) -> String {
    let json = serde_json::to_string(recording).expect("a recording is plain data");
    let mut embedded = String::with_capacity(json.len());
    for character in json.chars() {
        match character {
            '<' => embedded.push_str("\\u003c"),
            ' '..='~' => embedded.push(character),
            _ => embedded.push_str(&printable(&character.to_string()).replace('\\', "\\\\")),
        }
    }
    embedded
}
