//! The names and forms of CUDA, C and OpenCL, each with what GLSL has for it.

/// A part of another language that glslang refuses.
pub(super) struct Foreign {
    /// This regular expression matches it. Its first group, or else all of it, is quoted.
    pub pattern: &'static str,
    pub language: &'static str,
    /// This completes "GLSL ...".
    pub advice: &'static str,
    /// A shader that has compiled so far could have this too, so it counts only on an error's line.
    pub is_ambiguous: bool,
}

const fn cuda(pattern: &'static str, advice: &'static str) -> Foreign {
    Foreign { pattern, language: "CUDA", advice, is_ambiguous: false }
}

const fn c(pattern: &'static str, advice: &'static str) -> Foreign {
    Foreign { language: "C", ..cuda(pattern, advice) }
}

const fn opencl(pattern: &'static str, advice: &'static str) -> Foreign {
    Foreign { language: "OpenCL", ..cuda(pattern, advice) }
}

const fn ambiguous(foreign: Foreign) -> Foreign {
    Foreign { is_ambiguous: true, ..foreign }
}

const BUFFERS: &str = "has no pointers: declare a buffer outside `main`, as `layout(binding = 0) buffer A { float a[]; };`, and index it";
const MAIN: &str = "starts at `void main()`, with no parameters: arrays are buffers, and numbers are push constants";
const SHARED: &str =
    "has `shared`, as in `shared float tile[256];`, which stands outside every function";

pub(super) const FOREIGN: &[Foreign] = &[
    cuda(r"\b(?:threadIdx|hipThreadIdx_[xyz])\b", "has `gl_LocalInvocationID`"),
    cuda(
        r"\b(?:blockIdx|hipBlockIdx_[xyz])\b",
        "has `gl_WorkGroupID`, and `gl_GlobalInvocationID` is the whole of `blockIdx * blockDim + threadIdx`",
    ),
    cuda(r"\b(?:blockDim|hipBlockDim_[xyz])\b", "has `gl_WorkGroupSize`"),
    cuda(r"\b(?:gridDim|hipGridDim_[xyz])\b", "has `gl_NumWorkGroups`"),
    cuda(
        r"\bwarpSize\b",
        "has `gl_SubgroupSize`, with `#extension GL_KHR_shader_subgroup_basic : require`; it is 32 or 64",
    ),
    cuda(r"\b__global__\b", MAIN),
    cuda(r"\b__(?:device|host|forceinline|noinline)__\b", "needs no such word before a function"),
    cuda(
        r"\b__launch_bounds__\b",
        "sets the workgroup's size with `layout(local_size_x = 256) in;`",
    ),
    cuda(r"\b__shared__\b", SHARED),
    cuda(
        r"\b__constant__\b",
        "has `const` for a table, and `layout(push_constant) uniform` for the host's numbers",
    ),
    cuda(r"\b__restrict__\b", "has `restrict`, before `buffer`"),
    cuda(r"\b__syncthreads\b", "has `barrier()`"),
    cuda(
        r"\b__syncthreads_(?:and|or|count)\b",
        "has only `barrier()`; gather the result with an atomic on a `shared` variable",
    ),
    cuda(
        r"\b__syncwarp\b",
        "has `subgroupBarrier()`, with `#extension GL_KHR_shader_subgroup_basic : require`",
    ),
    cuda(r"\b__threadfence_block\b", "has `groupMemoryBarrier()`"),
    cuda(
        r"\b__threadfence(?:_system)?\b",
        "has `memoryBarrierBuffer()`, for a buffer that is declared `coherent`",
    ),
    cuda(
        r"\b__shfl(?:_sync)?\b",
        "has `subgroupShuffle(value, lane)`, with `#extension GL_KHR_shader_subgroup_shuffle : require`",
    ),
    cuda(
        r"\b__shfl_xor(?:_sync)?\b",
        "has `subgroupShuffleXor(value, bits)`, with `#extension GL_KHR_shader_subgroup_shuffle : require`",
    ),
    cuda(
        r"\b__shfl_down(?:_sync)?\b",
        "has `subgroupShuffleDown(value, delta)`, with `#extension GL_KHR_shader_subgroup_shuffle_relative : require`; past the last lane its result is undefined",
    ),
    cuda(
        r"\b__shfl_up(?:_sync)?\b",
        "has `subgroupShuffleUp(value, delta)`, with `#extension GL_KHR_shader_subgroup_shuffle_relative : require`; before the first lane its result is undefined",
    ),
    cuda(
        r"\b__ballot(?:_sync)?\b",
        "has `subgroupBallot(condition)`, which gives a `uvec4`, with `#extension GL_KHR_shader_subgroup_ballot : require`",
    ),
    cuda(
        r"\b__activemask\b",
        "has `subgroupBallot(true)`, with `#extension GL_KHR_shader_subgroup_ballot : require`",
    ),
    cuda(
        r"\b__(?:any|all)(?:_sync)?\b",
        "has `subgroupAny(condition)` and `subgroupAll(condition)`, with `#extension GL_KHR_shader_subgroup_vote : require`",
    ),
    cuda(
        r"\b__reduce_(?:add|min|max|and|or|xor)_sync\b",
        "has `subgroupAdd(value)`, `subgroupMin(value)` and so on, with `#extension GL_KHR_shader_subgroup_arithmetic : require`",
    ),
    cuda(r"\batomicCAS\b", "has `atomicCompSwap(a[i], expected, value)`"),
    cuda(r"\batomicExch\b", "has `atomicExchange(a[i], value)`"),
    cuda(r"\batomicSub\b", "has `atomicAdd(a[i], -value)`"),
    cuda(
        r"\batomic(?:Inc|Dec)\b",
        "has `atomicAdd(a[i], 1)` and `atomicAdd(a[i], -1)`, which wrap round at no limit",
    ),
    cuda(r"\b__ldg\b", "loads with `a[i]`, from a `readonly buffer`"),
    cuda(r"\b__popc(?:ll)?\b", "has `bitCount(x)`"),
    cuda(r"\b__brev\b", "has `bitfieldReverse(x)`"),
    cuda(r"\b__ffs\b", "has `findLSB(x) + 1`"),
    cuda(r"\b__clz\b", "has `31 - findMSB(uint(x))`"),
    cuda(r"\b__float_as_u?int\b", "has `floatBitsToInt(x)` and `floatBitsToUint(x)`"),
    cuda(r"\b__u?int_as_float\b", "has `intBitsToFloat(x)` and `uintBitsToFloat(x)`"),
    cuda(r"\b__saturatef\b", "has `clamp(x, 0.0, 1.0)`"),
    cuda(
        r"\b__(?:half2float|float2half)\w*",
        "converts with a call, as in `float(h)`; `unpackHalf2x16(word)` gives two halves",
    ),
    cuda(r"\b__fmaf?_r[nzud]\b", "has `fma(a, b, c)`"),
    cuda(
        r"\b__dp4a\b",
        "has `dotPacked4x8EXT(a, b)`, with `#extension GL_EXT_integer_dot_product : require`",
    ),
    cuda(
        r"\b(?:make_)?double[234]\b",
        "has `dvec2`, `dvec3` and `dvec4`, which are their own constructors",
    ),
    cuda(r"\b__fdividef\b", "has `x / y`"),
    cuda(r"\brsqrtf?\b", "has `inversesqrt(x)`"),
    cuda(
        r"\b(?:make_)?float[234]\b",
        "has `vec2`, `vec3` and `vec4`, which are their own constructors",
    ),
    cuda(
        r"\b(?:(?:make_)?u?int[234]|dim3)\b",
        "has `ivec2` to `ivec4` and `uvec2` to `uvec4`, which are their own constructors",
    ),
    cuda(
        r"\b(?:__)?half2?\b",
        "has `float16_t` and `f16vec2`, with `#extension GL_EXT_shader_explicit_arithmetic_types : require`",
    ),
    cuda(r"<<<", "has no launch; the lab, or `--groups`, gives the grid"),
    cuda(
        r"<(cuda[a-z_0-9]*\.h|cooperative_groups\.h|hip/\w+\.h)>",
        "needs no header for its built-in functions",
    ),
    c(
        r"<(std[a-z]+\.h|math\.h|float\.h|limits\.h|cmath|cstd[a-z]+|iostream)>",
        "needs no header for its built-in functions",
    ),
    c(
        r"\bprintf\b",
        "has `debugPrintfEXT`, with `#extension GL_EXT_debug_printf : require` below `#version`",
    ),
    c(r"\bassert\b", "has none; test the condition with `if`, and print with `debugPrintfEXT`"),
    c(r"\b(?:unsigned|size_t)\b", "has `uint`"),
    c(
        r"\b(?:long|short|char)\b",
        "has `int` and `uint`; `int64_t`, `int16_t` and `int8_t` need `#extension GL_EXT_shader_explicit_arithmetic_types : require`",
    ),
    c(r"\b(?:static|inline|extern)\b", "has no such word; leave it out"),
    c(r"\bconstexpr\b", "has `const`"),
    c(r"\bauto\b", "needs the type by name"),
    c(r"\btypedef\b", "names a type with `struct` or `#define`"),
    c(r"\bsizeof\b", "has `a.length()` for the elements of an array"),
    c(r"\bstatic_cast\b", "converts with a call, as in `float(i)`"),
    c(
        r"\b(?:INFINITY|FLT_MAX)\b",
        "has no such name; infinity is `uintBitsToFloat(0x7F800000u)`, and the largest float is `3.402823466e38`",
    ),
    c(
        r"\bU?INT_M(?:AX|IN)\b",
        "has no such name; write `0x7FFFFFFF`, `int(0x80000000)` or `0xFFFFFFFFu`",
    ),
    c(r"\bM_PI\b", "has no such name; write `radians(180.0)`"),
    c(
        r"\b(?:__)?powf\b",
        "has `pow(x, y)`, which is undefined for a negative `x`; write a square as `x * x`",
    ),
    c(r"\bNAN\b", "has no such name; write `uintBitsToFloat(0x7FC00000u)`"),
    c(r"\bstd::", "has no namespaces; `min`, `max`, `abs` and `sqrt` are built in"),
    c(
        r"\btemplate\b",
        "has none; overload the function, or use a macro or a specialization constant",
    ),
    c(r"\bfabsf?\b", "has `abs(x)`"),
    c(r"\bfm(?:in|ax)f?\b", "has `min(x, y)` and `max(x, y)`"),
    c(r"\bfmodf?\b", "has `mod(x, y)`, whose result has the sign of `y`"),
    c(r"\batan2f?\b", "has `atan(y, x)`"),
    c(
        r"\b(?:__)?(?:sqrt|exp2?|log2?|sinh?|cosh?|tanh?|asin|acos|atan|floor|ceil|round|trunc|fma)f\b",
        "has the same name with no `f` or `__`, as in `sqrt(x)`",
    ),
    c(r"\bu?int32_t\b", "has `int` and `uint`"),
    ambiguous(c(
        r"\bu?int(?:8|16|64)_t\b",
        "has it with `#extension GL_EXT_shader_explicit_arithmetic_types : require`",
    )),
    ambiguous(c(
        r"\b(?:float|double|int|uint|bool)\s*&",
        "has no references; declare the parameter `inout`",
    )),
    ambiguous(c(
        r"(\(\s*(?:float|double|int|uint|bool)\s*\))\s*[\w(-]",
        "converts with a call, as in `float(i)`",
    )),
    ambiguous(c(r"\b(?:float|double|int|uint|void)\s*\*", BUFFERS)),
    ambiguous(c(
        r"[(,=]\s*(&\s*\w+)",
        "has no addresses: pass the variable itself, as in `atomicAdd(a[i], 1)`, or declare the parameter `inout`",
    )),
    opencl(r"\b__kernel\b", MAIN),
    opencl(r"\b__global\b", BUFFERS),
    opencl(r"\b__local\b", SHARED),
    opencl(r"\bget_global_id\b", "has `gl_GlobalInvocationID`"),
    opencl(r"\bget_local_id\b", "has `gl_LocalInvocationID`"),
    opencl(r"\bget_group_id\b", "has `gl_WorkGroupID`"),
    opencl(r"\bget_local_size\b", "has `gl_WorkGroupSize`"),
    opencl(r"\bget_global_size\b", "has `gl_NumWorkGroups * gl_WorkGroupSize`"),
    opencl(r"\bget_num_groups\b", "has `gl_NumWorkGroups`"),
    opencl(r"\bCLK_(?:LOCAL|GLOBAL)_MEM_FENCE\b", "has `barrier()`, with no argument"),
];
