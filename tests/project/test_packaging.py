"""Installed away from the checkout, `rollbook serve` is the whole product."""

import os
import re
import shlex
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import httpx
import pytest

from tests.support.servers import HOST_KEY, Server

ROOT = Path(__file__).parents[2]
BUNDLE = "server/rollbook_server/static"
PACKAGES = ROOT / "clients/web/node_modules"
UV = shutil.which("uv", path=Path(sys.executable).parent) or "uv"


def run(*args, cwd, **settings):
    env = os.environ | settings
    done = subprocess.run(args, cwd=cwd, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def quoted(path):
    return shlex.quote(str(path))


@pytest.fixture
def repository(tmp_path):
    """The files that git tracks, as they are now, in a repository of their own."""
    repository = tmp_path / "repository"
    for name in run("git", "ls-files", "-z", cwd=ROOT).split("\0"):
        if (ROOT / name).is_file():
            (repository / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, repository / name)
    run("git", "init", "-q", cwd=repository)
    run("git", "add", "-A", cwd=repository)
    author = ("-c", "user.name=Rollbook", "-c", "user.email=rollbook@example.invalid")
    run("git", *author, "commit", "-qm", "Snapshot", cwd=repository)
    return repository


class Npm:
    """Stands first on the PATH. Its `ci` links to the packages that the checkout has installed."""

    def __init__(self, folder):
        self._program, self._calls = folder / "bin" / "npm", folder / "npm-calls"
        self._program.parent.mkdir()
        self.path = f"{self._program.parent}:{os.environ['PATH']}"
        self.builds_with(f'{quoted(shutil.which("npm"))} "$@"')

    def builds_with(self, command):
        self._program.write_text(
            f'#!/bin/sh -e\necho "$1" >> {quoted(self._calls)}\n'
            'if [ "$1" = ci ]; then mkdir node_modules\n'
            f"ln -s {quoted(PACKAGES)}/* {quoted(PACKAGES)}/.bin node_modules\n"
            f"else {command}; fi\n"
        )
        self._program.chmod(0o755)

    @property
    def calls(self):
        return self._calls.read_text().split()


def from_a_wheel(repository, npm):
    """The git case builds the page from its source, so this one takes the checkout's."""
    page = repository.parent / "page"
    # Packing the thousands of icons twice would be most of this case's time.
    shutil.copytree(ROOT / BUNDLE, page, ignore=shutil.ignore_patterns("icons"))
    npm.builds_with(f"cp -R {quoted(page)} ../../{BUNDLE}")
    run(UV, "build", "--quiet", cwd=repository, PATH=npm.path)
    return next((repository / "dist").glob("*.whl"))


def from_git(repository, npm):
    return f"git+{repository.as_uri()}"


@pytest.mark.timeout(400)
@pytest.mark.parametrize("source", [from_a_wheel, from_git], ids=["wheel", "git"])
def test_an_installed_rollbook_serves_the_page_and_both_games(repository, tmp_path, source):
    target, npm = tmp_path / "installed", Npm(tmp_path)
    install = ("pip", "install", "--quiet", "--no-deps", "--python", sys.executable)
    run(UV, *install, "--target", target, source(repository, npm), cwd=tmp_path, PATH=npm.path)
    # Once only: a wheel is built from an sdist, which needs no npm.
    assert npm.calls == ["ci", "run"]
    shutil.rmtree(repository)
    # With -S no .pth file is read, so the dependencies are found and the checkout is not.
    path = f"{target}:{sysconfig.get_path('purelib')}"
    program = [sys.executable, "-S", target / "bin" / "rollbook"]
    with (
        Server(tmp_path, program=program, PYTHONPATH=path) as server,
        httpx.Client(base_url=server.url, verify=False) as client,
    ):
        assets = re.findall(r'(?:src|href)="\./([^"]+)"', client.get("").text)
        assert any(asset.endswith(".js") for asset in assets)
        assert [client.get(asset).status_code for asset in assets] == [200] * len(assets)
        for ruleset in ("rebels", "weaver"):
            host = {"Authorization": f"Bearer {HOST_KEY}"}
            made = client.post(
                "api/v1/campaigns", json={"name": "x", "ruleset": ruleset}, headers=host
            )
            assert made.status_code == 201
