# IREE's Util and Flow dialects.

- id: iree-dialect
  since: {iree: 20210810}
  names:
    iree.unfoldable_constant: util.unfoldable_constant
    iree.do_not_optimize: util.do_not_optimize
    iree.dynamic_shape_constant: flow.tensor.constant
  only: forward
  given: ""
  example: ["%0 = iree.unfoldable_constant dense<1> : tensor<i32>", "%0 = util.unfoldable_constant dense<1> : tensor<i32>"]

- id: executable-exports
  since: {iree: 20220608}
  names: {flow.dispatch.entry: flow.executable.export, hal.executable.entry_point: hal.executable.export}
  only: forward
  example:
    - "flow.executable @e { flow.dispatch.entry @f\nbuiltin.module { func.func @f() { return } } }"
    - "flow.executable @e { flow.executable.export @f\nbuiltin.module { func.func @f() { return } } }"

- id: optimization-barrier
  since: {iree: 20221110}
  syntax: {"util.do_not_optimize(${v:values})": util.optimization_barrier $v}
  given: "%a: i32"
  example: ["%0 = util.do_not_optimize(%a) : i32", "%0 = util.optimization_barrier %a : i32"]

- id: dispatch-tensor-of-tensor
  since: {iree: 20221110}
  when: ["!flow.dispatch.tensor"]
  forward: flow.wrap_dispatch_tensor
  summary: "<readonly:4xf32> → <readonly:tensor<4xf32>>"
  example:
    - "func.func private @f(!flow.dispatch.tensor<readonly:4x?xf32>)"
    - "func.func private @f(!flow.dispatch.tensor<readonly:tensor<4x?xf32>>)"

- id: default-workgroup-count
  since: {iree: 20220920}
  names: {flow.dispatch.default_workgroup_count: flow.dispatch.workgroup_count_from_dag_root}
  given: "%n: index"
  example: ["%0:3 = flow.dispatch.default_workgroup_count %n", "%0:3 = flow.dispatch.workgroup_count_from_dag_root %n"]

- id: workgroup-count-from-root
  since: {iree: 20230524}
  names: {flow.dispatch.workgroup_count_from_dag_root: flow.dispatch.workgroup_count_from_slice}
  only: backward
  lossy: backward
  given: "%n: index"
  example: ["%0:3 = flow.dispatch.workgroup_count_from_dag_root %n", "%0:3 = flow.dispatch.workgroup_count_from_slice %n"]

- id: workgroup-count-of-encodings
  since: {iree: 20230524}
  names: {flow.dispatch.workgroup_count_from_set_encoding_op: flow.dispatch.workgroup_count_from_dag_root}
  only: forward
  lossy: forward
  given: "%n: index"
  example: ["%0:3 = flow.dispatch.workgroup_count_from_set_encoding_op %n", "%0:3 = flow.dispatch.workgroup_count_from_dag_root %n"]

- id: tensor-trace
  since: {iree: 20231113}
  syntax:
    "flow.tensor.trace {key = ${key:term}} ${v:value} : ${t:term}": "flow.tensor.trace $key = [$v : $t]"
    "hal.buffer_view.trace ${v:values} : $t attributes {key = ${key:term}}": "hal.buffer_view.trace $key = $v : $t"
  given: "%a: tensor<4xf32>"
  example: ['flow.tensor.trace {key = "a"} %a : tensor<4xf32>', 'flow.tensor.trace "a" = [%a : tensor<4xf32>]']

- id: inlining-policy
  since: {iree: 20240129}
  within: [util.global]
  syntax: {"{noinline}": "{inlining_policy = #util.inline.never}"}
  example:
    - "util.global private @g {noinline} = 1 : i32"
    - "util.global private @g {inlining_policy = #util.inline.never} = 1 : i32"

- id: util-functions
  since: {iree: 20240129}
  when: [util.]
  backward: flow.util_functions_to_func
  summary: func.func → util.func
  example:
    - "func.func public @f() { func.call @f() : () -> ()\nfunc.return }\nutil.initializer { util.initializer.return }"
    - "util.func public @f() { util.call @f() : () -> ()\nutil.return }\nutil.initializer { util.return }"

- id: initializer-return
  since: {iree: 20240129}
  names: {util.initializer.return: util.return}
  only: forward
  example: ["util.initializer { util.initializer.return }", "util.initializer { util.return }"]

- id: named-parameters
  since: {iree: 20240621}
  names: {"#stream.parameter.named": "#flow.parameter.named"}
  only: backward
  example:
    - 'util.global private @g = #stream.parameter.named<"m"::"w"> : tensor<4xf32>'
    - 'util.global private @g = #flow.parameter.named<"m"::"w"> : tensor<4xf32>'

- id: immutable-loads
  since: {iree: 20240226}
  syntax: {util.global.load @: util.global.load immutable @}
  only: backward
  example:
    - "util.global private @g = 1 : i32\nfunc.func @f() { %0 = util.global.load @g : i32\nreturn }"
    - "util.global private @g = 1 : i32\nfunc.func @f() { %0 = util.global.load immutable @g : i32\nreturn }"

- id: dynamic-constant
  since: {iree: 20240621}
  syntax:
    "flow.tensor.constant ${v:term} : ${t:term} ->": "flow.tensor.dynamic_constant $v : $t ->"
  given: ""
  example:
    - "%0 = flow.tensor.constant dense<7> : tensor<2xi32> -> tensor<?xi32>"
    - "%0 = flow.tensor.dynamic_constant dense<7> : tensor<2xi32> -> tensor<?xi32>"

- id: static-slice-sizes
  since: {iree: 20240129}
  when: [flow.dispatch.tensor.store]
  forward: flow.static_slice_sizes
  summary: slice sizes as values → as the numbers in the tensor's type
  given: "%t: tensor<2xf32>, %d: !flow.dispatch.tensor<writeonly:tensor<8xf32>>, %n: index"
  example:
    - "flow.dispatch.tensor.store %t, %d, offsets = [0], sizes = [%n], strides = [1] : tensor<2xf32> -> !flow.dispatch.tensor<writeonly:tensor<8xf32>>"
    - "flow.dispatch.tensor.store %t, %d, offsets = [0], sizes = [2], strides = [1] : tensor<2xf32> -> !flow.dispatch.tensor<writeonly:tensor<8xf32>>"

- id: tensor-ext
  since: {iree: 3.4.0}
  names:
    "!flow.dispatch.tensor": "!iree_tensor_ext.dispatch.tensor"
    flow.dispatch.tensor.*: iree_tensor_ext.dispatch.tensor.*
    flow.dispatch.workload.ordinal: iree_tensor_ext.dispatch.workload.ordinal
    flow.dispatch.workgroup_count_from_*: iree_tensor_ext.dispatch.workgroup_count_from_*
  summary: flow.dispatch. → iree_tensor_ext.dispatch.
  example:
    - "func.func private @f(!flow.dispatch.tensor<readonly:tensor<4xf32>>)"
    - "func.func private @f(!iree_tensor_ext.dispatch.tensor<readonly:tensor<4xf32>>)"

- id: workgroup-count-brackets
  since: {iree: 3.7.0}
  syntax:
    "iree_tensor_ext.dispatch.workgroup_count_from_${how:slice|dag_root} ${v:values}": iree_tensor_ext.dispatch.workgroup_count_from_$how($v)
    "iree_tensor_ext.dispatch.workgroup_count_from_${how:slice|dag_root};": iree_tensor_ext.dispatch.workgroup_count_from_$how()
  given: "%n: index"
  example:
    - "%0:3 = iree_tensor_ext.dispatch.workgroup_count_from_slice %n"
    - "%0:3 = iree_tensor_ext.dispatch.workgroup_count_from_slice(%n)"

- id: workgroup-count-from-slice
  since: {iree: 3.12.0}
  names: {iree_tensor_ext.dispatch.workgroup_count_from_dag_root: iree_tensor_ext.dispatch.workgroup_count_from_slice}
  only: forward
  lossy: forward
  given: "%n: index"
  example:
    - "%0:3 = iree_tensor_ext.dispatch.workgroup_count_from_dag_root(%n)"
    - "%0:3 = iree_tensor_ext.dispatch.workgroup_count_from_slice(%n)"
