"""Reads a benchmark's table."""
import numpy as np


def columns(path):
    """Its yields, blank where unknown, and its predictors."""
    numbers = np.genfromtxt(path, "float32", delimiter=",", skip_header=1)
    return numbers[:, 3], numbers[:, 4:]


def read(path):
    """The standardised predictors and yields of the labelled rows, and the predictors of the others."""
    y, x = columns(path)
    known = ~np.isnan(y)
    x = (x - x[known].mean(0)) / (x[known].std(0) + 1e-9)
    return x[known], (y[known] - y[known].mean()) / y[known].std(), x[~known]
