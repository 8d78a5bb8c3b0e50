"""With the JIT off, a kernel's numbers may be numpy's, as they are when read from a table."""

import numpy as np

from simcore.jit.lanes import bit_count, first_bit


def test_the_functions_of_bits_take_numpys_integers():
    assert (first_bit(np.int64(12)), bit_count(np.int64(12))) == (2, 2)
    assert bit_count(np.int64(-1)) == 64
