"""Keys and signatures in files, as other programs write them."""

__all__: list[str] = []
