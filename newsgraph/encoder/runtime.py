"""ONNX Runtime, on one thread and without its telemetry."""

import os
from pathlib import Path
from typing import Any


def session(model: Path) -> Any:
    # Its official builds report to their maker unless this is set before they are loaded.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    onnxruntime.disable_telemetry_events()  # for a program that had loaded it already
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # the cores are for workers
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
