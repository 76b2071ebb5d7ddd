"""The accelerator in Amaranth. `top.py` shows how its parts fit, and `program.py` what they do."""
