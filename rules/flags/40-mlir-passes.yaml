# Upstream passes, as options and inside pipelines.

- id: structured-control-flow-passes
  since: {mlir: 11, iree: 20200513}
  passes: {convert-loop-to-std: convert-scf-to-std, convert-loops-to-gpu: convert-affine-for-to-gpu}
  only: forward
  example: [mlir-opt -convert-loop-to-std, mlir-opt -convert-scf-to-std]

- id: standard-dialect-passes
  since: {mlir: 15, iree: 20220301}
  passes:
    convert-scf-to-std: convert-scf-to-cf
    tosa-to-standard: tosa-to-arith tosa-to-tensor
    convert-std-to-llvm: convert-func-to-llvm convert-cf-to-llvm
    convert-std-to-spirv: convert-func-to-spirv convert-cf-to-spirv
    std-bufferize: tensor-bufferize
  only: forward
  example: [mlir-opt -convert-std-to-spirv, mlir-opt -convert-func-to-spirv -convert-cf-to-spirv]

- id: passes-split-from-standard
  since: {mlir: 15, iree: 20220301}
  backward: pipelines.merge_passes
  for: [mlir-opt, iree-opt]
  with:
    convert-scf-to-cf: convert-scf-to-std
    convert-func-to-llvm: convert-std-to-llvm
    convert-cf-to-llvm: convert-std-to-llvm
    convert-func-to-spirv: convert-std-to-spirv
    convert-cf-to-spirv: convert-std-to-spirv
    convert-tensor-to-spirv: convert-std-to-spirv
    tosa-to-arith: tosa-to-standard
    tosa-to-tensor: tosa-to-standard
  summary: the standard dialect's conversions → those split from them
  example: [mlir-opt -convert-std-to-spirv, mlir-opt -convert-tensor-to-spirv -convert-func-to-spirv]

- id: function-anchor
  since: {mlir: 15, iree: 20220321}
  passes: {builtin.func: func.func, func: func.func}
  example: [mlir-opt -pass-pipeline=builtin.func(cse), mlir-opt -pass-pipeline=func.func(cse)]

- id: passes-of-16
  since: {mlir: 16, iree: 20221005}
  passes:
    fold-memref-subview-ops: fold-memref-alias-ops
    linalg-init-tensor-to-alloc-tensor: empty-tensor-to-alloc-tensor
    eliminate-alloc-tensors: eliminate-empty-tensors
    spv.module: spirv.module
    spv.func: spirv.func
  example: [mlir-opt -fold-memref-subview-ops, mlir-opt -fold-memref-alias-ops]

- id: pipeline-anchor
  since: {mlir: 16, iree: 20221104}
  # Before, a wrapped pipeline is accepted and runs on nothing.
  for: [mlir-opt, iree-opt]
  forward: pipelines.anchor
  backward: pipelines.unanchor
  summary: pipeline → builtin.module(pipeline)
  example: [mlir-opt -pass-pipeline=func.func(cse), mlir-opt -pass-pipeline=builtin.module(func.func(cse))]

- id: passes-of-17
  since: {mlir: 17, iree: 20230128}
  passes:
    convert-memref-to-llvm: finalize-memref-to-llvm
    scf-parallel-loop-collapsing: test-scf-parallel-loop-collapsing
  example: [mlir-opt -convert-memref-to-llvm, mlir-opt -finalize-memref-to-llvm]

- id: passes-of-18
  since: {mlir: 18}
  passes:
    sparse-compiler: sparsifier
    post-sparsification-rewrite: lower-sparse-ops-to-foreach
    test-lower-to-nvvm: gpu-lower-to-nvvm-pipeline
    test-transform-dialect-interpreter: transform-interpreter
  example: [mlir-opt -sparse-compiler, mlir-opt -sparsifier]

- id: linalg-to-llvm-did-nothing
  since: {mlir: 18}
  passes: {convert-linalg-to-llvm: ""}
  example: [mlir-opt -convert-linalg-to-llvm -cse, mlir-opt -cse]

- id: dialect-bufferization
  since: {mlir: 19}
  passes:
    arith-bufferize: one-shot-bufferize
    bufferization-bufferize: one-shot-bufferize
    linalg-bufferize: one-shot-bufferize
    shape-bufferize: one-shot-bufferize
    tensor-bufferize: one-shot-bufferize
    vector-bufferize: one-shot-bufferize
  only: forward
  lossy: forward
  example: [mlir-opt -linalg-bufferize, mlir-opt -one-shot-bufferize]

- id: function-bufferization
  since: {mlir: 20}
  passes:
    func-bufferize: one-shot-bufferize=bufferize-function-boundaries
    scf-bufferize: one-shot-bufferize
    finalizing-bufferize: ""
  only: forward
  lossy: forward
  example: [mlir-opt -func-bufferize -finalizing-bufferize, mlir-opt -one-shot-bufferize=bufferize-function-boundaries]

- id: passes-of-20
  since: {mlir: 20}
  passes:
    math-legalize-to-f32: math-extend-to-supported-types
    openacc-legalize-data: openacc-legalize-data-values
  example: [mlir-opt -math-legalize-to-f32, mlir-opt -math-extend-to-supported-types]

- id: convert-to-spirv-is-a-test-pass
  since: {mlir: 21}
  passes: {convert-to-spirv: test-convert-to-spirv}
  example: [mlir-opt -convert-to-spirv, mlir-opt -test-convert-to-spirv]

- id: buffer-deallocation
  since: {mlir: 21}
  passes: {buffer-deallocation: buffer-deallocation-pipeline}
  only: forward
  lossy: forward
  example: [mlir-opt -buffer-deallocation, mlir-opt -buffer-deallocation-pipeline]

- id: passes-of-22
  since: {mlir: 22}
  passes:
    convert-mesh-to-mpi: convert-shard-to-mpi
    mesh-spmdization: shard-partition
    linalg-named-op-conversion: simplify-depthwise-conv
    test-expand-math: math-expand-ops
  example: [mlir-opt -linalg-named-op-conversion, mlir-opt -simplify-depthwise-conv]

- id: region-simplify-levels
  since: {mlir: 19, iree: 20240724}
  for: [mlir-opt, iree-opt, iree-compile]
  forward: pipelines.respell_pass_options
  only: forward
  # Simplifying regions used to include merging blocks.
  with: {region-simplify=true: region-simplify=aggressive, region-simplify=false: region-simplify=disabled}
  summary: region-simplify=true or false → aggressive or disabled
  example:
    - mlir-opt --pass-pipeline=builtin.module(canonicalize{region-simplify=true})
    - mlir-opt --pass-pipeline=builtin.module(canonicalize{region-simplify=aggressive})

- id: region-simplify-switch
  since: {mlir: 19, iree: 20240724}
  for: [mlir-opt, iree-opt, iree-compile]
  backward: pipelines.respell_pass_options
  only: backward
  with:
    region-simplify=normal: region-simplify=true
    region-simplify=aggressive: region-simplify=true
    region-simplify=disabled: region-simplify=false
  lossy: backward
  summary: region-simplify=true or false → a level
  example:
    - mlir-opt --canonicalize=region-simplify=true
    - mlir-opt --canonicalize=region-simplify=normal

- id: transform-interpreter
  since: {mlir: 19}
  passes: {test-transform-dialect-interpreter: transform-interpreter}
  only: forward
  example: [mlir-opt --test-transform-dialect-interpreter, mlir-opt --transform-interpreter]
