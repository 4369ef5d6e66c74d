"""The turn and the policies over tables. The simulator draws from it; the solver lists it."""
