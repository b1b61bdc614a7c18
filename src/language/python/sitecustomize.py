"""Lets `multiprocessing` work in the sandbox, and alike on every machine."""

import multiprocessing
import multiprocessing.heap
import os

# A pool has a process for each core, which on a server would pass the limit on processes.
CORES = 4
vars(os).update(cpu_count=lambda: CORES, process_cpu_count=lambda: CORES)
# Shared values go to the working folder, since /dev/shm is closed.
setattr(multiprocessing.heap.Arena, "_dir_candidates", [])  # noqa: B010
# The default from Python 3.14 on needs a socket. A program may still choose another method.
vars(multiprocessing.context)["_default_context"]._default_context = multiprocessing.get_context("fork")
