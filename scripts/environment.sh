# Sourced by the other scripts. `prepare run` or `prepare dev` installs, and sets $root and $bin.
root=$(cd "$(dirname "$0")/.." && pwd)

prepare() {
    for python in ${PYTHON:-python3 python python3.14 python3.13 python3.12 python3.11}; do
        if "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
            "$python" "$root/scripts/environment.py" "$1"
            bin=$root/.venv/bin
            [ -d "$bin" ] || bin=$root/.venv/Scripts
            return
        fi
    done
    echo "Furtif needs Python 3.11 or later, and found none on the PATH." >&2
    exit 1
}
