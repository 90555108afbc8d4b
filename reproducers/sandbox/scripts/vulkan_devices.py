"""Prints what each Vulkan device can do as JSON. Offsets are those of vulkan_core.h on 64-bit Linux."""

import ctypes
import json
import struct
import sys

Buffer = ctypes.Array[ctypes.c_char]
HEADER = 16  # sType and pNext.

# SPIR-V capabilities by the index of the feature that grants each.
CORE_FEATURES = {39: "Float64", 40: "Int64", 41: "Int16"}
FEATURES_11 = {0: "StorageBuffer16BitAccess", 1: "StorageUniform16", 2: "StoragePushConstant16"}
FEATURES_12 = {
    2: "StorageBuffer8BitAccess",
    3: "UniformAndStorageBuffer8BitAccess",
    4: "StoragePushConstant8",
    5: "Int64Atomics",
    7: "Float16",
    8: "Int8",
    38: "PhysicalStorageBufferAddresses",
}
SUBGROUP_OPERATIONS = ("", "Vote", "Arithmetic", "Ballot", "Shuffle", "ShuffleRelative", "Clustered", "Quad")


def structure(kind: int, following: Buffer | None = None) -> Buffer:
    buffer = ctypes.create_string_buffer(2048)
    struct.pack_into("IP", buffer, 0, kind, ctypes.addressof(following) if following else 0)
    return buffer


def number(buffer: Buffer, offset: int) -> int:
    return int(struct.unpack_from("I", buffer, HEADER + offset)[0])


def describe(vulkan: ctypes.CDLL, device: ctypes.c_void_p) -> dict[str, object]:
    properties_11 = structure(50)
    properties = structure(1000059001, properties_11)
    vulkan.vkGetPhysicalDeviceProperties2(device, properties)
    features_12 = structure(51)
    features_11 = structure(49, features_12)
    features = structure(1000059000, features_11)
    vulkan.vkGetPhysicalDeviceFeatures2(device, features)
    tables = [(features, CORE_FEATURES), (features_11, FEATURES_11), (features_12, FEATURES_12)]
    capabilities = [name for buffer, table in tables for at, name in table.items() if number(buffer, 4 * at)]
    operations = number(properties_11, 56)
    capabilities += [
        f"GroupNonUniform{name}" for bit, name in enumerate(SUBGROUP_OPERATIONS) if operations >> bit & 1
    ]
    return {
        "name": properties.raw[HEADER + 20 :].partition(b"\0")[0].decode(),
        "uuid": properties_11.raw[HEADER : HEADER + 16].hex(),
        "driver_version": number(properties, 4),
        "is_software": number(properties, 16) == 4,
        "subgroup_size": number(properties_11, 48),
        "shared_bytes": number(properties, 296 + 216),
        "workgroup_threads": number(properties, 296 + 232),
        "capabilities": capabilities,
    }


def main() -> None:
    vulkan = ctypes.CDLL("libvulkan.so.1")
    application = structure(0)
    struct.pack_into("I", application, 44, 1 << 22 | 2 << 12)  # apiVersion 1.2
    creation = structure(1)
    struct.pack_into("P", creation, 24, ctypes.addressof(application))
    instance = ctypes.c_void_p()
    if code := vulkan.vkCreateInstance(creation, None, ctypes.byref(instance)):
        sys.exit(f"vkCreateInstance failed with {code}")
    count, devices = ctypes.c_uint32(16), (ctypes.c_void_p * 16)()
    vulkan.vkEnumeratePhysicalDevices(instance, ctypes.byref(count), devices)
    print(json.dumps([describe(vulkan, ctypes.c_void_p(device)) for device in devices[: count.value]]))


main()
