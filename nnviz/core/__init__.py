"""The mathematics, in NumPy alone. Read `backprop`, then `rules`, then `loop`."""
