"""A doc with its claims evaluated and its blocks generated, which every command about docs starts from."""
