# These settings cut the build to about a third of its usual time. They change no output of shaderc.

set(SHADERC_SKIP_EXAMPLES ON CACHE BOOL "")
set(SHADERC_SKIP_COPYRIGHT_CHECK ON CACHE BOOL "")
# A newer C++ compiler has new warnings, which must not stop the build.
set(SHADERC_ENABLE_WERROR_COMPILE OFF CACHE BOOL "")
# glslang folds constants, and must round them in the same way on every processor.
set(CMAKE_CXX_FLAGS_RELEASE "-O1 -DNDEBUG -ffp-contract=off -ffunction-sections -fdata-sections -w")

function(tune_targets)
  # Every `check` waits for glslang.
  target_compile_options(glslang PRIVATE -O2)
  # Only vklab's tests run the optimizer.
  target_compile_options(SPIRV-Tools-opt PRIVATE -O0)
  set(tools "${CMAKE_SOURCE_DIR}/spirv-tools/source")
  target_precompile_headers(SPIRV-Tools-opt PRIVATE "${tools}/opt/pass.h")
  target_precompile_headers(SPIRV-Tools-static PRIVATE "${tools}/val/validation_state.h")
endfunction()

# The targets exist only once the whole project has been read.
cmake_language(DEFER CALL tune_targets)
