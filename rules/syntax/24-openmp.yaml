# OpenMP.

- id: omp-loop-nest
  since: {mlir: 19}
  syntax:
    "omp.wsloop $clauses for ($indices) : $bounds {$body}": "omp.wsloop $clauses { omp.loop_nest ($indices) : $bounds { $body } omp.terminator }"
  summary: omp.wsloop for (…) → omp.wsloop around omp.loop_nest
  given: "%n: index"
  example:
    - "omp.wsloop nowait for (%i) : index = (%n) to (%n) step (%n) { omp.yield }"
    - "omp.wsloop nowait { omp.loop_nest (%i) : index = (%n) to (%n) step (%n) { omp.yield } omp.terminator }"
    - "omp.wsloop nowait for (%i) : index = (%n) to (%n) step (%n) {omp.yield}"

- id: omp-wrapper-terminator
  since: {mlir: 20}
  syntax:
    "omp.loop_nest ($indices) : $bounds { $body } omp.terminator }": "omp.loop_nest ($indices) : $bounds { $body } }"
  summary: a loop wrapper with omp.terminator → without
  given: "%n: index"
  example:
    - "omp.wsloop { omp.loop_nest (%i) : index = (%n) to (%n) step (%n) { omp.yield } omp.terminator }"
    - "omp.wsloop { omp.loop_nest (%i) : index = (%n) to (%n) step (%n) { omp.yield } }"
