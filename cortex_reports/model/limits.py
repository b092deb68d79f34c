"""Bounds on input. Each is far above what a benchmark writes; past one, the input is refused."""

FILE_BYTES = 256 * 1024 * 1024
YAML_BYTES = 16 * 1024 * 1024
DOC_BYTES = 16 * 1024 * 1024
NESTING = 100
YAML_EXPANDED_NODES = 2_000_000
EXPRESSION_DEPTH = 32
EXPRESSION_LENGTH = 2_000
EXPRESSION_STEPS = 1_000
