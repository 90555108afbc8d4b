"""What differs between compilers. Another one (CIRCT, torch-mlir) is one more module."""
