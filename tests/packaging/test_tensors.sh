# CUDA tensors, with the package that pip installed. Without PyTorch and a GPU this is skipped.
source "$SHOTSEG_SOURCE/tests/packaging/common.sh"
"$made/environment/bin/python" -B "$SHOTSEG_SOURCE/tests/packaging/tensors.py"
