#!/bin/bash
# A clone of the last commit, installed to another prefix, works with the checkout gone.
. tests/packaging/common.sh
prefix=$work/prefix

if [ ! -e .git ]; then
    echo "$0: skipped, since this is not a git checkout"
    exit
fi
git clone -q "file://$PWD" "$work/clone"
env -i PATH="$PATH" make -C "$work/clone" install PREFIX="$prefix" >"$work/make.log" 2>&1 ||
    fail "$(<"$work/make.log")"
cp tests/fixtures/patrol.csv "$work"
cd "$work"
rm -rf clone
export PATH=$prefix/bin:$PATH PKG_CONFIG_PATH=$prefix/lib/pkgconfig FOG_DATA=$work/data

fogd --config "$prefix/etc/fogd/fogd.ini" --listen 127.0.0.1:0 --http 127.0.0.1:0 2>fogd.log &
daemon=$!
trap '[ $? = 0 ] || cat fogd.log; kill "$daemon" || true; wait; rm -rf "$work"' EXIT
wait_until fogctl status

field() {
    fogctl status --json | grep -oP "\"$1\": ?\"\K[^\"]+"
}

expect_in ingest "$(fogctl ingest patrol.csv --scene demo)" '82 samples'
expect_in 'the ledger' "$(fogctl awards 1 --json)" '"xp"'
fogctl export 1 --scene demo --format snapshot -o map.snapshot
fogctl verify map.snapshot --key "$(field public_key)" >/dev/null
fogload --scene demo --characters 10 --first-character 100 --seconds 0.2 >/dev/null

example=$prefix/share/doc/fogd/examples/explore.c
# shellcheck disable=SC2046 # One word a flag.
{
    cc -o shared "$example" $(pkg-config --cflags --libs fog) -lm -Wl,-rpath,"$prefix/lib"
    cc -o static -static "$example" $(pkg-config --static --cflags --libs fog) 2>link.log ||
        fail "$(<link.log)"
}
expect_in 'what the example links' "$(ldd shared)" "$prefix/lib/libfog.so.0"
for program in shared static; do
    expect_in "the $program example's output" \
        "$(FOG_TOKEN=$(fogctl token --role source) timeout 60 "./$program" "$(field listen)")" \
        '% explored'
done
echo "$0: passed"
