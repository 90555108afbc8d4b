# IREE's HAL dialect: executables as codegen dumps show them, then host ops.

- id: pipeline-layout-name
  since: {iree: 20220825}
  names: {"#hal.executable.layout": "#hal.pipeline.layout", "!hal.executable_layout": "!hal.pipeline_layout"}
  example:
    - "module attributes {a.b = #hal.executable.layout<push_constants = 0, sets = [<0, bindings = [<0, storage_buffer>]>]>} {}"
    - "module attributes {a.b = #hal.pipeline.layout<push_constants = 0, sets = [<0, bindings = [<0, storage_buffer>]>]>} {}"

- id: export-attributes-keyword
  since: {iree: 20220701}
  within: [hal.executable.export]
  syntax:
    ") { ${key:translation_info|workgroup_size} =": ") attributes {$key ="
  only: forward
  example:
    - 'hal.executable @e { hal.executable.variant @v, target = <"vmvx", "vmvx-bytecode-fb"> { hal.executable.export @f layout(#hal.pipeline.layout<push_constants = 0, sets = [<0, bindings = [<0, storage_buffer>]>]>) {workgroup_size = [1 : index, 1 : index, 1 : index]} } }'
    - 'hal.executable @e { hal.executable.variant @v, target = <"vmvx", "vmvx-bytecode-fb"> { hal.executable.export @f layout(#hal.pipeline.layout<push_constants = 0, sets = [<0, bindings = [<0, storage_buffer>]>]>) attributes {workgroup_size = [1 : index, 1 : index, 1 : index]} } }'

- id: subspan-alignment-first
  since: {iree: 20230120}
  within: [hal.interface.binding.subspan]
  syntax: {"offset(${o:value}) alignment(${a:int})": alignment($a) offset($o)}
  given: "%o: index"
  example:
    - "%0 = hal.interface.binding.subspan set(0) binding(0) type(storage_buffer) offset(%o) alignment(64) : memref<4xf32>"
    - "%0 = hal.interface.binding.subspan set(0) binding(0) type(storage_buffer) alignment(64) offset(%o) : memref<4xf32>"

- id: variant-target
  since: {iree: 20231113}
  syntax:
    "hal.executable.variant $name, target = ${t:term}, objects = ${o:term}": hal.executable.variant $name target($t) objects($o)
    "hal.executable.variant $name, target = ${t:term}": hal.executable.variant $name target($t)
  summary: "hal.executable.variant , target = … → target(…)"
  example:
    - 'hal.executable @e { hal.executable.variant @v, target = <"vmvx", "vmvx-bytecode-fb"> {} }'
    - 'hal.executable @e { hal.executable.variant @v target(<"vmvx", "vmvx-bytecode-fb">) {} }'

- id: device-executable-targets
  since: {iree: 20240301}
  when: ["#hal.device.target"]
  # Newer builds accept the dictionary, and find no target in it.
  forward: hal.list_executable_targets
  backward: hal.nest_executable_targets
  summary: "#hal.device.target {executable_targets = […]} → […]"
  example:
    - 'module attributes {a.b = #hal.device.target<"vmvx", {executable_targets = [#hal.executable.target<"vmvx", "vmvx-bytecode-fb">]}>} {}'
    - 'module attributes {a.b = #hal.device.target<"vmvx", [#hal.executable.target<"vmvx", "vmvx-bytecode-fb">]>} {}'

- id: indirect-bindings
  since: {iree: 20240828}
  syntax:
    ", ReadOnly>": ', "ReadOnly|Indirect">'
    flags(ReadOnly): flags("ReadOnly|Indirect")
    storage_buffer>: storage_buffer, Indirect>
    "]>": "], flags = Indirect>"
    ") :": ") flags(Indirect) :"
  only: backward
  summary: direct bindings → Indirect
  given: ""
  example:
    - "%0 = hal.interface.binding.subspan set(0) binding(0) type(storage_buffer) flags(ReadOnly) : memref<4xf32>"
    - '%0 = hal.interface.binding.subspan set(0) binding(0) type(storage_buffer) flags("ReadOnly|Indirect") : memref<4xf32>'

- id: binding-layouts
  since: {iree: 20240828}
  when: [hal.interface., "#hal.pipeline.layout", hal.executable.export]
  forward: layouts.flatten_exactly
  backward: layouts.to_descriptor_sets
  summary: descriptor sets → one pipeline layout
  given: ""
  example:
    - "%0 = hal.interface.binding.subspan set(0) binding(0) type(storage_buffer) : memref<4xf32>\n%1 = hal.interface.constant.load[0] : i32"
    - |
      %0 = hal.interface.binding.subspan layout(#hal.pipeline.layout<constants = 1, bindings = [#hal.pipeline.binding<storage_buffer>]>) binding(0) : memref<4xf32>
      %1 = hal.interface.constant.load layout(#hal.pipeline.layout<constants = 1, bindings = [#hal.pipeline.binding<storage_buffer>]>) ordinal(0) : i32

- id: binding-layouts-with-gaps
  since: {iree: 20240828}
  when: [set(, constant.load, push_constants]
  forward: layouts.flatten
  lossy: forward
  summary: bindings renumbered into one layout, with its gaps filled
  given: ""
  example:
    - "%0 = hal.interface.binding.subspan set(1) binding(1) type(uniform_buffer) : memref<4xf32>"
    - "%0 = hal.interface.binding.subspan layout(#hal.pipeline.layout<bindings = [#hal.pipeline.binding<storage_buffer>, #hal.pipeline.binding<uniform_buffer>]>) binding(1) : memref<4xf32>"

- id: export-binding-list
  since: {iree: 20240828}
  when: [hal.interface.bindings]
  forward: hal.drop_binding_lists
  summary: hal.interface.bindings dropped, which the layout now implies
  example:
    - "module attributes {a.b, hal.interface.bindings = [#hal.interface.binding<0, 0>]} {}"
    - "module attributes {a.b} {}"

- id: local-device-target
  since: {iree: 20240621}
  until: {iree: 3.4.0}
  syntax:
    '#hal.device.target<"llvm-cpu"': '#hal.device.target<"local"'
    '#hal.device.target<"vmvx"': '#hal.device.target<"local"'
  only: forward
  example: ['module attributes {a.b = #hal.device.target<"llvm-cpu">} {}', 'module attributes {a.b = #hal.device.target<"local">} {}']

- id: export-count-region
  since: {iree: 3.4.0}
  when: [hal.executable.export]
  forward: hal.name_count_region
  backward: hal.unname_count_region
  summary: an export's region → count(…)
  example:
    - |
      hal.executable @e { hal.executable.variant @v target(<"vmvx", "vmvx-bytecode-fb">) {
      hal.executable.export @f layout(#hal.pipeline.layout<bindings = [#hal.pipeline.binding<storage_buffer>]>) attributes {a.b} {
      ^bb0(%d: !hal.device, %n: index):
        hal.return %n, %n, %n : index, index, index
      } } }
    - |
      hal.executable @e { hal.executable.variant @v target(<"vmvx", "vmvx-bytecode-fb">) {
      hal.executable.export @f layout(#hal.pipeline.layout<bindings = [#hal.pipeline.binding<storage_buffer>]>) count(%d: !hal.device, %n: index) -> (index, index, index) {
        hal.return %n, %n, %n : index, index, index
      } attributes {a.b} } }

- id: shared-device
  since: {iree: 20231218}
  when: [hal.ex.shared_device]
  forward: hal.first_device
  summary: hal.ex.shared_device → hal.devices.get
  given: ""
  example:
    - "%0 = hal.ex.shared_device : !hal.device"
    - "%first_1 = arith.constant 0 : index\n%0 = hal.devices.get %first_1 : !hal.device"

- id: allocator-affinity
  since: {iree: 20231004}
  when: [hal.allocator.allocate]
  forward: hal.add_any_affinity
  with: {"hal.allocator.allocate<$allocator>": type(}
  summary: affinity added to hal.allocator.allocate, for any queue
  given: "%a: !hal.allocator, %n: index"
  example:
    - '%0 = hal.allocator.allocate<%a : !hal.allocator> type("HostLocal") usage("Transfer") : !hal.buffer{%n}'
    - |
      %any_queue_1 = arith.constant -1 : i64
      %0 = hal.allocator.allocate<%a : !hal.allocator> affinity(%any_queue_1) type("HostLocal") usage("Transfer") : !hal.buffer{%n}

- id: command-buffer-affinity
  since: {iree: 20240828}
  when: [hal.command_buffer.create]
  forward: hal.add_any_affinity
  with:
    hal.command_buffer.create device($d) mode($m) categories($c): ":"
    hal.command_buffer.create device($e) mode($n) categories($k): bindings(
  syntax:
    "hal.command_buffer.create $operands :": "hal.command_buffer.create $operands affinity(${queue:value}) :"
  summary: hal.command_buffer.create → with an affinity
  given: "%d: !hal.device"
  example:
    - "%0 = hal.command_buffer.create device(%d : !hal.device) mode(OneShot) categories(Transfer) : !hal.command_buffer"
    - |
      %any_queue_1 = arith.constant -1 : i64
      %0 = hal.command_buffer.create device(%d : !hal.device) mode(OneShot) categories(Transfer) affinity(%any_queue_1) : !hal.command_buffer
    - |
      %any_queue_1 = arith.constant -1 : i64
      %0 = hal.command_buffer.create device(%d : !hal.device) mode(OneShot) categories(Transfer) : !hal.command_buffer

- id: host-op-flags
  since: {iree: 3.4.0}
  syntax:
    "hal.fence.join at($fences) ->": 'hal.fence.join at($fences) flags("None") ->'
    "hal.fence.await until($fences) timeout_millis($t) :": 'hal.fence.await until($fences) timeout_millis($t) flags("None") :'
    "hal.command_buffer.${op:copy_buffer|update_buffer} $operands length($n);": 'hal.command_buffer.$op $operands length($n) flags("None")'
    "hal.command_buffer.fill_buffer $operands pattern($p);": 'hal.command_buffer.fill_buffer $operands pattern($p) flags("None")'
    "hal.device.queue.alloca $operands usage($u) :": 'hal.device.queue.alloca $operands usage($u) flags("None") :'
    "hal.device.queue.dealloca $operands buffer($b);": 'hal.device.queue.dealloca $operands buffer($b) flags("None")'
    "hal.device.queue.execute.indirect $operands bindings($b);": 'hal.device.queue.execute.indirect $operands bindings($b) flags("None")'
    "hal.device.queue.execute $operands commands([${c:value}]);": 'hal.device.queue.execute $operands commands($c) flags("None")'
    "hal.device.queue.execute $operands signal($s);": 'hal.device.queue.barrier $operands signal($s) flags("None")'
  summary: HAL ops → with flags("None")
  given: "%f: !hal.fence"
  example: ["%0 = hal.fence.join at([%f]) -> !hal.fence", '%0 = hal.fence.join at([%f]) flags("None") -> !hal.fence']

- id: queue-flags
  since: {iree: 3.4.0}
  within: [hal.device.queue.*]
  syntax: {flags(0): flags("None")}
  given: "%d: !hal.device, %q: i64, %f: !hal.fence, %g: !hal.fence, %s: !hal.file, %b: !hal.buffer, %n: index"
  example:
    - "hal.device.queue.read<%d : !hal.device> affinity(%q) wait(%f) signal(%g) source(%s : !hal.file)[%q] target(%b : !hal.buffer)[%n] length(%n) flags(0)"
    - 'hal.device.queue.read<%d : !hal.device> affinity(%q) wait(%f) signal(%g) source(%s : !hal.file)[%q] target(%b : !hal.buffer)[%n] length(%n) flags("None")'

- id: executable-affinity
  since: {iree: 3.4.0}
  when: [hal.executable.create]
  forward: hal.add_any_affinity
  with: {hal.executable.create device($d): target(}
  summary: affinity added to hal.executable.create, for any queue
  given: "%d: !hal.device"
  example:
    - "%0 = hal.executable.create device(%d : !hal.device) target(@e::@b) : !hal.executable"
    - "%any_queue_1 = arith.constant -1 : i64\n%0 = hal.executable.create device(%d : !hal.device) affinity(%any_queue_1) target(@e::@b) : !hal.executable"

- id: memory-type-operands
  since: {iree: 3.6.0}
  when: [hal.allocator., hal.device.queue.alloca, hal.buffer.assert]
  forward: hal.memory_types_to_operands
  summary: memory type and buffer usage as attributes → as operands
  given: "%a: !hal.allocator, %q: i64, %n: index"
  example:
    - '%0 = hal.allocator.allocate<%a : !hal.allocator> affinity(%q) type(HostLocal) usage("Transfer") : !hal.buffer{%n}'
    - |
      %type_1 = hal.memory_type<"HostLocal"> : i32
      %usage_2 = hal.buffer_usage<"Transfer"> : i32
      %0 = hal.allocator.allocate<%a : !hal.allocator> affinity(%q) type(%type_1) usage(%usage_2) : !hal.buffer{%n}

- id: export-storage
  since: {iree: 20240621}
  when: [hal.tensor.export]
  forward: hal.alias_export_storage
  summary: hal.tensor.export into(…) → hal.tensor.alias
  given: "%t: tensor<4xf32>, %b: !hal.buffer"
  example:
    - "%0 = hal.tensor.export %t into(%b : !hal.buffer) : tensor<4xf32> -> !hal.buffer_view"
    - |
      %aliased_1 = hal.tensor.alias %t : tensor<4xf32> to %b : !hal.buffer
      %0 = hal.tensor.export %aliased_1 : tensor<4xf32> -> !hal.buffer_view

- id: queue-affinity
  since: {iree: 20240828}
  syntax:
    "#hal.affinity.queue<*>": "#hal.device.promise<@__device_0>"
    "#hal.affinity.queue<[$queues]>": "#hal.device.promise<@__device_0, [$queues]>"
  only: forward
  lossy: forward
  example:
    - "module attributes {a.b = #hal.affinity.queue<[4, 5]>} {}"
    - "module attributes {a.b = #hal.device.promise<@__device_0, [4, 5]>} {}"

- id: dispatch-ordinal
  since: {iree: 3.12.0}
  when: [hal.command_buffer.dispatch]
  forward: hal.widen_ordinals
  summary: the export of hal.command_buffer.dispatch as an index → as an i64
  given: "%c: !hal.command_buffer, %e: !hal.executable, %b: !hal.buffer"
  example:
    - |
      %n = arith.constant 1 : index
      hal.command_buffer.dispatch<%c : !hal.command_buffer> target(%e : !hal.executable)[%n] workgroups([%n, %n, %n]) bindings([(%b : !hal.buffer)[%n, %n]]) flags("None")
    - |
      %n = arith.constant 1 : index
      %export_1 = arith.index_cast %n : index to i64
      hal.command_buffer.dispatch<%c : !hal.command_buffer> target(%e : !hal.executable)[%export_1] workgroups([%n, %n, %n]) bindings([(%b : !hal.buffer)[%n, %n]]) flags("None")
