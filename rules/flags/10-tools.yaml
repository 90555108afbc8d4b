# Tools that were renamed, and the options of the runners.

- id: iree-translate
  since: {iree: 20220401}
  tool: {iree-translate: iree-compile, ireec: iree-compile}
  example: [iree-translate --iree-hal-target-backends=vmvx, iree-compile --iree-hal-target-backends=vmvx]

- id: bytecode-module-is-the-default
  since: {iree: 20220601}
  for: [iree-compile]
  options: {iree-mlir-to-vm-bytecode-module: ""}
  only: forward
  example: [iree-compile -iree-mlir-to-vm-bytecode-module, iree-compile]

- id: mlir-option-prefix
  since: {iree: 20220428, mlir: 15}
  options:
    print-ir-*: mlir-print-ir-*
    pass-pipeline-crash-reproducer: mlir-pass-pipeline-crash-reproducer
    pass-pipeline-local-reproducer: mlir-pass-pipeline-local-reproducer
    pass-statistics: mlir-pass-statistics
  example: [mlir-opt -print-ir-after-all, mlir-opt -mlir-print-ir-after-all]

- id: mlir-runner
  since: {mlir: 20}
  tool: {mlir-cpu-runner: mlir-runner}
  example: [mlir-cpu-runner -e=main, mlir-runner -e=main]

- id: no-implicit-module
  since: {mlir: 16}
  options: {"": no-implicit-module}
  only: backward
  example: [mlir-translate --test-spirv-roundtrip, mlir-translate --no-implicit-module --test-spirv-roundtrip]

- id: spirv-module-at-top-level
  since: {mlir: 16}
  for: [mlir-translate]
  when: [spirv.module]
  forward: options.keep_spirv_module_on_top
  summary: --no-implicit-module added, which serializing a bare spirv.module needs
  given: "spirv.module Logical GLSL450 requires #spirv.vce<v1.0, [Shader], []> {}"
  example: [mlir-translate --serialize-spirv, mlir-translate --serialize-spirv --no-implicit-module]

- id: runner-drivers
  since: {iree: 20220607}
  for: [iree-run-module, iree-benchmark-module, iree-check-module]
  options:
    driver: device
    device=dylib: device=local-task
    device=dylib-sync: device=local-sync
    device=vmvx: device=local-task
    device=vmvx-sync: device=local-sync
    device=vmla: device=local-task
  only: forward
  example: [iree-run-module --driver=dylib, iree-run-module --device=local-task]

- id: runner-input-lists
  since: {iree: 20210601}
  for: [iree-run-module, iree-benchmark-module]
  forward: options.split_input_list
  summary: --function_inputs → one --function_input each
  example:
    - iree-run-module --function_inputs=2xi32=1,2,f32=3
    - iree-run-module --function_input=2xi32=1,2 --function_input=f32=3

- id: runner-options
  since: {iree: 20230201}
  for: [iree-run-module, iree-benchmark-module, iree-check-module]
  options:
    module_file: module
    entry_function: function
    function_input: input
    print_max_element_count: output_max_element_count
  example:
    - iree-run-module --entry_function=main --function_input=f32=1
    - iree-run-module --function=main --input=f32=1

- id: runner-hip-driver
  since: {iree: 20240410}
  for: [iree-run-module, iree-benchmark-module, iree-check-module]
  options: {device=rocm*: device=hip*}
  example: ["iree-run-module --device=rocm://0", "iree-run-module --device=hip://0"]
