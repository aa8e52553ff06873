//! SPIR-V assembly in which types and small constants declare themselves by their names.
//!
//! `%v3f32` is a vector, `%m2v3f32` a matrix, `%a4u8` an array and `%s2u32` a struct of two.
//! `%Private_u32` is a pointer, and `%u32_7` a constant.

use std::collections::HashSet;

use shaderc::{CompileOptions, Compiler, EnvVersion, ShaderKind, TargetEnv};
use vklab_device::Scalar;

/// Each row has a capability, its extension, and the text whose presence in a module calls for
/// them.
const OPTIONAL: [(&str, &str, &str); 19] = [
    ("StorageBuffer16BitAccess", "", "%StorageBuffer_f16"),
    ("Shader", "SPV_KHR_non_semantic_info", "%notes"),
    ("Int64Atomics", "", "OpAtomic"),
    ("AtomicFloat32AddEXT", "SPV_EXT_shader_atomic_float_add", "FAddEXT %f32"),
    ("AtomicFloat64AddEXT", "SPV_EXT_shader_atomic_float_add", "FAddEXT %f64"),
    ("AtomicFloat32MinMaxEXT", "SPV_EXT_shader_atomic_float_min_max", "EXT %f32"),
    ("AtomicFloat64MinMaxEXT", "SPV_EXT_shader_atomic_float_min_max", "EXT %f64"),
    ("DotProductKHR", "SPV_KHR_integer_dot_product", "UDot"),
    ("DotProductInputAllKHR", "", "UDot"),
    ("DotProductInput4x8BitKHR", "", "UDot"),
    ("DotProductInput4x8BitPackedKHR", "", "UDot"),
    ("GroupNonUniformVote", "", "UniformAll"),
    ("GroupNonUniformArithmetic", "", "Reduce"),
    ("GroupNonUniformBallot", "", "UniformB"),
    ("GroupNonUniformShuffle", "", "UniformShuffle"),
    ("GroupNonUniformShuffleRelative", "", "UniformShuffle"),
    ("GroupNonUniformClustered", "", "Clustered"),
    ("GroupNonUniformQuad", "", "UniformQuad"),
    ("GroupNonUniformRotateKHR", "SPV_KHR_subgroup_rotate", "UniformRotate"),
];

pub fn scalar(ty: &str) -> Option<Scalar> {
    Scalar::find(ty.chars().next()?, ty[1..].parse::<usize>().ok()? / 8)
}

/// Returns the number and the type of a composite's parts.
pub fn parts(ty: &str) -> Option<(usize, &str)> {
    let (count, part) = ty.strip_prefix(['v', 'm', 'a', 's'])?.split_at_checked(1)?;
    Some((count.parse().ok()?, part))
}

/// Returns the type of a value's scalars, and their number.
pub fn flat(ty: &str) -> (&str, usize) {
    parts(ty).map_or((ty, 1), |(count, part)| (flat(part).0, count * flat(part).1))
}

fn declaration(name: &str) -> Option<String> {
    Some(match (name.split_once('_'), scalar(name), parts(name)) {
        (Some((class @ ("Function" | "Private" | "Workgroup" | "StorageBuffer"), ty)), ..) => {
            format!("OpTypePointer {class} %{ty}")
        }
        (Some((ty, value)), ..) => format!("OpConstant %{} {value}", scalar(ty)?),
        (_, Some(scalar), _) => match (scalar.letter(), 8 * scalar.size()) {
            ('f', width) => format!("OpTypeFloat {width}"),
            (letter, width) => format!("OpTypeInt {width} {}", u8::from(letter == 'i')),
        },
        (.., Some((count, part))) => match &name[..1] {
            "v" => format!("OpTypeVector %{part} {count}"),
            "m" => format!("OpTypeMatrix %{part} {count}"),
            "a" => format!("OpTypeArray %{part} %u32_{count}"),
            _ => format!("OpTypeStruct{}", format!(" %{part}").repeat(count)),
        },
        _ => (name == "bool").then(|| "OpTypeBool".into())?,
    })
}

fn declare(text: &str, seen: &mut HashSet<String>, declarations: &mut String) {
    for name in text.split_whitespace().filter_map(|token| token.strip_prefix('%')) {
        if seen.insert(name.into())
            && let Some(declaration) = declaration(name)
        {
            declare(&declaration, seen, declarations);
            *declarations += &format!("%{name} = {declaration}\n");
        }
    }
}

/// The sections of a module. `%inputs` and `%outputs` are buffers of `u64` on bindings 0 and 1.
#[derive(Clone, Default)]
pub struct Module {
    /// Instruction sets besides `%glsl`.
    pub imports: String,
    pub decorations: String,
    pub globals: String,
    /// The body of the entry point.
    pub code: String,
}

impl Module {
    pub fn assemble(&self, workgroup: usize) -> Vec<u32> {
        let Self { imports, decorations, globals, code } = self;
        let rest = format!(
            "%void = OpTypeVoid
            %signature = OpTypeFunction %void
            %slots = OpTypeRuntimeArray %u64
            %block = OpTypeStruct %slots
            %buffer = OpTypePointer StorageBuffer %block
            %inputs = OpVariable %buffer StorageBuffer
            %outputs = OpVariable %buffer StorageBuffer
            %input = OpTypePointer Input %v3u32
            %global = OpVariable %input Input
            {globals}
            %main = OpFunction %void None %signature
            %entry = OpLabel
            %ids = OpLoad %v3u32 %global
            %id = OpCompositeExtract %u32 %ids 0
            {code}
            OpReturn
            OpFunctionEnd"
        );
        let mut capabilities = String::new();
        let mut extensions = String::new();
        let mut declarations = String::new();
        for (capability, extension, _) in OPTIONAL.iter().filter(|entry| code.contains(entry.2)) {
            capabilities += &format!("OpCapability {capability}\n");
            if !extension.is_empty() {
                extensions += &format!("OpExtension \"{extension}\"\n");
            }
        }
        declare(&rest, &mut HashSet::new(), &mut declarations);
        let variables = rest.lines().filter_map(|line| line.split_once("= OpVariable"));
        let interface: String = variables.map(|(name, _)| name).collect();
        assemble(&format!(
            "OpCapability Shader
            OpCapability Int8
            OpCapability Int16
            OpCapability Int64
            OpCapability Float16
            OpCapability Float64
            {capabilities}{extensions}{imports}
            %glsl = OpExtInstImport \"GLSL.std.450\"
            OpMemoryModel Logical GLSL450
            OpEntryPoint GLCompute %main \"main\" {interface}
            OpExecutionMode %main LocalSize {workgroup} 1 1
            OpDecorate %global BuiltIn GlobalInvocationId
            OpDecorate %slots ArrayStride 8
            OpDecorate %block Block
            OpMemberDecorate %block 0 Offset 0
            OpDecorate %inputs DescriptorSet 0
            OpDecorate %inputs Binding 0
            OpDecorate %outputs DescriptorSet 0
            OpDecorate %outputs Binding 1
            {decorations}
            {declarations}{rest}"
        ))
    }
}

fn options() -> CompileOptions<'static> {
    let mut options = CompileOptions::new().unwrap();
    options.set_target_env(TargetEnv::Vulkan, EnvVersion::Vulkan1_2 as u32);
    options
}

pub fn assemble(text: &str) -> Vec<u32> {
    let assembled = Compiler::new().unwrap().assemble(text, Some(&options()));
    let mut words = assembled.unwrap_or_else(|error| panic!("{error}")).as_binary().to_vec();
    // Whatever the target, shaderc's assembler says SPIR-V 1.0.
    words[1] = 0x0001_0500;
    words
}

/// Compiles GLSL, to which it adds the version and the extensions that the suites use.
pub fn compile(text: &str) -> Vec<u32> {
    let extensions = [
        "EXT_shader_explicit_arithmetic_types",
        "EXT_scalar_block_layout",
        "EXT_shader_atomic_float",
        "EXT_shader_atomic_int64",
        "EXT_device_group",
        "KHR_shader_subgroup_ballot",
    ];
    let head = extensions.map(|name| format!("#extension GL_{name} : require\n")).concat();
    let source = format!("#version 450\n{head}{text}");
    let mut options = options();
    options.set_generate_debug_info();
    let compiler = Compiler::new().unwrap();
    let kind = ShaderKind::Compute;
    let compiled = compiler.compile_into_spirv(&source, kind, "test.comp", "main", Some(&options));
    compiled.unwrap_or_else(|error| panic!("{error}\n{source}")).as_binary().to_vec()
}
