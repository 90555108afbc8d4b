"""Reads from a compiled module what its shaders need of a device."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

from reproducers.evaluate.execution.devices import Properties

MAGIC = bytes.fromhex("03022307")
HEADER_WORDS = 5

# Opcodes and enumerants of the SPIR-V specification.
EXECUTION_MODE, CAPABILITY, CONSTANT, VARIABLE = 16, 17, 43, 59
TYPE_INT, TYPE_FLOAT, TYPE_VECTOR, TYPE_ARRAY, TYPE_STRUCT, TYPE_POINTER = 21, 22, 23, 28, 30, 32
SUBGROUP_OPS = range(333, 367)
LOCAL_SIZE, WORKGROUP_STORAGE = 17, 4
OPTIONAL_CAPABILITIES = {
    9: "Float16",
    10: "Float64",
    11: "Int64",
    12: "Int64Atomics",
    22: "Int16",
    39: "Int8",
    61: "GroupNonUniform",
    62: "GroupNonUniformVote",
    63: "GroupNonUniformArithmetic",
    64: "GroupNonUniformBallot",
    65: "GroupNonUniformShuffle",
    66: "GroupNonUniformShuffleRelative",
    67: "GroupNonUniformClustered",
    68: "GroupNonUniformQuad",
    4433: "StorageBuffer16BitAccess",
    4434: "StorageUniform16",
    4435: "StoragePushConstant16",
    4448: "StorageBuffer8BitAccess",
    4449: "UniformAndStorageBuffer8BitAccess",
    4450: "StoragePushConstant8",
    5116: "BFloat16",
    5347: "PhysicalStorageBufferAddresses",
}
# Matrix shapes belong to one GPU family, and the capability does not say which.
COOPERATIVE_MATRIX = (5357, 6022)


@dataclass(frozen=True)
class Needs:
    capabilities: frozenset[str]
    uses_subgroups: bool
    uses_matrices: bool
    shared_bytes: int
    workgroup_threads: int


def shaders(module: bytes) -> list[bytes]:
    """In a vmfb each is a FlatBuffers vector, so its length in words comes just before it."""
    found, start = [], module.find(MAGIC, 4)
    while start >= 0:
        end = start + 4 * int.from_bytes(module[start - 4 : start], "little")
        is_shader = start + 4 * HEADER_WORDS < end <= len(module) and module[start + 6 : start + 8] == b"\1\0"
        if is_shader:
            found.append(module[start:end])
        start = module.find(MAGIC, end if is_shader else start + 4)
    return found


def needs(shader: bytes) -> Needs:
    capabilities, opcodes, threads, shared = set(), set(), 0, 0
    sizes: dict[int, int] = {}  # Bytes of each type, and the value of each constant.
    for opcode, operands in _instructions(shader):
        opcodes.add(opcode)
        first, second, third = [*operands, 0, 0, 0][:3]
        if opcode == CAPABILITY:
            capabilities.add(first)
        elif opcode == EXECUTION_MODE and second == LOCAL_SIZE:
            threads = max(threads, math.prod(operands[2:5]))
        elif opcode in (TYPE_INT, TYPE_FLOAT):
            sizes[first] = second // 8
        elif opcode == CONSTANT:
            sizes[second] = third
        elif opcode == TYPE_VECTOR:
            sizes[first] = sizes.get(second, 0) * third
        elif opcode == TYPE_ARRAY:
            sizes[first] = sizes.get(second, 0) * sizes.get(third, 0)
        elif opcode == TYPE_STRUCT:
            sizes[first] = sum(sizes.get(member, 0) for member in operands[1:])
        elif opcode == TYPE_POINTER:
            sizes[first] = sizes.get(third, 0)
        elif opcode == VARIABLE and third == WORKGROUP_STORAGE:
            shared += sizes.get(first, 0)
    names = frozenset(OPTIONAL_CAPABILITIES[number] for number in capabilities & OPTIONAL_CAPABILITIES.keys())
    uses_matrices = not capabilities.isdisjoint(COOPERATIVE_MATRIX)
    return Needs(names, uses_matrices or not opcodes.isdisjoint(SUBGROUP_OPS), uses_matrices, shared, threads)


def lack(need: Needs, device: Properties) -> str:
    """What the device lacks, apart from the subgroup size, which the shader does not state."""
    if missing := sorted(need.capabilities - device.capabilities):
        return ", ".join(missing)
    if need.uses_matrices and device.is_software:
        return "the target's cooperative matrices"
    if need.shared_bytes > device.shared_bytes:
        return f"{need.shared_bytes} bytes of shared memory"
    if need.workgroup_threads > device.workgroup_threads:
        return f"workgroups of {need.workgroup_threads} threads"
    return ""


def _instructions(shader: bytes) -> Iterator[tuple[int, list[int]]]:
    words, at = memoryview(shader).cast("I"), HEADER_WORDS
    while at < len(words) and (length := words[at] >> 16):
        yield words[at] & 0xFFFF, list(words[at + 1 : at + length])
        at += length
