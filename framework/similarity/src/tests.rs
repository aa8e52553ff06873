use super::*;

const SHADER: &str = "#version 450
#define TILE 16
#define AT(row, column) tile[(row) * TILE + (column)]
layout(local_size_x = TILE, local_size_y = TILE) in;
struct Cell { float x, weight; };
layout(binding = 0) readonly buffer In { Cell data[]; } source;
layout(binding = 1) buffer Out { vec4 data[]; } target;
layout(push_constant) uniform Push { uint n; uint binding; };
shared float tile[TILE * TILE];
float scaled(float value, uint n) { return value * float(n); }
void main() {
    uint x = gl_LocalInvocationID.x, y = gl_LocalInvocationID.y;
    for (uint i = 0; i < n; i++) { float step = 2.0; AT(y, x) = source.data[i].x * step; }
    barrier();
    for (uint i = 0; i < n; i += 2) target.data[i].x = step(1.0, scaled(AT(x, y), binding));
}
";

/// No name is as above, and the names that stood for two things there now differ.
const RENAMED: &str = "// My own work.\r
#version 450\r
#define EDGE 16 /* a side */\r
#define CELL(r, c) \\\r
    lds[(r)*EDGE+(c)]\r
layout(local_size_x=EDGE,local_size_y=EDGE) in;
struct Item
{
\tfloat mass, w;
};
layout(binding=0) readonly buffer A { Item items[]; } a;
layout(binding=1) buffer B { vec4 sums[]; } b;
layout(push_constant) uniform P { uint count; uint factor; };
shared float\u{a0}lds[EDGE*EDGE];
float times(float v, uint k) { return v*float(k); }
void main()
{
\tuint col = gl_LocalInvocationID.x, /* and
\tthen */ line = gl_LocalInvocationID.y;
\tfor(uint p=0;p<count;p++){float two=2.0;CELL(line,col)=a.items[p].mass*two;}
\tbarrier(); // \"wait\"
\tfor(uint q=0;q<count;q+=2)
\t\tb.sums[q].x=step(1.0,times(CELL(col,line),factor));
}";

const PLAN: &str = "let: {chunks: size / chunk}
buffers:
  host: {size: chunk, placement: host}
  spare: {size: 2 * chunk}
  result: {placement: device}
steps:
  - for: i
    count: chunks
    do:
      - {submit: up, after: {work: i - 2}, do: [{copy: {from: data + i * chunk, to: host}}, barrier]}
      - {submit: work, after: up, do: [{dispatch: scale, groups: 4, bind: {0: host, 1: spare}}]}
  - {for: i, count: 2, do: [{copy: {from: spare, to: result + i}}]}
";

const RESTYLED: &str = "# Mine.
let:
  parts: 'size/chunk'
buffers:
  result:
    placement: device
  big: {size: 2*chunk}
  stage:
    placement: host
    size: chunk
steps:
- count: parts
  for: k
  do:
  - submit: first  # upload
    after:
      second: k-2
    do:
    - copy:
        to: stage
        from: data+k*chunk
    - barrier:
  - submit: second
    after: [first]
    do:
    - dispatch: scale
      groups: [4]
      bind: {1: big, 0: {at: stage}}
- for: j
  count: 2
  do:
  - copy: {from: big, to: \"result + j\"}
";

fn of_files(files: &[(&str, &str)]) -> Option<Fingerprint> {
    let all = files.iter().map(|&(name, text)| (name.into(), text.into())).collect();
    fingerprint(&[files[0].0.into()], &all)
}

fn of_shader(text: &str) -> Option<Fingerprint> {
    of_files(&[("k.comp", text)])
}

fn of_plan(text: &str) -> Option<Fingerprint> {
    of_files(&[("plan.yaml", text)])
}

#[track_caller]
fn each_edit_matters(of: fn(&str) -> Option<Fingerprint>, text: &str, edits: &[(&str, &str)]) {
    for (from, to) in edits {
        assert!(text.contains(from), "{from}");
        assert_ne!(of(text), of(&text.replace(from, to)), "{from} to {to}");
    }
}

#[test]
fn a_shaders_names_comments_and_layout_do_not_matter() {
    assert_eq!(of_shader(SHADER).unwrap(), of_shader(RENAMED).unwrap());
}

#[test]
fn swizzles_keywords_built_ins_and_the_use_of_names_matter() {
    let edits = [
        ("target.data[i].x", "target.data[i].y"),
        ("source.data[i].x", "source.data[i].weight"),
        ("gl_LocalInvocationID", "gl_GlobalInvocationID"),
        ("barrier", "memoryBarrierShared"),
        ("step(1.0", "max(1.0"),
        ("uint", "int"),
        ("readonly", "coherent"),
        ("(binding =", "(set ="),
        ("AT(y, x)", "AT(x, y)"),
        ("AT(row, column) ", "AT(column, row) "),
        ("AT(row, column) ", "AT (row, column) "),
        ("TILE 16", "TILE 32"),
        ("i++", "i+ +"),
    ];
    each_edit_matters(of_shader, SHADER, &edits);
    // Here the variables change names with the swizzles, as a blind replacement would have it.
    let swapped =
        SHADER.replace(".x, y = gl_LocalInvocationID.y", ".y, y = gl_LocalInvocationID.x");
    assert_ne!(of_shader(SHADER), of_shader(&swapped));
}

#[test]
fn an_include_counts_as_its_text_in_its_place() {
    let (head, rest) = SHADER.split_at(SHADER.find("struct").unwrap());
    let main =
        format!("{head}#extension GL_GOOGLE_include_directive : require\n#include \"my/a.h\"");
    let split = |rest: &str| {
        let outer = "#pragma once\n#include \"../b.h\"\n#include \"a.h\"\n";
        of_files(&[("k.comp", &main), ("my/a.h", outer), ("b.h", rest), ("unused.h", "int a;")])
    };
    assert_eq!(split(rest), of_shader(SHADER));
    assert_ne!(split(&rest.replace("2.0", "3.0")), of_shader(SHADER));
    let from_the_lab = |name| of_shader(&format!("#include \"{name}\"\nvoid main() {{}}"));
    assert_ne!(from_the_lab("a.glsl"), from_the_lab("b.glsl"));
}

#[test]
fn a_plans_names_style_and_shorthands_do_not_matter() {
    assert_eq!(of_plan(PLAN).unwrap(), of_plan(RESTYLED).unwrap());
}

#[test]
fn the_labs_names_and_a_plans_order_matter() {
    let edits = [
        ("data", "other"),
        ("result", "other"),
        ("scale", "other"),
        ("size / chunk", "chunk / size"),
        ("placement: host", "placement: bar"),
        ("after: up", "after: work"),
        ("0: host, 1: spare", "0: spare, 1: host"),
        ("i - 2", "i - 1"),
        (", barrier", ""),
    ];
    each_edit_matters(of_plan, PLAN, &edits);
}

#[test]
fn a_file_with_no_code_is_like_no_other() {
    assert_eq!(of_shader("// Sorry.\n/* No time"), None);
    assert_eq!(of_plan("# Sorry.\n"), None);
}

#[test]
fn code_that_is_cut_anywhere_is_still_the_same_as_its_copy() {
    for at in 1..SHADER.len() {
        let (head, tail) = SHADER.split_at(at);
        let broken = format!("{tail}\n{head}\n{tail}");
        assert_eq!(of_shader(&broken).unwrap(), of_shader(&format!("// Mine.\n{broken}")).unwrap());
    }
    assert_eq!(of_plan("steps: [a,\n}").unwrap(), of_plan("steps: [a, # b\n }").unwrap());
}

/// A class is graded in one process, which no student's text may bring down.
#[test]
fn any_short_run_of_brackets_and_directives_has_a_fingerprint() {
    let pieces = ["\n#pragma ", "\n#define ", "\n", "(", ")", "{", "}", "]", " a ", " for ", ";"];
    let mut texts = vec!["#version 450\n".to_owned()];
    for _ in 0..4 {
        let longer = |text: &String| pieces.map(|piece| format!("{text}{piece}"));
        texts = texts.iter().flat_map(longer).collect();
    }
    for text in texts {
        assert!(of_shader(&text).is_some(), "{text}");
    }
}
