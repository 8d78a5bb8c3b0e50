"""The rules and the turn, as kernels.

"Rule N" is that of the conversion: see docs/reference/dirtside.md.
"""
