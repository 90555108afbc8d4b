# Linalg, and the tensor ops that began there.

- id: linalg-reshapes
  since: {mlir: 14, iree: 20211213}
  names:
    linalg.tensor_expand_shape: tensor.expand_shape
    linalg.tensor_collapse_shape: tensor.collapse_shape
    linalg.expand_shape: memref.expand_shape
    linalg.collapse_shape: memref.collapse_shape
    linalg.pad_tensor: tensor.pad
  when: [linalg.]
  only: forward
  forward: linalg.yield_from_pad
  summary: linalg reshapes and padding → tensor and memref ops
  given: "%a: tensor<4xf32>, %z: f32"
  example:
    - "%0 = linalg.pad_tensor %a low[1] high[1] { ^bb0(%i: index): linalg.yield %z : f32 } : tensor<4xf32> to tensor<6xf32>"
    - "%0 = tensor.pad %a low[1] high[1] { ^bb0(%i: index): tensor.yield %z : f32 } : tensor<4xf32> to tensor<6xf32>"

- id: linalg-fill
  since: {mlir: 15, iree: 20220315}
  syntax:
    "linalg.fill(${v:value}, ${o:value}) ${a:attrs} : ${vt:term}, ${ot:term}": "linalg.fill $a ins($v : $vt) outs($o : $ot)"
  given: "%z: f32, %t: tensor<4xf32>"
  example:
    - "%0 = linalg.fill(%z, %t) : f32, tensor<4xf32> -> tensor<4xf32>"
    - "%0 = linalg.fill ins(%z : f32) outs(%t : tensor<4xf32>) -> tensor<4xf32>"

- id: linalg-copy
  since: {mlir: 14, iree: 20220201}
  syntax:
    "linalg.copy(${i:value}, ${o:value}) : ${it:term}, ${ot:term}": "memref.copy $i, $o : $it to $ot"
  only: forward
  given: "%a: memref<4xf32>"
  example:
    - "linalg.copy(%a, %a) : memref<4xf32>, memref<4xf32>"
    - "memref.copy %a, %a : memref<4xf32> to memref<4xf32>"

- id: tensor-empty
  since: {mlir: 16, iree: 20221006}
  when: [linalg.init_tensor, tensor.empty]
  forward: linalg.init_tensor_to_empty
  backward: linalg.empty_to_init_tensor
  summary: linalg.init_tensor → tensor.empty
  given: "%n: index"
  example: ["%0 = linalg.init_tensor [4, %n] : tensor<4x?xf32>", "%0 = tensor.empty(%n) : tensor<4x?xf32>"]

- id: linalg-iterator-types
  since: {mlir: 16, iree: 20221110}
  when: ['"linalg.generic"']
  forward: linalg.iterators_to_enums
  backward: linalg.iterators_to_strings
  summary: '"parallel" → #linalg.iterator_type<parallel>'
  given: "%a: memref<4xf32>"
  example:
    - '"linalg.generic"(%a) ({ ^bb0(%x: f32): linalg.yield %x : f32 }) {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"], operand_segment_sizes = array<i32: 0, 1>} : (memref<4xf32>) -> ()'
    - '"linalg.generic"(%a) ({ ^bb0(%x: f32): linalg.yield %x : f32 }) {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = [#linalg.iterator_type<parallel>], operand_segment_sizes = array<i32: 0, 1>} : (memref<4xf32>) -> ()'

- id: linalg-softmax
  since: {iree: 20230815}
  until: {iree: 20231113}
  names: {iree_linalg_ext.softmax: linalg.softmax}
  given: "%a: tensor<4xf32>"
  example:
    - "%0 = iree_linalg_ext.softmax dimension(0) ins(%a : tensor<4xf32>) outs(%a : tensor<4xf32>) -> tensor<4xf32>"
    - "%0 = linalg.softmax dimension(0) ins(%a : tensor<4xf32>) outs(%a : tensor<4xf32>) -> tensor<4xf32>"

- id: linalg-pack
  since: {mlir: 21, iree: 3.3.0}
  names: {tensor.pack: linalg.pack, tensor.unpack: linalg.unpack}
  given: "%a: tensor<4xf32>, %b: tensor<2x2xf32>"
  example:
    - "%0 = tensor.pack %a inner_dims_pos = [0] inner_tiles = [2] into %b : tensor<4xf32> -> tensor<2x2xf32>"
    - "%0 = linalg.pack %a inner_dims_pos = [0] inner_tiles = [2] into %b : tensor<4xf32> -> tensor<2x2xf32>"

- id: transposed-matmul
  since: {mlir: 20, iree: 3.1.0}
  until: {mlir: 22, iree: 3.7.0}
  # A build from before indexing maps may accept them and multiply as if they were not there.
  when: [matmul_transpose, indexing_maps]
  forward: linalg.transposed_to_maps
  backward: linalg.maps_to_transposed
  summary: linalg.matmul_transpose_a, _b → linalg.matmul with indexing maps
  given: "%a: tensor<2x4xf32>, %b: tensor<3x4xf32>, %c: tensor<2x3xf32>"
  example:
    - "%0 = linalg.matmul_transpose_b ins(%a, %b : tensor<2x4xf32>, tensor<3x4xf32>) outs(%c : tensor<2x3xf32>) -> tensor<2x3xf32>"
    - "%0 = linalg.matmul indexing_maps = [affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (n, k)>, affine_map<(m, n, k) -> (m, n)>] ins(%a, %b : tensor<2x4xf32>, tensor<3x4xf32>) outs(%c : tensor<2x3xf32>) -> tensor<2x3xf32>"

- id: linalg-elemwise
  since: {mlir: 21, iree: 3.6.0}
  syntax:
    "linalg.elemwise_binary {fun = #linalg.binary_fn<${f:add|sub|mul|div|div_unsigned|powf}>}": linalg.$f
    "linalg.elemwise_binary {fun = #linalg.binary_fn<max_signed>}": linalg.max
    "linalg.elemwise_binary {fun = #linalg.binary_fn<min_signed>}": linalg.min
    "linalg.elemwise_unary {fun = #linalg.unary_fn<${f:name}>}": linalg.$f
    linalg.elemwise_binary ins: linalg.add ins
    linalg.elemwise_unary ins: linalg.exp ins
  only: forward
  given: "%a: tensor<4xf32>"
  example:
    - "%0 = linalg.elemwise_unary {fun = #linalg.unary_fn<log>} ins(%a : tensor<4xf32>) outs(%a : tensor<4xf32>) -> tensor<4xf32>"
    - "%0 = linalg.log ins(%a : tensor<4xf32>) outs(%a : tensor<4xf32>) -> tensor<4xf32>"

- id: linalg-named-elementwise
  since: {mlir: 21, iree: 3.3.0}
  until: {mlir: 24, iree: 3.13.0}
  checks: true
  syntax:
    "linalg.${f:add|sub|mul|div|div_unsigned|powf|select|exp|log|abs|ceil|floor|negf|reciprocal|round|sqrt|rsqrt|square|tanh|erf} ${a:attrs} ins": "linalg.elementwise kind=#linalg.elementwise_kind<$f> $a ins"
    "linalg.${f:max|min} ${a:attrs} ins": "linalg.elementwise kind=#linalg.elementwise_kind<${f}_signed> $a ins"
  summary: linalg.add and the like → linalg.elementwise
  given: "%a: tensor<4xf32>"
  example:
    - "%0 = linalg.exp ins(%a : tensor<4xf32>) outs(%a : tensor<4xf32>) -> tensor<4xf32>"
    - "%0 = linalg.elementwise kind=#linalg.elementwise_kind<exp> ins(%a : tensor<4xf32>) outs(%a : tensor<4xf32>) -> tensor<4xf32>"

- id: linalg-elementwise-kind
  since: {mlir: 24, iree: 3.13.0}
  checks: true
  syntax:
    "linalg.elementwise kind=#linalg.elementwise_kind<${f:name}>": linalg.elementwise <$f>
  given: "%a: tensor<4xf32>"
  example:
    - "%0 = linalg.elementwise kind=#linalg.elementwise_kind<exp> ins(%a : tensor<4xf32>) outs(%a : tensor<4xf32>) -> tensor<4xf32>"
    - "%0 = linalg.elementwise <exp> ins(%a : tensor<4xf32>) outs(%a : tensor<4xf32>) -> tensor<4xf32>"

- id: linalg-map-output
  since: {mlir: 22, iree: 3.9.0}
  when: [linalg.map]
  forward: linalg.add_map_output
  backward: linalg.drop_map_output
  summary: linalg.map → with a block argument for its output
  given: "%a: tensor<4xf32>"
  example:
    - "%0 = linalg.map ins(%a : tensor<4xf32>) outs(%a : tensor<4xf32>) (%x: f32) { linalg.yield %x : f32 }"
    - "%0 = linalg.map ins(%a : tensor<4xf32>) outs(%a : tensor<4xf32>) (%x: f32, %init_1: f32) { linalg.yield %x : f32 }"

- id: linalg-fill-cast
  since: {iree: 3.10.0}
  when: [linalg.fill]
  forward: linalg.cast_fill_value
  summary: linalg.fill with a value of another type → with a cast before it
  given: "%a: i8, %t: tensor<4xi32>"
  example:
    - "%0 = linalg.fill ins(%a : i8) outs(%t : tensor<4xi32>) -> tensor<4xi32>"
    - |
      %cast_1 = arith.extsi %a : i8 to i32
      %0 = linalg.fill ins(%cast_1 : i32) outs(%t : tensor<4xi32>) -> tensor<4xi32>
