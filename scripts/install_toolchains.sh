#!/usr/bin/env bash
# scripts/install_toolchains.sh FOLDER    installs what builds the starter bots; then put FOLDER/bin on the PATH
#
# For Debian with micromamba. Rust and C come from Debian, whose Go is too old to know WASI.
set -euo pipefail
folder=${1:?Give a folder for Go.}

packages=(clang libclang-rt-dev-wasm32 libstd-rust-dev-wasm32 lld rustc wasi-libc) as_root=()
if [ "$(dpkg-query -W -f '${db:Status-Status}\n' "${packages[@]}" 2>&1 | sort -u)" != installed ]; then
    [ "$(id -u)" = 0 ] || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends "${packages[@]}"
fi
[ -x "$folder/bin/go" ] || micromamba create --quiet -y -p "$folder" -c conda-forge go-nocgo
