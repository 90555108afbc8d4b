# Backends, devices and the names of GPUs.

- id: cpu-backend
  since: {iree: 20220801}
  options:
    iree-hal-target-backends=dylib*: iree-hal-target-backends=llvm-cpu
    iree-hal-target-backends=llvm-aot: iree-hal-target-backends=llvm-cpu
    iree-hal-target-backends=llvm-ir: iree-hal-target-backends=llvm-cpu
    iree-hal-target-backends=llvm: iree-hal-target-backends=llvm-cpu
    iree-hal-target-backends=cpu: iree-hal-target-backends=llvm-cpu
  only: forward
  example:
    - iree-compile --iree-hal-target-backends=dylib-llvm-aot,vmvx
    - iree-compile --iree-hal-target-backends=llvm-cpu,vmvx

- id: vmla-backend
  since: {iree: 20210601}
  options: {iree-hal-target-backends=vmla: iree-hal-target-backends=vmvx}
  only: forward
  lossy: forward
  example: [iree-compile --iree-hal-target-backends=vmla, iree-compile --iree-hal-target-backends=vmvx]

- id: llvmcpu-options
  since: {iree: 20230404}
  options:
    iree-llvm-target-*: iree-llvmcpu-target-*
    iree-llvm-loop-*: iree-llvmcpu-loop-*
    iree-llvm-link-embedded: iree-llvmcpu-link-embedded
    iree-llvm-link-static: iree-llvmcpu-link-static
    iree-llvm-debug-symbols: iree-llvmcpu-debug-symbols
    iree-llvm-embedded-linker-path: iree-llvmcpu-embedded-linker-path
    iree-llvm-system-linker-path: iree-llvmcpu-system-linker-path
    iree-llvm-wasm-linker-path: iree-llvmcpu-wasm-linker-path
    iree-llvm-keep-linker-artifacts: iree-llvmcpu-keep-linker-artifacts
    iree-llvm-sanitize: iree-llvmcpu-sanitize
    iree-llvm-slp-vectorization: iree-llvmcpu-slp-vectorization
    iree-llvm-static-library-output-path: iree-llvmcpu-static-library-output-path
  example:
    - iree-compile --iree-hal-target-backends=llvm-cpu --iree-llvm-target-cpu=znver3
    - iree-compile --iree-hal-target-backends=llvm-cpu --iree-llvmcpu-target-cpu=znver3

- id: spirv-backends
  since: {iree: 20200101}
  until: {iree: 20240227}
  options:
    iree-hal-target-backends=vulkan: iree-hal-target-backends=vulkan-spirv
    iree-hal-target-backends=metal: iree-hal-target-backends=metal-spirv
    iree-hal-target-backends=webgpu: iree-hal-target-backends=webgpu-spirv
    iree-hal-target-backends=webgpu-wgsl: iree-hal-target-backends=webgpu-spirv
  only: forward
  example: [iree-compile --iree-hal-target-backends=vulkan, iree-compile --iree-hal-target-backends=vulkan-spirv]

- id: vulkan-triple
  since: {iree: 20240621}
  # Only the architecture chose the capabilities. Other names pass through: one may be the bug.
  options:
    iree-vulkan-target-triple=rdna1-unknown-linux: iree-vulkan-target-triple=rdna1
    iree-vulkan-target-triple=rdna2-unknown-linux: iree-vulkan-target-triple=rdna2
    iree-vulkan-target-triple=rdna3-unknown-linux: iree-vulkan-target-triple=rdna3
    iree-vulkan-target-triple=ampere-unknown-linux: iree-vulkan-target-triple=ampere
    iree-vulkan-target-triple=turing-unknown-linux: iree-vulkan-target-triple=turing
    iree-vulkan-target-triple=pascal-unknown-linux: iree-vulkan-target-triple=pascal
    iree-vulkan-target-triple=adreno-unknown-android31: iree-vulkan-target-triple=adreno
    iree-vulkan-target-triple=valhall-unknown-android31: iree-vulkan-target-triple=valhall
  forward: options.vulkan_architecture
  summary: Vulkan target triple → its architecture
  example:
    - iree-compile --iree-hal-target-backends=vulkan-spirv --iree-vulkan-target-triple=rdna3-unknown-linux
    - iree-compile --iree-hal-target-backends=vulkan-spirv --iree-vulkan-target-triple=rdna3

- id: vulkan-products
  since: {iree: 20240621}
  # Older builds take any name, and silently compile for their default when they do not know it.
  options:
    iree-vulkan-target-triple=valhall-unknown-android31: iree-vulkan-target-triple=valhall4
    iree-vulkan-target-triple=valhall-g77-android31: iree-vulkan-target-triple=valhall1
    iree-vulkan-target-triple=rdna3-7900-linux: iree-vulkan-target-triple=gfx1100
    iree-vulkan-target-triple=rdna3-unknown-unknown: iree-vulkan-target-triple=rx7900xtx
    iree-vulkan-target-triple=rdna2-unknown-unknown: iree-vulkan-target-triple=gfx1030
    iree-vulkan-target-triple=ampere-rtx3080-linux: iree-vulkan-target-triple=rtx3080
    iree-vulkan-target-triple=ampere-rtx3090-linux: iree-vulkan-target-triple=rtx3090
    iree-vulkan-target-triple=ampere-a100-linux: iree-vulkan-target-triple=a100
  only: backward
  example:
    - iree-compile --iree-hal-target-backends=vulkan-spirv --iree-vulkan-target-triple=valhall-unknown-android31
    - iree-compile --iree-hal-target-backends=vulkan-spirv --iree-vulkan-target-triple=valhall4

- id: gpu-product-names
  since: {iree: 20240621}
  options:
    iree-hal-cuda-llvm-target-arch=sm_80: iree-hal-cuda-llvm-target-arch=a100
    iree-hal-cuda-llvm-target-arch=sm_86: iree-hal-cuda-llvm-target-arch=rtx3090
    iree-rocm-target-chip=gfx90a: iree-rocm-target-chip=mi250
    iree-rocm-target-chip=gfx942: iree-rocm-target-chip=mi300x
    iree-rocm-target-chip=gfx1100: iree-rocm-target-chip=rx7900xtx
  only: backward
  example:
    - iree-compile --iree-hal-target-backends=cuda --iree-hal-cuda-llvm-target-arch=sm_80
    - iree-compile --iree-hal-target-backends=cuda --iree-hal-cuda-llvm-target-arch=a100

- id: vulkan-targets-gone
  since: {iree: 20240621}
  options:
    iree-vulkan-target-triple=unknown-*: ""
    iree-vulkan-target-triple=cpu-*: ""
    iree-vulkan-target-triple=m1-*: ""
    iree-vulkan-target-triple=arc-*: ""
    iree-vulkan-target-env: ""
  lossy: forward
  example:
    - iree-compile --iree-hal-target-backends=vulkan-spirv --iree-vulkan-target-triple=m1-moltenvk-macos
    - iree-compile --iree-hal-target-backends=vulkan-spirv

- id: gpu-target-options
  since: {iree: 20240828}
  options:
    iree-vulkan-target-triple: iree-vulkan-target
    iree-hal-cuda-llvm-target-arch: iree-cuda-target
    iree-hal-cuda-llvm-target-feature: iree-cuda-target-features
    iree-hal-cuda-use-ptxas*: iree-cuda-use-ptxas*
    iree-rocm-target-chip: iree-hip-target
    iree-rocm-legacy-sync: iree-hip-legacy-sync
  example:
    - iree-compile --iree-hal-target-backends=cuda --iree-hal-cuda-llvm-target-arch=sm_80
    - iree-compile --iree-hal-target-backends=cuda --iree-cuda-target=sm_80

- id: hip-options
  since: {iree: 20240828}
  undone: {iree: 3.11.0}
  options:
    iree-rocm-bc-dir: iree-hip-bc-dir
    iree-rocm-enable-ukernels: iree-hip-enable-ukernels
    iree-rocm-index-bits: iree-hip-index-bits
    iree-rocm-target-features: iree-hip-target-features
    iree-rocm-waves-per-eu: iree-hip-waves-per-eu
  example: [iree-compile --iree-rocm-waves-per-eu=2, iree-compile --iree-hip-waves-per-eu=2]

- id: target-device
  since: {iree: 20240828}
  for: [iree-compile, iree-opt]
  backward: options.devices_to_backends
  summary: --iree-hal-target-backends → --iree-hal-target-device
  example:
    - iree-compile --iree-hal-target-backends=vmvx,vulkan-spirv
    - iree-compile --iree-hal-target-device=local --iree-hal-local-target-device-backends=vmvx --iree-hal-target-device=vulkan

- id: vulkan-rdna4
  since: {iree: 3.3.0}
  options:
    iree-vulkan-target=rdna3: iree-vulkan-target=rdna4
  only: backward
  lossy: backward
  example:
    - iree-compile --iree-hal-target-backends=vulkan-spirv --iree-vulkan-target=rdna3
    - iree-compile --iree-hal-target-backends=vulkan-spirv --iree-vulkan-target=rdna4

- id: local-device
  since: {iree: 20240828}
  until: {iree: 3.4.0}
  options:
    iree-hal-target-device=llvm-cpu: iree-hal-target-device=local iree-hal-local-target-device-backends=llvm-cpu
    iree-hal-target-device=vmvx: iree-hal-target-device=local iree-hal-local-target-device-backends=vmvx
  only: forward
  example:
    - iree-compile --iree-hal-target-device=llvm-cpu
    - iree-compile --iree-hal-target-device=local --iree-hal-local-target-device-backends=llvm-cpu

- id: rocm-options
  since: {iree: 3.11.0}
  until: {iree: 3.12.0}
  options:
    iree-hip-target: iree-rocm-target
    iree-hip-denormal-fp-math-f32: iree-rocm-denormal-fp-math-f32
    iree-hip-emit-debug-info: iree-rocm-emit-debug-info
    iree-hip-enable-register-spill-warning: iree-rocm-enable-register-spill-warning
    iree-hip-enable-tensor-ukernels: iree-rocm-enable-tensor-ukernels
    iree-hip-encoding-layout-resolver: iree-rocm-encoding-layout-resolver
    iree-hip-llvm-*: iree-rocm-llvm-*
    iree-hip-specialize-dispatches: iree-rocm-specialize-dispatches
  example:
    - iree-compile --iree-hal-target-backends=rocm --iree-hip-target=gfx1100
    - iree-compile --iree-hal-target-backends=rocm --iree-rocm-target=gfx1100

- id: hip-options-gone
  since: {iree: 3.12.0}
  options:
    iree-hip-bc-dir: iree-rocm-bc-dir
    iree-hip-enable-ukernels: iree-rocm-enable-ukernels
    iree-hip-target-features: iree-rocm-target-features
    iree-hip-waves-per-eu: iree-rocm-waves-per-eu
  only: forward
  example: [iree-compile --iree-hip-waves-per-eu=2, iree-compile --iree-rocm-waves-per-eu=2]
