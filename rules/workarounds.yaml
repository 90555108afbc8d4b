# Options that often get a user of IREE past a failure. Each is tried, and is named only if it is seen to work.
# They are spelt as the newest release spells them. Those that cost the user least come first.
#
#   flags      Added to the compiler's command. They replace options of the same name.
#   backends   It is tried only for these. Default: all.
#   needs      It is tried only if the program matches this pattern.
#   stages     It is tried only for failures at these stages. Default: both.

optimisation level:
  - {flags: [--iree-opt-level=O0]}
  - {flags: [--iree-opt-level=O3]}
  - {flags: [--iree-opt-const-eval=false, --iree-opt-const-expr-hoisting=false], needs: 'constant|Constant'}

fusion:
  - {flags: [--iree-dispatch-creation-enable-aggressive-fusion=true]}
  - {flags: [--iree-dispatch-creation-enable-aggressive-fusion=false, --iree-dispatch-creation-fuse-multi-use=false]}
  - {flags: [--iree-opt-generalize-matmul=true], needs: 'matmul|MatMul|Gemm|dot|aten\.b?mm'}
  - flags: ['--iree-preprocessing-pass-pipeline=builtin.module(util.func(iree-preprocessing-convert-conv2d-to-img2col))']
    needs: 'conv_2d|Conv|convolution|conv2d'

data tiling:
  - {flags: [--iree-opt-data-tiling=false], backends: [llvm-cpu, vmvx]}
  - {flags: [--iree-opt-data-tiling=true], backends: [llvm-cpu, vmvx]}
  - {flags: [--iree-llvmcpu-enable-ukernels=none], backends: [llvm-cpu]}

memory:
  - {flags: [--iree-scheduling-optimize-bindings=false], stages: [run]}
  - {flags: [--iree-stream-partitioning-favor=debug], stages: [run]}
  - {flags: [--iree-llvmcpu-stack-allocation-limit=1048576], backends: [llvm-cpu], stages: [compile]}

target:
  - {flags: [--iree-llvmcpu-target-cpu=generic], backends: [llvm-cpu]}
  - {flags: [--iree-llvmcpu-target-cpu=host], backends: [llvm-cpu], needs_other_hardware: true}
  - {flags: [--iree-vulkan-target=valhall4], backends: [vulkan-spirv], needs_other_hardware: true}
  - {flags: [--iree-vulkan-target=rdna3], backends: [vulkan-spirv], needs_other_hardware: true}
  - {flags: [--iree-vulkan-target=ampere], backends: [vulkan-spirv], needs_other_hardware: true}

demotion:
  - {flags: [--iree-input-demote-i64-to-i32=true], needs: 'tensor<[^<>]*i64', changes_precision: true}
  - {flags: [--iree-input-demote-f64-to-f32=true], needs: 'f64', changes_precision: true}
  - {flags: [--iree-input-demote-f64-to-f32=false], needs: 'f64', changes_precision: true}
  - {flags: [--iree-input-promote-f16-to-f32=true], needs: '(?<!b)f16', changes_precision: true}
  - {flags: [--iree-input-promote-bf16-to-f32=true], needs: 'bf16', changes_precision: true}
