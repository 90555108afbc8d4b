# TOSA, up to and past its version 1.0.

- id: tosa-relu
  since: {mlir: 16, iree: 20220901}
  syntax:
    '"tosa.reluN"(${v:value}) {$bounds}': '"tosa.clamp"($v) {min_fp = 0.0 : f32, min_int = 0 : i64, $bounds}'
  only: forward
  given: "%a: tensor<4xf32>"
  example:
    - '%0 = "tosa.reluN"(%a) {max_fp = 6.0 : f32, max_int = 6 : i64} : (tensor<4xf32>) -> tensor<4xf32>'
    - '%0 = "tosa.clamp"(%a) {min_fp = 0.0 : f32, min_int = 0 : i64, max_fp = 6.0 : f32, max_int = 6 : i64} : (tensor<4xf32>) -> tensor<4xf32>'

- id: tosa-arrays
  since: {mlir: 16, iree: 20230110}
  when: [tosa.]
  forward: attributes.list_to_array
  backward: attributes.array_to_list
  with:
    element: i64
    tosa.*: kernel stride pad dilation out_pad out_shape new_shape multiples start size scale offset border
  summary: "TOSA lists [1, 2] → array<i64: 1, 2>"
  given: "%a: tensor<2x2xf32>"
  example:
    - '%0 = "tosa.reshape"(%a) {new_shape = [4]} : (tensor<2x2xf32>) -> tensor<4xf32>'
    - '%0 = "tosa.reshape"(%a) {new_shape = array<i64: 4>} : (tensor<2x2xf32>) -> tensor<4xf32>'

- id: tosa-rescale-arrays
  since: {mlir: 16, iree: 20230110}
  when: [tosa.rescale]
  forward: attributes.list_to_array
  backward: attributes.array_to_list
  with: {element: i32, tosa.rescale: multiplier shift}
  summary: "TOSA lists [1 : i32] → array<i32: 1>"
  given: "%a: tensor<4xi32>"
  example:
    - '%0 = "tosa.rescale"(%a) {input_zp = 0 : i32, output_zp = 3 : i32, multiplier = [9 : i32], shift = [2 : i32], scale32 = true, double_round = true, per_channel = false} : (tensor<4xi32>) -> tensor<4xi8>'
    - '%0 = "tosa.rescale"(%a) {input_zp = 0 : i32, output_zp = 3 : i32, multiplier = array<i32: 9>, shift = array<i32: 2>, scale32 = true, double_round = true, per_channel = false} : (tensor<4xi32>) -> tensor<4xi8>'

- id: tosa-pool-accumulator
  since: {mlir: 17, iree: 20230601}
  when: [tosa.avg_pool2d]
  forward: tosa.numbers.add_accumulator
  with: {ops: tosa.avg_pool2d}
  summary: acc_type added to tosa.avg_pool2d
  given: "%a: tensor<1x2x2x1xf32>"
  example:
    - '%0 = "tosa.avg_pool2d"(%a) {kernel = array<i64: 1, 1>, stride = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>} : (tensor<1x2x2x1xf32>) -> tensor<1x2x2x1xf32>'
    - '%0 = "tosa.avg_pool2d"(%a) {kernel = array<i64: 1, 1>, stride = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, acc_type = f32} : (tensor<1x2x2x1xf32>) -> tensor<1x2x2x1xf32>'

- id: tosa-custom-form
  since: {mlir: 18, iree: 20230822}
  when: [tosa.]
  backward: tosa.forms.to_generic
  summary: TOSA in generic form → in its own form
  given: "%a: tensor<4xf32>"
  example: ['%0 = "tosa.abs"(%a) : (tensor<4xf32>) -> tensor<4xf32>', "%0 = tosa.abs %a : (tensor<4xf32>) -> tensor<4xf32>"]

- id: tosa-axis
  since: {mlir: 18, iree: 20230822}
  within: [tosa.*]
  syntax:
    "axis = ${n:int} : i64": "axis = $n : i32"
    "axis = ${n:int}}": "axis = $n : i32}"
  given: "%a: tensor<4xf32>"
  example:
    - '%0 = "tosa.reduce_sum"(%a) {axis = 0 : i64} : (tensor<4xf32>) -> tensor<1xf32>'
    - '%0 = "tosa.reduce_sum"(%a) {axis = 0 : i32} : (tensor<4xf32>) -> tensor<1xf32>'

- id: tosa-mul-shift-type
  since: {mlir: 18, iree: 20231010}
  within: [tosa.mul]
  syntax: {"shift = ${n:int} : i32": "shift = $n : i8"}
  given: "%a: tensor<4xi32>"
  example:
    - '%0 = "tosa.mul"(%a, %a) {shift = 1 : i32} : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32>'
    - '%0 = "tosa.mul"(%a, %a) {shift = 1 : i8} : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32>'

- id: tosa-rescale-shift-type
  since: {mlir: 18, iree: 20240115}
  within: [tosa.rescale]
  syntax: {"shift = array<i32: $n>": "shift = array<i8: $n>"}
  given: "%a: tensor<4xi32>"
  example:
    - '%0 = "tosa.rescale"(%a) {input_zp = 0 : i32, output_zp = 3 : i32, multiplier = array<i32: 9>, shift = array<i32: 2>, scale32 = true, double_round = true, per_channel = false} : (tensor<4xi32>) -> tensor<4xi8>'
    - '%0 = "tosa.rescale"(%a) {input_zp = 0 : i32, output_zp = 3 : i32, multiplier = array<i32: 9>, shift = array<i8: 2>, scale32 = true, double_round = true, per_channel = false} : (tensor<4xi32>) -> tensor<4xi8>'

- id: tosa-int-div
  since: {mlir: 19, iree: 20240520}
  names: {tosa.div: tosa.int_div}
  given: "%a: tensor<4xi32>"
  example:
    - '%0 = "tosa.div"(%a, %a) : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32>'
    - '%0 = "tosa.int_div"(%a, %a) : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32>'

- id: tosa-equal-ranks
  since: {mlir: 20, iree: 3.2.0}
  when: [tosa.]
  forward: tosa.shapes.equalize_ranks
  summary: TOSA operands reshaped to one rank
  given: "%a: tensor<4xf32>, %b: tensor<f32>"
  example:
    - '%0 = "tosa.add"(%a, %b) : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>'
    - |
      %reshaped_1 = "tosa.reshape"(%b) {new_shape = array<i64: 1>} : (tensor<f32>) -> tensor<1xf32>
      %0 = "tosa.add"(%a, %reshaped_1) : (tensor<4xf32>, tensor<1xf32>) -> tensor<4xf32>

- id: tosa-convolution-accumulator
  since: {mlir: 20, iree: 3.2.0}
  when: [tosa.conv, tosa.depthwise_conv2d, tosa.transpose_conv2d]
  forward: tosa.numbers.add_accumulator
  with: {ops: tosa.conv2d tosa.conv3d tosa.depthwise_conv2d tosa.transpose_conv2d}
  summary: acc_type added to TOSA convolutions
  given: "%a: tensor<1x1x1x1xf32>, %b: tensor<1xf32>"
  example:
    - '%0 = "tosa.conv2d"(%a, %a, %b) {pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>, dilation = array<i64: 1, 1>} : (tensor<1x1x1x1xf32>, tensor<1x1x1x1xf32>, tensor<1xf32>) -> tensor<1x1x1x1xf32>'
    - '%0 = "tosa.conv2d"(%a, %a, %b) {pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>, dilation = array<i64: 1, 1>, acc_type = f32} : (tensor<1x1x1x1xf32>, tensor<1x1x1x1xf32>, tensor<1xf32>) -> tensor<1x1x1x1xf32>'

- id: tosa-shape-constants
  since: {mlir: 20, iree: 3.2.0}
  when: [tosa.const_shape]
  backward: tosa.shapes.drop_unused_shapes
  summary: shapes as attributes → tosa.const_shape
  given: ""
  example: ["", '%s = "tosa.const_shape"() {value = dense<2> : tensor<1xindex>} : () -> !tosa.shape<1>']

- id: tosa-tile-shape
  since: {mlir: 20, iree: 3.2.0}
  when: [tosa.tile]
  forward: tosa.shapes.shapes_forward
  backward: tosa.shapes.shapes_backward
  with: {tosa.tile: multiples}
  summary: the multiples of tosa.tile as an attribute → as an operand
  given: "%a: tensor<2xf32>"
  example:
    - '%0 = "tosa.tile"(%a) {multiples = array<i64: 2>} : (tensor<2xf32>) -> tensor<4xf32>'
    - |
      %multiples_1 = "tosa.const_shape"() {value = dense<[2]> : tensor<1xindex>} : () -> !tosa.shape<1>
      %0 = "tosa.tile"(%a, %multiples_1) : (tensor<2xf32>, !tosa.shape<1>) -> tensor<4xf32>
    - |
      %multiples_1 = "tosa.const_shape"() {value = dense<[2]> : tensor<1xindex>} : () -> !tosa.shape<1>
      %0 = "tosa.tile"(%a) {multiples = array<i64: 2>} : (tensor<2xf32>) -> tensor<4xf32>

- id: tosa-pad-shape
  since: {mlir: 20, iree: 3.2.0}
  when: [tosa.pad]
  forward: tosa.shapes.padding_forward
  backward: tosa.shapes.padding_backward
  summary: the padding of tosa.pad as a tensor → as a shape
  given: "%a: tensor<2xf32>"
  example:
    - |
      %p = arith.constant dense<1> : tensor<1x2xi32>
      %0 = "tosa.pad"(%a, %p) : (tensor<2xf32>, tensor<1x2xi32>) -> tensor<4xf32>
    - |
      %p = arith.constant dense<1> : tensor<1x2xi32>
      %padding_1 = "tosa.const_shape"() {value = dense<[1, 1]> : tensor<2xindex>} : () -> !tosa.shape<2>
      %0 = "tosa.pad"(%a, %padding_1) : (tensor<2xf32>, !tosa.shape<2>) -> tensor<4xf32>
    - |
      %p = arith.constant dense<1> : tensor<1x2xi32>
      %padding_1 = "tosa.const_shape"() {value = dense<[1, 1]> : tensor<2xindex>} : () -> !tosa.shape<2>
      %padding_2 = "tosa.const"() {value = dense<[[1, 1]]> : tensor<1x2xi64>} : () -> tensor<1x2xi64>
      %0 = "tosa.pad"(%a, %padding_2) : (tensor<2xf32>, tensor<1x2xi64>) -> tensor<4xf32>

- id: tosa-mul-shift
  since: {mlir: 20, iree: 3.2.0}
  # These two releases accept the attribute and do not shift.
  when: [tosa.mul]
  forward: tosa.numbers.shift_forward
  backward: tosa.numbers.shift_backward
  summary: the shift of tosa.mul as an attribute → as an operand
  given: "%a: tensor<4xi32>"
  example:
    - '%0 = "tosa.mul"(%a, %a) {shift = 1 : i8} : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32>'
    - |
      %shift_1 = "tosa.const"() {value = dense<[1]> : tensor<1xi8>} : () -> tensor<1xi8>
      %0 = "tosa.mul"(%a, %a, %shift_1) : (tensor<4xi32>, tensor<4xi32>, tensor<1xi8>) -> tensor<4xi32>
    - |
      %shift_1 = "tosa.const"() {value = dense<[1]> : tensor<1xi8>} : () -> tensor<1xi8>
      %0 = "tosa.mul"(%a, %a) {shift = 1 : i8} : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32>

- id: tosa-fully-connected
  since: {mlir: 21, iree: 3.3.0}
  when: [tosa.fully_connected]
  forward: tosa.shapes.fully_connected_to_convolution
  lossy: forward
  summary: tosa.fully_connected → a 1x1 tosa.conv2d
  given: "%a: tensor<2x3xf32>, %b: tensor<2xf32>"
  example:
    - '%0 = "tosa.fully_connected"(%a, %a, %b) : (tensor<2x3xf32>, tensor<2x3xf32>, tensor<2xf32>) -> tensor<2x2xf32>'
    - |
      %reshaped_1 = "tosa.reshape"(%a) {new_shape = array<i64: 2, 1, 1, 3>} : (tensor<2x3xf32>) -> tensor<2x1x1x3xf32>
      %reshaped_2 = "tosa.reshape"(%a) {new_shape = array<i64: 2, 1, 1, 3>} : (tensor<2x3xf32>) -> tensor<2x1x1x3xf32>
      %product_3 = "tosa.conv2d"(%reshaped_1, %reshaped_2, %b) {pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>, dilation = array<i64: 1, 1>, acc_type = f32} : (tensor<2x1x1x3xf32>, tensor<2x1x1x3xf32>, tensor<2xf32>) -> tensor<2x1x1x2xf32>
      %0 = "tosa.reshape"(%product_3) {new_shape = array<i64: 2, 2>} : (tensor<2x1x1x2xf32>) -> tensor<2x2xf32>

- id: tosa-shape-operands
  since: {mlir: 21, iree: 3.3.0}
  when: [tosa.reshape, tosa.slice, tosa.resize]
  forward: tosa.shapes.shapes_forward
  backward: tosa.shapes.shapes_backward
  with: {tosa.reshape: new_shape, tosa.slice: start size, tosa.resize: scale offset border}
  summary: TOSA shapes as attributes → as operands
  given: "%a: tensor<2x2xf32>"
  example:
    - '%0 = "tosa.reshape"(%a) {new_shape = array<i64: 4>} : (tensor<2x2xf32>) -> tensor<4xf32>'
    - |
      %new_shape_1 = "tosa.const_shape"() {value = dense<[4]> : tensor<1xindex>} : () -> !tosa.shape<1>
      %0 = "tosa.reshape"(%a, %new_shape_1) : (tensor<2x2xf32>, !tosa.shape<1>) -> tensor<4xf32>
    - |
      %new_shape_1 = "tosa.const_shape"() {value = dense<[4]> : tensor<1xindex>} : () -> !tosa.shape<1>
      %0 = "tosa.reshape"(%a) {new_shape = array<i64: 4>} : (tensor<2x2xf32>) -> tensor<4xf32>

- id: tosa-zero-points
  since: {mlir: 21, iree: 3.3.0}
  when: [tosa.]
  forward: tosa.numbers.zero_points_forward
  backward: tosa.numbers.zero_points_backward
  summary: TOSA quantization_info → zero points as operands
  given: "%a: tensor<4xi8>"
  example:
    - '%0 = "tosa.negate"(%a) {quantization_info = #tosa.unary_quant<input_zp = -3, output_zp = 5>} : (tensor<4xi8>) -> tensor<4xi8>'
    - |
      %input_zp_1 = "tosa.const"() {value = dense<[-3]> : tensor<1xi8>} : () -> tensor<1xi8>
      %output_zp_2 = "tosa.const"() {value = dense<[5]> : tensor<1xi8>} : () -> tensor<1xi8>
      %0 = "tosa.negate"(%a, %input_zp_1, %output_zp_2) : (tensor<4xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<4xi8>
    - |
      %input_zp_1 = "tosa.const"() {value = dense<[-3]> : tensor<1xi8>} : () -> tensor<1xi8>
      %output_zp_2 = "tosa.const"() {value = dense<[5]> : tensor<1xi8>} : () -> tensor<1xi8>
      %0 = "tosa.negate"(%a) {quantization_info = #tosa.unary_quant<input_zp = -3, output_zp = 5>} : (tensor<4xi8>) -> tensor<4xi8>

- id: tosa-rescale-operands
  since: {mlir: 21, iree: 3.3.0}
  when: [tosa.rescale]
  forward: tosa.numbers.rescale_forward
  backward: tosa.numbers.rescale_backward
  summary: the parameters of tosa.rescale as attributes → as operands
  given: "%a: tensor<4xi32>"
  example:
    - '%0 = "tosa.rescale"(%a) {input_zp = 0 : i32, output_zp = 3 : i32, multiplier = array<i32: 9>, shift = array<i8: 2>, scale32 = true, double_round = true, per_channel = false} : (tensor<4xi32>) -> tensor<4xi8>'
    - |
      %multiplier_1 = "tosa.const"() {value = dense<[9]> : tensor<1xi32>} : () -> tensor<1xi32>
      %shift_2 = "tosa.const"() {value = dense<[2]> : tensor<1xi8>} : () -> tensor<1xi8>
      %input_zp_3 = "tosa.const"() {value = dense<[0]> : tensor<1xi32>} : () -> tensor<1xi32>
      %output_zp_4 = "tosa.const"() {value = dense<[3]> : tensor<1xi8>} : () -> tensor<1xi8>
      %0 = "tosa.rescale"(%a, %multiplier_1, %shift_2, %input_zp_3, %output_zp_4) {scale32 = true, per_channel = false, rounding_mode = "DOUBLE_ROUND", input_unsigned = false, output_unsigned = false} : (tensor<4xi32>, tensor<1xi32>, tensor<1xi8>, tensor<1xi32>, tensor<1xi8>) -> tensor<4xi8>
    - |
      %multiplier_1 = "tosa.const"() {value = dense<[9]> : tensor<1xi32>} : () -> tensor<1xi32>
      %shift_2 = "tosa.const"() {value = dense<[2]> : tensor<1xi8>} : () -> tensor<1xi8>
      %input_zp_3 = "tosa.const"() {value = dense<[0]> : tensor<1xi32>} : () -> tensor<1xi32>
      %output_zp_4 = "tosa.const"() {value = dense<[3]> : tensor<1xi8>} : () -> tensor<1xi8>
      %0 = "tosa.rescale"(%a) {scale32 = true, per_channel = false, input_unsigned = false, output_unsigned = false, multiplier = array<i32: 9>, shift = array<i8: 2>, input_zp = 0 : i32, output_zp = 3 : i32, double_round = true} : (tensor<4xi32>) -> tensor<4xi8>

- id: tosa-apply-scale
  since: {mlir: 21, iree: 3.3.0}
  within: [tosa.apply_scale]
  syntax:
    double_round = true: rounding_mode = "DOUBLE_ROUND"
    double_round = false: rounding_mode = "SINGLE_ROUND"
  given: "%a: i32, %s: i8"
  example:
    - '%0 = "tosa.apply_scale"(%a, %a, %s) <{double_round = true}> : (i32, i32, i8) -> i32'
    - '%0 = "tosa.apply_scale"(%a, %a, %s) <{rounding_mode = "DOUBLE_ROUND"}> : (i32, i32, i8) -> i32'

- id: tosa-transpose
  since: {mlir: 21, iree: 3.3.0}
  when: [tosa.transpose]
  forward: tosa.shapes.permutation_forward
  backward: tosa.shapes.permutation_backward
  summary: the permutation of tosa.transpose as an operand → as an attribute
  given: "%a: tensor<2x3xf32>"
  example:
    - |
      %p = arith.constant dense<[1, 0]> : tensor<2xi32>
      %0 = "tosa.transpose"(%a, %p) : (tensor<2x3xf32>, tensor<2xi32>) -> tensor<3x2xf32>
    - |
      %p = arith.constant dense<[1, 0]> : tensor<2xi32>
      %0 = "tosa.transpose"(%a) {perms = array<i32: 1, 0>} : (tensor<2x3xf32>) -> tensor<3x2xf32>
    - |
      %p = arith.constant dense<[1, 0]> : tensor<2xi32>
      %perms_1 = "tosa.const"() {value = dense<[1, 0]> : tensor<2xi32>} : () -> tensor<2xi32>
      %0 = "tosa.transpose"(%a, %perms_1) : (tensor<2x3xf32>, tensor<2xi32>) -> tensor<3x2xf32>

- id: tosa-clamp
  since: {mlir: 21, iree: 3.3.0}
  when: [tosa.clamp]
  forward: tosa.numbers.clamp_forward
  backward: tosa.numbers.clamp_backward
  summary: min_fp, min_int, max_fp, max_int → min_val, max_val
  given: "%a: tensor<4xi8>"
  example:
    - '%0 = "tosa.clamp"(%a) {min_fp = 0.0 : f32, min_int = -5 : i64, max_fp = 0.0 : f32, max_int = 2147483647 : i64} : (tensor<4xi8>) -> tensor<4xi8>'
    - '%0 = "tosa.clamp"(%a) {min_val = -5 : i8, max_val = 127 : i8} : (tensor<4xi8>) -> tensor<4xi8>'
    - '%0 = "tosa.clamp"(%a) {min_fp = 0.0 : f32, min_int = -5 : i64, max_fp = 0.0 : f32, max_int = 127 : i64} : (tensor<4xi8>) -> tensor<4xi8>'

- id: tosa-constant-values
  since: {mlir: 21, iree: 3.3.0}
  within: [tosa.const, tosa.const_shape]
  syntax: {value =: values =}
  given: ""
  example:
    - '%0 = "tosa.const"() {value = dense<1> : tensor<i32>} : () -> tensor<i32>'
    - '%0 = "tosa.const"() {values = dense<1> : tensor<i32>} : () -> tensor<i32>'

- id: tosa-reduce-product
  since: {mlir: 21, iree: 3.3.0}
  names: {tosa.reduce_prod: tosa.reduce_product}
  given: "%a: tensor<4xf32>"
  example:
    - "%0 = tosa.reduce_prod %a {axis = 0 : i32} : (tensor<4xf32>) -> tensor<1xf32>"
    - "%0 = tosa.reduce_product %a {axis = 0 : i32} : (tensor<4xf32>) -> tensor<1xf32>"

- id: tosa-intdiv
  since: {mlir: 21, iree: 3.4.0}
  names: {tosa.int_div: tosa.intdiv}
  given: "%a: tensor<4xi32>"
  example:
    - "%0 = tosa.int_div %a, %a : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32>"
    - "%0 = tosa.intdiv %a, %a : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32>"

- id: tosa-condition-type
  since: {mlir: 22, iree: 3.7.0}
  syntax:
    "tosa.cond_if ${c:value} ->": "tosa.cond_if $c : tensor<i1> ->"
    "tosa.cond_if ${c:value} {": "tosa.cond_if $c : tensor<i1> {"
  given: "%c: tensor<i1>"
  example:
    - "%0 = tosa.cond_if %c -> (tensor<i1>) { tosa.yield %c : tensor<i1> } else { tosa.yield %c : tensor<i1> }"
    - "%0 = tosa.cond_if %c : tensor<i1> -> (tensor<i1>) { tosa.yield %c : tensor<i1> } else { tosa.yield %c : tensor<i1> }"

- id: tosa-enums
  since: {mlir: 22, iree: 3.7.0}
  when: [mode]
  forward: tosa.forms.strings_to_enums
  backward: tosa.forms.enums_to_strings
  summary: TOSA modes as strings → as enums
  given: "%a: tensor<4xf32>"
  example:
    - '%0 = tosa.maximum %a, %a {nan_mode = "IGNORE"} : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>'
    - "%0 = tosa.maximum %a, %a {nan_mode = IGNORE} : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>"

- id: tosa-dictionaries-gone
  since: {mlir: 24, iree: 3.13.0}
  when: [tosa.]
  forward: tosa.forms.dictionaries_to_generic
  summary: TOSA with {attributes} → generic form
  given: "%a: tensor<4xf32>"
  example:
    - "%0 = tosa.reduce_sum %a {axis = 0 : i32} : (tensor<4xf32>) -> tensor<1xf32>"
    - '%0 = "tosa.reduce_sum"(%a) {axis = 0 : i32} : (tensor<4xf32>) -> tensor<1xf32>'

- id: tosa-keywords
  since: {mlir: 24, iree: 3.13.0}
  when: [tosa.]
  backward: tosa.forms.keywords_to_dictionaries
  summary: TOSA with {attributes} → with keywords
  given: "%a: tensor<4xf32>"
  example:
    - "%0 = tosa.reduce_max %a {axis = 0 : i32, nan_mode = IGNORE} : (tensor<4xf32>) -> tensor<1xf32>"
    - "%0 = tosa.reduce_max %a axis(0) nan_mode<IGNORE> : (tensor<4xf32>) -> tensor<1xf32>"
