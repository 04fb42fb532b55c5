# The parent of the server's processes in a container, where only a POSIX shell can be counted on.
# shell.py sends this text, then calls its functions. Each call is answered with a line "reply ...".
# When the harness goes, the shell's input ends, and with it the container.

shell=$$

# Sets `name`, `state` and `parent`.
inspect() {
    { read -r line <"/proc/$1/stat"; } 2>/dev/null || return
    name=${line#*\(}
    name=${name%\)*}
    set -- ${line##*\) }
    state=$1 parent=$2
    [ "$state" != Z ]
}

list_processes() {
    found=
    for path in /proc/[0-9]*; do
        inspect "${path#/proc/}" && found="$found ${path#/proc/}:$parent"
    done
    echo "reply $shell$found"
}

# Sets `daemons` to words like PID:NAME. Daemons are the children of Docker's init, as this shell is.
list_daemons() {
    daemons=
    for path in /proc/[0-9]*; do
        pid=${path#/proc/}
        if inspect "$pid" && [ "$parent" = 1 ] && [ "$pid" != "$shell" ]; then
            daemons="$daemons $pid:${name%% *}"
        fi
    done
}

# Returns when no daemon is left. One counts once it is seen twice, unlike the middle of a double fork.
watch_daemons() {
    before= known=
    while :; do
        list_daemons
        [ -n "$daemons" ] || list_daemons
        for daemon in $known; do
            case "$daemons " in *" $daemon "*) ;; *) echo "vanished ${daemon#*:}" ;; esac
        done
        [ -n "$daemons" ] || return
        known=
        for daemon in $daemons; do
            case "$before " in *" $daemon "*) known="$known $daemon" ;; esac
        done
        before=$daemons
        sleep 0.05
    done
}

# spawn NAME ROLE FOLDER INPUT OUTPUT UNBUFFER EXPORTS LAUNCHER PROGRAM ARGUMENT...
spawn() {
    (
        job=$1 role=$2 input=$4 output=$5 unbuffer=$6 exports=$7 launcher=$8
        [ -w "$output" ] || { echo "reply no-access"; exit; }
        cd "$3" || { echo "reply no-folder"; exit; }
        shift 8
        case $1 in
        */*) [ -f "$1" ] && [ -x "$1" ] ;;
        *) (eval "$exports"; command -v "$1" >/dev/null) ;;
        esac || { echo "reply no-program"; exit; }
        [ "$unbuffer" = yes ] && stdbuf=$(command -v stdbuf) && set -- "$stdbuf" -o0 "$@"
        [ -z "$launcher" ] || set -- "$launcher" "$@"
        (eval "$exports"; exec "$@") <"$input" >>"$output" 2>&1 &
        echo "reply $!"
        wait $!
        status=$?
        [ "$status" = 0 ] && [ "$role" = server ] && watch_daemons
        echo "exit $job $role $status"
    ) </dev/null &
}

terminate() {
    kill -TERM "$@"
    echo reply
}

kill_all() {
    kill -KILL -1
    wait
    while list_daemons && [ -n "$daemons" ]; do kill -KILL -1; done
}
