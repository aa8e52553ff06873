//! The parts of the page that are the same at every step. The script fills the empty elements.

use maud::{Markup, html};
use vklab_recording::{Launch, Recording};

pub(crate) fn body(recording: &Recording) -> Markup {
    html! {
        (heading(recording))
        noscript { p.notice { "This page needs JavaScript. It loads nothing from the network." } }
        @if let Some(cut) = &recording.cut {
            p #cut .notice { (cut.message) }
        }
        div #trouble hidden {}
        div #bar {
            div #controls role="toolbar" aria-label="Moving through the recording" {}
            p #time .quiet {
                span #count {}
                span { "Active lanes (down) over time (across):" }
            }
            div #timeline {}
        }
        main {
            div #source .pane role="region" aria-label="Source" {
                div.title { div #files .tabs {} span.quiet { "Click a line for a breakpoint" } }
                div #code {}
                div #prints hidden {}
            }
            div #memory .pane role="region" aria-label="Memory" {
                div.title { h2 { "Memory" } div #accesses .tabs {} }
                p #cost {}
                div #sectors {}
                div #banks {}
            }
            div #wave .pane role="region" aria-label="Lanes" {
                div.title { h2 #moment {} p #flow {} (constants(&recording.launch)) span #extent .quiet {} }
                div #lanes {}
            }
        }
        footer { p #status role="status" {} (legend()) }
    }
}

fn heading(recording: &Recording) -> Markup {
    let Recording { subject, launch, .. } = recording;
    let [x, y, z] = launch.workgroup;
    let facts = match subject.case.as_str() {
        "" => subject.device.clone(),
        case => format!("{case} · {}", subject.device),
    };
    html! {
        header {
            h1 { (subject.title) }
            p #reason {
                strong { "Workgroup (" (x) ", " (y) ", " (z) ")" }
                @if launch.dispatches > 1 {
                    " of dispatch " (launch.dispatch) " (of 0 to " (launch.dispatches - 1) ")"
                }
                ". " (subject.reason.replace('`', ""))
            }
            p #facts .quiet title=(facts) { (facts) }
        }
    }
}

fn constants(launch: &Launch) -> Markup {
    let each = launch.push_constants.iter().map(|it| format!("{} = {}", it.name, it.value));
    let text = Vec::from_iter(each).join(", ");
    html! { code #constants title={ "Push constants: " (text) } { (text) } }
}

fn legend() -> Markup {
    let marks = [
        ("written", "7", "just written"),
        ("inactive", "7", "inactive lane"),
        ("undefined", "?", "undefined"),
        ("unset", "·", "not set"),
        ("unordered", "7", "another wave's, no barrier between"),
    ];
    html! {
        ul #legend aria-label="How values are marked" {
            @for (class, sample, meaning) in marks {
                li { span class={ "sample " (class) } { (sample) } (meaning) }
            }
        }
    }
}
