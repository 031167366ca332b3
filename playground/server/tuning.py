"""The interpreter's settings while the app loads, and after."""

import gc
import sys


def for_loading() -> None:
    gc.disable()
    # Each write to a socket gives the interpreter up, and by default waits 5 ms for it while another thread works.
    sys.setswitchinterval(0.0005)


def for_running() -> None:
    # A long conversation is many small objects with no cycles. By default every other edit would walk them all.
    gc.freeze()
    gc.set_threshold(20_000, 10, 10)
    gc.enable()
