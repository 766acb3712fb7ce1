"""Schemathesis makes requests from the OpenAPI document. PEIRCE_TEST_EXAMPLES makes more."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.services.gateway.serving import secret, source_id

EXAMPLES = os.environ.get("PEIRCE_TEST_EXAMPLES")


@pytest.mark.slow
def test_the_api_keeps_to_its_document_and_never_fails(guarded, tmp_path):
    result = guarded.finished(guarded.start())
    # Made-up ids would only ever reach a 404.
    (tmp_path / "schemathesis.toml").write_text(f"""
        [dictionaries.runs]
        values = ["{result["run_id"]}"]
        [dictionaries.sources]
        values = ["{source_id(result, "a")}", "{source_id(result, "c")}"]
        [parameters]
        "path.run" = {{ dictionary = "runs", probability = 0.9 }}
        "path.source_id" = {{ dictionary = "sources", probability = 0.9 }}
        # A valid request can still name a setting, an event or a model that doesn't exist.
        [checks.positive_data_acceptance]
        expected-statuses = ["2xx", "404", "409", "422"]
    """)
    depth = ["-n", EXAMPLES] if EXAMPLES else ["-n", "3", "--phases", "fuzzing"]
    done = subprocess.run(
        [
            *(Path(sys.executable).with_name("schemathesis"), "run", f"{guarded.url}/openapi.json"),
            *("--checks", "all", "--seed", "1", "--generation-database", "none", *depth),
            *("--suppress-health-check", "all", "--request-timeout", "120", "--no-color"),
            *("--header", f"Authorization: Bearer {secret('ada')}"),
        ],
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    print(done.stdout[-12_000:], done.stderr)
    assert done.returncode == 0
