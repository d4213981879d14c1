#!/bin/sh
home=$(dirname "$(readlink -f "$0")")
export WAVESIFT_APP="$home/wavesift-app"
exec "$home/resources/app/.toolchain/node/bin/node" "$home/resources/app/out/main/cli.js" "$@"
