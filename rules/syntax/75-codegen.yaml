# The attributes that configure IREE's code generation.

- id: workload-per-workgroup
  since: {iree: 20221101}
  syntax: {"#iree_codegen.translation_info<${p:name} workload_per_wg = [$sizes]": "#iree_codegen.translation_info<$p"}
  lossy: forward
  summary: workload_per_wg dropped
  example:
    - "module attributes {a.b = #iree_codegen.translation_info<CPUDefault workload_per_wg = [4, 4]>} {}"
    - "module attributes {a.b = #iree_codegen.translation_info<CPUDefault>} {}"

- id: pipeline-names-of-2022
  since: {iree: 20221101}
  syntax:
    <SPIRVDistribute: <SPIRVBaseDistribute
    <SPIRVVectorize>: <SPIRVBaseVectorize>
    <SPIRVVectorizeToCooperativeOps: <SPIRVCooperativeMatrixVectorize
    <SPIRVVectorizeWithWorkgroupMemory: <SPIRVMatmulPromoteVectorize
  only: forward
  example:
    - "module attributes {a.b = #iree_codegen.translation_info<SPIRVVectorize>} {}"
    - "module attributes {a.b = #iree_codegen.translation_info<SPIRVBaseVectorize>} {}"

- id: tile-interchange
  since: {iree: 20231004}
  when: [tile_interchange]
  forward: codegen.interchange_per_level
  summary: tile_interchange → an interchange in each tiling level
  example:
    - "module attributes {a.b = #iree_codegen.lowering_config<tile_sizes = [[4, 8], [1, 1]], tile_interchange = [[1, 0], []]>} {}"
    - "module attributes {a.b = #iree_codegen.lowering_config<tile_sizes = [{sizes = [4, 8], interchange = [1, 0]}, [1, 1]]>} {}"

- id: lowering-config-prefix
  since: {iree: 20240724}
  syntax: {lowering_config = <: "lowering_config = #iree_codegen.lowering_config<"}
  only: forward
  example:
    - "module attributes {a.b = #iree_codegen.compilation_info<lowering_config = <tile_sizes = [[8]]>, translation_info = <CPUDefault>>} {}"
    - "module attributes {a.b = #iree_codegen.compilation_info<lowering_config = #iree_codegen.lowering_config<tile_sizes = [[8]]>, translation_info = <CPUDefault>>} {}"

- id: translation-info-prefix
  since: {iree: 20241104}
  syntax: {translation_info = <: "translation_info = #iree_codegen.translation_info<"}
  only: forward
  example:
    - "module attributes {a.b = #iree_codegen.compilation_info<lowering_config = #iree_codegen.lowering_config<tile_sizes = [[8]]>, translation_info = <CPUDefault>>} {}"
    - "module attributes {a.b = #iree_codegen.compilation_info<lowering_config = #iree_codegen.lowering_config<tile_sizes = [[8]]>, translation_info = #iree_codegen.translation_info<CPUDefault>>} {}"

- id: pipeline-depth
  since: {iree: 20240226}
  syntax:
    "<${p:name} pipeline_depth = ${d:int} store_stage = ${s:int}>": "<$p, {pipeline_depth = $d, store_stage = $s}>"
    "<${p:name} pipeline_depth = ${d:int}>": "<$p, {pipeline_depth = $d, store_stage = 1}>"
  example:
    - "module attributes {a.b = #iree_codegen.translation_info<SPIRVMatmulPromoteVectorize pipeline_depth = 2 store_stage = 0>} {}"
    - "module attributes {a.b = #iree_codegen.translation_info<SPIRVMatmulPromoteVectorize, {pipeline_depth = 2, store_stage = 0}>} {}"

- id: padding-pipeline
  since: {iree: 20231218}
  syntax: {<CPUDoubleTilingPadExpert: <CPUDoubleTilingExpert}
  only: forward
  lossy: forward
  example:
    - "module attributes {a.b = #iree_codegen.translation_info<CPUDoubleTilingPadExpert>} {}"
    - "module attributes {a.b = #iree_codegen.translation_info<CPUDoubleTilingExpert>} {}"

- id: retired-pipelines
  since: {iree: 20240621}
  syntax:
    <CPUDoubleTilingPeelingExpert>: <CPUDoubleTilingExpert, {enable_loop_peeling}>
    <CPUTripleTilingExpert: <CPUDoubleTilingExpert
    <CPUTileFuseAndVectorize: <Mmt4dTilingExpert
    <CPUAArchDoubleTilingExpert: <CPUDoubleTilingExpert
  only: forward
  lossy: forward
  example:
    - "module attributes {a.b = #iree_codegen.translation_info<CPUDoubleTilingPeelingExpert>} {}"
    - "module attributes {a.b = #iree_codegen.translation_info<CPUDoubleTilingExpert, {enable_loop_peeling}>} {}"

- id: compilation-info-sizes
  since: {iree: 20240621}
  when: [compilation_info]
  forward: codegen.move_sizes_into_translation
  backward: codegen.move_sizes_out_of_translation
  summary: workgroup_size in compilation_info → in translation_info
  example:
    - "module attributes {a.b = #iree_codegen.compilation_info<lowering_config = #iree_codegen.lowering_config<tile_sizes = [[8]]>, translation_info = #iree_codegen.translation_info<SPIRVBaseVectorize>, workgroup_size = [8, 1, 1]>} {}"
    - "module attributes {a.b = #iree_codegen.compilation_info<lowering_config = #iree_codegen.lowering_config<tile_sizes = [[8]]>, translation_info = #iree_codegen.translation_info<SPIRVBaseVectorize workgroup_size = [8, 1, 1]>>} {}"

- id: translation-info-on-functions
  since: {iree: 20240621}
  # In the other place it is accepted and ignored.
  when: [translation_info]
  forward: codegen.move_translation_to_functions
  backward: codegen.move_translation_to_exports
  summary: translation_info on the export → on the function
  example:
    - |
      hal.executable @e { hal.executable.variant @v target(<"vulkan-spirv", "vulkan-spirv-fb">) {
      hal.executable.export @f layout(#hal.pipeline.layout<push_constants = 0, sets = [<0, bindings = [<0, storage_buffer>]>]>) attributes {translation_info = #iree_codegen.translation_info<SPIRVBaseVectorize>, workgroup_size = [8 : index, 1 : index, 1 : index]}
      builtin.module { func.func @f() { return } } } }
    - |
      hal.executable @e { hal.executable.variant @v target(<"vulkan-spirv", "vulkan-spirv-fb">) {
      hal.executable.export @f layout(#hal.pipeline.layout<push_constants = 0, sets = [<0, bindings = [<0, storage_buffer>]>]>)
      builtin.module { func.func @f() attributes {translation_info = #iree_codegen.translation_info<SPIRVBaseVectorize workgroup_size = [8, 1, 1]>} { return } } } }

- id: spirv-backend-names
  since: {iree: 20240227}
  syntax:
    '<"vulkan", "vulkan-spirv-fb"': '<"vulkan-spirv", "vulkan-spirv-fb"'
    '<"metal", "metal-msl-fb"': '<"metal-spirv", "metal-msl-fb"'
  example:
    - 'module attributes {a.b = #hal.executable.target<"vulkan", "vulkan-spirv-fb">} {}'
    - 'module attributes {a.b = #hal.executable.target<"vulkan-spirv", "vulkan-spirv-fb">} {}'

- id: gpu-target-from-spirv
  since: {iree: 20240621}
  when: ["#spirv.target_env"]
  forward: codegen.describe_spirv_target
  lossy: forward
  summary: a GPU description derived from spirv.target_env
  example:
    - 'module attributes {a.b = #hal.executable.target<"vulkan-spirv", "vulkan-spirv-fb", {spirv.target_env = #spirv.target_env<#spirv.vce<v1.3, [Shader, Float16], []>, #spirv.resource_limits<subgroup_size = 64>>}>} {}'
    - 'module attributes {a.b = #hal.executable.target<"vulkan-spirv", "vulkan-spirv-fb", {iree.gpu.target = #iree_gpu.target<arch = "", features = "spirv:v1.3,cap:Shader", wgp = <compute = fp32|int32|fp16, storage = b32, subgroup = none, dot = none, mma = [], subgroup_size_choices = [64], max_workgroup_sizes = [128, 128, 64], max_thread_count_per_workgroup = 128, max_workgroup_memory_bytes = 16384>>, spirv.target_env = #spirv.target_env<#spirv.vce<v1.3, [Shader, Float16], []>, #spirv.resource_limits<subgroup_size = 64>>}>} {}'

- id: gpu-without-workgroup-counts
  since: {iree: 20240828}
  syntax: {"max_workgroup_memory_bytes = $n": "max_workgroup_memory_bytes = ${n:int}, max_workgroup_counts = [$counts]"}
  lossy: backward
  example:
    - 'module attributes {a.b = #iree_gpu.target<arch = "", features = "", wgp = <compute = fp32, storage = b32, subgroup = none, dot = none, mma = [], subgroup_size_choices = [64], max_workgroup_sizes = [128, 128, 64], max_thread_count_per_workgroup = 128, max_workgroup_memory_bytes = 16384>>} {}'
    - 'module attributes {a.b = #iree_gpu.target<arch = "", features = "", wgp = <compute = fp32, storage = b32, subgroup = none, dot = none, mma = [], subgroup_size_choices = [64], max_workgroup_sizes = [128, 128, 64], max_thread_count_per_workgroup = 128, max_workgroup_memory_bytes = 16384, max_workgroup_counts = [65535, 65535, 65535]>>} {}'

- id: gpu-workgroup-counts
  since: {iree: 20240828}
  syntax:
    "max_workgroup_memory_bytes = ${n:int}>": "max_workgroup_memory_bytes = $n, max_workgroup_counts = [65535, 65535, 65535]>"
  lossy: forward
  only: forward
  example:
    - 'module attributes {a.b = #iree_gpu.target<arch = "", features = "", wgp = <compute = fp32, storage = b32, subgroup = none, dot = none, mma = [], subgroup_size_choices = [64], max_workgroup_sizes = [128, 128, 64], max_thread_count_per_workgroup = 128, max_workgroup_memory_bytes = 16384>>} {}'
    - 'module attributes {a.b = #iree_gpu.target<arch = "", features = "", wgp = <compute = fp32, storage = b32, subgroup = none, dot = none, mma = [], subgroup_size_choices = [64], max_workgroup_sizes = [128, 128, 64], max_thread_count_per_workgroup = 128, max_workgroup_memory_bytes = 16384, max_workgroup_counts = [65535, 65535, 65535]>>} {}'

- id: pipeline-keyword
  since: {iree: 3.0.0}
  when: [translation_info]
  forward: codegen.add_pipeline_keyword
  backward: codegen.drop_pipeline_keyword
  summary: translation_info<P> → translation_info<pipeline = P>
  example:
    - "module attributes {a.b = #iree_codegen.translation_info<CPUDefault>} {}"
    - "module attributes {a.b = #iree_codegen.translation_info<pipeline = CPUDefault>} {}"

- id: rdna3-intrinsics
  since: {iree: 3.3.0}
  checks: true
  syntax: {"<WMMA_${result:F32|F16|BF16|I32}_16x16x16_${input:name}>": "<WMMAR3_${result}_16x16x16_$input>"}
  example:
    - "module attributes {a.b = #iree_gpu.mma_layout<WMMA_F32_16x16x16_F16>} {}"
    - "module attributes {a.b = #iree_gpu.mma_layout<WMMAR3_F32_16x16x16_F16>} {}"

- id: buffer-access-names
  since: {iree: 3.5.0}
  names:
    iree_codegen.load_from_memref: iree_codegen.load_from_buffer
    iree_codegen.store_to_memref: iree_codegen.store_to_buffer
  given: "%m: memref<2xi8>"
  example:
    - "%0 = iree_codegen.load_from_memref %m : memref<2xi8> -> tensor<2xi8>"
    - "%0 = iree_codegen.load_from_buffer %m : memref<2xi8> -> tensor<2xi8>"

- id: identity-resolver
  since: {iree: 3.6.0}
  until: {iree: 3.9.0}
  names: {"#iree_codegen.encoding_nop_layout": "#iree_encoding.identity_resolver"}
  example:
    - "module attributes {a.b = #iree_codegen.encoding_nop_layout} {}"
    - "module attributes {a.b = #iree_encoding.identity_resolver} {}"

- id: ukernel-strided-dims
  since: {iree: 3.6.0}
  when: [strided_outer_dims]
  forward: codegen.list_strided_dims
  summary: strided_outer_dims → strided_dims
  given: "%m: memref<?x?xf32>"
  example:
    - 'iree_codegen.ukernel.generic "k" outs(%m : memref<?x?xf32>) strided_outer_dims(1)'
    - 'iree_codegen.ukernel.generic "k" outs(%m : memref<?x?xf32>) strided_dims([[0]])'

- id: native-vector-size
  since: {iree: 3.6.0}
  within: ["#iree_codegen.lowering_config"]
  syntax: {", native_vector_size = [$sizes]>": ">"}
  lossy: forward
  summary: native_vector_size dropped from a lowering_config
  example:
    - "module attributes {a.b = #iree_codegen.lowering_config<tile_sizes = [[8]], native_vector_size = [4]>} {}"
    - "module attributes {a.b = #iree_codegen.lowering_config<tile_sizes = [[8]]>} {}"

- id: cpu-tiling-levels
  since: {iree: 3.6.0}
  until: {iree: 3.11.0}
  # The CPU backend accepts the general attribute, and then does not tile.
  when: [pipeline = CPU, pipeline = Mmt4d, "#iree_cpu.lowering_config"]
  forward: cpu.name_levels
  backward: cpu.number_levels
  summary: "#iree_codegen.lowering_config → #iree_cpu.lowering_config"
  example:
    - "module attributes {a.b = #iree_codegen.lowering_config<tile_sizes = [[8], [4]]>, a.c = #iree_codegen.translation_info<pipeline = CPUDefault>} {}"
    - "module attributes {a.b = #iree_cpu.lowering_config<distribution = [8], vector_common_parallel = [4]>, a.c = #iree_codegen.translation_info<pipeline = CPUDefault>} {}"

- id: gpu-optional-features
  since: {iree: 3.7.0}
  when: ["#iree_gpu.target"]
  backward: codegen.spell_out_features
  summary: "dot = none, mma = [] → left out"
  example:
    - 'module attributes {a.b = #iree_gpu.target<arch = "", features = "", wgp = <compute = fp32, storage = b32, subgroup = none, subgroup_size_choices = [64], max_workgroup_sizes = [128, 128, 64], max_thread_count_per_workgroup = 128, max_workgroup_memory_bytes = 16384, max_workgroup_counts = [9, 9, 9], dot = none, mma = []>>} {}'
    - 'module attributes {a.b = #iree_gpu.target<arch = "", features = "", wgp = <compute = fp32, storage = b32, subgroup = none, subgroup_size_choices = [64], max_workgroup_sizes = [128, 128, 64], max_thread_count_per_workgroup = 128, max_workgroup_memory_bytes = 16384, max_workgroup_counts = [9, 9, 9]>>} {}'

- id: gpu-target-key
  since: {iree: 3.7.0}
  checks: true
  syntax: {iree.gpu.target =: iree_codegen.target_info =}
  example:
    - 'module attributes {a.b = #hal.executable.target<"cuda", "cuda-nvptx-fb", {iree.gpu.target = 0}>} {}'
    - 'module attributes {a.b = #hal.executable.target<"cuda", "cuda-nvptx-fb", {iree_codegen.target_info = 0}>} {}'

- id: pipeline-attributes
  since: {iree: 3.12.0}
  checks: true
  syntax:
    pipeline = SPIRV${p:name}: "pipeline = #iree_gpu.spirv_pipeline<$p>"
    pipeline = LLVMGPU${p:name}: "pipeline = #iree_gpu.pipeline<$p>"
    pipeline = Mmt4dTilingExpert: "pipeline = #iree_cpu.pipeline<Mmt4dTilingExpert>"
    pipeline = CPU${p:name}: "pipeline = #iree_cpu.pipeline<$p>"
    pipeline = VMVXDefault: "pipeline = #iree_codegen.vmvx_pipeline"
    pipeline = TransformDialectCodegen: "pipeline = #iree_codegen.transform_dialect_codegen"
    pipeline = None: "pipeline = #iree_codegen.no_pipeline"
  summary: pipeline names → pipeline attributes
  example:
    - "module attributes {a.b = #iree_codegen.translation_info<pipeline = SPIRVBaseVectorize>} {}"
    - "module attributes {a.b = #iree_codegen.translation_info<pipeline = #iree_gpu.spirv_pipeline<BaseVectorize>>} {}"
