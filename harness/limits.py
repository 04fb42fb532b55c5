"""Sizes past which the harness refuses to go on. Each is far above real use."""

MIB = 1024 * 1024

OUTPUT_PER_TURN = 8 * MIB  # for one player, after decompression
# Prompts and telnet commands. Each costs far more than the two or three bytes that it may take on the wire.
SIGNALS_PER_TURN = 100_000
LINE_LENGTH = 1 * MIB
SUBNEGOTIATION_LENGTH = 1 * MIB
LOG_PER_TURN = 32 * MIB
LOG_LINES_PER_TURN = 200_000  # A short line costs far more memory than its bytes.
TURNS_PER_STEP = 100_000
TURNS_PER_SPAN = 500_000  # for a step that counts in another unit: a week of 2-second turns fits
TRIES_PER_STEP = 100_000
FIXTURE_SIZE = 256 * MIB
