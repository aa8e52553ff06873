//! Atomics in buffers and in shared memory: alone with edge values, and with every lane at once.

use vklab_device::Scalar;

use crate::assembly::compile;
use crate::expected::Expected;
use crate::table::Table;
use crate::trial::Trial;
use crate::values::{edges, float, product, signed, ulp};

pub fn trials() -> Vec<Trial> {
    use Scalar::*;
    let mut trials = vec![contended()];
    for class in ["StorageBuffer", "Workgroup"] {
        trials.extend(
            [U32, I32, U64, I64, F32, F64].iter().flat_map(|&ty| alone(class, ty).at_run_time()),
        );
    }
    trials
}

/// Tests each atomic with no contention. Each invocation has a cell that starts as `$A`, and a
/// result is the old value and the new one.
fn alone(class: &str, ty: Scalar) -> Table {
    let mut table =
        Table::new(&format!("atomics in {class}"), &[&ty, &ty], product(&[&edges(ty), &edges(ty)]));
    let module = &mut table.module;
    let pointer = format!("%{class}_{ty}");
    if class == "Workgroup" {
        module.globals += &format!(
            "%array = OpTypeArray %{ty} %u32_64
            %pointer = OpTypePointer Workgroup %array
            %cells = OpVariable %pointer Workgroup\n"
        );
        module.code += &format!(
            "%own = OpUMod %u32 %id %u32_64\n%cell = OpAccessChain {pointer} %cells %own\n"
        );
    } else {
        module.decorations += "OpDecorate %array ArrayStride 8
            OpDecorate %struct Block
            OpMemberDecorate %struct 0 Offset 0
            OpDecorate %cells DescriptorSet 0
            OpDecorate %cells Binding 2\n";
        module.globals += &format!(
            "%array = OpTypeRuntimeArray %{ty}
            %struct = OpTypeStruct %array
            %pointer = OpTypePointer StorageBuffer %struct
            %cells = OpVariable %pointer StorageBuffer\n"
        );
        module.code += &format!("%cell = OpAccessChain {pointer} %cells %u32_0 %id\n");
    }
    let mut op = |op: &str, operands: &str, new: &dyn Fn(u64, u64) -> Expected| {
        let code = format!(
            "OpAtomicStore %cell %u32_1 %u32_0 $A
            $old = OpAtomic{op} %{ty} %cell %u32_1 %u32_0 {operands}
            $new = OpAtomicLoad %{ty} %cell %u32_1 %u32_0
            $r = OpCompositeConstruct %v2{ty} $old $new"
        );
        let name = format!("OpAtomic{op} {operands}");
        table.code(&name, format!("v2{ty}"), &code, |_, row| {
            [Expected::Bits(row[0]), new(row[0], row[1])]
        });
    };
    op("Exchange", "$B", &|_, b| Expected::Bits(b));
    if ty.is_float() {
        let value = |bits| float(ty, bits);
        op("FAddEXT", "$B", &|a, b| {
            Expected::rounded(value(a) + value(b), ulp(ty, value(a) + value(b)))
        });
        op("FMinEXT", "$B", &|a, b| Expected::near(value(a).min(value(b)), 0.0));
        op("FMaxEXT", "$B", &|a, b| Expected::near(value(a).max(value(b)), 0.0));
        return table;
    }
    op("CompareExchange", &format!("%u32_0 %{ty}_77 $B"), &|a, b| {
        Expected::Bits(if a == b { 77 } else { a })
    });
    op("IIncrement", "", &|a, _| Expected::Bits(a.wrapping_add(1)));
    op("IDecrement", "", &|a, _| Expected::Bits(a.wrapping_sub(1)));
    op("IAdd", "$B", &|a, b| Expected::Bits(a.wrapping_add(b)));
    op("ISub", "$B", &|a, b| Expected::Bits(a.wrapping_sub(b)));
    op("UMin", "$B", &|a, b| Expected::Bits(a.min(b)));
    op("UMax", "$B", &|a, b| Expected::Bits(a.max(b)));
    op("SMin", "$B", &|a, b| Expected::int(signed(ty, a).min(signed(ty, b))));
    op("SMax", "$B", &|a, b| Expected::int(signed(ty, a).max(signed(ty, b))));
    op("And", "$B", &|a, b| Expected::Bits(a & b));
    op("Or", "$B", &|a, b| Expected::Bits(a | b));
    op("Xor", "$B", &|a, b| Expected::Bits(a ^ b));
    table
}

/// Two of every three invocations work on the same cells. No result depends on their order.
fn contended() -> Trial {
    let source = "
        layout(local_size_x = 100) in;
        struct Cells { uint64_t wide; uint count, tickets, winners, lock, swapped, passed; int least; float sum; };
        layout(binding = 1) coherent buffer Output { Cells results[2]; };
        shared Cells cells;
        #define WORK(c) \\
            atomicAdd(c.wide, uint64_t(id) << 28); \\
            atomicAdd(c.tickets, atomicAdd(c.count, 1u)); \\
            if (atomicCompSwap(c.lock, 0u, 9u) == 0u) atomicAdd(c.winners, 1u); \\
            atomicAdd(c.passed, atomicExchange(c.swapped, 5u)); \\
            atomicMin(c.least, 50 - int(id)); \\
            atomicAdd(c.sum, float(id) / 4.0);
        void main() {
            uint id = gl_LocalInvocationIndex;
            if (id == 0) { cells = Cells(0, 0, 0, 0, 0, 0, 0, 0, 0.0); results[0] = cells; }
            memoryBarrierBuffer();
            barrier();
            if (id % 3 != 0) { WORK(results[0]) WORK(cells) }
            barrier();
            if (id == 0) results[1] = cells;
        }";
    let mut trial = Trial::new("contended atomics", compile(source));
    let count = 66;
    let sum = (0..100).filter(|id| id % 3 != 0).sum::<i32>();
    for _ in ["buffer", "shared"] {
        trial.expect("wide", Scalar::U64, Expected::int(i64::from(sum) << 28));
        let integers = [
            ("count", count),
            ("tickets", count * (count - 1) / 2),
            ("winners", 1),
            ("lock", 9),
            ("swapped", 5),
            ("passed", 5 * (count - 1)),
            ("least", 50 - 98),
        ];
        integers
            .into_iter()
            .for_each(|(name, value)| trial.expect(name, Scalar::I32, Expected::int(value)));
        trial.expect("sum", Scalar::F32, Expected::exact(f64::from(sum) / 4.0));
    }
    trial
}
