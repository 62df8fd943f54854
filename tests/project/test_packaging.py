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
GAME_DATA = "clients/web/node_modules/@datasworn"
UV = shutil.which("uv", path=Path(sys.executable).parent) or "uv"


def run(*args, cwd, **settings):
    env = os.environ | {"npm_config_prefer_offline": "true"} | settings
    done = subprocess.run(args, cwd=cwd, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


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


def from_a_wheel(repository):
    """The git case builds the page from nothing, so here `npm` hands over the checkout's page."""
    npm, calls = repository.parent / "bin" / "npm", repository.parent / "npm-calls"
    npm.parent.mkdir()
    page = repository.parent / "page"
    # Packing the thousands of icons twice would be most of this case's time.
    shutil.copytree(ROOT / BUNDLE, page, ignore=shutil.ignore_patterns("icons"))
    npm.write_text(
        f'#!/bin/sh -e\necho "$1" >> {shlex.quote(str(calls))}\n'
        'if [ "$1" = ci ]; then mkdir node_modules\n'
        f"cp -R {shlex.quote(str(ROOT / GAME_DATA))} node_modules\n"
        f"else cp -R {shlex.quote(str(page))} ../../{BUNDLE}; fi\n"
    )
    npm.chmod(0o755)
    run(UV, "build", "--quiet", cwd=repository, PATH=f"{npm.parent}:{os.environ['PATH']}")
    # An sdist is built first, and the wheel from that, which needs no npm.
    assert calls.read_text().split() == ["ci", "run"]
    return next((repository / "dist").glob("*.whl"))


@pytest.mark.timeout(400)
@pytest.mark.parametrize(
    "source", [from_a_wheel, lambda repository: f"git+{repository.as_uri()}"], ids=["wheel", "git"]
)
def test_an_installed_rollbook_serves_the_page_and_both_games(repository, tmp_path, source):
    target = tmp_path / "installed"
    install = ("pip", "install", "--quiet", "--no-deps", "--python", sys.executable)
    run(UV, *install, "--target", target, source(repository), cwd=tmp_path)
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
