# Ops whose own attributes moved out of their {dictionary}.

- id: strided-slice-keywords
  since: {mlir: 24, iree: 3.12.0}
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

- id: iree-properties
  since: {iree: 3.13.0}
  when: [hal.executable., util., _attention, .attention, inner_tiled]
  forward: attributes.to_properties
  backward: attributes.from_properties
  with:
    hal.executable.binary: format data mime_type
    hal.executable.export: workgroup_size subgroup_size workgroup_local_memory source_locs
    iree_codegen.inner_tiled: indexing_maps iterator_types kind permutations semantics
    iree_linalg_ext.attention: indexing_maps decomposition_config
    iree_linalg_ext.online_attention: indexing_maps decomposition_config
    util.buffer.alloc: alignment
    util.buffer.constant: alignment mime_type
    util.buffer.slice: alignment
    util.global: inlining_policy
    util.numeric.optional_narrow: min_value max_value
  summary: "{attributes} → <properties>"
  example:
    - "util.global private @g {inlining_policy = #util.inline.never, note} = 1 : i32"
    - "util.global private @g <inlining_policy = #util.inline.never> {note} = 1 : i32"
