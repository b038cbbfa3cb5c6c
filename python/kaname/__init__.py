"""Earthquake simulation of a city's ground, tunnels and buildings. The manual's page is docs/python.md."""

from pathlib import Path

from kaname import networks, plot
from kaname.ensembles import Ensemble, ensemble, learn, predict
from kaname.errors import CaseWarning, Error, InputError, OutputError, SolutionError, Stopped
from kaname.fields import Fields
from kaname.lib import native
from kaname.motion import Motion
from kaname.predictors import predictor_to_onnx
from kaname.records import Channel, Record, read_record
from kaname.results import Result, open
from kaname.runs import run
from kaname.simulation import Sample, Simulation

__version__: str = native.version

CASES: Path = Path(__file__).parent / "cases"
"""The folder of the bundled cases."""

__all__ = [
    "CASES",
    "CaseWarning",
    "Channel",
    "Ensemble",
    "Error",
    "Fields",
    "InputError",
    "Motion",
    "OutputError",
    "Record",
    "Result",
    "Sample",
    "Simulation",
    "SolutionError",
    "Stopped",
    "ensemble",
    "learn",
    "networks",
    "open",
    "plot",
    "predict",
    "predictor_to_onnx",
    "read_record",
    "run",
]
