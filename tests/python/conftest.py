import os

import numpy as np
import pytest

from kinds import KINDS

# JAX would otherwise take most of the GPU from the other frameworks.
os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")


@pytest.fixture(params=KINDS)
def kind(request):
    """Each framework on each device."""
    return KINDS[request.param]()


@pytest.fixture
def rng():
    return np.random.default_rng(1)
