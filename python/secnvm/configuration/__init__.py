"""Keys, presets and users' own schemes and machines, and what the model says of them."""
