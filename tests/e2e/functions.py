"""Runs functions.cl and fills with wide patterns, and counts the results that differ from Python's."""
import functools
import math
import operator
import pathlib

import numpy
import pyopencl
import pyopencl.array

ITEMS = 1000
context = pyopencl.create_some_context(interactive=False)
queue = pyopencl.CommandQueue(context)
source = pathlib.Path(__file__).with_suffix(".cl").read_text()
values = numpy.linspace(-2, 2, ITEMS, dtype=numpy.float32)
arrays = [pyopencl.array.to_device(queue, start) for start in
          (values.repeat(3), numpy.zeros(11, numpy.int32), numpy.zeros(11, numpy.uint64))]
program = pyopencl.Program(context, source).build("-cl-std=CL3.0")
program.builtins(queue, (ITEMS,), None, *(a.data for a in arrays))
x, small, large = (array.get() for array in arrays)

ids = range(ITEMS)
maths = [result for i, v in enumerate(values.tolist()) for result in (math.erf(v), math.erfc(v), v ** (i % 5))]
counts = numpy.array([ITEMS, -ITEMS, sum(ids), -sum(ids), ITEMS - 1, 1 - ITEMS, 1023,
                      functools.reduce(operator.xor, (i * i for i in ids)), 0, 7, 9])
unsigned = counts.astype(numpy.uint64)
unsigned[5] = 0
wrong = (~numpy.isclose(x, maths, rtol=1e-5, atol=1e-7)).sum() + (small != counts).sum() + (large != unsigned).sum()
for width, times in ((8, 1), (8, 1001), (32, 64), (128, 77)):
    pattern = numpy.arange(1, width + 1, dtype=numpy.uint8)
    filled = pyopencl.array.to_device(queue, numpy.zeros(width * (times + 2), numpy.uint8))
    pyopencl.enqueue_fill_buffer(queue, filled.data, pattern, width, width * times)
    wrong += (filled.get() != numpy.pad(numpy.tile(pattern, times), width)).sum()

places = pyopencl.Kernel(program, "places")
out = pyopencl.array.to_device(queue, numpy.zeros(12, numpy.int32))
scale = pyopencl.array.to_device(queue, numpy.array([3], numpy.int32))
pair = numpy.array([5, 7], numpy.int64).tobytes()
for left, top in ((0, 0), (10, 20)):
    places(queue, (3, 2), (1, 1), out.data, scale.data, pyopencl.LocalMemory(4), pair, global_offset=(left, top))
    wrong += (out.get() != [value for y in range(2) for x in range(3)
                            for value in (3 * (x + 1001 * left) + 5, y + 1001 * top + 7)]).sum()

whole = pyopencl.array.to_device(queue, numpy.zeros(2048, numpy.int32))
program.sizes(queue, (32, 16), (32, 16), whole.data.get_sub_region(4096, 2048))
wrong += (whole.get() != numpy.pad(16000 + numpy.arange(512), (1024, 512))).sum()
print(wrong, "wrong on", context.devices[0].name)
