#!/bin/bash
# An operator's life with the packages. container.sh runs this as root in a throwaway system.
# shellcheck source-path=SCRIPTDIR
. ./common.sh
[ "$PWD" = /test ] || fail 'this installs and purges packages; run it with make test-systemd'
trap '[ -e passed ] || journalctl --no-pager -n 40 -u "fogd*"' EXIT
config=/etc/fogd/fogd.ini

property() {
    systemctl show --value -p "$1" fogd
}

has_replaced() { # PID
    [ "$(property MainPID)" != "$1" ] && systemctl is-active fogd
}

# What must survive: a map, the ledger and the key.
state() {
    fogctl export 1 --scene demo --format raw -o - | cksum
    fogctl awards --json
    fogctl status --json | grep -oP '"public_key": ?"\w+"'
}

expect_nothing_lost() {
    local now
    now=$(state)
    expect_equal 'the state' "$now" "$saved"
}

walk_elsewhere() {
    printf 'time,character,x,z\n0,1,700,700\n10,1,700,800\n' | fogctl ingest - --scene demo
    [ "$(state)" != "$saved" ] || fail 'walking changed nothing'
}

http_status() {
    exec 3<>/dev/tcp/127.0.0.1/7461
    printf 'GET %s HTTP/1.0\r\n\r\n' "$1" >&3
    timeout 30 head -n 1 <&3
}

installing_starts_an_unprivileged_service() {
    dpkg -i ./*.deb
    fogctl status
    expect_equal 'the user' "$(stat -c %U "/proc/$(property MainPID)")" fogd
    expect_in /readyz "$(http_status /readyz)" ' 200'
    systemctl is-active fogd-backup.timer
    ! systemctl is-enabled fogd.socket || fail 'socket activation is on by default'
    systemd-analyze security --threshold=15 fogd.service | tail -n 1
}

a_killed_daemon_comes_back_with_nothing_lost() {
    local pid
    fogctl ingest patrol.csv --scene demo
    saved=$(state) pid=$(property MainPID)
    expect_in 'the ledger' "$saved" '"xp"'
    kill -KILL "$pid"
    wait_until has_replaced "$pid"
    expect_nothing_lost
}

the_watchdog_replaces_a_frozen_daemon() {
    local pid dropins=/run/systemd/system/fogd.service.d
    mkdir "$dropins"
    printf '[Service]\nWatchdogSec=4s\n' >"$dropins/hasty.conf"
    systemctl daemon-reload
    systemctl restart fogd
    pid=$(property MainPID)
    fogload --data /var/lib/fogd --scene demo --first-character 100 --characters 10 --rate 5 \
        --seconds 6
    expect_equal 'a healthy daemon' "$(property MainPID)" "$pid"
    saved=$(state)
    kill -STOP "$pid"
    wait_until has_replaced "$pid"
    expect_in 'the journal' "$(journalctl -u fogd)" 'Watchdog timeout'
    expect_nothing_lost
    rm -r "$dropins"
    systemctl daemon-reload
    systemctl restart fogd
}

a_reload_takes_a_good_config_and_fails_on_a_bad_one() {
    local pid
    pid=$(property MainPID)
    printf '%040d\n' 7 >/etc/fogd/login.secret
    ! runuser -u nobody cat /etc/fogd/login.secret || fail 'anyone can read a secret'
    printf '[scene cave]\nwidth = 90\ndepth = 90\n[token_key login]\nsecret_file = login.secret\n' \
        >>"$config"
    systemctl reload fogd
    expect_in 'the scenes' "$(fogctl scenes)" cave
    echo 'misspelt = 1' >>"$config"
    ! systemctl reload fogd || fail 'a bad config was reloaded'
    sed -i '$d' "$config"
    wait_until journalctl -u fogd --grep misspelt
    expect_equal 'the daemon' "$(property MainPID)" "$pid"
    expect_in 'the audit log' "$(fogctl audit)" reload
}

a_connection_to_either_socket_starts_the_service() {
    systemctl stop fogd
    systemctl enable --now fogd.socket fogd-http.socket
    expect_equal 'the service' "$(property ActiveState)" inactive
    expect_in /healthz "$(http_status /healthz)" ' 200'
    fogctl token --role support >"$work/token"
    systemctl stop fogd
    fogctl --connect tcp://127.0.0.1:7460 --token-file "$work/token" top
    expect_nothing_lost
}

the_backup_service_keeps_the_newest() {
    mkdir /etc/systemd/system/fogd-backup.service.d
    printf '[Service]\nEnvironment=KEEP=1\n' >/etc/systemd/system/fogd-backup.service.d/keep.conf
    systemctl daemon-reload
    systemctl start fogd-backup
    local first=(/var/backups/fogd/*)
    systemctl stop fogd
    systemctl start fogd-backup
    systemctl start fogd
    backups=(/var/backups/fogd/*)
    expect_equal 'the number of backups' "${#backups[@]}" 1
    [ "${backups[0]}" != "${first[0]}" ] || fail 'the older backup was kept'
    expect_equal 'its owner and mode' "$(stat -c '%U %a' "${backups[0]}")" 'fogd 600'
    fogctl check "${backups[0]}"
}

a_backup_is_restored_while_running() {
    walk_elsewhere
    fogctl restore "${backups[0]}" --yes
    expect_nothing_lost
}

a_backup_is_restored_by_root_into_an_empty_folder() {
    systemctl stop fogd
    find /var/lib/fogd -mindepth 1 -delete
    fogctl restore "${backups[0]}" --yes
    systemctl start fogd
    expect_nothing_lost
}

an_upgrade_restarts_the_service_and_keeps_the_rest() {
    local pid
    pid=$(property MainPID)
    dpkg -i ./*.deb
    has_replaced "$pid"
    systemctl is-active fogd.socket
    expect_in 'the scenes' "$(fogctl scenes)" cave
    expect_nothing_lost
}

a_purge_keeps_the_maps_and_says_so() {
    expect_in 'what dpkg said' "$(dpkg --purge fogd)" '/var/lib/fogd holds'
    ! systemctl is-active fogd fogd.socket fogd-http.socket || fail 'a unit outlived the purge'
    dpkg -i ./fogd_*.deb
    expect_nothing_lost
}

for step in \
    installing_starts_an_unprivileged_service \
    a_killed_daemon_comes_back_with_nothing_lost \
    the_watchdog_replaces_a_frozen_daemon \
    a_reload_takes_a_good_config_and_fails_on_a_bad_one \
    a_connection_to_either_socket_starts_the_service \
    the_backup_service_keeps_the_newest \
    a_backup_is_restored_while_running \
    a_backup_is_restored_by_root_into_an_empty_folder \
    an_upgrade_restarts_the_service_and_keeps_the_rest \
    a_purge_keeps_the_maps_and_says_so; do
    printf '\n== %s\n' "${step//_/ }"
    "$step"
done
touch passed
