//! Drives the wave debugger's page in Chromium. The real command makes each page, and the expected
//! values are worked out by hand. Starting a browser is slow, so several scenes share one.

mod limits;
mod page;
mod trouble;
mod walk;

use page::Page;

#[test]
fn a_student_walks_through_a_workgroup() {
    let mut page = Page::start();
    walk::steps_and_divergence(&mut page);
    walk::breakpoints_barriers_and_waves(&mut page);
    walk::memory_and_writers(&mut page);
    walk::atomics_and_types(&mut page);
    trouble::a_race(&mut page);
    trouble::a_race_with_another_workgroup(&mut page);
    trouble::an_undefined_value(&mut page);
    trouble::several_findings(&mut page);
    trouble::a_wrong_element(&mut page);
}

#[test]
fn long_large_and_hostile_kernels_are_shown() {
    let mut page = Page::start();
    limits::a_cut_recording(&mut page);
    limits::large_arrays(&mut page);
    limits::spirv_without_source(&mut page);
    limits::hostile_text(&mut page);
}
