# Sourced by the other scripts: makes or refreshes .venv at the pinned versions, and puts it first on PATH.
root=$(cd "$(dirname "$0")/.." && pwd)

find_python() {
    for python in python3 python3.14 python3.13 python3.12 python3.11 python; do
        if "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
            return
        fi
    done
    echo "Whetstone needs Python 3.11 or newer, and none is on PATH." >&2
    exit 1
}

# install NAME REQUIREMENT: skipped while the checkout's place and its dependencies are as they were.
install() {
    stamp="$root/.venv/installed-$1"
    wanted=$({ echo "$root"; cat "$root/pyproject.toml" "$root/constraints.txt"; } | cksum)
    if ! "$root/.venv/bin/python" -c 'import pip' 2>/dev/null; then
        find_python
        "$python" -m venv --clear "$root/.venv"
    fi
    if [ "$(cat "$stamp" 2>/dev/null)" != "$wanted" ]; then
        echo "Installing Whetstone's dependencies into .venv ..." >&2
        (cd "$root" && .venv/bin/python -m pip install --quiet --disable-pip-version-check -c constraints.txt -e "$2")
        echo "$wanted" >"$stamp"
    fi
    PATH="$root/.venv/bin:$PATH"
}
