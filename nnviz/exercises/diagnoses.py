"""Words for the mistakes that turn up in more than one lesson."""

SIGN = "The sign is flipped. The gradient points uphill, and learning has to step the other way."
NO_DERIVATIVE = "The activation's derivative is left out. The chain rule needs a factor f′(z) at every unit."
ACTIVATED_TWICE = (
    "The derivative was applied to a value that had already been activated. f′ takes the net input z; "
    "if you start from a logistic unit's activity y, the slope is y(1 − y)."
)
NO_BIAS = "The bias is missing. It is part of every net input, and it learns like any other weight."
UPDATED_EARLY = (
    "Weights were updated before the backward pass had used them. Work out every delta from the old weights, "
    "and only then change any."
)
TRANSPOSED = (
    "A matrix is transposed. Weights have a row for each receiving unit and a column for each sender."
)
BROADCAST = (
    "Shapes (n,) and (n, 1) were broadcast to (n, n), which pairs every target with every output. "
    "Give both arrays the same shape first."
)
FORGETFUL_MOMENTUM = (
    "The momentum forgets its last step. Carry the whole previous change forward, its own momentum included."
)
SLOPE_FROM_Z = "The logistic's slope is y(1 − y), from the unit's activity, and not z(1 − z)."
NO_RATE = "The learning rate is left out: each step is η δ x."
