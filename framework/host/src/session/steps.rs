//! Putting a trace or a recording into a case, with the text of its shaders.

use vklab_recording::survey::Answer;

use super::Session;

impl Session<'_> {
    /// `has_ended` says that nothing stopped the case's work.
    pub(super) fn take_steps(&mut self, has_ended: bool) {
        let debugger = &mut *self.debugger.borrow_mut();
        let dispatches = debugger.dispatches();
        match debugger.tracer.take().map(|tracer| tracer.finish(dispatches)) {
            Some(Ok((mut steps, traced))) => {
                for step in &mut steps {
                    step.source =
                        step.line.and_then(|line| self.kernels.source_line(&step.file, line));
                }
                self.case.trace = Some(steps);
                self.case.traced = Some(traced);
            }
            // What kept a case from its first dispatch matters more than the missing trace.
            Some(Err(why)) if has_ended || dispatches > 0 => {
                self.case.not_shown.insert("--trace".into(), why);
            }
            _ => {}
        }
        self.case.recorded = debugger.recorder.take().and_then(|recorder| recorder.finish());
        if let Some(Answer::Recorded(recorded)) = &mut self.case.recorded {
            let shader = self.kernels.shader_named(&recorded.shader);
            for file in &mut recorded.recording.files {
                file.text = shader.and_then(|it| it.source_text(&file.name)).map(String::from);
            }
        }
    }
}
