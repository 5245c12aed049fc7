import json
import shutil
import signal
import subprocess
import sys
import sysconfig

import pytest

import ogre_script

MODULE = [sys.executable, "-m", "ogre_script"]
SCRIPT = [shutil.which("ogre-script", path=sysconfig.get_path("scripts"))]


@pytest.mark.parametrize("command", [MODULE, SCRIPT], ids=["module", "script"])
def test_the_command_has_the_binarys_output_and_exit_codes(command, write):
    def run(*arguments):
        done = subprocess.run([*command, *arguments], capture_output=True, text=True)
        return done.returncode, done.stdout + done.stderr

    write("good.material", "material A { }")
    write("bad.material", "material B { receive_shadows maybe }")
    assert run("--version") == (0, f"ogre-script {ogre_script.__version__}\n")
    assert run("check", "good.material")[0] == 0
    code, text = run("check", "bad.material")
    assert (code, "error[invalid-value]" in text) == (1, True)
    code, text = run("check", "--no-such-flag")
    assert (code, "Usage: ogre-script check" in text) == (2, True)


@pytest.mark.skipif(sys.platform == "win32", reason="it sends a signal")
def test_the_server_answers_and_can_be_interrupted(write):
    request = {"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": {"capabilities": {}}}
    body = json.dumps(request).encode()
    with subprocess.Popen(
        [*SCRIPT, "lsp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as server:
        server.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        server.stdin.flush()
        length = int(server.stdout.readline().split()[1])
        server.stdout.readline()
        assert json.loads(server.stdout.read(length))["result"]["capabilities"]["hoverProvider"]
        server.send_signal(signal.SIGINT)
        assert server.wait(timeout=60) == -signal.SIGINT
