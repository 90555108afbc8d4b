# IREE's passes, as options and inside pipelines.

- id: preprocessing-passes
  since: {iree: 20230209}
  passes:
    iree-flow-convert-conv2d-to-img2col: iree-preprocessing-convert-conv2d-to-img2col
    iree-flow-pad-linalg-ops: iree-preprocessing-pad-linalg-ops
    iree-llvmgpu-lower-executable-target-pass: iree-llvmgpu-lower-executable-target
  example: [iree-opt --iree-flow-pad-linalg-ops, iree-opt --iree-preprocessing-pad-linalg-ops]

- id: preprocessing-options
  since: {iree: 20230209}
  for: [iree-compile]
  forward: pipelines.options_to_preprocessing
  summary: --iree-flow-enable-conv-img2col-transform and padding → passes in --iree-preprocessing-pass-pipeline
  example:
    - iree-compile --iree-flow-enable-conv-img2col-transform --iree-flow-enable-padding-linalg-ops --iree-flow-linalg-ops-padding-size=32
    - iree-compile --iree-preprocessing-pass-pipeline=builtin.module(func.func(iree-preprocessing-convert-conv2d-to-img2col,iree-preprocessing-pad-linalg-ops{pad-size=32}))

- id: global-optimization-passes
  since: {iree: 20231113}
  passes:
    iree-flow-convert-1x1-filter-conv2d-to-matmul: iree-global-opt-convert-1x1-filter-conv2d-to-matmul
    iree-flow-detach-elementwise-from-named-ops: iree-global-opt-detach-elementwise-from-named-ops
    iree-flow-remove-zero-extent-tensors: iree-global-opt-remove-zero-extent-tensors
    iree-flow-set-encoding: iree-global-opt-set-encoding
  example: [iree-opt --iree-flow-remove-zero-extent-tensors, iree-opt --iree-global-opt-remove-zero-extent-tensors]

- id: strategy-selection
  since: {iree: 20231113}
  for: [iree-opt]
  forward: pipelines.select_strategy_only
  summary: lower-executable-target{test-lowering-configuration} → select-lowering-strategy
  example:
    - iree-opt --pass-pipeline=any(iree-spirv-lower-executable-target-pass{test-lowering-configuration=true})
    - iree-opt --pass-pipeline=any(iree-spirv-select-lowering-strategy-pass)

- id: spirv-vectorization-passes
  since: {iree: 20231113}
  passes:
    iree-spirv-vectorize: iree-codegen-generic-vectorization iree-spirv-initial-vector-lowering iree-spirv-final-vector-lowering
  only: forward
  lossy: forward
  example:
    - iree-opt --pass-pipeline=func.func(iree-spirv-vectorize)
    - iree-opt --pass-pipeline=func.func(iree-codegen-generic-vectorization,iree-spirv-initial-vector-lowering,iree-spirv-final-vector-lowering)

- id: more-global-optimization-passes
  since: {iree: 20231218}
  passes:
    iree-flow-cleanup-numeric-narrowing: iree-global-opt-cleanup-numeric-narrowing
    iree-flow-expand-tensor-shapes: iree-global-opt-expand-tensor-shapes
    iree-flow-infer-numeric-narrowing: iree-global-opt-infer-numeric-narrowing
    iree-flow-optimize-numerics: iree-global-opt-optimize-numerics
    iree-flow-raise-special-ops: iree-global-opt-raise-special-ops
    iree-flow-strip-signedness: iree-tosa-strip-signedness
    iree-linalg-ext-decompose-softmax: iree-codegen-decompose-softmax
    iree-llvmcpu-lower-to-ukernels: iree-codegen-cpu-lower-to-ukernels
  example: [iree-opt --iree-flow-raise-special-ops, iree-opt --iree-global-opt-raise-special-ops]

- id: preprocessing-on-util-functions
  since: {iree: 20240226}
  for: [iree-compile]
  forward: pipelines.match_function_ops
  with: {function: util.func}
  summary: preprocessing func.func(…) → util.func(…)
  example:
    - iree-compile --iree-preprocessing-pass-pipeline=builtin.module(func.func(cse))
    - iree-compile --iree-preprocessing-pass-pipeline=builtin.module(util.func(cse))

- id: preprocessing-on-plain-functions
  since: {iree: 20240226}
  for: [iree-compile]
  backward: pipelines.match_function_ops
  with: {function: func.func}
  summary: preprocessing func.func(…) → util.func(…)
  example:
    - iree-compile --iree-preprocessing-pass-pipeline=builtin.module(func.func(cse))
    - iree-compile --iree-preprocessing-pass-pipeline=builtin.module(util.func(cse))

- id: passes-of-mid-2024
  since: {iree: 20240621}
  passes:
    iree-codegen-hoist-redundant-vector-transfers: iree-codegen-optimize-tensor-insert-extract-slices
    iree-flow-capture-dispatch-dynamic-dims: iree-flow-capture-dynamic-dims
    iree-spirv-create-fast-slow-path: iree-codegen-gpu-create-fast-slow-path
    iree-spirv-tile: iree-codegen-gpu-tile
    iree-util-demote-*: iree-input-conversion-demote-*
    iree-util-promote-*: iree-input-conversion-promote-*
    iree-util-outline-constants: iree-flow-outline-constants
  only: forward
  example: [iree-opt --iree-spirv-tile, iree-opt --iree-codegen-gpu-tile]

- id: codegen-on-functions
  since: {iree: 20240621}
  for: [iree-opt]
  forward: pipelines.nest
  with:
    iree-codegen-llvmgpu-configuration-pipeline: builtin.module
    iree-codegen-spirv-configuration-pipeline: builtin.module
    iree-llvmcpu-select-lowering-strategy: builtin.module
    iree-llvmgpu-select-lowering-strategy: builtin.module
    iree-spirv-select-lowering-strategy-pass: builtin.module
    iree-vmvx-select-lowering-strategy: builtin.module
    iree-codegen-materialize-user-configs: builtin.module
    iree-codegen-tile-and-distribute-to-workgroups: func.func
    iree-spirv-breakdown-large-vector: func.func
    iree-spirv-emulate-i64: func.func
    iree-spirv-vectorize-load-store: func.func
    iree-llvmcpu-lower-executable-target: func.func
    iree-llvmgpu-lower-executable-target: func.func
    iree-spirv-lower-executable-target-pass: func.func
    iree-vmvx-lower-executable-target: func.func
  summary: codegen passes on the variant → on its module or functions
  example:
    - iree-opt --pass-pipeline=builtin.module(hal.executable(hal.executable.variant(iree-spirv-lower-executable-target-pass)))
    - iree-opt --pass-pipeline=builtin.module(hal.executable(hal.executable.variant(builtin.module(func.func(iree-spirv-lower-executable-target-pass)))))

- id: dispatch-creation-passes
  since: {iree: 20240828}
  passes:
    iree-convert-bf16-to-uint16-buffers: iree-codegen-convert-bf16-to-uint16-buffers
    iree-flow-clone-producers-into-dispatch-regions: iree-dispatch-creation-clone-producers-into-dispatch-regions
    iree-flow-collapse-dimensions: iree-dispatch-creation-collapse-dimensions
    iree-flow-convert-dispatch-regions-to-workgroups: iree-dispatch-creation-convert-dispatch-regions-to-workgroups
    iree-flow-fold-unit-extent-dims: iree-dispatch-creation-fold-unit-extent-dims
    iree-flow-form-dispatch-regions: iree-dispatch-creation-form-dispatch-regions
    iree-flow-form-scalar-dispatches: iree-dispatch-creation-form-scalar-dispatches
    iree-flow-fuse-multi-use-elementwise-producer: iree-dispatch-creation-fuse-multi-use-elementwise-producer
    iree-flow-fusion-preprocessing: iree-dispatch-creation-fusion-preprocessing
    iree-flow-sink-reshapes: iree-dispatch-creation-sink-reshapes
    iree-flow-split-reduction-ops: iree-dispatch-creation-split-reduction-ops
    iree-flow-tensor-pad-to-tensor-insert-slice: iree-dispatch-creation-tensor-pad-to-tensor-insert-slice
    iree-global-opt-fuse-horizontal-contractions: iree-dispatch-creation-fuse-horizontal-contractions
    iree-global-opt-set-encoding: iree-dispatch-creation-set-encoding
    iree-hoist-statically-bound-allocations: iree-codegen-hoist-statically-bound-allocations
    iree-linalg-quantized-conv-to-conv: iree-global-opt-quantized-conv-to-conv
    iree-linalg-quantized-matmul-to-matmul: iree-global-opt-quantized-matmul-to-matmul
  example: [iree-opt --iree-flow-collapse-dimensions, iree-opt --iree-dispatch-creation-collapse-dimensions]

- id: all-executables-passes
  since: {iree: 3.1.0}
  for: [iree-opt]
  passes:
    iree-hal-translate-executables: iree-hal-translate-all-executables
    iree-hal-link-executables: iree-hal-link-all-executables
    iree-hal-serialize-executables: iree-hal-serialize-all-executables
  example: [iree-opt --iree-hal-translate-executables, iree-opt --iree-hal-translate-all-executables]

- id: encoding-passes
  since: {iree: 3.1.0}
  passes:
    iree-codegen-cpu-materialize-device-encoding: iree-codegen-materialize-device-encoding
    iree-codegen-gpu-materialize-device-encoding: iree-codegen-materialize-device-encoding
    iree-codegen-cpu-materialize-host-encoding: iree-codegen-materialize-host-encoding
    iree-codegen-gpu-materialize-host-encoding: iree-codegen-materialize-host-encoding
  only: forward
  example: [iree-opt --iree-codegen-cpu-materialize-host-encoding, iree-opt --iree-codegen-materialize-host-encoding]

- id: passes-of-3.6
  since: {iree: 3.6.0}
  passes:
    iree-gpu-concretize-mma-shapes: iree-gpu-expand-undistributed-inner-tiles
    iree-gpu-distribute-mma-to-lanes: iree-gpu-distribute-inner-tiled-to-lanes
  example: [iree-opt --iree-gpu-distribute-mma-to-lanes, iree-opt --iree-gpu-distribute-inner-tiled-to-lanes]

- id: inner-tile-options
  since: {iree: 3.6.0}
  for: [iree-opt]
  forward: pipelines.respell_pass_options
  with: {concretize-inputs: expand-inputs, concretize-result: expand-outputs}
  summary: concretize-inputs, concretize-result → expand-inputs, expand-outputs
  example:
    - iree-opt --iree-gpu-expand-undistributed-inner-tiles=concretize-result=false
    - iree-opt --iree-gpu-expand-undistributed-inner-tiles=expand-outputs=false

- id: accumulating-gemm-on-functions
  since: {iree: 3.6.0}
  for: [iree-opt]
  forward: pipelines.nest_in_functions
  with: {passes: iree-convert-accgemm-to-gemm}
  summary: iree-convert-accgemm-to-gemm on the module → on its functions
  example:
    - iree-opt --iree-convert-accgemm-to-gemm --mlir-print-local-scope
    - iree-opt --pass-pipeline=builtin.module(func.func(iree-convert-accgemm-to-gemm)) --mlir-print-local-scope

- id: encoding-hoisting-on-modules
  since: {iree: 3.6.0}
  for: [iree-opt]
  forward: pipelines.lift_out_of_functions
  with: {passes: iree-dispatch-creation-hoist-encoding-ops}
  summary: iree-dispatch-creation-hoist-encoding-ops on functions → on their module
  example:
    - iree-opt --pass-pipeline=builtin.module(util.func(cse,iree-dispatch-creation-hoist-encoding-ops))
    - iree-opt '--pass-pipeline=builtin.module(util.func(cse), iree-dispatch-creation-hoist-encoding-ops)'

- id: passes-of-3.7
  since: {iree: 3.7.0}
  passes:
    iree-llvmcpu-tile-root-and-fuse-producer-consumer: iree-llvmcpu-tile-and-fuse-producer-consumer
  example:
    - iree-opt --iree-llvmcpu-tile-root-and-fuse-producer-consumer
    - iree-opt --iree-llvmcpu-tile-and-fuse-producer-consumer

- id: data-tiling-pipeline-option
  since: {iree: 3.7.0}
  for: [iree-opt]
  forward: pipelines.flags_to_pass_options
  with: {iree-dispatch-creation-data-tiling: iree-dispatch-creation-pipeline data-tiling}
  summary: --iree-dispatch-creation-data-tiling → an option of the pipeline
  example:
    - iree-opt --iree-dispatch-creation-data-tiling --pass-pipeline=builtin.module(iree-dispatch-creation-pipeline)
    - iree-opt --pass-pipeline=builtin.module(iree-dispatch-creation-pipeline{data-tiling})

- id: vectorization-options
  since: {iree: 3.8.0}
  for: [iree-opt]
  forward: pipelines.drop_pass_options
  with: {iree-codegen-generic-vectorization: vectorize-gather-accesses vectorize-padding}
  lossy: forward
  summary: vectorize-gather-accesses and vectorize-padding dropped
  example:
    - iree-opt '--pass-pipeline=any(iree-codegen-generic-vectorization{vectorize-padding=true fold-cast-into-contract})'
    - iree-opt --pass-pipeline=any(iree-codegen-generic-vectorization{fold-cast-into-contract})

- id: padding-encoding-pass
  since: {iree: 3.9.0}
  passes:
    iree-codegen-materialize-encoding-into-padding: iree-codegen-materialize-device-encoding=test-gpu-encoding-resolver=gpu_padding
  only: forward
  example:
    - iree-opt --pass-pipeline=any(iree-codegen-materialize-encoding-into-padding)
    - iree-opt --pass-pipeline=any(iree-codegen-materialize-device-encoding{test-gpu-encoding-resolver=gpu_padding})

- id: pass-options-of-3.9
  since: {iree: 3.9.0}
  for: [iree-opt]
  forward: pipelines.respell_pass_options
  with:
    test-cl-gpu-target=true: test-gpu-encoding-resolver=gpu_data_tiling
    test-cl-gpu-target=false: test-gpu-encoding-resolver=none
    test-cl-gpu-target: test-gpu-encoding-resolver=gpu_data_tiling
    enable-bubble-up-expand-shapes-across-reduction-ops: enable-reshape-movement-across-reductions
  summary: options of the encoding and reshape passes → their new names
  example:
    - iree-opt --pass-pipeline=any(iree-codegen-materialize-device-encoding{test-cl-gpu-target})
    - iree-opt --pass-pipeline=any(iree-codegen-materialize-device-encoding{test-gpu-encoding-resolver=gpu_data_tiling})

- id: cpu-tiling-level-names
  since: {iree: 3.9.0}
  for: [iree-opt]
  forward: pipelines.respell_pass_options
  with:
    tiling-level=0: tiling-level=distribution
    tiling-level=1: tiling-level=vector_common_parallel
    tiling-level=2: tiling-level=vector_reduction
    tiling-level=3: tiling-level=vector_inner_parallel
  # A configuration with cache levels numbers them otherwise.
  lossy: forward
  summary: tiling-level as a number → as a name
  example:
    - iree-opt --pass-pipeline=any(iree-llvmcpu-tile{tiling-level=1})
    - iree-opt --pass-pipeline=any(iree-llvmcpu-tile{tiling-level=vector_common_parallel})

- id: passes-of-3.11
  since: {iree: 3.11.0}
  passes:
    iree-codegen-combine-layout-transformation: iree-codegen-combine-result-layout-transformation
    iree-codegen-gpu-combine-value-barriers: iree-codegen-gpu-combine-value-semantic-barriers
    iree-linalg-ext-decompose-map-scatter: iree-linalg-ext-decompose-map-store
  example: [iree-opt --iree-linalg-ext-decompose-map-scatter, iree-opt --iree-linalg-ext-decompose-map-store]

- id: passes-merged-in-3.11
  since: {iree: 3.11.0}
  passes:
    iree-codegen-convert-bf16-to-uint16-buffers: iree-codegen-convert-unsupported-float-to-int-buffers
    iree-gpu-combine-barrier-regions: iree-codegen-gpu-combine-value-semantic-barriers
  only: forward
  lossy: forward
  example: [iree-opt --iree-gpu-combine-barrier-regions, iree-opt --iree-codegen-gpu-combine-value-semantic-barriers]

- id: layout-analysis-on-functions
  since: {iree: 3.11.0}
  for: [iree-opt]
  forward: pipelines.nest_in_functions
  with: {passes: iree-codegen-test-vector-layout-analysis}
  summary: iree-codegen-test-vector-layout-analysis on the module → on its functions
  example:
    - iree-opt --pass-pipeline=builtin.module(iree-codegen-test-vector-layout-analysis)
    - iree-opt --pass-pipeline=builtin.module(func.func(iree-codegen-test-vector-layout-analysis))

- id: flags-as-pass-options
  since: {iree: 3.11.0}
  for: [iree-opt]
  # A pass that runs alone accepts the tuning spec's flag, and ignores it.
  forward: pipelines.flags_to_pass_options
  with:
    iree-codegen-tuning-spec-path: iree-codegen-materialize-tuning-specs tuning-spec-path
    iree-dispatch-creation-enable-fuse-padding-into-linalg-consumer-ops: iree-dispatch-creation-pipeline fuse-padding-into-linalg-consumer-ops
    iree-flow-enable-pad-handling: iree-dispatch-creation-pipeline pad-handling
  summary: flags for tuning specs and padding → options of their passes
  example:
    - iree-opt --iree-codegen-materialize-tuning-specs --iree-codegen-tuning-spec-path=a.mlir
    - iree-opt --iree-codegen-materialize-tuning-specs=tuning-spec-path=a.mlir

- id: convolution-passes
  since: {iree: 3.11.0}
  passes:
    iree-global-opt-convert-1x1-filter-conv2d-to-matmul: iree-preprocessing-convert-1x1-filter-conv2d-to-matmul
    iree-preprocessing-convert-conv2d-to-img2col: iree-global-opt-convert-conv2d-to-img2col
  example:
    - iree-opt --iree-global-opt-convert-1x1-filter-conv2d-to-matmul
    - iree-opt --iree-preprocessing-convert-1x1-filter-conv2d-to-matmul

- id: passes-of-3.12
  since: {iree: 3.12.0}
  for: [iree-opt]
  passes:
    iree-codegen-affine-expand-index-ops: iree-affine-expand-index-ops
    iree-codegen-lower-affine: iree-lower-affine
    iree-pcf-convert-forall-to-loops: iree-pcf-test-convert-forall-to-loops
    transform-dialect-drop-schedule: iree-transform-dialect-drop-schedule
  example: [iree-opt --transform-dialect-drop-schedule, iree-opt --iree-transform-dialect-drop-schedule]

- id: lowering-pipelines
  since: {iree: 3.12.0}
  passes:
    iree-codegen-linalg-to-llvm-pipeline: iree-codegen-llvmcpu-lowering-pipeline
    iree-codegen-linalg-to-nvvm-pipeline: iree-codegen-llvmgpu-nvvm-lowering-pipeline
    iree-codegen-linalg-to-rocdl-pipeline: iree-codegen-llvmgpu-rocdl-lowering-pipeline
  only: forward
  example: [iree-opt --iree-codegen-linalg-to-nvvm-pipeline, iree-opt --iree-codegen-llvmgpu-nvvm-lowering-pipeline]

- id: split-reduction-loop-option
  since: {iree: 3.12.0}
  for: [iree-opt]
  forward: pipelines.drop_pass_options
  with: {iree-codegen-reconcile-translation-info: fold-split-reduction-loop-into-workgroup-mapping-loop}
  lossy: forward
  summary: fold-split-reduction-loop-into-workgroup-mapping-loop dropped
  example:
    - iree-opt --iree-codegen-reconcile-translation-info=fold-split-reduction-loop-into-workgroup-mapping-loop=true
    - iree-opt --iree-codegen-reconcile-translation-info

- id: online-attention-first
  since: {iree: 3.12.0}
  for: [iree-opt]
  when: [iree_linalg_ext.attention]
  forward: pipelines.precede
  with: {iree-llvmgpu-lower-executable-target: iree-linalg-ext-convert-attention-to-online-attention}
  summary: iree-llvmgpu-lower-executable-target → after the conversion to online attention
  given: iree_linalg_ext.attention
  example:
    - iree-opt --pass-pipeline=func.func(iree-llvmgpu-lower-executable-target)
    - iree-opt '--pass-pipeline=func.func(iree-linalg-ext-convert-attention-to-online-attention, iree-llvmgpu-lower-executable-target)'

- id: dispatch-config
  since: {iree: 3.12.0}
  for: [iree-opt]
  forward: pipelines.reconcile_through_dispatch_config
  summary: passes that set workgroup counts on the variant → on its module, through a dispatch config
  example:
    - iree-opt --pass-pipeline=hal.executable.variant(iree-codegen-reconcile-translation-info)
    - iree-opt '--pass-pipeline=hal.executable.variant(iree-codegen-create-dispatch-config, builtin.module(iree-codegen-reconcile-translation-info, iree-codegen-resolve-workgroup-count-hints), iree-codegen-propagate-dispatch-config)'

- id: codegen-pipelines-on-modules
  since: {iree: 3.12.0}
  for: [iree-opt]
  forward: pipelines.nest
  with:
    iree-codegen-linalg-to-spirv-pipeline: builtin.module
    iree-codegen-llvmcpu-configuration-pipeline: builtin.module
    iree-codegen-llvmcpu-lowering-pipeline: builtin.module
    iree-codegen-llvmgpu-nvvm-lowering-pipeline: builtin.module
    iree-codegen-llvmgpu-rocdl-lowering-pipeline: builtin.module
  summary: codegen pipelines on the variant → on its module
  example:
    - iree-opt --pass-pipeline=builtin.module(hal.executable(hal.executable.variant(iree-codegen-linalg-to-spirv-pipeline)))
    - iree-opt --pass-pipeline=builtin.module(hal.executable(hal.executable.variant(builtin.module(iree-codegen-linalg-to-spirv-pipeline))))

- id: im2col-pass
  since: {iree: 3.14.0}
  passes: {iree-global-opt-convert-conv2d-to-img2col: iree-global-opt-convert-conv-to-im2col}
  only: forward
  lossy: forward
  example: [iree-opt --iree-global-opt-convert-conv2d-to-img2col, iree-opt --iree-global-opt-convert-conv-to-im2col]
