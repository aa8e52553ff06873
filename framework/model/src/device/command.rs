//! Running commands, and noting what each uses.

use vklab_device::{Access, Command, Counter, POISON, Placement, Queue, Range, Result};

use vklab_ir::SourceLine;

use super::{Model, bytes_of};
use crate::estimate::CommandTime;
use crate::estimate::transfer::Side;
use crate::timeline::{self, BufferUse, CommandId, QueueClock};

impl Model {
    /// Returns the queue's last command, which is the running one during a submit.
    fn last_command(&self, queue: Queue) -> CommandId {
        CommandId {
            queue: 2 * self.index + queue as usize,
            number: self.queues[queue as usize].number,
        }
    }

    /// Returns all commands that have ended once the queue's last command has.
    pub(super) fn ended(&self, queue: Queue) -> QueueClock {
        let mut clock = self.queues[queue as usize].known.clone();
        clock.raise(self.last_command(queue));
        clock
    }

    /// Runs a command and returns its estimated time. A timestamp takes none.
    pub(super) fn execute(
        &mut self,
        queue: Queue,
        command: &Command,
    ) -> Result<Option<CommandTime>> {
        self.queues[queue as usize].number += 1;
        Ok(Some(match *command {
            Command::Timestamp => return Ok(None),
            Command::Barrier => {
                self.queues[queue as usize].known = self.ended(queue);
                self.profile.barrier()
            }
            Command::Dispatch(ref dispatch) => self.dispatch(queue, dispatch)?,
            Command::Copy { from, to } => {
                let source = self.transfer(queue, "a copy", from, false);
                let destination = self.transfer(queue, "a copy", to, true);
                let part = self.buffer(from).borrow().contents.part(bytes_of(from));
                self.buffer(to).borrow_mut().contents.paste(to.offset as usize, &part);
                self.widen_copy_span(to);
                if let Some(flow) = &mut self.debugger.borrow_mut().flow {
                    flow.copy(self.key(from), bytes_of(from), self.key(to), to.offset as usize);
                }
                self.profile.copy(to.size, Some(source), destination)
            }
            Command::Fill { to, word } => {
                let destination = self.transfer(queue, "a fill", to, true);
                let word =
                    if self.settings.leniency.is_some() && word == POISON { 0 } else { word };
                if let Some(flow) = &mut self.debugger.borrow_mut().flow {
                    flow.fill(self.key(to), bytes_of(to), word == POISON);
                }
                let buffer = self.buffer(to);
                let contents = &mut buffer.borrow_mut().contents;
                contents.bytes_mut()[bytes_of(to)].as_chunks_mut().0.fill(word.to_le_bytes());
                contents.mark(bytes_of(to), word != POISON);
                self.profile.copy(to.size, None, destination)
            }
        }))
    }

    fn widen_copy_span(&mut self, Range { buffer, offset, size }: Range) {
        if self.state.counting {
            let span = self.state.copy_spans.entry(buffer.0).or_insert(offset..offset);
            let before = span.end - span.start;
            *span = span.start.min(offset)..span.end.max(offset + size);
            self.state.counts[Counter::CopySpanBytes] += span.end - span.start - before;
        }
    }

    /// Notes one side of a copy or a fill, and returns where its range lies.
    fn transfer(&mut self, queue: Queue, by: &str, range: Range, writes: bool) -> Side {
        let is_across_link = self.is_across_link(&self.buffer(range).borrow());
        if is_across_link {
            self.state.count(Counter::LinkBytes, range.size);
        }
        self.note_use(Some(queue), by.into(), range, writes, None);
        Side::new(is_across_link)
    }

    /// Records and counts the CPU's reading or writing of a range.
    pub(super) fn host_use(&mut self, range: Range, access: Access) {
        // A wait that is assumed here must come before the access takes its time.
        self.note_use(None, "the host".into(), range, access.write, None);
        let placement = self.buffer(range).borrow().placement;
        for (happens, writes) in [(access.read, false), (access.write, true)] {
            if happens && self.state.counting {
                self.state
                    .time_schedule
                    .on_the_host(&self.profile.cpu_access(range.size, placement, writes));
            }
        }
        if access.write && self.state.counting {
            self.state.copy_schedule.on_the_host(&CommandTime::default().in_bytes(range.size));
        }
        let is_in_vram = matches!(placement, Placement::Device | Placement::Bar);
        if is_in_vram && !self.profile.integrated && self.state.counting {
            let bytes = range.size * (u64::from(access.read) + u64::from(access.write));
            self.state.count(Counter::LinkBytes, bytes);
            self.state.link_schedule.on_the_host(&CommandTime::default().in_bytes(bytes));
        }
    }

    /// Records a use of a buffer, and reports it if it conflicts with an earlier one. With no
    /// queue, the use is the host's.
    pub(super) fn note_use(
        &mut self,
        queue: Option<Queue>,
        by: String,
        range: Range,
        writes: bool,
        shader_line: Option<SourceLine>,
    ) {
        let buffer = self.buffer(range);
        let host = self.host.borrow();
        let buffer = &mut *buffer.borrow_mut();
        let command = queue.map(|queue| self.last_command(queue));
        let known = queue.map_or(&*host, |queue| &self.queues[queue as usize].known);
        let line = match &self.state.plan_line {
            Some(line) => Some(SourceLine { file: line.file.clone(), number: Some(line.number) }),
            None => shader_line,
        };
        let bytes = range.offset..range.offset + range.size;
        let new =
            BufferUse { by, command, bytes, writes, line, end: self.state.submit_end.clone() };
        let mut finding = None;
        for old in buffer.history.conflicts(&new, known) {
            if self.settings.leniency.is_none() {
                finding = Some(timeline::describe(&buffer.name, old, &new));
                break;
            }
            // One queue's commands already take turns in the schedules.
            let queue_of = |it: &BufferUse| it.command.map(|command| command.queue);
            if queue_of(old) != queue_of(&new) {
                let schedules = self.state.schedules().into_iter();
                schedules.zip(old.end.get()).for_each(|(schedule, end)| schedule.wait_until(end));
            }
        }
        buffer.history.add(new, known, &host);
        if let Some(finding) = finding {
            self.state.report(finding);
        }
    }
}
