# What IREE's commits call the things that reports name. Letter case and word endings do not matter.

# Words that say nothing about a bug.
stop_words: >-
  a about after all an and any are as at be bug but by can cannot compilation compile compiler crash do does doesn
  due during error explicitly fail failure for from get got has have if in into iree is issue it its marked mlir
  model must no not of on op operation or should that the this to use using was when while with without

# Words in the paths and titles of each backend's code.
backends:
  llvm-cpu: [llvmcpu, cpu, ukernel]
  vulkan-spirv: [spirv, vulkan, gpu]
  metal-spirv: [spirv, metal, gpu]
  webgpu-spirv: [spirv, webgpu, gpu]
  cuda: [llvmgpu, cuda, nvvm, gpu]
  rocm: [llvmgpu, rocm, rocdl, hip, amdgpu, gpu]
  vmvx: [vmvx, cpu]

# Dialects that come in through an importer or a plugin of their own.
frontends: [stablehlo, chlo, tosa, torch, onnx, iree_linalg_ext]

# Each row holds names for one computation at different levels of the compiler.
related:
  - [conv, convolution, conv2d, im2col, igemm]
  - [matmul, mm, bmm, gemm, dot_general, contraction]
  - [scatter, index_put]
  - [gather, index_select, embedding]
  - [scan, cumsum, cumprod]
  - [reduction, reduce, sum, mean, layer_norm, layernorm, batchnorm, softmax, argmax]
  - [attention, sdpa]
  - [reshape, expand_shape, collapse_shape]
  - [transpose, permute]
  - [dynamic, dyn]

# A check late in the pipeline reports these classes, but what decides them lies elsewhere.
causes:
  shared-memory: &tiling [config, tile, fuse, dispatch creation]
  large-vector: *tiling
  stack-limit: *tiling
  unbounded-stack: [bufferize, tile, fuse, dispatch creation]
  distribution: *tiling
  broken-ir: [fuse, dispatch creation]
  materialization: [type converter, emulate]
  undefined-symbol: [math, libm, expand]
