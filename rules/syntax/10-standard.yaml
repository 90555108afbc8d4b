# The standard dialect and the ones that were split from it. A `std.` name also matches without its prefix.

- id: loop-dialect
  since: {mlir: 11, iree: 20200513}
  checks: false  # In a CHECK line, `loop.body` is more likely a label of LLVM IR.
  names: {loop.*: scf.*}
  given: "%c: i1"
  example: ["loop.if %c {}", "scf.if %c {}"]

- id: quoted-predicates
  since: {mlir: 12, iree: 20210115}
  syntax:
    'cmpi "${p:name}",': cmpi $p,
    'cmpf "${p:name}",': cmpf $p,
  given: "%a: i32"
  example: ['%0 = cmpi "slt", %a, %a : i32', "%0 = cmpi slt, %a, %a : i32"]

- id: std-to-memref-tensor-math
  since: {mlir: 13, iree: 20210316}
  names:
    std.alloc: memref.alloc
    std.alloca: memref.alloca
    std.dealloc: memref.dealloc
    std.load: memref.load
    std.store: memref.store
    std.dim: memref.dim
    std.subview: memref.subview
    std.view: memref.view
    std.memref_cast: memref.cast
    std.memref_reshape: memref.reshape
    std.memref_reinterpret_cast: memref.reinterpret_cast
    std.assume_alignment: memref.assume_alignment
    std.tensor_load: memref.tensor_load
    std.tensor_store: memref.tensor_store
    std.tensor_to_memref: memref.buffer_cast
    std.extract_element: tensor.extract
    std.tensor_cast: tensor.cast
    std.tensor_from_elements: tensor.from_elements
    std.subtensor: tensor.extract_slice
    std.subtensor_insert: tensor.insert_slice
    std.cos: math.cos
    std.sin: math.sin
    std.exp: math.exp
    std.log: math.log
    std.log2: math.log2
    std.log10: math.log10
    std.powf: math.powf
    std.rsqrt: math.rsqrt
    std.sqrt: math.sqrt
    std.tanh: math.tanh
  syntax:
    global_memref $rest: memref.global $rest
    get_global_memref @: memref.get_global @
    "memref.dim $operands : tensor": "tensor.dim $operands : tensor"
  only: forward
  example:
    - "%0 = alloc() : memref<f32>\n%1 = load %0[] : memref<f32>\n%2 = exp %1 : f32\nstore %2, %0[] : memref<f32>"
    - "%0 = memref.alloc() : memref<f32>\n%1 = memref.load %0[] : memref<f32>\n%2 = math.exp %1 : f32\nmemref.store %2, %0[] : memref<f32>"
  given: ""

- id: std-to-arith
  since: {mlir: 14, iree: 20211014}
  names:
    std.constant: arith.constant
    std.addf: arith.addf
    std.addi: arith.addi
    std.subf: arith.subf
    std.subi: arith.subi
    std.mulf: arith.mulf
    std.muli: arith.muli
    std.divf: arith.divf
    std.remf: arith.remf
    std.negf: arith.negf
    std.divi_signed: arith.divsi
    std.divi_unsigned: arith.divui
    std.remi_signed: arith.remsi
    std.remi_unsigned: arith.remui
    std.ceildivi_signed: arith.ceildivsi
    std.floordivi_signed: arith.floordivsi
    std.and: arith.andi
    std.or: arith.ori
    std.xor: arith.xori
    std.shift_left: arith.shli
    std.shift_right_signed: arith.shrsi
    std.shift_right_unsigned: arith.shrui
    std.cmpf: arith.cmpf
    std.cmpi: arith.cmpi
    std.maxf: arith.maxf
    std.minf: arith.minf
    std.maxsi: arith.maxsi
    std.minsi: arith.minsi
    std.sexti: arith.extsi
    std.zexti: arith.extui
    std.trunci: arith.trunci
    std.fpext: arith.extf
    std.fptrunc: arith.truncf
    std.fptosi: arith.fptosi
    std.fptoui: arith.fptoui
    std.sitofp: arith.sitofp
    std.uitofp: arith.uitofp
    std.index_cast: arith.index_cast
    std.bitcast: arith.bitcast
    std.absf: math.abs
    std.ceilf: math.ceil
    std.floorf: math.floor
    std.copysign: math.copysign
    std.fmaf: math.fma
    std.atomic_rmw: memref.atomic_rmw
  given: "%a: i32"
  example:
    - "%c = constant 2 : i32\n%0 = divi_signed %a, %c : i32"
    - "%c = arith.constant 2 : i32\n%0 = arith.divsi %a, %c : i32"
    - "%c = std.constant 2 : i32\n%0 = std.divi_signed %a, %c : i32"

- id: bufferization-dialect
  since: {mlir: 14, iree: 20211126}
  names:
    memref.tensor_load: bufferization.to_tensor
    memref.buffer_cast: bufferization.to_memref
    memref.clone: bufferization.clone
  given: "%a: memref<f32>"
  example: ["%0 = memref.tensor_load %a : memref<f32>", "%0 = bufferization.to_tensor %a : memref<f32>"]

- id: std-to-cf
  since: {mlir: 15, iree: 20220208}
  names:
    std.br: cf.br
    std.cond_br: cf.cond_br
    std.switch: cf.switch
    std.assert: cf.assert
    std.select: arith.select
  given: "%c: i1"
  example: ["cond_br %c, ^a, ^a\n^a:", "cf.cond_br %c, ^a, ^a\n^a:", "std.cond_br %c, ^a, ^a\n^a:"]

- id: std-splat
  since: {mlir: 15, iree: 20220208}
  syntax:
    "splat ${v:value} : vector": "vector.splat $v : vector"
    "splat ${v:value} : tensor": "tensor.splat $v : tensor"
  given: "%a: f32"
  example: ["%0 = splat %a : vector<4xf32>", "%0 = vector.splat %a : vector<4xf32>"]

- id: builtin-func
  since: {mlir: 15, iree: 20220321}
  names: {builtin.func: func.func}
  only: forward
  example: ["builtin.func private @f()", "func.func private @f()"]

- id: func-dialect
  since: {mlir: 15, iree: 20220421}
  syntax:
    func ${visibility:private|public|nested|} @: func.func $visibility @
    '"builtin.func"': '"func.func"'
  example: ["func private @f()", "func.func private @f()"]

- id: function-type
  since: {mlir: 15, iree: 20220317}
  syntax:
    "sym_name = ${name:term}, type = (": "sym_name = $name, function_type = ("
    'sym_visibility = "private", type = (': 'sym_visibility = "private", function_type = ('
    "{type = (": "{function_type = ("
  summary: a function's type = → function_type =
  example:
    - '"func.func"() ({}) {sym_name = "f", sym_visibility = "private", type = () -> ()} : () -> ()'
    - '"func.func"() ({}) {sym_name = "f", sym_visibility = "private", function_type = () -> ()} : () -> ()'

- id: func-ops
  since: {mlir: 15, iree: 20220301}
  syntax:
    std.return: func.return
    std.call: func.call
    std.call_indirect: func.call_indirect
    std.constant @: func.constant @
  forward: upstream.qualify_nested_calls
  summary: std.call, std.return → func.call, func.return
  example:
    - "func.func @f(%c: i1) { scf.if %c { std.call @f(%c) : (i1) -> () }\nreturn }"
    - "func.func @f(%c: i1) { scf.if %c { func.call @f(%c) : (i1) -> () }\nreturn }"

- id: type-alias
  since: {mlir: 15, iree: 20220519}
  syntax: {"= type ${t:term}": "= $t"}
  only: forward
  example: ["!t = type f32\nmodule {}", "!t = f32\nmodule {}"]

- id: type-alias-keyword
  since: {mlir: 15, iree: 20220519}
  when: ["!"]
  backward: upstream.add_type_keyword
  summary: "!alias = type T → !alias = T"
  example: ["!t = type f32\nmodule {}", "!t = f32\nmodule {}"]
