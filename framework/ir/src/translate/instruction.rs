//! Sending each instruction to the code that translates it, and numbering its value.

use rspirv::dr::{Instruction, Operand};
use rspirv::spirv::Op;

use super::{Form, Item, Refusal, Translated, Translator, word};
use crate::{Id, Opcode};

pub(super) fn unsupported(instruction: &Instruction) -> Refusal {
    Refusal::Unsupported(format!("Op{}", instruction.class.opname))
}

impl Translator<'_> {
    /// The value of a `transient` load is dead before the next store.
    pub(super) fn instruction(&mut self, step: &Instruction, transient: bool) -> Translated<()> {
        let (id, name) = (step.result_id.unwrap_or_default(), step.class.opname);
        self.code.opcode = Opcode::Core(step.class.opcode);
        // What else than its operands decides the value; `None` if it may differ every time.
        let mut state = None;
        let form: Form = match step.class.opcode {
            Op::Line => return self.line(step),
            Op::NoLine | Op::Nop | Op::LoopMerge | Op::SelectionMerge => return Ok(()),
            Op::Store => return self.store(step),
            Op::CopyMemory => return self.copy_memory(step),
            Op::MemoryBarrier | Op::ControlBarrier => return self.barrier(step),
            Op::Variable => Form::Pointer(self.local_variable(step, id)?),
            Op::Undef => Vec::from_iter(
                self.result_scalars(step)?.into_iter().map(|it| self.code.poison(it)),
            )
            .into(),
            Op::FunctionCall => self.call(step)?.into(),
            Op::ArrayLength => self.array_length(step)?.into(),
            _ if name.starts_with("Atomic") => self.atomic(step)?.into(),
            _ if name.starts_with("GroupNonUniform") => self.subgroup(step)?.into(),
            Op::Load => {
                state = Some([
                    self.code.program.blocks.next_id().index() as u32,
                    self.memory.version(self.pointer(step, 0)?.root),
                ]);
                self.load(step, transient)?.into()
            }
            op => {
                state = Some([0; 2]);
                match op {
                    Op::AccessChain | Op::InBoundsAccessChain => {
                        Form::Pointer(self.access_chain(step)?)
                    }
                    Op::CopyObject | Op::CopyLogical => self.item(word(step, 0)?)?.form.clone(),
                    Op::ExtInst => self.extended(step)?.into(),
                    _ => self.compute(step)?.into(),
                }
            }
        };
        self.define(id, form);
        if let Some(state) = state {
            self.share_number(step, state);
        }
        Ok(())
    }

    fn compute(&mut self, step: &Instruction) -> Translated<Vec<crate::Value>> {
        for translate in [Self::arithmetic, Self::composite, Self::linear] {
            if let Some(values) = translate(self, step)? {
                return Ok(values);
            }
        }
        Err(unsupported(step))
    }

    /// Gives the result the number of an earlier one that is computed in the same way.
    fn share_number(&mut self, step: &Instruction, state: [u32; 2]) {
        let operand = |operand: &Operand| match *operand {
            Operand::IdRef(id) => self.items.get(&id).map_or(0, |item| item.number),
            Operand::LiteralBit32(literal) | Operand::LiteralExtInstInteger(literal) => literal,
            _ => 0,
        };
        let head =
            [step.class.opcode as u32, step.result_type.unwrap_or_default(), state[0], state[1]];
        let key = head.into_iter().chain(step.operands.iter().map(operand)).collect();
        if let Some(Item { number, .. }) = step.result_id.and_then(|id| self.items.get_mut(&id)) {
            *number = *self.numbers.entry(key).or_insert(*number);
        }
    }

    fn line(&mut self, step: &Instruction) -> Translated<()> {
        if let Some(file) = self.module.string(word(step, 0)?) {
            self.code.set_line(file, word(step, 1)? as usize);
        }
        Ok(())
    }
}
