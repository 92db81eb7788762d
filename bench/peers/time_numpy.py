"""Times NumPy on keys that the Go side wrote. Reads one request a line."""

import sys
import time

import numpy as np

print(np.__version__, flush=True)
for line in sys.stdin:
    operation, dtype, path = line.rstrip("\n").split(" ", 2)
    keys = np.fromfile(path, dtype=dtype)
    start = time.perf_counter_ns()
    if operation == "argsort":
        np.argsort(keys)
    elif operation == "partition":
        keys.partition(len(keys) // 2)
    else:
        keys.sort()
    print(time.perf_counter_ns() - start, flush=True)
