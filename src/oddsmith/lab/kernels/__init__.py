"""Run loops over flat arrays, as plain Python or compiled, with the same result.

A kernel allocates nothing, raises nothing, keeps integers within 63 bits and returns one. It knows
no array's length, and never indexes from the end.
"""
