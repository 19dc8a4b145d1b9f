#!/bin/sh
# Hands its arguments to the referee, and prints the reply.
ask=$(mktemp "${0%/*}/.ask-XXXXXXXXXX") || exit 1
trap 'rm -f "$ask" "$ask.sent" "$ask.reply"' EXIT
trap 'exit 130' INT TERM
printf '%s\0' "$@" >"$ask" && : >"$ask.sent" || exit 1
tries=0
until [ -e "$ask.reply" ]; do
    if [ ! -e "$ask" ]; then
        echo '{"ok":false,"error":"match not found: current"}'
        exit 1
    fi
    tries=$((tries + 1))
    if [ "$tries" -lt 40 ]; then sleep 0.005; else sleep 0.1; fi
done
IFS= read -r reply <"$ask.reply"
printf '%s\n' "$reply"
case $reply in '{"ok":true'*) exit 0 ;; *) exit 1 ;; esac
