"""A stand-in for GitHub: it runs a bare repository's own workflow files, with real git and bash."""

import json
import os
import shutil
import subprocess
from dataclasses import dataclass, field
from fnmatch import fnmatch
from pathlib import Path

import yaml

from tests.hosting.workflows.expressions import fill, holds
from tests.support import SCRIPTS, git

_PROGRAMS = {
    "pip": 'for last; do :; done; echo "$last" >> "$STAND_IN/installed"',
    "gh": """case "$1 $2" in
  "run list") cat "$STAND_IN/published" ;;
  "workflow run") echo "$3" >> "$STAND_IN/dispatched" ;;
  *) exit 1 ;;
esac""",
}


@dataclass
class Run:
    results: dict = field(default_factory=dict)
    """By job: success, failure or skipped."""
    log: str = ""
    summary: str = ""
    artifacts: dict = field(default_factory=dict)
    attested: list = field(default_factory=list)

    @property
    def ok(self):
        return "failure" not in self.results.values()


class GitHub:
    def __init__(self, folder):
        self.folder, self.repository, self.pages = folder, folder / "owner" / "ladder.git", folder / "pages"
        self.variables, self.secrets, self.runs = {}, {}, 0
        """Secrets are by environment."""
        self.path = os.pathsep.join([str(folder / "bin"), str(SCRIPTS), os.environ["PATH"]])
        (folder / "bin").mkdir(parents=True)
        for name, script in _PROGRAMS.items():
            (folder / "bin" / name).write_text(f"#!/bin/sh\n{script}\n")
            (folder / "bin" / name).chmod(0o755)
        for name in ("installed", "published", "dispatched"):
            (folder / name).touch()
        git(folder, "init", "--bare", "-b", "main", self.repository)

    def noted(self, name):
        """What pip has `installed`, or which workflows gh has `dispatched`."""
        return (self.folder / name).read_text().splitlines()

    def open_pull_request(self, fork, branch):
        """Make the trial merge, and return its ref."""
        self.runs += 1
        scratch, ref = self.folder / f"merge-{self.runs}", f"refs/pull/{self.runs}/merge"
        git(self.folder, "clone", self.repository, scratch)
        git(scratch, "pull", "--no-rebase", "--no-ff", "--no-edit", fork, branch)
        git(scratch, "push", "origin", f"HEAD:{ref}")
        return ref

    def merge(self, ref):
        git(self.repository, "update-ref", "refs/heads/main", ref)

    def run(self, name, event, ref="refs/heads/main", inputs=None, sha=None, payload=None):
        sha = sha or git(self.repository, "rev-parse", ref)
        workflow = yaml.safe_load(git(self.repository, "show", f"{sha}:.github/workflows/{name}"))
        trigger = workflow[True][event]  # YAML reads the key `on` as true.
        declared = trigger["inputs"] if event == "workflow_dispatch" and trigger else {}
        self.runs += 1
        github = {
            "event_name": event,
            "event": payload or {},
            "ref": ref,
            "ref_name": ref.split("/", 2)[2],
            "base_ref": "main" if event == "pull_request" else "",
            "sha": sha,
            "run_id": self.runs,
            "run_attempt": 1,
            "repository": "owner/ladder",
            "server_url": "https://github.invalid",
            "token": "workflow-token",
        }
        inputs = {key: each.get("default") for key, each in declared.items()} | (inputs or {})
        run, finished = Run(), {}
        for key, job in workflow["jobs"].items():
            needs = [job["needs"]] if isinstance(job.get("needs"), str) else job.get("needs", [])
            context = {"github": github, "inputs": inputs, "vars": self.variables}
            context["needs"] = {each: finished[each] for each in needs}
            finished[key] = self._job(run, workflow, key, context)
            run.results[key] = finished[key]["result"]
        if name == "publish.yml" and run.ok:
            (self.folder / "published").write_text(sha + "\n")
        return run

    def _job(self, run, workflow, key, context):
        job = workflow["jobs"][key]
        if not holds(job.get("if"), context, all(each["result"] == "success" for each in context["needs"].values())):
            return {"result": "skipped"}
        matrices = [{}]
        for name, values in job.get("strategy", {}).get("matrix", {}).items():
            listed = values.replace("fromJSON", "")
            matrices = [{name: value} for value in json.loads(fill(listed, context))]
        ok = True
        for index, matrix in enumerate(matrices):
            machine = _Machine(self, run, self.folder / f"run-{self.runs}-{key}-{index}")
            own = context | {"matrix": matrix, "strategy": {"job-index": index}, "runner": {"temp": machine.temp}}
            own |= {"secrets": self.secrets.get(str(job.get("environment")), {}), "steps": {}}
            own["env"] = _filled(workflow.get("env", {}) | job.get("env", {}), own)
            ok &= machine.steps(job["steps"], own)
        return {"result": "success" if ok else "failure", "outputs": _filled(job.get("outputs", {}), own)}


class _Machine:
    """One job's runner."""

    def __init__(self, host, run, folder):
        self.host, self.run, self.workspace, self.temp = host, run, folder / "workspace", folder / "temp"
        self.workspace.mkdir(parents=True)
        self.temp.mkdir()
        # The tests' rules core is the one download, so no job needs the network.
        (self.temp / "cache" / "ladder").mkdir(parents=True)
        (self.temp / "cache" / "ladder" / "ygo").symlink_to(Path(os.environ["LADDER_CACHE"], "ygo"))

    def steps(self, steps, context):
        all_well = True
        for step in steps:
            outcome, outputs = "skipped", {}
            if holds(step.get("if"), context, all_well):
                ok, outputs = self._shell(step, context) if "run" in step else self._action(step, context)
                outcome = "success" if ok else "failure"
                all_well &= ok or step.get("continue-on-error", False)
            context["steps"][step.get("id")] = {"outcome": outcome, "outputs": outputs}
        return all_well

    def _shell(self, step, context):
        files = {name: self.temp / name.lower() for name in ("GITHUB_OUTPUT", "GITHUB_STEP_SUMMARY")}
        for file in files.values():
            file.write_text("")
        variables = {
            **{f"GITHUB_{name.upper()}": value for name, value in context["github"].items() if name != "token"},
            **files,
            "GITHUB_ACTIONS": "true",
            "RUNNER_TEMP": self.temp,
            "HOME": self.temp,
            "LADDER_CACHE": os.environ["LADDER_CACHE"],
            "PATH": self.host.path,
            "OPENBLAS_NUM_THREADS": "1",  # Its idle threads spin.
            "STAND_IN": self.host.folder,
            **context["env"],
            **_filled(step.get("env", {}), context),
        }
        done = subprocess.run(
            ["bash", "-e", "-c", step["run"]],
            cwd=self.workspace,
            env={name: str(value) for name, value in variables.items()},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            timeout=300,
        )
        assert "Traceback" not in done.stderr, done.stderr
        self.run.log += f"$ {step['run']}\n{done.stdout}{done.stderr}"
        self.run.summary += files["GITHUB_STEP_SUMMARY"].read_text(encoding="utf-8")
        return not done.returncode, dict(line.split("=", 1) for line in files["GITHUB_OUTPUT"].read_text().splitlines())

    def _action(self, step, context):
        name, given = step["uses"].partition("@")[0], _filled(step.get("with", {}), context)
        match name.removeprefix("actions/"):
            case "setup-python" | "cache/restore" | "cache/save":
                pass
            case "checkout":
                return True, {"commit": self._checkout(given, context["github"])}
            case "upload-artifact" | "upload-pages-artifact":
                if os.path.isdir(given["path"]):
                    self.run.artifacts[given.get("name", "github-pages")] = given["path"]
            case "download-artifact":
                found = {key: path for key, path in self.run.artifacts.items() if fnmatch(key, given["pattern"])}
                is_flat = given.get("merge-multiple") == "true" or len(found) == 1
                for key, path in found.items():
                    shutil.copytree(path, Path(given["path"], "" if is_flat else key), dirs_exist_ok=True)
            case "attest":
                self.run.attested += Path(given["subject-checksums"]).read_text().splitlines()
            case "deploy-pages":
                shutil.rmtree(self.host.pages, ignore_errors=True)
                shutil.copytree(self.run.artifacts["github-pages"], self.host.pages / "ladder")
            case _:
                action = yaml.safe_load((self.workspace / name / "action.yml").read_text(encoding="utf-8"))
                inputs = {key: each["default"] for key, each in action["inputs"].items()} | given
                github = context["github"] | {"action_path": self.workspace / name}
                own = context | {"inputs": inputs, "github": github, "steps": {}}
                return self.steps(action["runs"]["steps"], own), {}
        return True, {}

    def _checkout(self, given, github):
        folder, ref = self.workspace / given.get("path", ""), given.get("ref") or github["sha"]
        depth = [] if given.get("fetch-depth") == "0" else ["--depth=1"]
        git(self.workspace, "init", "-b", "unborn", folder)
        git(folder, "remote", "add", "origin", self.host.repository.as_uri())
        git(folder, "fetch", *depth, "origin", ref, *([] if depth else ["+refs/heads/*:refs/remotes/origin/*"]))
        branch = given.get("ref") or github["ref"]
        git(folder, "checkout", *(["-B", "main"] if branch.endswith("main") else []), "FETCH_HEAD")
        return git(folder, "rev-parse", "HEAD")


def _filled(table, context):
    return {name: fill(value, context) for name, value in table.items()}
