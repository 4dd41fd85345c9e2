#!/bin/sh
# Installs Coq, which checks the proofs, if it is missing.
set -eu

command -v coqc >/dev/null && exit

if ! command -v apt-get >/dev/null; then
    echo "The proofs need Coq 8.16 or a later 8.x, with coqc on the path." >&2
    echo "Install this system's package of it, or run: opam install coq.8.16.1" >&2
    exit 1
fi
sudo=$([ "$(id -u)" = 0 ] || echo sudo)
$sudo apt-get update -qq
$sudo apt-get install -y -qq --no-install-recommends coq
