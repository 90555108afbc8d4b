# IREE's LinalgExt and Encoding dialects.

- id: scatter-dimension-map
  since: {iree: 20221020}
  when: [iree_linalg_ext.scatter]
  forward: linalg_ext.add_dimension_map
  summary: dimension_map added to iree_linalg_ext.scatter
  given: "%u: tensor<3xf32>, %i: tensor<3x1xi32>, %o: tensor<8xf32>"
  example:
    - "%0 = iree_linalg_ext.scatter unique_indices(true) ins(%u, %i : tensor<3xf32>, tensor<3x1xi32>) outs(%o : tensor<8xf32>) { ^bb0(%a: f32, %b: f32): iree_linalg_ext.yield %a : f32 } -> tensor<8xf32>"
    - "%0 = iree_linalg_ext.scatter dimension_map = [0] unique_indices(true) ins(%u, %i : tensor<3xf32>, tensor<3x1xi32>) outs(%o : tensor<8xf32>) { ^bb0(%a: f32, %b: f32): iree_linalg_ext.yield %a : f32 } -> tensor<8xf32>"

- id: attention-scale
  since: {iree: 20240301}
  when: [iree_linalg_ext.attention]
  forward: linalg_ext.add_scale
  summary: a scale of 1 added to iree_linalg_ext.attention
  given: "%a: tensor<1x4x4xf32>"
  example:
    - "%0 = iree_linalg_ext.attention ins(%a, %a, %a : tensor<1x4x4xf32>, tensor<1x4x4xf32>, tensor<1x4x4xf32>) outs(%a : tensor<1x4x4xf32>) -> tensor<1x4x4xf32>"
    - |
      %scale_1 = arith.constant 1.0 : f32
      %0 = iree_linalg_ext.attention ins(%a, %a, %a, %scale_1 : tensor<1x4x4xf32>, tensor<1x4x4xf32>, tensor<1x4x4xf32>, f32) outs(%a : tensor<1x4x4xf32>) -> tensor<1x4x4xf32>

- id: attention-maps
  since: {iree: 20240724}
  syntax:
    iree_linalg_ext.attention ins: "iree_linalg_ext.attention {indexing_maps = [affine_map<(d0, d1, d2, d3, d4) -> (d0, d1, d2)>, affine_map<(d0, d1, d2, d3, d4) -> (d0, d3, d2)>, affine_map<(d0, d1, d2, d3, d4) -> (d0, d3, d4)>, affine_map<(d0, d1, d2, d3, d4) -> (d0, d1, d4)>]} ins"
  summary: iree_linalg_ext.attention → with indexing maps
  given: "%a: tensor<1x4x4xf32>, %s: f32"
  example:
    - "%0 = iree_linalg_ext.attention ins(%a, %a, %a, %s : tensor<1x4x4xf32>, tensor<1x4x4xf32>, tensor<1x4x4xf32>, f32) outs(%a : tensor<1x4x4xf32>) -> tensor<1x4x4xf32>"
    - "%0 = iree_linalg_ext.attention {indexing_maps = [affine_map<(d0, d1, d2, d3, d4) -> (d0, d1, d2)>, affine_map<(d0, d1, d2, d3, d4) -> (d0, d3, d2)>, affine_map<(d0, d1, d2, d3, d4) -> (d0, d3, d4)>, affine_map<(d0, d1, d2, d3, d4) -> (d0, d1, d4)>]} ins(%a, %a, %a, %s : tensor<1x4x4xf32>, tensor<1x4x4xf32>, tensor<1x4x4xf32>, f32) outs(%a : tensor<1x4x4xf32>) -> tensor<1x4x4xf32>"

- id: attention-region
  since: {iree: 20241104}
  when: [attention]
  forward: linalg_ext.add_score_region
  backward: linalg_ext.drop_score_region
  summary: attention → with a map for its scale and a region
  given: "%a: tensor<4x4xf32>, %s: f32"
  example:
    - "%0 = iree_linalg_ext.attention {indexing_maps = [affine_map<(m, k, j, n) -> (m, k)>, affine_map<(m, k, j, n) -> (j, k)>, affine_map<(m, k, j, n) -> (j, n)>, affine_map<(m, k, j, n) -> (m, n)>]} ins(%a, %a, %a, %s : tensor<4x4xf32>, tensor<4x4xf32>, tensor<4x4xf32>, f32) outs(%a : tensor<4x4xf32>) -> tensor<4x4xf32>"
    - "%0 = iree_linalg_ext.attention {indexing_maps = [affine_map<(m, k, j, n) -> (m, k)>, affine_map<(m, k, j, n) -> (j, k)>, affine_map<(m, k, j, n) -> (j, n)>, affine_map<(m, k, j, n) -> ()>, affine_map<(m, k, j, n) -> (m, n)>]} ins(%a, %a, %a, %s : tensor<4x4xf32>, tensor<4x4xf32>, tensor<4x4xf32>, f32) outs(%a : tensor<4x4xf32>) { ^bb0(%score_1: f32): iree_linalg_ext.yield %score_1 : f32 } -> tensor<4x4xf32>"

- id: linalg-ext-reverse
  since: {iree: 20240724}
  when: [iree_linalg_ext.reverse]
  forward: linalg_ext.reverse_to_generic
  lossy: forward
  summary: iree_linalg_ext.reverse → linalg.generic
  given: "%a: tensor<3xf32>, %o: tensor<3xf32>"
  example:
    - "%0 = iree_linalg_ext.reverse dimensions(dense<0> : tensor<1xi64>) ins(%a : tensor<3xf32>) outs(%o : tensor<3xf32>) : tensor<3xf32>"
    - |
      %0 = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} outs(%o : tensor<3xf32>) {
      ^bb0(%out_1: f32):
        %index_2 = linalg.index 0 : index
        %axis_3 = arith.constant 0 : index
        %size_4 = tensor.dim %a, %axis_3 : tensor<3xf32>
        %mirrored_5 = affine.apply affine_map<(i)[n] -> (n - 1 - i)>(%index_2)[%size_4]
        %element_6 = tensor.extract %a[%mirrored_5] : tensor<3xf32>
        linalg.yield %element_6 : f32
      } -> tensor<3xf32>

- id: encoding-dialect
  since: {iree: 20240621}
  names:
    iree_linalg_ext.set_encoding: iree_encoding.set_encoding
    iree_linalg_ext.unset_encoding: iree_encoding.unset_encoding
    iree_linalg_ext.upper_bound_tile_size: iree_encoding.upper_bound_tile_size
    "#iree_linalg_ext.encoding": "#iree_encoding.encoding"
  example:
    - "func.func private @f(tensor<4x4xf32, #iree_linalg_ext.encoding<role = LHS, element_types = [f32, f32, f32]>>)"
    - "func.func private @f(tensor<4x4xf32, #iree_encoding.encoding<role = LHS, element_types = [f32, f32, f32]>>)"

- id: encoding-operand-index
  since: {iree: 20240724}
  when: ["#iree_encoding.encoding"]
  forward: linalg_ext.role_to_operand_index
  summary: an encoding's role → its operand_index
  example:
    - "func.func private @f(tensor<4x4xf32, #iree_encoding.encoding<MATMUL_I8I8I32_RHS>>)"
    - "func.func private @f(tensor<4x4xf32, #iree_encoding.encoding<operand_index = 1, op_type = matmul, element_types = [i8, i8, i32]>>)"

- id: unset-encoding-dimensions
  since: {iree: 3.0.0}
  when: [iree_encoding.unset_encoding]
  forward: linalg_ext.add_result_dimensions
  summary: iree_encoding.unset_encoding → with its result's dynamic sizes
  given: "%a: tensor<?xf32, #iree_encoding.encoding<operand_index = 1, op_type = matmul, element_types = [f32]>>"
  example:
    - "%0 = iree_encoding.unset_encoding %a : tensor<?xf32, #iree_encoding.encoding<operand_index = 1, op_type = matmul, element_types = [f32]>> -> tensor<?xf32>"
    - |
      %axis_2 = arith.constant 0 : index
      %size_1 = tensor.dim %a, %axis_2 : tensor<?xf32, #iree_encoding.encoding<operand_index = 1, op_type = matmul, element_types = [f32]>>
      %0 = iree_encoding.unset_encoding %a : tensor<?xf32, #iree_encoding.encoding<operand_index = 1, op_type = matmul, element_types = [f32]>> -> tensor<?xf32>{%size_1}

- id: encoding-layouts
  since: {iree: 3.4.0}
  when: [layouts =]
  forward: linalg_ext.encoding_to_layout
  lossy: forward
  summary: "an encoding with layouts → #iree_encoding.layout"
  example:
    - "func.func private @f(tensor<4x4xf32, #iree_encoding.encoding<operand_index = 1, op_type = matmul, element_types = [f32], layouts = [#iree_encoding.pad_encoding_layout<[0, 4]>]>>)"
    - "func.func private @f(tensor<4x4xf32, #iree_encoding.layout<[#iree_encoding.pad_encoding_layout<[0, 4]>]>>)"

- id: encoding-padding-hints
  since: {iree: 3.4.0}
  when: ["#iree_encoding.encoding"]
  forward: linalg_ext.drop_encoding_hints
  lossy: forward
  summary: an encoding's padding hints dropped
  example:
    - "func.func private @f(tensor<4x4xf32, #iree_encoding.encoding<operand_index = 1, op_type = matmul, element_types = [f32, f32, f32], round_dims_to = array<i64: 4, 4, 4>>>)"
    - "func.func private @f(tensor<4x4xf32, #iree_encoding.encoding<operand_index = 1, op_type = matmul, element_types = [f32, f32, f32]>>)"

- id: encoding-names
  since: {iree: 3.6.0}
  names:
    "#iree_encoding.identity_encoding": "#iree_encoding.identity"
    "#iree_encoding.testing_encoding": "#iree_encoding.testing"
    "#iree_encoding.unknown_encoding": "#iree_encoding.unknown"
    "#iree_encoding.pad_encoding_layout": "#iree_encoding.padding"
    "#iree_encoding.specialized_encoding": "#iree_encoding.specialized"
    "#iree_encoding.unspecialized_encoding": "#iree_encoding.specialization_resolver"
    "#iree_encoding.unsupported_encoding": "#iree_encoding.unsupported_resolver"
    "#iree_cpu.cpu_encoding_layout": "#iree_cpu.cpu_encoding_resolver"
    "#iree_cpu.vmvx_encoding_layout": "#iree_cpu.vmvx_encoding_resolver"
    "#iree_gpu.gpu_encoding_layout": "#iree_gpu.gpu_encoding_resolver"
    "#iree_gpu.gpu_pad_layout": "#iree_gpu.gpu_padding_resolver"
  example:
    - "func.func private @f(tensor<4xf32, #iree_encoding.testing_encoding<>>)"
    - "func.func private @f(tensor<4xf32, #iree_encoding.testing<>>)"

- id: linalg-ext-pack
  since: {iree: 3.11.0}
  syntax:
    "iree_linalg_ext.${op:pack|unpack} ${a:attrs} $operands : (${from:term} ${to:term}) -> ${result:term}": "linalg.$op $operands $a : $from -> $to"
  only: forward
  given: "%a: tensor<4xf32>, %b: tensor<2x2xf32>"
  example:
    - "%0 = iree_linalg_ext.pack %a inner_dims_pos = [0] inner_tiles = [2] into %b : (tensor<4xf32> tensor<2x2xf32>) -> tensor<2x2xf32>"
    - "%0 = linalg.pack %a inner_dims_pos = [0] inner_tiles = [2] into %b : tensor<4xf32> -> tensor<2x2xf32>"

- id: map-store
  since: {iree: 3.11.0}
  names: {iree_linalg_ext.map_scatter: iree_linalg_ext.map_store, iree_linalg_ext.map_gather: iree_linalg_ext.map_load}
  given: "%a: tensor<4xf32>, %t: i1"
  example:
    - "%0 = iree_linalg_ext.map_scatter %a into %a { ^bb0(%i: index): iree_linalg_ext.yield %i, %t : index, i1 } : tensor<4xf32> into tensor<4xf32> -> tensor<4xf32>"
    - "%0 = iree_linalg_ext.map_store %a into %a { ^bb0(%i: index): iree_linalg_ext.yield %i, %t : index, i1 } : tensor<4xf32> into tensor<4xf32> -> tensor<4xf32>"

- id: sort-inputs
  since: {iree: 3.14.0}
  when: [iree_linalg_ext.sort]
  forward: linalg_ext.sort_into_new_tensors
  syntax:
    "iree_linalg_ext.sort $a dimension($d) outs($in)": "iree_linalg_ext.sort ${a:attrs} dimension(${d:int}) ins($in) outs($out)"
  summary: iree_linalg_ext.sort in place → from inputs to outputs
  given: "%a: tensor<4xi32>"
  example:
    - "%0 = iree_linalg_ext.sort dimension(0) outs(%a : tensor<4xi32>) { ^bb0(%x: i32, %y: i32): %c = arith.cmpi slt, %x, %y : i32\niree_linalg_ext.yield %c : i1 } -> tensor<4xi32>"
    - "%sorted_1 = tensor.empty() : tensor<4xi32>\n%0 = iree_linalg_ext.sort dimension(0) ins(%a : tensor<4xi32>) outs(%sorted_1 : tensor<4xi32>) { ^bb0(%x: i32, %y: i32): %c = arith.cmpi slt, %x, %y : i32\niree_linalg_ext.yield %c : i1 } -> tensor<4xi32>"
    - "%sorted_1 = tensor.empty() : tensor<4xi32>\n%0 = iree_linalg_ext.sort dimension(0) outs(%a : tensor<4xi32>) { ^bb0(%x: i32, %y: i32): %c = arith.cmpi slt, %x, %y : i32\niree_linalg_ext.yield %c : i1 } -> tensor<4xi32>"

- id: im2col-k-order
  since: {iree: 3.4.0}
  when: [iree_linalg_ext.im2col]
  forward: linalg_ext.add_im2col_k_order
  backward: linalg_ext.drop_im2col_k_order
  summary: iree_linalg_ext.im2col → with input_k_perm
  given: "%a: tensor<1x9x2xf32>, %b: tensor<1x4x6xf32>"
  example:
    - "%0 = iree_linalg_ext.im2col strides = [2] dilations = [1] kernel_size = [3] m_offset = [0] * [1] k_offset = [0] * [1] batch_pos = [0] m_pos = [1] k_pos = [2] ins(%a : tensor<1x9x2xf32>) outs(%b : tensor<1x4x6xf32>) -> tensor<1x4x6xf32>"
    - "%0 = iree_linalg_ext.im2col strides = [2] dilations = [1] kernel_size = [3] m_offset = [0] * [1] k_offset = [0] * [1] batch_pos = [0] m_pos = [1] k_pos = [2] input_k_perm = [0, 1] ins(%a : tensor<1x9x2xf32>) outs(%b : tensor<1x4x6xf32>) -> tensor<1x4x6xf32>"

- id: im2col-output-order
  since: {iree: 3.9.0}
  when: [iree_linalg_ext.im2col]
  forward: linalg_ext.add_im2col_output_order
  backward: linalg_ext.drop_im2col_output_order
  summary: iree_linalg_ext.im2col → with output_perm
  given: "%a: tensor<1x9x2xf32>, %b: tensor<1x4x6xf32>"
  example:
    - "%0 = iree_linalg_ext.im2col strides = [2] dilations = [1] kernel_size = [3] m_offset = [0] * [1] k_offset = [0] * [1] batch_pos = [0] m_pos = [1] k_pos = [2] input_k_perm = [0, 1] ins(%a : tensor<1x9x2xf32>) outs(%b : tensor<1x4x6xf32>) -> tensor<1x4x6xf32>"
    - "%0 = iree_linalg_ext.im2col strides = [2] dilations = [1] kernel_size = [3] m_offset = [0] * [1] k_offset = [0] * [1] batch_pos = [0] m_pos = [1] k_pos = [2] input_k_perm = [0, 1] output_perm = [0, 1, 2] ins(%a : tensor<1x9x2xf32>) outs(%b : tensor<1x4x6xf32>) -> tensor<1x4x6xf32>"

- id: im2col-output-sizes
  since: {iree: 3.12.0}
  when: [iree_linalg_ext.im2col]
  forward: linalg_ext.im2col_output_sizes
  summary: m_offset and k_offset → offsets and output_sizes
  given: "%a: tensor<1x9x2xf32>, %b: tensor<1x4x6xf32>"
  example:
    - "%0 = iree_linalg_ext.im2col strides = [2] dilations = [1] kernel_size = [3] m_offset = [0] * [1] k_offset = [0] * [1] batch_pos = [0] m_pos = [1] k_pos = [2] input_k_perm = [0, 1] output_perm = [0, 1, 2] ins(%a : tensor<1x9x2xf32>) outs(%b : tensor<1x4x6xf32>) -> tensor<1x4x6xf32>"
    - "%0 = iree_linalg_ext.im2col strides = [2] dilations = [1] kernel_size = [3] offsets = [0, 0, 0] output_sizes = [[1], [4], [3, 2]] batch_pos = [0] m_pos = [1] k_pos = [2] input_k_perm = [0, 1] output_perm = [0, 1, 2] ins(%a : tensor<1x9x2xf32>) outs(%b : tensor<1x4x6xf32>) -> tensor<1x4x6xf32>"

- id: encoding-dimensions
  since: {iree: 3.11.0}
  when: [iteration_sizes]
  forward: linalg_ext.add_encoding_dimensions
  lossy: forward
  summary: encoding_dims added, with 1 for a size that the tensor does not give
  given: "%a: tensor<?x8xf32>"
  example:
    - "%0 = iree_encoding.set_encoding %a : tensor<?x8xf32> -> tensor<?x8xf32, #iree_encoding.encoding<operand_index = 0, op_type = matmul, element_types = [f32, f32, f32], user_indexing_maps = [affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (k, n)>, affine_map<(m, n, k) -> (m, n)>], iteration_sizes = [?, ?, 8]>>"
    - |
      %axis_2 = arith.constant 0 : index
      %loop_size_1 = tensor.dim %a, %axis_2 : tensor<?x8xf32>
      %loop_size_3 = arith.constant 1 : index
      %0 = iree_encoding.set_encoding %a encoding_dims{%loop_size_1, %loop_size_3} : tensor<?x8xf32> -> tensor<?x8xf32, #iree_encoding.encoding<operand_index = 0, op_type = matmul, element_types = [f32, f32, f32], user_indexing_maps = [affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (k, n)>, affine_map<(m, n, k) -> (m, n)>], iteration_sizes = [?, ?, 8]>>
