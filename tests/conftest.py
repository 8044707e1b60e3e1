import pytest
from hypothesis import HealthCheck, settings
from typer.testing import CliRunner

from neuronlab.cli import app

# The first example of a test may compile a loop, so no deadline applies.
settings.register_profile(
    "seeded",
    derandomize=True,
    max_examples=60,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
settings.load_profile("seeded")


@pytest.fixture
def cli():
    """Run a command in this process. An uncaught exception fails the test."""

    def run(*arguments, status=0, stdin=None):
        result = CliRunner().invoke(app, list(map(str, arguments)), stdin, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    return run
