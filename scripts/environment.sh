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

# The web client's checks need npm's packages and Chromium. What cannot be had is named, and its tests are skipped.
prepare_web() {
    if ! cmp -s "$root/package.json" "$root/node_modules/.stamp"; then
        (cd "$root" && npm install --silent >&2 && cp package.json node_modules/.stamp) ||
            echo "npm could not install TypeScript and axe-core. Install Node.js to check the web client." >&2
    fi
    for browser in chromium chromium-browser google-chrome; do
        command -v "$browser" >/dev/null && return
    done
    { [ "$(id -u)" = 0 ] && apt-get update -qq && apt-get install -y -qq chromium fonts-noto-color-emoji; } >&2 ||
        echo "Chromium is not on the PATH. Install it to test the web client." >&2
}
