"""Sets that compile quickly, shared by the tests of foreign libraries."""

# ko = m, so that the edge vectors hold retries; nk is odd, so signatures have a spare nibble.
TOY_MAYO = "n=27,m=24,o=8,k=3"
TOY_UOV = "n=27,m=11,q=256"
# A valid f(z) for TOY_MAYO that is not its default.
OTHER_TAIL = "4.3.11.8"
