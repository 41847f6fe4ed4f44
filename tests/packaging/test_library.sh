# The examples, built against the installed library in each way, and the names that it exports.
source "$SHOTSEG_SOURCE/tests/packaging/common.sh"
examples=$prefix/share/doc/shotseg/examples

declared=$(grep -oP 'SHOTSEG_API .*?\Kshotseg_\w+(?=\()' "$prefix/include/shotseg.h" | sort)
equal "$(nm -D --defined-only "$prefix/lib/libshotseg.so" | awk '$2 != "A" { sub(/@.*/, ""); print $3 }' | sort)" \
    "$declared" "names in the shared library"
equal "$(nm -g --defined-only "$prefix/lib/libshotseg.a" | awk 'NF == 3 { print $3 }' | sort)" "$declared" \
    "names in the static library"
equal "$(objdump -p "$prefix/lib/libshotseg.so" | awk '$1 == "SONAME" { print $2 }')" libshotseg.so.1 "the soname"
equal "shotseg $(pkg-config --modversion shotseg)" "$("$SHOTSEG" --version)" "the version"

echo '#include <shotseg.h>' >alone.c
cc -std=c99 -pedantic -Wall -Wextra -Werror -fsyntax-only -I"$prefix/include" alone.c
c++ -x c++ -pedantic -Wall -Wextra -Werror -fsyntax-only -I"$prefix/include" alone.c

read -ra shared < <(pkg-config --cflags --libs shotseg)
read -ra static < <(pkg-config --cflags --libs --static shotseg | sed 's/-lshotseg/-l:libshotseg.a/')
mkdir by-shared by-static
for example in list_shots push_frames; do
    cc -Wall -Wextra -Werror "$examples/$example.c" -o by-shared/$example "${shared[@]}" -Wl,-rpath,"$prefix/lib"
    cc "$examples/$example.c" -o by-static/$example "${static[@]}"
done
cmake -S "$examples" -B by-cmake -DCMAKE_PREFIX_PATH="$prefix" >/dev/null
cmake --build by-cmake

three_shots film.mp4
ff -i film.mp4 -pix_fmt rgb24 -f rawvideo frames
for way in by-shared by-static by-cmake; do
    equal "$($way/list_shots film.mp4 | xargs)" '0 50 50 100 100 150' "shots $way"
    equal "$($way/push_frames <frames | xargs)" 'cut 50 cut 100' "transitions $way"
    exits 1 $way/list_shots missing.mp4
    says missing.mp4
done
