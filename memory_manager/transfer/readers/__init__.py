"""One reader for each family of shapes. `detection` picks among them."""
