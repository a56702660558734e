#!/bin/sh
# How the other files here were made: in this folder, with the `secnvm` of commit 653193d on the
# PATH. They stand for what users have stored, so never write them again with a later one.
set -eu
short="--workload=queue --set=cores=1 --set=workload.operations=5 --set=workload.footprint=1MiB"
tiny="--machine=machine.toml --trace=trace.bin"

secnvm trace convert trace.txt trace.bin
secnvm trace info trace.bin --json >trace.json
secnvm run --scheme=scheme.toml $tiny --json >run.json
secnvm compare --scheme=insecure --scheme=anubis $short --json >compare.json
secnvm crash --scheme=anubis $short --points=3 --json >crash.json
secnvm sweep sweep.toml --out=sweep --jobs=1

mkdir -p recorded
for scheme in anubis-ecc thoth scue-star bmf-ideal; do
    secnvm run --scheme=$scheme $tiny \
        --set=wpq.journal=recorded/$scheme.journal --set=engine.boundary_log=recorded/$scheme.log
done
