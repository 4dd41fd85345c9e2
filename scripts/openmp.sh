#!/bin/sh
# Installs the OpenMP library, which LightGBM's wheel needs and does not bring, if it is missing.
set -eu

if [ "$(uname)" = Darwin ]; then
    brew list libomp >/dev/null 2>&1 || brew install libomp
    exit
fi
if "${PYTHON:-python3}" -c 'import ctypes; ctypes.CDLL("libgomp.so.1")' 2>/dev/null; then
    exit
fi

sudo=$([ "$(id -u)" = 0 ] || echo sudo)
if command -v apt-get >/dev/null; then
    $sudo apt-get update -qq
    $sudo apt-get install -y -qq libgomp1
elif command -v dnf >/dev/null; then
    $sudo dnf install -y -q libgomp
elif command -v apk >/dev/null; then
    $sudo apk add -q libgomp
elif command -v zypper >/dev/null; then
    $sudo zypper -n -q install libgomp1
else
    echo "Trees need the OpenMP library, libgomp. Install it with this system's packages." >&2
    exit 1
fi
