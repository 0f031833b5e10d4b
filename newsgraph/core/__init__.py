"""What every package is built from: errors, record types, arrays and compiled kernels."""
