# A worker that crashes or hangs costs one file, and signals stop the run.
source "$SHOTSEG_SOURCE/tests/batch/common.sh"

long in/a-long.avi
archive in/b 3

# start OPTION...: runs a batch until a worker is reading the long video.
start() {
    rm -rf results
    "$SHOTSEG" batch in -o results --jobs 1 --threads 1 "$@" 2>err &
    process=$!
    wait_for "a worker" reading $process a-long.avi
}

start
kill -ABRT "$worker"
ends $process 4
says 'a-long.avi: the worker died reading it: Aborted'
equal "$(outputs results | wc -l)" 3 "results beside a crash"

start --timeout 4
kill -STOP "$worker"
ends $process 4
says 'a-long.avi: no progress for 4 s'
equal "$(outputs results | wc -l)" 3 "results beside a hang"
gone "$worker" || fail "the hung worker lives on"

for signal in INT TERM; do
    start
    kill -$signal "$worker" $process
    ends $process $((128 + $(kill -l $signal)))
    says 'stopped with 4 left'
    gone "$worker" || fail "a worker outlived SIG$signal"
    equal "$(outputs results)" '' "files left by SIG$signal"
done
