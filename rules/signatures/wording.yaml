# How the tools word a failure, and what varies between two logs of one bug. Each table is read from top
# to bottom, and the tests check that it turns each entry's `before` into its `after`.

# The lines that hold a message. `words` are quick to look for, and the last group that matched is the message.
messages:
  - source: fatal
    words: [Assertion]
    match: >-
      Assertion [`'‘](.*)['’] failed|
      Assertion [`'‘](.{16,})|
      Assertion failed: \(?(.*?)(?:\), function .*|, file .*|$)
  - source: fatal
    words: [LLVM ERROR, UNREACHABLE, "what():"]
    match: '(?:LLVM ERROR: |what\(\): +)(.*)|(UNREACHABLE executed.*)'
  - source: error
    words: ["error: ", error LNK]
    match: '(?:^|[\s:>`])error(?: LNK\d+)?: +(.*)'
  # IREE's check of its input names the op only in a note.
  - source: error
    words: ["note: failed to legalize"]
    match: 'note: (failed to legalize operation .*)'
  - source: error
    words: [Unknown command, " option: ", FLAGS ERROR]
    match: '(Unknown command line .*|for the -\S+ option: .*)|FLAGS ERROR: (.*)'
  - source: status
    words: [CANCELLED, UNKNOWN, _ARGUMENT, _EXCEEDED, _FOUND, _EXISTS, _DENIED, _EXHAUSTED, _PRECONDITION, ABORTED,
      _RANGE, UNIMPLEMENTED, INTERNAL, UNAVAILABLE, _LOSS, INCOMPATIBLE]
    match: >-
      \b(?:CANCELLED|UNKNOWN|INVALID_ARGUMENT|DEADLINE_EXCEEDED|NOT_FOUND|ALREADY_EXISTS|PERMISSION_DENIED|
      RESOURCE_EXHAUSTED|FAILED_PRECONDITION|ABORTED|OUT_OF_RANGE|UNIMPLEMENTED|INTERNAL|UNAVAILABLE|DATA_LOSS|
      INCOMPATIBLE)(?:;.*|$)
  - source: values
    words: ["[FAILED] result", Expected equality, Expected near equality, Mismatched elements]
    match: '\S.*'

# What LLVM's signal handler prints, and what shells, debuggers and Python say of a crash.
crash_banners: [include the crash backtrace, Stack dump, PrintStackTrace]
crash_words: [egmentation fault, core dumped, Abort trap, Bus error, Illegal instruction, Floating point exception,
  SIGSEGV, SIGABRT, EXC_BAD_ACCESS, "Exception Code: 0x", "Sanitizer:", "Error code: -", "Error code: 32212",
  terminate called, double free or corruption, stack smashing detected, ccess violation]

# Names that changed between releases, written as today's.
renames:
  - {match: '\bspv\.', write: spirv., before: spv.IAdd, after: spirv.IAdd}
  - {match: 'spirv\.(?:(GL)SL|O(CL))\.', write: 'spirv.\1\2.', before: spv.OCL.fabs, after: spirv.CL.fabs}
  - {match: '\bmhlo\.', write: stablehlo., before: mhlo.abs, after: stablehlo.abs}
  - {match: '\b(?:builtin|util)\.func\b', write: func.func, before: util.func, after: func.func}
  - {match: '\b(?:std|util)\.(return|call)\b', write: 'func.\1', before: std.call, after: func.call}
  - {match: '\bflow\.(?=dispatch\.(?:tensor|workload|workgroup_count))', write: iree_tensor_ext.,
     before: flow.dispatch.tensor.load, after: iree_tensor_ext.dispatch.tensor.load}
  - {match: '\b(?:tensor|iree_linalg_ext)\.(pack|unpack|softmax)\b', write: 'linalg.\1', before: tensor.pack, after: linalg.pack}
  - {match: 'linalg\.init_tensor', write: tensor.empty, before: linalg.init_tensor, after: tensor.empty}
  - {match: 'arith\.(max|min)f', write: 'arith.\1imumf', before: arith.maxf, after: arith.maximumf}
  - {match: 'vector\.(extract|insert)element', write: 'vector.\1', before: vector.extractelement, after: vector.extract}
  - {match: 'vector\.splat', write: vector.broadcast, before: vector.splat, after: vector.broadcast}
  - {match: '\.to_memref', write: .to_buffer, before: bufferization.to_memref, after: bufferization.to_buffer}

# Particulars of one program or machine, left out of a message's identity. A title keeps those marked `shows`.
normalise:
  # A target's description lists every feature of the device.
  - {match: '(#hal\.(?:executable|device)\.target)<.*', write: '\1', before: 'for #hal.device.target<"a", {b}>', after: 'for #hal.device.target'}
  # Paths, with their line and column.
  - {match: '(?<!\S)(?:[A-Z]:\\|\.{0,2}/)[^\s;,]+', write: PATH, before: 'open C:\a\b.mlir', after: open PATH}
  # Types keep their kind. Their element type counts only in the classes that ask for it.
  - {match: '\b(tensor|memref|vector|vtensor)<(?:[^<>]|<[^<>]*>)*>', write: '\1', before: 'tensor<4x?xcomplex<f32>>', after: tensor}
  # Values, blocks and symbols are named by the program.
  - {match: '([%@^])(?:"[^"]*"|[\w$.#-]+)', write: '\1_', before: '%arg0 of @main', after: '%_ of @_', shows: true}
  - {match: '\w*_dispatch_\d[\w$]*', write: DISPATCH, before: in main_dispatch_0_matmul_4x4, after: in DISPATCH}
  - {match: "\\b(function|symbol named|export) '[^']*'", write: '\1', before: "function 'main' not found", after: function not found}
  # Sizes, positions and addresses, but not the digits of a name such as f16 or conv_2d.
  - {match: '(?<![\w.])-?(?:0x[\da-fA-F]+|\d[\dx?.]*)|(?<=put)\d+', write: N, before: 'input0 #1 of 4x8 f16', after: 'inputN #N of N f16', shows: true}
  # The rank of a shape.
  - {match: '[N?](?:, ?[N?])+', write: N, before: '[1, ?, 3]', after: '[N]', shows: true}
  - {match: '\s+', write: ' ', before: 'a   b', after: a b}

# Errors that only say that an earlier one stopped the pipeline.
wrappers: >-
  ^(?:'[\w.]+' op )?(?:failed to (?:run (?:translation|configuration|pass)|(?:translate|configure|serialize|link) (?:all )?executable)|
  Failures have been detected|Pipeline failed|conversion (?:from .* )?(?:to \S+ )?failed|linker command failed|
  ld returned|failed to add|one or more illegal operations were found|The following illegal operations still remain)

# IREE's last words on each dispatch that fails.
end_of_dispatch: failed to run translation of source executable

# Frames that any crash may have: signal handling, libraries, and MLIR's drivers and core classes.
common_frames: >-
  ^(?:std::|__|_[a-zA-Z]|llvm::(?:sys|LogicalResult|failed|succeeded|detail|function_ref|unique_function|Small|Dense|Array|String|Hash|hash|raw_|AP[IF]|
  ilist|i?plist|Pointer|Thread|StdThread|thread|report_|llvm_unreach|cast|dyn_cast|isa|Cast|Default|Type[S:]|Crash)|
  mlir::(?:detail|\w*impl::|LogicalResult|failed|succeeded|Op(?:eration|Builder|Operand|Result|State|Interface|Trait|\w*Pattern)?::|OperationName|
  RegisteredOperation|OperationFolder|(?:Value|Type)(?:Range)?::|Attribute::|Block|Region::|Builder|NamedAttr|IRObject|IROperand|Storage|MLIRContext|
  \w*(?:Type|Attr)::(?:get|is|has|clone)(?!Backend)|\w*Rewriter\w*::|Pattern|ConversionPattern|TypeConverter|apply\w*(?:Greedily|Conversion)|
  (?:Op)?Asm(?:Printer|State)|(?:InFlight)?Diagnostic|emit(?:Error|Warning)|Pass|verify$|MlirOptMain|splitAndProcess|failableParallel|mlirTranslateMain|Translation::)|
  (?:mlir::)?(?:Greedy|RegionPattern|OperationLegalizer|OperationConverter|OperationVerifier|OperationPrinter|DummyAlias|Alias(?:Initializer|State))|
  .*::(?:__mlir_ods|verifyInvariants)|(?:iree|mlir)[A-Z]|mlir::iree_compiler::(?:embed|runIreec)|
  (?:SignalHandler|PrintStackTrace\w*|HandleAbort|raise|gsignal|abort|pthread_\w+|start\w*|clone3?|main|mem\w+|strlen|c?free|malloc|
  applyConversion|performActions|processBuffer|iree_abort|operator.*)$)

# A check of a whole function reports on whichever of these its pass runs on in that release.
containers: [builtin.module, func.func, llvm.func, hal.executable.variant, hal.executable.export]

# Ops that a lowering fails on for many unrelated reasons.
catch_all_ops: [arith.constant, builtin.module, func.func, func.return, hal.interface.binding.subspan, linalg.generic,
  memref.alloc, memref.alloca, memref.load, memref.store, memref.subview, scf.for, scf.forall, tensor.empty, torch.operator,
  torch.constant.int, vector.transfer_read, vector.transfer_write]

# Ops that nearly every program has, so that they say nothing about one.
boilerplate_ops: '^(?:func|builtin|check|util)\.|constant|\.const$|\.Constant$|yield|[rR]eturn|^tensor\.(?:empty|dim)$|^linalg\.fill$|ListConstruct|^spirv\.(?:func|module|mlir\.merge)'

# The part of the compiler that a pass, a frame or an op belongs to: the first whose word is in its name.
components:
  SPIR-V: [spirv, vulkan]
  GPU code generation: [gpu, rocdl, nvvm, rocm, cuda]
  VMVX: [vmvx]
  CPU code generation: [llvmcpu, llvm-cpu, iree-convert-to-llvm]
  input conversion: [stablehlo, tosa, torch, onnx]
  Stream: [iree-stream, "stream.", "::stream::"]
  dispatch creation: [iree-flow, "flow.", "::flow::", dispatch-creation, dispatchcreation]
  HAL: [iree-hal, "hal.", "::hal::"]
  VM: [iree-vm, "vm.", "::vm::"]
