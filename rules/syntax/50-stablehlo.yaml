# MHLO and StableHLO.

- id: mhlo-dimension-numbers
  since: {iree: 20211015}
  when: [dimension_numbers]
  forward: stablehlo.dictionaries_to_structs
  summary: dimension numbers as a dictionary → as an attribute
  given: "%a: tensor<2xf32>"
  example:
    - '%0 = "mhlo.dot_general"(%a, %a) {dot_dimension_numbers = {lhs_contracting_dimensions = dense<0> : tensor<1xi64>, rhs_contracting_dimensions = dense<0> : tensor<1xi64>}} : (tensor<2xf32>, tensor<2xf32>) -> tensor<f32>'
    - '%0 = "mhlo.dot_general"(%a, %a) {dot_dimension_numbers = #mhlo.dot<lhs_contracting_dimensions = [0], rhs_contracting_dimensions = [0]>} : (tensor<2xf32>, tensor<2xf32>) -> tensor<f32>'

- id: mhlo-enums
  since: {iree: 20220720}
  syntax:
    'comparison_direction = "${v:name}"': "comparison_direction = #mhlo<comparison_direction $v>"
    'compare_type = "${v:name}"': "compare_type = #mhlo<comparison_type $v>"
    'fft_type = "${v:name}"': "fft_type = #mhlo<fft_type $v>"
    'precision_config = ["${a:name}", "${b:name}"]': "precision_config = [#mhlo<precision $a>, #mhlo<precision $b>]"
    '#mhlo<"${kind:name} ${v:name}">': "#mhlo<$kind $v>"
  only: forward
  given: "%a: tensor<f32>"
  example:
    - '%0 = "mhlo.compare"(%a, %a) {comparison_direction = #mhlo<"comparison_direction EQ">} : (tensor<f32>, tensor<f32>) -> tensor<i1>'
    - '%0 = "mhlo.compare"(%a, %a) {comparison_direction = #mhlo<comparison_direction EQ>} : (tensor<f32>, tensor<f32>) -> tensor<i1>'

- id: mhlo-op-names
  since: {iree: 20220720}
  syntax:
    '"mhlo.dynamic-update-slice"': '"mhlo.dynamic_update_slice"'
    '"mhlo.dynamic-slice"': '"mhlo.dynamic_slice"'
  only: forward
  given: "%a: tensor<2xf32>, %i: tensor<i32>"
  example:
    - '%0 = "mhlo.dynamic-update-slice"(%a, %a, %i) : (tensor<2xf32>, tensor<2xf32>, tensor<i32>) -> tensor<2xf32>'
    - '%0 = "mhlo.dynamic_update_slice"(%a, %a, %i) : (tensor<2xf32>, tensor<2xf32>, tensor<i32>) -> tensor<2xf32>'

- id: mhlo-rng
  since: {iree: 20220720}
  when: [mhlo.rng_]
  forward: stablehlo.merge_rng_ops
  summary: mhlo.rng_normal, rng_uniform → mhlo.rng
  given: "%a: tensor<f32>, %s: tensor<1xi64>"
  example:
    - '%0 = "mhlo.rng_normal"(%a, %a, %s) : (tensor<f32>, tensor<f32>, tensor<1xi64>) -> tensor<?xf32>'
    - '%0 = "mhlo.rng"(%a, %a, %s) {rng_distribution = #mhlo.rng_distribution<NORMAL>} : (tensor<f32>, tensor<f32>, tensor<1xi64>) -> tensor<?xf32>'

- id: mhlo-copy
  since: {iree: 20230525}
  # Both give their operand back when the types are the same.
  names: {mhlo.copy: mhlo.convert}
  only: forward
  given: "%a: tensor<f32>"
  example: ['%0 = "mhlo.copy"(%a) : (tensor<f32>) -> tensor<f32>', '%0 = "mhlo.convert"(%a) : (tensor<f32>) -> tensor<f32>']

- id: mhlo-distribution
  since: {iree: 20230525}
  syntax: {"#mhlo.rng_distribution<${v:name}>": "#mhlo<rng_distribution $v>"}
  only: forward
  given: "%a: tensor<f32>, %s: tensor<1xi64>"
  example:
    - '%0 = "mhlo.rng"(%a, %a, %s) {rng_distribution = #mhlo.rng_distribution<NORMAL>} : (tensor<f32>, tensor<f32>, tensor<1xi64>) -> tensor<?xf32>'
    - '%0 = "mhlo.rng"(%a, %a, %s) {rng_distribution = #mhlo<rng_distribution NORMAL>} : (tensor<f32>, tensor<f32>, tensor<1xi64>) -> tensor<?xf32>'

- id: mhlo
  since: {iree: 20230525}
  checks: true
  when: [mhlo]
  forward: stablehlo.rename_mhlo
  summary: mhlo. → stablehlo.
  given: "%a: tensor<f32>"
  example: ["%0 = mhlo.abs %a {mhlo.sharding = 0} : tensor<f32>", "%0 = stablehlo.abs %a {mhlo.sharding = 0} : tensor<f32>"]

- id: stablehlo-dot-general-form
  since: {iree: 20230301}
  when: [stablehlo.dot_general]
  backward: stablehlo.generic_dot_general
  summary: stablehlo.dot_general in generic form → with contracting_dims
  given: "%a: tensor<2xf32>"
  example:
    - '%0 = "stablehlo.dot_general"(%a, %a) {dot_dimension_numbers = #stablehlo.dot<lhs_contracting_dimensions = [0], rhs_contracting_dimensions = [0]>} : (tensor<2xf32>, tensor<2xf32>) -> tensor<f32>'
    - "%0 = stablehlo.dot_general %a, %a, contracting_dims = [0] x [0] : (tensor<2xf32>, tensor<2xf32>) -> tensor<f32>"

- id: stablehlo-slice-ranges
  since: {iree: 20230525}
  when: [stablehlo.slice]
  backward: stablehlo.generic_slice
  summary: stablehlo.slice in generic form → with ranges
  given: "%a: tensor<4x8xf32>"
  example:
    - '%0 = "stablehlo.slice"(%a) {start_indices = dense<[0, 2]> : tensor<2xi64>, limit_indices = dense<[4, 8]> : tensor<2xi64>, strides = dense<[1, 2]> : tensor<2xi64>} : (tensor<4x8xf32>) -> tensor<4x3xf32>'
    - "%0 = stablehlo.slice %a [0:4, 2:8:2] : (tensor<4x8xf32>) -> tensor<4x3xf32>"

- id: stablehlo-arrays
  since: {iree: 20240129}
  when: [stablehlo.]
  forward: attributes.dense_to_array
  backward: attributes.array_to_dense
  with:
    stablehlo.transpose: permutation
    stablehlo.broadcast: broadcast_sizes
    stablehlo.slice: start_indices limit_indices strides
    stablehlo.dynamic_slice: slice_sizes
    stablehlo.pad: edge_padding_low edge_padding_high interior_padding
    stablehlo.reverse: dimensions
    stablehlo.fft: fft_length
  summary: "StableHLO lists dense<[1, 0]> → array<i64: 1, 0>"
  given: "%a: tensor<2x3xf32>"
  example:
    - '%0 = "stablehlo.transpose"(%a) {permutation = dense<[1, 0]> : tensor<2xi64>} : (tensor<2x3xf32>) -> tensor<3x2xf32>'
    - '%0 = "stablehlo.transpose"(%a) {permutation = array<i64: 1, 0>} : (tensor<2x3xf32>) -> tensor<3x2xf32>'

- id: stablehlo-broadcast-arrays
  since: {iree: 20240129}
  until: {iree: 20240410}
  when: [hlo.]
  forward: attributes.dense_to_array
  backward: attributes.array_to_dense
  with:
    stablehlo.broadcast_in_dim: broadcast_dimensions
    stablehlo.dynamic_broadcast_in_dim: broadcast_dimensions known_expanding_dimensions known_nonexpanding_dimensions
    chlo.broadcast_*: broadcast_dimensions
  summary: "StableHLO lists dense<[1, 0]> → array<i64: 1, 0>"
  given: "%a: tensor<3xf32>"
  example:
    - '%0 = "stablehlo.broadcast_in_dim"(%a) {broadcast_dimensions = dense<[1]> : tensor<1xi64>} : (tensor<3xf32>) -> tensor<2x3xf32>'
    - '%0 = "stablehlo.broadcast_in_dim"(%a) {broadcast_dimensions = array<i64: 1>} : (tensor<3xf32>) -> tensor<2x3xf32>'

- id: stablehlo-window-arrays
  since: {iree: 20240410}
  when: [stablehlo.]
  forward: attributes.dense_to_array
  backward: attributes.array_to_dense
  with:
    stablehlo.convolution: window_strides lhs_dilation rhs_dilation
    stablehlo.dynamic_conv: window_strides lhs_dilation rhs_dilation
    stablehlo.gather: slice_sizes
    stablehlo.map: dimensions
    stablehlo.reduce: dimensions
    stablehlo.reduce_window: window_dimensions window_strides base_dilations window_dilations
    stablehlo.select_and_scatter: window_dimensions window_strides
  summary: "StableHLO lists dense<[1, 0]> → array<i64: 1, 0>"
  given: "%a: tensor<3xf32>, %z: tensor<f32>"
  example:
    - '%0 = "stablehlo.reduce"(%a, %z) ({ ^bb0(%x: tensor<f32>, %y: tensor<f32>): stablehlo.return %x : tensor<f32> }) {dimensions = dense<[0]> : tensor<1xi64>} : (tensor<3xf32>, tensor<f32>) -> tensor<f32>'
    - '%0 = "stablehlo.reduce"(%a, %z) ({ ^bb0(%x: tensor<f32>, %y: tensor<f32>): stablehlo.return %x : tensor<f32> }) {dimensions = array<i64: 0>} : (tensor<3xf32>, tensor<f32>) -> tensor<f32>'

- id: stablehlo-properties
  since: {iree: 20240621}
  when: ["<{"]
  backward: upstream.properties_to_attributes
  with: {dialects: stablehlo|chlo|torch|tm_tensor}
  summary: "{attributes} → <{properties}>"
  given: "%a: tensor<4xf32>"
  example:
    - '%0 = "stablehlo.concatenate"(%a, %a) {dimension = 0 : i64} : (tensor<4xf32>, tensor<4xf32>) -> tensor<8xf32>'
    - '%0 = "stablehlo.concatenate"(%a, %a) <{dimension = 0 : i64}> : (tensor<4xf32>, tensor<4xf32>) -> tensor<8xf32>'
