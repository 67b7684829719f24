"""The standing facts, as a profile that can be corrected in place."""
