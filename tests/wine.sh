#!/bin/sh
# Run graphevent on Python for Windows, under Wine, from x86-64 Linux.
# It needs root (for a chroot), debootstrap, micromamba, uv, git and some 5 GB in FOLDER.
#
#   tests/wine.sh FOLDER setup                 fetch Wine, Python and the pinned dependencies
#   tests/wine.sh FOLDER -m graphevent demo    run python.exe in a copy of this checkout
#   tests/wine.sh FOLDER -m pytest tests/graph
#   tests/wine.sh FOLDER stop                  end every Windows process, servers included
#
# Set CACHE_NAME=José to try a cache folder of that name.
set -eu
[ $# -ge 2 ] || { sed -n '2,10s/^# \{0,1\}//p' "$0" >&2; exit 2; }
[ "$(id -u)" = 0 ] || { echo "This needs root, for the chroot." >&2; exit 2; }
checkout=$(cd "$(dirname "$0")/.." && pwd)
mkdir -p "$1"
root=$(cd "$1" && pwd)/root
shift

set_up() {
    # Debian 13 has Wine 10. Debian 12's Wine 8 cannot run Java 21.
    [ -x "$root/usr/lib/wine/wine64" ] || debootstrap --variant=minbase --include=wine,wine64 trixie "$root"
    [ -f "$root/w/python/python.exe" ] ||
        micromamba create -q -y -p "$root/w/python" --platform win-64 -c conda-forge python=3.11
    copy_checkout
    (cd "$root/w/project" && uv pip install -q --python-platform windows --python-version 3.11 \
        --target "$root/w/python/Lib/site-packages" -c constraints.txt -e ".[dev]")
    # The editable install names the copy by its Linux path, which the chroot does not have.
    sed -i "s|$root/w/|Z:/w/|g" "$root"/w/python/Lib/site-packages/__editable__*graphevent*.py
    # Neo4j and the embedding are the same on every system, so what is here need not be fetched again.
    cache=${GRAPHEVENT_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/graphevent}
    mkdir -p "$root/w/cache"
    for fetched in "$cache"/neo4j-* "$cache"/meaning "$cache"/browser; do
        [ ! -e "$fetched" ] || cp -au "$fetched" "$root/w/cache"
    done
}

copy_checkout() {
    # File times are kept, so that only kernels that changed are compiled again.
    mkdir -p "$root/w/project"
    find "$root/w/project" -type f ! -path "*/__pycache__/*" \( -name "*.py" -o -name "*.cypher" \) -delete
    git -C "$checkout" ls-files -z --cached --others --exclude-standard |
        tar -C "$checkout" --null --ignore-failed-read -T - -cf - | tar -C "$root/w/project" -xf -
}

in_chroot() {
    # NumPy needs the C runtime that comes with Python, not Wine's. A crash must not wait for a debugger.
    unshare --mount sh -c 'mount -t proc proc "$0/proc" && mount -t sysfs -o ro sys "$0/sys" && exec chroot "$0" "$@"' \
        "$root" env -i -C /w/project PATH=/usr/bin:/bin HOME=/root LANG=C.UTF-8 WINEDEBUG=-all \
        WINEDLLOVERRIDES="ucrtbase=n,b;winedbg.exe=d" GRAPHEVENT_CACHE="Z:/w/${CACHE_NAME:-cache}" "$@"
}

run_python() {
    copy_checkout
    [ -e "$root/w/${CACHE_NAME:-cache}" ] || cp -al "$root/w/cache" "$root/w/$CACHE_NAME"
    # Under Wine, Python's streams must be pipes, not files. And whatever Wine starts, its own services included,
    # keeps Linux's standard error and would hold a pipe open, so the two streams are joined on the Windows side.
    joined='import subprocess, sys; sys.exit(subprocess.call([sys.executable, *sys.argv[1:]], stderr=subprocess.STDOUT))'
    in_chroot bash -o pipefail -c ': | /usr/lib/wine/wine64 /w/python/python.exe "$@" 2>/dev/null | cat' - -c "$joined" "$@"
}

case $1 in
    setup) set_up ;;
    stop) in_chroot /usr/lib/wine/wineserver64 -k ;;
    *) run_python "$@" ;;
esac
