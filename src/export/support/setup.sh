#!/usr/bin/env bash
# Gradescope runs this once, when it builds the autograder's image.
set -euo pipefail
cd "$(dirname "$0")"
missing=()
for package in {packages}; do
    dpkg -s "$package" >/dev/null 2>&1 || missing+=("$package")
done
if ((${#missing[@]})); then
    apt-get update
    DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends "${missing[@]}"
fi
# Each is a module that the tests import, and the package that has it.
for library in {libraries}; do
    python3 -c "import ${library%%=*}" 2>/dev/null || PIP_BREAK_SYSTEM_PACKAGES=1 python3 -m pip install "${library#*=}"
done
chmod +x grade
# What the tests still lack then stops the image from being built, and costs no student a mark.
GRADE_CACHE_DIR=${GRADE_CACHE_DIR:-$(dirname "$PWD")/cache} ./grade verify --reference problems/*
