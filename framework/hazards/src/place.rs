//! Where and when a finding occurred, for a debugger. A result stores none of this.

use vklab_interpreter::{Invocation, MemoryAccess, Wave};
use vklab_ir::{AccessId, LineId};

use crate::context::{element, verb};

/// One of the one or two places of the occurrence that a finding describes.
#[derive(Clone)]
pub struct Place {
    /// The shader's file as a whole stands for the last line that the invocation ran.
    pub line: LineId,
    /// This is an invocation of the workgroup, if it is not known which one is at fault.
    pub invocation: Invocation,
    /// It is `invocation` itself that was at this place.
    pub is_of_invocation: bool,
    pub access: Option<AccessPlace>,
    /// An undefined value began here.
    pub is_origin: bool,
    /// The place is the last that fits, up to this [moment](crate::Report::set_moment).
    pub until: u64,
}

/// One lane's access to one element.
#[derive(Clone)]
pub struct AccessPlace {
    pub id: AccessId,
    /// A byte that it touches in its region, unless it is out of bounds or in a local variable.
    pub byte: Option<usize>,
    /// These are words such as "reads" and `tile[3][5]`.
    pub verb: &'static str,
    pub element: String,
}

impl Place {
    pub(crate) fn on_line(line: LineId, invocation: Invocation, until: u64) -> Self {
        Self { line, invocation, is_of_invocation: true, access: None, is_origin: false, until }
    }

    pub(crate) fn in_access(
        wave: &Wave,
        lane: usize,
        event: &MemoryAccess,
        byte: Option<usize>,
        until: u64,
    ) -> Self {
        let element = element(wave, lane, event.access);
        let access = Some(AccessPlace { id: event.id, byte, verb: verb(event.access), element });
        Self { access, ..Self::on_line(event.access.line, wave.invocation(lane), until) }
    }
}
