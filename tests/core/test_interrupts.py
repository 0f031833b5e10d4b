import subprocess
import sys

# Ctrl-C at the moment when a compiled function calls Python to make its result. numba crashes on an exception there.
PROGRAM = """
import signal, sys, newsgraph
signal.signal(signal.SIGINT, signal.default_int_handler)
graph = newsgraph.open("db")
graph.annotate("Ann flew to Oslo.", only=["links"], effort="fast")

def press(frame, event, _):
    if event == "call" and frame.f_globals.get("__name__", "").startswith(module):
        sys.setprofile(None)
        signal.raise_signal(signal.SIGINT)

for module in ("numba.core.serialize", "namedtuple_", "newsgraph.linking"):
    for annotate in (graph.annotate, lambda text, **options: list(graph.annotate_many([text], **options))):
        sys.setprofile(press)
        try:
            annotate("Ann flew to Oslo.", only=["links"], effort="fast")
        except KeyboardInterrupt:
            print(sys.gettrace(), signal.getsignal(signal.SIGINT) is signal.default_int_handler)
"""


def test_ctrl_c_within_compiled_code_is_a_keyboard_interrupt():
    result = subprocess.run([sys.executable, "-c", PROGRAM], capture_output=True, text=True, check=False)
    assert (result.returncode, result.stdout, result.stderr) == (0, "None True\n" * 6, "")
