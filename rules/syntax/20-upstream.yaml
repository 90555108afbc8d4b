# Upstream dialects: arith, math, memref, bufferization, tensor, affine and scf.

- id: math-absf
  since: {mlir: 16, iree: 20220810}
  names: {math.abs: math.absf}
  given: "%a: f32"
  example: ["%0 = math.abs %a : f32", "%0 = math.absf %a : f32"]

- id: strided-layout
  since: {mlir: 16, iree: 20220831}
  syntax:
    ", offset: $offset, strides: [$strides]": ", strided<[$strides], offset: $offset>"
    ", offset: 0, strides: [$s]": ", strided<[$s]>"
  example:
    - "func.func private @f(memref<4x4xf32, offset: ?, strides: [8, 1]>)"
    - "func.func private @f(memref<4x4xf32, strided<[8, 1], offset: ?>>)"

- id: segment-sizes
  since: {mlir: 16, iree: 20220815}
  when: [segment_sizes]
  forward: upstream.array_segment_sizes
  backward: upstream.dense_segment_sizes
  summary: segment sizes as dense<> → as array<i32>
  given: ""
  example:
    - '%0 = "memref.alloc"() {operand_segment_sizes = dense<0> : vector<2xi32>} : () -> memref<f32>'
    - '%0 = "memref.alloc"() {operand_segment_sizes = array<i32: 0, 0>} : () -> memref<f32>'
    - '%0 = "memref.alloc"() {operand_segment_sizes = dense<[0, 0]> : vector<2xi32>} : () -> memref<f32>'

- id: addui-extended
  since: {mlir: 16, iree: 20221208}
  names: {arith.addui_carry: arith.addui_extended}
  given: "%a: i32"
  example: ["%0:2 = arith.addui_carry %a, %a : i32, i1", "%0:2 = arith.addui_extended %a, %a : i32, i1"]

- id: scf-forall
  since: {mlir: 17, iree: 20230220}
  names:
    scf.foreach_thread.perform_concurrently: scf.forall.in_parallel
    scf.foreach_thread: scf.forall
  given: "%n: index"
  example: ["scf.foreach_thread (%i) in (%n) {}", "scf.forall (%i) in (%n) {}"]

- id: properties
  since: {mlir: 17, iree: 20230505}
  when: ["<{"]
  backward: upstream.properties_to_attributes
  summary: "{attributes} → <{properties}>"
  given: ""
  example:
    - '%0 = "arith.constant"() {value = 1 : i32, note} : () -> i32'
    - '%0 = "arith.constant"() <{value = 1 : i32}> {note} : () -> i32'

- id: segment-sizes-name
  since: {mlir: 17, iree: 20230811}
  only: backward
  syntax:
    operand_segment_sizes =: operandSegmentSizes =
    result_segment_sizes =: resultSegmentSizes =
  given: ""
  example:
    - '%0 = "memref.alloc"() {operand_segment_sizes = array<i32: 0, 0>} : () -> memref<f32>'
    - '%0 = "memref.alloc"() {operandSegmentSizes = array<i32: 0, 0>} : () -> memref<f32>'

- id: maximumf
  since: {mlir: 18, iree: 20230913}
  names: {arith.maxf: arith.maximumf, arith.minf: arith.minimumf}
  given: "%a: f32"
  example: ["%0 = arith.maxf %a, %a : f32", "%0 = arith.maximumf %a, %a : f32"]

- id: maxnumf
  since: {mlir: 18, iree: 20230915}
  # They differ when an operand is NaN.
  names: {arith.maximumf: arith.maxnumf, arith.minimumf: arith.minnumf}
  only: backward
  lossy: backward
  given: "%a: f32"
  example: ["%0 = arith.maximumf %a, %a : f32", "%0 = arith.maxnumf %a, %a : f32"]

- id: tensor-store
  since: {mlir: 18, iree: 20231113}
  when: [memref.tensor_store, materialize_in_destination]
  forward: upstream.materialize_tensor_store
  syntax:
    "memref.tensor_store $t, $m : $type": "bufferization.materialize_in_destination ${t:value} in writable ${m:value} : ($tensor, $type) -> ()"
  summary: memref.tensor_store → bufferization.materialize_in_destination
  given: "%t: tensor<4xf32>, %m: memref<4xf32>"
  example:
    - "memref.tensor_store %t, %m : memref<4xf32>"
    - "bufferization.materialize_in_destination %t in writable %m : (tensor<4xf32>, memref<4xf32>) -> ()"

- id: expand-shape-sizes
  since: {mlir: 19, iree: 20240503}
  when: [expand_shape]
  forward: upstream.add_output_shape
  backward: upstream.drop_output_shape
  summary: expand_shape → expand_shape with output_shape
  given: "%a: tensor<8xf32>"
  example:
    - "%0 = tensor.expand_shape %a [[0, 1]] : tensor<8xf32> into tensor<2x4xf32>"
    - "%0 = tensor.expand_shape %a [[0, 1]] output_shape [2, 4] : tensor<8xf32> into tensor<2x4xf32>"

- id: bufferization-both-types
  since: {mlir: 20, iree: 3.1.0}
  when: [bufferization.to_]
  forward: upstream.add_tensor_type
  backward: upstream.drop_tensor_type
  summary: "bufferization.to_tensor, to_memref with one type → with both"
  given: "%a: tensor<4xf32>"
  example:
    - "%0 = bufferization.to_memref %a : memref<4xf32, 1>\n%1 = bufferization.to_tensor %0 : memref<4xf32, 1>"
    - "%0 = bufferization.to_memref %a : tensor<4xf32> to memref<4xf32, 1>\n%1 = bufferization.to_tensor %0 : memref<4xf32, 1> to tensor<4xf32>"

- id: to-buffer
  since: {mlir: 21, iree: 3.5.0}
  names: {bufferization.to_memref: bufferization.to_buffer}
  given: "%a: tensor<4xf32>"
  example:
    - "%0 = bufferization.to_memref %a : tensor<4xf32> to memref<4xf32>"
    - "%0 = bufferization.to_buffer %a : tensor<4xf32> to memref<4xf32>"

- id: shard-dialect
  since: {mlir: 22}
  names: {mesh.mesh: shard.grid, mesh.mesh_shape: shard.grid_shape, mesh.*: shard.*, "#mesh.*": "#shard.*", "!mesh.*": "!shard.*"}
  syntax: {mesh_axes =: grid_axes =, mesh_axis =: grid_axis =}
  summary: mesh. → shard.
  example: ["mesh.mesh @m(shape = 2)", "shard.grid @m(shape = 2)"]

- id: atomic-maximumf
  since: {mlir: 18, iree: 20230913}
  within: [memref.atomic_rmw, affine.parallel]
  syntax:
    memref.atomic_rmw maxf: memref.atomic_rmw maximumf
    memref.atomic_rmw minf: memref.atomic_rmw minimumf
    '"maxf"': '"maximumf"'
    '"minf"': '"minimumf"'
  given: "%a: f32, %m: memref<f32>"
  example:
    - "%0 = memref.atomic_rmw maxf %a, %m[] : (f32, memref<f32>) -> f32"
    - "%0 = memref.atomic_rmw maximumf %a, %m[] : (f32, memref<f32>) -> f32"

- id: parallel-terminator
  since: {mlir: 18, iree: 20231221}
  when: [scf.parallel]
  forward: scf.reduce_as_terminator
  backward: scf.yield_as_terminator
  summary: scf.parallel ending in scf.yield → in scf.reduce
  given: "%i: index, %f: f32"
  example:
    - "%0 = scf.parallel (%j) = (%i) to (%i) step (%i) init (%f) -> f32 { scf.reduce(%f) : f32 { ^bb0(%a: f32, %b: f32): scf.reduce.return %a : f32 } scf.yield }"
    - "%0 = scf.parallel (%j) = (%i) to (%i) step (%i) init (%f) -> f32 { scf.reduce(%f : f32) { ^bb0(%a: f32, %b: f32): scf.reduce.return %a : f32 } }"
    - "%0 = scf.parallel (%j) = (%i) to (%i) step (%i) init (%f) -> f32 { scf.reduce(%f) : f32 { ^bb0(%a: f32, %b: f32): scf.reduce.return %a : f32 } }"

- id: assume-alignment-result
  since: {mlir: 21, iree: 3.5.0}
  when: [memref.assume_alignment]
  backward: upstream.alias_aligned_memref
  summary: memref.assume_alignment → with a result
  given: "%m: memref<4xf32>"
  example:
    - "memref.assume_alignment %m, 16 : memref<4xf32>\n%0 = memref.cast %m : memref<4xf32> to memref<4xf32>"
    - "%0 = memref.assume_alignment %m, 16 : memref<4xf32>"

- id: to-tensor-restrict
  since: {mlir: 17, iree: 20230220}
  # Before, every to_tensor was taken to be both.
  syntax:
    "bufferization.to_tensor $v :": "bufferization.to_tensor ${v:value} restrict ${writable:writable|} :"
  only: backward
  given: "%m: memref<4xf32>"
  example: ["%0 = bufferization.to_tensor %m : memref<4xf32>", "%0 = bufferization.to_tensor %m restrict writable : memref<4xf32>"]

- id: expand-shape-static-sizes
  since: {iree: 3.11.0}
  when: [output_shape]
  forward: upstream.match_output_shape
  lossy: forward
  summary: output_shape → with values only where the type has `?`
  given: "%a: tensor<?xf32>, %n: index"
  example:
    - "%0 = tensor.expand_shape %a [[0, 1]] output_shape [3, %n] : tensor<?xf32> into tensor<?x2xf32>"
    - |
      %size_1 = arith.constant 3 : index
      %0 = tensor.expand_shape %a [[0, 1]] output_shape [%size_1, 2] : tensor<?xf32> into tensor<?x2xf32>
