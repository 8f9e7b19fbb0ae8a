#!/bin/sh
# On Debian or Ubuntu, installs the system packages that are missing. Elsewhere, does nothing.
# Usage: system-packages.sh app | tests | python PYTHON
set -eu
command -v apt-get >/dev/null || exit 0

app="libportaudio2 libxcb-cursor0 libxcb-icccm4 libxcb-keysyms1 libxcb-shape0 libxkbcommon-x11-0
     libegl1 libgl1 libfontconfig1 libdbus-1-3 libglib2.0-0 fonts-dejavu-core"
case "$1" in
    app) wanted=$app ;;
    tests) wanted="$app pulseaudio pulseaudio-utils libasound2-plugins" ;;
    python) "$2" -c 'import ensurepip' 2>/dev/null && exit 0; wanted=python3-venv ;;
esac

installed() { dpkg-query -W -f '${Status}' "$1" "$1t64" 2>/dev/null | grep -q 'ok installed'; }
missing=""
for package in $wanted; do
    installed "$package" || missing="$missing $package"
done
[ -n "$missing" ] || exit 0

echo "Installing these system packages with apt-get:$missing"
[ "$(id -u)" = 0 ] && sudo="" || sudo=sudo
$sudo apt-get update -qq
# shellcheck disable=SC2086
$sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing
