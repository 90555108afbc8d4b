# The LLVM, GPU and sparse tensor dialects.

- id: gpu-dimensions
  since: {mlir: 14, iree: 20220120}
  syntax:
    '"gpu.${op:thread_id|block_id|block_dim|grid_dim}"() {dimension = "${d:name}"} : () -> index': gpu.$op $d
  only: forward
  given: ""
  example: ['%0 = "gpu.thread_id"() {dimension = "x"} : () -> index', "%0 = gpu.thread_id x"]

- id: llvm-null
  since: {mlir: 18, iree: 20230926}
  syntax: {"llvm.mlir.null : !llvm.ptr": "llvm.mlir.zero : !llvm.ptr"}
  given: ""
  example: ["%0 = llvm.mlir.null : !llvm.ptr", "%0 = llvm.mlir.zero : !llvm.ptr"]

- id: opaque-pointers
  since: {mlir: 18, iree: 20231101}
  when: [ptr<]
  forward: llvm.opaque_pointers
  summary: "!llvm.ptr<T> → !llvm.ptr"
  given: "%n: i64"
  example:
    - "%p = llvm.alloca %n x f32 : (i64) -> !llvm.ptr<f32>\n%q = llvm.getelementptr %p[%n] : (!llvm.ptr<f32>, i64) -> !llvm.ptr<f32>\n%v = llvm.load %q : !llvm.ptr<f32>\nllvm.store %v, %p : !llvm.ptr<f32>"
    - "%p = llvm.alloca %n x f32 : (i64) -> !llvm.ptr\n%q = llvm.getelementptr %p[%n] : (!llvm.ptr, i64) -> !llvm.ptr, f32\n%v = llvm.load %q : !llvm.ptr -> f32\nllvm.store %v, %p : f32, !llvm.ptr"

- id: gpu-printf-comma
  since: {mlir: 20, iree: 3.2.0}
  syntax: {"gpu.printf ${format:term} ${values:values}": "gpu.printf $format, $values"}
  given: "%a: f32"
  example: ['gpu.printf "%f" %a : f32', 'gpu.printf "%f", %a : f32']

- id: llvm-intrinsic-form
  since: {mlir: 16, iree: 20220915}
  syntax: {'"llvm.intr.$name"($operands) : (': "llvm.intr.${name:name}($operands) : ("}
  only: backward
  given: "%a: f32"
  example: ['%0 = "llvm.intr.sqrt"(%a) : (f32) -> f32', "%0 = llvm.intr.sqrt(%a) : (f32) -> f32"]

- id: llvm-vectors
  since: {mlir: 21, iree: 3.4.0}
  syntax:
    "!llvm.vec<${n:int} x ptr": "vector<$n x !llvm.ptr"
  only: forward
  given: ""
  example: ["%0 = llvm.mlir.undef : !llvm.vec<4 x ptr>", "%0 = llvm.mlir.undef : vector<4 x !llvm.ptr>"]

- id: gpu-reduction-kinds
  since: {mlir: 18, iree: 20231125}
  syntax:
    "gpu.${op:subgroup_reduce|all_reduce} max $v : (${t:i8|i16|i32|i64})": "gpu.$op maxsi $v : ($t)"
    "gpu.${op:subgroup_reduce|all_reduce} min $v : (${t:i8|i16|i32|i64})": "gpu.$op minsi $v : ($t)"
  given: "%a: i32"
  example: ["%0 = gpu.subgroup_reduce max %a : (i32) -> i32", "%0 = gpu.subgroup_reduce maxsi %a : (i32) -> i32"]

- id: warp-execute
  since: {mlir: 20, iree: 3.1.0}
  within: [vector.warp_execute_on_lane_0, gpu.warp_execute_on_lane_0]
  names: {vector.warp_execute_on_lane_0: gpu.warp_execute_on_lane_0, vector.yield: gpu.yield}
  given: "%i: index"
  example: ["vector.warp_execute_on_lane_0(%i)[32] { vector.yield }", "gpu.warp_execute_on_lane_0(%i)[32] { gpu.yield }"]

- id: sparse-level-types
  since: {mlir: 17}
  within: ["#sparse_tensor.encoding"]
  syntax:
    dimLevelType =: lvlTypes =
    dimOrdering =: dimToLvl =
    pointerBitWidth =: posWidth =
    indexBitWidth =: crdWidth =
  example:
    - 'func.func private @f(tensor<4xf32, #sparse_tensor.encoding<{dimLevelType = ["compressed"]}>>)'
    - 'func.func private @f(tensor<4xf32, #sparse_tensor.encoding<{lvlTypes = ["compressed"]}>>)'

- id: sparse-map
  since: {mlir: 18}
  when: ["#sparse_tensor.encoding"]
  forward: sparse.levels_to_map
  backward: sparse.map_to_levels
  summary: lvlTypes = […] → map = (…) -> (…)
  example:
    - 'func.func private @f(tensor<4x4xf32, #sparse_tensor.encoding<{lvlTypes = ["compressed-nu", "singleton"], dimToLvl = affine_map<(i, j) -> (j, i)>, posWidth = 32}>>)'
    - "func.func private @f(tensor<4x4xf32, #sparse_tensor.encoding<{map = (i, j) -> (j : compressed(nonunique), i : singleton), posWidth = 32}>>)"

- id: mfma-shape
  since: {mlir: 22, iree: 3.9.0}
  when: [amdgpu.mfma]
  forward: attributes.mfma_shape_to_front
  backward: attributes.mfma_shape_to_attributes
  summary: amdgpu.mfma with {m, n, k} → with MxNxK
  given: "%a: f32, %c: vector<16xf32>"
  example:
    - "%0 = amdgpu.mfma %a * %a + %c {blocks = 4 : i32, m = 16 : i32, n = 16 : i32, k = 1 : i32} blgp = none : f32, f32, vector<16xf32>"
    - "%0 = amdgpu.mfma 16x16x1 %a * %a + %c {blocks = 4 : i32} blgp = none : f32, f32, vector<16xf32>"
