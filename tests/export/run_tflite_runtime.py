# /// script
# requires-python = "==3.11.*"
# dependencies = ["tflite-runtime==2.14.0", "numpy<2"]
# ///
"""Run by another environment's Python: MODEL.tflite INPUTS.npz OUTPUTS.npz."""

import sys

import numpy as np
from tflite_runtime.interpreter import Interpreter

model, inputs, outputs = sys.argv[1:]
np.savez(outputs, **Interpreter(model).get_signature_runner()(**np.load(inputs)))
