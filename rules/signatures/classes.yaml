# The classes of failure. The first entry whose `source` and `match` fit a message is its class.
#
#   source       where the message stood: an `error` line (the default), a runtime `status`, a `fatal`
#                last word such as an assertion, wrong `values`; or no message: a bare `crash`, a `hang`
#   match        searched in the message after `renames`. The group `subject` is what must be equal
#                for two such failures to be the same, and `types` holds the types that it names
#   title        stands for every wording of the message. Without it, the normalised message does
#   identity     what else tells its bugs apart: op, types, pass
#   shared_by    unrelated bugs print this, so the `program` or the `target` is needed to tell them apart
#   example      a log of this class, which the tests check

# Commands and syntax

- name: unknown-flag
  match: "(?:Unknown command line argument|[Ff]lag) '?-*(?P<subject>[\\w.-]+)[^ ]*(?:\\.  ?Try| not recognized|\\.?$)"
  title: unknown flag --{subject}
  stage: parse
  component: command line
  explanation: The tool does not know this flag.
  example: "iree-compile: Unknown command line argument '--iree-foo=1'.  Try: 'iree-compile --help'"

- name: unknown-pass
  match: "'(?P<subject>[^']+)' does not refer to a registered pass"
  title: unknown pass {subject}
  stage: parse
  component: command line
  explanation: The pipeline names a pass that this build does not have.
  example: "<unknown>:0: error: MLIR Textual PassPipeline Parser:1:1: error: 'foo' does not refer to a registered pass or pass pipeline"

- name: flag-value
  match: "for the --?(?P<subject>[\\w.-]+) option"
  title: bad value for --{subject}
  stage: parse
  component: command line
  explanation: The tool knows this flag, but not its value.
  example: "iree-compile: for the --iree-input-type option: Cannot find option named 'mhlo'!"

- name: unknown-target
  match: "(?:[Uu]nknown \\w+ target|target (?:backend|device)) '(?P<subject>[^']*)'"
  title: unknown target '{subject}'
  stage: compile
  component: targets
  explanation: The build does not know the backend or device that was asked for.
  example: "<unknown>:0: error: Unknown Vulkan target 'sm_89'"

- name: missing-target
  match: missing GPU target|missing SPIR-V target env|missing .?spirv.target_env
  shared_by: target
  stage: compile
  component: targets
  explanation: Code generation found no description of the device that it compiles for.
  example: "a.mlir:3:8: error: missing GPU target in #hal.executable.target"

- name: unknown-op
  match: "(?:custom op|unregistered operation) '(?P<subject>[^']+)'(?: is unknown| found|\\s*$)"
  title: unknown op {subject}
  stage: parse
  component: parser
  explanation: The build does not have this op or its dialect.
  example: "a.mlir:2:8: error: custom op 'linalg.init_tensor' is unknown"

- name: syntax
  match: "^(?:custom op '|expected ['a-z]|unexpected character|unknown (?:attribute|type)|use of (?:undeclared|value)|undefined symbol alias|redefinition of SSA|failed to parse)|unregistered dialect"
  shared_by: program
  stage: parse
  component: parser
  explanation: The parser rejects the text.
  example: "a.mlir:2:30: error: expected ':'"

# Lowering

- name: materialization
  match: "unresolved (?:\\w+ )?materialization(?P<types>.*)|legalize operation 'builtin.unrealized_conversion_cast'|failed to materialize conversion"
  title: unresolved materialization
  identity: [types, pass]
  shared_by: program
  stage: compile
  component: dialect conversion
  explanation: One side of a value was converted to a new type and the other was not.
  example: "a.mlir:19:12: error: failed to legalize unresolved materialization from 'index' to 'i32' that remained live after conversion"

- name: input-legalization
  match: "legalize operation '(?P<op>(?:tosa|stablehlo|chlo|vhlo|torch|torch_c|tm_tensor|onnx|tfl?)\\.[^']+)'"
  title: failed to legalize '{op}'
  identity: [op, types]
  stage: compile
  component: input conversion
  explanation: No pattern lowers this form of a frontend op.
  example: "net.mlir:2:11: error: failed to legalize operation 'tosa.max_pool2d'"

- name: legalization
  match: "legalize operation '(?P<op>[^']+)'"
  title: failed to legalize '{op}'
  identity: [op, types, pass]
  stage: compile
  component: dialect conversion
  explanation: A conversion has no pattern for this op with these types.
  example: "a.mlir:2:10: error: failed to legalize operation 'vector.bitcast' that was explicitly marked illegal"

- name: missing-capability
  match: "requires (?:at least one )?(?:capabilit|extension|min version|max version)|not allowed in (?:the )?target env"
  stage: compile
  component: SPIR-V
  explanation: The code needs a capability, extension or version that the target does not declare.
  example: "a.mlir:4:8: error: 'spirv.GroupNonUniformFAdd' op requires at least one capability in [GroupNonUniformArithmetic] but none allowed in target environment"

- name: leftover-op
  match: should not remain after|illegal (?:op|for this phase)|op still exists|unexpected during shape cleanup
  stage: compile
  component: lowering
  explanation: An op survived the step that should have replaced it.
  example: "error: 'linalg.vecmat' op should not remain after vectorization"

- name: shared-memory
  match: bytes of shared memory|exceeded GPU memory limit|exceeds? shared memory|local memory \(\d+\) exceeds limit
  title: shared memory exceeds the limit
  shared_by: program
  stage: compile
  component: GPU code generation
  explanation: The chosen tiling needs more workgroup memory than the device has.
  example: "a.mlir:3:10: error: 'func.func' op uses 137552 bytes of shared memory; exceeded the limit of 65536 bytes"

- name: unbounded-stack
  match: expected no (?:unbounded )?stack allocations
  title: unbounded stack allocation
  shared_by: program
  stage: compile
  component: CPU code generation
  explanation: Bufferization left a temporary whose size has no upper bound.
  example: "a.mlir:7:13: error: 'memref.alloca' op expected no unbounded stack allocations"

- name: stack-limit
  match: exceeded stack allocation limit|total size of stack allocation
  title: stack allocation exceeds the limit
  shared_by: program
  stage: compile
  component: CPU code generation
  explanation: Bufferization left temporaries that are too large for the stack.
  example: "a.mlir:1:1: error: 'func.func' op exceeded stack allocation limit of 32768 bytes for function. Got 65536 bytes"

- name: large-vector
  match: operations with large vector sizes
  title: vectors exceed the size limit
  shared_by: program
  stage: compile
  component: code generation
  explanation: An op was vectorized without being tiled first.
  example: "a.mlir:2:8: error: One or more operations with large vector sizes (8192 bytes) were found:"

- name: distribution
  match: failed to distribute|workgroup distribution verification|write affecting operations on global resources|[Ff]ailed to set (?:root|lowering) config
  shared_by: program
  stage: compile
  component: code generation
  explanation: The dispatch does not fit the way its pipeline spreads work over the device.
  example: "a.mlir:2:8: error: 'func.func' op failed to distribute"

- name: undefined-symbol
  match: "(?:undefined (?:hidden |protected )?symbol:|undefined reference to|unresolved external symbol|external function) [`']?(?P<subject>[\\w$@.:]*\\w)"
  title: "undefined symbol: {subject}"
  stage: compile
  component: linker
  explanation: The generated code calls a function that nothing provides at link time.
  example: "iree-lld: error: undefined symbol: exp2f"

# Verifiers

- name: type-constraint
  match: "op (?P<subject>operand|result) #\\d+ must be (?:.*but got (?P<types>.*))?"
  title: "'{op}' {subject} has an unsupported type"
  identity: [op, types]
  stage: compile
  component: verifier
  explanation: An op was built with a type that its definition does not allow.
  example: "a.mlir:9:14: error: 'spv.IAdd' op operand #0 must be 8/16/32/64-bit integer, but got 'i1'"

- name: broken-ir
  match: "does not dominate this use|has invalid \\w+ access range|using value defined outside the region|inferred input/output operand|incompatible with return type|doesn't match function result type|are cast incompatible|null operand found|requires the same \\w+(?: type)? for all"
  shared_by: program
  stage: compile
  component: verifier
  explanation: The IR breaks a basic invariant, usually after a rewrite.
  example: "a.mlir:5:8: error: operand #1 does not dominate this use"

- name: op-error
  match: "^'[\\w.$]+' op "
  stage: compile
  component: compiler
  explanation: An op's verifier, or a pass looking at the op, rejects it.
  example: "<unknown>:0: error: 'spirv.Bitcast' op mismatch in result type bitwidth 128 and operand type bitwidth 64"

- name: diagnostic
  stage: compile
  component: compiler
  explanation: The tool stopped with an error.
  example: "error: result type must be different from operand type"

# Crashes

- name: library-assertion
  source: fatal
  match: "^(?:0|false)$|argument of incompatible type|Invalid accessor|cannot be null|ConcreteT::verify|on a non-existent value|isa<> used on a null|^(?:idx|[Ii]ndex|i) < |!empty\\(\\)|_M_is_engaged|has_?[vV]al|use_empty|[Ii]nvalid index|out.of.range|bad_(?:optional|function)|length_error"
  shared_by: program
  stage: compile
  component: compiler
  explanation: A check in a container or a cast failed; the fault is in its caller.
  example: "mlir-opt: Casting.h:566: To llvm::cast(From): Assertion `isa<To>(Val) && \"cast<Ty>() argument of incompatible type!\"' failed."

- name: instruction-selection
  source: fatal
  match: "Cannot select: (?:intrinsic |(?:0x\\w+|t\\d+): (?P<types>\\S+) = )?(?P<subject>[%\\w.:]*)"
  title: LLVM cannot select {subject}
  identity: [types]
  stage: compile
  component: LLVM backend
  explanation: LLVM has no instruction for an operation on this target.
  example: "LLVM ERROR: Cannot select: 0x55d0c8a4: bf16 = fp_round 0x55d0c8b0"

- name: assertion
  source: fatal
  stage: compile
  component: compiler
  explanation: The tool aborted on a check of its own. Builds without assertions may crash later, or pass.
  example: "iree-compile: Utils.cpp:88: void tile(): Assertion `sizes.size() == rank && \"one size for each loop\"' failed."

- name: crash
  source: crash
  stage: compile
  component: compiler
  explanation: The tool was killed by a signal.
  example: Segmentation fault (core dumped)

# Running

- name: driver-error
  source: status
  match: "(?P<subject>VkResult=-?\\d+|\\b(?:VK_ERROR|CUDA_ERROR|hipError)\\w+)"
  title: driver error {subject}
  shared_by: program
  stage: run
  component: GPU driver
  explanation: A call into the GPU's driver failed.
  example: "direct_command_queue.cc:114: UNKNOWN; VkResult=4294967283; while calling import"

- name: device-unavailable
  source: status
  match: ^(?:UNAVAILABLE|INCOMPATIBLE)|^NOT_FOUND; .*(?:driver|device)
  stage: run
  component: HAL driver
  explanation: The device is missing, or lacks something that the runtime or the module needs.
  example: "device_plan.c:572: UNAVAILABLE; requested Vulkan sparse residency aliasing is not available; stack:"

- name: argument-mismatch
  source: status
  match: ^INVALID_ARGUMENT; [^;]*mismatch
  shared_by: program
  stage: run
  component: runtime
  explanation: A value does not have the type or shape that the compiled function expects.
  example: "INVALID_ARGUMENT; input0 element type mismatch; expected f32 (21000020) but have f64 (21000040)"

- name: out-of-range
  source: status
  match: ^OUT_OF_RANGE
  shared_by: program
  stage: run
  component: runtime
  explanation: A buffer is smaller than the range that is read or written.
  example: OUT_OF_RANGE; printing results

- name: out-of-memory
  source: status
  match: ^RESOURCE_EXHAUSTED
  shared_by: program
  stage: run
  component: runtime
  explanation: The runtime ran out of memory or of another resource.
  example: "allocator_heap.c:90: RESOURCE_EXHAUSTED; system allocator failed the request"

- name: runtime-status
  source: status
  stage: run
  component: runtime
  explanation: The runtime returned an error status.
  example: "allocator.c:1329: INVALID_ARGUMENT; allocator cannot allocate a Vulkan buffer with the given parameters; usage=TRANSFER"

- name: wrong-values
  source: values
  title: wrong result
  shared_by: program
  stage: run
  component: compiler
  explanation: The tools succeed, but what comes out differs from what is expected.
  example: "[FAILED] result[0]: element at index 0 (10.5) does not match the expected (14)"

- name: hang
  source: hang
  title: hang
  shared_by: program
  stage: compile
  component: compiler
  explanation: The tool does not finish.
