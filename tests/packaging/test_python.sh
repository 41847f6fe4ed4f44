# The binding, as pip installs it from a git address.
source "$SHOTSEG_SOURCE/tests/packaging/common.sh"

/usr/bin/python3 -m venv environment
SKBUILD_CMAKE_DEFINE='SHOTSEG_CUDA=OFF;CMAKE_C_FLAGS_RELEASE=-O1' environment/bin/pip install -q "git+file://$made/origin.git"
three_shots film.mp4 -movflags +faststart
ff -stream_loop 999 -i film.mp4 -c copy long.mp4
"$SHOTSEG" detect film.mp4 -o film.json
environment/bin/python "$SHOTSEG_SOURCE/tests/packaging/binding.py"
