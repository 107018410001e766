"""An ordinary pyopencl program."""
import numpy
import pyopencl
import pyopencl.array

context = pyopencl.create_some_context(interactive=False)
queue = pyopencl.CommandQueue(context)
values = pyopencl.array.to_device(queue, numpy.arange(1000, dtype=numpy.int32))
print("sum", pyopencl.array.sum(2 * values + 1).get(), "on", context.devices[0].platform.version)
