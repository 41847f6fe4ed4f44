# The manual's Python examples, with the package that pip installed.
source "$SHOTSEG_SOURCE/tests/packaging/common.sh"
"$made/environment/bin/python" -B "$SHOTSEG_SOURCE/tests/docs/python_examples.py"
