# IREE's GPU and VectorExt dialects.

- id: inner-tiled
  since: {iree: 3.6.0}
  names:
    "#iree_gpu.iterator_type": "#linalg.iterator_type"
    transform.apply_patterns.iree.drop_multi_mma_unit_dims: transform.apply_patterns.iree.drop_inner_tiled_unit_dims
    transform.apply_patterns.iree.lower_multi_mma: transform.apply_patterns.iree.lower_inner_tiled
    transform.iree.distribute_multi_mma: transform.iree.distribute_inner_tiled
  syntax: {'"iree_gpu.multi_mma"]': '"iree_codegen.inner_tiled"]'}
  when: [multi_mma, "#iree_gpu.iterator_type"]
  only: forward
  forward: gpu.to_inner_tiled
  summary: iree_gpu.multi_mma → iree_codegen.inner_tiled
  given: "%a: vector<4xf16>, %c: vector<4xf32>"
  example:
    - "%0 = iree_gpu.multi_mma %a, %a, %c {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = [], kind = #iree_gpu.mma_layout<MFMA_F32_16x16x16_F16>} : vector<4xf16>, vector<4xf16> into vector<4xf32>"
    - "%0 = iree_codegen.inner_tiled ins(%a, %a) outs(%c) {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = [], kind = #iree_gpu.mma_layout<MFMA_F32_16x16x16_F16>} : vector<4xf16>, vector<4xf16> into vector<4xf32>"

- id: virtual-intrinsic-keyword
  since: {iree: 3.7.0}
  checks: true
  syntax: {"#iree_gpu.virtual_mma_layout<intrinsic = ${i:name}>": "#iree_gpu.virtual_mma_layout<$i>"}
  example:
    - "module attributes {a.b = #iree_gpu.virtual_mma_layout<intrinsic = VMFMA_F32_16x16x32_F16>} {}"
    - "module attributes {a.b = #iree_gpu.virtual_mma_layout<VMFMA_F32_16x16x32_F16>} {}"

- id: lane-basis
  since: {iree: 3.7.0}
  checks: true
  # The other key is accepted and ignored.
  syntax: {thread_basis =: lane_basis =}
  example:
    - "module attributes {a.b = #iree_gpu.lowering_config<{thread_basis = [[2, 32], [0, 1]]}>} {}"
    - "module attributes {a.b = #iree_gpu.lowering_config<{lane_basis = [[2, 32], [0, 1]]}>} {}"

- id: subgroup-basis
  since: {iree: 3.8.0}
  when: [subgroup_m_count]
  forward: gpu.counts_to_basis
  lossy: forward
  summary: subgroup_m_count, subgroup_n_count → subgroup_basis
  example:
    - "module attributes {a.b = #iree_gpu.lowering_config<{workgroup = [1, 32, 128, 0], subgroup_m_count = 1, subgroup_n_count = 4}>} {}"
    - "module attributes {a.b = #iree_gpu.lowering_config<{workgroup = [1, 32, 128, 0], subgroup_basis = [[1, 1, 4, 1], [0, 1, 2, 3]]}>} {}"

- id: mma-schedule
  since: {iree: 3.8.0}
  when: [mma_schedule]
  forward: gpu.drop_mma_schedule
  lossy: forward
  summary: mma_schedule dropped
  example:
    - "func.func private @f() attributes {a.b, mma_schedule = #iree_gpu.mma_schedule<intrinsic = #iree_gpu.mma_layout<MFMA_F32_16x16x16_F16>, subgroup_m_count = 3, subgroup_n_count = 1>}"
    - "func.func private @f() attributes {a.b}"

- id: mma-semantics
  since: {iree: 3.9.0}
  when: [iree_codegen.inner_tiled]
  forward: gpu.add_mma_semantics
  lossy: forward
  summary: semantics added to iree_codegen.inner_tiled, as its types suggest
  given: "%a: tensor<16x16xf16>, %c: tensor<16x16xf32>"
  example:
    - "%0 = iree_codegen.inner_tiled ins(%a, %a) outs(%c) {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = [], kind = #iree_gpu.mma_layout<MFMA_F32_16x16x16_F16>} : tensor<16x16xf16>, tensor<16x16xf16> into tensor<16x16xf32>"
    - "%0 = iree_codegen.inner_tiled ins(%a, %a) outs(%c) {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = [], kind = #iree_gpu.mma_layout<MFMA_F32_16x16x16_F16>, semantics = #iree_gpu.mma_semantics<distributed = false, opaque = true>} : tensor<16x16xf16>, tensor<16x16xf16> into tensor<16x16xf32>"

- id: prefetch-stages
  since: {iree: 3.10.0}
  checks: true
  syntax:
    prefetch_shared_memory = true: prefetch_num_stages = 2
    prefetch_shared_memory = false: prefetch_num_stages = 0
  example:
    - "module attributes {a.b = #iree_gpu.pipeline_options<prefetch_shared_memory = true>} {}"
    - "module attributes {a.b = #iree_gpu.pipeline_options<prefetch_num_stages = 2>} {}"

- id: gather-indexing-maps
  since: {iree: 3.11.0}
  when: [iree_vector_ext.transfer_gather]
  forward: gpu.gather_with_indexing_maps
  # The new form has no in_bounds: only a mask keeps it from reading outside its source.
  lossy: forward
  summary: iree_vector_ext.transfer_gather → with indexing_maps
  given: "%t: tensor<9x3xf32>, %i: index, %rows: vector<5xindex>, %z: f32, %m: vector<5x3xi1>"
  example:
    - "%0 = iree_vector_ext.transfer_gather %t[%i, %i] [%rows: vector<5xindex>, None], %z, %m {indexed_maps = [affine_map<(r, c) -> (r)>], permutation_map = affine_map<(r, c) -> (c, r)>} : tensor<9x3xf32>, vector<3x5xf32>"
    - "%0 = iree_vector_ext.transfer_gather %t[%i, %i] [%rows : vector<5xindex>], %z, %m {indexing_maps = [affine_map<(d0, d1)[s0] -> (s0, d0)>, affine_map<(d0, d1)[s0] -> (d1)>, affine_map<(d0, d1)[s0] -> (d1, d0)>]} : tensor<9x3xf32>, vector<3x5xf32>, vector<5x3xi1>"

- id: shared-memory-conversion-value
  since: {iree: 3.12.0}
  within: [iree_vector_ext.to_layout]
  syntax:
    "shared_memory_conversion}": "shared_memory_conversion = #iree_gpu.derived_thread_config}"
    "shared_memory_conversion,": "shared_memory_conversion = #iree_gpu.derived_thread_config,"
  summary: shared_memory_conversion → with the way to copy
  given: "%v: vector<2xf32>"
  example:
    - "%0 = iree_vector_ext.to_layout %v to layout(#iree_vector_ext.nested_layout<subgroup_tile = [1], batch_tile = [1], outer_tile = [1], thread_tile = [1], element_tile = [2], subgroup_strides = [0], thread_strides = [0]>) {shared_memory_conversion} : vector<2xf32>"
    - "%0 = iree_vector_ext.to_layout %v to layout(#iree_vector_ext.nested_layout<subgroup_tile = [1], batch_tile = [1], outer_tile = [1], thread_tile = [1], element_tile = [2], subgroup_strides = [0], thread_strides = [0]>) {shared_memory_conversion = #iree_gpu.derived_thread_config} : vector<2xf32>"
