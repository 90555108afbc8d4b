# Everything that names a compiler's repositories, tools, backends and devices. rules/toolchains.py reads it.

iree:
  title: IREE
  repos: [iree-org/iree, openxla/iree, google/iree]  # Today's name first.
  oldest: "20230209.425"  # The releases of 2022 have other tools and flags, and no rule was measured on them.
  newest_rules: "3.14.0"  # The newest release that the rewrite rules were measured on.
  tools:
    iree-compile: compiler
    iree-opt: optimizer
    iree-run-module: runner
    iree-benchmark-module: runner
    iree-check-module: runner
    iree-run-mlir: compiler-and-runner
    iree-import-onnx: importer
  aliases: {ireec: iree-compile, iree-translate: iree-compile}
  helpers: [iree-lld, iree_platform_libs, llvm-symbolizer]  # What the tools look for beside themselves.
  python_modules: [iree.compiler, iree.runtime]
  # Where a build keeps them: in a wheel, a CMake build tree, and an installation.
  python_folders: [., compiler/bindings/python, runtime/bindings/python, python_packages/iree_compiler, python_packages/iree_runtime]
  # Commands that only parse and verify. Releases before 20240828 have no iree-opt.
  syntax_checks: [[iree-opt], [iree-compile, --iree-input-type=none, --compile-to=input]]
  backend_options: [iree-hal-target-backends, iree-hal-local-target-device-backends, iree-hal-target-device]
  # `words` is a pattern for the backend and its devices, in prose and in options alike.
  backends:
    vmvx: {title: VMVX, device: local-task, runs_here: true, words: vmvx}
    metal-spirv: {title: Metal, device: metal, words: 'metal(?:-spirv)?'}
    webgpu-spirv: {title: WebGPU, device: webgpu, words: 'webgpu(?:-spirv)?'}
    vulkan-spirv:
      title: Vulkan
      device: vulkan
      runs_here: true
      words: 'vulkan(?:-spirv)?|spir-?v|lavapipe|llvmpipe|swiftshader'
    cuda:
      title: CUDA
      device: cuda
      words: 'cuda|nvptx|sm_\d\d'
      chip: {option: iree-cuda-target, given: 'cuda-(?:llvm-)?target', words: '\bsm_\d{2,3}\b'}
    rocm:
      title: ROCm
      device: hip
      words: 'rocm|hip|amdgpu|gfx\d{3,4}|mi[23]\d\dx?'
      chip: {option: iree-hip-target, given: '(?:hip|rocm)-target', words: '\bgfx\d{2}[\da-f]{1,2}\b', default: gfx942}
    llvm-cpu:
      title: CPU
      device: local-task
      runs_here: true
      words: 'llvm-?cpu|cpu|dylib|local-(?:task|sync)|x86(?:[-_]64)?'

mlir:
  title: MLIR
  repos: [llvm/llvm-project]
  oldest: "14"  # Older ones predate the syntax that the rules can write.
  python_modules: [mlir.ir]
  python_folders: [., tools/mlir/python_packages/mlir_core, python_packages/mlir_core]
  newest_rules: "22.1.8"
  source_folder: mlir
  is_too_large_to_clone: true
  tools:
    mlir-opt: optimizer
    mlir-translate: translator
    mlir-runner: jit
    mlir-cpu-runner: jit
  helpers: [llvm-symbolizer]
  syntax_checks: [[mlir-opt]]
