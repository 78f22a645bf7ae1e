# shellcheck shell=bash
# What the scripts share. ASSAY_BUILD names another build folder than build/.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=$(realpath -m -- "${ASSAY_BUILD:-$root/build}")

packages=(
    build-essential cmake ninja-build pkg-config xz-utils
    libflint-dev liblapacke-dev libgmp-dev libjansson-dev libcsv-dev librandom123-dev zlib1g-dev
    libm4ri-dev libm4rie-dev libisal-dev libpng-dev libcmocka-dev gnuplot-nox fonts-dejavu-core
    libzip-dev libopenblas-dev valgrind python3-dev
)

# Installs those of the given Debian packages that are missing.
install_packages() {
    if ! command -v dpkg-query >/dev/null; then
        echo "This is not Debian or Ubuntu, so assuming that you have the likes of: $*" >&2
        return
    fi
    local missing=() package sudo=()
    for package; do
        # Installing one gnuplot would remove another.
        [[ $package == gnuplot-nox ]] && command -v gnuplot >/dev/null && continue
        [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] ||
            missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    echo "Installing ${missing[*]}" >&2
    ((EUID == 0)) || sudo=(sudo)
    "${sudo[@]}" apt-get update -qq
    "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# Installs tools from PyPI into an environment in the build folder, and puts that on the PATH.
install_python_tools() {
    install_packages python3-venv
    [[ -x $build/tools/bin/pip ]] || python3 -m venv "$build/tools"
    "$build/tools/bin/pip" install -q --disable-pip-version-check "$@"
    PATH=$build/tools/bin:$PATH
}

# Builds everything. The arguments go to CMake.
# shellcheck disable=SC2120
build_all() {
    install_packages "${packages[@]}"
    if [[ ! -f $build/CMakeCache.txt ]]; then
        cmake -S "$root" -B "$build" -G Ninja "$@"
    elif (($#)); then
        cmake -S "$root" -B "$build" "$@"
    fi
    cmake --build "$build" --parallel "$(nproc)"
}
