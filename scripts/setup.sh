# shellcheck shell=bash
# Shared by the scripts: the packages, and how to install and build. It moves to the project's root.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

library_packages=(build-essential cmake pkg-config libfftw3-dev libgsl-dev zlib1g-dev libxxhash-dev
    opencl-c-headers libvkfft-dev libcfitsio-dev)
build_packages=("${library_packages[@]}" libjansson-dev libboinc-app-dev help2man giza-dev libsqlite3-dev
    liberfa-dev)
test_packages=(libcmocka-dev python3 python3-dev ocl-icd-libopencl1 pocl-opencl-icd oclgrind boinc-client
    iproute2 file locales)
# shellcheck disable=SC2034 # for the scripts that source this
campaign_python_packages=(numpy==2.4.6 matplotlib==3.11.2)
# shellcheck disable=SC2034
portable_python_packages=(lief==1.0.0)

# CI runs some scripts beside others, and they share the packages and the folder of the build.
in_turn() {
    flock --close scripts/setup.sh "$@"
}

as_root() {
    if ((EUID == 0)); then in_turn "$@"; else in_turn sudo "$@"; fi
}

install_missing() {
    if ! command -v dpkg-query >/dev/null; then
        echo "This is not Debian or Ubuntu; assuming that it has: $*" >&2
        return
    fi
    local package missing=()
    for package in "$@"; do
        [[ $(dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null) =~ (^|$'\n')installed ]] ||
            missing+=("$package")
    done
    ((${#missing[@]} > 0)) || return 0
    echo "Installing ${missing[*]}" >&2
    as_root apt-get update -qq >&2
    as_root env DEBIAN_FRONTEND=noninteractive \
        apt-get install -qq -y --no-install-recommends "${missing[@]}" >&2
}

# Prints the paths that match a pattern, among the files of the Debian packages that follow it.
files_in_packages() {
    dpkg-query --listfiles "${@:2}" | grep -E "$1"
}

# Installs from PyPI into build/venv, where pip skips what is there already.
install_python_packages() {
    if [[ ! -x build/venv/bin/pip ]]; then
        install_missing python3-venv
        python3 -m venv build/venv
    fi
    in_turn build/venv/bin/pip install --quiet --disable-pip-version-check "$@"
}

# Arguments are CMake's.
configure_with_tests() {
    install_missing "${build_packages[@]}" "${test_packages[@]}"
    in_turn cmake -B build --log-level=WARNING -DBUILD_TESTING=ON "$@"
}

# Arguments are those of `cmake --build`.
build() {
    in_turn cmake --build build --parallel "$(nproc)" "$@"
}
