"""The moduli of the binary fields of MAYO and UOV. Bit i is the coefficient of x^i."""

# x^4 + x + 1 and x^8 + x^4 + x^3 + x + 1.
MODULI = {16: 0x13, 256: 0x11B}
