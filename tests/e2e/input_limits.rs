//! Past a limit on its input, vklab refuses and names the limit.

use crate::authoring::edited;
use crate::sandbox::Sandbox;

const MAIN: &str = "layout(local_size_x = 1) in;\nvoid main() {}";

#[test]
fn shaders_are_bounded_in_size_and_includes() {
    let sandbox = Sandbox::new();
    sandbox.run_glsl(&" ".repeat(1 << 20), "").exits(1).says("the limit is 1048576");
    for depth in 1..=17 {
        sandbox.write(&format!("{depth}.glsl"), format!("#include \"{}.glsl\"\n", depth - 1));
    }
    sandbox.write("0.glsl", "");
    let including = |file: u32, times| {
        sandbox.run_glsl(&(format!("#include \"{file}.glsl\"\n").repeat(times) + MAIN), "")
    };
    including(15, 16).exits(0);
    including(16, 1).exits(1).says("includes nest more than 16 deep");
    including(0, 257).exits(1).says("more than 256 includes");
}

#[test]
fn a_macro_that_expands_without_bound_meets_the_compilers_deadline() {
    let doubling = (1..60).map(|level| format!("#define M{level} M{0} M{0}\n", level - 1));
    let code = format!("#define M0\n{}M59\n{MAIN}", String::from_iter(doubling));
    let output = Sandbox::new().run_glsl(&code, "").exits(1);
    output.says("which is the limit; does a macro expand without bound?");
}

#[test]
fn manifests_are_bounded_in_size_nesting_aliases_and_cases() {
    let sandbox = Sandbox::new();
    let manifest = "tests/labs/saxpy/experiment.yaml";
    sandbox.copy_folder("tests/labs/saxpy");
    let aliases =
        (1..12).map(|n| format!("  k{n}: &k{n} [{}]\n", format!("*k{},", n - 1).repeat(9)));
    let additions = [
        ("#".repeat(256 << 10), "the limit is 262144"),
        (format!("  deep: {}", "[".repeat(100_000)), "more than 4096 opening brackets"),
        (format!("  deep:\n    {}1", "- ".repeat(100_000)), "nested more than 32 deep"),
        (format!("  k0: &k0 [1]\n{}", String::from_iter(aliases)), "once its aliases are expanded"),
        ("  wide: {n: 1..1Mi}".into(), "more than 10000 values"),
        ("  wide: {n: 1..5000, a: 1..3}".into(), ":12: sweeps.wide: this sweep has 15000 cases"),
        (format!("  wide: [{}]", "{n: 1..10000},".repeat(4000)), "the limit is 10000"),
        (String::from_iter((0..64).map(|n| format!("  s{n}: {{}}\n"))), "more than 64 sweeps"),
    ];
    for (addition, message) in additions {
        sandbox.write(manifest, edited(manifest, "sweeps:", &format!("sweeps:\n{addition}")));
        sandbox.run_line("run tests/labs/saxpy").exits(2).says(message);
    }
    let output = sandbox.run_line("run vector-add --set n=1..5001 --set workgroup=1,2");
    output.exits(2).says("this sweep has 10002 cases; the limit is 10000");
}
