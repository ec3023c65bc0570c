"""Users' own policies: plain Python or jitted, from a file, a notebook or an installed package."""
