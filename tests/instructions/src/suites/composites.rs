//! Moving values: composites, copies, selection, switches, calls and instructions that do nothing.

use vklab_device::Scalar;

use crate::expected::Expected;
use crate::table::Table;
use crate::trial::Trial;
use crate::values::{drawn, edges, product, signed};

pub fn trials() -> Vec<Trial> {
    use Scalar::*;
    let mut tables = vec![notes()];
    for (ty, index) in [(I8, U64), (F16, I16), (F32, U32), (U64, U8), (F64, I32)] {
        tables.extend([parts(ty, index), variables(ty, index)]);
    }
    tables.extend([U8, I8, I16, I32, U32, I64, U64].map(switch));
    tables.iter().flat_map(Table::trials).collect()
}

/// Makes a table whose rows have an array of two vectors in columns 0 to 5, a vector in 6 to 8, a
/// scalar in 9, an index in 10 and a boolean in 11.
fn table(name: &str, ty: Scalar, index: Scalar) -> Table {
    let mut rows = drawn(&edges(ty), 10, 96);
    rows.iter_mut().zip(0..).for_each(|(row, number)| row.extend([number % 3, number % 2]));
    Table::new(name, &[&format!("a2v3{ty}"), &format!("v3{ty}"), &ty, &index, &"bool"], rows)
}

/// Adds code whose result is some of a row's columns. `T` stands for the scalar's type.
fn moved(
    table: &mut Table,
    ty: Scalar,
    result: &str,
    code: &str,
    columns: impl Fn(usize, bool) -> Vec<usize>,
) {
    let typed = |text: &str| text.replace('T', &ty.to_string());
    let result = typed(result);
    let name = code.split_whitespace().collect::<Vec<_>>().join(" ");
    table.code(&name, result, &typed(code), |_, row| {
        Vec::from_iter(
            columns(row[10] as usize, row[11] == 1)
                .into_iter()
                .map(|column| Expected::Bits(row[column])),
        )
    });
}

fn parts(ty: Scalar, index: Scalar) -> Table {
    let mut table = table("parts", ty, index);
    let fixed: [(&str, &str, &[usize]); 10] = [
        ("T", "$r = OpCompositeExtract %T $A 1 2", &[5]),
        ("v3T", "$r = OpCompositeExtract %v3T $A 1", &[3, 4, 5]),
        ("a2v3T", "$r = OpCompositeInsert %a2v3T $C $A 1 0", &[0, 1, 2, 9, 4, 5]),
        ("a2v3T", "$r = OpCompositeInsert %a2v3T $B $A 0", &[6, 7, 8, 3, 4, 5]),
        ("v4T", "$r = OpCompositeConstruct %v4T $C $B", &[9, 6, 7, 8]),
        ("v4T", "$r = OpVectorShuffle %v4T $B $B 5 0 1 3", &[8, 6, 7, 6]),
        ("v3T", "$r = OpCopyObject %v3T $B", &[6, 7, 8]),
        (
            "v2T",
            "$v = OpCompositeExtract %v3T $A 0
            $w = OpVectorShuffle %v3T $v $B 4 4294967295 2
            $r = OpVectorShuffle %v2T $w $w 0 2",
            &[7, 2],
        ),
        (
            "v2T",
            "$u = OpUndef %v2T
            $v = OpCompositeInsert %v2T $C $u 1
            $r = OpVectorShuffle %v2T $v $B 1 2",
            &[9, 6],
        ),
        (
            "v3T",
            "$m = OpCompositeConstruct %mixed $D $A $C
            $n = OpCompositeInsert %mixed $C $m 1 1 1
            $r = OpCompositeExtract %v3T $n 1 1",
            &[3, 9, 5],
        ),
    ];
    table.module.globals += &format!("%mixed = OpTypeStruct %{index} %a2v3{ty} %{ty}\n");
    for (result, code, columns) in fixed {
        moved(&mut table, ty, result, code, |_, _| columns.into());
    }
    moved(&mut table, ty, "T", "$r = OpVectorExtractDynamic %T $B $D", |index, _| vec![6 + index]);
    moved(&mut table, ty, "v3T", "$r = OpVectorInsertDynamic %v3T $B $C $D", |index, _| {
        (0..3).map(|component| if component == index { 9 } else { 6 + component }).collect()
    });
    let code = "$o = OpCompositeConstruct %a2v3T $B $B\n$r = OpSelect %a2v3T $E $A $o";
    moved(&mut table, ty, "a2v3T", code, |_, truth| {
        if truth { (0..6).collect() } else { [6, 7, 8].repeat(2) }
    });
    let code = "$n = OpLogicalNot %bool $E
        $c = OpCompositeConstruct %v3bool $E $n $E
        $v = OpCompositeExtract %v3T $A 0
        $r = OpSelect %v3T $c $v $B";
    moved(
        &mut table,
        ty,
        "v3T",
        code,
        |_, truth| if truth { vec![0, 7, 2] } else { vec![6, 1, 8] },
    );
    table
}

fn variables(ty: Scalar, index: Scalar) -> Table {
    let mut table = table("variables", ty, index);
    table.module.globals += &format!(
        "%null = OpConstantNull %a2v3{ty}
        %zeros = OpVariable %Private_a2v3{ty} Private %null
        %first = OpVariable %Private_a2v3{ty} Private
        %second = OpVariable %Private_a2v3{ty} Private\n"
    );
    table.code(
        "an initializer",
        format!("a2v3{ty}"),
        &format!("$r = OpLoad %a2v3{ty} %zeros"),
        |_, _| [Expected::Bits(0); 6],
    );
    let code = "OpStore %first $A
        OpCopyMemory %second %first
        $p = OpInBoundsAccessChain %Private_T %second %u32_1 $D
        $q = OpCopyObject %Private_T $p
        OpStore $q $C
        $r = OpLoad %a2v3T %second";
    moved(&mut table, ty, "a2v3T", code, |index, _| {
        (0..6).map(|component| if component == 3 + index { 9 } else { component }).collect()
    });
    let code = "OpStore %first $A
        $i = OpSelect %u32 $E %u32_1 %u32_0
        $p = OpAccessChain %Private_T %first $i $D
        $r = OpLoad %T $p";
    moved(&mut table, ty, "T", code, |index, truth| vec![3 * usize::from(truth) + index]);
    table
}

/// Tests a switch whose cases differ only in their sign, or only in their upper half.
fn switch(ty: Scalar) -> Table {
    let values = edges(ty);
    let cases = [0, 1, 2, 12, 14, 15].map(|index| values[index]);
    let mut table = Table::new("switches", &[&ty], product(&[&values]));
    let each = |text: &dyn Fn(usize) -> String| (0..cases.len()).map(text).collect::<String>();
    let literal = |bits: u64| if ty.letter() == 'i' { signed(ty, bits) } else { bits.into() };
    let code = format!(
        "OpSelectionMerge $end None
        OpSwitch $A $other {}
        {}
        $other = OpLabel
        OpBranch $end
        $end = OpLabel
        $r = OpPhi %u32 %u32_99 $other {}",
        each(&|case| format!("{} $case{case} ", literal(cases[case]))),
        each(&|case| format!("$case{case} = OpLabel\nOpBranch $end\n")),
        each(&|case| format!("%u32_{case} $case{case} ")),
    );
    table.code("OpSwitch", "u32", &code, |_, row| {
        [Expected::Bits(cases.iter().position(|&case| case == row[0]).unwrap_or(99) as u64)]
    });
    table
}

/// Tests instructions that do nothing. Compilers put their debug information in such instructions,
/// outside functions too.
fn notes() -> Table {
    let mut table = Table::new("notes", &[&"u32"], product(&[&edges(Scalar::U32)]));
    table.module.imports += "%notes = OpExtInstImport \"NonSemantic.Notes\"\n";
    table.module.globals += "%note = OpExtInst %void %notes 1 %u32_1 %inputs
        %yes = OpConstantTrue %bool
        %no = OpConstantFalse %bool
        %unknown = OpUndef %u32\n";
    let code = "OpNop
        OpNoLine
        $n = OpExtInst %void %notes 2 %note $A
        $v = OpSelect %u32 %no %unknown $A
        OpSelectionMerge $end None
        OpBranchConditional %yes $end $never
        $never = OpLabel
        OpUnreachable
        $end = OpLabel
        $r = OpNot %u32 $v";
    table.code("instructions that do nothing", "u32", code, |_, row| [Expected::Bits(!row[0])]);
    table
}
