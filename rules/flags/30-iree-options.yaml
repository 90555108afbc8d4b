# The other options of iree-compile.

- id: input-type-detection
  since: {iree: 20230525}
  for: [iree-compile]
  backward: options.name_input_type
  with: {stablehlo: mhlo, mhlo: mhlo, chlo: mhlo, tosa: tosa, tm_tensor: tm_tensor}
  summary: input type named for a build that cannot detect it
  given: "%0 = stablehlo.abs %a : tensor<f32>"
  example: [iree-compile --iree-input-type=mhlo, iree-compile --iree-input-type=auto]

- id: stablehlo-input-type
  since: {iree: 20230525}
  options:
    iree-input-type=mhlo: iree-input-type=stablehlo
    iree-input-type=xla: iree-input-type=stablehlo_xla
    iree-mhlo-*: iree-stablehlo-*
  example: [iree-compile --iree-input-type=mhlo, iree-compile --iree-input-type=stablehlo]

- id: input-conversion-options
  since: {iree: 20230815}
  options:
    iree-stablehlo-demote-*: iree-input-demote-*
    iree-stablehlo-promote-*: iree-input-promote-*
  only: forward
  example: [iree-compile --iree-stablehlo-demote-i64-to-i32=false, iree-compile --iree-input-demote-i64-to-i32=false]

- id: torch-detection
  since: {iree: 20231005}
  for: [iree-compile]
  when: [torch.]
  backward: options.name_input_type
  with: {torch: torch}
  summary: input type named for a build that cannot detect it
  given: "func.func private @f(!torch.vtensor<[4],f32>)"
  example: [iree-compile --iree-input-type=torch, iree-compile]

- id: global-optimization-options
  since: {iree: 20231004}
  options:
    iree-flow-demote-*: iree-opt-demote-*
    iree-flow-promote-*: iree-opt-promote-*
    iree-flow-enable-data-tiling: iree-opt-data-tiling
  example: [iree-compile --iree-flow-enable-data-tiling, iree-compile --iree-opt-data-tiling]

- id: ukernels
  since: {iree: 20231218}
  options:
    iree-llvmcpu-enable-microkernels=true: iree-llvmcpu-enable-ukernels=all
    iree-llvmcpu-enable-microkernels=false: iree-llvmcpu-enable-ukernels=none
    iree-vmvx-enable-microkernels-decompose-linalg-generic: iree-vmvx-enable-ukernels-decompose-linalg-generic
  example: [iree-compile --iree-llvmcpu-enable-microkernels=true, iree-compile --iree-llvmcpu-enable-ukernels=all]

- id: llvmcpu-codegen-options
  since: {iree: 20240129}
  options:
    iree-codegen-llvm-disable-distribution: iree-llvmcpu-disable-distribution
    iree-codegen-llvm-distribution-size: iree-llvmcpu-distribution-size
    iree-codegen-llvm-general-matmul-tile-bytes: iree-llvmcpu-general-matmul-tile-bytes
    iree-codegen-llvm-narrow-matmul-tile-bytes: iree-llvmcpu-narrow-matmul-tile-bytes
    iree-codegen-llvm-number-of-threads: iree-llvmcpu-number-of-threads
    iree-opt-enable-outer-dim-concat: iree-opt-outer-dim-concat
  example: [iree-compile --iree-codegen-llvm-number-of-threads=4, iree-compile --iree-llvmcpu-number-of-threads=4]

- id: jit-device-option
  since: {iree: 20240410}
  options:
    iree-consteval-jit-target-backend: iree-consteval-jit-target-device
    iree-llvmcpu-native-vector-width-in-bytes: iree-llvmcpu-target-vector-width-in-bytes
  example:
    - iree-compile --iree-llvmcpu-native-vector-width-in-bytes=16
    - iree-compile --iree-llvmcpu-target-vector-width-in-bytes=16

- id: rocm-always-links-bitcode
  since: {iree: 20240410}
  options: {iree-rocm-link-bc=true: ""}
  example: [iree-compile --iree-rocm-link-bc=true, iree-compile]

- id: demotion-options
  since: {iree: 20230815}
  until: {iree: 20240621}
  options:
    iree-opt-demote-f64-to-f32: iree-input-demote-f64-to-f32
    iree-opt-demote-i64-to-i32: iree-input-demote-i64-to-i32
    iree-opt-promote-bf16-to-f32: iree-input-promote-bf16-to-f32
  example: [iree-compile --iree-opt-demote-i64-to-i32, iree-compile --iree-input-demote-i64-to-i32]

- id: demotion-in-two-places
  since: {iree: 20230815}
  # The StableHLO front end had its own, on by default.
  options:
    iree-opt-demote-f64-to-f32 iree-stablehlo-demote-f64-to-f32: iree-input-demote-f64-to-f32
    iree-opt-demote-i64-to-i32 iree-stablehlo-demote-i64-to-i32: iree-input-demote-i64-to-i32
  only: backward
  example:
    - iree-compile --iree-opt-demote-i64-to-i32=false --iree-stablehlo-demote-i64-to-i32=false
    - iree-compile --iree-input-demote-i64-to-i32=false

- id: half-precision-and-parameter-options
  since: {iree: 20240621}
  options:
    iree-opt-demote-f32-to-f16: iree-input-demote-f32-to-f16
    iree-opt-promote-f16-to-f32: iree-input-promote-f16-to-f32
    iree-opt-minimum-parameter-export-size: iree-opt-export-parameter-minimum-size
    iree-opt-parameter-archive-export-file: iree-opt-export-parameters
    iree-opt-splat-parameter-archive-export-file: iree-opt-splat-parameters
  example: [iree-compile --iree-opt-demote-f32-to-f16, iree-compile --iree-input-demote-f32-to-f16]

- id: dispatch-creation-options
  since: {iree: 20240828}
  options:
    iree-flow-collapse-reduction-dims: iree-dispatch-creation-collapse-reduction-dims
    iree-flow-element-wise-fuse-multi-reduction: iree-dispatch-creation-element-wise-fuse-multi-reduction
    iree-flow-enable-aggressive-fusion: iree-dispatch-creation-enable-aggressive-fusion
    iree-flow-enable-detensoring: iree-dispatch-creation-enable-detensoring
    iree-flow-enable-fuse-padding-*: iree-dispatch-creation-enable-fuse-padding-*
    iree-flow-fuse-multi-use: iree-dispatch-creation-fuse-multi-use
    iree-flow-split-matmul-reduction: iree-dispatch-creation-split-matmul-reduction
    iree-flow-topk-split-reduction: iree-dispatch-creation-topk-split-reduction
    iree-global-opt-enable-fuse-horizontal-contractions: iree-dispatch-creation-enable-fuse-horizontal-contractions
  example:
    - iree-compile --iree-flow-enable-aggressive-fusion
    - iree-compile --iree-dispatch-creation-enable-aggressive-fusion

- id: default-optimization-level
  since: {iree: 3.3.0}
  options: {"": iree-opt-level=O0}
  only: backward
  example: [iree-compile, iree-compile --iree-opt-level=O0]

- id: options-of-3.7
  since: {iree: 3.7.0}
  options:
    iree-dispatch-creation-experimental-data-tiling: iree-dispatch-creation-data-tiling
    iree-stream-external-resources-mappable: iree-hal-external-resources-mappable
  example:
    - iree-compile --iree-stream-external-resources-mappable
    - iree-compile --iree-hal-external-resources-mappable

- id: tile-and-fuse-matmul-option
  since: {iree: 3.8.0}
  options: {iree-codegen-llvmgpu-early-tile-and-fuse-matmul: iree-codegen-llvmgpu-use-tile-and-fuse-matmul}
  example:
    - iree-compile --iree-codegen-llvmgpu-early-tile-and-fuse-matmul=true
    - iree-compile --iree-codegen-llvmgpu-use-tile-and-fuse-matmul=true

- id: parameter-options
  since: {iree: 3.11.0}
  options:
    iree-opt-export-parameter-minimum-size: iree-parameter-export-minimum-size
    iree-opt-import-parameter-keys: iree-parameter-import-keys
    iree-opt-import-parameter-maximum-size: iree-parameter-import-maximum-size
    iree-opt-import-parameters: iree-parameter-import
    iree-llvmgpu-enable-prefetch=true: iree-llvmgpu-prefetch-num-stages=2
  example: [iree-compile --iree-llvmgpu-enable-prefetch=true, iree-compile --iree-llvmgpu-prefetch-num-stages=2]
