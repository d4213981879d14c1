#!/bin/sh
resources=$(dirname "$(readlink -f "$0")")
export WAVESIFT_APP="$resources/../MacOS/Wavesift"
exec "$resources/app/.toolchain/node/bin/node" "$resources/app/out/main/cli.js" "$@"
