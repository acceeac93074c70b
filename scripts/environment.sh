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
            echo "npm could not install TypeScript, Biome and axe-core. Install Node.js to check the web client." >&2
    fi
    # The tests take half the time in the headless shell, where it can be had.
    have chromium-headless-shell || with_apt chromium-headless-shell fonts-noto-color-emoji || true
    for browser in chromium chromium-browser google-chrome; do
        command -v "$browser" >/dev/null && return
    done
    { [ "$(id -u)" = 0 ] && apt-get update -qq && apt-get install -y -qq chromium fonts-noto-color-emoji; } >&2 ||
        echo "Chromium is not on the PATH. Install it to test the web client." >&2
}

# One game is also played in Firefox, and one in WebKit, which needs its driver and a virtual display. None starts a service.
prepare_other_browsers() {
    have firefox-esr || have firefox || with_apt firefox-esr ||
        echo "Firefox is not on the PATH. Install it to test the web client in Firefox." >&2
    { have WebKitWebDriver && have Xvfb; } || with_apt webkit2gtk-driver xvfb ||
        echo "WebKitWebDriver or Xvfb is not on the PATH. Install webkit2gtk-driver and xvfb to test the web client in WebKit." >&2
}

# The tests of hosting need a broker, two proxies, sshd, Compose, PostgreSQL and network namespaces. The first five go into .venv,
# so that no service is started, now or at the next boot. What cannot be had is named, and its tests are skipped.
prepare_hosting() {
    programs=$root/.venv/programs
    have nginx || from_debian nginx ||
        echo "nginx is not on the PATH. Install it to test its recipe." >&2
    for name in mosquitto caddy; do
        have "$name" || from_conda_forge "$name" || from_debian "$name" ||
            echo "$name is not on the PATH. Install it to test the feed and the hosting files." >&2
    done
    have mosquitto_sub || from_debian mosquitto_sub mosquitto-clients ||
        echo "mosquitto_sub is not on the PATH. Install it to test the hosting files." >&2
    have sshd || from_debian sshd openssh-server ||
        echo "sshd is not on the PATH. Install OpenSSH's server to test the tunnels." >&2
    have ssh || with_apt openssh-client || echo "ssh is not on the PATH. Install it to test the tunnels." >&2
    has_postgres || postgres_from_debian || true
    has_postgres || echo "PostgreSQL is not on the PATH. Install it to run or test a cluster." >&2
    has_compose || from_conda_forge docker-compose ||
        echo "Docker Compose 2.20 or later is not on the PATH. Install it to check docker-compose.yml." >&2
    { have ip && have unshare && have nsenter; } ||
        { has_apt && apt-get install -y -qq iproute2 util-linux >&2; } ||
        echo "ip, unshare or nsenter is not on the PATH. Install iproute2 and util-linux to test the LAN." >&2
}

# Debian 12's docker-compose is version 1, which cannot read the file and does not call itself "Docker Compose".
has_compose() {
    (PATH=$bin:$PATH && { docker compose version || docker-compose version; }) 2>/dev/null | grep -q "^Docker Compose"
}

has_postgres() {
    have initdb || ls /usr/lib/postgresql/*/bin/initdb >/dev/null 2>&1
}

# Told to make no database of its own, Debian's package starts no service.
postgres_from_debian() {
    has_apt && apt-get install -y -qq --no-install-recommends postgresql-common >&2 &&
        mkdir -p /etc/postgresql-common/createcluster.d &&
        echo "create_main_cluster = false" >/etc/postgresql-common/createcluster.d/furtif.conf &&
        apt-get install -y -qq --no-install-recommends postgresql >&2
    installed=$?
    rm -f /etc/postgresql-common/createcluster.d/furtif.conf 2>/dev/null
    return $installed
}

have() {
    (PATH=${bin:-$root/.venv/bin}:$PATH:/usr/sbin && command -v "$1" >/dev/null)
}

has_apt() {
    [ "$(id -u)" = 0 ] && have apt-get && apt-get update -qq >&2
}

with_apt() {
    has_apt && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@" >&2
}

from_conda_forge() {
    have micromamba && echo "Installing $1 into .venv (only this once)..." >&2 &&
        micromamba create --quiet --yes --prefix "$programs/$1" --override-channels -c conda-forge "$1" >&2 &&
        link_into_venv "$1" "$programs/$1"
}

# from_debian PROGRAM [PACKAGE]
# The package is unpacked, since installing it would start its service. Only its libraries are installed:
# not PROGRAM-common, which is where nginx keeps its service.
from_debian() {
    has_apt && mkdir -p "$programs/$1" && (
        cd "$programs/$1" && rm -f ./*.deb && apt-get download -qq -o APT::Sandbox::User=root "${2:-$1}" &&
            apt-get satisfy -y -qq --no-install-recommends \
                "$(dpkg-deb --field ./*.deb Depends | sed "s/, $1-common[^,]*//g")" &&
            dpkg-deb --extract ./*.deb .
    ) >&2 && link_into_venv "$1" "$programs/$1/usr"
}

link_into_venv() {
    for file in "$2/bin/$1"* "$2/sbin/$1"*; do
        [ ! -x "$file" ] || ln -sf "$file" "$bin/"
    done
    have "$1"
}
