# Options of iree-compile that are gone with nothing in their place. Dropping one changes what is compiled.

- id: options-gone-in-2023
  since: {iree: 20230404}
  options:
    iree-flow-enable-conv-nchw-to-nhwc-transform: ""
    iree-flow-enable-conv-winograd-transform: ""
    iree-hal-cuda-disable-loop-nounroll-wa: ""
    iree-llvmcpu-enable-hoist-padding: ""
    iree-llvmcpu-enable-triple-tiling-pipeline: ""
  lossy: forward
  example: [iree-compile --iree-hal-cuda-disable-loop-nounroll-wa, iree-compile]

- id: options-gone-in-mid-2024
  since: {iree: 20240621}
  options:
    iree-flow-dispatch-generate-workload-region: ""
    iree-flow-normalize-input-indexing-map: ""
    iree-llvmcpu-enable-pad-consumer-fusion: ""
  lossy: forward
  example: [iree-compile --iree-llvmcpu-enable-pad-consumer-fusion, iree-compile]

- id: transform-strategies-off
  since: {iree: 20241104}
  options:
    iree-codegen-llvmgpu-enable-transform-dialect-jit=false: ""
    iree-codegen-llvmgpu-enable-transform-dialect-jit=0: ""
  example: [iree-compile --iree-codegen-llvmgpu-enable-transform-dialect-jit=false, iree-compile]

- id: transform-strategies
  since: {iree: 20241104}
  options:
    iree-codegen-llvmgpu-enable-transform-dialect-*: ""
    iree-llvmcpu-enable-transform-dialect-jit: ""
    iree-spirv-enable-transform-dialect-jit: ""
  lossy: forward
  example: [iree-compile --iree-spirv-enable-transform-dialect-jit, iree-compile]

- id: options-gone-in-3.2
  since: {iree: 3.2.0}
  options: {iree-hip-legacy-sync: ""}
  lossy: forward
  example: [iree-compile --iree-hip-legacy-sync=false, iree-compile]

- id: options-gone-in-3.5
  since: {iree: 3.5.0}
  options: {iree-dispatch-creation-collapse-reduction-dims: "", iree-flow-enable-gather-fusion: ""}
  lossy: forward
  example: [iree-compile --iree-flow-enable-gather-fusion, iree-compile]

- id: options-gone-in-3.7
  since: {iree: 3.7.0}
  options: {iree-codegen-gpu-native-math-precision: ""}
  lossy: forward
  example: [iree-compile --iree-codegen-gpu-native-math-precision=true, iree-compile]

- id: options-gone-in-3.11
  since: {iree: 3.11.0}
  options:
    iree-codegen-llvmgpu-use-mma-sync: ""
    iree-codegen-llvmgpu-use-wmma: ""
    iree-dispatch-creation-enable-detensoring: ""
    iree-llvmcpu-general-matmul-tile-bytes: ""
    iree-llvmcpu-narrow-matmul-tile-bytes: ""
    iree-llvmcpu-tile-dispatch-using-forall: ""
    iree-vm-bytecode-module-optimize: ""
  lossy: forward
  example: [iree-compile --iree-codegen-llvmgpu-use-wmma, iree-compile]

- id: options-gone-in-3.12
  since: {iree: 3.12.0}
  options:
    iree-codegen-llvmgpu-use-unaligned-gemm-vector-distribution: ""
    iree-hip-index-bits: ""
    iree-rocm-index-bits: ""
  lossy: forward
  example: [iree-compile --iree-rocm-index-bits=32, iree-compile]
