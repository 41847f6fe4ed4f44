source "$SHOTSEG_SOURCE/tests/packaging/common.sh"
[ "$(getconf LONG_BIT)" = 64 ] || skip "the stored ABI is for 64-bit machines"
abi=$SHOTSEG_SOURCE/packaging/abi

"$abi" check "$prefix/lib/libshotseg.so"

# The check itself: growth at a struct's end passes, and other changes do not.
# changed SED-SCRIPT
changed() {
    sed "$1" "$SHOTSEG_SOURCE/include/shotseg.h" >shotseg.h
    printf '#include "shotseg.h"\nint shotseg_use(shotseg_options *options) { return options->threads; }\n' >use.c
    cc -g -shared -fPIC use.c -o use.so
}
changed ''
"$abi" store use.so before.abi
changed 's/^} shotseg_options;/    double added;\n&/'
"$abi" check use.so before.abi
for change in 's/^    int threads;/    double added;\n&/' 's/^    int threads;/    float threads;/'; do
    changed "$change"
    if "$abi" check use.so before.abi >/dev/null; then fail "the check missed: $change"; fi
done
