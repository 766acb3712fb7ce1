import json
import os
import re
import shutil
import subprocess

import pytest

from peirce_gateway.mcp.server import COMMANDS, READINGS
from tests.paths import ROOT


@pytest.mark.skipif(not shutil.which("curl"), reason="curl is not on PATH")
def test_the_manuals_curl_commands_give_a_result(server):
    (script,) = re.findall(r"```bash\n(.*?)```", (ROOT / "docs/http.md").read_text(), re.S)
    env = {**os.environ, "URL": server.url, "no_proxy": "127.0.0.1"}
    done = subprocess.run(
        ["bash", "-ec", script], cwd=ROOT, env=env, capture_output=True, check=True
    )
    result = json.loads(done.stdout.splitlines()[-1])
    assert (result["status"], len(result["sources"])) == ("completed", 2)


def test_the_manual_names_every_tool():
    text = (ROOT / "docs/mcp.md").read_text()
    assert [tool for tool in (*COMMANDS, *READINGS) if f"`{tool.__name__}" not in text] == []
