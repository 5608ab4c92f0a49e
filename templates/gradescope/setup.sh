#!/usr/bin/env bash
# Gradescope runs this once, to build the autograder's image.
set -euo pipefail
root="${AUTOGRADER_ROOT:-/autograder}"

if ! python3 -m pip --version >/dev/null 2>&1; then
  apt-get update
  DEBIAN_FRONTEND=noninteractive apt-get install -y python3 python3-pip
fi

# The default image's Python is too old. uv finds the version that made this zip, or else fetches it.
python3 -m pip install --upgrade --target "$root/uv" uv
export UV_PYTHON_INSTALL_DIR="$root/python" UV_NO_CACHE=1
"$root/uv/bin/uv" venv --clear --no-project --python "$(cat "$root/source/python-version")" "$root/venv"
"$root/uv/bin/uv" pip install --compile-bytecode --python "$root/venv/bin/python" -r "$root/source/requirements.txt"

# A fault shows now, and not on the first student's upload.
PYTHONPATH="$root/source/lib" "$root/venv/bin/python" -P -m grader.api.autograder "$root" --check
