# Torch, and the tm_tensor ops that it lowers to.

- id: torch-symbolic-shapes
  since: {iree: 20240621}
  when: [torch.symbolic_int]
  backward: torch.drop_symbolic_shapes
  lossy: backward
  summary: torch.symbolic_int and torch.bind_symbolic_shape dropped
  given: "%a: !torch.vtensor<[?],f32>"
  example:
    - ""
    - |
      %s = torch.symbolic_int "s0" {min_val = 2, max_val = 9} : !torch.int
      torch.bind_symbolic_shape %a, [%s], affine_map<()[s0] -> (s0)> : !torch.vtensor<[?],f32>

- id: torch-grouped-query-attention
  since: {iree: 20240828}
  when: [torch.aten.scaled_dot_product_attention]
  forward: torch.add_grouped_query_flag
  backward: torch.drop_grouped_query_flag
  summary: scaled_dot_product_attention → with enable_gqa
  given: "%a: !torch.vtensor<[1,4,4],f32>, %n: !torch.none, %p: !torch.float, %c: !torch.bool"
  example:
    - "%0 = torch.aten.scaled_dot_product_attention %a, %a, %a, %n, %p, %c, %n : !torch.vtensor<[1,4,4],f32>, !torch.vtensor<[1,4,4],f32>, !torch.vtensor<[1,4,4],f32>, !torch.none, !torch.float, !torch.bool, !torch.none -> !torch.vtensor<[1,4,4],f32>"
    - |
      %enable_gqa_1 = torch.constant.bool false
      %0 = torch.aten.scaled_dot_product_attention %a, %a, %a, %n, %p, %c, %n, %enable_gqa_1 : !torch.vtensor<[1,4,4],f32>, !torch.vtensor<[1,4,4],f32>, !torch.vtensor<[1,4,4],f32>, !torch.none, !torch.float, !torch.bool, !torch.none, !torch.bool -> !torch.vtensor<[1,4,4],f32>
    - |
      %enable_gqa_1 = torch.constant.bool false
      %0 = torch.aten.scaled_dot_product_attention %a, %a, %a, %n, %p, %c, %n : !torch.vtensor<[1,4,4],f32>, !torch.vtensor<[1,4,4],f32>, !torch.vtensor<[1,4,4],f32>, !torch.none, !torch.float, !torch.bool, !torch.none -> !torch.vtensor<[1,4,4],f32>

- id: tm-scatter-properties
  since: {iree: 3.14.0}
  syntax: {"tm_tensor.scatter {dimension_map = array<i64: $axes>}": "tm_tensor.scatter <dimension_map = [$axes]>"}
  given: "%u: tensor<3xf32>, %i: tensor<3x1xi32>, %o: tensor<8xf32>"
  example:
    - "%0 = tm_tensor.scatter {dimension_map = array<i64: 0>} unique_indices(true) ins(%u, %i : tensor<3xf32>, tensor<3x1xi32>) outs(%o : tensor<8xf32>) { ^bb0(%a: f32, %b: f32): tm_tensor.yield %a : f32 } -> tensor<8xf32>"
    - "%0 = tm_tensor.scatter <dimension_map = [0]> unique_indices(true) ins(%u, %i : tensor<3xf32>, tensor<3x1xi32>) outs(%o : tensor<8xf32>) { ^bb0(%a: f32, %b: f32): tm_tensor.yield %a : f32 } -> tensor<8xf32>"
