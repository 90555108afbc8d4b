# The vector dialect.

- id: vector-reduction-kind
  since: {mlir: 15, iree: 20220215}
  syntax:
    'vector.reduction "${kind:name}"': vector.reduction <$kind>
  given: "%v: vector<4xf32>"
  example: ['%0 = vector.reduction "add", %v : vector<4xf32> into f32', "%0 = vector.reduction <add>, %v : vector<4xf32> into f32"]

- id: vector-extract-type
  since: {mlir: 18, iree: 20230929}
  when: [vector.extract]
  forward: upstream.add_extracted_type
  syntax:
    "vector.extract ${v:value}[$i] ${a:attrs} : $source": "vector.extract $v[$i] $a : ${result:term} from ${source:term}"
  summary: "vector.extract … : V → vector.extract … : T from V"
  given: "%v: vector<4x2xf32>"
  example: ["%0 = vector.extract %v[1] : vector<4x2xf32>", "%0 = vector.extract %v[1] : vector<2xf32> from vector<4x2xf32>"]

- id: vector-maxnumf
  since: {mlir: 18, iree: 20231221}
  checks: true
  syntax: {<maxf>: <maxnumf>, <minf>: <minnumf>}
  given: "%v: vector<4xf32>"
  example: ["%0 = vector.reduction <maxf>, %v : vector<4xf32> into f32", "%0 = vector.reduction <maxnumf>, %v : vector<4xf32> into f32"]

- id: vector-element-ops
  since: {mlir: 22, iree: 3.7.0}
  when: [vector.extractelement, vector.insertelement]
  forward: upstream.replace_element_ops
  summary: vector.extractelement, insertelement → vector.extract, insert
  given: "%v: vector<4xf32>, %i: i32, %j: index"
  example:
    - "%0 = vector.extractelement %v[%i : i32] : vector<4xf32>\n%1 = vector.insertelement %0, %v[%j : index] : vector<4xf32>"
    - "%position_1 = arith.index_cast %i : i32 to index\n%0 = vector.extract %v[%position_1] : f32 from vector<4xf32>\n%1 = vector.insert %0, %v[%j] : f32 into vector<4xf32>"

- id: vector-splat
  since: {mlir: 22, iree: 3.9.0}
  syntax:
    "vector.splat ${v:value} : vector<${s:shape}${e:name}>": "vector.broadcast $v : $e to vector<$s$e>"
  only: forward
  given: "%a: f32"
  example: ["%0 = vector.splat %a : vector<4xf32>", "%0 = vector.broadcast %a : f32 to vector<4xf32>"]

- id: vector-dynamic-position
  since: {mlir: 18, iree: 20230912}
  syntax:
    "vector.extractelement $v[$i : index] : $t": "vector.extract ${v:value}[${i:value}] : ${t:term}"
    "vector.insertelement $e, $v[$i : index] : $t": "vector.insert ${e:value}, ${v:value}[${i:value}] : ${s:name} into ${t:term}"
  only: backward
  given: "%v: vector<4xf32>, %i: index"
  example: ["%0 = vector.extractelement %v[%i : index] : vector<4xf32>", "%0 = vector.extract %v[%i] : vector<4xf32>"]

- id: vector-matrix-ops
  since: {mlir: 22, iree: 3.7.0}
  syntax:
    "vector.flat_transpose ${v:value} {$sizes} : ${t:term} ->": "llvm.intr.matrix.transpose $v {$sizes} : $t into"
    "vector.matrix_multiply %": "llvm.intr.matrix.multiply %"
  only: forward
  lossy: forward
  given: "%v: vector<4xf32>"
  example:
    - "%0 = vector.flat_transpose %v {columns = 2 : i32, rows = 2 : i32} : vector<4xf32> -> vector<4xf32>"
    - "%0 = llvm.intr.matrix.transpose %v {columns = 2 : i32, rows = 2 : i32} : vector<4xf32> into vector<4xf32>"
