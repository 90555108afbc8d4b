# The SPIR-V dialect.

- id: spirv-op-names
  since: {mlir: 13, iree: 20210310}
  names:
    spv.constant: spv.Constant
    spv.specConstant: spv.SpecConstant
    spv.specConstantComposite: spv.SpecConstantComposite
    spv.globalVariable: spv.GlobalVariable
    spv.undef: spv.Undef
    spv.loop: spv.mlir.loop
    spv.selection: spv.mlir.selection
    spv._address_of: spv.mlir.addressof
    spv._reference_of: spv.mlir.referenceof
    spv._merge: spv.mlir.merge
  given: ""
  example: ["%0 = spv.constant 1 : i32", "%0 = spv.Constant 1 : i32"]

- id: spirv-type-layouts
  since: {mlir: 12, iree: 20201014}
  when: ["!spv.struct<", "!spv.array<"]
  forward: spirv.respell_layouts
  summary: "!spv.struct<T [0]>, !spv.array<4 x T [4]> → !spv.struct<(T [0])>, !spv.array<4 x T, stride=4>"
  example:
    - "func.func private @f(!spv.struct<!spv.array<4 x f32 [4]> [0]>)"
    - "func.func private @f(!spv.struct<(!spv.array<4 x f32, stride=4> [0])>)"

- id: spirv-extended-instructions
  since: {mlir: 15, iree: 20220722}
  names: {spv.GLSL.*: spv.GL.*, spv.OCL.*: spv.CL.*}
  given: "%a: f32"
  example: ["%0 = spv.GLSL.Exp %a : f32", "%0 = spv.GL.Exp %a : f32"]

- id: spirv-resource-limits
  since: {mlir: 15, iree: 20220614}
  when: ["#spv.target_env"]
  forward: spirv.limits_to_attribute
  backward: spirv.limits_to_dictionary
  summary: "target limits {…} → #spv.resource_limits<…>"
  example:
    - "module attributes {spv.target_env = #spv.target_env<#spv.vce<v1.0, [Shader], []>, {max_compute_workgroup_size = dense<[128, 128, 64]> : vector<3xi32>, subgroup_size = 8 : i32}>} {}"
    - "module attributes {spv.target_env = #spv.target_env<#spv.vce<v1.0, [Shader], []>, #spv.resource_limits<max_compute_workgroup_size = [128 : i32, 128 : i32, 64 : i32], subgroup_size = 8>>} {}"

- id: spirv-entry-point-abi
  since: {mlir: 15, iree: 20220614}
  syntax:
    spv.entry_point_abi = {$size}: "spv.entry_point_abi = #spv.entry_point_abi<$size>"
  example:
    - "func.func private @f() attributes {spv.entry_point_abi = {local_size = dense<[16, 1, 1]> : vector<3xi32>}}"
    - "func.func private @f() attributes {spv.entry_point_abi = #spv.entry_point_abi<local_size = dense<[16, 1, 1]> : vector<3xi32>>}"

- id: spirv-enum-operands
  since: {mlir: 16, iree: 20220810}
  syntax:
    "spv.ControlBarrier ${a:name}, ${b:name}, ${c:name}": spv.ControlBarrier <$a>, <$b>, <$c>
    "spv.MemoryBarrier ${a:name}, ${b:name}": spv.MemoryBarrier <$a>, <$b>
    "spv.${op:GroupNonUniformBallot|GroupNonUniformElect|GroupNonUniformBroadcast|GroupBroadcast} ${s:name}": spv.$op <$s>
  given: ""
  example: ["spv.ControlBarrier Workgroup, Device, Acquire", "spv.ControlBarrier <Workgroup>, <Device>, <Acquire>"]

- id: spirv-prefix
  since: {mlir: 16, iree: 20220927}
  # Unknown attributes are accepted, so a stale `spv.target_env` would be ignored without a word.
  names: {spv.*: spirv.*, "#spv.*": "#spirv.*", "!spv.*": "!spirv.*"}
  summary: spv. → spirv.
  given: "%a: i32"
  example: ["%0 = spv.IAdd %a, %a : i32", "%0 = spirv.IAdd %a, %a : i32"]

- id: spirv-workgroup-size
  since: {mlir: 16, iree: 20221201}
  when: ["#spirv.entry_point_abi"]
  forward: spirv.local_size_to_workgroup_size
  backward: spirv.workgroup_size_to_local_size
  summary: local_size = dense<…> → workgroup_size = […]
  example:
    - "func.func private @f() attributes {spirv.entry_point_abi = #spirv.entry_point_abi<local_size = dense<[16, 1, 1]> : vector<3xi32>>}"
    - "func.func private @f() attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [16, 1, 1]>}"

- id: spirv-composite-types
  since: {mlir: 16, iree: 20220805}
  syntax:
    "spirv.CompositeConstruct ${v:values} : ${t:term}": "spirv.CompositeConstruct $v : ($parts) -> $t"
  summary: spirv.CompositeConstruct → with its operands' types
  given: "%a: f32"
  example: ["%0 = spirv.CompositeConstruct %a, %a : vector<2xf32>", "%0 = spirv.CompositeConstruct %a, %a : (f32, f32) -> vector<2xf32>"]
  when: [CompositeConstruct]
  forward: spirv.add_constituent_types

- id: spirv-shuffle-types
  since: {mlir: 18, iree: 20231201}
  syntax:
    "spirv.VectorShuffle [$i] ${a:value} : ${s:term}, ${b:value} : ${t:term}": "spirv.VectorShuffle [$i] $a, $b : $s, $t"
  given: "%v: vector<4xf32>"
  example:
    - "%0 = spirv.VectorShuffle [0 : i32, 1 : i32] %v : vector<4xf32>, %v : vector<4xf32> -> vector<2xf32>"
    - "%0 = spirv.VectorShuffle [0 : i32, 1 : i32] %v, %v : vector<4xf32>, vector<4xf32> -> vector<2xf32>"

- id: spirv-atomic-scopes
  since: {mlir: 18, iree: 20240108}
  within: [spirv.Atomic*]
  syntax:
    '"${scope:Device|Workgroup|Subgroup|Invocation|CrossDevice}" "${a:name}" "${b:name}" %': <$scope> <$a> <$b> %
    '"${scope:Device|Workgroup|Subgroup|Invocation|CrossDevice}" "${semantics:name}" %': <$scope> <$semantics> %
  given: "%p: !spirv.ptr<i32, StorageBuffer>, %v: i32"
  example:
    - '%0 = spirv.AtomicIAdd "Device" "None" %p, %v : !spirv.ptr<i32, StorageBuffer>'
    - "%0 = spirv.AtomicIAdd <Device> <None> %p, %v : !spirv.ptr<i32, StorageBuffer>"

- id: spirv-access-chain-type
  since: {mlir: 20, iree: 3.1.0}
  when: [AccessChain]
  forward: spirv.add_access_chain_type
  backward: spirv.drop_access_chain_type
  summary: spirv.AccessChain → with its result type
  given: "%p: !spirv.ptr<!spirv.struct<(i32, !spirv.array<4 x f32>)>, Function>"
  example:
    - "%c = spirv.Constant 1 : i32\n%0 = spirv.AccessChain %p[%c, %c] : !spirv.ptr<!spirv.struct<(i32, !spirv.array<4 x f32>)>, Function>, i32, i32"
    - "%c = spirv.Constant 1 : i32\n%0 = spirv.AccessChain %p[%c, %c] : !spirv.ptr<!spirv.struct<(i32, !spirv.array<4 x f32>)>, Function>, i32, i32 -> !spirv.ptr<f32, Function>"

- id: spirv-group-operations
  since: {mlir: 20, iree: 3.1.0}
  within: [spirv.GroupNonUniform*]
  syntax:
    '"${scope:Workgroup|Subgroup}" "${kind:name}" ${v:value} : ${t:term}': "<$scope> <$kind> $v : $t -> $t"
    '"${scope:Workgroup|Subgroup}" "${kind:name}" ${v:value} cluster_size(${n:value}) : ${t:term}': "<$scope> <$kind> $v cluster_size($n) : $t, i32 -> $t"
  given: "%v: f32"
  example:
    - '%0 = spirv.GroupNonUniformFAdd "Subgroup" "Reduce" %v : f32'
    - "%0 = spirv.GroupNonUniformFAdd <Subgroup> <Reduce> %v : f32 -> f32"

- id: spirv-cooperative-matrix
  since: {mlir: 18, iree: 20231004}
  until: {mlir: 18, iree: 20240410}
  when: [CooperativeMatrixNV, coop_matrix_props]
  syntax:
    CooperativeMatrixNV: CooperativeMatrixKHR
    SPV_NV_cooperative_matrix: SPV_KHR_cooperative_matrix
    cooperative_matrix_properties_nv: cooperative_matrix_properties_khr
    "#spirv.coop_matrix_props<$fields>": "#spirv.coop_matrix_props_khr<$fields, acc_sat = false>"
  only: forward
  lossy: forward
  summary: NVIDIA's cooperative matrices → Khronos's
  example:
    - "module attributes {a.b = #spirv.vce<v1.6, [CooperativeMatrixNV], [SPV_NV_cooperative_matrix]>} {}"
    - "module attributes {a.b = #spirv.vce<v1.6, [CooperativeMatrixKHR], [SPV_KHR_cooperative_matrix]>} {}"
