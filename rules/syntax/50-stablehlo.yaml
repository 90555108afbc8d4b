# MHLO and StableHLO.

- id: mhlo
  since: {iree: 20230525}
  names: {mhlo.*: stablehlo.*, "#mhlo.*": "#stablehlo.*", "!mhlo.*": "!stablehlo.*", "#mhlo": "#stablehlo"}
  only: forward
  summary: mhlo. → stablehlo.
  given: "%a: tensor<f32>"
  example: ["%0 = mhlo.abs %a : tensor<f32>", "%0 = stablehlo.abs %a : tensor<f32>"]

- id: stablehlo-slice-ranges
  since: {iree: 20230525}
  when: [stablehlo.slice]
  backward: stablehlo.generic_slice
  summary: stablehlo.slice in generic form → with ranges
  given: "%a: tensor<4x8xf32>"
  example:
    - '%0 = "stablehlo.slice"(%a) {start_indices = dense<[0, 2]> : tensor<2xi64>, limit_indices = dense<[4, 8]> : tensor<2xi64>, strides = dense<[1, 2]> : tensor<2xi64>} : (tensor<4x8xf32>) -> tensor<4x3xf32>'
    - "%0 = stablehlo.slice %a [0:4, 2:8:2] : (tensor<4x8xf32>) -> tensor<4x3xf32>"
