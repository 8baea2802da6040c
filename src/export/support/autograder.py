"""Classroom 50 runs this in a student's checkout. It judges with the grade beside it, and writes result.json."""
from __future__ import annotations

import json
import lzma
import os
import subprocess
import sys
import tempfile
from datetime import datetime, timezone
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent


def feedback() -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as folder:
        grade = Path(folder, "grade")
        grade.write_bytes(lzma.decompress((HERE / "grade.xz").read_bytes()))
        grade.chmod(0o755)
        command = [str(grade), "feedback", ".", "--json", "--assignment", str(HERE / "assignment.toml")]
        run = subprocess.run(command, stdout=subprocess.PIPE, check=False)
    # Status 1 is a program that fails. Any other is a fault here, which must not become a score.
    if run.returncode not in (0, 1):
        sys.exit(f"grade could not judge, and ended with status {run.returncode}")
    document: dict[str, Any] = json.loads(run.stdout)
    return document


def main() -> None:
    found = feedback()
    score = int(found["score"] + 0.5)
    problems = [{"test-name": it["problem"], "passed": it["passed"], "score": 0, "max-score": 0} for it in found["problems"]]
    passed = all(problem["passed"] for problem in problems)
    total = {"test-name": "samples and checks", "passed": passed, "score": score, "max-score": 100, "output": found["text"]}
    commit = os.environ.get("COMMIT_URL", "")
    result = {
        "schema": "classroom50/result/v1",
        "classroom": os.environ.get("CLASSROOM", ""),
        "assignment": os.environ.get("ASSIGNMENT", ""),
        "assignment_type": os.environ.get("MODE", "individual"),
        "owner": os.environ.get("OWNER") or os.environ.get("USERNAME", ""),
        "submission": os.environ.get("SUBMISSION_TAG", ""),
        "commit": commit,
        "release": os.environ.get("RELEASE_URL", ""),
        "review": os.environ.get("REVIEW_URL") or commit,
        "datetime": datetime.now(timezone.utc).strftime("%Y-%m-%dT%H:%M:%SZ"),
        "score": score,
        "max-score": 100,
        "tests": [total, *problems],
    }
    # The checkout is the student's, and may hold a link under this name.
    Path("result.json").unlink(missing_ok=True)
    Path("result.json").write_text(json.dumps(result, indent=2), encoding="utf-8")
    print(found["text"])


main()
