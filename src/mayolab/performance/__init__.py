"""What a parameter set costs on a target, in time and RAM. `mayolab.profile` is the way in."""

__all__: list[str] = []
