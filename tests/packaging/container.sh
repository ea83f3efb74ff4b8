#!/bin/bash
# Boots a throwaway Debian with no network, and runs scenario.sh in it. Needs root.
# Usage: container.sh BUILD. The bare system is cached there, as an archive that anyone can delete.
. tests/packaging/common.sh
build=$1
root=$work/root

# Everything that the packages need, but not the packages.
needs=$(for deb in "$build"/*.deb; do dpkg-deb -f "$deb" Depends; done | tr , '\n' |
    awk '$1 !~ /^(fogd|libfog)/ { print $1 } END { print "dbus"; print "systemd" }' |
    sort -u | paste -sd ,)
suite=$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)
cache=$build/container-$(cksum <<<"$suite $needs" | cut -d ' ' -f 1).tar

if [ -f "$cache" ]; then
    mkdir "$root"
    tar -x --numeric-owner -f "$cache" -C "$root"
else
    echo "Fetching Debian $suite for the container."
    timeout 1200 debootstrap --variant=minbase --include="$needs" "$suite" "$root" \
        >"$work/debootstrap.log" 2>&1 || fail "$(tail "$work/debootstrap.log")"
    rm -f "$build"/container-*.tar "$root"/var/cache/apt/archives/*.deb
    tar -c --numeric-owner -f "$cache.part" -C "$root" .
    mv "$cache.part" "$cache"
fi

mkdir "$root/test"
cp "$build"/*.deb tests/packaging/{common,scenario}.sh tests/fixtures/patrol.csv "$root/test"
cat >"$root/etc/systemd/system/scenario.service" <<END
[Unit]
Wants=multi-user.target
After=multi-user.target
SuccessAction=poweroff
FailureAction=poweroff

[Service]
Type=exec
WorkingDirectory=/test
ExecStart=/test/scenario.sh
StandardOutput=file:/test/log
END

touch "$root/test/log"
timeout -k 30 300 systemd-nspawn -D "$root" --register=no --keep-unit --private-network \
    --link-journal=no --console=pipe -b systemd.unit=scenario.service \
    </dev/null >"$work/console.log" 2>&1 &
container=$!
trap 'kill "$container" 2>/dev/null || true; wait; rm -rf --one-file-system "$work"' EXIT
tail -n +1 -f --pid="$container" "$root/test/log"
[ -s "$root/test/log" ] || fail "the container did not boot: $(tail "$work/console.log")"
[ -e "$root/test/passed" ] || fail 'the last step above failed, or ran out of time'
echo "$0: passed"
