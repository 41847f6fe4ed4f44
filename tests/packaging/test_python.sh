# The package, as pip installs it from a git address. The environment stays for the tests that need it.
source "$SHOTSEG_SOURCE/tests/packaging/common.sh"

rm -rf "$made/environment"
/usr/bin/python3 -m venv --without-pip "$made/environment"
python=$made/environment/bin/python
cuda=OFF
if nvidia-smi -L &>/dev/null; then cuda=ON; fi
SKBUILD_BUILD_DIR=build SKBUILD_CMAKE_DEFINE="SHOTSEG_CUDA=$cuda;CMAKE_C_FLAGS_RELEASE=$flags" \
    python3 -m pip --python "$python" install -q "git+file://$made/origin.git"

three_shots film.mp4 -preset ultrafast -movflags +faststart
equal "$("$python" -c 'import shotseg; print(len(shotseg.detect("film.mp4").clips()))')" 3 "clips without NumPy"
"$made/environment/bin/shotseg" detect film.mp4 -o film.json
ff -stream_loop 999 -i film.mp4 -c copy long.mp4

# It sees the tests' own packages from here on.
python3 -c 'import site; print(*site.getsitepackages(), sep="\n")' >"$(echo "$made"/environment/lib/*/site-packages)/tests.pth"
"$python" -B "$SHOTSEG_SOURCE/tests/released/calls_1_0.py"
"$python" -B "$SHOTSEG_SOURCE/tests/released/calls_1_1.py"
SHOTSEG=$made/environment/bin/shotseg "$python" -B "$SHOTSEG_SOURCE/tests/packaging/binding.py"
"$python" -B "$SHOTSEG_SOURCE/tests/packaging/curation.py"
