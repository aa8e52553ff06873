//! Counting a kernel's prints on the device, and letting only the first through to the layer.

use rspirv::dr::{self, Builder, InsertPoint, Instruction, Operand};
use rspirv::spirv::{
    Decoration, FunctionControl, MemoryModel, Scope, SelectionControl, StorageClass, Word,
};
use vklab_device::{Binding, BindingId, BindingKind, KernelDesc};
use vklab_ir::spirv::{Module, word};

/// A counter in a buffer of its own, and the number of prints that may pass.
pub(super) struct Gate {
    counter: Word,
    class: StorageClass,
    scope: Scope,
    room: u32,
}

/// Lists a global variable in the entry point that runs.
pub(super) fn add_to_interface(builder: &mut Builder, module: &Module, variable: Word) {
    let variable = Operand::IdRef(variable);
    for entry in &mut builder.module_mut().entry_points {
        let runs = word(entry, 1).is_some_and(|function| module.is_used(function));
        if runs && !entry.operands.contains(&variable) {
            entry.operands.push(variable.clone());
        }
    }
}

impl Gate {
    /// Declares the counter, and adds its binding to `desc`.
    pub fn new(builder: &mut Builder, module: &Module, desc: &mut KernelDesc, room: u32) -> Self {
        let next =
            |last: &Binding| BindingId { number: last.id.number.saturating_add(1), ..last.id };
        let id = desc.bindings.last().map_or(BindingId { set: 0, number: 0 }, next);
        desc.bindings.push(Binding { id, kind: BindingKind::Storage });

        // SPIR-V 1.4 has dropped the old form of a buffer, and lists all globals in an entry point.
        let is_recent = builder.version().is_some_and(|version| version >= (1, 4));
        let (class, kind) = match is_recent {
            true => (StorageClass::StorageBuffer, Decoration::Block),
            false => (StorageClass::Uniform, Decoration::BufferBlock),
        };
        let uint = builder.type_int(32, 0);
        let block = builder.id();
        builder.type_struct_id(Some(block), [uint]);
        builder.decorate(block, kind, []);
        builder.member_decorate(block, 0, Decoration::Offset, [0u32.into()]);
        let pointer = builder.type_pointer(None, class, block);
        let counter = builder.variable(pointer, None, class, None);
        builder.decorate(counter, Decoration::DescriptorSet, [id.set.into()]);
        builder.decorate(counter, Decoration::Binding, [id.number.into()]);
        if is_recent {
            add_to_interface(builder, module, counter);
        }

        // In Vulkan's memory model, the scope of a device needs a capability of its own.
        let model = module.raw.memory_model.as_ref().and_then(|model| model.operands.get(1));
        let has_vulkan_model = model == Some(&Operand::MemoryModel(MemoryModel::Vulkan));
        let scope = if has_vulkan_model { Scope::QueueFamily } else { Scope::Device };
        Self { counter, class, scope, room }
    }

    /// Adds a function of so many words. It counts, and while there is room it runs `print` on them.
    pub fn function(
        &self,
        builder: &mut Builder,
        mut print: Instruction,
        words: usize,
    ) -> Result<Word, dr::Error> {
        let void = builder.type_void();
        let boolean = builder.type_bool();
        let uint = builder.type_int(32, 0);
        let to_uint = builder.type_pointer(None, self.class, uint);
        let signature = builder.type_function(void, vec![uint; words]);
        let [zero, one, scope, room] =
            [0, 1, self.scope as u32, self.room].map(|it| builder.constant_bit32(uint, it));
        let [passes, end] = [(); 2].map(|()| builder.id());

        let function = builder.begin_function(void, None, FunctionControl::NONE, signature)?;
        for _ in 0..words {
            print.operands.push(Operand::IdRef(builder.function_parameter(uint)?));
        }
        builder.begin_block(None)?;
        let count = builder.access_chain(to_uint, None, self.counter, [zero])?;
        let before = builder.atomic_i_add(uint, None, count, scope, zero, one)?;
        let has_room = builder.u_less_than(boolean, None, before, room)?;
        builder.selection_merge(end, SelectionControl::NONE)?;
        builder.branch_conditional(has_room, passes, end, [])?;
        builder.begin_block(Some(passes))?;
        print.result_id = Some(builder.id());
        builder.insert_into_block(InsertPoint::End, print)?;
        builder.branch(end)?;
        builder.begin_block(Some(end))?;
        builder.ret()?;
        builder.end_function()?;
        Ok(function)
    }
}
