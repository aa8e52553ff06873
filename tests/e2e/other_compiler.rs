//! The model's counts must not depend on which glslang compiled a shader. `VKLAB_TEST_GLSLC` names
//! the `glslc` to compare with; the default is the system's.

use std::process::Command;
use std::{env, fs};

use crate::sandbox::{Sandbox, labs, repository, shaders_under};

#[test]
fn the_labs_count_the_same_from_the_spirv_of_glslc() {
    let sandbox = Sandbox::new();
    let root = repository();
    let glslc = env::var_os("VKLAB_TEST_GLSLC").unwrap_or("glslc".into());
    for lab in labs().into_iter().filter(|lab| root.join("shaders").join(lab).is_dir()) {
        sandbox.copy_folder(&format!("experiments/{lab}"));
        fs::rename(sandbox.path(&format!("experiments/{lab}")), sandbox.path(&lab)).unwrap();
        let manifest =
            fs::read_to_string(root.join(format!("experiments/{lab}/experiment.yaml"))).unwrap();
        let manifest =
            manifest.replace(&format!("../../shaders/{lab}/"), "").replace(".comp", ".spv");
        sandbox.write(
            &format!("{lab}/experiment.yaml"),
            manifest.replace("../..", root.to_str().unwrap()),
        );
        let folder = root.join("shaders").join(&lab);
        sandbox.write(&format!("{lab}/include/.keep"), "");
        for shader in shaders_under(&folder) {
            let mut command = Command::new(&glslc);
            command.args(["-g", "--target-env=vulkan1.2", "-I"]).arg(root.join("shaders/include"));
            command.arg("-I").arg(folder.join("include"));
            let module = sandbox.path(&lab).join(shader.with_extension("spv").file_name().unwrap());
            assert!(command.arg(&shader).arg("-o").arg(module).status().unwrap().success());
        }

        let run = |folder: &str| {
            let arguments = ["run", folder, "--device", "model:mi50", "--sweep", "quick", "--json"];
            sandbox.run(&arguments).exits(0).cases()
        };
        let ours = run(root.join("experiments").join(&lab).to_str().unwrap());
        let theirs = run(&format!("./{lab}"));
        assert_eq!(ours.len(), theirs.len());
        assert!(
            ours.iter().any(|case| case["metrics"]["instructions"]["value"].as_f64() > Some(0.0))
        );
        for (ours, theirs) in ours.iter().zip(&theirs) {
            assert_eq!(ours["metrics"], theirs["metrics"], "{lab} {}", ours["params"]);
        }
    }
}
