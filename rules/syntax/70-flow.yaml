- id: dynamic-constant
  since: {iree: 20240621}
  syntax:
    "flow.tensor.constant ${v:term} : ${t:term} ->": "flow.tensor.dynamic_constant $v : $t ->"
  given: ""
  example:
    - "%0 = flow.tensor.constant dense<7> : tensor<2xi32> -> tensor<?xi32>"
    - "%0 = flow.tensor.dynamic_constant dense<7> : tensor<2xi32> -> tensor<?xi32>"
