# Scripts of the transform dialect.

- id: transform-handle-types
  since: {mlir: 17, iree: 20230524}
  when: [transform.]
  forward: scripts.with_handle_types
  summary: "!pdl.operation → !transform.any_op, and a type for each transform op"
  example:
    - |-
      transform.sequence failures(propagate) {
      ^bb0(%root: !pdl.operation):
        %0 = transform.structured.match ops{["linalg.generic"]} in %root
      }
    - |-
      transform.sequence failures(propagate) {
      ^bb0(%root: !transform.any_op):
        %0 = transform.structured.match ops{["linalg.generic"]} in %root : (!transform.any_op) -> (!transform.any_op)
      }

- id: transform-forall
  since: {mlir: 17, iree: 20230220}
  names:
    transform.structured.tile_to_foreach_thread_op: transform.structured.tile_to_forall_op
    transform.structured.tile_reduction_using_foreach_thread: transform.structured.tile_reduction_using_forall
    transform.gpu.map_foreach_to_blocks: transform.gpu.map_forall_to_blocks
    transform.gpu.map_nested_foreach_to_threads: transform.gpu.map_nested_forall_to_threads
  example:
    - |-
      transform.sequence failures(propagate) {
      ^bb0(%op: !transform.any_op):
        %loop, %tiled = transform.structured.tile_to_foreach_thread_op %op num_threads [2] : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
      }
    - |-
      transform.sequence failures(propagate) {
      ^bb0(%op: !transform.any_op):
        %loop, %tiled = transform.structured.tile_to_forall_op %op num_threads [2] : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
      }

- id: transform-tiling-names
  since: {mlir: 18, iree: 20230927}
  when: [transform.structured.tile]
  forward: scripts.with_loops_last
  summary: tile, tile_to_forall_op and tile_reduction_using_scf → tile_using_for and the like, with their loops last
  example:
    - |-
      transform.sequence failures(propagate) {
      ^bb0(%op: !transform.any_op):
        %loop, %tiled = transform.structured.tile_to_forall_op %op num_threads [2] : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
      }
    - |-
      transform.sequence failures(propagate) {
      ^bb0(%op: !transform.any_op):
        %tiled, %loop = transform.structured.tile_using_forall %op num_threads [2] : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
      }

- id: transform-tile-sizes
  since: {mlir: 19, iree: 20240510}
  syntax:
    "transform.structured.tile_using_for ${op:value} [": "transform.structured.tile_using_for $op tile_sizes ["
  example:
    - |-
      transform.sequence failures(propagate) {
      ^bb0(%op: !transform.any_op):
        %0:2 = transform.structured.tile_using_for %op [2] : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
      }
    - |-
      transform.sequence failures(propagate) {
      ^bb0(%op: !transform.any_op):
        %0:2 = transform.structured.tile_using_for %op tile_sizes [2] : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
      }

- id: transform-entry-point
  since: {mlir: 19}
  when: [transform.sequence]
  forward: scripts.with_entry_point
  summary: a top-level transform.sequence → inside @__transform_main
  example:
    - |-
      transform.sequence failures(propagate) {
      ^bb0(%root: !transform.any_op):
      }
    - |-
      module attributes {transform.with_named_sequence} {
      transform.named_sequence @__transform_main(%payload_root: !transform.any_op) {
      transform.sequence %payload_root : !transform.any_op failures(propagate) {
      ^bb0(%root: !transform.any_op):
      }
      transform.yield
      }
      }
