# Ops whose own attributes moved out of their {dictionary}.

- id: strided-slice-keywords
  since: {mlir: 24, iree: 3.12.0}
  checks: true
  within: [vector.extract_strided_slice, vector.insert_strided_slice]
  syntax:
    "vector.extract_strided_slice ${v:value} {offsets = [$o], sizes = [$s], strides = [$t]}": "vector.extract_strided_slice $v offsets = [$o], sizes = [$s], strides = [$t]"
    "vector.extract_strided_slice ${v:value} {sizes = [$s], offsets = [$o], strides = [$t]}": "vector.extract_strided_slice $v offsets = [$o], sizes = [$s], strides = [$t]"
    "vector.insert_strided_slice ${v:values} {offsets = [$o], strides = [$t]}": "vector.insert_strided_slice $v offsets = [$o], strides = [$t]"
  summary: strided slices with {offsets = …} → with offsets = …
  given: "%v: vector<4xf32>"
  example:
    - "%0 = vector.extract_strided_slice %v {offsets = [1], sizes = [2], strides = [1]} : vector<4xf32> to vector<2xf32>"
    - "%0 = vector.extract_strided_slice %v offsets = [1], sizes = [2], strides = [1] : vector<4xf32> to vector<2xf32>"

- id: alignment-keyword
  since: {mlir: 24, iree: 3.12.0}
  checks: true
  within: [memref.alloc, memref.alloca]
  syntax:
    "{alignment = ${n:int} : i64}": alignment = $n
    "{alignment = ${n:int}}": alignment = $n
  only: forward
  given: ""
  example: ["%0 = memref.alloc() {alignment = 64 : i64} : memref<4xf32>", "%0 = memref.alloc() alignment = 64 : memref<4xf32>"]

- id: alignment-dictionary
  since: {mlir: 24, iree: 3.12.0}
  within: [memref.alloc, memref.alloca]
  syntax:
    ") {alignment = $n : i64}": ") alignment = ${n:int}"
  only: backward
  given: ""
  example: ["%0 = memref.alloc() {alignment = 64 : i64} : memref<4xf32>", "%0 = memref.alloc() alignment = 64 : memref<4xf32>"]

- id: gpu-matrix-keywords
  since: {mlir: 24, iree: 3.12.0}
  checks: true
  within: [gpu.subgroup_mma_load_matrix, gpu.subgroup_mma_store_matrix]
  syntax:
    "{leadDimension = ${n:int} : index, transpose}": leadDimension $n transpose
    "{leadDimension = ${n:int} : index}": leadDimension $n
  given: "%m: memref<32x32xf16, 3>, %i: index"
  example:
    - '%0 = gpu.subgroup_mma_load_matrix %m[%i, %i] {leadDimension = 32 : index, transpose} : memref<32x32xf16, 3> -> !gpu.mma_matrix<16x16xf16, "AOp">'
    - '%0 = gpu.subgroup_mma_load_matrix %m[%i, %i] leadDimension 32 transpose : memref<32x32xf16, 3> -> !gpu.mma_matrix<16x16xf16, "AOp">'

- id: scan-keywords
  since: {mlir: 24, iree: 3.12.0}
  within: [vector.scan]
  syntax: {"{inclusive = ${i:name}, reduction_dim = ${d:int} : i64}": "reduction_dim = $d, inclusive = $i"}
  given: "%w: vector<4x4xf32>, %v: vector<4xf32>"
  example:
    - "%0:2 = vector.scan <add>, %w, %v {inclusive = true, reduction_dim = 0 : i64} : vector<4x4xf32>, vector<4xf32>"
    - "%0:2 = vector.scan <add>, %w, %v reduction_dim = 0, inclusive = true : vector<4x4xf32>, vector<4xf32>"

- id: gpu-enum-attributes
  since: {mlir: 24, iree: 3.12.0}
  syntax: {"#gpu<dim ${d:name}>": "#gpu.dim<$d>"}
  given: ""
  example: ['%0 = "gpu.thread_id"() {dimension = #gpu<dim x>} : () -> index', '%0 = "gpu.thread_id"() {dimension = #gpu.dim<x>} : () -> index']

- id: attribute-keywords
  since: {mlir: 24, iree: 3.12.0}
  checks: true
  when: [nvgpu., transform., alignment]
  forward: attributes.to_keywords
  with:
    nvgpu.device_async_copy: bypassL1
    nvgpu.device_async_wait: numGroups
    nvgpu.ldmatrix: numTiles transpose
    nvgpu.mma.sync: mmaShape tf32Enabled
    transform.apply_patterns: apply_cse
    transform.loop.unroll: factor
    transform.split_handle: pass_through_empty_handle fail_on_payload_too_small overflow_result
    transform.structured.vectorize: vectorize_nd_extract
    vector.load: alignment
    vector.store: alignment
    transform.print: name assume_verified use_local_scope skip_regions
  summary: "{attributes} of NVGPU, vector and transform ops → keywords"
  given: "%m: memref<8x8xf16, 3>, %i: index"
  example:
    - "%0 = nvgpu.ldmatrix %m[%i, %i] {transpose = true, numTiles = 2 : i32} : memref<8x8xf16, 3> -> vector<2x2xf16>"
    - "%0 = nvgpu.ldmatrix %m[%i, %i] numTiles = 2 transpose = true : memref<8x8xf16, 3> -> vector<2x2xf16>"

- id: mfma-keywords
  since: {mlir: 24, iree: 3.12.0}
  when: [amdgpu.mfma]
  forward: attributes.mfma_keywords
  summary: "{attributes} of amdgpu.mfma → keywords"
  given: "%a: f32, %c: vector<16xf32>"
  example:
    - "%0 = amdgpu.mfma 16x16x1 %a * %a + %c {blocks = 4 : i32, cbsz = 1 : i32} blgp = none : f32, f32, vector<16xf32>"
    - "%0 = amdgpu.mfma blocks(4) 16x16x1 %a * %a + %c cbsz(1) : f32, f32, vector<16xf32>"

- id: alloc-tensor-memory-space
  since: {mlir: 24, iree: 3.12.0}
  checks: true
  syntax:
    "bufferization.alloc_tensor($sizes) {memory_space = $space}": "bufferization.alloc_tensor($sizes) <{memory_space = $space}>"
    "bufferization.alloc_tensor($sizes) copy($v) {memory_space = $space}": "bufferization.alloc_tensor($sizes) copy($v) <{memory_space = $space}>"
  summary: bufferization.alloc_tensor with {memory_space} → with <{memory_space}>
  given: ""
  example:
    - "%0 = bufferization.alloc_tensor() {memory_space = 1 : i64} : tensor<4xf32>"
    - "%0 = bufferization.alloc_tensor() <{memory_space = 1 : i64}> : tensor<4xf32>"

- id: nontemporal-keyword
  since: {mlir: 24, iree: 3.12.0}
  within: [memref.load, memref.store]
  syntax: {"{nontemporal = ${b:true|false}}": nontemporal($b)}
  given: "%m: memref<f32>"
  example: ["%0 = memref.load %m[] {nontemporal = true} : memref<f32>", "%0 = memref.load %m[] nontemporal(true) : memref<f32>"]

- id: transform-properties
  since: {mlir: 24, iree: 3.12.0}
  when: [transform.]
  forward: attributes.to_properties
  backward: attributes.from_properties
  with:
    transform.bufferization.one_shot_bufferize: bufferize_function_boundaries
    transform.get_parent_op: isolated_from_above allow_empty_results op_name deduplicate nth_parent
    transform.structured.pad: padding_values padding_dimensions nofold_flags transpose_paddings copy_back_op
    transform.structured.promote: operands_to_promote use_alloca
    transform.structured.split_reduction: split_factor insert_split_dimension inner_parallel
    transform.structured.vectorize_children_and_apply_patterns: vectorize_padding vectorize_nd_extract
  summary: "{attributes} of transform ops → <properties>"
  given: "%h: !transform.any_op"
  example:
    - "%0 = transform.get_parent_op %h {isolated_from_above} : (!transform.any_op) -> !transform.any_op"
    - "%0 = transform.get_parent_op %h <isolated_from_above> : (!transform.any_op) -> !transform.any_op"

- id: iree-transform-properties
  since: {iree: 3.12.0}
  when: [transform.iree.]
  forward: attributes.to_properties
  backward: attributes.from_properties
  with:
    transform.iree.*: >-
      depth experimental padding_size_bits peel_epilogue print_conflicts target_gpu test_analysis_only
      test_conversion use_mma_sync use_wmma warp_size workgroup_size
  summary: "{attributes} of transform.iree ops → <properties>"
  given: "%h: !transform.any_op"
  example:
    - "%0 = transform.iree.pipeline_shared_memory_copies %h {depth = 3 : i64, peel_epilogue} : (!transform.any_op) -> !transform.any_op"
    - "%0 = transform.iree.pipeline_shared_memory_copies %h <depth = 3, peel_epilogue> : (!transform.any_op) -> !transform.any_op"

- id: iree-properties
  since: {iree: 3.13.0}
  when: [hal.executable., util., _attention, .attention, inner_tiled, iree_vector_ext.]
  forward: attributes.to_properties
  backward: attributes.from_properties
  with:
    hal.executable.binary: format data mime_type
    hal.executable.export: workgroup_size subgroup_size workgroup_local_memory source_locs
    iree_codegen.inner_tiled: indexing_maps iterator_types kind permutations semantics
    iree_linalg_ext.attention: indexing_maps decomposition_config
    iree_linalg_ext.online_attention: indexing_maps decomposition_config
    iree_vector_ext.to_layout: shared_memory_conversion
    iree_vector_ext.transfer_gather: indexing_maps
    iree_vector_ext.transfer_scatter: indexing_maps
    util.buffer.alloc: alignment
    util.buffer.constant: alignment mime_type
    util.buffer.slice: alignment
    util.global: inlining_policy
    util.numeric.optional_narrow: min_value max_value
  summary: "{attributes} → <properties>"
  example:
    - "util.global private @g {inlining_policy = #util.inline.never, note} = 1 : i32"
    - "util.global private @g <inlining_policy = #util.inline.never> {note} = 1 : i32"

- id: llvm-alignment-property
  since: {mlir: 24, iree: 3.13.0}
  checks: true
  when: [llvm.load, llvm.store]
  forward: attributes.to_properties
  backward: attributes.from_properties
  with: {llvm.load: alignment, llvm.store: alignment}
  summary: llvm.load and llvm.store with {alignment} → with <alignment>
  given: "%p: !llvm.ptr"
  example:
    - "%0 = llvm.load %p {alignment = 8 : i64} : !llvm.ptr -> f32"
    - "%0 = llvm.load %p <alignment = 8> : !llvm.ptr -> f32"
